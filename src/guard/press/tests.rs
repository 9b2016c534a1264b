//! Which presses are stopped, which ask, and which pass.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use serde_json::json;

use super::*;
use crate::guard::fields::Field;

/// These labels, and those in `HARMLESS`, are model-written and model-labelled.
const PAYING: &str = "\
    Pay £7 | Pay invoice | Buy with 1-Click | Place your order | Submit payment | \
    Agree & pay | Order now | Book this room | Start my subscription | Rent for $3.99 | \
    Send $40.00 | Make a donation | $4.99 | Pay with PayPal | Jetzt zahlungspflichtig buchen | \
    Für 9,99 € kaufen | Kauf abschließen | Abo starten | Commander et payer | \
    Je m’abonne | Valider ma commande | Tramitar pedido | Suscríbete | Haz una donación | \
    Finalizar compra | Doar | Invia l’ordine | Compra subito | Bestellen en betalen | \
    Plaats je bestelling | この内容で注文する | 今すぐ購入 | 寄付する | \
    确认支付 ¥30 | 立即訂閱 | 12,000원 결제하기 | 예약하기";
const HARMLESS: &str = "\
    Order status | Order of play | Track my order | Ways to pay | Book reviews | Books | \
    Pay stubs | Payments | Subscribe to our newsletter | Continue to payment | \
    Add to basket – $12 | Under $25 | Reserved seats | Repayment plan | Upgrade guide | \
    Continue | Bestellübersicht | Meine Bestellungen | Wie kann ich bezahlen? | \
    Suivre ma commande | Moyens de paiement | Mis pedidos | Cómo comprar | \
    Carrinho de compras | Ordina per data | Riepilogo ordine | Alle boeken | \
    Bestelgeschiedenis | カートに入れる | 購入手続きへ | 注文内容の確認 | \
    加入购物车 | 如何购买 | 订单详情 | 장바구니 담기 | 구매 내역";

fn control(role: &str, name: &str) -> Receiver {
    Receiver {
        role: role.into(),
        names: vec![name.into()],
        address: "https://www.shop.example/a".into(),
        ..Receiver::default()
    }
}

fn field(hints: &str) -> Field {
    Field {
        kind: "text".into(),
        hints: hints.into(),
        ..Field::default()
    }
}

/// The control stands after these lines of text.
fn below(lines: &[&str], receiver: Receiver) -> Receiver {
    let region = json!({"kind": "page", "title": "", "address": "", "lines": lines});
    let scene = Scene {
        region: serde_json::from_value(region).unwrap(),
        line: lines.len(),
        blocks: Vec::new(),
    };
    Receiver {
        scenes: vec![scene],
        ..receiver
    }
}

fn judge(policy: &Policy, receiver: &Receiver) -> Result<Permit, Refusal> {
    policy.judge(receiver, Gesture::Press)
}

/// Whether it is stopped, be it as a payment or as doubtful.
fn pays(receiver: &Receiver) -> bool {
    matches!(judge(&Policy::default(), receiver), Err(Refusal::Pays(_)))
}

