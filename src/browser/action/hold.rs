//! Holds the mouse button down on a target for some time.

use std::time::Duration;

use serde_json::json;
use tokio::time::Instant;

use super::aim::{self, Aim, Purpose};
use super::delivery::{self, Device, Expected};
use super::done::Done;
use super::judging;
use super::target::{self, Target};

use crate::browser::input::mouse::{self, Point};
use crate::browser::{Mark, Result, Tab};
use crate::guard::press::Gesture;

/// If the hold is given up early, dropping this releases the button. The script holds the click back.
struct HeldButton<'a> {
    tab: &'a Tab,
    point: Point,
    is_released: bool,
}

pub async fn hold(tab: &Tab, target: &Target, seconds: f64, mark: &mut Mark) -> Result<Done> {
    let aim = target::resolve_and_aim(tab, target, Purpose::Press).await?;
    let element = &aim.element;
    mark.set_document(&element.document);
    // It is judged as a drag is, so the words beside a bare symbol count: "Hold to pay".
    let permit = judging::permit(tab, element, &aim.receiver, Gesture::Drag).await?;
    delivery::expect_press(tab, element, &permit, Device::Pointer).await?;
    tab.evaluate_on::<()>(element, "expectHold", json!({}))
        .await?;

    let button = HeldButton {
        tab,
        point: aim.point,
        is_released: false,
    };
    tab.shared.note_press();
    tab.hold_button(&permit, aim.point).await?;
    let holding = async {
        let deadline = Instant::now() + Duration::from_secs_f64(seconds);
        tab.wait_until(deadline, |_| false).await?;
        judge_release(tab, &aim).await?;
        tab.evaluate::<()>(&element.document, "forgetHold", json!({}))
            .await
    };
    let how_long = match tab.unless_leaving(holding).await? {
        Some(()) => {
            button.release().await?;
            delivery::check(tab, element, &aim.label).await?;
            format!("for {seconds} s")
        }
        None => "until the page left or showed a pop-up".into(),
    };

    let line = aim
        .label
        .in_sentence(|label| format!("Held {label} {how_long}"));
    Ok(Done::new(line).on_aim(tab, &aim))
}

/// The release is a click, and what lies under the pointer may have changed since it was judged.
async fn judge_release(tab: &Tab, pressed: &Aim) -> Result<()> {
    let now = aim::at_point(tab, pressed.point).await?;
    let judged = judging::permit(tab, &now.element, &now.receiver, Gesture::Drag).await;
    if judged.is_err() {
        // The page must not hear of the release either.
        let _ = delivery::expect(tab, &now.element, Expected::Nothing).await;
    }
    judged.map(drop)
}

impl HeldButton<'_> {
    async fn release(mut self) -> Result<()> {
        self.tab.check_available()?;
        self.is_released = true;
        self.tab.shared.note_press();

        self.tab.post(vec![mouse::release_event(self.point)]).await
    }
}

impl Drop for HeldButton<'_> {
    fn drop(&mut self) {
        if !self.is_released {
            self.tab.channel.send(mouse::release_event(self.point));
        }
    }
}
