//! The `BODY` chunk: rows of planes, perhaps packed with ByteRun1.

use std::borrow::Cow;

use super::{Form, IlbmHeader};
use crate::formats::{FormatError, Picture, Reader};

/// Returns the picture and, if it has one, its mask plane.
pub(super) fn decode(
    body: &[u8],
    header: &IlbmHeader,
    form: Form,
) -> Result<(Picture, Option<Picture>), FormatError> {
    let &IlbmHeader { width, height, .. } = header;
    let plane_row = width.div_ceil(16) * 2;
    let (index_bytes, has_mask) = match form {
        Form::Planar => (plane_row * header.planes, header.has_mask),
        Form::Chunky => (width.next_multiple_of(2), false),
    };
    let row_bytes = index_bytes + if has_mask { plane_row } else { 0 };
    let size = row_bytes * height;
    let stored = if header.packed {
        Cow::Owned(unpack(body, size)?)
    } else {
        Reader::new(body).take(size)?.into()
    };

    let (mut pixels, mut mask) = (Vec::with_capacity(width * height), Vec::new());
    for row in stored.chunks_exact(row_bytes) {
        let (indices, mask_row) = row.split_at(index_bytes);
        match form {
            Form::Planar => pixels.extend(merge_planes(indices, plane_row, width)),
            Form::Chunky => pixels.extend(&indices[..width]),
        }
        if has_mask {
            mask.extend(merge_planes(mask_row, plane_row, width));
        }
    }
    Ok((
        Picture { width, height, pixels },
        has_mask.then_some(Picture { width, height, pixels: mask }),
    ))
}

/// The first plane holds the lowest bit of each value.
fn merge_planes(planes: &[u8], plane_row: usize, width: usize) -> impl Iterator<Item = u8> {
    (0..width).map(move |x| {
        planes
            .rchunks_exact(plane_row)
            .fold(0, |value, plane| value << 1 | plane[x / 8] >> (7 - x % 8) & 1)
    })
}

/// The standard packs each row on its own, but some writers let a run go on into the next.
fn unpack(packed: &[u8], size: usize) -> Result<Vec<u8>, FormatError> {
    let mut reader = Reader::new(packed);
    let mut output = Vec::new();
    while output.len() < size {
        match usize::from(reader.u8()?) {
            code @ 0..128 => output.extend(reader.take(code + 1)?),
            128 => {}
            code => output.resize(output.len() + 257 - code, reader.u8()?),
        }
    }
    output.truncate(size);
    Ok(output)
}
