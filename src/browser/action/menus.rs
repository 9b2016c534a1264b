//! Opens the menu of a scripted list, after closing any other that is in its way.

use serde::Deserialize;
use serde_json::json;

use super::aim::{self, Purpose};
use super::{delivery, press};
use crate::browser::input::mouse::{Click, Point};
use crate::browser::script::Element;
use crate::browser::{AgentAccess, Button, Error, Mark, Result};
use crate::keys::Key;

/// How long a menu gets to open once the page has settled.
const OPENING_MS: u32 = 700;

/// What a scripted list shows.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Menu {
    pub is_open: bool,
    /// The list says that it is open, though it may show nothing.
    pub is_expanded: bool,
    /// The very option that is wanted is drawn.
    pub has_option: bool,
    /// The number of the field that narrows the options down.
    pub filter: Option<u32>,
    /// The last press closed a menu, and opened none.
    has_closed_menu: bool,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum WayToClose {
    Escape,
    /// A click on nothing.
    ClickBeside {
        point: Point,
    },
    /// A click on the control that opened the menu.
    ClickOwner {
        number: u32,
    },
}

/// Looks at the list that `startSelecting` was last called for.
pub async fn look(access: &AgentAccess, list: &Element, wait_ms: u32) -> Result<Menu> {
    let request = json!({"waitMs": wait_ms});
    let tab = access.tab()?;
    tab.evaluate(&list.document, "lookInMenu", request).await
}

pub async fn open(access: &AgentAccess, list: &Element, mark: &mut Mark) -> Result<Menu> {
    close_menu_in_way(access, list, mark).await?;
    let menu = click_list(access, list, mark).await?;
    if menu.has_closed_menu {
        return click_list(access, list, mark).await;
    }
    Ok(menu)
}

async fn click_list(access: &AgentAccess, list: &Element, mark: &mut Mark) -> Result<Menu> {
    let tab = &access.tab()?;
    let aim = aim::at_element(tab, list, Purpose::Edit).await?;
    tab.evaluate::<()>(&list.document, "beforeOpening", json!({}))
        .await?;
    delivery::click(tab, &aim, Click::single(Button::Left)).await?;
    access.settle(mark).await?;
    look(access, list, OPENING_MS).await
}

/// If the menu stays, the press on the list will fail and name what covers it.
async fn close_menu_in_way(access: &AgentAccess, list: &Element, mark: &mut Mark) -> Result<()> {
    let tab = &access.tab()?;
    let find_ways = || tab.evaluate_on::<Vec<WayToClose>>(list, "waysToCloseMenu", json!({}));
    let mut tried = 0;
    while let Some(way) = find_ways().await?.into_iter().nth(tried) {
        tried += 1;
        let aim = match way {
            WayToClose::Escape => {
                press::press(tab, None, &Key::Escape.into(), 1, mark).await?;
                mark.set_document(&list.document);
                None
            }
            WayToClose::ClickBeside { point } => Some(aim::at_point(tab, point).await?),
            WayToClose::ClickOwner { number } => {
                let owner = list.document.element(number);
                Some(aim::at_element(tab, &owner, Purpose::Edit).await?)
            }
        };
        if let Some(aim) = aim {
            match delivery::click(tab, &aim, Click::single(Button::Left)).await {
                // The agent did not ask for this click, so the person is not asked about it.
                Ok(()) | Err(Error::Guarded(_) | Error::Missed { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        access.settle(mark).await?;
    }
    Ok(())
}
