//! Measures the real window by reading its pixels back from the X server.

use std::time::{Duration, Instant};

use errand::hub::{BrowserId, now};
use errand::outcome::Outcome;
use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};
use x11rb::rust_connection::RustConnection;

use crate::figures::{median, milliseconds_since};
use crate::screen::{App, Screen};
use crate::support::{Inside, RUNTIME, Site, pause, until, wait_until};

const SPAN: Duration = Duration::from_secs(10);
/// Sixteen stripes show the time in milliseconds, over a green band that is there in every frame.
const CLOCK: &str = "<body style=margin:0>
    <canvas id=clock width=16 height=2
      style='width:100vw;height:100vh;display:block;image-rendering:pixelated'></canvas>
    <script>
      const context = clock.getContext('2d');
      function draw() {
        const time = Date.now() % 65536;
        for (let bit = 0; bit < 16; bit++) {
          context.fillStyle = (time >> bit) & 1 ? '#fff' : '#000';
          context.fillRect(bit, 0, 1, 1);
        }
        context.fillStyle = '#0f0';
        context.fillRect(0, 1, 16, 1);
        requestAnimationFrame(draw);
      }
      draw();
    </script>";

/// The window is clicked at these heights to open a session. The sidebar lists the newest first.
const LONG_SESSIONS_ROW: u32 = 264;
const SHORT_SESSIONS_ROW: u32 = 316;
/// A pixel is blue, green, red and a spare byte.
const PIXEL_BYTES: usize = 4;

struct PixelReader(RustConnection);

/// Where the clock's green band begins on the screen. The stripes lie just above it.
struct Band {
    left: usize,
    top: usize,
    width: usize,
}

/// What was seen of the clock during [`SPAN`].
#[derive(Default)]
struct Frames {
    /// How old each frame was when it showed, in milliseconds.
    delays: Vec<f64>,
    /// How often the page was not there at all.
    blanks: usize,
}

/// The milliseconds that a session took to open and to scroll, in each round.
#[derive(Default)]
struct Timings {
    opening: Vec<f64>,
    scrolling: Vec<f64>,
}

impl PixelReader {
    fn read(&self, x: usize, y: usize, width: usize, height: usize) -> Vec<u8> {
        let root = self.0.setup().roots[0].root;
        let request = self.0.get_image(
            ImageFormat::Z_PIXMAP,
            root,
            x as i16,
            y as i16,
            width as u16,
            height as u16,
            u32::MAX,
        );
        request.unwrap().reply().unwrap().data
    }

    /// Times how long the middle of the window takes to change after this command of xdotool's.
    fn milliseconds_to_change(&self, screen: &Screen, command: &str) -> f64 {
        let middle = || self.read(400, 300, 500, 100);
        let started = Instant::now();
        let before = middle();
        screen.xdotool(command);
        while middle() == before {
            assert!(started.elapsed() < SPAN, "nothing changed");
            pause(1);
        }
        milliseconds_since(started)
    }

    fn find_band(&self) -> Band {
        let top = until("the page shows", || {
            self.read(700, 0, 1, 900)
                .chunks(PIXEL_BYTES)
                .position(is_green)
        });
        let row = self.read(0, top + 6, 1_440, 1);
        let pixels = || row.chunks(PIXEL_BYTES);
        Band {
            left: pixels().position(is_green).unwrap(),
            top,
            width: pixels().filter(|pixel| is_green(pixel)).count(),
        }
    }

    fn watch_clock(&self, band: &Band) -> Frames {
        let mut frames = Frames::default();
        let mut last_time = 0;
        let started = Instant::now();
        while started.elapsed() < SPAN {
            // The first of these 16 rows crosses the stripes, and the last lies in the band.
            let rows = self.read(band.left, band.top - 8, band.width, 16);
            let pixel = |x: usize, y: usize| &rows[(y * band.width + x) * PIXEL_BYTES..];
            let mut time = 0;
            for bit in 0..16 {
                let middle_of_stripe = (2 * bit + 1) * band.width / 32;
                let is_white = pixel(middle_of_stripe, 0)[1] > 128;
                time |= i64::from(is_white) << bit;
            }
            if !is_green(pixel(band.width / 2, 15)) {
                frames.blanks += 1;
            }
            if time != last_time {
                frames.delays.push((now() - time).rem_euclid(65_536) as f64);
                last_time = time;
            }
            pause(4);
        }
        frames
    }
}

fn is_green(pixel: &[u8]) -> bool {
    pixel[0] < 60 && pixel[1] > 200 && pixel[2] < 60
}

fn screen_with(backend: &str) -> Screen {
    let mut screen = Screen::new("1440x900");
    screen.set_variable("ICED_BACKEND", backend);
    screen
}

/// The hundredths of a second that a process has run for, in user and in kernel mode.
fn ticks_of(process: u32) -> f64 {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let times = stat.split(' ').skip(13).take(2);
    times.map(|ticks| ticks.parse::<f64>().unwrap()).sum()
}

