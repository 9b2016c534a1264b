//! Really captures, clicks, types and presses the stop key, in a window of its own.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use errand_platform::input::{Button, Event, Point, Poster};
use errand_platform::screen::{self, Windows};
use errand_platform::stop_key::{self, Chord, Registration};
use iced::widget::{column, container, mouse_area, space};
use iced::{Center, Element, Fill, Task, window};
use parking_lot::Mutex;

use super::widgets::{field, prose};
use super::{theme, worded};
use crate::computer::plan;

/// No theme has this colour, so a capture shows where the square is.
const MARK: [u8; 3] = [255, 0, 255];
const SAMPLE: &str = "Errand é ñ Ж 語 🙂";
const PATIENCE: Duration = Duration::from_secs(4);

pub type Findings = Vec<(&'static str, Result<String, String>)>;

#[derive(Clone, PartialEq)]
enum Message {
    Opened,
    Clicked,
    Typed(String),
    StopKeyPressed,
    Finished,
}

struct Test {
    chord: Chord,
    findings: Arc<Mutex<Findings>>,
    seen: Option<mpsc::Sender<Message>>,
    typed: String,
    _key: Option<Registration>,
}

pub fn self_test(chord: Chord) -> Result<Findings, super::Error> {
    errand_platform::prepare_main_thread();
    let findings = Arc::<Mutex<Findings>>::default();
    let shared = findings.clone();
    let boot = move || {
        (
            Test {
                chord,
                findings: shared.clone(),
                seen: None,
                typed: String::new(),
                _key: None,
            },
            Task::done(Message::Opened),
        )
    };
    let window = window::Settings {
        size: (420., 280.).into(),
        position: window::Position::Centered,
        level: window::Level::AlwaysOnTop,
        ..Default::default()
    };
    iced::application(boot, Test::update, Test::view)
        .settings(theme::settings())
        .window(window)
        .title("Errand self-test")
        .theme(theme::build(false))
        .run()?;
    let mut findings = std::mem::take(&mut *findings.lock());
    findings.extend(
        findings
            .is_empty()
            .then(|| ("Self-test", Err("its window was closed early".into()))),
    );
    Ok(findings)
}

impl Test {
    fn update(&mut self, message: Message) -> Task<Message> {
        self.seen.as_ref().map(|seen| seen.send(message.clone()));
        match message {
            Message::Opened => {
                let ((seen, heard), chord, findings) =
                    (mpsc::channel(), self.chord, self.findings.clone());
                self.seen = Some(seen.clone());
                stop_key::on_press(move || seen.send(Message::StopKeyPressed).unwrap_or_default());
                let key = worded(Registration::new(chord));
                let registered = key.as_ref().map(drop).map_err(String::clone);
                self._key = key.ok();
                let run = move || *findings.lock() = run(&heard, chord, registered);
                Task::perform(async { tokio::task::spawn_blocking(run).await }, |_| {
                    Message::Finished
                })
            }
            Message::Clicked => iced::widget::operation::focus("sample"),
            Message::Typed(typed) => {
                self.typed = typed;
                Task::none()
            }
            Message::StopKeyPressed => Task::none(),
            Message::Finished => iced::exit(),
        }
    }

    fn view(&self) -> Element<'_, Message> {
        let square = container(space())
            .width(80)
            .height(80)
            .style(|_| container::background(iced::Color::from_rgb8(MARK[0], MARK[1], MARK[2])));
        let sample = field("", &self.typed).id("sample").on_input(Message::Typed);
        let parts = column![
            prose("Leave the mouse and keyboard alone for a moment."),
            mouse_area(square).on_release(Message::Clicked),
            sample
        ];
        container(parts.spacing(16).align_x(Center))
            .padding(24)
            .center(Fill)
            .into()
    }
}

fn run(heard: &mpsc::Receiver<Message>, chord: Chord, registered: Result<(), String>) -> Findings {
    let post = |events: Vec<Event>, awaited: Message, failure: &str| {
        let mut poster = worded(Poster::new())?;
        worded(
            events
                .iter()
                .try_for_each(|event| poster.prepare(event).and_then(|()| poster.post(event))),
        )?;
        std::iter::from_fn(|| heard.recv_timeout(PATIENCE).ok())
            .find(|message| *message == awaited)
            .map(|_| "works".to_owned())
            .ok_or(failure.to_owned())
    };
    let started = Instant::now();
    let square = std::iter::repeat_with(find_square)
        .find(|found| found.is_ok() || started.elapsed() > 3 * PATIENCE)
        .unwrap_or_else(find_square);
    // Each part needs the one before it, so that no input goes to another app.
    let click = square
        .clone()
        .map_err(|_| "not tried".into())
        .and_then(|at| {
            post(
                plan::click(at, Button::Left, 1, &[]),
                Message::Clicked,
                "the click did not arrive",
            )
        });
    std::thread::sleep(Duration::from_millis(400));
    let has_focus = Windows::new()
        .and_then(|windows| windows.focused())
        .is_ok_and(|front| front.is_some_and(|front| front.pid == Some(std::process::id())));
    let ready = if click.is_ok() && has_focus {
        Ok(())
    } else {
        Err("not tried, since the window did not get the focus".to_owned())
    };
    let typing = ready.clone().and_then(|()| {
        post(
            plan::typing(SAMPLE)
                .flat_map(|(events, _)| events)
                .collect(),
            Message::Typed(SAMPLE.into()),
            "the text did not arrive whole",
        )
    });
    let shortcut = registered
        .and(ready)
        .and_then(|()| worded(chord.key_names().parse()));
    let key = shortcut.and_then(|shortcut| {
        post(
            plan::press(&shortcut),
            Message::StopKeyPressed,
            "it was pressed, and not noticed",
        )
    });
    vec![
        ("Capture", square.map(|_| "works".into())),
        ("Click", click),
        ("Typing", typing),
        ("Stop key", key.map(|works| format!("{chord} {works}"))),
    ]
}

fn find_square() -> Result<Point, String> {
    let screen::Capture { image, bounds, .. } = worded(screen::capture(1))?;
    let own: Vec<_> = worded(Windows::new().and_then(|windows| windows.on_screen()))?
        .into_iter()
        .filter(|window| window.pid == Some(std::process::id()))
        .collect();
    let on_desktop = |x: u32, y: u32| Point {
        x: bounds.x + x as i32 * bounds.width / image.width() as i32,
        y: bounds.y + y as i32 * bounds.height / image.height() as i32,
    };
    // A display's colour profile shifts the values a good deal.
    let is_mark = |pixel: &image::Rgba<u8>| {
        pixel
            .0
            .iter()
            .zip(MARK)
            .all(|(seen, drawn)| seen.abs_diff(drawn) < 70)
    };
    let marked = image
        .enumerate_pixels()
        .filter(|(_, _, pixel)| is_mark(pixel))
        .map(|(x, y, _)| on_desktop(x, y));
    let marked: Vec<_> = marked
        .filter(|point| own.iter().any(|window| window.bounds.contains(*point)))
        .collect();
    let (first, last) = marked
        .first()
        .zip(marked.last())
        .ok_or("the picture of the main display does not show the test's window")?;
    Ok(Point {
        x: (first.x + last.x) / 2,
        y: (first.y + last.y) / 2,
    })
}
