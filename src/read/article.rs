//! Finds a page's main content. Readability finds an article's; manuals, threads and lists keep their whole main part.

use dom_query::Document as Dom;
use dom_smoothie::{Config, Readability};

use super::{clutter, plain_text};

const MAIN: &str = "main, [role=main], #main-content, #content, #main";
const THREAD_POSTS: &str = "[itemprop=suggestedAnswer], [itemprop=acceptedAnswer], .answer, .post, .postbody, .topic-body, .message-body, .comment-tree .comment, .timeline-comment";
/// Readability goes over a page many times, and a page with this many elements is a reference or a list anyway.
const MOST_ELEMENTS: usize = 12_000;

pub struct Found {
    pub title: String,
    pub date: Option<String>,
    /// Its body holds the content.
    pub content: Dom,
}

#[derive(PartialEq)]
enum Kind {
    Article,
    /// A manual, a thread or a product, where every part of the main area counts.
    Whole,
    Unknown,
}

pub fn find(page: Dom) -> Found {
    let kind = kind_of(&page);
    let config = Config {
        disable_json_ld: true,
        classes_to_preserve: vec!["caption".into()],
        ..Config::default()
    };
    let Ok(mut readability) = Readability::with_document(page, None, Some(config)) else {
        return Found {
            title: String::new(),
            date: None,
            content: Dom::default(),
        };
    };
    let facts = readability.get_article_metadata(readability.parse_json_ld());
    let (title, date, page) = (facts.title, facts.published_time, &readability.doc);
    clutter::remove_unseen(page);
    if kind == Kind::Whole || page.select("*").length() > MOST_ELEMENTS {
        return Found {
            title,
            date,
            content: main_part(readability.doc),
        };
    }
    let whole = page.clone();
    clutter::remove_around_article(page);
    let article = readability
        .parse()
        .ok()
        .map(|article| Dom::from(article.content));
    let length = |content: &Dom| plain_text::length(&content.select("body"));
    let content = match article.inspect(|article| clutter::remove_from_article(article, &title)) {
        Some(article) if kind == Kind::Article && length(&article) > 200 => article,
        article => {
            // On a list or a front page, Readability keeps one entry.
            let main = main_part(whole);
            article
                .filter(|article| length(article) * 4 > length(&main) || length(article) > 1_500)
                .unwrap_or(main)
        }
    };
    Found {
        title,
        date,
        content,
    }
}

fn kind_of(page: &Dom) -> Kind {
    let meta = |selector: &str| {
        page.select_single(selector)
            .attr("content")
            .unwrap_or_default()
            .to_lowercase()
    };
    let (declared, generator) = (
        meta("meta[property='og:type']"),
        meta("meta[name=generator]"),
    );
    let types: String = page
        .select("[itemtype]")
        .nodes()
        .iter()
        .filter_map(|node| node.attr("itemtype"))
        .map(String::from)
        .collect();
    let types = types + &page.select("script[type='application/ld+json']").text();
    let says = |names: &[&str]| {
        names.iter().any(|name| {
            types.contains(&format!("{name}\"")) || types.contains(&format!("schema.org/{name}"))
        })
    };
    let tools = [
        "sphinx",
        "docutils",
        "rustdoc",
        "mkdocs",
        "docusaurus",
        "vitepress",
        "mdbook",
        "javadoc",
        "doxygen",
        "discourse",
        "mediawiki",
    ];
    if says(&["QAPage", "DiscussionForumPosting"])
        || tools.iter().any(|tool| generator.contains(tool))
    {
        Kind::Whole
    } else if declared == "article" || says(&["Article", "BlogPosting"]) {
        Kind::Article
    } else if declared.contains("product")
        || says(&["Product"])
        || page.select("pre").length() >= 3
        || page
            .select(THREAD_POSTS)
            .iter()
            .filter(|post| plain_text::length(post) > 40)
            .count()
            >= 3
    {
        Kind::Whole
    } else {
        Kind::Unknown
    }
}

/// What the page marks as its main part, or else its body, without navigation.
fn main_part(page: Dom) -> Dom {
    let body = page.select("body");
    let marked = page
        .select(MAIN)
        .nodes()
        .iter()
        .find(|main| plain_text::length_of(main) * 5 > plain_text::length(&body))
        .copied();
    if let Some((main, body)) = marked
        .zip(body.nodes().first())
        .filter(|(main, body)| main.id != body.id)
    {
        main.remove_from_parent();
        body.remove_children();
        body.append_child(&main);
    } else {
        page.select("header:not(article *), [role=banner]").remove();
    }
    clutter::remove_navigation(&page);
    page
}
