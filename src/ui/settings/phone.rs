//! Settings → Phone: the switch, the pairing code and the paired phones.

use std::sync::Arc;

use iced::advanced::image::Handle;
use iced::widget::{column, image, row};
use iced::{Center, Element, Right, Task};
use qrcode::{Color, QrCode};

use super::{Message as ScreenMessage, Rows};
use crate::hub::{Command, Hub, Listening, PairedPhone, Pairing, Response, Snapshot};
use crate::store::devices::Device;
use crate::store::settings::Group;
use crate::ui::design::format::time_or_day;
use crate::ui::design::widgets::{
    code, danger_button, error_text, group, labelled, link, picker, plain_button, prose, small,
};
use crate::ui::pictures::handle_of;
use crate::ui::{commands, tasks};

const ADDRESS_KEY: &str = "phone.address";
/// A module is one square of a QR code. The standard asks for a margin of this many.
const MARGIN_MODULES: u32 = 4;
const PIXELS_A_MODULE: u32 = 5;

#[derive(Default)]
pub struct PhonePage {
    /// This computer's addresses on its networks.
    addresses: Vec<String>,
    shown_code: Option<ShownCode>,
}

struct ShownCode {
    pairing: Pairing,
    picture: Handle,
}

#[derive(Clone)]
pub enum Message {
    Listed(Vec<String>),
    Pair,
    Copy(String),
    Revoke(Device),
}

pub fn load(hub: &Arc<Hub>) -> Task<ScreenMessage> {
    tasks::spawn_blocking(hub, |_| {
        let addresses = crate::phone::addresses();
        let addresses = addresses.iter().map(ToString::to_string).collect();
        ScreenMessage::Phone(Message::Listed(addresses))
    })
}

impl PhonePage {
    /// Hides a code that has been used, replaced or has run out.
    pub fn sync(&mut self, snapshot: &Snapshot) {
        let valid = snapshot.phone.pairing.as_ref();
        self.shown_code
            .take_if(|shown| Some(&shown.pairing) != valid);
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<ScreenMessage> {
        match message {
            Message::Listed(addresses) => {
                self.addresses = addresses;
                self.sync(&hub.snapshot());
            }
            Message::Pair => {
                let result = match commands::execute(hub, Command::OfferPairing) {
                    Ok(Response::Pairing(pairing)) => self.show_code(pairing),
                    Err(error) if !error.is_slip() => Err(commands::for_person(error)),
                    Ok(_) | Err(_) => return Task::none(),
                };
                return Task::done(ScreenMessage::Finished(result));
            }
            Message::Copy(address) => return iced::clipboard::write(address),
            Message::Revoke(device) => commands::send(hub, Command::RevokePhone(device)),
        }
        Task::none()
    }

    fn show_code(&mut self, pairing: Pairing) -> Result<(), String> {
        let code = QrCode::new(&pairing.address).map_err(|cause| cause.to_string())?;
        self.shown_code = Some(ShownCode {
            pairing,
            picture: picture_of(&code),
        });
        Ok(())
    }

    pub fn view<'a>(
        &'a self,
        rows: &Rows<'a>,
        snapshot: &'a Snapshot,
    ) -> Vec<Element<'a, ScreenMessage>> {
        let phones = &snapshot.phone;
        let mut controls = rows.all_in(Group::Phone);
        if let Some(listening) = &phones.listening {
            controls.push(self.pairing_row(listening).map(ScreenMessage::Phone));
        }

        let mut groups = vec![group("", controls)];
        if !phones.devices.is_empty() {
            let paired = group("Paired phones", phones.devices.iter().map(phone_row));
            groups.push(paired.map(ScreenMessage::Phone));
        }
        groups.push(self.network_group(rows));
        groups.push(rows.advanced(Group::PhoneAdvanced));
        groups
    }

    fn pairing_row(&self, listening: &Result<Listening, String>) -> Element<'_, Message> {
        match (listening, &self.shown_code) {
            (Err(cause), _) => error_text(format!("Phones cannot connect: {cause}.")).into(),
            (Ok(_), Some(shown)) => shown.view(),
            (Ok(listening), None) => labelled(
                "Pair a phone",
                format!("Listening at {}", listening.origin),
                plain_button("Show a code").on_press(Message::Pair),
            ),
        }
    }

    fn network_group<'a>(&self, rows: &Rows<'a>) -> Element<'a, ScreenMessage> {
        let row_of = |key| {
            if key != ADDRESS_KEY {
                return rows.of(key);
            }
            column![rows.of(key), self.address_picker(rows)]
                .spacing(8)
                .align_x(Right)
                .into()
        };
        group(
            "Network",
            Group::PhoneNetwork.keys().into_iter().map(row_of),
        )
    }

    fn address_picker<'a>(&self, rows: &Rows<'_>) -> Option<Element<'a, ScreenMessage>> {
        if self.addresses.is_empty() {
            return None;
        }
        let choose = |address| ScreenMessage::set(ADDRESS_KEY, address);
        Some(picker(
            "Choose one that was found",
            self.addresses.clone(),
            rows.chosen_among(ADDRESS_KEY, &self.addresses),
            choose,
        ))
    }
}

impl ShownCode {
    fn view(&self) -> Element<'_, Message> {
        let picture = image(&self.picture).filter_method(image::FilterMethod::Nearest);
        let words = column![
            prose("Scan this with your phone. It works once, for five minutes."),
            small(
                "Unless you gave a certificate, the phone warns about Errand's own. \
                 Go on only if its SHA-256 is this:"
            ),
            code(&self.pairing.fingerprint),
            link("Copy the address").on_press(Message::Copy(self.pairing.address.clone())),
        ];
        row![picture, words.spacing(8)]
            .spacing(16)
            .align_y(Center)
            .into()
    }
}

fn phone_row(phone: &PairedPhone) -> Element<'_, Message> {
    let device = &phone.device;
    let state = if phone.is_connected {
        "Connected".into()
    } else {
        format!("Paired {}", time_or_day(device.paired))
    };
    let revoke = danger_button("Revoke").on_press(Message::Revoke(device.clone()));
    labelled(&device.name, state, revoke)
}

/// It is black on white in either theme, since not every camera reads the inverse.
fn picture_of(code: &QrCode) -> Handle {
    let modules = code.to_colors();
    let width = code.width() as u32;
    // A pixel in the margin has no module.
    let module_at = |pixel: u32| {
        let module = (pixel / PIXELS_A_MODULE).checked_sub(MARGIN_MODULES)?;
        (module < width).then_some(module)
    };
    let brightness = |x, y| match (module_at(x), module_at(y)) {
        (Some(column), Some(row)) if modules[(row * width + column) as usize] == Color::Dark => 0,
        _ => u8::MAX,
    };

    let side = (width + 2 * MARGIN_MODULES) * PIXELS_A_MODULE;
    let picture = ::image::GrayImage::from_fn(side, side, |x, y| [brightness(x, y)].into());
    handle_of(picture.into())
}
