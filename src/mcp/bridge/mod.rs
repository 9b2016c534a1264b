//! `errand mcp`: an MCP server on stdio that passes calls to the hub, and outlives its restarts.

mod upstream;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ElicitRequest,
    ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema, Implementation,
    InputRequest, InputRequiredResult, ListToolsResult, PaginatedRequestParams, ProtocolVersion,
    ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use self::upstream::{PendingCall, Upstream};
use super::link::Error;
use super::wire::{FromHub, LONGEST_REQUEST};
use crate::store::{Home, settings_file};
use crate::tools::{self, Elicited};

/// The name of the one question in a request for input, and of its one field.
const ANSWER: &str = "answer";
const MOST_SUSPENDED: usize = 32;
/// This lies between the hub's own deadline and the 45 seconds after which some clients give up.
const DEADLINE: Duration = Duration::from_secs(44);

type Context = RequestContext<RoleServer>;

struct Bridge {
    home: Home,
    upstream: Upstream,
    /// The calls that returned with a question, newest first. Their client may never come back.
    suspended: Mutex<Vec<PendingCall>>,
}

pub async fn serve_stdio(home: Home) -> Result<(), Error> {
    let bridge = Arc::new(Bridge {
        upstream: Upstream::new(home.clone()),
        home,
        suspended: Mutex::default(),
    });
    let connecting = bridge.clone();
    tokio::spawn(async move { connecting.upstream.connect_early().await });

    let stdio = (tokio::io::stdin(), tokio::io::stdout());
    let service = bridge.serve(stdio).await.map_err(|cause| {
        Error::Refused(format!(
            "This command is for an MCP client to start: {cause}"
        ))
    })?;
    let _ = service.waiting().await;
    Ok(())
}

impl Bridge {
    async fn call(
        &self,
        request: CallToolRequestParams,
        context: &Context,
    ) -> Result<CallToolResponse, Error> {
        let mut deadline = Instant::now() + DEADLINE;
        let mut call = match request.request_state {
            Some(_) => by(deadline, self.resume(request)).await?,
            None => by(deadline, self.begin(request, context)).await?,
        };
        loop {
            match by(deadline, call.next_message()).await? {
                FromHub::Finished {
                    text,
                    picture,
                    is_error,
                    ..
                } => {
                    return Ok(tool_result(text.to_string(), picture, is_error));
                }
                FromHub::Elicit {
                    message,
                    wants_words,
                    ..
                } => {
                    let question = question(message, wants_words);
                    if returns_with_questions(context) {
                        return Ok(self.suspend(call, question));
                    }
                    let result = context.peer.create_elicitation(question).await;
                    // The time that the client's user takes does not count.
                    deadline = Instant::now() + DEADLINE;
                    by(deadline, call.answer(answer_in(result.ok()))).await?;
                }
                _ => {}
            }
        }
    }

    async fn begin(
        &self,
        request: CallToolRequestParams,
        context: &Context,
    ) -> Result<PendingCall, Error> {
        let arguments = Value::from(request.arguments.unwrap_or_default());
        if arguments.to_string().len() > LONGEST_REQUEST {
            return Err(Error::Refused(format!(
                "The arguments are longer than {LONGEST_REQUEST} bytes."
            )));
        }
        let agent = agent_name(context.client_info());
        let can_elicit = context
            .client_capabilities()
            .is_some_and(|client| client.elicitation.is_some());
        self.upstream
            .call(&agent, request.name.into(), arguments, can_elicit)
            .await
    }

    /// Keeps the call until the client makes it again with the answer.
    fn suspend(&self, call: PendingCall, question: ElicitRequestParams) -> CallToolResponse {
        let state = call.id.to_string();
        let mut suspended = self.suspended.lock();
        suspended.insert(0, call);
        suspended.truncate(MOST_SUSPENDED);

        let request = InputRequest::Elicitation(ElicitRequest::new(question));
        let requests = [(ANSWER.into(), request)].into();
        CallToolResponse::InputRequired(InputRequiredResult::new(Some(requests), Some(state)))
    }

