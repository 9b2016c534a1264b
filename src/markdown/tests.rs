//! How replies become blocks, chips and sources.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn plain(text: &str) -> Document {
    Document::of_reply(text, &[], &[])
}

/// The first paragraph, with each chip as `<site numbers>`.
fn drawn(document: &Document) -> String {
    let Block::Paragraph { inlines } = &document.blocks[0] else {
        panic!("{document:?}")
    };
    let draw = |inline: &Inline| match inline {
        Inline::Text { text, .. } => text.clone(),
        Inline::Chip { site, sources } => {
            let numbers: Vec<_> = sources.iter().map(|source| source.number).collect();
            format!("<{site} {numbers:?}>")
        }
    };
    inlines.iter().map(draw).collect()
}

#[test]
fn formulas_stay_whole_and_prices_stay_prices() {
    for (written, shown) in [
        (r"So $a*b_1 = c*d_2$.", r"So $a*b_1 = c*d_2$."),
        (r"So \(\{x_i\}\) or `\(a_1\)`", r"So $\{x_i\}$ or \(a_1\)"),
        ("\\[\n\\frac{a}{b} \\\\ c\n\\]", r"$$\frac{a}{b} \\ c$$"),
        (r"**$12**-**$15**, see \[1\]", "$12-$15, see [1]"),
        ("Fur[^a].\n\n[^a]: It is dense.", "Fur¹."),
        (
            "**注意：**这是`：**一`，见**「甲」**乙",
            "注意：这是：**一，见「甲」乙",
        ),
    ] {
        assert_eq!(drawn(&plain(written)), shown);
    }
}

#[test]
fn tasks_columns_languages_and_bare_addresses_are_kept() {
    let text = "- [x] Sow\n  - Deep\n- [ ] Reap\n- Rest\n\n| a | b |\n|:-:|--:|\n\n```rust,ignore\n1\n```\n\nSee https://a.example/b_(c).";
    let [
        Block::List { ticks, .. },
        Block::Table { columns, .. },
        Block::Code { language, .. },
        Block::Paragraph { inlines },
    ] = &plain(text).blocks[..]
    else {
        panic!()
    };
    assert_eq!(ticks, &[Some(true), Some(false), None]);
    assert_eq!(columns, &[Alignment::Center, Alignment::Right]);
    assert_eq!(language, "rust");
    assert!(
        matches!(&inlines[1], Inline::Text { style, .. } if style.link.as_deref() == Some("https://a.example/b_(c)"))
    );
}

#[test]
fn the_list_is_read_as_models_write_it_and_only_cited_pages_stay() {
    for list in [
        "Sources:\n[1] Otter — https://en.wikipedia.org/wiki/Otter_(animal)\n\
         [2] Zoo — https://zoo.example/a.\n[3] Unused https://c.example",
        "---\n\n## Sources\n\n1. [Otter](https://en.wikipedia.org/wiki/Otter_(animal))\n\
         2. [Zoo](https://zoo.example/a)",
        "[1]: https://en.wikipedia.org/wiki/Otter_(animal) \"Otter\"\r\n\
         [2]: <https://zoo.example/a> \"Zoo\"\r\n",
        "**Quellen**\n- **[1]** Otter (https://en.wikipedia.org/wiki/Otter_(animal))\n\
         - [2] Zoo: https://zoo.example/a",
    ] {
        let document = Document::of_reply(
            &format!("They swim [1][2], eat [2] and `a[1]` [9].\n\n{list}"),
            &[],
            &[],
        );
        assert_eq!(
            drawn(&document),
            "They swim <wikipedia.org [1, 2]>, eat <zoo.example [2]> and a[1] [9].",
            "{list}"
        );
        let sources: Vec<_> = document
            .sources
            .iter()
            .map(|source| (&*source.title, &*source.address))
            .collect();
        assert_eq!(
            sources,
            [
                ("Otter", "https://en.wikipedia.org/wiki/Otter_(animal)"),
                ("Zoo", "https://zoo.example/a")
            ],
            "{list}"
        );
        assert_eq!(document.blocks.len(), 1, "{list}");
    }
}

