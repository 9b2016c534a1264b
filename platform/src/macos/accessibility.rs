//! Reads a window's tree through the Accessibility API, and finds what lies under a point.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use core_foundation::boolean::CFBoolean;
use core_foundation::number::CFNumber;
use core_foundation::string::CFString;

use super::element::{Element, Silent, elements, flag, text};
use crate::Error;
use crate::accessibility::{Area, DEEPEST, LONGEST_VALUE, Limits, Node, Role, State, Tree, Worked};
use crate::input::Point;
use crate::screen::{Surface, Window};

/// Chromium waits two seconds before it starts to build its tree.
const TIME_TO_BUILD: Duration = Duration::from_millis(2_500);
const TIME_TO_FIND: Duration = Duration::from_secs(2);

const CHROMIUM_BROWSERS: [&str; 7] = [
    "Chrome", "Chromium", "Edge", "Brave", "Arc", "Opera", "Vivaldi",
];

/// Chromium builds a page's tree while this is on. It also makes windows animate under window
/// managers, so only browsers get it, and only for as long as a reader lives.
const ENHANCED: &str = "AXEnhancedUserInterface";
/// These subroles are windows that are drawn even where they hold no control.
const REAL_WINDOWS: [&str; 5] = [
    "AXStandardWindow",
    "AXDialog",
    "AXSystemDialog",
    "AXFloatingWindow",
    "AXSystemFloatingWindow",
];

#[derive(Default)]
pub struct Reader {
    /// The processes that have been asked to build their trees.
    asked: Mutex<BTreeSet<u32>>,
    /// The browsers in which this reader switched [`ENHANCED`] on.
    enhanced: Mutex<BTreeSet<u32>>,
}

impl Reader {
    pub fn new() -> Result<Self, Error> {
        // Making this element sets the timeout for all later calls.
        Element::system();
        Ok(Self::default())
    }

    pub fn tree(&self, window: &Window, limits: Limits) -> Result<Tree, Error> {
        let mut nodes = Vec::new();
        let is_cut = self.walk(window, limits, |_, node| {
            nodes.push(node);
            true
        });
        let undescribed =
            || Error::Accessibility(format!("{} does not describe its window", window.app));
        Ok(Tree {
            is_cut: is_cut.ok_or_else(undescribed)?,
            nodes,
            is_busy: false,
        })
    }

    pub fn text(&self, window: &Window, node: &Node, longest: usize) -> Option<String> {
        let [value] = self.find(window, node)?.get(["AXValue"]);
        Some(text(value).chars().take(longest).collect())
    }

    pub fn cells(
        &self,
        window: &Window,
        table: &Node,
        rows: Range<u32>,
        columns: Range<u32>,
    ) -> Option<Vec<Vec<String>>> {
        let [all] = self.find(window, table)?.get(["AXRows"]);
        let cells_of = |row: Element| {
            let [cells] = row.get(["AXChildren"]);
            let cells = elements(cells).into_iter().skip(columns.start as usize);
            cells.take(columns.len()).map(|cell| cell.words()).collect()
        };
        Some(
            elements(all)
                .into_iter()
                .skip(rows.start as usize)
                .take(rows.len())
                .map(cells_of)
                .collect(),
        )
    }

    pub fn press(&self, window: &Window, node: &Node) -> Worked {
        self.find(window, node)
            .map_or(Worked::NotOffered, |element| element.perform("AXPress"))
    }

    pub fn insert(&self, window: &Window, node: &Node, text: &str) -> Worked {
        match self.find(window, node) {
            Some(element) if element.set("AXSelectedText", &CFString::new(text)) => Worked::Done,
            _ => Worked::NotOffered,
        }
    }

    /// An element cannot be kept between threads, so it is looked for again.
    fn find(&self, window: &Window, wanted: &Node) -> Option<Element> {
        let limits = Limits {
            nodes: usize::MAX,
            deadline: Instant::now() + TIME_TO_FIND,
            with_sheets: false,
        };
        let mut found = None;
        self.walk(window, limits, |element, node| {
            found = (node.id == wanted.id).then_some(element);
            found.is_none()
        })?;
        found
    }

