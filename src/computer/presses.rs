//! Puts a press on the desktop before the payment guard, with what the window's tree shows.

use errand_platform::accessibility::{Area, Node, Role, State, Tree};
use errand_platform::input::Point;
use errand_platform::screen::Window;

use super::Result;
use super::outline::{field_of, in_reading_order, words_of};
use crate::guard::press::{Gesture, Line, Link, Policy, Receiver, Scene};

/// The smallest element at this point.
pub fn node_at(tree: &Tree, point: Point) -> Option<&Node> {
    let at_point = tree
        .nodes
        .iter()
        .rev()
        .filter(|node| node.bounds.contains(point));
    at_point.min_by_key(|node| i64::from(node.bounds.width) * i64::from(node.bounds.height))
}

/// `with_enter` says that the press is Enter, which may send a field's form.
pub fn judge(
    policy: &Policy,
    tree: &Tree,
    window: &Window,
    node: &Node,
    with_enter: bool,
) -> Result<()> {
    let is_field = is_one_line_field(node);
    let sets_something_off = matches!(
        node.role,
        Role::Button | Role::Link | Role::MenuItem | Role::Text
    );
    if !(sets_something_off || with_enter && is_field) {
        return Ok(());
    }
    let shown = in_reading_order(&tree.nodes, window.bounds);
    let page: Vec<_> = shown
        .into_iter()
        .filter(|other| other.area == Area::Content && tells_of_the_press(other))
        .collect();
    let place = page.iter().position(|other| other.id == node.id);
    let after = &page[place.unwrap_or(page.len())..];
    let next_button = after
        .iter()
        .find(|other| other.role == Role::Button)
        .filter(|_| is_field);
    let receiver = Receiver {
        role: node.role.name().into(),
        names: vec![if is_field { &node.name } else { words_of(node) }.to_owned()],
        link: (node.role == Role::Link).then(|| Link {
            leads_away: true,
            ..Link::default()
        }),
        enters_field: is_field,
        buttons_near: next_button
            .map(|button| button.name.clone())
            .into_iter()
            .collect(),
        own_field: is_field.then(|| field_of(node)),
        // A menu or a toolbar is the app's own, whatever page it shows, so only its words count.
        scenes: place
            .filter(|_| node.role != Role::MenuItem)
            .map(|line| {
                Scene::of_window(
                    &window.title,
                    page.iter().map(|node| line_of(node)).collect(),
                    line,
                )
            })
            .into_iter()
            .collect(),
        ..Receiver::default()
    };
    policy.judge(&receiver, Gesture::Press)?;
    Ok(())
}

fn is_one_line_field(node: &Node) -> bool {
    matches!(node.role, Role::Textbox | Role::Password | Role::Spinbutton)
        && !node.is(State::MultiLine)
}

/// The person's own sheets and texts are full of sums, and ask for no money.
fn tells_of_the_press(node: &Node) -> bool {
    let is_own_text = node.role == Role::Textbox && node.is(State::MultiLine);
    node.place.is_none()
        && !is_own_text
        && !matches!(
            node.role,
            Role::Terminal | Role::Document | Role::Table | Role::Pane
        )
}

fn line_of(node: &Node) -> Line {
    let words = words_of(node).to_owned();
    match node.role {
        _ if is_one_line_field(node) => Line::Field {
            field: field_of(node),
        },
        Role::Heading => Line::Heading {
            heading: words,
            level: 2,
        },
        Role::Checkbox | Role::Radio if node.is(State::Checked) => Line::Chosen { chosen: words },
        _ => Line::Text(words),
    }
}
