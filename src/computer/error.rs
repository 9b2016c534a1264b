//! Why a look or an action failed, worded for the agent and for the person.

use crate::guard::press::Refusal;
use crate::wording::{Worded, Words};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    System(#[from] errand_platform::Error),
    Stopped,
    PersonActed,
    PersonBusy,
    Guarded(#[from] Refusal),
    OutOfTime,
    Locked,
    /// The input would have gone to this private app or window.
    OffLimits(String),
    PasswordField,
    NoFocus,
    /// The focus went to this window while keys were being pressed.
    FocusMoved(String),
    /// This window has the focus, and is not the one that the agent last saw in front.
    OtherFocus(String),
    /// This window is under the point, and is not there in the last picture.
    OtherWindow(String),
    /// This field was read back, and holds what it did before.
    NotTaken(Words),
    SecretContent,
    Unreadable,
    /// No window has these words, or all of these windows do.
    NoOneWindow {
        words: String,
        windows: Vec<String>,
    },
    NotRaised(String),
    TypedInPart {
        characters: usize,
        cause: Box<Error>,
    },
    NoPicture,
    OutsidePicture {
        width: u32,
        height: u32,
    },
    StaleNumber(u32),
    Disabled(Words),
    Covered {
        element: Words,
        cover: String,
    },
    NoSuchApp(String),
    /// This app was started, and showed no window in time.
    NoWindow(String),
    Picture(String),
}

impl Error {
    /// When this is false, the person has stepped in, and the agent sees nothing more in this call.
    pub fn leaves_the_agent_in_charge(&self) -> bool {
        match self {
            Self::TypedInPart { cause, .. } => cause.leaves_the_agent_in_charge(),
            _ => !matches!(
                self,
                Self::Stopped | Self::PersonActed | Self::PersonBusy | Self::Locked
            ),
        }
    }

    /// Whether the screen is no longer as the agent saw it.
    pub fn calls_for_a_look(&self) -> bool {
        matches!(
            self,
            Self::OtherFocus(_)
                | Self::OtherWindow(_)
                | Self::FocusMoved(_)
                | Self::TypedInPart { .. }
                | Self::NotTaken(_)
        )
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        match self {
            Self::Guarded(refusal) => Some(refusal),
            Self::TypedInPart { cause, .. } => cause.refusal(),
            _ => None,
        }
    }
}

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::System(cause) => Words::same(format!("Computer use failed: {cause}.")),
            Self::Stopped => Words::apart("The person stopped you.", "You stopped it.")
                .advise("Do not go on until they allow it."),
            Self::PersonActed => Words::the_person("used the mouse or keyboard.")
                .advise("They come first, so look again before you go on."),
            Self::PersonBusy => Words::apart(
                "The person is busy typing or pointing, so nothing was posted.",
                "You were typing or pointing, so nothing was posted.",
            )
            .advise("Try again in a while."),
            Self::Guarded(refusal) => refusal.words(),
            Self::OtherFocus(window) => Words::apart(
                format!(
                    "The focus is in {window}, which you had not seen in front, so no key was sent."
                ),
                format!("The focus had moved to {window}, so no key was sent."),
            )
            .advise(
                "The person may be using it. Give a ref in your own window, or switch to the one that you mean.",
            ),
            Self::OtherWindow(window) => Words::same(format!(
                "That point is now in {window}, which is not there in the last picture, or has moved. Nothing was clicked."
            )),
            Self::NotTaken(field) => Words::each(|reader| {
                format!("The keys were sent, but {} is unchanged.", field.to(reader))
            }),
            Self::SecretContent => Words::same("That field holds a secret."),
            Self::Unreadable => Words::same("Its app does not tell what that shows.")
                .advise("Use a picture, or another view of it."),
            Self::NoOneWindow { words, windows } if windows.is_empty() => {
                Words::same(format!("No window has \"{words}\" in its title."))
            }
            Self::NoOneWindow { words, windows } => Words::same(format!(
                "Several windows fit \"{words}\": {}.",
                windows.join(", ")
            )),
            Self::NotRaised(window) => Words::same(format!("{window} did not come to the front.")),
            Self::OutOfTime => Words::same("The call ran out of time.").advise("Go on in another."),
            Self::Locked => {
                Words::same("The screen is locked.").advise("Ask the person to unlock it.")
            }
            Self::OffLimits(receiver) => Words::each(|reader| format!("That would go to {receiver}, which {} may never see or touch.", reader.agent()))
            .advise("Nothing was sent."),
            Self::PasswordField => {
                Words::same("A password field has the focus.").advise("Leave it to the person.")
            }
            Self::NoFocus => {
                Words::same("No window has the keyboard focus.").advise("Click one first.")
            }
            Self::FocusMoved(window) => Words::same(format!("The focus moved to {window}."))
                .suggest("The last key may have gone there.")
                .advise("Keys go to another app only once you switch to it."),
            Self::TypedInPart { characters, cause } => cause.words().suggest(&format!(
                "Only the first {characters} characters were typed."
            )),
            Self::NoPicture => Words::apart(
                "x and y are pixels of the last whole-screen picture, and there is none.",
                "The agent pointed at the screen before it had looked at it.",
            )
            .advise("Call computer_look first."),
            Self::OutsidePicture { width, height } => Words::same(format!(
                "That lies outside the last picture, which is {width}×{height}."
            )),
            Self::StaleNumber(number) => Words::apart(
                format!("[{number}] is no longer on the screen."),
                "That control is no longer on the screen.",
            )
            .advise("Use a number from a new computer_look."),
            Self::Disabled(element) => {
                Words::each(|reader| format!("{} is disabled.", element.to(reader)))
            }
            Self::Covered { element, cover } => {
                Words::each(|reader| format!("{} is under {cover}.", element.to(reader)))
                    .advise("Bring its window to the front first.")
            }
            Self::NoSuchApp(name) => Words::same(format!("No app called \"{name}\" is installed."))
                .advise("Give its name as the system's list of apps has it."),
            Self::NoWindow(app) => Words::same(format!(
                "{app} was started, and no window of it has come to the front."
            ))
            .advise("Look again."),
            Self::Picture(cause) => Words::same(format!("The picture could not be made: {cause}.")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_person_reads_the_cause_without_the_advice() {
        let error = Error::TypedInPart {
            characters: 3,
            cause: Box::new(Error::Stopped),
        };
        assert_eq!(
            error.to_string(),
            "The person stopped you. Do not go on until they allow it. \
             Only the first 3 characters were typed."
        );
        assert_eq!(
            error.words().person,
            "You stopped it. Only the first 3 characters were typed."
        );
    }
}
