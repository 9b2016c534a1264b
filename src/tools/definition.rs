//! What a tool declares about itself. Everything that treats tools differently reads it from here.

use futures::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Call, Result, arguments};

/// A tool is the struct of its arguments.
pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    /// What its step says while it runs.
    const DOING: &str;
    const FAMILY: Family;
    const COST: Cost;
    const SUBJECT: Subject;
    const ONLY_READS: bool = false;
    /// Arguments in which an agent might put a secret. They are stored only if the call succeeds.
    const SENSITIVE: &[&str] = &[];

    fn run(self, call: &mut Call) -> impl Future<Output = Result<()>> + Send;
}

/// What a tool works on. The family decides which switches apply to it and how its steps are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Search,
    Read,
    Media,
    Browser,
    Computer,
    /// Errand's own asks and settings.
    Errand,
}

/// What a call takes from a conversation's research budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    Free,
    /// One search. Further parts of the same search are free.
    Search,
    /// One read of the `url` argument.
    Read,
}

/// What the person's rules are held against before the tool runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// Only the tool's name.
    NameAlone,
    /// The tool's name, and the page that the browser shows.
    CurrentPage,
    /// Nothing, since the tool has each address or provider judged as it comes to it.
    JudgedByTool,
    /// Nothing, since no rule may keep an agent from this tool.
    Exempt,
}

/// A [`Tool`] as a value, so that all can stand in one list.
pub struct Definition {
    pub name: &'static str,
    pub description: &'static str,
    pub family: Family,
    pub only_reads: bool,
    pub schema: fn() -> Map<String, Value>,
    pub doing: &'static str,
    pub(super) cost: Cost,
    pub(super) subject: Subject,
    pub(super) sensitive: &'static [&'static str],
    /// Reads the arguments, and gives the work to do with them.
    pub(super) prepare: fn(Value) -> Result<Work>,
}

pub type Work = Box<dyn FnOnce(&mut Call) -> BoxFuture<'_, Result<()>> + Send>;

impl Definition {
    pub(super) const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            description: T::DESCRIPTION,
            family: T::FAMILY,
            only_reads: T::ONLY_READS,
            schema: arguments::schema::<T>,
            doing: T::DOING,
            cost: T::COST,
            subject: T::SUBJECT,
            sensitive: T::SENSITIVE,
            prepare: prepare::<T>,
        }
    }
}

fn prepare<T: Tool>(given: Value) -> Result<Work> {
    let tool = arguments::read::<T>(given)?;
    Ok(Box::new(move |call| Box::pin(tool.run(call))))
}
