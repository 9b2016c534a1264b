use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Agent, Client, Home, Process, Reply, pause, until, wait_until};

/// The colour of the main button in the light theme.
const ACCENT: [u8; 3] = [0x4f, 0x5b, 0xd5];

/// An X server with a window manager and a session bus.
pub struct Screen {
    pub environment: Vec<(String, String)>,
    /// In the order of their ending.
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
        let mut environment: Vec<_> = ["HOME", "XDG_RUNTIME_DIR"]
            .map(|name| (name.to_owned(), home.path().to_str().unwrap().to_owned()))
            .into();
        environment.extend(
            [
                ("LC_ALL", "C.UTF-8"),
                ("ICED_BACKEND", "tiny-skia"),
                ("GSETTINGS_BACKEND", "memory"),
                ("GSK_RENDERER", "cairo"),
            ]
            .map(|(name, value)| (name.into(), value.into())),
        );
        let mut screen = Self {
            environment,
            processes: Vec::new(),
            _home: home,
        };
        let display = screen.start_and_read(
            "Xvfb",
            &[
                "-displayfd",
                "1",
                "-noreset",
                "-screen",
                "0",
                &format!("{size}x24"),
            ],
        );
        screen
            .environment
            .push(("DISPLAY".into(), format!(":{display}")));
        let bus =
            screen.start_and_read("dbus-daemon", &["--session", "--nofork", "--print-address"]);
        screen
            .environment
            .push(("DBUS_SESSION_BUS_ADDRESS".into(), bus));
        screen.processes.insert(0, screen.start("openbox", &[]));
        wait_until("the window manager runs", || {
            !screen.xdotool("get_num_desktops").is_empty()
        });
        screen
    }

    fn start_and_read(&mut self, program: &str, arguments: &[&str]) -> String {
        let mut process = Process(
            self.command(program, arguments)
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let line = BufReader::new(process.0.stdout.as_mut().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        self.processes.insert(0, process);
        line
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

    pub fn feed(&self, program: &str, arguments: &[&str], input: &str) -> Process {
        let mut process = Process(
            self.command(program, arguments)
                .stdin(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        process
            .0
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        process
    }

    pub fn output(&self, program: &str, arguments: &[&str]) -> Vec<u8> {
        self.command(program, arguments)
            .stdout(Stdio::piped())
            .output()
            .unwrap_or_else(|cause| panic!("{program}: {cause}"))
            .stdout
    }

    pub fn xdotool(&self, words: &str) -> String {
        String::from_utf8(self.output("xdotool", &words.split(' ').collect::<Vec<_>>()))
            .unwrap()
            .trim()
            .into()
    }

    /// `title` is a pattern without spaces.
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
        image::load_from_memory(
            &self.output("import", &["-window", "root", "-quality", "10", "png24:-"]),
        )
        .unwrap()
        .into_rgb8()
    }

    /// The middle of the first patch of this colour, from the top, that is larger than a line or a letter.
    pub fn patch(&self, colour: [u8; 3]) -> Option<(u32, u32)> {
        let picture = self.picture();
        let is = |x, y| {
            picture.get_pixel_checked(x, y).is_some_and(|pixel| {
                pixel
                    .0
                    .iter()
                    .zip(colour)
                    .all(|(seen, wanted)| seen.abs_diff(wanted) < 4)
            })
        };
        let fills = |x, y| {
            (0..30).all(|across| is(x + across, y) && is(x + across, y + 4))
                && (0..20).all(|down| is(x, y + down))
        };
        picture
            .enumerate_pixels()
            .find(|(x, y, _)| fills(*x, *y))
            .map(|(x, y, _)| (x + 15, y + 12))
    }

    /// Tabs to each field in turn. The focus moves a frame after the key, and an unoptimised frame is slow.
    pub fn fill_in(&self, values: &[&str]) {
        for value in values {
            self.xdotool(&format!("key Tab sleep 2 type {value}"));
            pause(1_000);
        }
    }

    pub fn click(&self, (x, y): (u32, u32)) {
        self.xdotool(&format!("mousemove {x} {y} sleep 0.2 click 1"));
    }
}

impl Drop for App {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let name = std::thread::current()
                .name()
                .unwrap_or_default()
                .replace(':', "-");
            self.screen.output(
                "import",
                &[
                    "-window",
                    "root",
                    &format!("{}/{name}.png", env!("CARGO_TARGET_TMPDIR")),
                ],
            );
        }
    }
}

impl App {
    pub fn new(settings: &str) -> Self {
        Self::on(Screen::new("1440x900"), settings)
    }

    pub fn on(screen: Screen, settings: &str) -> Self {
        let mut home = Home::new(&format!(
            "general.theme = 'light'\n{settings}{}",
            if settings.contains("notifications") {
                ""
            } else {
                "\ngeneral.notifications = false"
            }
        ));
        home.environment.clone_from(&screen.environment);
        home.start(&[]);
        screen.xdotool(&format!("windowmove {} 0 0", screen.focus("^Errand$")));
        Self {
            agent: home.agent(Client::default()),
            home,
            screen,
        }
    }

    /// Presses Ctrl+Return once the card has been there long enough to be read.
    pub fn press_main_button(&self) {
        self.screen.focus("^Errand$");
        until("a card shows", || self.screen.patch(ACCENT));
        pause(600);
        self.screen.xdotool("key ctrl+Return");
    }

    /// Clicks the topmost main button.
    pub fn click_main_button(&self) {
        self.screen
            .click(until("a main button shows", || self.screen.patch(ACCENT)));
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

    pub fn act(&self, steps: Value) -> Reply {
        self.agent.call("computer_act", json!({"steps": steps}))
    }
}
