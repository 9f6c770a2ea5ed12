//! A game's resources by name: stored, unpacked and decoded.

use std::sync::{Arc, LazyLock};

use super::cache::Loaded;
use super::{Game, menu_file, program_file, program_name, substitute};
use crate::formats::archive::{Entry, ResourceId};
use crate::formats::graph::Caption;
use crate::formats::{
    Animation, FormatError, Graph, Menu, Palette, Screen, Typeface, cp437, executable, ra,
};
use crate::{Error, ErrorKind, Result};

/// How many times a caption's text files may refer on.
pub(crate) const MOST_REDIRECTIONS: usize = 32;
/// As much as a caption in a graph can hold.
const LONGEST_TEXT: usize = u16::MAX as usize;

impl Game {
    /// A resource's unpacked bytes: from the archive, or else from a loose file of that name.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match self.archive().and_then(|archive| archive.find(name)) {
            Some(entry) => self.read_entry(entry, name).map(Some),
            None => self.read_loose(name),
        }
    }

    /// The unpacked bytes of a file beside the archive.
    pub(crate) fn read_loose(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Some(file) = self.source().file(name)? else { return Ok(None) };
        check_size(name, file.len())?;
        unpack(name, file.read_all()?).map(Some)
    }

    /// The unpacked bytes of the archive's entry with an identifier.
    pub(crate) fn read_id(&self, id: ResourceId) -> Result<Option<Vec<u8>>> {
        let entry = self.archive().and_then(|archive| archive.entry(id));
        entry.map(|entry| self.read_entry(entry, &format!("#{id}"))).transpose()
    }

    /// The same by a name, or by an identifier as `#86b7b578`.
    pub(crate) fn read_labelled(&self, label: &str) -> Result<Option<Vec<u8>>> {
        ResourceId::from_text(label).map_or_else(|| self.read(label), |id| self.read_id(id))
    }

    /// An entry's bytes as the archive stores them.
    pub(crate) fn read_stored(&self, entry: Entry) -> Result<Vec<u8>> {
        let (file, _) = self.0.archive.as_ref().ok_or_else(|| self.lacks("DID.DAT"))?;
        check_size(file.name(), entry.size.into())?;
        file.read_at(entry.offset.into(), entry.size as usize)
    }

    fn read_entry(&self, entry: Entry, name: &str) -> Result<Vec<u8>> {
        unpack(name, self.read_stored(entry).map_err(|error| error.within(name))?)
    }

    fn lacks(&self, name: &str) -> Error {
        Error::missing(name, format_args!("not found in {}", self.source().label()))
    }

    fn decoded<T: Send + Sync + 'static>(
        &self,
        name: &str,
        parse: fn(&[u8]) -> Result<T, FormatError>,
        weigh: fn(&T, &[u8]) -> usize,
    ) -> Loaded<T> {
        self.0.cache.get(name, || {
            let Some(bytes) = self.read_labelled(name)? else { return Ok(None) };
            let value = parse(&bytes).map_err(|cause| Error::format(name, cause))?;
            let weight = weigh(&value, &bytes);
            Ok(Some((value, weight)))
        })
    }

    /// A program, by its name with or without `.par`, or by its identifier as `#86b7b578`.
    pub fn graph(&self, name: &str) -> Result<Arc<Graph>> {
        self.optional_graph(name)?.ok_or_else(|| self.lacks(&program_file(name)))
    }

    pub(crate) fn optional_graph(&self, name: &str) -> Loaded<Graph> {
        let name = program_name(name);
        // Graphs count as weightless: snapshots hold them anyway, so dropping one frees nothing.
        let load = |name: &str| self.decoded(name, Graph::parse, |_, _| 0);
        match load(&program_file(&name))? {
            None if ResourceId::from_text(&name).is_some() => load(&name),
            graph => Ok(graph),
        }
    }

    /// The bytes that a graph is read from.
    pub(crate) fn graph_file(&self, program: &str) -> Result<Option<Vec<u8>>> {
        let name = program_name(program);
        match (self.read(&program_file(&name))?, ResourceId::from_text(&name)) {
            (None, Some(id)) => self.read_id(id),
            (file, _) => Ok(file),
        }
    }

    /// A still, by a whole name such as `iff\raw\tfxstat.lbm`.
    pub fn screen(&self, name: &str) -> Result<Arc<Screen>> {
        self.decoded(name, Screen::parse, stored_size)?.ok_or_else(|| self.lacks(name))
    }

    /// An animation, by a whole name such as `anim\didt0.256`.
    pub fn animation(&self, name: &str) -> Result<Arc<Animation>> {
        let weigh = |animation: &Animation, _: &[u8]| animation.weight();
        self.decoded(name, Animation::parse, weigh)?.ok_or_else(|| self.lacks(name))
    }

    /// A menu, by the name that a statement gives.
    pub(crate) fn menu(&self, name: &str) -> Result<Arc<Menu>> {
        let file = menu_file(name);
        self.decoded(&file, Menu::parse, stored_size)?.ok_or_else(|| self.lacks(&file))
    }

    pub(crate) fn palette(&self, name: &str) -> Loaded<Palette> {
        self.decoded(name, Palette::parse, stored_size)
    }

    /// Follows each `^file` in a caption to the text that stands in for it.
    pub(crate) fn caption_text(
        &self,
        text: &[u8],
        language: &str,
        mut warn: impl FnMut(Error),
    ) -> Result<Vec<u8>> {
        let mut text = text.to_vec();
        for _ in 0..MOST_REDIRECTIONS {
            let Some(file) = Caption::external_file(&text) else { return Ok(text) };
            let found = [language, "english"].into_iter().find_map(|language| {
                match self.text_file(&format!("{language}\\{file}")) {
                    Err(error) if !error.may_pass() => {
                        warn(error);
                        None
                    }
                    found => Some(found),
                }
            });
            let Some(found) = found.transpose()? else { return Ok(cp437::encode_lossy(&file)) };
            if found.len() > LONGEST_TEXT {
                warn(Error::limit(&file, format!("only its first {LONGEST_TEXT} bytes are shown")));
            }
            text = found[..found.len().min(LONGEST_TEXT)].to_vec();
        }
        Err(ErrorKind::Limit
            .error(format!("a caption's text files refer on {MOST_REDIRECTIONS} times")))
    }

    /// A caption's lines as they are written, with its briefing filled in.
    pub(crate) fn caption_lines(
        &self,
        caption: &Caption,
        language: &str,
        warn: impl FnMut(crate::Error),
    ) -> Vec<Vec<u8>> {
        let text = self.caption_text(&caption.text, language, warn);
        let text = text.unwrap_or_else(|_| caption.text.clone());
        Caption::lines(&text).map(|line| cp437::until_nul(line).to_vec()).collect()
    }

    fn text_file(&self, name: &str) -> Result<Arc<Vec<u8>>> {
        self.decoded(name, |bytes| Ok(bytes.to_vec()), stored_size)?.ok_or_else(|| self.lacks(name))
    }

    /// The game's own fonts and pointers, or else the substitutes.
    pub(crate) fn typeface(&self) -> &Typeface {
        &self.fonts().0
    }

    /// Whether captions are drawn in the substitute font, and so unlike the original's.
    pub(crate) fn has_substitute_font(&self) -> bool {
        self.fonts().1.is_some()
    }

    /// What to tell a user whose game is drawn in the substitute font. The demo is meant to be.
    pub(crate) fn typeface_notice(&self) -> Option<&Error> {
        self.fonts().1.as_ref().filter(|_| !self.is_demo())
    }

    /// Settles the fonts for good, unless reading them fails in a way that may pass.
    pub(crate) fn load_fonts(&self) -> Result<&(Typeface, Option<Error>)> {
        if let Some(fonts) = self.0.fonts.get() {
            return Ok(fonts);
        }
        let fonts = match self.own_typeface() {
            Ok(typeface) => (typeface, None),
            Err(error) if error.may_pass() => return Err(error),
            Err(error) => substitute_fonts(error),
        };
        Ok(self.0.fonts.get_or_init(|| fonts))
    }

    /// Playback loads them first, and so never draws in a stopgap.
    fn fonts(&self) -> &(Typeface, Option<Error>) {
        static STOPGAP: LazyLock<(Typeface, Option<Error>)> = LazyLock::new(|| {
            substitute_fonts(ErrorKind::Io.error("it cannot be read at present").within("TFX.DAT"))
        });
        self.load_fonts().unwrap_or_else(|_| &STOPGAP)
    }

    fn own_typeface(&self) -> Result<Typeface> {
        let file = self.source().file("TFX.DAT")?.ok_or_else(|| self.lacks("TFX.DAT"))?;
        check_size(file.name(), file.len())?;
        let mut typeface = executable::parse(&file.read_all()?)
            .map_err(|cause| Error::format(file.name(), cause))?;
        // A menu cannot be used without a pointer.
        if typeface.pointers.as_flattened().contains(&None) {
            let spares = substitute::typeface().pointers.into_iter().flatten();
            for (pointer, spare) in typeface.pointers.as_flattened_mut().iter_mut().zip(spares) {
                *pointer = pointer.take().or(spare);
            }
        }
        Ok(typeface)
    }
}

fn substitute_fonts(cause: Error) -> (Typeface, Option<Error>) {
    (substitute::typeface(), Some(cause.with_remedy("using a substitute font")))
}

fn stored_size<T>(_: &T, bytes: &[u8]) -> usize {
    bytes.len()
}

fn check_size(name: &str, size: u64) -> Result<()> {
    if size > ra::LARGEST_RESOURCE as u64 {
        return Err(Error::limit(name, format!("{size} bytes is past the limit of 64 MiB")));
    }
    Ok(())
}

fn unpack(name: &str, stored: Vec<u8>) -> Result<Vec<u8>> {
    ra::unpack_if_packed(stored).map_err(|cause| Error::format(name, cause))
}
