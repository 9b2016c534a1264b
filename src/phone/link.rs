//! One paired phone's connection: its commands go to the hub, and the hub's events and frames to it.

use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures::future::{BoxFuture, OptionFuture};
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::view;
use super::wire::{Command, Input};
use crate::agent::catalog::{self, Agent};
use crate::browser::{Browser, Button, PersonInput, Viewer};
use crate::hub::{self, AskId, BrowserId, Driver, Event, Hub, SessionId};
use crate::keys::{Key, Shortcut};
use crate::store::conversation::Conversation;
use crate::store::devices::Device;

/// A phone pings every five seconds.
const SILENCE: Duration = Duration::from_secs(20);
const STEPS_A_PAGE: u32 = 60;
const MOST_JOBS: usize = 128;
const FRAME_PIXELS: u32 = 1_280;

struct Link {
    hub: Arc<Hub>,
    device: Device,
    me: Driver,
    agents: Vec<Agent>,
    profiles: Vec<String>,
    shown: Option<SessionId>,
    watched: Option<BrowserId>,
    viewer: Option<(Weak<Browser>, Viewer)>,
    /// The next frame goes only when the last was drawn, so a slow link skips frames and holds nothing up.
    has_seen: bool,
    /// Each gives a message for the phone, or null.
    jobs: FuturesUnordered<BoxFuture<'static, hub::Result<Value>>>,
}

pub async fn serve(
    hub: Arc<Hub>,
    device: Device,
    token: String,
    mut socket: WebSocket,
    revoked: &CancellationToken,
) -> Option<()> {
    let (mut events, me) = (
        hub.events(),
        Driver::Phone {
            id: device.token_hash.clone(),
            name: device.name.clone(),
        },
    );
    let (agents, profiles) = (
        catalog::agents(&hub.snapshot().settings),
        hub.profiles
            .list()
            .into_iter()
            .map(|profile| profile.name)
            .collect(),
    );
    let mut link = Link {
        hub,
        device,
        me,
        agents,
        profiles,
        shown: None,
        watched: None,
        viewer: None,
        has_seen: true,
        jobs: FuturesUnordered::new(),
    };
    let (mut outgoing, mut sent_state, mut heard_at, mut has_changed) = (
        json!({"type": "welcome", "token": token}),
        Value::Null,
        Instant::now(),
        true,
    );
    loop {
        let state = std::mem::take(&mut has_changed)
            .then(|| link.state())
            .filter(|state| *state != sent_state);
        for message in [Some(&outgoing), state.as_ref()]
            .into_iter()
            .flatten()
            .filter(|message| !message.is_null())
        {
            timeout(SILENCE, socket.send(Message::text(message.to_string())))
                .await
                .ok()?
                .ok()?;
        }
        sent_state = state.unwrap_or(sent_state);
        let frame = OptionFuture::from(
            link.viewer
                .as_mut()
                .filter(|_| link.has_seen)
                .map(|(_, viewer)| viewer.next()),
        );
        let outcome = tokio::select! {
            () = sleep_until(heard_at + SILENCE) => return None,
            message = socket.recv() => match message?.ok()? {
                // This loop may not have yielded since then.
                _ if revoked.is_cancelled() => return None,
                Message::Text(text) => {
                    heard_at = Instant::now();
                    link.obey(serde_json::from_str(&text).ok()?)
                }
                _ => Ok(Value::Null),
            },
            Some(done) = link.jobs.next() => done,
            Some(Some(frame)) = frame => {
                link.has_seen = false;
                Ok(json!({"type": "frame", "jpeg": frame.jpeg, "width": frame.width, "height": frame.height}))
            }
            event = events.recv() => {
                has_changed = !matches!(event, Ok(Event::Step(_)));
                match event {
                    Ok(Event::Step(step)) if link.shown == Some(step.session) => Ok(view::steps(&[step])),
                    Ok(_) => Ok(Value::Null),
                    Err(_) => link.obey(Command::Show { session: link.shown, before: None }),
                }
            }
        };
        outgoing =
            outcome.unwrap_or_else(|cause| json!({"type": "failed", "cause": cause.to_string()}));
    }
}

impl Link {
    fn state(&mut self) -> Value {
        self.follow_browser();
        view::state(&self.hub.snapshot(), &self.me, &self.agents, &self.profiles)
    }

    /// A browser that closes may open again under its name.
    fn follow_browser(&mut self) {
        let browser = self.watched.as_ref().and_then(|id| self.hub.running(id));
        if browser.as_ref().map(Arc::as_ptr)
            != self.viewer.as_ref().map(|(watched, _)| watched.as_ptr())
        {
            (self.viewer, self.has_seen) = (
                browser.map(|browser| (Arc::downgrade(&browser), browser.watch(FRAME_PIXELS))),
                true,
            );
        }
    }

    fn later(&self, job: impl Future<Output = hub::Result<Value>> + Send + 'static) {
        if self.jobs.len() < MOST_JOBS {
            self.jobs.push(job.boxed());
        }
    }

