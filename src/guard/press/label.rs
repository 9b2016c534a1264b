//! What the words on a control say.

use super::Gesture;
use super::receiver::Receiver;
use super::vocabulary::List;
use crate::guard::words::{PRICE_MARK, Plain};

/// On anything but a button, a label with more words than this may be a title or a headline.
const LONGEST_COMMAND: usize = 4;
const LONGEST_LABEL: usize = 14;

const ONWARD: [List; 4] = [List::Confirms, List::Moves, List::Submits, List::Continues];

pub struct Label {
    /// Each of the control's names.
    names: Vec<Plain>,
    /// The same without the phrases that only look like paying, and each clause of those.
    clauses: Vec<Plain>,
    is_on_button: bool,
}

impl Label {
    pub fn of(receiver: &Receiver, gesture: Gesture) -> Self {
        let mut texts: Vec<_> = receiver.names.iter().collect();
        // The handle of "Slide to pay" has no words of its own.
        if gesture == Gesture::Drag || receiver.is_slider() {
            texts.push(&receiver.caption);
        }
        // The name of a field or a choice commands nothing.
        if receiver.is_choice() {
            texts.clear();
        }
        Self::new(texts, receiver.is_button())
    }

    pub fn new<'a>(texts: impl IntoIterator<Item = &'a String>, is_on_button: bool) -> Self {
        let mut label = Self {
            names: Vec::new(),
            clauses: Vec::new(),
            is_on_button,
        };
        for text in texts {
            let name = Plain::new(text);
            let count = name.words().count();
            let is_question = text.ends_with(['?', '？']) && count > LONGEST_COMMAND;
            if !is_question && (is_on_button || count <= LONGEST_LABEL) {
                let blanked = List::LookAlike.phrases().blank(&name);
                label.clauses.extend(blanked.clauses(List::And.words()));
            }
            if !name.is_empty() {
                label.names.push(name);
            }
        }
        label
    }

    /// Whether it is a command with a phrase of this list. A title may have one in its middle.
    pub fn says(&self, list: List) -> bool {
        self.clauses.iter().any(|clause| {
            if self.is_on_button || clause.is_short(LONGEST_COMMAND) {
                list.is_in(clause)
            } else {
                list.phrases().start(clause)
            }
        })
    }

    /// Whether a phrase of the list stands anywhere in it.
    pub fn mentions(&self, list: List) -> bool {
        self.names.iter().any(|name| list.is_in(name))
    }

    /// Whether it takes a step onward, in any of its clauses.
    pub fn goes_onward(&self) -> bool {
        ONWARD.into_iter().any(|list| self.says(list))
    }

    /// Whether it says only something that is known to pay nothing, such as "Back".
    pub fn is_harmless(&self) -> bool {
        // "Remove and continue" starts harmlessly too.
        let goes_on = |clause: &Plain| ONWARD.iter().any(|list| list.is_in(clause));
        let is_harmless = |name: &Plain| {
            let clauses = name.clauses(List::And.words());
            List::Harmless.is_in(name) && !clauses.iter().skip(1).any(goes_on)
        };
        let settles = self.mentions(List::Confirms) || self.mentions(List::Moves);
        self.names.iter().any(is_harmless) && !self.has_price() && !settles
    }

    pub fn has_price(&self) -> bool {
        self.names
            .iter()
            .any(|name| name.words().any(|word| word == PRICE_MARK))
    }

    pub fn is_only_a_price(&self) -> bool {
        self.names.iter().any(|name| name.words().eq([PRICE_MARK]))
    }

    pub fn reads(&self, text: &str) -> bool {
        self.names.contains(&Plain::new(text))
    }

    pub fn is_short(&self) -> bool {
        self.names.iter().all(|name| name.is_short(LONGEST_COMMAND))
    }
}
