//! Which connections a page may make. Only [`Rules::clear`] makes a [`Cleared`], and only that can
//! be dialled.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::LazyLock;

use ipnet::IpNet;
use url::Url;

use super::address::Endpoint;
use super::press::{self, StoppedLink};
use super::rules::{self, RuleSet};
use super::sites::{self, Lists};
use crate::wording::{Worded, Words};

/// What IANA's special-purpose registries mark as not globally reachable. Of IPv6, only 2000::/3 is
/// in public use.
static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let ranges = "\
        0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 \
        192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 \
        198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 ::/3 4000::/2 8000::/1 2001::/23 \
        2001:db8::/32 3fff::/20";
    ranges
        .split_whitespace()
        .filter_map(|range| range.parse().ok())
        .collect()
});

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rules {
    pub public_only: bool,
    /// These local endpoints are open. They are matched by name, so that another name which
    /// resolves to the same place stays closed.
    pub allowed: Vec<Endpoint>,
    /// The person's own sites, which may have a certificate of their own making.
    pub test_sites: Vec<Endpoint>,
    /// The lists from Settings and those of the session. A site must pass each of them.
    pub sites: Vec<Lists>,
    pub rule_set: RuleSet,
    /// The links that the payment guard stopped in this session, the newest first.
    pub stopped_links: Vec<StoppedLink>,
}

/// By default, nothing local is open.
impl Default for Rules {
    fn default() -> Self {
        Self {
            public_only: true,
            allowed: Vec::new(),
            test_sites: Vec::new(),
            sites: Vec::new(),
            rule_set: RuleSet::default(),
            stopped_links: Vec::new(),
        }
    }
}

/// The addresses of this machine, and the ports on which Errand itself listens.
#[derive(Debug, Default)]
pub struct Own {
    pub addresses: Vec<IpAddr>,
    pub ports: Vec<u16>,
}

/// Addresses that were checked, in the order to try them.
#[derive(Debug, PartialEq, Eq)]
pub struct Cleared(Vec<SocketAddr>);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Refusal {
    Local(Endpoint),
    OwnPort(Endpoint),
    Site(#[from] sites::Refusal),
    Rule(#[from] rules::Refusal),
    /// The address is that of a link which was stopped.
    Stopped(press::Refusal),
}

impl Worded for Refusal {
    fn words(&self) -> Words {
        match self {
            Self::Local(endpoint) => Words::same(format!(
                "{endpoint} is on this computer or its local network, and is not allowed."
            )),
            Self::OwnPort(endpoint) => Words::same(format!(
                "{endpoint} is one of Errand's own ports, which never open."
            )),
            Self::Site(refusal) => refusal.words(),
            Self::Rule(refusal) => refusal.words(),
            Self::Stopped(refusal) => refusal.words().advise("Its address is not opened either."),
        }
    }
}

impl Rules {
    pub fn is_test_site(&self, endpoint: &Endpoint) -> bool {
        endpoint.is_local_by_name() && self.test_sites.contains(endpoint)
    }

    /// Checks that a tab may show a page of this host.
    pub fn check_page(&self, endpoint: &Endpoint) -> Result<(), Refusal> {
        for lists in &self.sites {
            lists.check_page(&endpoint.host)?;
        }
        Ok(())
    }

    /// Checks that opening this address would not do what a stopped press would have done.
    pub fn check_not_stopped(&self, address: &Url) -> Result<(), Refusal> {
        match self
            .stopped_links
            .iter()
            .find(|link| link.is_reached_by(address))
        {
            Some(link) => Err(Refusal::Stopped(link.refusal.clone())),
            None => Ok(()),
        }
    }

    pub fn allows_local(&self, endpoint: &Endpoint) -> bool {
        !self.public_only || self.allowed.contains(endpoint)
    }

    /// Makes the checks that are possible before the name is looked up.
    pub fn check_name(&self, endpoint: &Endpoint) -> Result<(), Refusal> {
        for lists in &self.sites {
            lists.check_connection(&endpoint.host)?;
        }
        Ok(())
    }

    /// Judges the addresses that the endpoint's host resolved to.
    pub fn clear(
        &self,
        endpoint: &Endpoint,
        resolved: &[IpAddr],
        own: &Own,
    ) -> Result<Cleared, Refusal> {
        self.check_name(endpoint)?;

        let is_this_machine = resolved.iter().any(|ip| own.has(*ip));
        if is_this_machine && own.ports.contains(&endpoint.port) {
            return Err(Refusal::OwnPort(endpoint.clone()));
        }

        let allows_local = self.allows_local(endpoint);
        let is_public = |ip: IpAddr| !is_local(ip) && !own.has(ip);
        let open = resolved.iter().filter(|ip| allows_local || is_public(**ip));
        let addresses: Vec<_> = open.map(|ip| SocketAddr::new(*ip, endpoint.port)).collect();
        if addresses.is_empty() {
            Err(Refusal::Local(endpoint.clone()))
        } else {
            Ok(Cleared(addresses))
        }
    }
}

impl Own {
    fn has(&self, ip: IpAddr) -> bool {
        let ip = unwrapped(ip);
        ip.is_loopback() || ip.is_unspecified() || self.addresses.contains(&ip)
    }
}

impl Cleared {
    pub fn addresses(&self) -> &[SocketAddr] {
        &self.0
    }
}

pub fn is_local(ip: IpAddr) -> bool {
    let ip = unwrapped(ip);
    NOT_PUBLIC.iter().any(|range| range.contains(&ip))
}

/// Returns the IPv4 address inside a mapped, NAT64 or 6to4 address, and any other address as it is.
fn unwrapped(ip: IpAddr) -> IpAddr {
    let IpAddr::V6(six) = ip else { return ip };
    let inner = |high: u16, low: u16| {
        IpAddr::V4(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)))
    };
    match six.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => inner(high, low),
        _ => ip,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judge(rules: &Rules, endpoint: &str, resolved: &[&str]) -> Result<Vec<String>, Refusal> {
        let resolved: Vec<IpAddr> = resolved.iter().map(|ip| ip.parse().unwrap()).collect();
        let own = Own {
            addresses: vec!["93.184.216.9".parse().unwrap()],
            ports: vec![4444],
        };
        let cleared = rules.clear(&endpoint.parse().unwrap(), &resolved, &own)?;
        Ok(cleared
            .addresses()
            .iter()
            .map(ToString::to_string)
            .collect())
    }

