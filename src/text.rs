//! Outside text, made short and plain.

pub use errand_reader::text::{shorten, squeeze};

/// Gives a name in lower case and without separators, so that `Never-Sites`, `never_sites` and
/// `neverSites` compare as equal.
pub fn bare_name(name: &str) -> String {
    let is_separator = |character: char| character.is_whitespace() || "-_.‐‑–—".contains(character);
    name.replace(is_separator, "").to_lowercase()
}
