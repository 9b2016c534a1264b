use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{Process, wait_until};

/// A stock Django admin.
pub struct Django {
    _server: Process,
    folder: TempDir,
    pub host: String,
}

impl Django {
    pub const PASSWORD: &str = "heron-Quilt-4471";

    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let admin = |arguments: &str| {
            let mut command = Command::new("django-admin");
            command
                .args(arguments.split(' '))
                .current_dir(folder.path())
                .env("PYTHONPATH", ".")
                .env("DJANGO_SUPERUSER_PASSWORD", Self::PASSWORD);
            command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .expect("django-admin")
        };
        for step in [
            "startproject club .",
            "migrate --settings club.settings",
            "createsuperuser --noinput --username admin --email a@example.org --settings club.settings",
        ] {
            assert!(admin(step).wait().unwrap().success(), "{step}");
        }
        let host = std::net::TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .to_string();
        let server = Process(admin(&format!(
            "runserver {host} --noreload --settings club.settings"
        )));
        wait_until("Django listens", || {
            std::net::TcpStream::connect(&host).is_ok()
        });
        Self {
            _server: server,
            folder,
            host,
        }
    }

    pub fn admin(&self) -> String {
        format!("{}/admin/", self.host)
    }

    pub fn query(&self, column: &str) -> Option<String> {
        let database = rusqlite::Connection::open(self.folder.path().join("db.sqlite3")).unwrap();
        database
            .query_row(&format!("SELECT {column} FROM auth_user"), [], |row| {
                row.get(0)
            })
            .unwrap()
    }
}
