//! Puts values into the text of `settings.toml`. All else stays as the person wrote it: comments,
//! the spelling of keys, and the ends of lines.

use serde::Serialize;
use serde_json::Value;
use toml_edit::ser::{Error, ValueSerializer};
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::spelling::{RULES, is_same_key, tables_in};

const BYTE_ORDER_MARK: char = '\u{feff}';

pub fn set(document: &mut DocumentMut, key: &str, value: &Value) -> Result<(), Error> {
    let value = value.serialize(ValueSerializer::new())?;
    if key == RULES {
        set_rules(document, value);
        return Ok(());
    }
    let names: Vec<_> = key.split('.').collect();
    if !replace_every_spelling(document.as_item_mut(), &names, &value) {
        *new_item(document.as_item_mut(), &names) = Item::Value(value);
    }
    Ok(())
}

/// Gives the document's text, saved in the manner of the text that it was read from.
pub fn to_text(document: &DocumentMut, original: &str) -> String {
    let mut text = document.to_string();
    if original.contains("\r\n") {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if original.starts_with(BYTE_ORDER_MARK) && !text.starts_with(BYTE_ORDER_MARK) {
        text.insert(0, BYTE_ORDER_MARK);
    }
    text
}

/// Says whether the file had the key.
fn replace_every_spelling(item: &mut Item, names: &[&str], value: &toml_edit::Value) -> bool {
    let Some((name, inner_names)) = names.split_first() else {
        replace_value(item, value.clone());
        return true;
    };
    let Some(table) = item.as_table_like_mut() else {
        return false;
    };
    let mut was_found = false;
    for (typed_name, inner) in table.iter_mut() {
        if is_same_key(&typed_name, name) {
            was_found |= replace_every_spelling(inner, inner_names, value);
        }
    }
    was_found
}

fn replace_value(item: &mut Item, mut value: toml_edit::Value) {
    if let (Some(old), Some(new)) = (item.as_array_mut(), value.as_array())
        && old.to_string().contains('#')
    {
        return update_entries(old, new);
    }
    if let Some(old) = item.as_value() {
        // The decor holds the comments and spaces around a value.
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

/// Changes a list entry by entry, so that those which stay keep their comments.
fn update_entries(list: &mut toml_edit::Array, new: &toml_edit::Array) {
    let with_comments: Vec<_> = new
        .iter()
        .map(|entry| {
            let is_same = |old: &&toml_edit::Value| old.as_str() == entry.as_str();
            list.iter().find(is_same).unwrap_or(entry).clone()
        })
        .collect();
    list.clear();
    for entry in with_comments {
        list.push_formatted(entry);
    }
}

/// Finds the place for a key that the file lacks, and makes the tables that are missing on the way.
fn new_item<'a>(mut item: &'a mut Item, names: &[&str]) -> &'a mut Item {
    for name in names {
        if !item.is_table_like() {
            let mut table = Table::new();
            table.set_implicit(true);
            *item = Item::Table(table);
        }
        let typed_name = item
            .as_table_like()
            .and_then(|table| spellings_in(table, name).into_iter().next());
        item = &mut item[typed_name.as_deref().unwrap_or(name)];
    }
    item
}

fn spellings_in(table: &dyn TableLike, name: &str) -> Vec<String> {
    table
        .iter()
        .map(|(typed_name, _)| typed_name.to_owned())
        .filter(|typed_name| is_same_key(typed_name, name))
        .collect()
}

/// Rules are written as `[[rule]]` under the file's first spelling of that. Those that stay keep
/// their comments.
fn set_rules(document: &mut DocumentMut, rules: toml_edit::Value) {
    let spellings = spellings_in(document.as_table(), RULES);
    let old_rules: Vec<Table> = spellings
        .iter()
        .filter_map(|name| tables_in(&document[name]))
        .flatten()
        .filter_map(|rule| rule.into_table().ok())
        .collect();
    for name in spellings.iter().skip(1) {
        document.remove(name);
    }

    let with_comments = |rule: Table| {
        let old = old_rules.iter().find(|old| is_same_rule(old, &rule));
        old.cloned().unwrap_or(rule)
    };
    let name = spellings.first().map_or(RULES, String::as_str);
    document[name] = match Item::Value(rules).into_array_of_tables() {
        Ok(rules) => Item::ArrayOfTables(rules.into_iter().map(with_comments).collect()),
        Err(empty_list) => empty_list,
    };
}

fn is_same_rule(one: &Table, other: &Table) -> bool {
    let text = |item: &Item| item.as_str().map(|text| text.trim().to_lowercase());
    let is_in_other = |(name, value): (&str, &Item)| {
        other.iter().any(|(other_name, other_value)| {
            is_same_key(name, other_name) && text(value) == text(other_value)
        })
    };
    one.len() == other.len() && one.iter().all(is_in_other)
}
