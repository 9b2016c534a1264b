//! An agent or a shell saves a routine and runs it.

use std::fs;

use errand::hub::Choice;
use serde_json::json;

use super::{FORM, Garden};
use crate::support::{Agent, Client, Home, Inside, Reply};

fn agent_at(garden: &Garden) -> (Home, Agent) {
    let home = Home::new(&garden.site.allowed());
    let agent = home.agent(Client::default());
    (home, agent)
}

fn sown(garden: &Garden) -> (Home, Agent) {
    let (home, agent) = agent_at(garden);
    for (tool, arguments) in garden.sowing() {
        agent.call(tool, arguments).says("");
    }
    (home, agent)
}

fn save(agent: &Agent, inputs: &[&str]) -> Reply {
    agent.call(
        "routine",
        json!({"action": "save", "name": "sow", "inputs": inputs}),
    )
}

fn run(agent: &Agent, inputs: &[&str]) -> Reply {
    loop {
        let reply = agent.call(
            "routine",
            json!({"action": "run", "name": " Sow", "inputs": inputs}),
        );
        if !reply.text.contains("is still running") {
            return reply;
        }
    }
}

#[test]
fn a_routine_keeps_what_succeeded_and_runs_with_new_inputs_after_a_restart() {
    let garden = Garden::with(FORM);
    let (home, agent) = agent_at(&garden);
    let form = agent.open(&garden.site.url("/"));
    agent.look();
    agent.click("No such thing").fails("Nothing");
    agent.call("browser_look", json!({"find": "Seed"}));
    agent.act(
        json!({"action": "type", "ref": form.number("textbox"), "text": "leeks", "enter": true}),
    );
    agent.call("browser_screenshot", json!({}));
    agent.call("browser_look", json!({"view": "text"}));
    agent.call("browser_look", json!({"view": "text", "save": "note.txt"}));
    save(&agent, &["seed=peas"]).fails("No step has \"peas\"");
    let saved = save(&agent, &["seed=leeks"]).says("with 5 steps");
    let steps = "2. Type “{seed}” into textbox “Seed”\n3. Press Enter\n4. Read the text of the page\n\
                 5. Read the text of the page, and save it as note.txt";
    saved.holds(steps);
    save(&agent, &[]).fails("No browser step");

    home.run(&["quit"]);
    garden.change_to(&format!(
        "<header><input aria-label=Search><button>Go</button></header><main>{FORM}</main>"
    ));
    let (succeeded, printed) = home.run(&["run", "SOW", "Seed=beans & {peas}"]);
    assert!(
        succeeded && printed.contains("Noted beans & {peas}"),
        "{printed}"
    );
    assert!(
        fs::read_to_string(home.folder().join("note (2).txt"))
            .unwrap()
            .contains("beans")
    );
    assert!(
        fs::read_to_string(home.folder().join("note.txt"))
            .unwrap()
            .contains("leeks")
    );
    assert_eq!(garden.noted().len(), 2);
}

#[test]
fn a_run_stops_where_it_would_have_to_guess_and_can_be_finished_by_hand() {
    let garden = Garden::with(FORM);
    let (_home, agent) = sown(&garden);
    garden.change_to(&FORM.replace("Note it", "Write it down"));
    let stopped = run(&agent, &["seed=kale"])
        .fails("stopped at step 4 of 4")
        .holds("The page has no button “Note it”");
    assert_eq!(garden.noted().len(), 1);

    agent
        .act(json!({"action": "click", "ref": stopped.number("button")}))
        .says("Noted kale");
    save(&agent, &[])
        .says("Replaced")
        .holds("Type “{seed}”")
        .holds("Write it down")
        .holds("seed=leeks");
    run(&agent, &["seed=chard"])
        .says("is done")
        .holds("Noted chard");
}

#[test]
fn a_run_stops_at_another_ending_and_repeats_nothing() {
    let garden = Garden::with(FORM);
    let (_home, agent) = sown(&garden);
    garden.change_to(&FORM.replace("/noted", "/login"));
    run(&agent, &[]).fails("where the recording ended at");
    assert_eq!(garden.site.requests("/login").len(), 1);

    garden.change_to(&FORM.replace(
        "<button>",
        "<button type=button onclick=\"fetch('/broken', {method: 'POST'})\">",
    ));
    run(&agent, &[]).fails("one of its requests failed");
    assert_eq!(garden.site.requests("/broken").len(), 1);
}

