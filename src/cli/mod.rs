//! The command line: its arguments, and which module carries out each command.

mod call;
mod connect;
mod control;
mod doctor;
mod error;
mod exchange;
mod hub_process;
mod pair;
mod run;
mod settings;
mod terminal;
mod web;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::error::{Error, Result};
use self::terminal::{confirm, is_interactive, printable, say, say_aside};
use crate::mcp;
use crate::outcome::Outcome;
use crate::read::parser;
use crate::store::Home;

const EXIT_NOTHING_FOUND: u8 = 3;
const EXIT_WAITING: u8 = 4;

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
    /// Print a page's main content or a document's text. Exits with 3 if there is none, and 1 if it was not retrieved
    Read(web::Read),
    /// Call any tool, in a session that lasts between commands. Exits with 1 on a failure, and 4 while waiting for the person
    Call(call::Call),
    /// Run a routine, and print how it ended and what it read. Exits with 1 on a failure, and 4 while waiting for the person
    Run(run::Run),
    #[command(name = parser::COMMAND, hide = true)]
    Parse,
    /// Stop every agent until you let it go on, and take back all that they were allowed
    Stop,
    /// Let stopped agents go on where Errand has no window; on an interactive terminal only
    Resume,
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

pub fn main() -> ExitCode {
    errand_platform::process::run_if_helper();
    let error = match run(Arguments::parse()) {
        Ok(()) => return ExitCode::SUCCESS,
        // A reader such as `head` has had all that it wants.
        Err(Error::Io(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => {
            return ExitCode::SUCCESS;
        }
        Err(Error::Reported(Outcome::Waiting { .. })) => return ExitCode::from(EXIT_WAITING),
        Err(Error::Reported(_)) => return ExitCode::FAILURE,
        Err(error) => error,
    };
    let _ = say_aside(&error.to_string());
    match error {
        Error::NothingFound => ExitCode::from(EXIT_NOTHING_FOUND),
        _ => ExitCode::FAILURE,
    }
}

fn run(arguments: Arguments) -> Result<()> {
    if matches!(arguments.command, None | Some(Command::Doctor { .. })) {
        errand_platform::process::act_as_the_app();
    }
    let Some(command) = arguments.command else {
        return hub_process::with_window(Home::open()?, arguments.background);
    };
    match command {
        Command::Serve { until_idle } => hub_process::without_window(Home::open()?, until_idle),
        Command::Mcp => block_on(async { Ok(mcp::serve_stdio(Home::open()?).await?) }),
        Command::Search(search) => block_on(web::search(&Home::open()?, search)),
        Command::Read(read) => block_on(web::read(&Home::open()?, read)),
        Command::Call(call) => block_on(call::run(&Home::open()?, call)),
        Command::Run(routine) => block_on(run::run(&Home::open()?, routine)),
        Command::Connect { agent } => block_on(connect::run(agent)),
        Command::Pair => block_on(pair::run(&Home::open()?)),
        Command::Completions { shell } => print_completions(shell),
        Command::Parse => Ok(parser::serve()?),
        Command::Stop => block_on(control::stop(&Home::open()?)),
        Command::Resume => block_on(control::resume(&Home::open()?)),
        Command::Quit => block_on(control::quit(&Home::open()?)),
        Command::Settings { command } => settings::run(&Home::open()?, command),
        Command::Doctor { self_test } => doctor::run(&Home::open()?, self_test),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics on a closed pipe, so it writes to memory first.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "errand", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(work);
    // A read of stdin cannot be interrupted, so the runtime is not waited for.
    runtime.shutdown_background();
    result
}
