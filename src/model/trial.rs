//! Finds out whether a model can do what the Custom agent needs of it.

use serde_json::json;

use super::{Dialect, Error, Server};

const TOOL: &str = "get_weather";

impl Server {
    /// Has the model call a tool and take its result. Many servers that answer a plain question
    /// refuse the first request with tools, or the one after it.
    pub async fn try_a_tool_call(&self) -> Result<(), Error> {
        let function = json!({
            "name": TOOL,
            "description": "Gives the weather in a city.",
            "parameters": {
                "type": "object",
                "properties": {"city": {"type": "string"}},
                "required": ["city"],
            },
        });
        let tools = [json!({"type": "function", "function": function})];
        let request = format!("Call {TOOL} for Oslo, then tell me the weather in one word.");
        let mut messages = vec![json!({"role": "user", "content": request})];
        let mut dialect = Dialect::default();

        let mut reply = self.chat(&mut dialect, &messages, &tools, |_| ()).await?;
        if !reply.calls.iter().any(|call| call.name == TOOL) {
            return Err(Error::NoToolCall);
        }
        reply.fill_in_ids(0);
        messages.push(reply.message());
        messages.extend(reply.calls.iter().map(|call| call.result("Sunny.")));
        self.chat(&mut dialect, &messages, &tools, |_| ()).await?;
        Ok(())
    }
}
