//! One read of a window's tree. The calls for all of a node's children are under way at once.

use std::cell::{Cell, RefCell};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use futures::future::join_all;
use futures::join;

use crate::accessibility::{self, Area, DEEPEST, LONGEST_VALUE, Limits, Node, Role, Tree};
use crate::screen::Rect;
use crate::system::atspi::{Client, Object, Origin, State, States};

/// Of a longer list, this many children are read around the one in the middle of its view.
const MOST_CHILDREN: i32 = 400;
/// A coordinate is cut to this, so that a wild one cannot overflow when it is scaled.
const FARTHEST: i32 = 99_999;
/// An empty element that fills one part in this many of the window draws something by itself.
const SMALLEST_PANE: i32 = 8;

/// The numbers of the roles in `AtspiRole` that only matter for what they hold.
const MENU_BAR: u32 = 34;
const SCROLL_PANE: u32 = 49;
const STATUS_BAR: u32 = 54;
const TOOL_BAR: u32 = 63;

/// It stands in a text for an element inside it.
const EMBEDDED: char = '\u{fffc}';

pub struct Walk<'a> {
    pub(super) client: &'a Client,
    pub(super) limits: Limits,
    window: Rect,
    /// GTK 4 gives only positions within the window.
    pub(super) origin: Origin,
    /// Toolkits count in their own units on a scaled display.
    scale: i32,
    visited: Cell<usize>,
    is_cut: Cell<bool>,
    is_busy: Cell<bool>,
    objects: RefCell<Vec<(u64, Object)>>,
}

/// What an element has from those around it.
#[derive(Clone, Copy, Default)]
pub struct Around<'a> {
    depth: usize,
    pub area: Area,
    /// It shows only within this. Some apps give places that reach past their toolbar.
    pub clip: Option<Rect>,
    /// Its parent, with how many children that has.
    parent: Option<(&'a Object, i32, &'a Around<'a>)>,
}

impl<'a> Walk<'a> {
    pub fn new(
        client: &'a Client,
        limits: Limits,
        window: Rect,
        is_relative: bool,
        scale: i32,
    ) -> Self {
        Self {
            client,
            limits,
            window,
            origin: if is_relative {
                Origin::Window
            } else {
                Origin::Screen
            },
            scale,
            visited: Cell::new(0),
            is_cut: Cell::new(false),
            is_busy: Cell::new(false),
            objects: RefCell::default(),
        }
    }

    /// Also gives each node's element.
    pub async fn read(self, frame: &Object) -> (Tree, Vec<(u64, Object)>) {
        let count = self.client.child_count(frame).await;
        let nodes = self.below(frame, count, Around::default()).await;
        let tree = Tree {
            nodes,
            is_cut: self.is_cut.get(),
            is_busy: self.is_busy.get(),
        };
        (tree, self.objects.into_inner())
    }

    async fn below(&self, parent: &Object, count: i32, around: Around<'_>) -> Vec<Node> {
        if count == 0 {
            return Vec::new();
        }
        if around.depth >= DEEPEST || self.is_at_its_limits() {
            self.is_cut.set(true);
            return Vec::new();
        }
        let inner = Around {
            depth: around.depth + 1,
            parent: Some((parent, count, &around)),
            ..around
        };
        let children = self.children(parent, count).await;
        let visits = children
            .iter()
            .map(|child| Box::pin(self.visit(child, inner)));
        join_all(visits).await.concat()
    }

    async fn children(&self, parent: &Object, count: i32) -> Vec<Object> {
        if count <= MOST_CHILDREN {
            return self.client.children(parent).await.unwrap_or_default();
        }
        let middle = self.index_in_view(parent).await;
        self.is_cut.set(self.is_cut.get() || middle.is_none());
        let first = (middle.unwrap_or(0) - MOST_CHILDREN / 2).clamp(0, count - MOST_CHILDREN);
        let children =
            (first..first + MOST_CHILDREN).map(|index| self.client.child_at(parent, index));
        join_all(children).await.into_iter().flatten().collect()
    }

    /// The index of some child that shows.
    pub(super) async fn index_in_view(&self, parent: &Object) -> Option<i32> {
        let area = self.client.extents(parent, self.origin).await;
        let corner = Rect {
            width: area.width.min(80),
            height: area.height.min(80),
            ..area
        };
        for point in [area.middle(), corner.middle()] {
            if let Some(index) = self.client.index_at(parent, point, self.origin).await {
                return Some(index);
            }
        }
        None
    }

