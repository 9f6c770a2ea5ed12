//! Warns of captions that the original could not hold, that do not fit the screen, or that
//! would not show as they are written.

use std::collections::HashSet;

use super::compiled::{Resources, ScriptFile, TextOrigin};
use super::lettering::{self, LineFault};
use super::translation::{briefing_name, captions, follow};
use crate::Game;
use crate::engine::machine::{CaptionLayout, Locale, Variables, Warnings};
use crate::formats::font::Style;
use crate::formats::graph::{Caption, Op, Scene};
use crate::formats::png::by_brightness;
use crate::formats::script::{Mistake, StatementOrigin, TextSpan};

/// `game` is the one that was built from the resources.
pub(super) fn check(resources: &Resources, game: &Game, variables: &Variables) -> Vec<String> {
    let in_scripts =
        resources.scripts.iter().flat_map(|it| check_script(it, resources, game, variables));
    in_scripts.chain(check_texts(resources, game, variables)).collect()
}

/// The briefing that a caption ends up showing in a language, if the sources have a new one.
fn origin_of<'a>(
    caption: &Caption,
    language: Locale,
    resources: &'a Resources,
    game: &Game,
) -> Option<&'a TextOrigin> {
    let (file, _) = follow(caption, language, &|name| game.read(name).ok().flatten())?;
    let name = briefing_name(language, &file?);
    resources.texts.get(&name).filter(|_| !resources.archived[&name].is_inherited)
}

/// Translations in PO files, and briefings that are shown by graphs which have no script here.
fn check_texts(resources: &Resources, game: &Game, variables: &Variables) -> Vec<String> {
    let mut found = Vec::new();
    for (name, graph) in resources.graphs.iter().filter(|_| !resources.texts.is_empty()) {
        let path = resources.archived.get(name).map(|it| &it.path);
        let has_script = resources.scripts.iter().any(|it| Some(&it.path) == path);
        for (_, caption) in captions(graph) {
            for &language in &resources.languages {
                let origin = origin_of(caption, language, resources, game);
                let Some(origin) = origin.filter(|it| it.line.is_some() || !has_script) else {
                    continue;
                };
                found.extend(faults_in(caption, language, game, variables).into_iter().map(
                    |fault| {
                        let span =
                            TextSpan::of_line(&origin.text, origin.line.unwrap_or(fault.line));
                        let subject = match origin.line {
                            Some(_) => format!("line {} of this translation", fault.line + 1),
                            None => "this line".into(),
                        };
                        fault.at(span, &subject).show(origin.path.display(), &origin.text)
                    },
                ));
            }
        }
    }
    let mut seen = HashSet::new();
    found.retain(|shown| seen.insert(shown.clone()));
    found
}

fn check_script(
    file: &ScriptFile,
    resources: &Resources,
    game: &Game,
    variables: &Variables,
) -> Vec<String> {
    let statements = file.script.graph.statements().zip(&file.script.origins);
    let mistakes = statements.flat_map(|((_, statement), origin)| match &statement.op {
        Op::Scene(Scene { caption: Some(caption), backdrop, .. }) => {
            let picture = backdrop.resource().map(|name| name.to_ascii_lowercase());
            let colours = picture.and_then(|name| resources.colours.get(&name));
            let mut found = mistakes(caption, origin, resources, game, variables);
            found.extend(colours.and_then(|colours| past_palette(caption, origin, colours)));
            found
        }
        _ => Vec::new(),
    });
    file.show_all(&Vec::from_iter(mistakes))
}

fn past_palette(
    caption: &Caption,
    origin: &StatementOrigin,
    colours: &[[u8; 3]],
) -> Option<Mistake> {
    let (colour, last) = (usize::from(caption.colour), colours.len().checked_sub(1)?);
    let brightest = (0..=last).max_by_key(|&index| by_brightness(colours[index]))?;
    (colour > last).then(|| {
        let message =
            format!("colour {colour} is past the picture's palette, so this caption is black");
        Mistake::new(origin.caption, message).with_hint(format_args!(
            "use one of its colours 0 to {last}, of which {brightest} is the brightest, or save it \
             as an indexed PNG that has a colour {colour}"
        ))
    })
}

fn mistakes(
    caption: &Caption,
    origin: &StatementOrigin,
    resources: &Resources,
    game: &Game,
    variables: &Variables,
) -> Vec<Mistake> {
    if usize::from(caption.style) >= game.typeface().styles.len() {
        return vec![Mistake::new(origin.caption, "the font styles are 0 to 9")];
    }
    let faults = |language| faults_in(caption, language, game, variables);
    let span = |line: usize| origin.text.get(line).copied().unwrap_or(origin.caption);
    let Some(file) = Caption::external_file(&caption.text) else {
        let faults = faults(Locale::default()).into_iter();
        return faults
            .map(|fault| (span(fault.line), fault))
            .map(|(span, fault)| fault.at(span, "this line"))
            .collect();
    };
    // A PO file's faults are shown in that file.
    let has_file = |language: &Locale| {
        game.read(&briefing_name(*language, &file)).is_ok_and(|it| it.is_some())
            && origin_of(caption, *language, resources, game).is_none_or(|it| it.line.is_none())
    };
    let in_language = |language| {
        let place = format!("{language}/{file}");
        faults(language).into_iter().map(move |fault| {
            let subject = format!("line {} of {place}", fault.line + 1);
            fault.at(span(0), &subject)
        })
    };
    Locale::all_of(game).into_iter().filter(has_file).flat_map(in_language).collect()
}

fn faults_in(
    caption: &Caption,
    language: Locale,
    game: &Game,
    variables: &Variables,
) -> Vec<LineFault> {
    // Playback draws an unknown style as the first.
    let styles = &game.typeface().styles;
    let style = Some(usize::from(caption.style)).filter(|&it| it < styles.len()).unwrap_or(0);
    let layout = CaptionLayout::new(game, caption, language, variables, &mut Warnings::default());
    let mut found = layout.map(|layout| faults(&layout, &styles[style])).unwrap_or_default();
    let lines = game.caption_lines(caption, language.name(), |_| ());
    found.extend(lettering::faults(&lines, style, game.typeface()));
    found
}

/// The first line, from 0, with each kind of fault.
fn faults(layout: &CaptionLayout, font: &Style) -> Vec<LineFault> {
    let (rows, columns) = (Caption::ORIGINAL_LINES, Caption::ORIGINAL_COLUMNS);
    let too_many = layout
        .first_extra_line()
        .map(|line| (line, format!("is past the original's {rows} lines")));
    let too_long = layout.first_wide_line().map(|line| {
        let length = layout.lines[line].text.len();
        (line, format!("has {length} characters, more than the original's {columns}"))
    });
    let lines = || layout.lines.iter().enumerate();
    let off_screen = lines().find_map(|(number, line)| {
        Some((number, format!("runs off the screen at the {}", line.edge_crossed(font)?)))
    });
    let unknown = lines().find_map(|(number, line)| {
        Some((number, format!("shows the unknown variable `{}`", line.unknown.as_ref()?)))
    });
    let found = [too_many, too_long, off_screen, unknown].into_iter().flatten();
    found.map(|(line, predicate)| LineFault { line, predicate, hint: None }).collect()
}
