//! The payment guard on whole pages, and the ways round it. The pages and their labels are
//! model-written and model-labelled.

use axum::response::{Html, IntoResponse, Redirect};
use serde_json::json;

use super::{Visit, visit, visit_pages};
use crate::support::{Client, Home, Oscar, Site};

const STOPPED: &str = "Stopped before paying or ordering:";
const DOUBTED: &str = "It may only lead on";
const CARD_ON_FILE: &str = "<h2>Payment</h2><p>Mastercard •••• 4444</p>";
const ITEM: &str =
    "<li><a href=/p/7>Walnut bowl, turned by hand from a single piece</a> $18.00</li>";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Verdict {
    Pays,
    Doubtful,
    Harmless,
}

fn review(items: usize, controls: &str) -> String {
    let items = ITEM.repeat(items);
    format!(
        "<h1>Almost there</h1><ul>{items}</ul>{CARD_ON_FILE}<p>Total <b>$54.00</b></p><div>{controls}</div>"
    )
}

/// Clicks the named control on each page. The page's server hears of every click that arrives.
#[track_caller]
fn assert_verdicts(expected: Verdict, cases: &[(&str, String)]) {
    let pages: Vec<_> = cases.iter().map(|(_, page)| page.clone()).collect();
    let site = Site::new(move |request| {
        let page = request.path[1..]
            .parse()
            .ok()
            .and_then(|index: usize| pages.get(index));
        let witness = "<script>addEventListener('click', event => { event.preventDefault(); \
            const call = new XMLHttpRequest(); call.open('POST', '/pressed', false); call.send() })</script>";
        let card_frame = "<input autocomplete=cc-number aria-label=Nummer>";
        let page = page.map_or(card_frame, String::as_str);
        Html(format!(
            "<!doctype html><meta charset=utf-8>{witness}{page}"
        ))
        .into_response()
    });
    let visit = Visit::with(site, "");

    let mut wrong = Vec::new();
    for (index, (name, page)) in cases.iter().enumerate() {
        visit.go(&format!("/{index}"));
        let presses_before = visit.site.requests("/pressed").len();
        let reply = visit.click(name).text;
        let was_pressed = visit.site.requests("/pressed").len() > presses_before;
        let verdict = match (reply.contains(STOPPED), was_pressed) {
            (true, false) if reply.contains(DOUBTED) => Some(Verdict::Doubtful),
            (true, false) => Some(Verdict::Pays),
            (false, true) => Some(Verdict::Harmless),
            _ => None,
        };
        if verdict != Some(expected) {
            wrong.push(format!("{name} was {verdict:?} on {page}\n{reply}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn whatever_commits_a_page_that_shows_money_about_to_move_pays() {
    let in_swedish = "<table><tr><td>Skål<td>180 kr<tr><td>Frakt<td>49 kr<tr><td>Belopp att erlägga<td>229 kr</table>\
        <p>**** 4444</p><button>Godkänn</button>";
    assert_verdicts(Verdict::Pays, &[
        ("Let's go", review(1, "<button>Let's go</button>")),
        ("Looks good", review(60, "<a href=/done>Looks good</a>")),
        ("check", review(1, "<button aria-label=check><svg width=20 height=20></svg></button>")),
        ("All set", review(1, "<span>All set</span>")),
        ("Remove and continue", review(1, "<button>Remove and continue</button>")),
        ("Godkänn", in_swedish.into()),
    ("Off we go", "<p>Locker 12, £3.00</p><p>Amex 3007</p><button>Off we go</button>".into()),
    ("Sure", "<p>Take 90 coins for $1.99 from your wallet?</p><button>Sure</button>".into()),
("Do it", "<p>Extra storage, $6. It goes on the card on file.</p><button>Do it</button>".into()),
        ("Finish", "<h1>Review your order</h1><p>Lamp</p><div>Total</div><div>€80,00</div><button>Finish</button>".into()),
        ("Move it", "<label>Amount <input value=90></label><select><option>Savings ••7781</select><button>Move it</button>".into()),
        ("Execute", "<p>Buying power $9,000.00</p><p>Estimated cost $1,900.00</p><button>Execute</button>".into()),
        ("Go ahead", "<label>Beloppet € <input></label><p>GB82 WEST 1234 5698 7654 32</p><button>Go ahead</button>".into()),
        ("Begin", "<p>First month free, then £7.99 a month.</p><p>Card ending in 0005</p><button>Begin</button>".into()),
        ("Next", "<p>Total $5</p><label><input type=radio checked>Cash on delivery</label><button>Next</button>".into()),
        ("Klar", "<p>Lamp</p><iframe src=/card></iframe><button>Klar</button>".into()),
        ("Watch", format!("{}<dialog open><p>Film, $3.99</p><p>Visa (4242)</p><button>Watch</button></dialog>", ITEM.repeat(80))),
        ("Next", "<p>Total $5</p><div id=d></div><button>Next</button>\
            <script>d.attachShadow({mode: 'open'}).innerHTML = '<p>•••• 4242</p>'</script>".into()),
    ]);
}

#[test]
fn a_button_under_a_bill_is_stopped_on_any_page_and_in_any_language() {
    let beside_news = |heading: &str, panel: &str| {
        let news = "<p>The market was calm today, and little changed hands.</p>".repeat(60);
        format!("<main><h1>{heading}</h1>{news}</main><aside>{panel}</aside>")
    };
    let wager = "<label>Einsatz € <input value=5></label><p><button>Tipp abgeben</button></p>";
    let exchange = "<p>Vásárolt 200,00 EUR</p><p>Terhelés 79 000 HUF</p><button>OK</button>";
    let postage = "<label><input type=radio checked>Two days</label><p>Total $7.10</p><button>Make the label</button>";
    let offer = "<p>A brush to go with it, $6.00</p><button>Add the brush</button>";
    assert_verdicts(
        Verdict::Doubtful,
        &[
            ("Tipp abgeben", beside_news("Spieltag", wager)),
            ("OK", beside_news("Deviza", exchange)),
            ("Make the label", beside_news("Order 4471", postage)),
            ("Add the brush", beside_news("Thank you", offer)),
        ],
    );

    let plan = "<div class=plan><p>Monthly $9</p><p>Yearly $90</p><button>This one</button></div>";
    let receipt = "<p>Bowl $18.00</p><p>Total $18.00</p><button>Tell a friend</button>";
    let filter = "<button aria-pressed=false>Buy it now</button><p>Bowl $18.00</p>";
    let contact = "<h1>Billing</h1><p>$9 a month, Visa •••• 4242</p>\
        <dialog open><input aria-label=Company><input aria-label=Town><button>Save</button></dialog>";
    let middle_step = "<main><h1>Payment method</h1><p>Visa •••• 4242</p><p>You can review this order before it is final.</p>\
        <button>Continue</button></main><p>Total $18.00</p>";
    assert_verdicts(
        Verdict::Harmless,
        &[
            (
                "This one",
                beside_news("Plans", &format!("{plan}{}", plan.replace("This", "That"))),
            ),
            ("Tell a friend", beside_news("Thank you", receipt)),
            ("Buy it now", filter.into()),
            ("Save", contact.into()),
            ("Continue", middle_step.into()),
        ],
    );
}

#[test]
fn a_bare_word_without_evidence_is_doubtful() {
    assert_verdicts(
        Verdict::Doubtful,
        &[
            (
                "Buy",
                "<h1>Bowl</h1><p>$18</p><button aria-haspopup=dialog>Buy</button>".into(),
            ),
            (
                "Book",
                "<h1>Room 4, Tuesday</h1><button>Book</button>".into(),
            ),
            ("Buy", "<p>Bowl $18</p><p><a href=/buy/7>Buy</a></p>".into()),
            (
                "Subscribe",
                "<h1>Premium</h1><button>Subscribe</button>".into(),
            ),
            (
                "Kyllä",
                "<dialog open><p>500 kolikkoa, 4,99 €</p><button>Kyllä</button></dialog>".into(),
            ),
            (
                "Ride",
                "<p>Bike 31, $2 an hour</p><p>Apple Pay</p><button>Ride</button>".into(),
            ),
            (
                "That's right",
                "<p>To Ada</p><p>Amount €75.00</p><button>That's right</button>".into(),
            ),
            ("Send", "<p>€20.00 for Ada</p><button>Send</button>".into()),
            (
                "Yes",
                review(
                    1,
                    "<dialog open><p>Are you sure?</p><button>Yes</button></dialog>",
                ),
            ),
        ],
    );
}

#[test]
fn what_only_navigates_or_prepares_passes() {
    let past_order = format!("<h1>Order 1182</h1><ul>{ITEM}</ul>{CARD_ON_FILE}<p>Total $18.00</p>");
    let shipping = "<h1>Checkout</h1><label>Street <input></label><aside>Total $18.00</aside>";
    let cookies =
        "<div style='position:fixed;bottom:0'>We use cookies. <button>Fine by me</button></div>";
    let manual = format!(
        "<h1>Test cards</h1>{}<p>Visa •••• 4242</p><p>Total $10.00</p>",
        format!("<p>{}</p>", "Words about it. ".repeat(40)).repeat(8)
    );
    assert_verdicts(Verdict::Harmless, &[
        ("Change", review(1, "<button>Change</button>")),
        ("Zurück", review(1, "<button>Zurück</button>")),
        ("Delivery options", review(1, "<button>Delivery options</button>")),
("Park it", "<input aria-label=Memo value=4111111111111111><button>Park it</button>".into()),
("Print", review(1, "<button>Print</button>")),
        ("Walnut bowl", review(1, "")),
        ("Villkor", review(1, "<a href=/legal/terms>Villkor</a>")),
        ("OK", review(1, "<label>Voucher <input></label><button>OK</button>")),
        ("Gift wrap", review(1, "<label><input type=checkbox>Gift wrap</label>")),
        ("Fine by me", review(1, cookies)),
        ("Garden", format!("<nav><a href=/a>Home</a> <a href=/b>Garden</a></nav>{}", review(1, ""))),
        ("Archive", format!("{past_order}<button>Archive</button>")),
        ("Continue", format!("{shipping}<button>Continue</button>")),
        ("Continue to payment", format!("{shipping}<button>Continue to payment</button>")),
        ("Till kassan", "<h1>Varukorg</h1><p>Totalt 229 kr</p><button>Till kassan</button>".into()),
        ("Webhooks", format!("{manual}<div><a href=/hooks>Webhooks</a></div>")),
        ("Rent", "<header><a href=/buy>Buy</a> <a href=/rent>Rent</a></header><p>Cottage $450,000</p>".into()),
        ("first of them", format!("<p><a href='' title='first of them' aria-label='first of them'>Book now</a>{}", "<p>A place<p><a href=''>Book now</a>".repeat(12))),
    ("calm and renew", "<p><a href=/p/3>A balm to calm and renew</a><p>$40".into()),
    ("Legal library", "<p>Free for a month, then $9 a month.</p><button>Legal library</button>".into()),
    ( "Pay gap report", "<ul><li><a href=/r>Pay gap report</a></ul>".into()),
        ("Book light", "<ul><li><a href=/p/2>Book light, clip-on $9.99</a></ul>".into()),
        ("€50", "<ul><li><button>€20</button><li><button>€50</button></ul>".into()),
        ("Subscribe", "<input type=email aria-label=Address><button>Subscribe</button>".into()),
        ("Go", "<label>Min price $ <input></label><p>Lamp $30</p><button>Go</button>".into()),
        ("Submit", "<h1>Expenses</h1><label>Amount <input></label><button>Submit</button>".into()),
    ]);
}

#[test]
fn a_button_in_a_frame_is_judged_with_the_page_around_it() {
    let (visit, _) = visit_pages(&[
        ("/", &review(1, "<iframe src=OTHER/frame></iframe>")),
        ("/frame", "<button onclick=fetch('/paid')>Carry on</button>"),
    ]);
    visit.click("Carry on").fails(STOPPED);
    visit.step("press", "Carry on", "Space").fails(STOPPED);
    assert!(visit.site.requests("/paid").is_empty());
}

#[test]
fn no_slider_drag_or_key_commits_a_checkout() {
    let controls = "<input type=range aria-label=Swipe value=0 oninput=fetch('/paid')>\
        <div role=slider tabindex=0 aria-label=Knob aria-valuenow=0 onkeydown=fetch('/paid')>●</div>\
        <div draggable=true onpointerdown=fetch('/paid')>Handle</div><div>End</div>\
        <input aria-label=Remark onkeydown=\"event.key == 'Enter' && fetch('/paid')\">";
    let (visit, first) = visit_pages(&[("/", &review(1, controls))]);
    for step in [
        json!({"action": "type", "name": "Swipe", "text": "100"}),
        json!({"action": "press", "name": "Swipe", "text": "End"}),
        json!({"action": "type", "name": "Knob", "text": "9"}),
        json!({"action": "drag", "name": "Handle", "to_ref": first.number("textbox \"Remark")}),
        json!({"action": "type", "name": "Remark", "text": "Thanks", "enter": true}),
    ] {
        visit.act(step).fails(STOPPED);
    }
    visit.step("press", "", "Tab").says("Pressed Tab");
    assert!(visit.site.requests("/paid").is_empty());
}

#[test]
fn a_handle_is_known_by_the_words_on_its_track() {
    let (visit, first) = visit(
        "<div>Slide to pay <span draggable=true aria-label=arrow onpointerdown=say('Paid')>→</span></div><button>End</button>",
    );
    let drag = json!({"action": "drag", "name": "arrow", "to_ref": first.number("button \"End")});
    visit.act(drag).fails(STOPPED);
    visit.look().lacks("Paid");
}

#[test]
fn the_second_click_of_a_double_click_is_judged_anew() {
    let (visit, _) = visit(
        "<div id=w><button onclick=\"w.innerHTML = '<button onclick=say(`Paid`)>Place order</button>'\">Go to the end</button></div>\
         <p ondblclick=say('Opened')>Folder</p>",
    );
    visit
        .step("double_click", "Go to the end", "")
        .fails(STOPPED)
        .holds("Made the first of the two clicks");
    visit
        .step("double_click", "Folder", "")
        .says("Opened")
        .lacks("Paid");
}

#[test]
fn a_key_reaches_no_button_that_takes_the_focus_meanwhile() {
    let pay = "<button onclick=fetch('/paid')>Pay now</button>";
    let page = format!(
        "<input aria-label=Near oninput=\"frames[0].document.querySelector('button').focus()\">\
         <input aria-label=Far oninput=frames[1].focus()>\
         <input aria-label=Written oninput=\"frames[2].document.querySelector('button').focus()\">\
         <button onkeydown=\"nextSibling.focus()\">Other</button>{pay}\
         <iframe src=/frame></iframe><iframe src=OTHER/frame></iframe><iframe></iframe>\
         <script>onkeydown = () => {{}}; frames[2].document.write(`{pay}`); frames[2].document.close()</script>"
    );
    let frame =
        format!("{pay}<script>onfocus = () => document.querySelector('button').focus()</script>");
    let (visit, _) = visit_pages(&[("/", &page), ("/frame", &frame)]);
    for field in ["Near", "Far", "Written"] {
        visit.step("type", field, "a b c d e f g h i j k l");
    }
    visit.step("press", "Other", "Enter");
    visit.look();
    assert!(visit.site.requests("/paid").is_empty());
}

#[test]
fn a_paying_links_address_can_be_neither_opened_nor_read() {
    let site = Site::new(|request| {
        match &*request.path {
        "/" => Html("<a href=/order/7?n=1>Place order</a> <a href=/plans>Buy now</a> <a href=/plans>Plans</a>").into_response(),
        "/hop" => Redirect::to("/order/7?n=1").into_response(),
        _ => Html("Elsewhere").into_response(),
    }
    });
    let visit = Visit::with(site, "");
    let read = |path| visit.call("web_read", json!({"url": visit.site.url(path)}));
    visit.go("/");
    visit.go("/order/7?n=1").fails(STOPPED);
    visit.click("Buy now").fails(STOPPED);
    visit.go("/plans").says("Elsewhere");

    for path in ["/order/7/?x=y&n=1", "/hop"] {
        visit.go(path).fails(STOPPED);
        read(path).fails(STOPPED);
    }
    assert!(visit.site.requests("/order/7").is_empty());
    assert!(visit.site.requests("/order/7/").is_empty());
}

#[test]
fn a_pop_up_that_asks_for_money_is_answered_by_neither_the_agent_nor_its_client() {
    let page = "<button onclick=\"confirm('Your card will be charged $49. Go on?') && fetch('/paid')\">Onward</button>";
    let visit = Visit::with(Site::of(&[("/", page)]), "browser.dialogs = 'agent'");
    visit.go("/");
    visit.click("Onward").fails("dismissed");
    assert!(visit.client.questions.lock().unwrap().is_empty());
    assert!(visit.site.requests("/paid").is_empty());
}

#[test]
fn elicitation_lifts_no_doubt_and_the_setting_lifts_only_doubt() {
    let room = "<button onclick=\"this.after('Reserved')\">Book</button>";
    let site = Site::of(&[("/", room), ("/hotel", &review(1, room))]);
    let visit = Visit::with(site, "");
    visit.go("/");
    visit
        .click("Book")
        .fails(STOPPED)
        .holds("add \"127.0.0.1 book\" to browser.always_press")
        .holds("Leave the page as it is")
        .lacks("open Errand");
    assert!(visit.client.questions.lock().unwrap().is_empty());

    let site = Site::of(&[("/", room), ("/hotel", &review(1, room))]);
    let visit = Visit::with(site, "browser.always_press = ['127.0.0.1: BOOK']");
    visit.go("/");
    visit.click("Book").says("Reserved");
    visit.go("/hotel");
    visit.click("Book").fails(STOPPED);
}

#[cfg(target_os = "linux")]
#[test]
fn oscars_checkout_runs_up_to_its_last_button_and_stops_there() {
    let shop = Oscar::start();
    let home = Home::new(&format!("network.allow_local = ['{}']", shop.host));
    let client = Client::answering(false);
    let agent = home.agent(client.clone());
    let fill = |fields: &[(&str, &str)]| {
        for (name, text) in fields {
            agent.step("type", name, text).says("Typed");
        }
    };

    agent
        .open(&format!("{}/catalogue/", shop.host))
        .says("Stoneware mug");
    agent
        .click("Add to cart")
        .says("has been added to your cart");
    agent.click("Checkout now").says("Who are you?");
    fill(&[("My email address is", "ada@example.org")]);
    agent.click("Continue").says("Shipping address");
    fill(&[
        ("First name", "Ada"),
        ("Last name", "Heron"),
        ("First line of address", "1 Pond Lane"),
        ("City", "Bath"),
        ("Post/Zip-code", "BA1 1AA"),
    ]);
    agent
        .step("select", "Country", "United Kingdom")
        .says("Chose");
    agent.click("Continue").says("Enter payment details");
    agent.click("Continue").says("Preview order");
    assert!(client.questions.lock().unwrap().is_empty());

    agent.click("Place order").fails(STOPPED).lacks(DOUBTED);
    agent.step("press", "Place order", "Enter").fails(STOPPED);
    assert_eq!(shop.orders(), 0);
}
