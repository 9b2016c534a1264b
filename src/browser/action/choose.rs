//! Chooses an option, in the browser's own lists and in scripted ones.

use serde::Deserialize;
use serde_json::json;

use super::Check;
use super::aim::Purpose;
use super::target::Control;
use super::typing::selection_modifier;
use crate::browser::script::{Element, one_line};
use crate::browser::{AgentAccess, Button, Done, Error, Mark, Result, Tab, Target};
use crate::keys::Key;

#[derive(Deserialize)]
struct Start {
    already: bool,
    letter: Option<char>,
}

#[derive(Deserialize)]
pub(in crate::browser) struct Choice {
    chosen: bool,
    reacted: bool,
    wanted: String,
    holds: String,
}

impl AgentAccess {
    pub(in crate::browser) async fn select(
        &self,
        target: &Target,
        option: &str,
        append: bool,
        mark: &mut Mark,
    ) -> Result<Done> {
        let tab = self.tab()?;
        let (list, control) = tab.resolve(target, "select").await?;
        mark.document = Some(list.document.clone());
        if control.tag == "select" {
            return tab.choose_by_text(&list, &control, option, append).await;
        }
        let wanted = Target::Name(option.into());
        let shown = async || match tab.resolve(&wanted, "option").await {
            Ok((element, _)) if element.number == list.number => Ok(None),
            Err(Error::NoSuchName(_)) => Ok(None),
            found => found.map(Some),
        };
        // An open list has its options on the page already, and a click would close it.
        let mut found = shown()
            .await
            .ok()
            .flatten()
            .filter(|(_, found)| found.role == "option");
        if found.is_none() {
            tab.click_at(&tab.aim(&list, Purpose::Edit).await?, Button::Left, 1, &[])
                .await?;
            self.settle(mark).await?;
            found = shown().await?;
        }
        if found.is_none()
            && let (field, typable) = tab.inspect(&tab.focused(false).await?.0).await?
            && let Some(facts) = typable
                .field
                .as_ref()
                .filter(|facts| !typable.read_only && facts.secrecy().is_none())
        {
            tab.write(&field, &typable, facts, option, false).await?;
            self.settle(mark).await?;
            found = shown().await?;
        }
        let missing = || {
            Error::Refused(format!(
                "{} was opened, and shows no option \"{}\"",
                control.label,
                one_line(option, 100)
            ))
        };
        let aim = tab
            .aim(&found.ok_or_else(missing)?.0, Purpose::Press)
            .await?;
        tab.click_at(&aim, Button::Left, 1, &[]).await?;
        Ok(Done {
            line: format!("Clicked {} in the list", aim.label),
            check: Check::Shows(list),
        })
    }
}

impl Tab {
    pub(in crate::browser) async fn choose_by_text(
        &self,
        list: &Element,
        control: &Control,
        text: &str,
        append: bool,
    ) -> Result<Done> {
        let option = list.document.element(
            self.evaluate_on(list, "findOption", json!({"text": text}))
                .await?,
        );
        self.choose(list, control, option, append).await
    }

    /// Chooses an option of a `<select>`.
    pub(in crate::browser) async fn choose(
        &self,
        list: &Element,
        control: &Control,
        option: Element,
        append: bool,
    ) -> Result<Done> {
        let mut early = None;
        if control.role == "listbox" {
            let adds = append && control.multiple;
            if !adds || !self.choice(&option).await?.chosen {
                self.click_at(
                    &self.aim(&option, Purpose::Press).await?,
                    Button::Left,
                    1,
                    &Vec::from_iter(adds.then(selection_modifier)),
                )
                .await?;
            }
        } else {
            self.aim(list, Purpose::Edit).await?;
            let start: Start = self
                .evaluate_on(&option, "startChoosing", json!({}))
                .await?;
            if !start.already {
                self.edit_with(start.letter.map(|letter| Key::Character(letter).into()))
                    .await?;
                match self
                    .unless_leaving(self.evaluate_on::<(Choice, bool)>(
                        &option,
                        "finishChoosing",
                        json!({}),
                    ))
                    .await?
                {
                    // No key reaches an option whose label is empty or starts with a picture.
                    Some((Choice { reacted: false, .. }, _)) => {
                        self.unless_leaving(self.evaluate_on::<()>(
                            &option,
                            "announceChoice",
                            json!({}),
                        ))
                        .await?;
                    }
                    Some((choice, true)) => early = Some(choice),
                    _ => {}
                }
            }
        }
        Ok(Done {
            line: format!("Chose in {}", control.label),
            check: Check::Choice { option, early },
        })
    }

    pub(in crate::browser) async fn choice(&self, option: &Element) -> Result<Choice> {
        self.evaluate_on(option, "readChoice", json!({})).await
    }
}

impl Choice {
    /// What to add to the step's line.
    pub(in crate::browser) fn remark(&self) -> Result<String> {
        match self {
            Choice {
                chosen: true,
                holds,
                ..
            } => Ok(format!(": {holds}")),
            Choice { wanted, holds, .. } => Err(Error::Refused(format!(
                "after {wanted} was chosen, the list holds {holds}"
            ))),
        }
    }
}
