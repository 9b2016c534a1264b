//! A display of its own for each test, and Errand's app on it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;
use x11rb::rust_connection::RustConnection;

use crate::support::{Agent, Client, Home, Process, Reply, pause, until, wait_until};

/// The colour of the main button in the light theme.
const ACCENT: [u8; 3] = [0x4f, 0x5b, 0xd5];
/// The pattern for the title of the pill that shows while an agent uses the computer.
const PILL: &str = "^Agent.at.work$";

/// An X server with a window manager and a session bus.
pub struct Screen {
    pub environment: Vec<(String, String)>,
    /// They are dropped in this order, so the last to start comes first.
    processes: Vec<Process>,
    _home: TempDir,
}

/// Errand's window on a screen, and an agent. A failed test leaves a picture of the screen in `target/tmp`.
pub struct App {
    pub agent: Agent,
    pub home: Home,
    pub screen: Screen,
}

impl Screen {
    pub fn new(size: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().to_str().unwrap().to_owned();
        let mut screen = Self {
            environment: Vec::new(),
            processes: Vec::new(),
            _home: home,
        };
        screen.set_variable("HOME", &folder);
        screen.set_variable("XDG_RUNTIME_DIR", &folder);
        screen.set_variable("LC_ALL", "C.UTF-8");
        screen.set_variable("ICED_BACKEND", "tiny-skia");
        screen.set_variable("GSETTINGS_BACKEND", "memory");
        screen.set_variable("GSK_RENDERER", "cairo");
        screen.set_variable("SAL_USE_VCLPLUGIN", "gtk3");

        let geometry = format!("{size}x24");
        let arguments = ["-displayfd", "1", "-noreset", "-screen", "0", &geometry];
        let display = screen.start_and_read("Xvfb", &arguments);
        screen.set_variable("DISPLAY", &format!(":{display}"));
        let bus =
            screen.start_and_read("dbus-daemon", &["--session", "--nofork", "--print-address"]);
        screen.set_variable("DBUS_SESSION_BUS_ADDRESS", &bus);
        screen.processes.insert(0, screen.start("openbox", &[]));
        wait_until("the window manager runs", || {
            !screen.xdotool("get_num_desktops").is_empty()
        });
        screen
    }

    pub fn set_variable(&mut self, name: &str, value: &str) {
        self.environment.push((name.into(), value.into()));
    }

    /// Starts a server, and gives the first line that it prints.
    fn start_and_read(&mut self, program: &str, arguments: &[&str]) -> String {
        let mut command = self.command(program, arguments);
        let mut process = Process(command.stdout(Stdio::piped()).spawn().unwrap());
        let output = BufReader::new(process.0.stdout.as_mut().unwrap());
        let line = output.lines().next().unwrap().unwrap();
        self.processes.insert(0, process);
        line
    }

    pub fn variable(&self, wanted: &str) -> &str {
        let mut variables = self.environment.iter();
        &variables.find(|(name, _)| name == wanted).unwrap().1
    }

    pub fn connect(&self) -> RustConnection {
        let (connection, _) = x11rb::connect(Some(self.variable("DISPLAY"))).unwrap();
        connection
    }

    /// A data folder whose processes run on this screen.
    pub fn home(&self, settings: &str) -> Home {
        let mut home = Home::new(settings);
        home.environment.clone_from(&self.environment);
        home
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        for variable in [
            "WAYLAND_DISPLAY",
            "XDG_DATA_HOME",
            "XDG_CONFIG_HOME",
            "AT_SPI_BUS_ADDRESS",
            "NO_AT_BRIDGE",
            "GNOME_KEYRING_CONTROL",
        ] {
            command.env_remove(variable);
        }
        command
            .args(arguments)
            .envs(self.environment.clone())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command
    }

    pub fn start(&self, program: &str, arguments: &[&str]) -> Process {
        Process(
            self.command(program, arguments)
                .spawn()
                .unwrap_or_else(|cause| panic!("{program}: {cause}")),
        )
    }

    pub fn start_with_input(&self, program: &str, arguments: &[&str], input: &str) -> Process {
        let mut command = self.command(program, arguments);
        let mut process = Process(command.stdin(Stdio::piped()).spawn().unwrap());
        let mut stdin = process.0.stdin.take().unwrap();
        stdin.write_all(input.as_bytes()).unwrap();
        process
    }

    pub fn output(&self, program: &str, arguments: &[&str]) -> Vec<u8> {
        self.command(program, arguments)
            .stdout(Stdio::piped())
            .output()
            .unwrap_or_else(|cause| panic!("{program}: {cause}"))
            .stdout
    }

    pub fn text_output(&self, program: &str, arguments: &[&str]) -> String {
        String::from_utf8_lossy(&self.output(program, arguments)).into_owned()
    }

    pub fn xdotool(&self, words: &str) -> String {
        let arguments: Vec<_> = words.split(' ').collect();
        self.text_output("xdotool", &arguments).trim().into()
    }

    pub fn shows_pill(&self) -> bool {
        self.pill().is_some()
    }

    pub fn pill(&self) -> Option<String> {
        self.find(PILL)
    }

    /// Gives the id of a visible window. `title` is a pattern without spaces.
    pub fn find(&self, title: &str) -> Option<String> {
        self.xdotool(&format!("search --onlyvisible --name {title}"))
            .lines()
            .next()
            .map(String::from)
    }

