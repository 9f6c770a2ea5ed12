//! ISO 9660, the file system of a data CD, and the raw sectors that may wrap it.

use std::collections::{HashSet, VecDeque};
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::FormatError;

/// The bytes of user data in a sector.
pub const BLOCK_SIZE: u64 = 2048;

const FIRST_DESCRIPTOR: u64 = 16;
const PRIMARY_SIGNATURE: &[u8] = b"\x01CD001\x01";
const ROOT_RECORD: Range<usize> = 156..190;
const MAX_RECORDS: usize = 100_000;
const MAX_PATH: usize = 1024;

/// How the 2,048-byte blocks lie in an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectorLayout {
    /// The bytes from one sector to the next.
    pub size: u64,
    /// The offset of the block within its sector.
    pub header: u64,
}

impl SectorLayout {
    /// An `.iso`; raw Mode 1; raw Mode 2; Mode 2 without its header; raw Mode 1 with subchannel
    /// data.
    const KNOWN: [(u64, u64); 5] = [(2048, 0), (2352, 16), (2352, 24), (2336, 8), (2448, 16)];

    /// The layout under which the image has a volume descriptor at block 16.
    pub fn detect(mut image: impl Read + Seek) -> Result<Option<Self>, FormatError> {
        let len = image.seek(SeekFrom::End(0)).map_err(FormatError::invalid)?;
        for (size, header) in Self::KNOWN {
            if (FIRST_DESCRIPTOR + 1) * size <= len
                && read_block(&mut image, FIRST_DESCRIPTOR * size + header)?
                    .starts_with(PRIMARY_SIGNATURE)
            {
                return Ok(Some(Self { size, header }));
            }
        }
        Ok(None)
    }
}

/// The files of a primary volume. Joliet and Rock Ridge names are not read, as DOS does not read
/// them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Volume {
    /// The volume's label.
    pub label: String,
    /// Every file, shallowest first.
    pub files: Vec<VolumeFile>,
}

/// A file in a [`Volume`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VolumeFile {
    /// The path as recorded, such as `/TUNES/INTRO.ADL;1`.
    pub path: String,
    /// The byte ranges of the volume that make up the content.
    pub extents: Vec<Range<u64>>,
}

impl VolumeFile {
    /// The path as DOS shows it, without the version and a final dot: `TUNES/INTRO.ADL`.
    pub fn name(&self) -> &str {
        let path = self.path.rsplit_once(';').map_or(&*self.path, |(path, _version)| path);
        path.trim_start_matches('/').trim_end_matches('.')
    }
}

impl Volume {
    /// Reads the directories, and nothing else, from a stream of 2,048-byte blocks.
    pub fn read(mut blocks: impl Read + Seek) -> Result<Self, FormatError> {
        let len = blocks.seek(SeekFrom::End(0)).map_err(FormatError::invalid)?;
        let descriptor = read_block(&mut blocks, FIRST_DESCRIPTOR * BLOCK_SIZE)?;
        if !descriptor.starts_with(PRIMARY_SIGNATURE) {
            return Err(FormatError::invalid("no ISO 9660 volume starts at block 16"));
        }
        let root = DirectoryRecord::parse(&descriptor[ROOT_RECORD])
            .ok_or_else(|| bad_record(FIRST_DESCRIPTOR * BLOCK_SIZE + ROOT_RECORD.start as u64))?;
        check_inside("the root folder", &root.content, len)?;
        let mut walk =
            Walk { len, folders: [(String::new(), root.content)].into(), ..Walk::default() };
        while let Some((path, content)) = walk.folders.pop_front() {
            for offset in content.step_by(BLOCK_SIZE as usize) {
                // A block is read once, however many records lead to it.
                if !walk.visited.insert(offset) {
                    break;
                }
                walk.add_block(&path, offset, &read_block(&mut blocks, offset)?)?;
            }
        }
        let label =
            String::from_utf8_lossy(&descriptor[40..72]).trim_end_matches([' ', '\0']).into();
        Ok(Self { label, files: walk.files })
    }
}

