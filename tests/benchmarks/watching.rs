//! Measures the real window by reading its pixels back from the X server.

use std::time::{Duration, Instant};

use errand::hub::{BrowserId, now};
use errand::store::history::Status;
use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

use crate::screen::{App, Screen};
use crate::support::{Home, Inside, RUNTIME, Site, pause, until, wait_until};

const SPAN: Duration = Duration::from_secs(10);
/// Sixteen stripes show the time in milliseconds, over a green band that is there in every frame.
const CLOCK: &str = "<body style=margin:0><canvas id=c width=16 height=2 style='width:100vw;height:100vh;display:block;image-rendering:pixelated'></canvas><script>
    const pen = c.getContext('2d');
    (function draw() {
      const time = Date.now() % 65536;
      for (let bit = 0; bit < 16; bit++) { pen.fillStyle = time >> bit & 1 ? '#fff' : '#000'; pen.fillRect(bit, 0, 1, 1) }
      pen.fillStyle = '#0f0'; pen.fillRect(0, 1, 16, 1);
      requestAnimationFrame(draw);
    })()</script>";

struct Eye(RustConnection);

impl Eye {
    fn on(screen: &Screen) -> Self {
        Self(
            x11rb::connect(
                screen
                    .environment
                    .iter()
                    .find(|(name, _)| name == "DISPLAY")
                    .map(|(_, display)| &**display),
            )
            .unwrap()
            .0,
        )
    }

    /// Blue, green, red and a spare byte for each pixel.
    fn see(&self, x: usize, y: usize, width: usize, height: usize) -> Vec<u8> {
        self.0
            .get_image(
                ImageFormat::Z_PIXMAP,
                self.0.setup().roots[0].root,
                x as i16,
                y as i16,
                width as u16,
                height as u16,
                !0,
            )
            .unwrap()
            .reply()
            .unwrap()
            .data
    }

    fn milliseconds_to_change(&self, act: impl FnOnce()) -> f64 {
        let (look, started) = (|| self.see(400, 300, 500, 100), Instant::now());
        let before = look();
        act();
        while look() == before {
            assert!(started.elapsed() < SPAN, "nothing changed");
            pause(1);
        }
        started.elapsed().as_secs_f64() * 1e3
    }
}

