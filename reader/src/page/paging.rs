//! Finds where a thread or a list goes on, so that its first page does not pass for all of it.

use dom_query::{Document as Dom, NodeRef};
use url::Url;

use crate::markup::{attribute, elements_where};

const NAMES: [&str; 5] = ["paginat", "pager", "paging", "pagenav", "page-nav"];
const CURRENT: &str = "[aria-current], .active, .current, [class*=current], strong, b";

pub fn next_page(page: &Dom, base: &Url) -> Option<Url> {
    let pagers = elements_where(page, |tag, element| {
        let is_named = |name| {
            let value = attribute(element, name).to_ascii_lowercase();
            NAMES.iter().any(|name| value.contains(name))
        };
        matches!(tag, "nav" | "ul" | "div") && (is_named("class") || is_named("aria-label"))
    });
    let address = pagers.iter().find_map(next_link)?.attr("href")?;
    let next = base.join(&address).ok()?;
    (!address.starts_with('#') && next.scheme().starts_with("http")).then_some(next)
}

/// The link with the number after the current one.
fn next_link<'a>(pager: &NodeRef<'a>) -> Option<NodeRef<'a>> {
    let number_in = |node: &NodeRef<'_>| node.text().trim().parse::<u32>().ok();
    let parts = || pager.descendants_it().filter(NodeRef::is_element).take(200);
    let mut numbered = parts().filter_map(|part| Some((part, number_in(&part)?)));
    let (_, current) = numbered.find(|(part, _)| part.is(CURRENT))?;
    parts().find(|part| part.has_name("a") && number_in(part) == current.checked_add(1))
}
