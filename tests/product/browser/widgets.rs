//! Controls that need more than a click or plain typing.

use serde_json::json;

use super::visit;
use crate::support::Reply;

#[test]
fn native_pickers_take_values_as_people_write_them_with_one_real_event() {
    let (visit, _) = visit(
        "<body onchange='say(`Got ${event.target.value}`)'><input type=date aria-label=Day><input type=time aria-label=Hour>\
         <input type=range aria-label=Heat max=10><select aria-label=Bed><option>North<option>Évora<option>Nook</select>\
         <select multiple aria-label=Crops><option>Leek<option>Kale</select>",
    );
    let once = |reply: Reply, value: &str| {
        let reply = reply.says(&format!("Got {value}")).lacks("Scripted");
        assert_eq!(reply.text.matches("Got").count(), 1);
    };

    once(visit.step("type", "Day", "March 5, 2030"), "2030-03-05");
    once(visit.step("type", "Hour", "2:30 pm"), "14:30");
    once(visit.step("type", "Heat", "10"), "10");
    once(visit.step("select", "Bed", "Évora"), "Évora");
    once(visit.click("Nook"), "Nook");
    visit
        .step("type", "Day", "5/3/30")
        .fails("such as 2030-01-31");

    let choose_two = json!([
        {"action": "select", "name": "Crops", "text": "Leek"},
        {"action": "select", "name": "Crops", "text": "Kale", "append": true},
    ]);
    visit.act(choose_two).says(": \"Leek\", \"Kale\"");
}

#[test]
fn a_controlled_field_keeps_what_was_typed() {
    let (visit, _) = visit(
        "<input id=f aria-label=Team><script>let state = 'Old'; f.oninput = e => { if (e.isTrusted) state = f.value }; setInterval(() => f.value = state, 5)</script>",
    );
    visit
        .step("type", "Team", "Otters")
        .says("= \"Otters\"")
        .lacks("changed the text");
}

#[test]
fn scripted_lists_are_opened_and_chosen_from() {
    let (visit, _) = visit(
        "<div role=combobox aria-label=Size id=size tabindex=0 onclick='setTimeout(() => sizes.hidden = false, 80)'>None</div>\
         <ul id=sizes hidden onclick='size.textContent = event.target.textContent; hidden = true'><li role=option>Small<li role=option>Large</ul>\
         <input role=combobox aria-label=Town id=town oninput=\"towns.innerHTML = value == 'Oslo' ? '<li role=option>Oslo, Norway' : ''\">\
         <ul id=towns onmousedown='town.value = textContent; innerHTML = ``'></ul>",
    );
    visit
        .step("select", "Size", "Large")
        .says("combobox \"Size\" = \"Large\"");
    visit
        .step("select", "Town", "Oslo")
        .says("= \"Oslo, Norway\"");
    visit
        .step("select", "Size", "Huge")
        .fails("shows no option \"Huge\"");
}

#[test]
fn editors_styled_checkboxes_sliders_and_hover_menus_work() {
    let (visit, first) = visit(
        "<div contenteditable aria-label=Story><p>Old <b>words</b></div><input type=checkbox id=c style=display:none><label for=c>Organic</label>\
         <div role=slider aria-label=Depth aria-valuenow=2 tabindex=0 style=height:9px onkeydown='ariaValueNow = +ariaValueNow + (event.key == `ArrowRight` ? 1 : -1)'></div>\
         <style>nav a {display:none} nav:hover a {display:block}</style><nav>Tools<a href=# onclick=say('Raked')>Rake</a></nav>",
    );
    first.lacks("Rake");
    visit
        .step("type", "Story", "New\nlines")
        .says("= \"New")
        .lacks("Old")
        .lacks("changed the text");
    visit.click("Organic").says("it is now checked");
    visit.step("type", "Depth", "7").says("= \"7\"");
    visit.step("hover", "Tools", "").says("link \"Rake\"");
    visit.click("Rake").says("Raked");
}

