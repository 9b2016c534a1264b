use dom_query::Document as Dom;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn written(html: &str, style: Style) -> String {
    write(&Dom::from(html).body().unwrap(), style)
}

fn markdown(html: &str) -> String {
    written(html, Style::Markdown)
}

#[test]
fn notation_reads_the_same_in_both_styles() {
    let power = "<math><msup><mi>x</mi><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msup></math>";
    let mixed = "<math><mn>1</mn><mfrac><mn>1</mn><mn>2</mn></mfrac></math>";
    let with_tex = "<math><semantics><mrow><msqrt><mi>a</mi><mo>+</mo><mi>b</mi></msqrt><mo>=</mo>\
                    <mfrac><mi>c</mi><mn>2</mn></mfrac></mrow><annotation>tex</annotation></semantics></math>";
    for (html, text) in [
        ("10<sup>6</sup> l of H<sub>2</sub>O", "10⁶ l of H₂O"),
        (
            "10<sup>−3</sup>, 2<sup>n</sup>, 2<sup>1.5</sup>",
            "10⁻³, 2^n, 2^1.5",
        ),
        (
            "Ca<sup>2+</sup>, the 2<sup>nd</sup>, Acme<sup>®</sup>",
            "Ca²⁺, the 2nd, Acme®",
        ),
        (
            "1990<sup><a>2</a></sup>, 1991<a><sup>3</sup></a>",
            "1990[2], 1991[3]",
        ),
        ("1990<sup><a>[2]</a></sup>", "1990[2]"),
        ("<s>£70 </s>£55", "~~£70~~ £55"),
        ("<del><p>One<p>Two</del>", "~~One~~\n\n~~Two~~"),
        (power, "x^(n+1)"),
        (mixed, "1(1/2)"),
        (with_tex, "√(a+b)=c/2"),
        (
            "<ol start=4><li>a<li value=9>b<li>c</ol>",
            "4. a\n9. b\n10. c",
        ),
        ("<ol type=I reversed><li>a<li>b</ol>", "II. a\nI. b"),
        (
            "<blockquote><p>Yes<p>Sure</blockquote>No",
            "> Yes\n>\n> Sure\n\nNo",
        ),
    ] {
        assert_eq!(written(html, Style::Text), text);
        assert_eq!(markdown(html), text);
    }
}

#[test]
fn markdown_has_the_structure_and_the_text_stays_text() {
    for (html, expected) in [
        ("<h2><b>A</b><br>b</h2><h3></h3>c", "## A b\n\nc"),
        (
            "<ul><li><p>a<ul><li>b</ul><li><li>c</ul>",
            "- a\n\n  - b\n- c",
        ),
        ("<b> a <b>b</b> </b>c", "**a b** c"),
        ("<b>Origin</b><b>: Peru</b>", "**Origin: Peru**"),
        (
            "<a href='/a b'><h3>Pump</h3><p>€49</p></a>",
            "### [Pump](/a%20b)\n\n€49",
        ),
        (
            "<p># 2*3*4 a_b ~~x~~ [a](b) &lt;b>",
            r"\# 2\*3\*4 a_b \~\~x\~\~ [a\](b) \<b>",
        ),
        ("<code>2<sup>31</sup> `a`</code>", "`` 2³¹ `a` ``"),
        (
            "<pre><code class=language-py>if a:\n\n  ```</code></pre>",
            "````py\nif a:\n\n  ```\n````",
        ),
        ("<pre><div>a</div><div>  b</div></pre>", "```\na\n  b\n```"),
    ] {
        assert_eq!(markdown(html), expected);
    }
}

#[test]
fn a_table_keeps_its_headings_its_spans_and_its_empty_cells() {
    let table = "<table><caption>Counts</caption>\
        <tr><td rowspan=2><th colspan=2>2024<tr><th>May<th>June\
        <tr><th rowspan=2>Wend<td><td>a|b<br>c<tr><td colspan=99>none</table>";
    assert_eq!(
        markdown(table),
        "Counts\n\n| | 2024 / May | 2024 / June |\n| --- | --- | --- |\n\
         | Wend | | a\\|b<br>c |\n| ↑ | none | ← |"
    );
    assert_eq!(
        written(table, Style::Text),
        "Counts\n\n\t2024 / May\t2024 / June\nWend\t\ta|b ⏎ c\n↑\tnone\t←"
    );
}

