//! Which downloads a page may start, and how much one session may download.

use std::time::{Duration, Instant};

/// A page may start this many by itself, as one does that says "Your download will begin shortly".
const MOST_WITHOUT_A_PRESS: u32 = 3;
/// A press accounts for this many, if they start soon after it.
const MOST_A_PRESS: u32 = 20;
const SOON_AFTER_A_PRESS: Duration = Duration::from_secs(10);
/// Even an empty file takes this much of a disk, and so of the limit.
pub const SMALLEST_BYTES: u64 = 4_096;

/// What one session may download. All its browsers share it.
#[derive(Debug, Default)]
pub struct Quota {
    pub most_bytes: u64,
    /// The person has allowed downloads without a press.
    pub needs_no_press: bool,
    used_bytes: u64,
}

/// Counts one browser's downloads against what the agent did in it.
#[derive(Debug, Default)]
pub struct Gate {
    last_press: Option<Instant>,
    left_for_press: u32,
    without_a_press: u32,
    /// The person said no. That lasts until the agent opens another address.
    is_refused: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Pass,
    Ask,
    Refuse,
}

impl Quota {
    /// Says whether there was room. If not, nothing is taken.
    pub fn take(&mut self, bytes: u64) -> bool {
        let used_bytes = self.used_bytes.saturating_add(bytes);
        let has_room = used_bytes <= self.most_bytes;
        if has_room {
            self.used_bytes = used_bytes;
        }
        has_room
    }

    pub fn give_back(&mut self, bytes: u64) {
        self.used_bytes = self.used_bytes.saturating_sub(bytes);
    }
}

impl Gate {
    pub fn note_press(&mut self, now: Instant) {
        self.last_press = Some(now);
        self.left_for_press = MOST_A_PRESS;
        self.without_a_press = 0;
    }

    /// The address may be a file itself, which is then the first of the few that need no press.
    pub fn note_opened_address(&mut self) {
        *self = Self::default();
    }

    pub fn note_refusal(&mut self) {
        self.is_refused = true;
    }

    /// Judges a download that starts now.
    pub fn judge(&mut self, now: Instant) -> Verdict {
        let follows_a_press = self
            .last_press
            .is_some_and(|press| now.saturating_duration_since(press) <= SOON_AFTER_A_PRESS);
        if follows_a_press && self.left_for_press > 0 {
            self.left_for_press -= 1;
            Verdict::Pass
        } else if self.is_refused {
            Verdict::Refuse
        } else if self.without_a_press < MOST_WITHOUT_A_PRESS {
            self.without_a_press += 1;
            Verdict::Pass
        } else {
            Verdict::Ask
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_passed(gate: &mut Gate, now: Instant) -> u32 {
        let verdicts = (0..100).map(|_| gate.judge(now));
        verdicts.filter(|verdict| *verdict == Verdict::Pass).count() as u32
    }

    #[test]
    fn a_press_accounts_only_for_so_many_and_so_long() {
        let now = Instant::now();
        let mut gate = Gate::default();
        gate.note_press(now);
        assert_eq!(
            count_passed(&mut gate, now),
            MOST_A_PRESS + MOST_WITHOUT_A_PRESS
        );

        gate.note_press(now);
        let later = now + 2 * SOON_AFTER_A_PRESS;
        assert_eq!(count_passed(&mut gate, later), MOST_WITHOUT_A_PRESS);
        assert_eq!(gate.judge(later), Verdict::Ask);
    }
}
