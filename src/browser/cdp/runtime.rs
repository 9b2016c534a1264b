//! The `Runtime` domain, which runs script in a page.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize)]
pub struct Enable {}
command!(Enable, "Runtime.enable");

#[derive(Serialize)]
pub struct SetMaxCallStackSizeToCapture {
    pub size: u16,
}
command!(
    SetMaxCallStackSizeToCapture,
    "Runtime.setMaxCallStackSizeToCapture"
);

#[derive(Serialize)]
pub struct RunIfWaitingForDebugger {}
command!(RunIfWaitingForDebugger, "Runtime.runIfWaitingForDebugger");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AddBinding {
    pub name: &'static str,
    pub execution_context_name: &'static str,
}
command!(AddBinding, "Runtime.addBinding");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluate {
    pub expression: String,
    pub object_group: &'static str,
    pub unique_context_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub serialization_options: Option<SerializationOptions>,
}
command!(Evaluate, "Runtime.evaluate", Evaluated);

/// Runs code beside the page's own, as a console does, and awaits it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct EvaluateInPage {
    pub expression: String,
    pub object_group: &'static str,
    /// Without one, the code runs in whatever page the target shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unique_context_id: Option<String>,
    pub await_promise: bool,
    pub repl_mode: bool,
    /// After this many milliseconds, code that is still computing is ended.
    pub timeout: u64,
}
command!(EvaluateInPage, "Runtime.evaluate", Evaluated);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SerializationOptions {
    pub serialization: Serialization,
    pub max_depth: u32,
    pub additional_parameters: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Serialization {
    Deep,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CallFunctionOn {
    pub function_declaration: &'static str,
    /// The function's `this`. Either this or `unique_context_id` must be given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object_id: Option<String>,
    pub arguments: Vec<CallArgument>,
    pub return_by_value: bool,
    pub await_promise: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unique_context_id: Option<String>,
}
command!(CallFunctionOn, "Runtime.callFunctionOn", Evaluated);

impl CallFunctionOn {
    /// The call awaits a promise, and returns its result by value.
    pub fn new(declaration: &'static str, arguments: impl IntoIterator<Item = Value>) -> Self {
        Self {
            function_declaration: declaration,
            object_id: None,
            arguments: arguments
                .into_iter()
                .map(|value| CallArgument { value })
                .collect(),
            return_by_value: true,
            await_promise: true,
            unique_context_id: None,
        }
    }
}

#[derive(Serialize)]
pub struct CallArgument {
    pub value: Value,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReleaseObjectGroup {
    pub object_group: &'static str,
}
command!(ReleaseObjectGroup, "Runtime.releaseObjectGroup");

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Evaluated {
    pub result: RemoteObject,
    pub exception_details: Option<ExceptionDetails>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct RemoteObject {
    pub value: Value,
    pub description: Option<String>,
    /// For an object, such as "null" or "promise".
    pub subtype: Option<String>,
    /// For an object, such as "SyntaxError".
    pub class_name: Option<String>,
    pub object_id: Option<String>,
    pub deep_serialized_value: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ExceptionDetails {
    pub exception: RemoteObject,
}
