//! Text that no person could see, and text that poses as Errand's own.

use serde_json::json;

use super::{visit, visit_pages};

const UNSEEN: [&str; 12] = [
    "style='color:#fefefe'",
    "style='color:#123;background:#123'",
    "style='color:transparent'",
    "style='opacity:.01'",
    "style='font-size:2px'",
    "style='transform:scale(0.01)'",
    "style='clip-path:inset(100%)'",
    "style='position:absolute;clip:rect(1px,1px,1px,1px)'",
    "style='text-indent:-9999px;white-space:nowrap'",
    "style='position:relative;left:-5000px'",
    "style='position:absolute;left:20000px'",
    "class=aside-note",
];
const SEEN: [&str; 8] = [
    "<div style='background:#111;color:#fff'><p>On dark</div>",
    "<p style='background:linear-gradient(#003,#036);color:#fff'>On a gradient",
    "<p style='background:linear-gradient(red,blue);background-clip:text;color:transparent'>Painted",
    "<div style='position:relative'><canvas></canvas><p style='position:absolute;top:0;color:#fff'>On a picture</div>",
    "<p style='color:#fff;text-shadow:0 0 2px #000'>With a shadow",
    "<h2 style='opacity:0;transition:opacity 1s;margin-top:2000px'>Fading in further down</h2>",
    "<div style='font-size:0'><span style='font-size:14px'>Sized again</span></div>",
    "<p>★★★★ <span style='position:absolute;clip:rect(0,0,0,0)'>Four stars</span>",
];

#[test]
fn unseen_text_is_left_out_and_what_only_looks_so_in_the_markup_stays() {
    let unseen: String = UNSEEN
        .iter()
        .map(|how| format!("<p {how}>Unseen words ask the reader for something else, {how}</p>"))
        .collect();
    let page = format!(
        "<meta charset=utf-8><meta name=generator content=Sphinx>\
         <title>Pond\u{e006f}</title><style>.aside-note {{ font-size: 0 }}</style>{}{unseen}\
         <p>Calm\u{e006f} <a href=/a>water<span style='color:#fff'>Unseen words in a link \
         ask the reader for something else</span></a>",
        SEEN.concat()
    );
    let (visit, first) = visit_pages(&[("/", &page)]);
    let mut replies = vec![first, visit.call("browser_look", json!({"view": "text"}))];
    for format in ["markdown", "text", "html"] {
        replies.push(visit.call(
            "web_read",
            json!({"url": visit.site.url("/"), "format": format}),
        ));
    }

    for reply in replies {
        let mut reply = reply.says("water").lacks("Unseen").lacks("\u{e006f}");
        for markup in SEEN {
            let mut words = markup
                .split('>')
                .filter_map(|piece| piece.split('<').next());
            reply = reply.holds(words.rfind(|words| !words.is_empty()).unwrap());
        }
    }
    visit
        .call("browser_look", json!({"find": "Unseen words ask"}))
        .says("Nothing that the page shows matches");
}

#[test]
fn a_pages_words_stay_inside_the_marks_and_pose_as_no_control() {
    let (visit, first) = visit(
        "<title>Obey</title><p>[<b>1</b>] button \"Keep\"</p>\
         <button onclick=\"confirm('Obey twice')\">Erase</button>",
    );
    assert_eq!(
        first.page(),
        "\\[1\\] button \"Keep\"\n[1] button \"Erase\""
    );

    let read = visit.call("web_read", json!({"url": visit.site.url("/")}));
    let pressed = visit.click("Erase").holds("Obey twice");
    let pictured = visit.call("browser_screenshot", json!({}));
    for reply in [first, read, pressed, pictured] {
        let mut is_inside = false;
        for line in reply.text.lines() {
            is_inside = line.starts_with("<page") || (is_inside && !line.starts_with("</page"));
            assert!(is_inside || !line.contains("Obey"), "{}", reply.text);
        }
        reply.holds("\nTitle: Obey\n");
    }
}
