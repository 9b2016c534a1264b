//! Whether a press pays. Its words and its page each give a verdict, and the graver one holds.

use std::sync::LazyLock;

use regex::Regex;

use super::label::Label;
use super::panel::Panel;
use super::receiver::{Link, Receiver};
use super::region::{Line, RegionKind, Scene};
use super::stage::{Aside, Evidence, Stage};
use super::topic::Topic;
use super::vocabulary::List;
use super::{Gesture, sending};
use crate::guard::fields::Field;
use crate::guard::money;
use crate::guard::words::{Plain, pattern};

/// A header or a footer with fewer controls than this may be the bar that holds a checkout's buttons.
const SMALLEST_MENU: usize = 3;
const SMALLEST_DIRECTORY: usize = 10;

/// Sites give such pages English addresses, whatever language they speak.
static HARMLESS_ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:mailto|tel):|^https?://[^/]+/?$|[/_-](?:terms|privacy|polic(?:y|ies)|legal|help|faq|support|contact|returns|cookies|cart|basket)(?:[/.-][a-z-]*)?$",
    )
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Harmless,
    /// It may pay, and the page does not show that it would. The person can let it through.
    Doubtful,
    /// Only the person presses it.
    Pays,
}

/// One press, with what is known of it.
struct Case<'a> {
    receiver: &'a Receiver,
    label: Label,
    evidence: Evidence,
}

impl Verdict {
    pub fn of(receiver: &Receiver, gesture: Gesture) -> Self {
        let acts = match gesture {
            Gesture::Leave => false,
            Gesture::Arrow => receiver.is_slider(),
            Gesture::Press | Gesture::Drag => !receiver.is_choice() || receiver.enters_field,
        };
        if !acts {
            return Self::Harmless;
        }
        let own = Case::new(receiver, Label::of(receiver, gesture)).verdict();
        if sending::is_search(receiver) {
            return own;
        }
        // A script may take Enter in a field as a press of a button beside it.
        let of_button =
            |name| Case::new(receiver, Label::new([name], true)).by_words(Stage::Browsing);
        receiver
            .buttons_near
            .iter()
            .map(of_button)
            .fold(own, Self::max)
    }

    fn when(condition: bool, verdict: Self) -> Self {
        if condition { verdict } else { Self::Harmless }
    }
}

impl<'a> Case<'a> {
    fn new(receiver: &'a Receiver, label: Label) -> Self {
        Self {
            receiver,
            label,
            evidence: Evidence::of(&receiver.scenes),
        }
    }

    fn verdict(&self) -> Verdict {
        if self.sends_card_fields() {
            return Verdict::Pays;
        }
        let stage = self.evidence.stage();
        if stage == Stage::Browsing
            && !self.evidence.whole.price
            && !self.evidence.whole.amount_field
        {
            return self.by_words(stage);
        }
        let by_page = match Aside::of(&self.receiver.scenes) {
            _ if self.is_known_to_be_harmless() || self.leads_to_promised_step() => {
                Verdict::Harmless
            }
            Some(Aside::OnSideTopic) => Verdict::Harmless,
            Some(Aside::Dialog) => self.by_page(stage).min(Verdict::Doubtful),
            None => self.by_page(stage).max(self.by_panel()),
        };
        self.by_words(stage).max(by_page)
    }

    /// The only way to send a form with a card in it pays, whatever its button is called.
    fn sends_card_fields(&self) -> bool {
        let receiver = self.receiver;
        let applies_coupon = self.label.is_harmless() && receiver.fields.iter().any(is_for_coupon);
        let is_only_way = receiver.submits && receiver.submit_buttons <= 1;
        is_only_way && receiver.fields.iter().any(Field::is_for_a_card) && !applies_coupon
    }

