//! The events of the `Page` domain: navigations, frames, pop-ups and file choosers.

use tokio::time::Instant;

use super::TabEvent;
use crate::browser::cdp::runtime::SetMaxCallStackSizeToCapture;
use crate::browser::line::one_line;
use crate::browser::tab::dialog::PopUpRun;
use crate::browser::tab::effects::Submission;
use crate::browser::tab::state::{FileChooser, Load};
use crate::browser::{Dialog, DialogKind, Picker, Tab};

const MOST_LOADING_FRAMES: usize = 1_000;
const LONGEST_ADDRESS: usize = 4_000;
const LONGEST_MESSAGE: usize = 600;
/// This is Chromium's own default.
const FRAMES_OF_A_STACK: u16 = 200;

pub(super) fn handle(tab: &Tab, event: &TabEvent<'_>) {
    // A script's `submit()` raises no event in the page, so this is the only sign of it.
    let sends_form = event.name == "frameRequestedNavigation"
        && matches!(
            event.text("/reason"),
            "formSubmissionGet" | "formSubmissionPost"
        );
    if sends_form {
        tab.state.lock().effects.note_form(Submission::Sent);
    }

    if matches!(
        event.name,
        "frameNavigated" | "navigatedWithinDocument" | "frameStoppedLoading"
    ) {
        tab.state.lock().has_asked_for_history = false;
    }

    match event.name {
        "frameNavigated" if event.text("/frame/id") == tab.id => on_new_page(tab, event),
        "domContentEventFired" if tab.channel.is(event.session) => {
            tab.state.lock().load.parsed = true;
            capture_stacks(tab, true);
        }
        "javascriptDialogOpening" => on_dialog(tab, event),
        "javascriptDialogClosed" => {
            let mut state = tab.state.lock();
            state.dialog = None;
            state.pop_ups.note_closed();
        }
        "fileChooserOpened" => on_file_chooser(tab, event),
        _ if event.text("/frameId") == tab.id => on_top_frame(tab, event),
        _ => on_inner_frame(tab, event),
    }
}

fn on_top_frame(tab: &Tab, event: &TabEvent<'_>) {
    match event.name {
        "frameRequestedNavigation" if event.text("/disposition") == "currentTab" => {
            tab.state.lock().load.requested = Some(Instant::now());
        }
        "frameStartedNavigating" => {
            tab.state.lock().load.is_unacknowledged = false;
            let kind = event.text("/navigationType").to_lowercase();
            if !kind.contains("samedocument") {
                tab.state.lock().load.begin(event.text("/url"));
                capture_stacks(tab, false);
            }
        }
        "navigatedWithinDocument" => {
            let address = learn_and_shorten(tab, event.text("/url"));
            let mut state = tab.state.lock();
            state.load.requested = None;
            state.load.end();
            state.address = address;
        }
        "frameStoppedLoading" => {
            capture_stacks(tab, true);
            let load = &mut tab.state.lock().load;
            load.end();
            load.parsed = true;
        }
        _ => {}
    }
}

/// Stacks tell a step's requests from a page's own. But Chromium also takes one for every error that
/// a script makes, which nearly doubles the time in which a large app starts.
fn capture_stacks(tab: &Tab, is_wanted: bool) {
    let size = if is_wanted { FRAMES_OF_A_STACK } else { 0 };
    tab.channel.send(SetMaxCallStackSizeToCapture { size });
}

fn on_inner_frame(tab: &Tab, event: &TabEvent<'_>) {
    let frame = event.text("/frameId");
    let loading = &mut tab.state.lock().loading_frames;
    match event.name {
        "frameStartedLoading" | "frameRequestedNavigation"
            if loading.len() < MOST_LOADING_FRAMES =>
        {
            loading.insert(frame.into(), Instant::now());
        }
        // The frame only moves to another process, where it goes on loading.
        "frameDetached" if event.text("/reason") == "swap" => {}
        "frameStoppedLoading" | "frameDetached" | "navigatedWithinDocument" => {
            loading.remove(frame);
        }
        _ => {}
    }
}

fn on_new_page(tab: &Tab, event: &TabEvent<'_>) {
    let unreachable = event.text("/frame/unreachableUrl");
    let shows_error = !unreachable.is_empty();
    let address = if shows_error {
        unreachable.into()
    } else {
        [event.text("/frame/url"), event.text("/frame/urlFragment")].concat()
    };
    let address = learn_and_shorten(tab, &address);

    let mut state = tab.state.lock();
    let before = std::mem::take(&mut state.load);
    state.load = Load {
        pages: before.pages + 1,
        pending: before.pending.filter(|_| before.is_unacknowledged),
        is_unacknowledged: before.is_unacknowledged,
        response: before.pending_response,
        failure: before.failure,
        shows_error,
        refusal: before.refusal.filter(|_| shows_error),
        ..Load::default()
    };
    state.address = address;

    // All of this belonged to the last page.
    state.title.clear();
    state.console.clear();
    state.requests.retain(|_, request| request.is_page);
    state.loading_frames.clear();
    state.background.clear();
    state.effects.note_new_page();
    state.pop_ups = PopUpRun::default();
    state.picker = None;
    state.chooser = None;
    state.cursor = None;
    state.table = None;
    state.traffic.note_new_page();
    state.seen = None;
    state.projection = None;
    state.frozen = false;
}

/// Learns the secrets in an address before anyone can see it. A page decides how long that search
/// takes, so it must not run under the lock on the tab's state.
fn learn_and_shorten(tab: &Tab, address: &str) -> String {
    tab.shared.session.secrets.learn_from_address(address);
    one_line(address, LONGEST_ADDRESS)
}

fn on_dialog(tab: &Tab, event: &TabEvent<'_>) {
    let kind = match event.text("/type") {
        "alert" => DialogKind::Alert,
        "prompt" => DialogKind::Prompt,
        "beforeunload" => DialogKind::Leave,
        _ => DialogKind::Confirm,
    };
    let message = one_line(event.text("/message"), LONGEST_MESSAGE);
    let mut state = tab.state.lock();
    state.unread_message = (!tab.shared.person_drives()).then(|| message.clone());
    let is_endless = kind != DialogKind::Leave && state.pop_ups.note_opened(&message);
    state.dialog = Some(Dialog {
        kind,
        message,
        suggestion: one_line(event.text("/defaultPrompt"), LONGEST_MESSAGE),
        address: event.text("/url").into(),
        tab: tab.id.clone(),
        opened: Instant::now(),
        is_endless,
    });
}

fn on_file_chooser(tab: &Tab, event: &TabEvent<'_>) {
    let multiple = event.text("/mode") == "selectMultiple";
    let picker = Picker::Files { multiple };
    let mut state = tab.state.lock();
    state.chooser = Some(FileChooser {
        channel: tab.channel.to(event.session),
        field: event.number("/backendNodeId"),
        takes_several: multiple,
    });
    state.picker = tab.face_draws_pickers().then_some(picker);
}
