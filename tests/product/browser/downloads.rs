//! What pages may download, and what becomes of a download that goes wrong.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::{fs, thread};

use errand::hub::{BrowserCommand, BrowserId, Choice, Command};
use serde_json::json;

use super::Visit;
use crate::support::{Client, Home, Inside, Site, pause, wait_until};

/// `save(name, count)` starts so many downloads. The page calls it by itself with its query.
const PAGE: &str = "<button onclick=\"save('pressed', 6)\">All</button><script>\
    async function save(name, count) { for (let n = 0; n < count; n++) {\
        const href = window.URL.createObjectURL(new Blob(['made']));\
        Object.assign(document.createElement('a'), {href, download: name + n}).click();\
        await new Promise(done => setTimeout(done, 30)) } }\
    if (location.search) save(location.search.slice(1), 6)</script>";

/// How many of the saved files have a name that starts with this.
fn count_saved(folder: &Path, start: &str) -> usize {
    let files = fs::read_dir(folder.join("downloads")).into_iter().flatten();
    files
        .flatten()
        .filter(|file| file.file_name().to_string_lossy().starts_with(start))
        .count()
}

#[test]
fn a_page_gets_a_few_downloads_and_then_the_client_is_asked() {
    let visit = Visit::with(Site::of(&[("/", PAGE)]), "");
    let folder = visit.home.folder();
    visit.go("/");
    visit.click("All");
    wait_until("a press's downloads are saved", || {
        count_saved(&folder, "pressed") == 6
    });
    assert!(visit.client.questions.lock().unwrap().is_empty());

    for (client, name, words, kept) in [
        (Client::answering(true), "yes", "allowed downloads", 6),
        (Client::answering(false), "no", "did not allow more", 3),
        (Client::default(), "nobody", "are not kept", 3),
    ] {
        let agent = visit.home.agent(client);
        agent.open(&visit.site.url(&format!("/?{name}")));
        wait_until("the agent is told", || {
            agent.look();
            agent.heard.lock().unwrap().contains(words)
        });
        wait_until("the allowed ones are saved", || {
            count_saved(&folder, name) >= kept
        });
        agent.look().says("All");
        assert_eq!(count_saved(&folder, name), kept);
    }
}

#[test]
fn held_downloads_wait_for_a_card_and_the_persons_own_do_not() {
    let site = Site::of(&[("/", PAGE)]);
    let inside = Inside::new(&site.allowed());
    let folder = inside.home.folder();
    let session = inside.session("agent");
    let call = |tool: &str, arguments| inside.call(session, tool, arguments);
    let drive = |command| inside.execute(Command::Browser(BrowserId::main(session), command));

    call("browser_open", json!({"url": site.url("/")}));
    drive(BrowserCommand::TakeOver(None));
    drive(BrowserCommand::GoTo(site.url("/?own")));
    wait_until("the person's are saved", || {
        count_saved(&folder, "own") == 6
    });
    assert!(inside.hub.open_asks(session).is_empty());
    drive(BrowserCommand::HandBack);
    // Chromium drops a tab's downloads past the tenth in one second.
    pause(1_100);

    call("browser_open", json!({"url": site.url("/?held")}))
        .says("button \"All\"")
        .lacks("own0");
    let ask = inside.ask();
    call("browser_look", json!({})).says("Waiting for the person: whether to keep");
    assert!(count_saved(&folder, "held") <= 3);
    inside.press(&ask, Choice::Yes);
    call("wait_for_person", json!({})).says("allowed downloads");
    wait_until("the held ones are saved", || {
        count_saved(&folder, "held") == 6
    });
}

/// Answers with a file that is whole, cut off or endless, as the path says.
fn send_file(mut stream: TcpStream) -> std::io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split(' ').nth(1));
    let start = "HTTP/1.1 200 OK\r\nContent-Type: application/zip\r\nConnection: close\r\n";
    let body = "x".repeat(600_000);
    match path.unwrap_or_default() {
        "/short.zip" => write!(stream, "{start}Content-Length: 700000\r\n\r\n{body}"),
        "/tiny.zip" => write!(stream, "{start}Content-Length: 9\r\n\r\nxx"),
        "/chunked.zip" => write!(
            stream,
            "{start}Transfer-Encoding: chunked\r\n\r\n927c0\r\n{body}\r\n"
        ),
        "/endless.zip" => {
            write!(stream, "{start}\r\n")?;
            loop {
                stream.write_all(body.as_bytes())?;
                crate::support::pause(50);
            }
        }
        _ => write!(stream, "{start}Content-Length: 600000\r\n\r\n{body}"),
    }
}

#[test]
fn a_download_that_is_cut_off_or_over_the_sessions_limit_leaves_no_file() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            thread::spawn(|| send_file(stream));
        }
    });
    let home = Home::new(&format!(
        "network.allow_local = ['{address}']\nbrowser.max_download_mb = 1"
    ));
    let agent = home.agent(Client::default());
    let open = |name: &str| agent.open(&format!("http://{address}/{name}"));

    for name in ["short.zip", "tiny.zip", "chunked.zip"] {
        open(name).lacks("Downloaded").holds("cut off");
    }
    open("endless.zip").holds("browser.max_download_mb");
    open("first.zip")
        .says("first.zip (600000 bytes)")
        .holds("a file, not a page");
    open("second.zip").holds("browser.max_download_mb");
    assert_eq!(count_saved(&home.folder(), ""), 1);
}
