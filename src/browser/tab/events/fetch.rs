//! The events of the `Fetch` domain: paused requests, which the site lists and the rules judge, and
//! requests that want a sign-in.

use std::sync::atomic::Ordering;

use tokio::time::Instant;
use url::Url;

use super::{TabEvent, security};
use crate::browser::cdp::fetch::{ContinueRequest, ErrorReason, FailRequest, FulfillRequest};
use crate::browser::tab::dialog::sign_in_command;
use crate::browser::{Dialog, DialogAnswer, DialogKind, Tab};
use crate::guard::address::Endpoint;
use crate::guard::network::Refusal;
use crate::guard::rules::ToolUse;

pub(super) fn handle(tab: &Tab, event: &TabEvent<'_>) {
    if event.name == "authRequired" {
        on_sign_in_wanted(tab, event);
    } else {
        on_paused(tab, event);
    }
}

fn is_for_page(tab: &Tab, event: &TabEvent<'_>) -> bool {
    event.text("/resourceType") == "Document" && event.text("/frameId") == tab.id
}

fn on_sign_in_wanted(tab: &Tab, event: &TabEvent<'_>) {
    let request = event.text("/requestId");
    let mut state = tab.state.lock();

    // Only the page itself may ask. A picture or a frame that does is more likely to be phishing.
    if !is_for_page(tab, event) || state.dialog.is_some() {
        let channel = tab.channel.to(event.session);
        channel.send(sign_in_command(request, DialogAnswer::Dismiss));
        return;
    }

    state.dialog = Some(Dialog {
        kind: DialogKind::SignIn {
            request: request.into(),
        },
        message: String::new(),
        suggestion: String::new(),
        address: event.text("/request/url").into(),
        tab: tab.id.clone(),
        opened: Instant::now(),
        is_endless: false,
    });
}

fn on_paused(tab: &Tab, event: &TabEvent<'_>) {
    let channel = tab.channel.to(event.session);
    let request_id = event.text("/requestId").into();
    if tab.shared.shows_empty_pages.load(Ordering::SeqCst) {
        channel.send(FulfillRequest::with_empty_page(request_id));
        return;
    }
    let Err(refusal) = judge(tab, event) else {
        channel.send(ContinueRequest { request_id });
        return;
    };

    if is_for_page(tab, event) {
        tab.state.lock().load.refusal = Some(refusal);
    }
    channel.send(FailRequest {
        request_id,
        error_reason: ErrorReason::BlockedByClient,
    });
}

fn judge(tab: &Tab, event: &TabEvent<'_>) -> Result<(), Refusal> {
    let Ok(url) = Url::parse(event.text("/request/url")) else {
        return Ok(());
    };
    let Some(endpoint) = Endpoint::of(&url) else {
        return Ok(());
    };
    if !is_for_page(tab, event) {
        return tab.shared.session.rules.borrow().check_name(&endpoint);
    }

    security::prepare_for_page(tab, &endpoint);
    let wanted = ToolUse::of("browser_open", Some(&url));
    let previous = tab.state.lock().last_requested.replace(url.clone());
    note_persons_form(tab, event, &url);
    let is_redirect = !event.text("/redirectedRequestId").is_empty();

    let rules = tab.shared.session.rules.borrow();
    rules.check_page(&endpoint)?;
    // A press is judged on its own, and `browser_open` checks its address. Neither sees a redirect.
    if is_redirect && !tab.shared.person_drives() {
        rules.check_not_stopped(&url)?;
    }
    match previous {
        Some(from) if is_redirect => rules.rule_set.judge_redirect(&from, &wanted)?,
        _ => rules.rule_set.judge(&wanted)?,
    }
    Ok(())
}

/// Reloading the page that a form led to sends the form again, and the person's may have paid.
fn note_persons_form(tab: &Tab, event: &TabEvent<'_>, address: &Url) {
    const MOST_KEPT: usize = 20;
    if event.text("/request/method") == "POST" && tab.shared.person_drives() {
        let forms = &mut tab.state.lock().persons_forms;
        forms.push_front(address.clone());
        forms.truncate(MOST_KEPT);
    }
}
