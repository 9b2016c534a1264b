//! The one queue of things that wait for the person, and what each answer does.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::watch;

use super::browsers::BrowserId;
use super::computer::Consent;
use super::{Choice, Error, Event, Hub, Question, Result, SessionId};
use crate::browser::{DialogAnswer, DialogKind};
use crate::guard::rules::ToolUse;
use crate::guard::sites::Site;
use crate::guard::vault::Entry;

const MOST_A_SESSION: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct AskId(pub u64);

#[derive(Debug, Clone)]
pub struct Ask {
    pub id: AskId,
    /// `None` for a command's.
    pub session: Option<SessionId>,
    pub question: Question,
    pub raised: Instant,
    /// How it was answered. It closes without a value when the ask is withdrawn.
    pub outcome: watch::Receiver<Option<Choice>>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    Always,
    Words(String),
    SignIn { user: String, password: String },
}

#[derive(Default)]
pub struct Queue {
    open: Vec<(Ask, watch::Sender<Option<Choice>>)>,
    /// Those whose answer is being carried out. Nothing else settles or withdraws them meanwhile.
    answering: Vec<AskId>,
    raised: u64,
}

impl Queue {
    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Ask> {
        self.open.iter().map(|(ask, _)| ask)
    }

    fn begin_answering(&mut self, id: AskId) -> Option<Ask> {
        let ask = self
            .iter()
            .find(|ask| ask.id == id && !self.answering.contains(&id))
            .cloned()?;
        self.answering.push(id);
        Some(ask)
    }

    pub fn withdraw(&mut self, mut gone: impl FnMut(&Ask) -> bool) -> Vec<Ask> {
        self.open
            .extract_if(.., |(ask, _)| {
                !self.answering.contains(&ask.id) && gone(ask)
            })
            .map(|(ask, _)| ask)
            .collect()
    }
}

impl Ask {
    pub fn is_about(&self, browser: &BrowserId) -> bool {
        self.session == Some(browser.session) && self.question.browser() == Some(&browser.name)
    }

    /// `None` if it was withdrawn.
    pub async fn ended(mut self) -> Option<Choice> {
        self.outcome
            .wait_for(Option::is_some)
            .await
            .ok()
            .and_then(|choice| *choice)
    }
}

impl Hub {
    /// The same question twice is one ask.
    pub fn raise(&self, session: Option<SessionId>, question: Question) -> Result<Ask> {
        let (ask, is_new) = self.change(|state| {
            session.map(|id| state.live(id)).transpose()?;
            let queue = &mut state.asks;
            if let Some(open) = queue
                .iter()
                .find(|ask| ask.session == session && ask.question == question)
            {
                return Ok((open.clone(), false));
            }
            // One browser has one driver, so a new reason to take over replaces the last.
            queue.withdraw(|ask| {
                ask.session == session
                    && ask.question.is_for_driving()
                    && question.is_for_driving()
                    && ask.question.browser() == question.browser()
            });
            if queue.iter().filter(|ask| ask.session == session).count() >= MOST_A_SESSION {
                return Err(Error::TooManyAsks);
            }
            queue.raised += 1;
            let (settle, outcome) = watch::channel(None);
            let ask = Ask {
                id: AskId(queue.raised),
                session,
                question,
                raised: Instant::now(),
                outcome,
            };
            queue.open.push((ask.clone(), settle));
            Ok((ask, true))
        })?;
        if is_new {
            self.emit(Event::Asked(ask.id));
        }
        Ok(ask)
    }

    pub fn open_asks(&self, session: SessionId) -> Vec<Ask> {
        self.state
            .lock()
            .asks
            .iter()
            .filter(|ask| ask.session == Some(session))
            .cloned()
            .collect()
    }

    pub fn withdraw(&self, id: AskId) {
        self.change(|state| state.asks.withdraw(|ask| ask.id == id));
    }

    /// How the session's last ask ended, and the browser in which the person did something. Told once.
    pub fn take_last_outcome(&self, session: SessionId) -> Option<(String, Option<String>)> {
        self.state.lock().live(session).ok()?.last_outcome.take()
    }

