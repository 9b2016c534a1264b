//! Settings → Search: the providers.

use std::collections::HashMap;
use std::sync::Arc;

use iced::widget::{column, container, row};
use iced::{Center, Element, Fill, Task, padding};

use super::{Message as Outer, Rows, failure};
use crate::hub::{Hub, ProviderView, Trial};
use crate::markdown::site_of;
use crate::search::{self, Allowance};
use crate::store::settings::Group;
use crate::ui::line::line;
use crate::ui::style::{self, ACCENT, SUCCESS, WARNING};
use crate::ui::widgets::{
    Icon, counted, dotted, group, icon_button, link, meter, plain_button, small, span_of, strong,
    tag,
};
use crate::ui::{on_hub, open_link};

#[derive(Default)]
pub struct Search {
    providers: Vec<ProviderView>,
    /// The one whose form shows.
    open: Option<&'static str>,
    /// `None` while one runs.
    trials: HashMap<&'static str, Option<Result<Trial, String>>>,
}

#[derive(Clone)]
pub enum Message {
    Listed(Vec<ProviderView>),
    Open(Option<&'static str>),
    Test(&'static str),
    Tested(&'static str, Result<Trial, String>),
    MakeDefault(usize),
    OpenLink(&'static str),
}

pub fn load(hub: &Arc<Hub>) -> Task<Outer> {
    on_hub(hub, |hub| async move {
        Outer::Search(Message::Listed(hub.provider_views().await))
    })
}

impl Search {
    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        drafts: &HashMap<String, String>,
    ) -> Task<Outer> {
        match message {
            Message::Listed(providers) => self.providers = providers,
            Message::Open(name) => self.open = name,
            Message::Test(name) => {
                let Some(provider) = search::provider(name) else {
                    return Task::none();
                };
                let [address, key] = ["address", "key_hint"]
                    .map(|field| drafts.get(&format!("search.{name}.{field}")).cloned());
                self.trials.insert(name, None);
                return on_hub(hub, |hub| async move {
                    Outer::Search(Message::Tested(
                        name,
                        hub.test_provider(provider, address, key).await,
                    ))
                });
            }
            Message::Tested(name, outcome) => {
                self.trials.insert(name, Some(outcome));
                return load(hub);
            }
            Message::MakeDefault(place) => {
                let (on, order) = (
                    format!("search.{}.on", self.providers[place].facts.name),
                    self.order_with(place, 0),
                );
                return crate::ui::off_thread(hub, move |hub| {
                    Outer::Finished(crate::ui::worded(
                        hub.set(&on, "on")
                            .and_then(|()| hub.set("search.order", &order)),
                    ))
                });
            }
            Message::OpenLink(address) => open_link(hub, address),
        }
        Task::none()
    }

    fn order_with(&self, from: usize, to: usize) -> String {
        let mut names: Vec<_> = self
            .providers
            .iter()
            .map(|provider| provider.facts.name)
            .collect();
        let moved = names.remove(from);
        names.insert(to, moved);
        names.join(",")
    }

    pub fn view<'a>(&'a self, rows: &Rows<'a>) -> Element<'a, Outer> {
        let default = self
            .providers
            .iter()
            .position(|provider| provider.on && provider.lacks.is_none());
        let providers = (0..self.providers.len())
            .map(|place| self.provider(place, default == Some(place), rows));
        column![
            small("The first provider that is on and answers is used."),
            group("", providers)
        ]
        .spacing(8)
        .into()
    }

    fn provider<'a>(
        &'a self,
        place: usize,
        is_default: bool,
        rows: &Rows<'a>,
    ) -> Element<'a, Outer> {
        let ProviderView {
            facts,
            lacks,
            health,
            ..
        } = &self.providers[place];
        let (name, label, is_open) = (facts.name, facts.label, self.open == Some(facts.name));
        let arrow = |symbol, way: &str, to: Option<usize>| {
            icon_button(
                symbol,
                format!("Move {label} {way}"),
                to.map(|to| Outer::Set("search.order".into(), self.order_with(place, to))),
            )
        };
        let arrows = row![
            arrow(Icon::ArrowUp, "up", place.checked_sub(1)),
            arrow(
                Icon::ArrowDown,
                "down",
                Some(place + 1).filter(|to| *to < self.providers.len())
            )
        ];
        let title = row![
            strong(label),
            is_default.then(|| tag("Default", ACCENT)),
            lacks.map(|lacks| small(format!("Lacks {lacks}")).style(style::toned(WARNING)))
        ];
        let key = rows
            .value(&format!("search.{name}.key_hint"))
            .as_str()
            .filter(|hint| !hint.is_empty())
            .map(|hint| format!("Key {hint}"));
        let about = small(dotted([
            format!("Filters: {}", facts.filters),
            key.unwrap_or_default(),
        ]));
        let error = health.last_error.as_ref().map(|(cause, at)| {
            failure(format!(
                "{} ago: it {cause}",
                span_of(at.elapsed().as_secs())
            ))
        });
        let words = column![
            title.spacing(8).align_y(Center).wrap(),
            about,
            error,
            health.allowance.map(allowance)
        ]
        .spacing(2)
        .width(Fill);
        let form = icon_button(
            if is_open {
                Icon::ChevronUp
            } else {
                Icon::SlidersHorizontal
            },
            format!("Set up {label}"),
            Outer::Search(Message::Open((!is_open).then_some(name))),
        );
        let test = container(plain_button("Test").on_press(Outer::Search(Message::Test(name))))
            .id(format!("Test {label}"));
        let summary = row![
            arrows,
            words,
            test,
            form,
            rows.switch(&format!("search.{name}.on"))
        ]
        .spacing(8)
        .align_y(Center);
        column![
            summary,
            self.trials.get(name).map(trial),
            is_open.then(|| self.form(place, is_default, rows))
        ]
        .spacing(12)
        .into()
    }

    fn form<'a>(&'a self, place: usize, is_default: bool, rows: &Rows<'a>) -> Element<'a, Outer> {
        let facts = self.providers[place].facts;
        let keys = Group::Provider.keys_for(&format!("search.{}", facts.name));
        let keys_at = (!facts.keys_at.is_empty()).then(|| {
            link(format!("Get a key at {}", site_of(facts.keys_at)))
                .on_press(Outer::Search(Message::OpenLink(facts.keys_at)))
        });
        let default = plain_button("Make default")
            .on_press_maybe((!is_default).then_some(Outer::Search(Message::MakeDefault(place))));
        column(keys.iter().map(|key| rows.of(key)))
            .push(row![default, keys_at].spacing(12).align_y(Center))
            .spacing(12)
            .padding(padding::left(8))
            .into()
    }
}

fn allowance<'a>(Allowance { left, of }: Allowance) -> Element<'a, Outer> {
    match of {
        Some(of) => column![
            small(format!("{left} of {of} left")),
            meter((left / of.max(1.)) as f32)
        ]
        .spacing(2)
        .max_width(200)
        .into(),
        None => small(format!("Credits left: {left}")).into(),
    }
}

fn trial(outcome: &Option<Result<Trial, String>>) -> Element<'_, Outer> {
    let shown = match outcome {
        None => small("Searching…").into(),
        Some(Err(cause)) => failure(cause),
        Some(Ok(Trial { results, took })) => {
            let count = small(format!(
                "{} in {} ms",
                counted(results.len(), "result"),
                took.as_millis()
            ))
            .style(style::toned(SUCCESS));
            column![count]
                .extend(results.iter().take(3).map(|hit| {
                    line(dotted([hit.title.clone(), site_of(&hit.url)]))
                        .small()
                        .into()
                }))
                .spacing(2)
                .into()
        }
    };
    container::<Outer, _, _>(shown)
        .padding([8, 12])
        .width(Fill)
        .style(style::inset)
        .into()
}
