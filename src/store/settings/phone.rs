//! The `[phone]` table of the settings. It decides who can reach Errand from the network, so every
//! key is for the person only.

use super::described::Access;
use super::table::table;
use super::{Group, Risk, parsers};

table! {
    pub struct Phone in "phone" {
        on: bool {
            default: false,
            risk: Risk::WhenSwitchedOn,
            group: Group::Phone,
            name: "Let a paired phone connect",
            meaning: "While this is off, nothing listens.",
            access: Access::PersonOnly,
        }

        /// If it is empty, this computer's first address on a private network is used.
        address: String {
            default: String::new(),
            parser: "parsers::ip_address",
            risk: Risk::AnyChange,
            group: Group::PhoneNetwork,
            name: "Listen on",
            meaning: "One of this computer's addresses, on the local network or a VPN.",
            hint: "The first private one",
            access: Access::PersonOnly,
        }

        port: u64 {
            default: 7_447,
            parser: "parsers::within::<_, 0, 65_535>",
            risk: Risk::AnyChange,
            group: Group::PhoneAdvanced,
            name: "Port",
            meaning: "0 takes any that is free.",
            hint: "7447",
            access: Access::PersonOnly,
        }

        host: String {
            default: String::new(),
            parser: "parsers::trimmed",
            risk: Risk::AnyChange,
            group: Group::PhoneAdvanced,
            name: "Host name",
            position: 3,
            meaning: "The name that your own certificate is for.",
            hint: "The address",
            access: Access::PersonOnly,
        }

        certificate: String {
            default: String::new(),
            parser: "parsers::trimmed",
            risk: Risk::AnyChange,
            group: Group::PhoneAdvanced,
            name: "Your own certificate",
            meaning: "A PEM file. With none, Errand makes one.",
            hint: "Its path",
            access: Access::PersonOnly,
            position: 1,
        }

        private_key: String {
            default: String::new(),
            parser: "parsers::trimmed",
            risk: Risk::AnyChange,
            group: Group::PhoneAdvanced,
            name: "Its private key",
            meaning: "A PEM file, unless the certificate's holds it.",
            hint: "Its path",
            access: Access::PersonOnly,
            position: 2,
        }
    }
}
