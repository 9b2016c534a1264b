//! Who may send which command. The window is the person, and every other actor may send only what
//! is listed for it here, so a new command is closed to them until it is added.

use std::time::Duration;

use super::{
    Actor, BrowserCommand, CardPress, Command, ProfileCommand, RoutineCommand, SessionCommand,
};
use crate::hub::{BrowserId, Hub, Question, SessionId, kinds, now};
use crate::store::settings::is_offered_on_phone;
use crate::store::settings_file::Change;

/// A press on a card this soon was meant for whatever was there before.
pub const TIME_TO_READ: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Denial {
    #[error("That cannot be done from here.")]
    NotForThisActor,
    #[error("The card had only just appeared, so the press was ignored.")]
    TooSoon,
    #[error("That is no longer being asked.")]
    AskIsGone,
    #[error("The card has no such button.")]
    NotOnTheCard,
    #[error("An agent is using the mouse and keyboard, so that was ignored.")]
    AgentIsPosting,
    #[error("Take over the browser first.")]
    NotDriving,
    #[error("Only the person can change {0}, in Errand's Settings.")]
    PersonsSetting(String),
    #[error("Errand has its window, so pair a phone there, in Settings → Phone.")]
    PairInTheWindow,
    #[error("Errand has its window, so let each agent go on there.")]
    GoOnInTheWindow,
    /// The actor may put this question to the person, whose yes then carries the command out.
    #[error("That needs the person's yes.")]
    NeedsConsent(Box<Question>),
}

type Verdict = Result<(), Denial>;

fn needs_consent(question: impl Into<Question>) -> Verdict {
    Err(Denial::NeedsConsent(Box::new(question.into())))
}

fn require(condition: bool, denial: Denial) -> Verdict {
    if condition { Ok(()) } else { Err(denial) }
}

impl Hub {
    pub(super) fn authorize(&self, actor: &Actor, command: &Command) -> Verdict {
        // Anyone may stop, and that is decided before any lock is taken.
        if matches!(command, Command::Stop) {
            return Ok(());
        }
        match actor {
            Actor::Window => self.authorize_window(command),
            Actor::Tray => self.authorize_tray(command),
            Actor::Phone(_) => self.authorize_phone(actor, command),
            Actor::CommandLine => self.authorize_command_line(command),
            Actor::Agent(session) => match command {
                Command::KeepRoutine(draft) if self.needs_review(draft) => {
                    needs_consent(kinds::ChangeRoutine(draft.clone()))
                }
                Command::Routine(name, RoutineCommand::Delete) if self.is_scheduled(name) => {
                    needs_consent(kinds::DeleteRoutine(name.clone()))
                }
                _ => authorize_agent(*session, command),
            },
            Actor::Client(session) => self.authorize_client(*session, command),
        }
    }

    fn authorize_window(&self, command: &Command) -> Verdict {
        // An agent's input to Errand's window is refused where it is posted. This is for any that
        // slips past.
        require(
            !self.lease.is_posting() || gives_agents_nothing(command),
            Denial::AgentIsPosting,
        )?;
        match command {
            Command::Answer(press) => self.check_press(press).map(drop),
            Command::Session(id, SessionCommand::LetGoOn) => self.check_stop_is_not_new(*id),
            Command::Browser(
                id,
                BrowserCommand::Input(_) | BrowserCommand::GoTo(_) | BrowserCommand::LayOut(_),
            ) => self.check_drives(&Actor::Window, id),
            _ => Ok(()),
        }
    }

    fn authorize_tray(&self, command: &Command) -> Verdict {
        // Another program draws the menu on Linux, so an agent's click could reach it.
        require(!self.lease.is_posting(), Denial::AgentIsPosting)?;
        match command {
            Command::ShowWindow | Command::ShowAsk(_) | Command::Quit => Ok(()),
            Command::Session(id, SessionCommand::LetGoOn) => self.check_stop_is_not_new(*id),

            Command::Answer(press) => {
                let question = self.check_press(press)?;
                require(question.card().fits_a_menu(), Denial::NotForThisActor)
            }
            _ => Err(Denial::NotForThisActor),
        }
    }

