//! The phone's view, and who gets it.

mod driving;
mod gate;
mod handset;
mod reading;
mod requests;
mod socket;
mod view;

use errand::hub::{Command, Pairing, Response};

use crate::support::{Inside, until};

const ON: &str = "phone.on = true\nphone.address = '127.0.0.1'\nphone.port = 0\n";

fn pairing(inside: &Inside) -> Pairing {
    until("it listens", || {
        match inside.try_execute(Command::OfferPairing) {
            Ok(Response::Pairing(pairing)) => Some(pairing),
            _ => None,
        }
    })
}

fn pairing_code(inside: &Inside) -> String {
    let address = pairing(inside).address;
    let (_, code) = address.split_once('#').unwrap();
    code.into()
}

/// Such as `https://127.0.0.1:7447`.
fn origin(inside: &Inside) -> String {
    let listening = until("it listens", || inside.hub.snapshot().phone.listening);
    listening.unwrap().origin
}

fn host(inside: &Inside) -> String {
    origin(inside).replace("https://", "")
}

#[track_caller]
fn set(inside: &Inside, key: &str, value: &str) {
    let change = inside.hub.prepare_change(key, value).unwrap();
    inside.execute(Command::Set(change));
}