    /// The person's answer. It may block on the keychain; if it fails, the ask stays open.
    pub fn answer(self: &Arc<Self>, id: AskId, answer: Answer) -> Result<()> {
        let Some(ask) = self.state.lock().asks.begin_answering(id) else {
            return Ok(());
        };
        let choice = match answer {
            Answer::No => Choice::No,
            Answer::Always => Choice::Always,
            _ => Choice::Yes,
        };
        let news = match (ask.session, &ask.question) {
            (_, Question::Setting(change)) if choice != Choice::No => self
                .set(&change.key, &change.typed)
                .map(|()| format!("The person allowed it: {} = {}", change.key, change.new)),
            (Some(session), question) => self.carry_out(session, question, answer),
            (None, _) => Ok(String::new()),
        };
        let goes_on_driving =
            ask.session
                .zip(ask.question.browser())
                .is_some_and(|(session, name)| {
                    self.person_drives(&BrowserId {
                        session,
                        name: name.into(),
                    })
                });
        self.change(|state| {
            state.asks.answering.retain(|other| *other != id);
            match (news, ask.session.map(|session| state.live(session))) {
                (Err(error), None | Some(Ok(_))) => return Err(error),
                (Ok(news), Some(Ok(live))) if !news.is_empty() => {
                    if !goes_on_driving {
                        live.talk.hear_answer(choice);
                    }
                    live.tell(news.clone());
                    live.last_outcome = Some((news, ask.question.browser().map(String::from)));
                }
                _ => {}
            }
            for (_, settle) in state.asks.open.extract_if(.., |(open, _)| open.id == id) {
                settle.send_replace(Some(choice));
            }
            Ok(())
        })
    }

