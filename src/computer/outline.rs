//! A window's tree in the form of a page's outline, with its content before its menus and toolbars.

use std::collections::HashSet;
use std::sync::LazyLock;

use errand_platform::accessibility::{Area, LONGEST_VALUE, Node, Role, State, Tree};
use errand_platform::screen::{Rect, Window};
use regex::Regex;

use super::numbers::Numbers;
use crate::guard::Secrets;
use crate::guard::fields::Field;
use crate::guard::outside::escape_controls;
use crate::guard::words::pattern;
use crate::text::shorten;

const LONGEST_NAME: usize = 120;
const LONGEST_SHOWN: usize = 1_200;
/// Two parts of a form are in one row if their middles differ in height by no more than this.
const ROW_TOLERANCE: i32 = 6;
const FORM_ROLES: [Role; 6] = [
    Role::Text,
    Role::Textbox,
    Role::Password,
    Role::Combobox,
    Role::Spinbutton,
    Role::Checkbox,
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Line {
    pub text: String,
    pub area: Area,
}

/// The tree must have been through [`hide_secrets`].
pub fn outline(tree: &Tree, window: &Window, numbers: &mut Numbers) -> Vec<Line> {
    let nodes = in_reading_order(&tree.nodes, window.bounds);
    let is_same_row = |one: &&Node, next: &&Node| {
        one.place
            .zip(next.place)
            .is_some_and(|(one, next)| one.0 == next.0 && one.1 < next.1)
    };
    let rows: Vec<_> = nodes.chunk_by(is_same_row).collect();
    let mut menus = HashSet::new();
    let mut lines = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let node = row[0];
        let later = rows[index + 1..].iter().flat_map(|row| row.iter().copied());
        let text = match node.role {
            Role::Cell if node.place.is_some() => row_line(row, window, numbers),
            // Such an element's words follow it as text.
            Role::Cell
                if later
                    .clone()
                    .next()
                    .is_some_and(|next| is_within(next, node)) =>
            {
                continue;
            }
            Role::Text | Role::Cell => {
                escape_controls(&on_one_line(words_of(node), LONGEST_SHOWN)).into()
            }
            Role::Heading => format!(
                "# {}",
                escape_controls(&on_one_line(words_of(node), LONGEST_SHOWN))
            ),
            Role::Menu if node.area == Area::MenuBar && !menus.insert(&node.name) => continue,
            // A page that holds tabs has no name or place of its own, and nor has half of a split button.
            Role::Tab | Role::Button if node.name.is_empty() && node.area == Area::Toolbar => {
                continue;
            }
            Role::MenuItem if node.name.is_empty() && node.is(State::Disabled) => continue,
            Role::Table => table_line(node, later, window, numbers),
            _ => control_line(node, window, numbers),
        };
        if !text.is_empty() {
            lines.push(Line {
                text,
                area: node.area,
            });
        }
    }
    lines.sort_by_key(|line| line.area);
    lines
}

fn is_within(inner: &Node, outer: &Node) -> bool {
    inner.role != Role::Cell && outer.bounds.contains(inner.bounds.middle())
}

fn control_line(node: &Node, window: &Window, numbers: &mut Numbers) -> String {
    let mut parts = vec![numbers.label(node, window).agent];
    let length = node.value.chars().count();
    if node.role == Role::Pane {
        parts.push("(its app does not tell what it shows)".into());
    } else if is_secret(node) && length > 0 {
        parts.push("(filled)".into());
    } else if node.role == Role::Terminal {
        let text = node.value.trim_end();
        let end = &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_SHOWN))..];
        parts.push(format!("ends with \"{}\"", in_quotes(end, usize::MAX)));
    } else if length > 0 {
        parts.push(format!("= \"{}\"", in_quotes(&node.value, LONGEST_SHOWN)));
        parts.extend((length > LONGEST_SHOWN).then(|| "(its ref reads all)".into()));
    }
    parts.extend(state_names(node));
    parts.join(" ")
}

fn state_names(node: &Node) -> impl Iterator<Item = String> {
    let states = node
        .states
        .iter()
        .filter(|state| **state != State::MultiLine);
    states.map(|state| state.name().into())
}

