//! Sheets, folders and long texts, read without a picture.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::screen::App;
use crate::support::{Process, Reply, wait_until};

const ON: &str = "computer.on = true";

/// Ends LibreOffice, whose starter leaves the real program running.
struct Calc<'a> {
    app: &'a App,
    window: String,
    _starter: Process,
}

impl<'a> Calc<'a> {
    fn open(app: &'a App, rows: &str) -> Self {
        let file = app.home.folder().join("beds.csv");
        fs::write(&file, rows).unwrap();
        let settings = Path::new(app.screen.variable("HOME")).join(".config/libreoffice/4/user");
        fs::create_dir_all(&settings).unwrap();
        let no_tip = r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Office.Common/Misc">
            <prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item></oor:items>"#;
        fs::write(settings.join("registrymodifications.xcu"), no_tip).unwrap();
        let arguments = [
            "--nologo",
            "--norestore",
            "--infilter=CSV:44,34,76",
            file.to_str().unwrap(),
        ];
        let starter = app.screen.start("soffice", &arguments);
        let window = app.screen.focus("beds.csv");
        app.screen.xdotool(&format!(
            "windowmove {window} 0 0 windowsize {window} 1400 800"
        ));
        app.outline_with("active cell A1");
        Self {
            app,
            window,
            _starter: starter,
        }
    }
}

impl Drop for Calc<'_> {
    fn drop(&mut self) {
        self.app
            .screen
            .xdotool(&format!("windowkill {}", self.window));
    }
}

fn read(app: &App, arguments: serde_json::Value) -> Reply {
    app.agent.call("computer_look", arguments)
}

#[test]
fn a_sheet_of_fifty_rows_is_read_exactly_in_two_calls() {
    let app = App::new(ON);
    app.allow_computer();
    let row = |number: u32| match number % 7 {
        0 => format!("Bed {number},,{}", number * 13),
        _ => format!("Bed {number},Grünkohl {},-{number}.5", number * number),
    };
    let rows = Vec::from_iter((1..=50).map(row)).join("\n");
    let _calc = Calc::open(&app, &rows);

    let outline = read(&app, json!({"picture": false}))
        .says("A2: Bed 2 | Grünkohl 4 | -2.5")
        .holds("A7: Bed 7 | | 91");
    assert_eq!(outline.text.matches("menu \"File\"").count(), 1);
    assert!(outline.text.find("A2: ") < outline.text.find("menu \"File\""));
    let sheet = outline.number("table");
    read(&app, json!({"ref": sheet}))
        .says("has 50 lines")
        .holds(&rows.replace(',', "\t"));
    read(&app, json!({"ref": sheet, "find": "BED 48"}))
        .says("Line 48: Bed 48\t")
        .lacks("Bed 47");
}

#[test]
fn a_budget_with_a_chart_takes_few_words() {
    let app = App::new(ON);
    app.allow_computer();
    let _calc = Calc::open(&app, "Item\n");
    let outline = read(&app, json!({"picture": false}));
    let budget = "Item\tCost\nRent\t900\nFood\t320\nBus\t45\nTotal\t=SUM(B2:B4)\n";
    let typed = app
        .act(json!([{"action": "type", "text": budget}]))
        .says("A5: Total | 1265");
    let menu = app.act(json!([
        {"action": "press", "text": "Control+Home"},
        {"action": "press", "text": "Shift+ArrowDown", "amount": 3},
        {"action": "press", "text": "Shift+ArrowRight"},
        {"action": "click", "ref": outline.number("menu \"Insert")},
    ]));
    app.act(json!([{"action": "click", "ref": menu.number("menuitem \"Chart")}]))
        .says("Clicked");
    let wizard = app.outline_with("button \"Finish\"");
    let finished = app.act(json!([{"action": "click", "ref": wizard.number("button \"Finish")}]));
    app.outline_with("document \"Chart\"");
    // A slow machine shows the wizard only at a later look, so that look is counted for the click.
    let replies = [outline, typed, menu, wizard, finished];
    let lengths = replies.map(|reply| reply.text.chars().count());
    assert!(lengths.iter().sum::<usize>() < 6_450, "{lengths:?}");
}

#[test]
fn a_file_is_renamed_and_moved_in_thunars_icon_view() {
    let app = App::new(ON);
    app.allow_computer();
    let folder = app.home.folder().join("shed");
    fs::create_dir_all(folder.join("archive")).unwrap();
    for name in ["leeks.txt", "peas.txt"] {
        fs::write(folder.join(name), name).unwrap();
    }
    let _thunar = app.screen.start("thunar", &[folder.to_str().unwrap()]);
    app.screen.focus("shed");
    app.outline_with("2 files");
    let press = |key| json!({"action": "press", "text": key});
    let typing = |text| json!({"action": "type", "text": text});

    // This view tells nothing of its icons. Typing a name selects one, and the status bar says which.
    app.act(json!([typing("peas"), press("Escape")]))
        .says("Typed");
    app.outline_with("\"peas.txt\" ");
    app.act(json!([press("F2")])).says("Pressed F2");
    app.outline_with("= \"peas.txt\"");
    app.act(json!([typing("beans"), press("Enter")]))
        .says("The field holds them");
    app.outline_with("\"beans.txt\"  |");
    app.act(json!([press("Control+x"), typing("archive\n")]))
        .says("Typed");
    app.outline_with("archive - Thunar");
    app.act(json!([press("Control+v")])).says("Pressed");
    wait_until("the file has moved", || !folder.join("beans.txt").exists());
    assert_eq!(
        fs::read_to_string(folder.join("archive/beans.txt")).unwrap(),
        "peas.txt"
    );

    app.act(json!([press("Alt+ArrowUp"), press("Control+2")]))
        .says("Pressed");
    app.outline_with("row \"leeks.txt\"")
        .holds("row \"archive\"");
}

#[test]
fn a_long_text_is_read_in_parts_with_its_tabs_and_without_its_secrets() {
    let app = App::new(ON);
    app.allow_computer();
    let file = app.home.folder().join("log.txt");
    let lines = Vec::from_iter((1..=600).map(|number| format!("Day {number}\tsowed row {number}")));
    fs::write(&file, lines.join("\n") + "\nCard 4242 4242 4242 4242").unwrap();
    let _editor = app
        .screen
        .start("mousepad", &["--disable-server", file.to_str().unwrap()]);
    app.screen.focus("log.txt");
    let text = app.outline_with("its ref reads all").number("textbox");
    read(&app, json!({"ref": text}))
        .says("Part 1 of 2")
        .holds(&lines[..250].join("\n"));
    read(&app, json!({"ref": text, "part": 2}))
        .says(&lines[599])
        .holds("Card [hidden]");
    read(&app, json!({"ref": text, "part": 3})).fails("the last is 2");
}
