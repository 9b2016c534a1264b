//! Small questions about markup that finding the content and writing it both ask.

use dom_query::{Document as Dom, Element, NodeData, NodeRef};

/// Whether an element with this tag starts a line of its own.
pub fn is_block(tag: &str) -> bool {
    heading_level(tag).is_some()
        || matches!(
            tag,
            "address"
                | "article"
                | "aside"
                | "blockquote"
                | "body"
                | "caption"
                | "center"
                | "dd"
                | "details"
                | "div"
                | "dl"
                | "dt"
                | "fieldset"
                | "figcaption"
                | "figure"
                | "footer"
                | "form"
                | "header"
                | "hgroup"
                | "hr"
                | "legend"
                | "li"
                | "main"
                | "menu"
                | "nav"
                | "ol"
                | "p"
                | "pre"
                | "section"
                | "summary"
                | "table"
                | "tr"
                | "ul"
        )
}

pub fn heading_level(tag: &str) -> Option<usize> {
    match tag.as_bytes() {
        [b'h', digit @ b'1'..=b'6'] => Some(usize::from(digit - b'0')),
        _ => None,
    }
}

/// How many characters of text it has, with each run of white space counted as one.
pub fn length_of(node: &NodeRef<'_>) -> usize {
    node.normalized_char_count()
}

/// Whether it has more than this many bytes of text. It stops counting there, so it can be asked of
/// every element of a large page.
pub fn is_longer_than(node: &NodeRef<'_>, bytes: usize) -> bool {
    let mut length = 0;
    node.descendants_it().any(|inner| {
        length += with_text(&inner, |text| text.trim().len()).unwrap_or_default();
        length > bytes
    })
}

/// Calls `read` with a text node's text, without copying it. Other nodes give `None`.
pub fn with_text<T>(node: &NodeRef<'_>, read: impl FnOnce(&str) -> T) -> Option<T> {
    node.query(|node| match &node.data {
        NodeData::Text { contents } => Some(read(contents)),
        _ => None,
    })?
}

/// A table's own rows, without those of the tables inside it.
pub fn rows_of<'a>(table: &NodeRef<'a>) -> Vec<NodeRef<'a>> {
    outermost(table, |tag| tag == "tr")
}

pub fn cells_of<'a>(row: &NodeRef<'a>) -> Vec<NodeRef<'a>> {
    outermost(row, |tag| matches!(tag, "td" | "th"))
}

/// A table that is built of `div` elements with roles may have wrappers around its rows and cells.
fn outermost<'a>(parent: &NodeRef<'a>, is_wanted: fn(&str) -> bool) -> Vec<NodeRef<'a>> {
    let mut found = Vec::new();
    for child in parent.children_it(false) {
        match child.node_name().as_deref() {
            Some(tag) if is_wanted(tag) => found.push(child),
            Some("table") | None => {}
            Some(_) => found.extend(outermost(&child, is_wanted)),
        }
    }
    found
}

/// The elements that pass a test. It is several times as quick as a selector with many parts.
pub fn elements_where<'a>(
    page: &'a Dom,
    is_wanted: impl Fn(&str, &Element) -> bool,
) -> Vec<NodeRef<'a>> {
    let passes = |node: &NodeRef<'_>| {
        node.element_ref()
            .is_some_and(|element| is_wanted(&element.name.local, &element))
    };
    page.root().descendants_it().filter(passes).collect()
}

/// An element's attribute, or an empty text.
pub fn attribute<'a>(element: &'a Element, name: &str) -> &'a str {
    let found = element
        .attrs
        .iter()
        .find(|attribute| &*attribute.name.local == name);
    found.map_or("", |attribute| &attribute.value)
}
