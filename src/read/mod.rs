//! Making sense of a page's text.

pub mod passages;
