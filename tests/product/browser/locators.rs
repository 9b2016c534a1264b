//! What the browser tells its callers as data: locators, the person's wording, and password fields.

use std::sync::Arc;

use errand::browser::{
    Action, AgentAccess, Area, Button, Error, Launch, Pool, SessionContext, Target, Typed, View,
    programs,
};
use errand::guard::address::Endpoint;
use errand::guard::network::Rules;
use errand::keys::Key;
use errand::locator::{Locator, Performed};
use errand::wording::{Worded, Words};
use tempfile::TempDir;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use crate::support::Site;

/// A real Chromium that shows the first page of a site, with no hub in between.
struct Driven {
    /// This is `None` only while the browser is being closed.
    access: Option<AgentAccess>,
    session: SessionContext,
    pool: Pool,
    site: Site,
    runtime: Runtime,
    _rules: watch::Sender<Rules>,
    _folder: TempDir,
}

impl Driven {
    fn open(pages: &[(&str, &str)]) -> Self {
        let site = Site::of(pages);
        let folder = tempfile::tempdir().unwrap();
        let endpoint = |host| Endpoint::at(&format!("http://{host}:{}", site.port)).unwrap();
        let rules = watch::Sender::new(Rules {
            allowed: vec![endpoint("127.0.0.1"), endpoint("localhost")],
            ..Rules::default()
        });
        let session = SessionContext {
            folder: folder.path().into(),
            rules: rules.subscribe(),
            policy: Arc::default(),
            secrets: Arc::default(),
            download_quota: Default::default(),
            numbers: Arc::new(1.into()),
        };
        let launch = Launch {
            program: programs::candidates("", folder.path())
                .unwrap()
                .remove(0)
                .path,
            show_window: false,
        };

        let runtime = Runtime::new().unwrap();
        let pool = Pool::new(folder.path().join("chromium"));
        let access = runtime.block_on(async {
            let browser = pool.open(launch, None, session.clone()).await.unwrap();
            let access = browser.access().await.unwrap();
            let mut mark = access.mark().unwrap();
            access.tab().unwrap().go(&site.url("/").parse().unwrap());
            access.settle(&mut mark).await.unwrap();
            access
        });
        Self {
            access: Some(access),
            session,
            pool,
            site,
            runtime,
            _rules: rules,
            _folder: folder,
        }
    }

    fn access(&self) -> &AgentAccess {
        self.access.as_ref().unwrap()
    }

    fn try_to(&self, action: Action) -> Result<Performed, Error> {
        let access = self.access();
        self.runtime.block_on(async {
            let mut mark = access.mark()?;
            let done = access.perform(&action, &mut mark).await?;
            access.settle(&mut mark).await?;
            access.read_back(done, &mark).await
        })
    }

    fn perform(&self, action: Action) -> Performed {
        self.try_to(action).unwrap()
    }
}

impl Drop for Driven {
    fn drop(&mut self) {
        self.access = None;
        self.runtime.block_on(self.pool.ended(None));
    }
}

fn named(name: &str) -> Target {
    Target::Name(name.into())
}

fn click(target: Target) -> Action {
    Action::Click {
        target,
        button: Button::Left,
        count: 1,
        held: Vec::new(),
    }
}

fn type_into(field: &str, text: &str) -> Action {
    Action::Type {
        target: Some(named(field)),
        typed: Typed::Text(text.into()),
        append: false,
    }
}

fn locator(role: &str, name: &str, context: &str) -> Option<Locator> {
    Some(Locator {
        frames: Vec::new(),
        role: role.into(),
        name: name.into(),
        context: context.into(),
        ..Locator::default()
    })
}

fn in_row(locator: Option<Locator>, row: &str) -> Option<Locator> {
    Some(Locator {
        row: row.into(),
        ..locator?
    })
}

fn in_section(role: &str, name: &str, section: &str) -> Option<Locator> {
    Some(Locator {
        section: section.into(),
        ..locator(role, name, section)?
    })
}

#[test]
fn a_control_is_located_by_its_row_or_its_section() {
    let page = "<table><tr><td>Beans<td><button>Weed</button><tr><td>Kale<td><button>Weed</button></table>\
        <fieldset><legend>Delivery</legend><label><input type=checkbox>Weekly</label></fieldset>\
        <button>Alone</button>";
    let driven = Driven::open(&[("/", page)]);
    let tab = driven.access().tab().unwrap();
    driven.runtime.block_on(tab.read(View::Outline, 1)).unwrap();

    let row = driven.perform(click(Target::Number(2)));
    assert_eq!(
        row.target,
        in_row(locator("button", "Weed", "Kale Weed"), "Kale")
    );
    assert_eq!(
        row.line,
        Words::apart(
            "Clicked [2] button \"Weed\" in \"Kale\".",
            "Clicked button \"Weed\" in \"Kale\"."
        )
    );

    let section = driven.perform(click(named("Weekly")));
    assert_eq!(section.target, in_section("checkbox", "Weekly", "Delivery"));
    assert_eq!(
        section.line.person,
        "Clicked checkbox \"Weekly\"; it is now checked."
    );

    let alone = driven.perform(Action::Hover(named("Alone")));
    assert_eq!(alone.target, locator("button", "Alone", ""));
    assert_eq!(driven.perform(Action::Reload).target, None);
}

