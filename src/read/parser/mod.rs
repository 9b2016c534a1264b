//! Outside bytes are parsed in processes of their own, never in the hub. A parser that hangs,
//! crashes or swells then costs one read, and a deadline or a stop really ends its work.

mod jobs;
mod pool;
mod worker;

use errand_reader::File;
use jobs::Job;
pub use pool::use_program;
use url::Url;
pub use worker::{COMMAND, MOST_MEMORY, serve};

use super::{Document, Format, ParseError, Wanted};
use crate::guard::secrets::Values;

pub(super) async fn read(
    mut file: File,
    url: &Url,
    wanted: Wanted,
) -> Result<Document, ParseError> {
    let bytes = std::mem::take(&mut file.bytes);
    let url = url.clone();
    pool::run(&Job::Read { file, url, wanted }, &bytes).await
}

pub(super) async fn mask(
    page: Document,
    format: Format,
    secrets: Values,
) -> Result<Document, ParseError> {
    let page = Box::new(page);
    pool::run(
        &Job::Mask {
            page,
            format,
            secrets,
        },
        &[],
    )
    .await
}

/// Scales any picture from the web down to a PNG of at most `pixels` a side.
pub async fn small_png(bytes: &[u8], pixels: u32) -> Option<Vec<u8>> {
    pool::run(&Job::Shrink { pixels }, bytes)
        .await
        .ok()?
        .picture
}

/// Scales a large picture down to what a model takes.
pub async fn picture_for_a_model(bytes: &[u8]) -> Option<Vec<u8>> {
    pool::run(&Job::ForAModel, bytes).await.ok()?.picture
}
