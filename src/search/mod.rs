//! Web search through a chain of providers, and pictures and videos for names.

mod brave;
mod chain;
mod duckduckgo;
mod exa;
mod hits;
mod hosted_tool;
pub mod media;
mod naget;
mod openai;
mod parallel;
mod provider;
mod query;
mod response;
mod searxng;
mod tavily;
mod wikipedia;

pub use chain::{Chain, Health, ProviderConfig, SearchFailed, SearchResults};
pub use hits::Hit;
pub use naget::filter_context;
pub use provider::{Allowance, Facts, Provider};
pub use query::{MOST_RESULTS, Query};

/// Every provider, in the default order.
pub static PROVIDERS: [&dyn Provider; 8] = [
    &naget::Naget,
    &searxng::Searxng,
    &brave::Brave,
    &exa::Exa,
    &parallel::Parallel,
    &tavily::Tavily,
    &openai::OpenAi,
    &duckduckgo::DuckDuckGo,
];

/// Finds a provider by its name or its label, in any case.
pub fn provider(name: &str) -> Option<&'static dyn Provider> {
    let name = name.trim();
    PROVIDERS.iter().copied().find(|provider| {
        let facts = provider.facts();
        facts.name.eq_ignore_ascii_case(name) || facts.label.eq_ignore_ascii_case(name)
    })
}
