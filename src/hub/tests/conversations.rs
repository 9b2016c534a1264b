//! Whose turn it is in a conversation, and its research budget.

use super::*;
use crate::hub::{NewConversation, SessionCommand, Spend};
use crate::store::conversation::{Conversation, Research};

impl TestHub {
    async fn tell(&self, session: SessionId, command: SessionCommand) {
        self.send(&Actor::Window, Command::Session(session, command))
            .await
            .unwrap();
    }

    async fn say(&self, session: SessionId, message: &str) {
        self.tell(session, SessionCommand::Say(message.into()))
            .await;
    }
}

#[tokio::test]
async fn a_message_during_a_turn_waits_for_the_next() {
    let test = TestHub::new("");
    let session = test.conversation_without_browser();
    test.say(session, "First").await;
    let turn = test.hub.begin_turns().remove(0);

    test.say(session, "Second").await;
    assert!(test.hub.begin_turns().is_empty());
    test.hub.end_turn(turn, None);
    assert_eq!(test.hub.begin_turns().len(), 1);
}

#[tokio::test]
async fn after_a_stop_declining_an_ask_starts_no_turn() {
    let test = TestHub::new("");
    let session = test.conversation_without_browser();
    test.say(session, "Open my router's page").await;
    let turn = test.hub.begin_turns().remove(0);
    let ask = test.show(session, local_address(8000)).await;

    test.send(&Actor::Window, Command::Stop).await.unwrap();
    assert!(turn.cancelled.is_cancelled());
    test.hub.end_turn(turn, None);
    test.send(&Actor::Window, press(&ask, Choice::No))
        .await
        .unwrap();
    assert!(test.hub.begin_turns().is_empty());
}

#[tokio::test]
async fn a_refused_first_message_leaves_no_conversation() {
    let test = TestHub::new("");
    let new = NewConversation {
        agent_label: "Agent".into(),
        folder: None,
        conversation: Conversation::default(),
        message: Some(" ".into()),
    };
    let started = test
        .send(&Actor::Window, Command::StartConversation(new))
        .await;
    assert!(matches!(started, Err(Error::MessageLength)));
    assert!(test.hub.snapshot().sessions.is_empty());
}

#[tokio::test]
async fn the_budget_pays_for_each_item_once_and_is_renewed_by_a_message() {
    let test = TestHub::new("");
    let session = test.conversation_without_browser();
    test.tell(
        session,
        SessionCommand::SetResearch(Some(Research::of(1, 1))),
    )
    .await;
    let search = |words| test.hub.spend(session, Spend::Search, words);

    assert_eq!(search("otters"), Ok(()));
    assert_eq!(search("otters"), Ok(()));
    assert_eq!(
        search("beavers"),
        Err(Error::BudgetSpent {
            spend: Spend::Search,
            budget: 1
        })
    );
    test.say(session, "And beavers?").await;
    assert_eq!(search("beavers"), Ok(()));
}
