use encoding_rs::{SHIFT_JIS, WINDOWS_1251};

use super::*;

fn open_document(styles: &str, body: &str) -> Result<Opened, Error> {
    let inside = element("automatic-styles", styles) + &element("body", body);
    let content = element("document-content", &inside);
    open_zipped(&[("META-INF/manifest.xml", ""), ("content.xml", &content)])
}

fn book(encryption: &str) -> Result<Opened, Error> {
    let package = r#"<package><title>Otters</title><date>2030-01-31</date>
        <item id="a" href="a.html"/><item id="b" href="b%20c.html"/><item id="c" href="a.html"/>
        <itemref idref="b"/><itemref idref="a"/><itemref idref="b"/><itemref idref="c"/>
        <itemref idref="lost"/></package>"#;
    let first = r##"<html><head><title/></head><p>10<a href="#n" epub:type="noteref">1</a></p>"##;
    open_zipped(&[
        (
            "META-INF/container.xml",
            r#"<rootfile full-path="in/book.opf"/>"#,
        ),
        ("META-INF/encryption.xml", encryption),
        ("in/book.opf", package),
        ("in/a.html", "<script>no()</script><p><del>Second&nbsp;one"),
        ("in/b c.html", first),
    ])
}

fn content(bytes: impl Into<Vec<u8>>, media_type: &str) -> Content {
    served(bytes, media_type).unwrap().content
}

#[test]
fn an_open_text_keeps_marks_numbers_and_notes() {
    let styles = r#"<style name="up"><text-properties text-position="super 58%"/></style>
        <list-style name="L"><level level="1" num-format="1" num-suffix="."/></list-style>"#;
    let body = r#"<text><tracked-changes><deletion><p>Old</p></deletion></tracked-changes>
        <list style-name="L"><list-item><p>One</p></list-item></list>
        <p>10<span style-name="up">6</span><note><note-citation>i</note-citation>
        <note-body><p>If wet.</p></note-body></note></p>
        <list style-name="L" continue-numbering="true"><list-item><p>Two</p></list-item></list>
        </text>"#;
    let opened = open_document(styles, body).unwrap();
    assert_eq!(
        markup(&opened),
        "<ol start=\"1\"><li>One</li></ol><p>10<sup>6</sup>[note 1]</p>\
         <ol start=\"2\"><li>Two</li></ol><h2>Notes</h2><p>[note 1] If wet.</p>"
    );
    assert_remarks(&opened, &[Remark::TrackedChanges]);
}

#[test]
fn lines_that_are_indented_by_hand_keep_their_indent() {
    let body = "<text><p>\n  if a:</p><p><s c='4'/>b()</p></text>";
    assert_eq!(
        markup(&open_document("", body).unwrap()),
        "<p> if a:</p><pre>    b()</pre>"
    );
}

#[test]
fn an_open_sheet_repeats_only_cells_with_content() {
    let sheet = |rest: &str| {
        let body = format!(
            r#"<spreadsheet><table name="A"><table-row>
            <table-cell number-columns-repeated="2"><p>7%</p></table-cell>
            <table-cell date-value="2030-02-01"><p>01/02/30</p></table-cell></table-row>
            <table-row number-rows-repeated="1048575">
            <table-cell number-columns-repeated="16384">{rest}</table-cell></table-row>
            </table></spreadsheet>"#
        );
        open_document("", &body)
    };
    assert_eq!(
        markup(&sheet("").unwrap()),
        "<h2>A</h2><table><tr><td>7%</td><td>7%</td><td>2030-02-01</td></tr></table>"
    );
    assert_eq!(sheet("<p>x</p>"), Err(Error::TooLarge(Limit::Cells)));
}

