use super::*;

/// Each relation is given as its id, its kind and its target.
fn relations(all: &[(&str, &str, &str)]) -> String {
    let one = |(id, kind, target): &(&str, &str, &str)| {
        let mode = if target.contains(':') { "External" } else { "" };
        format!(
            r#"<Relationship Id="{id}" Type="x/{kind}" Target="{target}" TargetMode="{mode}"/>"#
        )
    };
    element("Relationships", &all.iter().map(one).collect::<String>())
}

/// Each part is given as its id, its kind and its XML.
fn office(root: &str, inside: &str, parts: &[(&str, &str, String)]) -> Result<Opened, Error> {
    let top = relations(&[("a", "officeDocument", "/main.xml")]);
    let mut own: Vec<_> = parts
        .iter()
        .map(|(id, kind, _)| (*id, *kind, *id))
        .collect();
    own.push(("lodge", "hyperlink", "https://example.org/"));
    let own = relations(&own);
    let main = element(root, inside);
    let mut all = vec![
        ("_rels/.rels", &*top),
        ("main.xml", &main),
        ("_rels/main.xml.rels", &own),
    ];
    all.extend(parts.iter().map(|(id, _, text)| (*id, text.as_str())));
    open_zipped(&all)
}

fn run(properties: &str, text: &str) -> String {
    format!("<r><rPr>{properties}</rPr><t>{text}</t></r>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<p><pPr>{properties}</pPr>{}</p>", run("", text))
}

fn workbook(sheet: &str, strings: &str) -> Result<Opened, Error> {
    let styles = r#"<cellXfs><xf/><xf numFmtId="9"/><xf numFmtId="14"/></cellXfs>"#;
    let parts = [
        ("one", "worksheet", element("worksheet", sheet)),
        ("strings", "sharedStrings", element("sst", strings)),
        ("styles", "styles", element("styleSheet", styles)),
    ];
    let sheets = r#"<sheets><sheet name="A&amp;B" state="hidden" r:id="one"/></sheets>"#;
    office("workbook", sheets, &parts)
}

