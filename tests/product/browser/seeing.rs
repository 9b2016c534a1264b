//! The outline, the other views and screenshots.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use serde_json::json;

use super::{Visit, visit, visit_pages};
use crate::support::{Process, Site, wait_until};

#[test]
fn the_outline_is_the_page_as_a_person_sees_it() {
    let (_visit, first) = visit(
        r#"<h2>Seeds</h2><p>Sow <b>early</b>. <a href="/more?a=1">Read on</a></p><ol><li>Dig<li>Water</ol>
        <table><tr><th>Name<th>Do<tr><td>Leek<td><button disabled>Pull</button></table>
        <p><label>Mail <input type=email required value=nope></label>
        <p><label><input type=checkbox checked> Weekly</label>
        <p><select aria-label=Bed><option>North<option selected>South</select>
        <details><summary>Notes</summary>Folded away</details>
        <p><button><i class="fa fa-trash-can">&#xf2ed;</i></button> <button><svg width=9 height=9><title>Close</title></svg></button>
        <div contenteditable aria-label=Diary>Rain</div><img alt="A leek" width=9 height=9>
        <p hidden>a<p style="visibility:hidden">b<p style="opacity:0">c<p style="position:absolute;left:-999px">d
        <p style="height:0;overflow:hidden">e</p>
        <div aria-label=Log style="height:40px;overflow:auto"><p style="height:200px">Old</div><pre>a
  b</pre>"#,
    );
    let expected = r#"## Seeds
Sow early. [1] link "Read on" → /more?a=1
1. Dig
2. Water
| Name | Do |
| Leek | [2] button "Pull" disabled |
[3] textbox "Mail" = "nope" required invalid: "Please include an '@' in the email address. 'nope' is missing an '@'."
[4] checkbox "Weekly" checked
[5] combobox "Bed" = "South" (options: North | South)
[6] button "Notes" collapsed
[7] button "trash can" (guessed) [8] button "Close"
[9] textbox "Diary" = "Rain"
image "A leek"
[10] region "Log" (scrolls: more below)
Old
a
  b"#;
    assert_eq!(first.page(), expected);
}

#[test]
fn shadow_roots_frames_and_scripted_controls_are_seen_and_work() {
    let (visit, first) = visit_pages(&[
        (
            "/",
            r#"<div id=host><b>Slotted</b></div><x-y><template shadowrootmode=closed><button>Declared</button></template></x-y>
            <p id=plain>Listening</p><p style="cursor:pointer">Pointing</p><div style="height:1500px"></div>
            <iframe title=Shop src="OTHER/inner" style="border:20px solid;padding:9px;transform:scale(.8)"></iframe>
            <script>const root = host.attachShadow({mode: 'closed'}); root.innerHTML = '<button><slot></slot></button>';
            root.firstChild.onclick = e => e.currentTarget.after('Opened'); plain.addEventListener('mousedown', () => {})</script>"#,
        ),
        (
            "/inner",
            r#"<iframe srcdoc="<button onclick=this.after(event.isTrusted)>Deep</button>"></iframe>"#,
        ),
    ]);
    first
        .holds("button \"Slotted\"")
        .holds("button \"Declared\"")
        .holds("clickable \"Listening\"")
        .holds("clickable \"Pointing\"")
        .holds("(frame \"Shop\":)");
    visit.click("Slotted").says("Opened");
    visit.click("Deep").says("\"Deep\" true");
}

#[test]
fn an_open_dialog_comes_first_marked_or_not() {
    let filler = "<p>Words behind it.".repeat(900);
    let (visit, marked) = visit_pages(&[
        (
            "/",
            &format!(
                "{filler}<dialog id=d><button>Agree</button></dialog><script>d.showModal()</script>"
            ),
        ),
        (
            "/plain",
            &format!(
                "{filler}<div style='position:fixed;inset:0;background:#0008'><button>Agree</button></div>"
            ),
        ),
    ]);
    for reply in [marked, visit.go("/plain")] {
        let second_line = reply.page().lines().nth(1).unwrap();
        assert!(second_line.contains("button \"Agree\""), "{}", reply.text);
    }
}

#[test]
fn a_long_page_comes_in_small_parts_and_can_be_searched_and_asked() {
    let rows: String = (1..=2_000)
        .map(|row| format!("<li>Plant {row} <a href=/p/{row}>Open {row}</a>"))
        .collect();
    let (visit, first) = visit(&format!(
        "<ul>{rows}</ul><h2>Frost</h2><p>Cover the dahlias when it freezes.</p><input aria-label='Last field'>"
    ));
    assert!(first.text.len() < 7_500);
    assert!(errand::tokens::estimate(&first.text) <= 2_500);

    let last_shown: u32 = first.page().rsplit('/').next().unwrap().parse().unwrap();
    let second = visit.call("browser_look", json!({"part": 2}));
    assert!(
        second
            .page()
            .starts_with(&format!("- Plant {} ", last_shown + 1)),
        "{}",
        second.text
    );
    assert_eq!(visit.look().page(), first.page());
    visit
        .call("browser_look", json!({"part": 99}))
        .fails("no part 99");

    visit
        .call("browser_look", json!({"find": "OPEN 1999"}))
        .says("link \"Open 1999\"")
        .lacks("1998");
    visit
        .call("browser_look", json!({"find": "last field"}))
        .says("textbox");
    visit
        .call("browser_look", json!({"find": "Plant"}))
        .says("more lines match");
    let words = visit
        .call("browser_look", json!({"find": "dahlias"}))
        .number("text: Cover");
    visit
        .act(json!({"action": "scroll", "ref": words}))
        .says("Scrolled to")
        .holds("dahlias");

    let answer = visit.call(
        "browser_look",
        json!({"question": "What to do when freezing?"}),
    );
    assert_eq!(
        answer.page(),
        "## Frost\nCover the dahlias when it freezes."
    );
}

