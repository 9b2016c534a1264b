//! The person drives a page in the real window.

use serde_json::json;

use super::screen::{App, has_colour};
use crate::support::{Site, pause, until, wait_until};

const GREEN: [u8; 3] = [0, 255, 0];
const MAGENTA: [u8; 3] = [255, 0, 255];
const GREY: [u8; 3] = [128; 3];
/// Each change of a field is reported as a request for its value.
const START: &str = "<body style=margin:0;background:gray onchange=\"fetch('/' + encodeURIComponent(event.target.value))\">\
    <style>.green { background: #0f0; width: 300px; height: 90px; border: 0; appearance: none; display: block }</style>";

struct Driving {
    app: App,
    site: Site,
    /// A point near the top left corner of the page's green element.
    green: (u32, u32),
}

impl Driving {
    fn on(page: &str) -> Self {
        let site = Site::of(&[
            ("/", &format!("{START}{page}")),
            ("/next", "<body style=background:#f0f>"),
        ]);
        let app = App::new(&site.allowed());
        app.agent.open(&site.url("/"));
        app.agent
            .call("browser_handover", json!({"reason": "Choose."}));
        app.press_main_button();
        wait_until("the person drives", || app.agent.look().is_error);
        // While the person only watches, the page is further to the right.
        let green = until("the page fills the window", || {
            app.screen.patch(GREEN).filter(|(x, _)| *x < 400)
        });
        // A click straight after taking over would count as half of a double click.
        pause(600);
        Self { app, site, green }
    }

    fn keys(&self, keys: &str) {
        self.app.screen.xdotool(&format!("key --delay 100 {keys}"));
    }

    /// Whether the screen has this colour just below the green element, and this far to the right.
    fn shows_below(&self, right: u32, colour: [u8; 3]) -> bool {
        let (x, y) = self.green;
        has_colour(&self.app.screen.picture(), (x + right, y + 80), colour, 6)
    }

    /// Waits until something of Errand's lies on the grey page there, or no longer does.
    #[track_caller]
    fn shows_popup(&self, right: u32, is_shown: bool) {
        wait_until("the pop-up comes or goes", || {
            self.shows_below(right, GREY) != is_shown
        });
        // The focus moves into it a frame later.
        pause(1_000);
    }

    #[track_caller]
    fn reports(&self, path: &str) {
        wait_until(path, || !self.site.requests(path).is_empty());
    }

    #[track_caller]
    fn copies(&self, words: &str) {
        let arguments = ["-o", "-selection", "clipboard"];
        wait_until(words, || {
            self.app
                .screen
                .text_output("xclip", &arguments)
                .contains(words)
        });
    }
}

#[test]
fn a_dropdown_opens_at_its_field_and_takes_clicks_and_keys() {
    let driving = Driving::on(
        "<select class=green><option>oak<option>elm<option disabled>ash<option>yew<option>birch</select>",
    );
    let (screen, (x, y)) = (&driving.app.screen, driving.green);
    screen.click((x, y));
    driving.shows_popup(60, true);
    screen.click((x + 60, y + 108));
    driving.reports("/elm");

    for (keys, chosen) in [("Down Return", "/yew"), ("b i Return", "/birch")] {
        driving.shows_popup(60, false);
        driving.keys("space");
        driving.shows_popup(60, true);
        driving.keys(keys);
        driving.reports(chosen);
    }
    driving.shows_popup(60, false);
    screen.click((x, y));
    driving.shows_popup(60, true);
    driving.keys("Escape");
    driving.shows_popup(60, false);

    driving.keys("ctrl+l sleep 2 key Tab Tab Tab Return");
    driving.app.wait().says("pressed Done");
}

#[test]
fn a_date_a_colour_and_a_slider_are_set() {
    let driving = Driving::on(
        "<input type=date class=green value=2027-03-28 max=2027-04-03 onclick=showPicker() onblur=fetch('/left')>\
         <input type=color style=position:absolute;top:0;left:400px;width:200px;height:90px>\
         <input type=range style=position:absolute;top:0;left:700px;width:200px;height:90px>",
    );
    let (screen, (x, y)) = (&driving.app.screen, driving.green);
    screen.click((x, y));
    driving.shows_popup(60, true);
    // The row below runs into April. Its Sunday is past the last day, so Saturday is the nearest.
    driving.keys("Down Return");
    driving.reports("/2027-04-03");
    assert!(driving.site.requests("/left").is_empty());

    driving.shows_popup(60, false);
    screen.click((x + 330, y + 20));
    driving.shows_popup(330, true);
    driving.keys("ctrl+a f 8 0 Return");
    driving.reports("/%23ff8800");

    driving.shows_popup(330, false);
    screen.xdotool(&format!("mousemove {} {y} sleep 0.5 mousedown 1 sleep 0.5 mousemove_relative 200 150 sleep 0.5 mouseup 1", x + 560, y = y + 20));
    driving.reports("/100");
}

#[test]
fn the_right_click_menu_copies_a_link_and_goes_back_and_forward() {
    let driving = Driving::on("<a class=green href=/next></a>");
    let (screen, (x, y)) = (&driving.app.screen, driving.green);
    let right_click =
        |down: u32| screen.xdotool(&format!("mousemove {x} {} sleep 0.2 click 3", y + down));
    right_click(40);
    driving.shows_popup(60, true);
    driving.keys("c Return");
    driving.copies("/next");

    driving.shows_popup(60, false);
    screen.click((x, y));
    for (shown, item) in [(MAGENTA, "b"), (GREY, "f")] {
        wait_until("the page shows", || driving.shows_below(60, shown));
        right_click(70);
        wait_until("the menu shows", || !driving.shows_below(60, shown));
        driving.keys(&format!("{item} Return"));
    }
    wait_until("the next page shows again", || {
        driving.shows_below(60, MAGENTA)
    });
}

#[test]
fn the_person_copies_and_answers_a_pop_up() {
    let driving = Driving::on(
        "<button class=green onclick=\"fetch('/' + prompt('Your name?'))\"></button><p>Copy me",
    );
    driving.app.screen.click((900, 500));
    driving.keys("ctrl+a ctrl+c");
    driving.copies("Copy me");

    driving.app.screen.click(driving.green);
    driving.app.wait_for_a_focused_field();
    driving.app.screen.fill_in(&["Wren"]);
    driving.keys("Return");
    driving.reports("/Wren");
}

#[test]
fn an_abandoned_address_gives_way_and_a_small_window_gets_a_small_page() {
    let driving = Driving::on(
        "<div class=green></div><script>onkeydown = ({key}) => fetch('/' + key);\
         onresize = () => fetch(innerWidth < 800 ? '/small' : '/usual')</script>",
    );
    driving.keys("ctrl+l sleep 2 key x Escape sleep 2 key y");
    driving.reports("/y");
    // If the letter were still there, this would not be the page's address.
    driving.keys("ctrl+l sleep 2 key End n e x t Return");
    driving.reports("/next");
    wait_until("the next page shows", || driving.shows_below(60, MAGENTA));
    driving.keys("alt+Left");
    wait_until("the first page shows", || driving.shows_below(60, GREY));

    let window = driving.app.screen.focus("^Errand$");
    driving
        .app
        .screen
        .xdotool(&format!("windowsize {window} 660 560"));
    driving.reports("/small");
    driving.keys("ctrl+l sleep 2 key Tab Tab Tab Return");
    driving.reports("/usual");
}
