//! Clicking, typing, keys and uploads, and what the reply says of each.

use serde_json::json;

use super::{visit, visit_pages};

#[test]
fn a_form_is_filled_in_one_call_and_steps_stop_at_a_new_page() {
    let form = "<form action=/done><input name=a aria-label=Name value=Old><textarea name=b aria-label=Note>One</textarea>\
                <select name=c aria-label=Bed><option>Northeast<option>North</select><label><input type=checkbox name=d>Weekly</label><button>Save</button></form>";
    let (visit, _) = visit_pages(&[("/", form), ("/done", "<h1>Saved</h1>")]);
    let reply = visit.act(json!([
        {"action": "type", "name": "Name", "text": "Åsa 語 🙂"},
        {"action": "type", "name": "note", "text": "\r\nTwo", "append": true},
        {"action": "select", "name": "Bed", "text": " north "},
        {"action": "click", "name": "Weekly"},
        {"action": "press", "name": "Name", "text": "Enter"},
        {"action": "click", "name": "Save"},
    ]));
    reply
        .says("it is now checked")
        .holds("Step 6 was not run")
        .holds("# Saved");
    assert_eq!(
        visit.site.requests("/done")[0].query,
        "a=%C3%85sa+%E8%AA%9E+%F0%9F%99%82&b=One%0D%0ATwo&c=North&d=on"
    );
    visit.act(json!({"action": "back"})).says("button \"Save\"");
    visit.act(json!({"action": "forward"})).says("# Saved");
    visit
        .act(json!({"action": "forward"}))
        .fails("no page to go forward");
    visit.act(json!({"action": "reload"})).says("# Saved");
}

#[test]
fn the_reply_has_only_what_changed() {
    let (visit, _) = visit(
        "<h1>Tally</h1><p id=n>0</p><p id=g>Going</p><button onclick='n.textContent++; g.hidden = true'>Add</button><button>Idle</button>",
    );
    assert_eq!(visit.click("Add").page(), "(gone: 0, and 1 more lines)\n1");
    visit.click("Idle").says("Nothing in the outline changed");
}

#[test]
fn what_is_in_the_way_is_named_and_nothing_is_pressed() {
    let (visit, first) = visit(
        "<button onclick=say('Pressed')>Report</button><button disabled>Later</button>\
         <button style='animation:go 1s infinite linear;position:absolute;top:300px'>Runner</button><style>@keyframes go {to {margin-left:900px}}</style>\
         <div style='position:fixed;inset:0 0 80% 0;background:#eee'>We use cookies <button onclick=this.parentNode.remove()>Reject</button></div>",
    );
    visit
        .click("Report")
        .fails("is under \"We use cookies Reject\"")
        .holds("button \"Reject\"");
    visit.click("Runner").fails("keeps moving");
    visit.click("Reject").says("(gone:");
    visit.click("Later").fails("is disabled");
    visit.look().lacks("Pressed");
    visit
        .act(json!({"action": "click", "ref": first.number("button \"Report")}))
        .says("Pressed");
}

#[test]
fn a_target_under_sticky_bars_is_scrolled_clear() {
    let (visit, _) = visit(
        "<style>html {scroll-behavior:smooth}</style><div style=height:760px></div><button onclick=say('Pressed')>Read</button>\
         <div style=height:2000px></div><div style='position:fixed;inset:auto 0 0;height:90px;background:#eee'>Footer</div>",
    );
    visit.click("Read").says("Pressed");
}

#[test]
fn a_press_is_held_back_when_something_slips_under_the_pointer() {
    let (visit, _) = visit(
        "<button onpointermove='trap.hidden = false'>Look</button><button id=trap hidden style=position:fixed;inset:0;width:99% onpointerdown=say('Trapped')>Erase</button>",
    );
    visit.click("Look").fails("is under").holds("Erase");
    visit.look().lacks("Trapped");
}

#[test]
fn a_number_stays_with_its_element_and_a_stale_one_fails() {
    let (visit, first) = visit_pages(&[(
        "/",
        "<ul id=list><li><span>Beans</span> <button onclick=this.after('hit')>Weed</button></ul><button id=once onclick=this.remove()>Once</button>\
         <button onclick=\"list.insertAdjacentHTML('afterbegin', '<li>Kale <button>Weed</button>')\">Grow</button>\
         <button onclick=\"list.lastChild.firstChild.textContent = 'Peas'\">Reuse</button>",
    )]);
    let click = |number: u32| json!({"action": "click", "ref": number});
    let weed = first.number("button \"Weed");
    let once = first.number("button \"Once");
    let reuse = first.number("button \"Reuse");

    visit.click("Grow").says("Kale");
    visit
        .click("Weed")
        .fails("fits 2 elements")
        .holds("in \"Beans\"");
    visit.act(click(weed)).says("Beans").holds("hit");
    visit
        .act(json!([click(reuse), click(weed)]))
        .fails("has changed since you saw it")
        .holds("Peas");
    visit
        .act(json!([click(once), click(once)]))
        .fails("no longer on the page");
    visit
        .act(click(9_999))
        .fails("There is no [9999]")
        .holds("browser_look");
    visit
        .click("Nonesuch")
        .fails("Nothing on the page is called");
    visit.go("/");
    visit.act(click(weed)).fails("a page that is gone");
}

