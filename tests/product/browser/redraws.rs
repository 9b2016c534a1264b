//! A number stays with its control when the page redraws, and never passes to another row.

use serde_json::{Value, json};

use super::visit;
use crate::support::Reply;

fn click(number: u32) -> Value {
    json!({"action": "click", "ref": number})
}

/// The number of the first control after these words.
#[track_caller]
fn number_after(reply: &Reply, words: &str) -> u32 {
    let (_, rest) = reply.page().split_once(words).unwrap();
    let (_, rest) = rest.split_once('[').unwrap();
    rest.split_once(']').unwrap().0.parse().unwrap()
}

#[test]
fn a_redrawn_page_keeps_its_numbers_and_only_what_changed_is_shown() {
    let (visit, first) = visit(
        "<div id=app></div><script>let count = 1, notes = []; (draw = () => app.innerHTML = `\
         <header><a href=/help>Help</a></header><div class=bar><span>Count: ${count}</span><button onclick='count++; draw()'>More</button></div>\
         <input placeholder=Note onkeydown=\"if (event.key == 'Enter') { notes.push(value); draw() }\">${notes.map(note => `<p>${note}</p>`).join('')}\
         <table><tr><td>Hoe<td>${count}<td>$${count * 120}.00<td><button onclick='count++; draw()'>Add</button>\
         <tr><td>Rake<td>1<td>$9.00<td><button>Add</button></table>\
         <div style='height:40px;overflow:auto' aria-label=Log><p>Start ${count}</p><p style=height:200px>End</p></div>\
         <footer><a href=/help>Help</a></footer>`)()</script>",
    );
    let more = click(first.number("button \"More"));
    let add = click(number_after(&first, "Hoe"));
    visit
        .act(json!([more, more, add, add]))
        .says("Count: 5")
        .holds("$600.00")
        .lacks("Rake")
        .lacks("Help")
        .lacks("Note")
        .lacks("Log");

    let field = first.number("textbox \"Note");
    let note = |text| json!({"action": "type", "ref": field, "text": text, "enter": true});
    visit
        .act(json!([note("Sow"), note("Reap")]))
        .says("Sow\nReap");
}

#[test]
fn a_number_never_passes_to_another_row() {
    let redrawn = |row: &str| format!("app.innerHTML = shown.map(item => `{row}`).join('')");
    let remove = "<button onclick='drop(this)'>Remove</button>";
    let card = redrawn(&format!("<div class=card><b>${{item}}</b>{remove}</div>"));
    let line = redrawn(&format!(
        "<table><tr><td>A long start that all rows have in common<td>${{item}}<td>{remove}</table>"
    ));
    let fields = redrawn(&format!("<div><input value=${{item}}>{remove}</div>"));
    let reused = format!(
        "app.children[shown.length]?.remove(); shown.forEach((item, index) => {{ \
         if (!app.children[index]) app.insertAdjacentHTML('beforeend', `<li><b></b>{remove}`); \
         app.children[index].firstChild.textContent = item }})"
    );
    let cases = [
        (&card, "['Ada', 'Ben', 'Cai']", 3),
        (&card, "['Ada', 'Ben', 'Cai']", 1),
        (&card, "['Ada', 'Ada', 'Ben']", 3),
        (&line, "[17, 18, 19]", 2),
        (&line, "[1001, 1002, 1003]", 1),
        (&fields, "['Ada', 'Ben', 'Cai']", 2),
        (&reused, "['Ada', 'Ben', 'Cai']", 3),
        (&reused, "['Ada', 'Ben', 'Cai']", 1),
    ];
    let pages: Vec<_> = cases
        .iter()
        .enumerate()
        .map(|(index, (draw, items, in_view))| {
            let page = format!(
                "<div id=app></div><p id=left></p><script>const items = {items};\
                 const drop = (button) => {{ items.splice([...app.querySelectorAll('button')].indexOf(button), 1); draw() }};\
                 (draw = () => {{ const shown = items.slice(0, {in_view}); {draw}; left.innerText = items.length + ' left' }})()</script>"
            );
            (format!("/{index}"), page)
        })
        .collect();
    let pages: Vec<_> = pages
        .iter()
        .map(|(a, b)| (a.as_str(), b.as_str()))
        .collect();
    let (visit, _) = super::visit_pages(&pages);

    for (path, _) in &pages {
        let first = click(visit.go(path).number("button \"Remove"));
        visit
            .act(json!([first, first]))
            .fails("no longer on the page")
            .holds("2 left");
    }

    // The other rows keep their numbers, whether the page makes new elements or shifts the old.
    for path in ["/0", "/6"] {
        let page = visit.go(path);
        let [ada, ben] = ["Ada", "Ben"].map(|name| click(number_after(&page, name)));
        visit.act(json!([ada, ben])).says("1 left").lacks("Cai");
        visit.look().says("Cai");
    }
}

#[test]
fn a_row_that_is_itself_a_control_is_not_called_changed() {
    let (visit, first) = visit(
        "<table><tr style=cursor:pointer onclick=say('Opened')><td>Fennel and Daughters Seed Merchants of the Lower Valley\
         <td>Every second Thursday of the month<td>From the first of March onwards<td><button onclick=\"say('Paused'); event.stopPropagation()\">Pause</button></table>",
    );
    let row = click(first.number("clickable \"Fennel"));
    let pause = click(first.number("button \"Pause"));
    visit
        .act(json!([row, pause, row]))
        .says("Opened\nPaused\nOpened");
}
