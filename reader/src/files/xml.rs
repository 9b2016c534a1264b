//! Reads XML by local names, since each office format has several sets of namespaces.

use std::str::FromStr;

pub use roxmltree::Node;
use roxmltree::{Document, ParsingOptions};

use super::{Error, Limit};

/// The tree is shallow enough to be walked by recursion.
pub fn parse(text: &str) -> Result<Document<'_>, Error> {
    let options = ParsingOptions {
        // A few entities can expand to gigabytes, and no document needs its own.
        allow_dtd: !text.contains("<!ENTITY"),
        ..ParsingOptions::default()
    };
    let tree = Document::parse_with_options(text.trim_start(), options).map_err(Error::damaged)?;

    let mut ancestors = Vec::new();
    for node in tree.descendants() {
        let parent = node.parent();
        while ancestors.pop_if(|last| Some(*last) != parent).is_some() {}
        ancestors.push(node);
        Limit::Depth.check(ancestors.len())?;
    }
    Ok(tree)
}

/// Returns the text of the first element of that name in a whole document.
pub fn first_text(document: &str, name: &str) -> Option<String> {
    let tree = parse(document).ok()?;
    Some(tree.root().descendant(name)?.all_text())
}

pub trait Element<'a>: Copy {
    fn name(self) -> &'a str;
    fn attr(self, name: &str) -> Option<&'a str>;
    fn named(self, name: &str) -> impl Iterator<Item = Self>;
    fn descendant(self, name: &str) -> Option<Self>;
    fn all_text(self) -> String;
    /// Returns the `r:id`, which may stand beside an `id` that means something else.
    fn relation_id(self) -> Option<&'a str>;
    /// Office offers new features in two forms. This picks one, so that nothing is read twice.
    fn alternative(self) -> Option<Self>;

    fn child(self, name: &str) -> Option<Self> {
        self.named(name).next()
    }

    /// Follows children by their names.
    fn at(self, path: &[&str]) -> Option<Self> {
        path.iter().try_fold(self, |node, name| node.child(name))
    }

    /// Word gives most settings as a child with a `val`.
    fn setting(self, name: &str) -> Option<&'a str> {
        self.child(name)?.attr("val")
    }

    /// In Word, a child without a `val` turns its setting on.
    fn switch(self, name: &str) -> Option<bool> {
        let value = self.child(name)?.attr("val");
        Some(!matches!(value, Some("0" | "false" | "off")))
    }

    fn number<T: FromStr>(self, attribute: &str) -> Option<T> {
        self.attr(attribute)?.parse().ok()
    }

    fn is_set(self, attribute: &str) -> bool {
        matches!(self.attr(attribute), Some("1" | "true"))
    }
}

impl<'a> Element<'a> for Node<'a, 'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn attr(self, name: &str) -> Option<&'a str> {
        let found = self.attributes().find(|found| found.name() == name)?;
        Some(found.value())
    }

    fn named(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.name() == name)
    }

    fn descendant(self, name: &str) -> Option<Self> {
        self.descendants().find(|node| node.name() == name)
    }

    fn all_text(self) -> String {
        let texts = self.descendants().filter(Node::is_text);
        texts.filter_map(|node| node.text()).collect()
    }

    fn relation_id(self) -> Option<&'a str> {
        let mut attributes = self.attributes();
        let id = attributes.find(|found| found.name() == "id" && found.namespace().is_some())?;
        Some(id.value())
    }

    fn alternative(self) -> Option<Self> {
        let has_text = |form: &Self| form.descendant("t").is_some();
        let mut forms = self.children();
        forms.find(has_text).or_else(|| self.first_element_child())
    }
}
