//! On Windows no tree is read. All that is known is whether a classic password field has the focus.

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
        let mut thread = GUITHREADINFO {
            cbSize: size_of::<GUITHREADINFO>() as u32,
            ..Default::default()
        };
        // SAFETY: the size given is the struct's.
        unsafe { GetGUIThreadInfo(0, &raw mut thread) };
        let mut class = [0; 64];
        // SAFETY: the length given is the buffer's, and the call fails harmlessly on a closed window.
        let length =
            unsafe { GetClassNameW(thread.hwndFocus, class.as_mut_ptr(), class.len() as i32) };
        // SAFETY: the call fails harmlessly on a closed window.
        let style = unsafe { GetWindowLongW(thread.hwndFocus, GWL_STYLE) };
        let is_field = String::from_utf16_lossy(&class[..length as usize])
            .to_lowercase()
            .contains("edit");
        (is_field && style & ES_PASSWORD != 0).then(|| Node {
            role: "password",
            ..Node::default()
        })
    }
}
