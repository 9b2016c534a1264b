//! `errand mcp`: an MCP server on stdio that passes calls to the hub, and outlives the hub's restarts.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures::StreamExt;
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
use tokio::sync::mpsc;

use super::link::{Error, Link};
use super::wire::{FromHub, LONGEST_REQUEST, ToHub};
use crate::hub::SessionId;
use crate::store::{Home, settings_file};
use crate::{agent, tools};

const ANSWER: &str = "answer";
/// Calls whose client was sent away with a question, and may never come back.
const MOST_PARKED: usize = 32;

type Listeners = Arc<Mutex<Option<HashMap<u64, mpsc::Sender<FromHub>>>>>;

struct Bridge {
    home: Home,
    connection: tokio::sync::Mutex<Connection>,
    last_call: AtomicU64,
    parked: Mutex<Vec<Pending>>,
}

#[derive(Default)]
struct Connection {
    /// Made before the client has said who it is.
    early: Option<Link>,
    open: Option<(mpsc::Sender<ToHub>, Listeners)>,
    session: Option<SessionId>,
}

/// A call that the hub is working on. Dropping it cancels the call.
struct Pending {
    id: u64,
    outgoing: mpsc::Sender<ToHub>,
    listeners: Listeners,
    heard: mpsc::Receiver<FromHub>,
}

pub async fn serve_stdio(home: Home) -> Result<(), Error> {
    let bridge = Arc::new(Bridge {
        home,
        connection: Default::default(),
        last_call: 0.into(),
        parked: Mutex::default(),
    });
    let starting = bridge.clone();
    tokio::spawn(async move {
        let mut connection = starting.connection.lock().await;
        connection.early = Link::connect_or_start(&starting.home).await.ok();
    });
    let service = bridge
        .serve((tokio::io::stdin(), tokio::io::stdout()))
        .await;
    let _ = service
        .map_err(|cause| {
            Error::Refused(format!(
                "This command is for an MCP client to start: {cause}"
            ))
        })?
        .waiting()
        .await;
    Ok(())
}

impl Bridge {
    async fn connected(
        &self,
        client: Option<Implementation>,
    ) -> Result<(mpsc::Sender<ToHub>, Listeners), Error> {
        let mut connection = self.connection.lock().await;
        if let Some(open) = connection
            .open
            .clone()
            .filter(|(_, listeners)| listeners.lock().is_some())
        {
            return Ok(open);
        }
        let agent = client
            .map(|client| client.title.unwrap_or(client.name))
            .unwrap_or_else(|| "An agent".into());
        let folder = std::env::current_dir().unwrap_or_else(|_| "/".into());
        let (link, opened) = loop {
            let (is_new, mut link) = match connection.early.take() {
                Some(early) => (false, early),
                None => (true, Link::connect_or_start(&self.home).await?),
            };
            let open = ToHub::Open {
                agent: agent.clone(),
                folder: folder.clone(),
                resumes: connection.session,
            };
            match link
                .request(
                    std::env::var(agent::TICKET_VARIABLE)
                        .map_or(open, |ticket| ToHub::Join { ticket }),
                )
                .await
            {
                Err(Error::Lost) if !is_new => {}
                opened => break (link, opened?),
            }
        };
        let (
            FromHub::Opened(session),
            Link {
                outgoing,
                mut incoming,
            },
        ) = (opened, link)
        else {
            return Err(Error::Lost);
        };
        let listeners: Listeners = Arc::new(Mutex::new(Some(HashMap::new())));
        (connection.session, connection.open) =
            (Some(session), Some((outgoing.clone(), listeners.clone())));
        let routes = listeners.clone();
        tokio::spawn(async move {
            while let Some(Ok(message)) = incoming.next().await {
                let (FromHub::Elicit { id, .. } | FromHub::Finished { id, .. }) = message else {
                    continue;
                };
                routes
                    .lock()
                    .as_ref()
                    .and_then(|routes| routes.get(&id))
                    .map(|listener| listener.try_send(message));
            }
            routes.lock().take();
        });
        Ok((outgoing, listeners))
    }

