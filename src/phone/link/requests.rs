//! Answers each request of a phone. Whatever changes something goes to the hub as a command from
//! [`Actor::Phone`], and the hub decides whether a phone may do that.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::{Link, Reply, input};
use crate::guard::sites::{Lists, Site};
use crate::hub::{
    self, Actor, AskId, BrowserCommand, BrowserId, CardPress, Command, Driver, FormInput,
    NewConversation, ProfileCommand, Response, RoutineCommand, ScreenSize, SessionCommand,
    SessionId,
};
use crate::phone::view;
use crate::phone::wire::{Input, Press, Request, RoutineAction};
use crate::search;
use crate::store::conversation::Conversation;
use crate::wording::Worded;

const STEPS_A_PAGE: u32 = 60;
const SMALLEST_SCREEN: ScreenSize = ScreenSize {
    width: 240,
    height: 80,
};
const LONGEST_SCREEN_SIDE: u16 = 1_400;

impl Link {
    pub(super) async fn handle(&mut self, request: Request) -> Reply {
        let hub = self.hub.clone();
        match request {
            Request::Ping => return Ok(Some(json!({"type": "pong"}))),
            Request::Stop => {
                self.execute(Command::Stop)?;
                return Ok(Some(json!({"type": "stopped"})));
            }
            Request::LetGoOn { session } => {
                return self.execute(Command::Session(session, SessionCommand::LetGoOn));
            }
            Request::Answer(press) => return self.execute(Command::Answer(card_press(press))),
            Request::Say {
                session: Some(session),
                text,
                ..
            } => {
                self.execute(Command::Session(session, SessionCommand::Say(text.into())))?;
                return Ok(Some(said(session)));
            }
            Request::Say {
                session: None,
                agent,
                text,
            } => return self.start_conversation(agent, text),
            Request::Cancel { session } => {
                return self.execute(Command::Session(session, SessionCommand::CancelTurn));
            }
            Request::Retry { session } => {
                return self.execute(Command::Session(session, SessionCommand::Retry));
            }
            Request::TryAgain { session } => {
                return self.execute(Command::Session(session, SessionCommand::TryAgain));
            }
            Request::Set { key, value } => {
                // This is waited for, so that a phone's changes are written in their order.
                let command = Command::Set(hub.prepare_change(&key, &value)?);
                hub.execute_and_wait(&Actor::Phone(self.phone_id()), command)
                    .await?;
            }
            Request::Test { provider } => {
                if let Some(provider) = search::provider(&provider) {
                    return self.execute(Command::TestProvider {
                        provider,
                        address: None,
                        key: None,
                    });
                }
            }
            Request::Sites {
                session,
                only,
                never,
            } => return self.set_sites(session, &only, &never),
            Request::Disallow { session, address } => {
                return self.execute(Command::Session(
                    session,
                    SessionCommand::DisallowAddress(address),
                ));
            }
            Request::LogIn { profile } => {
                let profile = hub.profiles.named(&profile)?;
                return self.execute(Command::Profile(ProfileCommand::LogIn(profile)));
            }
            Request::Routine { name, action } => {
                let command = match action {
                    RoutineAction::Run => {
                        let scheduled = hub
                            .snapshot()
                            .routines
                            .into_iter()
                            .find(|view| view.name == name);
                        RoutineCommand::Run(
                            scheduled
                                .map(|view| view.scheduled_inputs())
                                .unwrap_or_default(),
                        )
                    }
                    RoutineAction::Pause => RoutineCommand::Pause,
                    RoutineAction::Resume => RoutineCommand::Resume,
                    RoutineAction::Delete => RoutineCommand::Delete,
                };
                return self.execute(Command::Routine(name, command));
            }
            Request::TakeOver { width, height } => {
                return self
                    .command_browser(BrowserCommand::TakeOver(Some(screen_size(width, height))));
            }
            Request::Resize { width, height } => {
                let driver = self.watched.as_ref().and_then(|id| hub.driver(id));
                if driver == Some(Driver::Phone(self.phone_id())) {
                    return self.command_browser(BrowserCommand::TakeOver(Some(screen_size(
                        width, height,
                    ))));
                }
            }
            Request::Done => return self.command_browser(BrowserCommand::HandBack),
            Request::Go { address } => return self.command_browser(BrowserCommand::GoTo(address)),
            Request::Input { input } => self.drive(input)?,
            Request::Show { session, before } => {
                self.shown = session;
                self.load_steps(before);
            }
            Request::Watch { browser } => {
                self.watched = browser.map(|(session, name)| BrowserId { session, name });
                self.follow_browser();
            }
            Request::Seen => {
                if let Some(feed) = &mut self.feed {
                    feed.is_last_drawn = true;
                }
            }
            Request::Picture { id, session, step } => self.reply_later(async move {
                picture(id, "jpeg", hub.picture(session, step).await.as_ref())
            }),
            Request::WebPicture { id, address } => self.reply_later(async move {
                picture(id, "png", hub.web_picture(&address).await.as_deref())
            }),
            Request::Icon { id, address } => {
                self.reply_later(
                    async move { picture(id, "png", hub.icon(&address).await.as_deref()) },
                )
            }
        }
        Ok(None)
    }

