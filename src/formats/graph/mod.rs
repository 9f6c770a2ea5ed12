//! Saved parser graphs (`.par`): the programs of the presentations.
//!
//! The files are memory dumps. These values hold every byte that has a meaning, and none of the junk.

mod caption;
mod layout;
mod read;
mod write;

use std::fmt::{self, Display};
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use caption::{Alignment, Caption};

/// A program: variables, and functions of statements. Playback starts in the first function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Graph {
    /// The variables that it declares. Statements refer to them by position.
    pub variables: Vec<Variable>,
    /// Its functions.
    pub functions: Vec<Function>,
}

impl Graph {
    /// The statement at a place, if there is one.
    pub fn statement(&self, place: Place) -> Option<&Statement> {
        self.functions.get(place.function)?.statements.get(place.statement)
    }

    /// Every statement with its place, in file order.
    pub fn statements(&self) -> impl Iterator<Item = (Place, &Statement)> {
        self.functions.iter().enumerate().flat_map(|(function, Function { statements, .. })| {
            let places = (0..).map(move |statement| Place { function, statement });
            places.zip(statements)
        })
    }

    /// The position of the first function with a name, in any case.
    pub fn function_named(&self, name: &str) -> Option<usize> {
        self.functions.iter().position(|function| function.name.eq_ignore_ascii_case(name))
    }
}

/// The place of a statement in its graph, by two numbers from 0. It prints as `2:15`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Place {
    /// The function's position in the graph.
    pub function: usize,
    /// The statement's position in the function.
    pub statement: usize,
}

impl Place {
    /// The place after this one, which may be past the end of the function.
    pub fn next(self) -> Self {
        Self { statement: self.statement + 1, ..self }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.function, self.statement)
    }
}

/// A variable's declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    /// At most 20 characters.
    pub name: String,
    /// Whether it holds text, and not a 32-bit number.
    pub is_text: bool,
}

/// A named list of statements.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// At most 10 characters.
    pub name: String,
    /// In order of execution.
    pub statements: Vec<Statement>,
}

/// One statement, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// What it does.
    pub op: Op,
    /// Its bytes in the file that it was read from. Writing ignores this.
    pub span: Range<usize>,
}

impl From<Op> for Statement {
    fn from(op: Op) -> Self {
        Self { op, span: 0..0 }
    }
}

/// What a statement does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Types 0, 1 and 2: shows something.
    Scene(Scene),
    /// Type 3: goes to, or calls, another statement.
    Branch(Branch),
    /// Type 4: goes on after the latest call.
    Return,
    /// Type 5: hands over to the game, for a mission or a command.
    Launch(String),
    /// Type 6, whose 91-byte payload has no known meaning.
    Condition(Vec<u8>),
    /// Type 7: ends playback.
    Quit,
    /// Type 8: opens `lev\NAME.opt`.
    Menu(String),
    /// Type 9: hands over to the game's route planner.
    Planner {
        /// At most 8 characters.
        name: String,
        /// 1, a route review, in the shipped graphs.
        mode: u16,
    },
    /// Type 10: changes a number.
    Assign(Assignment),
    /// Type 11: starts or stops music.
    Audio(Audio),
    /// Type 12: shows scenes again after the viewer skipped.
    ResetSkip,
    /// Type 13: runs another graph.
    Run(String),
    /// Type 14, whose 42-byte payload and one to three 17-byte descriptors have no known meaning.
    Ultra(Vec<u8>),
}

/// A picture or a caption, or both, shown for a time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scene {
    /// What is behind the caption.
    pub backdrop: Backdrop,
    /// Always [`Fade::Short`] for text alone.
    pub fade_in: Fade,
    /// Always [`Fade::Short`] for text alone.
    pub fade_out: Fade,
    /// In retraces.
    pub wait: i16,
    /// Always there for text alone.
    pub caption: Option<Caption>,
}

/// The background of a scene.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Backdrop {
    /// Type 0: `anim\NAME.256`.
    Animation {
        /// At most 8 characters.
        name: String,
        /// Between frames, in BIOS ticks.
        delay: u16,
        /// Whether the last frame ends the scene, in place of the wait.
        until_end: bool,
    },
    /// Type 1: `iff\raw\NAME.lbm`.
    Still {
        /// At most 8 characters.
        name: String,
    },
    /// Type 2: text alone.
    Blank {
        /// Whether it fades in to the built-in text palette, and not the standard one.
        text_palette: bool,
    },
}

impl Backdrop {
    /// The name of the resource that it shows, such as `anim\didt0.256`.
    pub fn resource(&self) -> Option<String> {
        match self {
            Self::Animation { name, .. } => Some(format!("anim\\{name}.256")),
            Self::Still { name } => Some(format!("iff\\raw\\{name}.lbm")),
            Self::Blank { .. } => None,
        }
    }
}

/// The length of a fade. Its number is the byte that is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Fade {
    /// A cut.
    #[default]
    None = 0,
    /// 40 retraces.
    Short = 1,
    /// 80 retraces.
    Long = 2,
}

impl Fade {
    /// Its length in retraces.
    pub const fn steps(self) -> u8 {
        40 * self as u8
    }
}

/// A jump or a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Branch {
    /// Without one, it is always taken.
    pub test: Option<Test>,
    /// Whether a return comes back here.
    pub call: bool,
    /// Both of its numbers are stored in one byte.
    pub target: Place,
}

/// The condition of a branch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Test {
    /// A position in the graph's variables.
    pub variable: usize,
    /// 0, equality, is the only one known.
    pub comparison: u8,
    /// What the variable is compared with.
    pub value: u32,
}

/// A change to a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Assignment {
    /// A position in the graph's variables.
    pub variable: usize,
    /// 0 sets, 1 adds and 2 subtracts. Any other does nothing.
    pub operation: u8,
    /// The operand.
    pub value: u32,
}

impl Assignment {
    /// Whether its operation is one of the three that do something.
    pub(crate) fn has_effect(self) -> bool {
        self.operation <= 2
    }

    /// The variable's value afterwards.
    pub fn apply(self, current: u32) -> u32 {
        match self.operation {
            0 => self.value,
            1 => current.wrapping_add(self.value),
            2 => current.wrapping_sub(self.value),
            _ => current,
        }
    }
}

/// A request to the sound system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Audio {
    /// 0 is the synthesiser and 1 the CD.
    pub device: u8,
    /// 0 starts and 1 stops.
    pub operation: u8,
    /// The tune's number, or the CD track's less one.
    pub index: i16,
}
