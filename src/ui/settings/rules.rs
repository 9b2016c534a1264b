//! Settings → Search: the person's rules for tools.

use std::sync::Arc;

use iced::widget::{column, row};
use iced::{Center, Element, Task};

use super::Message as Outer;
use crate::guard::rules::{Effect, Rule};
use crate::hub::Hub;
use crate::ui::widgets::{
    Icon, dotted, field, group, icon_button, labelled, picker, plain_button, segments, small,
};
use crate::ui::{off_thread, worded};
use crate::{search, tools};

const ANY_TOOL: &str = "Any tool";
const ANY_PROVIDER: &str = "Any provider";

pub struct Rules {
    draft: Rule,
}

#[derive(Clone)]
pub enum Message {
    Edited(Rule),
    Add,
    Remove(Rule),
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            draft: Rule {
                effect: Effect::Ask,
                tool: None,
                url: None,
                provider: None,
            },
        }
    }
}

impl Rules {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Outer> {
        let mut all = hub.snapshot().settings.rule.clone();
        match message {
            Message::Edited(draft) => {
                self.draft = draft;
                return Task::none();
            }
            Message::Add => {
                let new = std::mem::take(self).draft;
                all.push(Rule {
                    url: new.url.map(|url| url.trim().into()),
                    ..new
                });
            }
            Message::Remove(gone) => all.retain(|rule| *rule != gone),
        }
        off_thread(hub, move |hub| {
            Outer::Finished(worded(hub.set("rule", &serde_json::json!(all).to_string())))
        })
    }

    pub fn view<'a>(&'a self, all: &'a [Rule]) -> Element<'a, Message> {
        let rule = |rule: &Rule| {
            let what = [
                rule.tool.clone().unwrap_or(ANY_TOOL.into()),
                rule.url.clone().unwrap_or_default(),
                rule.provider.clone().unwrap_or_default(),
            ];
            labelled(
                format!("{:?}", rule.effect),
                dotted(what),
                icon_button(
                    Icon::Trash,
                    "Remove this rule",
                    Message::Remove(rule.clone()),
                ),
            )
        };
        let draft = &self.draft;
        let effects = [
            ("Allow", Effect::Allow),
            ("Ask", Effect::Ask),
            ("Deny", Effect::Deny),
        ]
        .map(|(label, effect)| {
            (
                label,
                draft.effect == effect,
                Message::Edited(Rule {
                    effect,
                    ..draft.clone()
                }),
            )
        });
        let one_of =
            |any: &'static str, names: Vec<&str>, slot: fn(&mut Rule) -> &mut Option<String>| {
                let picked = move |name: String| {
                    let mut edited = draft.clone();
                    *slot(&mut edited) = Some(name).filter(|name| name != any);
                    Message::Edited(edited)
                };
                picker(
                    "",
                    [any].into_iter().chain(names).map(String::from).collect(),
                    slot(&mut draft.clone()).take().or(Some(any.into())),
                    picked,
                )
            };
        let tool = one_of(
            ANY_TOOL,
            tools::ALL.iter().map(|tool| tool.name).collect(),
            |rule| &mut rule.tool,
        );
        let provider = one_of(
            ANY_PROVIDER,
            search::PROVIDERS
                .iter()
                .map(|provider| provider.facts().name)
                .collect(),
            |rule| &mut rule.provider,
        );
        let add = (draft.tool.is_some() || draft.url.is_some() || draft.provider.is_some())
            .then_some(Message::Add);
        let url = field(
            "Any address, or https://example.org/**",
            draft.url.as_deref().unwrap_or_default(),
        )
        .id("rule")
        .on_submit_maybe(add.clone());
        let url = url.on_input(|url| {
            Message::Edited(Rule {
                url: Some(url).filter(|url| !url.trim().is_empty()),
                ..draft.clone()
            })
        });
        let new = column![
            small("Deny wins, then the most specific rule. No rule lifts a guard."),
            row![segments(effects), tool, provider]
                .spacing(8)
                .align_y(Center)
                .wrap(),
            row![url, plain_button("Add the rule").on_press_maybe(add)].spacing(8),
        ];
        group("Rules", all.iter().map(rule).chain([new.spacing(8).into()]))
    }
}