    /// The reply to a command that takes time is sent when it ends.
    fn execute(&self, command: Command) -> Reply {
        match self.hub.execute(&Actor::Phone(self.phone_id()), command)? {
            running @ Response::Running(_) => {
                self.reply_later(async { Ok(message_for(running.finished().await?)) });
                Ok(None)
            }
            finished => Ok(message_for(finished)),
        }
    }

    /// The command is for the watched browser, and is dropped if there is none.
    fn command_browser(&self, command: BrowserCommand) -> Reply {
        match self.watched.clone() {
            Some(browser) => self.execute(Command::Browser(browser, command)),
            None => Ok(None),
        }
    }

    fn drive(&self, input: Input) -> hub::Result<()> {
        for event in input::events_for(input) {
            self.command_browser(BrowserCommand::Input(event))?;
        }
        Ok(())
    }

    fn set_sites(&self, session: SessionId, only: &str, never: &str) -> Reply {
        let parse = |typed: &str| {
            let names = typed.split(|each: char| each.is_whitespace() || ",;".contains(each));
            names
                .filter(|name| !name.is_empty())
                .map(str::parse::<Site>)
                .collect::<Result<Vec<_>, _>>()
        };
        match (parse(only), parse(never)) {
            (Ok(only), Ok(never)) => self.execute(Command::Session(
                session,
                SessionCommand::SetSites(Lists { only, never }),
            )),
            (Err(error), _) | (_, Err(error)) => Ok(Some(
                json!({"type": "failed", "cause": error.words().person}),
            )),
        }
    }

    fn start_conversation(&self, agent: String, message: String) -> Reply {
        let listed = self.agents.iter().find(|listed| listed.id == agent);
        self.execute(Command::StartConversation(NewConversation {
            agent_label: listed
                .map(|listed| listed.label.clone())
                .unwrap_or_default(),
            folder: None,
            conversation: Conversation {
                agent,
                browser: true,
                ..Conversation::default()
            },
            message: Some(message.into()),
        }))
    }

    /// Sends a page of the shown session's steps. It ends at `last`, or else at the newest step.
    pub(super) fn load_steps(&self, last: Option<u32>) {
        let Some(id) = self.shown else { return };
        let snapshot = self.hub.snapshot();
        let Some(session) = snapshot.session(id) else {
            return;
        };
        let last = last.unwrap_or(session.record.steps);
        let first = last.saturating_sub(STEPS_A_PAGE);

        let hub = self.hub.clone();
        self.reply_later(async move { Ok(Some(view::steps(&hub.steps(id, first..=last).await))) });
    }
}

fn card_press(press: Press) -> CardPress {
    CardPress {
        ask: AskId(press.ask),
        choice: press.choice,
        input: FormInput {
            words: Some(press.words),
            password: press.password,
        },
        shown_for: press.shown_ms.map(Duration::from_millis),
    }
}

fn screen_size(width: u16, height: u16) -> ScreenSize {
    ScreenSize {
        width: width.clamp(SMALLEST_SCREEN.width, LONGEST_SCREEN_SIDE),
        height: height.clamp(SMALLEST_SCREEN.height, LONGEST_SCREEN_SIDE),
    }
}

fn message_for(response: Response) -> Option<Value> {
    match response {
        Response::Session(session) => Some(said(session)),
        Response::Driving(browser) => {
            Some(json!({"type": "opened", "session": browser.session, "browser": browser.name}))
        }
        Response::Trial(trial) => Some(
            json!({"type": "tested", "results": trial.results, "milliseconds": trial.took.as_millis()}),
        ),
        _ => None,
    }
}

fn said(session: SessionId) -> Value {
    json!({"type": "said", "session": session})
}

fn picture(id: String, format: &str, bytes: Option<&Vec<u8>>) -> Reply {
    let address =
        bytes.map(|bytes| format!("data:image/{format};base64,{}", STANDARD.encode(bytes)));
    Ok(Some(
        json!({"type": "picture", "id": id, "address": address}),
    ))
}
