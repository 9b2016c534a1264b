//! The browser panel: which browser it shows, how large it is, and the person's driving.

mod activity;
mod bar;
mod live_view;
mod page;
mod page_input;
mod page_widget;
mod pickers;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use iced::widget::operation::focus;
use iced::{Size, Subscription, Task, window};

use self::live_view::LiveView;
use self::page_widget::PAGE;
use self::pickers::OpenPicker;
use super::is_driven_here;
use crate::browser::{Browser, PersonInput, Picker, Status};
use crate::hub::{BrowserCommand, BrowserId, BrowserView, Command, Hub, ScreenSize, TIME_TO_READ};
use crate::ui::commands;

pub const ADDRESS: &str = "address";

/// The bounds for the longer side of a frame.
const FOLDED_PIXELS: u32 = 256;
const LARGEST_PIXELS: u32 = 1_920;
const SMALL_ROOM: Size = Size::new(720., 450.);
const SCALE_IN_A_SMALL_ROOM: f32 = 0.85;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PanelSize {
    #[default]
    Folded,
    Open,
    Full,
}

#[derive(Default)]
pub struct Panel {
    /// Which of the session's browsers it shows.
    pub browser_name: String,
    pub size: PanelSize,
    /// It unfolded by itself, and folds again when the person is no longer needed.
    folds_back: bool,
    needs_person: bool,
    driven_since: Option<Instant>,
    picker: Option<OpenPicker>,
    /// A download that had ended when the panel first saw its browser counts as dismissed.
    has_seen_browser: bool,
    dismissed_download: Option<Result<PathBuf, String>>,
    live_view: LiveView,
    /// This is `None` until the unfolded panel has been measured.
    room: Option<Room>,
    /// What the person has typed into the address bar.
    typed_address: Option<String>,
}

/// The space that the large picture has.
#[derive(Clone, Copy)]
pub struct Room {
    size: Size,
    /// The screen's pixels to a point.
    scale: f32,
}

impl Room {
    /// In a small room, a page of the usual size could not be read, so it gets a size of its own.
    fn size_for_the_page(self) -> Option<ScreenSize> {
        let Size { width, height } = self.size * (1. / SCALE_IN_A_SMALL_ROOM);
        let is_small = self.size.width < SMALL_ROOM.width || self.size.height < SMALL_ROOM.height;
        is_small.then_some(ScreenSize {
            width: width.max(1.) as u16,
            height: height.max(1.) as u16,
        })
    }
}

#[derive(Clone)]
pub enum Message {
    LiveView(live_view::Message),
    Input(PersonInput),
    /// Input from the bar, after which the keys go to the page again.
    Navigate(PersonInput),
    NewTab,
    Picker(pickers::Message),
    OpenFile(PathBuf),
    DismissDownload,
    ShowBrowser(String),
    Resize(PanelSize),
    Measured(Size),
    RoomChanged(Room),
    /// The screen handles this itself.
    OpenMenu,
    TakeOver,
    HandBack,
    AddressEdited(String),
    GoToAddress,
}

impl Panel {
    pub fn show(&mut self, browser_name: &str) {
        if self.browser_name != browser_name {
            self.browser_name = browser_name.into();
            self.live_view = LiveView::default();
            self.typed_address = None;
            self.has_seen_browser = false;
        }
    }

    pub fn unfold_for_the_person(&mut self) {
        self.needs_person = true;
        if self.size == PanelSize::Folded {
            self.size = PanelSize::Open;
            self.folds_back = true;
        }
    }

    fn fold_back(&mut self) {
        self.needs_person = false;
        if self.folds_back {
            self.size = PanelSize::Folded;
            self.folds_back = false;
        }
    }

    pub fn leave_full_screen(&mut self) {
        if self.size == PanelSize::Full {
            self.size = PanelSize::Open;
        }
    }

    /// Brings the panel in line with its browser.
    pub fn sync(
        &mut self,
        hub: &Hub,
        browser: &BrowserView,
        is_asked_about: bool,
    ) -> Task<Message> {
        if !std::mem::replace(&mut self.has_seen_browser, true) {
            self.dismiss_download(browser);
        }
        let driven = status_if_driven(browser);
        let needs_person = is_asked_about || driven.is_some();
        if needs_person && !self.needs_person {
            self.unfold_for_the_person();
        } else if !needs_person && self.needs_person {
            self.fold_back();
        }
        if browser.status.is_err() {
            self.live_view = LiveView::default();
        }

        let Some(status) = driven else {
            self.driven_since = None;
            self.picker = None;
            return Task::none();
        };
        let has_just_begun = self.driven_since.is_none();
        self.driven_since.get_or_insert_with(Instant::now);
        Task::batch([
            // A button that kept the focus would be pressed by keys that are meant for the page.
            if has_just_begun {
                focus(PAGE)
            } else {
                Task::none()
            },
            copy_to_clipboard(hub, &browser.id, status),
            self.sync_picker(status),
        ])
    }

    fn dismiss_download(&mut self, browser: &BrowserView) {
        let status = browser.status.as_ref().ok();
        self.dismissed_download = status.and_then(|status| status.last_download.clone());
    }

