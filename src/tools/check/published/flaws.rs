//! Looking for things that an edition is known not to have.

use std::fmt::{self, Display};

use super::Examiner;
use super::facts::Flaw;
use crate::Result;
use crate::engine::machine::{Language, Node};
use crate::formats::cp437;
use crate::formats::graph::{Alignment, Caption, Op, Variable};

/// The planner's mode in which it only shows a route.
const REVIEW: u16 = 1;

impl Examiner<'_> {
    pub(super) fn find(&self, flaw: Flaw) -> Result<Vec<String>> {
        match flaw {
            Flaw::AbsentResource => self.absent_resources(),
            Flaw::UnfitCaption => self.unfit_captions(),
            Flaw::UnfitRoute => self.unfit_routes(),
        }
    }

    fn absent_resources(&self) -> Result<Vec<String>> {
        let graphs = self.graphs()?;
        let is_scene = |node: &Node| {
            let program = self.programs.iter().position(|&name| name == &*node.program);
            let statement = program.and_then(|program| graphs[program].statement(node.place));
            statement.is_some_and(|statement| matches!(statement.op, Op::Scene(_)))
        };
        let missing = self.survey.catalogue.missing.iter();
        let of_scenes = missing.filter(|(_, uses)| uses.iter().any(is_scene));
        Ok(of_scenes.map(|(name, _)| name.clone()).collect())
    }

    fn unfit_captions(&self) -> Result<Vec<String>> {
        let (main, mut unfit) = (self.main()?, Vec::new());
        for (&program, graph) in self.programs.iter().zip(self.graphs()?) {
            let variables: Vec<_> = main.variables.iter().chain(&graph.variables).collect();
            for (place, statement) in graph.statements() {
                let Op::Scene(scene) = &statement.op else { continue };
                let Some(caption) = &scene.caption else { continue };
                for language in Language::ALL {
                    let text = self.game.caption_text(&caption.text, language.name(), |_| ())?;
                    if let Some(flaw) = caption_flaw(caption, &text, &variables) {
                        let node = Node { program: program.into(), place };
                        unfit.push(format!("{node} ({flaw} in {language})"));
                        break;
                    }
                }
            }
        }
        Ok(unfit)
    }

    fn unfit_routes(&self) -> Result<Vec<String>> {
        let main = self.main()?;
        let unfit = main.statements().filter_map(|(place, statement)| {
            let Op::Planner { name, mode } = &statement.op else { return None };
            let (node, route) = (self.name_of(place), format!("waytxt\\{name}.way"));
            if *mode == REVIEW {
                self.read(&route).err().map(|_| format!("{node} (no {route})"))
            } else {
                Some(format!("{node} (mode {mode})"))
            }
        });
        Ok(unfit.collect())
    }
}

/// Lines are measured as they are stored, since what a variable adds depends on the pilot.
fn caption_flaw(caption: &Caption, text: &[u8], variables: &[&Variable]) -> Option<String> {
    if let Alignment::Unknown(value) = caption.alignment {
        return Some(format!("alignment {value}"));
    }
    let lines: Vec<_> = Caption::lines(text).map(cp437::until_nul).collect();
    if lines.len() > Caption::ORIGINAL_LINES {
        return Some(format!("{} lines", lines.len()));
    }
    if let Some(line) = lines.iter().find(|line| line.len() > Caption::ORIGINAL_COLUMNS) {
        return Some(format!("a line of {} bytes", line.len()));
    }
    let words = lines.iter().flat_map(|line| line.split(|&byte| byte == b' '));
    let mut names = words.filter_map(Caption::variable_in).map(|(_, name)| cp437::decode(name));
    let unknown = names.find(|name| !variables.iter().any(|it| it.name.eq_ignore_ascii_case(name)));
    unknown.map(|name| format!("the unknown variable \"{name}\""))
}

impl Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::AbsentResource => "absent resources of scenes",
            Self::UnfitCaption => "unfit captions",
            Self::UnfitRoute => "unfit route reviews",
        })
    }
}
