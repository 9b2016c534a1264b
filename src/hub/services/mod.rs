//! Parts of the hub that have state of their own, and know nothing of sessions or asks.

mod chrome_download;
mod chromium;
mod messenger;
mod phones;
mod pictures;
mod providers;
mod speech;
mod stops_file;
mod web;

pub use chrome_download::{ChromeDownload, Download};
pub use chromium::{ChromiumView, Chromiums};
pub use messenger::Messenger;
pub use phones::{Listening, PairedPhone, Pairing, PhoneView, Phones};
pub use pictures::Pictures;
pub use providers::{ProviderView, Providers, Trial};
pub use speech::Speech;
pub use stops_file::StopsFile;
pub use web::{PageKey, Web};