#[test]
fn a_virtual_list_is_scrolled_until_its_row_exists() {
    let (visit, _) = visit(
        "<div id=box aria-label=Rows style=height:100px;overflow:auto><div style=height:5000px;position:relative><button id=row style=position:absolute onclick=say('Picked')>Row 0</button></div></div>\
         <script>box.onscroll = () => { row.style.top = box.scrollTop + 'px'; row.textContent = 'Row ' + Math.round(box.scrollTop / 100) }</script>",
    );
    visit
        .step("scroll", "Rows", "bottom")
        .says("to 100%; there is more above")
        .holds("Row 49");
    visit.step("scroll", "", "down").says("Nothing moved");
    visit.click("Row 49").says("Picked");
}

#[test]
fn both_kinds_of_drag_and_drop_arrive() {
    let (visit, first) = visit(
        "<p draggable=true ondragstart=\"event.dataTransfer.setData('text', 'Leek')\">Leek<p onmousedown='held = true' style=user-select:none>Stone\
         <p style=height:80px ondragover=event.preventDefault() ondrop=\"say('Dropped ' + event.dataTransfer.getData('text'))\" onmouseup='window.held && say(`Let go`)'>Basket",
    );
    let basket = first.number("clickable \"Basket");
    visit
        .act(json!({"action": "drag", "name": "Leek", "to_ref": basket}))
        .says("Dropped Leek");
    visit
        .act(json!({"action": "drag", "name": "Stone", "to_ref": basket}))
        .says("Let go");
}

#[test]
fn widgets_that_stand_in_for_a_hidden_field_go_by_its_label() {
    let (visit, first) = visit(
        "<label for=f>Fruit</label><select id=f hidden><option>Fig</select><span><span role=combobox tabindex=0>Fig</span></span>\
         <label for=t>Source</label><textarea id=t hidden></textarea><div style=height:60px><div style=height:0;overflow:hidden>\
         <textarea onkeydown=\"event.key == 'a' && (code.textContent = '')\" oninput=\"code.textContent += value; value = ''\"></textarea></div><pre id=code>old</pre></div>",
    );
    first.holds("combobox \"Fruit\" = \"Fig\"");
    visit
        .step("type", "Source", "new")
        .says("\nnew")
        .lacks("old")
        .lacks("changed the text");
}

#[test]
fn a_lists_listener_makes_its_items_controls_and_a_frame_needs_no_doctype() {
    let (visit, first) = visit(
        "<ul onclick=say(event.target.textContent+'!')><li>Inbox<li>Sent</ul><p>Was <del>$50</del> <svg role=img aria-label=Yes width=9 height=9></svg>\
         <iframe id=old></iframe><script>old.src = URL.createObjectURL(new Blob(['<button onclick=this.after(`Hit`)>Help</button>'], {type: 'text/html'}))</script>",
    );
    first
        .holds("clickable \"Sent\"")
        .holds("Was ~~$50~~ image \"Yes\"");
    visit.click("Sent").says("Sent!");
    visit.click("Help").says("Hit");
}

#[test]
fn a_slider_that_steps_by_its_own_count_saves_the_value_that_it_shows() {
    let (visit, _) = visit(
        "<input type=range aria-label=People id=slider value=10><button onclick=say(`Saved${saved}`)>Save</button>\
         <script>let count = 10, saved = 10; slider.oninput = () => count = +slider.value;\
         slider.onkeydown = event => { event.preventDefault(); \
         saved = slider.value = count += event.key == 'ArrowUp' ? 1 : -1 }</script>",
    );
    for people in ["37", "100", "0"] {
        visit.step("type", "People", people);
        visit.click("Save").says(&format!("Saved{people}"));
    }
}

#[test]
fn a_shapes_label_passes_a_press_to_the_shape() {
    let (visit, _) = visit(
        "<svg width=300 height=90><rect width=200 height=60 onclick=say('Opened') />\
         <g style=pointer-events:none><text x=10 y=30 fill=white>Filter</text></g></svg>",
    );
    visit.click("Filter").says("Opened");
}
