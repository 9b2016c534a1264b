//! Panes that scroll in place of the page, or from their far end.

use serde_json::json;

use super::visit;

#[test]
fn panes_that_start_at_their_far_end_scroll_as_they_look() {
    let lines = "<p style=flex:none;width:900px>Words</p>".repeat(30);
    let (visit, first) = visit(&format!(
        "<style>div {{height:100px;width:300px;overflow:hidden auto}}</style>
         <div aria-label=Chat style=display:flex;flex-direction:column-reverse>{lines}</div>
         <div aria-label=Mirrored style=transform:scaleY(-1)>{lines}</div>
         <div aria-label=Arabic dir=rtl style='overflow:auto hidden'>{lines}</div>"
    ));
    first
        .holds("\"Chat\" (scrolls: more above)")
        .holds("\"Arabic\" (scrolls: more to the left)");
    for pane in ["Chat", "Mirrored"] {
        let scroll = |way| visit.step("scroll", pane, way);
        scroll("down").says("Nothing moved");
        scroll("up").says("there is more above and below");
        scroll("top").says("there is more below");
        scroll("bottom").says("to 100%; there is more above");
    }
    visit
        .step("scroll", "Arabic", "left")
        .says("more to the left and to the right");
}

#[test]
fn a_whole_page_picture_takes_in_the_pane_that_scrolls() {
    let (visit, _) = visit(
        "<body style=margin:0;overflow:hidden><div style=position:fixed;inset:0;display:flex;flex-direction:column;overflow:hidden>
         <header style=height:50px>Top</header><main aria-label=Pane style=flex:1;overflow:auto><div style=height:2000px></div>
         <div style=height:100px;background:#0f0 onclick='this.textContent = `At ${event.offsetY}`'></div>
         <input type=password value=otter-river style=display:block;height:100px;width:400px;border:0;padding:0;background:#f00>
         <div style=height:800px></div></main><footer style=height:50px;background:#00f></footer></div>",
    );
    visit.step("scroll", "Pane", "bottom").says("to 100%");
    let whole = json!({"full_page": true, "numbers": false});
    let picture = visit
        .call("browser_screenshot", whole)
        .lacks("cut short")
        .picture();
    assert_eq!(picture.height(), 3100);
    let [red, green, _] = picture.get_pixel(600, 2100).0;
    assert!(red < 40 && green > 200, "the pane's middle is missing");
    assert!(
        picture.get_pixel(600, 3080)[0] < 40,
        "the footer is missing"
    );
    assert!(picture.get_pixel(300, 2200)[0] < 200, "the password shows");

    visit.step("scroll", "Pane", "down").says("Nothing moved");
    visit
        .act(json!({"action": "click", "x": 600, "y": 2080}))
        .says("At 30");
}
