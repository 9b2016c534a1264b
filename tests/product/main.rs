//! The program as its users meet it: the real binary, a real MCP client, a real Chromium, and real X displays.

#![allow(clippy::unwrap_used, clippy::expect_used)]

mod browser;
mod commands;
#[cfg(target_os = "linux")]
mod desktop;
mod layout;
mod person;
mod protocol;
mod support;
mod web;
