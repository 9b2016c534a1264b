//! Calls Errand's script, which runs in each frame's document out of the page's reach.

mod closed_roots;
mod document;
pub(super) mod field_text;
mod field_values;
mod frames;

use std::sync::atomic::Ordering;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::document::{Document, Element};
pub use self::frames::DEEPEST_FRAMES;
use super::error::Problem;
use super::label::Label;
use super::line::one_line;
use super::{Error, Result, Tab};
use crate::guard::fields::Field;
use crate::locator::Locator;

/// Joins files of `resources/page` into one script, which does nothing where it has run before.
macro_rules! scripts {
    ($($name:literal)*) => {
        concat!(
            "globalThis.errand?.call || (() => {'use strict';",
            $(include_str!(concat!("../../../resources/page/", $name, ".js")),)*
            "})()"
        )
    };
}

/// The name of the isolated world that the script runs in.
pub const WORLD: &str = "errand";
pub const ISOLATED_SCRIPT: &str = scripts!(
    "text" "tree" "visibility" "legibility" "surroundings" "numbers" "placement" "redraws" "fields"
    "code" "editors" "editor-text" "field-text"
    "roles" "icons" "notation" "names" "stand-ins" "hover" "tables" "rows" "beside" "looks" "labels"
    "states" "blocks" "lines" "walk" "views" "find" "locate" "refind" "aim" "frames" "regions" "receiver"
    "mark" "delivery" "inspect" "typing" "pickers" "choosing" "scroll" "settle" "messages"
    "misnaming" "restyling" "picture" "person"
    "sweep" "menus" "options" "uploads" "dragging" "holding" "unfold"
    "element" "table-sources" "table-reading" "entry"
);
pub const MAIN_WORLD_SCRIPT: &str = concat!(
    include_str!("../../../resources/page/main-world.js"),
    include_str!("../../../resources/page/main-world-files.js"),
    include_str!("../../../resources/page/editor-models.js")
);

/// Closed shadow roots are found one level at a time, down to this depth.
const DEEPEST_ROOTS: usize = 6;
/// How many characters a locator keeps of a row's text, a section's name or a frame's name.
const LONGEST_CONTEXT: usize = 60;

/// What every call of the script returns.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    #[serde(default)]
    value: Value,
    problem: Option<Problem>,
    /// The first element number that the script has not used.
    next: u32,
    /// The fields whose values have a placeholder in `value`.
    fields: Vec<Field>,
    title: String,
    may_have_closed_roots: bool,
}

impl Tab {
    /// Calls one of the functions that `entry.js` lists.
    pub(super) async fn evaluate<T: DeserializeOwned>(
        &self,
        document: &Document,
        function: &str,
        request: Value,
    ) -> Result<T> {
        let mut envelope = self.evaluate_once(document, function, &request).await?;
        for _ in 0..DEEPEST_ROOTS {
            let found_roots =
                envelope.may_have_closed_roots && self.race(closed_roots::open(document)).await?;
            if !found_roots {
                break;
            }
            // A walk that goes on from an earlier call has passed those roots, so it must restart.
            if request["fresh"] == false {
                return Err(Error::PageChanged);
            }
            envelope = self.evaluate_once(document, function, &request).await?;
        }

        if document.is_top() {
            self.state.lock().set_title(&envelope.title);
        }
        if let Some(problem) = envelope.problem {
            return Err(problem.into());
        }

        let secrets = &self.shared.session.secrets;
        field_values::fill_in(&mut envelope.value, &envelope.fields, secrets);
        serde_json::from_value(envelope.value).map_err(|cause| Error::Protocol(cause.to_string()))
    }

    /// Calls a function that takes an element's number with its request.
    pub(super) async fn evaluate_on<T: DeserializeOwned>(
        &self,
        element: &Element,
        function: &str,
        mut request: Value,
    ) -> Result<T> {
        request["number"] = element.number.into();
        self.evaluate(&element.document, function, request).await
    }

    async fn evaluate_once(
        &self,
        document: &Document,
        function: &str,
        request: &Value,
    ) -> Result<Envelope> {
        self.check_available()?;

        let counter = &self.shared.session.numbers;
        let next_number = counter.load(Ordering::SeqCst);
        let call = document.call_of(function, request, next_number);
        let evaluated = self.race(document.channel.call(call)).await?;
        if let Some(details) = evaluated.exception_details
            && let Some(thrown) = details.exception.description
        {
            return Err(Error::Protocol(one_line(&thrown, 300)));
        }

        let envelope: Envelope =
            serde_json::from_value(evaluated.result.value).map_err(|_| Error::PageChanged)?;
        if envelope.next > next_number {
            counter.fetch_max(envelope.next, Ordering::SeqCst);
            document.add_numbers(next_number..envelope.next);
        }
        Ok(envelope)
    }

    /// The id by which DevTools' own commands can name the element.
    pub(super) async fn object_id(&self, element: &Element) -> Result<String> {
        let document = &element.document;
        document.release_objects();

        let evaluation = document.evaluation_of(format!("errand.element({})", element.number));
        let evaluated = self.race(document.channel.call(evaluation)).await?;
        if evaluated.exception_details.is_some() {
            return Err(Error::PageChanged);
        }
        evaluated.result.object_id.ok_or(Error::PageChanged)
    }

    /// The locator of what has this label in this document. The page as a whole has none.
    pub(super) fn locator(&self, document: &Document, label: &Label) -> Option<Locator> {
        let Label::Element(element) = label else {
            return None;
        };

        // Redaction comes first, because a secret that the cut halves is no longer recognised.
        let shorten = |text: &String| {
            let redacted = self.shared.session.secrets.redact(text);
            one_line(redacted.as_str(), LONGEST_CONTEXT)
        };
        let redact = |text: &String| self.shared.session.secrets.redact(text).to_string();
        Some(Locator {
            row: redact(&element.place.row),
            section: shorten(&element.place.section),
            link: redact(&element.place.link),
            frames: document.frame_names().iter().map(shorten).collect(),
            role: element.role.clone(),
            name: element.name.clone(),
            context: shorten(&element.context),
            is_exact: false,
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    /// The files share one scope, in which a second function silently replaces the first.
    #[test]
    fn no_two_functions_of_the_script_have_one_name() {
        let declaration = regex::Regex::new(r"(?m)^(?:async )?function\*? (\w+)").unwrap();
        let mut names = HashSet::new();
        for found in declaration.captures_iter(ISOLATED_SCRIPT) {
            assert!(names.insert(found[1].to_string()), "{}", &found[1]);
        }
        assert!(names.contains("numberOf"));
    }
}
