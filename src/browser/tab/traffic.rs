//! The requests of a tab's page and of the page before it, for the network view. Nothing here has
//! been redacted.

use std::collections::VecDeque;

const MOST_REQUESTS: usize = 500;

#[derive(Default)]
pub struct Traffic {
    /// The oldest comes first.
    pub exchanges: VecDeque<Exchange>,
    /// How many of the two pages' requests there was no room for.
    pub dropped: usize,
    last_number: u32,
    /// The number of the request that brought the page which shows.
    page_start: u32,
}

#[derive(Clone, Default)]
pub struct Exchange {
    pub number: u32,
    /// Chromium's id for the request, and the DevTools session that can give its bodies.
    pub id: String,
    pub session: String,
    pub method: String,
    pub address: String,
    /// Such as "Document", "Fetch" or "Image".
    pub kind: String,
    pub is_page: bool,
    /// One header a line.
    pub request_headers: String,
    pub body: Body,
    pub status: Option<u16>,
    pub response_headers: String,
    /// On Chromium's clock, in seconds.
    pub started: f64,
    pub end: Option<End>,
}

#[derive(Clone, Default)]
pub enum Body {
    #[default]
    None,
    Known(String),
    /// Chromium has to be asked for it.
    Large,
}

#[derive(Clone)]
pub struct End {
    pub seconds: f64,
    pub how: Ending,
}

#[derive(Clone)]
pub enum Ending {
    /// Holds how many bytes came over the network.
    Finished(i64),
    Redirected,
    /// Holds Chromium's name for the cause.
    Failed(String),
}

impl Traffic {
    pub fn add(&mut self, mut exchange: Exchange) {
        if self.exchanges.len() == MOST_REQUESTS {
            // A page's pictures must not push its few calls out.
            let spare = self.exchanges.iter().position(Exchange::is_for_a_file);
            self.exchanges.remove(spare.unwrap_or(0));
            self.dropped += 1;
        }
        self.last_number += 1;
        exchange.number = self.last_number;
        self.exchanges.push_back(exchange);
    }

    pub fn under_way(&mut self, id: &str) -> Option<&mut Exchange> {
        let mut newest_first = self.exchanges.iter_mut().rev();
        newest_first.find(|exchange| exchange.id == id && exchange.end.is_none())
    }

    /// Of the page before, only its calls and forms stay, since they may have led here.
    pub fn note_new_page(&mut self) {
        let own = self.exchanges.iter().rfind(|exchange| exchange.is_page);
        let own = own.map_or(self.last_number + 1, |exchange| exchange.number);
        let before = std::mem::replace(&mut self.page_start, own);
        self.exchanges.retain(|exchange| {
            exchange.number >= own || (exchange.number >= before && !exchange.is_for_a_file())
        });
        self.dropped = 0;
    }

    /// A response that comes after the person has taken over is theirs.
    pub fn forget_unfinished(&mut self) {
        self.exchanges.retain(|exchange| exchange.end.is_some());
    }
}

impl Exchange {
    fn is_for_a_file(&self) -> bool {
        matches!(
            &*self.kind,
            "Image" | "Font" | "Media" | "Stylesheet" | "Script"
        )
    }
}
