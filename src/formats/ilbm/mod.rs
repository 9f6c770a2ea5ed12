//! IFF pictures: `ILBM`, in bit planes, and `PBM `, a byte a pixel. Their integers are big-endian.

mod body;
mod cycle;

pub(crate) use cycle::Cycle;

use super::{FormatError, Picture, Reader};

/// Red, green and blue for every index, eight bits each.
pub(crate) type Colours = [[u8; 3]; 256];

const MAX_PIXELS: usize = 64 << 20;
/// Amiga display modes, in the `CAMG` chunk.
const EXTRA_HALF_BRITE: u32 = 0x80;
const HOLD_AND_MODIFY: u32 = 0x800;
/// Chunks that give a picture colours which one palette of red, green and blue does not hold.
const OTHER_COLOURS: [(&[u8; 4], &str); 7] = [
    (b"PCHG", BY_LINE),
    (b"SHAM", BY_LINE),
    (b"CTBL", BY_LINE),
    (b"BEAM", BY_LINE),
    (b"RAST", BY_LINE),
    (b"CMYK", "its colours are in CMYK"),
    (b"DCOL", "its pixels are direct colours"),
];
const BY_LINE: &str = "its palette changes from line to line";

/// An indexed IFF picture.
pub(crate) struct Ilbm {
    pub(crate) picture: Picture,
    /// Black past the end of the stored colours; `None` if the file has none.
    pub(crate) colours: Option<Colours>,
    pub(crate) transparent: Option<u8>,
    /// The mask plane, 1 where the picture is opaque.
    pub(crate) mask: Option<Picture>,
    /// Every stored range, idle ones included.
    pub(crate) cycles: Vec<Cycle>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Planar,
    Chunky,
}

impl Form {
    fn of(bytes: &[u8]) -> Option<Self> {
        match bytes.strip_prefix(b"FORM")?.get(4..8)? {
            b"ILBM" => Some(Self::Planar),
            b"PBM " => Some(Self::Chunky),
            _ => None,
        }
    }
}

/// The `BMHD` chunk.
struct IlbmHeader {
    width: usize,
    height: usize,
    planes: usize,
    has_mask: bool,
    packed: bool,
    transparent: Option<u8>,
}

impl IlbmHeader {
    fn parse(chunk: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new(chunk);
        let (width, height) = (usize::from(reader.u16_be()?), usize::from(reader.u16_be()?));
        let [_, _, _, _, planes, masking, compression, _] = reader.array()?;
        let transparent = u8::try_from(reader.u16_be()?).ok().filter(|_| masking == 2);
        if width == 0 || height == 0 {
            return Err(FormatError::invalid(format!("an impossible size of {width} × {height}")));
        }
        if width * height > MAX_PIXELS {
            return Err(FormatError::limit(format!(
                "{width} × {height} is past the limit of {MAX_PIXELS} pixels"
            )));
        }
        if !(1..=8).contains(&planes) {
            return Err(FormatError::unsupported(format!(
                "{planes} planes; only indexed pictures of 1 to 8 are supported"
            )));
        }
        if compression > 1 {
            return Err(FormatError::unsupported(format!(
                "compression {compression}; only ByteRun1 is supported"
            )));
        }
        let (has_mask, packed) = (masking == 1, compression == 1);
        Ok(Self { width, height, planes: planes.into(), has_mask, packed, transparent })
    }
}

impl Ilbm {
    pub(crate) fn recognises(bytes: &[u8]) -> bool {
        Form::of(bytes).is_some()
    }

    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let form = Form::of(bytes).ok_or_else(|| {
            FormatError::invalid("not an IFF picture: it is neither ILBM nor PBM")
        })?;
        let find =
            |wanted: &[u8; 4]| chunks(bytes).find(|(tag, _)| tag == wanted).map(|(_, data)| data);
        let header = find(b"BMHD").ok_or_else(|| FormatError::invalid("it has no BMHD chunk"))?;
        let header = IlbmHeader::parse(header).map_err(|error| error.within("BMHD"))?;
        if let Some((tag, cause)) = OTHER_COLOURS.iter().find(|(tag, _)| find(tag).is_some()) {
            return Err(FormatError::unsupported(format!(
                "{cause} (a {} chunk); only pictures with one RGB palette are supported",
                tag.escape_ascii()
            )));
        }
        let body = find(b"BODY").ok_or_else(|| FormatError::invalid("it has no BODY chunk"))?;
        let (picture, mask) =
            body::decode(body, &header, form).map_err(|error| error.within("BODY"))?;
        let mode = find(b"CAMG").and_then(|chunk| Reader::new(chunk).u32_be().ok());
        // Early writers left the mode out. Six planes that reach past their palette give it away.
        let reaches = |index| picture.pixels.iter().any(|&pixel| pixel >= index);
        let mode =
            mode.unwrap_or_else(|| match (header.planes, find(b"CMAP").map(|it| it.len() / 3)) {
                (6, Some(16)) if reaches(16) => HOLD_AND_MODIFY,
                (6, Some(32)) if reaches(32) => EXTRA_HALF_BRITE,
                _ => 0,
            });
        if mode & HOLD_AND_MODIFY != 0 && form == Form::Planar && header.planes >= 5 {
            return Err(FormatError::unsupported(
                "a hold-and-modify picture; only indexed ones are supported",
            ));
        }
        let half_brite = mode & EXTRA_HALF_BRITE != 0 && header.planes == 6;
        let ranges = chunks(bytes).filter(|(tag, _)| tag == b"CRNG");
        Ok(Self {
            picture,
            colours: find(b"CMAP").map(|chunk| colours(chunk, half_brite)),
            transparent: header.transparent,
            mask,
            cycles: ranges.filter_map(|(_, chunk)| Cycle::parse(chunk)).collect(),
        })
    }
}

