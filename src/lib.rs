//! Errand gives AI agents a browser and the computer, and keeps the person in charge.
//! `docs/architecture.md` has the map. The library exists for the program and its tests; what other
//! programs can rely on is the command line and MCP.

pub mod agent;
pub mod browser;
pub mod cache;
pub mod cli;
pub mod computer;
pub mod guard;
pub mod hub;
pub mod keys;
pub mod locator;
pub mod markdown;
pub mod mcp;
pub mod model;
pub mod net;
pub mod outcome;
pub mod phone;
pub mod picture;
pub mod read;
pub mod routine;
pub mod search;
pub mod store;
pub mod table;
pub mod text;
pub mod tools;
pub mod ui;
pub mod wording;

pub use errand_reader::tokens;
