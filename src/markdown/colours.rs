//! Tells the keywords, strings and comments of code from the rest.

use std::ops::Range;
use std::sync::LazyLock;

use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use super::{Block, Document};

/// A grammar's patterns can take long over one line, so a longer block or line stays plain.
const LONGEST_BLOCK: usize = 60_000;
const LONGEST_LINE: usize = 1_000;

static GRAMMARS: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
/// These are TextMate's names. The first that fits counts.
static SCOPES: LazyLock<Vec<(Scope, Token)>> = LazyLock::new(|| {
    let names = [
        ("comment", Token::Comment),
        ("meta.mapping.key", Token::Name),
        ("entity.name", Token::Name),
        ("markup.deleted", Token::Removed),
        ("markup.inserted", Token::Quoted),
        ("string", Token::Quoted),
        ("constant", Token::Constant),
        ("keyword.operator", Token::Plain),
        ("keyword", Token::Keyword),
        ("storage", Token::Keyword),
        ("support.function", Token::Name),
        ("variable.function", Token::Name),
    ];
    names
        .into_iter()
        .filter_map(|(name, token)| Some((Scope::new(name).ok()?, token)))
        .collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Token {
    Plain,
    Comment,
    Keyword,
    Quoted,
    Constant,
    Name,
    Removed,
}

/// The pieces of a text, which together are all of it.
pub type Tokens = Vec<(Range<usize>, Token)>;

impl Document {
    /// A language's first block takes a noticeable time.
    pub fn colour_code(&mut self) {
        colour(&mut self.blocks);
    }
}

fn colour(blocks: &mut [Block]) {
    for block in blocks {
        match block {
            Block::Code {
                language,
                text,
                tokens,
            } => {
                *tokens = tokens_in(language, text).unwrap_or_default();
            }
            Block::Quote { blocks } => colour(blocks),
            Block::List { items, .. } => items.iter_mut().for_each(|item| colour(item)),
            _ => {}
        }
    }
}

fn tokens_in(language: &str, text: &str) -> Option<Tokens> {
    let is_too_long =
        text.len() > LONGEST_BLOCK || text.lines().any(|line| line.len() > LONGEST_LINE);
    if language.is_empty() || is_too_long {
        return None;
    }
    // The grammars go by their names and their files' endings, and these are neither.
    let language = match &*language.to_lowercase() {
        "shell" | "console" => "sh",
        "jsx" => "tsx",
        "csharp" => "cs",
        "golang" => "go",
        "jsonc" | "json5" => "json",
        _ => language,
    };
    let mut parser = ParseState::new(GRAMMARS.find_syntax_by_token(language)?);
    let mut scopes = ScopeStack::new();
    let mut tokens = Tokens::new();
    for line in text.split_inclusive('\n') {
        let start = tokens.last().map_or(0, |(piece, _)| piece.end);
        let changes = parser.parse_line(line, &GRAMMARS).ok()?;
        for (piece, change) in ScopeRangeIterator::new(&changes, line) {
            scopes.apply(change).ok()?;
            let token = token_of(&scopes);
            match tokens.last_mut() {
                _ if piece.is_empty() => {}
                Some((last, same)) if *same == token => last.end = start + piece.end,
                _ => tokens.push((start + piece.start..start + piece.end, token)),
            }
        }
    }
    Some(tokens)
}

fn token_of(scopes: &ScopeStack) -> Token {
    let fits =
        |(name, _): &&(Scope, Token)| scopes.scopes.iter().any(|scope| name.is_prefix_of(*scope));
    SCOPES
        .iter()
        .find(fits)
        .map_or(Token::Plain, |(_, token)| *token)
}
