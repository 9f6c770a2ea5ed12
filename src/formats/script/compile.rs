//! The second pass over a script: statements, with their names resolved.

use super::lex::{Line, Parsed};
use super::names::{Name, longest};
use super::outline::{Declarations, Outline, StatementLines};
use super::{Mistake, TextSpan, closest, scene};
use crate::formats::graph::{Assignment, Audio, Branch, Function, Graph, Op, Place, Test};

const MOST_BYTES: usize = 16 << 20;
const MOST_LINES: usize = 500_000;
/// Compiling stops here, since finding a likely spelling for each takes time.
const MOST_MISTAKES: usize = 200;

const KEYWORDS: &str = "anim audio call caption cd condition function goto if launch menu music quit \
                        reset-skip return route run set still text ultra variable";

/// The stored codes of comparisons and of operations, by their symbols. The first is the one printed.
pub(super) const COMPARISONS: &[(&str, u8)] = &[("=", 0), ("==", 0)];
pub(super) const OPERATIONS: &[(&str, u8)] = &[("=", 0), ("+=", 1), ("-=", 2)];

/// A compiled script.
#[derive(Debug)]
pub(crate) struct Script {
    pub(crate) graph: Graph,
    /// One for each statement, in file order.
    pub(crate) origins: Vec<StatementOrigin>,
}

/// Where the parts of a statement stand in its script.
#[derive(Clone, Debug, Default)]
pub(crate) struct StatementOrigin {
    /// What follows the keyword, which is the name of a resource if it has one.
    pub(crate) subject: TextSpan,
    /// The word `caption`.
    pub(crate) caption: TextSpan,
    /// The caption's quoted texts.
    pub(crate) text: Vec<TextSpan>,
}

impl Script {
    /// Compiles a script, or gives its mistakes in order.
    pub(crate) fn compile(text: &str) -> Result<Self, Vec<Mistake>> {
        if text.len() > MOST_BYTES || text.lines().count() > MOST_LINES {
            let limit = format!("this script is past the limit of 16 MiB or {MOST_LINES} lines");
            return Err(vec![Mistake::new(TextSpan::default(), limit)]);
        }
        let mut outline = Outline::default();
        let lines = text.lines().enumerate();
        let added = lines.map(|(number, line)| outline.add(Line::new(number, line)?));
        let mut mistakes: Vec<_> = added.filter_map(Result::err).take(MOST_MISTAKES).collect();

        let Outline { declarations, blocks, .. } = outline;
        let heads = declarations.functions.iter();
        let mut functions: Vec<_> = heads
            .map(|head| Function { name: head.name.clone(), statements: Vec::new() })
            .collect();
        let mut origins = Vec::new();
        for mut block in blocks {
            if mistakes.len() == MOST_MISTAKES {
                break;
            }
            match declarations.statement(&mut block) {
                Ok((op, origin)) => {
                    functions[block.function].statements.push(op.into());
                    origins.push(origin);
                }
                Err(mistake) => mistakes.push(mistake),
            }
        }
        mistakes.sort_by_key(|mistake| mistake.span);
        let graph = Graph { variables: declarations.variables, functions };
        if mistakes.is_empty() { Ok(Self { graph, origins }) } else { Err(mistakes) }
    }
}

impl Declarations {
    fn statement(&self, block: &mut StatementLines) -> Parsed<(Op, StatementOrigin)> {
        let keyword = block.head.word().unwrap_or_default();
        let subject = block.head.next_span();
        let caption = block.caption.as_ref().map(|line| line.last).unwrap_or_default();
        let op = match keyword.as_str() {
            "still" | "anim" | "text" => Op::Scene(scene::read(&keyword, block)?),
            _ => self.command(&keyword, &mut block.head, block.function)?,
        };
        block.head.end()?;
        if block.caption.is_some() && !matches!(op, Op::Scene(_)) {
            return Err(Mistake::new(caption, "only `still`, `anim` and `text` have a caption"));
        }
        Ok((
            op,
            StatementOrigin {
                subject,
                caption,
                text: block.text.iter().map(|text| text.1).collect(),
            },
        ))
    }

    fn command(&self, keyword: &str, line: &mut Line, function: usize) -> Parsed<Op> {
        Ok(match keyword {
            "goto" | "call" => {
                let target = self.target(line, function)?;
                Op::Branch(Branch { test: None, call: keyword == "call", target })
            }
            "if" => {
                let variable = self.variable(line)?;
                let comparison = operator(line, COMPARISONS)?;
                let test = Some(Test { variable, comparison, value: line.value()? });
                let call = line.choice(&[("goto", false), ("call", true)])?;
                Op::Branch(Branch { test, call, target: self.target(line, function)? })
            }
            "set" => Op::Assign(Assignment {
                variable: self.variable(line)?,
                operation: operator(line, OPERATIONS)?,
                value: line.value()?,
            }),
            "return" => Op::Return,
            "quit" => Op::Quit,
            "reset-skip" => Op::ResetSkip,
            "launch" => Op::Launch(line.name(longest::OTHER)?),
            "menu" => Op::Menu(line.name(longest::OTHER)?),
            "run" => Op::Run(line.name(longest::OTHER)?),
            "route" => Op::Planner {
                name: line.name(longest::RESOURCE)?,
                mode: if line.take("mode") { line.u16()? } else { 1 },
            },
            "music" => Op::Audio(audio(line, 0)?),
            "cd" => Op::Audio(audio(line, 1)?),
            "audio" => {
                Op::Audio(Audio { device: line.u8()?, operation: line.u8()?, index: line.i16()? })
            }
            "condition" => payload(line, Op::Condition)?,
            "ultra" => payload(line, Op::Ultra)?,
            _ => {
                let unknown = line.mistake(format_args!("unknown statement `{keyword}`"));
                return Err(unknown.suggesting(closest(keyword, KEYWORDS.split(' '))));
            }
        })
    }

