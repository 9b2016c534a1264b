//! Draws an ask as a card or as a one-line reminder, and all of them as the inbox.

use iced::widget::{Row, column, container, row, space};
use iced::{Center, Element, Fill, Shrink, padding};

use super::{Cards, FIRST_FIELD, Message};
use crate::hub::{Ask, AskId, Card, Choice, Form, Quote, Snapshot, Symbol};
use crate::ui::design::style::{self, ACCENT, MUTED};
use crate::ui::design::theme::LARGE;
use crate::ui::design::widgets::{
    CARD, Icon, empty_state, field, icon, keyed, line, link, main_button, passage, plain_button,
    prose, reading_column, selectable, slim_scroller, small, strong,
};

const LONGEST_QUOTE: usize = 10_000;

impl Cards {
    /// `remark` stands at the end of the row of buttons.
    pub fn card<'a>(&self, ask: &Ask, remark: Element<'a, Message>) -> Element<'a, Message> {
        let card = ask.question.card();
        let footer = buttons(ask.id, &card)
            .push(offer_to_bring(ask))
            .push(space().width(Fill))
            .push(remark)
            .spacing(8)
            .align_y(Center);
        let form = self.form(ask.id, &card.form);
        let quote = card.quote.as_ref().map(quote_box);
        let detail =
            (!card.detail.is_empty()).then(|| prose(card.detail).style(style::toned(MUTED)));
        let heading = column![strong(card.title).size(LARGE), detail].spacing(2);

        let symbol = icon(icon_for(card.symbol))
            .size(20)
            .style(style::toned(ACCENT));
        let content = row![
            container(symbol).padding([2, 0]),
            column![heading, quote, form, footer].spacing(12)
        ];
        container(keyed(ask.id.0, content.spacing(12)))
            .id(CARD)
            .padding(16)
            .width(Fill)
            .style(style::tinted(ACCENT))
            .into()
    }

    fn form<'a>(&self, ask: AskId, form: &Form) -> Option<Element<'a, Message>> {
        let input = self.input(ask);
        let submit = Message::Press(ask, Choice::Yes);
        let words_field = |hint| {
            field(hint, input.words.as_deref().unwrap_or_default())
                .id(FIRST_FIELD)
                .on_input(move |words| Message::WordsEdited(ask, words))
                .on_submit(submit.clone())
        };
        match form {
            Form::None => None,
            Form::Words(_) => Some(words_field("Your answer").into()),
            Form::SignIn => {
                let password = field("Password", &input.password)
                    .secure(true)
                    .on_input(move |password| Message::PasswordEdited(ask, password))
                    .on_submit(submit.clone());
                Some(row![words_field("User name"), password].spacing(8).into())
            }
        }
    }

    pub fn inbox<'a>(&self, snapshot: &'a Snapshot) -> Element<'a, Message> {
        if snapshot.asks.is_empty() {
            return empty_state(
                Icon::Inbox,
                "Nothing is waiting",
                "Requests for a yes, a login or a payment show here.",
            );
        }
        let entry = |ask: &Ask| {
            let session = ask.session.and_then(|id| snapshot.session(id));
            let asker = line(session.map_or("Errand", |session| session.name())).small();
            let show = session
                .is_some()
                .then(|| link("Show session").on_press(Message::ShowSession(ask.id)));
            column![asker, self.card(ask, show.into())]
                .spacing(4)
                .into()
        };
        reading_column(column(snapshot.asks.iter().map(entry)).spacing(16)).into()
    }
}

/// This stands in for the card while the person drives, when the page needs the room and the panel
/// has a Done button.
pub fn reminder<'a>(ask: &Ask) -> Element<'a, Message> {
    let card = ask.question.card_while_driving();
    let words = match card.quote {
        Some(Quote { label, words }) => format!("{label}: “{words}”"),
        None => card.title,
    };
    let content = row![
        icon(icon_for(card.symbol)).style(style::toned(ACCENT)),
        line(words),
        plain_button("Not now").on_press(Message::Press(ask.id, Choice::No)),
    ];
    container(content.spacing(12).align_y(Center))
        .padding(padding::all(4).left(12))
        .style(style::tinted(ACCENT))
        .into()
}

fn buttons<'a>(ask: AskId, card: &Card) -> Row<'a, Message> {
    let mut buttons = Row::new();
    for (index, &(label, choice)) in card.choices.iter().enumerate() {
        let button = if index == 0 {
            main_button(label)
        } else {
            plain_button(label)
        };
        buttons = buttons.push(button.on_press(Message::Press(ask, choice)));
    }
    if let Some((label, address)) = card.link {
        buttons = buttons.push(link(label).on_press(Message::OpenLink(address)));
    }
    buttons
}

/// Only a session's own browser can be given a profile from the window.
fn offer_to_bring<'a>(ask: &Ask) -> Option<Element<'a, Message>> {
    let wants_sign_in = ask.question.is_for_signing_in();
    let browser = ask
        .browser()
        .filter(|it| wants_sign_in && it.name.is_empty())?;
    Some(
        link("Bring from Chrome")
            .on_press(Message::BringSignIn(browser))
            .into(),
    )
}

fn quote_box<'a>(quote: &Quote) -> Element<'a, Message> {
    let hidden = quote.words.chars().count().saturating_sub(LONGEST_QUOTE);
    let label = match hidden {
        0 => quote.label.into(),
        _ => format!("{} ({hidden} more characters are not shown)", quote.label),
    };
    let shown: String = quote.words.chars().take(LONGEST_QUOTE).collect();
    let words = slim_scroller(selectable(
        container(passage(format!("“{shown}”"))).width(Fill),
    ))
    .height(Shrink);
    container(column![small(label), words].spacing(2))
        .padding([8, 12])
        .width(Fill)
        .max_height(180)
        .style(style::inset)
        .into()
}

fn icon_for(symbol: Symbol) -> Icon {
    match symbol {
        Symbol::Browser => Icon::Globe,
        Symbol::Clock => Icon::CalendarClock,
        Symbol::Computer => Icon::Monitor,
        Symbol::Hand => Icon::Hand,
        Symbol::Key => Icon::KeyRound,
        Symbol::Message => Icon::MessageSquare,
        Symbol::Network => Icon::Network,
        Symbol::Payment => Icon::CreditCard,
        Symbol::Profile => Icon::CircleUserRound,
        Symbol::Send => Icon::Send,
        Symbol::Shield => Icon::ShieldAlert,
        Symbol::Tool => Icon::Wrench,
    }
}
