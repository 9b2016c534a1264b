//! The actions that an agent takes on a page. An action's line says what happened, not what was
//! tried.
//!
//! Imports between these modules go one way: from the single actions, through the parts that they
//! share, down to `target` and `aim`. `tests/product/layout.rs` gives the order and holds it.

mod aim;
mod choose;
mod click;
mod delivery;
mod done;
mod drag;
mod focus;
mod hold;
mod judging;
mod menus;
mod pickers;
mod press;
mod refind;
mod scroll;
mod select;
pub mod target;
mod text_entry;
mod text_reading;
mod typing;
mod upload;
mod wait;

use std::path::PathBuf;

pub use self::done::Done;
pub use self::scroll::Direction;
pub use self::target::Target;
use self::text_entry::Mode;
pub use self::typing::Typed;
use super::input::mouse::Click;
use super::tab::navigate::HistoryStep;
use super::{AgentAccess, Button, Error, Mark, Result};
use crate::keys::{Key, Shortcut};
use crate::wording::Words;

pub enum Action {
    Click {
        target: Target,
        button: Button,
        count: i64,
        held: Vec<Key>,
    },
    Hover(Target),
    Hold {
        target: Target,
        seconds: f64,
    },
    Drag {
        from: Target,
        to: Target,
    },
    /// Without a target, the text goes to the field that has the focus.
    Type {
        target: Option<Target>,
        typed: Typed,
        append: bool,
    },
    Select {
        target: Target,
        option: String,
        append: bool,
    },
    Press {
        target: Option<Target>,
        shortcut: Shortcut,
        times: u32,
    },
    /// With a target and no direction, this brings the target into view.
    Scroll {
        target: Option<Target>,
        direction: Option<Direction>,
        screens: f64,
    },
    Upload {
        target: Target,
        files: Vec<PathBuf>,
    },
    /// Waits for the text to appear, or else for the whole time.
    Wait {
        text: Option<String>,
        seconds: f64,
    },
    Back,
    Forward,
    Reload,
}

impl AgentAccess {
    /// Takes the action. Let the page settle, and then give the result to [`Self::read_back`].
    pub async fn perform(&self, action: &Action, mark: &mut Mark) -> Result<Done> {
        for target in action.targets() {
            target::check_number(self, target)?;
        }
        let tab = self.tab()?;
        let _acting = (!matches!(action, Action::Wait { .. })).then(|| tab.shut_out_person());
        let done = self.dispatch(action, mark).await?;
        mark.is_calm = done.was_read_early();
        Ok(done)
    }

    async fn dispatch(&self, action: &Action, mark: &mut Mark) -> Result<Done> {
        let tab = &self.tab()?;
        match action {
            Action::Click {
                target,
                button,
                count,
                held,
            } => {
                let how = Click {
                    button: *button,
                    count: *count,
                    modifiers: held,
                };
                click::click(tab, target, how, mark).await
            }
            Action::Hover(target) => click::hover(tab, target, mark).await,
            Action::Hold { target, seconds } => hold::hold(tab, target, *seconds, mark).await,
            Action::Drag { from, to } => drag::drag(self, from, to, mark).await,
            Action::Type {
                target,
                typed,
                append,
            } => {
                let mode = Mode::from_append(*append);
                typing::type_into(tab, target.as_ref(), typed, mode, mark).await
            }
            Action::Select {
                target,
                option,
                append,
            } => {
                let mode = Mode::from_append(*append);
                select::select(self, target, option, mode, mark).await
            }
            Action::Press {
                target,
                shortcut,
                times,
            } => press::press(tab, target.as_ref(), shortcut, *times, mark).await,
            Action::Scroll {
                target,
                direction,
                screens,
            } => scroll::scroll(tab, target.as_ref(), *direction, *screens, mark).await,
            Action::Upload { target, files } => upload::upload(self, target, files, mark).await,
            Action::Wait { text, seconds } => {
                tab.watch_messages(*seconds).await?;
                match text {
                    Some(text) => wait::for_text(self, text, *seconds).await,
                    None => wait::for_time(tab, *seconds).await,
                }
            }
            Action::Back => {
                tab.go_through_history(HistoryStep::Back).await?;
                Ok(Done::new(Words::same("Went back")))
            }
            Action::Forward => {
                tab.go_through_history(HistoryStep::Forward).await?;
                Ok(Done::new(Words::same("Went forward")))
            }
            Action::Reload => {
                tab.check_available()?;
                if tab.shows_persons_form() {
                    return Err(Error::WouldResend);
                }
                tab.reload();
                Ok(Done::new(Words::same("Reloaded the page")))
            }
        }
    }
}

impl Action {
    fn targets(&self) -> Vec<&Target> {
        match self {
            Self::Click { target, .. }
            | Self::Hover(target)
            | Self::Hold { target, .. }
            | Self::Select { target, .. }
            | Self::Upload { target, .. } => vec![target],
            Self::Type { target, .. }
            | Self::Press { target, .. }
            | Self::Scroll { target, .. } => target.iter().collect(),
            Self::Drag { from, to } => vec![from, to],
            Self::Wait { .. } | Self::Back | Self::Forward | Self::Reload => Vec::new(),
        }
    }
}
