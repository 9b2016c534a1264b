//! Web search through a chain of providers, and pictures and videos for names.

mod brave;
mod chain;
mod duckduckgo;
mod exa;
mod hits;
pub mod media;
mod naget;
mod openai;
mod provider;
mod query;
mod response;
mod searxng;
mod wikipedia;

pub use chain::{Chain, Health, ProviderConfig, SearchFailed, SearchResults};
pub use hits::Hit;
pub use naget::filter_context;
pub use provider::{Allowance, Facts, Provider};
pub use query::{MOST_RESULTS, Query};

/// In the default order.
pub static PROVIDERS: [&dyn Provider; 6] = [
    &naget::Naget,
    &searxng::Searxng,
    &brave::Brave,
    &exa::Exa,
    &openai::OpenAi,
    &duckduckgo::DuckDuckGo,
];

pub fn provider(name: &str) -> Option<&'static dyn Provider> {
    PROVIDERS.iter().copied().find(|provider| {
        [provider.facts().name, provider.facts().label]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name.trim()))
    })
}
