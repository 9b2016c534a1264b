//! Hands closed shadow roots to Errand's script. No script can see them, but DevTools can.

use serde_json::{Value, json};

use super::{Document, WORLD};
use crate::browser::Result;
use crate::browser::cdp::dom::ResolveNode;
use crate::browser::cdp::runtime::{CallFunctionOn, Serialization, SerializationOptions};

/// Opens the roots of the elements that the script suspects, and says whether there were any.
pub async fn open(document: &Document) -> Result<bool> {
    let roots = find(document).await?;

    // All these commands are sent before the first answer is awaited.
    let resolve = |root: &i64| {
        document.channel.call(ResolveNode {
            backend_node_id: *root,
            object_group: WORLD,
            execution_context_id: document.context_id,
        })
    };
    let answers: Vec<_> = roots.iter().map(resolve).collect();

    for answer in answers {
        let root = answer.await?.object;
        document.channel.send(CallFunctionOn {
            object_id: root.object_id,
            ..CallFunctionOn::new("function () { errand.adopt(this) }", [])
        });
    }
    document.release_objects();
    Ok(!roots.is_empty())
}

/// The backend node id of each root.
async fn find(document: &Document) -> Result<Vec<i64>> {
    let mut evaluation = document.evaluation_of("errand.possibleHosts()".into());
    evaluation.serialization_options = Some(SerializationOptions {
        serialization: Serialization::Deep,
        max_depth: 2,
        additional_parameters: json!({"maxNodeDepth": 0, "includeShadowTree": "none"}),
    });
    let evaluated = document.channel.call(evaluation).await?;

    let Some(hosts) = evaluated.result.deep_serialized_value["value"].as_array() else {
        return Ok(Vec::new());
    };
    let root_of = |host: &Value| host["value"]["shadowRoot"]["value"]["backendNodeId"].as_i64();
    Ok(hosts.iter().filter_map(root_of).collect())
}
