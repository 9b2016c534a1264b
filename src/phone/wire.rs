//! What a phone can send. Nothing here has `Debug`, since it may hold a password.

use serde::Deserialize;

use crate::guard::address::Endpoint;
use crate::hub::{Choice, SessionId};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Greeting {
    Pair { code: String, name: String },
    Hello { token: String },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Ping,
    Stop,
    LetGoOn {
        session: SessionId,
    },
    Answer(Press),
    /// Asks for a session's newest steps and all that follow, or with `before` for earlier ones.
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
    TryAgain {
        session: SessionId,
    },
    Cancel {
        session: SessionId,
    },
    Set {
        key: String,
        value: String,
    },
    Test {
        provider: String,
    },
    /// Each list is as it was typed.
    Sites {
        session: SessionId,
        only: String,
        never: String,
    },
    Disallow {
        session: SessionId,
        address: Endpoint,
    },
    LogIn {
        profile: String,
    },
    Routine {
        name: String,
        action: RoutineAction,
    },
    /// Asks for a browser's frames, or for none. The requests below are for that browser.
    Watch {
        browser: Option<(SessionId, String)>,
    },
    /// The last frame has been drawn.
    Seen,
    TakeOver {
        width: u16,
        height: u16,
    },
    /// The phone has been turned, or its keyboard has come or gone.
    Resize {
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
#[serde(rename_all = "snake_case")]
pub enum RoutineAction {
    Run,
    Pause,
    Resume,
    Delete,
}

/// A press on one of a card's buttons.
#[derive(Deserialize)]
pub struct Press {
    pub ask: u64,
    pub choice: Choice,
    pub words: String,
    pub password: String,
    /// For how many milliseconds the card had been shown. The page of version 0.1 does not say.
    pub shown_ms: Option<u64>,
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
    Forward,
    Tab {
        number: usize,
    },
    CloseTab {
        number: usize,
    },
    Reload,
    Pick {
        index: Option<u32>,
    },
    Value {
        value: String,
    },
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(9),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn typed_text_arrives_whole_and_a_cut_message_is_none(
            typed in any::<String>(),
            cut in 0..40_usize,
        ) {
            let input = json!({"kind": "text", "text": typed});
            let message = json!({"type": "input", "input": input}).to_string();
            let arrived = match serde_json::from_str(&message) {
                Ok(Request::Input { input: Input::Text { text } }) => Some(text),
                _ => None,
            };
            prop_assert_eq!(arrived, Some(typed));
            prop_assert!(serde_json::from_str::<Greeting>(&message).is_err());
            prop_assert!(serde_json::from_slice::<Request>(&message.as_bytes()[..cut]).is_err());
        }
    }
}
