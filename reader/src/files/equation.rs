//! Writes an equation of Word or PowerPoint on one line, as in `(a+b)/2` and `x^2`.

use super::xml::{Element, Node};

pub fn text(node: Node) -> String {
    let part = |name| node.child(name).map(text).unwrap_or_default();
    let all = |name, separator| {
        node.named(name)
            .map(text)
            .collect::<Vec<_>>()
            .join(separator)
    };
    let scripts = || script('_', part("sub")) + &script('^', part("sup"));
    let properties = node.first_element_child();
    let sign = |name, usual| {
        let sign = properties.and_then(|properties| properties.setting(name));
        // A sign is one character, and a longer one could be repeated at great cost.
        sign.filter(|sign| sign.len() <= 4).unwrap_or(usual)
    };

    match node.name() {
        "t" => node.all_text(),
        "del" | "moveFrom" => String::new(),
        "f" if properties.and_then(|found| found.setting("type")) == Some("noBar") => {
            format!("{}; {}", part("num"), part("den"))
        }
        "f" => format!("({}/{})", grouped(part("num")), grouped(part("den"))),
        "sSup" | "sSub" | "sSubSup" => grouped(part("e")) + &scripts() + " ",
        "sPre" => format!("{} {}", scripts(), part("e")),
        "rad" => match part("deg") {
            degree if degree.is_empty() => format!("√({})", part("e")),
            degree => format!("({})^(1/{})", part("e"), grouped(degree)),
        },
        "nary" => format!("{}{} {}", sign("chr", "∫"), scripts(), part("e")),
        "d" => {
            let inside = all("e", sign("sepChr", "|"));
            format!("{}{inside}{}", sign("begChr", "("), sign("endChr", ")"))
        }
        "func" => format!("{} {}", part("fName"), grouped(part("e"))),
        "limLow" => part("e") + &script('_', part("lim")),
        "limUpp" => part("e") + &script('^', part("lim")),
        "acc" => grouped(part("e")) + sign("chr", "\u{302}"),
        "bar" => grouped(part("e")) + "\u{305}",
        "m" => format!("[{}]", all("mr", "; ")),
        "mr" => all("e", ", "),
        "eqArr" => all("e", "; "),
        "oMathPara" => all("oMath", "; "),
        _ => node.children().map(text).collect(),
    }
}

fn script(sign: char, text: String) -> String {
    if text.is_empty() {
        return text;
    }
    format!("{sign}{}", grouped(text))
}

/// Puts brackets around all but a single sign or a number.
fn grouped(text: String) -> String {
    let text = text.trim();
    if text.chars().nth(1).is_none() || text.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.into();
    }
    format!("({text})")
}
