//! Gets an address, with each redirect judged before it is requested.

use errand_reader::File;
use percent_encoding::percent_decode_str;
use reqwest::Response;
use reqwest::cookie::{CookieStore, Jar};
use reqwest::header::{ACCEPT, ACCEPT_LANGUAGE, COOKIE, SET_COOKIE};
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
pub const LARGEST_FILE: usize = 60_000_000;
const PAGES: &str = "text/html,application/xhtml+xml,application/pdf;q=0.9,*/*;q=0.8";
const MARKDOWN_OR_PAGES: &str =
    "text/markdown,text/html;q=0.9,application/xhtml+xml;q=0.9,*/*;q=0.8";

pub struct Fetched {
    pub url: Url,
    pub file: File,
}

/// The requests of one read. Its cookies end with it.
pub struct Visit<'a> {
    rules: &'a Rules,
    accepts: &'static str,
    cookies: Jar,
    redirects: usize,
}

/// Gives the bytes at an address.
pub async fn fetch(url: Url, rules: &Rules) -> Result<Vec<u8>, Error> {
    Ok(Visit::new(rules, false).start(url).await?.file.bytes)
}

impl<'a> Visit<'a> {
    pub fn new(rules: &'a Rules, prefers_markdown: bool) -> Self {
        Self {
            rules,
            accepts: if prefers_markdown {
                MARKDOWN_OR_PAGES
            } else {
                PAGES
            },
            cookies: Jar::default(),
            redirects: 0,
        }
    }

    pub async fn start(&mut self, url: Url) -> Result<Fetched, Error> {
        self.rules.rule_set.judge(&ToolUse::of(TOOL, Some(&url)))?;
        self.follow(url).await
    }

    /// Follows a page's refresh, which counts and is judged as a redirect.
    pub async fn go_on(&mut self, from: &Url, to: Url) -> Result<Fetched, Error> {
        self.judge_redirect(from, &to)?;
        self.follow(to).await
    }

    async fn follow(&mut self, mut url: Url) -> Result<Fetched, Error> {
        loop {
            self.rules
                .check_not_stopped(&url)
                .map_err(ConnectError::Refused)?;
            let response = self.get(&url).await?;
            let Some(next) = redirect_target(&url, &response)? else {
                return download(url, response).await;
            };
            self.judge_redirect(&url, &next)?;
            url = next;
        }
    }

    fn judge_redirect(&mut self, from: &Url, to: &Url) -> Result<(), Error> {
        self.rules
            .rule_set
            .judge_redirect(from, &ToolUse::of(TOOL, Some(to)))?;
        self.redirects += 1;
        if self.redirects > MOST_REDIRECTS {
            return Err(Error::TooManyRedirects(MOST_REDIRECTS));
        }
        Ok(())
    }

    async fn get(&self, url: &Url) -> Result<Response, http::Error> {
        let client = http::client_for_page(url, self.rules).await?;
        let mut request = client
            .get(url.clone())
            .header(ACCEPT, self.accepts)
            .header(ACCEPT_LANGUAGE, "en, *;q=0.5");
        if let Some(cookies) = self.cookies.cookies(url) {
            request = request.header(COOKIE, cookies);
        }
        let response = request.send().await?;
        http::check_past_proxy(&response)?;
        self.cookies
            .set_cookies(&mut response.headers().get_all(SET_COOKIE).iter(), url);
        Ok(response)
    }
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
        return Err(Error::Stream(media_type));
    }

    let bytes = http::body(response, largest(&media_type)).await?;
    let name = url.path_segments().and_then(|mut path| path.next_back());
    let file = File {
        name: percent_decode_str(name.unwrap_or_default())
            .decode_utf8_lossy()
            .into(),
        media_type,
        charset: charset_in(&content_type),
        host: url.domain().map(String::from),
        bytes,
    };
    Ok(Fetched { url, file })
}

/// Most of a document's bytes are pictures and fonts, so it may be larger than a page.
fn largest(media_type: &str) -> usize {
    const DOCUMENTS: [&str; 6] = [
        "pdf",
        "octet-stream",
        "zip",
        "vnd.ms-",
        "officedocument",
        "opendocument",
    ];
    if DOCUMENTS.iter().any(|name| media_type.contains(name)) {
        LARGEST_FILE
    } else {
        LARGEST_PAGE
    }
}

fn charset_in(content_type: &str) -> Option<String> {
    let (_, rest) = content_type.split_once("charset=")?;
    Some(up_to_semicolon(rest).trim_matches(['"', '\'', ' ']).into())
}

fn up_to_semicolon(text: &str) -> &str {
    text.split(';').next().unwrap_or_default()
}