    fn is_at_its_limits(&self) -> bool {
        Instant::now() >= self.limits.deadline || self.visited.get() >= self.limits.nodes
    }

    async fn visit(&self, object: &Object, around: Around<'_>) -> Vec<Node> {
        let client = self.client;
        let (states, native, count) = join!(
            client.states(object),
            client.role(object),
            client.child_count(object)
        );
        self.is_busy
            .set(self.is_busy.get() || states.is_none_or(|states| states.has(State::Busy)));
        let Some(states) = states.filter(|states| states.has(State::Showing)) else {
            return Vec::new();
        };
        if self.is_at_its_limits() {
            self.is_cut.set(true);
            return Vec::new();
        }
        self.visited.set(self.visited.get() + 1);

        let Some(role) = role_of(native, states) else {
            return self
                .visit_group(object, native, states, count, around)
                .await;
        };
        let is_open = states.has(State::Selected)
            || states.has(State::Expanded)
            || states.has(State::Focused);
        if count > 0 && matches!(role, Role::Text | Role::Heading) {
            return self.visit_text(object, role, states, count, around).await;
        }
        if !role.has_inner_nodes(is_open) {
            return vec![self.node(object, role, states, around).await];
        }
        let node = self.node(object, role, states, around).await;
        let inner = match role {
            // An open menu or list reaches past what holds it.
            Role::Menu | Role::MenuItem | Role::Combobox if is_open => Around {
                area: Area::Content,
                clip: None,
                ..around
            },
            Role::Combobox => Around {
                clip: None,
                ..around
            },
            _ => around,
        };
        // Such a table has a child for every cell, and listing them would freeze its app.
        let draws_its_cells =
            role == Role::Table && (states.has(State::ManagesDescendants) || count > MOST_CHILDREN);
        let mut nodes = match draws_its_cells {
            true => self.cells_in_view(object, &node, around).await,
            false => self.below(object, count, inner).await,
        };
        nodes.insert(0, node);
        nodes
    }

    /// A page's text can have controls inside it, as a label has its field.
    async fn visit_text(
        &self,
        object: &Object,
        role: Role,
        states: States,
        count: i32,
        around: Around<'_>,
    ) -> Vec<Node> {
        let mut text = self.node(object, role, states, around).await;
        if role == Role::Text && !text.value.contains(EMBEDDED) {
            return vec![text];
        }
        text.value = text.value.replace(EMBEDDED, "");
        let is_said = |words: &str| text.value.contains(words) || text.name.contains(words);
        let mut nodes = self.below(object, count, around).await;
        nodes.retain(|inner| {
            inner.role != Role::Text || !is_said(&inner.value) || !is_said(&inner.name)
        });
        nodes.insert(0, text);
        nodes
    }

    async fn visit_group(
        &self,
        object: &Object,
        native: u32,
        states: States,
        count: i32,
        mut around: Around<'_>,
    ) -> Vec<Node> {
        if count == 0 && native == STATUS_BAR {
            return vec![
                self.node(
                    object,
                    Role::Text,
                    states,
                    Around {
                        area: Area::StatusBar,
                        ..around
                    },
                )
                .await,
            ];
        }
        if count == 0 && states.has(State::Focusable) {
            let pane = self.node(object, Role::Pane, states, around).await;
            let size = |area: Rect| i64::from(area.width) * i64::from(area.height);
            let is_large = size(pane.bounds) * i64::from(SMALLEST_PANE) >= size(self.window);
            return Vec::from_iter(is_large.then_some(pane));
        }
        if count > 0 && [MENU_BAR, SCROLL_PANE, STATUS_BAR, TOOL_BAR].contains(&native) {
            let bounds = self.bounds(object, around.clip).await;
            around.area = match native {
                MENU_BAR => Area::MenuBar,
                STATUS_BAR => Area::StatusBar,
                TOOL_BAR => Area::Toolbar,
                _ => around.area,
            };
            around.clip = Some(bounds);
        }
        self.below(object, count, around).await
    }

