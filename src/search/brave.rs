//! Brave's Web Search API.

use std::time::Duration;

use futures::future::BoxFuture;
use serde_json::Value;

use super::hits::Hit;
use super::provider::{Allowance, Facts, Failure, Job, LONG_REST, MEDIUM_REST, Provider};
use super::query::Filter;
use super::response::{Response, excerpts, rows, text};
use crate::net::http;

const PAGE_SIZE: usize = 20;
const MOST_PAGES: usize = 10;
const MOST_RETRIES: usize = 2;
/// Brave limits the requests in each second, so this is a little longer than one.
const PAUSE: Duration = Duration::from_millis(1_050);

const LANGUAGES: &str = "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv \
                         ml mr ms nb nl pa pl ro ru sk sl sr sv ta te th tr uk vi";

type Fields = Vec<(&'static str, String)>;

/// Each rate limit header lists a number for this second, then one for this month.
#[derive(Clone, Copy)]
enum Window {
    Second = 0,
    Month = 1,
}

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
        Box::pin(search(job))
    }
}

async fn search(job: &mut Job<'_>) -> Result<(), Failure> {
    let fields = fields(job)?;
    // Each page is paid for, so filters that drop hits get only two pages more.
    let pages = MOST_PAGES.min(job.query.count.div_ceil(PAGE_SIZE) + 2);
    for page in 0..pages {
        let response = get_page(job, &fields, page).await?;
        let found_new = job
            .hits
            .add(rows(&response.json["web"]["results"]).map(hit));
        let has_more = response.json["query"]["more_results_available"] == true;
        if !found_new || !has_more || job.hits.is_full() {
            break;
        }
        if rate_limit(&response, "remaining", Window::Second) == Some(0.) {
            tokio::time::sleep(PAUSE).await;
        }
    }
    Ok(())
}

/// Returns the request's fields, and notes in the job which filters they apply.
fn fields(job: &mut Job<'_>) -> Result<Fields, Failure> {
    let query = job.query;
    let words = query.with_operators();
    if words.chars().count() > 400 || words.split(' ').count() > 50 {
        return Err(Failure::new(
            "takes at most 400 characters and 50 words",
            Duration::ZERO,
        ));
    }

    let mut fields = vec![
        ("q", words),
        ("count", PAGE_SIZE.to_string()),
        ("text_decorations", "false".into()),
        ("result_filter", "web".into()),
    ];
    if query.answers {
        fields.push(("extra_snippets", "true".into()));
    }
    if query.has_dates() {
        let after = query.after.unwrap_or(jiff::civil::date(1970, 1, 1));
        let before = query
            .before
            .unwrap_or_else(|| jiff::ZonedDateTime::now().date());
        fields.push(("freshness", format!("{after}to{before}")));
        job.applied.push(Filter::Dates);
    }
    if let [language] = &query.languages[..]
        && let Some(code) = language_code(language)
    {
        fields.push(("search_lang", code.into()));
        job.applied.push(Filter::Languages);
    }
    Ok(fields)
}

/// Brave refuses a search in a language that is not on its list.
fn language_code(language: &str) -> Option<&str> {
    Some(match language {
        "ja" => "jp",
        "zh" => "zh-hans",
        "pt" => "pt-br",
        "no" => "nb",
        usual => LANGUAGES.split(' ').find(|listed| *listed == usual)?,
    })
}

fn hit(row: &Value) -> Hit {
    Hit {
        title: text(&row["title"]),
        url: text(&row["url"]),
        date: row["page_age"].as_str().map(String::from),
        snippet: text(&row["description"]),
        answer: Some(excerpts(&row["extra_snippets"])),
        language: text(&row["language"]),
        ..Hit::default()
    }
}

async fn get_page(job: &mut Job<'_>, fields: &Fields, page: usize) -> Result<Response, Failure> {
    let mut retries = 0;
    loop {
        let request = job
            .client
            .get(job.url("/res/v1/web/search"))
            .query(fields)
            .query(&[("offset", page)])
            .header("x-subscription-token", job.key.unwrap_or_default())
            .header("accept", "application/json");
        let response = Response::fetch(request).await?;
        job.allowance = monthly_allowance(&response).or(job.allowance);

        if response.status == 200 && response.json.is_object() {
            return Ok(response);
        }
        let is_too_fast =
            response.status != 200 && response.json["error"]["code"] == "RATE_LIMITED";
        if !is_too_fast || retries == MOST_RETRIES {
            return Err(failure(&response));
        }
        retries += 1;
        tokio::time::sleep(PAUSE).await;
    }
}

fn failure(response: &Response) -> Failure {
    if response.status == 200 {
        return Failure::unreadable();
    }

    let error = &response.json["error"];
    match error["code"].as_str() {
        Some("SUBSCRIPTION_TOKEN_INVALID") => {
            Failure::new("refused its key (HTTP 422)", MEDIUM_REST)
        }
        Some("QUOTA_LIMITED") => {
            let seconds = rate_limit(response, "reset", Window::Month);
            let rest = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            Failure::new(
                "has used its allowance (HTTP 429)",
                rest.unwrap_or(LONG_REST),
            )
        }
        _ => response.failure(&error["detail"]),
    }
}

fn monthly_allowance(response: &Response) -> Option<Allowance> {
    let left = rate_limit(response, "remaining", Window::Month)?;
    let limit = rate_limit(response, "limit", Window::Month)?;
    // A limit of 0 means that there is none.
    (limit > 0.).then_some(Allowance {
        left,
        of: Some(limit),
    })
}

fn rate_limit(response: &Response, name: &str, window: Window) -> Option<f64> {
    let numbers = http::header(&response.headers, &format!("x-ratelimit-{name}"));
    numbers.split(',').nth(window as usize)?.trim().parse().ok()
}
