//! Runs an agent's own script. It passes no guard of presses or secrets, so it runs only where there
//! is nothing to pay with and nothing to read.

use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::time::timeout;

use super::cdp::runtime::{
    CallFunctionOn, EvaluateInPage, Evaluated, ReleaseObjectGroup, RemoteObject,
};
use super::line::one_line;
use super::{AgentAccess, Error, Result, Tab};
use crate::guard::address::Endpoint;

const DEADLINE: Duration = Duration::from_secs(10);
const OBJECT_GROUP: &str = "script";
const AS_JSON: &str = concat!(
    "function () {",
    include_str!("../../resources/page/script-result.js"),
    "return scriptResultAsJson.call(this); }"
);

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ScriptRefusal {
    #[error(
        "Scripts run only on test sites (browser.test_sites), since elsewhere one \
         could pay or read a password."
    )]
    NotATestSite,
    #[error(
        "Scripts do not run in a browser that has a profile, since one could use its sign-ins."
    )]
    Profile,
    #[error(
        "Scripts do not run in a browser where a person or the vault has typed, since one \
         could read that."
    )]
    AfterSecrets,
}

impl AgentAccess {
    /// Gives the code's value as JSON.
    pub async fn run_script(&self, code: &str) -> Result<String> {
        let tab = self.tab()?;
        tab.top_document().await?;
        let context = tab.context_for_script()?;
        tab.shared.has_run_script.store(true, Ordering::SeqCst);

        let too_slow = Error::ScriptTooSlow(DEADLINE.as_secs());
        let value = timeout(DEADLINE, tab.value_of(code, &context)).await;
        tab.channel.send(ReleaseObjectGroup {
            object_group: OBJECT_GROUP,
        });
        value.map_err(|_| too_slow)?
    }
}

impl Tab {
    /// The script is sent to the very context that was judged, so it cannot reach a later page.
    fn context_for_script(&self) -> std::result::Result<String, ScriptRefusal> {
        let (id, origin) = self.state.lock().page_context.clone().unwrap_or_default();
        let rules = self.shared.session.rules.borrow();
        if !Endpoint::at(&origin).is_some_and(|endpoint| rules.is_test_site(&endpoint)) {
            Err(ScriptRefusal::NotATestSite)
        } else if !self.shared.has_own_checkpoint() {
            Err(ScriptRefusal::Profile)
        } else if self.shared.holds_secrets.load(Ordering::SeqCst) {
            Err(ScriptRefusal::AfterSecrets)
        } else {
            Ok(id)
        }
    }

    async fn value_of(&self, code: &str, context: &str) -> Result<String> {
        let mut evaluated = self.evaluate_in_page(code.into(), context).await?;
        // Code with a `return` is the body of a function. None of it has run yet.
        if is_refused_by_the_parser(&evaluated) {
            let function = format!("(async () => {{\n{code}\n}})()");
            evaluated = self.evaluate_in_page(function, context).await?;
        }

        let result = without_exception(evaluated)?;
        let Some(object_id) = result.object_id else {
            return Ok(primitive_as_json(result));
        };
        let as_json = CallFunctionOn {
            object_id: Some(object_id),
            ..CallFunctionOn::new(AS_JSON, [])
        };
        let json = without_exception(self.race(self.channel.call(as_json)).await?)?;
        Ok(json.value.as_str().unwrap_or_default().into())
    }

    async fn evaluate_in_page(&self, expression: String, context: &str) -> Result<Evaluated> {
        let evaluation = EvaluateInPage {
            expression,
            object_group: OBJECT_GROUP,
            unique_context_id: Some(context.into()),
            await_promise: true,
            repl_mode: true,
            timeout: DEADLINE.as_millis() as u64,
        };
        self.race(self.channel.call(evaluation)).await
    }
}

/// An error that is thrown while code runs has a stack, and one of the parser's has none.
fn is_refused_by_the_parser(evaluated: &Evaluated) -> bool {
    evaluated.exception_details.as_ref().is_some_and(|details| {
        let thrown = &details.exception;
        thrown.class_name.as_deref() == Some("SyntaxError")
            && thrown
                .description
                .as_ref()
                .is_some_and(|text| !text.contains('\n'))
    })
}

fn without_exception(evaluated: Evaluated) -> Result<RemoteObject> {
    let Some(details) = evaluated.exception_details else {
        return Ok(evaluated.result);
    };
    let thrown = details.exception;
    let words = thrown
        .description
        .unwrap_or_else(|| thrown.value.to_string());
    Err(Error::ScriptThrew(one_line(&words, 500)))
}

/// JSON has no `undefined`, `NaN` or big integer, so those are written as a console writes them.
fn primitive_as_json(value: RemoteObject) -> String {
    if !value.value.is_null() || value.subtype.is_some() {
        return value.value.to_string();
    }
    value.description.unwrap_or_else(|| "undefined".into())
}
