//! The `DOM` domain, for what script cannot reach: frames, closed shadow roots and file fields.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::runtime::RemoteObject;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DescribeNode {
    pub object_id: String,
}
command!(DescribeNode, "DOM.describeNode", Described);

#[derive(Deserialize)]
pub struct Described {
    pub node: Node,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Node {
    pub frame_id: Option<String>,
    /// Names and values take turns in this list.
    #[serde(default)]
    attributes: Vec<String>,
}

impl Node {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let (pairs, _) = self.attributes.as_chunks();
        let [_, value] = pairs.iter().find(|[key, _]| key == name)?;
        Some(value)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ResolveNode {
    pub backend_node_id: i64,
    pub object_group: &'static str,
    pub execution_context_id: i64,
}
command!(ResolveNode, "DOM.resolveNode", Resolved);

#[derive(Deserialize)]
pub struct Resolved {
    pub object: RemoteObject,
}

#[derive(Serialize)]
pub struct SetFileInputFiles {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(flatten)]
    pub field: NodeReference,
}
command!(SetFileInputFiles, "DOM.setFileInputFiles");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum NodeReference {
    BackendNodeId(i64),
    ObjectId(String),
}

impl SetFileInputFiles {
    pub fn new(paths: &[PathBuf], field: NodeReference) -> Self {
        let files = paths
            .iter()
            .map(|path| path.to_string_lossy().into_owned())
            .collect();
        Self { files, field }
    }
}
