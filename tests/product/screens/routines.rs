//! A routine's whole life in the window.

use serde_json::json;

use super::Window;
use crate::routines::{FORM, Garden};
use crate::support::Model;

#[test]
fn a_session_is_saved_run_scheduled_repaired_and_deleted() {
    let garden = Garden::with(FORM);
    let model = Model::new(json!([
        ["routine", {"action": "run", "name": "Sowing"}],
        ["browser_act", {"steps": [{"action": "click", "name": "Write it down"}]}],
        ["routine", {"action": "save", "name": "Sowing"}],
    ]));
    let mut window = Window::new(&(garden.site.allowed() + &model.settings("model")));
    let session = window.inside.session("Agent");
    for (tool, arguments) in garden.sowing().into_iter().take(2) {
        window.inside.call(session, tool, arguments).says("");
    }
    window.click("Session menu");
    window.click("Save as routine");
    window.shows("The routine begins with the first ticked step.");
    window.write("input 0", "seed=leeks");
    window.enter("routine name", "Sowing");
    window.shows_all(&["Type “{seed}” into textbox “Seed”", "Not scheduled"]);

    window.enter("when", "mon at 9");
    window.choose("Schedule it");
    window.shows("Runs every Monday at 9:00, next on Mon*");
    window.write("input seed", " and kale");
    window.click("Run");
    window.shows("The routine “Sowing” is done.");
    assert_eq!(garden.noted()[1], "seed=leeks+and+kale&bed=South");

    window.until("the run has ended", |window| {
        !window.inside.hub.routine_views()[0].is_running
    });
    garden.change_to(&FORM.replace("Note it", "Write it down"));
    window.click("Routines");
    window.click("Run");
    window.shows("The routine “Sowing” stopped at step 4*");
    window.click("Routines");
    window.click("The last run failed*");
    window.click("Repair");
    window.shows("“Removed: Click button “Note it”\nAdded: Click button “Write it down””");
    window.choose("Keep the changes");
    window.shows("“Sowing” has changed, and needs more*");
    window.choose("Pause it");

    window.click("Routines");
    window.click("The last run failed · Paused*");
    window.shows("Click button “Write it down”");
    window.click("Delete");
    window.click("Really delete");
    window.shows("No routines yet");
}