    /// Does what the answer calls for, and words it for the agent.
    fn carry_out(
        self: &Arc<Self>,
        session: SessionId,
        question: &Question,
        answer: Answer,
    ) -> Result<String> {
        let browser = BrowserId {
            session,
            name: question.browser().unwrap_or_default().into(),
        };
        let grant = |grant: &dyn Fn(&mut super::sessions::Live)| {
            self.change(|state| state.live(session).map(grant))
        };
        let no_workaround = "Do not look for another way; tell them if the task needs it.";
        Ok(match (question, answer) {
            (Question::Dialog { dialog, .. }, answer) => {
                let (told, answer) = match answer {
                    Answer::No => ("dismissed".into(), DialogAnswer::Dismiss),
                    Answer::SignIn { user, password } => {
                        ("filled in".into(), DialogAnswer::SignIn { user, password })
                    }
                    Answer::Words(words) if dialog.kind == DialogKind::Prompt => {
                        let told = if self.person_drives(&browser) {
                            "answered".into()
                        } else {
                            format!("answered \"{words}\" to")
                        };
                        (told, DialogAnswer::Accept(Some(words)))
                    }
                    _ => ("accepted".into(), DialogAnswer::Accept(None)),
                };
                let news = if self.person_drives(&browser) {
                    "The person answered a pop-up.".into()
                } else {
                    format!("The person {told} {dialog}.")
                };
                self.running(&browser)
                    .inspect(|running| running.answer(dialog, answer));
                news
            }
            (Question::SaveSignIn { site, .. }, Answer::SignIn { user, password }) => {
                self.save_sign_in(site, &user, &password)?
            }
            (Question::Payment { press, .. }, Answer::No) => {
                format!(
                    "The person chose Not now for {press}. Do not try to press it.{}",
                    self.let_go(&browser)
                )
            }
            (Question::Payment { press, .. }, _) => format!(
                "The person pressed Done after taking over for {press}; the page shows whether they paid.{}",
                self.let_go(&browser)
            ),
            (Question::Handover { .. } | Question::SaveSignIn { .. }, Answer::No) => {
                format!("The person chose Not now.{}", self.let_go(&browser))
            }
            (Question::Handover { .. } | Question::SaveSignIn { .. }, _) => {
                format!("The person pressed Done.{}", self.let_go(&browser))
            }
            (Question::LocalAddress { endpoint, .. }, Answer::No) => {
                format!("The person did not allow {endpoint}. {no_workaround}")
            }
            (Question::LocalAddress { endpoint, .. }, _) => {
                grant(&|live| live.allow(endpoint.clone()))?;
                format!("The person allowed {endpoint} for this session.")
            }
            (Question::Sending(press), Answer::No) => {
                format!("The person denied pressing {press}. {no_workaround}")
            }
            (Question::Sending(press), answer) => {
                match press.site.as_ref().filter(|_| answer == Answer::Always) {
                    Some(site) => {
                        let sites: Vec<_> = self
                            .settings()?
                            .browser
                            .always_send_on
                            .iter()
                            .chain([site])
                            .map(Site::to_string)
                            .collect();
                        self.set("browser.always_send_on", &sites.join(","))?;
                    }
                    None => {
                        grant(&|live| live.setup.policy.lock().allowed_once = vec![press.clone()])?
                    }
                }
                format!("The person allowed pressing {press}.")
            }
            (Question::Profile(profile), Answer::No) => {
                format!(
                    "The person did not allow the profile \"{}\". {no_workaround}",
                    profile.name
                )
            }
            (Question::Profile(profile), _) => {
                grant(&|live| live.profiles.push(profile.folder.clone()))?;
                format!(
                    "The person allowed the profile \"{}\" for this session.",
                    profile.name
                )
            }
            (
                Question::Rule(
                    wanted @ ToolUse {
                        provider: Some(provider),
                        ..
                    },
                ),
                Answer::No,
            ) => {
                grant(&|live| {
                    live.declined
                        .extend((!live.declined.contains(provider)).then_some(*provider))
                })?;
                format!(
                    "The person did not allow {wanted}. Further searches leave that provider out."
                )
            }
            (Question::Rule(wanted), Answer::No) => {
                format!("The person did not allow {wanted}. {no_workaround}")
            }
            (Question::Rule(wanted), _) => {
                grant(&|live| live.approve(wanted.clone()))?;
                format!("The person allowed {wanted} for this session.")
            }
            (Question::Computer { .. }, Answer::No) => {
                format!("The person did not allow computer use now. {no_workaround}")
            }
            (Question::Computer { .. }, _) => {
                grant(&|live| live.consent = Consent::Given)?;
                "The person allowed computer use for this session.".into()
            }
            // The agent that asked waits on the ask itself.
            (Question::Permission { .. }, _) => String::new(),
            (Question::BrowserSwitch | Question::NoChromium, Answer::No) => {
                "The person chose to go on without the browser.".into()
            }
            (Question::BrowserSwitch, _) => {
                self.edit_conversation(session, |conversation| conversation.browser = true);
                "The person switched the browser on.".into()
            }
            (Question::NoChromium, _) => {
                self.download_chrome();
                "The person is downloading Chrome. Try again in a minute.".into()
            }
            (Question::DeleteProfile(profile), Answer::No) => {
                format!("The person kept the profile \"{}\".", profile.name)
            }
            (Question::DeleteProfile(profile), _) => {
                let (hub, doomed) = (self.clone(), profile.clone());
                self.runtime.spawn(async move {
                    hub.delete_profile(&doomed)
                        .await
                        .unwrap_or_else(|cause| hub.notify(cause.to_string()))
                });
                format!(
                    "The person allowed it, and the profile \"{}\" is being deleted.",
                    profile.name
                )
            }
            (Question::Setting(change), _) => format!("The person kept {} as it was.", change.key),
        })
    }

    fn save_sign_in(&self, site: &Site, user: &str, password: &str) -> Result<String> {
        let mut names = Vec::new();
        for (kind, value) in [("password", password), ("user", user.trim())]
            .into_iter()
            .filter(|(kind, value)| *kind == "password" || !value.is_empty())
        {
            let entry = Entry {
                name: format!("{site} {kind}"),
                hosts: vec![site.clone()],
                is_password: kind == "password",
            };
            let old = self
                .vault
                .entries()?
                .into_iter()
                .find(|other| other.name == entry.name)
                .filter(|_| !value.is_empty());
            names.insert(0, format!("\"{}\"", entry.name));
            self.vault
                .save(old.as_ref().map(|old| &*old.name), entry, value)?;
        }
        Ok(format!(
            "The person saved a sign-in in the vault as {}. Type each by giving its name as `secret`.",
            names.join(" and ")
        ))
    }
}

/// An answer may hold a password.
impl std::fmt::Debug for Answer {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("Answer")
    }
}
