//! Hands each authorised command to the part of the hub that carries it out.

use std::sync::Arc;

use super::{
    Actor, BrowserCommand, CardPress, Command, Denial, ProfileCommand, Response, RoutineCommand,
    SessionCommand,
};
use crate::browser::sign_ins::OwnBrowser;
use crate::hub::browsers::CloseReason;
use crate::hub::{BrowserId, Driver, Error, Event, Hub, NewMessage, Result, SessionId, now};
use crate::routine::records::Starter;

impl From<()> for Response {
    fn from((): ()) -> Self {
        Self::Done
    }
}

fn driver_for(actor: &Actor) -> Result<Driver> {
    Ok(actor.driver().ok_or(Denial::NotForThisActor)?)
}

impl Hub {
    pub(super) fn dispatch(self: &Arc<Self>, actor: &Actor, command: Command) -> Result<Response> {
        let hub = self.clone();
        match command {
            Command::Stop => self.stop(),
            Command::LetAllGoOn => {
                self.resume_stopped_schedules()?;
                self.let_all_go_on();
            }
            Command::Quit => self.quitting.cancel(),
            Command::ShowWindow => self.events.send(Event::Show),
            Command::ShowAsk(id) => self.events.send(Event::ShowAsk(id)),
            Command::DismissNotice(notice) => self.events.dismiss(&notice),
            Command::Open(target) => {
                open::that_detached(target).map_err(|cause| Error::NotOpened(cause.to_string()))?;
            }
            Command::DownloadChrome => self.download_chrome(),
            Command::CancelDownload => self.download.cancel(),
            Command::RetryChromiums => self.chromiums.forget_failures(),
            Command::CloseAllBrowsers => self.close_browsers(CloseReason::ByPerson, |_, _| true),
            Command::RevokePhone(device) => {
                self.phones.revoke(&device);
                self.release_phone_drivers(|phone| phone.token_hash == device.token_hash);
            }
            Command::ReadAloud(reply) => {
                self.speech
                    .read_aloud(&reply, &self.settings()?.general.speech_command)?;
            }
            Command::StopSpeaking => self.speech.stop(),

            Command::OfferPairing => return self.phones.offer_pairing().map(Response::Pairing),
            Command::StartConversation(new)
                if new.message.as_ref().is_some_and(NewMessage::has_new_files) =>
            {
                let hub = self.clone();
                let job = tokio::task::spawn_blocking(move || {
                    hub.start_conversation(new).map(Response::Session)
                });
                return Ok(Response::Running(job));
            }
            Command::StartConversation(new) => {
                return self.start_conversation(new).map(Response::Session);
            }

            Command::Set(change) => return blocking(move || hub.apply_change(&change)),
            Command::SaveKey { table, key } => return blocking(move || hub.save_key(&table, &key)),
            Command::SaveVaultEntry {
                replaces,
                entry,
                value,
            } => {
                return blocking(move || Ok(hub.vault.save(replaces.as_deref(), entry, &value)?));
            }
            Command::DeleteVaultEntry(name) => {
                return blocking(move || Ok(hub.vault.delete(&name)?));
            }
            Command::ForgetBrowserData => {
                return spawned(async move { hub.forget_browser_data().await });
            }
            Command::TestProvider {
                provider,
                address,
                key,
            } => {
                return spawned(async move {
                    let settings = hub.settings()?;
                    let trial = hub
                        .providers
                        .test(&settings, provider, address, key)
                        .await?;
                    Ok(Response::Trial(trial))
                });
            }

            Command::Answer(press) => return self.dispatch_press(actor, press),
            Command::Session(id, command) => return self.dispatch_to_session(actor, id, command),
            Command::Browser(id, command) => return self.dispatch_to_browser(actor, id, command),
            Command::Profile(command) => return self.dispatch_to_profile(actor, command),
            Command::KeepRoutine(draft) => return blocking(move || hub.keep_routine(&draft)),
            Command::ResumeSchedules => return blocking(move || hub.resume_stopped_schedules()),
            Command::Routine(name, command) => {
                let job =
                    tokio::task::spawn_blocking(move || hub.dispatch_to_routine(&name, command));
                return Ok(Response::Running(job));
            }
        }
        Ok(Response::Done)
    }

    /// This uses the disk.
    fn dispatch_to_routine(&self, name: &str, command: RoutineCommand) -> Result<Response> {
        match command {
            RoutineCommand::Run(inputs) => {
                return self
                    .start_job(name, &inputs, Starter::Person, &jiff::ZonedDateTime::now())
                    .map(Response::Session);
            }
            RoutineCommand::Repair { agent, label } => {
                return self
                    .repair_routine(name, agent, label)
                    .map(Response::Session);
            }
            RoutineCommand::ProposeSchedule {
                when,
                inputs,
                tells_changes,
            } => {
                let question = self.plan_schedule(name, when, inputs, tells_changes)?;
                self.raise(None, question.into())?;
            }
            RoutineCommand::Pause => self.pause_schedule(name)?,
            RoutineCommand::Resume => self.resume_schedule(name)?,
            RoutineCommand::Revoke => self.revoke_schedule(name)?,
            RoutineCommand::Delete => self.delete_routine(name)?,
        }
        Ok(Response::Done)
    }