    fn authorize_phone(&self, phone: &Actor, command: &Command) -> Verdict {
        use BrowserCommand::{GoTo, HandBack, Input, TakeOver};
        match command {
            Command::Answer(press) => self.check_press(press).map(drop),
            Command::Set(change) => {
                require(is_offered_on_phone(&change.key), Denial::NotForThisActor)
            }
            Command::StartConversation(new) => {
                require(new.folder.is_none(), Denial::NotForThisActor)
            }
            Command::Session(id, SessionCommand::LetGoOn) => self.check_stop_is_not_new(*id),
            Command::Browser(id, HandBack | Input(_) | GoTo(_)) => self.check_drives(phone, id),
            Command::Browser(_, TakeOver(_))
            | Command::Session(
                _,
                SessionCommand::Say(_)
                | SessionCommand::Retry
                | SessionCommand::TryAgain
                | SessionCommand::CancelTurn
                | SessionCommand::SetSites(_)
                | SessionCommand::DisallowAddress(_),
            )
            | Command::TestProvider {
                address: None,
                key: None,
                ..
            }
            | Command::Routine(
                _,
                RoutineCommand::Run(_)
                | RoutineCommand::Pause
                | RoutineCommand::Resume
                | RoutineCommand::Delete,
            )
            | Command::Profile(ProfileCommand::LogIn(_)) => Ok(()),
            _ => Err(Denial::NotForThisActor),
        }
    }

    fn authorize_command_line(&self, command: &Command) -> Verdict {
        match command {
            Command::ShowWindow | Command::Quit => Ok(()),
            // A paired phone answers cards, so only the window pairs one while there is a window.
            Command::OfferPairing => require(!self.has_window(), Denial::PairInTheWindow),
            Command::LetAllGoOn => require(!self.has_window(), Denial::GoOnInTheWindow),
            // `errand settings set` writes the file itself, and comes here only for a card.
            Command::Set(change) => needs_consent(kinds::Setting(change.clone())),
            _ => Err(Denial::NotForThisActor),
        }
    }

    /// A client's prompt is not a card, so the checks of a press do not apply to it.
    fn authorize_client(&self, session: SessionId, command: &Command) -> Verdict {
        let Command::Answer(press) = command else {
            return Err(Denial::NotForThisActor);
        };
        let ask = self.open_ask(press.ask).ok_or(Denial::AskIsGone)?;
        let is_its_own = ask.session == Some(session) && ask.question.can_be_elicited();
        require(is_its_own, Denial::NotForThisActor)
    }

    /// The button must be on the card, and the person must have had time to read that.
    fn check_press(&self, press: &CardPress) -> Result<Question, Denial> {
        let ask = self.open_ask(press.ask).ok_or(Denial::AskIsGone)?;
        require(
            ask.question.card().offers(press.choice),
            Denial::NotOnTheCard,
        )?;
        let shown_for = ask
            .raised
            .elapsed()
            .min(press.shown_for.unwrap_or(Duration::MAX));
        require(shown_for >= TIME_TO_READ, Denial::TooSoon)?;
        Ok(ask.question)
    }

    /// The button may appear where Stop was, and so get the second half of a double click.
    fn check_stop_is_not_new(&self, session: SessionId) -> Verdict {
        let since = self.state.lock().stops.of(session).map(|stop| stop.since);
        let age = since.map(|since| Duration::from_millis(now().abs_diff(since)));
        require(age.is_none_or(|age| age >= TIME_TO_READ), Denial::TooSoon)
    }

    fn check_drives(&self, actor: &Actor, browser: &BrowserId) -> Verdict {
        let driver = self.driver(browser);
        require(
            driver.is_some() && driver == actor.driver(),
            Denial::NotDriving,
        )
    }
}

fn authorize_agent(session: SessionId, command: &Command) -> Verdict {
    match command {
        Command::Set(change) => authorize_agents_change(change),
        // With an address of its own, an agent could have the saved key sent there.
        Command::TestProvider {
            address: None,
            key: None,
            ..
        } => Ok(()),
        Command::Profile(ProfileCommand::Create(_))
        | Command::KeepRoutine(_)
        | Command::Routine(_, RoutineCommand::Delete) => Ok(()),
        Command::Profile(ProfileCommand::Delete(profile)) => {
            needs_consent(kinds::DeleteProfile(profile.clone()))
        }
        Command::Browser(id, BrowserCommand::Close) => {
            require(id.session == session, Denial::NotForThisActor)
        }
        _ => Err(Denial::NotForThisActor),
    }
}

fn authorize_agents_change(change: &Change) -> Verdict {
    if change.is_for_person_only() {
        Err(Denial::PersonsSetting(change.key.clone()))
    } else if change.loosens {
        needs_consent(kinds::Setting(change.clone()))
    } else {
        Ok(())
    }
}

/// Whether an agent would gain nothing by clicking this itself.
fn gives_agents_nothing(command: &Command) -> bool {
    matches!(
        command,
        Command::CancelDownload
            | Command::DismissNotice(_)
            | Command::Quit
            | Command::ReadAloud(_)
            | Command::StopSpeaking
            | Command::Session(_, SessionCommand::CancelTurn | SessionCommand::Rename(_))
            | Command::Browser(_, BrowserCommand::TakeOver(_) | BrowserCommand::Input(_))
    )
}
