//! Pictures of a page for the agent, with secrets painted over and numbers drawn on.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::json;

use crate::browser::action::aim::Point;
use crate::browser::cdp::page::{CaptureScreenshot, Clip, ImageFormat};
use crate::browser::error::Problem;
use crate::browser::script::Document;
use crate::browser::{AgentAccess, Error, Result, Tab, Target};
use crate::guard::fields::Field;
use crate::picture::{self, Region};

pub const TALLEST: f64 = 8_000.;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Area {
    Viewport,
    Page,
    Element(u32),
}

pub struct Screenshot {
    pub jpeg: Vec<u8>,
    pub width: u32,
    pub height: u32,
    pub page_height: f64,
    /// How far down the page it starts.
    pub top: f64,
    pub is_cut: bool,
    projection: Projection,
}

/// From the pixels of the last screenshot to the page.
#[derive(Debug, Clone, Copy)]
pub struct Projection {
    shown: Rect,
    pixels_per_unit: f64,
}

/// Left, top, width and height.
#[derive(Debug, Clone, Copy, Deserialize)]
struct Rect(f64, f64, f64, f64);

#[derive(Deserialize)]
struct Measures {
    viewport: Rect,
    height: f64,
    element: Option<Rect>,
}

#[derive(Deserialize)]
struct Survey {
    marks: Vec<(u32, Rect)>,
    fields: Vec<(Field, Rect)>,
    text: String,
    frames: Vec<u32>,
}

#[derive(Deserialize)]
struct FrameOrigin {
    x: f64,
    y: f64,
    scale: f64,
    width: f64,
    height: f64,
}

/// In the coordinates of one document's viewport.
#[derive(Default)]
struct Overlay {
    numbers: Vec<(u32, Rect)>,
    secrets: Vec<Rect>,
}

impl AgentAccess {
    /// For the agent, whose x and y are then pixels of it.
    pub async fn screenshot(&self, area: Area, numbers: bool) -> Result<Screenshot> {
        let shot = self.picture(area, numbers).await?;
        self.tab()?.state.lock().projection = Some(shot.projection);
        Ok(shot)
    }

    pub async fn picture(&self, area: Area, numbers: bool) -> Result<Screenshot> {
        let tab = self.tab()?;
        let (top, mut element) = (tab.top().await?, None);
        if let Area::Element(number) = area {
            self.check_number(&Target::Number(number))?;
            element = Some(tab.place_of(number).await?);
        }
        let Measures {
            viewport,
            height: page_height,
            ..
        } = tab
            .evaluate(&top, "measure", json!({"number": null}))
            .await?;
        let wanted = match (area, element) {
            (_, Some(Rect(x, y, width, height))) => Rect(
                viewport.0 + x,
                viewport.1 + y,
                width.clamp(1., TALLEST),
                height.max(1.),
            ),
            (Area::Page, _) => Rect(0., 0., viewport.2, page_height.max(viewport.3)),
            _ => viewport,
        };
        let shown = Rect(
            wanted.0.max(0.),
            wanted.1.max(0.),
            wanted.2,
            wanted.3.min(TALLEST),
        );
        let overlay = tab
            .survey(
                top,
                shown.1 - viewport.1,
                shown.1 + shown.3 - viewport.1,
                numbers,
            )
            .await?;
        let capture = CaptureScreenshot {
            format: ImageFormat::Jpeg,
            quality: picture::QUALITY,
            clip: (area != Area::Viewport).then_some(Clip {
                x: shown.0,
                y: shown.1,
                width: shown.2,
                height: shown.3,
                scale: 1.,
            }),
            capture_beyond_viewport: shown.1 < viewport.1
                || shown.1 + shown.3 > viewport.1 + viewport.3,
        };
        let captured = tab.race(tab.channel.call(capture)).await?;
        let jpeg = STANDARD.decode(captured.data).map_err(failed)?;
        let (width, height) = picture::size_of(&jpeg).map_err(failed)?;
        let projection = Projection {
            shown,
            pixels_per_unit: f64::from(width) / shown.2,
        };
        let drawn = tokio::task::spawn_blocking(move || overlay.draw(jpeg, projection, viewport))
            .await
            .map_err(failed)?;
        Ok(Screenshot {
            jpeg: drawn.map_err(failed)?,
            width,
            height,
            page_height,
            top: shown.1,
            is_cut: wanted.3 > TALLEST,
            projection,
        })
    }
}

fn failed(cause: impl ToString) -> Error {
    Error::Picture(cause.to_string())
}

impl Tab {
    /// Scrolls to an element, and gives its box in the top viewport.
    async fn place_of(&self, number: u32) -> Result<Rect> {
        let (element, _) = self.resolve(&Target::Number(number), "").await?;
        let mut rect = self
            .evaluate_on::<Measures>(&element, "measure", json!({}))
            .await?
            .element
            .ok_or(Error::PageChanged)?;
        for frame in std::iter::successors(element.document.owner(), |frame| frame.document.owner())
        {
            self.evaluate_on::<Measures>(&frame, "measure", json!({}))
                .await?;
            rect = self
                .evaluate_on::<FrameOrigin>(&frame, "frameOrigin", json!({}))
                .await?
                .carry_out(rect)
                .unwrap_or(rect);
        }
        Ok(rect)
    }

