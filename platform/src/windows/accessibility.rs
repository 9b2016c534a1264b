//! Windows has pictures only.

use crate::Error;
use crate::accessibility::{Limits, Node, Tree};
use crate::screen::Window;

/// There is none, so nothing can be read.
pub enum Reader {}

impl Reader {
    pub fn new() -> Result<Self, Error> {
        Err(Error::Accessibility("on Windows, Errand has pictures only".into()))
    }

    pub fn tree(&self, _: &Window, _: Limits) -> Result<Tree, Error> {
        match *self {}
    }

    pub fn focused(&self, _: &Window, _: Limits) -> Option<Node> {
        match *self {}
    }
}
