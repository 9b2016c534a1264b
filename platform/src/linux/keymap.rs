//! Finds the key for a symbol, and lends spare key codes to symbols that the layout lacks.
//!
//! An app looks a key code up when it handles the event, not when the event is posted. enigo rebinds spare codes at
//! once, so a busy app loses characters; here a code keeps its symbol until the app has caught up. Each change costs
//! the window manager a reload, so all codes change in one request, for as much of the coming text as they hold.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask,
    ModMask, Window,
};
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

/// How long an app that cannot be asked gets to handle its keys.
const GRACE: Duration = Duration::from_millis(150);
const PING_DEADLINE: Duration = Duration::from_secs(1);
/// X11 keeps this code for "no key".
const RESERVED_CODE: u8 = 8;
/// The index of the two-level key type, among the four types that every XKB keyboard has.
const TWO_LEVEL: u8 = 1;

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

/// The key that gives a symbol.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub code: u8,
    pub shifted: bool,
}

/// The state of Caps Lock, and which layout is picked.
#[derive(Clone, Copy)]
struct Locks {
    caps: ModMask,
    layout: xkb::Group,
}

pub struct Keymap {
    connection: RustConnection,
    root: Window,
    layout: Vec<(Keysym, Stroke)>,
    /// The codes that have no symbol in the layout, in rising order.
    spare: Vec<u8>,
    /// What the first spare codes stand for now.
    lent: Vec<Keysym>,
    /// What the layout lacks of the text that is still to come.
    coming: Vec<Keysym>,
    /// They are restored when this is dropped.
    persons_locks: Locks,
}

impl Keymap {
    /// Turns Caps Lock off and picks the first layout until this is dropped.
    pub fn read() -> Result<Self, Error> {
        let (connection, screen) = x11rb::connect(None)?;
        let setup = connection.setup();
        let root = setup.roots[screen].root;
        let first = setup.min_keycode;
        let last = setup.max_keycode;
        let mapping = connection
            .get_keyboard_mapping(first, last - first + 1)?
            .reply()?;
        let symbols_by_key = mapping
            .keysyms
            .chunks(mapping.keysyms_per_keycode.max(1).into());

        let mut layout = Vec::new();
        let mut spare = Vec::new();
        for (code, symbols) in (first..=last).zip(symbols_by_key) {
            for (symbol, shifted) in symbols.iter().zip([false, true]) {
                layout.push((Keysym::new(*symbol), Stroke { code, shifted }));
            }
            if code != RESERVED_CODE && symbols.iter().all(|symbol| *symbol == x11rb::NO_SYMBOL) {
                spare.push(code);
            }
        }
        // A symbol that is on two keys is typed without Shift if it can be.
        layout.sort_by_key(|(_, stroke)| stroke.shifted);

        connection.xkb_use_extension(1, 0)?.reply()?;
        let state = connection
            .xkb_get_state(xkb::ID::USE_CORE_KBD.into())?
            .reply()?;

        let keymap = Self {
            connection,
            root,
            layout,
            spare,
            lent: Vec::new(),
            coming: Vec::new(),
            persons_locks: Locks {
                caps: state.locked_mods & ModMask::LOCK,
                layout: state.locked_group,
            },
        };
        keymap.set_locks(Locks {
            caps: ModMask::default(),
            layout: xkb::Group::M1,
        })?;
        Ok(keymap)
    }

    pub fn announce_text(&mut self, text: &str) {
        let symbols = text
            .chars()
            .filter(|character| !character.is_control())
            .map(Keysym::from_char);
        self.coming = symbols
            .filter(|symbol| self.in_layout(*symbol).is_none())
            .collect();
    }

    pub fn stroke(&mut self, symbol: Keysym) -> Result<Stroke, Error> {
        if let Some(stroke) = self.in_layout(symbol) {
            return Ok(stroke);
        }
        if !self.lent.contains(&symbol) {
            self.lend_from(symbol)?;
        }
        let index = self
            .lent
            .iter()
            .position(|lent| *lent == symbol)
            .ok_or(Error::NoSpareCode)?;
        Ok(Stroke {
            code: self.spare[index],
            shifted: false,
        })
    }

    /// Lends a code to this symbol, and to as many of those that follow it as there are codes for.
    fn lend_from(&mut self, symbol: Keysym) -> Result<(), Error> {
        let already_typed = self.coming.iter().position(|next| *next == symbol);
        self.coming.drain(..already_typed.unwrap_or(0));
        let mut wanted = Vec::new();
        for next in std::iter::once(&symbol).chain(&self.coming) {
            if wanted.len() == self.spare.len() {
                break;
            }
            if !wanted.contains(next) {
                wanted.push(*next);
            }
        }
        self.lend(wanted)
    }

    fn in_layout(&self, symbol: Keysym) -> Option<Stroke> {
        self.layout
            .iter()
            .find(|(known, _)| *known == symbol)
            .map(|(_, stroke)| *stroke)
    }

