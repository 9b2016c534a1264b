//! The ask for a press that the payment guard stopped.

use super::driving::hand_back;
use super::{Asker, Kind, NO_WINDOW_TO_PAY, on_site};
use crate::guard::press::{self, Allowance, TrustedControl};
use crate::hub::Result;
use crate::hub::asks::{Answer, Card, Choice, Symbol};
use crate::wording::Words;

/// No client can put this to its user, so only a card lets a doubtful press through.
#[derive(Debug, Clone, PartialEq)]
pub struct Payment {
    pub browser: String,
    pub stopped: press::Payment,
    /// The page that the press was stopped on. The ask is withdrawn when that page is left.
    pub page: (String, u32),
}

impl Payment {
    /// The page's own words for the button, and for what it would buy.
    fn quote(&self, card: Card) -> Card {
        let press::Payment {
            press, purchase, ..
        } = &self.stopped;
        let parts = [("For", &purchase.item), ("Amount", &purchase.amount)];
        let mut lines = Vec::new();
        for (caption, words) in parts {
            lines.extend(words.as_ref().map(|words| format!("{caption}: {words}")));
        }
        if lines.is_empty() {
            return card.quoting("The button", &press.name);
        }
        if !press.name.is_empty() {
            lines.push(format!("Button: {}", press.name));
        }
        card.quoting("The page says", &lines.join("\n"))
    }

    fn let_through(&self, answer: &Answer, asker: &Asker<'_>) -> Result<Words> {
        let press = &self.stopped.press;
        let hub = asker.hub;
        let always = TrustedControl::of(press).filter(|_| *answer == Answer::Always);
        let how_often = if always.is_some() {
            "from now on"
        } else {
            "once"
        };
        if let Some(control) = &always {
            let entry = format!("+{}", String::from(control.clone()));
            hub.apply_change(&hub.prepare_change("browser.always_press", &entry)?)?;
        }
        hub.change_session(asker.session()?, |session| {
            session.grants.doubtful = always.is_none().then(|| Allowance::once(press.clone()));
            session
                .stopped_links
                .retain(|link| Some(&link.address) != self.stopped.link.as_ref());
        })?;
        let news = Words::apart(
            format!("The person lets you press {press} {how_often}."),
            format!("You let the agent press {press} {how_often}."),
        );
        Ok(news.advise("Repeat the press."))
    }
}

impl Kind for Payment {
    fn subject(&self) -> String {
        let press = &self.stopped.press;
        if self.stopped.is_doubtful {
            format!("whether you may press {press}, or they press it themselves")
        } else {
            format!("they were asked to take over and press {press} themselves")
        }
    }

    fn card(&self) -> Card {
        let press = &self.stopped.press;
        if !self.stopped.is_doubtful {
            let title = format!("Stopped before paying{}", on_site(press));
            let detail = "Errand never pays or orders for an agent. \
                          Take over to press the marked button yourself.";
            let card = self.quote(Card::new(Symbol::Payment, title, detail));
            return card
                .button("Take over", Choice::TakeOver)
                .button("Not now", Choice::No);
        }

        let title = format!("Stopped before what may be a payment{}", on_site(press));
        let detail = "The marked button may pay, or may only lead to a next step.";
        // The main button has a shortcut, so it is the one that spends nothing.
        let mut card = self
            .quote(Card::new(Symbol::Payment, title, detail))
            .button("Take over", Choice::TakeOver)
            .button("Let it press", Choice::Yes);
        if TrustedControl::of(press).is_some() {
            card = card.button("Always on this site", Choice::Always);
        }
        card.button("Not now", Choice::No)
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let press = &self.stopped.press;
        let has_taken_over = asker.hub.person_drives(&asker.browser(&self.browser)?);
        let news = match answer {
            Answer::Yes | Answer::Always if self.stopped.is_doubtful => {
                self.let_through(&answer, asker)?
            }
            // They may have paid before they chose it.
            Answer::No if has_taken_over => {
                Words::the_person(format!("took over for {press} and then chose Not now."))
                    .advise("The page shows whether they paid. Do not try to press it.")
            }
            Answer::No => Words::the_person(format!("chose Not now for {press}."))
                .advise("Do not try to press it."),
            _ => {
                let done = format!("pressed Done after taking over for {press}");
                Words::apart(
                    format!("The person {done}; the page shows whether they paid."),
                    format!("You {done}."),
                )
            }
        };
        hand_back(asker, &self.browser, news)
    }

    fn remedy(&self) -> String {
        match TrustedControl::of(&self.stopped.press) {
            Some(control) if self.stopped.is_doubtful => format!(
                "{NO_WINDOW_TO_PAY} If the press does not pay, they can add \"{}\" to browser.always_press.",
                String::from(control)
            ),
            _ => NO_WINDOW_TO_PAY.into(),
        }
    }

    fn browser(&self) -> Option<&str> {
        Some(&self.browser)
    }

    fn is_for_driving(&self) -> bool {
        true
    }
}

/// A press in another app that pays, or may. The person has that app before them.
#[derive(Debug, Clone, PartialEq)]
pub struct DesktopPayment(pub press::Payment);

impl Kind for DesktopPayment {
    fn subject(&self) -> String {
        format!("they were asked to press {} themselves", self.0.press)
    }

    fn card(&self) -> Card {
        let (title, detail) = match self.0.is_doubtful {
            true => (
                "Stopped before what may be a payment",
                "The button may pay, or may only lead to a next step.",
            ),
            false => (
                "Stopped before paying",
                "Errand never pays or orders for an agent. Press the button yourself, in its own window.",
            ),
        };
        // The main button has a shortcut, so it is one that spends nothing.
        let card = Card::new(Symbol::Payment, title, detail)
            .quoting("The button", &self.0.press.name)
            .button("I have dealt with it", Choice::Yes);
        match self.0.is_doubtful {
            true => card.button("Let it press", Choice::Always),
            false => card,
        }
        .button("Not now", Choice::No)
    }

    fn resolve(&self, answer: Answer, asker: &Asker<'_>) -> Result<Option<Words>> {
        let press = &self.0.press;
        Ok(Some(match answer {
            Answer::Always => {
                asker.grant(|grants| grants.doubtful = Some(Allowance::once(press.clone())))?;
                Words::apart(
                    format!("The person lets you press {press} once."),
                    format!("You let the agent press {press} once."),
                )
                .advise("Repeat the press.")
            }
            Answer::No => Words::the_person(format!("chose Not now for {press}."))
                .advise("Do not try to press it."),
            _ => Words::the_person(format!("dealt with {press}."))
                .advise("The screen shows whether they paid."),
        }))
    }
}