    fn dispatch_press(self: &Arc<Self>, actor: &Actor, press: CardPress) -> Result<Response> {
        let ask = self.open_ask(press.ask).ok_or(Denial::AskIsGone)?;
        if let Some(answer) = ask.question.card().answer(press.choice, press.input) {
            let hub = self.clone();
            return blocking(move || hub.answer(ask.id, answer));
        }
        let browser = ask.browser().ok_or(Denial::NotOnTheCard)?;
        self.take_over(&browser, driver_for(actor)?, None);
        Ok(Response::Driving(browser))
    }

    fn dispatch_to_session(
        self: &Arc<Self>,
        actor: &Actor,
        id: SessionId,
        command: SessionCommand,
    ) -> Result<Response> {
        let hub = self.clone();
        match command {
            SessionCommand::Say(message) if message.has_new_files() => {
                return blocking(move || hub.say(id, &message));
            }
            SessionCommand::Say(message) => self.say(id, &message)?,
            SessionCommand::TryAgain => return spawned(async move { hub.try_again(id).await }),
            SessionCommand::Retry => self.retry(id)?,
            SessionCommand::CancelTurn => self.cancel_turn(id),
            SessionCommand::LetGoOn => self.let_go_on(id)?,
            SessionCommand::ChangeAgent {
                agent,
                label,
                can_research,
            } => self.change_agent(id, &agent, &label, can_research),
            SessionCommand::SwitchBrowser { on } => {
                self.edit_conversation(id, |conversation| conversation.browser = on)
            }
            SessionCommand::SetResearch(research) => {
                self.edit_conversation(id, |conversation| conversation.research = research)
            }
            SessionCommand::Rename(title) => self.rename_session(id, &title),
            SessionCommand::Delete => self.delete_session(id),
            SessionCommand::SetSites(sites) => {
                self.change_session(id, |session| session.sites = sites)?
            }
            SessionCommand::DisallowAddress(endpoint) => self.change_session(id, |session| {
                session
                    .grants
                    .local_addresses
                    .retain(|other| *other != endpoint);
            })?,
            SessionCommand::OpenBrowser => {
                let driver = driver_for(actor)?;
                return spawned(async move { hub.open_for_person(id, driver).await });
            }
            SessionCommand::UseProfile(profile) => {
                return spawned(async move { hub.use_profile(id, profile).await });
            }
        }
        Ok(Response::Done)
    }

    fn dispatch_to_browser(
        self: &Arc<Self>,
        actor: &Actor,
        id: BrowserId,
        command: BrowserCommand,
    ) -> Result<Response> {
        match command {
            BrowserCommand::TakeOver(screen) => self.take_over(&id, driver_for(actor)?, screen),
            BrowserCommand::LayOut(screen) => {
                if let Some(browser) = self.running(&id) {
                    browser.lay_out_for(screen.map(|screen| (screen.width, screen.height)));
                }
            }
            BrowserCommand::HandBack => self.hand_back(&id)?,
            BrowserCommand::Input(input) => self.drive(&id, input),
            BrowserCommand::GoTo(typed) => {
                let hub = self.clone();
                let driver = driver_for(actor)?;
                return spawned(async move { hub.drive_to(&id, &driver, &typed).await });
            }
            BrowserCommand::Close => match actor {
                Actor::Agent(_) => self.close_browser(&id, CloseReason::ByAgent),
                _ => self.close_browser(&id, CloseReason::ByPerson),
            },
        }
        Ok(Response::Done)
    }

    fn dispatch_to_profile(
        self: &Arc<Self>,
        actor: &Actor,
        command: ProfileCommand,
    ) -> Result<Response> {
        let hub = self.clone();
        match command {
            ProfileCommand::Create(name) => {
                Ok(Response::Profile(self.profiles.create(&name, now())?))
            }
            ProfileCommand::Rename(profile, name) => {
                self.profiles.rename(&profile, &name)?;
                Ok(Response::Done)
            }
            ProfileCommand::SetExpiry(profile, days) => {
                self.profiles.set_expiry(&profile, days)?;
                Ok(Response::Done)
            }
            ProfileCommand::Delete(profile) => {
                spawned(async move { hub.delete_profile(&profile).await })
            }
            ProfileCommand::LogIn(profile) => {
                let driver = driver_for(actor)?;
                spawned(async move { hub.log_in(profile, driver).await.map(Response::Driving) })
            }
            ProfileCommand::LogInPlainly(profile) => {
                spawned(async move { hub.log_in_plainly(profile).await })
            }
            ProfileCommand::Connect(source) => spawned(async move {
                let connected = OwnBrowser::connect(source).await?;
                Ok(Response::Connected(connected.into()))
            }),
            ProfileCommand::Bring { from, sites, into } => spawned(async move {
                let copied = hub.bring_sign_ins(&from, &sites, &into).await?;
                Ok(Response::Brought(copied))
            }),
            ProfileCommand::RemoveSite(profile, site) => {
                spawned(async move { hub.remove_sign_in(&site, &profile).await })
            }
        }
    }
}

fn spawned<T: Into<Response>>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<Response> {
    let job = tokio::spawn(async move { work.await.map(Into::into) });
    Ok(Response::Running(job))
}

fn blocking(work: impl FnOnce() -> Result<()> + Send + 'static) -> Result<Response> {
    let job = tokio::task::spawn_blocking(move || work().map(Into::into));
    Ok(Response::Running(job))
}
