//! `web_read` on each kind of page and file.

use axum::response::{Html, IntoResponse, Redirect};
use serde_json::{Value, json};

use super::agent_with;
use crate::support::{Reply, Site};

const PROSE: &str = "The otter came back to the river in spring, and the people of the valley, \
                     who had not seen one for forty years, went out to count them. ";

/// Serves the body with this media type, and reads it.
fn read_body(media_type: &'static str, body: impl Into<Vec<u8>>) -> Reply {
    let body = body.into();
    let site = Site::new(move |_| ([("content-type", media_type)], body.clone()).into_response());
    read_from(&site, "/file", json!({}))
}

fn read_from(site: &Site, path: &str, mut arguments: Value) -> Reply {
    arguments["url"] = site.url(path).into();
    let (agent, _home) = agent_with(&site.allowed());
    agent.call("web_read", arguments)
}

/// Writes a PDF file with a page for each content stream. `trailer` holds further entries for its
/// trailer.
fn pdf(pages: &[&str], trailer: &str) -> String {
    let kids: String = (0..pages.len())
        .map(|page| format!("{} 0 R ", 3 + 2 * page))
        .collect();
    let font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        format!("<</Type/Pages/Count {}/Kids[{kids}]>>", pages.len()),
    ];
    for content in pages {
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{font}/Contents {} 0 R>>",
            objects.len() + 2
        ));
        objects.push(format!(
            "<</Length {}>>\nstream\n{content}\nendstream",
            content.len()
        ));
    }

    let mut file = "%PDF-1.4\n".to_owned();
    let mut offsets = "0000000000 65535 f \n".to_owned();
    for (number, object) in (1..).zip(&objects) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }

    let size = objects.len() + 1;
    let start = file.len();
    format!(
        "{file}xref\n0 {size}\n{offsets}\
         trailer\n<</Size {size}/Root 1 0 R{trailer}>>\nstartxref\n{start}\n%%EOF"
    )
}

#[test]
fn an_article_keeps_its_structure_and_loses_its_surroundings() {
    let page = format!(
        "<title>Otters return</title>\
         <meta property=article:published_time content=2025-04-02T09:00:00Z>\
         <nav><a href=/>Front page</a></nav>\
         <article><p>{PROSE}{PROSE}<a href=../count>See the count</a>.\
         <h2>Numbers</h2><table><tr><th>Year<th>Otters<tr><td>2024<td>12</table>\
         <pre>count(&quot;otter&quot;)</pre><p>{PROSE}<img alt='A wet otter' src=o.jpg>\
         <div class=newsletter>Join our list</div></article><footer>Imprint</footer>"
    );
    let site = Site::of(&[("/news/otters", &page)]);
    let (agent, _home) = agent_with(&site.allowed());
    let read = |format: &str| {
        agent.call(
            "web_read",
            json!({"url": format!(" {} ", site.url("/news/otters")), "format": format}),
        )
    };
    read("markdown")
        .says("Title: Otters return")
        .holds("Date: 2025-04-02")
        .holds(&format!("[See the count]({})", site.url("/count")))
        .holds("## Numbers")
        .holds("| 2024 | 12 |")
        .holds("```\ncount(\"otter\")\n```")
        .holds(&format!("![A wet otter]({})", site.url("/news/o.jpg")))
        .lacks("Front page")
        .lacks("Join our list")
        .lacks("Imprint");
    read("Text").says("Numbers").lacks("##");
    read("html").says("<h2>Numbers</h2>");
}

#[test]
fn a_thread_a_product_and_a_list_are_read_whole() {
    let post = |name: &str| {
        format!(
            "<div class=post><b>{name}</b>\
             <p>{name} thinks that the pump needs a new seal, and says why at some length.</div>"
        )
    };
    let posts = ["Ada", "Ben", "Cy"].map(post).concat();
    read_body(
        "text/html",
        format!("<nav>Forums</nav><main>{posts}</main>"),
    )
    .says("Ada thinks")
    .holds("Cy thinks")
    .lacks("Forums");

    let product = format!(
        "<meta property=og:type content=product>\
         <main><h1>Pump</h1><span>€49</span><p>{PROSE}<dl><dt>Weight<dd>2 kg</dl></main>"
    );
    read_body("text/html", product).says("€49").holds("2 kg");

    let entries: String = (1..=30)
        .map(|n| format!("<li><a href=/{n}>River walk number {n}</a>"))
        .collect();
    read_body("text/html", format!("<main><ul>{entries}</ul></main>"))
        .says("River walk number 1]")
        .holds("River walk number 30");
}

#[test]
fn parts_and_questions_come_from_one_fetch() {
    let filler = format!("<p>{PROSE}").repeat(300);
    let page = format!(
        "<article>{filler}<p>カワウソは夏にザリガニを食べます。<p>The weir was built in 1887.</article>"
    );
    let site = Site::of(&[("/", &page)]);
    let (agent, _home) = agent_with(&site.allowed());
    let read = |name: &str, value: Value| {
        agent.call("web_read", json!({"url": site.url("/"), name: value}))
    };
    read("part", 1.into()).says("Part 1 of 3").lacks("1887");
    read("part", 3.into()).says("1887");
    read("part", 4.into()).fails("the last is 3");
    read("question", "When was the weir built?".into())
        .says("1887")
        .holds("Without question, web_read gives it all");
    read("question", "ザリガニを食べる".into()).says("カワウソは夏に");
    assert_eq!(site.requests("/").len(), 1);
}

