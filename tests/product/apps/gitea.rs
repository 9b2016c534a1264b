//! A stock Gitea with one user, who owns one repository.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::server::{self, Server};
use super::{agent_for, installed};
use crate::support::{Agent, Home};

pub const USER: &str = "ada";
pub const PASSWORD: &str = "heron-Quilt-4471";

/// Its repository is `ada/garden`, with a README on the branch `main`. `ada` is an administrator.
pub struct Gitea {
    pub server: Server,
    _folder: TempDir,
}

impl Gitea {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let port = server::free_port();
        let gitea = |arguments: &str| command(folder.path(), arguments);
        fs::write(folder.path().join("app.ini"), settings(port)).unwrap();
        server::run(&mut gitea("migrate"));
        server::run(&mut gitea(&format!(
            "admin user create --admin --username {USER} --password {PASSWORD} --email ada@example.org"
        )));

        let gitea = Self {
            server: Server::start(&mut gitea("web"), port),
            _folder: folder,
        };
        let repository = json!({"name": "garden", "auto_init": true, "default_branch": "main"});
        gitea.post("/user/repos", &repository);
        gitea
    }

    /// An agent that has signed in through the form.
    pub fn signed_in_agent(&self) -> (Home, Agent) {
        let (home, agent) = agent_for(&self.server.host);
        agent.open(&self.server.url("/user/login")).says("Sign In");
        let steps = json!([
            {"action": "type", "name": "Username or Email Address", "text": USER},
            {"action": "type", "name": "Password", "text": PASSWORD, "enter": true},
        ]);
        agent.act(steps).says("Dashboard");
        (home, agent)
    }

    /// The path is one of the API's, after `/api/v1`.
    pub fn get(&self, path: &str) -> String {
        server::send(self.request(Method::GET, path))
    }

    pub fn post(&self, path: &str, body: &Value) -> Value {
        let answer = server::send(self.request(Method::POST, path).json(body));
        serde_json::from_str(&answer).unwrap_or_default()
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.server.request(method, &format!("/api/v1{path}"));
        request.basic_auth(USER, Some(PASSWORD))
    }
}

fn command(folder: &Path, arguments: &str) -> Command {
    let programs = installed("gitea").join("bin");
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut command = Command::new(programs.join("gitea"));
    command
        .args(arguments.split(' '))
        .arg("--config")
        .arg(folder.join("app.ini"))
        .env("GITEA_WORK_DIR", folder)
        .env("HOME", folder)
        .env("PATH", path);
    command
}

/// CI runs as root, which Gitea refuses unless it is told so.
fn settings(port: u16) -> String {
    format!(
        "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
"
    )
}