#[test]
fn the_other_views_list_text_links_images_and_the_console() {
    let (visit, _) = visit(
        "<p>See <a href=/a>this</a>.<img src=/leek.png alt=Leek width=30 height=20><script>console.warn('low', {water: 1}); missing()</script>",
    );
    let view = |view: &str| visit.call("browser_look", json!({"view": view}));
    assert_eq!(view("text").page(), "See this.");
    assert_eq!(
        view("links").page(),
        format!("[1] link \"this\" → {}", visit.site.url("/a"))
    );
    view("images").says("image \"Leek\"").holds("/leek.png");
    view("console")
        .says("warning: low {water: 1}")
        .holds("uncaught: ReferenceError: missing")
        .holds("/leek.png answered 404");
}

#[test]
fn text_in_a_legacy_encoding_or_with_half_a_character_comes_out_valid() {
    let page = b"<meta charset=windows-1251><p>\xcc\xe8\xf0<script>document.write(' cut \\ud83c')</script>";
    let site = Site::new(|_| ([("content-type", "text/html")], &page[..]).into_response());
    Visit::with(site, "").go("/").says("Мир cut \u{fffd}");
}

#[test]
fn errors_and_bot_checks_are_told_from_pages() {
    let site = Site::new(|request| match &*request.path {
        "/check" => (
            StatusCode::FORBIDDEN,
            Html("<title>Just a moment...</title>Verify you are human"),
        )
            .into_response(),
        "/empty" => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        _ => (StatusCode::NOT_FOUND, "Lost").into_response(),
    });
    let visit = Visit::with(site, "");
    visit
        .go("/lost")
        .says("HTTP 404 Not Found")
        .holds("Lost")
        .lacks("bot check");
    visit.go("/check").says("bot check");
    visit.go("/empty").fails("HTTP 500");

    visit
        .open(&free_address().to_string())
        .fails("Nothing answers at");

    let address = free_address();
    let _server = serve_self_signed(address, &visit.home.folder());
    visit
        .open(&format!("https://{address}"))
        .fails("certificate that cannot be trusted");
}

fn free_address() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap()
}

fn serve_self_signed(address: SocketAddr, folder: &Path) -> Process {
    let make_certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout key -out cert";
    assert!(openssl(make_certificate, folder).wait().unwrap().success());

    let serve = format!("s_server -www -key key -cert cert -accept {address}");
    let server = Process(openssl(&serve, folder));
    wait_until("the TLS server listens", || {
        TcpStream::connect(address).is_ok()
    });
    server
}

fn openssl(arguments: &str, folder: &Path) -> Child {
    Command::new("openssl")
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

#[test]
fn screenshots_show_the_viewport_an_element_or_the_page_and_take_coordinates() {
    let (visit, first) = visit(
        "<body style='margin:0;height:9000px'><canvas width=200 height=100 style='background:#0f0;margin:3000px 50px' \
         onclick='say(`At ${event.offsetX},${event.offsetY}`)'></canvas>",
    );
    let shoot = |arguments| visit.call("browser_screenshot", arguments);
    visit
        .act(json!({"action": "click", "x": 5, "y": 5}))
        .fails("browser_screenshot first");
    assert_eq!(shoot(json!({})).picture().dimensions(), (1280, 800));
    let whole = shoot(json!({"full_page": true}))
        .says("9000 px tall")
        .holds("cut short")
        .picture();
    assert_eq!(whole.height(), 8000);
    assert!(
        whole.get_pixel(49, 2990)[1] < 100,
        "no number is drawn at the canvas"
    );
    let unnumbered = shoot(json!({"full_page": true, "numbers": false})).picture();
    assert!(unnumbered.get_pixel(49, 2990)[1] > 200);

    let element = shoot(json!({"ref": first.number("canvas"), "numbers": false})).picture();
    assert_eq!(element.dimensions(), (200, 100));
    assert!(element.get_pixel(3, 3)[0] < 40);
    visit
        .act(json!({"action": "click", "x": 120, "y": 30}))
        .says("At 120,30");
    visit.home.write_settings("browser.screenshots = false");
    shoot(json!({})).fails("browser.screenshots");
}
