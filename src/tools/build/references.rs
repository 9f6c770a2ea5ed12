//! Checks that what scripts and menus name is there.

use std::collections::BTreeSet;

use super::base::BaseGame;
use super::compiled::{BuildReport, CompiledResource, Missing, Resources, ScriptFile};
use super::files::translations;
use crate::engine::machine::{Value, Variables};
use crate::formats::graph::{Backdrop, Op};
use crate::formats::kind::Kind;
use crate::formats::menu::MenuBackground;
use crate::formats::script::{Mistake, StatementOrigin, TextSpan, closest};
use crate::formats::{Menu, cp437};
use crate::game::{briefing_of, resource_of};

/// A resource that a statement names.
struct NamedResource {
    /// In lower case.
    resource: String,
    /// What it is, and how to supply it.
    noun: &'static str,
    source: &'static str,
}

struct Checker<'a> {
    resources: &'a Resources,
    variables: &'a Variables,
    base: Option<&'a BaseGame<'a>>,
    missing: Missing,
    report: &'a mut BuildReport,
}

pub(super) fn check(
    resources: &Resources,
    variables: &Variables,
    base: Option<&BaseGame>,
    missing: Missing,
    report: &mut BuildReport,
) {
    let mut checker = Checker { resources, variables, base, missing, report };
    resources.scripts.iter().for_each(|file| checker.script(file));
    let menus = resources.changed().filter(|(name, _)| name.ends_with(".opt"));
    menus.for_each(|(_, menu)| checker.menu(menu));
}

impl Checker<'_> {
    fn script(&mut self, file: &ScriptFile) {
        let mut seen = BTreeSet::new();
        for ((_, statement), origin) in file.script.graph.statements().zip(&file.script.origins) {
            for (reference, span) in references(&statement.op, origin) {
                if seen.insert(reference.resource.clone()) && !self.exists(&reference) {
                    let shown = file.show(&self.unknown(&reference, span));
                    // Some copies of the game ask for pictures that they lack. That is not the editor's mistake.
                    let asked = |base: &BaseGame| {
                        reference
                            .candidates(self.resources)
                            .iter()
                            .any(|it| base.names.contains(it))
                    };
                    self.complain(shown, self.base.is_some_and(asked));
                }
            }
        }
    }

    fn menu(&mut self, file: &CompiledResource) {
        let Ok(menu) = Menu::parse(&file.bytes) else { return };
        let text = cp437::decode(&file.bytes);
        let show = |mistake: Mistake| mistake.show(file.path.display(), &text);
        if let Some(background) = &menu.background {
            let (reference, keyword) = match background {
                MenuBackground::Still(name) => (NamedResource::still(name), "backdrop"),
                MenuBackground::Animation(name) => (NamedResource::animation(name), "anim"),
            };
            let says = |line: &str| line.trim().to_ascii_lowercase().starts_with(keyword);
            let span = TextSpan::of_line(&text, text.lines().position(says).unwrap_or_default());
            if !self.exists(&reference) {
                self.complain(show(self.unknown(&reference, span)), false);
            }
        }
        // A script with mistakes has not told us its variables.
        let is_certain = self.report.errors.is_empty();
        for unknown in menu.assignments.iter().filter(|it| {
            is_certain && !matches!(self.variables.get(&it.variable), Some(Value::Number(_)))
        }) {
            let message = format!("unknown variable `{}`", unknown.variable);
            let mistake = Mistake::new(TextSpan::of_line(&text, unknown.line - 1), message)
                .with_hint("declare it as a number in the script that opens this menu");
            self.complain(show(mistake), false);
        }
    }

    fn exists(&self, reference: &NamedResource) -> bool {
        reference.candidates(self.resources).iter().any(|name| {
            self.resources.archived.contains_key(name)
                || self.base.is_some_and(|base| base.holds(name))
        })
    }

    fn unknown(
        &self,
        NamedResource { resource, noun, source }: &NamedResource,
        span: TextSpan,
    ) -> Mistake {
        let name = short_name(resource);
        let in_base = self.base.into_iter().flat_map(|base| &base.names);
        let alike = self
            .resources
            .archived
            .keys()
            .chain(in_base)
            .filter(|it| Kind::from_name(it) == Kind::from_name(resource));
        let way_out = if self.base.is_some() { "--allow-missing" } else { "--base GAME" };
        Mistake::new(span, format_args!("unknown {noun} `{name}`"))
            .with_hint(format_args!(
                "add {}, or build with {way_out}",
                source.replace("NAME", name)
            ))
            .suggesting(closest(name, alike.map(|it| short_name(it))))
    }

    fn complain(&mut self, shown: String, excused: bool) {
        match self.missing {
            Missing::Refuse if !excused => self.report.errors.push(shown),
            _ => self.report.warnings.push(shown),
        }
    }
}

/// Stands for the folder of a briefing.
const ANY_LANGUAGE: &str = "*\\";

impl NamedResource {
    fn new(resource: &str, noun: &'static str, source: &'static str) -> Self {
        Self { resource: resource.to_ascii_lowercase(), noun, source }
    }

    /// The resources of which any one will do.
    fn candidates(&self, resources: &Resources) -> Vec<String> {
        match self.resource.strip_prefix(ANY_LANGUAGE) {
            Some(file) => translations(file, &resources.languages),
            None => vec![self.resource.clone()],
        }
    }

    fn still(resource: &str) -> Self {
        Self::new(resource, "still", "NAME.png")
    }

    fn animation(resource: &str) -> Self {
        Self::new(resource, "animation", "its frames as NAME/1.png and so on")
    }
}

fn references(op: &Op, origin: &StatementOrigin) -> Vec<(NamedResource, TextSpan)> {
    let subject = resource_of(op).map(|resource| match op {
        Op::Scene(scene) if matches!(scene.backdrop, Backdrop::Still { .. }) => {
            NamedResource::still(&resource)
        }
        Op::Scene(_) => NamedResource::animation(&resource),
        Op::Menu(_) => NamedResource::new(&resource, "menu", "NAME.opt"),
        _ => NamedResource::new(&resource, "graph", "NAME.script"),
    });
    let briefing = briefing_of(op).map(|file| {
        let reference =
            NamedResource::new(&format!("{ANY_LANGUAGE}{file}"), "briefing", "english/NAME");
        (reference, origin.text.first().copied().unwrap_or(origin.caption))
    });
    subject.map(|reference| (reference, origin.subject)).into_iter().chain(briefing).collect()
}

/// A resource's name as a script gives it.
fn short_name(resource: &str) -> &str {
    let file = resource.rsplit('\\').next().unwrap_or(resource);
    let implied =
        [".lbm", ".256", ".opt", ".par"].iter().find_map(|ending| file.strip_suffix(ending));
    implied.unwrap_or(file)
}