#[test]
fn a_book_gives_each_chapter_once_in_the_order_of_its_spine() {
    let opened = book(r#"<CipherReference URI="in/font.otf"/>"#).unwrap();
    assert_eq!(
        markup(&opened),
        "<div><p>10<a epub:type=\"noteref\">[note 1]</a></p></div>\
         <div><p><del>Second&nbsp;one</del></p></div>"
    );
    assert_eq!(opened.title.as_deref(), Some("Otters"));
    assert_eq!(opened.date.as_deref(), Some("2030-01-31"));
    assert_remarks(&opened, &[Remark::MissingChapters]);
    assert_eq!(
        book(r#"<CipherReference URI="in/a.html"/>"#),
        Err(Error::Locked)
    );
}

#[test]
fn a_feed_gives_each_entry_with_its_link_date_and_summary() {
    let rss = r#"<?xml version="1.0" encoding="windows-1251"?><rss version="2.0"><channel>
        <title>Выдры</title><item><title>5 &lt; 6</title><link>https://example.org/a</link>
        <pubDate>Thu, 31 Jan 2030 10:00:00 +0100</pubDate>
        <description><![CDATA[<p>Река <b>Wend</p>]]></description></item></channel></rss>"#;
    let opened = served(WINDOWS_1251.encode(rss).0, "text/xml").unwrap();
    assert_eq!(opened.title.as_deref(), Some("Выдры"));
    assert_eq!(
        markup(&opened),
        "<h2>5 &lt; 6</h2><p>2030-01-31 09:00 UTC · https://example.org/a</p>\
         <div><p>Река <b>Wend</b></p></div>"
    );

    let atom = r#"<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Cubs</title>
        <link rel="edit" href="https://example.org/edit"/><link href="https://example.org/b"/>
        <content type="html">&lt;p>Two&lt;/p></content></entry></feed>"#;
    assert_eq!(
        markup(&served(atom, "").unwrap()),
        "<h2>Cubs</h2><p>https://example.org/b</p><div><p>Two</p></div>"
    );
}

#[test]
fn the_bytes_decide_what_a_file_is() {
    let csv = "BMI;count\r\n21;4\r\n";
    assert_eq!(
        content(csv, "application/vnd.ms-excel"),
        Content::Text(csv.into())
    );
    let page = "<!-- hello -->\n<!DOCTYPE html>\n<p>Otters";
    assert_eq!(
        content(page, "binary/octet-stream"),
        Content::Page(page.into())
    );
    assert_eq!(content(page, "application/pdf"), Content::Page(page.into()));
    assert_eq!(content(page, "text/markdown"), Content::Text(page.into()));

    assert_eq!(content("a\0b", ""), Content::Text("a\0b".into()));

    // A photo may begin with a long description.
    let photo = [b"\xFF\xD8\xFF\xE1\0".as_slice(), &[b' '; 20_000]].concat();
    assert_eq!(
        content(photo.clone(), "text/plain"),
        Content::Picture(photo)
    );

    let unreadable = |what: &str| Err(Error::Unreadable(what.into()));
    assert_eq!(open_zipped(&[("a.txt", "a")]), unreadable("a zip archive"));
    assert_eq!(
        served(b"\x1F\x8B\x08\0\0\0\0\0", "text/csv"),
        unreadable("a file of type application/gzip")
    );
    assert!(matches!(
        served(b"PK\x03\x04 cut off", ""),
        Err(Error::Damaged(_))
    ));
}

#[test]
fn text_is_decoded_by_what_it_names_or_else_by_a_guess() {
    let japanese = "<p>川の見回りでは、両岸にあるカワウソの巣穴を数えています。";
    let bytes = SHIFT_JIS.encode(japanese).0;
    assert_eq!(content(bytes, "text/html"), Content::Page(japanese.into()));

    let named = "<!-- <meta charset=utf-8> --><meta charset='windows-1251'>я";
    let bytes = WINDOWS_1251.encode(named).0;
    assert_eq!(content(bytes, "text/html"), Content::Page(named.into()));

    let utf_16: Vec<u8> = "\u{FEFF}a\té"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(content(utf_16, ""), Content::Text("a\té".into()));

    let broken = served(b"\xEF\xBB\xBFa\xFFb", "text/plain").unwrap();
    assert_eq!(broken.content, Content::Text("a?b".into()));
    assert_eq!(broken.remarks.len(), 1);
}

#[test]
fn an_archive_is_not_unpacked_past_its_limit_or_its_stated_size() {
    let with_stated_size = |size: u32| {
        let mut bytes = zipped(&[("_rels/.rels", &" ".repeat(100_000))]);
        let entry = bytes.windows(4).rposition(|start| start == b"PK\x01\x02");
        bytes[entry.unwrap() + 24..][..4].copy_from_slice(&size.to_le_bytes());
        served(bytes, "")
    };
    assert_eq!(
        with_stated_size(2_000_000_000),
        Err(Error::TooLarge(Limit::Unpacked))
    );
    assert!(matches!(with_stated_size(10), Err(Error::Damaged(_))));
}

#[test]
fn an_office_file_with_a_password_is_said_to_be_locked() {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("EncryptedPackage").unwrap();
    assert_eq!(
        served(file.into_inner().into_inner(), ""),
        Err(Error::Locked)
    );
}
