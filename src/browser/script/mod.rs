//! Calls the script that runs, out of the page's reach, in each frame's document.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::browser::cdp::Channel;
use crate::browser::cdp::dom::{DescribeNode, ResolveNode};
use crate::browser::cdp::runtime::{
    CallArgument, CallFunctionOn, Evaluate, ReleaseObjectGroup, Serialization, SerializationOptions,
};
use crate::browser::error::Problem;
use crate::browser::{Error, Result, Tab};
use crate::guard::fields::Field;

macro_rules! scripts {
    ($($name:literal)*) => {
        concat!("globalThis.errand?.call || (() => {'use strict';", $(include_str!(concat!("../../../resources/page/", $name, ".js")),)* "})()")
    };
}

pub const WORLD: &str = "errand";
pub const ISOLATED_SCRIPT: &str = scripts!("text" "tree" "numbers" "fields" "controls" "walk" "views" "aim" "receiver" "edit" "scroll" "settle" "restyling" "picture" "person" "entry");
pub const MAIN_WORLD_SCRIPT: &str = include_str!("../../../resources/page/main-world.js");
/// Closed shadow roots are found one level at a time.
const DEEPEST_ROOTS: usize = 6;
const LONGEST_VALUE: usize = 300;

pub struct Document {
    pub channel: Channel,
    context: i64,
    pub unique_id: String,
    numbers: Mutex<Vec<Range<u32>>>,
    /// The frame that each of its frame elements holds.
    frames: Mutex<HashMap<u32, String>>,
    owner: Mutex<Option<(Weak<Document>, u32)>>,
    /// A step has ended, and the script has not heard of it.
    step_ended: AtomicBool,
}

#[derive(Clone)]
pub struct Element {
    pub document: Arc<Document>,
    pub number: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    #[serde(default)]
    value: Value,
    problem: Option<Problem>,
    next: u32,
    fields: Vec<Field>,
    title: String,
    may_have_closed_roots: bool,
}

impl Document {
    pub fn new(channel: Channel, context: i64, unique_id: &str) -> Self {
        let (numbers, frames, owner, step_ended) = Default::default();
        Self {
            channel,
            context,
            unique_id: unique_id.into(),
            numbers,
            frames,
            owner,
            step_ended,
        }
    }

    pub fn is(&self, session: &str, context: i64) -> bool {
        self.channel.is(session) && self.context == context
    }

    pub fn has(&self, number: u32) -> bool {
        self.numbers
            .lock()
            .iter()
            .any(|range| range.contains(&number))
    }

    pub fn element(self: &Arc<Self>, number: u32) -> Element {
        Element {
            document: self.clone(),
            number,
        }
    }

    /// The frame element that it is shown in.
    pub fn owner(&self) -> Option<Element> {
        self.owner
            .lock()
            .as_ref()
            .and_then(|(parent, number)| Some(parent.upgrade()?.element(*number)))
    }

    /// The script hears of it with the next call, which saves a message a step, or at [`Self::flush_step`].
    pub fn end_step(&self) {
        self.step_ended.store(true, Ordering::SeqCst);
    }

    pub fn flush_step(&self) {
        if self.step_ended.swap(false, Ordering::SeqCst) {
            self.run("errand.endStep()".into());
        }
    }

    /// Waits for no answer.
    pub fn run(&self, script: String) {
        self.channel.send(self.evaluation(script));
    }

    fn evaluation(&self, expression: String) -> Evaluate {
        Evaluate {
            expression,
            object_group: WORLD,
            unique_context_id: self.unique_id.clone(),
            serialization_options: None,
        }
    }

