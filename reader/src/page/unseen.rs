//! Removes the text that no person could see, as far as the markup shows it. In doubt, text stays.

use std::collections::HashSet;
use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeRef};
use regex::Regex;

use super::notation;
use super::styles::{Sheets, Style, pixels};
use crate::markup::{is_longer_than, length_of};
use crate::text::pattern;
use crate::text::squeeze;

const HIDDEN: &str = "[hidden]:not([hidden=until-found]), [style*='display:none' i], \
                      [style*='display: none' i]";
const PANELS: &str = "[role=tabpanel], [role=region][aria-labelledby]";
const OPENERS: &str = "[aria-controls]:is([role=tab], [aria-expanded]):not([aria-haspopup])";
const SCREEN_READER_CLASSES: [&str; 4] = [
    "sr-only",
    "visually-hidden",
    "visuallyhidden",
    "screen-reader-text",
];
/// The common frameworks hide an element with these.
const HIDING_CLASSES: [&str; 4] = ["hidden", "tw-hidden", "d-none", "is-hidden"];
pub const LABEL: &str = "data-errand-label";
const LABELS: &str = "[data-errand-label]";
/// A label for screen readers is at most this long. `legibility.js` has the same limit.
const LONGEST_LABEL: usize = 40;
/// A page that hides more than this in one element shows it once its scripts have run.
const LONGEST_HIDDEN: usize = 1_500;
const SMALLEST_FONT: f32 = 4.;
const FAR_AWAY: f32 = 999.;
const FAINTEST: f32 = 0.05;
/// Colours whose channels all differ by no more than this look the same.
const SAME_COLOUR: f32 = 12.;
const WHITE: Colour = [255., 255., 255., 1.];

/// The classes of things that a script opens or fades in.
static REVEALED_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i-u)accordion|collaps|expand|toggle|tab|panel|slide|answer|more|fade|anim|reveal|wow",
    )
});
static EMPTY_CLIP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:rect\((?:[01](?:px)?[, ]*){4}\)|inset\((?:[5-9][0-9]|100)%\)|circle\(0(?:px|%)?[ )])",
    )
});
static HIDING_TRANSFORM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"scale[xy]?\(0(?:\.0[0-9]*)?[,)]|translate[xy]?\(-[0-9]{4,}px"));

/// Red, green and blue up to 255, and opacity up to 1.
type Colour = [f32; 4];

/// What text takes from the elements around it. `None` is unknown.
#[derive(Clone, Copy, Default)]
struct Look {
    colour: Option<Colour>,
    background: Option<Colour>,
    is_tiny: bool,
    is_invisible: bool,
    /// Its letters are drawn by a shadow or a background, whatever their colour.
    is_painted: bool,
}

struct Page {
    sheets: Sheets,
    /// Whether it has scripts or rules that could show what starts hidden.
    may_change: bool,
    /// Whether a label has been kept since the last text that shows. A row of them is a message.
    follows_a_label: bool,
}

pub fn remove(dom: &Dom) {
    let sheets = Sheets::of(dom);
    let mut page = Page {
        may_change: sheets.are_partial || dom.select_single("script:not([type*=json])").exists(),
        sheets,
        follows_a_label: false,
    };
    let is_plain_white =
        !page.sheets.are_partial && !dom.select("meta[name=color-scheme]").exists();
    let look = Look {
        background: is_plain_white.then_some(WHITE),
        ..Look::default()
    };
    let opened_ids = opened_ids(dom);
    let start = dom.select_single("main, h1");
    let around_start = start.nodes().first().map(|start| start.ancestors(None));
    let around_start: HashSet<_> = around_start.iter().flatten().map(|node| node.id).collect();
    for hidden in dom.select(HIDDEN).nodes() {
        let waits_for_a_script =
            around_start.contains(&hidden.id) && is_longer_than(hidden, LONGEST_HIDDEN);
        if page.may_change && (waits_for_a_script || can_be_opened(hidden, &opened_ids)) {
            hidden.remove_attrs(&["hidden", "style"]);
        } else {
            hidden.remove_from_parent();
        }
    }
    page.prune(&dom.root(), look);
}

/// The ids of the parts that a tab or an accordion's heading opens.
fn opened_ids(dom: &Dom) -> HashSet<String> {
    let openers = dom.select(OPENERS);
    let ids = openers
        .nodes()
        .iter()
        .filter_map(|opener| opener.attr("aria-controls"));
    ids.map(String::from).collect()
}

/// Whether it is a tab or a fold that a person can open.
fn can_be_opened(hidden: &NodeRef<'_>, opened_ids: &HashSet<String>) -> bool {
    hidden.is(PANELS) || hidden.id_attr().is_some_and(|id| opened_ids.contains(&*id))
}

