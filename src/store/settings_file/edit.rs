//! Writes one value into `settings.toml`, and leaves the rest of the file as it is.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;
use toml_edit::ser::ValueSerializer;
use toml_edit::{DocumentMut, Item, Table};

use super::{Error, parse, read};
use crate::store::replace;

pub fn write(path: &Path, key: &str, value: &Value) -> Result<(), Error> {
    let text = read(path)?;
    // The file may have been broken since the change was checked.
    parse(path, &text)?;
    let mut document = text
        .parse::<DocumentMut>()
        .map_err(|error| Error::broken(path, &text, error.span(), error.message()))?;
    let mut value = value
        .serialize(ValueSerializer::new())
        .map_err(|cause| Error::unusable(path, cause))?;
    let item = item_at(&mut document, key);
    if let Some(old) = item.as_value() {
        // The decor holds the comments and spaces around a value.
        *value.decor_mut() = old.decor().clone();
    }
    *item = with_table_headers(Item::Value(value), item);
    replace(path, &document.to_string()).map_err(|cause| Error::unusable(path, cause))
}

/// Finds the item for a dotted key, and makes the tables that are missing on the way.
fn item_at<'a>(document: &'a mut DocumentMut, key: &str) -> &'a mut Item {
    let mut item = document.as_item_mut();
    for name in key.split('.') {
        if item.is_none() {
            let mut table = Table::new();
            table.set_implicit(true);
            *item = Item::Table(table);
        }
        item = &mut item[name];
    }
    item
}

/// A list of tables is written as `[[name]]`, and the tables that stay keep their comments.
fn with_table_headers(new: Item, old: &Item) -> Item {
    let tables = match new.into_array_of_tables() {
        Ok(tables) => tables,
        Err(other) => return other,
    };
    let with_comments = tables
        .into_iter()
        .map(|table| find_equal(old, &table).cloned().unwrap_or(table));
    Item::ArrayOfTables(with_comments.collect())
}

fn find_equal<'a>(list: &'a Item, wanted: &Table) -> Option<&'a Table> {
    let tables = list.as_array_of_tables()?;
    tables.iter().find(|table| have_equal_texts(table, wanted))
}

fn have_equal_texts(one: &Table, other: &Table) -> bool {
    one.len() == other.len()
        && one
            .iter()
            .all(|(key, value)| other.get(key).and_then(Item::as_str) == value.as_str())
}
