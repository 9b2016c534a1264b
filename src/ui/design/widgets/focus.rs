//! Finds the widgets that take the focus, moves it among them, and keeps it in view.

use std::any::Any;

use iced::advanced::widget::operation::scrollable::AbsoluteOffset;
use iced::advanced::widget::operation::{Focusable, Outcome, Scrollable, focusable};
use iced::advanced::widget::{self, Id, Operation};
use iced::{Element, Rectangle, Task, Vector};

use super::control::CONTROL;
use super::layout::{LAYER, READING_FROM_END};
use super::passage;
use super::wrapper::{Behaviour, Content, wrap};

/// This much of a list stays in view beyond the widget that has the focus.
const MARGIN: f32 = 40.;

/// A widget that takes the focus.
pub struct TabStop {
    pub bounds: Rectangle,
    pub is_focused: bool,
    pub takes_text: bool,
    /// The first words that follow it, which are a button's label.
    pub label: Option<String>,
    /// The ids of the containers around it.
    pub regions: Vec<Id>,
    /// The index of the innermost scroller around it.
    pub scroller: Option<usize>,
}

pub struct Scroller {
    pub id: Option<Id>,
    /// The part of its content that is in view.
    pub view: Rectangle,
}

/// Lists the stops and the scrollers, each in the order in which they are drawn.
#[derive(Default)]
pub struct Survey {
    pub stops: Vec<TabStop>,
    pub scrollers: Vec<Scroller>,
    /// Whether a menu or the like lies over the window.
    pub has_layer: bool,
    regions: Vec<Id>,
    scroller: Option<usize>,
    /// What the widget that is about to be entered adds to those two.
    entering: (Option<Id>, Option<usize>),
    /// Each place where sought words are marked, with the scroller around it.
    matches: Vec<(Rectangle, Option<usize>)>,
    goal: Option<Goal>,
}

/// What is done when a survey has finished.
enum Goal {
    FocusIn(Id),
    /// The matches are counted from the last, and round again.
    ShowMatch(usize),
    /// When the survey comes to the container with this id, it notes its top and its scroller.
    ScrollTo(Id, Option<(f32, usize)>),
}

/// A change to the focus and to one scroller, with the indexes of a [`Survey`].
#[derive(Default)]
pub struct Change {
    /// The stop that gets the focus, and those that lose it.
    focus: Option<(usize, Vec<usize>)>,
    scroll: Option<(usize, f32)>,
    stops_seen: usize,
    scrollers_seen: usize,
}

/// Focuses the first widget inside the container with this id, and scrolls to it.
pub fn focus_in<T: Send + 'static>(region: impl Into<Id>) -> Task<T> {
    reach(Goal::FocusIn(region.into()))
}

/// Scrolls until the container with this id is at the top.
pub fn scroll_to<T: Send + 'static>(region: impl Into<Id>) -> Task<T> {
    reach(Goal::ScrollTo(region.into(), None))
}

/// Scrolls to one of the marked matches, counting from the last.
pub fn show_match<T: Send + 'static>(from_the_end: usize) -> Task<T> {
    reach(Goal::ShowMatch(from_the_end))
}

fn reach<T: Send + 'static>(goal: Goal) -> Task<T> {
    let survey = Survey {
        goal: Some(goal),
        ..Survey::default()
    };
    widget::operate::<()>(survey).discard()
}

/// The toolkit keeps the focus by a widget's place, so what takes another's place would inherit it.
/// Inside this, the focus ends whenever the key changes.
pub fn keyed<'a, Message: 'a>(
    key: u64,
    content: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    wrap(content, Keyed(key))
}

struct Keyed(u64);

impl<Message> Behaviour<Message> for Keyed {
    type State = Option<u64>;

    fn after_layout(&self, last_key: &mut Option<u64>, mut content: Content<'_, '_, Message>) {
        if last_key.replace(self.0) != Some(self.0) {
            content.operate(&mut focusable::unfocus());
        }
    }
}

/// Finds out whether a text field has the focus.
pub fn is_typing() -> Task<bool> {
    widget::operate(Typing(false))
}

impl Survey {
    /// While there is a layer, the keys move only within it. The button that opened it keeps its
    /// focus meanwhile, and so has it again when the layer closes.
    pub fn reachable(&self) -> Vec<usize> {
        let is_reachable =
            |index: &usize| !self.has_layer || self.stops[*index].regions.contains(&LAYER);
        (0..self.stops.len()).filter(is_reachable).collect()
    }

    pub fn focused(&self) -> Option<usize> {
        self.reachable()
            .into_iter()
            .find(|index| self.stops[*index].is_focused)
    }

    pub fn first_in(&self, region: &Id) -> Option<usize> {
        self.reachable()
            .into_iter()
            .find(|index| self.stops[*index].regions.contains(region))
    }

    pub fn focus(&self, index: usize) -> Change {
        let stop = &self.stops[index];
        let scroll = stop.scroller.map(|scroller| {
            let view = self.scrollers[scroller].view;
            let above = stop.bounds.y - MARGIN - view.y;
            let below = stop.bounds.y + stop.bounds.height + MARGIN - (view.y + view.height);
            self.scroll(scroller, below.max(0.).min(above))
        });
        Change {
            focus: Some((index, self.reachable())),
            ..scroll.unwrap_or_default()
        }
    }

