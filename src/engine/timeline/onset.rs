//! What a statement starts, wherever in the graphs it stands.

use std::fmt::{self, Display};

use crate::engine::machine::Machine;
use crate::engine::sound::TuneLists;
use crate::formats::graph::{Audio, Backdrop, Op};
use crate::formats::menu::MenuBackground;
use crate::formats::osl::Device;
use crate::game::program_name;
use crate::{ErrorKind, Game, Result};

/// A picture, a tune, a program or a launch. Names are in lower case, with no folder or extension.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Onset {
    /// A still, of a scene or a menu.
    Picture(String),
    /// An animation, of a scene or a menu.
    Animation(String),
    /// A tune, by its number.
    Tune(u8),
    /// A CD track, by the number that script text gives it.
    Track(i32),
    /// A graph that another runs.
    Program(String),
    /// This mission or command, or any.
    Launch(Option<String>),
}

impl Onset {
    /// Reads a kind and a name, as in `picture main`, or a name alone, which may be of any kind.
    pub(crate) fn parse(text: &str, game: &Game) -> Result<Self> {
        let text = text.trim().to_ascii_lowercase();
        let (kind, name) = text.split_once(char::is_whitespace).unwrap_or(("", &text));
        let (name, stem) = (name.trim(), stem(name));
        let holds = |backdrop: Backdrop| {
            backdrop.resource().is_some_and(|file| !matches!(game.read(&file), Ok(None)))
        };
        let picture = || {
            let is_there = holds(Backdrop::Still { name: stem.clone() }) && !name.ends_with(".256");
            is_there.then(|| Self::Picture(stem.clone()))
        };
        let animation = || {
            holds(Backdrop::Animation { name: stem.clone(), delay: 0, until_end: false })
                .then(|| Self::Animation(stem.clone()))
        };
        let program = || game.graph(name).is_ok().then(|| Self::Program(program_name(name)));
        let tune = || name.parse().ok().or_else(|| tune_named(game, &stem)).map(Self::Tune);
        let (found, kind) = match kind {
            "" if name == "launch" => (Some(Self::Launch(None)), kind),
            "launch" => (Some(Self::Launch(Some(name.into()))), kind),
            "picture" | "still" => (picture(), "picture"),
            "animation" | "anim" => (animation(), "animation"),
            "tune" | "music" => (tune(), "tune"),
            "cd" => (name.parse().ok().map(Self::Track), "CD track"),
            "program" | "run" => (program(), "program"),
            _ => {
                let found = program().or_else(picture).or_else(animation).or_else(tune);
                let missing = format!("nothing in the game is called \"{text}\"");
                return found.filter(|_| kind.is_empty()).ok_or(ErrorKind::Missing.error(missing));
            }
        };
        found.ok_or_else(|| ErrorKind::Missing.error(format!("there is no {kind} \"{name}\"")))
    }

    /// What a statement would start if this machine ran it now.
    pub(crate) fn of(op: &Op, machine: &Machine) -> Option<Self> {
        Some(match op {
            Op::Scene(scene) => match &scene.backdrop {
                Backdrop::Still { name } => Self::Picture(stem(name)),
                Backdrop::Animation { name, .. } => Self::Animation(stem(name)),
                Backdrop::Blank { .. } => return None,
            },
            Op::Menu(name) => match machine.game().menu(name).ok()?.background.as_ref()? {
                MenuBackground::Still(file) => Self::Picture(stem(file)),
                MenuBackground::Animation(file) => Self::Animation(stem(file)),
            },
            &Op::Audio(Audio { device: 0, operation: 0, index }) => Self::Tune(index as u8),
            &Op::Audio(Audio { device: 1, operation: 0, index }) => {
                Self::Track(i32::from(index) + 1)
            }
            Op::Run(name) => Self::Program(program_name(name)),
            Op::Launch(name) => {
                let value = name.strip_prefix('%').and_then(|variable| machine.variable(variable));
                Self::Launch(Some(value.map_or(name.clone(), |it| it.to_string()).to_lowercase()))
            }
            _ => return None,
        })
    }

    /// Whether one who waits for this has it in `started`.
    pub(crate) fn covers(&self, started: &Self) -> bool {
        self == started || matches!((self, started), (Self::Launch(None), Self::Launch(_)))
    }
}

fn stem(path: &str) -> String {
    let file = path.trim().rsplit(['\\', '/']).next().unwrap_or_default();
    file.split('.').next().unwrap_or_default().to_ascii_lowercase()
}

fn tune_named(game: &Game, name: &str) -> Option<u8> {
    let lists = TuneLists::of(game);
    let number = |device| lists.paths(device).iter().position(|path| stem(path) == name);
    Device::ALL.into_iter().find_map(number)?.try_into().ok()
}

impl Display for Onset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Picture(name) => write!(f, "picture {name}"),
            Self::Animation(name) => write!(f, "animation {name}"),
            Self::Tune(number) => write!(f, "tune {number}"),
            Self::Track(number) => write!(f, "cd {number}"),
            Self::Program(name) => write!(f, "program {name}"),
            Self::Launch(Some(name)) => write!(f, "launch {name}"),
            Self::Launch(None) => f.write_str("launch"),
        }
    }
}