fn screen_with(backend: &str) -> Screen {
    let mut screen = Screen::new("1440x900");
    screen
        .environment
        .push(("ICED_BACKEND".into(), backend.into()));
    screen
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// In percent of a core.
fn load_of(process: u32) -> f64 {
    let ticks = || {
        std::fs::read_to_string(format!("/proc/{process}/stat"))
            .unwrap()
            .split(' ')
            .skip(13)
            .take(2)
            .map(|ticks| ticks.parse::<f64>().unwrap())
            .sum::<f64>()
    };
    let before = ticks();
    std::thread::sleep(SPAN);
    (ticks() - before) / SPAN.as_secs_f64()
}

/// Frames a second for a client that acknowledges each at once and decodes none.
fn bare_rate(site: &Site) -> f64 {
    let inside = Inside::new(&site.allowed());
    let session = inside.session("agent");
    inside.call(session, "browser_open", json!({"url": site.url("/")}));
    RUNTIME.block_on(async {
        let (mut viewer, started, mut frames) = (
            inside
                .hub
                .running(&BrowserId {
                    session,
                    name: String::new(),
                })
                .unwrap()
                .watch(1_920),
            Instant::now(),
            0.,
        );
        while started.elapsed() < SPAN && viewer.next().await.is_some() {
            frames += 1.;
        }
        frames / SPAN.as_secs_f64()
    })
}

pub fn live_view(backend: &str) -> bool {
    let site = Site::of(&[("/", CLOCK)]);
    let (bare, app) = (
        bare_rate(&site),
        App::on(screen_with(backend), &site.allowed()),
    );
    let (eye, idle) = (
        Eye::on(&app.screen),
        (pause(3_000), load_of(app.home.hub_id())).1,
    );
    app.agent.open(&site.url("/"));
    app.agent
        .call("browser_handover", json!({"reason": "Watch."}));
    app.press_main_button();
    pause(2_000);
    let is_green = |pixel: &[u8]| pixel[0] < 60 && pixel[1] > 200 && pixel[2] < 60;
    let top = until("the page shows", || {
        eye.see(700, 0, 1, 900).chunks(4).position(is_green)
    });
    let band = eye.see(0, top + 6, 1_440, 1);
    let (left, width) = (
        band.chunks(4).position(is_green).unwrap(),
        band.chunks(4).filter(|pixel| is_green(pixel)).count(),
    );

    let (started, mut last, mut delays, mut blanks) = (Instant::now(), 0, Vec::new(), 0);
    while started.elapsed() < SPAN {
        let seen = eye.see(left, top - 8, width, 16);
        let time = (0..16)
            .map(|bit| i64::from(seen[(2 * bit + 1) * width / 32 * 4 + 1] > 128) << bit)
            .sum();
        blanks += usize::from(!is_green(&seen[(15 * width + width / 2) * 4..]));
        if std::mem::replace(&mut last, time) != time {
            delays.push((now() - time).rem_euclid(65_536) as f64);
        }
        pause(4);
    }
    let (rate, third) = (delays.len() as f64 / SPAN.as_secs_f64(), delays.len() / 3);
    let (early, late, wanted) = (
        median(delays[..third].into()),
        median(delays[2 * third..].into()),
        (0.8 * bare).min(20.),
    );
    app.screen.xdotool("key alt+F4");
    wait_until("the window closes", || {
        app.screen.find("^Errand$").is_none()
    });
    let hidden = (pause(1_000), load_of(app.home.hub_id())).1;
    println!(
        "live view: {rate:.1} frames a second, {:.2} of a bare client's {bare:.1} (at least {wanted:.1}); {blanks} blank looks (none)",
        rate / bare
    );
    println!("delay: {early:.0} ms at first, {late:.0} ms at the end (at most 1.5 times)");
    println!("idle: {idle:.1}% of a core; hidden over the animated page: {hidden:.1}% (under 1)");
    rate >= wanted && blanks == 0 && late <= 1.5 * early && idle < 1. && hidden < 1.
}

pub fn long_session(backend: &str) -> bool {
    let (screen, mut home) = (screen_with(backend), Home::new(""));
    home.environment.clone_from(&screen.environment);
    let inside = Inside::at(home.into());
    for steps in [200, 2_000] {
        let (hub, session) = (&inside.hub, inside.session("agent"));
        for number in 0..steps {
            let (step, line) = (
                hub.begin_step(session, ["web_read", "web_search"][number % 2], "")
                    .unwrap(),
                hub.redact(
                    session,
                    &format!("Step {number} of {steps}: the heron stands in the shallows"),
                ),
            );
            hub.finish_step(
                step,
                Status::Done,
                line,
                hub.redact(session, &"Otters float. ".repeat(400)),
            );
        }
    }
    let home = inside.end();
    home.start(&[]);
    screen.xdotool(&format!("windowmove {} 0 0", screen.focus("^Errand$")));
    let eye = Eye::on(&screen);
    let measure = |row: u32| {
        screen.click((100, 110));
        screen.xdotool(&format!("sleep 0.3 mousemove 100 {row} sleep 0.3"));
        let opening = eye.milliseconds_to_change(|| drop(screen.xdotool("mousedown 1 mouseup 1")));
        screen.xdotool("sleep 0.3 mousemove 1150 600 sleep 0.3");
        [
            opening,
            eye.milliseconds_to_change(|| drop(screen.xdotool("mousedown 4 mouseup 4"))),
        ]
    };
    // The sidebar's rows, newest first.
    let rounds: Vec<_> = (0..11).map(|_| [230, 282].map(measure)).collect();
    let holds = |(place, what): (usize, &str)| {
        let [long, short] = [0, 1]
            .map(|session| median(rounds.iter().map(|round| round[session][place]).collect()));
        println!(
            "2,000 steps {what} in {long:.0} ms, {:.2} of 200 steps' {short:.0} ms (at most 1.25)",
            long / short
        );
        long <= 1.25 * short
    };
    [(0, "open"), (1, "scroll")].map(holds) == [true; 2]
}
