//! Findings: input scripts that also say which game, program and position they are about.

use std::path::Path;

use sha2::{Digest, Sha256};

use super::{catalogue, text_file};
use crate::engine::timeline::InputScript;
use crate::game::edition::sha256;
use crate::{Game, Result};

/// What a finding's file ends in.
pub(crate) const EXTENSION: &str = "input";
/// A recording of ten hours in which the pointer never rests.
const LARGEST_INPUT_MIB: u64 = 64;

/// Reads a finding, or any other input script.
pub(crate) fn read(path: &Path) -> Result<InputScript> {
    let text = text_file::read(path, "an input script", LARGEST_INPUT_MIB)?;
    InputScript::parse(&path.display().to_string(), &text)
}

/// The SHA-256 of `DID.DAT`. If loose files stand in for its entries, that of all their hashes.
/// Tunes are left out, since no position depends on them and not every copy has them.
pub(crate) fn game_hash(game: &Game) -> Result<String> {
    let names = game.source().file_names().into_iter();
    let loose =
        names.filter(|name| catalogue::is_resource(game, name) && !name.starts_with("tunes\\"));
    let mut hashes = Vec::new();
    for name in ["did.dat".to_owned()].into_iter().chain(loose) {
        if let Some(blob) = game.source().file(&name)? {
            hashes.push(format!("{} {name}\n", sha256(&blob)?));
        }
    }
    Ok(match &hashes[..] {
        [only] => only[..64].into(),
        all => format!("{:x}", Sha256::digest(all.concat())),
    })
}

/// What to call its file: the program and the retrace.
pub(crate) fn file_stem(script: &InputScript) -> String {
    let (program, position) = (script.header.program.as_deref(), script.header.position);
    format!("{}-{}", program.unwrap_or_default(), position.unwrap_or_default().retrace)
}

/// The text of a finding, which names `game` by its hash.
pub(crate) fn text(mut script: InputScript, game: &Game) -> Result<String> {
    script.header.game = Some(game_hash(game)?);
    Ok(script.to_string())
}

/// What to tell one who opens a finding with a game that it was not made with.
pub(crate) fn warning(script: &InputScript, game: &Game) -> Option<String> {
    let made_with = script.header.game.as_ref()?;
    let label = game.source().label();
    match game_hash(game) {
        Ok(hash) if hash.eq_ignore_ascii_case(made_with) => None,
        Ok(_) => {
            Some(format!("this run was saved with another game than {label}, so it may differ"))
        }
        Err(error) => Some(error.message().into()),
    }
}
