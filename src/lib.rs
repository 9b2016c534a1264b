pub mod browser;
pub mod guard;
pub mod keys;
pub mod net;
pub mod picture;
pub mod store;
pub mod tokens;
