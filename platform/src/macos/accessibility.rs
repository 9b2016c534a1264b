//! Reads a window's tree through the Accessibility API, and finds what lies under a point.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use core_foundation::boolean::CFBoolean;
use core_foundation::number::CFNumber;

use super::element::{Element, Silent, elements, flag, text};
use crate::Error;
use crate::accessibility::{DEEPEST, Limits, Node, Tree};
use crate::input::Point;
use crate::screen::{Surface, Window};

/// Chromium waits two seconds before it starts to build its tree.
const TIME_TO_BUILD: Duration = Duration::from_millis(2_500);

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
        let undescribed =
            || Error::Accessibility(format!("{} does not describe its window", window.app));
        let asked = Instant::now();
        let app = self.app(window).ok_or_else(undescribed)?;
        // The time that the app needed to build its tree does not count against the read.
        let deadline = limits.deadline + asked.elapsed();
        let [windows, focused, menus] = app.get(["AXWindows", "AXFocusedWindow", "AXMenuBar"]);
        let same_place = elements(windows)
            .into_iter()
            .find(|each| each.bounds() == window.bounds);

        let frame = same_place
            .or(focused.and_then(Element::of))
            .ok_or_else(undescribed)?;

        let mut tree = Tree::default();
        let mut visited = 0;
        let mut waiting = vec![(frame, 0)];
        waiting.extend(menus.and_then(Element::of).map(|bar| (bar, 0)));
        while let Some((element, depth)) = waiting.pop() {
            visited += 1;
            if visited > limits.nodes || Instant::now() > deadline {
                tree.is_cut = true;
                break;
            }
            if depth > DEEPEST {
                tree.is_cut = true;
                continue;
            }
            let (node, children) = element.read();
            let has_inner_nodes = node.as_ref().is_none_or(|node| {
                ["combobox", "option"].contains(&node.role)
                    || (node.role == "menu" && node.is("selected"))
            });
            if has_inner_nodes {
                waiting.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
            }
            tree.nodes.extend(node);
        }
        Ok(tree)
    }

    /// The element of the window's app that has the keyboard.
    pub fn focused(&self, window: &Window, _: Limits) -> Option<Node> {
        let [focused] = self.app(window)?.get(["AXFocusedUIElement"]);
        let (node, _children) = Element::of(focused?)?.read();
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
    /// Gives the element's node, unless it only groups others, and its children.
    fn read(&self) -> (Option<Node>, Vec<Self>) {
        let [role, subrole, rows] = self.get(["AXRole", "AXSubrole", "AXVisibleRows"]);
        // A table's children are all its rows, shown or not, and listing them can outlast the call.
        let mut children = elements(rows);
        if children.is_empty() {
            let [all] = self.get(["AXChildren"]);
            children = elements(all);
        }
        let native_role = text(role);
        let role = role_name(&native_role, &text(subrole));
        let node = role.map(|role| self.node(role, &native_role));
        (node, children)
    }

    fn node(&self, role: &'static str, native_role: &str) -> Node {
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
        let [value] = if role == "password" {
            [None]
        } else {
            self.get(["AXValue"])
        };
        let number = value
            .as_ref()
            .and_then(|value| value.downcast::<CFNumber>()?.to_f64());
        let is_toggle = ["checkbox", "radio", "tab"].contains(&role);
        let is_on = is_toggle && number == Some(1.);
        let is_selected = if role == "tab" {
            is_on
        } else {
            flag(selected) == Some(true)
        };
        let states = [
            (is_on && role != "tab", "checked"),
            (is_selected, "selected"),
            (flag(expanded) == Some(true), "expanded"),
            (flag(enabled) == Some(false), "disabled"),
            (flag(focused) == Some(true), "focused"),
            (native_role == "AXTextArea", "multi-line"),
        ];
        // A toggle's number is its state and a heading's is its level, so neither is a value.
        let value = match number {
            Some(number) if !is_toggle && role != "heading" => number.to_string(),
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
            value,
            bounds: self.bounds(),
            states: states
                .into_iter()
                .filter(|(is_set, _)| *is_set)
                .map(|(_, state)| state)
                .collect(),
        }
    }
}

/// An element that only groups others has no name.
fn role_name(role: &str, subrole: &str) -> Option<&'static str> {
    Some(match (role, subrole) {
        ("AXSecureTextField", _) | (_, "AXSecureTextField") => "password",
        (_, "AXTabButton") => "tab",
        ("AXButton" | "AXMenuButton" | "AXDisclosureTriangle", _) => "button",
        ("AXCheckBox", _) => "checkbox",
        ("AXRadioButton", _) => "radio",
        ("AXPopUpButton" | "AXComboBox", _) => "combobox",
        ("AXTextField" | "AXTextArea", _) => "textbox",
        ("AXIncrementor", _) => "spinbutton",
        ("AXSlider", _) => "slider",
        ("AXLink", _) => "link",
        ("AXMenuBarItem", _) => "menu",
        ("AXMenuItem", _) => "menuitem",
        ("AXRow", _) => "option",
        ("AXHeading", _) => "heading",
        ("AXStaticText", _) => "text",
        _ => return None,
    })
}
