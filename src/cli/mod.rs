//! The command line.

mod connect;
mod doctor;
mod hub_process;
mod pair;
mod settings;
mod web;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::{CommandFactory, Parser, Subcommand};

use crate::mcp::{self, Link};
use crate::read::pdf;
use crate::store::{Home, home, settings_file};
use crate::{hub, ui};

const QUIT_DEADLINE: Duration = Duration::from_secs(15);

/// Gives any AI agent web search, a real browser and the computer, and keeps you in charge. With no command, opens the app.
#[derive(Parser)]
#[command(
    version,
    after_help = "ERRAND_HOME names a folder for all of Errand's data, in place of the system's usual one."
)]
struct Arguments {
    /// Start in the tray, with the window closed
    #[arg(long)]
    background: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Serve one agent over MCP on stdio; starts Errand if it is not running
    Mcp,
    /// Run without a window, and so without computer use
    Serve {
        /// End soon after the last agent has gone
        #[arg(long)]
        until_idle: bool,
    },
    /// Register Errand with an agent; with none, print the JSON for any other MCP client
    Connect {
        /// claude, codex, gemini or opencode
        agent: Option<String>,
    },
    /// Print the code that pairs a phone; on an interactive terminal only
    Pair,
    /// Print completions for a shell
    Completions {
        /// The shell to complete for
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Search the web. Exits with 0 for results, 3 for none, and 1 if no provider answered
    Search(web::Search),
    /// Print a page's main content or a PDF's text. Exits with 3 if there is none, and 1 if it was not retrieved
    Read(web::Read),
    #[command(name = pdf::COMMAND, hide = true)]
    ParsePdf,
    /// End what every agent is doing, and take back all that they were allowed
    Stop,
    /// End Errand
    Quit,
    /// Show or change settings
    Settings {
        #[command(subcommand)]
        command: Option<settings::Command>,
    },
    /// Say what works on this computer, and how to mend what does not
    Doctor {
        /// Really capture, click, type and press the stop key, in a window of its own
        #[arg(long)]
        self_test: bool,
    },
}

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error(
        "There is no display to open a window on. Run `errand serve` for Errand without one; `errand mcp` does so by itself."
    )]
    NoDisplay,
    #[error("Errand is running already, in {0}. `errand quit` ends it.")]
    Running(std::path::PathBuf),
    #[error(
        "Errand cannot listen on {0}: {1}. If that path is long, set ERRAND_HOME to a shorter one."
    )]
    Socket(std::path::PathBuf, io::Error),
    #[error("Errand was asked to quit, and has not ended yet.")]
    StillRunning,
    #[error("Nothing was found.")]
    NothingFound,
    #[error("{0}")]
    Tool(String),
    #[error("There is no provider \"{0}\". `errand settings get search.order` lists them.")]
    UnknownProvider(String),
    #[error(
        "There is no agent \"{0}\". Name claude, codex, gemini or opencode, or none for the JSON."
    )]
    UnknownAgent(String),
    #[error("A phone is paired by the person, so this runs only on an interactive terminal.")]
    NotInteractive,
    #[error("Errand is not running. Start it with `errand` or `errand serve`.")]
    NotRunning,
    #[error(transparent)]
    Connect(#[from] crate::agent::connect::Error),
    #[error("No key was given, so nothing was changed. --remove removes the saved one.")]
    NoKey,
    #[error("Nothing was changed.")]
    NotConfirmed,
    #[error("Not everything works; see above.")]
    Unwell,
    #[error("The window could not be opened: {0}. `errand serve` runs Errand without one.")]
    Window(#[from] ui::Error),
    #[error(transparent)]
    Home(#[from] home::Error),
    #[error(transparent)]
    Settings(#[from] settings_file::Error),
    #[error(transparent)]
    Hub(#[from] hub::Error),
    #[error(transparent)]
    Link(#[from] mcp::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

type Result<T> = std::result::Result<T, Error>;

pub fn main() -> ExitCode {
    errand_platform::process::run_if_helper();
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Error::Io(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "{error}");
            if matches!(error, Error::NothingFound) {
                ExitCode::from(3)
            } else {
                ExitCode::FAILURE
            }
        }
    }
}

fn run(
    Arguments {
        background,
        command,
    }: Arguments,
) -> Result<()> {
    let home = Home::open;
    match command {
        None => hub_process::with_window(home()?, background),
        Some(Command::Serve { until_idle }) => hub_process::without_window(home()?, until_idle),
        Some(Command::Mcp) => block_on(async { Ok(mcp::serve_stdio(home()?).await?) }),
        Some(Command::Search(search)) => block_on(web::search(&home()?, search)),
        Some(Command::Read(read)) => block_on(web::read(&home()?, read)),
        Some(Command::Connect { agent }) => block_on(connect::run(agent)),
        Some(Command::Pair) => block_on(pair::run(&home()?)),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "errand", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
        Some(Command::ParsePdf) => Ok(pdf::serve()?),
        Some(Command::Stop) => block_on(command_hub(&home()?, mcp::Command::Stop, "Stopped.")),
        Some(Command::Quit) => block_on(command_hub(
            &home()?,
            mcp::Command::Quit,
            "Errand has ended.",
        )),
        Some(Command::Settings { command }) => settings::run(&home()?, command),
        Some(Command::Doctor { self_test }) => doctor::run(&home()?, self_test),
    }
}

fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(work);
    // A read of stdin cannot be interrupted.
    runtime.shutdown_background();
    outcome
}

async fn command_hub(home: &Home, command: mcp::Command, done: &str) -> Result<()> {
    let Some(link) = Link::connect(home).await else {
        return say("Errand is not running.");
    };
    let (quits, asked) = (matches!(command, mcp::Command::Quit), Instant::now());
    match link.command(command).await {
        Err(mcp::Error::Lost) if quits => {}
        outcome => outcome?,
    }
    while quits
        && home.lock()?.is_none()
        && Link::connect(home)
            .await
            .is_none_or(|_| asked.elapsed() < Duration::from_secs(1))
    {
        if asked.elapsed() > QUIT_DEADLINE {
            return Err(Error::StillRunning);
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    say(done)
}

fn say(line: &str) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn confirm(question: &str) -> Result<bool> {
    write!(io::stderr(), "{question} [y/N] ")?;
    Ok(["y", "yes"].contains(
        &&*io::stdin()
            .lines()
            .next()
            .transpose()?
            .unwrap_or_default()
            .trim()
            .to_lowercase(),
    ))
}