    fn obey(&mut self, command: Command) -> hub::Result<Value> {
        let (hub, me) = (self.hub.clone(), self.me.clone());
        match (command, self.watched.clone()) {
            (Command::Ping, _) => return Ok(json!({"type": "pong"})),
            (Command::Stop, _) => hub.stop(),
            (
                Command::Answer {
                    ask,
                    choice,
                    words,
                    password,
                },
                _,
            ) => {
                let card = hub
                    .snapshot()
                    .asks
                    .iter()
                    .find(|open| open.id.0 == ask)
                    .map(|open| open.question.card(false));
                if let Some(answer) = card.and_then(|card| card.answer(choice, words, password)) {
                    let answering =
                        tokio::task::spawn_blocking(move || hub.answer(AskId(ask), answer));
                    self.later(async { answering.await.unwrap_or(Ok(())).map(|()| Value::Null) });
                }
            }
            (Command::Show { session, before }, _) => {
                self.shown = session;
                if let Some(record) =
                    session.and_then(|id| Some(hub.snapshot().session(id)?.record.clone()))
                {
                    let last = before.unwrap_or(record.steps);
                    self.later(async move {
                        Ok(view::steps(
                            &hub.steps(record.id, last.saturating_sub(STEPS_A_PAGE)..=last)
                                .await,
                        ))
                    });
                }
            }
            (Command::Picture { id, session, step }, _) => {
                self.later(
                    async move { picture(id, "jpeg", hub.picture(session, step).await.as_ref()) },
                )
            }
            (Command::WebPicture { id, address }, _) => {
                self.later(
                    async move { picture(id, "png", hub.web_picture(&address).await.as_deref()) },
                )
            }
            (Command::Icon { id, address }, _) => {
                self.later(async move { picture(id, "png", hub.icon(&address).await.as_deref()) })
            }
            (
                Command::Say {
                    session,
                    agent,
                    text,
                },
                _,
            ) => {
                let label = self
                    .agents
                    .iter()
                    .find(|known| known.id == agent)
                    .map_or("", |known| &known.label);
                let start = || {
                    hub.start_with_message(
                        label,
                        None,
                        Conversation {
                            agent,
                            browser: true,
                            ..Conversation::default()
                        },
                        &text,
                    )
                };
                let session = session
                    .map_or_else(start, |session| hub.say(session, &text).map(|()| session))?;
                return Ok(json!({"type": "said", "session": session}));
            }
            (Command::Retry { session }, _) => hub.retry(session)?,
            (Command::Set { key, value }, _) if view::is_offered(&key) => hub.set(&key, &value)?,
            (Command::LogIn { profile }, _) => self.later(async move {
                let browser = hub.log_in(hub.profiles.named(&profile)?, me).await?;
                Ok(json!({"type": "opened", "session": browser.session}))
            }),
            (Command::Watch { browser }, _) => {
                self.watched = browser.map(|(session, name)| BrowserId { session, name });
                self.follow_browser();
            }
            (Command::Seen, _) => self.has_seen = true,
            (Command::TakeOver { width, height }, Some(id)) => hub.take_over(
                &id,
                me,
                Some((width.clamp(240, 1_400), height.clamp(200, 1_400))),
            ),
            (Command::Done, Some(id)) if hub.driver(&id) == Some(me.clone()) => {
                hub.hand_back(&id)?
            }
            (Command::Go { address }, Some(id)) => self.later(async move {
                Ok(hub
                    .drive_to(&id, &me, &address)
                    .await
                    .err()
                    .map(|cause| json!({"type": "failed", "cause": cause.to_string()}))
                    .unwrap_or_default())
            }),
            (Command::Input { input }, Some(id)) => as_persons(input)
                .into_iter()
                .for_each(|input| hub.drive(&id, &me, input)),
            _ => {}
        }
        Ok(Value::Null)
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.hub.phone_left(&self.device);
    }
}

fn picture(id: String, format: &str, bytes: Option<&Vec<u8>>) -> hub::Result<Value> {
    Ok(
        json!({"type": "picture", "id": id, "address": bytes.map(|bytes| format!("data:image/{format};base64,{}", STANDARD.encode(bytes)))}),
    )
}

fn as_persons(input: Input) -> Vec<PersonInput> {
    let press = |key| {
        [true, false]
            .map(|down| PersonInput::Key {
                key,
                down,
                modifiers: Vec::new(),
            })
            .into()
    };
    match input {
        Input::Tap { x, y } => {
            let click = [true, false].map(|down| PersonInput::Button {
                x,
                y,
                button: Button::Left,
                down,
                count: 1,
                modifiers: Vec::new(),
            });
            [PersonInput::Move {
                x,
                y,
                held: None,
                modifiers: Vec::new(),
            }]
            .into_iter()
            .chain(click)
            .collect()
        }
        Input::Scroll { x, y, right, down } => vec![PersonInput::Wheel { x, y, right, down }],
        Input::Key { name } => name
            .parse::<Shortcut>()
            .map(|shortcut| press(shortcut.key))
            .unwrap_or_default(),
        // Boxes for a code move on at each key press.
        Input::Text { text } => text
            .parse()
            .ok()
            .filter(char::is_ascii_graphic)
            .map_or_else(
                || vec![PersonInput::Text(text.clone())],
                |key| press(Key::Character(key)),
            ),
        Input::Back => vec![PersonInput::Back],
        Input::Reload => vec![PersonInput::Reload],
        Input::Pick { index } => vec![PersonInput::Pick(index)],
    }
}