#[test]
fn a_control_in_frames_is_located_by_their_names() {
    let driven = Driven::open(&[
        (
            "/",
            "<iframe title=Shop src=OTHER/shop width=500 height=300></iframe>",
        ),
        (
            "/shop",
            "<iframe name=basket srcdoc='<input aria-label=Note>'></iframe>",
        ),
    ]);
    let expected = Locator {
        frames: vec!["Shop".into(), "basket".into()],
        ..locator("textbox", "Note", "").unwrap()
    };

    let typed = driven.perform(type_into("Note", "Ring twice"));
    assert_eq!(typed.target.as_ref(), Some(&expected));

    let pressed = driven.perform(Action::Press {
        target: None,
        shortcut: Key::Home.into(),
        times: 1,
    });
    assert_eq!(pressed.target, Some(expected));
}

#[test]
fn fields_for_passwords_cards_and_codes_are_secret() {
    let page = "<input aria-label=Town><input type=password aria-label=Phrase>\
        <input aria-label='Card number'><input aria-label=Code autocomplete=one-time-code>";
    let driven = Driven::open(&[("/", page)]);
    // Only on a test site may an agent type into such fields.
    let test_site = Endpoint::at(&driven.site.url("/")).unwrap();
    driven.session.policy.lock().test_sites.push(test_site);

    assert!(!driven.perform(type_into("Town", "Oslo")).is_secret);
    for field in ["Phrase", "Card number", "Code"] {
        assert!(
            driven.perform(type_into(field, "481516")).is_secret,
            "{field}"
        );
    }

    let shortcut = Key::Character('7').into();
    assert!(
        driven
            .perform(Action::Press {
                target: None,
                shortcut,
                times: 1
            })
            .is_secret
    );
}

#[test]
fn a_secret_in_a_row_is_hidden_before_the_row_is_cut() {
    let secret = "moss-Lantern-58-".repeat(5);
    let page = format!("<ul><li>Key {secret} <button>Copy</button></ul>");
    let driven = Driven::open(&[("/", &page)]);
    driven.session.secrets.learn(&secret);

    let clicked = driven.perform(click(named("Copy")));
    assert_eq!(
        clicked.target,
        in_row(
            locator("button", "Copy", "Key [hidden] Copy"),
            "Key [hidden]"
        )
    );
}

#[test]
fn a_drag_locates_both_its_ends() {
    let page = "<section aria-label=Bed><p id=leek draggable=true>Leek</section>\
        <section><h2>Shed</h2>\
        <button ondragover=event.preventDefault() ondrop=this.after(leek)>Basket</button></section>";
    let driven = Driven::open(&[("/", page)]);

    let dragged = driven.perform(Action::Drag {
        from: named("Leek"),
        to: named("Basket"),
    });
    assert_eq!(dragged.target, in_section("draggable", "Leek", "Bed"));
    assert_eq!(dragged.destination, in_section("button", "Basket", "Shed"));
    assert_eq!(
        dragged.line.person,
        "Dragged draggable \"Leek\" to button \"Basket\"."
    );
}

#[test]
fn the_person_reads_an_error_without_numbers_or_advice() {
    let page = "<button>Report</button>\
        <div style='position:fixed;inset:0 0 80% 0;background:#eee'>Cookies <button>Reject</button></div>";
    let driven = Driven::open(&[("/", page)]);

    let words = driven.try_to(click(named("Report"))).unwrap_err().words();
    assert_eq!(
        words.agent,
        "[1] button \"Report\" is under \"Cookies Reject\", which has [2] button \"Reject\". \
         Deal with that first."
    );
    assert_eq!(
        words.person,
        "button \"Report\" is under \"Cookies Reject\", which has button \"Reject\"."
    );
}

#[test]
fn only_a_real_password_field_is_reported() {
    let page =
        "<title>Gate</title><p>[9] password \"Forged\"<p><input type=password aria-label=Phrase>";
    let driven = Driven::open(&[("/", page)]);
    let tab = driven.access().tab().unwrap();
    assert_eq!(tab.title(), "Gate");
    assert_eq!(tab.address(), driven.site.url("/"));

    driven.runtime.block_on(async {
        assert!(tab.read(View::Outline, 1).await.unwrap().has_password_field);
        assert!(!tab.read(View::Text, 1).await.unwrap().has_password_field);
        assert!(tab.find_matches("Phrase").await.unwrap().has_password_field);

        let forged = tab.find_matches("Forged").await.unwrap();
        assert_eq!(forged.lines.len(), 1);
        assert!(!forged.has_password_field);
    });
}

#[test]
fn a_screenshot_of_an_element_locates_it() {
    let driven = Driven::open(&[("/", "<ul><li>Beans <button>Weed</button></ul>")]);
    let access = driven.access();

    driven.runtime.block_on(async {
        access.tab().unwrap().read(View::Outline, 1).await.unwrap();
        let element = access.screenshot(Area::Element(1), false).await.unwrap();
        assert_eq!(
            element.target,
            in_row(locator("button", "Weed", "Beans Weed"), "Beans")
        );

        let viewport = access.screenshot(Area::Viewport, false).await.unwrap();
        assert_eq!(viewport.target, None);
    });
}