    fn centre_match(&self, from_the_end: usize) -> Option<Change> {
        let (area, scroller) = *self.matches.iter().rev().cycle().nth(from_the_end)?;
        let scroller = scroller?;
        Some(self.scroll(
            scroller,
            area.center_y() - self.scrollers[scroller].view.center_y(),
        ))
    }

    pub fn scroll(&self, scroller: usize, down: f32) -> Change {
        // The toolkit counts a list's offset from the end that it is anchored at.
        let is_reversed = self.scrollers[scroller].id == Some(READING_FROM_END);
        let offset = if is_reversed { -down } else { down };
        Change {
            scroll: Some((scroller, offset)),
            ..Change::default()
        }
    }
}

impl Operation for Survey {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation)) {
        let outside = (self.regions.len(), self.scroller);
        let (region, scroller) = std::mem::take(&mut self.entering);
        self.regions.extend(region);
        self.scroller = scroller.or(self.scroller);
        operate(self);
        self.regions.truncate(outside.0);
        self.scroller = outside.1;
    }

    fn container(&mut self, id: Option<&Id>, bounds: Rectangle) {
        if let Some(Goal::ScrollTo(region, place)) = &mut self.goal
            && id == Some(region)
        {
            *place = self.scroller.map(|scroller| (bounds.y, scroller));
        }
        self.has_layer |= id == Some(&LAYER);
        self.entering = (id.cloned(), None);
    }

    fn scrollable(
        &mut self,
        id: Option<&Id>,
        bounds: Rectangle,
        content: Rectangle,
        translation: Vector,
        _: &mut dyn Scrollable,
    ) {
        // One that scrolls only sideways, as a table does, leaves its stops to the one around it.
        if content.height > bounds.height {
            self.entering = (None, Some(self.scrollers.len()));
        }
        self.scrollers.push(Scroller {
            id: id.cloned(),
            view: bounds + translation,
        });
    }

    fn focusable(&mut self, id: Option<&Id>, bounds: Rectangle, state: &mut dyn Focusable) {
        self.stops.push(TabStop {
            bounds,
            is_focused: state.is_focused(),
            takes_text: id != Some(&CONTROL),
            label: None,
            regions: self.regions.clone(),
            scroller: self.scroller,
        });
    }

    fn text(&mut self, _: Option<&Id>, _: Rectangle, words: &str) {
        // An icon is text too.
        if let Some(stop) = self.stops.last_mut()
            && words.contains(char::is_alphanumeric)
        {
            stop.label.get_or_insert_with(|| words.to_lowercase());
        }
    }

    fn custom(&mut self, _: Option<&Id>, bounds: Rectangle, state: &mut dyn Any) {
        if let Some(passage) = state.downcast_ref::<passage::State>() {
            let areas = passage
                .found_areas()
                .map(|area| area + Vector::new(bounds.x, bounds.y));
            for area in areas {
                // Going to a second match in the same row would move nothing.
                if self.matches.last().is_none_or(|(last, _)| last.y != area.y) {
                    self.matches.push((area, self.scroller));
                }
            }
        }
    }

    fn finish(&self) -> Outcome<()> {
        let change = match &self.goal {
            Some(Goal::FocusIn(region)) => self.first_in(region).map(|first| self.focus(first)),
            Some(Goal::ShowMatch(from_the_end)) => self.centre_match(*from_the_end),
            Some(Goal::ScrollTo(_, place)) => place.map(|(top, scroller)| {
                self.scroll(scroller, top - self.scrollers[scroller].view.y)
            }),
            None => None,
        };
        change.map_or(Outcome::None, |change| Outcome::Chain(Box::new(change)))
    }
}

impl Operation for Change {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation)) {
        operate(self);
    }

    fn scrollable(
        &mut self,
        _: Option<&Id>,
        bounds: Rectangle,
        content: Rectangle,
        _: Vector,
        state: &mut dyn Scrollable,
    ) {
        if let Some((scroller, y)) = self.scroll
            && scroller == self.scrollers_seen
        {
            state.scroll_by(AbsoluteOffset { x: 0., y }, bounds, content);
        }
        self.scrollers_seen += 1;
    }

    fn focusable(&mut self, _: Option<&Id>, _: Rectangle, state: &mut dyn Focusable) {
        match &self.focus {
            Some((stop, _)) if *stop == self.stops_seen => state.focus(),
            Some((_, others)) if others.binary_search(&self.stops_seen).is_ok() => state.unfocus(),
            _ => {}
        }
        self.stops_seen += 1;
    }
}

struct Typing(bool);

impl Operation<bool> for Typing {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation<bool>)) {
        operate(self);
    }

    fn focusable(&mut self, id: Option<&Id>, _: Rectangle, state: &mut dyn Focusable) {
        self.0 |= state.is_focused() && id != Some(&CONTROL);
    }

    fn finish(&self) -> Outcome<bool> {
        Outcome::Some(self.0)
    }
}