/// Gives the load in percent of a core.
fn load_of(process: u32) -> f64 {
    let before = ticks_of(process);
    std::thread::sleep(SPAN);
    (ticks_of(process) - before) / SPAN.as_secs_f64()
}

/// Frames a second for a client that acknowledges each at once and decodes none.
fn bare_rate(site: &Site) -> f64 {
    let inside = Inside::new(&site.allowed());
    let session = inside.session("agent");
    inside.call(session, "browser_open", json!({"url": site.url("/")}));
    let browser = BrowserId::main(session);
    RUNTIME.block_on(async {
        let mut viewer = inside.hub.running(&browser).unwrap().watch(1_920);
        let started = Instant::now();
        let mut frames = 0.;
        while started.elapsed() < SPAN && viewer.next().await.is_some() {
            frames += 1.;
        }
        frames / SPAN.as_secs_f64()
    })
}

/// Says whether the live view and the idle window meet their targets.
pub fn live_view(backend: &str) -> bool {
    let site = Site::of(&[("/", CLOCK)]);
    let bare = bare_rate(&site);
    let app = App::on(screen_with(backend), &site.allowed());
    let reader = PixelReader(app.screen.connect());
    pause(3_000);
    let idle = load_of(app.home.hub_id());

    app.agent.open(&site.url("/"));
    app.agent
        .call("browser_handover", json!({"reason": "Watch."}));
    app.press_main_button();
    pause(2_000);
    let Frames { delays, blanks } = reader.watch_clock(&reader.find_band());

    app.screen.xdotool("key alt+F4");
    wait_until("the window closes", || {
        app.screen.find("^Errand$").is_none()
    });
    pause(1_000);
    let hidden = load_of(app.home.hub_id());

    let rate = delays.len() as f64 / SPAN.as_secs_f64();
    let wanted = (0.8 * bare).min(20.);
    let third = delays.len() / 3;
    let early = median(&delays[..third]);
    let late = median(&delays[2 * third..]);
    println!(
        "live view: {rate:.1} frames a second, {:.2} of a bare client's {bare:.1} \
         (at least {wanted:.1}); {blanks} blank looks (none)",
        rate / bare
    );
    println!("delay: {early:.0} ms at first, {late:.0} ms at the end (at most 1.5 times)");
    println!("idle: {idle:.1}% of a core; hidden over the animated page: {hidden:.1}% (under 1)");
    rate >= wanted && blanks == 0 && late <= 1.5 * early && idle < 1. && hidden < 1.
}

fn record_session(inside: &Inside, steps: usize) {
    let hub = &inside.hub;
    let session = inside.session("agent");
    for number in 0..steps {
        let tool = ["web_read", "web_search"][number % 2];
        let step = hub.begin_step(session, tool, "").unwrap();
        let line = format!("Step {number} of {steps}: the heron stands in the shallows");
        let line = hub.redact(session, &line);
        let details = hub.redact(session, &"Otters float. ".repeat(400));
        hub.finish_step(step, Outcome::Done, line, details);
    }
}

/// Says whether a session of 2,000 steps opens and scrolls nearly as fast as one of 200.
pub fn long_session(backend: &str) -> bool {
    let screen = screen_with(backend);
    let inside = Inside::at(screen.home("").into());
    record_session(&inside, 200);
    record_session(&inside, 2_000);
    let home = inside.end();
    home.start(&[]);
    let window = screen.focus("^Errand$");
    screen.xdotool(&format!("windowmove {window} 0 0"));

    let reader = PixelReader(screen.connect());
    let measure = |row: u32, timings: &mut Timings| {
        screen.click((100, 110));
        screen.xdotool(&format!("sleep 0.3 mousemove 100 {row} sleep 0.3"));
        let opening = reader.milliseconds_to_change(&screen, "mousedown 1 mouseup 1");
        timings.opening.push(opening);
        screen.xdotool("sleep 0.3 mousemove 1150 600 sleep 0.3");
        let scrolling = reader.milliseconds_to_change(&screen, "mousedown 4 mouseup 4");
        timings.scrolling.push(scrolling);
    };
    let mut long = Timings::default();
    let mut short = Timings::default();
    for _ in 0..11 {
        measure(LONG_SESSIONS_ROW, &mut long);
        measure(SHORT_SESSIONS_ROW, &mut short);
    }
    let opens_in_time = compare("open", &long.opening, &short.opening);
    let scrolls_in_time = compare("scroll", &long.scrolling, &short.scrolling);
    opens_in_time && scrolls_in_time
}

fn compare(action: &str, long: &[f64], short: &[f64]) -> bool {
    let long = median(long);
    let short = median(short);
    println!(
        "2,000 steps {action} in {long:.0} ms, {:.2} of 200 steps' {short:.0} ms (at most 1.25)",
        long / short
    );
    long <= 1.25 * short
}
