//! What a phone can send. Nothing here is printed, since it may hold a password.

use serde::Deserialize;

use crate::hub::{Choice, SessionId};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Greeting {
    Pair { code: String, name: String },
    Hello { token: String },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    Ping,
    Stop,
    Answer {
        ask: u64,
        choice: Choice,
        words: String,
        password: String,
    },
    /// Asks for a session's steps, from now on too. `before` pages back.
    Show {
        session: Option<SessionId>,
        before: Option<u32>,
    },
    /// Each picture comes back under the phone's own `id`.
    Picture {
        id: String,
        session: SessionId,
        step: u32,
    },
    WebPicture {
        id: String,
        address: String,
    },
    Icon {
        id: String,
        address: String,
    },
    /// With no session, it starts a conversation with `agent`.
    Say {
        session: Option<SessionId>,
        agent: String,
        text: String,
    },
    Retry {
        session: SessionId,
    },
    Set {
        key: String,
        value: String,
    },
    LogIn {
        profile: String,
    },
    /// Asks for a browser's frames, or for none. The commands below are for that browser.
    Watch {
        browser: Option<(SessionId, String)>,
    },
    /// The last frame has been drawn.
    Seen,
    TakeOver {
        width: u16,
        height: u16,
    },
    Done,
    Go {
        address: String,
    },
    Input {
        input: Input,
    },
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Input {
    Tap {
        x: f32,
        y: f32,
    },
    Scroll {
        x: f32,
        y: f32,
        right: f32,
        down: f32,
    },
    Key {
        name: String,
    },
    Text {
        text: String,
    },
    Back,
    Reload,
    Pick {
        index: Option<u32>,
    },
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn typed_text_arrives_whole_and_a_cut_message_is_none(typed in any::<String>(), cut in 0..40_usize) {
            let message = json!({"type": "input", "input": {"kind": "text", "text": typed}}).to_string();
            let arrives = matches!(serde_json::from_str(&message), Ok(Command::Input { input: Input::Text { text } }) if text == typed);
            prop_assert!(arrives && serde_json::from_str::<Greeting>(&message).is_err());
            prop_assert!(serde_json::from_slice::<Command>(&message.as_bytes()[..cut]).is_err());
        }
    }
}
