//! Printing and asking. Unlike `println!`, these give an error when the pipe is closed.

use std::io::{self, IsTerminal, Write};

use super::Result;

pub fn say(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Prints to stderr, so that the line stays out of a pipe.
pub fn say_aside(line: &str) -> Result<()> {
    Ok(writeln!(io::stderr(), "{line}")?)
}

/// Drops control characters, with which outside text could steer the terminal.
pub fn printable(text: &str) -> String {
    let steers = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    text.replace(steers, "")
}

pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// The line is empty at the end of the input.
pub fn read_line() -> Result<String> {
    match io::stdin().lines().next() {
        Some(line) => Ok(line?),
        None => Ok(String::new()),
    }
}

pub fn confirm(question: &str) -> Result<bool> {
    write!(io::stderr(), "{question} [y/N] ")?;
    let answer = read_line()?.trim().to_lowercase();
    Ok(answer == "y" || answer == "yes")
}
