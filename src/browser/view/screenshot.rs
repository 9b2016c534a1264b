//! Pictures of a page for the agent, with secrets painted over and numbers drawn on.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::task::spawn_blocking;

use super::overlay::{Rect, SurveyRequest};
use crate::browser::action::target::{self, Intent};
use crate::browser::cdp::page::{CaptureScreenshot, Clip, ImageFormat};
use crate::browser::error::Problem;

use crate::browser::script::{Document, Element};
use crate::browser::{AgentAccess, Error, Result, Tab, Target};
use crate::locator::Locator;
use crate::picture::{self, Region};

const LONGEST_SIDE: f64 = 8_000.;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Area {
    Viewport,
    Page,
    Element(u32),
}

pub struct Screenshot {
    /// A JPEG, unless another format was asked for.
    pub file: Vec<u8>,
    pub width: u32,
    pub height: u32,
    pub page_height: f64,
    /// How far down the page it starts.
    pub top: f64,
    pub is_cut: bool,
    /// The element that it shows, if it is of [`Area::Element`].
    pub target: Option<Locator>,
    projection: Projection,
}

/// Converts between the pixels of a screenshot and the page.
#[derive(Debug, Clone, Copy)]
pub struct Projection {
    /// The part of the page that the screenshot shows.
    shown: Rect,
    pixels_per_unit: f64,
    was_unfolded: bool,
}

/// A point of the page as a screenshot showed it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PicturedPoint {
    x: f64,
    y: f64,
    /// The pane that scrolls in the page's place was shown at its full length.
    was_unfolded: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct UnfoldedPane {
    is_cut: bool,
}

/// Dropping this gives an unfolded pane its own size back.
struct PaneGuard<'a>(&'a Document);

impl Drop for PaneGuard<'_> {
    fn drop(&mut self) {
        self.0.run("errand.foldPane()".into());
    }
}

#[derive(Deserialize)]
struct Measures {
    /// The part of the page that is in view.
    viewport: Rect,
    /// The height of the whole page.
    height: f64,
    /// The element's box in the viewport.
    element: Option<Rect>,
}

impl AgentAccess {
    /// Takes a picture for the agent. The x and y of its later actions are pixels of this one.
    pub async fn screenshot(&self, area: Area, numbers: bool) -> Result<Screenshot> {
        let screenshot = self.picture(area, numbers).await?;
        self.tab()?.state.lock().projection = Some(screenshot.projection);
        Ok(screenshot)
    }

    pub async fn picture(&self, area: Area, numbers: bool) -> Result<Screenshot> {
        self.picture_as(ImageFormat::Jpeg, area, numbers).await
    }

    pub async fn picture_as(
        &self,
        format: ImageFormat,
        area: Area,
        numbers: bool,
    ) -> Result<Screenshot> {
        let tab = self.tab()?;
        let top = tab.top_document().await?;

        let mut locator = None;
        let mut element_box = None;
        if let Area::Element(number) = area {
            let named = Target::Number(number);
            target::check_number(self, &named)?;
            let control = target::resolve(&tab, &named, Intent::Any).await?;
            locator = tab.locator(&control.element.document, &control.facts.label);
            element_box = Some(tab.scroll_to_box(&control.element).await?);
        }

        let _guard = (area == Area::Page).then(|| PaneGuard(&top));
        let mut pane: Option<UnfoldedPane> = None;
        if area == Area::Page {
            let request = json!({"tallest": LONGEST_SIDE});
            pane = tab.evaluate(&top, "unfoldPane", request).await?;
        }

        let measures: Measures = tab
            .evaluate(&top, "measure", json!({"number": null}))
            .await?;
        let viewport = measures.viewport;
        let wanted = wanted_part(area, element_box, &measures);
        let shown = Rect {
            x: wanted.x.max(0.),
            y: wanted.y.max(0.),
            width: wanted.width,
            height: wanted.height.min(LONGEST_SIDE),
        };

        let request = SurveyRequest {
            top: shown.y - viewport.y,
            bottom: shown.bottom() - viewport.y,
            numbers,
        };
        let mut overlay = tab.survey(top.clone(), request).await?;
        let file = tab.capture(format, area, shown, viewport).await?;
        // The page goes on running, so a secret may have come or moved since the survey.
        let secrets_only = SurveyRequest {
            numbers: false,
            ..request
        };
        overlay.also_cover(tab.survey(top.clone(), secrets_only).await?);

        let (width, height) = picture::size_of(&file).map_err(failed)?;
        let projection = Projection {
            shown,
            pixels_per_unit: f64::from(width) / shown.width,
            was_unfolded: pane.is_some(),
        };
        let draw = move || overlay.draw(file, format, |rect| projection.to_region(rect, viewport));
        let drawn = spawn_blocking(draw).await.map_err(failed)?;
        Ok(Screenshot {
            file: drawn.map_err(failed)?,
            width,
            height,
            page_height: measures.height,
            top: shown.y,
            is_cut: wanted.height > LONGEST_SIDE || pane.is_some_and(|pane| pane.is_cut),
            target: locator,
            projection,
        })
    }
}

