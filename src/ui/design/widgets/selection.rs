//! An area in which the person selects and copies text, from one passage across to another.

use std::any::Any;
use std::ops::Range;

use iced::advanced::mouse::click::Kind;
use iced::advanced::widget::operation::Scrollable;
use iced::advanced::widget::{Id, Operation};
use iced::advanced::{clipboard, mouse};
use iced::{Element, Event, Point, Rectangle, Vector, keyboard};
use regex::Regex;

use super::passage::{Position, State as Text};
use super::wrapper::{Behaviour, Content, Input, wrap};

/// Passages that lie further apart than this many pixels are separate paragraphs or cells.
const GAP: f32 = 5.;
const END: Position = (usize::MAX, 0);

/// A passage by its number in the area, and a position in it.
type Spot = (usize, Position);

struct Selecting<'a> {
    sought: Option<&'a Regex>,
}

#[derive(Default)]
struct State {
    /// Where the drag that is under way began.
    anchor: Option<Spot>,
    last_click: Option<mouse::Click>,
    has_selection: bool,
    has_marks: bool,
}

pub fn selectable<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
) -> Element<'a, Message> {
    selectable_marking(content, None)
}

/// Also highlights whatever matches.
pub fn selectable_marking<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    sought: Option<&'a Regex>,
) -> Element<'a, Message> {
    wrap(content, Selecting { sought })
}

/// Visits each passage with its place, which scrolling inside the area may have moved.
struct EachPassage<Visit> {
    visit: Visit,
    scrolled: Vector,
    /// By how much the scroller that is about to be entered is scrolled.
    entering: Vector,
}

impl<Visit: FnMut(Rectangle, &mut Text) + Send> Operation for EachPassage<Visit> {
    fn traverse(&mut self, operate: &mut dyn FnMut(&mut dyn Operation)) {
        let outside = self.scrolled;
        self.scrolled += std::mem::take(&mut self.entering);
        operate(self);
        self.scrolled = outside;
    }

    fn scrollable(
        &mut self,
        _: Option<&Id>,
        _: Rectangle,
        _: Rectangle,
        translation: Vector,
        _: &mut dyn Scrollable,
    ) {
        self.entering = translation;
    }

    fn custom(&mut self, _: Option<&Id>, bounds: Rectangle, state: &mut dyn Any) {
        if let Some(text) = state.downcast_mut() {
            (self.visit)(bounds - self.scrolled, text);
        }
    }
}

/// The area's passages, as they are laid out.
struct Passages<'a, 'b, Message>(Content<'a, 'b, Message>);

impl<Message> Passages<'_, '_, Message> {
    fn each(&mut self, mut visit: impl FnMut(usize, Rectangle, &mut Text) + Send) {
        let mut count = 0;
        let visit = |bounds, text: &mut Text| {
            visit(count, bounds, text);
            count += 1;
        };
        let mut operation = EachPassage {
            visit,
            scrolled: Vector::ZERO,
            entering: Vector::ZERO,
        };
        self.0.operate(&mut operation);
    }

    /// The place in the text that is nearest to this point, by line first.
    fn spot_at(&mut self, point: Point) -> Option<Spot> {
        let mut nearest: Option<((f32, f32), Spot)> = None;
        self.each(|number, bounds, text| {
            let beside =
                |at: f32, start: f32, length: f32| (start - at).max(at - start - length).max(0.);
            let distance = (
                beside(point.y, bounds.y, bounds.height),
                beside(point.x, bounds.x, bounds.width),
            );
            if nearest.is_none_or(|(least, _)| distance < least) {
                nearest = Some((
                    distance,
                    (
                        number,
                        text.position_at(point - (bounds.position() - Point::ORIGIN)),
                    ),
                ));
            }
        });
        nearest.map(|(_, spot)| spot)
    }

    fn select(&mut self, range: Option<Range<Spot>>) {
        self.each(|number, _, text| {
            let range = range
                .as_ref()
                .filter(|range| (range.start.0..=range.end.0).contains(&number));
            let within = |(passage, position): Spot, otherwise| {
                if passage == number {
                    position
                } else {
                    otherwise
                }
            };
            text.selected = range.map(|range| within(range.start, (0, 0))..within(range.end, END));
        });
    }

    /// An order number or an address is one word, and the punctuation around it is none of it.
    fn select_word(&mut self, (passage, (line, byte)): Spot) {
        self.each(|number, _, text| {
            let words = text.lines().nth(line).filter(|_| number == passage);
            let word = words.and_then(|words| {
                let start = words
                    .get(..byte)?
                    .trim_end_matches(|each: char| !each.is_whitespace())
                    .len();
                let whole = words[start..].split(char::is_whitespace).next()?;
                let word = whole.trim_matches(|each| ".,;:!?()[]\"'“”".contains(each));
                let start = start + whole.find(word)?;
                Some((line, start)..(line, start + word.len()))
            });
            text.selected = word;
        });
    }

