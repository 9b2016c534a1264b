//! What the person has allowed one session, and how that reaches the guards.

use std::path::PathBuf;

use url::Url;

use super::ActiveSession;
use crate::guard::address::Endpoint;
use crate::guard::network::Rules;
use crate::guard::press::{Allowance, Payment, Refusal, StoppedLink};
use crate::guard::rules::{RuleSet, ToolUse};
use crate::guard::sites::Lists;
use crate::hub::{Hub, Result, SessionId, State};
use crate::routine::Uses;
use crate::store::Settings;
use crate::store::settings::AskBefore;

/// How many entries each list keeps. The oldest goes first, and is then asked for again.
const MOST_KEPT: usize = 100;

/// Everything that a session may do beyond what Settings allows. Stop replaces it with the default,
/// so whatever is added here is taken back without further code.
#[derive(Debug, Clone, Default)]
pub struct Grants {
    /// The newest comes first.
    pub local_addresses: Vec<Endpoint>,
    /// The folders of the profiles that it may use.
    pub profiles: Vec<PathBuf>,
    pub computer: bool,
    pub downloads_without_a_press: bool,
    /// What one of the person's rules asked about, and they allowed.
    pub approved_uses: Vec<ToolUse>,
    /// A press that sends something, and that may be made once.
    pub sending: Option<Allowance>,
    /// A press that the payment guard doubts, and that may be made once.
    pub doubtful: Option<Allowance>,
    /// What the person approved for a scheduled job. It must ask for any other site, vault entry or sending.
    pub job: Option<Uses>,
}

impl Grants {
    pub fn allow_address(&mut self, endpoint: Endpoint) {
        put_first(&mut self.local_addresses, endpoint);
    }

    pub fn allow_profile(&mut self, folder: PathBuf) {
        put_first(&mut self.profiles, folder);
    }

    pub fn approve(&mut self, wanted: ToolUse) {
        put_first(&mut self.approved_uses, wanted);
    }
}

fn put_first<T: PartialEq>(list: &mut Vec<T>, entry: T) {
    list.retain(|other| *other != entry);
    list.insert(0, entry);
    list.truncate(MOST_KEPT);
}

/// The rules that Settings alone gives.
pub fn base_rules(settings: &Settings) -> Rules {
    let allowed = settings
        .network
        .allow_local
        .iter()
        .chain(&settings.browser.test_sites);
    Rules {
        public_only: settings.network.public_only,
        allowed: allowed.cloned().collect(),
        test_sites: settings.browser.test_sites.clone(),
        sites: vec![Lists {
            only: settings.browser.only_sites.clone(),
            never: settings.browser.never_sites.clone(),
        }],
        rule_set: RuleSet {
            rules: settings.rule.clone(),
            approved: Vec::new(),
            asks_at_every_redirect: settings.network.ask_at_every_redirect,
            job_sites: None,
        },
        stopped_links: Vec::new(),
    }
}

/// Wakes those who follow the rules only if they differ.
pub fn publish(sender: &tokio::sync::watch::Sender<Rules>, rules: Rules) {
    sender.send_if_modified(|published| {
        let differs = *published != rules;
        *published = rules;
        differs
    });
}

impl State {
    /// Brings each checkpoint and press guard in line with the settings and the grants.
    pub(in crate::hub) fn publish_rules(&self) {
        let base = base_rules(&self.settings);
        for (_, session) in self.active_sessions() {
            session.publish_rules(&base, &self.settings);
        }
        self.publish_profile_rules(&base);
    }
}

impl Hub {
    /// Only a job is held to a list of vault entries.
    pub fn may_type(&self, session: SessionId, entry: &str) -> bool {
        let is_allowed = |grants: &Grants| {
            grants
                .job
                .as_ref()
                .is_none_or(|job| job.has_vault_entry(entry))
        };
        self.with_session(session, |session| is_allowed(&session.grants)) == Ok(true)
    }

    /// Whether the person has let a doubtful press through that has not been made yet.
    pub fn may_make_doubtful_press(&self, session: SessionId) -> bool {
        let is_open = |grants: &Grants| {
            grants
                .doubtful
                .as_ref()
                .is_some_and(|allowance| !allowance.is_spent())
        };
        self.with_session(session, |session| is_open(&session.grants)) == Ok(true)
    }

    /// This is for an address that the page also links to harmlessly.
    pub fn forget_stopped(&self, session: SessionId, address: &Url) -> Result<()> {
        self.change_session(session, |session| {
            session
                .stopped_links
                .retain(|link| !link.is_reached_by(address))
        })
    }

    /// From now on, the session can neither open nor read the address of this stopped link.
    pub fn note_stopped(&self, session: SessionId, payment: &Payment) -> Result<()> {
        let Some(address) = payment.link.clone() else {
            return Ok(());
        };
        let link = StoppedLink {
            address,
            refusal: Refusal::Pays(payment.clone().into()),
        };
        self.change_session(session, |session| {
            put_first(&mut session.stopped_links, link)
        })
    }
}

impl ActiveSession {
    fn publish_rules(&self, base: &Rules, settings: &Settings) {
        let mut rules = base.clone();
        rules
            .allowed
            .extend_from_slice(&self.grants.local_addresses);
        rules
            .rule_set
            .approved
            .clone_from(&self.grants.approved_uses);
        let job = self.grants.job.as_ref();
        rules.rule_set.job_sites = job.map(|job| job.sites.clone());
        rules.sites.push(self.sites.clone());
        rules.stopped_links.clone_from(&self.stopped_links);
        publish(&self.rules, rules);

        let mut quota = self.context.download_quota.lock();
        quota.most_bytes = settings.browser.max_download_mb * 1_000_000;
        quota.needs_no_press = self.grants.downloads_without_a_press;
        drop(quota);

        let mut policy = self.context.policy.lock();
        policy.ask_before_sending =
            settings.browser.ask_before == AskBefore::Sending || job.is_some();
        policy.approved_sends = job.iter().flat_map(|job| job.sends.clone()).collect();
        policy
            .always_send_on
            .clone_from(&settings.browser.always_send_on);
        policy.test_sites.clone_from(&settings.browser.test_sites);
        policy
            .always_press
            .clone_from(&settings.browser.always_press);
        policy.sending.clone_from(&self.grants.sending);
        policy.doubtful.clone_from(&self.grants.doubtful);
    }
}
