//! One frame's document, and the numbered elements in it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde_json::Value;

use super::WORLD;
use crate::browser::cdp::Channel;
use crate::browser::cdp::runtime::{CallFunctionOn, Evaluate, ReleaseObjectGroup};

pub struct Document {
    pub channel: Channel,
    /// The execution context of Errand's script. This id is unique only within its process.
    pub context_id: i64,
    pub unique_context_id: String,
    /// The element numbers that were dealt to this document.
    numbers: Mutex<Vec<Range<u32>>>,
    /// The frames in this document, by the numbers of their elements.
    pub(super) frames: Mutex<HashMap<u32, InnerFrame>>,
    owner: Mutex<Option<Owner>>,
    /// A step has ended, and the script has not been told yet.
    step_ended: AtomicBool,
}

#[derive(Clone)]
pub struct Element {
    pub document: Arc<Document>,
    pub number: u32,
}

#[derive(Clone)]
pub(super) struct InnerFrame {
    pub id: String,
    pub name: String,
}

/// The frame element that a document is shown in.
struct Owner {
    document: Weak<Document>,
    number: u32,
    /// The names of this frame and of those around it, outermost first.
    frame_names: Vec<String>,
}

impl Document {
    pub fn new(channel: Channel, context_id: i64, unique_context_id: &str) -> Self {
        Self {
            channel,
            context_id,
            unique_context_id: unique_context_id.into(),
            numbers: Mutex::default(),
            frames: Mutex::default(),
            owner: Mutex::default(),
            step_ended: AtomicBool::new(false),
        }
    }

    pub fn element(self: &Arc<Self>, number: u32) -> Element {
        Element {
            document: self.clone(),
            number,
        }
    }

    pub fn has_number(&self, number: u32) -> bool {
        let ranges = self.numbers.lock();
        ranges.iter().any(|range| range.contains(&number))
    }

    pub(super) fn add_numbers(&self, added: Range<u32>) {
        let mut ranges = self.numbers.lock();
        match ranges.last_mut() {
            Some(last) if last.end == added.start => last.end = added.end,
            _ => ranges.push(added),
        }
    }

    pub fn is_top(&self) -> bool {
        self.owner().is_none()
    }

    /// The frame elements that this document lies in, innermost first.
    pub fn enclosing_frames(&self) -> Vec<Element> {
        std::iter::successors(self.owner(), |frame| frame.document.owner()).collect()
    }

    fn owner(&self) -> Option<Element> {
        let owner = self.owner.lock();
        let owner = owner.as_ref()?;
        Some(owner.document.upgrade()?.element(owner.number))
    }

    pub(super) fn set_owner(&self, frame: &Element, name: String) {
        let mut frame_names = frame.document.frame_names();
        frame_names.push(name);
        *self.owner.lock() = Some(Owner {
            document: Arc::downgrade(&frame.document),
            number: frame.number,
            frame_names,
        });
    }

    pub(in crate::browser) fn frame_names(&self) -> Vec<String> {
        match &*self.owner.lock() {
            Some(owner) => owner.frame_names.clone(),
            None => Vec::new(),
        }
    }

    /// Notes that a step has ended. To save a message, the script is told with the next call, or
    /// by [`Self::flush_step`].
    pub fn end_step(&self) {
        self.step_ended.store(true, Ordering::SeqCst);
    }

    pub fn flush_step(&self) {
        if self.step_ended.swap(false, Ordering::SeqCst) {
            self.run("errand.endStep()".into());
        }
    }

    /// Runs an expression, and does not wait for its value.
    pub fn run(&self, expression: String) {
        self.channel.send(self.evaluation_of(expression));
    }

    /// Ends when the document has run all that was sent to it before, or has gone.
    pub fn caught_up(&self) -> impl Future<Output = ()> + use<> {
        let answer = self.channel.call(self.evaluation_of("0".into()));
        async { drop(answer.await) }
    }

    /// Lets the page collect the objects that earlier evaluations returned.
    pub(super) fn release_objects(&self) {
        self.channel.send(ReleaseObjectGroup {
            object_group: WORLD,
        });
    }

    pub(super) fn evaluation_of(&self, expression: String) -> Evaluate {
        Evaluate {
            expression,
            object_group: WORLD,
            unique_context_id: self.unique_context_id.clone(),
            serialization_options: None,
        }
    }

    /// The command that runs `errand.call` of `entry.js`, which says what each argument is for.
    pub(super) fn call_of(&self, function: &str, request: &Value, next: u32) -> CallFunctionOn {
        let confirmed = self.numbers.lock().last().map_or(0, |range| range.end);
        let ends_step = self.step_ended.swap(false, Ordering::SeqCst);
        let arguments = [
            function.into(),
            request.clone(),
            next.into(),
            confirmed.into(),
            ends_step.into(),
        ];
        CallFunctionOn {
            unique_context_id: Some(self.unique_context_id.clone()),
            ..CallFunctionOn::new("(...all) => errand.call(...all)", arguments)
        }
    }
}
