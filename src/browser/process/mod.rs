//! Chromium as a program: finding or fetching one, starting it, and sharing it between browsers.

pub mod chromium;
pub mod install;
pub mod launch;
pub mod pool;
pub mod programs;