#[test]
fn pages_as_the_web_serves_them_give_the_clean_text() {
    let legacy = |head: &str| [head.as_bytes(), b"<p>Caf\xe9 \x93Loutre\x94"].concat();
    read_body("text/html; charset=\"ISO-8859-1\"", legacy("")).says("Café “Loutre”");
    read_body(
        "text/html",
        legacy("<META http-equiv=Content-Type content='text/html; charset=windows-1252'>"),
    )
    .says("Café “Loutre”");
    read_body(
        "text/html",
        b"<meta charset=shift_jis><p>\x83\x4a\x83\x8f\x83\x45\x83\x5c".to_vec(),
    )
    .says("カワウソ");
    read_body(
        "text/html; charset=latin1",
        "\u{feff}<div><p><i>Café</div></b></table>",
    )
    .says("Café");
    read_body("application/ld+json", "{\"a\": \"<b>\"}").says("{\"a\": \"<b>\"}");
    read_body("application/x-font", [0, 1, 0, 2]).fails("application/x-font");
}

#[test]
fn a_pdf_has_page_marks_and_one_without_text_says_why() {
    let text = |words: &str| format!("BT /F 12 Tf 50 700 Td ({words}) Tj ET");
    read_body(
        "application/octet-stream",
        pdf(&[&text("Otters eat fish."), &text("Herons too.")], ""),
    )
    .says("[Page 1]\nOtters eat fish.\n\n[Page 2]\nHerons too.");
    read_body("application/pdf", pdf(&["0 0 9 9 re f"], "")).fails("probably scanned");
    let lock = format!(
        "/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({0})/U({0})>>",
        "x".repeat(32)
    );
    read_body("application/pdf", pdf(&[&text("Hidden")], &lock)).fails("locked");
    read_body("application/pdf", "%PDF-1.4 and no more").fails("damaged");
}

#[test]
fn a_pictures_address_gives_the_picture() {
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(40, 30)
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    assert_eq!(
        read_body("image/png", png.into_inner())
            .picture()
            .dimensions(),
        (40, 30)
    );
}

#[test]
fn an_empty_shell_is_built_and_scrolled_in_a_browser() {
    let shell = format!(
        "<main id=root></main><script>\
         root.innerHTML = '<p>{PROSE}<div style=height:3000px></div><p id=lazy>.';\
         const fill = ([seen]) => seen.isIntersecting && (lazy.textContent = 'They found twelve.');\
         new IntersectionObserver(fill).observe(lazy)</script>"
    );
    read_body("text/html", shell)
        .says("read in a fresh browser")
        .holds("forty years")
        .holds("They found twelve.");
}

#[test]
fn errors_redirects_and_limits_are_told_and_never_content() {
    let closed = Site::of(&[]);
    let elsewhere = closed.url("/");
    let site = Site::new(move |request| match &*request.path {
        "/loop" => Redirect::to("/loop").into_response(),
        "/away" => Redirect::to(&elsewhere).into_response(),
        _ => (axum::http::StatusCode::NOT_FOUND, PROSE).into_response(),
    });
    read_from(&site, "/gone", json!({}))
        .fails("was not retrieved")
        .holds("HTTP 404")
        .lacks("otter");
    read_from(&site, "/loop", json!({})).fails("more than 10 times");
    read_from(&site, "/away", json!({})).fails("is a local address");
    assert_eq!(closed.connections(), 0);
    read_from(&site, "/slow?delay=9000", json!({"timeout": 1})).fails("longer than 1 second");
    read_body("text/plain", vec![b'a'; 10_000_001]).fails("larger than 10 MB");
    read_body("text/html", "<div>".repeat(100_000)).fails("more than 600 deep");
}

#[test]
fn a_refresh_is_followed_with_the_cookies_of_this_read_and_judged_as_a_redirect() {
    let closed = Site::of(&[]);
    let elsewhere = closed.url("/");
    let refresh = |to: &str| Html(format!("<meta http-equiv=refresh content='0; url={to}'>"));
    let site = Site::new(
        move |request| match (&*request.path, request.header("cookie")) {
            ("/start", "") => ([("set-cookie", "seen=1")], Redirect::to("/door")).into_response(),
            ("/door", "seen=1") => refresh("manual").into_response(),
            ("/manual", "seen=1") => Html(PROSE).into_response(),
            ("/away", _) => refresh(&elsewhere).into_response(),
            _ => axum::http::StatusCode::FORBIDDEN.into_response(),
        },
    );
    let (agent, _home) = agent_with(&site.allowed());
    let read = |path| agent.call("web_read", json!({"url": site.url(path)}));
    read("/start")
        .says("forty years")
        .holds(&site.url("/manual"));
    read("/manual").fails("HTTP 403");
    read("/away").fails("is a local address");
    assert_eq!(closed.connections(), 0);
}

#[test]
fn a_sites_own_markdown_is_taken_and_the_rest_of_the_page_is_there_on_request() {
    let site = Site::new(|request| {
        if request.header("accept").starts_with("text/markdown") {
            return ([("content-type", "text/markdown")], "# Otters\n\n*Ours*").into_response();
        }
        Html(format!("<nav><a href=/map>Map</a></nav><p>{PROSE}")).into_response()
    });
    read_from(&site, "/", json!({}))
        .says("Title: Otters")
        .holds("*Ours*");
    read_from(&site, "/", json!({"whole": true}))
        .says("[Map]")
        .holds("forty years");
    read_from(&site, "/", json!({"format": "links"})).says(&format!("Map → {}", site.url("/map")));
    read_from(&site, "/", json!({"format": "images"})).says("It has no pictures.");
}

#[test]
fn an_empty_result_is_no_success() {
    read_body("text/html", "<title>Thread</title><div id=posts></div>").fails("No text was found");
    read_body("text/plain", " \n").fails("No text was found");
}
