//! Writes the files of one item.

use super::atlas::Atlas;
use super::manifest::{
    AtlasArea, CelPlacement, ColourSource, FrameIndex, FrameRecord, ItemRecord, Problem, to_json,
};
use super::names::{INDEX, MASK, PICTURE, Stem, safe_name};
use super::{ExtractOptions, PictureForm, VideoKind};
use crate::tools::export::{FilmLayout, FilmWriter};

use crate::Result;
use crate::formats::ilbm::{Colours, Ilbm};
use crate::formats::{HEIGHT, Palette, Picture, WIDTH, png};
use crate::tools::ledger::Batch;
use crate::tools::media::{
    Bank, BankEntry, Base, Cel, Collection, Content, GapKind, Item, MediaFormat, Movie,
    NamedPalette, Projector,
};
use crate::tools::output;

const MASK_COLOURS: [[u8; 3]; 2] = [[0; 3], [255; 3]];

pub(super) struct ItemWriter<'a> {
    collection: &'a Collection,
    item: &'a Item,
    batch: &'a Batch,
    stem: &'a Stem,
    options: &'a ExtractOptions,
    record: ItemRecord,
}

impl<'a> ItemWriter<'a> {
    pub(super) fn new(
        collection: &'a Collection,
        item: &'a Item,
        batch: &'a Batch,
        stem: &'a Stem,
        options: &'a ExtractOptions,
    ) -> Self {
        let record = ItemRecord {
            name: item.name.clone(),
            id: item.id.map(|id| id.to_string()),
            kind: item.format.name().into(),
            used_by: item.users.clone(),
            ..ItemRecord::default()
        };
        Self { collection, item, batch, stem, options, record }
    }

    /// Fails if a file cannot be written, or if the item is `alone` and does not decode.
    pub(super) fn write(mut self, alone: bool) -> Result<ItemRecord> {
        let raw = self.options.form == PictureForm::Raw && self.item.format != MediaFormat::Font;
        let decoded = if raw { self.item.bytes().map(Into::into) } else { self.item.decode() };
        let decoded = match decoded {
            Ok(decoded) => decoded,
            Err(error) if alone => return Err(error),
            Err(error) => {
                self.record.error = Some(error.message().into());
                if let Ok(bytes) = self.item.bytes() {
                    self.file(&self.stem.raw, &bytes)?;
                }
                return Ok(self.record);
            }
        };
        match &decoded.content {
            Content::Picture(picture) => self.picture(picture)?,
            Content::Bank(bank) | Content::Font { glyphs: bank, .. } => self.bank(bank)?,
            Content::Movie(movie) => self.movie(movie)?,
            _ => drop(self.file(&self.stem.raw, &decoded.bytes)?),
        }
        if self.item.format != MediaFormat::Font {
            self.record.size = Some(decoded.bytes.len());
            self.record.crc32 = Some(format!("{:08x}", crc32fast::hash(&decoded.bytes)));
        }
        self.record.error = decoded.fault.map(|fault| fault.message().into());
        Ok(self.record)
    }

    fn picture(&mut self, ilbm: &Ilbm) -> Result<()> {
        let colours = self.colours(ilbm.colours, Base::default());
        self.png(PICTURE, &ilbm.picture, &colours, ilbm.transparent)?;
        if let Some(mask) = &ilbm.mask {
            self.png(MASK, mask, &MASK_COLOURS, None)?;
        }
        self.record.transparent = ilbm.transparent;
        self.record.cycles.clone_from(&ilbm.cycles);
        Ok(())
    }

