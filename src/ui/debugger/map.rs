//! The campaign map: a row for each line of missions, and the fates above them.

use egui::epaint::CubicBezierShape;
use egui::{Align2, Color32, Pos2, Rect, ScrollArea, Stroke, StrokeKind, Ui, Vec2, pos2, vec2};

use super::DebugScope;
use super::graph::HAS_RUN;
use crate::Result;
use crate::engine::machine::{Machine, Request};
use crate::engine::timeline::Onset;
use crate::tools::route::{CampaignMap, MapLandmark, MapSite};
use crate::ui::kit::{self, ACCENT, Type};
use crate::ui::task::Task;

const HEIGHT: f32 = 22.0;
const ROW: f32 = 40.0;
/// Between a landmark and the next, for the choice that leads there.
const GAP: f32 = 52.0;
/// Below the fates, for the outcomes that lead to them.
const FATE_ROW: f32 = 76.0;

#[derive(Default)]
pub(super) struct MapPanel {
    pub(super) drawing: Task<CampaignMap>,
    map: Option<Result<CampaignMap>>,
}

impl MapPanel {
    /// Gives the target that was clicked.
    pub(super) fn ui(&mut self, ui: &mut Ui, scope: &DebugScope) -> Option<String> {
        if self.map.is_none() && !self.drawing.is_running() {
            let game = scope.machine().game().clone();
            let program =
                game.start_program().unwrap_or_else(|| scope.view.origin.0.program.clone());
            self.drawing = Task::start(move || CampaignMap::of(&game, &program));
        }
        self.map = self.drawing.poll(ui.ctx()).or(self.map.take());
        match &self.map {
            None => kit::notice(ui, "Playing the campaign through…"),
            Some(Err(error)) => kit::trouble(ui, error.message()),
            Some(Ok(map)) => {
                ui.weak("Point at anything to see where it leads, and click to go there. Green has been played.");
                if map.is_partial {
                    kit::trouble(ui, "Not every way could be followed, so this is only a part.");
                }
                return ScrollArea::both()
                    .auto_shrink(false)
                    .show(ui, |ui| draw(ui, map, scope))
                    .inner;
            }
        }
        None
    }
}

/// Each landmark's box, from the map's corner.
fn boxes(map: &CampaignMap) -> Vec<Rect> {
    let (mut boxes, mut next_fate) = (Vec::<Rect>::new(), 4.0);
    for MapLandmark { site, title, parent, row } in &map.landmarks {
        let width = 16.0 + 6.2 * title.chars().count() as f32;
        let corner = match site {
            MapSite::Fate(_) => {
                next_fate += width + 14.0;
                pos2(next_fate - width - 14.0, 6.0)
            }
            _ => pos2(
                parent.map_or(4.0, |it| boxes[it].right() + GAP),
                FATE_ROW + (*row - 1) as f32 * ROW,
            ),
        };
        boxes.push(Rect::from_min_size(corner, vec2(width, HEIGHT)));
    }
    boxes
}

