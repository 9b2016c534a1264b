use futures::future::BoxFuture;
use serde_json::json;

use super::hits::Hit;
use super::provider::{Facts, Failure, Job, Provider};
use super::query::MOST_RESULTS;
use super::response::{Response, only_given, rows, text};

pub struct Exa;

impl Provider for Exa {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "exa",
            label: "Exa",
            address: "https://api.exa.ai",
            needs_key: true,
            keys_at: "https://dashboard.exa.ai",
            filters: "sites, dates, news and academic pages",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async {
            let query = job.query;
            let category = query.category.as_deref().and_then(|category| {
                [("news", "news"), ("academic", "publication")]
                    .into_iter()
                    .find(|(ours, _)| *ours == category)
            });
            // It has no paging, so there must be some to spare for the filters that it lacks.
            let count = if query.pdf_only || query.home_pages {
                (3 * query.count).min(MOST_RESULTS)
            } else {
                query.count
            };
            let body = only_given(json!({
                "query": query.words, "numResults": count, "type": "auto", "category": category.map(|(_, theirs)| theirs),
                "includeDomains": query.sites, "excludeDomains": query.exclude_sites, "contents": {"highlights": true},
                "startPublishedDate": query.after.map(|day| format!("{day}T00:00:00.000Z")), "endPublishedDate": query.before.map(|day| format!("{day}T23:59:59.999Z")),
            }));
            let response = Response::to(
                job.client
                    .post(job.url("/search"))
                    .header("x-api-key", job.key.unwrap_or_default())
                    .json(&body),
            )
            .await?;
            if response.status != 200 {
                return Err(response.failure(&response.json["error"]));
            }
            job.applied
                .extend(["dates"].into_iter().chain(category.map(|_| "category")));
            job.hits.add(
                response.json["results"]
                    .as_array()
                    .ok_or_else(Failure::unreadable)?
                    .iter()
                    .map(|row| Hit {
                        title: text(&row["title"]),
                        url: text(&row["url"]),
                        date: row["publishedDate"].as_str().map(String::from),
                        snippet: text(&row["highlights"][0]),
                        answer: Some(
                            rows(&row["highlights"])
                                .map(text)
                                .collect::<Vec<_>>()
                                .join(" … "),
                        ),
                        ..Hit::default()
                    }),
            );
            Ok(())
        })
    }
}
