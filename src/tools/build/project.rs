//! Writes a game as a source folder, which builds over that game to one that plays the same.

use std::path::Path;

use super::files::{self, Role};
use super::pictures::{MOST_FRAMES, StoredPicture};
use super::{resources, texts};
use crate::engine::machine::Locale;
use crate::formats::kind::Kind;
use crate::formats::script::{self, longest};
use crate::formats::{Graph, HEIGHT, WIDTH, png, ra};
use crate::tools::catalogue::{Catalogue, Resource};
use crate::tools::export::extract::safe_name;
use crate::tools::ledger::{Batch, Maker};
use crate::tools::parallel;
use crate::tools::progress::ProgressMeter;
use crate::{Error, Game, Result};

/// Files by their paths in the folder.
type ProjectFiles = Vec<(String, Vec<u8>)>;

/// Gives the number of files, and a warning for each resource that is left to the base as damaged.
pub(crate) fn write_project(
    game: &Game,
    folder: &Path,
    progress: &ProgressMeter,
) -> Result<(usize, Vec<String>)> {
    let batch = Batch::new(Maker::Extract, folder)?;
    let mut resources = Catalogue::of(game).resources;
    // The game never reads a loose file that has the hash of an entry.
    let is_hidden =
        |it: &Resource| game.archive().is_some_and(|all| all.find(&it.label()).is_some());
    resources.retain(|resource| resource.id.is_some() || !is_hidden(resource));
    let languages = Locale::all_of(game);
    progress.begin("Extracting", resources.len() as u64);
    let written = parallel::map(&resources, |resource| -> Result<Result<usize>> {
        progress.advance(1);
        let files = match sources_of(game, resource, &languages) {
            Err(error) if !error.may_pass() => return Ok(Err(error)),
            files => files?,
        };
        files.iter().try_for_each(|(name, bytes)| batch.write(name, bytes))?;
        Ok(Ok(files.len()))
    });
    let (mut count, mut warnings) = (0, Vec::new());
    for outcome in written {
        match outcome? {
            Ok(files) => count += files,
            Err(error) => warnings.push(error.with_remedy("it stays in the base").to_string()),
        }
    }
    batch.commit()?;
    Ok((count, warnings))
}

/// None for what presentations do not use, such as sprites.
fn sources_of(game: &Game, resource: &Resource, languages: &[Locale]) -> Result<ProjectFiles> {
    let label = resource.label();
    let folder = label.split_once('\\').map(|(folder, _)| folder);
    let is_briefing = languages.iter().any(|language| Some(language.name()) == folder);
    let by_name = Kind::from_name(&label).filter(|_| resource.kind != Kind::Ilbm);
    let kind = if is_briefing { Kind::Text } else { by_name.unwrap_or(resource.kind) };
    let (home, extension) = match kind {
        Kind::Text => ("unnamed\\", "txt"),
        _ => match files::home_of(kind) {
            Some(home) => home,
            None if resource.fault.is_none() => return Ok(Vec::new()),
            None => return resource.read(game).map(|_| Vec::new()),
        },
    };
    let bytes = resource.read(game)?;
    let in_resource = |cause| Error::format(&label, cause);
    if kind != Kind::Text {
        resources::check(Some(kind), &bytes).map_err(in_resource)?;
    }
    // Its own name, unless that makes no portable path or would build to another resource.
    let by_id = resource.id.map(|id| format!("{home}{id}.{extension}"));
    let own = resource.name.clone().filter(|name| files::identifier(name).is_none());
    let own = own.filter(|name| is_usable(name, kind, is_briefing));
    let unfit = |cause| Error::unsupported(&label, cause);
    let name = own.or(by_id).ok_or_else(|| unfit("a source file cannot have this name"))?;
    let path = name.replace('\\', "/");
    let stem = path.rsplit_once('.').map_or(&*path, |(stem, _)| stem);
    let picture = matches!(kind, Kind::Screen | Kind::Animation).then_some(&bytes[..]);
    if let Some(picture) = picture.and_then(StoredPicture::parse)
        && picture.frames().len() <= MOST_FRAMES
    {
        let colours = picture.palette().rgb8();
        let files = picture.frames().zip(1..).map(|(pixels, number)| {
            let frame = if kind == Kind::Screen { String::new() } else { format!("/{number:04}") };
            let file = png::write(WIDTH, HEIGHT, &pixels, &colours, None).map_err(in_resource)?;
            Ok((format!("{stem}{frame}.png"), file))
        });
        return files.collect();
    }
    let content = match kind {
        Kind::Graph => {
            let text = script::print(&Graph::parse(&bytes).map_err(in_resource)?);
            script::parse(&text).map_err(|_| unfit("no script can say what this graph does"))?;
            return Ok(vec![(format!("{stem}.script"), text.into())]);
        }
        Kind::Text | Kind::Menu => texts::typed(&bytes).into(),
        _ => bytes,
    };
    match script::has_signature(&content) || kind != Kind::Text && ra::is_packed(&content) {
        true => Err(unfit("as a source it would be taken for another kind of file")),
        false => Ok(vec![(path, content)]),
    }
}

fn is_usable(name: &str, kind: Kind, is_briefing: bool) -> bool {
    let is_portable = |part: &str| part.is_ascii() && safe_name(part) == part;
    let file = name.rsplit('\\').next().unwrap_or(name);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    let is_too_long =
        matches!(kind, Kind::Screen | Kind::Animation) && stem.len() > longest::RESOURCE;
    let role = if is_briefing { Role::Briefing } else { Role::Ready };
    name.split('\\').chain([stem]).all(|part| is_portable(part) && !files::is_passed_over(part))
        && !is_too_long
        && !stem.contains('.')
        && files::role_by_name(Path::new(&name.replace('\\', "/"))) == role(name.into())
}
