//! Styled text that can be selected. The toolkit's own text cannot.

use std::ops::Range;

use iced::advanced::graphics::text::Paragraph;
use iced::advanced::text::{self, Paragraph as _, Span};
use iced::advanced::widget::operation::Focusable;
use iced::advanced::widget::{self, Operation, Tree, tree};
use iced::advanced::{Clipboard, Layout, Renderer as _, Shell, Widget, layout, renderer};
use iced::widget::text::{IntoFragment, LineHeight, Wrapping};
use iced::{
    Background, Element, Event, Font, Length, Point, Rectangle, Renderer, Size, Theme, Vector,
    border, mouse,
};

use super::control::{CONTROL, draw_focus, is_a_press, plain_key};
use crate::ui::design::style::{TEXT, Tone};
use crate::ui::design::theme::{self, NORMAL, tokens};

const LINE_HEIGHT: f32 = 1.5;
/// A press that moves further than this many pixels is a drag, and opens no link.
const CLICK_SLOP: f32 = 4.;

/// It is selected only inside [`super::selectable`].
pub struct Passage<'a, Message> {
    spans: Vec<Span<'a, String>>,
    size: f32,
    font: Font,
    tone: Tone,
    on_link: Option<fn(String) -> Message>,
    copied_as: Option<String>,
}

/// A line of the text, and a byte in that line.
pub type Position = (usize, usize);

#[derive(Default)]
pub struct State {
    spans: Vec<Span<'static, String>>,
    paragraph: Paragraph,
    pressed_at: Option<Point>,
    /// The index of the span whose link has the keyboard's focus.
    focused_link: Option<usize>,
    pub copied_as: Option<String>,
    pub selected: Option<Range<Position>>,
    pub found: Vec<Range<Position>>,
}

pub fn passage<'a, Message>(words: impl IntoFragment<'a>) -> Passage<'a, Message> {
    Passage::of_spans(vec![Span::new(words)])
}

impl<'a, Message> Passage<'a, Message> {
    pub fn of_spans(spans: Vec<Span<'a, String>>) -> Self {
        Self {
            spans,
            size: NORMAL,
            font: theme::BODY,
            tone: TEXT,
            on_link: None,
            copied_as: None,
        }
    }

    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub fn font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn on_link(self, on_link: fn(String) -> Message) -> Self {
        Self {
            on_link: Some(on_link),
            ..self
        }
    }

    /// A mark such as a list's bullet is copied as other text than it shows.
    pub fn copied_as(self, words: String) -> Self {
        Self {
            copied_as: Some(words),
            ..self
        }
    }

    fn text<Content>(&self, content: Content, bounds: Size) -> text::Text<Content> {
        text::Text {
            content,
            bounds,
            size: self.size.into(),
            line_height: LineHeight::Relative(LINE_HEIGHT),
            font: self.font,
            align_x: text::Alignment::Default,
            align_y: iced::Top,
            shaping: text::Shaping::Advanced,
            wrapping: Wrapping::WordOrGlyph,
        }
    }

    fn link_at(&self, state: &State, point: Point) -> Option<&String> {
        self.spans
            .get(state.paragraph.hit_span(point)?)?
            .link
            .as_ref()
    }
}

impl State {
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.paragraph.buffer().lines.iter().map(|line| line.text())
    }

    pub fn position_at(&self, point: Point) -> Position {
        let cursor = self.paragraph.buffer().hit(point.x, point.y);
        cursor.map_or((0, 0), |cursor| (cursor.line, cursor.index))
    }

    pub fn found_areas(&self) -> impl Iterator<Item = Rectangle> {
        self.found.iter().flat_map(|range| self.areas_of(range))
    }

    fn areas_of(&self, range: &Range<Position>) -> impl Iterator<Item = Rectangle> {
        let (start, end) = (range.start, range.end);
        self.paragraph
            .buffer()
            .layout_runs()
            .filter_map(move |run| {
                let glyphs = run
                    .glyphs
                    .iter()
                    .filter(|glyph| (start..end).contains(&(run.line_i, glyph.start)));
                let areas = glyphs.map(|glyph| {
                    Rectangle::new(
                        Point::new(glyph.x, run.line_top),
                        Size::new(glyph.w, run.line_height),
                    )
                });
                areas.reduce(|all, next| all.union(&next))
            })
    }
}

fn words_of(spans: &[Span<'_, String>]) -> String {
    spans.iter().map(|span| span.text.as_ref()).collect()
}

struct LinkFocus<'a> {
    span: usize,
    focused: &'a mut Option<usize>,
}

impl Focusable for LinkFocus<'_> {
    fn is_focused(&self) -> bool {
        *self.focused == Some(self.span)
    }

    fn focus(&mut self) {
        *self.focused = Some(self.span);
    }

    fn unfocus(&mut self) {
        self.focused.take_if(|focused| *focused == self.span);
    }
}

