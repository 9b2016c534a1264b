//! Writes powers, indices and formulas so that they keep their meaning as plain text.
//! `resources/page/notation.js` writes them in the same way in the browser.

use dom_query::NodeRef;

use crate::text::squeeze;

const PLAIN_SIGNS: &str = "0123456789+-−=()";
/// These read the same on the line as above it.
const NEED_NO_MARK: [&str; 8] = ["st", "nd", "rd", "th", "er", "re", "ème", "TM"];
const LONGEST_SHIFTED: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Shift {
    Raised,
    Lowered,
}

impl Shift {
    pub fn of(tag: &str) -> Option<Self> {
        match tag {
            "sup" => Some(Self::Raised),
            "sub" => Some(Self::Lowered),
            _ => None,
        }
    }

    /// Writes words that stand above or below the line of running text.
    pub fn in_text(self, words: &str) -> String {
        let is_a_note = words.starts_with('[') && words.ends_with(']');
        if is_a_note || NEED_NO_MARK.contains(&words) || !words.contains(char::is_alphanumeric) {
            self.signs(words).unwrap_or_else(|| words.into())
        } else if words.chars().count() > LONGEST_SHIFTED {
            // Small print is sometimes set this way, and is no power.
            format!(" {words} ")
        } else {
            self.in_formula(words)
        }
    }

    fn in_formula(self, term: &str) -> String {
        let mark = match self {
            Self::Raised => '^',
            Self::Lowered => '_',
        };
        self.signs(term)
            .unwrap_or_else(|| format!("{mark}{}", grouped(term)))
    }

    /// The term in Unicode's small signs, if there is one for each of its characters.
    fn signs(self, term: &str) -> Option<String> {
        let small = match self {
            Self::Raised => "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾",
            Self::Lowered => "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎",
        };
        let small_sign = |sign| {
            small
                .chars()
                .nth(PLAIN_SIGNS.chars().position(|plain| plain == sign)?)
        };
        term.chars().map(small_sign).collect()
    }
}

fn grouped(term: &str) -> String {
    let is_number = term
        .chars()
        .all(|sign| sign.is_ascii_digit() || sign == '.');
    if is_number || term.chars().count() == 1 {
        term.into()
    } else {
        format!("({term})")
    }
}

/// MathML on one line.
pub fn formula(element: &NodeRef<'_>) -> String {
    let tag = element.node_name().unwrap_or_default();
    let parts: Vec<_> = element.element_children().iter().map(formula).collect();
    let part = |index: usize| parts.get(index).map_or("", String::as_str);
    let raised = |index| Shift::Raised.in_formula(part(index));
    let lowered = |index| Shift::Lowered.in_formula(part(index));
    match &*tag {
        "annotation" | "annotation-xml" | "mphantom" => String::new(),
        "mspace" => " ".into(),
        "mtext" => element.text().replace(char::is_whitespace, " "),
        _ if parts.is_empty() => squeeze(&element.text()),
        "msup" => grouped(part(0)) + &raised(1),
        // What stands over a letter and is no term is an accent, such as a bar or an arrow.
        "mover" if !part(1).contains(char::is_alphanumeric) => grouped(part(0)) + part(1),
        "mover" => grouped(part(0)) + &raised(1),
        "msub" | "munder" => format!("{}{}", part(0), lowered(1)),
        "msubsup" | "munderover" => format!("{}{}{}", part(0), lowered(1), raised(2)),
        "mfrac" => fraction(element, part(0), part(1)),
        "msqrt" => format!("√{}", grouped(&parts.concat())),
        "mroot" => format!("{}^(1/{})", grouped(part(0)), grouped(part(1))),
        "mtr" => format!("[{}]", parts.join(", ")),
        "mfenced" => {
            let open = element.attr_or("open", "(");
            let close = element.attr_or("close", ")");
            format!("{open}{}{close}", parts.join(", "))
        }
        _ => parts.concat(),
    }
}

fn fraction(element: &NodeRef<'_>, above: &str, below: &str) -> String {
    // Without its line it is no division, as in a binomial coefficient.
    let thickness = element.attr("linethickness").unwrap_or_default();
    if thickness.trim_end_matches(char::is_alphabetic) == "0" {
        return format!("{above} over {below}");
    }
    let fraction = format!("{}/{}", grouped(above), grouped(below));
    // 1 and ½ must not read as 11/2, nor ½ and x as 1/2x.
    let mut neighbours = [
        element.prev_element_sibling(),
        element.next_element_sibling(),
    ]
    .into_iter()
    .flatten();
    let in_a_row = element
        .parent()
        .is_some_and(|parent| parent.is("math, mrow, mstyle"));
    if in_a_row
        && neighbours.any(|neighbour| {
            !neighbour.has_name("mo")
                || !neighbour
                    .text()
                    .contains(['=', '+', '-', '−', '<', '>', '(', ')'])
        })
    {
        format!("({fraction})")
    } else {
        fraction
    }
}
