//! Reads and works a window's elements through UI Automation.
//!
//! Each call makes a client of its own, since one belongs to the thread that made it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::time::{Duration, Instant};

use uiautomation::core::UICacheRequest;
use uiautomation::patterns::{
    UIGridPattern, UIInvokePattern, UISelectionItemPattern, UITextPattern, UITogglePattern,
    UIValuePattern,
};
use uiautomation::types::{ControlType, Handle, TreeScope, UIProperty};
use uiautomation::{Result as UiaResult, UIAutomation, UIElement};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    ES_PASSWORD, GUITHREADINFO, GWL_STYLE, GetClassNameW, GetGUIThreadInfo, GetWindowLongW,
};

use crate::Error;
use crate::accessibility::{Area, DEEPEST, LONGEST_VALUE, Limits, Node, Role, State, Tree, Worked};
use crate::screen::{Rect, Window};

const TIME_TO_FIND: Duration = Duration::from_secs(2);
/// These come with each element, in one message for all of its parent's children.
const CACHED: [UIProperty; 13] = [
    UIProperty::BoundingRectangle,
    UIProperty::ControlType,
    UIProperty::ExpandCollapseExpandCollapseState,
    UIProperty::HasKeyboardFocus,
    UIProperty::HelpText,
    UIProperty::IsEnabled,
    UIProperty::IsOffscreen,
    UIProperty::IsPassword,
    UIProperty::Name,
    UIProperty::RuntimeId,
    UIProperty::SelectionItemIsSelected,
    UIProperty::ToggleToggleState,
    UIProperty::ValueIsReadOnly,
];

pub struct Reader;

impl Reader {
    pub fn new() -> Result<Self, Error> {
        Ok(Self)
    }

    pub fn tree(&self, window: &Window, limits: Limits) -> Result<Tree, Error> {
        let mut nodes = Vec::new();
        let walked = walk(window, limits, |_, node| {
            nodes.push(node);
            true
        });
        let undescribed =
            |_| Error::Accessibility(format!("{} does not describe its window", window.app));
        Ok(Tree {
            is_cut: walked.map_err(undescribed)?,
            nodes,
            is_busy: false,
        })
    }

    pub fn focused(&self, _: &Window, _: Limits) -> Option<Node> {
        if classic_password_has_focus() {
            return Some(Node {
                role: Role::Password,
                ..Node::default()
            });
        }
        let (client, cache) = connect().ok()?;
        node_of(
            &client.get_focused_element_build_cache(&cache).ok()?,
            Area::Content,
        )
    }

    pub fn text(&self, window: &Window, node: &Node, longest: usize) -> Option<String> {
        text_of(&find(window, node)?, longest)
    }

    pub fn cells(
        &self,
        window: &Window,
        table: &Node,
        rows: Range<u32>,
        columns: Range<u32>,
    ) -> Option<Vec<Vec<String>>> {
        let grid: UIGridPattern = find(window, table)?.get_pattern().ok()?;
        let within = |range: Range<u32>, end: i32| range.start as i32..(range.end as i32).min(end);
        let columns = within(columns, grid.get_column_count().ok()?);
        let text_at = |row, column| {
            let cell = grid.get_item(row, column).ok()?;
            text_of(&cell, LONGEST_VALUE).or_else(|| cell.get_name().ok())
        };
        let rows = within(rows, grid.get_row_count().ok()?);
        rows.map(|row| columns.clone().map(|column| text_at(row, column)).collect())
            .collect()
    }

    pub fn press(&self, window: &Window, node: &Node) -> Worked {
        let Some(element) = find(window, node) else {
            return Worked::NotOffered;
        };
        let invoke = || {
            element
                .get_pattern::<UIInvokePattern>()
                .map(|pattern| pattern.invoke())
        };
        let toggle = |_| {
            element
                .get_pattern::<UITogglePattern>()
                .map(|pattern| pattern.toggle())
        };
        let select = |_| {
            element
                .get_pattern::<UISelectionItemPattern>()
                .map(|pattern| pattern.select())
        };
        worked(invoke().or_else(toggle).or_else(select))
    }

