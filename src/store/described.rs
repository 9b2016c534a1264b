//! What each setting is called and means. The window, the phone and the manual all take their words from here.

use serde::Serialize;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Description {
    /// A `*` stands for a provider, or for `model` and `helper`.
    pub key: &'static str,
    pub name: &'static str,
    pub meaning: &'static str,
    /// What an empty field shows.
    pub hint: &'static str,
    /// Labels and values, if it takes one of a few.
    pub choices: &'static [(&'static str, &'static str)],
}

const fn entry(
    key: &'static str,
    name: &'static str,
    meaning: &'static str,
    hint: &'static str,
) -> Description {
    Description {
        key,
        name,
        meaning,
        hint,
        choices: &[],
    }
}

const fn choice(
    key: &'static str,
    name: &'static str,
    meaning: &'static str,
    choices: &'static [(&'static str, &'static str)],
) -> Description {
    Description {
        key,
        name,
        meaning,
        hint: "",
        choices,
    }
}

#[rustfmt::skip]
pub const ALL: &[Description] = &[
    entry("search.results", "Results per search", "From 1 to 100.", "20"),
    entry("search.order", "Order of providers", "The first that is on and answers is used.", ""),
    entry("search.*.on", "Use this provider", "", ""),
    entry("search.*.address", "Address", "Empty for the provider's own.", "https://"),
    entry("search.*.address_env", "Address from a variable", "Used in place of the address.", "NAME"),
    entry("search.*.key_env", "Key from a variable", "Used in place of the saved key.", "NAME"),
    entry("search.*.key_hint", "Key", "The key is kept in your system's keychain, and only its end here.", "Paste a key"),
    entry("search.*.model", "Model", "Only OpenAI has one.", "Its default"),
    entry("search.*.timeout", "Seconds to wait", "From 1 to 120.", "30"),
    entry("media.contact", "Your contact for Wikimedia", "An address or e-mail. With one, it allows more calls.", ""),
    entry("media.wikipedia", "Wikipedia", "Where pictures are looked up.", "https://"),
    entry("media.youtube", "YouTube", "Where videos are checked.", "https://"),
    entry("browser.on", "Let agents use a browser", "An agent that is connected sees a change when it next starts.", ""),
    entry("browser.executable", "Chromium's program", "With none named, the best one found is used.", "The best one found"),
    entry("browser.download_index", "List of Chrome versions", "Where Chrome for Testing is looked up.", "https://"),
    entry("browser.show_window", "Show the browser's own window", "For browsers that open from now on.", ""),
    entry("browser.screenshots", "Let agents take screenshots", "Secrets are painted over, but text in pictures is not.", ""),
    choice("browser.search_engine", "Search with", "For words in place of an address.", &[("DuckDuckGo", "duckduckgo"), ("Google", "google"), ("Bing", "bing")]),
    entry("browser.max_open", "Most browsers open at once", "From 1 to 64.", "8"),
    choice("browser.ask_before", "Ask me before", "Agents never pay. Sending also covers forms, posts and deletions.", &[("Paying", "paying"), ("Sending too", "sending")]),
    entry("browser.always_send_on", "Send without asking on", "The sites where you chose Always.", "example.org"),
    choice("browser.dialogs", "A page's pop-ups go to", "", &[("Me", "person"), ("The agent", "agent")]),
    entry("browser.only_sites", "Only these sites", "With none listed, any site opens.", "example.org"),
    entry("browser.never_sites", "Never these sites", "Nothing loads from them or their subdomains.", "example.org"),
    entry("browser.test_sites", "Test sites", "Local addresses where agents may type made-up passwords and cards, pay, and answer pop-ups.", "localhost:3000"),
    entry("network.public_only", "Keep agents off this computer and its network", "A local address then needs your yes.", ""),
    entry("network.allow_local", "Always allow", "Local addresses that need no yes.", "localhost:3000"),
    entry("network.ask_at_every_redirect", "Ask again at every redirect", "Otherwise a redirect within a site keeps the yes that a rule asked for.", ""),
    entry("computer.on", "Let agents ask to use this computer", "Each session still needs your yes. Turning this off stops them.", ""),
    entry("computer.stop_key", "Stop key", "Works in any app while an agent has a browser, the computer or a turn.", "The system's default"),
    entry("computer.never_apps", "Never seen or touched", "Their windows are painted over, and input to them is refused.", "An app's name"),
    entry("agents.commands", "Other agents", "The command of any program that speaks ACP.", "my-agent --acp"),
    entry("agents.timeout", "Seconds to wait for a silent agent", "After that, an agent or a model counts as hung. From 1 to 3,600.", "300"),
    entry("agents.max_steps", "Most steps in a turn", "For the Custom agent. From 1 to 500.", "50"),
    entry("*.address", "Server", "Any that speaks OpenAI's chat completions.", "localhost:11434/v1"),
    entry("*.key_hint", "Key", "The key is kept in your system's keychain, and only its end here.", "Paste a key"),
    entry("*.key_env", "Key from a variable", "Used in place of the saved key.", "NAME"),
    entry("*.name", "Model", "As the server calls it.", ""),
    entry("*.context", "Context in tokens", "No more than the server is set to. From 4,000 to 2,000,000.", "32000"),
    entry("*.sees_images", "It sees images", "Only then does the Custom agent get pictures.", ""),
    entry("phone.on", "Let a paired phone connect", "While this is off, nothing listens.", ""),
    entry("phone.address", "Listen on", "One of this computer's addresses, on the local network or a VPN.", "The first private one"),
    entry("phone.port", "Port", "0 takes any that is free.", "7447"),
    entry("phone.host", "Host name", "The name that your own certificate is for.", "The address"),
    entry("phone.certificate", "Your own certificate", "A PEM file. With none, Errand makes one.", "Its path"),
    entry("phone.private_key", "Its private key", "A PEM file, unless the certificate's holds it.", "Its path"),
    choice("general.theme", "Theme", "", &[("System", "system"), ("Light", "light"), ("Dark", "dark")]),
    entry("general.notifications", "Notify me when an agent waits", "", ""),
    entry("general.speech_command", "Read aloud with", "A command that speaks what it gets on stdin.", "The system's voice"),
    entry("rule", "Rules", "Allow, ask about or deny a tool, an address or a provider.", ""),
];

pub fn of(key: &str) -> Option<&'static Description> {
    ALL.iter().find(|entry| entry.key == key).or_else(|| {
        ALL.iter().find(|entry| {
            entry
                .key
                .split_once('*')
                .is_some_and(|(start, end)| key.starts_with(start) && key.ends_with(end))
        })
    })
}