#[test]
fn a_target_is_known_by_its_row_and_its_section_and_not_by_its_count() {
    let page = |count: u32, beds: &[&str], section: &str| {
        let row = |bed| {
            format!(
                "<tr><td>{bed}<td>{count} days ago<td><button onclick=\"fetch('/noted', {{method: 'POST', body: '{bed}'}})\">Weed</button>"
            )
        };
        format!(
            "<a href=/ onclick='return false'>Beds {count}</a><table>{}</table>\
             <section><h2>{section}</h2><button>Close ({count})</button></section>",
            String::from_iter(beds.iter().map(row))
        )
    };
    let garden = Garden::with(&page(2, &["Leek", "Kale"], "Shed"));
    let (_home, agent) = agent_at(&garden);
    agent.open(&garden.site.url("/"));
    for name in ["Beds 2", "Weed in Kale", "Close"] {
        agent.click(name).says("Clicked");
    }
    save(&agent, &["bed=Kale"]).says("button “Weed” in “{bed}”");

    garden.change_to(&page(3, &["Kale", "Pea", "Leek"], "Shed"));
    run(&agent, &[]).says("is done");
    run(&agent, &["bed=Pea"]).says("is done");
    garden.change_to(&page(1, &["Kale"], "Account"));
    run(&agent, &[]).fails("The page has no button “Close (2)”");
    garden.change_to(&page(1, &["Leek"], "Shed"));
    run(&agent, &[]).fails("The page has no button “Weed” in “Kale”");
    assert_eq!(garden.noted(), ["Kale", "Kale", "Pea", "Kale"]);
}

#[test]
fn a_step_by_coordinates_is_named_as_fragile_and_a_bad_file_by_its_line() {
    let garden = Garden::with("<canvas width=600 height=400 onclick=\"fetch('/noted')\"></canvas>");
    let (home, agent) = agent_at(&garden);
    agent.open(&garden.site.url("/"));
    agent.call("browser_screenshot", json!({}));
    agent.act(json!({"action": "click", "x": 100, "y": 80}));
    save(&agent, &[]).says("Step 3 goes by coordinates, so it is fragile");
    run(&agent, &[]).says("is done");
    assert_eq!(garden.noted().len(), 2);

    fs::write(
        home.data().join("routines/sow.toml"),
        "version = 1\n\n[[step]]\ndo = 'open'\nurll = 'x'",
    )
    .unwrap();
    run(&agent, &[]).fails("sow.toml, line 5: unknown field `urll`");
}

#[test]
fn a_clients_user_is_asked_in_the_middle_of_a_run() {
    let garden = Garden::with(FORM);
    let (home, _recorder) = sown(&garden);
    home.write_settings("");
    run(&home.agent(Client::answering(false)), &[]).fails("stopped at step 1");
    let client = Client::answering(true);
    run(&home.agent(client.clone()), &["seed=peas"]).says("Noted peas");
    assert_eq!(client.questions.lock().unwrap().len(), 1);
}

#[test]
fn a_payment_waits_for_the_person_and_the_same_call_collects_the_run() {
    let garden = Garden::with(FORM);
    let inside = Inside::new(&garden.site.allowed());
    let session = inside.session("Agent");
    for (tool, arguments) in garden.sowing() {
        inside.call(session, tool, arguments).says("");
    }
    garden.change_to(&format!("<meta charset=utf-8><h1>Checkout</h1><p>Visa •••• 4242 will be charged.<p>Total: $12.00{FORM}"));
    let run = || inside.call(session, "routine", json!({"action": "run", "name": "sow"}));
    run().says("Waiting for the person:");
    inside
        .call(session, "browser_look", json!({}))
        .fails("is running in this browser");
    inside.press(&inside.ask(), Choice::No);
    run().fails("The person said no");
    assert_eq!(garden.noted().len(), 1);
}

#[test]
fn a_value_is_not_taken_out_of_the_name_of_its_own_field() {
    let garden = Garden::with(&FORM.replace("Seed", "Sow leeks or more"));
    let (_home, agent) = agent_at(&garden);
    agent.open(&garden.site.url("/"));
    agent
        .step("type", "Sow leeks or more", "leeks")
        .says("Typed");
    save(&agent, &["seed=leeks"]).says("Type “{seed}” into textbox “Sow leeks or more”");
}

#[test]
fn a_checkbox_ends_as_recorded_and_no_other_number_stands_in_for_an_input() {
    let page = |staff: &str, news: &str| {
        format!(
            "<a href=/#7>member-7</a><form method=post action=/noted><label><input type=checkbox name=staff {staff}>Staff</label>\
             <label><input type=checkbox name=news {news}>News</label><button>Save</button></form>"
        )
    };
    let garden = Garden::with(&page("", "checked"));
    let (home, agent) = agent_at(&garden);
    agent.open(&garden.site.url("/"));
    for name in ["member-7", "Staff", "News", "Save"] {
        agent.click(name).says("Clicked");
    }
    save(&agent, &["user=member-7"])
        .says("Check checkbox “Staff”")
        .holds("Uncheck checkbox “News”");
    for (staff, news) in [("checked", ""), ("", "checked")] {
        garden.change_to(&page(staff, news));
        run(&agent, &[]).says("is done");
    }
    assert_eq!(garden.noted(), ["staff=on"; 3]);

    run(&agent, &["user=member-8"]).fails("no link “member-8”");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = home
        .command(&["run", "sow", "nobody=1"])
        .stdout(writer)
        .status()
        .unwrap();
    assert_eq!(status.code(), Some(1));
    assert_eq!(garden.noted().len(), 3);
}
