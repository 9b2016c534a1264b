//! Puts the answers of a PDF's form among the page's text, as in `Plot: [plot: 42]`.
//!
//! A PDF keeps them apart from its pages. Each comes with its field's name, since the nearest text
//! is not always its label.

use std::collections::{HashMap, HashSet};

use pdfboss_core::object::decode_text_string;
use pdfboss_core::{Annotation, ButtonKind, Document, FieldType, FormField, ObjRef, Object, Rect};
use pdfboss_output::TextSpan;

/// Placing an answer looks at all of the page's text. Answers past this many are listed at the end.
const MOST_PLACED_ON_A_PAGE: usize = 1_000;

/// A name is repeated for each of its boxes, so it must be short.
const LONGEST_NAME: usize = 300;

pub struct Form {
    answers: Vec<Answer>,
    /// Which answer each box on a page shows.
    by_widget: HashMap<ObjRef, usize>,
}

struct Answer {
    text: String,
    is_placed: bool,
}

impl Form {
    pub fn new(document: &Document) -> Self {
        let mut form = Self {
            answers: Vec::new(),
            by_widget: HashMap::new(),
        };
        // A field with fields inside it is only a group.
        for field in document
            .form_fields()
            .iter()
            .filter(|field| field.kids.is_empty())
        {
            let name = field
                .alternate_name
                .as_deref()
                .filter(|name| !name.trim().is_empty());
            let name = name
                .or(field.partial_name.as_deref())
                .unwrap_or(&field.name);
            let widgets = field.widgets.iter().map(|widget| widget.object);
            match field.button_kind() {
                Some(ButtonKind::PushButton) => {}
                Some(_) => form.add_boxes(field, name),
                None => {
                    if let Some(value) = value_of(field, document) {
                        form.add(format!("[{name}: {value}]"), widgets);
                    }
                }
            }
        }
        form
    }

    /// Adds a span for each answer that the page shows.
    pub fn place_answers(&mut self, annotations: &[Annotation], spans: &mut Vec<TextSpan>) {
        let mut placed = Vec::new();
        for annotation in annotations {
            // People fill in a form that has no fields by typing on top of it.
            let typed = annotation
                .contents
                .as_ref()
                .filter(|_| annotation.subtype == "FreeText");
            if let Some(text) = typed {
                self.add(format!("[typed on the page: {text}]"), annotation.object);
            }
            let index = annotation
                .object
                .and_then(|widget| self.by_widget.remove(&widget));
            let Some(answer) = index.and_then(|index| self.answers.get_mut(index)) else {
                continue;
            };
            if !annotation.flags.hidden()
                && placed.len() < MOST_PLACED_ON_A_PAGE
                && let Some(span) = annotation
                    .rect
                    .and_then(|area| place(&answer.text, area, spans))
            {
                answer.is_placed = true;
                placed.push(span);
            }
        }

        // Inserting from the end keeps the earlier indices right.
        placed.sort_by(|(index, span), (other_index, other)| {
            let by_line = span.y.total_cmp(&other.y);
            other_index
                .cmp(index)
                .then(by_line)
                .then(other.x.total_cmp(&span.x))
        });
        for (index, span) in placed {
            spans.insert(index, span);
        }
    }

    /// Returns the answers that are hidden or have no text beside them, one on a line.
    pub fn answers_not_placed(&self) -> String {
        let answers = self.answers.iter().filter(|answer| !answer.is_placed);
        let lines: Vec<_> = answers.map(|answer| answer.text.as_str()).collect();
        lines.join("\n")
    }

    fn add_boxes(&mut self, field: &FormField, name: &str) {
        let name: String = name.chars().take(LONGEST_NAME).collect();
        let state = field.state().filter(|_| field.value.is_some());
        for widget in &field.widgets {
            let state = state
                .or(widget.appearance_state.as_deref())
                .unwrap_or("Off");
            let option = widget.on_state.as_deref();
            let is_on = state != "Off" && option.is_none_or(|option| option == state);
            let mark = if is_on { '☒' } else { '☐' };
            let text = match option {
                Some(option) if field.widgets.len() > 1 => format!("[{name}, {option}: {mark}]"),
                _ => format!("[{name}: {mark}]"),
            };
            self.add(text, [widget.object]);
        }
    }

    fn add(&mut self, text: String, widgets: impl IntoIterator<Item = ObjRef>) {
        let index = self.answers.len();
        self.by_widget
            .extend(widgets.into_iter().map(|widget| (widget, index)));
        self.answers.push(Answer {
            text: text.split_whitespace().collect::<Vec<_>>().join(" "),
            is_placed: false,
        });
    }
}

pub fn is_comment(annotation: &Annotation) -> bool {
    let has_text = annotation
        .contents
        .as_ref()
        .is_some_and(|text| !text.is_empty());
    has_text && annotation.markup.is_some() && annotation.subtype != "FreeText"
}

fn value_of(field: &FormField, document: &Document) -> Option<String> {
    let value = match (field.field_type?, field.value.as_ref()?) {
        (FieldType::Signature, _) => "signed".into(),
        (FieldType::Choice, _) => {
            // The value is the option's code, and the page shows its name.
            let options = field.options.iter();
            let names: HashMap<_, _> = options.map(|one| (&one.export_value, &one.name)).collect();
            let mut seen = HashSet::new();
            let codes = field.selected();
            let codes = codes.iter().filter(|code| seen.insert(*code));
            let chosen: Vec<_> = codes
                .map(|code| names.get(code).unwrap_or(&code).as_str())
                .collect();
            chosen.join(", ")
        }
        (_, Object::Stream(text)) => decode_text_string(&document.stream_data(text).ok()?),
        _ => field.text()?,
    };
    match value.trim() {
        "" => None,
        _ if field.field_type == Some(FieldType::Text) && field.flags.password() => {
            Some("a password, which is not shown".into())
        }
        value => Some(value.into()),
    }
}

/// Returns a span that stands where the box is, and its index among the page's spans.
fn place(text: &str, area: Rect, spans: &[TextSpan]) -> Option<(usize, TextSpan)> {
    let left = area.x0.min(area.x1);
    let bottom = area.y0.min(area.y1);
    let top = area.y0.max(area.y1);
    let is_beside = |span: &TextSpan| (bottom..=top).contains(&(span.y + span.size / 3.0));
    let distance = |span: &TextSpan| {
        let across = (span.x - left).max(left - span.end_x).max(0.0);
        // Text on the box's own line comes before any other, and the highest such line is best.
        let down = (span.y - top).abs();
        (!is_beside(span), across + down)
    };
    let (index, nearest) = spans.iter().enumerate().min_by(|(_, one), (_, other)| {
        let (one, other) = (distance(one), distance(other));
        one.0.cmp(&other.0).then(one.1.total_cmp(&other.1))
    })?;

    let (y, is_after) = if is_beside(nearest) {
        (nearest.y, nearest.x <= left)
    } else {
        (top - nearest.size, nearest.y > top)
    };
    let right = area.x0.max(area.x1);
    let span = TextSpan {
        text: format!(" {text} "),
        logical: true,
        x: left,
        y,
        end_x: right,
        end_y: y,
        bbox: Rect {
            x0: left,
            y0: y,
            x1: right,
            y1: y + nearest.size,
        },
        glyph_x: Box::default(),
        ..nearest.clone()
    };
    Some((index + usize::from(is_after), span))
}
