//! `web_media`.

use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::search::WebSearch;
use crate::guard::network::Rules;
use crate::guard::rules::ToolUse;
use crate::hub::{Findings, Hub};
use crate::read::{self, Format};
use crate::search::ProviderConfig;
use crate::search::media::{Found, Item, Wanted};
use crate::text::squeeze;
use crate::tools::arguments::bad;
use crate::tools::{Call, Cost, Failure, Family, Halt, Result, Subject, Tool};

const MOST_NAMES: usize = 20;
/// No more names than this are searched for repeats.
const MOST_NAMES_READ: usize = 10 * MOST_NAMES;
const LONGEST_NAME: usize = 150;
const PAGE_DEADLINE: Duration = Duration::from_secs(8);

#[derive(Deserialize, JsonSchema)]
pub struct WebMedia {
    names: Vec<String>,
    /// What they are, such as game, film, place or dish
    kind: Option<String>,
    /// Also find a YouTube video
    #[serde(default)]
    video: bool,
}

impl Tool for WebMedia {
    const NAME: &str = "web_media";
    const DESCRIPTION: &str = "Find a picture for each of up to 20 names, \
        to show in your answer with a link to its page.";
    const DOING: &str = "Finding pictures";
    const FAMILY: Family = Family::Media;
    const COST: Cost = Cost::Search;
    const SUBJECT: Subject = Subject::NameAlone;
    const ONLY_READS: bool = true;

    async fn run(self, call: &mut Call) -> Result<()> {
        let names = distinct(&self.names);
        let kind = self.kind.unwrap_or_default().trim().to_lowercase();
        let is_too_long = |name: &String| name.chars().count() > LONGEST_NAME;
        if !(1..=MOST_NAMES).contains(&names.len())
            || names.iter().any(is_too_long)
            || is_too_long(&kind)
        {
            return Err(bad(format!(
                "names takes 1 to {MOST_NAMES} names of up to {LONGEST_NAME} characters"
            )));
        }

        let rules = call.hub.rules(call.session)?;
        let mut providers = call.providers().await?;
        providers.retain(|config| is_allowed(config, &rules));
        let wanted = Wanted {
            names,
            kind,
            video: self.video,
            services: call.hub.settings()?.media.clone(),
            providers,
        };

        let key = (wanted.clone(), rules.clone());
        let work = find(call.hub.clone(), wanted, rules);
        match call.hub.web.media.get(key, call.patience(), work).await {
            Some(Ok(found) | Err(found)) => report(call, &found, self.video),
            None => Err(Halt::StillRunning("search")),
        }
    }
}

fn distinct(given: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for name in given.iter().take(MOST_NAMES_READ) {
        let name = squeeze(name);
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}

/// A rule against searching with a provider holds here too.
fn is_allowed(config: &ProviderConfig, rules: &Rules) -> bool {
    [WebMedia::NAME, WebSearch::NAME].into_iter().all(|tool| {
        let wanted = ToolUse::of_provider(tool, config.name());
        rules.rule_set.judge(&wanted).is_ok()
    })
}

/// What was found while a service failed is given as the error, so that it is not cached.
async fn find(
    hub: Arc<Hub>,
    wanted: Wanted,
    rules: Rules,
) -> std::result::Result<Found, Arc<Found>> {
    let chain = &hub.providers.chain;
    let found = hub
        .web
        .finder
        .find(chain, &wanted, |url| shared_picture(url, &rules))
        .await;
    if found.notes.is_empty() {
        Ok(found)
    } else {
        Err(Arc::new(found))
    }
}

/// The picture that a page offers for sharing.
async fn shared_picture(url: Url, rules: &Rules) -> Option<Url> {
    let reading = read::read_address(url, rules, Format::Text.into());
    let page = tokio::time::timeout(PAGE_DEADLINE, reading)
        .await
        .ok()?
        .ok()?;
    page.shared_picture
}

fn report(call: &mut Call, found: &Found, wants_video: bool) -> Result<()> {
    let Found { items, notes } = found;
    let pictures = items.iter().filter(|item| item.picture.is_some()).count();
    let has_failed = pictures == 0 && !notes.is_empty();

    let reply = &mut call.reply;
    if has_failed {
        reply.reserve_ending("");
    } else {
        let summary = format!("Found pictures for {pictures} of {}", items.len());
        reply.line(format!("{summary}. Show none where none is given."));
        reply.summary = Some(summary);
    }
    reply.lines(notes.clone());
    let lines: Vec<_> = items
        .iter()
        .map(|item| describe(item, wants_video))
        .collect();
    reply.page(lines.join("\n"));
    reply.findings = Some(Findings::Media {
        items: items.clone(),
    });

    if has_failed {
        return Err(Failure::NoPictures(items.len()).into());
    }
    Ok(())
}

fn describe(item: &Item, wants_video: bool) -> String {
    let picture = match &item.picture {
        Some(picture) => format!("{} from {}", picture.address, picture.page),
        None => "no sure picture".into(),
    };
    let video = match &item.video {
        Some((address, title)) => format!("; video {address} \"{title}\""),
        None if wants_video => "; no sure video".into(),
        None => String::new(),
    };
    format!("{}: {picture}{video}", item.name)
}