#[test]
fn word_keeps_the_meaning_of_runs() {
    let raised = r#"<vertAlign val="superscript"/>"#;
    let runs = [
        run("", "10"),
        run(raised, "1"),
        run(raised, "2"),
        run("<strike/>", "£70"),
        run(r#"<strike val="0"/>"#, " &lt;5 "),
        run(r#"<rFonts ascii="Symbol"/>"#, "m\u{F0B1}\u{F0B3}"),
        run("<vanish/>", "hidden"),
        format!("<del>{}</del><ins>{}</ins>", run("", "old"), run("", "new")),
        format!(
            r#"<hyperlink r:id="lodge">{}</hyperlink>"#,
            run("", "lodge")
        ),
        r#"<r><footnoteReference id="7"/><commentReference id="1"/></r>"#.into(),
    ];
    let note = format!(
        r#"<footnote id="7">{}</footnote>"#,
        paragraph("", "If wet.")
    );
    let notes = [("notes", "footnotes", element("footnotes", &note))];
    let opened = office("document", &element("p", &runs.concat()), &notes).unwrap();
    assert_eq!(
        markup(&opened),
        "<p>10<sup>12</sup><del>£70</del> &lt;5 μ±≥new<a href=\"https://example.org/\">lodge</a>\
         [note 1]</p><h2>Notes</h2><p>[note 1] If wet.</p>"
    );
    assert_remarks(
        &opened,
        &[Remark::Comments, Remark::TrackedChanges, Remark::HiddenText],
    );
}

#[test]
fn word_gives_a_field_by_its_result_and_a_text_box_once() {
    let text_box = format!(
        "<drawing><txbxContent>{}</txbxContent></drawing>",
        paragraph("", "Box")
    );
    let body = format!(
        r#"<p><r><fldChar fldCharType="begin"/><instrText>HYPERLINK "https://a.example/"</instrText>
        <fldChar fldCharType="separate"/><t>Here</t><fldChar fldCharType="end"/>
        <fldChar fldCharType="begin"><ffData><checkBox><checked/></checkBox></ffData></fldChar>
        <fldChar fldCharType="end"/>
        <AlternateContent><Choice>{text_box}</Choice><Fallback>{text_box}</Fallback>
        </AlternateContent></r></p>"#
    );
    assert_eq!(
        markup(&office("document", &body, &[]).unwrap()),
        r#"<p><a href="https://a.example/">Here</a>☒</p><p>Box</p>"#
    );
}

#[test]
fn word_lists_have_the_numbers_that_word_shows() {
    let numbering = r#"<abstractNum abstractNumId="0">
        <lvl ilvl="0"><start val="3"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
        <lvl ilvl="1"><start val="1"/><numFmt val="lowerRoman"/><lvlText val="%1(%2)"/></lvl>
        </abstractNum><num numId="1"><abstractNumId val="0"/></num>
        <num numId="2"><abstractNumId val="0"/>
        <lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>"#;
    let styles = r#"<style styleId="Kop"><name val="heading 2"/><basedOn val="Kop"/></style>"#;
    let item = |list, level, text| {
        paragraph(
            &format!(r#"<numPr><ilvl val="{level}"/><numId val="{list}"/></numPr>"#),
            text,
        )
    };
    let body = [
        item(1, 0, "a"),
        item(1, 1, "b"),
        item(1, 1, "c"),
        paragraph(r#"<pStyle val="Kop"/>"#, "Break"),
        item(1, 0, "d"),
        item(2, 0, "e"),
    ];
    let parts = [
        ("numbering", "numbering", element("numbering", numbering)),
        ("styles", "styles", element("styles", styles)),
    ];
    assert_eq!(
        markup(&office("document", &body.concat(), &parts).unwrap()),
        "<ol start=\"3\"><li>a<ul><li>3(i) b</li><li>3(ii) c</li></ul></li></ol><h2>Break</h2>\
         <ol start=\"4\"><li>d</li></ol><ol start=\"1\"><li>e</li></ol>"
    );
}

#[test]
fn word_tables_keep_merged_and_empty_cells() {
    let cell =
        |properties, text| format!("<tc><tcPr>{properties}</tcPr>{}</tc>", paragraph("", text));
    let rows = [
        [
            cell(r#"<vMerge val="restart"/>"#, "Wend"),
            cell("", "May"),
            cell("", ""),
        ]
        .concat(),
        [cell("<vMerge/>", ""), cell("", "June"), cell("", "3")].concat(),
        [cell(r#"<gridSpan val="2"/>"#, "Total"), cell("", "55")].concat(),
    ];
    let table = element("tbl", &rows.map(|row| element("tr", &row)).concat());
    assert_eq!(
        markup(&office("document", &table, &[]).unwrap()),
        "<table><tr><td rowspan=\"2\">Wend</td><td>May</td><td></td></tr>\
         <tr><td>June</td><td>3</td></tr><tr><td colspan=\"2\">Total</td><td>55</td></tr></table>"
    );
}

#[test]
fn an_equation_keeps_its_fraction_and_its_power() {
    let body = "<p><oMath><f><num><t>a+b</t></num>\
        <den><sSup><e><t>x</t></e><sup><t>2</t></sup></sSup></den></f></oMath></p>";
    let opened = office("document", body, &[]).unwrap();
    assert_eq!(markup(&opened), "<p>((a+b)/(x^2))</p>");
}

#[test]
fn a_sheet_keeps_its_formats_and_a_far_cell_costs_nothing() {
    let sheet = r#"<sheetData><row><c t="s"><v>0</v></c><c s="1"><v>0.07</v></c></row>
        <row><c r="B2" s="2"><v>47514</v></c></row>
        <row r="1048576"><c r="XFD1048576"><f>B1*2</f></c></row></sheetData>
        <mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="A1:XFD1048576"/></mergeCells>"#;
    let power = run("", "10") + &run(r#"<vertAlign val="superscript"/>"#, "6");
    let opened = workbook(sheet, &element("si", &power)).unwrap();
    assert_eq!(
        markup(&opened),
        "<h2>A&amp;B (hidden sheet)</h2><table>\
         <tr><td rowspan=\"2\">10<sup>6</sup></td><td>7%</td><td></td></tr>\
         <tr><td>2030-01-31</td><td></td></tr><tr><td></td><td></td><td>=B1*2</td></tr></table>"
    );
    assert_remarks(&opened, &[Remark::Formulas]);
}

#[test]
fn a_diagonal_of_cells_is_refused() {
    let letter = |number: usize| char::from(b'A' + (number % 26) as u8);
    let cell = |index: usize| {
        let column = String::from_iter([index / 676, index / 26, index].map(letter));
        format!(r#"<row><c r="{column}{}"><v>1</v></c></row>"#, index + 1)
    };
    let sheet = element("sheetData", &(0..2_000).map(cell).collect::<String>());
    assert_eq!(workbook(&sheet, ""), Err(Error::TooLarge(Limit::Cells)));
}

#[test]
fn an_old_workbook_is_read_and_says_what_it_lacks() {
    let opened = served(include_bytes!("counts.xls"), "").unwrap();
    let html = markup(&opened);
    assert!(
        html.contains("<td rowspan=\"2\">Wend</td><td>2030-01-31</td><td>0.07</td>"),
        "{html}"
    );
    assert!(html.contains("<h2>Old (hidden sheet)</h2>"), "{html}");
    assert_remarks(&opened, &[Remark::NumberFormats]);
}

#[test]
fn slides_come_in_the_order_of_the_show() {
    let slide = |role, paragraphs: &str| {
        let shape = format!(
            r#"<sp><nvSpPr><nvPr><ph type="{role}"/></nvPr></nvSpPr><txBody>{paragraphs}</txBody></sp>"#
        );
        element("sld", &element("cSld", &element("spTree", &shape)))
    };
    let step = |text| paragraph(r#"<buAutoNum type="alphaLcParenR" startAt="2"/>"#, text);
    let parts = [
        (
            "one",
            "slide",
            slide("body", &(step("Look") + &step("Count"))),
        ),
        ("two", "slide", slide("title", &paragraph("", "Otters"))),
    ];
    let list = r#"<sldIdLst><sldId id="1" r:id="two"/><sldId id="2" r:id="one"/></sldIdLst>"#;
    assert_eq!(
        markup(&office("presentation", list, &parts).unwrap()),
        "<h2>Slide 1: Otters</h2><h2>Slide 2</h2><ul><li>b) Look</li><li>c) Count</li></ul>"
    );
}

#[test]
fn nesting_is_read_up_to_its_limit() {
    let nested = |depth| {
        let text = paragraph("", "Deep");
        let body = "<tbl><tr><tc>".repeat(depth) + &text + &"</tc></tr></tbl>".repeat(depth);
        office("document", &body, &[])
    };
    assert!(markup(&nested(60).unwrap()).contains("Deep"));
    assert_eq!(nested(10_000), Err(Error::TooLarge(Limit::Depth)));
}