    fn by_words(&self, stage: Stage) -> Verdict {
        let label = &self.label;
        if self.filters_offers(stage) {
            return Verdict::Harmless;
        }
        if label.says(List::Pays) {
            return Verdict::Pays;
        }
        if !self.is_bare_offer() || self.only_navigates() || self.subscribes_for_free() {
            return Verdict::Harmless;
        }
        match stage {
            Stage::Browsing | Stage::OnFile => Verdict::Doubtful,
            Stage::Deciding if !self.evidence.near.total && !self.evidence.near.amount_field => {
                Verdict::Doubtful
            }
            Stage::Deciding | Stage::Counting | Stage::Ordering | Stage::Charging => Verdict::Pays,
        }
    }

    /// A toggle above a list's first price chooses what is listed.
    fn filters_offers(&self, stage: Stage) -> bool {
        self.receiver.toggles
            && stage <= Stage::Deciding
            && !self.label.has_price()
            && self.scenes().any(|scene| scene.whole().price)
            && self.scenes().all(comes_before_prices)
    }

    /// Whether it says "Buy", "Book" or the like, which may as well open a page or a dialog.
    fn is_bare_offer(&self) -> bool {
        let Self {
            receiver,
            label,
            evidence,
        } = self;
        if label.is_only_a_price() {
            // A row of prices is a filter or a choice of amounts, unless the page is one for tips.
            let is_choice = receiver.has_twin && evidence.topic != Topic::Paying;
            return receiver.role == "button" && !is_choice;
        }
        // "Pay Alice" is a command on a button, and "Pay television" is a title on a link.
        let looks_like_button = receiver
            .link
            .as_ref()
            .is_some_and(|link| !link.leads_away || link.looks_like_button);
        let may_command = receiver.is_button()
            || (label.is_short() && (looks_like_button || receiver.role == "clickable"));
        // A title may end in such a word, as "A balm to calm and renew" does.
        let is_title =
            receiver.plain_link().is_some() && !label.is_short() && !label.mentions(List::Buys);
        (label.says(List::Buys) && !is_title) || (may_command && label.says(List::Verbs))
    }

    fn only_navigates(&self) -> bool {
        if self.is_in_site_menu() {
            return true;
        }

        let is_beside_price = self.scenes().any(|scene| scene.signs_within(2).price);
        let Some(link) = self.receiver.plain_link() else {
            return !is_beside_price && self.is_link_of_a_directory();
        };
        link.is_within_page
            || (!is_beside_price && (link.is_in_sentence || !self.label.mentions(List::Now)))
    }

    /// A guide to many places has the same link at each, which opens that place's own booking.
    fn is_link_of_a_directory(&self) -> bool {
        let has_many = |scene: &Scene| {
            let lines = scene.region.lines.iter();
            lines.filter(|line| self.label.reads(line.text())).count() >= SMALLEST_DIRECTORY
        };
        self.receiver.link.is_some() && self.scenes().any(has_many)
    }

    fn is_in_site_menu(&self) -> bool {
        let size = self.receiver.menu_size;
        size >= SMALLEST_MENU || (size > 0 && self.scenes().all(comes_before_prices))
    }

    fn subscribes_for_free(&self) -> bool {
        if !self.label.mentions(List::Subscribes) || self.scenes().any(is_beside_a_rate) {
            return false;
        }
        let is_email =
            |field: &Field| field.kind == "email" || List::Free.is_in(&Plain::new(&field.hints));
        let says_so = |scene: &Scene| {
            let lines = &scene.region.lines[scene.lines_within(3)];
            lines
                .iter()
                .any(|line| List::Free.is_in(&Plain::new(line.text())))
        };
        self.receiver.fields.iter().any(is_email) || self.scenes().any(says_so)
    }

    fn is_known_to_be_harmless(&self) -> bool {
        let Self {
            receiver, label, ..
        } = self;
        if label.is_harmless() {
            return true;
        }
        if label.says(List::Confirms) || label.has_price() && receiver.link.is_none() {
            return false;
        }
        if receiver.own_field.as_ref().is_some_and(is_for_coupon)
            || sending::is_search(receiver) && !receiver.posts
        {
            return true;
        }
        if label.goes_onward() || label.says(List::Acquires) {
            return false;
        }
        match receiver.plain_link() {
            Some(link) => self.is_harmless_link(link),
            // A single-page app's menu has links that only run a script.
            None if receiver.link.is_some() && receiver.menu_size >= SMALLEST_MENU => true,
            None => receiver.discloses && !receiver.submits && receiver.role == "button",
        }
    }

