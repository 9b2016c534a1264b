//! Seeded properties of the parsers. Those of citations and of a phone's messages stand beside their code.

use errand::guard::address::{self, Endpoint};
use errand::guard::sites::Site;
use errand::keys::Shortcut;
use errand::mcp::ToHub;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

const HOST: &str = "[a-v]{1,8}(\\.[a-v]{2,8})?\\.(org|com|de)";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_address_is_on_the_web_and_reads_back_the_same(typed in "(https?://|file:|javascript:| )?[a-zA-Z0-9.:/@%\\[\\]é -]{0,24}") {
        if let Ok(url) = address::parse(&typed) {
            prop_assert!(["http", "https"].contains(&url.scheme()));
            prop_assert_eq!(address::parse(url.as_str()).unwrap(), url);
        }
    }

    #[test]
    fn a_pasted_address_gives_its_site_and_its_endpoint(host in HOST, port in 1..=u16::MAX, path in "[a-z/?=]{0,9}") {
        let pasted = format!(" HTTP://{}:{port}/{path}\r\n", host.to_uppercase());
        prop_assert_eq!(pasted.parse::<Endpoint>().unwrap().to_string(), format!("{host}:{port}"));
        prop_assert_eq!(format!(" https://WWW.{host}/{path}\n").parse::<Site>().unwrap().to_string(), host);
    }

    #[test]
    fn a_site_reads_back_the_same(typed in "[a-zA-Z0-9.*:/é -]{0,16}") {
        if let Ok(site) = typed.parse::<Site>() {
            prop_assert_eq!(site.to_string().parse::<Site>().unwrap(), site);
        }
    }

    #[test]
    fn a_key_reads_back_the_same(typed in "((ctrl|Cmd|ALT|⇧) ?[+-] ?){0,3}(enter|F[0-9]{1,2}|page_down|\\PC{0,2})") {
        if let Ok(shortcut) = typed.parse::<Shortcut>() {
            prop_assert_eq!(shortcut.to_string().parse::<Shortcut>().unwrap(), shortcut);
        }
    }

    #[test]
    fn a_socket_message_is_one_line_and_a_cut_one_is_none(text in any::<String>(), cut in 0..60_usize) {
        let call = ToHub::Call { id: 1, tool: format!("{text}\n"), arguments: json!({"text": text}), can_elicit: false, wants_data: false };
        let line = serde_json::to_string(&call).unwrap();
        let arrives = matches!(serde_json::from_str(&line), Ok(ToHub::Call { arguments, .. }) if arguments["text"] == text);
        prop_assert!(arrives && !line.contains('\n') && serde_json::from_slice::<ToHub>(&line.as_bytes()[..cut]).is_err());
    }
}
