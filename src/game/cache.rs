//! Decoded resources, kept up to a budget. What is kept changes only the speed, never a result.

use std::any::{Any, TypeId};
use std::collections::HashMap;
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
    /// A lock for each resource that is being loaded, at which others who want it wait.
    loading: HashMap<(TypeId, String), Arc<Mutex<()>>>,
    weight: usize,
    budget: usize,
}

/// Absences and failures are kept too, since a graph may ask for one resource again and again,
/// but not a failure that may pass.
pub(super) type Loaded<T> = Result<Option<Arc<T>>>;

impl Default for Cache {
    fn default() -> Self {
        let (entries, loading) = (LruCache::unbounded(), HashMap::new());
        Self(Mutex::new(Kept { entries, loading, weight: 0, budget: DEFAULT_BUDGET }))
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
        let find = || self.kept().entries.get(&key).and_then(|it| it.0.downcast_ref().cloned());
        if let Some(outcome) = find() {
            return outcome;
        }
        // Not under the one lock, so that a thread's decoding never holds up another's hit.
        let turn = self.kept().loading.entry(key.clone()).or_default().clone();
        let _turn = turn.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = find().unwrap_or_else(|| self.keep(key.clone(), load()));
        self.kept().loading.remove(&key);
        outcome
    }

    fn keep<T: Send + Sync + 'static>(
        &self,
        key: (TypeId, String),
        loaded: Result<Option<(T, usize)>>,
    ) -> Loaded<T> {
        let loaded = match loaded {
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

    #[test]
    fn two_who_want_one_resource_decode_it_once() {
        let (cache, (started, has_started)) = (Cache::default(), std::sync::mpsc::channel());
        let cache = &cache;
        let (first, second) = crate::tools::parallel::both(
            move || {
                cache.get("a", || {
                    started.send(()).unwrap();
                    while Arc::strong_count(cache.kept().loading.values().next().unwrap()) < 3 {}
                    Ok(Some((1, 0)))
                })
            },
            || has_started.recv().map(|()| cache.get("a", || Ok(Some((2, 0))))).unwrap(),
        );
        assert_eq!([first, second], [Ok(Some(Arc::new(1))), Ok(Some(Arc::new(1)))]);
    }
}