impl<Message> Widget<Message, Theme, Renderer> for Passage<'_, Message> {
    fn size(&self) -> Size<Length> {
        Size::new(Length::Shrink, Length::Shrink)
    }

    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(State::default())
    }

    fn layout(&mut self, tree: &mut Tree, _: &Renderer, limits: &layout::Limits) -> layout::Node {
        let state = tree.state.downcast_mut::<State>();
        state.copied_as.clone_from(&self.copied_as);
        layout::sized(limits, Length::Shrink, Length::Shrink, |limits| {
            let bounds = limits.max();
            let difference = state.paragraph.compare(self.text((), bounds));
            if state.spans != self.spans || difference == text::Difference::Shape {
                state.paragraph = Paragraph::with_spans(self.text(&self.spans[..], bounds));
                // The selection outlasts new colours, and more of a reply.
                if !words_of(&self.spans).starts_with(&words_of(&state.spans)) {
                    state.selected = None;
                }
                state.spans = self.spans.iter().cloned().map(Span::to_static).collect();
            } else if difference == text::Difference::Bounds {
                state.paragraph.resize(bounds);
            }
            state.paragraph.min_bounds()
        })
    }

    fn operate(
        &mut self,
        tree: &mut Tree,
        layout: Layout<'_>,
        _: &Renderer,
        operation: &mut dyn Operation,
    ) {
        operation.text(None, layout.bounds(), &words_of(&self.spans));
        let state = tree.state.downcast_mut::<State>();
        for span in (0..self.spans.len()).filter(|span| self.spans[*span].link.is_some()) {
            let mut link = LinkFocus {
                span,
                focused: &mut state.focused_link,
            };
            operation.focusable(Some(&CONTROL), layout.bounds(), &mut link);
        }
        operation.custom(None, layout.bounds(), state);
    }

    fn update(
        &mut self,
        tree: &mut Tree,
        event: &Event,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        _: &Renderer,
        _: &mut dyn Clipboard,
        shell: &mut Shell<'_, Message>,
        _: &Rectangle,
    ) {
        let state = tree.state.downcast_mut::<State>();
        let point = cursor.position_in(layout.bounds());
        match event {
            Event::Mouse(mouse::Event::ButtonPressed(mouse::Button::Left)) => {
                state.pressed_at = point;
                if state.focused_link.take().is_some() {
                    shell.request_redraw();
                }
            }
            _ if plain_key(event).is_some_and(is_a_press) && !shell.is_event_captured() => {
                let link = state
                    .focused_link
                    .and_then(|span| self.spans.get(span)?.link.clone());
                if let (Some(link), Some(on_link)) = (link, self.on_link) {
                    shell.publish(on_link(link));
                    shell.capture_event();
                }
            }
            Event::Mouse(mouse::Event::ButtonReleased(mouse::Button::Left)) => {
                if let (Some(from), Some(to), Some(on_link)) =
                    (state.pressed_at.take(), point, self.on_link)
                    && from.distance(to) < CLICK_SLOP
                    && let Some(link) = self.link_at(state, to)
                {
                    shell.publish(on_link(link.clone()));
                }
            }
            _ => {}
        }
    }

    fn mouse_interaction(
        &self,
        tree: &Tree,
        layout: Layout<'_>,
        cursor: mouse::Cursor,
        _: &Rectangle,
        _: &Renderer,
    ) -> mouse::Interaction {
        match cursor.position_in(layout.bounds()) {
            Some(point) if self.link_at(tree.state.downcast_ref(), point).is_some() => {
                mouse::Interaction::Pointer
            }
            Some(_) => mouse::Interaction::Text,
            None => mouse::Interaction::None,
        }
    }

    fn draw(
        &self,
        tree: &Tree,
        renderer: &mut Renderer,
        theme: &Theme,
        style: &renderer::Style,
        layout: Layout<'_>,
        _: mouse::Cursor,
        viewport: &Rectangle,
    ) {
        if !layout.bounds().intersects(viewport) {
            return;
        }
        let (state, tokens) = (tree.state.downcast_ref::<State>(), tokens(theme));
        let color = (self.tone)(tokens);
        let mut fill = |area: Rectangle, background: Background| {
            let bounds = area + (layout.position() - Point::ORIGIN);
            renderer.fill_quad(
                renderer::Quad {
                    bounds,
                    border: border::rounded(2),
                    ..renderer::Quad::default()
                },
                background,
            );
        };
        for (index, span) in self
            .spans
            .iter()
            .enumerate()
            .filter(|(_, span)| span.highlight.is_some() || span.strikethrough)
        {
            for area in state.paragraph.span_bounds(index) {
                if let Some(highlight) = span.highlight {
                    fill(area, highlight.background);
                }
                if span.strikethrough {
                    fill(
                        Rectangle { height: 1., ..area } + Vector::new(0., area.height / 2.),
                        color.into(),
                    );
                }
            }
        }
        for area in state.found_areas() {
            fill(area, tokens.warning.scale_alpha(0.35).into());
        }
        for area in state
            .selected
            .iter()
            .flat_map(|range| state.areas_of(range))
        {
            fill(area, tokens.accent.scale_alpha(0.3).into());
        }
        for area in state
            .focused_link
            .iter()
            .flat_map(|span| state.paragraph.span_bounds(*span))
        {
            draw_focus(area + (layout.position() - Point::ORIGIN), renderer, theme);
        }
        let text_style = widget::text::Style { color: Some(color) };
        widget::text::draw(
            renderer,
            style,
            layout.bounds(),
            &state.paragraph,
            text_style,
            viewport,
        );
    }
}

impl<'a, Message: 'a> From<Passage<'a, Message>> for Element<'a, Message> {
    fn from(passage: Passage<'a, Message>) -> Self {
        Self::new(passage)
    }
}
