//! Why an element could not be used, and the facts that such an error carries.

use std::fmt;

use serde::Deserialize;

use crate::browser::label::Label;
use crate::browser::line::quote;
use crate::wording::{Reader, Worded, Words};

/// What the page's script throws when it refuses a call.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Problem {
    Gone {
        number: Option<u32>,
    },
    Renamed {
        number: u32,
        name: String,
    },
    /// A list has reused the element for another row.
    InOtherRow {
        number: u32,
        row: String,
    },
    /// A step gave both a number and this name, which does not fit that element.
    Misnamed {
        subject: Label,
        name: String,
    },
    Hidden {
        subject: Label,
    },
    Disabled {
        subject: Label,
    },
    Moving {
        subject: Label,
    },
    Covered {
        subject: Label,
        cover: Cover,
    },
    Outside,
    Format {
        subject: Label,
        example: String,
    },
    NoOption {
        subject: Label,
        options: String,
    },
}

/// What lies over an element.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Cover {
    words: String,
    tag: String,
    controls: Vec<Label>,
}

/// A control did not take the value or the key that it was given.
#[derive(Debug, Clone, PartialEq)]
pub enum Rejection {
    /// Alt with a letter presses whichever control has that letter as its access key.
    AccessKey(char),
    NotANumber(Label),
    TextUnchanged {
        field: Label,
        holds: String,
    },
    CodeChanged {
        field: Label,
        line: u32,
    },
    ListNotOpened(Label),
    NoOptionShown {
        list: Label,
        option: String,
        seen: OptionsSeen,
    },
    SeveralOptions {
        list: Label,
        option: String,
        seen: OptionsSeen,
    },
    /// The time ran out before the end of the list.
    ListTooLong {
        list: Label,
        option: String,
        seen: OptionsSeen,
    },
    FilesNotTaken {
        target: Label,
        names: Vec<String>,
        /// The words that have appeared on the page since, if any.
        says: String,
    },
    DragNotTaken {
        from: Label,
        to: Label,
    },
    ChoiceUndone {
        wanted: String,
        holds: String,
    },
    Disabled(Label),
    OneFileOnly(Label),
}

/// The options that a scripted list has shown.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct OptionsSeen {
    some: Vec<String>,
    count: usize,
}

/// One of several elements that a name fits.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Namesake {
    label: Label,
    /// The start of its row's text.
    row: Option<String>,
    /// The heading above its cell.
    column: Option<String>,
}

/// A field that the browser's own validation objects to.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct InvalidField {
    field: Label,
    message: String,
}

impl Worded for Problem {
    fn words(&self) -> Words {
        match self {
            Self::Gone { number } => about_number(*number, "is no longer on the page.")
                .advise("Look again, and use a new number."),
            Self::Renamed { number, name } => changed(*number, &quote(name)),
            Self::InOtherRow { number, row } => {
                changed(*number, &format!("in the row {}", quote(row)))
            }
            Self::Misnamed { subject, name } => subject
                .in_sentence(|subject| {
                    format!(
                        "{subject} is not called {}, so nothing was done.",
                        quote(name)
                    )
                })
                .advise("ref and name disagree; give the one that you mean."),
            Self::Hidden { subject } => subject
                .in_sentence(|subject| format!("{subject} is hidden or out of reach."))
                .advise("Open what holds it, then look again."),
            Self::Disabled { subject } => subject
                .in_sentence(|subject| format!("{subject} is disabled."))
                .advise("The page may want something else first."),
            Self::Moving { subject } => subject
                .in_sentence(|subject| format!("{subject} keeps moving, so it was not pressed."))
                .advise("Wait, then try again."),
            Self::Covered { subject, cover } => Words::each(|reader| {
                format!("{} is under {}.", subject.to(reader), cover.to(reader))
            })
            .advise("Deal with that first."),
            Self::Outside => {
                Words::same("That point is outside the page.").advise("Take a new screenshot.")
            }
            Self::Format { subject, example } => {
                subject.in_sentence(|subject| format!("{subject} takes a value such as {example}."))
            }
            Self::NoOption { subject, options } => subject
                .in_sentence(|subject| format!("No single option of {subject} fits."))
                .advise(format!("Choose from: {options}")),
        }
    }
}

