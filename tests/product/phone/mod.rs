//! The phone's view, and who gets it.

mod gate;
mod handset;
mod view;

use errand::hub::Pairing;

use crate::support::{Inside, until};

const ON: &str = "phone.on = true\nphone.address = '127.0.0.1'\nphone.port = 0\n";

fn pairing(inside: &Inside) -> Pairing {
    until("it listens", || inside.hub.offer_pairing().ok())
}
