use futures::future::BoxFuture;
use serde_json::{Value, json};

use super::ProviderConfig;
use super::hits::Hit;
use super::provider::{Allowance, Facts, Failure, HOUR, Job, Provider, WHILE};
use super::query::Query;
use super::response::{Response, only_given, rows, text};

pub struct Naget;

impl Provider for Naget {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "naget",
            label: "Naget",
            address: "https://naget.com",
            needs_key: false,
            keys_at: "https://naget.com",
            filters: "sites, dates, languages, PDFs, home pages and categories",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async {
            let query = job.query;
            let filters = only_given(json!({
                "include_domains": query.sites, "exclude_domains": query.exclude_sites, "languages": query.languages,
                "start_date": query.after.map(|day| day.to_string()), "end_date": query.before.map(|day| day.to_string()),
                "file_types": query.pdf_only.then_some(["pdf"]), "categories": Vec::from_iter(&query.category), "homepages_only": query.home_pages,
            }));
            let fields = query.answers.then_some(["filtered_snippet"]);
            let body = json!({"query": query.words, "k": query.count, "parse_query": filters == json!({}), "web_index": filters, "result_fields": fields});
            let answer = post(job, "/v1/web-index/search", &only_given(body)).await?;
            answer["data"].as_array().ok_or_else(Failure::unreadable)?;
            job.applied = vec!["dates", "languages", "category"];
            job.hits.add(rows(&answer["data"]).map(|row| {
                Hit {
                    title: text(&row["title"]),
                    url: text(&row["url"]),
                    // The day that a page was crawled says nothing of its age.
                    date: row["date"]
                        .as_str()
                        .filter(|_| row["date_source"] != "crawled")
                        .map(String::from),
                    kind: if row["file_type"] == "pdf" {
                        "pdf".into()
                    } else {
                        text(&row["category"])
                            .rsplit('/')
                            .next()
                            .unwrap_or_default()
                            .into()
                    },
                    snippet: text(&row["snippet"]),
                    answer: Some(text(&row["filtered_snippet"])),
                    language: text(&row["language"]),
                }
            }));
            Ok(())
        })
    }
}

async fn post(job: &mut Job<'_>, path: &str, body: &Value) -> Result<Value, Failure> {
    let request = job.client.post(job.url(path)).json(body);
    let response = Response::to(
        job.key
            .into_iter()
            .fold(request, |request, key| request.bearer_auth(key)),
    )
    .await?;
    let (credits, error) = (&response.json["credits"], &response.json["error"]);
    let amount = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
    let balance = [
        "remaining",
        "remaining_credits",
        "available_credits",
        "remaining_balance_credits",
    ]
    .into_iter()
    .find_map(|name| amount(&credits[name]));
    let free = amount(&credits["free_usage"]["available_credits"]).map(|left| Allowance {
        left,
        of: amount(&credits["free_usage"]["daily_credits"]),
    });
    job.allowance = balance.map(|left| Allowance { left, of: None }).or(free);
    let reset = credits["reset_at"]
        .as_str()
        .or(error["details"]["reset_at"].as_str())
        .and_then(|time| time.parse::<jiff::Timestamp>().ok());
    match response.status {
        200 => Ok(response.json),
        401 | 403 if job.key.is_none() => Err(Failure::new(
            format!("needs a key (HTTP {})", response.status),
            WHILE,
        )),
        402 => Err(Failure::new(
            response.failure(&error["message"]).cause,
            reset
                .and_then(|reset| jiff::Timestamp::now().duration_until(reset).try_into().ok())
                .unwrap_or(HOUR),
        )),
        _ => Err(response.failure(&error["message"])),
    }
}

/// The parts of a text that answer a question, or why Naget did not give them.
pub async fn filter_context(
    setup: &ProviderConfig,
    question: &str,
    text: &str,
) -> Result<String, String> {
    let query = Query::default();
    let mut job = setup.job(&query).map_err(|failure| failure.cause)?;
    let answer = post(
        &mut job,
        "/v1/context-filter",
        &json!({"query": question, "text": text}),
    )
    .await
    .map_err(|failure| failure.cause)?;
    answer["filtered_snippet"]
        .as_str()
        .map(String::from)
        .ok_or_else(|| "sent no passages".into())
}
