//! Outside text, made short and plain.

use errand_platform::{SYSTEM, System};
pub use errand_reader::text::{shorten, squeeze};

/// Gives a name in lower case and without separators, so that `Never-Sites`, `never_sites` and
/// `neverSites` compare as equal.
pub fn bare_name(name: &str) -> String {
    let is_separator = |character: char| character.is_whitespace() || "-_.‐‑–—".contains(character);
    name.replace(is_separator, "").to_lowercase()
}

/// Splits a command line as a shell would. On Windows a backslash separates folders, and escapes nothing.
pub fn command_words(line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    command_words_on(SYSTEM, line)
}

#[expect(clippy::disallowed_methods)]
fn command_words_on(system: System, line: &str) -> Result<Vec<String>, shell_words::ParseError> {
    match system {
        System::Windows => shell_words::split(&line.replace('\\', r"\\")),
        System::Linux | System::MacOs => shell_words::split(line),
    }
}

#[cfg(test)]
#[test]
fn a_windows_command_keeps_its_backslashes() {
    let line = r#""C:\Program Files\agent.exe" --from D:\notes\ --to "\\host\a b\""#;
    assert_eq!(
        command_words_on(System::Windows, line).unwrap(),
        [
            r"C:\Program Files\agent.exe",
            "--from",
            r"D:\notes\",
            "--to",
            r"\\host\a b\"
        ]
    );
    assert_eq!(
        command_words_on(System::Linux, r"my\ agent").unwrap(),
        ["my agent"]
    );
}
