use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Failure, Result, Tool};
use crate::guard::rules::ToolUse;
use crate::read::{self, Format};
use crate::search::media::{Item, Wanted};
use crate::text::squeeze;

const MOST_NAMES: usize = 20;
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
    const DESCRIPTION: &str = "Find a picture for each of up to 20 names, to show in your answer with a link to its page.";
    const DOING: &str = "Finding pictures";
    const ONLY_READS: bool = true;

    async fn run(self, call: &mut Call) -> Result<()> {
        let (mut names, kind) = (
            Vec::new(),
            self.kind.unwrap_or_default().trim().to_lowercase(),
        );
        for name in self
            .names
            .iter()
            .take(10 * MOST_NAMES)
            .map(|name| squeeze(name))
        {
            if !name.is_empty() && !names.contains(&name) {
                names.push(name);
            }
        }
        if !(1..=MOST_NAMES).contains(&names.len())
            || names
                .iter()
                .chain([&kind])
                .any(|name| name.chars().count() > LONGEST_NAME)
        {
            return Err(Failure::Arguments(format!(
                "names takes 1 to {MOST_NAMES} names of up to {LONGEST_NAME} characters"
            )));
        }
        let (hub, rules) = (call.hub.clone(), call.hub.rules(call.session)?);
        let mut providers = hub.providers(call.session).await?;
        providers.retain(|setup| {
            [Self::NAME, "web_search"].into_iter().all(|tool| {
                rules
                    .rule_set
                    .judge(&ToolUse {
                        tool,
                        url: None,
                        provider: Some(setup.name()),
                    })
                    .is_ok()
            })
        });
        let key = (
            Wanted {
                names,
                kind,
                video: self.video,
                services: hub.settings()?.media.clone(),
                providers,
            },
            rules,
        );
        let ((wanted, rules), finding) = (key.clone(), hub.clone());
        let work = async move {
            let shared_picture = |url| {
                let reading = async {
                    read::fetch(url, &rules)
                        .await
                        .ok()?
                        .read(Format::Text)
                        .await
                        .ok()?
                        .shared_picture
                };
                async { tokio::time::timeout(PAGE_DEADLINE, reading).await.ok()? }
            };
            let found = finding
                .web
                .finder
                .find(&finding.web.chain, &wanted, shared_picture)
                .await;
            // What a failure left out is looked for again next time.
            if found.notes.is_empty() {
                Ok(found)
            } else {
                Err(found.into())
            }
        };
        let Some(Ok(found) | Err(found)) = hub.web.media.get(key, call.patience(), work).await
        else {
            call.still_running("search");
            return Ok(());
        };
        let count = found
            .items
            .iter()
            .filter(|item| item.picture.is_some())
            .count();
        call.reply.line(format!(
            "Found pictures for {count} of {}. Show none where none is given.",
            found.items.len()
        ));
        call.reply.summary = Some(format!(
            "Found pictures for {count} of {}",
            found.items.len()
        ));
        call.reply.findings = Some(crate::hub::Findings::Media {
            items: found.items.clone(),
        });
        found.notes.iter().for_each(|note| call.reply.line(note));
        let line = |Item {
                        name,
                        picture,
                        video,
                    }: &Item| {
            let picture = picture.as_ref().map_or_else(
                || "no sure picture".into(),
                |picture| format!("{} from {}", picture.address, picture.page),
            );
            let video = video.as_ref().map_or_else(
                || if self.video { "; no sure video" } else { "" }.into(),
                |(address, title)| format!("; video {address} \"{title}\""),
            );
            format!("{name}: {picture}{video}")
        };
        call.reply
            .page(found.items.iter().map(line).collect::<Vec<_>>().join("\n"));
        if count == 0 && !found.notes.is_empty() {
            Err(Failure::Told)
        } else {
            Ok(())
        }
    }
}
