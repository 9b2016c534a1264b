//! Tables and notation in the outline and the text view, and cells as targets.

use serde_json::json;

use super::visit;

#[test]
fn cells_stay_under_their_headings_and_notation_keeps_its_meaning() {
    let long = "and more ".repeat(150);
    let (visit, first) = visit(&format!(
        "<table><tr><th>River<th>Month<th>Adults<th>Cubs
        <tr><th rowspan=2>Wend | Ouse<td>May<td><td>2<tr><td>June<td><span style=opacity:0>8</span><td>3
        <tr><td colspan=2>Total<td>9<td>5<tr><td>Note<td>{long}<td>a<td>b</table>
        <div role=grid><div role=row style=display:contents><span role=rowheader>Holt</span><span role=gridcell></span>
        <span role=gridcell>4</span></div></div>
        <p>10<sup>6</sup> l of H<sub>2</sub>O, x<sup><i>n</i>+1</sup>, the 1<sup>st</sup>, <math><msup><mi>r</mi><mn>2</mn></msup></math>
        <div style=display:flex><s>£70 <b>each</b></s><span>£55</span></div>"
    ));
    let expected = format!(
        "| River | Month | Adults | Cubs |
| Wend \\| Ouse | May | | 2 |
| ↑ | June | | 3 |
| Total | ← | 9 | 5 |
| Note | {long}| a | b |
| Holt | | 4 |
10⁶ l of H₂O, x^(n+1), the 1st, r²
~~£70 each~~ £55"
    );
    assert_eq!(first.page(), expected);
    let text = visit.call("browser_look", json!({"view": "text"}));
    assert_eq!(text.page(), expected);
}

#[test]
fn a_row_or_a_card_that_is_a_control_is_said_once() {
    let (visit, first) = visit(&format!(
        "<table><tr style=cursor:pointer onclick=say('Opened')><td>7<td>Leek<td><td><i class='fa fa-check'>&#xf00c;</i></table>
        <table><tr><td class=grid-cell onclick=;>a|b<td class=grid-cell onclick=;></table>
        <a href=/kale><h3>Kale <s>£3</s> £2</h3><p>{}</p></a>",
        "Hardy. ".repeat(20)
    ));
    let first = first
        .holds("| 7 | [1] clickable \"Leek\" | | image \"check\" (guessed) |\n")
        .holds("| [2] clickable \"a\\|b\" | [3] clickable \"\" |\n")
        .holds("### [4] link \"Kale ~~£3~~ £2\" → /kale\nHardy.");
    assert_eq!(first.page().matches("Hardy").count(), 20);
    visit.click("Leek").says("Opened");
    visit.click("a\\|b").says("Clicked [2]");
}

#[test]
fn a_name_that_fits_several_cells_is_refused_and_find_numbers_each() {
    let (visit, _) = visit(
        "<div style=cursor:pointer onclick=say('Column'+event.target.cellIndex)><table><tr><th>Bed<th>May<th>June<th>July
        <tr><td>North<td>Full<td>Half sown<td>Full<tr><td>South<td>Bare<td>Dug<td>Resting</table></div>",
    );
    visit
        .click("Full")
        .fails("under \"May\"")
        .holds("under \"July\"");
    visit.click("sown").says("Column2");

    visit
        .call("browser_look", json!({"find": "Full"}))
        .says("| North | [2] text: Full | Half sown | [3] text: Full |");

    visit
        .act(json!({"action": "click", "ref": 3}))
        .says("Column3");
}
