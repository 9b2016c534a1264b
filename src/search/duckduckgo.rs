use std::time::Duration;

use dom_query::{Document, Selection};
use futures::future::BoxFuture;
use url::Url;

use super::hits::Hit;
use super::provider::{Facts, Failure, Job, Provider};
use super::response::Response;

const MOST_PAGES: usize = 8;
const AFTER_A_CHECK: Duration = Duration::from_secs(900);

/// It has no API, so this reads its plain HTML pages, which can change.
pub struct DuckDuckGo;

type Form = Vec<(String, String)>;

impl Provider for DuckDuckGo {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "duckduckgo",
            label: "DuckDuckGo",
            address: "https://html.duckduckgo.com",
            needs_key: false,
            keys_at: "",
            filters: "sites, recent dates and PDFs",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async {
            let (words, span) = (
                job.query.with_operators(),
                job.query
                    .recent_span()
                    .map_or("", |span| ["d", "w", "m", "y"][span]),
            );
            if words.chars().count() >= 500 {
                return Err(Failure::new(
                    "takes fewer than 500 characters",
                    Duration::ZERO,
                ));
            }
            let mut form: Form = [("q", &*words), ("b", ""), ("kl", "wt-wt"), ("df", span)]
                .map(|(name, value)| (name.into(), value.into()))
                .into();
            let mut url = job.url("/html");
            url.set_path(&format!("{}/", url.path()));
            for _ in 0..MOST_PAGES {
                let response = Response::to(
                    job.client
                        .post(url.clone())
                        .header("referer", "https://html.duckduckgo.com/")
                        .form(&form),
                )
                .await?;
                let (hits, next) = read(&response, &url)?;
                if !job.hits.add(hits) || job.hits.is_full() || next.is_empty() {
                    break;
                }
                form = next;
            }
            Ok(())
        })
    }
}

/// A page's hits, and the form that asks for the next page.
fn read(response: &Response, url: &Url) -> Result<(Vec<Hit>, Form), Failure> {
    let page = Document::from(&*response.text);
    if [202, 403].contains(&response.status)
        || page
            .select("#challenge-form, .anomaly-modal__modal")
            .exists()
    {
        return Err(Failure::new(
            "asked for a bot check, which Errand does not solve",
            AFTER_A_CHECK,
        ));
    }
    if response.status != 200 {
        return Err(response.failure(&serde_json::Value::Null));
    }
    let hit = |result: Selection<'_>| {
        let link = result.select_single("a.result__a");
        let wrapped = url
            .join(&link.attr("href")?)
            .ok()
            .filter(|target| target.path() != "/y.js")?;
        let target = wrapped
            .query_pairs()
            .find(|(name, _)| name == "uddg")
            .map_or_else(|| wrapped.to_string(), |(_, target)| target.into());
        Some(Hit {
            title: link.text().into(),
            url: target,
            snippet: result.select(".result__snippet").text().into(),
            ..Hit::default()
        })
    };
    let hits: Vec<_> = page
        .select(".result:not(.result--ad)")
        .iter()
        .filter_map(hit)
        .collect();
    if hits.is_empty() && !page.select(".result--no-result, .no-results").exists() {
        return Err(Failure::unreadable());
    }
    let fields = page
        .select_single("form:has(input[type=submit][value=Next])")
        .select("input[type=hidden]");
    Ok((
        hits,
        fields
            .iter()
            .filter_map(|field| {
                Some((
                    field.attr("name")?.into(),
                    field.attr("value").unwrap_or_default().into(),
                ))
            })
            .collect(),
    ))
}
