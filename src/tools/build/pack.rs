//! Puts compiled resources, and those of the base, into the files of a game.

use std::collections::{BTreeMap, BTreeSet};

use super::base::{BaseGame, Rival, id, tables};
use super::compiled::{BuildReport, Resources};
use crate::formats::archive::ResourceId;
use crate::formats::graph::Op;
use crate::formats::ra::LARGEST_RESOURCE;
use crate::formats::{ArchiveWriter, config, cp437, ra};
use crate::game::source::Source;
use crate::game::{LANGUAGE_LIST, program_file, program_name};
use crate::{Error, Game, Result};

const ARCHIVE: &str = "DID.DAT";
const BATCH_FILE: &str = "TFX.BAT";
/// The extensions of disc images and of CD audio, which stay where they are.
const DISC_FILES: [&str; 9] = ["CUE", "BIN", "ISO", "IMG", "ZIP", "WAV", "FLAC", "OGG", "MP3"];
const LARGEST_BASE: u64 = 512 << 20;

/// Refuses a resource that would take the place of one with another name.
pub(super) fn check_hashes(
    resources: &Resources,
    base: Option<&BaseGame>,
    report: &mut BuildReport,
) {
    let tables = tables(base.map(|base| base.game));
    let mut owners = BTreeMap::new();
    for (name, resource) in &resources.archived {
        let id = id(&tables, name);
        // A loose file of the base that stays as it is gets no entry.
        if resource.is_inherited && base.and_then(|it| it.game.archive()?.entry(id)).is_none() {
            continue;
        }
        let rival = match owners.insert(id, &resource.path) {
            Some(other) => Some(Rival::Other(other.display().to_string())),
            None => base.and_then(|base| base.rival(name)),
        };
        let (rival, hint) = match rival {
            Some(Rival::Other(rival)) => (rival, "rename it".into()),
            Some(Rival::Nameless) if !resource.is_inherited => {
                let ending = resource.path.extension().map(|it| format!(".{}", it.display()));
                let ending = ending.unwrap_or_default();
                let hint = format!(
                    "to replace that resource, name this `{id}{ending}`; to keep it, choose any other name"
                );
                ("a resource of the base whose name is not known".into(), hint)
            }
            _ => continue,
        };
        let cause = format!(
            "hash collision: the archive cannot tell `{name}` from {rival}, since both are #{id}"
        );
        report
            .errors
            .push(Error::damaged(resource.path.display(), cause).with_hint(hint).to_string());
    }
}

pub(super) fn files(
    resources: &Resources,
    base: Option<&Game>,
    left_out: &mut Vec<String>,
) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut files = match base {
        Some(base) => loose_files(base.source(), left_out)?,
        None => BTreeMap::new(),
    };
    // The base's line is written anew, since it may point at an archive on the disc.
    let inherited = files.get(BATCH_FILE).and_then(|file| config::start_program(file));
    if let Some(name) = inherited.as_deref().or_else(|| first_program(resources, base)) {
        files.insert(BATCH_FILE.into(), cp437::encode_lossy(&format!("start {name}\r\n")));
    }
    let added = resources.languages.iter().filter(|language| language.original().is_none());
    let list = String::from_iter(added.map(|language| format!("{language}\r\n")));
    files.extend((!list.is_empty()).then(|| (LANGUAGE_LIST.into(), list.into())));
    files.extend(resources.loose.iter().map(|(name, file)| (name.clone(), file.bytes.clone())));
    files.insert(ARCHIVE.into(), archive(resources, base)?);
    Ok(files)
}

fn archive(resources: &Resources, base: Option<&Game>) -> Result<Vec<u8>> {
    let mut writer = ArchiveWriter::new(tables(base));
    if let Some(base) = base
        && let (Some(archive), Some(file)) = (base.archive(), base.source().file(ARCHIVE)?)
    {
        let size: u64 = archive.entries().iter().map(|entry| u64::from(entry.size)).sum();
        check_size(size, base.source())?;
        for entry in archive.entries() {
            writer.insert_stored(entry.id, file.read_at(entry.offset.into(), entry.size as usize)?);
        }
    }
    for (name, resource) in resources.changed() {
        match ResourceId::from_text(name) {
            Some(id) => writer.insert_stored(id, ra::pack(&resource.bytes)),
            None => writer.insert(name, &resource.bytes),
        }
    }
    writer.finish().map_err(|cause| Error::damaged(ARCHIVE, cause))
}

/// The base's files but for its archive, by their paths in upper case.
fn loose_files(source: &Source, left_out: &mut Vec<String>) -> Result<BTreeMap<String, Vec<u8>>> {
    let (mut files, mut size) = (BTreeMap::new(), 0);
    for name in source.file_names() {
        let path = name.to_ascii_uppercase().replace('\\', "/");
        let Some(file) = source.file(&name)?.filter(|_| path != ARCHIVE) else { continue };
        // A name inside a zip or a disc image can be anything.
        let escapes =
            path.split('/').any(|part| part.trim_matches('.').is_empty() || part.contains(':'));
        let is_disc = path.rsplit_once('.').is_some_and(|(_, it)| DISC_FILES.contains(&it));
        if escapes || is_disc || file.len() > LARGEST_RESOURCE as u64 {
            left_out.push(name);
            continue;
        }
        size += file.len();
        check_size(size, source)?;
        files.insert(path, file.read_all()?);
    }
    left_out.extend(
        source.cd_track_numbers().next().map(|_| "the CD audio (add it with --disc)".into()),
    );
    Ok(files)
}

fn check_size(size: u64, source: &Source) -> Result<()> {
    match size {
        0..=LARGEST_BASE => Ok(()),
        _ => Err(Error::limit(source.label(), "it is past the limit of 512 MiB for a base")),
    }
}

/// The first new graph that no script runs. To change one of the base's does not make it the start.
fn first_program<'a>(resources: &'a Resources, base: Option<&Game>) -> Option<&'a str> {
    let statements = resources.scripts.iter().flat_map(|file| file.script.graph.statements());
    let run = statements.filter_map(|(_, statement)| match &statement.op {
        Op::Run(name) => Some(program_name(name)),
        _ => None,
    });
    let run: BTreeSet<_> = run.collect();
    let is_new =
        |name: &&str| base.is_none_or(|it| matches!(it.read(&program_file(name)), Ok(None)));
    resources.graph_names().filter(is_new).min_by_key(|&name| run.contains(name))
}
