//! From what an agent names to one element.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::Deserialize;
use serde_json::json;

use super::typing::Ready;
use crate::browser::script::{Document, Element, one_line};
use crate::browser::{AgentAccess, Error, Result, Tab};
use crate::guard::fields::Field;

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Number(u32),
    Name(String),
    /// Pixels of the last screenshot.
    Point(f64, f64),
}

/// What kind of control an element is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Control {
    number: u32,
    pub label: String,
    pub role: String,
    pub tag: String,
    pub field: Option<Field>,
    pub read_only: bool,
    pub disabled: bool,
    pub checked: bool,
    pub multiple: bool,
    /// The `<select>` of an option.
    pub list: Option<u32>,
    pub slider_value: Option<f64>,
    /// That of its frame.
    pub address: String,
    /// Set if it was made ready for typing as it was inspected.
    pub(in crate::browser) ready: Option<Ready>,
}

#[derive(Deserialize)]
struct Located {
    candidates: Vec<Candidate>,
    count: usize,
    frames: Vec<u32>,
}

#[derive(Deserialize)]
struct Candidate {
    number: u32,
    rank: u32,
    label: String,
    /// Where it leads, if it is a link.
    address: String,
}

impl AgentAccess {
    /// Fails for a number that is not of the current tab, or whose element now reads as another.
    pub(in crate::browser) fn check_number(&self, target: &Target) -> Result<()> {
        let Target::Number(number) = *target else {
            return Ok(());
        };
        let (current, tabs) = (self.tab()?, self.browser.tabs.lock().open.clone());
        match tabs.iter().position(|tab| tab.holder_of(number).is_some()) {
            Some(place) if tabs[place].id == current.id => Ok(()),
            Some(place) => Err(Error::OtherTab(number, place + 1)),
            None if (1..current.shared.session.numbers.load(Ordering::SeqCst))
                .contains(&number) =>
            {
                Err(Error::StaleNumber(number))
            }
            None => Err(Error::UnknownNumber(number)),
        }
    }
}

impl Tab {
    fn holder_of(&self, number: u32) -> Option<Arc<Document>> {
        self.state
            .lock()
            .documents
            .values()
            .find(|document| document.has(number))
            .cloned()
    }

    /// `action` breaks a tie between names: a field is meant for typing, a region for scrolling.
    pub(in crate::browser) async fn resolve(
        &self,
        target: &Target,
        action: &str,
    ) -> Result<(Element, Control)> {
        self.resolve_by("inspect", target, action).await
    }

    pub(in crate::browser) async fn resolve_for_typing(
        &self,
        target: &Target,
    ) -> Result<(Element, Control)> {
        self.resolve_by("inspectForTyping", target, "type").await
    }

    async fn resolve_by(
        &self,
        call: &str,
        target: &Target,
        action: &str,
    ) -> Result<(Element, Control)> {
        let top = self.top().await?;
        let element = match target {
            Target::Number(number) => self
                .holder_of(*number)
                .ok_or(Error::StaleNumber(*number))?
                .element(*number),
            Target::Name(name) => self.locate(top, name, action).await?,
            Target::Point(x, y) => self.aim_at_pixel(*x, *y).await?.element,
        };
        let request =
            json!({"action": action, "mustBeAsSeen": matches!(target, Target::Number(_))});
        let control: Control = self.evaluate_on(&element, call, request).await?;
        Ok((element.document.element(control.number), control))
    }

    pub(in crate::browser) async fn inspect(
        &self,
        element: &Element,
    ) -> Result<(Element, Control)> {
        let control: Control = self.evaluate_on(element, "inspect", json!({})).await?;
        Ok((element.document.element(control.number), control))
    }

    async fn locate(&self, top: Arc<Document>, name: &str, action: &str) -> Result<Element> {
        let request = json!({"name": name, "prefers": action});
        let (mut documents, mut found) = (vec![top], Vec::new());
        while let Some(document) = documents.pop() {
            let asked = self.evaluate::<Located>(&document, "locate", request.clone());
            let located = if document.owner().is_none() {
                Some(asked.await?)
            } else {
                self.in_frame(asked).await?
            };
            let Some(located) = located else { continue };
            for frame in &located.frames {
                documents.extend(self.inner_document(&document.element(*frame)).await?);
            }
            found.push((document, located));
        }
        let rank = |located: &Located| located.candidates.first().map(|candidate| candidate.rank);
        let best = found
            .iter()
            .filter_map(|(_, located)| rank(located))
            .min()
            .ok_or_else(|| Error::NoSuchName(one_line(name, 100)))?;
        found.retain(|(_, located)| rank(located) == Some(best));
        let count = found.iter().map(|(_, located)| located.count).sum();
        let candidates: Vec<_> = found
            .iter()
            .flat_map(|(_, located)| &located.candidates)
            .collect();
        let first = candidates[0];
        let lead_to_one_place = count == candidates.len()
            && !first.address.is_empty()
            && candidates
                .iter()
                .all(|other| other.address == first.address);
        if count == 1 || lead_to_one_place {
            return Ok(found[0].0.element(first.number));
        }
        let some: Vec<_> = candidates
            .iter()
            .take(8)
            .map(|candidate| &*candidate.label)
            .collect();
        Err(Error::Ambiguous {
            name: one_line(name, 100),
            count,
            some: some.join(", "),
        })
    }
}
