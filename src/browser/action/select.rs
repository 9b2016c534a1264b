//! The action `select`, and how it finds an option in a scripted list: among those that show, by
//! typing into the list's filter, or by scrolling.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use super::aim::{self, Purpose};
use super::done::{Check, Done};
use super::menus::{self, Menu};
use super::target::{self, Intent, Target};
use super::text_entry::{self, Mode};
use super::{choose, delivery};
use crate::browser::error::{OptionsSeen, Rejection};
use crate::browser::input::mouse::Click;
use crate::browser::label::Label;
use crate::browser::line::one_line;
use crate::browser::script::Element;
use crate::browser::{AgentAccess, Button, Mark, Result};
use crate::wording::Words;

/// How long one step may scroll through a list.
const SEARCH_TIME: Duration = Duration::from_secs(10);

/// One choice in a scripted list.
struct Selecting<'a> {
    access: &'a AgentAccess,
    list: Element,
    label: Label,
    text: &'a str,
    deadline: Instant,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Started {
    /// This differs from the target's number when words stand for the list beside them.
    number: u32,
    is_open: bool,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Search {
    Found(Found),
    /// There is more to scroll through.
    Paused(OptionsSeen),
    Several(OptionsSeen),
    Missing(OptionsSeen),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Found {
    number: u32,
    /// It is chosen, and a click would take that back.
    is_ticked: bool,
    /// The list shows it as its choice.
    is_on_face: bool,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Afterwards {
    stays_open: bool,
    is_on_face: bool,
}

struct Picked {
    line: Words,
    /// The option had been chosen before, and the click took that back.
    is_undone: bool,
}

pub async fn select(
    access: &AgentAccess,
    target: &Target,
    option: &str,
    mode: Mode,
    mark: &mut Mark,
) -> Result<Done> {
    let tab = &access.tab()?;
    let list = target::resolve(tab, target, Intent::Select).await?;
    mark.set_document(&list.element.document);
    if list.is_native_list() {
        let done = choose::choose_native_by_text(tab, &list, option, mode).await?;
        return Ok(done.on_control(tab, &list));
    }

    let mut selecting = Selecting {
        access,
        list: list.element.clone(),
        label: list.facts.label.clone(),
        text: option,
        deadline: Instant::now() + SEARCH_TIME,
    };
    let mut picked = selecting.pick(mark).await?;
    if picked.is_undone {
        picked = selecting.pick(mark).await?;
    }
    let done = Done::new(picked.line).with_check(Check::Shows(selecting.list));
    Ok(done.on_control(tab, &list))
}

impl Selecting<'_> {
    async fn pick(&mut self, mark: &mut Mark) -> Result<Picked> {
        let tab = &self.access.tab()?;
        let request = json!({"text": self.text});
        let started: Started = tab
            .evaluate_on(&self.list, "startSelecting", request)
            .await?;
        self.list.number = started.number;
        let menu = if started.is_open {
            menus::look(self.access, &self.list, 0).await?
        } else {
            menus::open(self.access, &self.list, mark).await?
        };

        let found = self.find(&menu, mark).await?;
        let option = self.list.document.element(found.number);
        let aim = aim::at_element(tab, &option, Purpose::Press).await?;
        if !found.is_ticked {
            delivery::click(tab, &aim, Click::single(Button::Left)).await?;
        }

        let reading = async {
            self.access.settle(mark).await?;
            tab.evaluate::<Afterwards>(&self.list.document, "readSelecting", json!({}))
                .await
        };
        let after = tab.unless_leaving(reading).await?;
        let is_undone = found.is_on_face && after.as_ref().is_some_and(|after| !after.is_on_face);
        let remark = if after.unwrap_or_default().stays_open {
            ", which is still open"
        } else {
            ""
        };
        let line = aim.label.in_sentence(|label| {
            if found.is_ticked {
                format!("{label} was chosen already in the list{remark}")
            } else {
                format!("Clicked {label} in the list{remark}")
            }
        });
        Ok(Picked { line, is_undone })
    }

    async fn find(&self, menu: &Menu, mark: &mut Mark) -> Result<Found> {
        let mut has_opened = menu.is_open || menu.is_expanded;
        if !menu.has_option
            && let Some(filter) = menu.filter
            && let Some(old_text) = self.type_into(filter, self.text, mark).await?
        {
            let narrowed = menus::look(self.access, &self.list, 0).await?;
            has_opened |= narrowed.is_open || narrowed.is_expanded;
            let search = self.search(mark).await?;
            if let Search::Found(found) = search {
                return Ok(found);
            }

            self.type_into(filter, &old_text, mark).await?;
            // A filter may go by other words than the options show, so the whole list is tried too.
            if !matches!(search, Search::Missing(_)) {
                return self.conclude(search);
            }
            menus::look(self.access, &self.list, 0).await?;
        }

        if !has_opened {
            return Err(Rejection::ListNotOpened(self.label.clone()).into());
        }
        self.conclude(self.search(mark).await?)
    }

    /// Gives the text that the filter had, or `None` if it is no field that an agent may type into.
    async fn type_into(&self, filter: u32, text: &str, mark: &mut Mark) -> Result<Option<String>> {
        let tab = &self.access.tab()?;
        let element = self.list.document.element(filter);
        let filter = tab.unless_leaving(target::inspect(tab, &element)).await?;
        let Some(filter) = filter.filter(|filter| !filter.is_secret()) else {
            return Ok(None);
        };
        let Some(field) = &filter.facts.field else {
            return Ok(None);
        };

        text_entry::write(tab, &filter, field, text, Mode::Replace).await?;
        self.access.settle(mark).await?;
        Ok(Some(field.value.clone()))
    }

    async fn search(&self, mark: &mut Mark) -> Result<Search> {
        let tab = self.access.tab()?;
        loop {
            let search = tab
                .evaluate(&self.list.document, "searchMenu", json!({}))
                .await?;
            if !matches!(search, Search::Paused(_)) || Instant::now() >= self.deadline {
                return Ok(search);
            }
            self.access.settle(mark).await?;
        }
    }

    fn conclude(&self, search: Search) -> Result<Found> {
        let list = self.label.clone();
        let option = one_line(self.text, 100);
        let rejection = match search {
            Search::Found(found) => return Ok(found),
            Search::Paused(seen) => Rejection::ListTooLong { list, option, seen },
            Search::Several(seen) => Rejection::SeveralOptions { list, option, seen },
            Search::Missing(seen) => Rejection::NoOptionShown { list, option, seen },
        };
        Err(rejection.into())
    }
}
