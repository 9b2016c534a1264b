//! The stop key under Wayland, where no program can grab a key. The desktop holds it for Errand,
//! through the GlobalShortcuts portal, and may first ask the person.

use std::pin::pin;
use std::{fs, io};

use ashpd::desktop::global_shortcuts::{GlobalShortcuts, NewShortcut, Shortcut};
use ashpd::desktop::{ResponseError, Session};
use etcetera::BaseStrategy;
use futures::channel::oneshot;
use futures::{StreamExt, future, stream};

/// The portal takes only an id of this form, and only if a desktop entry has it as its name.
const APP_ID: &str = "app.errand.Errand";

/// The desktop lets go of the key when this is dropped.
pub struct Binding {
    _held: oneshot::Sender<()>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it was not allowed in the desktop's dialog")]
    Declined,
    #[error("the desktop's shortcut settings give it no key")]
    NoKey,
    #[error("the desktop let go of it")]
    Closed,
    #[error(
        "on Wayland it needs the GlobalShortcuts portal, which GNOME 48 and Plasma 5.27 have: {0}"
    )]
    Portal(String),
}

impl From<ashpd::Error> for Error {
    fn from(cause: ashpd::Error) -> Self {
        match cause {
            ashpd::Error::Response(ResponseError::Cancelled) => Self::Declined,
            cause => Self::Portal(cause.to_string()),
        }
    }
}

enum News {
    Pressed,
    Changed(Result<String, Error>),
    Closed,
}

/// `trigger` is the wish, such as `CTRL+ALT+q`. `report` gets the name of the key that the desktop
/// has bound, again whenever the person changes that, or else the reason why there is none.
pub fn bind(
    trigger: String,
    pressed: fn(),
    report: impl Fn(Result<String, Error>) + Send + 'static,
) -> Binding {
    let (held, dropped) = oneshot::channel();
    std::thread::spawn(move || {
        let holding = async {
            if let Err(cause) = hold(&trigger, pressed, &report).await {
                report(Err(cause));
            }
        };
        futures::executor::block_on(future::select(dropped, pin!(holding)));
    });
    Binding { _held: held }
}

/// The portal's session lasts as long as the connection that this makes.
async fn hold(
    trigger: &str,
    pressed: fn(),
    report: &impl Fn(Result<String, Error>),
) -> Result<(), Error> {
    let connection = zbus::Connection::session()
        .await
        .map_err(ashpd::Error::from)?;
    // Portals before 1.20 have no registry, and need none.
    let _ = write_desktop_entry();
    let _ = ashpd::register_host_app_with_connection(connection.clone(), APP_ID.try_into()?).await;

    let portal = GlobalShortcuts::with_connection(connection).await?;
    let session: Session<_> = portal.create_session(Default::default()).await?;
    let presses = portal.receive_activated().await?.map(|_| News::Pressed);
    let changes = portal.receive_shortcuts_changed().await?;
    let changes = changes.map(|changed| News::Changed(key_name(changed.shortcuts())));
    let closed = session.receive_closed().await?.map(|_| News::Closed);

    // The desktop remembers a shortcut by its id, and heeds the wish only for a new one.
    let shortcut = NewShortcut::new(format!("stop {trigger}"), "Stop every agent");
    let shortcuts = [shortcut.preferred_trigger(trigger)];
    let bound = portal.bind_shortcuts(&session, &shortcuts, None, Default::default());
    report(key_name(bound.await?.response()?.shortcuts()));

    let mut news = pin!(stream::select(presses, stream::select(changes, closed)));
    loop {
        match news.next().await {
            Some(News::Pressed) => pressed(),
            Some(News::Changed(key)) => report(key),
            Some(News::Closed) | None => return Err(Error::Closed),
        }
    }
}

fn key_name(shortcuts: &[Shortcut]) -> Result<String, Error> {
    let mut names = shortcuts.iter().map(Shortcut::trigger_description);
    let name = names.find(|name| !name.is_empty()).ok_or(Error::NoKey)?;
    // GNOME describes a key as "Press <Shift><Control>q".
    let name = name.trim_start_matches("Press ");
    Ok(name.replace('<', "").replace('>', "+"))
}

/// The entry shows in no menu. Its program must exist, or the portal does not load it.
fn write_desktop_entry() -> io::Result<()> {
    const ENTRY: &str =
        "[Desktop Entry]\nType=Application\nName=Errand\nIcon=errand\nExec=true\nNoDisplay=true\n";
    let folders = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    let folder = folders.data_dir().join("applications");
    let file = folder.join(format!("{APP_ID}.desktop"));
    if file.exists() {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    fs::write(file, ENTRY)
}