/// Writers often get the sizes of the form and of its last chunk wrong, so the file's end rules.
fn chunks(bytes: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8])> {
    let mut reader = Reader::at(bytes, 12);
    std::iter::from_fn(move || {
        let (tag, size) = (reader.array().ok()?, reader.u32_be().ok()? as usize);
        let data = reader.take(size.min(reader.remaining())).ok()?;
        reader = Reader::at(bytes, reader.position() + size % 2);
        Some((tag, data))
    })
}

fn colours(chunk: &[u8], half_brite: bool) -> Colours {
    let (stored, _) = chunk.as_chunks::<3>();
    let colour = |index: usize| stored.get(index).copied().unwrap_or_default();
    std::array::from_fn(|index| match index {
        32..64 if half_brite => colour(index - 32).map(|level| level / 2),
        _ => colour(index),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Fault;

    /// A packed picture of 3 × 1 pixels.
    fn file(form: &[u8; 4], planes: u8, masking: u8, more: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
        let header = [0, 3, 0, 1, 0, 0, 0, 0, planes, masking, 1, 0, 0, 2, 1, 1, 0, 3, 0, 1];
        let mut file = [b"FORM\0\0\0\0", &form[..], b"BMHD\0\0\0\x14", &header].concat();
        for (tag, data) in more {
            file.extend([&tag[..], &(data.len() as u32).to_be_bytes(), data].concat());
            file.resize(file.len().next_multiple_of(2), 0);
        }
        file
    }

    #[test]
    fn planes_make_indices_and_a_mask_row_follows_them() {
        let body = [1, 0xa0, 0, 128, 0xff, 0x60, 1, 0xc0, 0];
        let ilbm =
            Ilbm::parse(&file(b"ILBM", 2, 1, &[(b"ANNO", b"odd"), (b"BODY", &body)])).unwrap();
        assert_eq!(ilbm.picture.pixels, [1, 2, 3]);
        assert_eq!(ilbm.mask.unwrap().pixels, [1, 1, 0]);
        assert_eq!((ilbm.transparent, ilbm.colours), (None, None));
    }

    #[test]
    fn chunky_rows_are_padded_to_an_even_length() {
        let ilbm = Ilbm::parse(&file(b"PBM ", 8, 2, &[(b"BODY", &[3, 7, 8, 9, 0])])).unwrap();
        assert_eq!((ilbm.picture.pixels, ilbm.transparent), (vec![7, 8, 9], Some(2)));
    }

    #[test]
    fn half_brite_darkens_the_upper_colours() {
        let chunks: [(_, &[u8]); 3] =
            [(b"CMAP", &[200, 100, 50]), (b"CAMG", &[0, 0, 0, 0x80]), (b"BODY", &[245, 0])];
        let colours = Ilbm::parse(&file(b"ILBM", 6, 0, &chunks)).unwrap().colours.unwrap();
        assert_eq!([colours[0], colours[1], colours[32]], [[200, 100, 50], [0; 3], [100, 50, 25]]);
    }

    #[test]
    fn what_cannot_be_shown_is_refused() {
        let fault = |planes, chunks: &[_]| {
            Ilbm::parse(&file(b"ILBM", planes, 0, chunks)).err().map(|error| error.fault())
        };
        assert_eq!(fault(1, &[]), Some(Fault::Invalid));
        assert_eq!(fault(2, &[(b"BODY", &[255, 0])]), Some(Fault::Invalid));
        for tag in [b"PCHG", b"CMYK", b"SHAM", b"CTBL"] {
            assert_eq!(fault(1, &[(tag, &[0; 4]), (b"BODY", &[129, 0])]), Some(Fault::Unsupported));
        }
        let modeless = |colours| fault(6, &[(b"CMAP", colours), (b"BODY", &[129, 255])]);
        assert_eq!([modeless(&[0; 48][..]), modeless(&[0; 96])], [Some(Fault::Unsupported), None]);
        assert_eq!(fault(24, &[(b"BODY", &[129, 0])]), Some(Fault::Unsupported));
        assert_eq!(
            fault(6, &[(b"CAMG", &[0, 0, 8, 0]), (b"BODY", &[129, 0])]),
            Some(Fault::Unsupported)
        );
    }
}
