//! Tells tables of data from tables that lay out a page. Afterwards every `table` holds data.

use dom_query::{Document as Dom, Element, NodeRef};

use super::code;
use crate::markup::{attribute, cells_of, elements_where, is_longer_than, rows_of};

const LONGEST_PLAIN_CELL: usize = 600;
/// Headings show that a table holds data, so its cells may be longer.
const LONGEST_CELL_UNDER_HEADINGS: usize = 3_000;

pub fn sort_out(page: &Dom) {
    let is_a_table = |tag: &str, element: &Element| {
        tag == "table" || matches!(attribute(element, "role"), "table" | "grid" | "treegrid")
    };
    for table in &elements_where(page, is_a_table) {
        if !table.has_name("table") {
            adopt_roles(table);
        } else if let Some(code) = code::in_table(table) {
            table.rename("pre");
            table.set_text(code);
        } else if !holds_data(table) {
            take_apart(table);
        }
    }
}

/// Makes a real table of one that is built of other elements with roles.
fn adopt_roles(table: &NodeRef<'_>) {
    let inner = table.descendants();
    let role_of = |node: &NodeRef<'_>| node.attr("role").unwrap_or_default();
    let has_cells = inner
        .iter()
        .any(|node| matches!(&*role_of(node), "cell" | "gridcell"));
    let has_headings = inner.iter().any(|node| role_of(node).ends_with("header"));
    // Shops also give these roles to a grid of cards, which has no headings.
    let is_of_cards = !has_headings && &*role_of(table) != "table";
    if !has_cells || is_of_cards || inner.iter().any(|node| node.has_name("table")) {
        return;
    }

    table.rename("table");
    for node in inner {
        match &*role_of(&node) {
            "row" => node.rename("tr"),
            "cell" | "gridcell" => node.rename("td"),
            "columnheader" => node.rename("th"),
            "rowheader" => {
                node.rename("th");
                node.set_attr("scope", "row");
            }
            _ => continue,
        }
        for span in ["colspan", "rowspan"] {
            if let Some(count) = node.attr(&format!("aria-{span}")) {
                node.set_attr(span, &count);
            }
        }
    }
}

fn holds_data(table: &NodeRef<'_>) -> bool {
    let rows: Vec<_> = rows_of(table).iter().map(cells_of).collect();
    if rows.iter().all(|cells| cells.len() < 2) {
        return false;
    }
    let has_head = table
        .children_it(false)
        .any(|child| child.has_name("thead"));
    let mut cells = rows.iter().flatten();
    if has_head || cells.clone().any(|cell| cell.has_name("th")) {
        let is_a_page = |cell| {
            is_longer_than(cell, LONGEST_CELL_UNDER_HEADINGS) && holds(cell, &["table", "h1", "h2"])
        };
        return !cells.any(is_a_page);
    }

    let is_for_layout = table
        .attr("role")
        .is_some_and(|role| matches!(&*role, "presentation" | "none"));
    let is_a_page = |cell| {
        holds(cell, &["table", "h1", "h2", "pre"])
            || (is_longer_than(cell, LONGEST_PLAIN_CELL) && holds(cell, &["p", "div", "br", "ul"]))
    };
    !is_for_layout && !cells.any(is_a_page)
}

fn holds(cell: &NodeRef<'_>, tags: &[&str]) -> bool {
    let mut inner = cell.descendants_it();
    inner.any(|node| node.node_name().is_some_and(|tag| tags.contains(&&*tag)))
}

fn take_apart(table: &NodeRef<'_>) {
    for row in rows_of(table) {
        for cell in cells_of(&row) {
            cell.rename("div");
        }
        row.rename("div");
    }
    for section in table.element_children() {
        section.rename("div");
    }
    table.rename("div");
}
