//! Gets an address, with each redirect judged before it is requested.

use encoding_rs::Encoding;
use reqwest::Response;
use url::Url;

use super::Error;
use crate::guard::address::is_web;
use crate::guard::network::Rules;
use crate::guard::rules::ToolUse;
use crate::net::{ConnectError, http};

/// The rules judge every fetch as a use of this tool.
const TOOL: &str = "web_read";
const MOST_REDIRECTS: usize = 10;
const LARGEST_PAGE: usize = 10_000_000;
const LARGEST_PDF: usize = 60_000_000;
const ACCEPT: &str = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8";

pub struct Fetched {
    pub url: Url,
    /// It is in lower case and has no parameters.
    pub media_type: String,
    charset: Option<&'static Encoding>,
    pub body: Vec<u8>,
}

pub async fn fetch(mut url: Url, rules: &Rules) -> Result<Fetched, Error> {
    rules.rule_set.judge(&ToolUse::of(TOOL, Some(&url)))?;
    for _ in 0..=MOST_REDIRECTS {
        rules
            .check_not_stopped(&url)
            .map_err(ConnectError::Refused)?;
        let response = get(&url, rules).await?;
        let Some(next) = redirect_target(&url, &response)? else {
            return download(url, response).await;
        };
        let wanted = ToolUse::of(TOOL, Some(&next));
        rules.rule_set.judge_redirect(&url, &wanted)?;
        url = next;
    }
    Err(Error::TooManyRedirects(MOST_REDIRECTS))
}

async fn get(url: &Url, rules: &Rules) -> Result<Response, http::Error> {
    let client = http::client_for_page(url, rules).await?;
    let request = client
        .get(url.clone())
        .header("accept", ACCEPT)
        .header("accept-language", "en, *;q=0.5");
    Ok(request.send().await?)
}

/// Returns `None` if the response is no redirect.
fn redirect_target(url: &Url, response: &Response) -> Result<Option<Url>, Error> {
    let location = match response.headers().get("location") {
        Some(location) if response.status().is_redirection() => location,
        _ => return Ok(None),
    };
    match url.join(&String::from_utf8_lossy(location.as_bytes())) {
        Ok(next) if is_web(&next) => Ok(Some(next)),
        _ => Err(Error::BadRedirect),
    }
}

async fn download(url: Url, response: Response) -> Result<Fetched, Error> {
    let status = response.status();
    if !status.is_success() {
        let address = url.into();
        return Err(Error::Status { address, status });
    }

    let content_type = http::header(response.headers(), "content-type").to_lowercase();
    let media_type = up_to_semicolon(&content_type).trim().to_owned();
    if media_type.starts_with("video/") || media_type.starts_with("audio/") {
        return Err(Error::Unreadable(media_type));
    }

    let may_be_a_pdf = media_type.ends_with("pdf") || media_type.ends_with("octet-stream");
    let limit = if may_be_a_pdf {
        LARGEST_PDF
    } else {
        LARGEST_PAGE
    };
    Ok(Fetched {
        url,
        media_type,
        charset: charset_in(&content_type),
        body: http::body(response, limit).await?,
    })
}

fn charset_in(content_type: &str) -> Option<&'static Encoding> {
    let (_, rest) = content_type.split_once("charset=")?;
    let label = up_to_semicolon(rest).trim_matches(['"', '\'', ' ']);
    Encoding::for_label(label.as_bytes())
}

fn up_to_semicolon(text: &str) -> &str {
    text.split(';').next().unwrap_or_default()
}

impl Fetched {
    pub(super) fn is_pdf(&self) -> bool {
        self.media_type.ends_with("/pdf") || self.body.starts_with(b"%PDF-")
    }

    pub(super) fn text(&self) -> String {
        let encoding = self
            .charset
            .unwrap_or_else(|| fhp_encoding::detect(&self.body));
        let (text, ..) = encoding.decode(&self.body);
        text.into_owned()
    }
}
