//! The page and its scripts, which are built into the program. They hold nothing of the person's.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

struct File {
    path: &'static str,
    media_type: &'static str,
    text: &'static str,
}

macro_rules! embed {
    ($name:literal, $media_type:literal) => {
        File {
            path: concat!("/", $name),
            media_type: concat!($media_type, "; charset=utf-8"),
            text: include_str!(concat!("../../resources/phone/", $name)),
        }
    };
}

const FILES: &[File] = &[
    embed!("index.html", "text/html"),
    embed!("style.css", "text/css"),
    embed!("app.js", "text/javascript"),
    embed!("cards.js", "text/javascript"),
    embed!("dom.js", "text/javascript"),
    embed!("link.js", "text/javascript"),
    embed!("live.js", "text/javascript"),
    embed!("composer.js", "text/javascript"),
    embed!("place.js", "text/javascript"),
    embed!("results.js", "text/javascript"),
    embed!("session.js", "text/javascript"),
    embed!("sheet.js", "text/javascript"),
    embed!("status.js", "text/javascript"),
    embed!("taps.js", "text/javascript"),
    embed!("typing.js", "text/javascript"),
    embed!("reply.js", "text/javascript"),
    embed!("routines.js", "text/javascript"),
    embed!("settings.js", "text/javascript"),
    embed!("steps.js", "text/javascript"),
];

/// `host` is the only one that the page may connect to.
pub fn respond(path: &str, host: &str) -> Response {
    let path = if path == "/" { "/index.html" } else { path };
    let Some(file) = FILES.iter().find(|file| file.path == path) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; \
         connect-src wss://{host} 'self'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'; require-trusted-types-for 'script'"
    );
    let headers = [
        (header::CONTENT_TYPE, file.media_type),
        (header::CONTENT_SECURITY_POLICY, &policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, file.text).into_response()
}