    /// A value can only be replaced as a whole, so this is offered for an empty field alone.
    pub fn insert(&self, window: &Window, node: &Node, text: &str) -> Worked {
        match find(window, node).filter(|_| node.value.is_empty()) {
            Some(element) => worked(
                element
                    .get_pattern::<UIValuePattern>()
                    .map(|pattern| pattern.set_value(text)),
            ),
            None => Worked::NotOffered,
        }
    }
}

pub fn focus(window: &Window) -> UiaResult<()> {
    UIAutomation::new()?
        .element_from_handle(handle_of(window))?
        .set_focus()
}

fn handle_of(window: &Window) -> Handle {
    Handle::from(window.id as isize)
}

/// The outer result says whether the element has the pattern.
fn worked(result: UiaResult<UiaResult<()>>) -> Worked {
    match result {
        Ok(Ok(())) => Worked::Done,
        Ok(Err(_)) => Worked::Unanswered,
        Err(_) => Worked::NotOffered,
    }
}

fn connect() -> UiaResult<(UIAutomation, UICacheRequest)> {
    let client = UIAutomation::new()?;
    let cache = client.create_cache_request()?;
    for property in CACHED {
        cache.add_property(property)?;
    }
    Ok((client, cache))
}

fn find(window: &Window, wanted: &Node) -> Option<UIElement> {
    let limits = Limits {
        nodes: usize::MAX,
        deadline: Instant::now() + TIME_TO_FIND,
        with_sheets: false,
    };
    let mut found = None;
    let walked = walk(window, limits, |element, node| {
        found = (node.id == wanted.id).then_some(element);
        found.is_none()
    });
    walked.ok().and(found)
}

