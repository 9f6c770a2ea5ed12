//! Counting what an archive and its programs hold.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use super::Examiner;
use super::facts::{Class, Count, at};
use crate::formats::Graph;
use crate::formats::graph::{Backdrop, Branch, Caption, Op, Scene};
use crate::tools::check::resources::ResourceFacts;
use crate::tools::listing::presentations;
use crate::{ErrorKind, Result};

impl Examiner<'_> {
    pub(super) fn count(&self, count: Count) -> Result<u64> {
        let all = self.survey.catalogue.resources.iter().zip(self.survey.decoded);
        let in_archive = all.filter(|(resource, _)| resource.id.is_some());
        let entries = in_archive.clone().map(|(resource, _)| resource);
        let contents = in_archive.filter_map(|(_, decoded)| decoded.as_ref().ok());
        let blocks = contents.clone().filter_map(|content| match *content {
            ResourceFacts::Animation { stored, declared } => Some((stored, declared)),
            _ => None,
        });
        let number = match count {
            Count::Entries => entries.count(),
            Count::Packed => entries.filter(|entry| entry.packed).count(),
            Count::BytesUnpacked => return Ok(entries.map(|entry| entry.size).sum()),
            Count::OfKind(kind) => entries.filter(|entry| entry.kind == kind).count(),
            Count::Tunes(device) => {
                contents.filter(|&&it| it == ResourceFacts::Tune(device)).count()
            }
            Count::AnimationBlocks => blocks.map(|(stored, _)| stored).sum(),
            Count::AnimationsWithSurplus => {
                blocks.filter(|(stored, declared)| stored > declared).count()
            }
            Count::Sprites => contents
                .map(|it| if let &ResourceFacts::Sprites(count) = it { count } else { 0 })
                .sum(),
            Count::Programs => {
                self.programs.iter().filter(|it| self.game.graph(it).is_ok()).count()
            }
            Count::Functions => self.graphs()?.iter().map(|graph| graph.functions.len()).sum(),
            Count::Statements(class) => {
                self.graphs()?.iter().flat_map(|it| ops(it)).filter(|op| class.holds(op)).count()
            }
            Count::VisualGroups => {
                let programs: Vec<_> = self.programs.iter().map(|&name| name.into()).collect();
                presentations(self.game, &programs).iter().map(|it| it.groups.len()).sum()
            }
            Count::MenuNames => self.menu_names()?.len(),
            Count::MenuBoxes => {
                let boxes = |name: String| Ok(self.game.menu(&name)?.boxes.len());
                self.menu_names()?.into_iter().map(boxes).sum::<Result<_>>()?
            }
            Count::MainVariables => self.main()?.variables.len(),
            Count::MainFunctions => self.main()?.functions.len(),
            Count::RouteNames => {
                let main = self.main()?;
                let names = ops(&main).filter_map(|op| match op {
                    Op::Planner { name, .. } => Some(name.to_ascii_lowercase()),
                    _ => None,
                });
                names.collect::<BTreeSet<_>>().len()
            }
            Count::MissionCalls => self.mission_calls()?.len(),
            Count::MissionCallers => BTreeSet::from_iter(self.mission_calls()?).len(),
        };
        Ok(number as u64)
    }

    fn menu_names(&self) -> Result<BTreeSet<String>> {
        let graphs = self.graphs()?;
        let names = graphs.iter().flat_map(|graph| ops(graph)).filter_map(|op| match op {
            Op::Menu(name) => Some(name.to_ascii_lowercase()),
            _ => None,
        });
        Ok(names.collect())
    }

    /// For each call of the function `mission`, the function that makes it.
    fn mission_calls(&self) -> Result<Vec<usize>> {
        let main = self.main()?;
        let called = main.function_named("mission");
        let start =
            at(called.ok_or_else(|| ErrorKind::Missing.error("no function \"mission\""))?, 0);
        let calls = main.statements().filter(|(_, statement)| {
            matches!(statement.op, Op::Branch(Branch { call: true, target, .. }) if target == start)
        });
        Ok(calls.map(|(place, _)| place.function).collect())
    }
}

fn ops(graph: &Graph) -> impl Iterator<Item = &Op> {
    graph.statements().map(|(_, statement)| &statement.op)
}

impl Class {
    fn holds(self, op: &Op) -> bool {
        let scene = if let Op::Scene(scene) = op { Some(scene) } else { None };
        let is_animated = |scene: &Scene| matches!(scene.backdrop, Backdrop::Animation { .. });
        let caption = scene.and_then(|scene| scene.caption.as_ref());
        match self {
            Self::All => true,
            Self::Scenes => scene.is_some(),
            Self::Animated => scene.is_some_and(is_animated),
            Self::Unanimated => scene.is_some_and(|scene| !is_animated(scene)),
            Self::Captioned => caption.is_some(),
            Self::CaptionedFromFile => {
                caption.is_some_and(|caption| Caption::external_file(&caption.text).is_some())
            }
            Self::Branches => matches!(op, Op::Branch(_)),
            Self::Assignments => matches!(op, Op::Assign(_)),
            Self::Planners => matches!(op, Op::Planner { .. }),
            Self::Unsupported => matches!(op, Op::Condition(_) | Op::Ultra(_)),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::All => "statements",
            Self::Scenes => "scenes",
            Self::Animated => "animated scenes",
            Self::Unanimated => "still and text scenes",
            Self::Captioned => "captions",
            Self::CaptionedFromFile => "captions from files",
            Self::Branches => "branches",
            Self::Assignments => "assignments",
            Self::Planners => "planner calls",
            Self::Unsupported => "statements of types 6 and 14",
        }
    }
}

impl Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Entries => "entries",
            Self::Packed => "RA streams",
            Self::BytesUnpacked => "bytes unpacked",
            Self::OfKind(kind) => return write!(f, "entries of kind {kind}"),
            Self::Tunes(device) => return write!(f, "{device} tunes"),
            Self::AnimationBlocks => "blocks of animations",
            Self::AnimationsWithSurplus => "animations with a surplus",
            Self::Sprites => "sprites",
            Self::Programs => "programs",
            Self::Functions => "functions",
            Self::Statements(class) => class.name(),
            Self::VisualGroups => "visual groups",
            Self::MenuNames => "menus",
            Self::MenuBoxes => "boxes of menus",
            Self::MainVariables => "variables of the main program",
            Self::MainFunctions => "functions of the main program",
            Self::RouteNames => "routes",
            Self::MissionCalls => "calls of mission",
            Self::MissionCallers => "functions that call mission",
        })
    }
}
