//! The element view: one element's box, attributes and styles.

use serde::Deserialize;
use serde_json::json;

use super::overlay::Rect;
use crate::browser::action::target;
use crate::browser::label::Label;
use crate::browser::line::one_line;
use crate::browser::{Result, Tab};
use crate::guard::outside::escape_controls;
use crate::guard::traffic::shown_value;
use crate::wording::Reader;

const LONGEST_VALUE: usize = 300;

/// An element's number, and a selector that fits it.
type Neighbour = (u32, String);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    label: Label,
    state: String,
    tag: String,
    place: Rect,
    viewport: (u32, u32),
    /// The width and height of all that it holds.
    content: (f64, f64),
    is_shown: bool,
    /// What lies in front of its middle.
    cover: Option<Neighbour>,
    attributes: Vec<(String, String)>,
    styles: Vec<(String, String)>,
    /// The nearest comes first.
    ancestors: Vec<Neighbour>,
}

impl Tab {
    pub async fn describe_element(&self, number: u32) -> Result<Vec<String>> {
        let element = target::element(self, number)?;
        let found: Description = self
            .evaluate_on(&element, "describeElement", json!({}))
            .await?;
        let secrets = &self.shared.session.secrets;
        let tidy = |text: &str| {
            escape_controls(&one_line(secrets.redact(text).as_str(), LONGEST_VALUE)).into_owned()
        };
        let neighbour = |(number, selector): &Neighbour| format!("[{number}] {}", tidy(selector));

        let name = format!("{} {}", found.label.to(Reader::Agent), tidy(&found.state));
        let mut lines = vec![name.trim_end().into(), format!("Tag: {}", tidy(&found.tag))];
        lines.extend(found.lines_about_box());
        lines.extend(
            found
                .cover
                .iter()
                .map(|cover| format!("Covered by: {}", neighbour(cover))),
        );
        if !found.ancestors.is_empty() {
            let ancestors: Vec<_> = found.ancestors.iter().map(neighbour).collect();
            lines.push(format!("Inside: {}", ancestors.join(" < ")));
        }
        if !found.attributes.is_empty() {
            lines.push("Attributes:".into());
        }
        for (name, value) in &found.attributes {
            lines.push(format!(
                "  {}=\"{}\"",
                tidy(name),
                tidy(&shown_value(name, value))
            ));
        }
        lines.push("Computed styles:".into());
        for (name, value) in &found.styles {
            lines.push(format!("  {name}: {}", tidy(value)));
        }
        Ok(lines)
    }
}

impl Description {
    fn lines_about_box(&self) -> Vec<String> {
        let Rect {
            x,
            y,
            width,
            height,
        } = self.place;
        let [x, y, width, height] =
            [x, y, width, height].map(|length| (length * 100.).round() / 100.);
        let (across, down) = self.viewport;
        let mut lines = vec![format!(
            "Box: {width}×{height} px at ({x}, {y}) in a viewport of {across}×{down}"
        )];
        let (content_width, content_height) = self.content;
        if content_width > width + 1. || content_height > height + 1. {
            lines.push(format!(
                "Its content is larger: {content_width}×{content_height} px"
            ));
        }
        if !self.is_shown {
            lines.push("It is not shown.".into());
        }
        lines
    }
}
