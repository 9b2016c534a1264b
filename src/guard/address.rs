//! Addresses as people and agents type them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use super::network::is_local;
use crate::wording::{Worded, Words};

const LONGEST: usize = 16_384;

/// One host and port. An allowance opens one endpoint, and the checkpoint dials one.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Endpoint {
    pub host: Host,
    pub port: u16,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    Empty,
    TooLong,
    Scheme(String),
    /// The text is ordinary words, which a caller may search for instead.
    Words(String),
    Malformed(String, url::ParseError),
}

impl Worded for Error {
    fn words(&self) -> Words {
        let with_example =
            |cause: String| Words::same(cause).suggest("Give one such as https://example.org.");
        match self {
            Self::Empty => with_example("The address is empty.".into()),
            Self::TooLong => {
                Words::same(format!("The address is longer than {LONGEST} characters."))
            }
            Self::Scheme(scheme) => with_example(format!(
                "Only http and https addresses open, not {scheme}:."
            )),
            Self::Words(text) => with_example(format!("\"{text}\" is not an address.")),
            Self::Malformed(text, cause) => {
                with_example(format!("\"{text}\" is not a valid address ({cause})."))
            }
        }
    }
}

/// Reads a web address. Without a scheme, a name gets https, and `localhost`, a number or a port
/// gets http.
pub fn parse(typed: &str) -> Result<Url, Error> {
    let text = typed
        .trim()
        .trim_start_matches(['<', '"', '\''])
        .trim_end_matches(['>', '"']);
    if text.is_empty() {
        return Err(Error::Empty);
    }
    if text.len() > LONGEST {
        return Err(Error::TooLong);
    }

    match scheme(text).as_deref() {
        Some("http" | "https") => {
            Url::parse(text).map_err(|cause| Error::Malformed(text.to_owned(), cause))
        }
        Some(other) => Err(Error::Scheme(other.to_owned())),
        None => parse_without_scheme(text).ok_or_else(|| Error::Words(text.to_owned())),
    }
}

/// Returns `None` if the text is more likely words than an address.
fn parse_without_scheme(text: &str) -> Option<Url> {
    let text = text.trim_start_matches('/');
    let authority = text.split(['/', '?', '#']).next().unwrap_or_default();
    let is_email_address = authority.contains('@');
    if is_email_address {
        return None;
    }

    let mut url = Url::parse(&format!("http://{text}")).ok()?;
    let has_port = authority
        .rsplit_once(':')
        .is_some_and(|(_, port)| port.parse::<u16>().is_ok());
    let is_one_word = |name: &str| !name.trim_end_matches('.').contains('.');
    let needs_https = match url.host() {
        Some(Host::Domain(name)) if is_localhost(name) => false,
        Some(Host::Domain(name)) if !has_port && is_one_word(name) => return None,
        Some(Host::Domain(_)) => !has_port,
        // "3.14" is a valid spelling of an IP address, but nobody who types it means one.
        Some(Host::Ipv4(_)) if !has_port && authority.matches('.').count() != 3 => return None,
        _ => false,
    };
    if needs_https || url.port() == Some(443) {
        url.set_scheme("https").ok()?;
    }
    Some(url)
}

/// Returns the scheme, unless what stands before the colon is a host (`localhost:3000`) or a word
/// (`site:example.org`).
fn scheme(text: &str) -> Option<String> {
    const WITHOUT_SLASHES: [&str; 10] = [
        "about",
        "blob",
        "chrome",
        "data",
        "file",
        "http",
        "https",
        "javascript",
        "mailto",
        "view-source",
    ];

    let (name, rest) = text.split_once(':')?;
    let name = name.to_ascii_lowercase();
    let is_scheme_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"+-".contains(&byte);
    let is_plausible = !name.is_empty() && name.bytes().all(is_scheme_byte);
    let is_known = WITHOUT_SLASHES.contains(&name.as_str()) && !rest.starts_with(' ');
    (is_plausible && (rest.starts_with("//") || is_known)).then_some(name)
}

pub fn is_web(url: &Url) -> bool {
    ["http", "https"].contains(&url.scheme())
}

