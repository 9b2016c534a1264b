//! Uploads, drags and held buttons, and whether the reply is true to what the page made of them.

use std::{fs, thread};

use serde_json::json;

use super::visit;
use crate::support::wait_until;

#[test]
fn files_arrive_by_drop_and_by_the_file_picker_and_a_refusal_is_told() {
    let (visit, _) = visit(
        "<style>div {padding:20px}</style><script>show = async file => document.body.append(`Read ${await file.text()}.`)</script>
         <div ondragover='return false' ondrop='show(event.dataTransfer.files[0]); return false'>Drop area</div>
         <div ondragover='return false' ondrop='event.stopPropagation()'>Deaf area</div>
         <div ondragover='return false' ondrop='event.dataTransfer.files; return false'>Choosy area</div>
         <button onclick='showOpenFilePicker().then(([handle]) => handle.getFile()).then(show)'>Open</button>
         <input type=file aria-label=Scan onchange='value = ``; this.after(`Only PDF`)'>
         <input type=file aria-label=Later onchange='this.after(files[0].name); value = ``'>
         <input type=file aria-label=Swapped onchange='outerHTML = `<input type=file>`'>",
    );
    for name in ["one.txt", "two.txt"] {
        fs::write(visit.home.folder().join(name), format!("all of {name}")).unwrap();
    }
    let upload = |target, files| visit.step("upload", target, files);
    let wait_for = |text| visit.step("wait", "", text).says("is on the page");

    upload("Drop area", "one.txt").says("Gave \"one.txt\"");
    wait_for("Read all of one.txt.");
    upload("Open", "two.txt").says("Gave \"two.txt\"");
    wait_for("Read all of two.txt.");
    upload("Open", "one.txt\ntwo.txt").fails("takes one file");
    upload("Later", "one.txt").says("Gave");

    upload("Scan", "one.txt")
        .fails("did not take \"one.txt\"")
        .holds("Only PDF");
    upload("Choosy area", "one.txt")
        .says("Offered")
        .lacks("Gave");
    upload("Swapped", "one.txt").says("Offered");
    upload("Deaf area", "one.txt").fails("did not take");
    visit.look().says("Drop area");
}

#[test]
fn a_drag_is_done_only_if_the_page_took_it() {
    let (visit, _) = visit(
        "<style>p {height:40px}</style><p draggable=true id=card>Card<p>Wall<p ondragover='return false' ondrop='return false'>Sieve
         <p ondragover='return false' ondrop='this.append(card)'>Done pile</p><canvas aria-label=Sketch></canvas>",
    );
    let drag = |from, to| visit.step("drag", from, to);
    drag("Card", "Wall").fails("did not move");
    drag("Wall", "Sieve").fails("did not move");
    drag("Card", "Sieve").says("Tried to drag").lacks("Dragged");
    drag("Card", "Done pile").says("Dragged");
    drag("Sketch", "Wall").says("only a screenshot shows");
}

#[test]
fn a_button_is_held_judged_again_at_its_release_and_let_go_at_a_stop() {
    let (visit, _) = visit(
        "<button onpointerdown='since = Date.now()' onclick='say(Date.now() - since > 250 ? `Long` : `Short`)'>Erase</button>
         <button onpointerdown='textContent = `Pay $20 now`' onpointerup=fetch('/paid') style=width:200px>Wait</button>
         <button onpointerdown=fetch('/down') onpointerup=\"setTimeout(() => fetch('/up'), 200)\" onclick=fetch('/clicked')>Talk</button>",
    );
    let hold =
        |name, seconds| visit.act(json!({"action": "hold", "name": name, "amount": seconds}));
    let count = |path| visit.site.requests(path).len();
    hold("Erase", 0.5).says("for 0.5 s").holds("Long");
    hold("Erase", 31.).fails("up to 30");
    hold("Wait", 0.1).fails("Stopped before paying");

    thread::scope(|scope| {
        let holding = scope.spawn(|| hold("Talk", 30.));
        wait_until("the button is down", || count("/down") == 1);
        assert!(visit.home.run(&["stop"]).0);
        holding.join().unwrap().fails("stopped you");
    });
    wait_until("the button is released", || count("/up") == 1);
    assert_eq!(count("/clicked") + count("/paid"), 0);
}
