//! Reads graphs, looking only at the bytes that have a meaning.

use super::*;
use crate::formats::{FormatError, Reader, cp437};

impl Graph {
    /// Reads a `.par` file. Every branch target and variable index in the result is valid.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let parse_with =
            |descriptor| Parser { bytes, reader: Reader::new(bytes), descriptor }.graph();
        let graph = parse_with(layout::CAPTION).map_err(|error| match parse_with(layout::CAPTION + 1) {
            Ok(_) => FormatError::unsupported(
                "this graph is from the demo of the game, whose captions have an unpublished layout",
            ),
            Err(_) => error,
        })?;
        for (_, statement) in graph.statements() {
            graph.check_references(statement)?;
        }
        Ok(graph)
    }

    fn check_references(&self, statement: &Statement) -> Result<(), FormatError> {
        let refuse = |message: String| Err(FormatError::at(statement.span.start, message));
        let variable = match statement.op {
            Op::Branch(Branch { target, .. }) if self.statement(target).is_none() => {
                let Place { function, statement } = target;
                return refuse(format!("a branch to {function}:{statement}, outside the graph,"));
            }
            Op::Branch(Branch { test: Some(test), .. }) => test.variable,
            Op::Assign(assignment) => assignment.variable,
            _ => return Ok(()),
        };
        match self.variables.len() {
            count if variable < count => Ok(()),
            count => refuse(format!("a use of variable {variable}, outside the table of {count},")),
        }
    }
}

struct Parser<'a> {
    bytes: &'a [u8],
    reader: Reader<'a>,
    /// The size of a caption's descriptor.
    descriptor: usize,
}

impl<'a> Parser<'a> {
    fn graph(mut self) -> Result<Graph, FormatError> {
        let variables =
            (0..self.reader.u16()?).map(|_| self.variable()).collect::<Result<_, _>>()?;
        let functions =
            (0..self.reader.u16()?).map(|_| self.function()).collect::<Result<_, _>>()?;
        match self.reader.remaining() {
            0 => Ok(Graph { variables, functions }),
            left => Err(FormatError::at(self.reader.position(), format!("{left} leftover bytes"))),
        }
    }

