//! Tells the agent and the person of a payment that the guard stopped.

use std::time::Duration;

use url::Url;

use super::Browsing;
use crate::browser::Error;
use crate::guard::network;
use crate::guard::press::{Payment, Refusal};
use crate::hub::{BrowserId, kinds};
use crate::tools::{Call, Halt, Result};
use crate::wording::Worded;

/// A browser that is busy with another call for longer than this is not searched for links.
const LONGEST_WAIT: Duration = Duration::from_secs(3);

impl Browsing<'_> {
    /// Puts the payment before the person. No answer comes within the call.
    pub(super) async fn hand_over(&mut self, stopped: Payment) -> Halt {
        let refusal = Refusal::Pays(stopped.clone().into());
        let words = refusal.words();
        self.call.reply.summary = Some(words.person.clone());
        self.call.reply.line(words);
        self.call.recorder.note_stopped_payment(&stopped.press.name);
        if let Err(error) = self.call.hub.note_stopped(self.id.session, &stopped) {
            return error.into();
        }

        let status = self.access.browser.status();
        let page = status
            .current()
            .map(|tab| tab.page.clone())
            .unwrap_or_default();
        let question = kinds::Payment {
            browser: self.id.name.clone(),
            stopped,
            page,
        };
        match self.call.ask(question).await {
            Err(halt) => halt.into_refusal(),
            Ok(()) => Error::Guarded(refusal).into(),
        }
    }
}

/// Opening or reading a link's address does what pressing the link does, so it is judged as that.
pub async fn check_address(call: &mut Call, address: &Url) -> Result<()> {
    for id in call.hub.browsers_of(call.session) {
        if has_harmless_link(call, id, address).await? {
            return call
                .hub
                .forget_stopped(call.session, address)
                .map_err(Halt::from);
        }
    }
    let rules = call.hub.rules(call.session)?;
    let refused = |refusal: network::Refusal| Error::Network(refusal.into()).into();
    rules.check_not_stopped(address).map_err(refused)
}

async fn has_harmless_link(call: &mut Call, id: BrowserId, address: &Url) -> Result<bool> {
    let Some(browser) = call.hub.running(&id) else {
        return Ok(false);
    };
    let Ok(Ok(access)) = tokio::time::timeout(LONGEST_WAIT, browser.access()).await else {
        return Ok(false);
    };
    match access.check_links_to(address).await {
        Err(Error::Guarded(Refusal::Pays(payment))) => {
            let mut browsing = Browsing::new(call, id, access);
            Err(browsing.hand_over(*payment).await)
        }
        // A page that cannot be read shows no link.
        checked => Ok(checked.unwrap_or(false)),
    }
}
