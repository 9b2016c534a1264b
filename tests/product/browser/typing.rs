//! Text goes into fields exactly, and is read back and shown with its white space.
//! The real editors are tried in `apps::editors`.

use serde_json::json;

use super::visit;

const CODE: &str = "def total(n):\n    if n:\n\n\treturn \"a  b\"";

/// An editor of no known make, with a hidden field. It indents typed lines, and not pasted ones.
const INDENTING_EDITOR: &str = r#"<div style="position:relative;height:90px">
    <textarea id=field aria-label=Source style="position:absolute;width:1px;height:18px;padding:0;border:0"></textarea>
    <pre id=view style="margin:0;height:100%"></pre></div><script>
    field.onpaste = event => { view.textContent += event.clipboardData.getData('text/plain'); return false };
    field.addEventListener('beforeinput', event => { event.preventDefault();
      view.textContent += (event.data ?? '').replaceAll('\n', '\n  ') })</script>"#;

#[test]
fn a_line_end_is_never_a_key() {
    let (visit, _) = visit(
        "<body onkeydown=\"event.key == 'Enter' && say('Sent')\"><textarea aria-label=Message></textarea>\
         <div contenteditable aria-label=Cell style=white-space:pre></div><div contenteditable aria-label=Note style=white-space:pre-wrap><p>Old</div>\
         <input aria-label=Subject>",
    );
    for field in ["Message", "Cell", "Note"] {
        visit
            .step("type", field, CODE)
            .says(&format!("textbox \"{field}\"."))
            .holds(&format!("4 lines:)\n{CODE}\n(end of text)"))
            .lacks("Sent");
    }
    visit
        .step("type", "Subject", "One\ntwo")
        .says("with spaces for the line ends")
        .holds("= \"One two\"")
        .lacks("Sent");
}

#[test]
fn an_editor_gets_a_paste_and_the_reply_says_what_could_be_read_back() {
    let (visit, _) = visit(&format!(
        r#"{INDENTING_EDITOR}
        <div style=height:60px><textarea aria-label=Painted style=width:1px;padding:0;border:0 oninput="value = ''"></textarea><canvas height=20></canvas></div>
        <input aria-label=Fleeting oninput="this.remove()">
        <div contenteditable aria-label=Shouting onpaste="innerText = 'one\nTWO'; return false"></div>
        <div class=cm-editor><div class=cm-content contenteditable aria-label=Tidy onpaste="kept = 'if a:\n  b'; return false">.</div></div>
        <button onclick="say('Saved')">Save</button>
        <script>kept = ''; document.querySelector('.cm-content').cmView = {{view: {{state: {{doc: {{toString: () => kept}}}}}}}}</script>"#
    ));
    visit
        .step("type", "Source", CODE)
        .says("textbox \"Source\".")
        .holds(CODE);
    visit
        .step("type", "Painted", CODE)
        .says("could not be read back");
    visit
        .step("type", "Fleeting", "x")
        .says("before the text could be read back");
    visit
        .step("type", "Shouting", "one\ntwo")
        .says("the page changed the text, first in line 2");
    let steps = json!([
        {"action": "type", "name": "Tidy", "text": "if a:\n    b"},
        {"action": "click", "name": "Save"},
    ]);
    visit
        .act(steps)
        .fails("took the text but changed it, first in line 2")
        .lacks("Saved");
}

#[test]
fn a_mask_that_lays_itself_out_after_the_focus_gets_every_digit() {
    let (visit, _) = visit(
        r#"<input aria-label=Phone id=phone><input aria-label=Fax id=fax onclick=""><script>
        for (const field of [phone, fax]) {
          let digits = '';
          const draw = () => {
            const rest = [...digits];
            field.value = '(___) ___-____'.replace(/_/g, () => rest.shift() ?? '_');
            const next = (field.value + '_').indexOf('_');
            field.setSelectionRange(next, next);
          };
          field.onfocus = () => setTimeout(() => { digits = ''; draw() }, 150);
          field.onkeypress = event => { digits += event.key; draw(); return false };
        }</script>"#,
    );
    for field in ["Phone", "Fax"] {
        visit
            .step("type", field, "5550123456")
            .says("it holds \"(555) 012-3456\"");
    }
}

#[test]
fn code_and_values_keep_their_white_space_and_quotation_marks() {
    let (_, first) = visit(&format!(
        r#"<div style=display:flex><pre>{CODE}</pre><button>Copy</button></div>
        <table><tr><td>7<td><code style=white-space:pre><b>    </b>x  = 1</code></table>
        <input aria-label=Command value='  echo "hi"'><pre>5555          5555          5555          4444</pre>"#
    ));
    first
        .says(&format!("{CODE}\n"))
        .holds("    x  = 1")
        .holds(r#"= "  echo "hi"""#)
        .lacks("5555");
}

#[test]
fn all_of_a_long_text_can_be_read_and_searched_but_no_secret_in_it() {
    let rows: Vec<_> = (1..=300).map(|row| format!("  row {row}")).collect();
    let (visit, first) = visit(&format!(
        "<textarea aria-label=Notes>{}\nCard 4242 4242 4242 4242</textarea>\
         <textarea aria-label='Private key'>heron\nquilt</textarea>",
        rows.join("\n")
    ));
    first
        .says("301 lines:)\n  row 1\n")
        .holds("(the text view has all of the text)")
        .holds("\"Private key\" (filled)")
        .lacks("row 300")
        .lacks("quilt");

    let find = |words: &str| visit.call("browser_look", json!({"find": words}));
    visit
        .call("browser_look", json!({"view": "text"}))
        .says(&rows.join("\n"))
        .lacks("4242")
        .lacks("quilt");
    find("ROW 300").says("line 300:   row 300");
    find("quil").says("Nothing that the page shows matches");
    find("4242").says("Nothing that the page shows matches");

    // What was entered is no sign that the page has taken it.
    let wait = json!({"action": "wait", "text": "row 300", "amount": 0.1});
    assert!(visit.act(wait).is_error);
}