/// These names always mean this machine, whatever DNS says.
pub fn is_localhost(name: &str) -> bool {
    name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

impl Endpoint {
    pub fn of(url: &Url) -> Option<Self> {
        let host = match url.host()? {
            Host::Domain(name) => Host::Domain(name.trim_end_matches('.').to_owned()),
            number => number.to_owned(),
        };
        Some(Self {
            host,
            port: url.port_or_known_default()?,
        })
    }

    /// Returns the endpoint of an http or https address.
    pub fn at(address: &str) -> Option<Self> {
        Self::of(&Url::parse(address).ok().filter(is_web)?)
    }

    /// Whether its spelling alone shows that it is not on the internet.
    pub fn is_local_by_name(&self) -> bool {
        const LOCAL_ENDINGS: [&str; 5] =
            [".localhost", ".test", ".local", ".internal", ".home.arpa"];
        match &self.host {
            Host::Domain(name) => {
                !name.contains('.') || LOCAL_ENDINGS.iter().any(|ending| name.ends_with(ending))
            }
            Host::Ipv4(ip) => is_local((*ip).into()),
            Host::Ipv6(ip) => is_local((*ip).into()),
        }
    }
}

impl FromStr for Endpoint {
    type Err = Error;

    /// Takes `host:port`, a host alone (port 80) or a pasted address.
    fn from_str(typed: &str) -> Result<Self, Error> {
        let text = typed.trim();
        let url = if text.contains("://") {
            parse(text)
        } else {
            parse(&format!("http://{text}"))
        };
        let endpoint = url.ok().and_then(|url| Self::of(&url));
        endpoint.ok_or_else(|| Error::Words(text.to_owned()))
    }
}

impl TryFrom<String> for Endpoint {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed
            .parse()
            .map_err(|_| format!("\"{typed}\" is not a host and port such as 127.0.0.1:3000"))
    }
}

impl From<Endpoint> for String {
    fn from(endpoint: Endpoint) -> Self {
        endpoint.to_string()
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.host, self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_are_read_as_people_type_them() {
        for (typed, meant) in [
            ("example.com", "https://example.com/"),
            (
                "  HTTPS://Example.COM/Path \r\n",
                "https://example.com/Path",
            ),
            ("<https://example.com/a>", "https://example.com/a"),
            ("example.com/a b?q=1:2", "https://example.com/a%20b?q=1:2"),
            ("localhost:3000", "http://localhost:3000/"),
            ("localhost", "http://localhost/"),
            ("127.0.0.1:8000/admin", "http://127.0.0.1:8000/admin"),
            ("[::1]:3000", "http://[::1]:3000/"),
            ("example.com:443", "https://example.com/"),
            ("bücher.example", "https://xn--bcher-kva.example/"),
        ] {
            assert_eq!(
                parse(typed).map(String::from).as_deref(),
                Ok(meant),
                "{typed}"
            );
        }
    }

    #[test]
    fn words_are_not_addresses() {
        for typed in [
            "otters",
            "what do otters eat?",
            "3.14",
            "site:example.org otters",
            "ada@example.org",
            "data: x",
        ] {
            assert_eq!(parse(typed), Err(Error::Words(typed.into())));
        }
    }

    #[test]
    fn only_the_web_opens() {
        for typed in [
            "file:///etc/passwd",
            "JavaScript:alert(1)",
            "chrome://settings",
            "data:text/html,x",
            "ftp://a.b",
        ] {
            assert!(matches!(parse(typed), Err(Error::Scheme(_))), "{typed}");
        }
        assert!(matches!(
            parse("http://exa mple.com"),
            Err(Error::Malformed(..))
        ));
    }

    #[test]
    fn an_endpoint_has_one_spelling() {
        for typed in [
            "localhost:3000",
            " LocalHost.:3000 ",
            "http://localhost:3000/admin/?a=1",
        ] {
            assert_eq!(
                typed.parse::<Endpoint>().unwrap().to_string(),
                "localhost:3000"
            );
        }
        assert_eq!(
            "0x7f.1:80".parse::<Endpoint>().unwrap().to_string(),
            "127.0.0.1:80"
        );
        assert_eq!("https://nas.local".parse::<Endpoint>().unwrap().port, 443);
    }
}