    async fn resume(&self, request: CallToolRequestParams) -> Result<PendingCall, Error> {
        let is_named = |call: &mut PendingCall| Some(call.id.to_string()) == request.request_state;
        let Some(call) = self.suspended.lock().extract_if(.., is_named).next() else {
            return Err(Error::Refused(
                "That question is no longer open. Make the call again.".into(),
            ));
        };
        let response = request
            .input_responses
            .and_then(|mut responses| responses.remove(ANSWER));
        let result = response.and_then(|response| serde_json::from_value(response).ok());
        call.answer(answer_in(result)).await?;
        Ok(call)
    }
}

/// Gives up on a hub that is frozen.
async fn by<T>(
    deadline: Instant,
    work: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    timeout_at(deadline, work).await.map_err(|_| Error::Late)?
}

/// In the newer protocol a server cannot ask during a call. The call returns with its question.
fn returns_with_questions(context: &Context) -> bool {
    context
        .protocol_version()
        .is_some_and(|version| version >= ProtocolVersion::V_2026_07_28)
}

fn agent_name(client: Option<Implementation>) -> String {
    match client {
        Some(client) => client.title.unwrap_or(client.name),
        None => "An agent".into(),
    }
}

fn question(message: String, wants_words: bool) -> ElicitRequestParams {
    let mut requested_schema = ElicitationSchema::new(Default::default());
    if wants_words
        && let Ok(with_field) = ElicitationSchema::builder().optional_string(ANSWER).build()
    {
        requested_schema = with_field;
    }
    ElicitRequestParams::FormElicitationParams {
        meta: None,
        message,
        requested_schema,
    }
}

/// A client that gives no result has not accepted.
fn answer_in(result: Option<ElicitResult>) -> Elicited {
    let Some(result) = result else {
        return Elicited {
            accepted: false,
            words: None,
        };
    };
    let field = result
        .content
        .as_ref()
        .and_then(|content| content.get(ANSWER));
    Elicited {
        accepted: result.action == ElicitationAction::Accept,
        words: field.and_then(Value::as_str).map(String::from),
    }
}

fn tool_result(
    text: String,
    picture: Option<(String, String)>,
    is_error: bool,
) -> CallToolResponse {
    let mut blocks = vec![ContentBlock::text(text)];
    if let Some((bytes, media_type)) = picture {
        blocks.push(ContentBlock::image(bytes, media_type));
    }
    if is_error {
        CallToolResult::error(blocks).into()
    } else {
        CallToolResult::success(blocks).into()
    }
}

fn describe(tool: &tools::Definition) -> Tool {
    let annotations = ToolAnnotations::new().read_only(tool.only_reads);
    Tool::new(tool.name, tool.description, (tool.schema)()).annotate(annotations)
}

impl ServerHandler for Bridge {
    fn get_info(&self) -> ServerConfig {
        let server = Implementation::new("errand", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(server)
            .with_instructions(tools::INSTRUCTIONS)
    }

    /// The person sees the session from the moment its agent connects. A failure is told at the
    /// first call.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let client = context
            .peer
            .peer_info()
            .map(|info| info.client_info.clone());
        let _ = self.upstream.connect(&agent_name(client)).await;
    }

    /// The tools are listed even with a broken settings file, so that a call can name the bad line.
    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let settings = settings_file::load(&self.home.settings()).unwrap_or_default();
        let listed = tools::listed(&settings).map(describe).collect();
        Ok(ListToolsResult::with_all_items(listed))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let failure = match context
            .ct
            .run_until_cancelled(self.call(request, &context))
            .await
        {
            Some(Ok(response)) => return Ok(response),
            Some(Err(error)) => error.to_string(),
            None => tools::Failure::Cancelled.to_string(),
        };
        Ok(CallToolResult::error(vec![ContentBlock::text(failure)]).into())
    }
}
