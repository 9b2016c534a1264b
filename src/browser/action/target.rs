//! Leads from what an agent names to one element.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::aim::{self, Aim, Purpose};
use crate::browser::error::Namesake;
use crate::browser::label::Label;
use crate::browser::line::one_line;
use crate::browser::script::{Document, Element};
use crate::browser::{AgentAccess, Error, Result, Tab};
use crate::guard::fields::Field;
use crate::locator::Locator;

const MOST_NAMESAKES_LISTED: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    Number(u32),
    Name(String),
    /// It is refused unless the name fits the element with that number.
    NumberAndName(u32, String),
    /// The x and y of a pixel of the last screenshot.
    Point(f64, f64),
}

/// What the element is wanted for. This breaks a tie between names: a field is meant for typing,
/// and a region for scrolling.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    Any,
    Type,
    Select,

    Scroll,
    Upload,
}

/// An element, and what the page's script says of it.
pub struct Control {
    pub element: Element,
    pub facts: Facts,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    /// This differs from the number that was inspected when words stand for the field beside them.
    number: u32,
    pub label: Label,
    pub role: String,
    pub tag: String,
    pub field: Option<Field>,
    pub read_only: bool,
    pub disabled: bool,
    pub checked: bool,
    pub multiple: bool,
    /// For an option, the number of its `<select>`.
    pub list: Option<u32>,
    pub slider_value: Option<f64>,
    /// The address of its frame.
    pub address: String,
    /// This is set if the field was made ready for typing as it was inspected.
    pub ready: Option<ReadyField>,
}

/// A field that has the focus. A plain one has its text selected.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReadyField {
    /// The page listens for keys there, so inserting the text would not do.
    pub needs_keys: bool,
    pub had_text: bool,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    /// An `<input>` or a `<textarea>` that shows its own text.
    Plain,
    /// An editor of paragraphs.
    Rich,
    /// An editor that may indent what is typed, and close its brackets.
    Code,
}

/// The elements of one document that fit a name best.
#[derive(Deserialize)]
struct Located {
    candidates: Vec<Candidate>,
    /// How many fit, including those that `candidates` leaves out.
    count: usize,
    frames: Vec<u32>,
}

#[derive(Deserialize)]
struct Candidate {
    number: u32,
    /// A lower rank is a better match.
    rank: u32,
    /// Where it leads, if it is a link.
    address: String,
    #[serde(flatten)]
    description: Namesake,
}

impl Target {
    fn number(&self) -> Option<u32> {
        match self {
            Self::Number(number) | Self::NumberAndName(number, _) => Some(*number),
            Self::Name(_) | Self::Point(..) => None,
        }
    }
}

impl Control {
    /// Whether it is a field for a password, a card or a code.
    pub fn is_secret(&self) -> bool {
        self.facts.field.as_ref().and_then(Field::secrecy).is_some()
    }

    pub fn is_native_list(&self) -> bool {
        self.facts.tag == "select"
    }

    fn new(document: &Arc<Document>, facts: Facts) -> Self {
        Self {
            element: document.element(facts.number),
            facts,
        }
    }
}

impl AgentAccess {
    /// Fails for a number that is not one of the current tab's, and otherwise gives its locator.
    pub async fn locator_of(&self, number: u32) -> Result<Option<Locator>> {
        check_number(self, &Target::Number(number))?;
        let tab = self.tab()?;
        let control = inspect(&tab, &element(&tab, number)?).await?;
        Ok(tab.locator(&control.element.document, &control.facts.label))
    }
}

/// Fails for a number that is not one of the current tab's.
pub fn check_number(access: &AgentAccess, target: &Target) -> Result<()> {
    let Some(number) = target.number() else {
        return Ok(());
    };
    let current = access.tab()?;
    let tabs = access.browser.open_tabs();
    let next_number = current.shared.session.numbers.load(Ordering::SeqCst);

    let holder = tabs
        .iter()
        .position(|tab| document_with(tab, number).is_some());
    match holder {
        Some(index) if tabs[index].id == current.id => Ok(()),
        Some(index) => Err(Error::OtherTab {
            number,
            tab: index + 1,
        }),
        None if (1..next_number).contains(&number) => Err(Error::StaleNumber(number)),
        None => Err(Error::UnknownNumber(number)),
    }
}

