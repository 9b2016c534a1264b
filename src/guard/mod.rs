//! Pure decisions, with no I/O: which addresses may be reached, what may be pressed, and which text
//! may be shown.

pub mod address;
pub mod apps;
mod cards;
pub mod downloads;
pub mod fields;
pub mod files;
mod glob;
mod labelled;
mod money;
pub mod network;
pub mod one_time_code;
pub mod outside;
mod patterns;
pub mod press;
pub mod rules;
pub mod secrets;
pub mod sites;
pub mod spreadsheet;
pub mod traffic;
pub mod vault;
pub mod words;

pub use secrets::{Redacted, RedactedData, Secrets};

/// Compiles the word lists, so that the first step does not wait for that.
pub fn warm_up() {
    Redacted::sessionless("é – your code 123456, token a1b2c3d4e5f6a1b2c3");
    outside::escape_controls("[");
    let field = fields::Field {
        kind: "text".into(),
        ..Default::default()
    };
    let receiver = press::Receiver {
        role: "button".into(),
        names: vec!["a".into()],
        fields: vec![field],
        submits: true,
        ..Default::default()
    };
    // The verdict does not matter. Reaching it compiles the lists for presses and fields.
    let _ = press::Policy::default().judge(&receiver, press::Gesture::Press);
}
