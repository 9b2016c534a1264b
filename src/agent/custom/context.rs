//! The messages that the Custom agent sends to its model, and how they are made to fit.

use serde_json::{Value, json};

use crate::agent::attachments::Picture;
use crate::model::{PLAIN_THOUGHTS, Reasoning, Reply};
use crate::tokens;

const DROPPED: &str = "(Dropped to fit the context. Call the tool again if you need it.)";
const DROPPED_THOUGHT: &str = "(Dropped to fit the context.)";
const SHORTEST_RESULT_TO_DROP: usize = 4 * DROPPED.len();
const SHORTEST_RESULT_TO_CUT: usize = 500;
const TOKENS_A_PICTURE: usize = 1_200;

/// Messages in the form of the chat completions API. The first is the system's.
#[derive(Default)]
pub struct Context {
    messages: Vec<Value>,
    /// The one message among them that holds a tool's picture.
    tools_picture: Option<Value>,
}

#[derive(Clone, Copy)]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

impl Role {
    fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
            Self::Tool => "tool",
        }
    }

    fn wrote(self, message: &Value) -> bool {
        message["role"] == self.name()
    }
}

impl Context {
    pub fn messages(&self) -> &[Value] {
        &self.messages
    }

    pub fn ends_with(&self, role: Role) -> bool {
        self.messages.last().is_some_and(|last| role.wrote(last))
    }

    pub fn push(&mut self, message: Value) {
        self.messages.push(message);
    }

    /// Joins the text to the last message if that has the same role, since some chat templates
    /// refuse two in a row from one side.
    pub fn add_text(&mut self, role: Role, text: &str) {
        let joins =
            |last: &&mut Value| role.wrote(last) && self.tools_picture.as_ref() != Some(last);
        match self
            .messages
            .last_mut()
            .filter(joins)
            .map(|last| &mut last["content"])
        {
            Some(Value::String(earlier)) => *earlier += &format!("\n\n{text}"),
            Some(Value::Array(parts)) => parts.push(text_part(text)),
            _ => self.push(json!({"role": role.name(), "content": text})),
        }
    }

    /// Adds a reply without calls. If it follows another, the two become one that has the later
    /// one's reasoning.
    pub fn add_reply(&mut self, text: &str, reasoning: Reasoning) {
        let earlier = self.messages.pop_if(|last| Role::Assistant.wrote(last));
        let text = match earlier.as_ref().and_then(|last| last["content"].as_str()) {
            Some(earlier) => format!("{earlier}\n\n{text}"),
            None => text.into(),
        };
        let reply = Reply {
            text,
            calls: Vec::new(),
            reasoning,
        };
        self.push(reply.message());
    }

    /// Adds to the person's message, whose text must have come just before.
    pub fn attach(&mut self, picture: &Picture) {
        let Some(message) = self.messages.last_mut() else {
            return;
        };
        let content = &mut message["content"];
        if content.is_string() {
            *content = json!([text_part(content.as_str().unwrap_or_default())]);
        }
        if let Value::Array(parts) = content {
            parts.push(picture_part(picture));
        }
    }

    /// A picture comes as the user's message, since a tool's may hold only text.
    pub fn replace_picture(&mut self, picture: &Picture) {
        let content = [
            text_part("The picture from that call:"),
            picture_part(picture),
        ];
        let message = json!({"role": Role::User.name(), "content": content});
        self.drop_tools_picture();
        self.push(message.clone());
        self.tools_picture = Some(message);
    }

    pub fn drop_tools_picture(&mut self) {
        if let Some(picture) = self.tools_picture.take() {
            self.messages.retain(|message| *message != picture);
        }
    }

    /// Says whether any of the person's were among them.
    pub fn drop_all_pictures(&mut self) -> bool {
        self.drop_tools_picture();
        let mut had_any = false;
        for message in self
            .messages
            .iter_mut()
            .filter(|message| message["content"].is_array())
        {
            message["content"] = words_in(message).into();
            had_any = true;
        }
        had_any
    }

    fn is_from_person(&self, message: &Value) -> bool {
        Role::User.wrote(message) && self.tools_picture.as_ref() != Some(message)
    }

    /// Gives up the least useful parts until the rest takes at most `room` tokens. Says whether
    /// that was possible.
    pub fn shrink_to(&mut self, room: usize) -> bool {
        while self.messages.iter().map(tokens_in).sum::<usize>() > room {
            let has_shrunk = self.drop_old_result()
                || self.drop_old_thought()
                || self.drop_first_exchange()
                || self.cut_longest_result();
            if !has_shrunk {
                return false;
            }
        }
        true
    }

    /// The messages that came before the model's last reply.
    fn old_messages(&mut self) -> impl Iterator<Item = &mut Value> {
        let last_reply = self
            .messages
            .iter()
            .rposition(|message| Role::Assistant.wrote(message));
        self.messages.iter_mut().take(last_reply.unwrap_or(0))
    }

