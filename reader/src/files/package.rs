//! A zip archive whose parts make up one document. No more is unpacked than the limit allows.

use std::collections::HashMap;
use std::io::{self, Cursor, Read, Write};

use percent_encoding::percent_decode_str;
use zip::ZipArchive;

use super::xml::{self, Element, Node};
use super::{Error, Limit, text};

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The keys are in lower case, since Office ignores the case of a part's name.
    indices: HashMap<String, usize>,
    unpacked: usize,
}

/// The parts and addresses that one part of an Office file refers to.
#[derive(Default)]
pub struct Relations {
    all: Vec<Relation>,
    indices: HashMap<String, usize>,
}

struct Relation {
    /// The last word of its type, such as `styles`.
    kind: String,
    target: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(Error::damaged)?;
        let names = archive.file_names().enumerate();
        let indices = names
            .filter_map(|(index, name)| Some((name.ok()?.replace('\\', "/").to_lowercase(), index)))
            .collect();
        Ok(Self {
            archive,
            indices,
            unpacked: 0,
        })
    }

    pub fn has(&self, path: &str) -> bool {
        self.indices.contains_key(&path.to_lowercase())
    }

    pub fn text(&mut self, path: &str) -> Result<String, Error> {
        let index = self.indices.get(&path.to_lowercase());
        let index = *index.ok_or_else(|| Error::Damaged(format!("it has no part {path}")))?;
        let mut bytes = Vec::new();
        self.unpack(index, &mut bytes)?;
        match text::decode_part(&bytes) {
            (text, false) => Ok(text),
            (_, true) => Err(Error::Damaged(format!("its part {path} is not valid text"))),
        }
    }

    /// A part that is missing reads as an empty element.
    pub fn optional_xml(&mut self, path: Option<&str>) -> Result<String, Error> {
        match path {
            Some(path) if self.has(path) => self.text(path),
            _ => Ok("<none/>".into()),
        }
    }

    /// Unpacks every part, before a library that has no limit of its own does so.
    pub fn check_unpacked_size(&mut self) -> Result<(), Error> {
        (0..self.archive.len()).try_for_each(|index| self.unpack(index, &mut io::sink()))
    }

    /// The empty path stands for the package itself.
    pub fn relations(&mut self, part: &str) -> Result<Relations, Error> {
        let name = part.rsplit('/').next().unwrap_or_default();
        let path = resolve(part, &format!("_rels/{name}.rels"));
        let text = self.optional_xml(Some(&path))?;
        let tree = xml::parse(&text)?;

        let mut relations = Relations::default();
        for node in tree.root_element().named("Relationship") {
            let attribute = |name| node.attr(name).unwrap_or_default();
            let target = match attribute("TargetMode") {
                "External" => attribute("Target").into(),
                _ => resolve(part, attribute("Target")),
            };
            let kind = attribute("Type").rsplit('/').next().unwrap_or_default();
            let index = relations.all.len();
            relations.indices.insert(attribute("Id").into(), index);
            relations.all.push(Relation {
                kind: kind.into(),
                target,
            });
        }
        Ok(relations)
    }

    fn unpack(&mut self, index: usize, output: &mut impl Write) -> Result<(), Error> {
        let part = self.archive.by_index(index).map_err(Error::damaged)?;
        let stated_size = usize::try_from(part.size()).unwrap_or(usize::MAX);
        // Opening a part takes time even if it is empty, so each counts for at least this much.
        self.unpacked = self.unpacked.saturating_add(stated_size.max(2_000));
        Limit::Unpacked.check(self.unpacked)?;

        // The size may be a lie, and one byte more than it shows that.
        let mut part = part.take(stated_size as u64 + 1);
        let size = io::copy(&mut part, output).map_err(Error::damaged)?;
        if size > stated_size as u64 {
            return Err(Error::damaged("a part is larger than it claims to be"));
        }
        Ok(())
    }
}

impl Relations {
    /// Returns the path or the address that the node's `r:id` stands for.
    pub fn target(&self, node: Node) -> Option<&str> {
        let index = self.indices.get(node.relation_id()?)?;
        Some(&self.all.get(*index)?.target)
    }

    pub fn of_kind(&self, kind: &str) -> Option<&str> {
        let relation = self.all.iter().find(|relation| relation.kind == kind)?;
        Some(&relation.target)
    }

    pub fn all_of_kind(&self, kind: &str) -> impl Iterator<Item = &str> {
        let found = self.all.iter().filter(move |found| found.kind == kind);
        found.map(|relation| relation.target.as_str())
    }
}

/// Returns the path that `reference` names when it stands in the part `from`.
pub fn resolve(from: &str, reference: &str) -> String {
    let reference = percent_decode_str(reference).decode_utf8_lossy();
    let mut path: Vec<&str> = from.split('/').collect();
    path.pop();
    if reference.starts_with('/') {
        path.clear();
    }
    for step in reference.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}
