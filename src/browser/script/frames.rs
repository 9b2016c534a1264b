//! Leads from a frame element to the document in it.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use super::document::{Document, Element, InnerFrame};
use crate::browser::cdp::dom::DescribeNode;
use crate::browser::{Error, Result, Tab};

/// How many documents deep Errand looks, counting the page itself.
pub const DEEPEST_FRAMES: usize = 6;
/// A frame that is slower than this is left out, so that it does not hold up its page.
const FRAME_DEADLINE: Duration = Duration::from_secs(2);
/// The first of these that is not empty gives a frame its name in a locator.
const NAMING_ATTRIBUTES: [&str; 4] = ["aria-label", "title", "name", "id"];

impl Tab {
    /// The document in a frame element, if it has one yet.
    pub(in crate::browser) async fn document_in(
        &self,
        element: &Element,
    ) -> Result<Option<Arc<Document>>> {
        let frames = &element.document.frames;
        let known = frames.lock().get(&element.number).cloned();
        if let Some(document) = known.and_then(|frame| self.link_document(element, frame)) {
            return Ok(Some(document));
        }

        let frame = self.describe_frame(element).await?;
        frames.lock().insert(element.number, frame.clone());
        Ok(self.link_document(element, frame))
    }

    /// Like [`Self::document_in`], but a frame that is slow, gone or nested too deep has none.
    pub(in crate::browser) async fn inner_document(
        &self,
        element: &Element,
    ) -> Result<Option<Arc<Document>>> {
        let depth = element.document.enclosing_frames().len() + 1;
        if depth >= DEEPEST_FRAMES {
            return Ok(None);
        }
        Ok(self.in_frame(self.document_in(element)).await?.flatten())
    }

    /// Gives `None` when the frame that the work is done in has gone or does not answer.
    pub(in crate::browser) async fn in_frame<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        match timeout(FRAME_DEADLINE, work).await {
            Ok(Err(Error::PageChanged | Error::Protocol(_) | Error::Page(_))) | Err(_) => Ok(None),
            Ok(outcome) => outcome.map(Some),
        }
    }

    async fn describe_frame(&self, element: &Element) -> Result<InnerFrame> {
        let describe = DescribeNode {
            object_id: self.object_id(element).await?,
        };
        let described = self.race(element.document.channel.call(describe)).await?;

        let node = described.node;
        let name = NAMING_ATTRIBUTES
            .into_iter()
            .filter_map(|attribute| node.attribute(attribute))
            .find(|value| !value.trim().is_empty());
        Ok(InnerFrame {
            name: name.unwrap_or_default().into(),
            id: node.frame_id.unwrap_or_default(),
        })
    }

    /// Finds the frame's document, and tells it which element it is shown in.
    fn link_document(&self, element: &Element, frame: InnerFrame) -> Option<Arc<Document>> {
        let document = self.state.lock().documents.get(&frame.id).cloned()?;
        document.set_owner(element, frame.name);
        Some(document)
    }
}
