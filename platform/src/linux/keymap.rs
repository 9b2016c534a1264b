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
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt as _, EventMask,
    ModMask, Window,
};
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

/// How long an app that cannot be asked gets to handle its keys.
const GRACE: Duration = Duration::from_millis(150);
const PING_DEADLINE: Duration = Duration::from_secs(1);
/// X11 keeps this code for "no key".
const RESERVED_CODE: u8 = 8;
/// The place of that type among the four that every XKB keyboard has.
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

#[derive(Clone, Copy)]
pub struct Stroke {
    pub code: u8,
    pub shifted: bool,
}

pub struct Keymap {
    connection: RustConnection,
    root: Window,
    layout: Vec<(Keysym, Stroke)>,
    /// In rising order.
    spare: Vec<u8>,
    /// What the first spare codes stand for now.
    lent: Vec<Keysym>,
    /// What the layout lacks of the text that is still to come.
    coming: Vec<Keysym>,
    /// Caps Lock and the layout as the person had them.
    locks: (ModMask, xkb::Group),
}

impl Keymap {
    /// Turns Caps Lock off and picks the first layout until this is dropped.
    pub fn read() -> Result<Self, Error> {
        let (connection, screen) = x11rb::connect(None)?;
        let setup = connection.setup();
        let (root, first, last) = (
            setup.roots[screen].root,
            setup.min_keycode,
            setup.max_keycode,
        );
        let mapping = connection
            .get_keyboard_mapping(first, last - first + 1)?
            .reply()?;
        let keys = || {
            (first..=last).zip(
                mapping
                    .keysyms
                    .chunks(mapping.keysyms_per_keycode.max(1).into()),
            )
        };
        let level = |level: usize| {
            keys().filter_map(move |(code, symbols)| {
                Some((
                    Keysym::new(*symbols.get(level)?),
                    Stroke {
                        code,
                        shifted: level == 1,
                    },
                ))
            })
        };
        let layout = level(0).chain(level(1)).collect();
        let unused = keys().filter(|(code, symbols)| {
            *code != RESERVED_CODE && symbols.iter().all(|raw| *raw == 0)
        });
        let spare = unused.map(|(code, _)| code).collect();

        connection.xkb_use_extension(1, 0)?.reply()?;
        let state = connection
            .xkb_get_state(xkb::ID::USE_CORE_KBD.into())?
            .reply()?;
        let locks = (state.locked_mods & ModMask::LOCK, state.locked_group);
        let keymap = Self {
            connection,
            root,
            layout,
            spare,
            lent: Vec::new(),
            coming: Vec::new(),
            locks,
        };
        keymap.set_locks((ModMask::default(), xkb::Group::M1))?;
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
            self.coming.drain(
                ..self
                    .coming
                    .iter()
                    .position(|next| *next == symbol)
                    .unwrap_or(0),
            );
            let mut wanted = Vec::new();
            for next in [&symbol].into_iter().chain(&self.coming) {
                if wanted.len() == self.spare.len() {
                    break;
                }
                wanted.extend((!wanted.contains(next)).then_some(*next));
            }
            self.lend(wanted)?;
        }
        let place = self
            .lent
            .iter()
            .position(|lent| *lent == symbol)
            .ok_or(Error::NoSpareCode)?;
        Ok(Stroke {
            code: self.spare[place],
            shifted: false,
        })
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
        self.bind(&self.spare[..symbols.len().max(self.lent.len())], &symbols)?;
        self.lent = symbols;
        Ok(())
    }

    /// An app answers `_NET_WM_PING` after the events that came before it.
    fn ping_active_window(&self) -> Result<bool, Error> {
        let x = &self.connection;
        let atom =
            |name: &str| Ok::<_, Error>(x.intern_atom(false, name.as_bytes())?.reply()?.atom);
        let values = |window, property| {
            let reply = x
                .get_property(false, window, property, AtomEnum::ANY, 0, 32)?
                .reply()?;
            Ok::<Vec<u32>, Error>(reply.value32().into_iter().flatten().collect())
        };
        let (protocols, ping) = (atom("WM_PROTOCOLS")?, atom("_NET_WM_PING")?);
        let Some(&window) = values(self.root, atom("_NET_ACTIVE_WINDOW")?)?.first() else {
            return Ok(false);
        };
        if !values(window, protocols)?.contains(&ping) {
            return Ok(false);
        }
        while x.poll_for_event()?.is_some() {}
        let listen = ChangeWindowAttributesAux::new().event_mask(EventMask::SUBSTRUCTURE_NOTIFY);
        x.change_window_attributes(self.root, &listen)?;
        let message = ClientMessageEvent::new(
            32,
            window,
            protocols,
            [ping, x11rb::CURRENT_TIME, window, 0, 0],
        );
        x.send_event(false, window, EventMask::NO_EVENT, message)?
            .check()?;
        let asked = Instant::now();
        while asked.elapsed() < PING_DEADLINE {
            match x.poll_for_event()? {
                Some(Event::ClientMessage(answer)) if answer.data.as_data32()[0] == ping => {
                    return Ok(true);
                }
                Some(_) => {}
                None => std::thread::sleep(Duration::from_millis(1)),
            }
        }
        Ok(false)
    }

    /// Codes past the last symbol get none. A request takes a whole range, so the keys between are written as they are.
    fn bind(&self, codes: &[u8], symbols: &[Keysym]) -> Result<(), Error> {
        let (Some(&first), Some(&last)) = (codes.first(), codes.last()) else {
            return Ok(());
        };
        let (device_spec, count) = (xkb::ID::USE_CORE_KBD.into(), last - first + 1);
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
        for (place, code) in codes.iter().enumerate() {
            // Both levels, or X11 would turn a capital into its small letter.
            let lent = |symbol: &Keysym| xkb::KeySymMap {
                kt_index: [TWO_LEVEL, 0, 0, 0],
                group_info: 1,
                width: 2,
                syms: vec![symbol.raw(); 2],
            };
            *keys
                .get_mut(usize::from(code - first))
                .ok_or(Error::NoSpareCode)? = symbols.get(place).map(lent).unwrap_or_default();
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

    fn set_locks(&self, (caps, group): (ModMask, xkb::Group)) -> Result<(), Error> {
        let (keyboard, none) = (xkb::ID::USE_CORE_KBD.into(), ModMask::default());
        Ok(self
            .connection
            .xkb_latch_lock_state(keyboard, ModMask::LOCK, caps, true, group, none, false, 0)?
            .check()?)
    }
}

impl Drop for Keymap {
    fn drop(&mut self) {
        let _ = self.lend(Vec::new());
        let _ = self.set_locks(self.locks);
    }
}
