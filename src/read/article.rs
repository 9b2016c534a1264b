//! Finds a page's main content. Readability finds an article's; manuals, threads and lists keep
//! their whole main part.

use dom_query::Document as Dom;
use dom_smoothie::{Config, Readability};

use super::{clutter, masking, plain_text, unseen};
use crate::guard::Secrets;

const MAIN: &str = "main, [role=main], #main-content, #content, #main";
const THREAD_POSTS: &str = "[itemprop=suggestedAnswer], [itemprop=acceptedAnswer], .answer, \
                            .post, .postbody, .topic-body, .message-body, \
                            .comment-tree .comment, .timeline-comment";
/// The programs that make manuals, forums and wikis.
const MANUAL_GENERATORS: [&str; 11] = [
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
/// Readability goes over a page many times, and a page with this many elements is a reference or a
/// list anyway.
const MOST_ELEMENTS: usize = 12_000;

/// On a page that calls itself an article, what Readability finds is taken from this length on.
const SHORT_ARTICLE: usize = 200;
/// On any page, what Readability finds is taken from this length on.
const LONG_ARTICLE: usize = 1_500;

#[derive(Default)]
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
    let Ok(readability) = Readability::with_document(page, None, Some(config)) else {
        return Found::default();
    };
    let metadata = readability.get_article_metadata(readability.parse_json_ld());

    unseen::remove(&readability.doc);
    clutter::remove_what_is_not_text(&readability.doc);
    // A secret's label may lie outside the main content, so the whole page is masked.
    masking::mask(&readability.doc, &Secrets::default());
    let content = if kind == Kind::Whole || readability.doc.select("*").length() > MOST_ELEMENTS {
        main_part(readability.doc)
    } else {
        article_or_main_part(readability, kind, &metadata.title)
    };
    Found {
        title: metadata.title,
        date: metadata.published_time,
        content,
    }
}

fn article_or_main_part(mut readability: Readability, kind: Kind, title: &str) -> Dom {
    let whole_page = readability.doc.clone();
    clutter::remove_around_article(&readability.doc);
    let Ok(article) = readability.parse() else {
        return main_part(whole_page);
    };
    let article = Dom::from(article.content);
    clutter::remove_from_article(&article, title);

    let length = text_length(&article);
    if length > LONG_ARTICLE || (kind == Kind::Article && length > SHORT_ARTICLE) {
        return article;
    }
    // On a list or a front page, Readability keeps one entry, which is a small share of the whole.
    let main = main_part(whole_page);
    if length * 4 > text_length(&main) {
        article
    } else {
        main
    }
}

fn text_length(content: &Dom) -> usize {
    plain_text::length(&content.select("body"))
}

fn kind_of(page: &Dom) -> Kind {
    let open_graph_type = meta_content(page, "meta[property='og:type']");
    let generator = meta_content(page, "meta[name=generator]");
    let structured_data = structured_data(page);
    let declares = |name: &str| {
        structured_data.contains(&format!("{name}\""))
            || structured_data.contains(&format!("schema.org/{name}"))
    };

    let is_thread = declares("QAPage") || declares("DiscussionForumPosting");
    let is_manual = MANUAL_GENERATORS
        .iter()
        .any(|name| generator.contains(name));
    let is_article = open_graph_type == "article" || declares("Article") || declares("BlogPosting");
    let is_product = open_graph_type.contains("product") || declares("Product");

    if is_thread || is_manual {
        Kind::Whole
    } else if is_article {
        Kind::Article
    } else if is_product || looks_like_a_manual(page) || looks_like_a_thread(page) {
        Kind::Whole
    } else {
        Kind::Unknown
    }
}

fn meta_content(page: &Dom, selector: &str) -> String {
    let content = page.select_single(selector).attr("content");
    content.unwrap_or_default().to_lowercase()
}

/// Returns the page's microdata types and its JSON-LD as one text, in which to look for
/// schema.org's names.
fn structured_data(page: &Dom) -> String {
    let mut data = String::new();
    for node in page.select("[itemtype]").nodes() {
        data += &node.attr("itemtype").unwrap_or_default();
    }
    data + &page.select("script[type='application/ld+json']").text()
}

fn looks_like_a_manual(page: &Dom) -> bool {
    page.select("pre").length() >= 3
}

fn looks_like_a_thread(page: &Dom) -> bool {
    let posts = page.select(THREAD_POSTS);
    let with_text = posts.iter().filter(|post| plain_text::length(post) > 40);
    with_text.count() >= 3
}

/// Returns what the page marks as its main part, or else its body, without navigation.
fn main_part(page: Dom) -> Dom {
    let body = page.select("body");
    let body_length = plain_text::length(&body);
    // An element with a fifth of the text or less is not the main part, whatever it is called.
    let candidates = page.select(MAIN);
    let marked = candidates
        .nodes()
        .iter()
        .find(|main| plain_text::length_of(main) * 5 > body_length);

    if let Some(main) = marked
        && let Some(body) = body.nodes().first()
        && main.id != body.id
    {
        main.remove_from_parent();
        body.remove_children();
        body.append_child(main);
    } else {
        page.select("header:not(article *), [role=banner]").remove();
    }
    clutter::remove_navigation(&page);
    page
}
