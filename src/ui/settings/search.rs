//! Settings → Search: the providers, in the order in which they are tried.

use std::collections::HashMap;
use std::sync::Arc;

use iced::widget::{Column, column, container, row};
use iced::{Center, Element, Fill, Task, padding};

use super::{Message as ScreenMessage, Rows};
use crate::hub::{Command, Error, Hub, ProviderView, Response, Trial};
use crate::markdown::site_of;
use crate::search::{self, Allowance};
use crate::store::settings::Group;
use crate::ui::commands;
use crate::ui::design::format::{counted, dotted, duration};
use crate::ui::design::style::{self, ACCENT, SUCCESS, WARNING};
use crate::ui::design::widgets::{
    Icon, error_text, focus_in, group, icon_button, line, link, meter, plain_button, small, strong,
    tag,
};
use crate::ui::tasks::{self, Progress};

const FORM: &str = "provider form";
const ORDER_KEY: &str = "search.order";
const TRIAL_RESULTS_SHOWN: usize = 3;

#[derive(Default)]
pub struct SearchPage {
    providers: Vec<ProviderView>,
    /// The name of the provider whose form shows.
    open_form: Option<&'static str>,
    /// By the provider's name.
    trials: HashMap<&'static str, Progress<Trial>>,
}

#[derive(Clone)]
pub enum Message {
    Listed(Vec<ProviderView>),
    OpenForm(Option<&'static str>),
    Test(&'static str),
    Tested(&'static str, Result<Trial, String>),
    /// This has the provider's place in the order.
    MakeDefault(usize),
    OpenLink(&'static str),
}

pub fn load(hub: &Arc<Hub>) -> Task<ScreenMessage> {
    tasks::spawn(hub, |hub| async move {
        let settings = hub.snapshot().settings;
        ScreenMessage::Search(Message::Listed(hub.providers.views(&settings).await))
    })
}

impl SearchPage {
    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        drafts: &HashMap<String, String>,
    ) -> Task<ScreenMessage> {
        match message {
            Message::Listed(providers) => self.providers = providers,
            Message::OpenForm(name) => {
                self.open_form = name;
                return focus_in(FORM);
            }
            Message::Test(name) => return self.test(name, hub, drafts).map(ScreenMessage::Search),
            Message::Tested(name, result) => {
                self.trials.insert(name, result.into());
                return load(hub);
            }
            Message::MakeDefault(index) => {
                return self.make_default(index, hub).map(ScreenMessage::Finished);
            }
            Message::OpenLink(address) => commands::open_link(hub, address),
        }
        Task::none()
    }

    /// An address or a key that has been typed but not saved is tested in place of the saved one.
    fn test(
        &mut self,
        name: &'static str,
        hub: &Arc<Hub>,
        drafts: &HashMap<String, String>,
    ) -> Task<Message> {
        let Some(provider) = search::provider(name) else {
            return Task::none();
        };
        let draft = |field| drafts.get(&key_of(name, field)).cloned();
        let command = Command::TestProvider {
            provider,
            address: draft("address"),
            key: draft("key_hint"),
        };
        let response = commands::execute(hub, command);
        if response.as_ref().is_err_and(Error::is_slip) {
            return Task::none();
        }

        self.trials.insert(name, Progress::Running);
        commands::when_finished(response).then(move |ended| match ended {
            Ok(Response::Trial(trial)) => Task::done(Message::Tested(name, Ok(trial))),
            Ok(_) => Task::none(),
            Err(cause) => Task::done(Message::Tested(name, Err(cause))),
        })
    }

    /// Switches the provider on, and then moves it to the top.
    fn make_default(&self, index: usize, hub: &Arc<Hub>) -> Task<Result<(), String>> {
        let switch = key_of(self.providers[index].facts.name, "on");
        let order = self.order_after_move(index, 0);
        let hub = hub.clone();
        commands::set(&hub, switch, "on".into())
            .and_then(move |()| commands::set(&hub, ORDER_KEY.into(), order.clone()))
    }

    fn order_after_move(&self, from: usize, to: usize) -> String {
        let mut names: Vec<_> = self
            .providers
            .iter()
            .map(|provider| provider.facts.name)
            .collect();
        let moved = names.remove(from);
        names.insert(to, moved);
        names.join(",")
    }

    fn is_default(&self, index: usize) -> bool {
        let is_usable = |provider: &ProviderView| provider.on && provider.lacks.is_none();
        self.providers.iter().position(is_usable) == Some(index)
    }

    pub fn view<'a>(&'a self, rows: &Rows<'a>) -> Element<'a, ScreenMessage> {
        let is_on =
            |provider: &ProviderView| *rows.value(&key_of(provider.facts.name, "on")) == true;
        let about = small(
            if self.providers.is_empty() || self.providers.iter().any(is_on) {
                "The first provider that is on and answers is used."
            } else {
                "No provider is on, so agents cannot search."
            },
        );
        let providers = (0..self.providers.len()).map(|index| self.provider_row(index, rows));
        column![about, group("", providers)].spacing(8).into()
    }

    fn provider_row<'a>(&'a self, index: usize, rows: &Rows<'a>) -> Element<'a, ScreenMessage> {
        let facts = self.providers[index].facts;
        let is_open = self.open_form == Some(facts.name);
        let test = plain_button("Test").on_press(ScreenMessage::Search(Message::Test(facts.name)));
        let toggle_form = icon_button(
            if is_open {
                Icon::ChevronUp
            } else {
                Icon::SlidersHorizontal
            },
            format!("Set up {}", facts.label),
            ScreenMessage::Search(Message::OpenForm((!is_open).then_some(facts.name))),
        );
        let summary = row![
            self.arrows(index),
            self.description(index, rows),
            container(test).id(format!("Test {}", facts.label)),
            toggle_form,
            rows.switch(&key_of(facts.name, "on")),
        ];
        column![
            summary.spacing(8).align_y(Center),
            self.trials.get(facts.name).map(trial_box),
            is_open.then(|| container(self.form(index, rows)).id(FORM)),
        ]
        .spacing(12)
        .into()
    }

    fn arrows(&self, index: usize) -> Element<'_, ScreenMessage> {
        let label = self.providers[index].facts.label;
        let move_to = |to| ScreenMessage::set(ORDER_KEY, self.order_after_move(index, to));
        let up = (index > 0).then(|| move_to(index - 1));
        let down = (index + 1 < self.providers.len()).then(|| move_to(index + 1));
        row![
            icon_button(Icon::ArrowUp, format!("Move {label} up"), up),
            icon_button(Icon::ArrowDown, format!("Move {label} down"), down),
        ]
        .into()
    }

    fn description(&self, index: usize, rows: &Rows<'_>) -> Column<'_, ScreenMessage> {
        let ProviderView {
            facts,
            lacks,
            health,
            ..
        } = &self.providers[index];
        let title = row![
            strong(facts.label),
            self.is_default(index).then(|| tag("Default", ACCENT)),
            lacks.map(|lacks| small(format!("Lacks {lacks}")).style(style::toned(WARNING))),
        ];

        let mut about = vec![format!("Filters: {}", facts.filters)];
        if !facts.address.is_empty() && rows.value(&key_of(facts.name, "address")) == "" {
            about.insert(
                0,
                format!(
                    "Searches go to {}",
                    site_of(facts.address).trim_start_matches("api.")
                ),
            );
        }
        if let Some(hint) = rows.value(&key_of(facts.name, "key_hint")).as_str()
            && !hint.is_empty()
        {
            about.push(format!("Key {hint}"));
        }
        let last_error = health.last_error.as_ref().map(|(cause, at)| {
            let age = duration(at.elapsed().as_secs());
            error_text(format!("{age} ago: it {cause}"))
        });

        column![
            title.spacing(8).align_y(Center).wrap(),
            small(dotted(about)),
            last_error,
            health.allowance.map(allowance)
        ]
        .spacing(2)
        .width(Fill)
    }

    fn form<'a>(&'a self, index: usize, rows: &Rows<'a>) -> Element<'a, ScreenMessage> {
        let facts = self.providers[index].facts;
        let make_default = (!self.is_default(index)).then_some(Message::MakeDefault(index));
        let make_default = plain_button("Make default").on_press_maybe(make_default);
        let get_a_key = (!facts.keys_at.is_empty()).then(|| {
            link(format!("Get a key at {}", site_of(facts.keys_at)))
                .on_press(Message::OpenLink(facts.keys_at))
        });
        let buttons = Element::from(row![make_default, get_a_key].spacing(12).align_y(Center));

        let table = format!("search.{}", facts.name);
        column(
            Group::Provider
                .keys_for(&table)
                .iter()
                .map(|key| rows.of(key)),
        )
        .push(rows.advanced_in(&table, Group::ProviderAdvanced))
        .push(buttons.map(ScreenMessage::Search))
        .spacing(12)
        .padding(padding::left(8))
        .into()
    }
}

fn key_of(provider: &str, field: &str) -> String {
    format!("search.{provider}.{field}")
}

fn allowance<'a>(Allowance { left, of }: Allowance) -> Element<'a, ScreenMessage> {
    let Some(total) = of else {
        return small(format!("Credits left: {left}")).into();
    };
    let share = (left / total.max(1.)) as f32;
    column![small(format!("{left} of {total} left")), meter(share)]
        .spacing(2)
        .max_width(200)
        .into()
}

fn trial_box(progress: &Progress<Trial>) -> Element<'_, ScreenMessage> {
    let content = match progress {
        Progress::Running => small("Searching…").into(),
        Progress::Failed(cause) => error_text(cause).into(),
        Progress::Done(trial) => trial_results(trial),
    };
    container(content)
        .padding([8, 12])
        .width(Fill)
        .style(style::inset)
        .into()
}

fn trial_results(trial: &Trial) -> Element<'_, ScreenMessage> {
    let count = counted(trial.results.len(), "result");
    let summary = small(format!("{count} in {} ms", trial.took.as_millis()));
    let mut lines = column![summary.style(style::toned(SUCCESS))].spacing(2);
    for hit in trial.results.iter().take(TRIAL_RESULTS_SHOWN) {
        lines = lines.push(line(dotted([hit.title.clone(), site_of(&hit.url)])).small());
    }
    lines.into()
}
