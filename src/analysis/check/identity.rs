//! Which files a copy of the game has, by their hashes.

use std::path::Path;

use super::{Findings, Severity};
use crate::Game;
use crate::game::edition::{Edition, sha256};

pub(super) struct Identity {
    /// Without its folders, which a bug report has no use for.
    pub(super) name: String,
    /// Only if the archive's hash is the published one.
    pub(super) edition: Option<&'static Edition>,
    pub(super) archive: Option<Fingerprint>,
    pub(super) executable: Option<Fingerprint>,
    pub(super) launcher: Option<Fingerprint>,
    pub(super) cd_tracks: usize,
}

pub(super) struct Fingerprint {
    pub(super) size: u64,
    pub(super) sha256: String,
}

impl Identity {
    pub(super) fn of(game: &Game, findings: &mut Findings) -> Self {
        let source = game.source();
        let [archive, executable, launcher] = ["DID.DAT", "TFX.DAT", "START.EXE"].map(|name| {
            let hashed = source.file(name).and_then(|file| {
                file.map(|file| Ok(Fingerprint { size: file.len(), sha256: sha256(&file)? }))
                    .transpose()
            });
            hashed.inspect_err(|error| findings.add(Severity::Fault, error)).ok().flatten()
        });
        let mut cd_tracks = 0;
        for number in source.cd_track_numbers() {
            match source.cd_track(number) {
                Ok(_) => cd_tracks += 1,
                Err(error) => findings.add(Severity::Fault, error),
            }
        }
        for remark in game.warnings().iter().map(String::as_str).chain(game.typeface_notice()) {
            findings.add(Severity::Note, remark);
        }
        let label = source.label();
        let name = Path::new(label).file_name().map_or(label.into(), |it| it.display().to_string());
        let edition = archive.as_ref().and_then(|archive| Edition::with_hash(&archive.sha256));
        Self { name, edition, archive, executable, launcher, cd_tracks }
    }
}
