//! What a developer needs on their own site: sizes, requests, styles and scripts.

use std::process::{Command, Stdio};

use axum::response::{Html, IntoResponse};
use serde_json::json;

use super::{Visit, visit};
use crate::support::{Client, Home, Process, Reply, Site, json, wait_until};

fn on_test_site(site: Site) -> Visit {
    let listed = format!("browser.test_sites = ['127.0.0.1:{}']\n", site.port);
    Visit::with(site, &listed)
}

fn script(visit: &Visit, code: &str) -> Reply {
    visit.call("browser_script", json!({"code": code}))
}

#[test]
fn a_size_and_the_dark_last_for_the_browser() {
    let page = "<meta name=viewport content=width=device-width><body><button onclick=this.remove()>Menu</button><script>\
        document.body.append([innerWidth, innerHeight, matchMedia('(prefers-color-scheme: dark)').matches, \
        navigator.maxTouchPoints > 0].join(' '))</script>";
    let (visit, first) = visit(page);
    first.holds("false false");
    let url = visit.site.url("/");
    let phone = json!({"url": url, "width": 375, "height": 700, "dark": true});
    visit.call("browser_open", phone).says("375 700 true true");
    visit.click("Menu").says("Clicked");
    visit
        .call("browser_open", json!({"url": url, "new_tab": true}))
        .says("375 700 true true");
    let picture = visit.call("browser_screenshot", json!({})).picture();
    assert_eq!(picture.dimensions(), (375, 700));
    visit
        .call("browser_open", json!({"url": url, "width": 1500}))
        .says("1500 700 true false");
    visit
        .call("browser_open", json!({"url": url, "width": 5}))
        .fails("width");
}

#[test]
fn requests_are_listed_and_shown_without_their_secrets() {
    let page = "<button onclick=\"document.cookie = 'visit=fern-5521'; fetch('/api/report?api_key=zq19Lk88', \
        {method: 'POST', headers: {Authorization: 'Bearer wq81Lk55ZpA', 'X-Trace': 'abc'}, \
        body: JSON.stringify({month: 13, user: {password: 'Moss-and-mud-7'}})})\">Build</button>";
    let site = Site::new(move |request| match request.path.as_str() {
        "/api/report" => json(
            422,
            json!({"error": "month must be under 13", "access_token": "t0k-99AbC", "total_tokens": 17}),
        ),
        _ => Html(page).into_response(),
    });
    let visit = Visit::with(site, "");
    visit.go("/");
    visit.click("Build");
    let list = visit.call("browser_look", json!({"view": "network", "find": "report"}));
    let list = list.says("422, fetch").lacks("document").lacks("zq19Lk88");
    let request = visit.call(
        "browser_look",
        json!({"view": "network", "ref": list.number("POST")}),
    );
    let mut request = request
        .says("month must be under 13")
        .holds("\"month\":13")
        .holds("\"total_tokens\":17")
        .holds("X-Trace: abc");
    for secret in [
        "fern-5521",
        "zq19Lk88",
        "wq81Lk55ZpA",
        "Moss-and-mud-7",
        "t0k-99AbC",
    ] {
        request = request.lacks(secret);
    }
}

#[test]
fn a_number_narrows_a_view_to_its_element() {
    let (visit, first) = visit(
        "<p>Outside<button data-kind=odd style='width: 137px; color: rgb(1, 2, 3)'>Odd</button>\
         <input type=password aria-label=Word value=pine-Cone-81>",
    );
    let look =
        |view: &str, number| visit.call("browser_look", json!({"view": view, "ref": number}));
    look("element", first.number("button"))
        .says("137")
        .holds("rgb(1, 2, 3)")
        .holds("data-kind");
    look("element", first.number("password"))
        .says("type")
        .lacks("pine-Cone-81");
    look("text", first.number("button"))
        .says("Odd")
        .lacks("Outside");
    visit
        .call("browser_look", json!({"view": "element"}))
        .fails("ref");
}

#[test]
fn a_script_runs_only_on_a_test_site_without_a_profile() {
    let visit = on_test_site(Site::of(&[(
        "/",
        "<script>stock = {mugs: 41}</script><p>Shop",
    )]));
    visit.go("/");
    script(&visit, "stock.mugs + 1").says("42");
    script(
        &visit,
        "const it = await Promise.resolve(stock); return [it]",
    )
    .says("[{\"mugs\":41}]");
    script(&visit, "missing.mugs").fails("missing is not defined");

    visit.open(&format!("http://localhost:{}/", visit.site.port));
    script(&visit, "fetch('/ran')")
        .fails("test sites")
        .holds("view");
    visit.call("settings", json!({"action": "new_profile", "key": "Work"}));
    visit
        .call(
            "browser_open",
            json!({"url": visit.site.url("/"), "profile": "Work"}),
        )
        .says("Shop");
    script(&visit, "fetch('/ran')").fails("profile");
    assert!(visit.site.requests("/ran").is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn only_a_test_site_may_have_a_certificate_of_its_own_making() {
    let folder = tempfile::tempdir().unwrap();
    let made = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    std::fs::write(
        folder.path().join("both.pem"),
        made.cert.pem() + &made.signing_key.serialize_pem(),
    )
    .unwrap();
    std::fs::write(folder.path().join("page.html"), "<p>Under construction").unwrap();
    let address = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let server = Command::new("openssl")
        .args([
            "s_server",
            "-WWW",
            "-cert",
            "both.pem",
            "-accept",
            &address.to_string(),
        ])
        .current_dir(&folder)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn();
    let _server = Process(server.unwrap());
    wait_until("the server listens", || {
        std::net::TcpStream::connect(address).is_ok()
    });

    let (own, other) = (address.to_string(), format!("localhost:{}", address.port()));
    let home = Home::new(&format!(
        "browser.test_sites = ['{own}']\nnetwork.allow_local = ['{other}']"
    ));
    let agent = home.agent(Client::default());
    let page = |host: &str| json!({"url": format!("https://{host}/page.html")});
    for tool in ["web_read", "browser_open"] {
        agent.call(tool, page(&own)).says("Under construction");
        agent.call(tool, page(&other)).fails("certificate");
    }
}
