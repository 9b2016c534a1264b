use super::*;

/// Builds a PDF of one page. Its fonts are `F`, the typewriter's `T`, and `U`, which cannot be
/// decoded.
fn pdf(content: &str, fields: &[&str]) -> Result<Opened, Error> {
    let references: String = (0..fields.len())
        .map(|index| format!("{} 0 R ", index + 5))
        .collect();
    let fonts = "/F<</Subtype/Type1/BaseFont/Helvetica>>/T<</Subtype/Type1/BaseFont/Courier>>\
        /U<</Subtype/Type0/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2>>]>>";
    let mut objects = vec![
        format!("<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[{references}]>>>>"),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".into(),
        format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R\
             /Resources<</Font<<{fonts}>>>>/Annots[{references}]>>"
        ),
        format!(
            "<</Length {}>>\nstream\n{content}\nendstream",
            content.len()
        ),
    ];
    objects.extend(
        fields
            .iter()
            .map(|field| format!("<</Subtype/Widget{field}>>")),
    );

    let size = objects.len() + 1;
    let mut body = String::from("%PDF-1.4\n");
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (index, object) in objects.iter().enumerate() {
        table += &format!("{:010} 00000 n \n", body.len());
        body += &format!("{} 0 obj\n{object}\nendobj\n", index + 1);
    }
    let end = format!(
        "trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n",
        body.len()
    );
    served(body + &table + &end, "")
}

fn show(font: &str, x: usize, y: usize, text: &str) -> String {
    format!("BT /{font} 10 Tf {x} {y} Td ({text}) Tj ET\n")
}

fn lines(opened: &Opened) -> Vec<&str> {
    match &opened.content {
        Content::Text(text) => text.trim().lines().map(str::trim).collect(),
        other => panic!("not text: {other:?}"),
    }
}

fn table(font: &str) -> Opened {
    let rows = [
        ["River", "Adults", "Cubs"],
        ["Wend", "", "2"],
        ["Lode", "5", "3"],
        ["Ouse", "4", "1"],
    ];
    let mut content = String::new();
    for (row, cells) in rows.iter().enumerate() {
        for (column, text) in cells.iter().enumerate() {
            content += &show(font, 60 + column * 60, 700 - row * 14, text);
        }
    }
    pdf(&content, &[]).unwrap()
}

#[test]
fn answers_stand_beside_their_labels() {
    let labels =
        show("F", 60, 700, "Plot:") + &show("F", 80, 680, "Shed") + &show("F", 60, 660, "Soil");
    let fields = [
        "/FT/Tx/T(plot)/V(Forty-two)/Rect[160 695 360 715]",
        "/FT/Btn/T(shed)/V/Yes/AS/Yes/Rect[60 678 72 690]",
        "/FT/Ch/T(soil)/V(c)/Opt[[(c)(Clay)]]/Rect[160 655 360 672]",
        "/FT/Tx/T(pin)/Ff 8192/V(1234)/F 2/Rect[0 0 9 9]",
    ];
    assert_eq!(
        lines(&pdf(&labels, &fields).unwrap()),
        [
            "[Page 1]",
            "Plot: [plot: Forty-two]",
            "[shed: ☒] Shed",
            "Soil [soil: Clay]",
            "",
            "[Other answers in the form]",
            "[pin: a password, which is not shown]",
        ]
    );
}

#[test]
fn an_empty_cell_shifts_no_value() {
    assert_eq!(
        lines(&table("F"))[1..4],
        [
            "| River | Adults | Cubs |",
            "| --- | --- | --- |",
            "| Wend |  | 2 |"
        ]
    );
    assert_eq!(
        lines(&table("T"))[1..3],
        ["River     Adults    Cubs", "Wend                2"]
    );
}

#[test]
fn an_exponent_does_not_run_into_its_base() {
    let content = "BT /F 10 Tf 60 700 Td (10) Tj /F 6 Tf 4 Ts (6) Tj /F 10 Tf 0 Ts ( litres) Tj ET";
    assert_eq!(lines(&pdf(content, &[]).unwrap())[1], "10^6 litres");
}

#[test]
fn text_that_cannot_be_decoded_is_said_to_be() {
    let unknown = show("U", 60, 680, "\\000\\044\\000\\045");
    assert_eq!(pdf(&unknown, &[]), Err(Error::Undecodable));
    assert_eq!(pdf("", &[]), Err(Error::Scanned(1)));

    let opened = pdf(&(show("F", 60, 700, "Otters") + &unknown), &[]).unwrap();
    assert_eq!(lines(&opened), ["[Page 1]", "Otters", "[?]"]);
    assert_eq!(
        opened.remarks,
        ["Some text on page 1 could not be decoded, and [?] stands for it."]
    );
}
