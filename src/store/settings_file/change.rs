//! A change to one setting, which is checked and judged before it is written.

use std::path::Path;

use serde_json::Value;

use super::{Error, edit, load, parse, parse_toml, read, spelling, typed};
use crate::store::described::{self, Access, ListFormat};
use crate::store::lock::ChangeLock;
use crate::store::settings::Search;
use crate::store::{Settings, replace};

/// One key's new value, checked and not yet written.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub key: String,
    pub old: Value,
    pub new: Value,
    /// The value as it was typed. The file may change before this is written, so the change is
    /// then worked out again from this.
    pub typed: String,
    /// An agent needs the person's approval for it. See [`Risk`](crate::store::settings::Risk).
    pub loosens: bool,
    access: Access,
    /// A provider that gets the key or address that it lacked is switched on as well.
    switches_on: Option<&'static str>,
}

impl Change {
    /// Takes the value as people type it: `on`, `Yes`, a list with commas, a pasted address. A `+`
    /// or `-` before a list adds its entries or takes them away.
    pub fn new(path: &Path, typed_key: &str, typed_value: &str) -> Result<Self, Error> {
        Self::to(&load(path)?, typed_key, typed_value)
    }

    fn to(before: &Settings, typed_key: &str, typed_value: &str) -> Result<Self, Error> {
        let unknown = || Error::UnknownKey(typed_key.to_owned());
        let key = spelling::known_key(typed_key).ok_or_else(unknown)?;
        let setting = described::of(&key).ok_or_else(unknown)?;
        let old = value_of(before, &key).ok_or_else(unknown)?;

        let draft = Draft {
            settings: before,
            key: &key,
            old: &old,
            list_format: setting.list_format,
        };
        let after = draft.apply(typed_value.trim())?;
        let new = value_of(&after, &key).ok_or_else(unknown)?;

        check_new_rules(before, &after)?;

        let switches_on = before.search.completed_by(&after.search);
        Ok(Self {
            loosens: setting.risk.is_loosened(&old, &new) || switches_on.is_some(),
            key,
            old,
            new,
            typed: typed_value.into(),
            access: setting.access,
            switches_on,
        })
    }

    /// An agent may not make such a change, nor ask the person for it.
    pub fn is_for_person_only(&self) -> bool {
        self.access == Access::PersonOnly
    }

    /// Makes the change to the file as it is by now, and gives what that came to. No other change
    /// can come between the reading and the writing.
    pub fn write(&self, path: &Path) -> Result<Self, Error> {
        let _lock = ChangeLock::on(path).map_err(|cause| Error::unusable(path, cause))?;
        let text = read(path)?;
        let before = parse(path, &text)?.settings;
        let change = Self::to(&before, &self.key, &self.typed)?;
        if change.loosens && !self.loosens {
            return Err(Error::Overtaken(change.key));
        }

        let mut document = parse_toml(path, &text)?.into_mut();
        let mut set = |key: &str, value: &Value| {
            edit::set(&mut document, key, value).map_err(|cause| Error::unusable(path, cause))
        };
        // Switching on one provider must not bring back those that were off only along with it.
        let is_opted_out = !before.search.naget.on && !before.search.duckduckgo.on;
        if is_opted_out && change.loosens && change.key.starts_with("search.") {
            for (name, _) in before
                .search
                .providers()
                .filter(|(_, provider)| !provider.on)
            {
                if Search::LATER_DEFAULTS.contains(&name) {
                    set(&format!("search.{name}.on"), &false.into())?;
                }
            }
        }
        set(&change.key, &change.new)?;
        if let Some(provider) = change.switches_on {
            set(&format!("search.{provider}.on"), &true.into())?;
        }
        replace(path, &edit::to_text(&document, &text))
            .map_err(|cause| Error::unusable(path, cause))?;
        Ok(change)
    }
}

/// Works out what the settings become when one key gets a typed value.
struct Draft<'a> {
    settings: &'a Settings,
    key: &'a str,
    old: &'a Value,
    list_format: ListFormat,
}