/// Goes on for as long as `visit` says so, and says whether a limit cut the walk short.
fn walk(
    window: &Window,
    limits: Limits,
    mut visit: impl FnMut(UIElement, Node) -> bool,
) -> UiaResult<bool> {
    let (client, cache) = connect()?;
    let controls = client.get_control_view_condition()?;
    let frame = client.element_from_handle_build_cache(handle_of(window), &cache)?;
    let mut visited = 0;
    let mut waiting = vec![(frame, 0, Area::Content)];
    while let Some((element, depth, area)) = waiting.pop() {
        visited += 1;
        if visited > limits.nodes || Instant::now() > limits.deadline {
            return Ok(true);
        }
        if depth > DEEPEST || element.is_cached_offscreen().unwrap_or(false) {
            continue;
        }
        let node = node_of(&element, area);
        if node
            .as_ref()
            .is_none_or(|node| node.role.has_inner_nodes(node.is(State::Expanded)))
        {
            let inner_area = match element.get_cached_control_type() {
                Ok(ControlType::ToolBar | ControlType::TitleBar | ControlType::AppBar) => {
                    Area::Toolbar
                }
                Ok(ControlType::MenuBar) => Area::MenuBar,
                Ok(ControlType::StatusBar) => Area::StatusBar,
                Ok(ControlType::Menu) => Area::Content,
                _ => area,
            };
            let children = element
                .find_all_build_cache(TreeScope::Children, &controls, &cache)
                .unwrap_or_default();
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
    Ok(false)
}

/// An element that only groups others has no node.
fn node_of(element: &UIElement, area: Area) -> Option<Node> {
    let cached = |property| element.get_cached_property_value(property).ok();
    let flag = |property| cached(property).and_then(|value| value.try_into().ok());
    // For a toggle, 1 is on, and for what can be expanded it is expanded.
    let is_one = |property| cached(property).and_then(|value| value.try_into().ok()) == Some(1_i32);
    let kind = element.get_cached_control_type().ok()?;
    let role = match kind {
        _ if element.is_cached_password().unwrap_or(false) => Role::Password,
        ControlType::Document if flag(UIProperty::ValueIsReadOnly) == Some(false) => Role::Textbox,
        _ => role_of(kind)?,
    };
    let has_value = matches!(
        role,
        Role::Textbox | Role::Combobox | Role::Spinbutton | Role::Slider | Role::Cell
    );
    let names = [element.get_cached_name(), element.get_cached_help_text()];
    let place = element.get_cached_bounding_rectangle().ok()?;
    let mut hasher = DefaultHasher::new();
    element.get_runtime_id().ok()?.hash(&mut hasher);
    Some(Node {
        id: hasher.finish(),
        role,
        name: names
            .into_iter()
            .flatten()
            .find(|name| !name.is_empty())
            .unwrap_or_default(),
        value: has_value
            .then(|| text_of(element, LONGEST_VALUE))
            .flatten()
            .unwrap_or_default(),
        bounds: Rect {
            x: place.get_left(),
            y: place.get_top(),
            width: place.get_right() - place.get_left(),
            height: place.get_bottom() - place.get_top(),
        },
        states: State::those_set([
            (is_one(UIProperty::ToggleToggleState), State::Checked),
            (
                flag(UIProperty::SelectionItemIsSelected) == Some(true),
                State::Selected,
            ),
            (
                is_one(UIProperty::ExpandCollapseExpandCollapseState),
                State::Expanded,
            ),
            (
                element.has_cached_keyboard_focus().unwrap_or(false),
                State::Focused,
            ),
            (
                !element.is_cached_enabled().unwrap_or(true),
                State::Disabled,
            ),
            (kind == ControlType::Document, State::MultiLine),
        ]),
        area,
        place: None,
    })
}

fn text_of(element: &UIElement, longest: usize) -> Option<String> {
    let as_document =
        |pattern: UITextPattern| pattern.get_document_range()?.get_text(longest as i32);
    let as_value = |_| element.get_pattern::<UIValuePattern>()?.get_value();
    let text = element
        .get_pattern()
        .and_then(as_document)
        .or_else(as_value)
        .ok()?;
    Some(text.chars().take(longest).collect())
}

fn role_of(kind: ControlType) -> Option<Role> {
    Some(match kind {
        ControlType::Button | ControlType::SplitButton => Role::Button,
        ControlType::CheckBox => Role::Checkbox,
        ControlType::ComboBox => Role::Combobox,
        ControlType::DataGrid | ControlType::Table => Role::Table,
        ControlType::DataItem => Role::Cell,
        ControlType::Document => Role::Document,
        ControlType::Edit => Role::Textbox,
        ControlType::HeaderItem => Role::ColumnHeader,
        ControlType::Hyperlink => Role::Link,
        ControlType::ListItem => Role::Option,
        ControlType::MenuItem => Role::MenuItem,
        ControlType::RadioButton => Role::Radio,
        ControlType::Slider => Role::Slider,
        ControlType::Spinner => Role::Spinbutton,
        ControlType::TabItem => Role::Tab,
        ControlType::Text => Role::Text,
        ControlType::TreeItem => Role::TreeItem,
        _ => return None,
    })
}

/// This holds even where UI Automation gives no answer.
fn classic_password_has_focus() -> bool {
    let mut thread = GUITHREADINFO {
        cbSize: size_of::<GUITHREADINFO>() as u32,
        ..Default::default()
    };
    // SAFETY: the size given is the struct's.
    unsafe { GetGUIThreadInfo(0, &raw mut thread) };
    let mut class = [0; 64];
    // SAFETY: the length given is the buffer's, and the call fails harmlessly on a closed window.
    let length = unsafe { GetClassNameW(thread.hwndFocus, class.as_mut_ptr(), class.len() as i32) };
    // SAFETY: the call fails harmlessly on a closed window.
    let style = unsafe { GetWindowLongW(thread.hwndFocus, GWL_STYLE) };
    let is_field = String::from_utf16_lossy(&class[..length as usize])
        .to_lowercase()
        .contains("edit");
    is_field && style & ES_PASSWORD != 0
}
