//! Where the window shows each setting.

use super::described::{self, Description};

/// A run of rows on a page of Settings. The window draws a control for each setting that names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    /// On the Search page, in the form of each provider.
    Provider,
    /// On the Search page, below the providers.
    Search,
    /// On the Search page, under "Pictures and videos".
    Media,
    /// At the top of the Browser page.
    Browser,
    /// On the Browser page, under "Asking".
    Asking,
    /// On the Browser page, under "Sites".
    Sites,
    /// On the Browser page, under "Local network".
    LocalNetwork,
    /// On the Agents page, under "For conversations".
    Conversations,
    /// On the Agents page, in the form of each model server.
    ModelServer,
    /// At the top of the Computer use page.
    Computer,
    /// On the Computer use page, under "Apps".
    Apps,
    /// At the top of the Phone page.
    Phone,
    /// On the Phone page, under "Network".
    PhoneNetwork,
    /// At the top of the General page.
    Appearance,
    /// On the General page, below the switch for opening at login.
    General,
    /// This and the next six are folded under "Advanced", at the end of their page or form.
    SearchAdvanced,
    ProviderAdvanced,
    BrowserAdvanced,
    AgentsAdvanced,
    ModelServerAdvanced,
    PhoneAdvanced,
    GeneralAdvanced,
    /// The window has a control that was written for this setting, such as the editor for rules.
    OwnControl,
}

impl Group {
    /// Lists the group's keys from top to bottom.
    pub fn keys(self) -> Vec<&'static str> {
        self.settings().iter().map(|setting| setting.key).collect()
    }

    /// Lists the keys of a group that is drawn once for each of several tables, for one of them,
    /// such as `search.brave` or `helper`.
    pub fn keys_for(self, table: &str) -> Vec<String> {
        self.settings()
            .iter()
            .filter(|setting| setting.shown_for.includes(table))
            .filter_map(|setting| setting.key.split_once("*."))
            .map(|(_, field)| format!("{table}.{field}"))
            .collect()
    }

    fn settings(self) -> Vec<&'static Description> {
        let mut settings: Vec<_> = described::ALL
            .iter()
            .filter(|setting| setting.group == self)
            .collect();
        settings.sort_by_key(|setting| setting.position);
        settings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_with_a_position_come_first() {
        let keys = Group::PhoneAdvanced.keys();
        assert_eq!(
            keys[..3],
            ["phone.certificate", "phone.private_key", "phone.host"]
        );
    }

    #[test]
    fn a_form_leaves_out_what_means_nothing_for_its_table() {
        let shows = |table: &str, field: &str| {
            let keys = Group::Provider.keys_for(table);
            keys.contains(&format!("{table}.{field}"))
        };
        assert!(shows("search.openai", "model"));
        assert!(!shows("search.brave", "model"));
        assert!(shows("search.brave", "key_hint"));
        assert!(!shows("search.duckduckgo", "key_hint"));
    }
}
