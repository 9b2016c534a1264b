//! Picks a day, a week, a month, a time, or a day and a time.

use iced::widget::{Column, Text, column, container, row, space, text};
use iced::{Center, Element, Fill, Size};
use jiff::civil::{Date, DateTime};
use jiff::{Span, ToSpan};

use super::{CURRENT, Message, Popup};
use crate::browser::{PickedField, PickedKind};
use crate::ui::design::style::{self, MUTED};
use crate::ui::design::widgets::{
    Icon, button, icon_button, main_button, plain_button, small, strong,
};

const CELL: f32 = 32.;
const DAYS_WIDTH: f32 = 7. * CELL;
const CLOCK_WIDTH: f32 = 6. * CELL;
const WEEKDAYS: [&str; 7] = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];
const MINUTES_A_STEP: usize = 5;

/// A field's value, or else the allowed moment that is nearest to now.
pub fn first_moment(field: &PickedField) -> DateTime {
    let [value, min, max] =
        [&field.value, &field.min, &field.max].map(|text| read(field.kind, text));
    let now = jiff::ZonedDateTime::now().datetime();
    let now = read(field.kind, &write(field.kind, now)).unwrap_or(now);
    value.unwrap_or_else(|| {
        now.max(min.unwrap_or(now))
            .min(max.unwrap_or(DateTime::MAX))
    })
}

fn write(kind: PickedKind, moment: DateTime) -> String {
    let pattern = match kind {
        PickedKind::Time => "%H:%M",
        PickedKind::DatetimeLocal => "%Y-%m-%dT%H:%M",
        PickedKind::Month => "%Y-%m",
        PickedKind::Week => "%G-W%V",
        PickedKind::Date | PickedKind::Color => "%Y-%m-%d",
    };
    moment.strftime(pattern).to_string()
}

fn read(kind: PickedKind, text: &str) -> Option<DateTime> {
    match kind {
        PickedKind::Time => format!("2000-01-01T{text}").parse().ok(),
        PickedKind::Month => format!("{text}-01").parse().ok(),
        PickedKind::Week => Date::strptime("%G-W%V-%u", format!("{text}-1"))
            .ok()
            .map(DateTime::from),
        _ => text.parse().ok(),
    }
}

pub fn popup(field: &PickedField, moment: DateTime) -> Popup<'_> {
    let calendar = Calendar { field, moment };
    let (parts, width, height) = match field.kind {
        PickedKind::Time => (row![calendar.clock()], CLOCK_WIDTH, 268.),
        PickedKind::Month => (row![calendar.months()], DAYS_WIDTH, 200.),
        PickedKind::DatetimeLocal => (
            row![calendar.days(), calendar.clock()],
            DAYS_WIDTH + 12. + CLOCK_WIDTH,
            280.,
        ),
        _ => (row![calendar.days()], DAYS_WIDTH, 280.),
    };
    Popup {
        content: column![parts.spacing(12), calendar.buttons()]
            .spacing(6)
            .into(),
        size: Size::new(width + 12., height),
    }
}

#[derive(Clone, Copy)]
struct Calendar<'a> {
    field: &'a PickedField,
    moment: DateTime,
}

impl<'a> Calendar<'a> {
    fn has_a_time(self) -> bool {
        matches!(
            self.field.kind,
            PickedKind::Time | PickedKind::DatetimeLocal
        )
    }

    /// This is `None` for a moment that the field does not allow.
    fn set(self, moment: DateTime) -> Option<Message> {
        let PickedField { kind, min, max, .. } = self.field;
        let value = write(*kind, moment);
        let moment = read(*kind, &value)?;
        let (min, max) = (read(*kind, min), read(*kind, max));
        let (is_early, is_late) = (
            min.is_some_and(|min| moment < min),
            max.is_some_and(|max| moment > max),
        );
        // A range of times may run past midnight.
        let wraps = min.zip(max).is_some_and(|(min, max)| min > max);
        let is_outside = if wraps {
            is_early && is_late
        } else {
            is_early || is_late
        };
        (!is_outside).then(|| Message::value(value))
    }