#[test]
fn typing_says_when_the_page_cut_changed_or_refused_it() {
    let (visit, _) = visit(
        "<input aria-label=Short maxlength=3><input aria-label=Loud oninput='value = value.toUpperCase()'><input aria-label=Fixed readonly>\
         <input aria-label=Count type=number><input aria-label=Keys onkeydown='event.preventDefault(); value += event.key + `-`'>\
         <select aria-label=Stuck onchange='selectedIndex = 0'><option>A<option>B</select>",
    );
    visit
        .step("type", "Short", "abcdef")
        .says("takes only 3 characters, and holds \"abc\"");
    visit
        .step("type", "Loud", "hi")
        .says("the page changed the text, and it holds \"HI\"");
    visit.step("type", "Loud", "").says("Emptied");
    visit.step("type", "Fixed", "x").fails("read-only");
    visit
        .step("type", "Count", "many")
        .fails("still holds nothing");
    visit.step("type", "Keys", "12").says("holds \"1-2-\"");
    visit
        .step("select", "Stuck", "B")
        .fails("the list holds \"A\"");
    visit
        .step("select", "Stuck", "C")
        .fails("Choose from: A | B");
}

#[test]
fn a_submit_that_validation_blocks_is_a_failure_with_its_message() {
    let (visit, _) = visit(
        "<form><input id=t aria-label=Ticket><button>Enter</button></form><script>t.setCustomValidity('Copy your code')</script>",
    );
    visit
        .click("Enter")
        .fails("the form was not sent")
        .holds("Copy your code");
}

#[test]
fn keys_buttons_and_modifiers_arrive_as_real_input() {
    let (visit, _) = visit(
        "<button onclick='event.shiftKey && say(`Shifted`)' ondblclick=say('Twice') oncontextmenu=say('Menu')>Pad</button>\
         <input aria-label=Line value=words>",
    );
    visit.step("double_click", "Pad", "").says("Twice");
    visit.step("right_click", "Pad", "").says("Menu");
    visit.step("click", "Pad", "Shift").says("Shifted");
    visit
        .step("press", "", "Tab")
        .says("the focus is now on [2] textbox");

    let select_all = if cfg!(target_os = "macos") {
        "Meta+a"
    } else {
        "Control+a"
    };
    let keys =
        [select_all, "Backspace", "Shift+x"].map(|key| json!({"action": "press", "text": key}));
    visit.act(json!(keys)).says("\"Line\" = \"X\"");
}

#[test]
fn uploads_go_through_hidden_fields_and_choosers_and_only_from_the_folder() {
    let (visit, _) = visit(
        "<script>show = async field => say(await field.files[0].text())</script><label>Attach<input type=file hidden onchange=show(this)></label>\
         <button onclick=\"const f = document.createElement('input'); f.type = 'file'; f.onchange = () => show(f); f.click()\">Pick</button><button>Other</button>",
    );
    let folder = visit.home.folder();
    for name in ["one", "two", "../outside"] {
        std::fs::write(folder.join(name), format!("Text of {name}")).unwrap();
    }
    let upload = |name: &str, file: &str, text: &str| {
        visit.act(json!([
            {"action": "upload", "name": name, "text": file},
            {"action": "wait", "text": text},
        ]))
    };

    upload("Attach", "one", "Text of one").says("Gave \"one\"");
    upload("Pick", folder.join("two").to_str().unwrap(), "Text of two").says("Gave \"two\"");
    visit
        .step("upload", "Other", "one")
        .fails("opened no file chooser");
    visit
        .step("upload", "Attach", "three")
        .fails("There is no file three");
    visit
        .step("upload", "Attach", "../outside")
        .fails("outside the session's folder");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.join("../outside"), folder.join("link")).unwrap();
        visit
            .step("upload", "Attach", "link")
            .fails("outside the session's folder");
    }
    visit.look().lacks("Text of ../outside");
}
