//! Writes sign-ins into a profile, and takes them out. The browser that does so serves no session.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use super::{Copied, SignIn};
use crate::browser::cdp::Channel;
use crate::browser::cdp::network::{DeleteCookies, SetBypassServiceWorker};
use crate::browser::cdp::storage::{ClearDataForOrigin, Cookie, Cookies, GetCookies};
use crate::browser::{Browser, Result};

/// A profile's Chromium ends often, which would end a cookie that has no date of its own.
const LIFE_OF_SESSION_COOKIES: i64 = 30 * 24 * 3_600;

impl Browser {
    /// What the profile had of the site is replaced, so that two accounts never mix.
    pub async fn write_sign_in(
        &self,
        sign_in: SignIn,
        earlier_origins: &[String],
    ) -> Result<Copied> {
        let origins = sign_in.origins.iter().chain(earlier_origins).cloned();
        self.remove_sign_in(&sign_in.site, origins.collect())
            .await?;

        let mut copied = Copied {
            site: sign_in.site,
            cookies: 0,
            origins: Vec::new(),
            left_out: sign_in.unread,
        };
        // One cookie that Chromium refuses would fail a whole batch.
        let root = &self.shared.chromium.root;
        for cookie in sign_in.cookies {
            let cookies = vec![lasting(cookie)];
            match root.call(Cookies { cookies }).await {
                Ok(_) => copied.cookies += 1,
                Err(_) => copied.left_out += 1,
            }
        }

        let page = self.empty_page().await?;
        for storage in sign_in.storage {
            copied.left_out += storage.left_out;
            if storage.is_empty() {
                continue;
            }
            if storage.write(&page).await {
                copied.origins.push(storage.origin);
            } else {
                copied.left_out += 1;
            }
        }
        Ok(copied)
    }

    /// Deletes the site's cookies, and the storage of their hosts and of `origins`.
    pub async fn remove_sign_in(&self, site: &str, mut origins: BTreeSet<String>) -> Result<()> {
        let root = &self.shared.chromium.root;
        let page = self.empty_page().await?;
        let cookies = root.call(GetCookies {}).await?.cookies;
        for cookie in cookies.into_iter().filter(|cookie| cookie.belongs_to(site)) {
            if let (Some(source), None) = (cookie.source(), &cookie.partition_key) {
                origins.insert(source.origin().ascii_serialization());
            }
            page.call(DeleteCookies {
                name: cookie.name,
                domain: cookie.domain,
                path: cookie.path,
                partition_key: cookie.partition_key,
            })
            .await?;
        }
        for origin in origins {
            page.call(ClearDataForOrigin {
                origin,
                storage_types: "local_storage,indexeddb,service_workers,cache_storage",
            })
            .await?;
        }
        Ok(())
    }

    async fn empty_page(&self) -> Result<Channel> {
        self.shared.shows_empty_pages.store(true, Ordering::SeqCst);
        let page = self.current_tab()?.channel.clone();
        page.call(SetBypassServiceWorker { bypass: true }).await?;
        Ok(page)
    }
}

fn lasting(mut cookie: Cookie) -> Cookie {
    if cookie.expires < 0. {
        cookie.expires = (jiff::Timestamp::now().as_second() + LIFE_OF_SESSION_COOKIES) as f64;
    }
    cookie
}
