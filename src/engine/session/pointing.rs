//! Moving a menu's pointer from box to box, for those without a mouse.

use super::Heading;
use crate::formats::{HEIGHT, Menu, WIDTH};

type Point = (i32, i32);

/// Where the pointer goes from `from`: into the nearest other box that way, or the first if it is in none.
pub(super) fn next_box(menu: &Menu, from: Option<Point>, heading: Heading) -> Option<Point> {
    let mut targets =
        (0..menu.boxes.len()).filter_map(|number| Some((number, point_in_box(menu, number)?)));
    let Some(current) = from.and_then(|(x, y)| menu.box_at(x, y)) else {
        return targets.next().map(|(_, point)| point);
    };
    let (x, y) = point_in_box(menu, current).or(from)?;
    let others = targets.filter(|&(number, _)| number != current);
    let ranked = others.filter_map(|(number, point)| {
        let (dx, dy) = (point.0 - x, point.1 - y);
        let (along, across) = match heading {
            Heading::Left => (-dx, dy),
            Heading::Right => (dx, dy),
            Heading::Up => (-dy, dx),
            Heading::Down => (dy, dx),
        };
        (along > 0).then_some((along + 2 * across.abs(), number, point))
    });
    // With none that way, the next in the script's order, so that every box can be reached.
    ranked.min().map(|(.., point)| point).or_else(|| {
        let count = menu.boxes.len();
        let is_onward = matches!(heading, Heading::Right | Heading::Down);
        let turns = (1..count).map(|turn| if is_onward { turn } else { count - turn });
        turns.map(|turn| (current + turn) % count).find_map(|number| point_in_box(menu, number))
    })
}

/// The point nearest the middle of a box that is on the screen and that no earlier box covers.
pub(crate) fn point_in_box(menu: &Menu, number: usize) -> Option<Point> {
    let choice = &menu.boxes[number];
    let columns = (*choice.x.start()).max(0)..=(*choice.x.end()).min(WIDTH as i32 - 1);
    let rows = (*choice.y.start()).max(0)..=(*choice.y.end()).min(HEIGHT as i32 - 1);
    let middle = (columns.start().midpoint(*columns.end()), rows.start().midpoint(*rows.end()));
    let is_its_own = |&(x, y): &Point| menu.box_at(x, y) == Some(number);
    if columns.contains(&middle.0) && rows.contains(&middle.1) && is_its_own(&middle) {
        return Some(middle);
    }
    let points = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
    points.filter(is_its_own).min_by_key(|(x, y)| (x - middle.0).abs() + (y - middle.1).abs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_reach_covered_and_overhanging_boxes_and_pass_unreachable_ones() {
        let boxes = ["10,10,50,30", "-90,100,20,120", "400,0,500,9", "0,0,60,40", "200,10,240,30"];
        let script = boxes.map(|it| format!("clickbox {it},a\n")).concat() + "display\na:\nreturn";
        let menu = Menu::parse(script.as_bytes()).unwrap();
        let mut pointer = None;
        let visited = [Heading::Up, Heading::Right, Heading::Down, Heading::Down].map(|heading| {
            pointer = next_box(&menu, pointer, heading);
            pointer.and_then(|(x, y)| menu.box_at(x, y)).unwrap()
        });
        assert_eq!(visited, [0, 4, 1, 3]);
    }
}
