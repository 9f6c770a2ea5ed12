//! `TFX.CFG` and `TFX.BAT`: what an installation says about itself.

use super::text;

/// The settings of `TFX.CFG` that concern presentations. A value that is absent or not a number is
/// `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Config {
    /// `LANG`: 1 to 5 are English, French, German, Italian and Spanish.
    pub language: Option<u8>,
    /// `MUSIC`: 0 is off, 1 Sound Blaster and CD, 2 Roland LAPC-I, 3 AdLib and 4 Roland SCC-1.
    pub music: Option<u8>,
}

impl Config {
    /// Reads the `KEY=value` lines. Any other line is ignored.
    pub fn parse(bytes: &[u8]) -> Self {
        let mut config = Self::default();
        for (key, value) in dos_text(bytes).lines().filter_map(|line| line.split_once('=')) {
            match key.trim() {
                "lang" => config.language = value.trim().parse().ok(),
                "music" => config.music = value.trim().parse().ok(),
                _ => {}
            }
        }
        config
    }
}

/// The program that the line `start [DID=D:] NAME` of a `TFX.BAT` names, in lower case and without
/// `.par`.
pub fn start_program(batch_file: &[u8]) -> Option<String> {
    dos_text(batch_file).lines().find_map(|line| {
        let mut words =
            line.split_whitespace().skip_while(|word| matches!(*word, "@" | "call" | "lh"));
        let command = words.next()?.rsplit(['@', '\\', ':']).next()?;
        let program =
            words.find(|word| !word.contains('=') && !word.starts_with(['/', '-', '%']))?;
        matches!(command, "start" | "start.exe").then(|| program.trim_end_matches(".par").into())
    })
}

/// The text in lower case, up to the end-of-file mark that DOS editors leave. Only its ASCII
/// matters, so remarks may be in any code page.
fn dos_text(bytes: &[u8]) -> String {
    text::skim(bytes)
        .split('\x1a')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_read_however_the_file_was_saved() {
        let expected = Config { language: Some(3), music: Some(4) };
        assert_eq!(Config::parse(b"SOUND=1\r\nLANG=3\r\nMUSIC=4\x1a"), expected);
        assert_eq!(Config::parse("\u{feff}lang = 3\n\n  Music=04 \n".as_bytes()), expected);
        assert_eq!(Config::parse(b"LANG=german\nMUSIC\n"), Config::default());
    }

    #[test]
    fn the_start_line_names_the_first_program() {
        assert_eq!(start_program(b"start cd_demo\r\n").as_deref(), Some("cd_demo"));
        assert_eq!(
            start_program(b"@echo off\r\nrem start x\r\n@C:\\TFX\\START DID=D: TFX\r\n").as_deref(),
            Some("tfx")
        );
        assert_eq!(start_program(b"install\r\nstart\r\n"), None);
    }
}
