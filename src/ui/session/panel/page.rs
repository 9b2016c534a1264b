//! The panel's large picture, and the list that stands in for a page's open dropdown.

use std::time::Duration;

use iced::widget::{column, sensor, stack};
use iced::{Center, Element, Size};

use super::page_widget::PageWidget;
use super::{Message, Panel, status_if_driven};
use crate::browser::{ListOption, PersonInput, Picker};
use crate::hub::BrowserView;
use crate::ui::design::widgets::{Icon, backdrop, empty_state, menu_item, popover};

/// Each new size restarts Chromium's stream of frames, so a resize must have rested this long.
const RESIZE_DELAY: Duration = Duration::from_millis(100);

impl Panel {
    /// `takes_input` is false while something lies over the page.
    pub fn page<'a>(&'a self, browser: &'a BrowserView, takes_input: bool) -> Element<'a, Message> {
        let driven = status_if_driven(browser);
        let picture = match &self.live_view.frame {
            Some(frame) => {
                let pixels = frame.picture.size();
                let scale = self.room.map_or(1., |room| room.scale);
                Element::new(PageWidget {
                    picture: frame.picture.handle(),
                    natural_size: Size::new(pixels.width as f32, pixels.height as f32)
                        * (1. / scale),
                    page_size: frame.page_size,
                    is_driven: driven.is_some(),
                    takes_input: takes_input
                        && !driven
                            .is_some_and(|status| matches!(status.picker, Some(Picker::List(_)))),
                })
            }
            None => empty_state(Icon::Globe, "Waiting for the page", ""),
        };
        let dropdown = match driven.and_then(|status| status.picker.as_ref()) {
            Some(Picker::List(options)) => Some(dropdown(options)),
            Some(Picker::Files { .. }) | None => None,
        };

        sensor(Element::from(stack![picture, dropdown]).map(Message::Input))
            .on_show(Message::Measured)
            .on_resize(Message::Measured)
            .delay(RESIZE_DELAY)
            .into()
    }
}

fn dropdown(options: &[ListOption]) -> Element<'_, PersonInput> {
    let list = column(options.iter().map(dropdown_item));
    let list = popover(list, 320.).padding(24).align_x(Center);
    backdrop(list, PersonInput::Pick(None))
}

fn dropdown_item(option: &ListOption) -> Element<'_, PersonInput> {
    if !option.enabled {
        return menu_item(Some(Icon::Ban), &option.label).into();
    }
    menu_item(option.chosen.then_some(Icon::Check), &option.label)
        .on_press(PersonInput::Pick(Some(option.index)))
        .into()
}
