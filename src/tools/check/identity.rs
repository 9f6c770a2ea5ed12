//! Which files and CD tracks a copy of the game has.

use std::path::Path;

use super::{CheckFindings, Severity};
use crate::engine::sound::{Command, Mixer, PIT_RATE, Setup, Signal};
use crate::game::edition::{Edition, sha256};
use crate::game::makeup::Ingredient;
use crate::{Game, Result};

pub(super) struct Identity {
    /// Without its folders, which a bug report has no use for.
    pub(super) name: String,
    /// Only if the archive's hash is the published one.
    pub(super) edition: Option<&'static Edition>,
    pub(super) archive: Option<Fingerprint>,
    pub(super) executable: Option<Fingerprint>,
    pub(super) launcher: Option<Fingerprint>,
    pub(super) makeup: Vec<Ingredient>,
}

pub(super) struct Fingerprint {
    pub(super) size: u64,
    pub(super) sha256: String,
}

impl Identity {
    pub(super) fn of(game: &Game, findings: &mut CheckFindings) -> Self {
        let source = game.source();
        let [archive, executable, launcher] = ["DID.DAT", "TFX.DAT", "START.EXE"].map(|name| {
            let hashed = source.file(name).and_then(|file| {
                file.map(|file| Ok(Fingerprint { size: file.len(), sha256: sha256(&file)? }))
                    .transpose()
            });
            hashed.inspect_err(|error| findings.add(Severity::Fault, error)).ok().flatten()
        });
        check_tracks(game, findings);
        for remark in game
            .warnings()
            .iter()
            .map(String::as_str)
            .chain(game.typeface_notice().map(crate::Error::message))
        {
            findings.add(Severity::Note, remark);
        }
        let label = source.label();
        let name = Path::new(label).file_name().map_or(label.into(), |it| it.display().to_string());
        let edition = archive.as_ref().and_then(|archive| Edition::with_hash(&archive.sha256));
        Self { name, edition, archive, executable, launcher, makeup: game.makeup() }
    }
}

/// Raw tracks are whole if their files are.
fn check_tracks(game: &Game, findings: &mut CheckFindings) {
    for number in game.source().cd_track_numbers() {
        let faults = game.source().cd_track(number).and_then(|track| match track {
            Some(track) if !track.is_packed()? => Ok(Vec::new()),
            _ => audition(game, number),
        });
        for fault in faults.unwrap_or_else(|error| vec![error.to_string()]) {
            findings.add(Severity::Fault, fault);
        }
    }
}

/// Plays the first moment of a track, and gives what went wrong.
fn audition(game: &Game, number: u8) -> Result<Vec<String>> {
    let mut mixer = Mixer::new(game, &Setup::default(), 44_100)?;
    let start = Command { pit: 0, signal: Signal::CdPlay(number) };
    mixer.render(&[start], PIT_RATE / 100, &mut Vec::new());
    Ok(mixer.take_warnings())
}