    /// Waits for the window, and gives it the keyboard.
    pub fn focus(&self, title: &str) -> String {
        until(title, || {
            // Openbox can miss a window that comes as it starts, until some other event wakes it.
            self.xdotool("set_desktop 0");
            let window = self.find(title)?;
            self.xdotool(&format!("windowactivate {window}"));
            (self.xdotool("getactivewindow") == window).then_some(window)
        })
    }

    pub fn picture(&self) -> image::RgbImage {
        let png = self.output("import", &["-window", "root", "-quality", "10", "png24:-"]);
        image::load_from_memory(&png).unwrap().into_rgb8()
    }

    /// A point inside the topmost patch of this colour that is larger than a line or a letter.
    pub fn patch(&self, colour: [u8; 3]) -> Option<(u32, u32)> {
        let picture = self.picture();
        let matches = |x, y| has_colour(&picture, (x, y), colour, 4);
        let starts_patch = |x, y| {
            (0..30).all(|across| matches(x + across, y) && matches(x + across, y + 4))
                && (0..20).all(|down| matches(x, y + down))
        };
        let (x, y, _) = picture
            .enumerate_pixels()
            .find(|(x, y, _)| starts_patch(*x, *y))?;
        Some((x + 15, y + 12))
    }

    /// Types into the field that has the focus, and into those after it.
    pub fn fill_in(&self, values: &[&str]) {
        self.xdotool(&format!("type {}", values.join("\t")));
    }

    pub fn click(&self, (x, y): (u32, u32)) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.2 click 1"));
    }
}

/// Whether each channel of the pixel differs from the colour's by less than `tolerance`.
pub fn has_colour(
    picture: &image::RgbImage,
    (x, y): (u32, u32),
    colour: [u8; 3],
    tolerance: u8,
) -> bool {
    let Some(pixel) = picture.get_pixel_checked(x, y) else {
        return false;
    };
    (0..3).all(|channel| pixel[channel].abs_diff(colour[channel]) < tolerance)
}

impl Drop for App {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let thread = std::thread::current();
            let test = thread.name().unwrap_or_default().replace(':', "-");
            let file = format!("{}/{test}.png", env!("CARGO_TARGET_TMPDIR"));
            self.screen.output("import", &["-window", "root", &file]);
        }
    }
}

impl App {
    pub fn new(settings: &str) -> Self {
        Self::on(Screen::new("1440x900"), settings)
    }

    pub fn on(screen: Screen, settings: &str) -> Self {
        let settings =
            format!("general.theme = 'light'\n{settings}\ngeneral.notifications = false");
        let home = screen.home(&settings);
        home.start(&[]);
        let window = screen.focus("^Errand$");
        screen.xdotool(&format!("windowmove {window} 0 0"));
        Self {
            agent: home.agent(Client::default()),
            home,
            screen,
        }
    }

    /// Presses Ctrl+Return once the card has been there long enough to be read.
    pub fn press_main_button(&self) {
        self.wait_for_a_card();
        self.screen.xdotool("key ctrl+Return");
    }

    pub fn wait_for_a_card(&self) {
        self.screen.focus("^Errand$");
        until("a card shows", || self.screen.patch(ACCENT));
        pause(600);
    }

    /// Such a field has a thin edge in the accent's colour, with white inside it.
    pub fn wait_for_a_focused_field(&self) {
        wait_until("a field has the focus", || {
            let picture = self.screen.picture();
            let is_blue = |x, y| {
                picture
                    .get_pixel_checked(x, y)
                    .is_some_and(|pixel| pixel[2].saturating_sub(pixel[0]) > 50)
            };
            let is_white = |x, y| has_colour(&picture, (x, y), [255; 3], 2);
            let is_edge =
                |x, y| (0..100).all(|across| is_blue(x + across, y) && is_white(x + across, y + 2));
            picture.enumerate_pixels().any(|(x, y, _)| is_edge(x, y))
        });
        // Its card takes no answer before it has been there long enough to be read.
        pause(600);
    }

    /// Clicks the topmost main button.
    pub fn click_main_button(&self) {
        let button = until("a main button shows", || self.screen.patch(ACCENT));
        self.screen.click(button);
    }

    pub fn wait(&self) -> Reply {
        self.agent.call("wait_for_person", json!({}))
    }

    pub fn allow_computer(&self) {
        self.agent
            .call("computer_look", json!({}))
            .fails("Waiting for the person:");
        self.press_main_button();
        self.wait().says("allowed computer use");
    }

    /// Looks without a picture until the reply has these words.
    pub fn outline_with(&self, words: &str) -> Reply {
        until(words, || {
            let reply = self.agent.call("computer_look", json!({"picture": false}));
            reply.text.contains(words).then_some(reply)
        })
    }

    pub fn act(&self, steps: Value) -> Reply {
        self.agent.call("computer_act", json!({"steps": steps}))
    }
}

/// Runs a test again in a process of its own, which has a screen, a keychain and a home folder. It
/// says whether this is that process.
pub fn is_on_own_desktop(test: &str) -> bool {
    if std::env::var_os("TEST_HAS_DESKTOP").is_some() {
        return true;
    }
    let screen = Screen::new("1280x800");
    let keyring = ["--foreground", "--unlock", "--components=secrets"];
    let _keyring = screen.start_with_input("gnome-keyring-daemon", &keyring, "keyring");
    let program = std::env::current_exe().unwrap();
    let mut again = screen.command(
        program.to_str().unwrap(),
        &["--include-ignored", "--exact", test],
    );
    again.env("TEST_HAS_DESKTOP", "1").stdout(Stdio::piped());
    let report = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(report.contains("ok. 1 passed"), "{report}");
    false
}