    fn selected_text(&mut self) -> String {
        let mut copied = String::new();
        let mut last: Option<Rectangle> = None;
        self.each(|_, bounds, text| {
            let Some(Range { start, end }) = text.selected else {
                return;
            };
            copied += last
                .replace(bounds)
                .map_or("", |last| separator(last, bounds, &copied));
            if let Some(words) = &text.copied_as {
                copied += words;
                return;
            }
            let lines = text
                .lines()
                .enumerate()
                .filter(|(line, _)| (start.0..=end.0).contains(line));
            let parts = lines.map(|(line, words)| {
                let words = words
                    .get(..end.1)
                    .filter(|_| line == end.0)
                    .unwrap_or(words);
                words
                    .get(start.1..)
                    .filter(|_| line == start.0)
                    .unwrap_or(words)
            });
            copied += &Vec::from_iter(parts).join("\n");
        });
        copied
    }

    /// A phrase may run through several passages, so it is sought in the whole text.
    fn mark(&mut self, sought: Option<&Regex>) {
        let (whole, line_starts) = self.whole_text();
        let matches = sought
            .into_iter()
            .flat_map(|sought| sought.find_iter(&whole));
        let matches: Vec<_> = matches.map(|found| found.range()).collect();
        let mut line_starts = line_starts.into_iter();
        self.each(|_, _, text| {
            let mut marks = Vec::new();
            for ((line, words), start) in text.lines().enumerate().zip(&mut line_starts) {
                let first = matches.partition_point(|found| found.end <= start);
                let in_line = matches[first..]
                    .iter()
                    .take_while(|found| found.start < start + words.len());
                marks.extend(in_line.map(|found| {
                    (line, found.start.saturating_sub(start))..(line, found.end - start)
                }));
            }
            text.found = marks;
        });
    }

    /// Also gives the byte at which each line of each passage starts in it.
    fn whole_text(&mut self) -> (String, Vec<usize>) {
        let mut whole = String::new();
        let mut line_starts = Vec::new();
        let mut last: Option<Rectangle> = None;
        self.each(|_, bounds, text| {
            whole += last
                .replace(bounds)
                .map_or("", |last| separator(last, bounds, &whole));
            for (line, words) in text.lines().enumerate() {
                if line > 0 {
                    whole.push('\n');
                }
                line_starts.push(whole.len());
                whole += words;
            }
        });
        (whole, line_starts)
    }
}

/// A paragraph with chips is a row of single words, which join without a line end where they wrap.
fn separator(last: Rectangle, next: Rectangle, copied: &str) -> &'static str {
    let below = next.y - (last.y + last.height);
    if below < -1. {
        let is_joined = next.x - (last.x + last.width) < GAP || copied.ends_with(' ');
        if is_joined { "" } else { "\t" }
    } else if below < GAP && copied.ends_with(' ') {
        ""
    } else {
        "\n"
    }
}

impl<Message> Behaviour<Message> for Selecting<'_> {
    type State = State;

    fn after_layout(&self, state: &mut State, content: Content<'_, '_, Message>) {
        if std::mem::replace(&mut state.has_marks, self.sought.is_some()) || state.has_marks {
            Passages(content).mark(self.sought);
        }
    }

    fn after_event(
        &self,
        state: &mut State,
        content: Content<'_, '_, Message>,
        input: Input<'_, '_, Message>,
    ) {
        let Input {
            event,
            cursor,
            clipboard,
            shell,
        } = input;
        let bounds = content.bounds();
        let mut passages = Passages(content);
        match event {
            Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Left)) => {
                if std::mem::take(&mut state.has_selection) {
                    passages.select(None);
                    shell.request_redraw();
                }
                let point = cursor
                    .position_over(bounds)
                    .filter(|_| !shell.is_event_captured());
                if let Some(point) = point
                    && let Some(spot) = passages.spot_at(point)
                {
                    let click = mouse::Click::new(point, mouse::Button::Left, state.last_click);
                    match click.kind() {
                        Kind::Single => state.anchor = Some(spot),
                        Kind::Double => passages.select_word(spot),
                        Kind::Triple => passages.select(Some((spot.0, (0, 0))..(spot.0, END))),
                    }
                    state.last_click = Some(click);
                    state.has_selection = state.anchor.is_none();
                    shell.request_redraw();
                }
            }
            Event::Mouse(mouse::Event::CursorMoved { .. }) => {
                if let Some(anchor) = state.anchor
                    && let Some(head) = cursor
                        .land()
                        .position()
                        .and_then(|point| passages.spot_at(point))
                {
                    passages.select(Some(anchor.min(head)..anchor.max(head)));
                    state.has_selection = anchor != head;
                    shell.request_redraw();
                }
            }
            Event::Mouse(mouse::Event::ButtonReleased(mouse::Button::Left)) => state.anchor = None,
            Event::Keyboard(keyboard::Event::KeyPressed {
                key,
                physical_key,
                modifiers,
                ..
            }) if state.has_selection
                && modifiers.command()
                && key.to_latin(*physical_key) == Some('c') =>
            {
                clipboard.write(clipboard::Kind::Standard, passages.selected_text());
                shell.capture_event();
            }
            _ => {}
        }
    }
}