/// Labels repeat on every entry of a list, and would sway the search for the main content. So each
/// waits in an attribute until that is over.
fn set_label_aside(element: &NodeRef<'_>) {
    let label = squeeze(&element.text());
    element.remove_children();
    element.remove_all_attrs();
    element.rename("span");
    element.set_attr(LABEL, &label);
}

/// Puts back the labels for screen readers that `remove` has set aside.
pub fn restore_labels(content: &Dom) {
    for element in content.select(LABELS).nodes() {
        element.set_text(format!(" {} ", element.attr_or(LABEL, "")));
    }
}

impl Page {
    fn prune(&mut self, parent: &NodeRef<'_>, look: Look) {
        for node in parent.children() {
            if node.is_element() {
                self.prune_element(&node, look);
            } else if node.is_nonempty_text() && look.hides_text() {
                node.remove_from_parent();
            } else if node.is_nonempty_text() {
                self.follows_a_label = false;
            }
        }
    }

    fn prune_element(&mut self, element: &NodeRef<'_>, outer: Look) {
        // A page could otherwise set this itself, to have unseen text put back.
        element.remove_attr(LABEL);
        let tag = element.node_name().unwrap_or_default();
        if matches!(&*tag, "head" | "script" | "style" | "svg") {
            return;
        }
        let style = self.sheets.style_of(element, &tag);
        let is_page = matches!(&*tag, "html" | "body");

        if !is_page && is_for_screen_readers(element, &style) {
            if self.follows_a_label || length_of(element) > LONGEST_LABEL {
                element.remove_from_parent();
            } else {
                set_label_aside(element);
            }
            self.follows_a_label = true;
            return;
        }
        let stays_hidden = || !is_page && !self.may_be_revealed(element, &style);
        if (hides_all(&style) || has_a_hiding_class(element)) && stays_hidden() {
            return element.remove_from_parent();
        }

        // A rule that the markup does not show may give such an element another look.
        let is_plain = matches!(&*tag, "span" | "p" | "b" | "i" | "em" | "strong" | "font");
        let is_open_to_rules = self.sheets.are_partial && (!is_plain || element.has_attr("class"));
        let mut look = if is_open_to_rules {
            Look::default()
        } else {
            outer
        };
        look.is_painted = outer.is_painted;
        if &*tag == "a" {
            look.colour = None;
        }
        look.apply(&style);
        if let Some(visibility) = style.get("visibility") {
            look.is_invisible = visibility == "hidden" && stays_hidden();
        }
        self.prune(element, look);
        // This is the one pass that works out each element's style.
        notation::mark(element, &tag, &style);
    }

    /// Whether it looks like something that the page fades in, or that a person can open.
    fn may_be_revealed(&self, element: &NodeRef<'_>, style: &Style) -> bool {
        let is_wired =
            |name: &str| name.starts_with("data-") || matches!(name, "role" | "aria-labelledby");
        let is_scripted = || {
            element
                .attrs()
                .iter()
                .any(|attribute| is_wired(&attribute.name.local))
                || element
                    .class()
                    .is_some_and(|class| REVEALED_NAMES.is_match(&class))
                || style
                    .get("transform")
                    .is_some_and(|value| !HIDING_TRANSFORM.is_match(value))
                || length_of(element) > LONGEST_HIDDEN
                || element.is(":has(h1, h2, h3, img)")
        };
        style.get("animation").is_some() || (self.may_change && is_scripted())
    }
}

impl Look {
    fn apply(&mut self, style: &Style) {
        if style.is_empty() {
            return;
        }
        if let Some(value) = style.get("color").filter(|value| *value != "inherit") {
            self.colour = colour(value);
        }
        // What is placed freely may lie over a picture.
        if style.get("position").is_some_and(|value| value != "static") {
            self.background = None;
        }
        if let Some(value) = style
            .get("background")
            .filter(|value| *value != "transparent")
        {
            self.background = colour(value).filter(|[.., opacity]| *opacity == 1.);
        }
        if style.get("background-image").is_some() {
            self.background = None;
        }
        if let Some(size) = style.get("font-size") {
            self.is_tiny = pixels(size).is_some_and(|pixels| pixels < SMALLEST_FONT);
        }
        self.is_painted |= style
            .get("background-clip")
            .is_some_and(|clip| !clip.ends_with("box"))
            || style
                .get("text-shadow")
                .is_some_and(|shadow| shadow != "none");
    }