    fn movie(&mut self, movie: &Movie) -> Result<()> {
        let colours = self.colours(movie.colours(), Base::default());
        if let PictureForm::Video(kind) = self.options.form {
            return self.video(movie, &colours, kind);
        }
        let mut atlas = self.atlas(&vec![(WIDTH, HEIGHT); movie.stored()], 0);
        let mut projector = Projector::new();
        let mut frames = Vec::new();
        for position in 0..movie.stored() {
            projector.seek(movie, position);
            let picture =
                Picture { width: WIDTH, height: HEIGHT, pixels: projector.pixels().to_vec() };
            let mut frame = FrameRecord { number: Some(position + 1), ..FrameRecord::default() };
            match &mut atlas {
                Some(atlas) => atlas.put(position, WIDTH, &picture.pixels, projector.written()),
                None => {
                    let digits = movie.stored().to_string().len().max(4);
                    let name = format!("/{:0digits$}{PICTURE}", position + 1);
                    frame.file = Some(self.png(&name, &picture, &colours, None)?);
                }
            }
            frames.push(FrameRecord {
                area: Some(area(atlas.as_ref(), position, &picture)),
                ..frame
            });
        }
        let (declared_frames, stored_frames) = (movie.declared(), Some(movie.stored()));
        self.index(
            FrameIndex { declared_frames, stored_frames, frames, ..FrameIndex::default() },
            atlas,
            &colours,
            None,
        )
    }

    fn video(&mut self, movie: &Movie, colours: &Colours, kind: VideoKind) -> Result<()> {
        let layout = FilmLayout::silent(WIDTH as u16, HEIGHT as u16, movie.frame_rate());
        let mut film = FilmWriter::create(&self.batch.place(&self.listed(kind.suffix()))?, layout)?;
        let (palette, mut projector) = (Palette::from_rgb8(colours), Projector::new());
        for frame in 0..movie.stored() {
            projector.seek(movie, frame);
            film.picture(projector.pixels(), &palette.rgb8())?;
        }
        film.finish(&Default::default())
    }

    fn bank(&mut self, bank: &Bank) -> Result<()> {
        let own = bank.colours.as_deref().copied();
        let first = bank.cels().next();
        // A PNG's transparency goes by index, so the atlas has it only if all agree. Its mask always does.
        let shared = first
            .map(|cel| cel.transparent)
            .filter(|&value| bank.cels().all(|cel| cel.transparent == value));
        let sizes: Vec<_> =
            bank.cels().map(|cel| (cel.picture.width, cel.picture.height)).collect();
        let mut atlas = self.atlas(&sizes, shared.unwrap_or(0));
        let mut frames = Vec::new();
        let mut placed = 0;
        for entry in &bank.entries {
            let mut frame = self.entry(entry)?;
            if let Ok(Cel { picture, transparent, base, .. }) = &entry.cel {
                if let Some(atlas) = &mut atlas {
                    let opaque: Vec<_> =
                        picture.pixels.iter().map(|value| u8::from(value != transparent)).collect();
                    atlas.put(placed, picture.width, &picture.pixels, &opaque);
                    // The atlas has one palette, which is wrong for an entry with another base.
                    let is_chosen = own.is_some() || self.options.colouring.base.is_some();
                    if !is_chosen && first.is_some_and(|first| first.base != *base) {
                        let (name, colours) =
                            (entry_file(entry, PICTURE), self.colours(own, *base));
                        frame.recoloured =
                            Some(self.png(&name, picture, &colours, Some(*transparent))?);
                    }
                } else {
                    let colours = self.colours(own, *base);
                    frame.file = Some(self.png(
                        &entry_file(entry, PICTURE),
                        picture,
                        &colours,
                        Some(*transparent),
                    )?);
                }
                frame.area = Some(area(atlas.as_ref(), placed, picture));
                placed += 1;
            }
            frames.push(frame);
        }
        let colours = first.map_or([[0; 3]; 256], |cel| self.colours(own, cel.base));
        self.index(FrameIndex { frames, ..FrameIndex::default() }, atlas, &colours, shared)
    }

    /// Describes an entry of a bank, and writes the bytes of one that is no picture.
    fn entry(&mut self, entry: &BankEntry) -> Result<FrameRecord> {
        let (name, game_numbers) = (entry.name.clone(), entry.numbers.clone());
        let mut frame =
            FrameRecord { number: entry.position, name, game_numbers, ..FrameRecord::default() };
        match &entry.cel {
            &Ok(Cel { transparent, base, offset: [dx, dy], .. }) => {
                let base = self
                    .options
                    .colouring
                    .base
                    .filter(|_| self.item.format != MediaFormat::Font)
                    .unwrap_or(base);
                frame.drawing = Some(CelPlacement { transparent, base, dx, dy });
            }
            Err(gap) => {
                if let Some(bytes) = &gap.bytes {
                    frame.file = Some(self.file(&entry_file(entry, ".bin"), bytes)?);
                }
                if let (GapKind::Damaged | GapKind::Unsupported, Some(position)) =
                    (gap.kind, entry.position)
                {
                    self.warn(&format!("entry {position} ({}): {}", entry.name, gap.reason));
                }
                frame.problem = Some(Problem {
                    status: gap.kind.name(),
                    reason: gap.reason.clone(),
                    code: gap.code,
                });
            }
        }
        Ok(frame)
    }

