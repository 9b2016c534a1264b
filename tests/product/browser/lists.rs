//! Choosing in scripted lists, and searching virtual ones.

use serde_json::json;

use super::{Visit, visit};
use crate::support::Reply;

/// `virtual(box, rows)` makes the box draw only the rows in view, each 20 pixels high.
const VIRTUAL: &str = "<script>virtual = (box, rows, role = 'option') => (box.onscroll = () => {
    const first = box.scrollTop / 20 | 0;
    const row = (text, index) => `<div role=${role} style='position:absolute;cursor:pointer;top:${(first + index) * 20}px'>${text}</div>`;
    box.innerHTML = `<div style='position:relative;height:${rows.length * 20}px'>` +
        rows.slice(first, first + box.clientHeight / 20 + 1).map(row).join('') })();
    numbered = (word, count) => [...Array(count).keys()].map(n => `${word} ${n}`)</script>";

fn find(visit: &Visit, words: &str) -> Reply {
    visit.call("browser_look", json!({"find": words}))
}

#[test]
fn a_menu_in_the_way_is_closed_and_only_the_lists_own_options_count() {
    let (visit, _) = visit(
        "<style>ul {position:absolute;margin:0;width:200px;height:90px;background:#eee}</style><h1>Oslo</h1>
         <div role=combobox aria-label=From tabindex=0 onclick='from.hidden = false' onkeydown='from.hidden = true'>-</div>
         <ul id=from hidden onclick='say(`From ${event.target.textContent}`)'><li role=option>Oslo<li role=option>Rome</ul>
         <div role=combobox aria-label=To style=width:99px onclick='to.hidden = !to.hidden'>-</div>
         <ul id=to hidden style=left:400px onclick='say(`To ${event.target.textContent}`)'><li role=option>Oslo<li role=option>Bern</ul>
         <div role=combobox aria-label=Via onclick='to.hidden ? via.hidden = false : to.hidden = true' style=width:99px>-</div>
         <ul id=via hidden onclick='say(`Via ${event.target.textContent}`); hidden = true'><li>Bern<li>Graz</ul>
         <button onclick='say(`Pressed ${++this.value} times`)' style=margin-top:99px>Dead</button>",
    );
    let select = |list, option| visit.step("select", list, option);
    select("From", "Rome").says("From Rome").holds("still open");
    select("To", "Oslo").says("To Oslo").lacks("From Oslo");
    select("Via", "Bern").says("Via Bern").lacks("still open");
    select("Via", "Oslo")
        .fails("shows no option \"Oslo\"")
        .holds("\"Bern\", \"Graz\"");
    select("Via", "Graz").says("Via Graz");
    select("Dead", "Oslo").fails("no list opened");
    visit.look().holds("Pressed 1 times").lacks("2 times");
}

#[test]
fn a_list_is_filtered_or_scrolled_until_it_shows_the_very_option() {
    let (visit, _) = visit(&format!(
        "{VIRTUAL}<button role=combobox aria-label=Land onclick='lands.hidden = false; virtual(lands, names)'>-</button>
         <div id=lands hidden style='position:absolute;height:100px;width:200px;overflow:hidden;background:#eee'
           onclick='say(`Got ${{event.target.textContent}}.`); hidden = true'></div>
         <button aria-label=Person style=margin-left:300px onclick='people.hidden = false'>-</button>
         <div id=people hidden style=position:absolute;left:300px><input id=q aria-label=Filter><div id=hits role=listbox
           onclick='say(`Got ${{event.target.textContent}}.`); people.hidden = true'><div role=option>Ada</div></div></div>
         <script>names = [...numbered('Land', 40).reverse(), 'Kingdom of Sweden'];
           q.oninput = () => hits.innerHTML = `<div role=option>${{q.value == 'Zoe' ? 'Zoe Reed' : `Create \"${{q.value}}\"`}}`</script>"
    ));
    let select = |list, option| visit.step("select", list, option);
    select("Land", "Land 3").says("Got Land 3.");
    select("Land", "sweden").says("Got Kingdom of Sweden.");
    select("Land", "Land 38").says("Got Land 38.");
    select("Land", "and 2").fails("fits several options");
    select("Land", "Peru")
        .fails("shows no option")
        .holds("and 21 more");

    select("Person", "Yan").fails("shows no option");
    visit.look().lacks("Yan");
    select("Person", "Zoe").says("Got Zoe Reed.");
}

#[test]
fn a_list_is_followed_through_redraws_of_the_whole_page() {
    let (visit, _) = visit(
        "<div id=app style=position:fixed;inset:0></div><script>(draw = (isOpen, unit) => app.innerHTML =
           `<p>Litres<p>Grams</p><button aria-label=Unit onclick=\"draw(true, '${unit}')\">${unit}</button>` +
           (isOpen ? `<div style=position:absolute onclick='draw(false, event.target.textContent)'><p>Grams<p>Ounces</div>` : '')
         )(false, 'None')</script>",
    );
    visit
        .step("select", "Unit", "Grams")
        .says("shows \"Grams\"");
    visit
        .step("select", "Unit", "Litres")
        .fails("shows no option");
}

#[test]
fn choosing_an_option_again_does_not_take_it_back() {
    let (visit, _) = visit(
        "<div role=listbox aria-multiselectable=true id=tags style=margin-left:300px><div role=option aria-selected=true
           onclick=say('Toggled')>Bug</div></div><button role=combobox aria-controls=tags aria-label=Tags>-</button>
         <div role=combobox aria-label=Crop id=crop onclick='crops.hidden = false'>Leek</div>
         <div id=crops hidden onclick='crop.textContent = crop.textContent == `Leek` ? `None` : `Leek`; hidden = true'><p role=option>Leek</div>",
    );
    visit
        .step("select", "Tags", "Bug")
        .says("was chosen already")
        .lacks("Toggled");
    visit
        .step("select", "Crop", "Leek")
        .says("\"Crop\" = \"Leek\"");
}

#[test]
fn find_scrolls_a_virtual_list_and_says_what_it_did_not_search() {
    let (visit, _) = visit(&format!(
        "{VIRTUAL}<div id=box style=height:200px;overflow:auto onclick='say(`Got ${{event.target.textContent}}.`)'></div>
         <script>virtual(box, numbered('Order', 60), 'row')</script>"
    ));
    find(&visit, "Order 2")
        .says("Only part of the list")
        .holds("The rest was not searched");
    let found = find(&visit, "Order 47").says("scrolled to the first match");
    let row = found.number("clickable \"Order 47");
    visit
        .act(json!({"action": "click", "ref": row}))
        .says("Got Order 47.");
    find(&visit, "Order 13").says("\"Order 13\"");

    find(&visit, "Order 99")
        .says("All its rows were searched")
        .holds("Nothing that the page shows matches");
    visit.look().holds("\"Order 13\"");
}

#[test]
fn find_tells_of_undrawn_columns_and_of_no_list_that_is_whole() {
    let (visit, _) = visit(&format!(
        "<div style=height:100px;overflow:auto;padding-bottom:300px>{}</div>\
         <button onclick='grid.ariaColCount = 9'>Widen</button>\
         <div id=grid role=grid aria-colcount=1><div role=row><div role=gridcell aria-colindex=1>Beans</div></div></div>",
        "<div>Line</div>".repeat(40)
    ));
    find(&visit, "Line").lacks("Only part");
    find(&visit, "Peas").lacks("Only part");
    visit.click("Widen");
    find(&visit, "Peas").says("Columns to the side are not drawn");
}