pub async fn resolve(tab: &Tab, target: &Target, intent: Intent) -> Result<Control> {
    resolve_with(tab, "inspect", target, intent).await
}

/// Like [`resolve`], but a plain and empty field is also made ready, which saves two calls.
pub async fn resolve_for_typing(tab: &Tab, target: &Target) -> Result<Control> {
    resolve_with(tab, "inspectForTyping", target, Intent::Type).await
}

pub async fn resolve_and_aim(tab: &Tab, target: &Target, purpose: Purpose) -> Result<Aim> {
    if let Target::Point(x, y) = target {
        return aim::at_pixel(tab, *x, *y).await;
    }
    let control = resolve(tab, target, Intent::Any).await?;
    aim::at_element(tab, &control.element, purpose).await
}

pub async fn inspect(tab: &Tab, element: &Element) -> Result<Control> {
    let facts = tab.evaluate_on(element, "inspect", json!({})).await?;
    Ok(Control::new(&element.document, facts))
}

async fn resolve_with(
    tab: &Tab,
    function: &str,
    target: &Target,
    intent: Intent,
) -> Result<Control> {
    let top = tab.top_document().await?;
    let element = match target {
        Target::Number(number) | Target::NumberAndName(number, _) => element(tab, *number)?,
        Target::Name(name) => only_match(name, locate(tab, top, name, intent).await?)?,
        Target::Point(x, y) => aim::at_pixel(tab, *x, *y).await?.element,
    };

    let mut request = json!({"action": intent, "mustBeAsSeen": target.number().is_some()});
    if let Target::NumberAndName(_, name) = target {
        request["name"] = name.as_str().into();
    }
    let facts = tab.evaluate_on(&element, function, request).await?;
    Ok(Control::new(&element.document, facts))
}

pub fn element(tab: &Tab, number: u32) -> Result<Element> {
    let document = document_with(tab, number).ok_or(Error::StaleNumber(number))?;
    Ok(document.element(number))
}

fn document_with(tab: &Tab, number: u32) -> Option<Arc<Document>> {
    let state = tab.state.lock();
    let mut documents = state.documents.values();
    documents
        .find(|document| document.has_number(number))
        .cloned()
}

/// Looks for the name in the page and in all its frames.
async fn locate(
    tab: &Tab,
    top: Arc<Document>,
    name: &str,
    intent: Intent,
) -> Result<Vec<(Arc<Document>, Located)>> {
    let mut unsearched = vec![top];
    let mut found = Vec::new();
    while let Some(document) = unsearched.pop() {
        let request = json!({"name": name, "prefers": intent});
        let search = tab.evaluate::<Located>(&document, "locate", request);
        let located = if document.is_top() {
            Some(search.await?)
        } else {
            tab.in_frame(search).await?
        };
        let Some(located) = located else { continue };

        for frame in &located.frames {
            unsearched.extend(tab.inner_document(&document.element(*frame)).await?);
        }
        found.push((document, located));
    }
    Ok(found)
}

/// The one element with the best rank. Links that all lead to one place count as one.
fn only_match(name: &str, mut found: Vec<(Arc<Document>, Located)>) -> Result<Element> {
    let rank = |located: &Located| located.candidates.first().map(|candidate| candidate.rank);
    let Some(best_rank) = found.iter().filter_map(|(_, located)| rank(located)).min() else {
        return Err(Error::NoSuchName(one_line(name, 100)));
    };
    found.retain(|(_, located)| rank(located) == Some(best_rank));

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
        let (document, _) = &found[0];
        return Ok(document.element(first.number));
    }

    let listed = candidates.iter().take(MOST_NAMESAKES_LISTED);
    Err(Error::Ambiguous {
        name: one_line(name, 100),
        count,
        some: listed
            .map(|candidate| candidate.description.clone())
            .collect(),
    })
}
