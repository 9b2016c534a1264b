//! Finds where an action is aimed, and works an element of a window in the background.

use errand_platform::accessibility::{Node, Role, State, Tree, Worked};
use errand_platform::input::Point;
use errand_platform::screen::Window;

use super::batch::Batch;
use super::numbers::locator_of;
use super::outline::is_secret;
use super::privacy::name_of;
use super::{Error, Place, Result, presses};
use crate::locator::Performed;
use crate::wording::Words;

/// An element as it is now, with all that its window shows.
pub struct Element {
    pub node: Node,
    pub tree: Tree,
    pub window: Window,
    pub label: Words,
}

/// A place that the pointer can reach.
pub struct Target {
    pub point: Point,
    pub label: Words,
    /// It is `None` for a bare pixel.
    pub element: Option<Element>,
    /// Its window was in the background, and has been brought forward.
    pub was_raised: bool,
}

impl Element {
    pub fn performed(&self, line: Words) -> Performed {
        Performed {
            line,
            target: Some(locator_of(&self.node, &self.window)),
            is_secret: is_secret(&self.node),
            ..Performed::default()
        }
    }
}

impl Target {
    /// Records that the action which `line` tells of was done to this target.
    pub fn performed(&self, mut line: Words) -> Performed {
        if self.was_raised {
            line = Words::each(|reader| {
                format!(
                    "{} That took real input, so its window was brought to the front.",
                    line.to(reader)
                )
            });
        }
        match &self.element {
            Some(element) => element.performed(line),
            None => Performed {
                line,
                ..Performed::default()
            },
        }
    }
}