    fn sync_picker(&mut self, status: &Status) -> Task<Message> {
        if self.picker.as_ref().map(|open| &open.picker) == status.picker.as_ref() {
            return Task::none();
        }
        let Some(picker) = status.picker.clone() else {
            self.picker = None;
            return Task::none();
        };
        let (open, focusing) = OpenPicker::open(picker, status.picker_area);
        match self.picker.insert(open).picker {
            Picker::Files { multiple } => Task::perform(choose_files(multiple), Message::Input),
            _ => focusing.map(Message::Picker),
        }
    }

    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        browser: &BrowserView,
    ) -> Task<Message> {
        let send = |command| commands::send(hub, Command::Browser(browser.id.clone(), command));
        match message {
            Message::LiveView(message) => {
                return self.live_view.update(message).map(Message::LiveView);
            }
            Message::Measured(size) => {
                let scale = window::oldest().and_then(window::scale_factor);
                return scale.map(move |scale| Message::RoomChanged(Room { size, scale }));
            }
            Message::RoomChanged(room) => {
                self.room = Some(room);
                if is_driven_here(browser) {
                    send(BrowserCommand::LayOut(room.size_for_the_page()));
                }
            }
            // The second half of a double click on Take over must not land on the page.
            Message::Input(PersonInput::Button { .. })
                if self
                    .driven_since
                    .is_some_and(|since| since.elapsed() < TIME_TO_READ) => {}
            Message::Input(input) => {
                // Once the person is back on the page, the bar must show where they are.
                if matches!(
                    input,
                    PersonInput::Button { down: true, .. } | PersonInput::Key { down: true, .. }
                ) {
                    self.typed_address = None;
                }
                send(BrowserCommand::Input(input));
            }
            Message::Navigate(input) => {
                self.typed_address = None;
                send(BrowserCommand::Input(input));
                return focus(PAGE);
            }
            Message::NewTab => {
                self.typed_address = Some(String::new());
                send(BrowserCommand::Input(PersonInput::NewTab));
                return focus(ADDRESS);
            }
            Message::Picker(pickers::Message::Send(inputs)) => {
                inputs.into_iter().map(BrowserCommand::Input).for_each(send)
            }
            Message::Picker(message) => {
                if let Some(picker) = &mut self.picker {
                    return picker.update(message).map(Message::Picker);
                }
            }
            Message::OpenFile(file) => commands::open_file(hub, &file),
            Message::DismissDownload => self.dismiss_download(browser),
            Message::ShowBrowser(name) => self.show(&name),
            Message::Resize(size) => {
                self.size = size;
                self.folds_back = false;
            }
            Message::TakeOver => {
                self.unfold_for_the_person();
                send(BrowserCommand::TakeOver(None));
            }
            Message::HandBack => {
                self.typed_address = None;
                send(BrowserCommand::HandBack);
            }
            Message::AddressEdited(address) => self.typed_address = Some(address),
            Message::GoToAddress => {
                if let Some(typed) = self.typed_address.take() {
                    send(BrowserCommand::GoTo(typed));
                }
                return focus(PAGE);
            }
            Message::OpenMenu => {}
        }
        Task::none()
    }

    pub fn frames(&self, browser: &Arc<Browser>) -> Subscription<Message> {
        live_view::frames(browser, self.wanted_pixels()).map(Message::LiveView)
    }

    /// Chromium scales each frame to the size at which it is drawn, which is sharper and cheaper
    /// than scaling it here.
    fn wanted_pixels(&self) -> u32 {
        if self.size == PanelSize::Folded {
            return FOLDED_PIXELS;
        }
        let (Some(room), Some(frame)) = (self.room, &self.live_view.frame) else {
            return LARGEST_PIXELS;
        };
        let drawn = page_widget::fitted(frame.page_size, room.size) * room.scale;
        let longer_side = drawn.width.max(drawn.height) as u32;
        longer_side.clamp(FOLDED_PIXELS, LARGEST_PIXELS)
    }
}

/// Gives the status of a browser that is open and driven from the window.
fn status_if_driven(browser: &BrowserView) -> Option<&Status> {
    let status = browser.status.as_ref().ok()?;
    is_driven_here(browser).then_some(status)
}

/// Passes on what the person has copied in the page.
fn copy_to_clipboard(hub: &Hub, id: &BrowserId, status: &Status) -> Task<Message> {
    if status.has_copied
        && let Some(browser) = hub.running(id)
        && let Some(copied) = browser.take_copied()
    {
        return iced::clipboard::write(copied);
    }
    Task::none()
}

async fn choose_files(multiple: bool) -> PersonInput {
    let dialog = rfd::AsyncFileDialog::new().set_title("Choose what to give the page");
    let chosen = if multiple {
        dialog.pick_files().await
    } else {
        dialog.pick_file().await.map(|file| vec![file])
    };
    match chosen {
        Some(files) => PersonInput::Files(files.iter().map(|file| file.path().into()).collect()),
        None => PersonInput::Pick(None),
    }
}
