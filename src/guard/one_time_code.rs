//! Time-based one-time codes (RFC 6238), made from the seed that a site gives an authenticator app.

use std::str::FromStr;

use data_encoding::Specification;
use ring::hmac;
use url::Url;

/// Sites use at least 80 bits. Anything shorter is more likely a code that was pasted by mistake.
const SHORTEST_KEY: usize = 10;

pub struct Seed {
    key: hmac::Key,
    digits: u32,
    /// How many seconds one code lasts.
    period: u64,
}

/// No variant quotes the text, which is a secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum NotASeed {
    #[error(
        "That is neither an otpauth: address nor a set-up key, which has 16 or more letters and \
         digits from 2 to 7. The site shows it beside its QR code."
    )]
    Key,
    #[error("That address is not for time-based codes, which are the only kind that Errand makes.")]
    NotTimeBased,
    #[error("That address has an algorithm, a number of digits or a period that is not in use.")]
    Parameters,
}

/// Whether the text can be nothing but a seed.
pub fn is_address(typed: &str) -> bool {
    typed.trim().to_lowercase().starts_with("otpauth")
}

impl FromStr for Seed {
    type Err = NotASeed;

    fn from_str(typed: &str) -> Result<Self, NotASeed> {
        if !is_address(typed) {
            return Self::new(typed, hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY, 6, 30);
        }
        // An address that was copied out of a page's source still has its entities.
        let url = Url::parse(&typed.trim().replace("&amp;", "&")).map_err(|_| NotASeed::Key)?;
        if !url
            .host_str()
            .is_some_and(|kind| kind.eq_ignore_ascii_case("totp"))
        {
            return Err(NotASeed::NotTimeBased);
        }
        let given = |wanted: &str, usual: &str| {
            let mut pairs = url.query_pairs();
            let found = pairs.find(|(name, _)| name.eq_ignore_ascii_case(wanted));
            found.map_or(usual.into(), |(_, value)| value.to_uppercase())
        };
        let algorithm = match given("algorithm", "SHA1").replace('-', "").as_str() {
            "SHA1" => hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
            "SHA256" => hmac::HMAC_SHA256,
            "SHA512" => hmac::HMAC_SHA512,
            _ => return Err(NotASeed::Parameters),
        };
        match (given("digits", "6").parse(), given("period", "30").parse()) {
            (Ok(digits @ 6..=9), Ok(period @ 10..=600)) => {
                Self::new(&given("secret", ""), algorithm, digits, period)
            }
            _ => Err(NotASeed::Parameters),
        }
    }
}

impl Seed {
    fn new(
        key: &str,
        algorithm: hmac::Algorithm,
        digits: u32,
        period: u64,
    ) -> Result<Self, NotASeed> {
        let mut base32 = Specification::new();
        base32.symbols.push_str("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567");
        // Many sites draw the characters at random, so the last one's spare bits are not zero.
        base32.check_trailing_bits = false;
        let base32 = base32.encoding().map_err(|_| NotASeed::Key)?;

        let is_filler = |character: char| character.is_whitespace() || "-=".contains(character);
        let key = key.replace(is_filler, "").to_uppercase();
        match base32.decode(key.as_bytes()) {
            Ok(key) if key.len() >= SHORTEST_KEY => Ok(Self {
                key: hmac::Key::new(algorithm, &key),
                digits,
                period,
            }),
            _ => Err(NotASeed::Key),
        }
    }

    /// `time` is in seconds since 1970.
    pub fn code_at(&self, time: u64) -> String {
        let tag = hmac::sign(&self.key, &(time / self.period).to_be_bytes());
        let tag = tag.as_ref();
        let start = usize::from(tag[tag.len() - 1] & 0xf);
        let number = u32::from_be_bytes(std::array::from_fn(|index| tag[start + index]));
        let code = (number & 0x7fff_ffff) % 10_u32.pow(self.digits);
        format!("{code:0width$}", width = self.digits as usize)
    }

    /// How many more seconds the code of this time lasts.
    pub fn seconds_left(&self, time: u64) -> u64 {
        self.period - time % self.period
    }
}

#[cfg(test)]
mod tests {
    use data_encoding::BASE32;

    use super::*;

    fn code(typed: &str, time: u64) -> Result<String, NotASeed> {
        Ok(typed.parse::<Seed>()?.code_at(time))
    }

    /// The values are those of RFC 6238, appendix B.
    #[test]
    fn the_codes_are_the_standards() {
        for (algorithm, length, time, expected) in [
            ("SHA1", 20, 1_111_111_109, "07081804"),
            ("sha256", 32, 59, "46119246"),
            ("SHA-512", 64, 20_000_000_000, "47863826"),
        ] {
            let key = BASE32.encode(&"1234567890".repeat(7).as_bytes()[..length]);
            let address = format!("otpauth://totp/A:b?secret={key}&algorithm={algorithm}&digits=8");
            assert_eq!(code(&address, time).unwrap(), expected);
        }
    }

    #[test]
    fn a_key_is_read_as_people_paste_it() {
        for typed in [
            "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ",
            " gezd gnbv gy3t qojq\ngezd-gnbv-gy3t-qojq\r\n",
            "OTPAUTH://TOTP/Club?issuer=Club&amp;secret=gezdgnbvgy3tqojqgezdgnbvgy3tqojq ",
        ] {
            assert_eq!(code(typed, 59).unwrap(), "287082");
        }
        assert_eq!(code("234567", 0), Err(NotASeed::Key));
        assert_eq!(
            code("otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQ", 0),
            Err(NotASeed::NotTimeBased)
        );
        assert_eq!(
            code("otpauth://totp/a?secret=GEZDGNBVGY3TQOJQ&period=0", 0),
            Err(NotASeed::Parameters)
        );
    }
}
