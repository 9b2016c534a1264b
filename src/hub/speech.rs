//! Reads a reply aloud.

use std::process::Stdio;
use std::sync::Arc;

use errand_platform::{process, speech};
use tokio::io::AsyncWriteExt;
use tokio_util::task::AbortOnDropHandle;

use super::{Error, Hub, Result, SessionId, Step};

pub struct Speech {
    pub step: (SessionId, u32),
    _voice: AbortOnDropHandle<()>,
}

impl Hub {
    /// Speaks only the prose, and in place of whatever was being spoken.
    pub fn read_aloud(self: &Arc<Self>, reply: &Step) -> Result<()> {
        let _runtime = self.runtime.enter();
        let own = shell_words::split(&self.settings()?.general.speech_command)
            .ok()
            .filter(|words| !words.is_empty());
        let usual = || {
            speech::COMMANDS
                .iter()
                .find(|words| which::which(words[0]).is_ok())
                .map(|words| words.iter().map(|word| word.to_string()).collect())
        };
        let words: Vec<String> = own
            .or_else(usual)
            .ok_or_else(|| Error::Speech("no speech program was found".into()))?;
        let mut command = process::without_our_permissions(words[0].as_ref());
        process::in_a_group_of_its_own(
            command
                .args(&words[1..])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        );
        let mut voice = tokio::process::Command::from(command)
            .kill_on_drop(true)
            .spawn()
            .map_err(|cause| Error::Speech(format!("{}: {cause}", words[0])))?;
        let (hub, prose, step) = (
            self.clone(),
            reply.document().prose(),
            (reply.session, reply.number),
        );
        let speaking = async move {
            if let Some(mut input) = voice.stdin.take() {
                let _ = input.write_all(prose.as_bytes()).await;
            }
            if !voice.wait().await.is_ok_and(|status| status.success()) {
                hub.notify(format!("The speech program, {}, failed.", words[0]));
            }
            hub.change(|state| state.speech.take_if(|speech| speech.step == step));
        };
        self.change(|state| {
            state.speech = Some(Speech {
                step,
                _voice: AbortOnDropHandle::new(tokio::spawn(speaking)),
            })
        });
        Ok(())
    }

    pub fn stop_speaking(&self) {
        self.change(|state| state.speech.take());
    }
}
