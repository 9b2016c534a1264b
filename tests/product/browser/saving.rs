//! Tables as rows, and results as files.

use std::fs;

use serde_json::{Value, json};

use super::{Visit, visit, visit_pages};
use crate::support::Reply;

fn save_table(visit: &Visit, file: &str) -> Reply {
    visit.call("browser_look", json!({"view": "table", "save": file}))
}

fn saved(visit: &Visit, file: &str) -> String {
    let text = fs::read_to_string(visit.home.folder().join(file)).unwrap();
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

#[test]
fn further_pages_add_their_rows_and_no_cell_becomes_a_formula() {
    let table = |rows: &str| format!("<meta charset=utf-8><table><tr><th>Who<th>Sum{rows}</table>");
    let (visit, _) = visit_pages(&[
        (
            "/",
            &table("<tr><td>Reed, Sons<td>-12.50<tr><td>=cmd()<td>+44 20"),
        ),
        (
            "/2",
            &table("<tr><td>Åsa<td>4242 4242 4242 4242<tr><td>@home<td>-2+3"),
        ),
    ]);
    save_table(&visit, "out/sums.csv").says("Saved 2 new rows");
    save_table(&visit, "out/sums.csv").says("Saved 0 new rows");
    visit.go("/2");
    save_table(&visit, "out/sums.csv").says("which now has 4");
    assert_eq!(
        saved(&visit, "out/sums.csv"),
        "Who,Sum\n\"Reed, Sons\",-12.50\n'=cmd(),'+44 20\nÅsa,[hidden]\n'@home,'-2+3\n"
    );
    save_table(&visit, "sums.JSON").says("Saved 2");
    let rows: Value = serde_json::from_str(&saved(&visit, "sums.JSON")).unwrap();
    assert_eq!(rows[1], json!({"Who": "@home", "Sum": "-2+3"}));
}

#[test]
fn like_cards_are_rows() {
    let card = |n| {
        format!(
            "<div class=card><h3><a href=/p{n}>Mug {n}</a></h3><p class=price>${n}.00</p></div>"
        )
    };
    let (visit, _) = visit(&format!(
        "<nav><a href=/a>A</a><a href=/b>B</a><a href=/c>C</a></nav><main>{}</main>",
        String::from_iter((1..=5).map(card))
    ));
    let rows = visit
        .call("browser_look", json!({"view": "table"}))
        .says("5 rows");
    let line = rows
        .text
        .lines()
        .find(|line| line.contains("Mug 4"))
        .unwrap();
    assert!(line.contains("$4.00") && line.contains("/p4"), "{line}");
}

#[test]
fn a_result_is_saved_only_where_it_harms_nothing() {
    let (visit, _) = visit("<h1>Receipt</h1><p>Card 4242 4242 4242 4242, order 7712");
    let folder = visit.home.folder();
    let shoot = |file: &str| visit.call("browser_screenshot", json!({"save": file}));
    shoot("page.png").says("page.png");
    shoot("page.png").says("page.png");
    assert_eq!(image::open(folder.join("page.png")).unwrap().width(), 1280);
    shoot("page.pdf").says("page.pdf");
    let pdf = fs::read(folder.join("page.pdf")).unwrap();
    assert!(pdf.starts_with(b"%PDF"));
    visit
        .call("browser_look", json!({"view": "text", "save": "page.txt"}))
        .says("Saved")
        .lacks("7712");
    visit
        .call(
            "web_read",
            json!({"url": visit.site.url("/"), "save": "page.md"}),
        )
        .says("Saved");
    for file in ["page.txt", "page.md"] {
        assert!(
            saved(&visit, file).contains("Card [hidden], order 7712"),
            "{file}"
        );
    }

    fs::write(folder.join("mine.png"), "mine").unwrap();
    shoot("mine.png").fails("mine.png");
    assert_eq!(saved(&visit, "mine.png"), "mine");
    shoot("../outside.png").fails("folder");
    shoot("run.sh").fails("png");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.parent().unwrap(), folder.join("up")).unwrap();
        shoot("up/outside.png").fails("link");
    }
    assert!(!folder.with_file_name("outside.png").exists());
}

/// It draws only the rows below its headings, and draws them lower than they belong as it scrolls.
const DRIFTING_GRID: &str = "<meta charset=utf-8><div role=grid id=grid style='height: 300px; overflow: auto'>\
    <div role=row style='position: sticky; top: 0; height: 50px'>\
    <span role=columnheader>Seed ▼</span> <span role=columnheader>Sown</span></div>\
    <div id=rows style='height: 6100px; box-sizing: border-box'></div></div><script>\
    grid.onscroll = () => {\
      const first = Math.min(190, Math.ceil(grid.scrollTop / 30));\
      rows.style.paddingTop = first * 30 + (first % 3) * 29 + 'px';\
      rows.innerHTML = [...Array(10).keys()].map(n => first + n).map(n => `<div role=row style='height: 30px'>\
        <span role=gridcell>Seed ${n}</span> <span role=gridcell aria-checked=${n % 2 == 0}></span></div>`).join('');\
    };\
    grid.scrollTop = 900; grid.onscroll()</script>";

#[test]
fn a_grid_whose_rows_drift_gives_each_row_once_and_in_order() {
    let (visit, _) = visit(DRIFTING_GRID);
    save_table(&visit, "seeds.csv").says("Saved 200 new rows");
    let row = |n| {
        format!(
            "Seed {n},{}\n",
            if n % 2 == 0 { "checked" } else { "unchecked" }
        )
    };
    assert_eq!(
        saved(&visit, "seeds.csv"),
        format!("Seed,Sown\n{}", String::from_iter((0..200).map(row)))
    );
}
