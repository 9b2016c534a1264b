//! A call that ends early without having failed, as when it waits for the person.

use std::ops::ControlFlow;

use super::call::Asked;
use super::{Failure, Result};

/// `Break`: the call ends here, and the reply says why.
pub type Flow<T = ()> = Result<ControlFlow<(), T>>;

/// Returns from a function whose call ends, and otherwise gives the value.
macro_rules! proceed {
    ($flow:expr, $ended:expr) => {
        match $flow? {
            std::ops::ControlFlow::Continue(value) => value,
            std::ops::ControlFlow::Break(()) => return Ok($ended),
        }
    };
}
pub(super) use proceed;

impl Asked {
    pub fn flow(self) -> Flow {
        match self {
            Self::Granted => Ok(ControlFlow::Continue(())),
            Self::Waiting => Ok(ControlFlow::Break(())),
            Self::Denied => Err(Failure::Told),
        }
    }
}
