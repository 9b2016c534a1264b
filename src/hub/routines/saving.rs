//! Saves a session's steps as a routine, has one repaired, and deletes one.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::guard::{Redacted, Secrets};
use crate::hub::{Error, Hub, NewConversation, Result, SessionId, Step};
use crate::outcome::Outcome;
use crate::routine::inputs::Inputs;
use crate::routine::library::{checked_name, key_of};
use crate::routine::recording::{self, Recording};
use crate::routine::records::Record;
use crate::routine::{self, Message, Routine};
use crate::store::conversation::{Conversation, kind};
use crate::store::history::CallRecord;

#[derive(Debug, Clone, Default)]
pub struct SaveRequest {
    pub name: String,
    /// The values that are to become inputs.
    pub inputs: Inputs,
    /// The session's step to begin with.
    pub from: Option<u32>,
    /// Saves a conversation's first message in place of its steps.
    pub as_message: bool,
}

/// A routine that has not been kept yet.
#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    pub name: String,
    pub routine: Routine,
    /// The routine of that name, if there is one that can be read.
    pub replaces: Option<Routine>,
    pub session: SessionId,
    folder: Option<PathBuf>,
}

impl Hub {
    pub async fn recording(&self, session: SessionId, from: Option<u32>) -> Result<Recording> {
        Ok(Recording::of(&self.standing_steps(session).await, from)?)
    }

    pub async fn draft_routine(&self, session: SessionId, request: SaveRequest) -> Result<Draft> {
        let record = self
            .state
            .lock()
            .sessions
            .get(&session)
            .map(|session| session.record.clone());
        let record = record.ok_or(Error::SessionEnded)?;
        let name = match self.routines.library.named(&request.name) {
            Ok(entry) => entry.name,
            Err(_) => checked_name(&request.name)?,
        };
        let today = jiff::ZonedDateTime::now().date();
        let recording = self.recording(session, request.from).await?;
        let mut routine = match record.conversation.as_ref().filter(|_| request.as_message) {
            Some(conversation) => {
                let first = self
                    .messages(session)
                    .await
                    .into_iter()
                    .find(|step| step.tool == kind::PERSON);
                let message = Message {
                    agent: conversation.agent.clone(),
                    text: first
                        .ok_or(routine::Error::NothingToSave)?
                        .details
                        .to_string(),
                };
                recording.into_message(message, &request.inputs, today)?
            }
            None => {
                let earlier = recording
                    .run
                    .as_ref()
                    .and_then(|(name, _)| self.routine(name).ok());
                recording.into_routine(
                    &request.inputs,
                    earlier.as_ref().map(|(_, routine)| routine),
                    today,
                )?
            }
        };
        // A name that resolves to the local network does not show that by itself.
        let allowed = self.with_session(session, |session| session.grants.local_addresses.clone());
        let sites = routine.needs().sites;
        for endpoint in allowed.unwrap_or_default() {
            if !endpoint.is_local_by_name() && sites.iter().any(|site| site.covers(&endpoint.host))
            {
                routine.uses.add_local_address(endpoint);
            }
        }
        Ok(Draft {
            replaces: self.routine(&name).ok().map(|(_, routine)| routine),
            name,
            routine,
            session,
            folder: record.chosen_folder().map(Into::into),
        })
    }

    /// The person sees an agent's changes first if they asked for a repair, or if it runs unattended.
    pub(in crate::hub) fn needs_review(&self, draft: &Draft) -> bool {
        let is_repair = self.with_session(draft.session, |session| session.is_repair) == Ok(true);
        self.is_scheduled(&draft.name) || (is_repair && draft.replaces.is_some())
    }

    pub(in crate::hub) fn keep_routine(&self, draft: &Draft) -> Result<()> {
        let entry = self.routines.library.save(&draft.name, &draft.routine)?;
        self.change_record(&entry.key, |record| {
            // A schedule's folder is one of its grants.
            if record.schedule.is_none() {
                record.folder.clone_from(&draft.folder);
            }
        })?;
        let line = format!("Saved the routine “{}”.", entry.name);
        self.add_marker(draft.session, &line, json!({"action": recording::SAVED}));
        self.reload_routines();
        self.ask_where_more_is_needed(&jiff::ZonedDateTime::now());
        Ok(())
    }

    /// Adds a step at which the session's next recording begins.
    pub(super) fn add_marker(&self, session: SessionId, line: &str, arguments: Value) {
        let Ok(step) = self.begin_step(session, recording::TOOL, line) else {
            return;
        };
        let record = CallRecord {
            arguments: arguments.as_object().cloned(),
            ..CallRecord::default()
        };
        let secrets = self
            .secrets(session)
            .unwrap_or_else(|_| Secrets::default().into());
        let call = Some(secrets.redact_data(json!(record)));
        let line = step.line.clone();
        self.finish_step(
            Step { call, ..step },
            Outcome::Done,
            line,
            Redacted::default(),
        );
    }

    pub(in crate::hub) fn delete_routine(&self, name: &str) -> Result<()> {
        let entry = self.routines.library.named(name)?;
        self.change_record(&entry.key, |record| *record = Record::default())?;
        entry.delete()?;
        self.withdraw_schedule_asks(&entry.name);
        self.reload_routines();
        Ok(())
    }

    /// Starts a conversation in which the agent runs the routine and finishes it by hand.
    pub(in crate::hub) fn repair_routine(
        &self,
        name: &str,
        agent: String,
        agent_label: String,
    ) -> Result<SessionId> {
        let (entry, _) = self.routine(name)?;
        let name = entry.name;
        let folder = self.folder_of_routine(&key_of(&name));
        let session = self.start_conversation(NewConversation {
            agent_label,
            folder: folder.is_dir().then_some(folder),
            conversation: Conversation {
                agent,
                browser: true,
                ..Conversation::default()
            },
            message: None,
        })?;
        self.with_session(session, |session| session.is_repair = true)?;
        self.rename_session(session, &format!("Repair: {name}"));
        let task = format!(
            "The routine \"{name}\" no longer works. Run it once with the routine tool. Where it stops, \
             do what its remaining steps were meant to do with the browser tools, and do nothing twice. \
             Then save it again under the same name."
        );
        self.say(session, &task.into())?;
        Ok(session)
    }
}
