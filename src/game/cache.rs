//! Decoded resources, kept up to a budget. What is kept changes only the speed, never a result.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use lru::LruCache;

use crate::Result;

/// Enough for a scene and its neighbours when playing straight through.
const DEFAULT_BUDGET: usize = 16 << 20;
/// What an entry costs besides its content.
const OVERHEAD: usize = 1024;

pub(super) struct Cache(Mutex<Kept>);

struct Kept {
    /// Each `Loaded<T>` and its weight, by its `T` and its name.
    entries: LruCache<(TypeId, String), (Box<dyn Any + Send>, usize)>,
    weight: usize,
    budget: usize,
}

/// Absences and failures are kept too, since a graph may ask for one resource again and again,
/// but not a failure that may pass.
pub(super) type Loaded<T> = Result<Option<Arc<T>>>;

impl Default for Cache {
    fn default() -> Self {
        Self(Mutex::new(Kept { entries: LruCache::unbounded(), weight: 0, budget: DEFAULT_BUDGET }))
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
        if let Some(outcome) = self.kept().entries.get(&key).and_then(|it| it.0.downcast_ref()) {
            return Loaded::clone(outcome);
        }
        // Not under the lock, so that one thread's decoding never holds up another's hit.
        let loaded = match load() {
            Err(error) if error.may_pass() => return Err(error),
            loaded => loaded,
        };
        let weight = OVERHEAD + if let Ok(Some((_, weight))) = loaded { weight } else { 0 };
        let outcome: Loaded<T> = loaded.map(|found| found.map(|(value, _)| Arc::new(value)));
        let mut kept = self.kept();
        let replaced = kept.entries.put(key, (Box::new(outcome.clone()), weight));
        kept.weight = kept.weight + weight - replaced.map_or(0, |(_, weight)| weight);
        // The newest stays, however large.
        while kept.weight > kept.budget && kept.entries.len() > 1 {
            kept.weight -= kept.entries.pop_lru().map_or(0, |(_, (_, weight))| weight);
        }
        outcome
    }

    pub(super) fn raise_budget(&self, bytes: usize) {
        let mut kept = self.kept();
        kept.budget = kept.budget.max(bytes);
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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