impl Draft<'_> {
    fn apply(&self, typed: &str) -> Result<Settings, Error> {
        if let Value::Array(entries) = self.old {
            if let Some(added) = typed.strip_prefix('+') {
                return self.add(entries, added);
            }
            if let Some(removed) = typed.strip_prefix('-') {
                return self.remove(entries, removed);
            }
        }
        self.replace(typed)
    }

    fn add(&self, entries: &[Value], typed: &str) -> Result<Settings, Error> {
        let added = self.stored_form(typed)?;
        let mut all = without(entries, &added);
        all.extend(added);
        self.with_value(all.into())
    }

    fn remove(&self, entries: &[Value], typed: &str) -> Result<Settings, Error> {
        let left = without(entries, &self.stored_form(typed)?);
        if left.len() == entries.len() {
            let cause = format!("it does not list {}", typed.trim());
            return Err(Error::bad_value(self.key, cause));
        }
        self.with_value(left.into())
    }

    fn replace(&self, typed: &str) -> Result<Settings, Error> {
        let value = typed::value(typed, self.old, self.list_format)
            .map_err(|cause| Error::bad_value(self.key, cause))?;
        self.with_value(value)
    }

    /// Entries are compared as they are stored, so that `https://Example.org/a` is `example.org`.
    fn stored_form(&self, typed_list: &str) -> Result<Vec<Value>, Error> {
        match value_of(&self.replace(typed_list)?, self.key) {
            Some(Value::Array(entries)) => Ok(entries),
            _ => Err(Error::bad_value(self.key, "it is not a list")),
        }
    }

    /// The value passes through the setting's parser, which tidies or refuses it.
    fn with_value(&self, value: Value) -> Result<Settings, Error> {
        let mut tables = serde_json::to_value(self.settings).unwrap_or_default();
        let mut slot = &mut tables;
        for name in self.key.split('.') {
            slot = &mut slot[name];
        }
        *slot = value;
        serde_json::from_value(tables).map_err(|cause| Error::bad_value(self.key, cause))
    }
}

/// A rule that is in the file already may stay, so that several can be mended one by one.
fn check_new_rules(before: &Settings, after: &Settings) -> Result<(), Error> {
    for rule in after.rule.iter().filter(|rule| !before.rule.contains(rule)) {
        rule.check().map_err(|mistake| {
            Error::bad_value(
                spelling::RULES,
                format!("the rule can match nothing, since {mistake}"),
            )
        })?;
    }
    Ok(())
}

fn value_of(settings: &Settings, key: &str) -> Option<Value> {
    let mut entries = settings.entries().into_iter();
    let (_, value) = entries.find(|(name, _)| name == key)?;
    Some(value)
}

