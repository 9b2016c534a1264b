//! An area in which the person selects and copies text, from one passage across to another.

use std::any::Any;
use std::ops::Range;

use iced::advanced::mouse::click::Kind;
use iced::advanced::widget::operation::Scrollable;
use iced::advanced::widget::{Id, Operation, Tree, tree};
use iced::advanced::{
    Clipboard, Layout, Shell, Widget, clipboard, layout, mouse, overlay, renderer,
};
use iced::{Element, Event, Length, Point, Rectangle, Renderer, Size, Theme, Vector, keyboard};
use regex::Regex;

use super::passage::{Position, State as Text};

/// Passages that lie further apart than this many pixels are separate paragraphs or cells.
const GAP: f32 = 5.;
const END: Position = (usize::MAX, 0);

/// A passage by its number in the area, and a position in it.
type Spot = (usize, Position);

pub struct Selectable<'a, Message> {
    content: Element<'a, Message>,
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

pub fn selectable<'a, Message>(
    content: impl Into<Element<'a, Message>>,
) -> Selectable<'a, Message> {
    Selectable {
        content: content.into(),
        sought: None,
    }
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
struct Passages<'a, 'b, Message> {
    content: &'a mut Element<'b, Message>,
    tree: &'a mut Tree,
    layout: Layout<'a>,
    renderer: &'a Renderer,
}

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
        self.content
            .as_widget_mut()
            .operate(self.tree, self.layout, self.renderer, &mut operation);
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

    fn mark(&mut self, sought: Option<&Regex>) {
        self.each(|_, _, text| {
            let in_line = |(line, words)| {
                let matches = sought
                    .into_iter()
                    .flat_map(move |sought| sought.find_iter(words));
                matches.map(move |found| (line, found.start())..(line, found.end()))
            };
            text.found = text.lines().enumerate().flat_map(in_line).collect();
        });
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

impl<'a, Message> Selectable<'a, Message> {
    /// Highlights whatever matches.
    pub fn marking(self, sought: Option<&'a Regex>) -> Self {
        Self { sought, ..self }
    }
}

impl<Message> Widget<Message, Theme, Renderer> for Selectable<'_, Message> {
    fn size(&self) -> Size<Length> {
        self.content.as_widget().size()
    }

    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(State::default())
    }

    fn children(&self) -> Vec<Tree> {
        vec![Tree::new(&self.content)]
    }

    fn diff(&self, tree: &mut Tree) {
        tree.diff_children(std::slice::from_ref(&self.content));
    }

    fn layout(
        &mut self,
        tree: &mut Tree,
        renderer: &Renderer,
        limits: &layout::Limits,
    ) -> layout::Node {
        let (state, tree) = (tree.state.downcast_mut::<State>(), &mut tree.children[0]);
        let node = self.content.as_widget_mut().layout(tree, renderer, limits);
        if std::mem::replace(&mut state.has_marks, self.sought.is_some()) || state.has_marks {
            Passages {
                content: &mut self.content,
                tree,
                layout: Layout::new(&node),
                renderer,
            }
            .mark(self.sought);
        }
        node
    }

    fn update(
        &mut self,
        tree: &mut Tree,
        event: &Event,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        renderer: &Renderer,
        clipboard: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
        viewport: &Rectangle,
    ) {
        let (state, tree) = (tree.state.downcast_mut::<State>(), &mut tree.children[0]);
        self.content.as_widget_mut().update(
            tree, event, layout, cursor, renderer, clipboard, shell, viewport,
        );
        let mut passages = Passages {
            content: &mut self.content,
            tree,
            layout,
            renderer,
        };
        match event {
            Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Left)) => {
                if std::mem::take(&mut state.has_selection) {
                    passages.select(None);
                    shell.request_redraw();
                }
                let point = cursor
                    .position_over(layout.bounds())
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

    fn operate(
        &mut self,
        tree: &mut Tree,
        layout: Layout<'_>,
        renderer: &Renderer,
        operation: &mut dyn Operation,
    ) {
        self.content
            .as_widget_mut()
            .operate(&mut tree.children[0], layout, renderer, operation);
    }

    fn mouse_interaction(
        &self,
        tree: &Tree,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        viewport: &Rectangle,
        renderer: &Renderer,
    ) -> mouse::Interaction {
        self.content.as_widget().mouse_interaction(
            &tree.children[0],
            layout,
            cursor,
            viewport,
            renderer,
        )
    }

    fn draw(
        &self,
        tree: &Tree,
        renderer: &mut Renderer,
        theme: &Theme,
        style: &renderer::Style,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        viewport: &Rectangle,
    ) {
        self.content.as_widget().draw(
            &tree.children[0],
            renderer,
            theme,
            style,
            layout,
            cursor,
            viewport,
        );
    }

    fn overlay<'b>(
        &'b mut self,
        tree: &'b mut Tree,
        layout: Layout<'b>,
        renderer: &Renderer,
        viewport: &Rectangle,
        translation: Vector,
    ) -> Option<overlay::Element<'b, Message, Theme, Renderer>> {
        self.content.as_widget_mut().overlay(
            &mut tree.children[0],
            layout,
            renderer,
            viewport,
            translation,
        )
    }
}

impl<'a, Message: 'a> From<Selectable<'a, Message>> for Element<'a, Message> {
    fn from(area: Selectable<'a, Message>) -> Self {
        Self::new(area)
    }
}
