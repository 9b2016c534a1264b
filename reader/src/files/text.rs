//! Decodes text, and tells pages and feeds from the rest.

use std::sync::LazyLock;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use regex::bytes::Regex;

use super::{Content, Error, File, Opened, feed};

/// The start of a file, in which its kind and its encoding are looked for.
const HEAD: usize = 16_384;
/// The detector is slow, and this much text settles its guess.
const SAMPLE: usize = 200_000;

static XML_ENCODING: Pattern =
    LazyLock::new(|| Regex::new(r#"(?-u)\A\s*<\?xml[^>]*encoding\s*=\s*["']([\w:.-]+)"#).ok());
/// The first alternative steps over comments, since a `<meta>` in one does not count.
static META_CHARSET: Pattern = LazyLock::new(|| {
    Regex::new(r#"(?is-u)<!--.*?-->|<meta\s[^>]*?charset\s*=\s*["']?\s*([\w:.-]+)"#).ok()
});
/// It finds the name of the first element, or of the document's type.
static ROOT: Pattern = LazyLock::new(|| {
    Regex::new(r"(?is-u)\A(?:\s|<\?[^>]*>|<!--.*?-->)*<(?:!doctype\s+)?([\w:]+)[\s/>]").ok()
});
const STARTS_OF_PAGES: [&str; 12] = [
    "html", "head", "body", "title", "meta", "script", "style", "div", "p", "h1", "table", "br",
];

type Pattern = LazyLock<Option<Regex>>;

pub fn read(file: &File) -> Result<Opened, Error> {
    let named = stated_encoding(file).or_else(|| declared_encoding(file));
    let encoding = named.unwrap_or_else(|| guess(file));
    let (text, has_errors) = decode_as(encoding, &file.bytes);
    let root = find(&ROOT, text.as_bytes()).unwrap_or_default();
    let root = String::from_utf8_lossy(root).to_lowercase();

    let feed = match root.as_str() {
        "rss" | "feed" | "rdf:rdf" => feed::read(&text)?,
        _ => None,
    };
    let mut opened = match feed {
        Some(feed) => feed,
        None if is_page(file, &root) => Opened::new(Content::Page(text)),
        None => Opened::new(Content::Text(text)),
    };
    if named.is_none() && encoding != UTF_8 {
        opened.remarks.push(format!(
            "It names no encoding, and {} is a guess, so letters and signs such as é and £ may be wrong.",
            encoding.name()
        ));
    }
    if has_errors {
        let remark = "Some characters could not be decoded, and a question mark stands for each.";
        opened.remarks.push(remark.into());
    }
    Ok(opened)
}

pub fn is_utf_16(file: &File) -> bool {
    stated_encoding(file).is_some_and(|stated| [UTF_16LE, UTF_16BE].contains(&stated))
}

/// Decodes a part of an archive, and says whether some bytes were not valid.
pub fn decode_part(bytes: &[u8]) -> (String, bool) {
    let declared = find(&XML_ENCODING, bytes).and_then(from_declaration);
    decode_as(declared.unwrap_or(UTF_8), bytes)
}

fn is_page(file: &File, root: &str) -> bool {
    let name = file.name.to_lowercase();
    match file.media_type.as_str() {
        "text/html" | "application/xhtml+xml" => true,
        "text/xml" | "application/xml" => root == "html",
        // HTML that is served as plain text is meant to be read as source.
        media_type if media_type.starts_with("text/") => false,
        // A Markdown file may well begin with an HTML element.
        _ if name.ends_with(".md") || name.ends_with(".txt") => false,
        _ => STARTS_OF_PAGES.contains(&root) || name.ends_with(".html") || name.ends_with(".htm"),
    }
}

fn decode_as(encoding: &'static Encoding, bytes: &[u8]) -> (String, bool) {
    match encoding.decode(bytes) {
        (text, _, true) => (text.replace(char::REPLACEMENT_CHARACTER, "?"), true),
        (text, _, false) => (text.into_owned(), false),
    }
}

/// The encoding that a byte order mark or the header names.
fn stated_encoding(file: &File) -> Option<&'static Encoding> {
    match Encoding::for_bom(&file.bytes) {
        Some((encoding, _)) => Some(encoding),
        None => Encoding::for_label_no_replacement(file.charset.as_ref()?.as_bytes()),
    }
}

/// The encoding that the text itself names.
fn declared_encoding(file: &File) -> Option<&'static Encoding> {
    let bytes = &file.bytes;
    // In other text, a `<meta>` is only a quotation.
    let is_markup = file.media_type.contains("html") || find(&ROOT, bytes).is_some();
    let meta = find(&META_CHARSET, bytes).filter(|_| is_markup);
    from_declaration(meta.or_else(|| find(&XML_ENCODING, bytes))?)
}

/// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
fn from_declaration(label: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label).map(Encoding::output_encoding)
}

fn guess(file: &File) -> &'static Encoding {
    let bytes = &file.bytes;
    // ISO-2022-JP is valid UTF-8 too, but has escape characters.
    if str::from_utf8(bytes).is_ok() && !bytes.contains(&0x1b) {
        return UTF_8;
    }
    let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(&bytes[..end], end == bytes.len());

    // The detector panics on a domain that is not in lower-case ASCII.
    let host = file.host.as_deref().unwrap_or_default().to_lowercase();
    let domain = host.rsplit('.').find(|label| !label.is_empty());
    let domain = domain.filter(|domain| domain.is_ascii());
    detector.guess(domain.map(str::as_bytes), Utf8Detection::Allow)
}

pub fn head(bytes: &[u8]) -> &[u8] {
    bytes.get(..HEAD).unwrap_or(bytes)
}

/// Returns the first thing that the pattern captures near the start of `bytes`.
fn find<'a>(pattern: &Pattern, bytes: &'a [u8]) -> Option<&'a [u8]> {
    let mut matches = pattern.as_ref()?.captures_iter(head(bytes));
    Some(matches.find_map(|found| found.get(1))?.as_bytes())
}