fn table_line<'a>(
    table: &Node,
    later: impl Iterator<Item = &'a Node>,
    window: &Window,
    numbers: &mut Numbers,
) -> String {
    let line = control_line(table, window, numbers);
    let mut cells = later.take_while(|node| node.place.is_some());
    match cells.find(|cell| is_in_sheet(cell) && cell.is(State::Focused)) {
        Some(active) => format!("{line}, active cell {}", active.name),
        None => line,
    }
}

/// A sheet's cells have addresses as their names.
fn is_in_sheet(cell: &Node) -> bool {
    cell.place.is_some() && !cell.name.is_empty()
}

/// A sheet's row starts with the address of its first cell, and a list's with its number.
fn row_line(cells: &[&Node], window: &Window, numbers: &mut Numbers) -> String {
    let filled: Vec<_> = cells.iter().filter(|cell| !cell.value.is_empty()).collect();
    let Some(first) = filled.first() else {
        return String::new();
    };
    let text_of =
        |cell: &Node| escape_controls(&on_one_line(&cell.value, LONGEST_NAME)).replace('|', "\\|");
    let column_of = |cell: &Node| cell.place.map_or(0, |(_, column)| column as usize);
    let mut line = match is_in_sheet(first) {
        true => format!("{}: {}", first.name, text_of(first)),
        false => numbers.label(first, window).agent,
    };
    for pair in filled.windows(2) {
        line += &" |".repeat(column_of(pair[1]) - column_of(pair[0]));
        line += &format!(" {}", text_of(pair[1]));
    }
    if !is_in_sheet(first) && first.is(State::Selected) {
        line += " selected";
    }
    line
}

pub fn words_of(node: &Node) -> &str {
    if node.value.is_empty() {
        &node.name
    } else {
        &node.value
    }
}

/// Qt gives a tooltip with its markup.
pub fn name_in_line(node: &Node) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern("<[^<>]*>"));
    let name = if node.role == Role::Cell {
        words_of(node)
    } else {
        &node.name
    };
    match name.starts_with("<p") || name.starts_with("<html") {
        true => in_quotes(&TAG.replace_all(name, " "), LONGEST_NAME),
        false => in_quotes(name, LONGEST_NAME),
    }
}

/// Toolkits list a form's parts in the order in which they were made, so a label can be far from
/// its field. This sorts each form into rows.
pub fn in_reading_order(nodes: &[Node], window: Rect) -> Vec<&Node> {
    let is_form_part = |node: &Node| FORM_ROLES.contains(&node.role);
    let middle = |node: &Node| node.bounds.middle().y;
    let mut nodes: Vec<_> = nodes
        .iter()
        .filter(|node| is_in_view(node, window))
        .collect();
    for form in nodes
        .chunk_by_mut(|one, next| is_form_part(one) && is_form_part(next) && one.area == next.area)
    {
        form.sort_by_key(|node| middle(node));
        for row in form.chunk_by_mut(|one, next| middle(next) - middle(one) <= ROW_TOLERANCE) {
            row.sort_by_key(|node| node.bounds.x);
        }
    }
    nodes
}

/// What is scrolled out of the window is not in view, but an open menu may reach past the window.
fn is_in_view(node: &Node, window: Rect) -> bool {
    let area = node.bounds;
    let may_reach_out = matches!(node.role, Role::Menu | Role::MenuItem);
    area.width > 0 && area.height > 0 && (may_reach_out || area.overlap(window).is_some())
}

/// Whether its content is kept from the agent, in the outline and in pictures.
pub fn is_secret(node: &Node) -> bool {
    node.role == Role::Password
        || (node.role == Role::Textbox && !node.is(State::MultiLine) && field_of(node).is_hidden())
}

pub fn field_of(node: &Node) -> Field {
    Field {
        kind: if node.role == Role::Password {
            "password"
        } else {
            "text"
        }
        .into(),
        hints: node.name.clone(),
        value: node.value.clone(),
        ..Field::default()
    }
}

