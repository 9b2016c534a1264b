//! Controls as a person sees them: what is listed, what it is called, and what state it shows.

use super::visit;

#[test]
fn an_input_that_stands_for_a_picture_is_a_control_and_a_trap_is_not() {
    let (visit, first) = visit(
        "<style>.box {position:relative;width:200px;height:30px;border:1px solid} .over {opacity:0;position:absolute;inset:0}</style>
        <label for=crop>Crop</label><div style=cursor:pointer><div class=box onmousedown='crops.hidden = false'>
        <input id=crop role=combobox readonly class=over><div id=chosen style=position:relative;height:30px>Leek</div></div></div>
        <div id=crops role=listbox hidden><div role=option onclick='chosen.innerText = innerText; crops.hidden = true'>Kale</div></div>
        <div class=box><input aria-label=Bed class=over></div>
        <div class=box><div style=position:absolute;clip:rect(0,0,0,0)><input type=range aria-label=Water></div></div>
        <p><input type=checkbox id=net aria-label=Net style=position:absolute;width:0;height:0;opacity:0>
        <svg onclick=net.click() width=20 height=20></svg></p>
        <div class=box><input name=trap tabindex=-1 class=over></div><p><input name=lure style=position:absolute;left:-999px>",
    );
    let first = first
        .holds(
            "[1] combobox \"Crop\" = \"Leek\"\n[2] textbox \"Bed\"\n[3] slider \"Water\" = \"50\"",
        )
        .lacks("trap")
        .lacks("lure");
    assert_eq!(first.page().matches("Leek").count(), 1);

    visit.step("select", "Crop", "Kale").says("= \"Kale\"");
    visit.step("type", "Bed", "North").says("= \"North\"");
    visit.click("Net").says("it is now checked");
}

#[test]
fn see_through_text_waits_and_controls_that_hover_shows_are_listed_and_work() {
    let (visit, first) = visit(
        "<style>.faint {opacity:0;pointer-events:none} .unseen {visibility:hidden} .absent {display:none}
        li:hover .faint {opacity:1;pointer-events:auto} li:hover .unseen {visibility:visible} li { &:hover .absent {display:inline} }
        .fade {opacity:0;transition:opacity 1s}</style>
        <ul><li>Leek <span class=faint>Tip <button onclick=say('Pulled')>Pull</button></span>
        <li>Kale <button class=unseen onclick=say('Netted')><span>Net</span></button>
        <li>Pea <button class=absent onclick=say('Staked')>Stake</button><button style=display:none>Never</button></ul>
        <div class=fade>Saved <button>Undo</button></div><div style=height:3000px></div>
        <p class=fade>Sent</p><section class=fade><h2>Further down</h2></section>",
    );
    assert_eq!(
        first.page(),
        "- Leek [1] button \"Pull\"\n- Kale [2] button \"Net\"\n- Pea [3] button \"Stake\"\n## Further down"
    );
    visit.click("Pull").says("Pulled");
    visit.click("Net").says("Netted");
    visit.click("Stake").says("Staked");
}

#[test]
fn names_come_from_what_a_person_sees() {
    let (visit, first) = visit(
        "<style>.sign {font-family:'Material Symbols Outlined'}</style>
        <p><button title=Bold>B</button><button data-tooltip=Shapes>■</button><button>×</button><button class=btn-share></button>
        <p><button><i class=sign>save</i> Keep</button><button><i class=sign>zoom_in</i></button> <i class=sign>info</i> Sown</p>
        <div><label>Plot</label><div><input id=set-plot placeholder=North></div></div>
        <div><div><b>Frost alerts</b><p>Sent at dusk</p></div><input type=checkbox></div>
        <p><input type=radio name=a> Sun <input type=radio name=a> Shade</p>
        <p>Wet <input type=radio name=b> Dry <input type=radio name=b></p>
        <header><span>Garden club</span><input placeholder=Search></header><hr><nav><input name=q></nav>",
    );
    first
        .holds(
            "button \"Bold\" [2] button \"Shapes\" [3] button \"×\" [4] button \"share\" (guessed)",
        )
        .holds("button \"Keep\" [6] button \"zoom in\" Sown")
        .holds("textbox \"Plot\" (hint: North)")
        .holds("checkbox \"Frost alerts\"")
        .holds("[9] radio \"Sun\" Sun [10] radio \"Shade\"")
        .holds("[11] radio \"Wet\" Dry [12] radio \"Dry\"")
        .holds("textbox \"Search\"")
        .holds("textbox \"q\" (guessed)");
    visit.click("■").says("button \"Shapes\"");
    visit.step("type", "Plot", "7").says("= \"7\"");
}

