//! Writes graphs, with zeros where the studio's editor left junk.

use super::*;
use crate::formats::{FormatError, cp437};

impl Graph {
    /// Writes a `.par` file. Fails if a name, count or target does not fit its field.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FormatError> {
        let mut file = count(self.variables.len(), "variables")?.to_vec();
        for variable in &self.variables {
            let record = RecordWriter::new(layout::VARIABLE).put(8, [variable.is_text.into()]);
            file.extend(record.name(9, layout::VARIABLE_NAME, &variable.name)?.0);
        }
        file.extend(count(self.functions.len(), "functions")?);
        for Function { name, statements } in &self.functions {
            let record =
                RecordWriter::new(layout::FUNCTION).put(12, count(statements.len(), "statements")?);
            file.extend(record.name(14, layout::FUNCTION_NAME, name)?.0);
            for Statement { op, .. } in statements {
                file.extend(
                    RecordWriter::new(layout::STATEMENT_HEADER).put(0, [op.type_number()]).0,
                );
                file.extend(payload(op)?.0);
                if let Op::Scene(Scene { caption: Some(caption), .. }) = op {
                    file.extend(descriptor(caption)?.0);
                    file.extend(&caption.text);
                }
            }
        }
        Ok(file)
    }
}

impl Op {
    /// The statement's type, as it is stored.
    pub fn type_number(&self) -> u8 {
        match self {
            Self::Scene(Scene { backdrop: Backdrop::Animation { .. }, .. }) => 0,
            Self::Scene(Scene { backdrop: Backdrop::Still { .. }, .. }) => 1,
            Self::Scene(Scene { backdrop: Backdrop::Blank { .. }, .. }) => 2,
            Self::Branch(_) => 3,
            Self::Return => 4,
            Self::Launch(_) => 5,
            Self::Condition(_) => 6,
            Self::Quit => 7,
            Self::Menu(_) => 8,
            Self::Planner { .. } => 9,
            Self::Assign(_) => 10,
            Self::Audio(_) => 11,
            Self::ResetSkip => 12,
            Self::Run(_) => 13,
            Self::Ultra(_) => 14,
        }
    }
}

fn payload(op: &Op) -> Result<RecordWriter, FormatError> {
    let record = RecordWriter::new(layout::PAYLOADS[usize::from(op.type_number())]);
    Ok(match op {
        Op::Scene(scene) => scene_payload(record, scene)?,
        Op::Branch(branch) => branch_payload(record, branch)?,
        Op::Return | Op::Quit | Op::ResetSkip => record,
        Op::Launch(name) | Op::Menu(name) | Op::Run(name) => {
            record.name(0, layout::LONG_NAME, name)?
        }
        Op::Planner { name, mode } => {
            record.name(0, layout::RESOURCE_NAME, name)?.put(9, mode.to_le_bytes())
        }
        Op::Assign(Assignment { variable, operation, value }) => record
            .put(0, (*variable as u32).to_le_bytes())
            .put(4, [*operation])
            .put(5, value.to_le_bytes()),
        Op::Audio(audio) => {
            record.put(0, [audio.device, audio.operation]).put(2, audio.index.to_le_bytes())
        }
        Op::Condition(bytes) => verbatim(bytes, record.0.len())?,
        Op::Ultra(bytes) => verbatim(bytes, layout::ultra_size(bytes))?,
    })
}

fn verbatim(bytes: &[u8], size: usize) -> Result<RecordWriter, FormatError> {
    match bytes.len() {
        length if length == size => Ok(RecordWriter(bytes.to_vec())),
        length => {
            Err(FormatError::invalid(format!("a payload of {length} bytes should have {size}")))
        }
    }
}

fn scene_payload(record: RecordWriter, scene: &Scene) -> Result<RecordWriter, FormatError> {
    let (wait, has_caption) = (scene.wait.to_le_bytes(), [scene.caption.is_some().into()]);
    let named = |record: RecordWriter, name| {
        let record = record.put(9, [scene.fade_in as u8, scene.fade_out as u8]);
        record.name(0, layout::RESOURCE_NAME, name)
    };
    match &scene.backdrop {
        Backdrop::Animation { name, delay, until_end } => Ok(named(record, name)?
            .put(11, delay.to_le_bytes())
            .put(13, [(*until_end).into()])
            .put(14, wait)
            .put(17, has_caption)),
        Backdrop::Still { name } => Ok(named(record, name)?.put(11, wait).put(13, has_caption)),
        Backdrop::Blank { .. } if scene.caption.is_none() => {
            Err(FormatError::invalid("a scene of text alone needs a caption"))
        }
        Backdrop::Blank { text_palette } => {
            Ok(record.put(2, [(*text_palette).into()]).put(3, wait))
        }
    }
}

fn branch_payload(record: RecordWriter, branch: &Branch) -> Result<RecordWriter, FormatError> {
    let Place { function, statement } = branch.target;
    let (Ok(function), Ok(statement)) = (u8::try_from(function), u8::try_from(statement)) else {
        return Err(FormatError::limit(format!(
            "the branch target {function}:{statement} is past 255"
        )));
    };
    let record = record.put(10, [branch.call.into(), function, statement]);
    let Some(Test { variable, comparison, value }) = branch.test else { return Ok(record) };
    Ok(record
        .put(0, [1])
        .put(1, (variable as u32).to_le_bytes())
        .put(5, [comparison])
        .put(6, value.to_le_bytes()))
}

fn descriptor(caption: &Caption) -> Result<RecordWriter, FormatError> {
    let alignment = match caption.alignment {
        Alignment::Left => 0,
        Alignment::Right => 1,
        Alignment::Centred => 2,
        Alignment::Unknown(value) => value,
    };
    Ok(RecordWriter::new(layout::CAPTION)
        .put(0, caption.y.to_le_bytes())
        .put(2, caption.x.to_le_bytes())
        .put(4, [alignment])
        .put(6, [caption.shadow.into(), caption.reveal.into(), caption.style, caption.colour])
        .put(10, count(caption.text.len(), "characters in a caption")?))
}

fn count(count: usize, what: &str) -> Result<[u8; 2], FormatError> {
    let past_limit = |_| FormatError::limit(format!("{count} {what} is past the limit of 65535"));
    u16::try_from(count).map(u16::to_le_bytes).map_err(past_limit)
}

/// A record of known size, whose fields are written by their offsets in it.
struct RecordWriter(Vec<u8>);

impl RecordWriter {
    fn new(size: usize) -> Self {
        Self(vec![0; size])
    }

    fn put(mut self, at: usize, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        self.0[at..at + bytes.len()].copy_from_slice(bytes);
        self
    }

    fn name(self, at: usize, size: usize, name: &str) -> Result<Self, FormatError> {
        let cause = match cp437::encode(name) {
            Ok(bytes) if bytes.len() < size => return Ok(self.put(at, bytes)),
            Ok(_) => format!("is longer than {} characters", size - 1),
            Err(character) => format!("holds '{character}', which code page 437 lacks"),
        };
        Err(FormatError::invalid(format!("the name \"{name}\" {cause}")))
    }
}
