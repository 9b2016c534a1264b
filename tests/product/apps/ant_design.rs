//! A form in Ant Design, whose lists are virtual, with a virtual grid from AG Grid.

use std::fs;
use std::path::Path;
use std::process::Command;

use axum::response::{Html, IntoResponse};
use serde_json::json;

use super::{agent_for, installed, server};
use crate::support::{Site, until};

const PAGE: &str = "<!doctype html><meta charset=utf-8><title>Order</title>\
    <link rel=stylesheet href=/ant_design.css><div id=app></div><script src=/ant_design.js></script>";

/// Serves the form, and records the orders that it posts.
fn serve_form() -> Site {
    let modules = installed("ant-design").join("node_modules");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/product/apps/ant_design.jsx");
    let built = tempfile::tempdir().unwrap();
    server::run(
        Command::new(modules.join(".bin/esbuild"))
            .arg(source)
            .args(["--bundle", "--minify", "--jsx=automatic"])
            .arg(format!("--outdir={}", built.path().display()))
            .env("NODE_PATH", modules),
    );

    Site::new(move |request| {
        let kind = match request.path.as_str() {
            "/ant_design.js" => "text/javascript",
            "/ant_design.css" => "text/css",
            _ => return Html(PAGE).into_response(),
        };
        let content = fs::read(built.path().join(&request.path[1..])).unwrap();
        ([("content-type", kind)], content).into_response()
    })
}

#[test]
#[ignore = "tests/apps installs the app and runs this"]
fn an_order_is_filled_in_from_virtual_lists_and_a_virtual_grid() {
    let site = serve_form();
    let (home, agent) = agent_for(&format!("127.0.0.1:{}", site.port));
    fs::write(home.folder().join("note.txt"), "Leave at the gate").unwrap();
    agent.open(&site.url("/")).says("Order");
    agent.step("wait", "", "Seed 1").says("is on the page");

    let table = json!({"view": "table", "save": "stock.json"});
    agent.call("browser_look", table).says("Saved 300 new rows");
    let stock = fs::read(home.folder().join("stock.json")).unwrap();
    let expected =
        (0..300).map(|n| json!({"Item": format!("Seed {n}"), "Shelf": (n % 7).to_string()}));
    assert_eq!(
        serde_json::from_slice::<Vec<serde_json::Value>>(&stock).unwrap(),
        Vec::from_iter(expected)
    );

    agent.step("type", "Reference", "R-17").says("R-17");
    for (list, option) in [
        ("Tags", "Gift"),
        ("Tags", "Urgent"),
        ("Country", "Sweden"),
        ("Buyer", "Buyer 1234"),
    ] {
        agent.step("select", list, option).says(option);
    }
    agent
        .step("upload", "Drop a note here", "note.txt")
        .says("Gave");
    agent
        .call("browser_look", json!({"find": "Seed 120"}))
        .says("scrolled to the first match");
    agent.click("Seed 120").says("Clicked");
    agent.click("Save").says("Clicked");

    let order = until("the order arrives", || site.requests("/orders").pop());
    let expected = json!({
        "reference": "R-17",
        "tags": [2, 0],
        "country": 60,
        "buyer": 1234,
        "item": "Seed 120",
        "note": "Leave at the gate",
    });
    assert_eq!(order.json(), expected);
}