    pub(super) async fn node(
        &self,
        object: &Object,
        role: Role,
        states: States,
        around: Around<'_>,
    ) -> Node {
        let (mut name, value, bounds) = join!(
            self.client.name(object),
            self.value(object, role),
            self.bounds(object, around.clip)
        );
        if name.is_empty() && !matches!(role, Role::Text | Role::Cell) {
            name = self.client.label(object).await;
        }
        if name.is_empty()
            && matches!(
                role,
                Role::Button | Role::Textbox | Role::Combobox | Role::Pane
            )
        {
            name = self.name_around(around, role == Role::Pane).await;
        }
        let id = id_of(object);
        self.objects.borrow_mut().push((id, object.clone()));
        Node {
            id,
            role,
            name,
            value: value.unwrap_or_default(),
            bounds,
            states: states_of(states),
            area: around.area,
            place: None,
        }
    }

    /// A control that is all but alone in what holds it goes by that one's name.
    async fn name_around(&self, around: Around<'_>, is_pane: bool) -> String {
        let mut parent = around.parent;
        let most_children = if is_pane { 3 } else { 2 };
        // The frame's name is the window's title.
        while let Some((object, _, outer)) =
            parent.filter(|(_, count, outer)| *count <= most_children && outer.depth > 0)
        {
            let name = self.client.name(object).await;
            if !name.is_empty() {
                return name;
            }
            parent = outer.parent;
        }
        String::new()
    }

    async fn value(&self, object: &Object, role: Role) -> Option<String> {
        let longest = LONGEST_VALUE as i32;
        match role {
            Role::Textbox | Role::Spinbutton | Role::Text | Role::Cell => {
                self.client.text(object, longest).await
            }
            Role::Terminal => self.client.end_of_text(object, longest).await,
            Role::Slider => Some(self.client.number(object).await?.to_string()),
            _ => None,
        }
    }

    /// Where the element shows on the desktop, in pixels.
    pub(super) async fn bounds(&self, object: &Object, clip: Option<Rect>) -> Rect {
        let extents = self.client.extents(object, self.origin).await;
        let offset = match self.origin {
            Origin::Window => self.window,
            Origin::Screen => Rect::default(),
        };
        let in_pixels = |length: i32| length.clamp(-FARTHEST, FARTHEST) * self.scale;
        let bounds = Rect {
            x: offset.x + in_pixels(extents.x),
            y: offset.y + in_pixels(extents.y),
            width: in_pixels(extents.width),
            height: in_pixels(extents.height),
        };
        clip.map_or(bounds, |clip| bounds.overlap(clip).unwrap_or_default())
    }
}

pub(super) fn id_of(element: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    element.hash(&mut hasher);
    hasher.finish()
}

pub(super) fn states_of(states: States) -> Vec<accessibility::State> {
    use accessibility::State as Own;
    Own::those_set([
        (
            states.has(State::Checked) || states.has(State::Pressed),
            Own::Checked,
        ),
        (states.has(State::Selected), Own::Selected),
        (states.has(State::Expanded), Own::Expanded),
        (states.has(State::Focused), Own::Focused),
        (states.has(State::MultiLine), Own::MultiLine),
        (
            !states.has(State::Sensitive) && !states.has(State::Enabled),
            Own::Disabled,
        ),
    ])
}

/// Reads a number of `AtspiRole`. An element that only groups others has no role.
fn role_of(native: u32, states: States) -> Option<Role> {
    Some(match native {
        43 | 62 | 129 => Role::Button,
        7 | 130 => Role::Checkbox,
        44 => Role::Radio,
        11 => Role::Combobox,
        40 => Role::Password,
        61 | 79 if states.has(State::Editable) => Role::Textbox,
        52 => Role::Spinbutton,
        51 => Role::Slider,
        88 => Role::Link,
        33 => Role::Menu,
        8 | 35 | 45 => Role::MenuItem,
        37 => Role::Tab,
        32 => Role::Option,
        // An icon that can be chosen is an item of an icon view.
        13 | 26 if states.has(State::Selectable) => Role::Option,
        91 => Role::TreeItem,
        55 | 66 => Role::Table,
        56 => Role::Cell,
        10 | 57 => Role::ColumnHeader,
        60 => Role::Terminal,
        82 | 94 | 95 => Role::Document,
        83 => Role::Heading,
        29 | 61 | 73 | 79 | 116 => Role::Text,
        _ => return None,
    })
}