impl Worded for Rejection {
    fn words(&self) -> Words {
        Words::each(|reader| format!("The page refused that: {}.", self.reason(reader)))
    }
}

impl Rejection {
    fn reason(&self, reader: Reader) -> String {
        match self {
            Self::AccessKey(letter) => {
                let advice = reader.advice(", so click the control instead");
                format!("Alt+{letter} could press any control unseen{advice}")
            }
            Self::NotANumber(slider) => format!("{} takes a number", slider.to(reader)),
            Self::TextUnchanged { field, holds } => {
                format!("after the typing, {} still holds {holds}", field.to(reader))
            }
            Self::CodeChanged { field, line } => format!(
                "{} took the text but changed it, first in line {line}{}",
                field.to(reader),
                reader.advice(", so read it before you go on")
            ),
            Self::ListNotOpened(list) => {
                format!("{} was clicked, and no list opened", list.to(reader))
            }
            Self::NoOptionShown { list, option, seen } => {
                let list = list.to(reader);
                format!("{list} was opened, and shows no option \"{option}\"; it shows {seen}")
            }
            Self::SeveralOptions { list, option, seen } => {
                let list = list.to(reader);
                format!("\"{option}\" fits several options of {list}: {seen}")
            }
            Self::ListTooLong { list, option, seen } => format!(
                "{} has no option \"{option}\" among the {} that there was time to scroll through{}",
                list.to(reader),
                seen.count,
                reader.advice(". The same step goes on from there")
            ),
            Self::FilesNotTaken {
                target,
                names,
                says,
            } => {
                let names: Vec<_> = names.iter().map(|name| quote(name)).collect();
                let refusal = format!("{} did not take {}", target.to(reader), names.join(", "));
                match says.as_str() {
                    "" => refusal,
                    says => format!("{refusal}, and the page now shows {}", quote(says)),
                }
            }
            Self::DragNotTaken { from, to } => format!(
                "{} did not move to {}, and nothing else changed",
                from.to(reader),
                to.to(reader)
            ),
            Self::ChoiceUndone { wanted, holds } => {
                format!("after {wanted} was chosen, the list holds {holds}")
            }
            Self::Disabled(field) => format!("{} is disabled", field.to(reader)),
            Self::OneFileOnly(field) => format!("{} takes one file", field.to(reader)),
        }
    }
}

impl fmt::Display for OptionsSeen {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted: Vec<_> = self.some.iter().map(|option| quote(option)).collect();
        let listed = quoted.join(", ");
        match self.count.saturating_sub(quoted.len()) {
            _ if quoted.is_empty() => write!(out, "none"),
            0 => write!(out, "{listed}"),
            more => write!(out, "{listed} and {more} more"),
        }
    }
}

impl Cover {
    fn to(&self, reader: Reader) -> String {
        let layer = if self.words.is_empty() {
            format!("an empty <{}>", self.tag)
        } else {
            quote(&self.words)
        };
        if self.controls.is_empty() {
            return layer;
        }

        let controls: Vec<_> = self.controls.iter().map(|label| label.to(reader)).collect();
        format!("{layer}, which has {}", controls.join(", "))
    }
}

impl Namesake {
    pub(super) fn to(&self, reader: Reader) -> String {
        let mut words = self.label.to(reader);
        if let Some(row) = &self.row
            && !self.label.names_row()
        {
            words = format!("{words} in {}", quote(row));
        }
        match &self.column {
            Some(column) => format!("{words} under {}", quote(column)),
            None => words,
        }
    }
}

impl InvalidField {
    pub(super) fn to(&self, reader: Reader) -> String {
        format!("{}: {}", self.field.to(reader), quote(&self.message))
    }
}

/// A sentence about an element of which only the number is known. The person gets no number.
pub(super) fn about_number(number: Option<u32>, predicate: &str) -> Words {
    let plain = format!("The element {predicate}");
    match number {
        Some(number) => Words::apart(format!("[{number}] {predicate}"), plain),
        None => Words::same(plain),
    }
}

fn changed(number: u32, now: &str) -> Words {
    let predicate = format!("has changed since you saw it, and is now {now}.");
    about_number(Some(number), &predicate).advise("Look again before you use it.")
}