    fn hides_text(self) -> bool {
        let blends_in = |[red, green, blue, opacity]: Colour| {
            let is_like = |behind: Colour| {
                let mut channels = [red, green, blue].into_iter().zip(behind);
                channels.all(|(own, other)| (own - other).abs() <= SAME_COLOUR)
            };
            opacity < FAINTEST || self.background.is_some_and(is_like)
        };
        self.is_tiny
            || self.is_invisible
            || (!self.is_painted && self.colour.is_some_and(blends_in))
    }
}

fn is_for_screen_readers(element: &NodeRef<'_>, style: &Style) -> bool {
    let has_the_class = element.class().is_some_and(|classes| {
        let mut classes = classes.split_ascii_whitespace();
        classes.any(|class| SCREEN_READER_CLASSES.contains(&class))
    });
    has_the_class || (style.get("position") == Some("absolute") && is_clipped(style))
}

/// A class such as `md:block` or `d-lg-flex` shows the element again on a wide screen.
fn has_a_hiding_class(element: &NodeRef<'_>) -> bool {
    let classes = element.class().unwrap_or_default();
    let mut classes = classes.split_ascii_whitespace();
    let may_show =
        |class: &str| class.contains(':') || (class.starts_with("d-") && class != "d-none");
    classes.clone().any(|class| HIDING_CLASSES.contains(&class)) && !classes.any(may_show)
}

fn hides_all(style: &Style) -> bool {
    if style.is_empty() {
        return false;
    }
    style.get("display") == Some("none")
        || style
            .pixels("opacity")
            .is_some_and(|opacity| opacity < FAINTEST)
        || style
            .get("transform")
            .is_some_and(|value| HIDING_TRANSFORM.is_match(value))
        || is_clipped(style)
        || is_far_away(style)
}

fn is_clipped(style: &Style) -> bool {
    let is_thin = |side| {
        let is_relative = style
            .get(side)
            .is_some_and(|length| length.ends_with('%') && length != "0%");
        !is_relative && style.pixels(side).is_some_and(|length| length <= 2.)
    };
    // A box that keeps a video's proportions has no height, and padding in its place.
    let has_padding = style
        .get("padding")
        .is_some_and(|padding| pixels(padding) != Some(0.));
    let cuts_off = matches!(style.get("overflow"), Some("hidden" | "clip"));
    let has_empty_clip = |property| {
        style
            .get(property)
            .is_some_and(|clip| EMPTY_CLIP.is_match(clip))
    };
    (cuts_off && !has_padding && (is_thin("width") || is_thin("height")))
        || has_empty_clip("clip")
        || has_empty_clip("clip-path")
}

fn is_far_away(style: &Style) -> bool {
    let is_back = |property| {
        style
            .pixels(property)
            .is_some_and(|offset| offset <= -FAR_AWAY)
    };
    let is_placed = matches!(
        style.get("position"),
        Some("absolute" | "fixed" | "relative")
    );
    let is_far_right = style
        .pixels("left")
        .is_some_and(|offset| offset >= 5. * FAR_AWAY);
    ["text-indent", "margin-left", "margin-top"]
        .into_iter()
        .any(is_back)
        || (is_placed && (is_far_right || ["left", "right", "top"].into_iter().any(is_back)))
}

/// Reads the usual ways to write a colour.
fn colour(value: &str) -> Option<Colour> {
    match value {
        "white" => return Some(WHITE),
        "black" => return Some([0., 0., 0., 1.]),
        "transparent" => return Some([0.; 4]),
        _ => {}
    }
    let channels = match value.strip_prefix('#') {
        Some(digits) => hexadecimal_channels(digits)?,
        None => {
            let inside = value.strip_prefix("rgb")?.trim_matches(['a', '(', ')']);
            let numbers = inside
                .split([',', ' ', '/'])
                .filter(|number| !number.is_empty());
            numbers
                .map(|number| number.parse().ok())
                .collect::<Option<_>>()?
        }
    };
    match channels[..] {
        [red, green, blue] => Some([red, green, blue, 1.]),
        [red, green, blue, opacity] => Some([red, green, blue, opacity]),
        _ => None,
    }
}

fn hexadecimal_channels(digits: &str) -> Option<Vec<f32>> {
    let digits: Vec<_> = digits
        .chars()
        .map(|digit| digit.to_digit(16))
        .collect::<Option<_>>()?;
    let width = if digits.len() <= 4 { 1 } else { 2 };
    let value = |pair: &[u32]| (pair[0] * 16 + pair[pair.len() - 1]) as f32;
    let mut channels: Vec<_> = digits.chunks(width).map(value).collect();
    if let Some(opacity) = channels.get_mut(3) {
        *opacity /= 255.;
    }
    Some(channels)
}