    fn record(&mut self, size: usize) -> Result<RecordReader<'a>, FormatError> {
        let start = self.reader.position();
        Ok(RecordReader { bytes: self.reader.take(size)?, start })
    }

    fn variable(&mut self) -> Result<Variable, FormatError> {
        let record = self.record(layout::VARIABLE)?;
        Ok(Variable { is_text: record.flag(8), name: record.name(9, layout::VARIABLE_NAME)? })
    }

    fn function(&mut self) -> Result<Function, FormatError> {
        let record = self.record(layout::FUNCTION)?;
        let name = record.name(14, layout::FUNCTION_NAME)?;
        let statements = (0..record.u16(12)).map(|_| self.statement()).collect::<Result<_, _>>()?;
        Ok(Function { name, statements })
    }

    fn statement(&mut self) -> Result<Statement, FormatError> {
        let header = self.record(layout::STATEMENT_HEADER)?;
        let kind = header.bytes[0];
        let Some(&size) = layout::PAYLOADS.get(usize::from(kind)) else {
            return Err(FormatError::at(
                header.start,
                format!("an unknown statement type, {kind},"),
            ));
        };
        let payload = self.record(size)?;
        let op = self.op(kind, payload)?;
        Ok(Statement { op, span: header.start..self.reader.position() })
    }

    fn op(&mut self, kind: u8, payload: RecordReader) -> Result<Op, FormatError> {
        let long_name = || payload.name(0, layout::LONG_NAME);
        let byte = |at: usize| payload.bytes[at];
        Ok(match kind {
            0..=2 => Op::Scene(self.scene(kind, payload)?),
            3 => Op::Branch(Branch {
                test: payload.flag(0).then(|| Test {
                    variable: payload.u32(1) as usize,
                    comparison: byte(5),
                    value: payload.u32(6),
                }),
                call: byte(10) == 1,
                target: Place { function: byte(11).into(), statement: byte(12).into() },
            }),
            4 => Op::Return,
            5 => Op::Launch(long_name()?),
            6 => Op::Condition(payload.bytes.to_vec()),
            7 => Op::Quit,
            8 => Op::Menu(long_name()?),
            9 => {
                Op::Planner { name: payload.name(0, layout::RESOURCE_NAME)?, mode: payload.u16(9) }
            }
            10 => Op::Assign(Assignment {
                variable: payload.u32(0) as usize,
                operation: byte(4),
                value: payload.u32(5),
            }),
            11 => Op::Audio(Audio { device: byte(0), operation: byte(1), index: payload.i16(2) }),
            12 => Op::ResetSkip,
            13 => Op::Run(long_name()?),
            _ => {
                self.record(layout::ultra_size(payload.bytes) - payload.bytes.len())?;
                Op::Ultra(self.bytes[payload.start..self.reader.position()].to_vec())
            }
        })
    }

    fn scene(&mut self, kind: u8, payload: RecordReader) -> Result<Scene, FormatError> {
        let name = || payload.name(0, layout::RESOURCE_NAME);
        let (backdrop, wait, has_caption) = match kind {
            0 => {
                let (delay, until_end) = (payload.u16(11), payload.flag(13));
                let backdrop = Backdrop::Animation { name: name()?, delay, until_end };
                (backdrop, payload.i16(14), payload.flag(17))
            }
            1 => (Backdrop::Still { name: name()? }, payload.i16(11), payload.flag(13)),
            _ => (Backdrop::Blank { text_palette: payload.bytes[2] == 1 }, payload.i16(3), true),
        };
        let [fade_in, fade_out] = match backdrop {
            Backdrop::Blank { .. } => [Fade::Short; 2],
            _ => [payload.fade(9), payload.fade(10)],
        };
        let caption = has_caption.then(|| self.caption()).transpose()?;
        Ok(Scene { backdrop, fade_in, fade_out, wait, caption })
    }

    fn caption(&mut self) -> Result<Caption, FormatError> {
        let record = self.record(self.descriptor)?;
        Ok(Caption {
            y: record.i16(0),
            x: record.i16(2),
            alignment: match record.bytes[4] {
                0 => Alignment::Left,
                1 => Alignment::Right,
                2 => Alignment::Centred,
                other => Alignment::Unknown(other),
            },
            shadow: record.flag(6),
            reveal: record.flag(7),
            style: record.bytes[8],
            colour: record.bytes[9],
            text: cp437::until_nul(self.reader.take(record.u16(10).into())?).to_vec(),
        })
    }
}

/// A record of known size, whose fields are read by their offsets in it.
#[derive(Clone, Copy)]
struct RecordReader<'a> {
    bytes: &'a [u8],
    start: usize,
}

impl RecordReader<'_> {
    fn flag(self, at: usize) -> bool {
        self.bytes[at] != 0
    }

    fn u16(self, at: usize) -> u16 {
        u16::from_le_bytes([self.bytes[at], self.bytes[at + 1]])
    }

    fn i16(self, at: usize) -> i16 {
        self.u16(at).cast_signed()
    }

    fn u32(self, at: usize) -> u32 {
        u32::from(self.u16(at)) | u32::from(self.u16(at + 2)) << 16
    }

    fn fade(self, at: usize) -> Fade {
        match self.bytes[at] {
            1 => Fade::Short,
            2 => Fade::Long,
            _ => Fade::None,
        }
    }

    fn name(self, at: usize, size: usize) -> Result<String, FormatError> {
        match cp437::until_nul(&self.bytes[at..at + size]) {
            name if name.len() < size => Ok(cp437::decode(name)),
            _ => Err(FormatError::at(self.start + at, "a name without a NUL")),
        }
    }
}