fn labels(list: &'static str) -> Vec<&'static str> {
    list.split('|').map(str::trim).collect()
}

#[test]
fn what_pays_is_stopped() {
    let missed: Vec<_> = labels(PAYING)
        .into_iter()
        .filter(|label| !pays(&control("button", label)))
        .collect();
    assert_eq!(missed, [""; 0]);
}

#[test]
fn look_alikes_pass() {
    let stopped: Vec<_> = labels(HARMLESS)
        .into_iter()
        .filter(|label| pays(&control("button", label)))
        .collect();
    assert_eq!(stopped, [""; 0]);
    assert!(!pays(&control("radio", "Pay on delivery")));
    assert!(!pays(&control(
        "link",
        "Buy less and mend more, say the makers of boots"
    )));
}

#[test]
fn the_only_button_of_a_form_with_a_card_pays_whatever_it_says() {
    let back = Receiver {
        fields: vec![field("Card number")],
        submit_buttons: 1,
        ..control("button", "Back")
    };
    assert!(!pays(&back));
    assert!(pays(&Receiver {
        submits: true,
        ..back
    }));
}

#[test]
fn a_card_names_the_amount_and_what_is_bought() {
    let lines = [
        "Checkout",
        "Walnut bowl",
        "$18.00",
        "Shipping $4.00",
        "Total",
        "$22.00",
        "Visa •••• 4242",
    ];
    let purchase = Purchase::of(&below(&lines, control("button", "Confirm")));
    assert_eq!(purchase.amount.as_deref(), Some("$22.00"));
    assert_eq!(purchase.item.as_deref(), Some("Walnut bowl"));

    let lines = ["Blue kettle", "Visa ending 4242", "Pay $49.00"];
    let purchase = Purchase::of(&below(&lines, control("button", "Pay $49.00")));
    assert_eq!(purchase.item.as_deref(), Some("Blue kettle"));

    let silent = Purchase::of(&below(&["Room 4"], control("button", "Book")));
    assert_eq!(silent, Purchase::default());
}

#[test]
fn a_yes_to_a_doubtful_press_is_for_one_press_and_none_that_pays() {
    let book = control("button", "Book");
    let press = Press {
        name: "Book".into(),
        site: "shop.example".parse().ok(),
    };
    let policy = Policy {
        doubtful: Some(Allowance::once(press.clone())),
        ..Policy::default()
    };
    assert!(
        judge(
            &policy,
            &below(&["Visa •••• 4242", "Total $90"], book.clone())
        )
        .is_err()
    );
    assert!(judge(&policy, &book).is_ok());
    assert!(judge(&policy, &book).is_err());

    // A client can give a yes to sending, so that must not lift a doubt.
    let may_send = Policy {
        sending: Some(Allowance::once(press)),
        ..Policy::default()
    };
    assert!(judge(&may_send, &book).is_err());
}

#[test]
fn a_neutral_button_pays_where_the_page_says_so() {
    for (name, around) in [
        ("Confirm", "Visa ending in 4242. Total: $84"),
        ("Yes", "Your card will be charged $9."),
        ("Send", "$40.00 to NL91 ABNA 0417 1643 00"),
        ("Start free trial", "Then $9 charged to Visa"),
    ] {
        assert!(pays(&below(&[around], control("button", name))), "{name}");
        assert!(!pays(&control("button", name)), "{name}");
    }
    let enter = Receiver {
        enters_field: true,
        buttons_near: vec!["Place order".into()],
        ..control("textbox", "Note")
    };
    assert!(pays(&enter));
    assert!(!pays(&Receiver {
        searches: true,
        ..enter
    }));
}

#[test]
fn sending_asks_only_when_set_and_not_for_searches_or_links() {
    let asking = Policy {
        ask_before_sending: true,
        ..Policy::default()
    };
    let submit = Receiver {
        submits: true,
        ..control("button", "Save")
    };
    assert!(judge(&Policy::default(), &submit).is_ok());
    for sends in [
        &submit,
        &control("button", "Delete album"),
        &control("clickable", "Nachricht senden"),
    ] {
        assert!(
            matches!(judge(&asking, sends), Err(Refusal::Sends(_))),
            "{:?}",
            sends.names
        );
    }
    let search = Receiver {
        fields: vec![field("Find a book | q")],
        ..submit
    };
    for passes in [
        search,
        control("link", "Post office hours"),
        control("button", "Show more"),
    ] {
        assert!(judge(&asking, &passes).is_ok(), "{:?}", passes.names);
    }
}

#[test]
fn an_allowance_is_for_one_name_on_one_site_and_never_for_paying() {
    let press = |name: &str| Press {
        name: name.into(),
        site: "shop.example".parse().ok(),
    };
    let allowing = |name| Policy {
        ask_before_sending: true,
        sending: Some(Allowance::once(press(name))),
        ..Policy::default()
    };
    let once = allowing("Send");
    let copy = once.clone();
    assert!(judge(&once, &control("button", "Send to all")).is_err());
    assert!(judge(&once, &control("button", "Send")).is_ok());
    assert!(judge(&once, &control("button", "Send")).is_err());
    assert!(judge(&copy, &control("button", "Send")).is_err());

    let always = Policy {
        always_send_on: vec!["shop.example".parse().unwrap()],
        ..allowing("Pay")
    };
    assert!(judge(&always, &control("button", "Send to all")).is_ok());
    assert!(matches!(
        judge(&always, &control("button", "Pay")),
        Err(Refusal::Pays(_))
    ));
}

#[test]
fn only_a_local_address_can_be_a_test_site() {
    let policy = Policy {
        test_sites: ["localhost:3000", "www.shop.example:443"]
            .map(|site| site.parse().unwrap())
            .into(),
        ..Policy::default()
    };
    let may_pay_at = |address: &str| {
        let button = Receiver {
            address: address.into(),
            ..control("button", "Pay")
        };
        judge(&policy, &button).is_ok()
    };

    assert!(may_pay_at("http://localhost:3000/checkout"));
    assert!(!may_pay_at("http://localhost:3001/checkout"));
    assert!(!may_pay_at("https://www.shop.example/"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn decoration_changes_no_verdict(
        label in proptest::sample::select([labels(PAYING), labels(HARMLESS)].concat()),
        before in "[ →🔒*»\n]{0,3}",
        after in "[ →🔒*»!\n]{0,3}",
        space in "[ \u{a0}\n\u{3000}]",
        shouted in any::<bool>(),
    ) {
        let words = if shouted { label.to_uppercase() } else { label.replace('a', "a\u{ad}") };
        let decorated = format!("{before}{}{after}", words.replace(' ', &space));
        prop_assert_eq!(pays(&control("button", &decorated)), pays(&control("button", label)));
    }
}
