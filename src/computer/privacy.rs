//! Which windows an agent may neither see nor touch: Errand's own, and those of the apps on the person's list.

use errand_platform::input::Point;
use errand_platform::screen::{Rect, Window};

use super::{Error, Result};
use crate::guard::apps;

const LONGEST_NAME: usize = 100;

#[derive(Clone, Copy)]
pub struct Privacy<'a> {
    pub never_apps: &'a [String],
}

impl Privacy<'_> {
    pub fn check_name(self, name: &str) -> Result<()> {
        let is_private =
            apps::is_listed(self.never_apps, name) || name.eq_ignore_ascii_case("errand");
        if is_private {
            Err(Error::OffLimits(name.into()))
        } else {
            Ok(())
        }
    }

    pub fn check(self, window: &Window) -> Result<()> {
        if window.pid == Some(std::process::id()) {
            return Err(Error::OffLimits("Errand's own window".into()));
        }
        self.check_name(&window.app)?;
        self.check_name(&window.program)
    }

    pub fn hides(self, window: &Window) -> bool {
        self.check(window).is_err()
    }

    /// The window that a press at this point goes to. It fails if that window is private. `windows`
    /// are ordered front to back.
    pub fn receiver(self, windows: &[Window], point: Point) -> Result<Option<&Window>> {
        let found = windows
            .iter()
            .find(|window| window.bounds.contains(point) && (window.covers || self.hides(window)));
        if let Some(window) = found {
            self.check(window)?;
        }
        Ok(found)
    }

    /// The parts of the desktop where a private window shows.
    pub fn hidden_areas(self, windows: &[Window]) -> Vec<Rect> {
        let private = windows
            .iter()
            .enumerate()
            .filter(|(_, window)| self.hides(window));
        private
            .flat_map(|(position, window)| uncovered(window.bounds, &windows[..position]))
            .collect()
    }
}

/// What is left of an area behind these windows.
pub fn uncovered(area: Rect, in_front: &[Window]) -> Vec<Rect> {
    let covers = in_front.iter().filter(|window| window.covers);
    covers.fold(vec![area], |parts, cover| {
        parts
            .into_iter()
            .flat_map(|part| without(part, cover.bounds))
            .collect()
    })
}

/// Cuts `cover` out of `area`, which leaves up to four rectangles.
fn without(area: Rect, cover: Rect) -> Vec<Rect> {
    let right = area.right();
    let bottom = area.bottom();
    let clamp_x = |x: i32| x.clamp(area.x, right.max(area.x));
    let clamp_y = |y: i32| y.clamp(area.y, bottom.max(area.y));
    let left_cut = clamp_x(cover.x);
    let right_cut = clamp_x(cover.right());
    let top_cut = clamp_y(cover.y);
    let bottom_cut = clamp_y(cover.bottom());
    if left_cut >= right_cut || top_cut >= bottom_cut {
        return vec![area];
    }
    let between = |x, y, right: i32, bottom: i32| Rect {
        x,
        y,
        width: right - x,
        height: bottom - y,
    };
    let around = [
        between(area.x, area.y, right, top_cut),
        between(area.x, bottom_cut, right, bottom),
        between(area.x, top_cut, left_cut, bottom_cut),
        between(right_cut, top_cut, right, bottom_cut),
    ];
    around
        .into_iter()
        .filter(|part| part.width > 0 && part.height > 0)
        .collect()
}

/// How a step's line names a window.
pub fn name_of(window: Option<&Window>) -> String {
    let Some(window) = window else {
        return "the desktop".into();
    };
    if !window.title.is_empty() && window.title != window.app {
        let name = format!("{} \"{}\"", tidy(&window.app), tidy(&window.title));
        return name.trim().into();
    }
    if window.app.is_empty() {
        return "a window".into();
    }
    tidy(&window.app)
}

fn tidy(name: &str) -> String {
    let start: String = name.chars().take(LONGEST_NAME).collect();
    start.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn window() -> impl Strategy<Value = Window> {
        (-5..20, -5..20, 1..20, 1..20, 0..3, any::<bool>()).prop_map(
            |(x, y, width, height, kind, covers)| Window {
                pid: Some(if kind == 0 { std::process::id() } else { 1 }),
                app: if kind == 1 { "Safe" } else { "Notes" }.into(),
                bounds: Rect {
                    x,
                    y,
                    width,
                    height,
                },
                covers,
                ..Window::default()
            },
        )
    }

    fn config() -> ProptestConfig {
        ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        }
    }

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn exactly_the_points_that_refuse_a_click_are_painted(
            windows in prop::collection::vec(window(), 0..6),
            x in 0..20,
            y in 0..20,
        ) {
            let privacy = Privacy { never_apps: &["safe".into()] };
            let point = Point { x, y };
            let painted = privacy.hidden_areas(&windows).iter().any(|area| area.contains(point));
            prop_assert_eq!(painted, privacy.receiver(&windows, point).is_err());
        }
    }
}