    /// Takes back what is lent, and lends to these instead.
    fn lend(&mut self, symbols: Vec<Keysym>) -> Result<(), Error> {
        if !self.lent.is_empty() && !self.ping_active_window().unwrap_or(false) {
            std::thread::sleep(GRACE);
        }
        let changing = symbols.len().max(self.lent.len());
        self.bind(&self.spare[..changing], &symbols)?;
        self.lent = symbols;
        Ok(())
    }

    /// Says whether the active window answered `_NET_WM_PING`. An app does so only after it has
    /// handled the events that came before.
    fn ping_active_window(&self) -> Result<bool, Error> {
        let protocols = self.atom("WM_PROTOCOLS")?;
        let ping = self.atom("_NET_WM_PING")?;
        let active = self.property(self.root, self.atom("_NET_ACTIVE_WINDOW")?)?;
        let Some(&window) = active.first() else {
            return Ok(false);
        };
        if !self.property(window, protocols)?.contains(&ping) {
            return Ok(false);
        }

        // A late answer to an earlier ping must not count for this one.
        while self.connection.poll_for_event()?.is_some() {}
        let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        self.connection
            .change_window_attributes(self.root, &listen)?;
        let data = [ping, x11rb::CURRENT_TIME, window, 0, 0];
        let message = ClientMessageEvent::new(32, window, protocols, data);
        self.connection
            .send_event(false, window, EventMask::NO_EVENT, message)?
            .check()?;

        let asked = Instant::now();
        while asked.elapsed() < PING_DEADLINE {
            match self.connection.poll_for_event()? {
                Some(Event::ClientMessage(answer)) if answer.data.as_data32()[0] == ping => {
                    return Ok(true);
                }
                Some(_) => {}
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        }
        Ok(false)
    }

    fn atom(&self, name: &str) -> Result<Atom, Error> {
        let request = self.connection.intern_atom(false, name.as_bytes())?;
        Ok(request.reply()?.atom)
    }

    fn property(&self, window: Window, name: Atom) -> Result<Vec<u32>, Error> {
        let request = self
            .connection
            .get_property(false, window, name, AtomEnum::ANY, 0, 32)?;
        let reply = request.reply()?;
        Ok(reply.value32().into_iter().flatten().collect())
    }

    /// Gives each code its symbol, and none to the codes past the last symbol. A request covers a
    /// whole range of codes, so the keys between them are written back as they are.
    fn bind(&self, codes: &[u8], symbols: &[Keysym]) -> Result<(), Error> {
        let (Some(&first), Some(&last)) = (codes.first(), codes.last()) else {
            return Ok(());
        };
        let device_spec = xkb::ID::USE_CORE_KBD.into();
        let count = last - first + 1;
        let get = xkb::GetMapRequest {
            device_spec,
            partial: xkb::MapPart::KEY_SYMS,
            first_key_sym: first,
            n_key_syms: count,
            ..Default::default()
        };
        let map = self
            .connection
            .send_trait_request_with_reply(get)?
            .reply()?;
        let mut keys = map.map.syms_rtrn.unwrap_or_default();
        for (index, code) in codes.iter().enumerate() {
            let key = keys
                .get_mut(usize::from(code - first))
                .ok_or(Error::NoSpareCode)?;
            *key = symbols.get(index).map(key_for).unwrap_or_default();
        }
        let set = xkb::SetMapRequest {
            device_spec,
            min_key_code: map.min_key_code,
            max_key_code: map.max_key_code,
            first_key_sym: first,
            n_key_syms: count,
            total_syms: keys.iter().map(|key| key.syms.len() as u16).sum(),
            values: Cow::Owned(xkb::SetMapAux::new().syms(keys)),
            flags: Default::default(),
            virtual_mods: Default::default(),
            first_type: 0,
            n_types: 0,
            first_key_action: 0,
            n_key_actions: 0,
            total_actions: 0,
            first_key_behavior: 0,
            n_key_behaviors: 0,
            total_key_behaviors: 0,
            first_key_explicit: 0,
            n_key_explicit: 0,
            total_key_explicit: 0,
            first_mod_map_key: 0,
            n_mod_map_keys: 0,
            total_mod_map_keys: 0,
            first_v_mod_map_key: 0,
            n_v_mod_map_keys: 0,
            total_v_mod_map_keys: 0,
        };
        Ok(self
            .connection
            .send_trait_request_without_reply(set)?
            .check()?)
    }

    fn set_locks(&self, locks: Locks) -> Result<(), Error> {
        let keyboard = xkb::ID::USE_CORE_KBD.into();
        let none = ModMask::default();
        Ok(self
            .connection
            .xkb_latch_lock_state(
                keyboard,
                ModMask::LOCK,
                locks.caps,
                true,
                locks.layout,
                none,
                false,
                0,
            )?
            .check()?)
    }
}

impl Drop for Keymap {
    fn drop(&mut self) {
        let _ = self.lend(Vec::new());
        let _ = self.set_locks(self.persons_locks);
    }
}

/// The symbol is put on both levels, or X11 would turn a capital into its small letter.
fn key_for(symbol: &Keysym) -> xkb::KeySymMap {
    xkb::KeySymMap {
        kt_index: [TWO_LEVEL, 0, 0, 0],
        group_info: 1,
        width: 2,
        syms: vec![symbol.raw(); 2],
    }
}
