//! A widget that adds a behaviour to its content, and leaves all else to that content.

use iced::advanced::widget::{Operation, Tree, tree};
use iced::advanced::{Clipboard, Layout, Shell, Widget, layout, mouse, overlay, renderer};
use iced::{Element, Event, Length, Rectangle, Renderer, Size, Theme, Vector};

pub trait Behaviour<Message> {
    type State: Default + 'static;

    /// Says whether the event is to be kept from the content. It still comes to [`Self::after_event`].
    fn withholds(&self, _: &Self::State, _: &Event) -> bool {
        false
    }

    /// The content has had the event first, and may have captured it.
    fn after_event(
        &self,
        _: &mut Self::State,
        _: Content<'_, '_, Message>,
        _: Input<'_, '_, Message>,
    ) {
    }

    fn after_layout(&self, _: &mut Self::State, _: Content<'_, '_, Message>) {}

    fn operate(&self, _: &mut Self::State, _: Rectangle, _: &mut dyn Operation) {}

    fn draw_over(&self, _: &Self::State, _: Rectangle, _: &mut Renderer, _: &Theme) {}
}

/// The wrapped widgets, as they are laid out.
pub struct Content<'a, 'b, Message> {
    element: &'a mut Element<'b, Message>,
    tree: &'a mut Tree,
    layout: Layout<'a>,
    renderer: &'a Renderer,
}

pub struct Input<'a, 'b, Message> {
    pub event: &'a Event,
    pub cursor: mouse::Cursor,
    pub clipboard: &'a mut dyn Clipboard,
    pub shell: &'a mut Shell<'b, Message>,
}

struct Wrapper<'a, Message, Added> {
    content: Element<'a, Message>,
    behaviour: Added,
}

pub fn wrap<'a, Message: 'a>(
    content: impl Into<Element<'a, Message>>,
    behaviour: impl Behaviour<Message> + 'a,
) -> Element<'a, Message> {
    Element::new(Wrapper {
        content: content.into(),
        behaviour,
    })
}

impl<Message> Content<'_, '_, Message> {
    pub fn bounds(&self) -> Rectangle {
        self.layout.bounds()
    }

    pub fn operate(&mut self, operation: &mut dyn Operation) {
        self.element
            .as_widget_mut()
            .operate(self.tree, self.layout, self.renderer, operation);
    }

    pub fn send(&mut self, input: &mut Input<'_, '_, Message>, viewport: &Rectangle) {
        self.element.as_widget_mut().update(
            self.tree,
            input.event,
            self.layout,
            input.cursor,
            self.renderer,
            input.clipboard,
            input.shell,
            viewport,
        );
    }
}

impl<Message, Added: Behaviour<Message>> Widget<Message, Theme, Renderer>
    for Wrapper<'_, Message, Added>
{
    fn size(&self) -> Size<Length> {
        self.content.as_widget().size()
    }

    fn tag(&self) -> tree::Tag {
        tree::Tag::of::<Added::State>()
    }

    fn state(&self) -> tree::State {
        tree::State::new(Added::State::default())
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
        let node = self
            .content
            .as_widget_mut()
            .layout(&mut tree.children[0], renderer, limits);
        let content = Content {
            element: &mut self.content,
            tree: &mut tree.children[0],
            layout: Layout::new(&node),
            renderer,
        };
        self.behaviour
            .after_layout(tree.state.downcast_mut(), content);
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
        let mut content = Content {
            element: &mut self.content,
            tree: &mut tree.children[0],
            layout,
            renderer,
        };
        let mut input = Input {
            event,
            cursor,
            clipboard,
            shell,
        };
        if !self.behaviour.withholds(tree.state.downcast_ref(), event) {
            content.send(&mut input, viewport);
        }
        self.behaviour
            .after_event(tree.state.downcast_mut(), content, input);
    }

    fn operate(
        &mut self,
        tree: &mut Tree,
        layout: Layout<'_>,
        renderer: &Renderer,
        operation: &mut dyn Operation,
    ) {
        self.behaviour
            .operate(tree.state.downcast_mut(), layout.bounds(), operation);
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
        self.behaviour
            .draw_over(tree.state.downcast_ref(), layout.bounds(), renderer, theme);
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