    fn variable(&self, line: &mut Line) -> Parsed<usize> {
        let (name, span) = Name::read(line, longest::VARIABLE)?;
        self.variable_names.find(&name).ok_or_else(|| {
            Mistake::new(span, format_args!("unknown variable `{name}`"))
                .with_hint(format_args!("declare it with the line `variable {name}`"))
                .suggesting(self.variable_names.closest(&name))
        })
    }

    fn target(&self, line: &mut Line, here: usize) -> Parsed<Place> {
        let (name, span) = Name::read(line, longest::OTHER)?;
        let function = self.function_names.find(&name);
        let target = match (line.take(":"), function) {
            (true, Some(function)) => self.label(function, Name::read(line, longest::OTHER)?)?,
            (true, None) => {
                let unknown = Mistake::new(span, format_args!("unknown function `{name}`"));
                return Err(unknown.suggesting(self.function_names.closest(&name)));
            }
            (false, Some(function)) if self.functions[here].labels.find(&name).is_none() => {
                Place { function, statement: 0 }
            }
            (false, _) => self.label(here, (name, span))?,
        };
        self.check_reach(target, line).map(|()| target)
    }

    fn label(&self, function: usize, (name, span): (Name, TextSpan)) -> Parsed<Place> {
        let labels = &self.functions[function].labels;
        let statement = labels.find(&name).ok_or_else(|| {
            Mistake::new(span, format_args!("unknown label `{name}`"))
                .with_hint("a label of another function is written FUNCTION:LABEL")
                .suggesting(labels.closest(&name).or_else(|| self.function_names.closest(&name)))
        })?;
        Ok(Place { function, statement })
    }

    fn check_reach(&self, Place { function, statement }: Place, line: &Line) -> Parsed<()> {
        let past = |what, number| {
            line.mistake(format!("this branch target is {what} {number}, which is past 255"))
        };
        if statement >= self.functions[function].statements {
            let empty = line.mistake("no statement follows this branch target");
            Err(empty.with_hint("put one there, such as `quit` or `return`"))
        } else if function > u8::MAX.into() {
            Err(past("in function", function)
                .with_hint("move that function up, or to another graph"))
        } else if statement > u8::MAX.into() {
            Err(past("statement", statement).with_hint("split its function in two"))
        } else {
            Ok(())
        }
    }
}

/// Reads a known symbol, or `op` and a code.
fn operator(line: &mut Line, known: &[(&str, u8)]) -> Parsed<u8> {
    line.choice(known).or_else(|mistake| {
        line.word().and_then(|word| word.strip_prefix("op")?.parse().ok()).ok_or(mistake)
    })
}

fn audio(line: &mut Line, device: u8) -> Parsed<Audio> {
    if line.take("stop") {
        let index = if line.take("index") { line.i16()? } else { 0 };
        return Ok(Audio { device, operation: 1, index });
    }
    // A CD track's number is one more than its index.
    let offset = i64::from(device);
    let number = line.number_in(i64::from(i16::MIN) + offset..=i64::from(i16::MAX) + offset)?;
    Ok(Audio { device, operation: 0, index: (number - offset) as i16 })
}

/// Reads hexadecimal bytes to the end of the line.
fn payload(line: &mut Line, statement: fn(Vec<u8>) -> Op) -> Parsed<Op> {
    let mut bytes = Vec::new();
    while let Some(word) = line.word() {
        let digits: Option<Vec<_>> = word.chars().map(|digit| digit.to_digit(16)).collect();
        let digits = digits.filter(|digits| digits.len() % 2 == 0);
        let digits = digits.ok_or_else(|| line.mistake("expected pairs of hexadecimal digits"))?;
        bytes.extend(digits.chunks(2).map(|pair| (pair[0] * 16 + pair[1]) as u8));
    }
    // The right size depends on the bytes themselves, and the writer knows the rule.
    let op = statement(bytes);
    let function = Function { name: String::new(), statements: vec![op.clone().into()] };
    let trial = Graph { variables: Vec::new(), functions: vec![function] };
    trial.to_bytes().map(|_| op).map_err(|cause| line.mistake(cause))
}
