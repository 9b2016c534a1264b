//! The Deep research button, and the budgets that it shows.

use iced::widget::{column, row, text};
use iced::{Center, Element};

use super::Message;
use crate::store::conversation::{Budget, Research};
use crate::ui::design::style;
use crate::ui::design::widgets::{Icon, button, field, icon, meter, small, with_tooltip};

const USUAL_SEARCHES: u32 = 10;
const USUAL_READS: u32 = 20;
const LARGEST_BUDGET: u32 = 999;

pub fn toggle<'a>(is_on: bool) -> Element<'a, Message> {
    let toggled = (!is_on).then(|| Research::of(USUAL_SEARCHES, USUAL_READS));
    let label = row![icon(Icon::Telescope), text("Deep research")];
    let toggle = button(label.spacing(6).align_y(Center))
        .padding([6, 8])
        .style(style::quiet_button(is_on))
        .on_press(Message::SetResearch(toggled));
    with_tooltip(
        toggle,
        small("A budget of searches and reads for each message"),
    )
}

pub fn budgets<'a>(research: Research) -> Element<'a, Message> {
    let searches = budget_field("searches", research.searches).map(move |searches| {
        Message::SetResearch(Some(Research {
            searches,
            ..research
        }))
    });
    let reads = budget_field("reads", research.reads)
        .map(move |reads| Message::SetResearch(Some(Research { reads, ..research })));
    row![searches, reads].spacing(16).into()
}

/// Its message is the budget as edited.
fn budget_field<'a>(unit: &'static str, budget: Budget) -> Element<'a, Budget> {
    let limit = match budget.of {
        0 => String::new(),
        limit => limit.to_string(),
    };
    let field = field("0", &limit)
        .id(unit)
        .width(52)
        .on_input(move |typed| with_typed_limit(budget, &typed));
    let used = column![
        small(format!("{} of {} {unit} used", budget.used, budget.of)),
        meter(budget.used as f32 / budget.of.max(1) as f32),
    ];
    row![field, used.spacing(4)]
        .spacing(8)
        .align_y(Center)
        .into()
}

/// An empty field means 0, and anything else that is no number changes nothing.
fn with_typed_limit(budget: Budget, typed: &str) -> Budget {
    let limit = match typed {
        "" => 0,
        _ => typed.trim().parse().unwrap_or(budget.of),
    };
    Budget {
        of: limit.min(LARGEST_BUDGET),
        ..budget
    }
}
