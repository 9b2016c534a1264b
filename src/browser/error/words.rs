//! Each of the browser's errors in words. Only the agent gets element numbers and advice.

use super::Error;
use super::problem::about_number;
use crate::wording::{Worded, Words};

const USE_LATEST_NUMBER: &str = "Use a number from the latest outline; browser_look gives one.";
const OPEN_ANOTHER: &str = "browser_open loads a page in its place.";
const CLICK_IT: &str = "Try clicking it.";

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::NotInstalled => Words::same("No Chrome, Edge or Chromium was found.").advise(
                "Ask the person to install one, or to name its program with \
                 `errand settings set browser.executable PATH`.",
            ),
            Self::NotAProgram(path) => Words::same(format!(
                "browser.executable is {}, and there is no program there.",
                path.display()
            ))
            .advise("Ask the person to mend or empty that setting."),
            Self::Launch(cause) => Words::same(format!("The browser did not start: {cause}."))
                .advise("Ask the person to check that it runs, or to set browser.executable."),

            Self::Ended => {
                Words::same("The browser has closed.").advise("browser_open starts a new one.")
            }
            Self::Crashed => Words::same("The tab has crashed.").advise(OPEN_ANOTHER),
            Self::Frozen => Words::same("The tab does not answer; a script may have frozen it.")
                .advise(OPEN_ANOTHER),
            Self::TabClosed => {
                Words::same("The tab has closed.").advise("Look again to see the current one.")
            }
            Self::PageChanged => {
                Words::same("The page was replaced meanwhile.").advise("Look again.")
            }
            Self::Protocol(cause) => {
                Words::same(format!("The browser refused the command: {cause}."))
            }
            Self::PersonDrives => Words::apart(
                "The person is driving the browser.",
                "You are driving the browser.",
            )
            .advise("You get nothing from it until they finish, so call wait_for_person."),
            Self::Dialog(dialog) => {
                dialog.in_sentence(|pop_up| format!("The page shows {pop_up}."))
            }

            Self::SecondClickStopped(refusal) => refusal
                .words()
                .advise("The first of the two clicks was made."),
            Self::WouldResend => Words::each(|reader| {
                format!(
                    "Reloading would send {} form a second time, so it was not done.",
                    reader.persons()
                )
            })
            .advise("Open another page of the site instead."),
            Self::Guarded(refusal) => refusal.words(),
            Self::SecretField { label, secrecy } => Words::each(|reader| {
                format!(
                    "{} takes {}, which {} may not type.",
                    label.to(reader),
                    secrecy.name(),
                    reader.agent()
                )
            })
            .advise("Give a vault entry's name as `secret`, or call browser_handover."),
            Self::Vault(refusal) => refusal.words(),
            Self::File(refusal) => refusal.words(),
            Self::Network(cause) => cause.words(),

            Self::Certificate { endpoint, cause } => Words::same(format!(
                "{endpoint} has a certificate that cannot be trusted ({cause}), so it was not \
                 opened."
            ))
            .advise("Tell the person; do not go round it."),
            Self::Load { address, cause } => {
                Words::same(format!("{address} did not load ({cause})."))
                    .advise("Check the address, or try again later.")
            }
            Self::SlowLoad { address, seconds } => Words::same(format!(
                "{address} did not answer within {seconds} seconds, so loading was stopped."
            ))
            .advise("Try again later."),

            Self::Page(problem) => problem.words(),
            Self::UnknownNumber(number) => Words::apart(
                format!("There is no [{number}] in this browser."),
                "There is no such element in this browser.",
            )
            .advise(USE_LATEST_NUMBER),
            Self::StaleNumber(number) => {
                about_number(Some(*number), "belonged to a page that is gone.")
                    .advise(USE_LATEST_NUMBER)
            }
            Self::OtherTab { number, tab } => {
                about_number(Some(*number), &format!("is in tab {tab}."))
                    .advise("Switch to it with browser_tabs first.")
            }
            Self::NotAsRecorded { target, count: 0 } => {
                Words::same(format!("The page has no {target}."))
            }
            Self::NotAsRecorded { target, count } => Words::same(format!(
                "The page has {target} {count} times, and nothing tells which is meant."
            )),
            Self::NoSuchName(name) => {
                Words::same(format!("Nothing on the page is called \"{name}\"."))
                    .advise("Use a name or number from the outline, or browser_look with find.")
            }
            Self::Ambiguous { name, count, some } => Words::each(|reader| {
                let some: Vec<_> = some.iter().map(|namesake| namesake.to(reader)).collect();
                format!("\"{name}\" fits {count} elements: {}.", some.join(", "))
            })
            .advise("Give one's number as ref."),
            Self::NoScreenshot => Words::apart(
                "x and y are pixels of the last screenshot, and this page has none.",
                "The agent pointed at the page before it had a screenshot.",
            )
            .advise("Call browser_screenshot first."),

            Self::Missed { target, instead } => Words::each(|reader| {
                format!(
                    "The input for {} would have reached {}, so it was held back.",
                    target.to(reader),
                    instead.to(reader)
                )
            })
            .advise("Look again."),
            Self::NotReached(target) => target
                .in_sentence(|target| format!("The input did not reach {target}."))
                .advise("Look again."),
            Self::FrameNotLoaded => {
                Words::same("The input did not reach a frame that has not loaded.")
                    .advise("Look again.")
            }
            Self::Blocked { target, fields } => Words::each(|reader| {
                let fields: Vec<_> = fields.iter().map(|field| field.to(reader)).collect();
                format!(
                    "Pressed {}, but the form was not sent. The browser objects to {}.",
                    target.to(reader),
                    fields.join("; ")
                )
            }),
            Self::NotAField(target) => target
                .in_sentence(|target| format!("{target} is not a text field."))
                .advise(
                    "Give the field's own number or name, or open it and then type with no \
                     target. A grid's cell often needs double_click.",
                ),
            Self::ReadOnly(field) => {
                field.in_sentence(|field| format!("{field} is read-only, so nothing was typed."))
            }
            Self::NoFocus(target) => target
                .in_sentence(|target| format!("{target} does not take the keyboard focus."))
                .advise(CLICK_IT),
            Self::FocusTooDeep => {
                Words::same("The page does not take the keyboard focus.").advise(CLICK_IT)
            }
            Self::Refused(rejection) => rejection.words(),
            Self::NoChooser(target) => target
                .in_sentence(|target| {
                    format!("{target} opened no file chooser, and takes no dropped file.")
                })
                .advise(
                    "Give the file field, the button that opens the chooser, or the drop area.",
                ),
            Self::NeverAppeared { text, seconds } => Words::same(format!(
                "\"{text}\" did not appear within {seconds} seconds."
            ))
            .advise("Look at the page, or wait again."),

            Self::NoHistory(way) => Words::same(format!("There is no page to go {way} to.")),
            Self::NoSuchTab { tab, count } => {
                Words::same(format!("There is no tab {tab}; the browser has {count}."))
                    .advise("browser_tabs lists them.")
            }
            Self::TooManyTabs(most) => Words::same(format!(
                "The browser has {most} tabs, the most that it takes."
            ))
            .advise("Close one with browser_tabs."),
            Self::NoSuchPart { part, last } => Words::same(format!(
                "There is no part {part}: this view ends with part {last}."
            )),
            Self::NoTable => Words::same("No table, grid or list of like cards was found there.")
                .advise("The text view has all that the page shows."),
            Self::NoSuchRequest(number) => {
                Words::same(format!("This tab has no request {number}."))
                    .advise("The network view without ref lists them.")
            }
            Self::Script(refusal) => Words::same(refusal.to_string())
                .advise("Use browser_look with the view table, element, network, console or text."),
            Self::ScriptThrew(thrown) => Words::same(format!("The script threw: {thrown}")),
            Self::ScriptTooSlow(seconds) => Words::same(format!(
                "The script gave no value within {seconds} seconds."
            )),
            Self::Picture(cause) => Words::same(format!("The picture could not be made: {cause}.")),
        }
    }
}
