//! Really captures, clicks, types and presses the stop key, in a window of its own.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use errand_platform::input::{Button, Event, Point, Poster};
use errand_platform::screen::{self, Windows};
use errand_platform::stop_key::{self, Chord, Registration};
use iced::widget::{column, container, mouse_area, operation, space};
use iced::{Center, Color, Element, Fill, Task, window};
use parking_lot::Mutex;

use super::design::theme;
use super::design::widgets::{field, prose};
use crate::computer::plan;

/// No theme has this colour, so a capture shows where the square is.
const SQUARE_COLOUR: [u8; 3] = [255, 0, 255];
/// A display's colour profile shifts each value by up to this much.
const COLOUR_TOLERANCE: u8 = 70;
const SAMPLE: &str = "Errand é ñ Ж 語 🙂";
const SAMPLE_FIELD: &str = "sample";
const INPUT_DEADLINE: Duration = Duration::from_secs(4);
const CAPTURE_DEADLINE: Duration = Duration::from_secs(12);
const TIME_TO_GET_FOCUS: Duration = Duration::from_millis(400);
const WORKS: &str = "works";

/// The name of each check, with what to say about its success or its failure.
pub type Report = Vec<(&'static str, Result<String, String>)>;

#[derive(Clone, PartialEq)]
enum Message {
    Opened,
    Clicked,
    Typed(String),
    StopKeyPressed,
    Finished,
}

struct TestWindow {
    chord: Chord,
    report: Arc<Mutex<Report>>,
    /// Passes each message on to the thread that runs the checks.
    to_checks: Option<mpsc::Sender<Message>>,
    typed: String,
    /// The stop key stays registered for as long as this lives.
    _registration: Option<Registration>,
}

/// Posts input from a thread of its own, and watches for it to arrive in the window.
struct Checks {
    chord: Chord,
    /// Whether the stop key could be registered.
    registered: Result<(), String>,
    from_window: mpsc::Receiver<Message>,
}

pub fn self_test(chord: Chord) -> Result<Report, super::Error> {
    errand_platform::prepare_main_thread();
    let report = Arc::<Mutex<Report>>::default();
    let shared = report.clone();
    let start = move || {
        let window = TestWindow {
            chord,
            report: shared.clone(),
            to_checks: None,
            typed: String::new(),
            _registration: None,
        };
        (window, Task::done(Message::Opened))
    };
    let window = window::Settings {
        size: (420., 280.).into(),
        position: window::Position::Centered,
        level: window::Level::AlwaysOnTop,
        ..Default::default()
    };
    iced::application(start, TestWindow::update, TestWindow::view)
        .settings(theme::settings())
        .window(window)
        .title("Errand self-test")
        .theme(theme::light())
        .run()?;

    let mut report = std::mem::take(&mut *report.lock());
    if report.is_empty() {
        report.push(("Self-test", Err("its window was closed early".into())));
    }
    Ok(report)
}

impl TestWindow {
    fn update(&mut self, message: Message) -> Task<Message> {
        if let Some(to_checks) = &self.to_checks {
            let _ = to_checks.send(message.clone());
        }
        match message {
            Message::Opened => self.start_checks(),
            Message::Clicked => operation::focus(SAMPLE_FIELD),
            Message::Typed(typed) => {
                self.typed = typed;
                Task::none()
            }
            Message::StopKeyPressed => Task::none(),
            Message::Finished => iced::exit(),
        }
    }

    fn start_checks(&mut self) -> Task<Message> {
        let (to_checks, from_window) = mpsc::channel();
        self.to_checks = Some(to_checks.clone());
        stop_key::on_press(move || {
            let _ = to_checks.send(Message::StopKeyPressed);
        });
        let registered = match Registration::new(self.chord) {
            Ok(registration) => {
                self._registration = Some(registration);
                Ok(())
            }
            Err(refusal) => Err(refusal.to_string()),
        };

        let checks = Checks {
            chord: self.chord,
            registered,
            from_window,
        };
        let report = self.report.clone();
        let run = move || *report.lock() = checks.run();
        Task::perform(async { tokio::task::spawn_blocking(run).await }, |_| {
            Message::Finished
        })
    }

    fn view(&self) -> Element<'_, Message> {
        let [red, green, blue] = SQUARE_COLOUR;
        let square = container(space())
            .width(80)
            .height(80)
            .style(move |_| container::background(Color::from_rgb8(red, green, blue)));
        let content = column![
            prose("Leave the mouse and keyboard alone for a moment."),
            mouse_area(square).on_release(Message::Clicked),
            field("", &self.typed)
                .id(SAMPLE_FIELD)
                .on_input(Message::Typed),
        ];
        container(content.spacing(16).align_x(Center))
            .padding(24)
            .center(Fill)
            .into()
    }
}

