//! Secrets that markup, cells, boxes or the end of a part would split, in every way of reading.

use serde_json::json;

use super::guards::is_covered;
use super::{visit, visit_pages};
use crate::support::Reply;

const SPLIT_SECRETS: &str = "<meta charset=utf-8><main>\
    <p>Your <i>login</i> code for Fernway is <b>615</b><b>208</b>. Order 771204 ships in 2025.\
    <h2>Type this code to sign in</h2><p>It lasts ten minutes.<p><a href=/next>904417</a>\
    <table><tr><th>Holder<th colspan=4>Card<tr><td>Ada<td>5105<td><a href=/c>1051</a><td>0510<td>5100</table>\
    <h2>Recovery phrase</h2><ol><li>orchard<li>lantern<li>pebble<li>willow<li>saddle<li>copper</ol>\
    <p>Client secret: <code>b8Kq2Vn7<wbr>Xw4Lp9Zr<em>3Tc6</em></code></main>";

#[track_caller]
fn assert_holds_no_secret(mut reply: Reply) {
    // The address is left out, because its port may have the digits of a secret.
    let lines = reply.text.split_inclusive(['\n', '(', ')', '"']);
    reply.text = lines.filter(|line| !line.contains("http://")).collect();
    for secret in [
        "615", "904417", "5105", "1051", "lantern", "copper", "b8Kq", "3Tc6",
    ] {
        reply = reply.lacks(secret);
    }
}

#[test]
fn no_view_or_format_shows_a_secret_that_markup_splits() {
    let (visit, first) = visit_pages(&[("/", SPLIT_SECRETS)]);
    assert_holds_no_secret(
        first
            .holds("Order 771204 ships in 2025")
            .holds("| Ada | [hidden] |"),
    );
    for view in ["text", "links"] {
        assert_holds_no_secret(
            visit
                .call("browser_look", json!({"view": view}))
                .says("[hidden]"),
        );
    }
    for guess in ["9044", "lanter", "0510"] {
        visit
            .call("browser_look", json!({"find": guess}))
            .says("Nothing that the page shows matches");
    }

    let reader = visit.home.agent(visit.client.clone());
    let url = visit.site.url("/");
    for format in ["markdown", "text", "html"] {
        let reply = reader.call("web_read", json!({"url": url, "format": format}));
        assert_holds_no_secret(reply.says("771204").holds("[hidden]"));
    }
    assert_holds_no_secret(visit.click("904417").says("link \"[hidden]\""));
}

#[test]
fn a_known_password_is_hidden_in_formatted_text_and_in_a_downloads_name() {
    let (visit, _) = visit_pages(&[
        (
            "/",
            "<input type=password value=moss-Lantern-58>\
             <a href=data:,x download=moss-Lantern-58.txt>Save</a>",
        ),
        ("/echo", "<p>You typed moss-<b>Lantern</b>-58 there."),
    ]);
    for format in ["markdown", "html"] {
        let arguments = json!({"url": visit.site.url("/echo"), "format": format});
        visit
            .call("web_read", arguments)
            .says("You typed")
            .lacks("Lantern");
    }
    visit.click("Save").says("[hidden].txt").lacks("Lantern");
    assert!(visit.home.folder().join("downloads/[hidden].txt").exists());
}

#[test]
fn boxes_and_fields_are_secret_by_what_stands_around_them() {
    let boxes = |values: &[&str]| -> String {
        let inputs = values
            .iter()
            .map(|value| format!("<span><input size=3 value={value}></span>"));
        format!("<div>{}</div>", inputs.collect::<String>())
    };
    let (visit, first) = visit(&format!(
        "<section><h2>Quantities</h2>{}</section><section><h2>We sent you a code</h2>{}</section>\
         <section>{}</section><h2>Your API key</h2><input readonly value=b8Kq2Vn7Xw4Lp9Zr3Tc6>\
         <form><label>City <input></label><label>PIN code <input></label></form>",
        boxes(&["1", "2", "1", "3"]),
        boxes(&["6", "5", "8", "9"]),
        boxes(&["5105", "1051", "0510", "5100"]),
    ));
    assert_eq!(
        first.page().matches("(filled)").count(),
        8,
        "{}",
        first.text
    );
    first.holds("= \"3\"").lacks("b8Kq");
    visit.step("type", "PIN code", "560001").says("560001");
}

#[test]
fn a_secret_is_hidden_when_its_label_is_out_of_view() {
    let filler = "<p>The wardens walked the river and counted the holts.".repeat(400);
    let (visit, _) = visit(&format!(
        "<body style='margin:0;font:30px monospace'>{filler}<div>Your login code</div>\
         <div id=code style='height:40px'>615208</div><button onclick=code.innerText=904417>New</button>\
         {filler}<script>code.scrollIntoView()</script>"
    ));
    let picture = visit
        .call("browser_screenshot", json!({"numbers": false}))
        .picture();
    assert!((4..100).all(|x| is_covered(&picture, x, 18)));
    visit.click("New").says("Clicked").lacks("904417");
}

#[test]
fn a_secret_that_comes_during_a_screenshot_is_painted_over() {
    // A picture of the whole page makes the viewport as tall as the page for a moment.
    let (visit, _) = visit(
        "<body style='margin:0;height:2000px;font:30px monospace'><div id=late></div>\
         <script>onresize = () => late.innerText = '5105 1051 0510 5100'</script>",
    );
    let picture = visit
        .call("browser_screenshot", json!({"full_page": true}))
        .picture();
    assert!((4..335).all(|x| is_covered(&picture, x, 18)));
}
