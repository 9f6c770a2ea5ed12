//! Finding a game's tunes by number (`docs/formats/audio.md`, section 3).

use std::sync::{Arc, OnceLock};

use crate::formats::launcher::Launcher;
use crate::formats::osl::{Device, Tune};
use crate::game::Game;
use crate::{Error, Result};

const LAUNCHER: &str = "START.EXE";
/// The first ten tunes. Only the place of the first is established.
const GUESSED_STEMS: [&str; 10] =
    ["intro", "inter", "news", "enrol", "death", "columbia", "libya", "ocean", "somalia", "yugo"];

/// Each device's tunes by number: the launcher's lists, or guesses where it has none.
pub(crate) struct TuneLists {
    launcher: Arc<Launcher>,
    /// Why the launcher is of no use.
    fault: Option<Error>,
    lists: [(Device, Vec<String>); 3],
}

impl TuneLists {
    pub(crate) fn of(game: &Game) -> Self {
        let (launcher, fault) = match game.launcher() {
            Ok(launcher) => (launcher, None),
            Err(fault) => (Arc::default(), Some(fault)),
        };
        let lists = Device::ALL.map(|device| {
            let guess = |stem| format!("tunes\\{stem}.{}", device.extension());
            let listed = launcher.tune_list(device).map(Vec::from);
            (device, listed.unwrap_or_else(|| GUESSED_STEMS.map(guess).into()))
        });
        Self { launcher, fault, lists }
    }

    /// The paths exactly as listed; some end in a space.
    pub(crate) fn paths(&self, device: Device) -> &[String] {
        self.lists.iter().find(|list| list.0 == device).map_or(&[], |list| &list.1)
    }

    pub(crate) fn launcher(&self) -> &Arc<Launcher> {
        &self.launcher
    }

    /// What the user should know if this device's list is guessed.
    fn notice(&self, device: Device) -> Option<String> {
        let cause = match &self.fault {
            Some(fault) => fault.message().to_owned(),
            None if self.launcher.tune_list(device).is_some() => return None,
            None => format!("{LAUNCHER}: it has no list of {device} tunes"),
        };
        Some(format!("{cause}; the music uses built-in tables, and tunes other than 0 are guesses"))
    }
}

/// The unpacked bytes of the tune at a listed path: from the archive, or loose, or from the archive
/// under the name as DOS would read it.
pub(crate) fn read_tune(game: &Game, path: &str) -> Result<Option<Vec<u8>>> {
    if path.starts_with(['\\', '/']) || path.split(['\\', '/']).any(|part| part.trim() == "..") {
        return Err(Error::unfit(path, "the path leads outside the game"));
    }
    match game.read(path)? {
        None => game.read(path.trim_end_matches([' ', '.'])),
        found => Ok(found),
    }
}

/// One device's tunes, each read the first time that it is asked for.
pub(super) struct Repertoire {
    lists: TuneLists,
    device: Device,
    tunes: Vec<OnceLock<Result<Arc<Tune>>>>,
}

impl Repertoire {
    pub fn new(game: &Game, device: Device) -> Self {
        let lists = TuneLists::of(game);
        let tunes = lists.paths(device).iter().map(|_| OnceLock::new()).collect();
        Self { lists, device, tunes }
    }

    pub fn launcher(&self) -> &Arc<Launcher> {
        self.lists.launcher()
    }

    pub fn notice(&self) -> Option<String> {
        self.lists.notice(self.device)
    }

    pub fn name(&self, number: u8) -> String {
        let path = self.lists.paths(self.device).get(usize::from(number));
        path.map_or_else(|| format!("tune {number}"), |path| path.trim_end().to_owned())
    }

    /// Reads every tune now, so that none can fail later in a way that may pass.
    pub fn load_all(&self, game: &Game) -> Result<()> {
        let numbers = (0..=u8::MAX).take(self.tunes.len());
        numbers
            .filter_map(|number| self.tune(game, number).err())
            .find(Error::may_pass)
            .map_or(Ok(()), Err)
    }

    pub fn tune(&self, game: &Game, number: u8) -> Result<Arc<Tune>> {
        let fail = |cause: &dyn std::fmt::Display| Error::damaged(self.name(number), cause);
        let Some(slot) = self.tunes.get(usize::from(number)) else {
            return Err(fail(&format_args!("the list has only {} tunes", self.tunes.len())));
        };
        let load = || {
            let bytes = read_tune(game, &self.lists.paths(self.device)[usize::from(number)])?;
            let bytes =
                bytes.ok_or_else(|| Error::missing(self.name(number), "not found in the game"))?;
            Tune::parse(&bytes).map(Arc::new).map_err(|cause| fail(&cause))
        };
        match slot.get().cloned().unwrap_or_else(load) {
            Err(error) if error.may_pass() => Err(error),
            tune => slot.get_or_init(|| tune).clone(),
        }
    }
}
