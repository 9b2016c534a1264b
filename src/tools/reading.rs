//! What searching and reading share: a page from the cache or the web, and a long text in parts.

use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::{Call, Failure, Result};
use crate::guard::address;
use crate::hub::{Hub, SessionId};
use crate::read::{self, Document, Format, parts};

/// From the cache, or anew. `None`: it is still running after `patience`.
pub(super) async fn read(
    hub: &Arc<Hub>,
    session: SessionId,
    mut url: Url,
    format: Format,
    timeout: Duration,
    patience: Duration,
) -> Result<Option<Arc<Document>>> {
    url.set_fragment(
        url.fragment()
            .filter(|route| route.starts_with(['/', '!']))
            .map(String::from)
            .as_deref(),
    );
    hub.settings()?;
    let (rules, seconds) = (hub.rules(session)?, timeout.as_secs());
    loop {
        let (key, hub_for_work) = ((url.clone(), format, rules.clone()), hub.clone());
        let (url, _, rules) = key.clone();
        let work = async move {
            let page = read::fetch(url, &rules).await?.read(format).await?;
            if page.needs_scripts {
                Ok(build(&hub_for_work, session, page, format).await)
            } else {
                Ok(page)
            }
        };
        let in_time = async move {
            tokio::time::timeout(timeout, work)
                .await
                .unwrap_or(Err(read::Error::Timeout(seconds)))
        };
        match hub.web.pages.get(key, patience, in_time).await {
            // That was the end of an earlier call's shorter try.
            Some(Err(read::Error::Timeout(given))) if given < seconds => {}
            page => return Ok(page.transpose()?),
        }
    }
}

async fn build(hub: &Hub, session: SessionId, shell: Document, format: Format) -> Document {
    let built = async {
        let (html, address) = hub
            .render(session, &address::parse(&shell.address)?)
            .await?;
        Ok::<_, Failure>(read::read_html(html, address::parse(&address)?, format).await?)
    };
    match built.await {
        Ok(page) => Document {
            remark: Some(
                "The page is built by its scripts, so it was read in a fresh browser.".into(),
            ),
            ..page
        },
        Err(cause) => Document {
            remark: Some(format!(
                "The page may be built by its scripts, and they could not be run, so content may be missing. {cause}"
            )),
            ..shell
        },
    }
}

impl Call {
    pub(super) fn show_part_of(&mut self, text: &str, part: usize) -> Result<()> {
        let parts = parts::split(text);
        let shown = parts.get(part - 1).ok_or_else(|| {
            Failure::Arguments(format!(
                "there is no part {part}; the last is {}",
                parts.len()
            ))
        })?;
        self.reply.page(shown.trim_matches('\n').into());
        if parts.len() > 1 {
            self.reply.line(format!("Part {part} of {}.", parts.len()));
        }
        Ok(())
    }
}
