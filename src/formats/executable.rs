//! The tables that playback needs from `TFX.DAT`, at their places in version 2.05.

use super::font::{Glyph, Letter, PointerShape, Shape, Style};
use super::{FormatError, Palette, Reader, Typeface, sprites};

/// The only mark of the build whose offsets are published. Every table lies inside a file of this size.
pub(crate) const SIZE: usize = 1_032_503;

const CODE: usize = 0x70aa4;
const DATA: usize = 0xedaa4;
const TEXT_PALETTE: usize = DATA + 0xd55c;
const CHARACTER_MAP: usize = DATA + 0xcc2f;
const IDLE_POINTERS: usize = DATA + 0xdf08;
const ACTIVE_POINTERS: usize = DATA + 0xdf30;
const EXTENDED: Tables = Tables { pointers: 0xd2fc, widths: 0xd484 };

/// Reads the fonts, text palette and pointers. A bad glyph or pointer spoils only itself.
pub fn parse(bytes: &[u8]) -> Result<Typeface, FormatError> {
    if bytes.len() != SIZE {
        return Err(FormatError::unsupported(format!(
            "it has {} bytes, and the fonts' places are known only in version 2.05 ({SIZE} bytes)",
            bytes.len()
        )));
    }
    let file = Executable(bytes);
    let proportional = |line_height, trim, pointers, widths, spacing, space, kind| {
        let font = Proportional { tables: Tables { pointers, widths }, spacing, space, kind };
        Style::new(line_height, trim, |byte| font.letter(file, byte))
    };
    let styles = [
        proportional(13, 2, 0xd23c, 0xcd5b, 2, 6, GlyphSet::Plain),
        Style { inner_i_advance: Some(4), ..file.fixed_style(9, (8, 7), CODE + 0x5bb51) },
        file.fixed_style(6, (6, 6), CODE + 0x63f02),
        proportional(16, 0, 0xcdc0, 0xcc6f, 1, 4, GlyphSet::FoldsCase),
        proportional(12, 0, 0xce8c, 0xcca2, 2, 6, GlyphSet::FoldsCase),
        proportional(7, 0, 0xd024, 0xccd5, 1, 5, GlyphSet::FoldsCase),
        proportional(7, 0, 0xcf58, 0xcd8b, 1, 3, GlyphSet::Extended),
        proportional(18, 2, 0xd08c, 0xccef, 2, 17, GlyphSet::Plain),
        proportional(9, 1, 0xd11c, 0xcd13, 1, 5, GlyphSet::Plain),
        proportional(7, 1, 0xd1ac, 0xcd37, 1, 5, GlyphSet::Plain),
    ];
    let text_palette = Palette::new(Reader::at(bytes, TEXT_PALETTE).array()?);
    let pointers = [0, 1].map(|style| {
        [IDLE_POINTERS, ACTIVE_POINTERS].map(|table| file.pointer_shape(table + 20 * style))
    });
    Ok(Typeface { styles, text_palette, pointers })
}

#[derive(Clone, Copy)]
struct Executable<'a>(&'a [u8]);

impl<'a> Executable<'a> {
    /// The bytes from where the pointer stored at `offset` leads.
    fn follow(self, offset: usize) -> Option<&'a [u8]> {
        let pointer = Reader::at(self.0, offset).u32().ok().filter(|&pointer| pointer != 0)?;
        self.0.get(DATA.checked_add(pointer as usize)?..)
    }

    fn glyph_number(self, byte: u8) -> isize {
        self.0[CHARACTER_MAP + usize::from(byte & 63)].cast_signed().into()
    }

    fn width(self, tables: Tables, number: isize) -> i32 {
        self.0[(DATA + tables.widths).wrapping_add_signed(number)].into()
    }

    fn shape(self, tables: Tables, number: isize, rise: i8) -> Shape {
        let glyph = || {
            let pointer = (DATA + tables.pointers).wrapping_add_signed(4 * number);
            let (&[width, height], rest) = self.follow(pointer)?.split_first_chunk()?;
            let rows = rest.get(..usize::from(width.div_ceil(8)) * usize::from(height))?;
            Some(Glyph { width, height, rise, rows: rows.into() })
        };
        glyph().map_or(Shape::Missing, Shape::Drawn)
    }

    fn fixed_style(self, line_height: i32, (width, height): (u8, u8), rows: usize) -> Style {
        Style::new(line_height, 0, |byte| {
            let row = |y: u8| self.0[rows + 64 * usize::from(y) + usize::from(byte & 63)];
            let shape = match byte & 63 {
                0 => Shape::EndOfLine,
                _ => Shape::Drawn(Glyph::from_fn(width, height, 0, |x, y| row(y) >> x & 1 != 0)),
            };
            Letter { measure: width.into(), advance: width.into(), shape }
        })
    }

    fn pointer_shape(self, record: usize) -> Option<PointerShape> {
        let sprite = sprites::parse(self.follow(record)?).ok()?.into_iter().next()?;
        let mut reader = Reader::at(self.0, record + 8);
        Some(PointerShape { sprite, adjustment: (reader.i16().ok()?, reader.i16().ok()?) })
    }
}

/// Where a font's glyph pointers and widths are, counted from `DATA`.
#[derive(Clone, Copy)]
struct Tables {
    pointers: usize,
    widths: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum GlyphSet {
    Plain,
    /// Draws small letters as capitals, but does not measure them so.
    FoldsCase,
    /// Has glyphs of its own for bytes 128 and up.
    Extended,
}

struct Proportional {
    tables: Tables,
    spacing: i32,
    space: i32,
    kind: GlyphSet,
}

impl Proportional {
    fn letter(&self, file: Executable, byte: u8) -> Letter {
        let (advance, shape) = self.draw(file, byte);
        Letter { measure: self.measure(file, byte), advance, shape }
    }

    fn extended_number(&self, byte: u8) -> Option<isize> {
        byte.checked_sub(128).filter(|_| self.kind == GlyphSet::Extended).map(isize::from)
    }

    fn measure(&self, file: Executable, byte: u8) -> i32 {
        let folds_case = self.kind == GlyphSet::FoldsCase;
        if byte == b' ' || (folds_case && byte & 63 == 32) {
            return self.space;
        }
        if let Some(number) = self.extended_number(byte) {
            return file.width(EXTENDED, number);
        }
        match file.glyph_number(byte) {
            -1 if folds_case => 0,
            // With no glyph, the original reads the byte before the table.
            number => file.width(self.tables, number) + self.spacing,
        }
    }

    fn draw(&self, file: Executable, byte: u8) -> (i32, Shape) {
        let byte = if self.kind == GlyphSet::FoldsCase { byte.to_ascii_uppercase() } else { byte };
        let glyph = |tables, number, rise| {
            (file.width(tables, number) + self.spacing, file.shape(tables, number, rise))
        };
        match (self.extended_number(byte), file.glyph_number(byte)) {
            _ if byte == b' ' => (self.space, Shape::Blank),
            (Some(number), _) if file.width(EXTENDED, number) == 0 => (0, Shape::Blank),
            (Some(number), _) => glyph(EXTENDED, number, 2),
            (None, -1) => (0, Shape::Blank),
            (None, number) => glyph(self.tables, number, 0),
        }
    }
}