/// The part of the page that the area stands for.
fn wanted_part(area: Area, element_box: Option<Rect>, measures: &Measures) -> Rect {
    let viewport = measures.viewport;
    match element_box {
        Some(element) => Rect {
            x: viewport.x + element.x,
            y: viewport.y + element.y,
            width: element.width.clamp(1., LONGEST_SIDE),
            height: element.height.max(1.),
        },
        None if area == Area::Page => Rect {
            width: viewport.width,
            height: measures.height.max(viewport.height),
            ..Rect::default()
        },
        None => viewport,
    }
}

fn failed(cause: impl ToString) -> Error {
    Error::Picture(cause.to_string())
}

impl Tab {
    /// Scrolls to an element, and gives its box in the top viewport.
    async fn scroll_to_box(&self, element: &Element) -> Result<Rect> {
        let measures: Measures = self.evaluate_on(element, "measure", json!({})).await?;
        let mut rect = measures.element.ok_or(Error::PageChanged)?;

        for frame in element.document.enclosing_frames() {
            // Measuring the frame scrolls it into view.
            self.evaluate_on::<Measures>(&frame, "measure", json!({}))
                .await?;
            let origin = self.frame_origin(&frame).await?;
            rect = origin.to_outer(rect).unwrap_or(rect);
        }
        Ok(rect)
    }

    async fn capture(
        &self,
        format: ImageFormat,
        area: Area,
        shown: Rect,
        viewport: Rect,
    ) -> Result<Vec<u8>> {
        let clip = Clip {
            x: shown.x,
            y: shown.y,
            width: shown.width,
            height: shown.height,
            scale: 1.,
        };
        let capture = CaptureScreenshot {
            format,
            quality: picture::QUALITY,
            clip: (area != Area::Viewport).then_some(clip),
            capture_beyond_viewport: shown.y < viewport.y || shown.bottom() > viewport.bottom(),
        };
        let captured = self.race(self.channel.call(capture)).await?;
        STANDARD.decode(captured.data).map_err(failed)
    }
}

impl Projection {
    pub fn to_page(self, pixel_x: f64, pixel_y: f64) -> Result<PicturedPoint> {
        let x = pixel_x / self.pixels_per_unit;
        let y = pixel_y / self.pixels_per_unit;
        let is_inside =
            (0.0..self.shown.width).contains(&x) && (0.0..self.shown.height).contains(&y);
        if !is_inside {
            return Err(Problem::Outside.into());
        }
        Ok(PicturedPoint {
            x: self.shown.x + x,
            y: self.shown.y + y,
            was_unfolded: self.was_unfolded,
        })
    }

    /// The pixels that a box in this viewport covers.
    fn to_region(self, rect: Rect, viewport: Rect) -> Region {
        Region::scaled(
            rect.x + viewport.x - self.shown.x,
            rect.y + viewport.y - self.shown.y,
            rect.width,
            rect.height,
            self.pixels_per_unit,
        )
    }
}