#[test]
fn a_row_of_values_is_never_made_the_headings() {
    let facts = "<table><tr><th colspan=2>Mill<tr><th>Opened<td>1815<tr><th>Closed<td></table>";
    assert_eq!(
        markdown(facts),
        "Mill\n\n| | |\n| --- | --- |\n| Opened | 1815 |\n| Closed | |"
    );
}

#[test]
fn the_text_of_an_odd_table_grows_in_step_with_it() {
    let wide_cell = |n: usize| {
        format!(
            "<tr><td>{}<td>x{}",
            "word ".repeat(n),
            "<tr><td>a<td>b".repeat(n)
        )
    };
    let ragged = |n: usize| format!("<tr>{}{}", "<td>a".repeat(n), "<tr><td>b".repeat(n));
    let spanning = |n: usize| {
        format!(
            "<tr>{}{}",
            "<td rowspan=0>a".repeat(n),
            "<tr><td>b".repeat(n)
        )
    };
    let tables: [&dyn Fn(usize) -> String; 3] = [&wide_cell, &ragged, &spanning];
    for rows in tables {
        let length = |n| markdown(&format!("<table>{}", rows(n))).len();
        assert!(length(2_000) < 11 * length(200));
    }
    assert!(
        markdown(&format!("<table>{}", spanning(200))).contains("may not be under its heading")
    );
}

/// Markup around a cell's word, and how it must read in text.
const INLINE: [(&str, &str); 7] = [
    ("@", "@"),
    ("<b>@</b>", "@"),
    ("<p> <a href=/x><i>@</i></a> </p>", "@"),
    ("<s>@</s>", "~~@~~"),
    ("@<sup>2</sup>", "@²"),
    ("<code>@</code><sub>0</sub>", "@₀"),
    ("", ""),
];

/// A table under the headings `h0`, `h1` and so on, and the column and text of each of its cells.
/// `cells` gives their spans, their markup, and whether they are headings of rows.
fn table_of(width: usize, cells: &[(usize, usize, usize, bool)]) -> (String, Vec<(usize, String)>) {
    let mut html = "<table><tr>".to_owned();
    html.extend((0..width).map(|column| format!("<th>h{column}")));
    let mut expected = Vec::new();
    let mut rows_taken = vec![0; width];
    let mut cells = cells.iter().enumerate().peekable();
    while cells.peek().is_some() {
        html += "<tr>";
        for column in 0..width {
            let is_free = rows_taken[column] == 0;
            let Some((number, &(across, down, inline, is_heading))) = cells.next_if(|_| is_free)
            else {
                continue;
            };
            let free = rows_taken[column..]
                .iter()
                .take_while(|rows| **rows == 0)
                .count();
            let across = across.min(free);
            rows_taken[column..column + across].fill(down);

            let word = format!("c{number}x");
            let (markup, text) = INLINE[inline];
            let tag = if is_heading { "th scope=row" } else { "td" };
            html += &format!(
                "<{tag} colspan={across} rowspan={down}>{}",
                markup.replace('@', &word)
            );
            if !text.is_empty() {
                expected.push((column, text.replace('@', &word)));
            }
        }
        for rows in &mut rows_taken {
            *rows = rows.saturating_sub(1);
        }
    }
    (html, expected)
}

/// The text of each cell, as a Markdown parser that knows nothing of this writer reads it.
fn parsed_rows(markdown: &str) -> Vec<Vec<String>> {
    use pulldown_cmark::{Event, Options, Parser, Tag};
    let mut rows: Vec<Vec<String>> = Vec::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::Start(Tag::TableCell) => rows.last_mut().unwrap().push(String::new()),
            Event::Text(text) | Event::Code(text) => {
                *rows.last_mut().unwrap().last_mut().unwrap() += &text;
            }
            _ => {}
        }
    }
    rows
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_cell_comes_out_once_under_its_own_heading(
        width in 2..7_usize,
        cells in prop::collection::vec((1..4_usize, 1..4_usize, 0..INLINE.len(), any::<bool>()), 1..30),
    ) {
        let (html, expected) = table_of(width, &cells);
        let text = written(&html, Style::Text);
        let in_text = text.lines().map(|line| line.split('\t').map(String::from).collect());
        for rows in [in_text.collect(), parsed_rows(&markdown(&html))] {
            for (column, text) in &expected {
                let places = rows.iter().flat_map(|row| row.iter().enumerate());
                let headings: Vec<_> = places.filter(|(_, cell)| *cell == text).map(|(place, _)| &rows[0][place]).collect();
                let heading = format!("h{column}");
                prop_assert_eq!(headings, [&heading], "{} in {:?}", text, rows);
            }
        }
    }
}
