//! From an action to the events that make it up.

use errand_platform::input::{Button, Event, Point};
use unicode_segmentation::UnicodeSegmentation;

use crate::keys::{Key, Shortcut};

/// Apps start a drag only after several moves.
const DRAG_MOVES: i32 = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ScrollDirection {
    Up,
    Down,
    Left,
    Right,
}

impl ScrollDirection {
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

pub fn click(at: Point, button: Button, count: u8, held: &[Key]) -> Vec<Event> {
    let presses = (1..=count).flat_map(|count| {
        [
            Event::ButtonDown(button, count),
            Event::ButtonUp(button, count),
        ]
    });
    [Event::Move(at)]
        .into_iter()
        .chain(holding(held, presses))
        .collect()
}

pub fn drag(from: Point, to: Point, held: &[Key]) -> Vec<Event> {
    let along = |step: i32| Point {
        x: from.x + (to.x - from.x) * step / DRAG_MOVES,
        y: from.y + (to.y - from.y) * step / DRAG_MOVES,
    };
    let moves = (1..=DRAG_MOVES).map(along).map(Event::Move);
    let dragging = [Event::ButtonDown(Button::Left, 1)]
        .into_iter()
        .chain(moves)
        .chain([Event::ButtonUp(Button::Left, 1)]);
    [Event::Move(from)]
        .into_iter()
        .chain(holding(held, dragging))
        .collect()
}

pub fn scroll(at: Point, direction: ScrollDirection, notches: usize) -> Vec<Event> {
    let (right, down) = match direction {
        ScrollDirection::Up => (0, -1),
        ScrollDirection::Down => (0, 1),
        ScrollDirection::Left => (-1, 0),
        ScrollDirection::Right => (1, 0),
    };
    [Event::Move(at)]
        .into_iter()
        .chain(std::iter::repeat_n(Event::Scroll { right, down }, notches))
        .collect()
}

pub fn press(Shortcut { held, key }: &Shortcut) -> Vec<Event> {
    match key {
        // Alone, a character is meant as itself, whichever key gives it.
        Key::Character(character) if held.is_empty() => vec![Event::Type(character.to_string())],
        _ => holding(held, [Event::KeyDown(*key), Event::KeyUp(*key)]).collect(),
    }
}

/// Gives the events for each grapheme, and how many characters it has. A control character that is
/// neither a line end nor a tab has no key, so it gets no events.
pub fn typing(text: &str) -> impl Iterator<Item = (Vec<Event>, usize)> {
    text.graphemes(true).map(|grapheme| {
        let events = match grapheme {
            "\n" | "\r\n" | "\r" => press(&Key::Enter.into()),
            "\t" => press(&Key::Tab.into()),
            _ if grapheme.starts_with(char::is_control) => Vec::new(),
            _ => vec![Event::Type(grapheme.into())],
        };
        (events, grapheme.chars().count())
    })
}

/// What undoes an event, if it leaves something held.
pub fn release_of(event: &Event) -> Option<Event> {
    match event {
        Event::ButtonDown(button, count) => Some(Event::ButtonUp(*button, *count)),
        Event::KeyDown(key) => Some(Event::KeyUp(*key)),
        _ => None,
    }
}

/// Presses these keys before the events, and releases them in reverse afterwards.
fn holding(held: &[Key], events: impl IntoIterator<Item = Event>) -> impl Iterator<Item = Event> {
    held.iter()
        .copied()
        .map(Event::KeyDown)
        .chain(events)
        .chain(held.iter().rev().copied().map(Event::KeyUp))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modifiers_go_down_first_and_come_up_in_reverse() {
        let events = [
            Event::KeyDown(Key::Meta),
            Event::KeyDown(Key::Shift),
            Event::KeyDown(Key::Character('t')),
            Event::KeyUp(Key::Character('t')),
            Event::KeyUp(Key::Shift),
            Event::KeyUp(Key::Meta),
        ];
        assert_eq!(press(&"Cmd+Shift+T".parse().unwrap()), events);
    }

    #[test]
    fn each_click_of_a_series_has_its_number() {
        let counts: Vec<_> = click(Point::default(), Button::Left, 3, &[])
            .iter()
            .filter_map(release_of)
            .collect();
        assert_eq!(
            counts,
            [1, 2, 3].map(|count| Event::ButtonUp(Button::Left, count))
        );
    }

    #[test]
    fn a_drag_ends_exactly_at_its_goal() {
        let goal = Point { x: -1_907, y: 13 };
        assert!(
            drag(Point { x: 5, y: 900 }, goal, &[])
                .ends_with(&[Event::Move(goal), Event::ButtonUp(Button::Left, 1)])
        );
    }

    #[test]
    fn text_goes_by_graphemes_and_any_line_end_is_one_enter() {
        let typed: Vec<_> = typing("👩‍🌾\r\n\u{1b}").collect();
        assert_eq!(
            typed,
            [
                (vec![Event::Type("👩‍🌾".into())], 3),
                (press(&Key::Enter.into()), 2),
                (vec![], 1)
            ]
        );
    }
}
