//! Which windows an agent may neither see nor touch: Errand's own, and those of the apps on the person's list.

use errand_platform::input::Point;
use errand_platform::screen::{Rect, Surface, Window, Windows};

use super::{Error, Result};
use crate::guard::apps;

const LONGEST_NAME: usize = 100;
const OWN_WINDOW: &str = "Errand's own window";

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
            return Err(Error::OffLimits(OWN_WINDOW.into()));
        }
        self.check_name(&window.app)?;
        self.check_name(&window.program)
    }

    pub fn hides(self, window: &Window) -> bool {
        self.check(window).is_err()
    }

    /// The window that a press at this point goes to. It fails if that window is private, or may
    /// be. `windows` are ordered front to back.
    pub fn receiver(
        self,
        windows: &[Window],
        point: Point,
        surface: impl Fn(&Window, Point) -> Surface,
    ) -> Result<Option<&Window>> {
        let mut likely = None;
        for window in windows
            .iter()
            .filter(|window| window.bounds.contains(point))
        {
            self.check(window)?;
            match surface(window, point) {
                Surface::Solid => return Ok(likely.or(Some(window))),
                Surface::Errands => return Err(Error::OffLimits(OWN_WINDOW.into())),
                Surface::Unknown if window.covers => likely = likely.or(Some(window)),
                Surface::Unknown | Surface::Empty => {}
            }
        }
        Ok(likely)
    }

    /// The window of the desktop that a press at this point goes to.
    pub fn receiver_on(self, windows: &Windows, point: Point) -> Result<Option<Window>> {
        let on_screen = windows.on_screen()?;
        let surface = |window: &Window, point| windows.surface(window, point);
        Ok(self.receiver(&on_screen, point, surface)?.cloned())
    }

    /// The desktop's windows, front to back. One counts as covering a private one only if it is
    /// known to be drawn there.
    pub fn list(self, windows: &Windows) -> Result<Vec<Window>> {
        let mut on_screen = windows.on_screen()?;
        self.confirm_covers(&mut on_screen, |window, point| {
            windows.surface(window, point)
        });
        Ok(on_screen)
    }

    fn confirm_covers(self, windows: &mut [Window], surface: impl Fn(&Window, Point) -> Surface) {
        for position in 0..windows.len() {
            let window = &windows[position];
            let private = windows[position + 1..]
                .iter()
                .filter(|behind| self.hides(behind));
            let mut overlaps = private.filter_map(|behind| window.bounds.overlap(behind.bounds));
            windows[position].covers = window.covers
                && overlaps.all(|area| surface(window, area.middle()) == Surface::Solid);
        }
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

    #[test]
    fn only_a_window_that_is_drawn_at_the_point_covers_a_private_one() {
        let privacy = Privacy {
            never_apps: &["safe".into()],
        };
        let stack = |apps: [(&str, bool); 2]| {
            apps.map(|(app, covers)| Window {
                app: app.into(),
                bounds: Rect {
                    x: 0,
                    y: 0,
                    width: 9,
                    height: 9,
                },
                covers,
                ..Window::default()
            })
        };
        let receiver = |windows: &[Window], front: Surface| {
            let surface = |window: &Window, _| {
                if *window == windows[0] {
                    front
                } else {
                    Surface::Solid
                }
            };
            let found = privacy.receiver(windows, Point::default(), surface);
            found.map(name_of).ok()
        };

        for (front, hides_it) in [
            (Surface::Solid, true),
            (Surface::Empty, false),
            (Surface::Unknown, false),
        ] {
            let mut windows = stack([("Overlay", true), ("Safe", true)]);
            assert_eq!(receiver(&windows, front).is_some(), hides_it);
            privacy.confirm_covers(&mut windows, |_, _| front);
            assert_eq!(privacy.hidden_areas(&windows).is_empty(), hides_it);
        }

        // The Dock's window fills the screen, and is listed as covering nothing.
        let dock = stack([("Dock", false), ("Notes", true)]);
        assert_eq!(receiver(&dock, Surface::Solid).unwrap(), "Dock");
        assert_eq!(receiver(&dock, Surface::Empty).unwrap(), "Notes");
        assert_eq!(receiver(&dock, Surface::Errands), None);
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
            prop_assert_eq!(painted, privacy.receiver(&windows, point, |window, _| window.listed_surface()).is_err());
        }
    }
}