#[test]
fn a_list_that_nothing_cites_stays_in_the_answer() {
    let document = Document::of_reply(
        "Try these.\n\nLinks:\n1. https://a.example\n2. https://b.example",
        &[],
        &[],
    );
    assert!(matches!(document.blocks[..], [_, _, Block::List { .. }]));
    assert!(document.sources.is_empty());
}

#[test]
fn steps_with_links_are_no_list_of_sources() {
    let document = Document::of_reply(
        "So [1].\n\n## Next ![a](https://c.example/c)\n1. Get https://a.example",
        &[],
        &["https://c.example/c".into()],
    );
    assert!(document.prose().contains("Next"), "{document:?}");
    assert!(document.sources.is_empty(), "{document:?}");
}

#[test]
fn without_a_list_a_number_cites_a_known_source() {
    let known = [1, 2, 3].map(|number| Source {
        number,
        title: "T".into(),
        address: format!("https://s{number}.example/"),
    });
    assert_eq!(
        drawn(&Document::of_reply("So [1-3], not [2, 4].", &known, &[])),
        "So <s1.example [1, 2, 3]>, not [2, 4]."
    );
}

#[test]
fn only_a_found_picture_loads_and_only_the_web_is_linked() {
    let document = Document::of_reply(
        "![a](https://a.example/secret) [b](javascript:x) <b>\n\n![c](https://c.example/c)",
        &[],
        &["https://c.example/c".into()],
    );
    assert_eq!(drawn(&document), "a (picture on a.example) b <b>");
    assert!(!format!("{document:?}").contains("javascript"));
    assert!(matches!(document.blocks[1], Block::Picture { .. }));
}

#[test]
fn deep_nesting_keeps_its_words() {
    assert_eq!(
        plain(&format!("{} deep", ">".repeat(50_000))).prose(),
        "deep"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn code_is_left_alone_and_every_source_is_on_the_web(
        noise in r"(\[|\]|\(|\)|[0-9]|, |-|–|\*|!|\n|> |\||é|javascript:x|https://a\.example){0,40}",
    ) {
        let reply = format!("```\nx[1]\n```\n\nSo [1].\n\n{noise}\n\n[1] https://b.example");
        let document = Document::of_reply(&reply, &[], &[]);
        prop_assert_eq!(&document.blocks[0], &Block::Code { language: String::new(), text: "x[1]".into(), tokens: Vec::new() });
        prop_assert!(!document.sources.is_empty());
        prop_assert!(document.sources.iter().all(|source| is_on_the_web(&source.address)));
    }
}

#[test]
fn code_gets_colours_by_its_language_and_keeps_every_character() {
    let tokens_of = |language: &str, code: &str| {
        let mut document = plain(&format!(
            "- ```{language}\n  {}\n  ```",
            code.replace('\n', "\n  ")
        ));
        document.colour_code();
        let Block::List { items, .. } = &document.blocks[0] else {
            panic!("{document:?}")
        };
        let Block::Code { text, tokens, .. } = &items[0][0] else {
            panic!("{document:?}")
        };
        Vec::from_iter(
            tokens
                .iter()
                .map(|(piece, token)| (text[piece.clone()].to_owned(), *token)),
        )
    };
    for (language, code, keyword) in [
        ("Python", "# Größe\nreturn \"ü\"", "return"),
        ("ts", "// Größe\nconst a = \"ü\"", "const"),
        ("shell", "# Größe\nif a \"ü\"", "if"),
    ] {
        let tokens = tokens_of(language, code);
        assert_eq!(
            String::from_iter(tokens.iter().map(|(piece, _)| &**piece)),
            code
        );
        assert_eq!(tokens[0].1, Token::Comment, "{tokens:?}");
        assert!(
            tokens.contains(&(keyword.into(), Token::Keyword)),
            "{tokens:?}"
        );
        assert!(
            tokens.contains(&("\"ü\"".into(), Token::Quoted)),
            "{tokens:?}"
        );
    }
    assert_eq!(tokens_of("no-such-language", "if a"), []);
    assert_eq!(tokens_of("js", &"a + ".repeat(300)), []);
}
