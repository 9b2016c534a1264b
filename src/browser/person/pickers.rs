//! What a page opens that its picture does not show: lists, pickers, menus and file choosers. A face
//! draws them, and the person's choice comes back here.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::browser::Tab;
use crate::browser::input::{Stroke, keyboard};
use crate::browser::script::Document;
use crate::keys::Key;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Picker {
    List(Arc<[ListOption]>),
    Field(PickedField),
    Menu(MenuTarget),
    Files { multiple: bool },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListOption {
    pub index: u32,
    pub label: String,
    /// This is empty for an option in no group.
    pub group: String,
    pub enabled: bool,
    pub chosen: bool,
}

/// Its values are in HTML's form, such as `2030-01-31`, or empty.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PickedField {
    pub kind: PickedKind,
    pub value: String,
    pub min: String,
    pub max: String,
    pub required: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PickedKind {
    Date,
    Time,
    DatetimeLocal,
    Month,
    Week,
    Color,
}

/// What the person has right-clicked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MenuTarget {
    pub link: Option<String>,
    pub picture: Option<String>,
    pub has_selection: bool,
    pub is_editable: bool,
}

/// The box that a picker opens at, in the page's CSS pixels.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
pub struct PickerArea {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// What the script reports when the person has opened a picker.
#[derive(Deserialize)]
pub struct Opened {
    picker: Picker,
    /// This is within the picker's own document.
    area: Option<PickerArea>,
    /// In a frame, the point within it that the person pressed last.
    press: Option<Press>,
}

#[derive(Deserialize)]
struct Press {
    x: f32,
    y: f32,
}

impl Tab {
    pub(in crate::browser) fn open_picker(&self, opened: Opened, document: Weak<Document>) {
        if !self.face_draws_pickers() {
            return;
        }
        // Unlike Chromium's other pickers, that for colours stays open when its field loses the focus.
        if matches!(&opened.picker, Picker::Field(field) if field.kind == PickedKind::Color) {
            self.channel
                .send(keyboard::key_event(Key::Escape, Stroke::Down, &[]));
        }
        let mut state = self.state.lock();
        let (x, y) = state.last_press;
        let (left, top) = opened
            .press
            .map_or((0., 0.), |press| (x - press.x, y - press.y));
        state.picker_area = opened.area.map(|area| PickerArea {
            x: area.x + left,
            y: area.y + top,
            ..area
        });
        state.picker_document = document;
        state.picker = Some(opened.picker);
    }

    pub(super) fn pick(&self, index: Option<u32>) {
        if let (Some((Picker::List(_), document)), Some(index)) = (self.close_picker(), index) {
            document.run(format!("errand.pick({index})"));
        }
    }

    pub(super) fn pick_value(&self, value: &str) {
        if let Some((Picker::Field(_), document)) = self.close_picker() {
            document.run(format!("errand.pickValue({})", json!(value)));
        }
    }

    fn close_picker(&self) -> Option<(Picker, Arc<Document>)> {
        let mut state = self.state.lock();
        let picker = state.picker.take();
        self.shared.notify();
        picker.zip(state.picker_document.upgrade())
    }

    pub(super) fn give_files(&self, paths: &[PathBuf]) {
        let mut state = self.state.lock();
        let picker = state.picker.take();
        let chooser = state.chooser.take();
        if let Some(Picker::Files { .. }) = picker
            && let Some(chooser) = chooser
        {
            chooser.channel.send(chooser.command_to_give(paths));
        }
        self.shared.notify();
    }
}