    fn function(
        source: &'static str,
        arguments: impl IntoIterator<Item = Value>,
    ) -> CallFunctionOn {
        CallFunctionOn {
            function_declaration: source,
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

impl Tab {
    pub(in crate::browser) async fn evaluate<T: DeserializeOwned>(
        &self,
        document: &Document,
        name: &str,
        request: Value,
    ) -> Result<T> {
        let mut envelope = self.evaluate_once(document, name, &request).await?;
        for _ in 0..DEEPEST_ROOTS {
            if !envelope.may_have_closed_roots || !self.race(open_closed_roots(document)).await? {
                break;
            }
            // Only walks find such roots. One that goes on from an earlier call has to start over.
            if request["fresh"] == false {
                return Err(Error::PageChanged);
            }
            envelope = self.evaluate_once(document, name, &request).await?;
        }
        if document.owner().is_none() {
            self.state.lock().retitle(&envelope.title);
        }
        if let Some(problem) = envelope.problem {
            return Err(problem.into());
        }
        if !envelope.fields.is_empty() {
            let shown: Vec<_> = envelope
                .fields
                .iter()
                .map(|field| self.show_value(field))
                .collect();
            fill_in(&mut envelope.value, &shown);
        }
        serde_json::from_value(envelope.value).map_err(|cause| Error::Protocol(cause.to_string()))
    }

    /// Asks about one element.
    pub(in crate::browser) async fn evaluate_on<T: DeserializeOwned>(
        &self,
        element: &Element,
        name: &str,
        mut request: Value,
    ) -> Result<T> {
        request["number"] = element.number.into();
        self.evaluate(&element.document, name, request).await
    }

    async fn evaluate_once(
        &self,
        document: &Document,
        name: &str,
        request: &Value,
    ) -> Result<Envelope> {
        if let Some(obstacle) = self.obstacle() {
            return Err(obstacle);
        }
        let counter = &self.shared.session.numbers;
        let (next, confirmed) = (
            counter.load(Ordering::SeqCst),
            document.numbers.lock().last().map_or(0, |range| range.end),
        );
        let ends_step = document.step_ended.swap(false, Ordering::SeqCst);
        let mut call = Document::function(
            "(...all) => errand.call(...all)",
            [
                name.into(),
                request.clone(),
                next.into(),
                confirmed.into(),
                ends_step.into(),
            ],
        );
        call.unique_context_id = Some(document.unique_id.clone());
        let answer = self.race(document.channel.call(call)).await?;
        if let Some(thrown) = answer
            .exception_details
            .and_then(|details| details.exception.description)
        {
            return Err(Error::Protocol(one_line(&thrown, 300)));
        }
        let envelope: Envelope =
            serde_json::from_value(answer.result.value).map_err(|_| Error::PageChanged)?;
        if envelope.next > next {
            counter.fetch_max(envelope.next, Ordering::SeqCst);
            let mut numbers = document.numbers.lock();
            let start = numbers
                .pop_if(|last| last.end == next)
                .map_or(next, |last| last.start);
            numbers.push(start..envelope.next);
        }
        Ok(envelope)
    }

    /// A field's value as the outline gives it.
    fn show_value(&self, field: &Field) -> String {
        let secrets = &self.shared.session.secrets;
        if field.is_hidden() {
            secrets.learn(&field.value);
            return "(filled)".into();
        }
        let value = secrets
            .redact(field.value.trim())
            .as_str()
            .replace('\n', " ⏎ ")
            .replace('"', "'");
        format!(
            "= \"{}\"",
            one_line(
                &value,
                if field.kind == "textarea" {
                    4 * LONGEST_VALUE
                } else {
                    LONGEST_VALUE
                }
            )
        )
    }

    /// A handle by which DevTools' own commands can name the element.
    pub(in crate::browser) async fn handle(&self, element: &Element) -> Result<String> {
        let document = &element.document;
        document.channel.send(ReleaseObjectGroup {
            object_group: WORLD,
        });
        let found = self
            .race(
                document
                    .channel
                    .call(document.evaluation(format!("errand.element({})", element.number))),
            )
            .await?;
        found
            .result
            .object_id
            .filter(|_| found.exception_details.is_none())
            .ok_or(Error::PageChanged)
    }

    /// The document in a frame element, if it has one yet.
    pub(in crate::browser) async fn document_in(
        &self,
        frame: &Element,
    ) -> Result<Option<Arc<Document>>> {
        let known = frame.document.frames.lock().get(&frame.number).cloned();
        let mut document = known.and_then(|id| self.state.lock().documents.get(&id).cloned());
        if document.is_none() {
            let describe = DescribeNode {
                object_id: self.handle(frame).await?,
            };
            let described = self.race(frame.document.channel.call(describe)).await?;
            let id = described.node.frame_id.as_deref().unwrap_or_default();
            frame.document.frames.lock().insert(frame.number, id.into());
            document = self.state.lock().documents.get(id).cloned();
        }
        Ok(document.inspect(|document| {
            *document.owner.lock() = Some((Arc::downgrade(&frame.document), frame.number))
        }))
    }
}

/// Script cannot see a closed shadow root, and DevTools can. Says whether any was found.
async fn open_closed_roots(document: &Document) -> Result<bool> {
    let mut hosts = document.evaluation("errand.possibleHosts()".into());
    hosts.serialization_options = Some(SerializationOptions {
        serialization: Serialization::Deep,
        max_depth: 2,
        additional_parameters: json!({"maxNodeDepth": 0, "includeShadowTree": "none"}),
    });
    let hosts = document.channel.call(hosts).await?;
    let hosts = hosts
        .result
        .deep_serialized_value
        .get("value")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let roots = hosts.filter_map(|host| {
        host.pointer("/value/shadowRoot/value/backendNodeId")?
            .as_i64()
    });
    let resolve = |root| {
        document.channel.call(ResolveNode {
            backend_node_id: root,
            object_group: WORLD,
            execution_context_id: document.context,
        })
    };
    let resolving: Vec<_> = roots.map(resolve).collect();
    let found = !resolving.is_empty();
    for root in resolving {
        let mut adopt = Document::function("function () { errand.adopt(this) }", []);
        adopt.object_id = root.await?.object.object_id;
        document.channel.send(adopt);
    }
    document.channel.send(ReleaseObjectGroup {
        object_group: WORLD,
    });
    Ok(found)
}

/// Puts each field's value where the script left its mark.
fn fill_in(value: &mut Value, shown: &[String]) {
    match value {
        Value::String(text) if text.contains('\u{1}') => {
            let piece = |piece: &str| match piece.split_once('\u{2}') {
                Some((index, rest)) => [
                    index
                        .parse()
                        .ok()
                        .and_then(|index: usize| shown.get(index))
                        .map_or("", |shown| shown),
                    rest,
                ]
                .concat(),
                None => piece.to_owned(),
            };
            *text = text.split('\u{1}').map(piece).collect();
        }
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in(item, shown)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fill_in(field, shown)),
        _ => {}
    }
}

/// Outside text, made fit to stand inside a line of ours.
pub fn one_line(text: &str, most: usize) -> String {
    let mut line: String = text
        .trim()
        .chars()
        .take(most)
        .map(|character| {
            if character.is_control() {
                ' '
            } else {
                character
            }
        })
        .collect();
    if text.trim().chars().nth(most).is_some() {
        // Half a secret would no longer be recognised, so the cut goes between words.
        line.truncate(
            line.rfind([' ', '&', '?'])
                .filter(|space| *space > most / 2)
                .unwrap_or(line.len()),
        );
        line.push('…');
    }
    line
}
