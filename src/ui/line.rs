//! Text that stays on one line, and ends in an ellipsis where there is no room.

use iced::advanced::text::paragraph::Plain;
use iced::advanced::text::{self, Paragraph, Wrapping};
use iced::advanced::widget::{self, Operation, Tree, tree};
use iced::advanced::{Layout, Widget, layout, mouse, renderer};
use iced::{Element, Fill, Font, Length, Point, Rectangle, Renderer, Size, Theme};

use super::style::{MUTED, TEXT, Tone};
use super::theme::{BODY, NORMAL, SMALL, STRONG, tokens};

const LONGEST: usize = 400;

pub struct Line {
    words: String,
    size: f32,
    font: Font,
    tone: Tone,
}

#[derive(Default)]
struct State {
    whole: Plain<<Renderer as text::Renderer>::Paragraph>,
    cut: Option<Plain<<Renderer as text::Renderer>::Paragraph>>,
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
        let (State { whole, cut }, room) = (tree.state.downcast_mut(), limits.max().width);
        whole.update(self.text(&self.words));
        if whole.min_width() <= room {
            *cut = None;
        } else {
            let end = whole
                .raw()
                .hit_test(Point::new((room - 1.5 * self.size).max(0.), self.size / 2.));
            let kept = &self.words[..self
                .words
                .floor_char_boundary(end.map_or(0, text::Hit::cursor))];
            cut.get_or_insert_default()
                .update(self.text(&format!("{}…", kept.trim_end())));
        }
        let height = text::LineHeight::default().to_absolute(self.size.into()).0;
        layout::Node::new(limits.resolve(
            Fill,
            Length::Shrink,
            Size::new(whole.min_width(), height),
        ))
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
        let (State { whole, cut }, color) =
            (tree.state.downcast_ref(), Some((self.tone)(tokens(theme))));
        if let Some(clip) = layout.bounds().expand([2., 0.]).intersection(viewport) {
            widget::text::draw(
                renderer,
                style,
                layout.bounds(),
                cut.as_ref().unwrap_or(whole).raw(),
                widget::text::Style { color },
                &clip,
            );
        }
    }
}

impl<Message> From<Line> for Element<'_, Message> {
    fn from(line: Line) -> Self {
        Self::new(line)
    }
}
