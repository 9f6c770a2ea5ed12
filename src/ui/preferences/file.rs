//! The file that holds the settings.

use std::path::Path;
use std::time::Duration;

use super::Preferences;
use super::document::Document;
use super::kept::{KeptText, kept_file};
use crate::{Error, Result};

/// The least time between saves of the volume, which a held key changes at each repeat.
const VOLUME_PAUSE: Duration = Duration::from_secs(1);

/// The preferences and their file. One that cannot be read is never overwritten: changes then wait
/// until it can be.
#[derive(Debug, Default)]
pub(crate) struct PreferencesFile {
    text: Option<Box<dyn KeptText>>,
    current: Preferences,
    /// As last read or written. Where `current` differs, a change has yet to be saved.
    stored: Preferences,
    /// Whether it has been written since the last call that told the time.
    has_just_saved: bool,
    pause_ends: Option<Duration>,
    is_waiting: bool,
    trouble: Option<String>,
}

impl PreferencesFile {
    pub(crate) const NAME: &str = "settings.toml";

    /// Reads the one in the platform's folder for settings.
    pub(crate) fn open() -> Self {
        Self::of(kept_file(Self::NAME))
    }

    #[cfg(test)]
    pub(crate) fn at(path: std::path::PathBuf) -> Self {
        Self::of(Some(Box::new(path)))
    }

    pub(crate) fn of(text: Option<Box<dyn KeptText>>) -> Self {
        let mut file = Self::default();
        file.text = text;
        file.synchronise();
        file
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.text.as_ref().map(|text| text.place())
    }

    pub(crate) fn get(&self) -> &Preferences {
        &self.current
    }

    /// Makes a change, on top of any that has been made to the file meanwhile, and saves it.
    pub(crate) fn update(&mut self, change: impl FnOnce(&mut Preferences)) {
        if !self.is_waiting {
            self.synchronise();
        }
        change(&mut self.current);
        let volume_alone =
            self.stored == Preferences { volume: self.stored.volume, ..self.current.clone() };
        self.is_waiting = volume_alone && (self.has_just_saved || self.pause_ends.is_some());
        if !self.is_waiting {
            self.synchronise();
        }
    }

    /// Saves a change that has waited long enough, or tells when to call again.
    pub(crate) fn save_if_due(&mut self, now: Duration) -> Option<Duration> {
        if !self.has_just_saved && self.pause_ends.take_if(|end| *end <= now).is_some() {
            self.flush();
        }
        if std::mem::take(&mut self.has_just_saved) {
            self.pause_ends = Some(now + VOLUME_PAUSE);
        }
        self.pause_ends.filter(|_| self.is_waiting).map(|end| end - now)
    }

    /// Saves any change that is waiting.
    pub(crate) fn flush(&mut self) {
        if self.is_waiting {
            self.synchronise();
        }
    }

    /// What is wrong with the file.
    pub(crate) fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    fn synchronise(&mut self) {
        self.is_waiting = false;
        self.trouble = self.merge().err().map(|error| error.to_string());
    }

    fn merge(&mut self) -> Result<()> {
        let Some(text) = self.text.as_deref() else { return Ok(()) };
        let mut document = load(text).map_err(|error| {
            error.with_hint(
                "the file is left as it is, and no setting is saved until you correct or delete it",
            )
        })?;
        if self.current != self.stored {
            document.change(&self.stored, &self.current);
            text.write(&document.to_string())?;
            self.has_just_saved = true;
        }
        let (preferences, faults) = document.read();
        (self.stored, self.current) = (preferences.clone(), preferences);
        if faults.is_empty() {
            return Ok(());
        }
        Err(Error::damaged(text.place().display(), faults.join("; "))
            .with_hint("the other settings apply"))
    }
}

impl Drop for PreferencesFile {
    fn drop(&mut self) {
        self.flush();
    }
}

fn load(text: &dyn KeptText) -> Result<Document> {
    let parsed = text.read()?.map_or(Ok(Document::default()), |text| Document::parse(&text));
    parsed.map_err(|error| error.within(text.place().display()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::NamedTempFile;

    use super::*;
    use crate::ui::picture::Filter;

    fn holding(bytes: &[u8]) -> (PreferencesFile, tempfile::TempPath) {
        let path = NamedTempFile::new().unwrap().into_temp_path();
        fs::write(&path, bytes).unwrap();
        (PreferencesFile::at(path.to_path_buf()), path)
    }

    #[test]
    fn two_windows_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("retrace/settings.toml");
        let [mut one, mut two] = [(); 2].map(|()| PreferencesFile::at(path.clone()));
        assert!(!path.exists());
        one.update(|it| it.callsign = "\"Ace\"".into());
        two.update(|it| it.remember(folder.path(), None));
        two.update(|it| it.remember(&folder.path().join("."), None));
        let saved = PreferencesFile::at(path.clone());
        assert_eq!((&*saved.get().callsign, saved.get().recent.len()), ("\"Ace\"", 1));
        assert!(fs::read_to_string(path).unwrap().starts_with("version = 1\n"));
    }

    #[test]
    fn the_first_releases_file_is_read_as_written_and_in_utf_16() {
        let stored =
            Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/version-1/settings.toml");
        let text = fs::read_to_string(stored).unwrap();
        let wide: Vec<_> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let mut expected = Preferences { volume: 95, ..Preferences::default() };
        expected.picture.filter = Filter::Nearest;
        for bytes in [text.as_bytes(), &wide] {
            let (mut file, path) = holding(bytes);
            assert_eq!((file.get(), file.trouble()), (&expected, None));
            file.update(|it| it.volume = 90);
            assert_eq!(fs::read_to_string(path).unwrap(), text.replace("95", "90"));
        }
    }

    #[test]
    fn a_held_volume_key_saves_its_first_and_last_values() {
        let (mut file, path) = holding(b"volume = 50\n");
        let stored = || fs::read_to_string(&path).unwrap();
        for fifth in 0..5 {
            file.update(|it| it.volume += 1);
            assert_eq!(file.save_if_due(VOLUME_PAUSE * fifth / 5).is_some(), fifth > 0);
        }
        assert_eq!(stored(), "volume = 51\n");
        assert_eq!((file.save_if_due(VOLUME_PAUSE), &*stored()), (None, "volume = 55\n"));
        file.update(|it| it.volume += 1);
        drop(file);
        assert_eq!(stored(), "volume = 56\n");
    }

    #[test]
    fn a_damaged_or_later_file_is_reported_and_kept_until_it_is_corrected() {
        for (bytes, cause) in [
            (&b"volume = 50\n[picture"[..], "line 2"),
            (b"# H\xf6he", "not UTF-8"),
            (b"version = 2\nnovelty = true", "later retrace"),
        ] {
            let (mut file, path) = holding(bytes);
            assert!(file.trouble().unwrap().contains(cause), "{cause}");
            file.update(|it| it.volume = 10);
            assert_eq!(file.get().volume, 10);
            assert_eq!(fs::read(&path).unwrap(), bytes);
            fs::write(&path, "callsign = 'A'\n").unwrap();
            file.update(|_| {});
            assert_eq!(fs::read_to_string(&path).unwrap(), "callsign = 'A'\nvolume = 10\n");
        }
    }
}
