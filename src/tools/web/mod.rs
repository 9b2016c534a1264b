//! The tools that search and read the web, and what they share: a page from the cache or the web,
//! and a long text in parts.

mod local_file;
pub mod media;
mod query;
pub mod read;
pub mod search;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::arguments::bad;
use super::{Call, Failure, Halt, Result, Tool};
use crate::guard::address;
use crate::guard::rules::ToolUse;
use crate::hub::{Hub, PageKey, SessionId};
use crate::read::{Document, Error, Wanted, parts, read_address, read_file, read_html};

#[derive(Clone)]
struct PageRequest {
    url: Url,
    /// The file that the address names, once the guard has cleared it.
    file: Option<PathBuf>,
    wanted: Wanted,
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
        file,
        wanted,
        timeout,
        patience,
    } = request;
    // This fails while the settings file is broken, since its rules are then not known.
    hub.settings()?;
    let key = PageKey {
        url: without_anchor(url),
        wanted,
        modified: file
            .as_ref()
            .and_then(|file| file.metadata().ok()?.modified().ok()),
        rules: hub.rules(session)?,
    };
    loop {
        let work = read_in_time(hub.clone(), session, key.clone(), file.clone(), timeout);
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
    file: Option<PathBuf>,
    timeout: Duration,
) -> std::result::Result<Document, Error> {
    let work = async {
        if let Some(file) = file {
            key.rules
                .rule_set
                .judge(&ToolUse::of(read::WebRead::NAME, None))?;
            return read_file(&file, &key.url, key.wanted).await;
        }
        let page = read_address(key.url, &key.rules, key.wanted).await?;
        if page.needs_scripts {
            return Ok(read_with_scripts(&hub, session, page, key.wanted).await);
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
    wanted: Wanted,
) -> Document {
    let (mut page, remark) = match render(hub, session, &shell.address, wanted).await {
        Ok(page) => {
            let remark = "The page is built by its scripts, so it was read in a fresh browser.";
            (page, remark.into())
        }
        Err(cause) => {
            let remark = format!(
                "The page may be built by its scripts, and they could not be run, \
                 so content may be missing. {cause}"
            );
            (shell, remark)
        }
    };
    page.remarks.push(remark);
    page
}

async fn render(
    hub: &Hub,
    session: SessionId,
    address: &str,
    wanted: Wanted,
) -> std::result::Result<Document, Failure> {
    let (html, final_address) = hub.render(session, &address::parse(address)?).await?;
    Ok(read_html(html, &address::parse(&final_address)?, wanted).await?)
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
