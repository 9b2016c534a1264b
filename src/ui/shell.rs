//! What the app keeps outside its window in step with the hub: the tray, the stop key, the pill and notifications.

use std::sync::Arc;

use errand_platform::Notification;
use errand_platform::stop_key::{self, Chord, Registration};
use iced::{Task, window};

use super::pill;
use super::tray::{Command, Tray};
use crate::hub::{Ask, AskId, Hub, Snapshot, StopKey};

pub struct Shell {
    tray: Option<Tray>,
    /// The chord that was last tried, and its hold if that worked.
    key: Option<(Chord, Option<Registration>)>,
    pill: Option<window::Id>,
    /// Every open ask, with its notification if it got one.
    notifications: Vec<(AskId, Option<Notification>)>,
}

impl Shell {
    /// Call it once, on the main thread, with the event loop running. No way to stop goes through that loop.
    pub fn start(hub: &Arc<Hub>) -> Self {
        errand_platform::window::become_an_app();
        let (for_key, hub) = (hub.clone(), hub.clone());
        stop_key::on_press(move || for_key.stop());
        let tray = Tray::new(move |command| match command {
            Command::Stop => hub.stop(),
            // Another program draws the menu on Linux, so an agent's click could reach it.
            _ if hub.agent_is_posting() => {}
            Command::Show => hub.show_window(),
            Command::ShowAsk(id) => hub.show_ask(id.map(AskId)),
            Command::Answer(id, choice) => super::asks::answer_from_menu(&hub, AskId(id), choice),
            Command::Quit => hub.quitting.cancel(),
        });
        Self {
            tray,
            key: None,
            pill: None,
            notifications: Vec::new(),
        }
    }

    pub fn follow<Message: Send + 'static>(
        &mut self,
        hub: &Arc<Hub>,
        snapshot: &Snapshot,
        person_drives: bool,
    ) -> Task<Message> {
        self.notifications
            .retain(|(id, _)| snapshot.asks.iter().any(|ask| ask.id == *id));
        for ask in &snapshot.asks {
            if self.notifications.iter().all(|(id, _)| *id != ask.id) {
                self.notifications.push((
                    ask.id,
                    (snapshot.settings.general.notifications && !person_drives)
                        .then(|| notify(hub, snapshot, ask)),
                ));
            }
        }
        let wanted = Chord::parse(&snapshot.settings.computer.stop_key)
            .ok()
            .filter(|_| snapshot.wants_stop_key);
        if self.key.as_ref().map(|(chord, _)| *chord) != wanted {
            self.key = None;
            let tried = wanted.map(Registration::new).transpose();
            hub.report_stop_key(match &tried {
                Ok(None) => StopKey::Idle,
                Ok(Some(_)) => StopKey::Armed,
                Err(refusal) => StopKey::Refused(refusal.to_string()),
            });
            self.key = wanted.map(|chord| (chord, tried.ok().flatten()));
        }
        if let Some(tray) = &mut self.tray {
            tray.update(snapshot, &stop_key_name(snapshot));
        }
        if snapshot.has_computer.is_some() {
            // The person may have switched keyboard layouts since the last call.
            errand_platform::prepare_main_thread();
        }
        match (self.pill, snapshot.has_computer) {
            (None, Some(_)) => {
                let (id, opened) = window::open(pill::settings());
                self.pill = Some(id);
                let show =
                    move |raw| window::run(id, move |_| errand_platform::window::show_overlay(raw));
                opened.then(window::raw_id::<()>).then(show).discard()
            }
            (Some(_), None) => self.pill.take().map_or_else(Task::none, window::close),
            _ => Task::none(),
        }
    }
}

pub fn stop_key_name(snapshot: &Snapshot) -> String {
    Chord::parse(&snapshot.settings.computer.stop_key)
        .map(|chord| chord.to_string())
        .unwrap_or_default()
}

/// It carries Errand's own words and the agent's name, and nothing that a page or an agent says.
fn notify(hub: &Arc<Hub>, snapshot: &Snapshot, ask: &Ask) -> Notification {
    let agent = ask
        .session
        .and_then(|id| snapshot.session(id))
        .map_or("Errand", |session| &session.record.agent);
    let (hub, id) = (hub.clone(), ask.id);
    errand_platform::notify(
        &ask.question.card(false).title,
        &format!("{agent} is waiting for you."),
        move || hub.show_ask(Some(id)),
    )
}
