use futures::future::BoxFuture;

use super::hits::Hit;
use super::provider::{Facts, Failure, HOUR, Job, MOMENT, Provider, WHILE};
use super::response::{Response, rows, text};

const MOST_PAGES: u32 = 12;

pub struct Searxng;

impl Provider for Searxng {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "searxng",
            label: "SearXNG",
            address: "",
            needs_key: false,
            keys_at: "",
            filters: "one language, recent dates, news and academic pages",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async {
            let query = job.query;
            let category = query.category.as_deref().and_then(|category| {
                [("news", "news"), ("academic", "science")]
                    .into_iter()
                    .find(|(ours, _)| *ours == category)
            });
            let language = query
                .languages
                .first()
                .filter(|_| query.languages.len() == 1);
            job.applied.extend(
                category
                    .map(|_| "category")
                    .into_iter()
                    .chain(language.map(|_| "languages")),
            );
            let mut fields = vec![
                ("q", query.with_operators()),
                ("format", "json".into()),
                ("language", language.map_or("all", String::as_str).into()),
            ];
            fields.extend(category.map(|(_, theirs)| ("categories", theirs.into())));
            fields.extend(
                query
                    .recent_span()
                    .map(|span| ("time_range", ["day", "week", "month", "year"][span].into())),
            );
            for page in 1..=MOST_PAGES {
                // Its limiter refuses a request without these two headers.
                let request = job
                    .client
                    .get(job.url("/search"))
                    .query(&fields)
                    .query(&[("pageno", page)])
                    .header("accept", "application/json, text/html")
                    .header("accept-language", "en");
                let sign_in = job.key.map(|key| key.split_once(':').unwrap_or((key, "")));
                let response = Response::to(
                    sign_in
                        .into_iter()
                        .fold(request, |request, (user, password)| {
                            request.basic_auth(user, Some(password))
                        }),
                )
                .await?;
                // An engine that is down is no failure once the others have run out of pages.
                if page > 1
                    && response.json["results"]
                        .as_array()
                        .is_some_and(Vec::is_empty)
                {
                    break;
                }
                let results = check(&response)?;
                let hit = |row: &serde_json::Value| Hit {
                    title: text(&row["title"]),
                    url: text(&row["url"]),
                    date: row["publishedDate"].as_str().map(String::from),
                    kind: text(&row["category"]).replace("general", ""),
                    snippet: text(&row["content"]),
                    ..Hit::default()
                };
                if !job.hits.add(results.iter().map(hit)) || job.hits.is_full() {
                    break;
                }
            }
            Ok(())
        })
    }
}

fn check(response: &Response) -> Result<&Vec<serde_json::Value>, Failure> {
    let failed: Vec<_> = rows(&response.json["unresponsive_engines"])
        .take(5)
        .map(|engine| text(&engine[0]))
        .collect();
    match (response.status, response.json["results"].as_array()) {
        (200, Some(results)) if results.is_empty() && !failed.is_empty() => Err(Failure::new(
            format!("got no answer from its engines ({})", failed.join(", ")),
            MOMENT,
        )),
        (200, Some(results)) => Ok(results),
        (200 | 300..=399, _) => Err(Failure::new(
            format!(
                "sent a page or a redirect, not results (HTTP {}); check its address, its limiter and any bot check",
                response.status
            ),
            WHILE,
        )),
        (401, _) => Err(Failure::new(
            "wants a user name and password; give USER:PASSWORD as its key",
            WHILE,
        )),
        (403, _) => Err(Failure::new(
            "has JSON switched off; its owner must add json to search.formats",
            WHILE,
        )),
        (429, _) => Err(Failure::new(
            "limits searches; its owner must turn the limiter off or list this address under pass_ip",
            HOUR,
        )),
        _ => Err(response.failure(&response.json["error"])),
    }
}
