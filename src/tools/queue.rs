//! Makes one client's calls to a browser run in the order in which it sent them.
//!
//! Each call has a task of its own, and tasks start in any order. So a call takes its place as it
//! is received, and says which browser it is for once its arguments have been read.

use std::collections::BTreeMap;

use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct CallQueue(watch::Sender<Places>);

/// The calls under way, oldest first, each with the name of its browser once that is known.
type Places = BTreeMap<u64, Option<String>>;

/// A call's place in the queue, which it leaves when this is dropped.
pub struct Place {
    queue: CallQueue,
    number: u64,
}

impl CallQueue {
    pub fn join(&self) -> Place {
        let mut number = 0;
        self.0.send_modify(|places| {
            number = places.keys().next_back().map_or(0, |last| last + 1);
            places.insert(number, None);
        });
        Place {
            queue: self.clone(),
            number,
        }
    }
}

impl Place {
    /// Waits until every earlier call to this browser has ended.
    pub(super) async fn wait_for_turn(&self, browser: &str) {
        let places = &self.queue.0;
        places.send_modify(|places| {
            places.insert(self.number, Some(browser.into()));
        });
        let is_first = |places: &Places| {
            let mut earlier = places.range(..self.number);
            earlier.all(|(_, name)| name.as_ref().is_some_and(|name| name != browser))
        };
        // This cannot fail, since the place itself keeps the sender alive.
        let _ = places.subscribe().wait_for(is_first).await;
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.queue.0.send_modify(|places| {
            places.remove(&self.number);
        });
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    fn has_turn(place: &Place, browser: &str) -> bool {
        place.wait_for_turn(browser).now_or_never().is_some()
    }

    #[test]
    fn a_call_waits_for_all_earlier_ones_to_its_browser_and_no_others() {
        let queue = CallQueue::default();
        let [first, cancelled, third, elsewhere] = [(); 4].map(|()| queue.join());
        assert!(!has_turn(&third, ""));
        assert!(has_turn(&first, ""));

        drop(cancelled);
        assert!(!has_turn(&third, ""));
        assert!(has_turn(&elsewhere, "helper"));

        drop(first);
        assert!(has_turn(&third, ""));
    }
}
