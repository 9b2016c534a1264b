//! Settings → Browser.

use iced::Element;

use super::{Facts, Message, Rows};
use crate::ui::widgets::group;

pub fn view<'a>(rows: &Rows<'a>, facts: &Facts) -> Vec<Element<'a, Message>> {
    let engines = [("DuckDuckGo", "duckduckgo"), ("Google", "google"), ("Bing", "bing")];
    let browser = [
        rows.switch(
            "browser.on",
            "Let agents use a browser",
            "An agent that is connected sees a change when it next starts.",
        ),
        rows.text("browser.executable", "Chromium", &facts.chromium, "The best one found"),
        rows.switch("browser.show_window", "Show the browser's own window", "For browsers that open from now on."),
        rows.switch(
            "browser.screenshots",
            "Let agents take screenshots",
            "Secrets are painted over, but text in pictures is not.",
        ),
        rows.choice("browser.search_engine", "Search with", "", &engines),
        rows.text("browser.max_open", "Most browsers open at once", "", "8"),
    ];
    let asking = [
        rows.choice(
            "browser.ask_before",
            "Ask me before",
            "Agents never pay. Sending also covers forms, posts and deletions.",
            &[("Paying", "paying"), ("Sending too", "sending")],
        ),
        rows.list("browser.always_send_on", "Send without asking on", "", "example.org"),
        rows.choice("browser.dialogs", "A page's pop-ups go to", "", &[("Me", "person"), ("The agent", "agent")]),
    ];
    let sites = [
        rows.list("browser.only_sites", "Only these sites", "With none listed, any site opens.", "example.org"),
        rows.list(
            "browser.never_sites",
            "Never these sites",
            "Nothing loads from them or their subdomains.",
            "example.org",
        ),
    ];
    let network = [
        rows.switch(
            "network.public_only",
            "Keep agents off this computer and its network",
            "A local address then needs your yes.",
        ),
        rows.list("network.allow_local", "Always allow", "", "localhost:3000"),
        rows.list(
            "browser.test_sites",
            "Test sites",
            "Local addresses where agents may type made-up passwords and cards, and pay.",
            "localhost:3000",
        ),
    ];
    vec![group("", browser), group("Asking", asking), group("Sites", sites), group("Local network", network)]
}
