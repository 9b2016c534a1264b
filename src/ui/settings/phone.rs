//! Settings → Phone: the switch, the pairing code and the paired phones.

use std::sync::Arc;

use iced::advanced::image::Handle;
use iced::widget::{column, image, row};
use iced::{Center, Element, Task};
use qrcode::{Color, QrCode};

use super::{Message as Outer, Rows, failure};
use crate::hub::{Hub, Pairing, Snapshot};
use crate::store::devices::Device;
use crate::store::settings::Group;
use crate::ui::widgets::{code, group, labelled, link, picker, plain_button, prose, small, when};
use crate::ui::{off_thread, style, worded};

/// In modules, as the standard asks.
const MARGIN: u32 = 4;
const PIXELS_A_MODULE: u32 = 5;

#[derive(Default)]
pub struct Phone {
    addresses: Vec<String>,
    /// With its picture.
    pairing: Option<(Pairing, Handle)>,
}

#[derive(Clone)]
pub enum Message {
    Listed(Vec<String>),
    Pair,
    Copy(String),
    Revoke(Device),
}

pub fn load(hub: &Arc<Hub>) -> Task<Outer> {
    off_thread(hub, |_| {
        Outer::Phone(Message::Listed(
            crate::phone::addresses()
                .iter()
                .map(ToString::to_string)
                .collect(),
        ))
    })
}

impl Phone {
    pub fn follow(&mut self, snapshot: &Snapshot) {
        self.pairing
            .take_if(|(shown, _)| snapshot.phone.pairing.as_ref() != Some(shown));
    }

    pub fn update(&mut self, message: Message, hub: &Hub) -> Task<Outer> {
        match message {
            Message::Listed(addresses) => {
                self.addresses = addresses;
                self.follow(&hub.snapshot());
            }

            Message::Pair => {
                let offered = worded(hub.offer_pairing()).and_then(|pairing| {
                    Ok((picture_of(&worded(QrCode::new(&pairing.address))?), pairing))
                });
                return Task::done(Outer::Finished(
                    offered.map(|(picture, pairing)| self.pairing = Some((pairing, picture))),
                ));
            }
            Message::Copy(address) => return iced::clipboard::write(address),
            Message::Revoke(device) => hub.revoke(&device),
        }
        Task::none()
    }

    pub fn view<'a>(&'a self, rows: &Rows<'a>, snapshot: &'a Snapshot) -> Vec<Element<'a, Outer>> {
        let state = snapshot.phone.listening.as_ref().map(|listening| match (listening, &self.pairing) {
            (Err(cause), _) => failure(format!("Phones cannot connect: {cause}.")),
            (Ok(_), Some((pairing, picture))) => {
                let words = column![
                    prose("Scan this with your phone. It works once, for five minutes."),
                    small("Unless you gave a certificate, the phone warns about Errand's own. Go on only if its SHA-256 is this:"),
                    code(&pairing.fingerprint),
                    link("Copy the address").on_press(Outer::Phone(Message::Copy(pairing.address.clone()))),
                ];
                row![image(picture).filter_method(image::FilterMethod::Nearest), words.spacing(8)].spacing(16).align_y(Center).into()
            }
            (Ok(listening), None) => labelled("Pair a phone", format!("Listening at {}", listening.origin), plain_button("Show a code").on_press(Outer::Phone(Message::Pair))),
        });
        let device = |(device, is_connected): &'a (Device, bool)| {
            let revoke = plain_button("Revoke")
                .style(style::danger_button)
                .on_press(Outer::Phone(Message::Revoke(device.clone())));
            labelled(
                &device.name,
                if *is_connected {
                    "Connected".into()
                } else {
                    format!("Paired {}", when(device.paired))
                },
                revoke,
            )
        };
        let devices = (!snapshot.phone.devices.is_empty())
            .then(|| group("Paired phones", snapshot.phone.devices.iter().map(device)));
        let mut found = (!self.addresses.is_empty()).then(|| {
            picker(
                "Choose one that was found",
                self.addresses.clone(),
                None,
                |address| Outer::Set("phone.address".into(), address),
            )
        });
        let network = Group::PhoneNetwork.keys().into_iter().map(|key| match key {
            "phone.address" => column![rows.of(key), found.take()]
                .spacing(8)
                .align_x(iced::Right)
                .into(),
            _ => rows.of(key),
        });
        let rest = [
            group("Network", network),
            rows.group("Certificate", Group::Certificate),
        ];
        let controls = rows.all_in(Group::Phone).into_iter().chain(state);
        [group("", controls)]
            .into_iter()
            .chain(devices)
            .chain(rest)
            .collect()
    }
}

/// Black on white in either theme, since not every camera reads the inverse.
fn picture_of(code: &QrCode) -> Handle {
    let (modules, width) = (code.to_colors(), code.width() as u32);
    let inside = |pixel: u32| {
        (pixel / PIXELS_A_MODULE)
            .checked_sub(MARGIN)
            .filter(|module| *module < width)
    };
    let is_dark = |x, y| {
        inside(x)
            .zip(inside(y))
            .is_some_and(|(x, y)| modules[(y * width + x) as usize] == Color::Dark)
    };
    let side = (width + 2 * MARGIN) * PIXELS_A_MODULE;
    crate::ui::pictures::handle_of(
        ::image::GrayImage::from_fn(side, side, |x, y| {
            [if is_dark(x, y) { 0 } else { 255 }].into()
        })
        .into(),
    )
}
