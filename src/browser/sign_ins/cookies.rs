//! Which site a cookie belongs to.

use url::Url;

use crate::browser::cdp::storage::Cookie;
use crate::guard::sites::registered_domain;

impl Cookie {
    /// The address that set it, as far as the cookie tells.
    pub(super) fn source(&self) -> Option<Url> {
        let is_plain = self
            .rest
            .get("sourceScheme")
            .is_some_and(|it| it == "NonSecure");
        let scheme = if is_plain { "http" } else { "https" };
        let host = self.domain.trim_start_matches('.');
        let mut address = Url::parse(&format!("{scheme}://{host}")).ok()?;
        let port = self.rest.get("sourcePort").and_then(|port| port.as_u64());
        address
            .set_port(port.and_then(|port| port.try_into().ok()))
            .ok()?;
        Some(address)
    }

    /// A partitioned cookie is sent only within one site's pages, and so belongs to that site.
    pub(super) fn site(&self) -> Option<String> {
        let address = match &self.partition_key {
            Some(key) => Url::parse(key.get("topLevelSite")?.as_str()?).ok()?,
            None => self.source()?,
        };
        registered_domain(&address).map(Into::into)
    }

    pub(super) fn belongs_to(&self, site: &str) -> bool {
        self.site().is_some_and(|own| own == site)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_cookie_belongs_to_its_registered_domain_or_to_its_partition() {
        let site_and_source = |domain: &str, more: serde_json::Value| {
            let mut fields = json!({"name": "a", "domain": domain, "path": "/", "expires": -1});
            fields
                .as_object_mut()
                .unwrap()
                .extend(more.as_object().unwrap().clone());
            let cookie: Cookie = serde_json::from_value(fields).unwrap();
            format!("{} {}", cookie.site().unwrap(), cookie.source().unwrap())
        };
        assert_eq!(
            site_and_source(".id.example.co.uk", json!({"sourcePort": -1})),
            "example.co.uk https://id.example.co.uk/"
        );
        assert_eq!(
            site_and_source("one.github.io", json!({"sourcePort": 443})),
            "one.github.io https://one.github.io/"
        );
        assert_eq!(
            site_and_source(
                "127.0.0.1",
                json!({"sourceScheme": "NonSecure", "sourcePort": 8000})
            ),
            "127.0.0.1 http://127.0.0.1:8000/"
        );
        let partition = json!({"partitionKey": {"topLevelSite": "https://shop.example"}});
        assert_eq!(
            site_and_source("chat.example.org", partition),
            "shop.example https://chat.example.org/"
        );
    }
}
