//! Spreading independent work over the cores.
//!
//! The code that starts a thread is large, so work is boxed to have it compiled only once.

use std::any::Any;
use std::marker::PhantomData;
use std::panic::resume_unwind;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// More would only multiply the memory that is in use at once.
const MOST_THREADS: usize = 8;

type AnyResult = Box<dyn Any + Send>;
type BorrowingWork<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Work on a thread of its own, which goes on if this is dropped.
pub(crate) struct Job<T>(thread::JoinHandle<AnyResult>, PhantomData<T>);

pub(crate) fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
    let work: Box<dyn FnOnce() -> AnyResult + Send> = Box::new(|| Box::new(work()));
    Job(thread::spawn(work), PhantomData)
}

impl<T: 'static> Job<T> {
    /// Waits for its result.
    pub(crate) fn join(self) -> T {
        let result = self.0.join().unwrap_or_else(|panic| resume_unwind(panic));
        *result.downcast().expect("its work gave this type")
    }

    /// Whether joining it would not wait.
    #[cfg(feature = "player")]
    pub(crate) fn is_finished(&self) -> bool {
        self.0.is_finished()
    }
}

/// The results of two jobs that run side by side.
pub(crate) fn both<A: Send, B>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B,
) -> (A, B) {
    let (mut a, mut b) = (None, None);
    side_by_side(vec![Box::new(|| a = Some(first()))], Box::new(|| b = Some(second())));
    a.zip(b).expect("both have run")
}

/// The result of `work` for each item, in the order of the items.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    map_on(cores.min(MOST_THREADS).min(items.len()), items, work)
}

/// The caller is one of the `threads`, so where there are no others it does all the work.
fn map_on<T: Sync, R: Send>(threads: usize, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let (next, results) =
        (AtomicUsize::new(0), Vec::from_iter(items.iter().map(|_| Mutex::new(None))));
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for (item, result) in turns.map_while(|index| items.get(index).zip(results.get(index))) {
            *result.lock().expect("each is locked once") = Some(work(item));
        }
    };
    let helpers = (1..threads).map(|_| Box::new(&take_turns) as BorrowingWork);
    side_by_side(helpers.collect(), Box::new(&take_turns));
    results.into_iter().filter_map(|result| result.into_inner().ok()?).collect()
}

/// Runs `own` here, and each of `helpers` on a thread of its own.
fn side_by_side(helpers: Vec<BorrowingWork>, own: Box<dyn FnOnce() + '_>) {
    thread::scope(|scope| {
        let helpers: Vec<_> = helpers.into_iter().map(|work| scope.spawn(work)).collect();
        own();
        helpers.into_iter().for_each(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic)));
    });
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn a_map_uses_every_core_and_keeps_the_order() {
        let all_at_work = Barrier::new(4);
        let results = map_on(4, &[0, 1, 2, 3], |&number| {
            all_at_work.wait();
            (number, thread::current().id())
        });
        let (numbers, threads): (Vec<_>, HashSet<_>) = results.into_iter().unzip();
        assert_eq!((numbers, threads.len()), (vec![0, 1, 2, 3], 4));
        assert_eq!(map_on(1, &[(); 2], |()| thread::current().id()), [thread::current().id(); 2]);
    }
}
