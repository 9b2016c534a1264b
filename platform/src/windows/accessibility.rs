//! Windows has pictures only. Of the element with the focus, it knows whether that is a classic password field.

use windows_sys::Win32::UI::WindowsAndMessaging::{
    ES_PASSWORD, GUITHREADINFO, GWL_STYLE, GetClassNameW, GetGUIThreadInfo, GetWindowLongW,
};

use crate::Error;
use crate::accessibility::{Limits, Node, Tree};
use crate::screen::Window;

pub struct Reader;

impl Reader {
    pub fn new() -> Result<Self, Error> {
        Ok(Self)
    }

    pub fn tree(&self, _: &Window, _: Limits) -> Result<Tree, Error> {
        Err(Error::Accessibility(
            "on Windows, Errand has pictures only".into(),
        ))
    }

    pub fn focused(&self, _: &Window, _: Limits) -> Option<Node> {
        let (mut thread, mut class) = (
            GUITHREADINFO {
                cbSize: size_of::<GUITHREADINFO>() as u32,
                ..Default::default()
            },
            [0; 64],
        );
        // SAFETY: each size given is its buffer's, and the calls fail harmlessly on a window that has closed.
        let (length, style) = unsafe {
            GetGUIThreadInfo(0, &raw mut thread);
            (
                GetClassNameW(thread.hwndFocus, class.as_mut_ptr(), class.len() as i32),
                GetWindowLongW(thread.hwndFocus, GWL_STYLE),
            )
        };
        let is_field = String::from_utf16_lossy(&class[..length as usize])
            .to_lowercase()
            .contains("edit");
        (is_field && style & ES_PASSWORD != 0).then(|| Node {
            role: "password",
            ..Node::default()
        })
    }
}
