//! A stock django-oscar shop. `tests/run` installs it.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::{Process, pause};

pub struct Oscar {
    _server: Process,
    folder: TempDir,
    pub host: String,
}

impl Oscar {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let free_port = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = free_port.local_addr().unwrap().to_string();
        drop(free_port);

        let script = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/product/support/oscar_shop.py"
        );
        let python = std::env::var_os("OSCAR_PYTHON").expect("OSCAR_PYTHON, which tests/run sets");
        let mut command = Command::new(python);
        command.arg(script).arg(folder.path()).arg(&host);
        let mut server = Process(
            command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        // Its migrations can take minutes on a busy machine, so only its end counts as a failure.
        while TcpStream::connect(&host).is_err() {
            assert_eq!(server.0.try_wait().unwrap(), None, "the shop did not start");
            pause(200);
        }
        Self {
            _server: server,
            folder,
            host,
        }
    }

    pub fn orders(&self) -> u32 {
        let database = rusqlite::Connection::open(self.folder.path().join("db.sqlite3")).unwrap();
        database
            .query_row("SELECT count(*) FROM order_order", [], |row| row.get(0))
            .unwrap()
    }
}
