//! Finding the streams and their chunks, without trusting sizes or needing an index.

use std::io::{self, Read, Seek, SeekFrom};

use super::{AudioFormat, FrameRate, Video};

/// DOSBox reserves this many zero bytes for the header, which it writes on closing.
const HEADER_ROOM: usize = 500;

/// Where a chunk's payload lies in the file.
#[derive(Clone, Copy, Debug)]
pub struct Chunk {
    offset: u64,
    length: u32,
    first_byte: u8,
}

impl Chunk {
    /// The payload's size.
    pub fn length(&self) -> u32 {
        self.length
    }

    /// The payload's first byte, or 0 if it is empty. It tells ZMBV's keyframes apart.
    pub fn first_byte(&self) -> u8 {
        self.first_byte
    }

    /// Replaces the contents of `payload` with the chunk's.
    pub fn read(&self, file: &mut (impl Read + Seek), payload: &mut Vec<u8>) -> io::Result<()> {
        // A relative seek keeps what a buffered reader holds.
        let here = file.stream_position()?;
        file.seek_relative(self.offset as i64 - here as i64)?;
        payload.resize(self.length as usize, 0);
        file.read_exact(payload)
    }
}

/// The first video stream and the first 16-bit sound stream of a file.
#[derive(Clone, Debug, Default)]
pub struct Index {
    /// `None` in the file that a crash leaves, which has no header.
    pub video: Option<Video>,
    /// `None` without a header or without such a stream.
    pub audio: Option<AudioFormat>,
    /// One chunk for each frame of video.
    pub frames: Vec<Chunk>,
    /// The sound, in pieces of any size.
    pub sound: Vec<Chunk>,
    /// Whether the file stops in the middle of a chunk, or turns into something other than chunks.
    pub cut_short: bool,
}

impl Index {
    /// Walks a whole file. `None` if it is not an AVI.
    pub fn scan(file: &mut (impl Read + Seek)) -> io::Result<Option<Self>> {
        let end = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let mut start = Vec::new();
        file.take(HEADER_ROOM as u64 + 4).read_to_end(&mut start)?;
        let mut scan = Scan::default();
        let first_chunk = if start.starts_with(b"RIFF") && start.get(8..12) == Some(b"AVI ") {
            12
        } else if start.strip_prefix(&[0; HEADER_ROOM]) == Some(b"00dc") {
            (scan.video_stream, scan.audio_stream) = (Some(0), Some(1));
            HEADER_ROOM as u64
        } else {
            return Ok(None);
        };
        scan.walk(file, first_chunk, end)?;
        Ok(Some(scan.index))
    }
}

#[derive(Default)]
struct Scan {
    index: Index,
    /// The `strh` payloads so far. A stream's number is its place here.
    stream_headers: Vec<Vec<u8>>,
    video_stream: Option<usize>,
    audio_stream: Option<usize>,
}

impl Scan {
    /// Steps into every list and over every other chunk, so the sizes of lists, which may be unknown, never count.
    fn walk(
        &mut self,
        file: &mut (impl Read + Seek),
        mut position: u64,
        end: u64,
    ) -> io::Result<()> {
        file.seek(SeekFrom::Start(position))?;
        let mut head = Vec::new();
        while position + 8 <= end {
            let mut fields = [[0; 4]; 2];
            file.read_exact(fields.as_flattened_mut())?;
            let [tag, length] = fields;
            let length =
                if matches!(&tag, b"RIFF" | b"LIST") { 4 } else { u32::from_le_bytes(length) };
            let offset = position + 8;
            if offset + u64::from(length) > end
                || !tag.iter().all(|&byte| byte == b' ' || byte.is_ascii_graphic())
            {
                self.index.cut_short = &tag != b"idx1";
                break;
            }
            head.clear();
            file.take(length.min(56).into()).read_to_end(&mut head)?;
            self.note(
                tag,
                &head,
                Chunk { offset, length, first_byte: head.first().copied().unwrap_or(0) },
            );
            let padded = u64::from(length).next_multiple_of(2);
            file.seek_relative(padded as i64 - head.len() as i64)?;
            position = offset + padded;
        }
        Ok(())
    }

    /// Takes in a chunk, of which `head` is the start.
    fn note(&mut self, tag: [u8; 4], head: &[u8], chunk: Chunk) {
        let stream = str::from_utf8(&tag[..2]).ok().and_then(|digits| digits.parse().ok());
        match &tag {
            b"strh" => self.stream_headers.push(head.to_vec()),
            b"strf" => self.note_format(head),
            _ if stream.is_none() => {}
            [.., b'd', b'c' | b'b'] if stream == self.video_stream => self.index.frames.push(chunk),
            [.., b'w', b'b'] if stream == self.audio_stream => self.index.sound.push(chunk),
            _ => {}
        }
    }

    fn note_format(&mut self, format: &[u8]) {
        let Some(header) = self.stream_headers.last() else { return };
        let stream = self.stream_headers.len() - 1;
        if header.starts_with(b"vids") && self.index.video.is_none() {
            self.index.video = video(header, format);
            self.video_stream = self.index.video.and(Some(stream));
        } else if header.starts_with(b"auds") && self.index.audio.is_none() {
            self.index.audio = audio(format);
            self.audio_stream = self.index.audio.and(Some(stream));
        }
    }
}

fn field<const N: usize>(bytes: &[u8], offset: usize) -> Option<[u8; N]> {
    bytes.get(offset..)?.first_chunk().copied()
}

fn video(header: &[u8], format: &[u8]) -> Option<Video> {
    let number = |bytes, offset| field(bytes, offset).map(u32::from_le_bytes);
    Some(Video {
        codec: field(format, 16)?,
        width: number(format, 4)?,
        // A negative height says that the top row comes first, which it always does in ZMBV.
        height: i32::from_le_bytes(field(format, 8)?).unsigned_abs(),
        rate: FrameRate::new(number(header, 24)?, number(header, 20)?)?,
    })
}

fn audio(format: &[u8]) -> Option<AudioFormat> {
    let word = |offset| field(format, offset).map(u16::from_le_bytes);
    let audio = AudioFormat { rate: u32::from_le_bytes(field(format, 4)?), channels: word(2)? };
    (word(0)? == 1 && word(14)? == 16 && audio.rate > 0 && audio.channels > 0).then_some(audio)
}
