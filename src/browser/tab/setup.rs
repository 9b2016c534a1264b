//! Sets up a new tab, and each of its frames that runs in a process of its own.

use std::sync::Arc;

use tokio::time::Instant;

use super::Tab;
use super::state::TabState;
use crate::browser::cdp::target::{AttachedToTarget, SetAutoAttach};
use crate::browser::cdp::{Channel, emulation, fetch, network, page, runtime};
use crate::browser::context::{Display, Shared};
use crate::browser::script;

/// Chromium keeps this many bytes of a page's latest responses, for the network view.
const BODIES_KEPT: u32 = 4_000_000;
const LARGEST_BODY: u32 = 1_000_000;
/// A larger request body comes with no event, and is asked for when it is wanted.
const LARGEST_BODY_IN_EVENT: u32 = 8_000;
/// Workers are attached only to be let go. Chromium holds them back even when they are left out.
const ATTACHED_KINDS: [&str; 4] = ["iframe", "worker", "service_worker", "worklet"];

impl Tab {
    pub(in crate::browser) fn start(shared: Arc<Shared>, attached: &AttachedToTarget) -> Self {
        let opener = attached.target_info.opener_id.clone();
        let mut state = TabState {
            address: "about:blank".into(),
            ..TabState::default()
        };
        state.load.parsed = true;
        if opener.is_some() {
            // A page that opens a tab usually sends it somewhere at once.
            state.load.requested = Some(Instant::now());
        }

        let tab = Self {
            id: attached.target_info.target_id.clone(),
            opener,
            channel: shared.chromium.root.to(&attached.session_id),
            shared,
            state: state.into(),
        };
        tab.lay_out();
        tab.channel
            .send(emulation::SetFocusEmulationEnabled { enabled: true });
        tab.set_up(&tab.channel);
        tab
    }

    /// Gives the page the size of the phone or small window that drives, of its own window, or else the agent's.
    pub(in crate::browser) fn lay_out(&self) {
        let persons_screen = *self.shared.persons_screen.lock();
        let display = *self.shared.display.lock();
        if let Some((width, height)) = persons_screen {
            self.channel.send(emulation::SetDeviceMetricsOverride {
                width,
                height,
                device_scale_factor: 2.,
                mobile: false,
            });
        } else if self.shared.chromium.launch.show_window && display.has_usual_size() {
            self.channel.send(emulation::ClearDeviceMetricsOverride {});
        } else {
            self.channel.send(emulation::SetDeviceMetricsOverride {
                width: display.width,
                height: display.height,
                device_scale_factor: 1.,
                mobile: display.is_a_phones(),
            });
        }
    }

    /// Sets up the tab's own process or a frame's, which is paused until then, and lets it run.
    pub(super) fn set_up(&self, channel: &Channel) {
        channel.send(page::Enable {});
        channel.send(runtime::Enable {});
        channel.send(network::Enable {
            max_total_buffer_size: BODIES_KEPT,
            max_resource_buffer_size: LARGEST_BODY,
            max_post_data_size: LARGEST_BODY_IN_EVENT,
        });
        add_scripts(channel);
        let display = *self.shared.display.lock();
        if display != Display::default() {
            display.tell(channel);
        }

        let chromium = &self.shared.chromium;
        channel.send(chromium.identity.clone());
        channel.send(page::SetInterceptFileChooserDialog {
            enabled: !chromium.launch.show_window,
        });
        self.intercept_requests(channel);
        channel.send(SetAutoAttach::paused(&ATTACHED_KINDS));
        channel.send(runtime::RunIfWaitingForDebugger {});
    }

    /// Requests for pages are paused until the site lists have judged them. A profile's checkpoint
    /// serves several sessions and knows the lists of none, so in a profile all requests are.
    fn intercept_requests(&self, channel: &Channel) {
        let only_pages = self.shared.has_own_checkpoint();
        let resource_type = only_pages.then_some(fetch::ResourceType::Document);
        channel.send(fetch::Enable {
            patterns: vec![fetch::RequestPattern { resource_type }],
            handle_auth_requests: true,
        });
    }
}

fn add_scripts(channel: &Channel) {
    channel.send(runtime::AddBinding {
        name: "errandReport",
        execution_context_name: script::WORLD,
    });
    channel.send(page::AddScriptToEvaluateOnNewDocument {
        source: script::ISOLATED_SCRIPT,
        world_name: Some(script::WORLD),
        include_command_line_api: false,
        run_immediately: true,
    });
    channel.send(page::AddScriptToEvaluateOnNewDocument {
        source: script::MAIN_WORLD_SCRIPT,
        world_name: None,
        include_command_line_api: true,
        run_immediately: true,
    });
}
