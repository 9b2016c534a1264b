use std::time::Duration;

use futures::future::BoxFuture;

use super::hits::Hit;
use super::provider::{Allowance, Facts, Failure, HOUR, Job, Provider, WHILE};
use super::response::{Response, rows, text};
use crate::net::http;

const PAGE: usize = 20;
const MOST_PAGES: usize = 10;
const SECOND: Duration = Duration::from_millis(1_050);

pub struct Brave;

impl Provider for Brave {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "brave",
            label: "Brave",
            address: "https://api.search.brave.com",
            needs_key: true,
            keys_at: "https://api-dashboard.search.brave.com",
            filters: "sites, dates, one language and PDFs",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async {
            let (query, words) = (job.query, job.query.with_operators());
            if words.chars().count() > 400 || words.split(' ').count() > 50 {
                return Err(Failure::new(
                    "takes at most 400 characters and 50 words",
                    Duration::ZERO,
                ));
            }
            let mut fields = vec![
                ("q", words),
                ("count", PAGE.to_string()),
                ("text_decorations", "false".into()),
                ("result_filter", "web".into()),
            ];
            fields.extend(query.answers.then(|| ("extra_snippets", "true".into())));
            if query.has_dates() {
                let (after, before) = (
                    query.after.unwrap_or(jiff::civil::date(1970, 1, 1)),
                    query
                        .before
                        .unwrap_or_else(|| jiff::ZonedDateTime::now().date()),
                );
                fields.push(("freshness", format!("{after}to{before}")));
                job.applied.push("dates");
            }
            if let [language] = &query.languages[..] {
                let own = [
                    ("ja", "jp"),
                    ("zh", "zh-hans"),
                    ("pt", "pt-br"),
                    ("no", "nb"),
                ]
                .into_iter()
                .find(|(usual, _)| usual == language);
                fields.push((
                    "search_lang",
                    own.map_or(&**language, |(_, own)| own).into(),
                ));
                job.applied.push("languages");
            }
            // Each page is paid for, so filters that drop hits get only a little more.
            for page in 0..MOST_PAGES.min(query.count.div_ceil(PAGE) + 2) {
                let response = get_page(job, &fields, page).await?;
                let hit = |row: &serde_json::Value| Hit {
                    title: text(&row["title"]),
                    url: text(&row["url"]),
                    date: row["page_age"].as_str().map(String::from),
                    snippet: text(&row["description"]),
                    answer: Some(
                        rows(&row["extra_snippets"])
                            .map(text)
                            .collect::<Vec<_>>()
                            .join(" … "),
                    ),
                    language: text(&row["language"]),
                    ..Hit::default()
                };
                if !job
                    .hits
                    .add(rows(&response.json["web"]["results"]).map(hit))
                    || job.hits.is_full()
                    || response.json["query"]["more_results_available"] != true
                {
                    break;
                }
                if limit(&response, "remaining", 0) == Some(0.) {
                    tokio::time::sleep(SECOND).await;
                }
            }
            Ok(())
        })
    }
}

async fn get_page(
    job: &mut Job<'_>,
    fields: &[(&str, String)],
    page: usize,
) -> Result<Response, Failure> {
    let mut retries = 2;
    loop {
        let request = job
            .client
            .get(job.url("/res/v1/web/search"))
            .query(fields)
            .query(&[("offset", page)]);
        let response = Response::to(
            request
                .header("x-subscription-token", job.key.unwrap_or_default())
                .header("accept", "application/json"),
        )
        .await?;
        let monthly = limit(&response, "remaining", 1)
            .zip(limit(&response, "limit", 1))
            .filter(|(_, of)| *of > 0.);
        job.allowance = monthly
            .map(|(left, of)| Allowance { left, of: Some(of) })
            .or(job.allowance);
        let error = &response.json["error"];
        match (response.status, error["code"].as_str().unwrap_or_default()) {
            (200, _) if response.json.is_object() => return Ok(response),
            (200, _) => return Err(Failure::unreadable()),
            (_, "RATE_LIMITED") if retries > 0 => retries -= 1,
            (_, "SUBSCRIPTION_TOKEN_INVALID") => {
                return Err(Failure::new("refused its key (HTTP 422)", WHILE));
            }
            (_, "QUOTA_LIMITED") => {
                let reset = limit(&response, "reset", 1)
                    .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                return Err(Failure::new(
                    "has used its allowance (HTTP 429)",
                    reset.unwrap_or(HOUR),
                ));
            }
            _ => return Err(response.failure(&error["detail"])),
        }
        tokio::time::sleep(SECOND).await;
    }
}

/// Each header has a number for this second, then one for this month.
fn limit(response: &Response, name: &str, place: usize) -> Option<f64> {
    http::header(&response.headers, &format!("x-ratelimit-{name}"))
        .split(',')
        .nth(place)?
        .trim()
        .parse()
        .ok()
}
