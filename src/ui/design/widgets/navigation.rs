//! The keys that move the focus and scroll. They are handled among the widgets and not as
//! messages, so that letters which follow Tab at once reach the next field.

use std::time::{Duration, Instant};

use iced::advanced::widget::Id;
use iced::keyboard::key::Named;
use iced::keyboard::{self, Key};
use iced::{Element, Event};

use super::focus::{Change, Survey};
use super::layout::{READING, READING_FROM_END};
use super::wrapper::{Behaviour, Content, Input, wrap};

/// With nothing focused, Tab goes to the container with the first of these ids.
pub const CARD: Id = Id::new("the card");
pub const SCREEN: Id = Id::new("the screen");
/// Within a container that has this id, Up and Down move the focus.
pub const LIST: Id = Id::new("a list");

const LINE: f32 = 48.;
const SHARE_OF_A_PAGE: f32 = 0.85;
/// Letters that are typed within this time of each other spell one item's name.
const SPELLING_PAUSE: Duration = Duration::from_secs(1);

struct Navigation {
    has_shortcuts: bool,
}

/// What has been typed to find an item in a menu.
#[derive(Default)]
struct Spelling {
    letters: String,
    last_key: Option<Instant>,
}

/// This goes around a whole window. Without `has_shortcuts`, its widgets get those keys too.
pub fn navigable<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    has_shortcuts: bool,
) -> Element<'a, Message> {
    wrap(content, Navigation { has_shortcuts })
}

impl<Message> Behaviour<Message> for Navigation {
    type State = Spelling;

    fn withholds(&self, spelling: &Spelling, event: &Event) -> bool {
        let Event::Keyboard(keyboard::Event::KeyPressed {
            key,
            physical_key,
            modifiers,
            repeat,
            ..
        }) = event
        else {
            return false;
        };
        match key {
            // A Return that is held would submit whichever field the first one has focused.
            Key::Named(Named::Enter) => *repeat && modifiers.is_empty(),
            Key::Named(Named::Space) => spelling.is_under_way(),
            // A text field would take the app's shortcuts for text. Windows reports AltGr as Control and Alt.
            Key::Character(_) if self.has_shortcuts && modifiers.command() && !modifiers.alt() => {
                !key.to_latin(*physical_key)
                    .is_some_and(|letter| "acvx".contains(letter))
            }
            _ => false,
        }
    }

    fn after_event(
        &self,
        spelling: &mut Spelling,
        mut content: Content<'_, '_, Message>,
        input: Input<'_, '_, Message>,
    ) {
        let Event::Keyboard(keyboard::Event::KeyPressed {
            modified_key,
            modifiers,
            ..
        }) = input.event
        else {
            return;
        };
        if !matches!(
            modified_key,
            Key::Character(_) | Key::Named(Named::Space | Named::Shift)
        ) {
            spelling.last_key = None;
        }
        if input.shell.is_event_captured() || modifiers.command() || modifiers.alt() {
            return;
        }
        let mut survey = Survey::default();
        content.operate(&mut survey);
        let change = match modified_key {
            Key::Named(Named::Tab) => {
                neighbour(&survey, modifiers.shift()).map(|stop| survey.focus(stop))
            }
            Key::Named(Named::Space) if spelling.is_under_way() => {
                spelling.find(&survey, " ").map(|stop| survey.focus(stop))
            }
            Key::Named(key) if survey.has_layer => {
                move_in_layer(&survey, *key).map(|stop| survey.focus(stop))
            }
            Key::Character(letter) if survey.has_layer => spelling
                .find(&survey, letter)
                .map(|stop| survey.focus(stop)),
            Key::Named(key @ (Named::ArrowUp | Named::ArrowDown)) if is_in_a_list(&survey) => {
                neighbour(&survey, *key == Named::ArrowUp).map(|stop| survey.focus(stop))
            }
            Key::Named(key) => scroll(&survey, *key),
            _ => None,
        };
        if let Some(mut change) = change {
            content.operate(&mut change);
            input.shell.capture_event();
            input.shell.request_redraw();
        }
    }
}

fn is_in_a_list(survey: &Survey) -> bool {
    survey
        .focused()
        .is_some_and(|stop| survey.stops[stop].regions.contains(&LIST))
}

fn neighbour(survey: &Survey, backwards: bool) -> Option<usize> {
    let mut stops = survey.reachable();
    if backwards {
        stops.reverse();
    }
    let next = match survey.focused() {
        Some(focused) => stops
            .iter()
            .skip_while(|stop| **stop != focused)
            .nth(1)
            .copied(),
        None if backwards => None,
        None => survey.first_in(&CARD).or(survey.first_in(&SCREEN)),
    };
    next.or(stops.first().copied())
}

fn move_in_layer(survey: &Survey, key: Named) -> Option<usize> {
    let focused = survey.focused();
    if focused.is_some_and(|stop| survey.stops[stop].takes_text) {
        return None;
    }
    match (key, focused) {
        (Named::ArrowDown, Some(from)) => nearest(survey, from, 1.),
        (Named::ArrowUp, Some(from)) => nearest(survey, from, -1.),
        (Named::ArrowDown | Named::ArrowRight, _) => neighbour(survey, false),
        (Named::ArrowUp | Named::ArrowLeft, _) => neighbour(survey, true),
        (Named::Home, _) => survey.reachable().first().copied(),
        (Named::End, _) => survey.reachable().last().copied(),
        _ => None,
    }
}

/// The nearest stop in the next row. `way` is 1 for down and -1 for up.
fn nearest(survey: &Survey, from: usize, way: f32) -> Option<usize> {
    let start = survey.stops[from].bounds;
    let with_distance = |stop: usize| {
        let apart = survey.stops[stop].bounds.center() - start.center();
        let is_that_way = apart.y * way > start.height / 2.;
        is_that_way.then_some(((apart.y.abs() as u32, apart.x.abs() as u32), stop))
    };
    let (_, stop) = survey
        .reachable()
        .into_iter()
        .filter_map(with_distance)
        .min()?;
    Some(stop)
}

fn scroll(survey: &Survey, key: Named) -> Option<Change> {
    let ids = [Some(READING), Some(READING_FROM_END)];
    let list = survey
        .scrollers
        .iter()
        .position(|scroller| ids.contains(&scroller.id))?;
    let page = survey.scrollers[list].view.height * SHARE_OF_A_PAGE;
    let down = match key {
        Named::ArrowDown => LINE,
        Named::ArrowUp => -LINE,
        Named::PageDown => page,
        Named::PageUp => -page,
        Named::End => f32::MAX,
        Named::Home => f32::MIN,
        _ => return None,
    };
    Some(survey.scroll(list, down))
}

impl Spelling {
    fn is_under_way(&self) -> bool {
        self.last_key
            .is_some_and(|last| last.elapsed() < SPELLING_PAUSE)
    }

    /// A first letter goes on to the next item that starts with it.
    fn find(&mut self, survey: &Survey, letter: &str) -> Option<usize> {
        let letter = letter.to_lowercase();
        if !self.is_under_way() || self.letters == letter {
            self.letters.clear();
        }
        let skipped = usize::from(self.letters.is_empty());
        self.letters += &letter;
        self.last_key = Some(Instant::now());

        let from = survey.focused().map_or(0, |focused| focused + skipped);
        let fits = |stop: &usize| {
            survey.stops[*stop]
                .label
                .as_ref()
                .is_some_and(|label| label.starts_with(&self.letters))
        };
        survey
            .reachable()
            .into_iter()
            .filter(fits)
            .min_by_key(|stop| *stop < from)
    }
}
