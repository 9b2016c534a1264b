//! A connection to the person's own browser, which only reads.

use std::collections::BTreeSet;
use std::time::Duration;
use std::{fmt, fs};

use serde::Deserialize;
use tokio::time::timeout;
use tokio_tungstenite::client_async;
use tokio_tungstenite::tungstenite::{self, http::StatusCode};
use url::Url;

use super::{Error, Result, SignIn, SiteStorage, Source};
use crate::browser;
use crate::browser::cdp::fetch::{self, FulfillRequest};
use crate::browser::cdp::network::SetBypassServiceWorker;
use crate::browser::cdp::storage::{Cookie, GetCookies};
use crate::browser::cdp::target::{AttachToTarget, CloseTarget, CreateHiddenTarget, GetTargets};
use crate::browser::cdp::{Channel, Command, Event, network};
use crate::guard::address::is_web;
use crate::guard::sites::registered_domain;
use crate::net::dial_own_browser;

/// The browser asks the person before it answers.
const CONSENT_DEADLINE: Duration = Duration::from_secs(120);
const ANSWER_DEADLINE: Duration = Duration::from_secs(20);
/// A connection that the person forgot ends by itself.
const IDLE_LIMIT: Duration = Duration::from_secs(600);
/// A large site has cookies of many hosts. Storage is read for this many of them.
const MOST_ORIGINS: usize = 60;

/// Dropping it disconnects.
pub struct OwnBrowser {
    pub source: Source,
    /// The sites that had a cookie or an open tab when the connection was made.
    pub sites: BTreeSet<String>,
    root: Channel,
}

impl OwnBrowser {
    pub async fn connect(source: Source) -> Result<Self> {
        let switched_off = || Error::SwitchedOff(source.name);
        let (port, path) = debugging_address(&source).ok_or_else(switched_off)?;
        let stream = dial_own_browser(port).await.map_err(|_| switched_off())?;
        let handshake = client_async(format!("ws://127.0.0.1:{port}{path}"), stream);
        let socket = match timeout(CONSENT_DEADLINE, handshake).await {
            Ok(Ok((socket, _))) => socket,
            Ok(Err(tungstenite::Error::Http(answer)))
                if answer.status() == StatusCode::FORBIDDEN =>
            {
                return Err(Error::Declined(source.name));
            }
            Ok(Err(_)) => return Err(switched_off()),
            Err(_) => return Err(Error::NoAnswer(source.name)),
        };

        let mut browser = Self {
            source,
            sites: BTreeSet::new(),
            root: Channel::over_web_socket(socket, IDLE_LIMIT, answer_with_an_empty_page),
        };
        let cookies = browser.cookies().await?;
        let tabs = browser.tab_addresses().await?;
        let of_tabs = tabs.iter().filter_map(registered_domain).map(String::from);
        browser.sites = cookies
            .iter()
            .filter_map(Cookie::site)
            .chain(of_tabs)
            .collect();
        Ok(browser)
    }

    pub async fn read(&self, sites: &[String]) -> Result<Vec<SignIn>> {
        let cookies = self.cookies().await?;
        let tabs = self.tab_addresses().await?;
        let (target_id, page) = self.open_hidden_page().await?;

        let mut sign_ins = Vec::new();
        for site in sites {
            let own = cookies.iter().filter(|cookie| cookie.belongs_to(site));
            let cookies: Vec<_> = own.cloned().collect();
            let mut sign_in = SignIn {
                origins: origins_of(site, &tabs, &cookies),
                site: site.clone(),
                cookies,
                storage: Vec::new(),
                unread: 0,
            };
            for origin in &sign_in.origins {
                match SiteStorage::read(&page, origin).await {
                    Some(storage) => sign_in.storage.push(storage),
                    None => sign_in.unread += 1,
                }
            }
            sign_ins.push(sign_in);
        }
        // This also shows that the connection held to the end.
        self.call(&self.root, CloseTarget { target_id }).await?;
        Ok(sign_ins)
    }

    pub fn disconnect(&self) {
        self.root.close();
    }

    async fn cookies(&self) -> Result<Vec<Cookie>> {
        Ok(self.call(&self.root, GetCookies {}).await?.cookies)
    }

    async fn tab_addresses(&self) -> Result<Vec<Url>> {
        let targets = self.call(&self.root, GetTargets {}).await?.target_infos;
        let tabs = targets.iter().filter(|target| target.kind == "page");
        let addresses = tabs.filter_map(|tab| Url::parse(&tab.url).ok());
        Ok(addresses.filter(is_web).collect())
    }

    /// The page goes nowhere until its requests are known to be held back.
    async fn open_hidden_page(&self) -> Result<(String, Channel)> {
        let hidden = CreateHiddenTarget {
            url: "about:blank",
            hidden: true,
            background: true,
        };
        let target_id = self.call(&self.root, hidden).await?.target_id;
        let attach = AttachToTarget {
            target_id: target_id.clone(),
            flatten: true,
        };
        let page = self
            .root
            .to(&self.call(&self.root, attach).await?.session_id);

        self.call(&page, network::Enable::default()).await?;
        self.call(&page, SetBypassServiceWorker { bypass: true })
            .await?;
        let every_request = fetch::Enable {
            patterns: vec![fetch::RequestPattern {
                resource_type: None,
            }],
            handle_auth_requests: false,
        };
        self.call(&page, every_request).await?;
        Ok((target_id, page))
    }

    async fn call<C: Command>(&self, channel: &Channel, command: C) -> Result<C::Response> {
        match timeout(ANSWER_DEADLINE, channel.call(command)).await {
            Ok(Err(browser::Error::Ended)) => Err(Error::Disconnected(self.source.name)),
            Ok(answer) => Ok(answer?),
            Err(_) => Err(Error::NoAnswer(self.source.name)),
        }
    }
}

impl Drop for OwnBrowser {
    fn drop(&mut self) {
        self.disconnect();
    }
}

impl fmt::Debug for OwnBrowser {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(out)
    }
}

/// The file has a port and a path, each on a line. It stays after the browser has exited.
fn debugging_address(source: &Source) -> Option<(u16, String)> {
    let text = fs::read_to_string(source.folder.join("DevToolsActivePort")).ok()?;
    let mut lines = text.lines();
    let port = lines.next()?.parse().ok()?;
    let path = lines.next().filter(|path| path.starts_with('/'))?;
    Some((port, path.into()))
}

/// The protocol cannot list the origins that have storage, so these are the likely ones.
fn origins_of(site: &str, tabs: &[Url], cookies: &[Cookie]) -> BTreeSet<String> {
    let usual = ["", "www.", "app."].map(|start| Url::parse(&format!("https://{start}{site}")));
    let addresses = (tabs.iter().cloned())
        .chain(usual.into_iter().flatten())
        .chain(cookies.iter().filter_map(Cookie::source))
        .filter(|address| registered_domain(address) == Some(site));
    let mut origins = BTreeSet::new();
    for address in addresses {
        if origins.len() < MOST_ORIGINS {
            origins.insert(address.origin().ascii_serialization());
        }
    }
    origins
}

fn answer_with_an_empty_page(root: &Channel, event: Option<Event<'_>>) {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Paused {
        request_id: String,
    }

    if let Some(event) = event
        && event.method == "Fetch.requestPaused"
        && let (Some(session), Some(Paused { request_id })) = (event.session, event.read())
    {
        root.to(session)
            .send(FulfillRequest::with_empty_page(request_id));
    }
}