    /// `None` calls for a file a picture.
    fn atlas(&mut self, sizes: &[(usize, usize)], background: u8) -> Option<Atlas> {
        // Glyphs are neither frames nor sprites, and a folder of them is of no use.
        if sizes.is_empty()
            || (self.options.form == PictureForm::Frames && self.item.format != MediaFormat::Font)
        {
            return None;
        }
        let atlas = Atlas::new(sizes, background);
        if atlas.is_none() {
            self.warn("it is too large for an atlas, so each picture has a file of its own");
        }
        atlas
    }

    /// Writes the atlas and its mask, if there is one, and the list of frames.
    fn index(
        &mut self,
        mut index: FrameIndex,
        atlas: Option<Atlas>,
        colours: &Colours,
        transparent: Option<u8>,
    ) -> Result<()> {
        if let Some(Atlas { sheet, mask, .. }) = atlas {
            index.atlas = Some(self.png(PICTURE, &sheet, colours, transparent)?);
            index.mask = Some(self.png(MASK, &mask, &MASK_COLOURS, None)?);
        }
        index.colours = self.record.colours.clone();
        self.file(INDEX, &to_json(&index)).map(drop)
    }

    /// Chooses the colours of a picture, and notes where they came from.
    fn colours(&mut self, own: Option<Colours>, usual_base: Base) -> Colours {
        if let Some(colours) = own {
            self.record.colours.palette = Some("own".into());
            return colours;
        }
        let chosen = &self.options.colouring;
        let palette = self.collection.palette_for(self.item, chosen).cloned();
        self.record.lacks_colours = palette.is_none();
        let (palette, base) =
            (palette.unwrap_or_else(NamedPalette::grey_ramp), chosen.base.unwrap_or(usual_base));
        let colours = palette.seen_from(base);
        self.record.colours = ColourSource { palette: Some(palette.name), base: Some(base) };
        colours
    }

    fn warn(&mut self, message: &str) {
        self.record.warnings.push(format!("{}: {message}", self.item.name));
    }

    fn png(
        &mut self,
        suffix: &str,
        picture: &Picture,
        colours: &[[u8; 3]],
        transparent: Option<u8>,
    ) -> Result<String> {
        let bytes =
            png::write(picture.width, picture.height, &picture.pixels, colours, transparent);
        self.file(
            suffix,
            &bytes.map_err(|cause| {
                output::cannot_write(&self.batch.destination(&self.stem.path), cause)
            })?,
        )
    }

    /// Writes a file, and returns its path as seen from the item's JSON.
    fn file(&mut self, suffix: &str, bytes: &[u8]) -> Result<String> {
        self.batch.write(&self.listed(suffix), bytes)?;
        Ok(format!("{}{suffix}", self.stem.path.rsplit('/').next().unwrap_or_default()))
    }

    /// Names one of the item's files, and lists it in the record.
    fn listed(&mut self, suffix: &str) -> String {
        let name = format!("{}{suffix}", self.stem.path);
        self.record.files.push(name.clone());
        name
    }
}

fn area(atlas: Option<&Atlas>, number: usize, picture: &Picture) -> AtlasArea {
    let (x, y) = atlas.map_or((0, 0), |atlas| atlas.corners[number]);
    AtlasArea { x, y, width: picture.width, height: picture.height }
}

/// Names may repeat, so the position comes first.
fn entry_file(entry: &BankEntry, suffix: &str) -> String {
    let position = entry.position.unwrap_or_default();
    match entry.name.as_str() {
        "" => format!("/{position:03}{suffix}"),
        name => format!("/{position:03}-{}{suffix}", safe_name(name)),
    }
}