    fn allowing(allowed: &[&str]) -> Rules {
        Rules {
            public_only: true,
            allowed: allowed.iter().map(|text| text.parse().unwrap()).collect(),
            ..Rules::default()
        }
    }

    #[test]
    fn local_addresses_are_refused_in_every_spelling() {
        let local = "\
            127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.31.0.1 192.168.1.1 169.254.169.254 \
            100.64.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 ff02::1 \
            ::ffff:10.0.0.1 64:ff9b::7f00:1 2002:c0a8:101:: ::127.0.0.1 93.184.216.9 \
            ::ffff:93.184.216.9";
        for ip in local.split_whitespace() {
            assert!(
                matches!(
                    judge(&allowing(&[]), "a.example:80", &[ip]),
                    Err(Refusal::Local(_))
                ),
                "{ip}"
            );
        }
    }

    #[test]
    fn public_addresses_pass() {
        for ip in [
            "93.184.216.34",
            "172.32.0.1",
            "100.128.0.1",
            "2606:4700::1111",
            "64:ff9b::808:808",
        ] {
            assert!(
                judge(&allowing(&[]), "a.example:443", &[ip]).is_ok(),
                "{ip}"
            );
        }
    }

    #[test]
    fn only_the_public_part_of_a_mixed_answer_is_dialled() {
        let cleared = judge(
            &allowing(&[]),
            "a.example:80",
            &["10.0.0.1", "93.184.216.34"],
        );
        assert_eq!(cleared.unwrap(), ["93.184.216.34:80"]);
    }

    #[test]
    fn an_allowance_is_one_host_and_port() {
        let rules = allowing(&["localhost:3000"]);
        assert_eq!(
            judge(&rules, "localhost:3000", &["127.0.0.1"]).unwrap(),
            ["127.0.0.1:3000"]
        );
        assert!(judge(&rules, "localhost:3001", &["127.0.0.1"]).is_err());
        assert!(judge(&rules, "rebound.example:3000", &["127.0.0.1"]).is_err());
    }

    #[test]
    fn errands_own_ports_stay_closed_with_the_switch_off() {
        let rules = Rules {
            public_only: false,
            ..allowing(&["localhost:4444"])
        };
        assert!(judge(&rules, "localhost:3000", &["127.0.0.1"]).is_ok());
        assert!(matches!(
            judge(&rules, "localhost:4444", &["127.0.0.1"]),
            Err(Refusal::OwnPort(_))
        ));
        assert!(judge(&rules, "a.example:4444", &["93.184.216.34"]).is_ok());
    }
}
