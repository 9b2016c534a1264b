//! The Chrome DevTools Protocol: the pipe, and one module for each domain in use.
//!
//! Only the commands and fields that Errand sends or reads are declared, so a newer Chromium may
//! add what it likes to the rest.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// A command's parameters, which know the method that they belong to.
pub trait Command: Serialize {
    const METHOD: &str;
    type Response: DeserializeOwned;
}

/// Implements [`Command`]. Without a third argument, the response is not read.
macro_rules! command {
    ($parameters:ty, $method:literal) => {
        command!($parameters, $method, serde::de::IgnoredAny);
    };
    ($parameters:ty, $method:literal, $response:ty) => {
        impl super::Command for $parameters {
            const METHOD: &str = $method;
            type Response = $response;
        }
    };
}

pub mod browser;
mod channel;
pub mod dom;
pub mod emulation;
pub mod fetch;
pub mod input;
pub mod network;
pub mod page;
pub mod runtime;
pub mod security;
pub mod storage;
pub mod target;
mod web_socket;

pub use channel::{Channel, Event};
