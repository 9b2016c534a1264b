//! The panel's large picture, with what lies on it.

use std::time::Duration;

use iced::widget::{container, responsive, sensor, stack};
use iced::{Element, Fill, Size};

use super::page_widget::{self, PageWidget};
use super::{Message, Panel, status_if_driven};
use crate::hub::BrowserView;
use crate::ui::design::widgets::{Icon, empty_state};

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
                    takes_input: takes_input && self.picker.is_none(),
                })
            }
            None => empty_state(Icon::Globe, "Waiting for the page", ""),
        };
        let frame_and_status = self
            .live_view
            .frame
            .as_ref()
            .zip(browser.status.as_ref().ok());
        let over_the_page = frame_and_status.map(|(frame, status)| {
            responsive(move |room| {
                let page = page_widget::placed(frame.page_size, room);
                let activity = container(self.activity(status))
                    .width(page.width)
                    .height(page.height);
                let scale = page.width / frame.page_size.width;
                let picker = self
                    .picker
                    .as_ref()
                    .and_then(|picker| picker.view(room, page, scale));
                stack![
                    container(activity).center_x(Fill).height(Fill),
                    picker.map(|picker| picker.map(Message::Picker))
                ]
                .into()
            })
        });

        sensor(stack![picture.map(Message::Input), over_the_page])
            .on_show(Message::Measured)
            .on_resize(Message::Measured)
            .delay(RESIZE_DELAY)
            .into()
    }
}
