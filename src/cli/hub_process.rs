//! Runs the hub in this process, with a window or without.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::runtime::Runtime;

use super::{Error, Result, say};
use crate::hub::Hub;
use crate::mcp::{Command, Link, OutOfReach, Server};
use crate::store::home::{Home, Lock};
use crate::{agent, phone, tools, ui};

const LOCK_DEADLINE: Duration = Duration::from_secs(15);
/// Converting a page recurses as deep as the page nests.
const STACK_BYTES: usize = 32 << 20;

pub fn without_window(home: Home, until_idle: bool) -> Result<()> {
    let Some(lock) = home.lock()? else {
        // Several bridges may start a hub at once, and all but one lose.
        if until_idle {
            return Ok(());
        }
        return Err(Error::Running(home.path().into()));
    };
    let runtime = runtime()?;
    let (hub, server) = runtime.block_on(start(home, lock))?;
    if !until_idle {
        // Whoever starts the hub by hand should hear at once of a broken settings file.
        hub.settings()?;
        say(&format!(
            "Errand is running without a window, in {}.",
            hub.home.path().display()
        ))?;
    }
    let served = runtime.block_on(serve(hub, server, until_idle));
    runtime.shutdown_background();
    served
}

pub fn with_window(home: Home, background: bool) -> Result<()> {
    if !errand_platform::has_display() {
        return Err(Error::NoDisplay);
    }
    let runtime = runtime()?;
    let Some(lock) = runtime.block_on(lock_or_show(&home, background))? else {
        return Ok(());
    };
    let (hub, server) = runtime.block_on(start(home, lock))?;
    hub.announce_window();
    let serving = runtime.spawn(serve(hub.clone(), server, false));
    let shown = ui::run(hub.clone(), background);

    hub.quitting.cancel();
    let served = runtime.block_on(serving);
    runtime.shutdown_background();
    shown?;
    served.unwrap_or(Ok(()))
}

/// This is `None` if the app runs already. Unless this start is in the background, that app shows
/// its window, and a hub that has none makes way.
async fn lock_or_show(home: &Home, background: bool) -> Result<Option<Lock>> {
    let deadline = Instant::now() + LOCK_DEADLINE;
    while Instant::now() < deadline {
        let lock = home.lock()?;
        if lock.is_some() || background {
            return Ok(lock);
        }
        if let Some(link) = Link::connect(home).await
            && link.command(Command::Show).await.is_ok()
        {
            say("Errand is running already, and now shows its window.")?;
            return Ok(None);
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    Err(Error::Running(home.path().into()))
}

async fn start(home: Home, lock: Lock) -> Result<(Arc<Hub>, Server)> {
    let hub = Hub::open(home, lock)?;
    let server =
        Server::bind(hub.clone()).map_err(|cause| Error::Socket(hub.home.socket(), cause))?;
    log_panics(hub.clone());

    let quitting = hub.quitting.clone();
    tokio::spawn(async move {
        errand_platform::process::asked_to_end().await;
        quitting.cancel();
    });
    Ok((hub, server))
}

/// A panic's message may quote a page, so only its place is logged.
fn log_panics(hub: Arc<Hub>) {
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let place = panic
            .location()
            .map(ToString::to_string)
            .unwrap_or_default();
        hub.log(&format!("Panic at {place}"));
        usual_hook(panic);
    }));
}

async fn serve(hub: Arc<Hub>, server: Server, until_idle: bool) -> Result<()> {
    let program = errand_platform::process::own_program().unwrap_or_else(|_| "errand".into());
    let agents = tokio::spawn(agent::host(hub.clone(), program));
    tokio::spawn(tools::routine::host(hub.clone()));
    let phones = phone::serve(hub.clone());
    tokio::spawn(hub.quitting.clone().run_until_cancelled_owned(phones));

    let served = server.run(until_idle).await;

    hub.quitting.cancel();
    let _ = agents.await;
    hub.close().await;
    served.map_err(|OutOfReach| Error::OutOfReach(hub.home.path().into()))
}

fn runtime() -> Result<Runtime> {
    Ok(tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .thread_stack_size(STACK_BYTES)
        .enable_all()
        .build()?)
}
