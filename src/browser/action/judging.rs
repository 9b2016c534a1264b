//! Puts a press before the guard, with what the other frames of its page show.

use futures::future::try_join_all;
use serde_json::json;
use url::Url;

use crate::browser::script::{Document, Element};
use crate::browser::{AgentAccess, Result, Tab};
use crate::guard::press::{
    Gesture, Permit, Press, Receiver, Receivers, Refusal, Scene, Surroundings, Verdict,
    depends_on_inner_frames, leads_to,
};

/// No more of a page's frames than this are searched for a card's fields.
const MOST_INNER_FRAMES: usize = 8;

/// A press that is stopped for paying is marked on the page.
pub async fn permit(
    tab: &Tab,
    element: &Element,
    receiver: &Receiver,
    gesture: Gesture,
) -> Result<Permit> {
    let receiver = with_other_frames(tab, element, receiver, gesture).await?;
    let judged = tab.shared.session.policy.lock().judge(&receiver, gesture);
    if let Err(Refusal::Pays(_)) = judged {
        mark(tab, &element.document, &receiver).await;
    }
    let permit = judged?;
    if let Some(press) = Press::if_it_sends(&receiver, gesture) {
        *tab.shared.sending_press.lock() = Some(press);
    }
    Ok(permit)
}

/// The refusal matters more than the mark, so a failure here is passed over.
async fn mark(tab: &Tab, document: &Document, receiver: &Receiver) {
    let request = json!({"ticket": receiver.ticket});
    let _ = tab.evaluate::<()>(document, "markStopped", request).await;
}

/// A checkout may have its total in one frame, its card in another and its button in a third.
async fn with_other_frames(
    tab: &Tab,
    element: &Element,
    receiver: &Receiver,
    gesture: Gesture,
) -> Result<Receiver> {
    let mut receiver = receiver.clone();
    // The script reads no region for a control that only holds a value.
    let Some(own) = receiver.scenes.last() else {
        return Ok(receiver);
    };
    let mut frames: Vec<_> = own
        .frames()
        .map(|number| element.document.element(number))
        .collect();

    for frame in element.document.enclosing_frames() {
        let around: Surroundings = tab.evaluate_on(&frame, "regionsAround", json!({})).await?;
        let scenes = around.scenes();
        let siblings = scenes.last().into_iter().flat_map(Scene::frames);
        let siblings = siblings.filter(|number| *number != frame.number);
        frames.extend(siblings.map(|number| frame.document.element(number)));
        receiver.scenes.extend(scenes);
    }

    if !frames.is_empty() && depends_on_inner_frames(&receiver, gesture) {
        let reading = frames
            .iter()
            .take(MOST_INNER_FRAMES)
            .map(|frame| scene_in(tab, frame));
        let scenes = try_join_all(reading).await?.into_iter().flatten();
        receiver
            .scenes
            .extend(scenes.filter(Scene::shows_means_of_payment));
    }
    Ok(receiver)
}

async fn scene_in(tab: &Tab, frame: &Element) -> Result<Option<Scene>> {
    let Some(document) = tab.inner_document(frame).await? else {
        return Ok(None);
    };
    let reading = tab.evaluate::<Surroundings>(&document, "regionsAround", json!({}));
    Ok(tab
        .in_frame(reading)
        .await?
        .and_then(|whole| whole.scenes().pop()))
}

impl AgentAccess {
    /// Gives the last press that sent something, once.
    pub fn take_sending_press(&self) -> Option<Press> {
        self.browser.shared.sending_press.lock().take()
    }

    /// Judges opening an address as a press on the page's links to it. Says whether there is a link
    /// that may be pressed, and fails if there are only such as may not.
    pub async fn check_links_to(&self, address: &Url) -> Result<bool> {
        let tab = self.tab()?;
        if !tab.can_be_read() {
            return Ok(false);
        }
        let documents: Vec<_> = tab.state.lock().documents.values().cloned().collect();
        let mut reading = Vec::new();
        for document in &documents {
            let request = json!({"path": address.path()});
            reading.push(tab.in_frame(tab.evaluate::<Receivers>(document, "receiversOf", request)));
        }
        let found = try_join_all(reading).await?;

        let mut refusal = None;
        for (document, links) in documents.iter().zip(found) {
            let Some(links) = links else { continue };
            for link in links.into_all() {
                let target = link
                    .link
                    .as_ref()
                    .filter(|link| link.leads_away && !link.is_within_page);
                let target = target.and_then(|link| link.address.parse().ok());
                if !target.is_some_and(|target| leads_to(address, &target)) {
                    continue;
                }
                let judged = tab
                    .shared
                    .session
                    .policy
                    .lock()
                    .judge(&link, Gesture::Press);
                match judged {
                    Ok(_) => return Ok(true),
                    Err(stopped) => {
                        mark(&tab, document, &link).await;
                        refusal = Some(stopped);
                    }
                }
            }
        }
        refusal.map_or(Ok(false), |refusal| Err(refusal.into()))
    }

    /// The verdict on each link and button of the page, without a press. This measures the guard.
    pub async fn survey_presses(&self) -> Result<Vec<(Receiver, Verdict)>> {
        let tab = self.tab()?;
        let top = tab.top_document().await?;
        let all: Receivers = tab.evaluate(&top, "receiversOf", json!({})).await?;
        let judge = |receiver| {
            let verdict = Verdict::of(&receiver, Gesture::Press);
            (receiver, verdict)
        };
        Ok(all.into_all().into_iter().map(judge).collect())
    }
}