#[test]
fn a_row_names_its_bare_fields_and_tells_its_buttons_apart() {
    let row = |crop: &str| {
        format!(
            "<tr><td><input type=checkbox><td>{crop}<td><input><td><button onclick=say('{crop}!')>Edit</button>"
        )
    };
    let (visit, first) = visit(&format!(
        "<table><tr><th><th>Crop<th>Rows<th>{}{}</table>",
        row("Leek"),
        row("Kale")
    ));
    first.holds(
        "| [4] checkbox \"Kale\" | Kale | [5] textbox \"Rows\" in \"Kale\" | [6] button \"Edit\" in \"Kale\" |",
    );
    visit.click("Edit").fails("[3] button \"Edit\" in \"Leek\"");
    visit
        .click("Edit in Kale")
        .says("Clicked [6] button \"Edit\" in \"Kale\"")
        .holds("Kale!");
    visit.click("Leek").says("it is now checked");
}

#[test]
fn states_that_only_a_look_gives_are_said_once() {
    let (visit, first) = visit(
        "<style>.new {font-weight:700} .pill {width:40px;height:20px;border-radius:10px;background:grey;cursor:pointer;position:relative}
        .pill::after {content:'';position:absolute;left:0;width:20px;height:20px} .lit::after {left:20px}
        .dot {display:inline-block;width:20px;height:20px;cursor:pointer}</style>
        <ul><li>Ada<li class=new>Ben<li class=is-unread>Cara<li>Dev is <b>away</b> today</ul>
        <div>Mist <div class=pill onclick=classList.toggle('lit')></div></div>
        <p><button role=switch aria-checked=false>Heat</button>
        <p><span class=dot style=background:#e53935></span><span class=dot title=Ocean style=background:#1e40af></span>
        <div style=position:relative><span class=slider-handle tabindex=0 aria-label=Shade style=position:absolute;left:40%;padding:5px></span></div>",
    );
    first
        .holds("- Ada\n- Ben (bold)\n- Cara (unread)\n- Dev is away today\n")
        .holds("clickable \"Mist\" off")
        .holds("switch \"Heat\" off")
        .holds("clickable \"red\" colour #e53935")
        .holds("clickable \"Ocean\" colour blue #1e40af")
        .holds("clickable \"Shade\" at 40%");
    visit
        .click("Mist")
        .says("clickable \"Mist\" on")
        .lacks("CSS class");
}

#[test]
fn panes_show_although_their_wrapper_has_no_height() {
    let pane = "<div style='position:absolute;width:50%;height:50%'>";
    let (_, first) = visit(&format!(
        "<div style=overflow:hidden>{pane}<button>Upload</button></div></div>\
         <div style=overflow:hidden;position:relative>{pane}Clipped</div></div>\
         <div style=overflow:hidden;height:0>Folded{pane}</div></div>\
         <style>wbr {{ display: inline-block }}</style><p style=margin-top:60vh>pic.<wbr>jpg"
    ));
    first
        .holds("button \"Upload\"")
        .holds("pic.jpg")
        .lacks("Clipped")
        .lacks("Folded");
}

#[test]
fn a_name_is_not_taken_from_a_value_an_option_or_the_next_label() {
    let (visit, first) = visit(
        "<div><div><textarea rows=6></textarea></div><label>Import to</label></div>\
         <div id=group aria-label=People>10<input type=range aria-labelledby=group></div>\
         <select><option title=1798677234>created</select>\
         <p>Press <b>Edit page</b>.</p><button title='Edit page [e]' onclick=say('Editing')>✎</button>",
    );
    first
        .holds("slider \"People\"")
        .lacks("textbox \"Import to")
        .lacks("1798677234");
    visit.click("Edit page").says("Editing");
}
