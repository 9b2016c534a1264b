//! A reply in the real window, selected with the mouse.

use serde_json::json;

use super::screen::App;
use crate::support::{Model, pause, until, wait_until};

const REPLY: &str = "Order **A-1042/7** is *late*, see https://shop.example/a.\n\n\
    > It ships ~~today~~ on Monday[^1].\n\n\
    - [x] Paid\n- [ ] Packed\n\n\
    | Seed | Price |\n|---|--:|\n| Grünkohlsamenmischung | 4.50 |\n\n\
    ```sh\nerrand run invoices month=2026-11 folder=/srv/garden/club/accounts/invoices/incoming/november --json | jq .data.files\n```\n\n\
    So $a*b_1 = c*d_2$.\n\n[^1]: The last word.";

#[test]
fn text_is_selected_across_a_replys_blocks_and_copied() {
    let model = Model::new(json!([REPLY]));
    let app = App::new(&model.settings("model"));
    let window = app.screen.focus("^Errand$");
    pause(2_000);
    app.screen.xdotool("key ctrl+n sleep 3 type Where?");
    pause(2_000);
    app.screen.xdotool("key Return");
    wait_until("the model is asked", || {
        !model.site.requests("/v1/chat/completions").is_empty()
    });

    // The drag starts beside the person's message, and ends below the reply.
    let drag = format!(
        "mousemove --window {window} 360 95 sleep 0.5 mousedown 1 sleep 0.5 mousemove --window {window} 1000 620 sleep 0.5 mouseup 1 sleep 0.5 key ctrl+c sleep 0.5"
    );
    let copied = until("the reply is copied", || {
        app.screen.xdotool(&drag);
        let copied = app.screen.text_output(
            "timeout",
            &["3", "xclip", "-out", "-selection", "clipboard"],
        );
        copied.ends_with("The last word.").then_some(copied)
    });
    let file = format!("{}/reply.png", env!("CARGO_TARGET_TMPDIR"));
    app.screen.output("import", &["-window", "root", &file]);
    let expected = "Where?\nOrder A-1042/7 is late, see https://shop.example/a.\nIt ships today on Monday¹.\n- [x] Paid\n- [ ] Packed\n\
                    Seed\tPrice\nGrünkohlsamenmischung\t4.50\nerrand run";
    assert!(copied.starts_with(expected), "{copied}");
}
