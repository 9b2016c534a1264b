//! Settings → Rules: the person's rules for tools.

use std::sync::Arc;

use iced::widget::{column, row};
use iced::{Center, Element, Task};

use super::Message as ScreenMessage;
use crate::guard::rules::{Effect, RULED_TOOLS, Rule};
use crate::hub::Hub;
use crate::search;
use crate::ui::commands;
use crate::ui::design::format::dotted;
use crate::ui::design::widgets::{
    Icon, Segment, field, group, icon_button, labelled, picker, plain_button, segments, small,
};

const ANY_TOOL: &str = "Any tool";
const ANY_PROVIDER: &str = "Any provider";

pub struct RuleEditor {
    /// The rule that is being put together.
    draft: Rule,
}

#[derive(Clone)]
pub enum Message {
    PickEffect(Effect),
    PickTool(Option<String>),
    PickProvider(Option<String>),
    UrlEdited(String),
    Add,
    Remove(Rule),
}

impl Default for RuleEditor {
    fn default() -> Self {
        let draft = Rule {
            effect: Effect::Ask,
            tool: None,
            url: None,
            provider: None,
        };
        Self { draft }
    }
}

impl RuleEditor {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<ScreenMessage> {
        match message {
            Message::PickEffect(effect) => self.draft.effect = effect,
            Message::PickTool(tool) => self.draft.tool = tool,
            Message::PickProvider(provider) => self.draft.provider = provider,
            Message::UrlEdited(url) => self.draft.url = (!url.trim().is_empty()).then_some(url),
            Message::Add => {
                let mut new = std::mem::take(self).draft;
                new.url = new.url.map(|url| url.trim().into());
                return change_rules(hub, '+', new);
            }
            Message::Remove(removed) => {
                return change_rules(hub, '-', removed);
            }
        }
        Task::none()
    }

    pub fn view<'a>(&'a self, rules: &'a [Rule]) -> Element<'a, Message> {
        let mut rows: Vec<_> = rules.iter().map(rule_row).collect();
        rows.push(self.new_rule_row());
        let about = small(
            "A rule allows a tool, denies it, or has it ask you first, everywhere or only for some addresses.",
        );
        column![about, group("", rows)].spacing(12).into()
    }

    fn new_rule_row(&self) -> Element<'_, Message> {
        let draft = &self.draft;
        let effects = [Effect::Allow, Effect::Ask, Effect::Deny].map(|effect| Segment {
            label: name_of(effect),
            is_chosen: draft.effect == effect,
            on_press: Message::PickEffect(effect),
        });
        let tools = RULED_TOOLS.iter().map(|tool| tool.name);
        let providers = search::PROVIDERS
            .iter()
            .map(|provider| provider.facts().name);
        let choices = row![
            segments(effects),
            one_or_any(ANY_TOOL, tools, draft.tool.as_deref()).map(Message::PickTool),
            one_or_any(ANY_PROVIDER, providers, draft.provider.as_deref())
                .map(Message::PickProvider),
        ];

        let names_something =
            draft.tool.is_some() || draft.url.is_some() || draft.provider.is_some();
        let add = names_something.then_some(Message::Add);
        let url = field(
            "Any address, or https://example.org/**",
            draft.url.as_deref().unwrap_or_default(),
        )
        .id("rule")
        .on_input(Message::UrlEdited)
        .on_submit_maybe(add.clone());

        column![
            small("Deny wins, then the most specific rule. No rule lifts a guard."),
            choices.spacing(8).align_y(Center).wrap(),
            row![url, plain_button("Add the rule").on_press_maybe(add)].spacing(8),
        ]
        .spacing(8)
        .into()
    }
}

/// Adds or removes one rule, by its sign, so that a change made elsewhere meanwhile is kept.
fn change_rules(hub: &Arc<Hub>, sign: char, rule: Rule) -> Task<ScreenMessage> {
    let value = format!("{sign}{}", serde_json::json!([rule]));
    commands::set(hub, "rule".into(), value).map(ScreenMessage::Finished)
}

fn rule_row(rule: &Rule) -> Element<'_, Message> {
    let mut subject = vec![rule.tool.as_deref().unwrap_or(ANY_TOOL).to_owned()];
    subject.extend(rule.url.clone());
    subject.extend(rule.provider.clone());
    let remove = icon_button(
        Icon::Trash,
        "Remove this rule",
        Message::Remove(rule.clone()),
    );
    labelled(name_of(rule.effect), dotted(subject), remove)
}

fn name_of(effect: Effect) -> &'static str {
    match effect {
        Effect::Allow => "Allow",
        Effect::Ask => "Ask",
        Effect::Deny => "Deny",
    }
}

/// Its message is the name that was picked, or `None` for the first entry, which is `any`.
fn one_or_any<'a>(
    any: &'static str,
    names: impl Iterator<Item = &'static str>,
    chosen: Option<&str>,
) -> Element<'a, Option<String>> {
    let labels = std::iter::once(any).chain(names).map(String::from);
    let chosen = chosen.unwrap_or(any).to_owned();
    picker("", labels.collect(), Some(chosen), move |name| {
        (name != any).then_some(name)
    })
}
