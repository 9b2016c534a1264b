//! Routines: saved from real steps, and run again on pages that have changed.

mod running;
mod scheduling;

use std::sync::{Arc, Mutex};

use axum::response::{Html, IntoResponse};
use serde_json::{Value, json};

use crate::support::Site;

pub const FORM: &str = "<form method=post action=/noted><label>Seed <input name=seed></label>\
    <label>Bed <select name=bed><option>North<option>South</select></label><button>Note it</button></form>";

/// A site whose one page can be changed. Its form leads to a page that repeats what was sent.
pub struct Garden {
    pub site: Site,
    page: Arc<Mutex<String>>,
}

impl Garden {
    pub fn with(page: &str) -> Self {
        let page = Arc::new(Mutex::new(page.to_owned()));
        let shown = page.clone();
        let site = Site::new(move |request| match request.path.as_str() {
            "/" => Html(shown.lock().unwrap().clone()).into_response(),
            "/broken" => crate::support::json(500, json!({})),
            _ => Html(format!("Noted {}", request.field("seed"))).into_response(),
        });
        Self { site, page }
    }

    pub fn change_to(&self, page: &str) {
        *self.page.lock().unwrap() = page.into();
    }

    pub fn noted(&self) -> Vec<String> {
        self.site
            .requests("/noted")
            .into_iter()
            .map(|request| request.body)
            .collect()
    }

    /// The calls with which an agent fills the form in and saves that as "sow".
    pub fn sowing(&self) -> [(&'static str, Value); 3] {
        let steps = json!([
            {"action": "type", "name": "Seed", "text": "leeks"},
            {"action": "select", "name": "Bed", "text": "South"},
            {"action": "click", "name": "Note it"},
        ]);
        [
            ("browser_open", json!({"url": self.site.url("/")})),
            ("browser_act", json!({"steps": steps})),
            (
                "routine",
                json!({"action": "save", "name": "sow", "inputs": ["seed=leeks"]}),
            ),
        ]
    }
}