/// Masks the secrets in the nodes' words, and gives the places of all that a picture must not show.
pub fn hide_secrets(tree: &mut Tree, secrets: &Secrets) -> Vec<Rect> {
    let mut areas = Vec::from_iter(
        tree.nodes
            .iter()
            .filter(|node| is_secret(node))
            .map(|node| node.bounds),
    );
    let shows_words = |node: &&mut Node| {
        node.area == Area::Content && !is_secret(node) && !words_of(node).is_empty()
    };
    let mut nodes: Vec<_> = tree.nodes.iter_mut().filter(shows_words).collect();
    let pieces: Vec<_> = nodes
        .iter()
        .flat_map(|node| [words_of(node), "\n"])
        .collect();
    let masked = secrets.mask_pieces(&pieces).into_iter().step_by(2);
    for (node, masked) in nodes.iter_mut().zip(masked) {
        let Some(masked) = masked else { continue };
        areas.push(node.bounds);
        if node.value.is_empty() || node.name == node.value {
            node.name.clone_from(&masked);
        }
        if !node.value.is_empty() {
            node.value = masked.chars().take(LONGEST_VALUE).collect();
        }
    }
    areas
}

/// Readies a text for a place between quotation marks.
pub fn in_quotes(text: &str, most: usize) -> String {
    on_one_line(text, most).replace('"', "\\\"")
}

pub fn on_one_line(text: &str, most: usize) -> String {
    let one_line = text
        .trim()
        .replace('\n', " ⏎ ")
        .replace(char::is_control, " ");
    shorten(&one_line, most)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    fn node(role: Role, name: &str, value: &str, (x, y): (i32, i32)) -> Node {
        Node {
            id: (x * 1_000 + y).unsigned_abs().into(),
            role,
            name: name.into(),
            value: value.into(),
            bounds: Rect {
                x,
                y,
                width: 80,
                height: 20,
            },
            ..Node::default()
        }
    }

    /// Also gives how many areas are painted over.
    fn outline_of(nodes: Vec<Node>) -> (String, usize) {
        let mut tree = Tree {
            nodes,
            ..Tree::default()
        };
        let window = Window {
            bounds: Rect {
                x: 0,
                y: 0,
                width: 300,
                height: 200,
            },
            ..Window::default()
        };
        let hidden = hide_secrets(&mut tree, &Secrets::default());
        let lines = outline(&tree, &window, &mut Numbers::new(Arc::new(1.into())));
        (
            Vec::from_iter(lines.into_iter().map(|line| line.text)).join("\n"),
            hidden.len(),
        )
    }

    #[test]
    fn a_form_reads_as_it_looks_and_keeps_its_secrets() {
        let (text, hidden) = outline_of(vec![
            node(Role::Textbox, "CVC", "123", (100, 40)),
            node(Role::Textbox, "", "Ada", (100, 2)),
            node(Role::Text, "Name", "", (0, 0)),
            node(Role::Text, "Scrolled away", "", (0, 900)),
            Node {
                states: vec![State::Disabled],
                ..node(Role::Button, "OK", "", (0, 80))
            },
            node(Role::Text, "Your sign-in code is", "", (0, 100)),
            node(Role::Text, "615208", "", (0, 120)),
        ]);
        let expected = "Name\n[1] textbox \"\" = \"Ada\"\n[2] textbox \"CVC\" (filled)\n[3] button \"OK\" disabled\n\
                        Your sign-in code is\n[hidden]";
        assert_eq!((text.as_str(), hidden), (expected, 2));
    }

    #[test]
    fn a_sheet_comes_before_the_toolbar_and_no_menu_twice() {
        let cell = |name, value, place| Node {
            place: Some(place),
            ..node(Role::Cell, name, value, (0, 90))
        };
        let in_area = |area, node| Node { area, ..node };
        let (text, _) = outline_of(vec![
            in_area(
                Area::Toolbar,
                node(Role::Button, "<p style='a'>Save</p>", "", (0, 30)),
            ),
            in_area(Area::MenuBar, node(Role::Menu, "File", "", (0, 0))),
            in_area(Area::MenuBar, node(Role::Menu, "File", "", (1, 0))),
            node(Role::Table, "Sheet", "", (0, 60)),
            cell("B1", "Rent", (0, 1)),
            cell("D1", "a|b", (0, 3)),
            Node {
                states: vec![State::Focused],
                ..cell("A2", "", (1, 0))
            },
        ]);
        let expected = "[3] table \"Sheet\", active cell A2\nB1: Rent | | a\\|b\n[2] menu \"File\"\n[1] button \"Save\"";
        assert_eq!(text, expected);
    }
}
