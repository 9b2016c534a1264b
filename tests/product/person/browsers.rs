//! How long a browser stays open, and sessions that share a profile.

use std::time::{Duration, Instant};

use errand::guard::sites::Lists;
use errand::hub::{Choice, Command, ProfileCommand, SessionCommand};
use serde_json::json;

use super::{Scene, Session};
use crate::support::Site;

#[test]
fn an_idle_browser_closes_and_one_that_waits_for_the_person_gets_longer() {
    let scene = Scene::new(Site::of(&[("/", "Here")]), "");
    let idle = scene.session();
    let waiting = scene.session();
    idle.go("/");
    waiting.go("/");
    waiting.call("browser_handover", json!({"reason": "Look"}));
    let let_pass = |minutes| {
        scene
            .inside
            .hub
            .expire_idle(Instant::now() + Duration::from_mins(minutes))
    };

    let_pass(14);
    assert!(idle.status().is_some());
    let_pass(16);
    assert!(idle.status().is_none());
    assert!(waiting.status().is_some());
    let_pass(121);
    assert!(waiting.status().is_none());
    assert!(!waiting.has_ask());

    idle.go("/").says("not used for a long time").holds("Here");
}

#[test]
fn two_sessions_share_a_profile_with_their_own_tabs_and_site_lists() {
    let page = "<img src=OTHER/picture><a href=/ target=_blank>More</a>\
        <script>document.write('Visit ' + (localStorage.n = +(localStorage.n ?? 0) + 1))</script>";
    let scene = Scene::new(Site::of(&[("/", page)]), "");
    let inside = &scene.inside;
    let profile = inside.hub.profiles.create("Work", 0).unwrap();
    let one = scene.session();
    let two = scene.session();
    let open = |session: &Session<'_>, profile: &str| {
        session.call(
            "browser_open",
            json!({"url": scene.site.url("/"), "profile": profile}),
        )
    };
    open(&one, "Play").fails("There are: \"Work\"");

    let sites = Lists {
        only: Vec::new(),
        never: vec!["localhost".parse().unwrap()],
    };
    inside.execute(Command::Session(two.id, SessionCommand::SetSites(sites)));
    for (session, visit) in [(&one, "Visit 1"), (&two, "Visit 2")] {
        open(session, "work").says("Waiting for the person: whether you may use the profile");
        session.answer(Choice::Yes);
        open(session, "work").says(visit);
    }
    assert_eq!(scene.site.requests("/picture").len(), 1);

    one.click("More").says("Visit 3");
    one.call("browser_tabs", json!({})).says("2 tabs");
    two.call("browser_tabs", json!({})).says("1 tab is");

    two.call("browser_open", json!({"url": Site::of(&[]).url("/")}));
    let detail = two.ask().question.card().detail;
    assert!(detail.contains("every session that uses the profile “Work”"));

    assert!(inside.hub.profile_views()[0].in_use);
    inside.execute(Command::Profile(ProfileCommand::Delete(profile.clone())));
    assert!(!profile.folder.exists());
    one.go("/")
        .says("the person needed its profile")
        .holds("Visit 1");
}
