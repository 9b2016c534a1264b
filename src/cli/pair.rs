//! `errand pair`.

use std::io::{self, IsTerminal};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use super::{Error, Result, is_interactive, say};
use crate::mcp::{self, FromHub, Link, ToHub};
use crate::store::Home;

pub async fn run(home: &Home) -> Result<()> {
    if !is_interactive() || !io::stdout().is_terminal() {
        return Err(Error::NotInteractive);
    }
    let answer = Link::connect(home)
        .await
        .ok_or(Error::NotRunning)?
        .request(ToHub::Command(mcp::Command::Pair))
        .await?;
    let FromHub::Pairing {
        address,
        fingerprint,
    } = answer
    else {
        return Err(mcp::Error::Lost.into());
    };
    // Black on white, whatever the terminal's colours.
    let code = QrCode::new(&address)
        .map_err(|cause| io::Error::other(cause.to_string()))?
        .render::<Dense1x2>()
        .build();
    code.lines()
        .try_for_each(|line| say(&format!("\x1b[30;107m{line}\x1b[0m")))?;
    say(&format!(
        "Scan this within five minutes, or open {address}\nThe certificate's SHA-256: {fingerprint}"
    ))
}
