//! The program as its users meet it: the real binary, a real MCP client, a real Chromium, and real X displays.

#![allow(clippy::unwrap_used, clippy::expect_used)]
#![cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, unused_imports, reason = "the tests for Linux use them")
)]

#[cfg(target_os = "linux")]
mod apps;
#[cfg(target_os = "linux")]
mod bad_day;
mod browser;
mod commands;
#[cfg(unix)]
mod conversations;
#[cfg(target_os = "linux")]
mod desktop;
mod layout;
mod parsers;
mod person;
#[cfg(target_os = "linux")]
mod phone;
mod promises;
mod protocol;
#[cfg(unix)]
mod races;
mod routines;
mod screens;
mod setting_risks;
mod shell;
#[cfg(target_os = "linux")]
mod shipping;
mod steps;
#[cfg(target_os = "linux")]
mod stopping;
mod support;
mod web;
#[cfg(windows)]
mod windows;
