//! What the page says about the element that would receive a press. `receiver.js` gathers it.

use std::ops::Range;
use std::sync::Arc;

use serde::Deserialize;

use super::region::{Region, Scene};
use crate::guard::fields::Field;

/// Controls with these roles hold a value or a view, and set nothing off.
const CHOICES: [&str; 21] = [
    "checkbox",
    "color",
    "columnheader",
    "combobox",
    "date",
    "datetime",
    "file",
    "listbox",
    "menuitemcheckbox",
    "menuitemradio",
    "month",
    "option",
    "password",
    "radio",
    "searchbox",
    "spinbutton",
    "tab",
    "textbox",
    "time",
    "treeitem",
    "week",
];

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receiver {
    /// The page's script knows the element by this, for as long as it is as it was described.
    pub ticket: Ticket,
    pub role: String,
    /// Its name, the words on it and its tooltip, where they differ.
    pub names: Vec<String>,
    /// The few words around it, if it has none of its own.
    pub caption: String,
    pub link: Option<Link>,
    pub submits: bool,
    /// How many submit buttons its form has.
    pub submit_buttons: usize,
    /// The press is Enter in a field, which a script may take as a submit.
    pub enters_field: bool,
    /// For such an Enter outside a form, the names of the buttons beside the field.
    pub buttons_near: Vec<String>,
    /// It is inside something marked as a search.
    pub searches: bool,
    /// Its form is sent with POST.
    pub posts: bool,
    /// The fields of its form, or else those near it.
    pub fields: Vec<Field>,
    /// The one field that it belongs to, or that it is.
    pub own_field: Option<Field>,
    /// It is marked as showing more, or as a toggle.
    pub discloses: bool,
    /// It is marked as staying pressed, as a filter does.
    pub toggles: bool,
    /// It is in one of a list's rows or tiles.
    pub is_in_row: bool,
    /// The control beside it reads the same but for its figures.
    pub has_twin: bool,
    /// How many controls the site's menu has that it is in, or 0.
    pub menu_size: usize,
    /// The address of its own frame.
    pub address: String,
    /// What is shown around it, the innermost first: its dialog, its document, and other frames.
    #[serde(skip)]
    pub scenes: Vec<Scene>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, serde::Serialize)]
pub struct Ticket(u32);

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Link {
    pub address: String,
    /// It opens its address. Any other link only runs a script, as a button does.
    pub leads_away: bool,
    pub is_within_page: bool,
    pub is_in_sentence: bool,
    pub looks_like_button: bool,
}

/// Receivers as the script gives them, with each region once however many lie in it.
#[derive(Deserialize)]
pub struct Receivers {
    regions: Vec<Arc<Region>>,
    receivers: Vec<Placed>,
}

#[derive(Deserialize)]
struct Placed {
    #[serde(flatten)]
    receiver: Receiver,
    places: Vec<Place>,
}

/// The regions around one element, as the script gives them.
#[derive(Deserialize)]
pub struct Surroundings {
    regions: Vec<Arc<Region>>,
    places: Vec<Place>,
}

#[derive(Deserialize)]
struct Place {
    region: usize,
    line: usize,
    blocks: Vec<Range<usize>>,
}

impl Receivers {
    pub fn into_all(self) -> Vec<Receiver> {
        let with_scenes = |placed: Placed| Receiver {
            scenes: scenes_at(&placed.places, &self.regions),
            ..placed.receiver
        };
        self.receivers.into_iter().map(with_scenes).collect()
    }
}

impl Surroundings {
    pub fn scenes(&self) -> Vec<Scene> {
        scenes_at(&self.places, &self.regions)
    }
}

fn scenes_at(places: &[Place], regions: &[Arc<Region>]) -> Vec<Scene> {
    let scene = |place: &Place| {
        Some(Scene {
            region: regions.get(place.region)?.clone(),
            line: place.line,
            blocks: place.blocks.clone(),
        })
    };
    places.iter().filter_map(scene).collect()
}

impl Receiver {
    pub(super) fn is_choice(&self) -> bool {
        CHOICES.contains(&self.role.as_str())
    }

    pub(super) fn is_slider(&self) -> bool {
        self.role == "slider"
    }

    /// The link, if following it is all that a press does.
    pub(super) fn plain_link(&self) -> Option<&Link> {
        self.link.as_ref().filter(|link| link.leads_away)
    }

    /// The words on a link, on plain text or on a product's tile need not be a command.
    pub(super) fn is_button(&self) -> bool {
        !matches!(self.role.as_str(), "link" | "text" | "clickable" | "image")
    }
}
