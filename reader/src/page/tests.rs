use super::*;

const PROSE: &str = "<p>The otter came back to the river in spring, and the people of the valley, who had \
                     not seen one for forty years, went out along both banks to count them.</p>";
const ARTICLE: &str = "<title>Otters return</title><meta property=og:type content=article>";

fn read_as(html: &str, wanted: Wanted) -> Document {
    let url = "https://river.example/notes/".parse().unwrap();
    read(html, &url, wanted, &|_| Vec::new()).unwrap()
}

fn markdown(html: &str) -> String {
    read_as(html, Wanted::default()).content
}

/// Puts a site's menu and footer around the markup.
fn framed(head: &str, main: &str) -> String {
    let links = repeated(12, "<li><a href=/section/@>Section @</a>");
    format!(
        "{head}<header><nav><ul>{links}</ul></nav></header>{main}\
         <footer><ul>{links}</ul><p>Imprint. All rights reserved.</footer>"
    )
}

fn article(amid: &str, after: &str) -> String {
    let prose = PROSE.repeat(4);
    framed(
        ARTICLE,
        &format!("<article><h1>Otters return</h1>{prose}{amid}{prose}</article>{after}"),
    )
}

/// The template once for each number from 1, which stands in place of `@`.
fn repeated(count: usize, template: &str) -> String {
    (1..=count)
        .map(|number| template.replace('@', &number.to_string()))
        .collect()
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[test]
fn what_stands_amid_an_article_stays_as_it_reads() {
    let katex = "<p>So <span class=katex><span class=katex-mathml style='position:absolute;clip:rect(1px,1px,1px,1px)'>\
                 <math><msup><mi>x</mi><mn>2</mn></msup></math></span><span aria-hidden=true>x2</span></span> grows.";
    let numbered =
        "<table><tr><td class=linenos><pre>1\n2</pre><td><pre>one()\ntwo()</pre></table>";
    let diff = "<table><tr><td data-line=1><td><span data-marker=' '></span><td class=code>if a:\
                <tr><td>2<td><span data-marker=-></span><td class=code><code>    b(1)\n</code>\
                <tr><td>2<td>+<td class=code>    b(2)</table>";
    let roles = "<div role=table><div role=row><b role=columnheader>Bird</b><b role=columnheader>Seen</b></div>\
                 <div role=row><span role=cell>Heron</span><span role=cell>4</span></div></div>";
    for (markup, expected) in [
        (
            "<div class=code-toolbar><pre>otters --count</pre></div>",
            "```\notters --count\n```",
        ),
        (
            "<div class=toolbar><div><pre>ls</pre></div></div>",
            "```\nls\n```",
        ),
        (
            "<p><a href=/vote>The council voted to close the bridge.</a>",
            "[The council voted to close the bridge.]",
        ),
        (
            "<table><tr><th>Book<th class=col-author>Author<tr><td>Otters<td class=author>Reed</table>",
            "| Otters | Reed |",
        ),
        (
            "<p>Now <span style='text-decoration:line-through'>£70</span> £55.",
            "Now ~~£70~~ £55.",
        ),
        (
            "<p>Now <span class=old-price>£70</span> £55.",
            "Now ~~£70~~ £55.",
        ),
        (
            "<style>.c3{vertical-align:super}</style><p>It is 10<span class=c3>6</span>.",
            "10⁶",
        ),
        (
            "<ul><li><i class='fa fa-times'></i>Boats<li><i class='fa fa-check'></i>Rods</ul>",
            "- ✗ Boats\n- ✓ Rods",
        ),
        (
            "<div><span>Size</span><span>10</span><span>kg</span></div>",
            "Size 10 kg",
        ),
        (
            "<h3><button>Is it safe?</button></h3><div><p>It is safe in every season.</div>",
            "### Is it safe?",
        ),
        ("<h2><span id=Share>Share</span></h2>", "## Share"),
        (
            "<p class='star-rating Four'><i></i> from our readers",
            "Stars: 4. from",
        ),
        (diff, "```\n if a:\n-    b(1)\n+    b(2)\n```"),
        (katex, "So x² grows."),
        (numbered, "them.\n\n```\none()\ntwo()\n```"),
        (roles, "| Bird | Seen |\n| --- | --- |\n| Heron | 4 |"),
    ] {
        let text = markdown(&article(markup, ""));
        assert_holds(&text, expected);
        assert!(
            !text.contains("Section 1") && !text.contains("Imprint"),
            "{text}"
        );
    }
}

#[test]
fn a_cell_has_the_words_behind_its_icon() {
    for (icon, words) in [
        ("<svg aria-label=Included><path/></svg>", "Included"),
        ("<svg><title>Not included</title></svg>", "Not included"),
        ("<span title=Soon><svg></svg></span>", "Soon"),
        ("<i class='bi bi-x-circle'></i>", "✗"),
        ("<span class=material-icons>check</span>", "✓"),
        ("<img src=/yes.png alt=Yes>", "Yes"),
        ("<svg></svg><span class=sr-only>No</span>", "No"),
        ("<input type=checkbox checked disabled>", "[x]"),
        ("<svg><path/></svg>", "(icon)"),
    ] {
        let table = format!("<table><tr><th>Plan<th>Boats<tr><th>Basic<td>{icon}</table>");
        let text = read_as(&article(&table, ""), Format::Text.into()).content;
        assert_holds(&text, &format!("Basic\t{words}\n"));
    }
}

#[test]
fn every_post_keeps_its_author_however_the_forum_names_them() {
    let text =
        "I had the same trouble with pump @, and a new seal from the maker cured it within a day.";
    for post in [
        format!(
            "<div class=post><div class=profile><a class=username href=/u/@>Member@x</a><p>Posts: 12</div><div class=body>{text}</div></div>"
        ),
        format!(
            "<article><header><a href=/u/@>Member@x</a> <time>3 May 2025</time></header><div><p>{text}</div></article>"
        ),
        format!("<div class=k1><div class=k2>Member@x</div><div class=k3>{text}</div></div>"),
        format!("<table class=t><tr><td><b>Member@x</b><td><p>{text}<pre>log @</pre></table>"),
    ] {
        let thread = format!("<h1>Leaking pump</h1><div>{}</div>", repeated(14, &post));
        let read = markdown(&framed("<title>Leaking pump</title>", &thread));
        for number in 1..=14 {
            assert_holds(&read, &format!("Member{number}x"));
            assert_holds(&read, &format!("pump {number},"));
        }
    }
}

#[test]
fn a_list_keeps_every_entry_with_its_price() {
    for entry in [
        "<li class=product-card><a href=/p/@><img src=/@.jpg><h3>Rod model @x</h3></a><ul><li class=was><s>£99</s><li class=now>£@.50</ul><button>Add to basket</button>",
        "<div class=c><a href=/p/@>Rod model @x</a><div>£@.50</div></div>",
        "<li><a href=/p/@>Rod model @x</a> £@.50",
    ] {
        let list = format!(
            "<main><h1>Rods</h1>{PROSE}<ul>{}</ul></main>",
            repeated(60, entry)
        );
        let read = markdown(&framed("<title>Rods</title>", &list));
        for number in 1..=60 {
            assert_holds(&read, &format!("Rod model {number}x"));
            assert_holds(&read, &format!("£{number}.50"));
        }
    }
}

#[test]
fn a_product_has_its_price_and_details_from_its_structured_data() {
    let data = r#"<script type=application/ld+json>{"@graph": [{"@type": "Product", "name": "Pump",
        "brand": {"name": "Reed <b>"}, "weight": {"value": 2, "unitText": "kg"},
        "offers": [{"price": "49.00", "priceCurrency": "EUR", "availability": "https://schema.org/OutOfStock"}]}]}</script>"#;
    assert_holds(
        &markdown(&framed(data, &format!("<main><h1>Pump</h1>{PROSE}</main>"))),
        "structured data:\n\n- Price: 49.00 EUR, out of stock\n- Brand: Reed \\<b>\n- Weight: 2 kg",
    );
}

