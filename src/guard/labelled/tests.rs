use crate::guard::Redacted;

const PHRASE: &str =
    "orchard lantern pebble willow saddle copper meadow anchor ribbon canyon velvet harbor";

/// In each case, the secrets stand between ‹ and ›.
fn assert_masked(cases: &[&str]) {
    let mut wrong = Vec::new();
    for case in cases {
        let parts: Vec<_> = case.split(['‹', '›']).collect();
        let expected: Vec<_> = parts.iter().step_by(2).copied().collect();
        let shown = Redacted::sessionless(&parts.concat());
        // A reply is redacted more than once, and that must hide nothing more.
        let again = Redacted::sessionless(shown.as_str());
        if shown.as_str() != expected.join("[hidden]") || again != shown {
            wrong.push(format!("{case:?} gave {:?}", again.as_str()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_code_is_hidden_wherever_its_label_stands() {
    assert_masked(&[
        "The login code for your Fernway account is ‹615208›.",
        "Your verification code for order 771204 is ‹615208›. Ships to\n94107",
        "‹615208› is your Fernway security code",
        "‹G-615208› is your verification code.",
        "Enter ‹615 208› to verify your account.",
        "Type this code to sign in:\n‹6152›\nFernway, 2024",
        "Here is the one-time password. It lasts 10 minutes.\nKeep it safe.\n‹615208›",
        "‹615208›\nThis is your sign-in code",
        "We made a verification code for you. It is ‹615208›.",
        "Your code is **‹615208›**",
        "Code: ‹615208›. Do not share it.",
        "Passcode\n‹6›\n‹1›\n‹5›\n‹2›\n‹0›\n‹8›",
        "| OTP | ‹6› | ‹1› | ‹5› | ‹2› |",
        "Sign-in code: ‹K7Q2ZP›",
        "認証コードは‹６１５２０８›です",
        "Your PIN is ‹7391›.",
        "Security code: ‹737›",
        "verification_code_‹615208›.txt",
    ]);
}

#[test]
fn a_card_number_is_hidden_across_any_gap_and_in_any_digits() {
    assert_masked(&[
        "‹5555–5555—5555‑4444›",
        "‹5555 - 5555 - 5555 - 4444›",
        "‹５５５５　５５５５　５５５５　４４４４›",
        "‹٥٥٥٥ ٥٥٥٥ ٥٥٥٥ ٤٤٤٤›",
        "‹55\u{200b}55555555554444›",
        "| Ada | ‹5555› | ‹5555› | ‹5555› | ‹4444› | 12/30 |",
        "Visa\n‹4111›\n‹1111›\n‹1111›\n‹1111›\n2030",
        "Card ‹5 5 5 5 5 5 5 5 5 5 5 5 4 4 4 4›",
    ]);
}

#[test]
fn keys_are_hidden_by_their_label() {
    assert_masked(&[
        "Client secret: ‹b8Kq2Vn7Xw4Lp9Zr3Tc6›",
        "MY_API_KEY=‹9f2c41d07be8a6354c1d9e0f7a2b6c83›",
        "Your new token\nCopy it now. You will not see it again.\n‹fw_b8Kq2Vn7Xw4Lp9Zr3Tc6› Copy",
        "| Name | API key |\n| Shop | ‹b8Kq2Vn7Xw4Lp9Zr3Tc6› |\n| Blog | ‹Hs5Jd1Gf8Ma3Ne7Ru2Yb› |",
        "Setup key: ‹JBSW Y3DP EH2K 3PXP›",
        "Private key\n‹b8Kq2Vn7Xw4L›\n‹p9Zr3Tc6Hs5J›",
        "-----BEGIN EC PRIVATE KEY-----\n‹MHcCAQEEIBkg4LVWM9nuwNSk3yByxZpY›\n‹Ag==›\n-----END EC",
    ]);
}

#[test]
fn recovery_codes_and_phrases_are_hidden() {
    assert_masked(&[
        "Recovery codes\nKeep these safe.\n- ‹3f9a1-c07d2›\n- ‹bbeaf-dacfe›\n- ‹77c10-9e4b3›\nDone",
        "Backup codes: 1. ‹4821 9930› 2. ‹1174 6652›",
        "Your recovery code is ‹X7K2-M9Q4-T3B8›.",
        &format!("Seed phrase\nWrite it down and hide it.\n‹{PHRASE}›\nNext"),
        "Recovery phrase: 1 ‹oak› 2 ‹lamp› 3 ‹reed› 4 ‹moss› 5 ‹fern› 6 ‹pond›",
    ]);
}

#[test]
fn what_only_stands_near_such_words_shows() {
    assert_masked(&[
        "Tidy your code 2025 edition. Building Security Code 2021 applies.",
        "No verification code? Call 555-0142 or +1 800 555 0142 about order 771204.",
        "A verification code costs $1500 for 10000 messages, and lasts 3600 seconds.",
        "Enter the verification code\nOrder number\n771204\nPostal code\n560001",
        "Sign in to use promo code 771204. PIN code: 560001. Error code 4012.",
        "[1204] textbox \"Verification code\" [1205] button \"Go\"",
        "TOTP is defined in RFC 6238 and uses SHA256.",
        "Rotate the API key weekly\n9f2c41d07be8a6354c1d9e0f7a2b6c839f2c41d0",
        "api_key = \"YOUR_API_KEY_GOES_HERE\"; token = getAccessTokenFromEnv2()",
        "API key name: b8Kq2Vn7Xw4Lp9Zr3Tc6",
        "Private key: kept offline\nPublic key: b8Kq2Vn7Xw4Lp9Zr3Tc6",
        "Backup codes were made on 2024-01-05 and 2024-02-11.",
        "A seed phrase is a list of words which store all that is needed to recover a wallet.",
        "| North | 4111 | 1111 | 1111 | 1111 |\n| South | 3920 | 1480 | 2210 | 1975 |",
    ]);
}
