//! Seeded properties of the parsers. Those of citations and of a phone's messages stand beside
//! their code.

use errand::guard::address::{self, Endpoint};
use errand::guard::sites::Site;
use errand::keys::Shortcut;
use errand::mcp::ToHub;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

const HOST: &str = "[a-v]{1,8}(\\.[a-v]{2,8})?\\.(org|com|de)";
const ADDRESS_LIKE: &str = "(https?://|file:|javascript:| )?[a-zA-Z0-9.:/@%\\[\\]é -]{0,24}";
const KEY_LIKE: &str = "((ctrl|Cmd|ALT|⇧) ?[+-] ?){0,3}(enter|F[0-9]{1,2}|page_down|\\PC{0,2})";

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(10),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn call_with(text: &str) -> ToHub {
    ToHub::Call {
        id: 1,
        tool: format!("{text}\n"),
        arguments: json!({"text": text}),
        can_elicit: false,
        wants_data: false,
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_address_is_on_the_web_and_reads_back_the_same(typed in ADDRESS_LIKE) {
        if let Ok(url) = address::parse(&typed) {
            prop_assert!(["http", "https"].contains(&url.scheme()));
            prop_assert_eq!(address::parse(url.as_str()).unwrap(), url);
        }
    }

    #[test]
    fn a_pasted_address_gives_its_site_and_its_endpoint(
        host in HOST,
        port in 1..=u16::MAX,
        path in "[a-z/?=]{0,9}",
    ) {
        let pasted = format!(" HTTP://{}:{port}/{path}\r\n", host.to_uppercase());
        let endpoint: Endpoint = pasted.parse().unwrap();
        prop_assert_eq!(endpoint.to_string(), format!("{host}:{port}"));

        let site: Site = format!(" https://WWW.{host}/{path}\n").parse().unwrap();
        prop_assert_eq!(site.to_string(), host);
    }

    #[test]
    fn a_site_reads_back_the_same(typed in "[a-zA-Z0-9.*:/é -]{0,16}") {
        if let Ok(site) = typed.parse::<Site>() {
            prop_assert_eq!(site.to_string().parse::<Site>().unwrap(), site);
        }
    }

    #[test]
    fn a_key_reads_back_the_same(typed in KEY_LIKE) {
        if let Ok(shortcut) = typed.parse::<Shortcut>() {
            prop_assert_eq!(shortcut.to_string().parse::<Shortcut>().unwrap(), shortcut);
        }
    }

    #[test]
    fn a_socket_message_is_one_line_and_a_cut_one_is_none(
        text in any::<String>(),
        cut in 0..60_usize,
    ) {
        let line = serde_json::to_string(&call_with(&text)).unwrap();
        prop_assert!(!line.contains('\n'));

        let Ok(ToHub::Call { arguments, .. }) = serde_json::from_str(&line) else {
            panic!("{line} is not read as a call");
        };
        prop_assert_eq!(&arguments["text"], &text);
        prop_assert!(serde_json::from_slice::<ToHub>(&line.as_bytes()[..cut]).is_err());
    }
}
