//! What the system must grant before computer use. Only macOS asks for anything.

pub use crate::system::{NEEDED_PERMISSIONS as NEEDED, is_granted, request};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Permission {
    Accessibility,
    ScreenRecording,
}

impl Permission {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accessibility => "Accessibility",
            Self::ScreenRecording => "Screen Recording",
        }
    }
}
