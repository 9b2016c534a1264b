//! What a page says about itself, outside its text.

use dom_query::Selection;
use dom_smoothie::Readability;
use url::Url;

use crate::content::Hints;
use crate::text::{day_of, squeeze};

const DATES: &str = "meta[property='article:published_time'], meta[itemprop=datePublished], \
                     meta[name=date], meta[name='dc.date' i], meta[name=citation_publication_date]";
#[rustfmt::skip]
const MANUAL_GENERATORS: [&str; 14] = [
    "asciidoctor", "docbook", "docusaurus", "docutils", "dokuwiki", "doxygen", "javadoc",
    "makeinfo", "mediawiki", "mkdocs", "rustdoc", "sphinx", "texi2any", "vitepress",
];
/// A page that refreshes later than this is meant to be read first.
const LATEST_REFRESH_SECONDS: f32 = 10.;

pub struct Metadata {
    pub hints: Hints,
    pub date: Option<String>,
    /// What its relative addresses start from.
    pub base: Url,
    pub shared_picture: Option<Url>,
    /// The address that the page moves on to by itself.
    pub refresh: Option<Url>,
    pub has_scripts: bool,
}

impl Metadata {
    pub fn of(readability: &Readability, url: &Url) -> Self {
        let page = &readability.doc;
        let found = readability.get_article_metadata(readability.parse_json_ld());
        // One pass finds these, and the many questions are then put to them alone.
        let tags = page.select("meta, link, base, script, time, [itemtype]");
        let declared_base = first_attribute(&tags, "base[href]", "href");
        let base = declared_base
            .and_then(|base| url.join(&base).ok())
            .unwrap_or_else(|| url.clone());
        let date = found
            .published_time
            .or_else(|| first_attribute(&tags, DATES, "content"))
            .or_else(|| first_attribute(&tags, "article time[datetime]", "datetime"));
        Self {
            hints: hints(&tags, squeeze(&found.title)),
            date: date.and_then(|date| day_of(&date)),
            shared_picture: shared_picture(&tags).and_then(|picture| base.join(&picture).ok()),
            refresh: refresh(&tags).and_then(|next| base.join(&next).ok()),
            has_scripts: tags.filter("script:not([type*=json])").exists(),
            base,
        }
    }
}

fn hints(tags: &Selection<'_>, title: String) -> Hints {
    let shared_as = first_attribute(tags, "meta[property='og:type']", "content");
    let shared_as = shared_as.unwrap_or_default().to_lowercase();
    let mut types = tags
        .filter("script[type='application/ld+json']")
        .text()
        .to_string();
    for name in tags.nodes().iter().filter_map(|node| node.attr("itemtype")) {
        types += &format!("{name}\"");
    }
    let generator = first_attribute(tags, "meta[name=generator i]", "content");
    let generator = generator.unwrap_or_default().to_lowercase();
    let declares = |name: &str| types.contains(&format!("{name}\""));
    Hints {
        title,
        is_article: shared_as == "article",
        is_story: declares("Article") || declares("BlogPosting"),
        is_product: shared_as.contains("product") || declares("\"Product") || declares("/Product"),
        is_manual: MANUAL_GENERATORS
            .iter()
            .any(|name| generator.contains(name)),
        is_thread: declares("QAPage") || declares("DiscussionForumPosting"),
    }
}

fn shared_picture(tags: &Selection<'_>) -> Option<String> {
    let in_meta = |name: &str| {
        let selector = format!("meta[property='{name}'], meta[name='{name}']");
        first_attribute(tags, &selector, "content")
    };
    in_meta("og:image:secure_url")
        .or_else(|| in_meta("og:image"))
        .or_else(|| in_meta("twitter:image"))
        .or_else(|| first_attribute(tags, "link[rel=image_src]", "href"))
}

/// Reads a value such as `0; URL='next.html'`. One in `noscript` leads to a page that asks for
/// scripts, and is passed over.
fn refresh(tags: &Selection<'_>) -> Option<String> {
    let value = first_attribute(
        tags,
        "meta[http-equiv=refresh i]:not(noscript *)",
        "content",
    )?;
    let (seconds, rest) = value.split_once([';', ',', ' '])?;
    let rest = rest.trim_start_matches([';', ',', ' ']);
    let address = match rest.split_once('=') {
        Some((name, address)) if name.trim().eq_ignore_ascii_case("url") => address,
        _ => rest,
    };
    let address = address.trim().trim_matches(['\'', '"']);
    let is_soon = seconds.parse::<f32>().ok()? <= LATEST_REFRESH_SECONDS;
    (is_soon && !address.is_empty()).then(|| address.into())
}

pub fn first_attribute(tags: &Selection<'_>, selector: &str, name: &str) -> Option<String> {
    let value = tags.filter(selector).attr(name)?;
    let value = value.trim();
    (!value.is_empty()).then(|| value.to_owned())
}