fn without(entries: &[Value], unwanted: &[Value]) -> Vec<Value> {
    entries
        .iter()
        .filter(|entry| !unwanted.contains(entry))
        .cloned()
        .collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    struct Attempt {
        change: Result<Change, Error>,
        /// The text of the file afterwards.
        file: String,
    }

    fn set(before: &str, key: &str, value: &str) -> Attempt {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        fs::write(&path, before).unwrap();
        let change = Change::new(&path, key, value);
        if let Ok(change) = &change {
            change.write(&path).unwrap();
        }
        let file = fs::read_to_string(path).unwrap();
        Attempt { change, file }
    }

    #[test]
    fn an_edit_keeps_comments_and_unknown_keys() {
        let before = "# Mine.\n[browser]\non = true  # for now\n[later]\nkey = 1\n";
        let after = "# Mine.\n[browser]\non = false  # for now\n[later]\nkey = 1\n";
        assert_eq!(set(before, " Browser.ON ", "Off").file, after);
    }

    #[test]
    fn an_edit_keeps_the_persons_spelling_and_line_ends() {
        let before = "\u{feff}[Browser]\r\n# Mine.\r\nMax-Open = 2 # few\r\nmaxOpen = 2\r\n";
        assert_eq!(
            set(before, "browsers.MaxOpen", "3").file,
            before.replace('2', "3")
        );
        assert_eq!(
            set(before, "browser.on", "off").file,
            format!("{before}on = false\r\n")
        );

        let list = "[browser]\nNever-Sites = [\n  # Work.\n  'a.org', # Too loud.\n]\n";
        let after = set(list, "browser.never_sites", "+b.org").file;
        assert!(
            after.contains("# Work.") && after.contains("# Too loud."),
            "{after}"
        );

        let rules = "# Mine.\n[[Rules]]\nEffect = 'Deny'\nTool = 'web-media'\n";
        assert_eq!(
            set(rules, "rule", r#"+[{"effect": "ask"}]"#).file,
            format!("{rules}\n[[Rules]]\neffect = \"ask\"\n")
        );
    }

    #[test]
    fn a_change_that_has_come_to_loosen_is_not_written() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let [first, second] = ["+a.org", "+b.org"]
            .map(|site| Change::new(&path, "browser.only_sites", site).unwrap());
        first.write(&path).unwrap();
        assert!(matches!(second.write(&path), Err(Error::Overtaken(_))));
    }

    #[test]
    fn a_rule_that_can_match_nothing_can_be_removed_but_not_added() {
        let rule = r#"[{"effect": "deny", "tool": "web_reed"}]"#;
        assert!(matches!(
            set("", "rule", rule).change,
            Err(Error::BadValue { .. })
        ));
        let before = "[[rule]]\neffect = 'deny'\ntool = 'web_reed'\n";
        assert!(
            !set(before, "rule", &format!("-{rule}"))
                .file
                .contains("web_reed")
        );
    }

    #[test]
    fn a_list_is_taken_as_typed_and_stored_clean() {
        let typed = "http://LocalHost:3000/admin, [::1]:80";
        let after = "[network]\nallow_local = [\"localhost:3000\", \"[::1]:80\"]\n";
        assert_eq!(set("", "network.allow_local", typed).file, after);
    }

    #[test]
    fn each_list_is_split_as_its_setting_declares() {
        let stored = |key| set("", key, "a.org b.org,c.org\nd.org").change.unwrap().new;
        assert_eq!(
            stored("browser.never_sites"),
            json!(["a.org", "b.org", "c.org", "d.org"])
        );
        assert_eq!(
            stored("computer.never_apps"),
            json!(["a.org b.org", "c.org", "d.org"])
        );
        assert_eq!(
            stored("agents.commands"),
            json!(["a.org b.org,c.org", "d.org"])
        );
    }

    #[test]
    fn an_entry_is_added_once_and_taken_away_however_it_is_typed() {
        let before = "[browser]\nnever_sites = [\"example.org\"]\n";
        let edit = |typed| set(before, "browser.never_sites", typed);
        assert_eq!(edit("+https://Example.org/a").file, before);
        assert_eq!(
            edit("-https://Example.org/a").file,
            "[browser]\nnever_sites = []\n"
        );
        assert!(matches!(
            edit("-other.org").change,
            Err(Error::BadValue { .. })
        ));
    }

    #[test]
    fn rules_are_written_as_tables_and_keep_their_comments() {
        let before = "# No videos.\n[[rule]]\neffect = \"deny\"\ntool = \"web_media\"\n";
        let typed = r#"[{"effect": "deny", "tool": "web_media"}, {"effect": "Ask"}]"#;
        let after = format!("{before}\n[[rule]]\neffect = \"ask\"\n");
        assert_eq!(set(before, "rule", typed).file, after);
    }

    #[test]
    fn a_broken_file_names_its_line_and_is_kept() {
        for before in [
            "[browser]\n\non = = 4\n",
            "[browser]\n\non = 4\n",
            "[computer]\n\nstop_key = \"Q\"\n",
        ] {
            let Attempt { change, file } = set(before, "computer.on", "off");
            assert!(
                matches!(change, Err(Error::Broken { line: 3, .. })),
                "{change:?}"
            );
            assert_eq!(file, before);
        }
    }

    #[test]
    fn a_change_knows_whether_it_is_for_the_person_only() {
        let is_reserved = |key, value| set("", key, value).change.unwrap().is_for_person_only();
        assert!(is_reserved(" Phone.ON", "off"));
        assert!(is_reserved("helper.key-hint", "x"));
        assert!(!is_reserved("computer.on", "on"));
    }

    #[test]
    fn whoever_switched_off_the_first_two_providers_gets_none_that_they_did_not_choose() {
        let on = |text: &str| {
            let search = parse("s".as_ref(), text).unwrap().settings.search;
            let on = search.providers().filter(|(_, provider)| provider.on);
            on.map(|(name, _)| name).collect::<Vec<_>>()
        };
        assert_eq!(on(""), ["naget", "exa", "parallel", "tavily", "duckduckgo"]);

        let opted_out =
            "search.naget.on = false\nsearch.duckduckgo.on = false\nsearch.exa.timeout = 9\n";
        assert!(on(opted_out).is_empty());
        assert_eq!(on(&set(opted_out, "search.naget.on", "on").file), ["naget"]);
        assert_eq!(on(&set(opted_out, "search.exa.on", "on").file), ["exa"]);
    }

    #[test]
    fn a_wrong_key_or_value_is_named() {
        assert!(matches!(
            set("", "browser.onn", "on").change,
            Err(Error::UnknownKey(_))
        ));
        assert!(matches!(
            set("", "browser.on", "maybe").change,
            Err(Error::BadValue { .. })
        ));
    }
}
