//! A real site: a stock Django admin.

use errand::store::profiles::Profiles;
use serde_json::json;

use super::screen::{App, Screen};
use crate::support::{Agent, Client, Django, Reply, until, wait_until};

const PASSWORD: &str = Django::PASSWORD;
/// The colour of the band at the top of its pages.
const HEADER: [u8; 3] = [0x41, 0x76, 0x90];

/// Starts on the admin's first page, and gives the replies.
fn rename_the_user(agent: &Agent) -> [Reply; 3] {
    let users = agent.click("Users").says("Select user to change");
    let user = agent.click("admin").says("First name");
    let steps = json!([
        {"action": "type", "name": "First name", "text": "Ada"},
        {"action": "click", "name": "Save"},
    ]);
    let saved = agent.act(steps).says("changed successfully");
    [users, user, saved]
}

fn assert_password_is_nowhere(app: &App) {
    app.home.run(&["quit"]);
    assert!(
        !app.home.files_holding("Site administration").is_empty(),
        "the steps were not stored where this looks"
    );
    assert!(!app.agent.heard.lock().unwrap().contains(PASSWORD));
    assert_eq!(
        app.home.files_holding(PASSWORD),
        Vec::<std::path::PathBuf>::new()
    );
}

#[test]
fn the_person_logs_in_and_the_agent_edits_a_record() {
    let django = Django::start();
    let app = App::new("");
    app.agent
        .open(&django.admin())
        .says("Waiting for the person:");
    app.press_main_button();
    app.wait().says("The person allowed");
    app.agent
        .open(&django.admin())
        .says("password \"Password:\"");
    app.agent
        .call("browser_handover", json!({"reason": "Please log in."}))
        .says("Waiting for the person:");
    app.press_main_button();
    wait_until("the person drives", || app.agent.look().is_error);
    until("the live picture shows", || app.screen.patch(HEADER));
    app.screen.xdotool(&format!("type admin\t{PASSWORD}"));
    app.screen.xdotool("key Return");
    until("the login succeeds", || django.query("last_login"));
    app.click_main_button();
    app.wait()
        .says("The person pressed Done")
        .holds("Site administration");

    let replies = rename_the_user(&app.agent);
    assert_eq!(django.query("first_name").unwrap(), "Ada");
    let tokens: usize = replies
        .iter()
        .map(|reply| errand::tokens::estimate(&reply.text))
        .sum();
    assert!(tokens <= 5_000, "{tokens}");
    assert_password_is_nowhere(&app);
}

#[test]
fn a_sign_in_is_saved_typed_from_the_vault_and_kept_by_a_profile() {
    let django = Django::start();
    let screen = Screen::new("1440x900");
    let _keyring = screen.start_with_input(
        "gnome-keyring-daemon",
        &["--foreground", "--unlock", "--components=secrets"],
        "keyring",
    );
    let mut app = App::on(
        screen,
        &format!("network.allow_local = ['{}']", django.host),
    );
    Profiles::at(app.home.data().join("profiles"))
        .create("Club", 0)
        .unwrap();
    let open_in_profile = |app: &App| {
        let arguments = json!({"url": django.admin(), "profile": "Club"});
        app.agent
            .call("browser_open", arguments.clone())
            .says("Waiting for the person:");
        app.press_main_button();
        app.wait().says("allowed the profile");
        app.agent.call("browser_open", arguments)
    };
    open_in_profile(&app).says("Log in");
    app.agent.call(
        "browser_handover",
        json!({"reason": "I need a sign-in.", "save_sign_in": true}),
    );
    app.wait_for_a_focused_field();
    app.screen.fill_in(&["admin", PASSWORD]);
    app.screen.xdotool("key Return");
    app.wait()
        .says("saved a sign-in")
        .holds("\"127.0.0.1 password\" (for 127.0.0.1)");

    let from_vault =
        |field: &str, entry: &str| json!({"action": "type", "name": field, "secret": entry});
    app.agent
        .act(from_vault("Username", "127.0.0.1 password"))
        .fails("only into a password field");
    app.agent
        .act(from_vault("Username", "nothing"))
        .fails("The vault has: ");
    let steps = json!([
        from_vault("Username", "127.0.0.1 user"),
        from_vault("Password", "127.0.0.1 PASSWORD"),
        {"action": "click", "name": "Log in"},
    ]);
    app.agent.act(steps).says("Site administration");

    assert_password_is_nowhere(&app);
    app.home.start(&[]);
    app.agent = app.home.agent(Client::default());
    open_in_profile(&app).says("Site administration");
    app.home
        .agent(Client::default())
        .open(&django.admin())
        .says("Log in");
}