    async fn begin(
        &self,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<Pending, Error> {
        if let Some(state) = &request.request_state {
            let parked = self
                .parked
                .lock()
                .extract_if(.., |pending| pending.id.to_string() == *state)
                .next();
            let pending = parked.ok_or_else(|| {
                Error::Refused("That question is no longer open. Make the call again.".into())
            })?;
            let answer = request
                .input_responses
                .and_then(|mut answers| serde_json::from_value(answers.remove(ANSWER)?).ok());
            return pending.answer(answer).await.map(|()| pending);
        }
        let arguments = Value::from(request.arguments.unwrap_or_default());
        if arguments.to_string().len() > LONGEST_REQUEST {
            return Err(Error::Refused(format!(
                "The arguments are longer than {LONGEST_REQUEST} bytes."
            )));
        }
        let (outgoing, listeners) = self.connected(context.client_info()).await?;
        let (id, (listener, heard)) = (
            self.last_call.fetch_add(1, Ordering::Relaxed),
            mpsc::channel(2),
        );
        listeners
            .lock()
            .as_mut()
            .ok_or(Error::Lost)?
            .insert(id, listener);
        let can_elicit = context
            .client_capabilities()
            .is_some_and(|client| client.elicitation.is_some());
        outgoing
            .send(ToHub::Call {
                id,
                tool: request.name.into(),
                arguments,
                can_elicit,
                wants_data: false,
            })
            .await
            .map_err(|_| Error::Lost)?;
        Ok(Pending {
            id,
            outgoing,
            listeners,
            heard,
        })
    }

    async fn call(
        &self,
        request: CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, Error> {
        let mut pending = self.begin(request, context).await?;
        loop {
            let question = match pending.heard.recv().await.ok_or(Error::Lost)? {
                FromHub::Elicit {
                    message,
                    wants_words,
                    ..
                } => question(message, wants_words),
                FromHub::Finished {
                    text,
                    picture,
                    is_error,
                    ..
                } => {
                    let blocks = [ContentBlock::text(text.to_string())]
                        .into_iter()
                        .chain(picture.map(|(bytes, kind)| ContentBlock::image(bytes, kind)))
                        .collect();
                    return Ok(if is_error {
                        CallToolResult::error(blocks)
                    } else {
                        CallToolResult::success(blocks)
                    }
                    .into());
                }
                _ => continue,
            };
            if context
                .protocol_version()
                .is_none_or(|version| version < ProtocolVersion::V_2026_07_28)
            {
                pending
                    .answer(context.peer.create_elicitation(question).await.ok())
                    .await?;
                continue;
            }
            // In the newer protocol the call returns with its question, and the client makes it again with the answer.
            let questions = [(
                ANSWER.into(),
                InputRequest::Elicitation(ElicitRequest::new(question)),
            )]
            .into();
            let (state, mut parked) = (pending.id.to_string(), self.parked.lock());
            parked.insert(0, pending);
            parked.truncate(MOST_PARKED);
            return Ok(CallToolResponse::InputRequired(InputRequiredResult::new(
                Some(questions),
                Some(state),
            )));
        }
    }
}

fn question(message: String, wants_words: bool) -> ElicitRequestParams {
    let with_words = wants_words
        .then(|| {
            ElicitationSchema::builder()
                .optional_string(ANSWER)
                .build()
                .ok()
        })
        .flatten();
    ElicitRequestParams::FormElicitationParams {
        meta: None,
        message,
        requested_schema: with_words.unwrap_or_else(|| ElicitationSchema::new(Default::default())),
    }
}

impl Pending {
    async fn answer(&self, result: Option<ElicitResult>) -> Result<(), Error> {
        let accepted = result
            .as_ref()
            .is_some_and(|result| result.action == ElicitationAction::Accept);
        let words = result.and_then(|result| Some(result.content?.get(ANSWER)?.as_str()?.into()));
        self.outgoing
            .send(ToHub::Elicited {
                id: self.id,
                accepted,
                words,
            })
            .await
            .map_err(|_| Error::Lost)
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.listeners
            .lock()
            .as_mut()
            .map(|listeners| listeners.remove(&self.id));
        let _ = self.outgoing.try_send(ToHub::Cancel { id: self.id });
    }
}

impl ServerHandler for Bridge {
    fn get_info(&self) -> ServerConfig {
        let server = Implementation::new("errand", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(server)
            .with_instructions(tools::INSTRUCTIONS)
    }

    /// The person sees the session from the moment its agent connects. A failure is told at the first call.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let _ = self
            .connected(
                context
                    .peer
                    .peer_info()
                    .map(|info| info.client_info.clone()),
            )
            .await;
    }

    /// With a broken settings file the tools are listed, and each names the line.
    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let settings = settings_file::load(&self.home.settings()).unwrap_or_default();
        let tool = |tool: &tools::Definition| {
            Tool::new(tool.name, tool.description, (tool.schema)())
                .annotate(ToolAnnotations::new().read_only(tool.only_reads))
        };
        Ok(ListToolsResult::with_all_items(
            tools::listed(&settings).map(tool).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let outcome = context
            .ct
            .run_until_cancelled(self.call(request, &context))
            .await;
        let failure = |error: Error| {
            CallToolResult::error(vec![ContentBlock::text(error.to_string())]).into()
        };
        Ok(outcome
            .unwrap_or(Err(Error::Refused("The call was cancelled.".into())))
            .unwrap_or_else(failure))
    }
}