#[derive(Default)]
struct Walk {
    len: u64,
    folders: VecDeque<(String, Range<u64>)>,
    visited: HashSet<u64>,
    files: Vec<VolumeFile>,
    records: usize,
    /// Whether the last file goes on in the next record.
    unfinished: bool,
}

impl Walk {
    fn add_block(&mut self, folder: &str, offset: u64, block: &[u8]) -> Result<(), FormatError> {
        let mut position = 0;
        while let Some(&length @ 1..) = block.get(position) {
            let record = block[position..].get(..length.into()).and_then(DirectoryRecord::parse);
            self.add(folder, record.ok_or_else(|| bad_record(offset + position as u64))?)?;
            position += usize::from(length);
        }
        Ok(())
    }

    fn add(&mut self, folder: &str, record: DirectoryRecord) -> Result<(), FormatError> {
        if matches!(record.name, [0 | 1]) || record.flags & DirectoryRecord::ASSOCIATED != 0 {
            return Ok(());
        }
        let path = format!("{folder}/{}", String::from_utf8_lossy(record.name));
        self.records += 1;
        if self.records > MAX_RECORDS || path.len() > MAX_PATH {
            return Err(FormatError::limit(format!(
                "past the limit of {MAX_RECORDS} files, or {MAX_PATH} bytes in a path"
            )));
        }
        check_inside(&path, &record.content, self.len)?;
        match self.files.last_mut() {
            _ if record.flags & DirectoryRecord::FOLDER != 0 => {
                self.folders.push_back((path, record.content))
            }
            Some(file) if self.unfinished && file.path == path => file.extents.push(record.content),
            _ => self.files.push(VolumeFile { path, extents: vec![record.content] }),
        }
        self.unfinished = record.flags & DirectoryRecord::CONTINUES != 0;
        Ok(())
    }
}

struct DirectoryRecord<'a> {
    content: Range<u64>,
    flags: u8,
    name: &'a [u8],
}

impl<'a> DirectoryRecord<'a> {
    const FOLDER: u8 = 0x02;
    /// A Macintosh resource fork, which has the name of the file that it belongs to.
    const ASSOCIATED: u8 = 0x04;
    const CONTINUES: u8 = 0x80;

    fn parse(bytes: &'a [u8]) -> Option<Self> {
        let name =
            bytes.get(33..33 + usize::from(*bytes.get(32)?)).filter(|_| bytes.len() >= 34)?;
        let number = |at: usize| {
            bytes[at..].first_chunk().map(|&field| u64::from(u32::from_le_bytes(field)))
        };
        // Byte 1 counts the blocks of extended attributes that come before the content.
        let start = (number(2)? + u64::from(bytes[1])) * BLOCK_SIZE;
        Some(Self { content: start..start + number(10)?, flags: bytes[25], name })
    }
}

fn check_inside(path: &str, content: &Range<u64>, len: u64) -> Result<(), FormatError> {
    if content.is_empty() || content.end <= len {
        return Ok(());
    }
    let (needed, present) = (content.end.div_ceil(BLOCK_SIZE), len / BLOCK_SIZE);
    Err(FormatError::invalid(format!(
        "the image is cut short: {path} ends at block {needed}, but the data track has {present}"
    )))
}

fn bad_record(offset: u64) -> FormatError {
    FormatError::at(offset as usize, "the volume has a damaged directory record")
}

/// The block at `offset`, filled up with zeros if the image ends inside it.
fn read_block(image: &mut (impl Read + Seek), offset: u64) -> Result<Vec<u8>, FormatError> {
    let mut block = Vec::with_capacity(BLOCK_SIZE as usize);
    image.seek(SeekFrom::Start(offset)).map_err(FormatError::invalid)?;
    image.take(BLOCK_SIZE).read_to_end(&mut block).map_err(FormatError::invalid)?;
    block.resize(BLOCK_SIZE as usize, 0);
    Ok(block)
}
