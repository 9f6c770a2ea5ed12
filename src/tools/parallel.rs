//! Spreading independent work over the cores.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// More would only multiply the memory that is in use at once.
const MOST_THREADS: usize = 8;

/// Work on a thread of its own, which goes on if this is dropped.
pub(crate) struct Job<T>(thread::JoinHandle<T>);

pub(crate) fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
    Job(thread::spawn(work))
}

impl<T> Job<T> {
    /// Waits for its result.
    pub(crate) fn join(self) -> T {
        self.0.join().unwrap_or_else(|panic| resume_unwind(panic))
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
    thread::scope(|scope| {
        let (helper, second) = (scope.spawn(first), second());
        (helper.join().unwrap_or_else(|panic| resume_unwind(panic)), second)
    })
}

/// The result of `work` for each item, in the order of the items.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    map_on(cores.min(MOST_THREADS).min(items.len()), items, work)
}

/// The caller is one of the `threads`, so where there are no others it does all the work.
fn map_on<T: Sync, R: Send>(threads: usize, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(take_turns)).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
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