#[test]
fn comments_that_are_left_out_are_counted_and_can_be_had() {
    let comment = "<li class=comment><b>Reader @</b><p>Reply @: we saw the same on our stretch, at dusk.</li>";
    let page = article(
        "",
        &format!("<ul id=comments>{}</ul>", repeated(30, comment)),
    );
    let first = read_as(&page, Wanted::default());
    assert!(!first.content.contains("Reply"));
    assert_holds(&first.left_out.unwrap(), "Left out: 30 comments");

    let whole = read_as(
        &page,
        Wanted {
            whole: true,
            ..Wanted::default()
        },
    );
    assert_holds(&whole.content, "Reply 30");
    assert_holds(&whole.content, "Imprint");
    assert_eq!(whole.left_out, None);
    assert_eq!(read_as(&article("", ""), Wanted::default()).left_out, None);
}

#[test]
fn a_manual_keeps_its_sections_its_closed_tabs_and_its_code() {
    let prose = PROSE.repeat(5);
    let text = markdown(&format!(
        "<script src=tabs.js></script><main>{prose}\
         <section id=cookies><h2 id=session-cookies>Session cookies</h2>{prose}\
         <div role=tabpanel hidden><pre>a<br>| id  | b |</pre></div></section></main>\
         <div id=cookie-banner>Accept all</div><p hidden>Unseen"
    ));
    assert_holds(&text, "## Session cookies");
    assert_holds(&text, "a\n| id  | b |");
    assert!(
        !text.contains("Accept") && !text.contains("Unseen"),
        "{text}"
    );
}

