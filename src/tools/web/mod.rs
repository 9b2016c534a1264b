//! The tools that search and read the web, and what they share: a page from the cache or the web,
//! and a long text in parts.

pub mod media;
mod query;
pub mod read;
pub mod search;

use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::arguments::bad;
use super::{Call, Failure, Halt, Result};
use crate::guard::address;
use crate::hub::{Hub, PageKey, SessionId};
use crate::read::{Document, Error, Format, fetch, parts, read_html};

struct PageRequest {
    url: Url,
    format: Format,
    /// How long the page may take. Its read goes on for this long, even after the call has ended.
    timeout: Duration,
    /// How long the caller waits for it.
    patience: Duration,
}

/// Gives the page from the cache, or reads it anew.
async fn read_page(
    hub: &Arc<Hub>,
    session: SessionId,
    request: PageRequest,
) -> Result<Arc<Document>> {
    let PageRequest {
        url,
        format,
        timeout,
        patience,
    } = request;
    // This fails while the settings file is broken, since its rules are then not known.
    hub.settings()?;
    let key = PageKey {
        url: without_anchor(url),
        format,
        rules: hub.rules(session)?,
    };
    loop {
        let work = read_in_time(hub.clone(), session, key.clone(), timeout);
        match hub.web.pages.get(key.clone(), patience, work).await {
            // That was the end of an earlier call's shorter try.
            Some(Err(Error::Timeout(seconds))) if seconds < timeout.as_secs() => {}
            Some(page) => return Ok(page?),
            None => return Err(Halt::StillRunning("read")),
        }
    }
}

/// A fragment is kept only where it is the route of a single-page app, and so picks the content.
fn without_anchor(mut url: Url) -> Url {
    let is_route = url
        .fragment()
        .is_some_and(|fragment| fragment.starts_with(['/', '!']));
    if !is_route {
        url.set_fragment(None);
    }
    url
}

async fn read_in_time(
    hub: Arc<Hub>,
    session: SessionId,
    key: PageKey,
    timeout: Duration,
) -> std::result::Result<Document, Error> {
    let work = async {
        let page = fetch(key.url, &key.rules).await?.read(key.format).await?;
        if page.needs_scripts {
            return Ok(read_with_scripts(&hub, session, page, key.format).await);
        }
        Ok(page)
    };
    let ended = tokio::time::timeout(timeout, work).await;
    ended.unwrap_or(Err(Error::Timeout(timeout.as_secs())))
}

/// If the scripts cannot be run, this gives the page as it came, with a remark that says so.
async fn read_with_scripts(
    hub: &Hub,
    session: SessionId,
    shell: Document,
    format: Format,
) -> Document {
    match render(hub, session, &shell.address, format).await {
        Ok(page) => {
            let remark = "The page is built by its scripts, so it was read in a fresh browser.";
            Document {
                remark: Some(remark.into()),
                ..page
            }
        }
        Err(cause) => {
            let remark = format!(
                "The page may be built by its scripts, and they could not be run, \
                 so content may be missing. {cause}"
            );
            Document {
                remark: Some(remark),
                ..shell
            }
        }
    }
}

async fn render(
    hub: &Hub,
    session: SessionId,
    address: &str,
    format: Format,
) -> std::result::Result<Document, Failure> {
    let (html, final_address) = hub.render(session, &address::parse(address)?).await?;
    Ok(read_html(html, address::parse(&final_address)?, format).await?)
}

/// Parts count from 1.
fn show_part(call: &mut Call, text: &str, number: usize) -> Result<()> {
    let parts = parts::split(text);
    let last = parts.len();
    let Some(part) = parts.get(number - 1) else {
        return Err(bad(format!(
            "there is no part {number}; the last is {last}"
        )));
    };
    call.reply.page(part.trim_matches('\n').into());
    if last > 1 {
        call.reply.line(format!("Part {number} of {last}."));
    }
    Ok(())
}
