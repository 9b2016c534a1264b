//! Wagtail, whose rich text editor is built on Draft.

use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;
use serde_json::json;

use super::server::{self, Server};
use super::{agent_for, installed, look_until};
use crate::support::until;

pub const PASSWORD: &str = "heron-Quilt-4471";
const MODELS: &str = "from wagtail.fields import RichTextField
from wagtail.models import Page

class HomePage(Page):
    body = RichTextField(blank=True)
    content_panels = Page.content_panels + ['body']
";
/// Autosave is off, since its first draft would race with publishing. Requests that write at the same
/// time wait for each other's lock.
const SETTINGS: &str = "from .base import DATABASES

DATABASES['default']['OPTIONS'] = {
    'init_command': 'PRAGMA synchronous = OFF',
    'transaction_mode': 'IMMEDIATE',
    'timeout': 30,
}
WAGTAIL_AUTOSAVE_INTERVAL = 0
WAGTAIL_ENABLE_UPDATE_CHECK = False
WAGTAIL_GRAVATAR_PROVIDER_URL = None
";

/// Starts the project that `wagtail start` makes, with a rich text on its pages.
pub fn start(folder: &Path) -> Server {
    let programs = installed("wagtail").join("bin");
    let command = |program: &str, arguments: &str| {
        let mut command = Command::new(programs.join(program));
        command
            .args(arguments.split(' '))
            .env("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
            .current_dir(folder);
        command
    };
    let manage = |arguments: &str| command("python", &format!("manage.py {arguments}"));

    server::run(&mut command("wagtail", "start club ."));
    fs::write(folder.join("home/models.py"), MODELS).unwrap();
    fs::write(folder.join("club/settings/local.py"), SETTINGS).unwrap();
    server::run(&mut manage("makemigrations home"));
    server::run(&mut manage("migrate"));
    server::run(&mut manage(
        "createsuperuser --noinput --username ada --email ada@example.org",
    ));

    let port = server::free_port();
    Server::start(
        &mut manage(&format!("runserver 127.0.0.1:{port} --noreload")),
        port,
    )
}

/// The first text that the query finds in the project's database.
pub fn stored(folder: &Path, query: &str) -> Option<String> {
    let database = rusqlite::Connection::open(folder.join("db.sqlite3")).unwrap();
    database.query_row(query, [], |row| row.get(0)).ok()
}

#[test]
#[ignore = "tests/apps installs the app and runs this"]
fn a_page_is_published_with_its_paragraphs() {
    let folder = tempfile::tempdir().unwrap();
    let server = start(folder.path());
    let (_home, agent) = agent_for(&server.host);
    agent.open(&server.url("/admin/login/?next=/admin/pages/add/home/homepage/3/"));
    agent.act(json!([
        {"action": "type", "name": "Username", "text": "ada"},
        {"action": "type", "name": "Password", "text": PASSWORD, "enter": true},
    ]));
    look_until(&agent, "textbox \"Body");

    let paragraphs = [
        "Otters live by rivers.",
        "They hunt at night.",
        "Keep dogs away.",
    ];
    agent.step("type", "Title", "Otters").says("Typed into");
    agent
        .step("type", "Body", &paragraphs.join("\n"))
        .says("textbox \"Body\".");

    agent.click("More actions").says("Publish");
    agent.click("Publish").says("Clicked");

    let published = "SELECT body FROM home_homepage JOIN wagtailcore_page ON id = page_ptr_id WHERE live AND title = 'Otters'";
    let body = until("the page is published", || stored(folder.path(), published));
    let paragraph = Regex::new("<p[^>]*>(.*?)</p>").unwrap();
    let texts: Vec<_> = paragraph
        .captures_iter(&body)
        .map(|found| found[1].to_owned())
        .collect();
    assert_eq!(texts, paragraphs, "{body}");
}