#[test]
fn a_page_needs_its_scripts_when_its_main_part_is_empty_and_noscript_has_nothing() {
    let script = "<script src=app.js></script>";
    let needs_scripts = |main: &str| {
        let footer = format!("<footer>{}</footer>", PROSE.repeat(20));
        read_as(
            &framed(script, &format!("{main}{footer}")),
            Wanted::default(),
        )
        .needs_scripts
    };
    assert!(needs_scripts("<main>Loading…</main>"));
    assert!(needs_scripts(&format!(
        "<div id=app></div>{PROSE}<noscript>Switch scripts on.</noscript>"
    )));
    assert!(!needs_scripts(&format!("<main>{PROSE}</main>")));

    let fallback = format!(
        "{script}<div id=app></div><noscript>{}</noscript>",
        PROSE.repeat(3)
    );
    let read = read_as(&fallback, Wanted::default());
    assert_holds(&read.content, "forty years");
    assert!(!read.needs_scripts);
}

#[test]
fn only_a_page_with_next_to_nothing_of_its_own_forwards() {
    let forwards_to = |refresh: &str, body: &str| {
        let page = format!("<meta http-equiv=Refresh content=\"{refresh}\">{body}");
        read_as(&page, Wanted::default())
            .forwards_to
            .map(String::from)
    };
    for refresh in ["0; url=new", "0;URL='new'", " 3 , url = new ", "0; new"] {
        assert_eq!(
            forwards_to(refresh, "Moved").unwrap(),
            "https://river.example/notes/new"
        );
    }
    assert_eq!(forwards_to("0; url=new", &PROSE.repeat(5)), None);
    assert_eq!(forwards_to("600; url=new", "Scores"), None);
    assert_eq!(forwards_to("5; url=/notes/", "Scores"), None);
}

#[test]
fn links_and_pictures_are_listed_once_each() {
    let page = "<nav><a href=/a><img src=logo.png></a><a href=/a>Home</a><a href=#top>Top</a></nav>\
                <a href=b><img data-src=o.jpg alt='An otter'></a>";
    assert_eq!(
        read_as(page, Format::Links.into()).content,
        "Home → https://river.example/a\nAn otter → https://river.example/notes/b"
    );
    assert_eq!(
        read_as(page, Format::Images.into()).content,
        "https://river.example/notes/logo.png\nAn otter → https://river.example/notes/o.jpg"
    );
}

#[test]
fn a_list_that_goes_on_says_where() {
    let pager = "<ul class=pagination><li><a href=?page=1>1</a><li class=active><a>2</a>\
                 <li><a href=?page=3>3</a></ul>";
    assert_eq!(
        read_as(&article("", pager), Wanted::default()).remarks,
        ["It goes on at https://river.example/notes/?page=3"]
    );
    let last = "<nav aria-label=Pagination><a href=?page=1>1</a><b>2</b></nav>";
    assert!(
        read_as(&article("", last), Wanted::default())
            .remarks
            .is_empty()
    );
}

#[test]
fn a_shops_offers_stay_beside_longer_prose_and_its_small_print_goes() {
    let offer =
        "<div class=c><img src=@.jpg><div><a href=/@>Rod @x</a></div><div>£@.50</div></div>";
    let page = format!(
        "<title>Rods</title><h1>Rods</h1><div>{}</div><div>{}</div><div id=cookie-notice>{}</div>",
        repeated(9, offer),
        PROSE.repeat(40),
        PROSE.replace("otter", "partner").repeat(80)
    );
    let text = markdown(&page);
    assert_holds(&text, "[Rod 9x]");
    assert_holds(&text, "£9.50");
    assert!(!text.contains("partner"), "{text}");
}