impl Batch<'_> {
    pub fn locate(&mut self, place: Place) -> Result<Target> {
        self.sender.take_over()?;
        let (x, y) = match place {
            Place::Number(number) => return self.locate_element(number),
            Place::Pixel(x, y) => (x, y),
        };
        let (projection, pictured) = self.session.picture.as_ref().ok_or(Error::NoPicture)?;
        let point = projection.to_desktop(x, y)?;
        let now = self.privacy.receiver_on(&self.windows, point)?;
        let then = self.privacy.receiver(pictured, point, |window, point| {
            self.windows.surface(window, point)
        });
        let place_of = |window: &Window| (window.id, window.bounds);
        if then.ok().map(|then| then.map(place_of)) != Some(now.as_ref().map(place_of)) {
            return Err(Error::OtherWindow(name_of(now.as_ref())));
        }
        Ok(Target {
            point,
            label: Words::apart(format!("({x}, {y})"), "a point"),
            element: None,
            was_raised: false,
        })
    }

    fn element(&mut self, number: u32) -> Result<Element> {
        let element = self.session.element(number, &self.windows, self.guards)?;
        if element.node.is(State::Disabled) {
            return Err(Error::Disabled(element.label));
        }
        Ok(element)
    }

    fn is_in_background(&self, number: u32) -> Result<bool> {
        let front = self.windows.focused()?.map(|front| front.id);
        Ok(self
            .session
            .numbers
            .window_of(number)
            .is_some_and(|own| Some(own) != front))
    }

    fn locate_element(&mut self, number: u32) -> Result<Target> {
        let was_raised = self.is_in_background(number)?;
        let mut element = self.element(number)?;
        if was_raised {
            self.bring_forward(&element.window)?;
            element = self.element(number)?;
        }
        let point = element.node.bounds.middle();
        let receiver = self.privacy.receiver_on(&self.windows, point)?;
        let reaches_it = receiver.as_ref().is_some_and(|window| {
            window.id == element.window.id
                || (window.pid == element.window.pid && !window.is_ordinary)
        });
        if !reaches_it && !may_be_in_unlisted_menu(&element) {
            return Err(Error::Covered {
                element: element.label,
                cover: name_of(receiver.as_ref()),
            });
        }
        Ok(Target {
            point,
            label: element.label.clone(),
            element: Some(element),
            was_raised,
        })
    }

    /// Has the guard judge a click on the target, as far as its window's tree shows what is there.
    pub fn judge_click(&mut self, target: &Target) -> Result<()> {
        let policy = &self.guards.policy;
        if let Some(Element {
            node, tree, window, ..
        }) = &target.element
        {
            return presses::judge(policy, tree, window, node, false);
        }
        let Some(mut window) = self.privacy.receiver_on(&self.windows, target.point)? else {
            return Ok(());
        };
        // An open menu is a window of its own, and is in the tree of the window that it belongs to.
        if !window.is_ordinary {
            window = self
                .windows
                .focused()?
                .filter(|front| front.pid == window.pid)
                .unwrap_or(window);
        }
        let Ok(tree) = self.session.tree_of(&window) else {
            return Ok(());
        };
        presses::node_at(&tree, target.point).map_or(Ok(()), |node| {
            presses::judge(policy, &tree, &window, node, false)
        })
    }

    /// Gives `None` if the element is in front, or needs real input.
    pub fn press_in_background(&mut self, place: Place) -> Result<Option<Performed>> {
        let is_pressed = |node: &Node| {
            matches!(
                node.role,
                Role::Button | Role::Checkbox | Role::Radio | Role::Link | Role::Tab
            )
        };
        let Some(element) = self.background_element(Some(place), is_pressed)? else {
            return Ok(None);
        };
        let Element {
            node,
            tree,
            window,
            label,
        } = &element;
        presses::judge(&self.guards.policy, tree, window, node, false)?;
        self.sender.check()?;
        let answer = match self.session.reader()?.press(window, node) {
            Worked::NotOffered => return Ok(None),
            Worked::Done => Words::default(),
            Worked::Unanswered => Words::apart(
                " Its app gave no answer, so look whether it did.",
                " Its app gave no answer.",
            ),
        };
        self.in_background = Some(window.id);
        let window = name_of(Some(window));
        let line = Words::each(|reader| {
            format!(
                "Pressed {} in {window}, by its accessibility action in the background.{}",
                label.to(reader),
                answer.to(reader)
            )
        });
        Ok(Some(element.performed(line)))
    }

    /// Gives `None` if the field is in front, or needs real keys.
    pub fn insert_in_background(
        &mut self,
        place: Option<Place>,
        text: &str,
    ) -> Result<Option<Performed>> {
        let has_keys = text.contains(['\t', '\n', '\r']);
        let takes_it = |node: &Node| {
            node.role == Role::Textbox
                && !is_secret(node)
                && (node.is(State::MultiLine) || !has_keys)
        };
        let Some(element) = self.background_element(place, takes_it)? else {
            return Ok(None);
        };
        let Element {
            node,
            window,
            label,
            ..
        } = &element;
        let before = self.text_of(window, node);
        self.sender.check()?;
        if self.session.reader()?.insert(window, node, text) == Worked::NotOffered {
            return Ok(None);
        }
        let reading = match self.read_back(window, node, before.as_deref(), text) {
            Err(Error::NotTaken(_)) => return Ok(None),
            reading => reading?,
        };
        self.in_background = Some(window.id);
        let (count, window) = (text.chars().count(), name_of(Some(window)));
        let line = Words::each(|reader| {
            format!(
                "Put {count} characters into {} in {window}, through accessibility in the background. {reading}",
                label.to(reader)
            )
        });
        Ok(Some(element.performed(line)))
    }

    fn background_element(
        &mut self,
        place: Option<Place>,
        fits: impl Fn(&Node) -> bool,
    ) -> Result<Option<Element>> {
        match place {
            Some(Place::Number(number)) if self.is_in_background(number)? => {
                Ok(Some(self.element(number)?).filter(|element| fits(&element.node)))
            }
            _ => Ok(None),
        }
    }
}

/// Some systems do not list menus among the windows. A menu that reaches outside its window then
/// seems to be under another one.
fn may_be_in_unlisted_menu(Element { node, window, .. }: &Element) -> bool {
    let is_outside = !window.bounds.contains(node.bounds.middle());
    node.role == Role::MenuItem || (node.role == Role::Menu && is_outside)
}