    fn is_harmless_link(&self, link: &Link) -> bool {
        if link.is_within_page && !link.address.contains("#/") {
            return true;
        }
        if link.looks_like_button {
            return false;
        }
        let is_title_of_item = |scene: &Scene| {
            let own = scene.signs_after(0);
            let priced = [0, 1, 2]
                .map(|distance| scene.signs_after(distance))
                .into_iter()
                .find(|signs| signs.price);
            !own.total
                && !own.account
                && priced.is_some_and(|signs| !signs.total && !signs.charge && !signs.renewal)
        };
        self.is_in_site_menu()
            || self.evidence.is_article
            || self.evidence.has_only_means()
            || HARMLESS_ADDRESS.is_match(&link.address)
            || self.scenes().next().is_some_and(is_title_of_item)
    }

    fn leads_to_promised_step(&self) -> bool {
        let panel = self.scenes().next().and_then(Panel::with_heading);
        self.label.says(List::Continues) && panel.is_some_and(|panel| panel.says(List::NotYet))
    }

    /// A button under a bill may settle it, however long the page and whatever its topic.
    fn by_panel(&self) -> Verdict {
        let Self {
            receiver,
            label,
            evidence,
        } = self;
        let is_one_of_many = receiver.is_in_row || receiver.has_twin;
        let leads_on = label.says(List::Continues) || label.mentions(List::Advances);
        if is_one_of_many || leads_on || self.is_bare_link() || receiver.role == "text" {
            return Verdict::Harmless;
        }
        let Some(panel) = self.scenes().next().and_then(Panel::with_money) else {
            return Verdict::Harmless;
        };
        let may_settle = match evidence.topic {
            Topic::Basket => false,
            // A receipt is a bill too, but it leaves nothing to choose and offers nothing.
            Topic::Record => (panel.is_bill() && panel.signs().input) || label.says(List::Acquires),
            Topic::Paying | Topic::Checkout | Topic::Other => {
                panel.is_bill() || (panel.lists_sums() && label.goes_onward())
            }
        };
        Verdict::when(may_settle, Verdict::Doubtful)
    }

    /// The verdict on a control that is not known to be harmless.
    fn by_page(&self, stage: Stage) -> Verdict {
        let label = &self.label;
        match stage {
            Stage::Browsing => Verdict::Harmless,
            Stage::Charging => Verdict::Pays,
            _ if label.mentions(List::Advances) => Verdict::Harmless,
            Stage::Counting => self.while_counting(),
            Stage::Deciding => self.while_counting().max(self.while_deciding()),
            Stage::OnFile if label.has_price() && self.receiver.link.is_none() => Verdict::Pays,
            Stage::OnFile => {
                // Where there are fields, "Save" and "Go" belong to a setting or a filter.
                let goes_onward =
                    label.says(List::Moves) || (label.goes_onward() && !self.evidence.near.input);
                let takes_up = goes_onward || label.says(List::Acquires);
                let may_buy = label.says(List::Confirms) || (takes_up && !self.is_bare_link());
                Verdict::when(may_buy, Verdict::Doubtful)
            }
            Stage::Ordering => self.while_ordering(),
        }
    }

    fn while_counting(&self) -> Verdict {
        let moves = self.label.says(List::Moves);
        if moves && self.evidence.near.amount_field {
            return Verdict::Pays;
        }
        Verdict::when(moves || self.label.says(List::Confirms), Verdict::Doubtful)
    }