    /// Goes on for as long as `visit` says so, and says whether a limit cut the walk short.
    fn walk(
        &self,
        window: &Window,
        limits: Limits,
        mut visit: impl FnMut(Element, Node) -> bool,
    ) -> Option<bool> {
        let asked = Instant::now();
        let app = self.app(window)?;
        // The time that the app needed to build its tree does not count against the read.
        let deadline = limits.deadline + asked.elapsed();
        let [focused, menus] = app.get(["AXFocusedWindow", "AXMenuBar"]);
        let frame = frame_of(&app, window).or(focused.and_then(Element::of))?;

        let mut is_cut = false;
        let mut visited = 0;
        let mut waiting = vec![(frame, 0, Area::Content)];
        waiting.extend(
            menus
                .and_then(Element::of)
                .map(|bar| (bar, 0, Area::MenuBar)),
        );
        while let Some((element, depth, area)) = waiting.pop() {
            visited += 1;
            if visited > limits.nodes || Instant::now() > deadline {
                return Some(true);
            }
            if depth > DEEPEST {
                is_cut = true;
                continue;
            }
            let (node, inner_area, children) = element.read(area);
            if node
                .as_ref()
                .is_none_or(|node| node.role.has_inner_nodes(node.is(State::Selected)))
            {
                waiting.extend(
                    children
                        .into_iter()
                        .rev()
                        .map(|child| (child, depth + 1, inner_area)),
                );
            }
            if node.is_some_and(|node| !visit(element, node)) {
                break;
            }
        }
        Some(is_cut)
    }

    /// The element of the window's app that has the keyboard.
    pub fn focused(&self, window: &Window, _: Limits) -> Option<Node> {
        let [focused] = self.app(window)?.get(["AXFocusedUIElement"]);
        let (node, ..) = Element::of(focused?)?.read(Area::Content);
        node
    }

    /// Electron and Chromium build a page's tree only on request, and each has its own attribute
    /// for that.
    fn app(&self, window: &Window) -> Option<Element> {
        let pid = window.pid?;
        let app = Element::app(pid)?;
        let on = CFBoolean::true_value();
        let is_new = self.asked.lock().ok()?.insert(pid);
        let mut must_build = is_new && app.set("AXManualAccessibility", &on);

        let mut words = window.program.split(' ');
        if words.any(|word| CHROMIUM_BROWSERS.contains(&word)) {
            let [enhanced] = app.get([ENHANCED]);
            // Chrome reports an error for this attribute even when it takes the value.
            if flag(enhanced) != Some(true) {
                app.set(ENHANCED, &on);
                must_build |= self.enhanced.lock().ok()?.insert(pid);
            }
        }
        if must_build {
            std::thread::sleep(TIME_TO_BUILD);
        }
        Some(app)
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        let Ok(browsers) = self.enhanced.get_mut() else {
            return;
        };
        for app in browsers.iter().filter_map(|pid| Element::app(*pid)) {
            app.set(ENHANCED, &CFBoolean::false_value());
        }
    }
}

/// The list of windows and Accessibility share no id for a window, so it is known by its place.
fn frame_of(app: &Element, window: &Window) -> Option<Element> {
    let [windows] = app.get(["AXWindows"]);
    elements(windows)
        .into_iter()
        .find(|each| each.bounds() == window.bounds)
}

pub fn raise(window: &Window) {
    let Some(app) = window.pid.and_then(Element::app) else {
        return;
    };
    if let Some(frame) = frame_of(&app, window) {
        frame.perform("AXRaise");
    }
    app.set("AXFrontmost", &CFBoolean::true_value());
}

/// The process that gets the keys.
pub fn focused_pid() -> Option<i32> {
    let [app] = Element::system().get(["AXFocusedApplication"]);
    Element::of(app?)?.pid()?.try_into().ok()
}

/// What an app has at a point. Each app is asked by itself, since the system-wide hit test would
/// run AppKit on this thread if the point lay in a window of Errand's.
pub fn surface(pid: u32, point: Point) -> Surface {
    // Making this element sets the timeout for all later calls.
    Element::system();
    let Some(app) = Element::app(pid) else {
        return Surface::Errands;
    };
    let found = match app.at(point) {
        Ok(Some(found)) => found,
        Ok(None) => return Surface::Empty,
        Err(Silent) => return Surface::Unknown,
    };
    // Control Center shows other apps' items in the menu bar, and so Errand's too.
    if found.pid() == Some(std::process::id()) {
        return Surface::Errands;
    }
    let [role, subrole] = found.get(["AXRole", "AXSubrole"]).map(text);
    match role.as_str() {
        "" => Surface::Unknown,
        "AXApplication" => Surface::Empty,
        "AXWindow" if !REAL_WINDOWS.contains(&subrole.as_str()) => Surface::Empty,
        // An overlay's only content may be one empty view that fills it.
        "AXUnknown" | "AXGroup" if !is_in_real_window(&found) => Surface::Unknown,
        _ => Surface::Solid,
    }
}

fn is_in_real_window(element: &Element) -> bool {
    let [window] = element.get(["AXWindow"]);
    window.and_then(Element::of).is_some_and(|window| {
        let [subrole] = window.get(["AXSubrole"]).map(text);
        REAL_WINDOWS.contains(&subrole.as_str())
    })
}

