//! Gets an address, with each redirect judged before it is requested.

use encoding_rs::Encoding;
use url::Url;

use super::Error;
use crate::guard::address::is_web;
use crate::guard::network::Rules;
use crate::guard::rules::ToolUse;
use crate::net::http;

const MOST_REDIRECTS: usize = 10;
const LARGEST_PAGE: usize = 10_000_000;
const LARGEST_PDF: usize = 60_000_000;
const ACCEPT: &str = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8";

pub struct Fetched {
    pub url: Url,
    /// Its media type, without parameters.
    pub kind: String,
    charset: Option<&'static Encoding>,
    pub body: Vec<u8>,
}

pub async fn fetch(mut url: Url, rules: &Rules) -> Result<Fetched, Error> {
    rules.rule_set.judge(&ToolUse::of("web_read", Some(&url)))?;
    for _ in 0..=MOST_REDIRECTS {
        let request = http::client_for_page(&url, rules)
            .await?
            .get(url.clone())
            .header("accept", ACCEPT)
            .header("accept-language", "en, *;q=0.5");
        let response = request.send().await.map_err(http::Error::from)?;
        let status = response.status();
        if let Some(location) = response
            .headers()
            .get("location")
            .filter(|_| status.is_redirection())
        {
            let next = url
                .join(&String::from_utf8_lossy(location.as_bytes()))
                .ok()
                .filter(is_web);
            let next = next.ok_or(Error::BadRedirect)?;
            rules
                .rule_set
                .judge_redirect(&url, &ToolUse::of("web_read", Some(&next)))?;
            url = next;
            continue;
        }
        if !status.is_success() {
            let address = url.into();
            return Err(Error::Status { address, status });
        }
        let declared = http::header(response.headers(), "content-type").to_lowercase();
        let kind = declared
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_owned();
        let label = declared
            .split_once("charset=")
            .and_then(|(_, label)| label.split(';').next());
        let charset = label
            .and_then(|label| Encoding::for_label(label.trim_matches(['"', '\'', ' ']).as_bytes()));
        if kind.starts_with("video/") || kind.starts_with("audio/") {
            return Err(Error::Unreadable(kind));
        }
        let limit = if kind.ends_with("pdf") || kind.ends_with("octet-stream") {
            LARGEST_PDF
        } else {
            LARGEST_PAGE
        };
        return Ok(Fetched {
            body: http::body(response, limit).await?,
            url,
            kind,
            charset,
        });
    }
    Err(Error::TooManyRedirects(MOST_REDIRECTS))
}

impl Fetched {
    pub(super) fn is_pdf(&self) -> bool {
        self.kind.ends_with("/pdf") || self.body.starts_with(b"%PDF-")
    }

    pub(super) fn text(&self) -> String {
        self.charset
            .unwrap_or_else(|| fhp_encoding::detect(&self.body))
            .decode(&self.body)
            .0
            .into_owned()
    }
}
