//! DuckDuckGo. It has no API, so this reads its plain HTML pages, which can change.

use std::time::Duration;

use dom_query::{Document, Selection};
use futures::future::BoxFuture;
use url::Url;

use super::hits::Hit;
use super::provider::{Facts, Failure, Job, Provider};
use super::query::{Period, Query};
use super::response::Response;

const MOST_PAGES: usize = 8;
const REST_AFTER_A_BOT_CHECK: Duration = Duration::from_secs(900);

/// What a browser sends with this form. Without these, DuckDuckGo asks for a bot check.
const HEADERS: [(&str, &str); 8] = [
    (
        "user-agent",
        "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
    ),
    ("accept", "text/html,application/xhtml+xml,*/*;q=0.8"),
    ("accept-language", "en-US,en;q=0.5"),
    ("referer", "https://html.duckduckgo.com/"),
    ("sec-fetch-dest", "document"),
    ("sec-fetch-mode", "navigate"),
    ("sec-fetch-site", "same-origin"),
    ("sec-fetch-user", "?1"),
];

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
        Box::pin(search(job))
    }
}

async fn search(job: &mut Job<'_>) -> Result<(), Failure> {
    let mut form = first_form(job.query)?;
    let mut url = job.url("/html");
    url.set_path(&format!("{}/", url.path()));

    for _ in 0..MOST_PAGES {
        let mut request = job.client.post(url.clone()).form(&form);
        for (name, value) in HEADERS {
            request = request.header(name, value);
        }
        let response = Response::fetch(request).await?;
        let page = results_page(&response)?;
        let found_new = job.hits.add(hits(&page, &url)?);
        form = next_form(&page);
        // Each further page makes a bot check likelier.
        if !job.query.needs_count || !found_new || form.is_empty() || job.hits.is_full() {
            break;
        }
    }
    Ok(())
}

fn first_form(query: &Query) -> Result<Form, Failure> {
    let words = query.with_operators();
    if words.chars().count() >= 500 {
        return Err(Failure::new(
            "takes fewer than 500 characters",
            Duration::ZERO,
        ));
    }

    let period = match query.recent_period() {
        Some(Period::Day) => "d",
        Some(Period::Week) => "w",
        Some(Period::Month) => "m",
        Some(Period::Year) => "y",
        None => "",
    };
    // `wt-wt` is the code for no region.
    let fields = [("q", &*words), ("b", ""), ("kl", "wt-wt"), ("df", period)];
    Ok(fields
        .map(|(name, value)| (name.into(), value.into()))
        .into())
}

fn results_page(response: &Response) -> Result<Document, Failure> {
    let page = Document::from(&*response.text);
    let shows_a_check = page
        .select("#challenge-form, .anomaly-modal__modal")
        .exists();
    if shows_a_check || matches!(response.status, 202 | 403) {
        return Err(Failure::new(
            "asked for a bot check, which Errand does not solve",
            REST_AFTER_A_BOT_CHECK,
        ));
    }
    if response.status != 200 {
        return Err(response.failure(&serde_json::Value::Null));
    }
    Ok(page)
}

/// A page with no hits must say that it has none. Otherwise its markup has changed.
fn hits(page: &Document, url: &Url) -> Result<Vec<Hit>, Failure> {
    let results = page.select(".result:not(.result--ad)");
    let hits: Vec<_> = results
        .iter()
        .filter_map(|result| hit(&result, url))
        .collect();
    if hits.is_empty() && !page.select(".result--no-result, .no-results").exists() {
        return Err(Failure::unreadable());
    }
    Ok(hits)
}

fn hit(result: &Selection<'_>, page_url: &Url) -> Option<Hit> {
    let link = result.select_single("a.result__a");
    let address = page_url.join(&link.attr("href")?).ok()?;
    let is_advert = address.path() == "/y.js";
    if is_advert {
        return None;
    }

    // Most links go through a redirect, which has the real address in `uddg`.
    let url = match address.query_pairs().find(|(name, _)| name == "uddg") {
        Some((_, target)) => target.into(),
        None => address.to_string(),
    };
    Some(Hit {
        title: link.text().into(),
        url,
        snippet: result.select(".result__snippet").text().into(),
        ..Hit::default()
    })
}

/// Returns the form that asks for the next page. It is empty on the last one.
fn next_form(page: &Document) -> Form {
    let form = page.select_single("form:has(input[type=submit][value=Next])");
    let mut fields = Form::new();
    for field in form.select("input[type=hidden]").iter() {
        if let Some(name) = field.attr("name") {
            fields.push((name.into(), field.attr("value").unwrap_or_default().into()));
        }
    }
    fields
}