fn draw(ui: &mut Ui, map: &CampaignMap, scope: &DebugScope) -> Option<String> {
    let boxes = boxes(map);
    let size = boxes.iter().fold(Vec2::ZERO, |size, it| size.max(it.max.to_vec2()));
    let origin = ui.allocate_space(size + vec2(GAP, ROW)).1.min.to_vec2();
    let boxes: Vec<_> = boxes.into_iter().map(|it| it.translate(origin)).collect();
    let (played, current) = progress(map, scope);
    let hovered = boxes.iter().position(|&it| ui.rect_contains_pointer(it));
    // At a fate, the edges of interest are those of the flight that led there.
    let is_fate = |number: usize| matches!(map.landmarks[number].site, MapSite::Fate(_));
    let last_flown = scope.view.lanes.flights.at(scope.machine().retrace());
    let last_flown = last_flown.map(|(_, number)| MapSite::Mission(number.to_string()));
    let last_flown = map.landmarks.iter().position(|it| Some(&it.site) == last_flown.as_ref());
    let focus = hovered.or(current.filter(|&it| !is_fate(it))).or(last_flown).or(current);

    let mut labels = Vec::new();
    for (from, &start) in boxes.iter().enumerate() {
        for (to, label) in map.links_from(from) {
            let (end, is_played) = (boxes[to], played[from] && played[to]);
            if map.landmarks[to].parent == Some(from) {
                let colour = if is_played { HAS_RUN } else { kit::RULE };
                let (x, tip) = (start.right() + 5.0, end.left_center());
                let course =
                    vec![start.right_center(), pos2(x, start.center().y), pos2(x, tip.y), tip];
                ui.painter().line(course, Stroke::new(1.5, colour));
                labels.push((
                    tip - vec2(3.0, 1.0),
                    Align2::RIGHT_BOTTOM,
                    GAP - 8.0,
                    label,
                    kit::DIM,
                ));
            } else if focus == Some(from) && to == from {
                labels.push((
                    start.left_bottom() + vec2(0.0, 2.0),
                    Align2::LEFT_TOP,
                    300.0,
                    format!("again: {label}"),
                    ACCENT,
                ));
            } else if focus == Some(from) {
                let tip =
                    curve(ui, start, end, if is_played && is_fate(to) { HAS_RUN } else { ACCENT });
                labels.push((
                    tip + vec2(0.0, 3.0),
                    Align2::CENTER_TOP,
                    end.width() + 12.0,
                    label,
                    ACCENT,
                ));
            }
        }
    }
    let mut clicked = None;
    for (number, (MapLandmark { site, title, .. }, &rect)) in
        map.landmarks.iter().zip(&boxes).enumerate()
    {
        let (fill, radius) = match site {
            MapSite::Function(_) => (kit::LIT_TILE, 3),
            MapSite::Fate(_) => (Color32::from_rgb(90, 40, 44), 3),
            MapSite::Menu(_) => (Color32::from_rgb(50, 85, 130), 3),
            MapSite::Mission(_) => (kit::TILE, 11),
        };
        let edge = match (current == Some(number), played[number]) {
            (true, _) => (2.0, ACCENT),
            (false, true) => (1.5, HAS_RUN),
            (false, false) => (1.0, kit::RULE),
        };
        ui.painter().rect(rect, radius, fill, edge, StrokeKind::Inside);
        kit::line(
            ui,
            rect.center(),
            Align2::CENTER_CENTER,
            rect.width(),
            title,
            Type(12.0, kit::TEXT),
        );
        let is_linked = focus.is_some_and(|from| map.links_from(from).any(|(to, _)| to == number));
        if matches!(site, MapSite::Fate(_)) && !is_linked {
            let at = rect.center_bottom() + vec2(0.0, 3.0);
            labels.push((
                at,
                Align2::CENTER_TOP,
                rect.width() + 12.0,
                map.ways_to(number),
                kit::DIM,
            ));
        }
        let response = kit::clickable(ui, rect, number, title).on_hover_text(site.target());
        clicked = clicked.or(response.clicked().then(|| site.target()));
    }
    for (at, anchor, width, text, colour) in labels.into_iter().filter(|it| !it.3.is_empty()) {
        let plate = ui.painter().add(egui::Shape::Noop);
        let room = kit::line(ui, at, anchor, width, &text, Type(11.0, colour));
        ui.painter().set(plate, egui::Shape::rect_filled(room, 2, kit::PAGE));
    }
    clicked
}

/// Gives the point where it ends, which is below the box.
fn curve(ui: &Ui, start: Rect, end: Rect, colour: Color32) -> Pos2 {
    let (from, to, bend) = (start.center_top(), end.center_bottom(), vec2(0.0, ROW));
    let (from, away) =
        if start.top() < end.top() { (start.center_bottom(), bend) } else { (from, -bend) };
    let (points, stroke) =
        ([from, from + away, to + bend, to], Stroke::new(1.0, colour.gamma_multiply(0.7)));
    ui.painter().add(CubicBezierShape::from_points_stroke(
        points,
        false,
        Color32::TRANSPARENT,
        stroke,
    ));
    to
}

/// Which landmarks have been played, and the one that the run is at or else its latest flight.
fn progress(map: &CampaignMap, scope: &DebugScope) -> (Vec<bool>, Option<usize>) {
    let (machine, lanes) = (scope.machine(), &scope.view.lanes);
    let flights = lanes.flights.marks().iter().filter(|(at, _)| *at < machine.position().retrace);
    let mut flights: Vec<&str> = flights.map(|(_, number)| &**number).collect();
    if let Some(Request::Mission(number)) = machine.request() {
        flights.push(number);
    }
    let (here, outermost) = (machine.innermost().node(), machine.graphs()[0].node());
    let played = map.landmarks.iter().map(|landmark| match &landmark.site {
        MapSite::Mission(number) => flights.contains(&number.as_str()),
        MapSite::Function(node) | MapSite::Fate(node) | MapSite::Menu(node) => {
            *node == here || lanes.has_run(node, machine.position())
        }
    });
    let launch = next_launch(machine).or(flights.last().map(|&it| it.into()));
    let nearness = |site: &MapSite| match site {
        MapSite::Menu(node) if *node == here => Some(0),
        MapSite::Fate(node) | MapSite::Function(node) if *node == here => Some(0),
        MapSite::Fate(node)
            if (&node.program, node.place.function)
                == (&outermost.program, outermost.place.function) =>
        {
            Some(1)
        }
        MapSite::Mission(number) if launch.as_ref() == Some(number) => Some(2),
        _ => None,
    };
    let near = map
        .landmarks
        .iter()
        .enumerate()
        .filter_map(|(number, it)| Some((nearness(&it.site)?, number)));
    (played.collect(), near.min().map(|(_, number)| number))
}

fn next_launch(machine: &Machine) -> Option<String> {
    let current = machine.innermost();
    match Onset::of(&current.graph.statement(current.place)?.op, machine)? {
        Onset::Launch(name) => name,
        _ => None,
    }
}
