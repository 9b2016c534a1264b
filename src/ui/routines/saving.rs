//! The form that saves a session as a routine.

use std::sync::Arc;

use iced::widget::operation::focus;
use iced::widget::{column, row};
use iced::{Element, Task};

use crate::hub::{self, Command, Draft, Hub, SaveRequest, SessionId, SessionView};
use crate::routine::inputs;
use crate::routine::library::key_of;
use crate::ui::design::style::DANGER;
use crate::ui::design::widgets::{
    Icon, Segment, banner, field, group, labelled, main_button, plain_button, segments, small,
    strong, tick_box,
};
use crate::ui::{commands, tasks};

const NAME_FIELD: &str = "routine name";

pub struct SaveForm {
    session: SessionId,
    is_conversation: bool,
    as_message: bool,
    name: String,
    /// The names of the routines that there are.
    taken: Vec<String>,
    /// Each is `name=value`. The last is empty, for a further one.
    inputs: Vec<String>,
    /// Every step that could be kept, with its number in the session.
    steps: Vec<(u32, String)>,
    from: u32,
    error: Option<String>,
}

#[derive(Clone)]
pub enum Message {
    Listed {
        steps: Vec<(u32, String)>,
        from: u32,
    },
    NameEdited(String),
    InputEdited(usize, String),
    From(u32),
    Kind(bool),
    Save,
    Drafted(Box<Draft>),
    Failed(String),
    /// The screen handles this itself. It has the name of what was saved.
    Closed(Option<String>),
}

impl SaveForm {
    pub fn open(hub: &Arc<Hub>, session: &SessionView) -> (Self, Task<Message>) {
        let form = Self {
            session: session.record.id,
            is_conversation: session.record.conversation.is_some(),
            as_message: false,
            name: String::new(),
            taken: hub
                .snapshot()
                .routines
                .into_iter()
                .map(|view| view.name)
                .collect(),
            inputs: vec![String::new()],
            steps: Vec::new(),
            from: 0,
            error: None,
        };
        let session = form.session;
        let listing = tasks::spawn(hub, move |hub| async move {
            let recent = hub.recording(session, None).await;
            let from = recent
                .iter()
                .find_map(|recent| Some(recent.steps.first()?.0))
                .unwrap_or(0);
            // An early step that cannot be kept must not hide the later ones.
            match hub.recording(session, Some(0)).await.or(recent) {
                Ok(all) => Message::Listed {
                    steps: all
                        .steps
                        .iter()
                        .map(|(number, step)| (*number, step.to_string()))
                        .collect(),
                    from,
                },
                Err(error) => Message::Failed(commands::for_person(error)),
            }
        });
        (form, Task::batch([listing, focus(NAME_FIELD)]))
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Listed { steps, from } => {
                self.as_message = self.is_conversation && steps.is_empty();
                (self.steps, self.from) = (steps, from);
            }
            Message::NameEdited(name) => self.name = name,
            Message::InputEdited(index, pair) => {
                self.inputs[index] = pair;
                if self.inputs.last().is_some_and(|last| !last.is_empty()) {
                    self.inputs.push(String::new());
                }
            }
            Message::From(number) => self.from = number,
            Message::Kind(as_message) => self.as_message = as_message,
            Message::Save => return self.draft(hub),
            Message::Drafted(draft) => {
                let name = draft.name.clone();
                return commands::request(hub, Command::KeepRoutine(draft)).map(move |kept| {
                    match kept {
                        Ok(()) => Message::Closed(Some(name.clone())),
                        Err(cause) => Message::Failed(cause),
                    }
                });
            }
            Message::Failed(cause) => self.error = Some(cause),
            Message::Closed(_) => {}
        }
        Task::none()
    }

    fn draft(&self, hub: &Arc<Hub>) -> Task<Message> {
        let (session, name, as_message) = (self.session, self.name.clone(), self.as_message);
        let (inputs, from) = (
            inputs::parse(&self.inputs),
            Some(if as_message { 0 } else { self.from }),
        );
        let drafting = tasks::spawn(hub, move |hub| async move {
            hub.draft_routine(
                session,
                SaveRequest {
                    name,
                    inputs: inputs?,
                    from,
                    as_message,
                },
            )
            .await
        });
        drafting.map(|drafted: hub::Result<Draft>| match drafted {
            Ok(draft) => Message::Drafted(draft.into()),
            Err(error) => Message::Failed(commands::for_person(error)),
        })
    }

    pub fn view(&self) -> Element<'_, Message> {
        let name = field("Monthly invoices", &self.name)
            .id(NAME_FIELD)
            .width(320)
            .on_input(Message::NameEdited)
            .on_submit(Message::Save);
        let is_taken = self
            .taken
            .iter()
            .any(|taken| key_of(taken) == key_of(&self.name));
        let kinds =
            [("The steps", false), ("The message", true)].map(|(label, as_message)| Segment {
                label,
                is_chosen: as_message == self.as_message,
                on_press: Message::Kind(as_message),
            });
        let kind = self.is_conversation.then(|| {
            labelled(
                "Repeat",
                "Steps run without a model. The first message goes to the agent again each time.",
                segments(kinds),
            )
        });
        let inputs = self.inputs.iter().enumerate().map(|(index, pair)| {
            let edited = move |pair| Message::InputEdited(index, pair);
            field("name=value", pair)
                .id(format!("input {index}"))
                .width(320)
                .on_input(edited)
                .into()
        });
        let about_inputs = "A value that may differ next time, as it was used: seed=leeks. Or a date: month={last month}.";
        let rows = [
            Some(labelled(
                "Name",
                if is_taken {
                    "This replaces the routine of that name."
                } else {
                    ""
                },
                name,
            )),
            kind,
            Some(labelled("Inputs", about_inputs, column(inputs).spacing(4))),
            (!self.as_message).then(|| self.step_list()),
        ];
        let save = main_button(if is_taken { "Replace" } else { "Save" })
            .on_press_maybe((!self.name.trim().is_empty()).then_some(Message::Save));
        column![
            self.error
                .as_deref()
                .map(|error| banner(Icon::CircleAlert, DANGER, error, None)),
            group("", rows.into_iter().flatten()),
            row![save, plain_button("Cancel").on_press(Message::Closed(None))].spacing(8)
        ]
        .spacing(12)
        .into()
    }

    /// Ticking a step takes in all that follow it, and unticking one leaves out all before it.
    fn step_list(&self) -> Element<'_, Message> {
        let steps = self.steps.iter().map(|(number, words)| {
            tick_box(words, *number >= self.from, move |is_ticked| {
                Message::From(if is_ticked { *number } else { number + 1 })
            })
        });
        let remark = if self.steps.is_empty() {
            "No browser step has succeeded in this session."
        } else {
            "The routine begins with the first ticked step."
        };
        column![strong("Steps"), small(remark)]
            .extend(steps)
            .spacing(8)
            .into()
    }
}
