//! Finds the key for a symbol, and lends spare key codes to symbols that the layout lacks.
//!
//! An app looks a key code up when it handles the event, not when the event is posted. enigo rebinds spare codes at
//! once, so a busy app loses characters; here a code keeps its symbol until the app has caught up.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask, ModMask, Window,
};
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

/// How long an app that cannot be asked gets to handle its keys.
const GRACE: Duration = Duration::from_millis(150);
const PING_DEADLINE: Duration = Duration::from_secs(1);
/// X11 keeps this code for "no key".
const RESERVED_CODE: u8 = 8;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Connect(#[from] x11rb::errors::ConnectError),
    #[error(transparent)]
    Connection(#[from] x11rb::errors::ConnectionError),
    #[error(transparent)]
    Reply(#[from] x11rb::errors::ReplyError),
    #[error("the keyboard has no spare key code for a character that its layout lacks")]
    NoSpareCode,
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub code: u8,
    pub shifted: bool,
}

pub struct Keymap {
    connection: RustConnection,
    root: Window,
    layout: Vec<(Keysym, Stroke)>,
    spare: VecDeque<u8>,
    lent: Vec<(Keysym, u8)>,
    /// Each change costs the window manager a reload, so these are cleared only at the end.
    changed: BTreeSet<u8>,
    /// Caps Lock and the layout as the person had them.
    locks: (ModMask, xkb::Group),
}

impl Keymap {
    /// Turns Caps Lock off and picks the first layout until this is dropped.
    pub fn read() -> Result<Self, Error> {
        let (connection, screen) = x11rb::connect(None)?;
        let setup = connection.setup();
        let (root, first, last) = (setup.roots[screen].root, setup.min_keycode, setup.max_keycode);
        let mapping = connection.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let keys = || (first..=last).zip(mapping.keysyms.chunks(mapping.keysyms_per_keycode.max(1).into()));
        let level = |level: usize| {
            keys().filter_map(move |(code, symbols)| {
                Some((Keysym::new(*symbols.get(level)?), Stroke { code, shifted: level == 1 }))
            })
        };
        let layout = level(0).chain(level(1)).collect();
        let unused = keys().filter(|(code, symbols)| *code != RESERVED_CODE && symbols.iter().all(|raw| *raw == 0));
        let spare = unused.map(|(code, _)| code).collect();

        connection.xkb_use_extension(1, 0)?.reply()?;
        let state = connection.xkb_get_state(xkb::ID::USE_CORE_KBD.into())?.reply()?;
        let locks = (state.locked_mods & ModMask::LOCK, state.locked_group);
        let keymap = Self { connection, root, layout, spare, lent: Vec::new(), changed: BTreeSet::new(), locks };
        keymap.set_locks((ModMask::default(), xkb::Group::M1))?;
        Ok(keymap)
    }

    pub fn stroke(&mut self, symbol: Keysym) -> Result<Stroke, Error> {
        if let Some((_, stroke)) = self.layout.iter().find(|(known, _)| *known == symbol) {
            return Ok(*stroke);
        }
        if let Some((_, code)) = self.lent.iter().find(|(known, _)| *known == symbol) {
            return Ok(Stroke { code: *code, shifted: false });
        }
        if self.spare.is_empty() {
            self.take_back();
        }
        let code = self.spare.pop_front().ok_or(Error::NoSpareCode)?;
        self.bind(code, symbol)?;
        self.lent.push((symbol, code));
        self.changed.insert(code);
        Ok(Stroke { code, shifted: false })
    }

    fn take_back(&mut self) {
        if !self.lent.is_empty() && !self.ping_active_window().unwrap_or(false) {
            std::thread::sleep(GRACE);
        }
        self.spare.extend(self.lent.drain(..).map(|(_, code)| code));
    }

    /// An app answers `_NET_WM_PING` after the events that came before it.
    fn ping_active_window(&self) -> Result<bool, Error> {
        let x = &self.connection;
        let atom = |name: &str| Ok::<_, Error>(x.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let values = |window, property| {
            let reply = x.get_property(false, window, property, AtomEnum::ANY, 0, 32)?.reply()?;
            Ok::<Vec<u32>, Error>(reply.value32().into_iter().flatten().collect())
        };
        let (protocols, ping) = (atom("WM_PROTOCOLS")?, atom("_NET_WM_PING")?);
        let Some(&window) = values(self.root, atom("_NET_ACTIVE_WINDOW")?)?.first() else { return Ok(false) };
        if !values(window, protocols)?.contains(&ping) {
            return Ok(false);
        }
        while x.poll_for_event()?.is_some() {}
        let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        x.change_window_attributes(self.root, &listen)?;
        let message = ClientMessageEvent::new(32, window, protocols, [ping, x11rb::CURRENT_TIME, window, 0, 0]);
        x.send_event(false, window, EventMask::NO_EVENT, message)?.check()?;
        let asked = Instant::now();
        while asked.elapsed() < PING_DEADLINE {
            match x.poll_for_event()? {
                Some(Event::ClientMessage(answer)) if answer.data.as_data32()[0] == ping => return Ok(true),
                Some(_) => {}
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        }
        Ok(false)
    }

    fn bind(&self, code: u8, symbol: Keysym) -> Result<(), Error> {
        // Both levels, or X11 would turn a capital into its small letter.
        Ok(self.connection.change_keyboard_mapping(1, code, 2, &[symbol.raw(); 2])?.check()?)
    }

    fn set_locks(&self, (caps, group): (ModMask, xkb::Group)) -> Result<(), Error> {
        let (keyboard, none) = (xkb::ID::USE_CORE_KBD.into(), ModMask::default());
        Ok(self.connection.xkb_latch_lock_state(keyboard, ModMask::LOCK, caps, true, group, none, false, 0)?.check()?)
    }
}

impl Drop for Keymap {
    fn drop(&mut self) {
        self.take_back();
        let _ = self.changed.iter().try_for_each(|code| self.bind(*code, Keysym::NoSymbol));
        let _ = self.set_locks(self.locks);
    }
}
