//! Reads a window's tree through the Accessibility API. Each call is a blocking message to the other app.

use std::collections::BTreeSet;
use std::ptr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use accessibility_sys::{
    AXUIElementCopyMultipleAttributeValues, AXUIElementCreateApplication,
    AXUIElementCreateSystemWide, AXUIElementGetPid, AXUIElementGetTypeID, AXUIElementRef,
    AXUIElementSetAttributeValue, AXUIElementSetMessagingTimeout, AXValueGetTypeID,
    AXValueGetValue, AXValueType, kAXErrorSuccess, kAXValueTypeCGPoint, kAXValueTypeCGSize,
};
use core_foundation::array::CFArray;
use core_foundation::base::{CFHash, CFType, TCFType};
use core_foundation::boolean::CFBoolean;
use core_foundation::number::CFNumber;
use core_foundation::string::CFString;
use core_graphics::geometry::{CGPoint, CGRect, CGSize};

use super::screen::rect;
use crate::Error;
use crate::accessibility::{DEEPEST, Limits, Node, Tree};
use crate::screen::{Rect, Window};

const CALL_SECONDS: f32 = 0.5;
/// Chromium waits two seconds before it starts to build its tree.
const TIME_TO_BUILD: Duration = Duration::from_millis(2_500);

const CHROMIUM_BROWSERS: [&str; 7] = [
    "Chrome", "Chromium", "Edge", "Brave", "Arc", "Opera", "Vivaldi",
];

/// The processes that have been asked to build their trees.
static ASKED_FOR_TREE: Mutex<BTreeSet<i32>> = Mutex::new(BTreeSet::new());

pub struct Reader;

struct Element(CFType);

impl Reader {
    pub fn new() -> Result<Self, Error> {
        // Making this element sets the timeout for all later calls.
        Element::system();
        Ok(Self)
    }

    pub fn tree(&self, window: &Window, limits: Limits) -> Result<Tree, Error> {
        let undescribed =
            || Error::Accessibility(format!("{} does not describe its window", window.app));
        let asked = Instant::now();
        let app = Element::app(window).ok_or_else(undescribed)?;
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
        let [focused] = Element::app(window)?.get(["AXFocusedUIElement"]);
        let (node, _children) = Element::of(focused?)?.read();
        node
    }
}

/// The process that gets the keys.
pub fn focused_pid() -> Option<i32> {
    let [app] = Element::system().get(["AXFocusedApplication"]);
    let app = Element::of(app?)?;
    let mut pid = 0;
    // SAFETY: the element is alive, and the pointer is to a live local.
    let status = unsafe { AXUIElementGetPid(app.raw(), &raw mut pid) };
    (status == kAXErrorSuccess).then_some(pid)
}

impl Element {
    /// Gives `None` for Errand itself, since reading its own tree from a worker thread can crash it.
    fn app(window: &Window) -> Option<Self> {
        let pid = window
            .pid
            .filter(|pid| *pid != std::process::id())?
            .try_into()
            .ok()?;
        // SAFETY: the create rule takes over the new element.
        let app = Self(unsafe {
            CFType::wrap_under_create_rule(AXUIElementCreateApplication(pid).cast())
        });
        if ASKED_FOR_TREE
            .lock()
            .is_ok_and(|mut asked| asked.insert(pid))
        {
            app.ask_for_tree(&window.program);
        }
        Some(app)
    }

    /// Electron and Chromium build a page's tree only on request, and each has its own attribute
    /// for that.
    fn ask_for_tree(&self, program: &str) {
        let is_electron = self.switch_on("AXManualAccessibility");
        let is_browser = program
            .split(' ')
            .any(|word| CHROMIUM_BROWSERS.contains(&word));
        if is_browser {
            // Only browsers get this one, since it makes windows animate under window managers.
            self.switch_on("AXEnhancedUserInterface");
        }
        if is_electron || is_browser {
            std::thread::sleep(TIME_TO_BUILD);
        }
    }

    fn system() -> Self {
        // SAFETY: the create rule takes over the new element. On this one, the timeout holds for the whole process.
        unsafe {
            let system = Self(CFType::wrap_under_create_rule(
                AXUIElementCreateSystemWide().cast(),
            ));
            AXUIElementSetMessagingTimeout(system.raw(), CALL_SECONDS);
            system
        }
    }

    fn switch_on(&self, attribute: &'static str) -> bool {
        let name = CFString::from_static_string(attribute);
        // SAFETY: the name and the value outlive the call.
        unsafe {
            AXUIElementSetAttributeValue(
                self.raw(),
                name.as_concrete_TypeRef(),
                CFBoolean::true_value().as_CFTypeRef(),
            ) == kAXErrorSuccess
        }
    }

    fn of(value: CFType) -> Option<Self> {
        // SAFETY: it takes no arguments.
        (value.type_of() == unsafe { AXUIElementGetTypeID() }).then_some(Self(value))
    }

    fn raw(&self) -> AXUIElementRef {
        self.0.as_CFTypeRef().cast_mut().cast()
    }

    /// Reads several attributes with one message. The slot of a missing attribute holds a value of
    /// another type, so callers check types.
    fn get<const N: usize>(&self, names: [&'static str; N]) -> [Option<CFType>; N] {
        let names = CFArray::from_CFTypes(&names.map(CFString::from_static_string));
        let mut values = ptr::null();
        // SAFETY: on success `values` is a new array, which the create rule takes over.
        let values: Option<CFArray<CFType>> = unsafe {
            let copied = AXUIElementCopyMultipleAttributeValues(
                self.raw(),
                names.as_concrete_TypeRef(),
                0,
                &raw mut values,
            );
            (copied == kAXErrorSuccess && !values.is_null())
                .then(|| CFArray::wrap_under_create_rule(values))
        };
        std::array::from_fn(|index| {
            values
                .as_ref()?
                .get(index as isize)
                .map(|value| value.clone())
        })
    }

    fn bounds(&self) -> Rect {
        let [position, size] = self.get(["AXPosition", "AXSize"]);
        rect(CGRect::new(
            &unpack::<CGPoint>(position, kAXValueTypeCGPoint),
            &unpack::<CGSize>(size, kAXValueTypeCGSize),
        ))
    }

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
            // SAFETY: the element is alive.
            id: unsafe { CFHash(self.0.as_CFTypeRef()) } as u64,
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

fn flag(value: Option<CFType>) -> Option<bool> {
    value?.downcast::<CFBoolean>().map(bool::from)
}

fn text(value: Option<CFType>) -> String {
    value
        .and_then(|value| value.downcast::<CFString>())
        .as_ref()
        .map(super::to_string_lossy)
        .unwrap_or_default()
}

fn elements(list: Option<CFType>) -> Vec<Element> {
    let Some(list) = list.and_then(|list| list.downcast::<CFArray>()) else {
        return Vec::new();
    };
    // SAFETY: an attribute's array holds Core Foundation objects, and the get rule retains each.
    list.iter()
        .filter_map(|item| Element::of(unsafe { CFType::wrap_under_get_rule(*item) }))
        .collect()
}

fn unpack<T: Default>(value: Option<CFType>, kind: AXValueType) -> T {
    let mut unpacked = T::default();
    // SAFETY: callers pair `kind` with its type, and nothing is written unless the value is an AXValue of that kind.
    unsafe {
        if let Some(value) = value.filter(|value| value.type_of() == AXValueGetTypeID()) {
            AXValueGetValue(
                value.as_CFTypeRef().cast_mut().cast(),
                kind,
                (&raw mut unpacked).cast(),
            );
        }
    }
    unpacked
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