impl Element {
    /// A cell has its words as its value, or in its parts.
    fn words(&self) -> String {
        let [value, parts] = self.get(["AXValue", "AXChildren"]);
        let of_part = |part: Self| {
            let [role, subrole, value] = part.get(["AXRole", "AXSubrole", "AXValue"]).map(text);
            if role_of(&role, &subrole) == Some(Role::Password) {
                String::new()
            } else {
                value
            }
        };
        let words = [text(value)]
            .into_iter()
            .chain(elements(parts).into_iter().map(of_part));
        Vec::from_iter(words.filter(|words| !words.is_empty())).join(" ")
    }

    /// Gives the element's node, unless it only groups others, and its children with their area.
    fn read(&self, area: Area) -> (Option<Node>, Area, Vec<Self>) {
        let [role, subrole, rows] = self.get(["AXRole", "AXSubrole", "AXVisibleRows"]);
        // A table's children are all its rows, shown or not, and listing them can outlast the call.
        let mut children = elements(rows);
        if children.is_empty() {
            let [all] = self.get(["AXChildren"]);
            children = elements(all);
        }
        let native_role = text(role);
        let role = role_of(&native_role, &text(subrole));
        let node = role.map(|role| Node {
            area,
            ..self.node(role, &native_role)
        });
        let inner_area = match native_role.as_str() {
            "AXToolbar" => Area::Toolbar,
            "AXMenu" => Area::Content,
            _ => area,
        };
        (node, inner_area, children)
    }

    fn node(&self, role: Role, native_role: &str) -> Node {
        let [
            title,
            description,
            hint,
            enabled,
            focused,
            selected,
            expanded,
        ] = self.get([
            "AXTitle",
            "AXDescription",
            "AXPlaceholderValue",
            "AXEnabled",
            "AXFocused",
            "AXSelected",
            "AXExpanded",
        ]);
        let [value] = if role == Role::Password {
            [None]
        } else {
            self.get(["AXValue"])
        };
        let number = value
            .as_ref()
            .and_then(|value| value.downcast::<CFNumber>()?.to_f64());
        let is_toggle = [Role::Checkbox, Role::Radio, Role::Tab].contains(&role);
        let is_on = is_toggle && number == Some(1.);
        let is_selected = if role == Role::Tab {
            is_on
        } else {
            flag(selected) == Some(true)
        };
        let states = [
            (is_on && role != Role::Tab, State::Checked),
            (is_selected, State::Selected),
            (flag(expanded) == Some(true), State::Expanded),
            (flag(enabled) == Some(false), State::Disabled),
            (flag(focused) == Some(true), State::Focused),
            (native_role == "AXTextArea", State::MultiLine),
        ];
        // A toggle's number is its state and a heading's is its level, so neither is a value.
        let value = match number {
            Some(number) if !is_toggle && role != Role::Heading => number.to_string(),
            _ => text(value),
        };
        let names = [title, description, hint].map(text);
        Node {
            id: self.id(),
            role,
            name: names
                .into_iter()
                .find(|name| !name.is_empty())
                .unwrap_or_default(),
            value: value.chars().take(LONGEST_VALUE).collect(),
            bounds: self.bounds(),
            states: State::those_set(states),
            ..Node::default()
        }
    }
}

/// An element that only groups others has no role.
fn role_of(role: &str, subrole: &str) -> Option<Role> {
    Some(match (role, subrole) {
        ("AXSecureTextField", _) | (_, "AXSecureTextField") => Role::Password,
        (_, "AXTabButton") => Role::Tab,
        (_, "AXSortButton") => Role::ColumnHeader,
        ("AXButton" | "AXMenuButton" | "AXDisclosureTriangle", _) => Role::Button,
        ("AXCheckBox", _) => Role::Checkbox,
        ("AXRadioButton", _) => Role::Radio,
        ("AXPopUpButton" | "AXComboBox", _) => Role::Combobox,
        ("AXTextField" | "AXTextArea", _) => Role::Textbox,
        ("AXIncrementor", _) => Role::Spinbutton,
        ("AXSlider", _) => Role::Slider,
        ("AXLink", _) => Role::Link,
        ("AXMenuBarItem", _) => Role::Menu,
        ("AXMenuItem", _) => Role::MenuItem,
        ("AXTable" | "AXOutline", _) => Role::Table,
        ("AXRow", _) => Role::Option,
        ("AXWebArea", _) => Role::Document,
        ("AXHeading", _) => Role::Heading,
        ("AXStaticText", _) => Role::Text,
        _ => return None,
    })
}
