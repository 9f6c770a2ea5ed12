//! Decoded resources, kept up to a budget. What is kept changes only the speed, never a result.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Result;

/// Enough for a scene and its neighbours when playing straight through.
const DEFAULT_BUDGET: usize = 16 << 20;
/// What an entry costs besides its content.
const OVERHEAD: usize = 1024;

type Key = (TypeId, String);

pub(super) struct Cache(Mutex<Shelf>);

struct Shelf {
    entries: HashMap<Key, Entry>,
    weight: usize,
    budget: usize,
    clock: u64,
}

struct Entry {
    /// A `Loaded<T>`.
    outcome: Box<dyn Any + Send>,
    weight: usize,
    last_used: u64,
}

/// Absences and failures are kept too, since a graph may ask for one resource again and again,
/// but not a failure that may pass.
pub(super) type Loaded<T> = Result<Option<Arc<T>>>;

impl Default for Cache {
    fn default() -> Self {
        Self(Mutex::new(Shelf {
            entries: HashMap::new(),
            weight: 0,
            budget: DEFAULT_BUDGET,
            clock: 0,
        }))
    }
}

impl Cache {
    /// The named resource, from `load` if it is not kept. That gives the value and its size in memory.
    pub(super) fn get<T: Send + Sync + 'static>(
        &self,
        name: &str,
        load: impl FnOnce() -> Result<Option<(T, usize)>>,
    ) -> Loaded<T> {
        let key = (TypeId::of::<T>(), name.to_ascii_lowercase());
        if let Some(kept) = self.shelf().find(&key) {
            return kept;
        }
        // Not under the lock, so that one thread's decoding never holds up another's hit.
        let loaded = match load() {
            Err(error) if error.may_pass() => return Err(error),
            loaded => loaded,
        };
        let weight = if let Ok(Some((_, weight))) = loaded { weight } else { 0 };
        let outcome: Loaded<T> = loaded.map(|found| found.map(|(value, _)| Arc::new(value)));
        self.shelf().keep(key, Box::new(outcome.clone()), weight + OVERHEAD);
        outcome
    }

    pub(super) fn raise_budget(&self, bytes: usize) {
        let mut shelf = self.shelf();
        shelf.budget = shelf.budget.max(bytes);
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shelf {
    fn find<T: 'static>(&mut self, key: &Key) -> Option<Loaded<T>> {
        let entry = self.entries.get_mut(key)?;
        self.clock += 1;
        entry.last_used = self.clock;
        entry.outcome.downcast_ref().cloned()
    }

    /// Makes room by dropping the least recently used. The newest stays, however large.
    fn keep(&mut self, key: Key, outcome: Box<dyn Any + Send>, weight: usize) {
        self.remove(&key);
        while self.weight + weight > self.budget
            && let Some((oldest, _)) = self.entries.iter().min_by_key(|(_, entry)| entry.last_used)
        {
            self.remove(&oldest.clone());
        }
        self.clock += 1;
        self.weight += weight;
        self.entries.insert(key, Entry { outcome, weight, last_used: self.clock });
    }

    fn remove(&mut self, key: &Key) {
        self.weight -= self.entries.remove(key).map_or(0, |entry| entry.weight);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_recently_used_makes_room() {
        let cache = Cache::default();
        let mut loads = String::new();
        for name in ["a", "b", "A", "c", "a", "b"] {
            let load = || {
                loads += name;
                Ok(Some(((), DEFAULT_BUDGET / 3 + 1)))
            };
            cache.get(name, load).unwrap();
        }
        assert_eq!(loads, "abcb");
    }
}
