//! `errand pair`: prints the code that pairs a phone with a hub that has no window.

use std::io::{self, IsTerminal};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;

use super::{Error, Result, is_interactive, say};
use crate::mcp::{self, FromHub, Link, ToHub};
use crate::store::Home;

const BLACK_ON_WHITE: &str = "\x1b[30;107m";
const USUAL_COLOURS: &str = "\x1b[0m";

pub async fn run(home: &Home) -> Result<()> {
    if !is_interactive() || !io::stdout().is_terminal() {
        return Err(Error::NotInteractive);
    }
    let mut link = Link::connect(home).await.ok_or(Error::NotRunning)?;
    let reply = link.request(ToHub::Command(mcp::Command::Pair)).await?;
    let FromHub::Pairing {
        address,
        fingerprint,
    } = reply
    else {
        return Err(mcp::Error::Lost.into());
    };

    let code = QrCode::new(&address).map_err(|cause| io::Error::other(cause.to_string()))?;
    // A camera reads the code only if it is dark on light, whatever the terminal's colours.
    for line in code.render::<Dense1x2>().build().lines() {
        say(&format!("{BLACK_ON_WHITE}{line}{USUAL_COLOURS}"))?;
    }
    say(&format!("Scan this within five minutes, or open {address}"))?;
    say(&format!("The certificate's SHA-256: {fingerprint}"))
}