    async fn survey(
        &self,
        document: Arc<Document>,
        top: f64,
        bottom: f64,
        numbers: bool,
    ) -> Result<Overlay> {
        let survey: Survey = self
            .evaluate(
                &document,
                "survey",
                json!({"top": top, "bottom": bottom, "numbers": numbers}),
            )
            .await?;
        let mut overlay = Overlay {
            numbers: survey.marks,
            secrets: Vec::new(),
        };
        let mut spans = Vec::new();
        {
            let secrets = &self.shared.session.secrets;
            let hidden = survey
                .fields
                .iter()
                .filter(|(field, _)| field.is_hidden() || !secrets.spans(&field.value).is_empty());
            overlay.secrets.extend(hidden.map(|(_, rect)| rect));
            // Runs of spaces show as one, and a secret is recognised as it shows.
            let kept = |(place, unit): &(usize, char)| {
                *unit != ' ' || !survey.text[..*place].ends_with([' ', '\n'])
            };
            let (places, shown): (Vec<_>, String) = survey.text.char_indices().filter(kept).unzip();
            let units = |end: usize| {
                survey.text[..places
                    .get(shown[..end].chars().count())
                    .map_or(survey.text.len(), |place| *place)]
                    .encode_utf16()
                    .count()
            };
            spans.extend(
                secrets
                    .spans(&shown)
                    .into_iter()
                    .map(|span| [units(span.start), units(span.end)]),
            );
        }
        if !spans.is_empty() {
            overlay.secrets.extend(
                self.evaluate::<Vec<Rect>>(&document, "boxesOfText", json!({"spans": spans}))
                    .await?,
            );
        }
        for frame in survey
            .frames
            .into_iter()
            .map(|frame| document.element(frame))
        {
            let origin: FrameOrigin = self.evaluate_on(&frame, "frameOrigin", json!({})).await?;
            let inner = match self.inner_document(&frame).await? {
                Some(inner) => {
                    self.in_frame(Box::pin(self.survey(inner, 0., origin.height, numbers)))
                        .await?
                }
                None => None,
            };
            // A frame that cannot be asked may show anything.
            let inner = inner.unwrap_or(Overlay {
                numbers: Vec::new(),
                secrets: vec![Rect(0., 0., origin.width, origin.height)],
            });
            overlay.numbers.extend(
                inner
                    .numbers
                    .into_iter()
                    .filter_map(|(number, rect)| Some((number, origin.carry_out(rect)?))),
            );
            overlay.secrets.extend(
                inner
                    .secrets
                    .into_iter()
                    .filter_map(|rect| origin.carry_out(rect)),
            );
        }
        Ok(overlay)
    }
}

impl FrameOrigin {
    /// The part of a box that its frame shows, in the coordinates around the frame.
    fn carry_out(&self, Rect(x, y, width, height): Rect) -> Option<Rect> {
        let (left, top) = (x.max(0.), y.max(0.));
        let (width, height) = (
            (x + width).min(self.width) - left,
            (y + height).min(self.height) - top,
        );
        (width > 0. && height > 0.).then_some(Rect(
            self.x + left * self.scale,
            self.y + top * self.scale,
            width * self.scale,
            height * self.scale,
        ))
    }
}

impl Overlay {
    fn draw(
        self,
        jpeg: Vec<u8>,
        Projection {
            shown,
            pixels_per_unit,
        }: Projection,
        viewport: Rect,
    ) -> image::ImageResult<Vec<u8>> {
        if self.numbers.is_empty() && self.secrets.is_empty() {
            return Ok(jpeg);
        }
        let region = |Rect(x, y, width, height): Rect| {
            Region::scaled(
                x + viewport.0 - shown.0,
                y + viewport.1 - shown.1,
                width,
                height,
                pixels_per_unit,
            )
        };
        let mut image = picture::decode(&jpeg)?;
        self.secrets
            .into_iter()
            .for_each(|rect| picture::paint_over(&mut image, region(rect)));
        self.numbers
            .into_iter()
            .for_each(|(number, rect)| picture::draw_number(&mut image, region(rect), number));
        picture::encode(&image)
    }
}

impl Projection {
    pub fn to_page(self, x: f64, y: f64) -> Result<Point> {
        let (x, y) = (x / self.pixels_per_unit, y / self.pixels_per_unit);
        let inside = (0. ..self.shown.2).contains(&x) && (0. ..self.shown.3).contains(&y);
        if inside {
            Ok(Point {
                x: self.shown.0 + x,
                y: self.shown.1 + y,
            })
        } else {
            Err(Problem::Outside.into())
        }
    }
}
