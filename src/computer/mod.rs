//! The screen, the mouse and the keyboard. All that decides is portable; `errand_platform` only reads and posts.

mod act;
mod input_sender;
mod lease;
mod outline;
mod picture;
pub mod plan;
mod privacy;
mod projection;
mod session;

pub use act::{Action, Place, Report};
pub use lease::{Lease, LeaseToken};
pub use picture::Picture;
pub use plan::ScrollDirection;
pub use session::{LookRequest, Observation, ScreenSession};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("Computer use failed: {0}.")]
    System(#[from] errand_platform::Error),
    #[error("The person stopped you. Do not go on until they allow it.")]
    Stopped,
    #[error(
        "The person used the mouse or keyboard. They come first, so look again before you go on."
    )]
    PersonActed,
    #[error("The call ran out of time. Go on in another.")]
    OutOfTime,
    #[error("The screen is locked. Ask the person to unlock it.")]
    Locked,
    #[error("That would go to {0}, which you may never see or touch. Nothing was sent.")]
    OffLimits(String),
    #[error("A password field has the focus. Leave it to the person.")]
    PasswordField,
    #[error("No window has the keyboard focus. Click one first.")]
    NoFocus,
    #[error("The focus moved to {0}. Look again.")]
    FocusMoved(String),
    #[error("{1} Only the first {0} characters were typed.")]
    TypedInPart(usize, Box<Error>),
    #[error(
        "x and y are pixels of the last whole-screen picture, and there is none. Call computer_look first."
    )]
    NoPicture,
    #[error("That lies outside the last picture, which is {0}×{1}.")]
    Outside(u32, u32),
    #[error("[{0}] is not in the front window now. Use a number from a new computer_look.")]
    StaleNumber(u32),
    #[error("{0} is disabled.")]
    Disabled(String),
    #[error("{0} is under {1}. Bring its window to the front first.")]
    Covered(String, String),
    #[error(
        "No app called \"{0}\" is installed. Give its name as the system's list of apps has it."
    )]
    NoSuchApp(String),
    #[error("{0} was started, and no window of it has come to the front. Look again.")]
    NoWindow(String),
    #[error("The picture could not be made: {0}.")]
    Picture(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Otherwise the person has stepped in, and the agent sees nothing more in this call.
    pub fn leaves_the_agent_in_charge(&self) -> bool {
        match self {
            Self::TypedInPart(_, cause) => cause.leaves_the_agent_in_charge(),
            _ => !matches!(self, Self::Stopped | Self::PersonActed | Self::Locked),
        }
    }
}