    fn drop_old_result(&mut self) -> bool {
        let mut old = self.old_messages();
        let Some(result) = old.find(|message| result_in(message).len() > SHORTEST_RESULT_TO_DROP)
        else {
            return false;
        };
        result["content"] = DROPPED.into();
        true
    }

    /// The field itself stays, since DeepSeek refuses a reply without it.
    fn drop_old_thought(&mut self) -> bool {
        for message in self.old_messages() {
            for name in PLAIN_THOUGHTS {
                if message[name].as_str().unwrap_or_default().len() > DROPPED_THOUGHT.len() {
                    message[name] = DROPPED_THOUGHT.into();
                    return true;
                }
            }
        }
        false
    }

    /// Drops all between the system's message and the person's second one.
    fn drop_first_exchange(&mut self) -> bool {
        let Some(second) =
            (2..self.messages.len()).find(|place| self.is_from_person(&self.messages[*place]))
        else {
            return false;
        };
        self.messages.drain(1..second);
        true
    }

    fn cut_longest_result(&mut self) -> bool {
        let Some(longest) = self
            .messages
            .iter_mut()
            .max_by_key(|message| result_in(message).len())
        else {
            return false;
        };
        let text = result_in(longest);
        if text.len() <= SHORTEST_RESULT_TO_CUT {
            return false;
        }
        let kept = &text[..text.floor_char_boundary(text.len() * 3 / 4)];
        // A page's text must stay inside its marks, or what follows would seem to be part of it.
        let closing = if text.contains("</page>") {
            "\n</page>"
        } else {
            ""
        };
        longest["content"] = format!("{kept}\n(cut short){closing}").into();
        true
    }
}

fn text_part(text: &str) -> Value {
    json!({"type": "text", "text": text})
}

fn picture_part(Picture { media_type, base64 }: &Picture) -> Value {
    json!({"type": "image_url", "image_url": {"url": format!("data:{media_type};base64,{base64}")}})
}

/// The text of a message that has several parts.
fn words_in(message: &Value) -> String {
    let parts = message["content"].as_array().into_iter().flatten();
    Vec::from_iter(parts.filter_map(|part| part["text"].as_str())).join("\n\n")
}

/// Signed and encrypted reasoning is not counted, since its length says little about its tokens.
fn tokens_in(message: &Value) -> usize {
    if let Some(parts) = message["content"].as_array() {
        let pictures = parts.iter().filter(|part| part["text"].is_null()).count();
        return pictures * TOKENS_A_PICTURE + tokens::estimate(&words_in(message));
    }
    let mut parts = vec![
        &message["role"],
        &message["content"],
        &message["tool_call_id"],
    ];
    parts.extend(PLAIN_THOUGHTS.map(|name| &message[name]));
    for call in message["tool_calls"].as_array().into_iter().flatten() {
        parts.extend([&call["id"], &call["function"]]);
    }
    tokens::estimate(&json!(parts).to_string())
}

/// The text of a tool's message. It is empty for any other.
fn result_in(message: &Value) -> &str {
    if !Role::Tool.wrote(message) {
        return "";
    }
    message["content"].as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(role: Role, words: usize) -> Value {
        json!({"role": role.name(), "content": "otter ".repeat(words)})
    }

    #[test]
    fn old_thoughts_make_room_and_signatures_stay() {
        let mut reply = message(Role::Assistant, 9);
        reply["reasoning_content"] = "otter ".repeat(900).into();
        reply["extra_content"] = "signed ".repeat(900).into();
        let messages = vec![
            message(Role::System, 9),
            message(Role::User, 9),
            reply.clone(),
            message(Role::Tool, 9),
            reply.clone(),
        ];
        let mut context = Context {
            messages,
            tools_picture: None,
        };

        assert!(context.shrink_to(1_500));
        assert_eq!(context.messages[2]["reasoning_content"], DROPPED_THOUGHT);
        assert_eq!(context.messages[2]["extra_content"], reply["extra_content"]);
        assert_eq!(context.messages[4], reply);
    }

    #[test]
    fn old_page_views_go_first_and_the_newest_question_never() {
        let messages = vec![
            message(Role::System, 9),
            message(Role::User, 300),
            message(Role::Assistant, 9),
            message(Role::Tool, 900),
            message(Role::User, 99),
            message(Role::Assistant, 9),
            message(Role::Tool, 900),
        ];
        let mut context = Context {
            messages,
            tools_picture: None,
        };

        assert!(context.shrink_to(1_500));
        assert_eq!(context.messages.len(), 7);
        assert_eq!(context.messages[3]["content"], DROPPED);
        assert_eq!(context.messages[6], message(Role::Tool, 900));

        assert!(context.shrink_to(600));
        assert_eq!(context.messages.len(), 4);
        assert_eq!(context.messages[1], message(Role::User, 99));

        assert!(!context.shrink_to(50));
    }
}