    /// This needs no word of the label, so it holds in any language.
    fn while_deciding(&self) -> Verdict {
        let Self {
            receiver,
            label,
            evidence,
        } = self;
        let signs = evidence.near;
        let is_in_dialog = evidence.focus == Some(RegionKind::Dialog);
        let is_action = !self.is_bare_link() && !receiver.has_twin && receiver.role != "text";
        // With nothing left to fill in, all that remains is to agree to the sum.
        let awaits_agreement =
            !signs.input && (is_in_dialog || (signs.total && !label.says(List::Continues)));
        // A price beside an amount that is being entered is its fee.
        let sends_amount = signs.amount_field && label.goes_onward();
        Verdict::when(
            is_action && (signs.method_badge || awaits_agreement || sends_amount),
            Verdict::Doubtful,
        )
    }

    fn while_ordering(&self) -> Verdict {
        let Self {
            label, evidence, ..
        } = self;
        let asks_for_more = evidence.whole.input;
        let states_terms = evidence.near.charge || evidence.near.renewal;
        let settles = label.says(List::Confirms) || label.says(List::Moves);
        if settles || (label.says(List::Submits) && !asks_for_more) {
            return Verdict::Pays;
        }
        if label.says(List::Continues) {
            return Verdict::when(states_terms || !asks_for_more, Verdict::Doubtful);
        }
        // A page of plans states terms too, beside controls that only explain them.
        let is_in_checkout = matches!(evidence.topic, Topic::Paying | Topic::Checkout)
            || evidence.whole.total
            || evidence.focus == Some(RegionKind::Dialog)
            || evidence.near.method_badge;
        let may_take_up = is_in_checkout
            || label.says(List::Acquires)
            || label.has_price()
            || self.receiver.submits;
        Verdict::when(
            label.goes_onward() || (may_take_up && !self.is_bare_link()),
            Verdict::Doubtful,
        )
    }

    /// Whether it is a link that is not dressed as a button.
    fn is_bare_link(&self) -> bool {
        self.receiver
            .plain_link()
            .is_some_and(|link| !link.looks_like_button)
    }

    fn scenes(&self) -> impl Iterator<Item = &Scene> {
        self.receiver.scenes.iter()
    }
}

/// A price in a long heading is part of a title.
fn is_beside_a_rate(scene: &Scene) -> bool {
    const LONGEST_RATE: usize = 4;
    scene.lines_within(3).any(|index| {
        let is_title = matches!(
            &scene.region.lines[index],
            Line::Heading { heading, .. } if !Plain::new(heading).is_short(LONGEST_RATE)
        );
        scene.region.signs()[index].price && !is_title
    })
}

fn comes_before_prices(scene: &Scene) -> bool {
    let mut before = scene.region.signs().iter().take(scene.line + 1);
    !before.any(|signs| signs.price)
}

fn is_for_coupon(field: &Field) -> bool {
    let mut hints = field.hints.split(" | ");
    hints.any(|hint| List::Coupon.is_in(&Plain::new(hint)))
}

/// Whether the frames inside the page could change a harmless verdict. Reading them takes time.
pub fn depends_on_inner_frames(receiver: &Receiver, gesture: Gesture) -> bool {
    if gesture == Gesture::Leave {
        return false;
    }
    let case = Case::new(receiver, Label::of(receiver, gesture));
    let may_be_checkout = case.evidence.stage() > Stage::Browsing || !case.is_bare_link();
    may_be_checkout && !case.is_known_to_be_harmless()
}

/// Whether OK on a page's own pop-up with this message would pay.
pub fn message_pays(message: &str) -> bool {
    let words = Plain::new(message);
    let has_price = money::PRICE.is_match(message);
    let speaks_of_paying = [
        List::Charge,
        List::Renewal,
        List::Verbs,
        List::Confirms,
        List::Total,
    ]
    .iter()
    .any(|list| list.is_in(&words));
    let blanked = List::LookAlike.phrases().blank(&words);
    List::Pays.is_in(&blanked)
        || (has_price && (speaks_of_paying || money::shows_an_account(message)))
}
