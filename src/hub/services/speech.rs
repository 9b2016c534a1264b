//! Reads a reply aloud.

use std::process::Stdio;
use std::sync::Arc;

use errand_platform::{process, speech};
use parking_lot::Mutex;
use tokio::io::AsyncWriteExt;
use tokio::process::Child;
use tokio_util::task::AbortOnDropHandle;

use crate::hub::events::Events;
use crate::hub::{Error, Result, SessionId, Step};

pub struct Speech {
    current: Mutex<Option<Utterance>>,
    events: Arc<Events>,
}

/// Dropping this ends the speech program.
struct Utterance {
    step: (SessionId, u32),
    _task: AbortOnDropHandle<()>,
}

impl Speech {
    pub fn new(events: Arc<Events>) -> Self {
        Self {
            current: Mutex::default(),
            events,
        }
    }

    pub fn speaking(&self) -> Option<(SessionId, u32)> {
        self.current.lock().as_ref().map(|utterance| utterance.step)
    }

    /// Speaks only the reply's prose, in place of whatever was being spoken. `own_command` is the
    /// person's setting. Call this inside the runtime.
    pub fn read_aloud(self: &Arc<Self>, reply: &Step, own_command: &str) -> Result<()> {
        let words = speech_command(own_command)
            .ok_or_else(|| Error::Speech("no speech program was found".into()))?;
        let program = words[0].clone();
        let mut voice =
            start(&words).map_err(|cause| Error::Speech(format!("{program}: {cause}")))?;
        let prose = reply.document().prose();
        let step = (reply.session, reply.number);
        let speech = self.clone();
        let speaking = async move {
            if let Some(mut input) = voice.stdin.take() {
                let _ = input.write_all(prose.as_bytes()).await;
            }
            if !voice.wait().await.is_ok_and(|status| status.success()) {
                speech
                    .events
                    .notify(format!("The speech program, {program}, failed."));
            }
            speech
                .current
                .lock()
                .take_if(|utterance| utterance.step == step);
            speech.events.changed();
        };
        // The task starts under the lock, so that it cannot end before it is noted.
        let mut current = self.current.lock();
        *current = Some(Utterance {
            step,
            _task: AbortOnDropHandle::new(tokio::spawn(speaking)),
        });
        drop(current);
        self.events.changed();
        Ok(())
    }

    pub fn stop(&self) {
        self.current.lock().take();
        self.events.changed();
    }
}

/// The person's own command, or else the first of the system's that is installed. It is never empty.
fn speech_command(own: &str) -> Option<Vec<String>> {
    if let Ok(words) = crate::text::command_words(own)
        && !words.is_empty()
    {
        return Some(words);
    }
    let usual = speech::COMMANDS
        .iter()
        .find(|words| which::which(words[0]).is_ok())?;
    Some(usual.iter().map(|word| word.to_string()).collect())
}

fn start(words: &[String]) -> std::io::Result<Child> {
    let mut command = process::without_our_permissions(words[0].as_ref());
    command
        .args(&words[1..])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    process::in_a_group_of_its_own(&mut command);
    tokio::process::Command::from(command)
        .kill_on_drop(true)
        .spawn()
}
