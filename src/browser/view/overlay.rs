//! What is drawn over a screenshot: the numbers of controls, and paint over every secret.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::browser::cdp::page::ImageFormat;
use crate::browser::script::{Document, Element};
use crate::browser::{Result, Tab};
use crate::guard::Secrets;
use crate::guard::fields::Field;
use crate::picture::{self, Region};

/// A box in CSS pixels. The script gives it as an array, in the order of these fields.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Its boxes are in the coordinates of one document's viewport.
#[derive(Default)]
pub struct Overlay {
    numbers: Vec<(u32, Rect)>,
    secrets: Vec<Rect>,
}

/// Which part of a viewport to look at, and for what.
#[derive(Clone, Copy, Serialize)]
pub struct SurveyRequest {
    pub top: f64,
    pub bottom: f64,
    /// Whether the numbers of controls are wanted.
    pub numbers: bool,
}

#[derive(Deserialize)]
struct Survey {
    marks: Vec<(u32, Rect)>,
    fields: Vec<(Field, Rect)>,
    /// All the text that is drawn there.
    text: String,
    frames: Vec<u32>,
}

/// Where a frame's content starts in the viewport around it, and how large it is.
#[derive(Deserialize)]
pub struct FrameOrigin {
    x: f64,
    y: f64,
    scale: f64,
    width: f64,
    height: f64,
}

impl Tab {
    pub(super) async fn survey(
        &self,
        document: Arc<Document>,
        request: SurveyRequest,
    ) -> Result<Overlay> {
        let survey: Survey = self.evaluate(&document, "survey", json!(request)).await?;
        let secrets = &self.shared.session.secrets;
        let mut overlay = Overlay {
            numbers: survey.marks,
            secrets: Vec::new(),
        };

        for (field, rect) in survey.fields {
            if field.is_hidden() || !secrets.spans(&field.value).is_empty() {
                overlay.secrets.push(rect);
            }
        }

        let spans = secret_spans(&survey.text, secrets);
        if !spans.is_empty() {
            let request = json!({"spans": spans});
            let boxes: Vec<Rect> = self.evaluate(&document, "boxesOfText", request).await?;
            overlay.secrets.extend(boxes);
        }

        for frame in survey.frames {
            self.survey_frame(&document.element(frame), request, &mut overlay)
                .await?;
        }
        Ok(overlay)
    }

    pub(super) async fn frame_origin(&self, frame: &Element) -> Result<FrameOrigin> {
        self.evaluate_on(frame, "frameOrigin", json!({})).await
    }

    async fn survey_frame(
        &self,
        frame: &Element,
        outer_request: SurveyRequest,
        outer: &mut Overlay,
    ) -> Result<()> {
        let origin = self.frame_origin(frame).await?;
        let request = SurveyRequest {
            top: 0.,
            bottom: origin.height,
            ..outer_request
        };
        let inner = match self.inner_document(frame).await? {
            Some(document) => {
                self.in_frame(Box::pin(self.survey(document, request)))
                    .await?
            }
            None => None,
        };

        // A frame that does not answer may show anything, so all of it is painted over.
        let inner = inner.unwrap_or_else(|| Overlay {
            numbers: Vec::new(),
            secrets: vec![origin.content()],
        });
        for (number, rect) in inner.numbers {
            if let Some(rect) = origin.to_outer(rect) {
                outer.numbers.push((number, rect));
            }
        }
        for rect in inner.secrets {
            outer.secrets.extend(origin.to_outer(rect));
        }
        Ok(())
    }
}

/// The start and end of each secret in the text, in the UTF-16 units that the script counts in.
fn secret_spans(text: &str, secrets: &Secrets) -> Vec<[usize; 2]> {
    // A run of spaces is drawn as one, and a secret is recognised as it is drawn.
    let mut drawn = String::new();
    let mut units_at_byte = Vec::new();
    let mut units = 0;
    for character in text.chars() {
        let is_collapsed = character == ' ' && drawn.ends_with([' ', '\n']);
        if !is_collapsed {
            drawn.push(character);
            units_at_byte.resize(drawn.len(), units);
        }
        units += character.len_utf16();
    }
    units_at_byte.push(units);

    let to_units = |span: Range<usize>| [units_at_byte[span.start], units_at_byte[span.end]];
    secrets.spans(&drawn).into_iter().map(to_units).collect()
}

impl Rect {
    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    /// The smallest box that holds both.
    fn joined_with(self, other: Self) -> Self {
        let x = self.x.min(other.x);
        let y = self.y.min(other.y);
        Self {
            x,
            y,
            width: (self.x + self.width).max(other.x + other.width) - x,
            height: self.bottom().max(other.bottom()) - y,
        }
    }
}

impl FrameOrigin {
    /// The part of a box that its frame shows, in the coordinates around the frame.
    pub fn to_outer(&self, rect: Rect) -> Option<Rect> {
        let left = rect.x.max(0.);
        let top = rect.y.max(0.);
        let width = (rect.x + rect.width).min(self.width) - left;
        let height = rect.bottom().min(self.height) - top;
        (width > 0. && height > 0.).then_some(Rect {
            x: self.x + left * self.scale,
            y: self.y + top * self.scale,
            width: width * self.scale,
            height: height * self.scale,
        })
    }

    fn content(&self) -> Rect {
        Rect {
            width: self.width,
            height: self.height,
            ..Rect::default()
        }
    }
}

impl Overlay {
    pub fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// Adds the secrets of a later survey. One that has moved is covered all along its way.
    pub fn also_cover(&mut self, later: Self) {
        if self.secrets.len() != later.secrets.len() {
            self.secrets.extend(later.secrets);
            return;
        }
        for (earlier, later) in self.secrets.iter_mut().zip(later.secrets) {
            *earlier = earlier.joined_with(later);
        }
    }

    /// `to_region` says which pixels of the picture a box covers.
    pub fn draw(
        self,
        file: Vec<u8>,
        format: ImageFormat,
        to_region: impl Fn(Rect) -> Region,
    ) -> image::ImageResult<Vec<u8>> {
        if self.numbers.is_empty() && self.secrets.is_empty() {
            return Ok(file);
        }

        let mut image = picture::decode(&file)?;
        for rect in self.secrets {
            picture::paint_over(&mut image, to_region(rect));
        }
        for (number, rect) in self.numbers {
            picture::draw_number(&mut image, to_region(rect), number);
        }
        match format {
            ImageFormat::Jpeg => picture::encode(&image),
            ImageFormat::Png => picture::encode_png(&image),
        }
    }
}
