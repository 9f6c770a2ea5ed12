//! A font style as a bank of glyphs.

use super::{Bank, BankEntry, Cel, Gap, GapKind};
use crate::formats::font::{Glyph, Shape, Style};
use crate::formats::{Picture, cp437};

/// Index 1 is the ink.
pub(super) fn bank(style: &Style) -> Bank {
    // Captions are made upper case and most styles look only at a byte's low six bits, so the
    // upper half of the code page is listed only where it has shapes of its own.
    let has_own_shape = |&byte: &u8| {
        let alias = (byte.wrapping_sub(b' ') & 63) + b' ';
        ![&Shape::Blank, &style.letter(alias).shape].contains(&&style.letter(byte).shape)
    };
    let entry = |byte: u8| BankEntry {
        position: Some(byte.into()),
        name: cp437::decode(&[byte]),
        numbers: Vec::new(),
        cel: cel(&style.letter(byte).shape),
    };
    let entries = (b'!'..=b'_').chain((128..=255).filter(has_own_shape)).map(entry).collect();
    let colours = std::array::from_fn(|index| if index == 0 { [0; 3] } else { [255; 3] });
    Bank { entries, colours: Some(Box::new(colours)) }
}

fn cel(shape: &Shape) -> Result<Cel, Gap> {
    match shape {
        Shape::Drawn(glyph) if glyph.width > 0 && glyph.height > 0 => {
            let mut picture = blank(glyph.width.into(), glyph.height.into());
            paint(&mut picture, glyph, 0, glyph.rise.into());
            Ok(Cel { offset: [0, -i16::from(glyph.rise)], ..Cel::plain(picture) })
        }
        Shape::Drawn(_) | Shape::Blank => {
            Err(Gap::new(GapKind::Blank, "the style draws nothing for it"))
        }
        Shape::EndOfLine => Err(Gap::new(GapKind::Blank, "it ends the line")),
        Shape::Missing => {
            Err(Gap::new(GapKind::Missing, "the font's pointer for it leads to no glyph"))
        }
    }
}

/// A few lines set as a caption would be, with index 1 for the ink.
pub(super) fn sample(style: &Style) -> Picture {
    const LINES: [&[u8]; 3] = [b"THE QUICK BROWN FOX", b"JUMPS OVER THE LAZY DOG", b"0123456789"];
    const MARGIN: i64 = 4;
    let line_height = i64::from(style.line_height);
    let width = LINES.iter().map(|line| style.measure(line)).max().unwrap_or(0).max(0) + 2 * MARGIN;
    let mut picture =
        blank(width as usize, (LINES.len() as i64 * line_height + 2 * MARGIN) as usize);
    for (row, line) in (0..).zip(LINES) {
        for (x, letter) in style.place(line) {
            if let Shape::Drawn(glyph) = &letter.shape {
                paint(&mut picture, glyph, MARGIN + x, MARGIN + row * line_height);
            }
        }
    }
    picture
}

fn blank(width: usize, height: usize) -> Picture {
    Picture { width, height, pixels: vec![0; width * height] }
}

fn paint(picture: &mut Picture, glyph: &Glyph, left: i64, top: i64) {
    for (x, y) in glyph.pixels() {
        if let (Ok(x), Ok(y)) = (usize::try_from(left + x), usize::try_from(top + y))
            && x < picture.width
            && y < picture.height
        {
            picture.pixels[y * picture.width + x] = 1;
        }
    }
}
