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
/// Chromium waits two seconds before it starts.
const TIME_TO_BUILD: Duration = Duration::from_millis(2_500);

/// The processes that have been asked to build their trees.
static WOKEN: Mutex<BTreeSet<i32>> = Mutex::new(BTreeSet::new());

pub struct Reader;

struct Element(CFType);

impl Reader {
    pub fn new() -> Result<Self, Error> {
        Element::system();
        Ok(Self)
    }

    pub fn tree(&self, window: &Window, limits: Limits) -> Result<Tree, Error> {
        let silent =
            || Error::Accessibility(format!("{} does not describe its window", window.app));
        let asked = Instant::now();
        let app = Element::app(window).ok_or_else(silent)?;
        // Waking the app does not count against the read.
        let deadline = limits.deadline + asked.elapsed();
        let [windows, focused, menus] = app.get(["AXWindows", "AXFocusedWindow", "AXMenuBar"]);
        let same_place = elements(windows)
            .into_iter()
            .find(|each| each.bounds() == window.bounds);
        let (mut tree, mut visited) = (Tree::default(), 0);
        let frame = same_place
            .or(focused.and_then(Element::of))
            .ok_or_else(silent)?;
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
            let holds_more = node.as_ref().is_none_or(|node| {
                ["combobox", "option"].contains(&node.role)
                    || (node.role == "menu" && node.is("selected"))
            });
            waiting.extend(
                children
                    .into_iter()
                    .rev()
                    .filter(|_| holds_more)
                    .map(|child| (child, depth + 1)),
            );
            tree.nodes.extend(node);
        }
        Ok(tree)
    }

    /// The element of the window's app that has the keyboard.
    pub fn focused(&self, window: &Window, _: Limits) -> Option<Node> {
        let [focused] = Element::app(window)?.get(["AXFocusedUIElement"]);
        Element::of(focused?)?.read().0
    }
}

/// The process that gets the keys.
pub fn focused_pid() -> Option<i32> {
    let ([app], mut pid) = (Element::system().get(["AXFocusedApplication"]), 0);
    // SAFETY: the element is alive, and the pointer is to a live local.
    (unsafe { AXUIElementGetPid(Element::of(app?)?.raw(), &raw mut pid) } == kAXErrorSuccess)
        .then_some(pid)
}

impl Element {
    /// Never our own: asking that from a worker thread can crash us.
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
        // Electron and Chrome build a page's tree only on request, each by its own attribute, and take a moment.
        if WOKEN.lock().is_ok_and(|mut woken| woken.insert(pid)) {
            let is_chrome = window.program.split(' ').any(|word| {
                [
                    "Chrome", "Chromium", "Edge", "Brave", "Arc", "Opera", "Vivaldi",
                ]
                .contains(&word)
            });
            if app.switch_on("AXManualAccessibility") || is_chrome {
                // This one makes other apps' windows animate under window managers, so only browsers get it.
                is_chrome.then(|| app.switch_on("AXEnhancedUserInterface"));
                std::thread::sleep(TIME_TO_BUILD);
            }
        }
        Some(app)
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

    /// One message for all. The slot of a missing attribute holds a value of another type, so callers check types.
    fn get<const N: usize>(&self, names: [&'static str; N]) -> [Option<CFType>; N] {
        let (names, mut values) = (
            CFArray::from_CFTypes(&names.map(CFString::from_static_string)),
            ptr::null(),
        );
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
        std::array::from_fn(|place| {
            values
                .as_ref()?
                .get(place as isize)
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

    fn read(&self) -> (Option<Node>, Vec<Self>) {
        let [role, subrole, rows] = self.get(["AXRole", "AXSubrole", "AXVisibleRows"]);
        // A table's children are all its rows, shown or not, and listing them can outlast the call.
        let all = || {
            self.get(["AXChildren"])
                .into_iter()
                .flat_map(elements)
                .collect()
        };
        let children = Some(elements(rows))
            .filter(|rows| !rows.is_empty())
            .unwrap_or_else(all);
        let native = text(role);
        let Some(role) = role_name(&native, &text(subrole)) else {
            return (None, children);
        };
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
        let toggles = ["checkbox", "radio", "tab"].contains(&role);
        let flag = |value: Option<CFType>| {
            value
                .and_then(|value| value.downcast::<CFBoolean>())
                .map(bool::from)
        };
        let states = [
            (
                toggles && number == Some(1.),
                if role == "tab" { "selected" } else { "checked" },
            ),
            (flag(selected) == Some(true) && role != "tab", "selected"),
            (flag(expanded) == Some(true), "expanded"),
            (flag(enabled) == Some(false), "disabled"),
            (flag(focused) == Some(true), "focused"),
            (native == "AXTextArea", "multi-line"),
        ];
        let node = Node {
            // SAFETY: the element is alive.
            id: unsafe { CFHash(self.0.as_CFTypeRef()) } as u64,
            role,
            name: [title, description, hint]
                .map(text)
                .into_iter()
                .find(|name| !name.is_empty())
                .unwrap_or_default(),
            // A heading's number is its level.
            value: number
                .filter(|_| !toggles && role != "heading")
                .map_or_else(|| text(value), |number| number.to_string()),
            bounds: self.bounds(),
            states: states
                .into_iter()
                .filter(|(is_set, _)| *is_set)
                .map(|(_, state)| state)
                .collect(),
        };
        (Some(node), children)
    }
}

fn text(value: Option<CFType>) -> String {
    value
        .and_then(|value| value.downcast::<CFString>())
        .as_ref()
        .map(super::lossy)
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

/// `None` for what only holds other things.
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