    fn buttons(self) -> Element<'a, Message> {
        let clear = (!self.field.required)
            .then(|| plain_button("Clear").on_press(Message::value(String::new())));
        let main = if self.has_a_time() {
            main_button("Set").on_press_maybe(self.set(self.moment))
        } else {
            plain_button("Today").on_press_maybe(self.set(jiff::ZonedDateTime::now().datetime()))
        };
        row![clear, space().width(Fill), main].into()
    }

    fn turn(self, symbol: Icon, meaning: &str, by: Span) -> Element<'a, Message> {
        icon_button(
            symbol,
            meaning,
            self.moment.checked_add(by).ok().map(Message::MomentChanged),
        )
    }

    fn heading(self, has_days: bool) -> Element<'a, Message> {
        let title = self
            .moment
            .strftime(if has_days { "%b %Y" } else { "%Y" })
            .to_string();
        row![
            self.turn(Icon::ChevronsLeft, "The year before", (-1).years()),
            has_days.then(|| self.turn(Icon::ChevronLeft, "The month before", (-1).months())),
            strong(title).width(Fill).center(),
            has_days.then(|| self.turn(Icon::ChevronRight, "The next month", 1.months())),
            self.turn(Icon::ChevronsRight, "The next year", 1.years()),
        ]
        .align_y(Center)
        .into()
    }

    fn days(self) -> Element<'a, Message> {
        let first = self.moment.first_of_month();
        let monday =
            first.saturating_sub(i64::from(first.weekday().to_monday_zero_offset()).days());
        let day = |number: i64| {
            let day = monday.saturating_add(number.days());
            let (is_chosen, press) = if self.has_a_time() {
                let is_allowed = [day.start_of_day(), day.end_of_day(), day]
                    .into_iter()
                    .any(|moment| self.set(moment).is_some());
                (
                    day.date() == self.moment.date(),
                    is_allowed.then_some(Message::MomentChanged(day)),
                )
            } else {
                (
                    write(self.field.kind, day) == self.field.value,
                    self.set(day),
                )
            };
            let mut label = text(day.day());
            if day.month() != first.month() && !is_chosen && press.is_some() {
                label = label.style(style::toned(MUTED));
            }
            current_if(
                day.date() == self.moment.date(),
                cell(label, is_chosen, press),
            )
        };
        let names = row(WEEKDAYS.map(|name| small(name).width(Fill).center().into()));
        column![self.heading(true), names, grid((0..42).map(day), 7)]
            .width(DAYS_WIDTH)
            .spacing(2)
            .into()
    }

    fn months(self) -> Element<'a, Message> {
        let month = |number: i64| {
            let month = self.moment.first_of_year().saturating_add(number.months());
            let is_chosen = write(PickedKind::Month, month) == self.field.value;
            current_if(
                month.month() == self.moment.month(),
                cell(
                    text(month.strftime("%b").to_string()),
                    is_chosen,
                    self.set(month),
                ),
            )
        };
        column![self.heading(false), grid((0..12).map(month), 3)]
            .width(DAYS_WIDTH)
            .into()
    }

    fn clock(self) -> Element<'a, Message> {
        let at = |hour: i8, minute: i8| {
            Some(Message::MomentChanged(
                self.moment.date().at(hour, minute, 0, 0),
            ))
        };
        let (hour, minute) = (self.moment.hour(), self.moment.minute());
        let hours = (0..24).map(|each| {
            let cell = cell(text!("{each:02}"), each == hour, at(each, minute));
            current_if(each == hour, cell)
        });
        let minutes = (0..60)
            .step_by(MINUTES_A_STEP)
            .map(|each| cell(text!(":{each:02}"), each == minute, at(hour, each)));
        let title = container(strong(write(PickedKind::Time, self.moment)))
            .center_x(Fill)
            .center_y(30);
        column![title, grid(hours, 6), space().height(12), grid(minutes, 6)]
            .width(CLOCK_WIDTH)
            .into()
    }
}

fn grid<'a>(
    mut cells: impl Iterator<Item = Element<'a, Message>>,
    columns: usize,
) -> Column<'a, Message> {
    let mut rows = Column::new();
    while let Some(first) = cells.next() {
        rows = rows.push(row![first].extend(cells.by_ref().take(columns - 1)));
    }
    rows
}

fn cell<'a>(label: Text<'a>, is_chosen: bool, press: Option<Message>) -> Element<'a, Message> {
    let label = label.width(Fill).height(28).center();
    let cell = button(label).padding(0).width(Fill).on_press_maybe(press);
    if is_chosen {
        cell.style(style::main_button).into()
    } else {
        cell.style(style::quiet_button(false)).into()
    }
}

fn current_if(is_current: bool, cell: Element<'_, Message>) -> Element<'_, Message> {
    // The container is always there, so that the focus stays when another cell becomes current.
    let cell = container(cell).width(Fill);
    if is_current {
        cell.id(CURRENT).into()
    } else {
        cell.into()
    }
}
