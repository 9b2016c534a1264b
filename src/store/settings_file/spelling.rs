//! Reads the file's keys however they are spelt: `[Browser]`, `Never-Sites`, `[[rules]]`.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::{Map, Value, json};
use toml_edit::{Item, Key, TableLike};

use crate::store::Settings;
use crate::text::bare_name;

pub const RULES: &str = "rule";

/// Holds every table and key under its own name.
static KNOWN: LazyLock<Value> = LazyLock::new(|| json!(Settings::default()));
static KNOWN_IN_A_RULE: LazyLock<Value> =
    LazyLock::new(|| json!({"effect": "", "tool": "", "url": "", "provider": ""}));

/// What a file says, with each key under Errand's own name for it.
#[derive(Default)]
pub struct Contents {
    pub values: Value,
    /// The dotted keys that are no setting in any spelling.
    pub unknown_keys: Vec<String>,
    /// Where each key, such as `browser.on` or `rule[0]`, starts in the text.
    offsets: HashMap<String, usize>,
}

/// Two spellings of one key have different values.
pub struct Ambiguity {
    pub key: String,
    /// Where the two start in the text.
    pub offsets: [usize; 2],
}

/// Case, separators and a plural ending make no difference.
pub fn is_same_key(one: &str, other: &str) -> bool {
    let one = bare_name(one);
    let other = bare_name(other);
    let ending = one.strip_prefix(&other).or(other.strip_prefix(&one));
    matches!(ending, Some("" | "s" | "es"))
}

/// Gives Errand's own spelling of a dotted key, or of a table.
pub fn known_key(typed: &str) -> Option<String> {
    let mut known = &*KNOWN;
    let mut names = Vec::new();
    for typed_name in typed.split('.') {
        let (name, inner) = find(known, typed_name)?;
        names.push(name);
        known = inner;
    }
    Some(names.join("."))
}

fn find<'a>(known: &'a Value, typed_name: &str) -> Option<(&'a str, &'a Value)> {
    let mut entries = known.as_object()?.iter();
    let (name, inner) = entries.find(|(name, _)| is_same_key(name, typed_name))?;
    Some((name, inner))
}

fn dotted(table: &str, name: &str) -> String {
    if table.is_empty() {
        name.into()
    } else {
        format!("{table}.{name}")
    }
}

impl Contents {
    pub fn of(root: &dyn TableLike) -> Result<Self, Ambiguity> {
        let mut contents = Self::default();
        let mut values = Map::new();
        contents.read_table(root, "", &KNOWN, &mut values)?;
        contents.values = values.into();
        Ok(contents)
    }

    /// Where the key starts in the text, or else the nearest table or list around it.
    pub fn offset_of(&self, mut key: &str) -> usize {
        loop {
            if let Some(offset) = self.offsets.get(key) {
                return *offset;
            }
            match key.rfind(['.', '[']) {
                Some(end) => key = &key[..end],
                None => return 0,
            }
        }
    }

    /// Adds to `values`, which may hold what another spelling of this table gave.
    fn read_table(
        &mut self,
        table: &dyn TableLike,
        table_key: &str,
        known: &Value,
        values: &mut Map<String, Value>,
    ) -> Result<(), Ambiguity> {
        for (typed_name, item) in table.iter() {
            let Some((name, known_inside)) = find(known, typed_name) else {
                self.note_unknown(dotted(table_key, typed_name), item);
                continue;
            };
            let key = dotted(table_key, name);
            let span = table.key(typed_name).and_then(Key::span);
            let offset = span.map_or(0, |span| span.start);
            let first_offset = *self.offsets.entry(key.clone()).or_insert(offset);

            let rules = tables_in(item).filter(|_| key == RULES);
            let inner_table = item.as_table_like().filter(|_| known_inside.is_object());
            let value = match (&rules, inner_table) {
                (Some(_), _) => values.entry(name).or_insert(json!([])),
                (_, Some(_)) => values.entry(name).or_insert(json!({})),
                _ => values.entry(name).or_insert(in_json(item)),
            };
            match (value, rules, inner_table) {
                (Value::Array(list), Some(rules), _) => self.read_rules(rules, list)?,
                (Value::Object(inner_values), _, Some(inner_table)) => {
                    self.read_table(inner_table, &key, known_inside, inner_values)?;
                }
                (value, _, _) if *value == in_json(item) => self.note_entries(&key, item),
                _ => {
                    let offsets = [first_offset, offset];
                    return Err(Ambiguity { key, offsets });
                }
            }
        }
        Ok(())
    }

    fn read_rules(&mut self, rules: Vec<Item>, list: &mut Vec<Value>) -> Result<(), Ambiguity> {
        for rule in &rules {
            let key = format!("{RULES}[{}]", list.len());
            let offset = rule.span().map_or(0, |span| span.start);
            self.offsets.insert(key.clone(), offset);
            let Some(table) = rule.as_table_like() else {
                list.push(in_json(rule));
                continue;
            };

            let mut fields = Map::new();
            self.read_table(table, &key, &KNOWN_IN_A_RULE, &mut fields)?;
            // An unknown field is passed on, so that the rule is refused for it.
            for (name, item) in table.iter() {
                if find(&KNOWN_IN_A_RULE, name).is_none() {
                    fields.insert(name.into(), in_json(item));
                }
            }
            list.push(fields.into());
        }
        Ok(())
    }

    /// A list may run over many lines, and a mistake is reported on that of its entry.
    fn note_entries(&mut self, key: &str, item: &Item) {
        for (index, entry) in item.as_array().into_iter().flatten().enumerate() {
            if let Some(span) = entry.span() {
                self.offsets.insert(format!("{key}[{index}]"), span.start);
            }
        }
    }

    fn note_unknown(&mut self, key: String, item: &Item) {
        match item.as_table_like() {
            Some(table) if !table.is_empty() => {
                for (name, inner) in table.iter() {
                    self.note_unknown(dotted(&key, name), inner);
                }
            }
            _ => self.unknown_keys.push(key),
        }
    }
}

/// The entries of a list in either of TOML's notations. A lone table counts as a list of one.
pub fn tables_in(item: &Item) -> Option<Vec<Item>> {
    match item {
        Item::ArrayOfTables(tables) => Some(tables.iter().cloned().map(Item::Table).collect()),
        Item::Value(toml_edit::Value::Array(entries)) => {
            Some(entries.iter().cloned().map(Item::Value).collect())
        }
        _ => {
            let table = item.as_table_like()?;
            let entry = (!table.is_empty()).then(|| item.clone());
            Some(entry.into_iter().collect())
        }
    }
}

fn in_json(item: &Item) -> Value {
    use toml_edit::Value::{Boolean, Float, Integer, String};

    if let Some(table) = item.as_table_like() {
        let entries = table.iter().map(|(name, inner)| (name, in_json(inner)));
        return entries.collect();
    }
    match item.as_value() {
        Some(String(text)) => json!(text.value()),
        Some(Integer(number)) => json!(number.value()),
        Some(Float(number)) => json!(number.value()),
        Some(Boolean(is_on)) => json!(is_on.value()),
        _ => match tables_in(item) {
            Some(entries) => entries.iter().map(in_json).collect(),
            None => Value::Null,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_keys_are_spellings_of_each_other() {
        for (key, _) in Settings::default().entries() {
            let respelt = key.to_uppercase().replace('_', "-");
            assert_eq!(known_key(&respelt), Some(key));
        }
    }
}
