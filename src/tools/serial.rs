//! A browser's stand-in for `parallel.rs`. A page has one thread, so all work is done at once.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The result of work, which only a [`promise`] does not have from the start.
pub(crate) struct Job<T>(Arc<Mutex<Option<T>>>);

/// `work` must end without waiting for its caller.
pub(crate) fn spawn<T>(work: impl FnOnce() -> T) -> Job<T> {
    Job(Arc::new(Mutex::new(Some(work()))))
}

/// A job that is finished by calling the function, for what only the user can do.
pub(crate) fn promise<T>() -> (Job<T>, impl FnOnce(T)) {
    let job = Job(Arc::default());
    let shared = Job(job.0.clone());
    (job, move |result| *shared.result() = Some(result))
}

impl<T> Job<T> {
    fn result(&self) -> MutexGuard<'_, Option<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn join(self) -> T {
        self.result().take().expect("a promise is joined only once it is finished")
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.result().is_some()
    }
}

pub(crate) fn both<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

pub(crate) fn map<T, R>(items: &[T], work: impl Fn(&T) -> R) -> Vec<R> {
    items.iter().map(work).collect()
}
