//! Runs slow work away from the window's thread, and brings its result back as a task.

use std::sync::Arc;

use iced::Task;
use tokio::task::JoinHandle;

use crate::hub::Hub;

/// How far something that the person started has come.
pub enum Progress<T> {
    Running,
    Done(T),
    Failed(String),
}

impl<T> From<Result<T, String>> for Progress<T> {
    fn from(result: Result<T, String>) -> Self {
        result.map_or_else(Self::Failed, Self::Done)
    }
}

/// Runs work on the hub's own runtime, where whatever it starts outlives the window.
pub fn spawn<T, Work>(hub: &Arc<Hub>, work: impl FnOnce(Arc<Hub>) -> Work) -> Task<T>
where
    T: Send + 'static,
    Work: Future<Output = T> + Send + 'static,
{
    result_of(hub.runtime().spawn(work(hub.clone())))
}

/// Runs work that may wait for the disk or the keychain.
pub fn spawn_blocking<T: Send + 'static>(
    hub: &Arc<Hub>,
    work: impl FnOnce(&Hub) -> T + Send + 'static,
) -> Task<T> {
    let shared = hub.clone();
    result_of(hub.runtime().spawn_blocking(move || work(&shared)))
}

/// Work that panicked gives nothing.
fn result_of<T: Send + 'static>(job: JoinHandle<T>) -> Task<T> {
    Task::future(job).then(|ended| ended.map_or_else(|_| Task::none(), Task::done))
}
