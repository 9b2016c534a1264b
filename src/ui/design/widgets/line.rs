//! Text that stays on one line, and ends in an ellipsis where there is no room.

use iced::advanced::text::paragraph::Plain;
use iced::advanced::text::{self, Paragraph, Wrapping};
use iced::advanced::widget::{self, Operation, Tree, tree};
use iced::advanced::{Layout, Widget, layout, mouse, renderer};
use iced::{Element, Fill, Font, Length, Point, Rectangle, Renderer, Size, Theme};

use crate::ui::design::style::{MUTED, TEXT, Tone};
use crate::ui::design::theme::{BODY, NORMAL, SMALL, STRONG, tokens};

/// No line has room for more characters than this, so the rest is not even measured.
const LONGEST: usize = 400;

type Measured = Plain<<Renderer as text::Renderer>::Paragraph>;

pub struct Line {
    words: String,
    size: f32,
    font: Font,
    tone: Tone,
}

#[derive(Default)]
struct State {
    whole: Measured,
    /// This is drawn instead while the whole does not fit.
    shortened: Option<Measured>,
}

pub fn line(words: impl AsRef<str>) -> Line {
    let words = words
        .as_ref()
        .chars()
        .take(LONGEST)
        .map(|letter| if letter.is_control() { ' ' } else { letter });
    Line {
        words: words.collect(),
        size: NORMAL,
        font: BODY,
        tone: TEXT,
    }
}

impl Line {
    pub fn small(self) -> Self {
        self.size(SMALL).toned(MUTED)
    }

    pub fn strong(self) -> Self {
        Self {
            font: STRONG,
            ..self
        }
    }

    pub fn size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    /// Gives as many of the words as fit into this width with an ellipsis after them.
    fn shortened(&self, whole: &Measured, width: f32) -> String {
        let ellipsis_width = 1.5 * self.size;
        let edge = Point::new((width - ellipsis_width).max(0.), self.size / 2.);
        let end = whole.raw().hit_test(edge).map_or(0, text::Hit::cursor);
        let kept = &self.words[..self.words.floor_char_boundary(end)];
        format!("{}…", kept.trim_end())
    }

    fn text<'a>(&self, content: &'a str) -> text::Text<&'a str> {
        text::Text {
            content,
            bounds: Size::INFINITE,
            size: self.size.into(),
            line_height: text::LineHeight::default(),
            font: self.font,
            align_x: text::Alignment::Left,
            align_y: iced::Top,
            shaping: text::Shaping::default(),
            wrapping: Wrapping::None,
        }
    }
}

impl<Message> Widget<Message, Theme, Renderer> for Line {
    fn size(&self) -> Size<Length> {
        Size::new(Fill, Length::Shrink)
    }

    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(State::default())
    }

    fn layout(&mut self, tree: &mut Tree, _: &Renderer, limits: &layout::Limits) -> layout::Node {
        let state = tree.state.downcast_mut::<State>();
        let room = limits.max().width;
        state.whole.update(self.text(&self.words));
        if state.whole.min_width() <= room {
            state.shortened = None;
        } else {
            let words = self.shortened(&state.whole, room);
            state
                .shortened
                .get_or_insert_default()
                .update(self.text(&words));
        }

        let height = text::LineHeight::default().to_absolute(self.size.into()).0;
        let natural = Size::new(state.whole.min_width(), height);
        layout::Node::new(limits.resolve(Fill, Length::Shrink, natural))
    }

    fn operate(
        &mut self,
        _: &mut Tree,
        layout: Layout<'_>,
        _: &Renderer,
        operation: &mut dyn Operation,
    ) {
        operation.text(None, layout.bounds(), &self.words);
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
        let Some(clip) = layout.bounds().expand([2., 0.]).intersection(viewport) else {
            return;
        };
        let state = tree.state.downcast_ref::<State>();
        let paragraph = state.shortened.as_ref().unwrap_or(&state.whole).raw();
        let text_style = widget::text::Style {
            color: Some((self.tone)(tokens(theme))),
        };
        widget::text::draw(
            renderer,
            style,
            layout.bounds(),
            paragraph,
            text_style,
            &clip,
        );
    }
}

impl<Message> From<Line> for Element<'_, Message> {
    fn from(line: Line) -> Self {
        Self::new(line)
    }
}