impl Checks {
    /// Each check needs the one before it to have passed, so that no input goes to another app.
    fn run(&self) -> Report {
        let square = wait_for_square();
        let click = match &square {
            Ok(middle) => self.check_click(*middle),
            Err(_) => Err("not tried".into()),
        };

        std::thread::sleep(TIME_TO_GET_FOCUS);
        let focus = if click.is_ok() && has_focus() {
            Ok(())
        } else {
            Err("not tried, since the window did not get the focus".to_owned())
        };
        let typing = focus.clone().and_then(|()| self.check_typing());
        let stop_key = self
            .registered
            .clone()
            .and(focus)
            .and_then(|()| self.check_stop_key());

        vec![
            ("Capture", square.map(|_| WORKS.into())),
            ("Click", click.map(|()| WORKS.into())),
            ("Typing", typing.map(|()| WORKS.into())),
            (
                "Stop key",
                stop_key.map(|()| format!("{} {WORKS}", self.chord)),
            ),
        ]
    }

    fn check_click(&self, at: Point) -> Result<(), String> {
        post(plan::click(at, Button::Left, 1, &[]))?;
        self.wait_for(Message::Clicked, "the click did not arrive")
    }

    fn check_typing(&self) -> Result<(), String> {
        post(plan::typing(SAMPLE).flat_map(|(events, _)| events))?;
        self.wait_for(
            Message::Typed(SAMPLE.into()),
            "the text did not arrive whole",
        )
    }

    fn check_stop_key(&self) -> Result<(), String> {
        let shortcut = self.chord.key_names().parse().map_err(as_text)?;
        post(plan::press(&shortcut))?;
        self.wait_for(Message::StopKeyPressed, "it was pressed, and not noticed")
    }

    fn wait_for(&self, awaited: Message, failure: &str) -> Result<(), String> {
        while let Ok(message) = self.from_window.recv_timeout(INPUT_DEADLINE) {
            if message == awaited {
                return Ok(());
            }
        }
        Err(failure.into())
    }
}

fn post(events: impl IntoIterator<Item = Event>) -> Result<(), String> {
    let mut poster = Poster::new().map_err(as_text)?;
    for event in events {
        poster.prepare(&event).map_err(as_text)?;
        poster.post(&event).map_err(as_text)?;
    }
    Ok(())
}

fn has_focus() -> bool {
    let focused = Windows::new().and_then(|windows| windows.focused());
    matches!(focused, Ok(Some(window)) if window.pid == Some(std::process::id()))
}

/// The window takes a while to appear.
fn wait_for_square() -> Result<Point, String> {
    let started = Instant::now();
    loop {
        let found = find_square();
        if found.is_ok() || started.elapsed() > CAPTURE_DEADLINE {
            return found;
        }
    }
}

/// Gives the middle of the square, as a point on the desktop.
fn find_square() -> Result<Point, String> {
    let screen::Capture { image, bounds, .. } = screen::capture(1).map_err(as_text)?;
    let windows = Windows::new().and_then(|windows| windows.on_screen());
    let mut own_windows = windows.map_err(as_text)?;
    own_windows.retain(|window| window.pid == Some(std::process::id()));

    let on_desktop = |x: u32, y: u32| Point {
        x: bounds.x + x as i32 * bounds.width / image.width() as i32,
        y: bounds.y + y as i32 * bounds.height / image.height() as i32,
    };
    let points: Vec<_> = image
        .enumerate_pixels()
        .filter(|(_, _, pixel)| has_squares_colour(pixel))
        .map(|(x, y, _)| on_desktop(x, y))
        .filter(|point| {
            own_windows
                .iter()
                .any(|window| window.bounds.contains(*point))
        })
        .collect();
    let (Some(first), Some(last)) = (points.first(), points.last()) else {
        return Err("the picture of the main display does not show the test's window".into());
    };
    Ok(Point {
        x: (first.x + last.x) / 2,
        y: (first.y + last.y) / 2,
    })
}

fn has_squares_colour(pixel: &image::Rgba<u8>) -> bool {
    let mut channels = pixel.0.iter().zip(SQUARE_COLOUR);
    channels.all(|(seen, drawn)| seen.abs_diff(drawn) < COLOUR_TOLERANCE)
}

fn as_text(error: impl ToString) -> String {
    error.to_string()
}
