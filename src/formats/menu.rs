//! Menu scripts (`.opt`): a background, click boxes, and what choosing each one assigns.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};

use super::{FormatError, cp437};

/// A picture menu.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Menu {
    /// What is behind the pointer.
    pub background: Option<MenuBackground>,
    /// 0 or 1.
    pub pointer_style: u8,
    /// Whether the chosen box is left without an outline.
    pub no_outline: bool,
    /// The choices. The first one wins an overlap.
    pub boxes: Vec<ClickBox>,
    /// The assignments of the blocks that boxes name, in file order.
    pub assignments: Vec<MenuAssignment>,
}

/// A menu's background, by the whole name of its resource.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MenuBackground {
    /// Such as `iff\raw\main.lbm`.
    Still(String),
    /// Such as `anim\main.256`.
    Animation(String),
}

/// One choice of a menu.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClickBox {
    /// Its columns, which may lie off the screen.
    pub x: RangeInclusive<i32>,
    /// Its rows, likewise.
    pub y: RangeInclusive<i32>,
    /// The name of its block, in lower case.
    pub label: String,
    /// Its part of [`Menu::assignments`].
    pub block: Range<usize>,
}

/// A line `variable = number`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MenuAssignment {
    /// In lower case.
    pub variable: String,
    /// A negative number is wrapped to 32 bits.
    pub value: u32,
    /// Its line in the script, from 1.
    pub line: usize,
}

impl Menu {
    /// Reads a menu script.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let text = cp437::decode(bytes).to_ascii_lowercase();
        let mut lines = (1..)
            .zip(text.lines())
            .map(|(number, line)| (number, line.split([';', '\x1a']).next().unwrap_or(line).trim()))
            .filter(|(_, line)| !line.is_empty())
            .take_while(|&(_, line)| line != "eof");

        let mut menu = Self::default();
        let mut box_lines = Vec::new();
        for (number, line) in lines.by_ref().take_while(|(_, line)| !line.starts_with("display")) {
            menu.set_up(line).map_err(|cause| FormatError::on_line(number, cause))?;
            box_lines.resize(menu.boxes.len(), number);
        }
        let blocks = menu.read_blocks(lines)?;
        for (choice, number) in menu.boxes.iter_mut().zip(box_lines) {
            choice.block = blocks.get(&choice.label).cloned().ok_or_else(|| {
                FormatError::on_line(number, format!("no block has the label \"{}\"", choice.label))
            })?;
        }
        Ok(menu)
    }

    /// The position of the box that holds a point.
    pub fn box_at(&self, x: i32, y: i32) -> Option<usize> {
        self.boxes.iter().position(|choice| choice.x.contains(&x) && choice.y.contains(&y))
    }

    fn set_up(&mut self, line: &str) -> Result<(), String> {
        let end = line.find(|c: char| c.is_whitespace() || c == '=').unwrap_or(line.len());
        match (&line[..end], line[end..].trim()) {
            ("backdrop", file) if !file.is_empty() => {
                self.background = Some(MenuBackground::Still(format!("iff\\raw\\{file}")));
            }
            ("anim", name) if !name.is_empty() => {
                self.background = Some(MenuBackground::Animation(format!("anim\\{name}.256")));
            }
            ("mouse", style) => match number(style.strip_prefix('=').unwrap_or(style))? {
                style @ 0..=1 => self.pointer_style = style,
                style => return Err(format!("the pointer style is 0 or 1, not {style}")),
            },
            _ if line.starts_with("nobox") => self.no_outline = true,
            ("clickbox", fields) => self.boxes.push(click_box(fields)?),
            _ => return Err(format!("\"{line}\" is not a set-up command")),
        }
        Ok(())
    }

    /// Reads the blocks that boxes name, and returns each one's part of the assignments.
    /// Any other block is passed over, whatever it holds.
    fn read_blocks<'a>(
        &mut self,
        lines: impl Iterator<Item = (usize, &'a str)>,
    ) -> Result<HashMap<String, Range<usize>>, FormatError> {
        let mut wanted: HashSet<_> = self.boxes.iter().map(|choice| &choice.label).collect();
        let mut blocks = HashMap::new();
        let mut is_in_block = false;
        // A label inside a block shares the rest of it.
        let mut open: Vec<(usize, String, usize)> = Vec::new();
        for (line, text) in lines {
            if let Some(name) = text.strip_suffix(':').map(label) {
                is_in_block = true;
                if wanted.remove(&name) {
                    open.push((line, name, self.assignments.len()));
                }
            } else if !is_in_block {
                return Err(FormatError::on_line(line, format!("\"{text}\" is outside any block")));
            } else if text == "return" {
                is_in_block = false;
                let end = self.assignments.len();
                blocks.extend(open.drain(..).map(|(_, name, start)| (name, start..end)));
            } else if !open.is_empty() {
                let parsed = assignment(text, line);
                self.assignments.push(parsed.map_err(|cause| FormatError::on_line(line, cause))?);
            }
        }
        match open.first() {
            Some(&(line, ..)) => Err(FormatError::on_line(line, "this block has no \"return\"")),
            None => Ok(blocks),
        }
    }
}

fn click_box(fields: &str) -> Result<ClickBox, String> {
    let [x1, y1, x2, y2, name] = fields.splitn(5, ',').collect::<Vec<_>>()[..] else {
        return Err("a box is written \"clickbox X1,Y1,X2,Y2,LABEL\"".into());
    };
    let (x, y) = (bound(x1)?..=bound(x2)?, bound(y1)?..=bound(y2)?);
    Ok(ClickBox { x, y, label: label(name), block: 0..0 })
}

/// The original keeps the low 16 bits, as a signed number.
fn bound(text: &str) -> Result<i32, String> {
    number(text).map(|bound: i128| (bound as i16).into())
}

/// White space around a label or its commas does not matter.
fn label(text: &str) -> String {
    text.split(',').map(str::trim).collect::<Vec<_>>().join(",")
}

fn assignment(text: &str, line: usize) -> Result<MenuAssignment, String> {
    let Some((variable, value)) = text.split_once('=') else {
        return Err(format!("\"{text}\" is neither \"variable = number\" nor \"return\""));
    };
    let value = number(value).map(i32::cast_unsigned).or_else(|_| number(value))?;
    Ok(MenuAssignment { variable: variable.trim().into(), value, line })
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("\"{}\" is not a number in range", text.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_BOX: &str = "clickbox 0,0,9,9,a|display";

    /// `|` ends a line.
    fn parse(script: &str) -> Result<Menu, String> {
        Menu::parse(script.replace('|', "\n").as_bytes()).map_err(|error| error.to_string())
    }

    /// The assignments of each box.
    fn choices(script: &str) -> Vec<String> {
        let menu = parse(script).unwrap();
        let show = |it: &MenuAssignment| format!("{}={};", it.variable, it.value);
        let block = |choice: &ClickBox| menu.assignments[choice.block.clone()].iter().map(show);
        menu.boxes.iter().map(|choice| block(choice).collect()).collect()
    }

    #[test]
    fn text_after_nobox_is_ignored() {
        for line in ["nobox", "nobox please", "NOBOX=0", "nobox,1"] {
            assert!(parse(line).unwrap().no_outline, "{line}");
        }
    }

    #[test]
    fn only_a_block_that_a_box_names_must_return() {
        assert_eq!(choices(&format!("{ONE_BOX}|a:|x=1|return|spare:|x=2")), ["x=1;"]);
        assert_eq!(choices(&format!("{ONE_BOX}|spare:|y=2|a:|x=1|return")), ["x=1;"]);
        let error = parse(&format!("{ONE_BOX}|spare:|a:|x=1")).unwrap_err();
        assert_eq!(error, "line 4: this block has no \"return\"");
    }

    #[test]
    fn a_block_that_no_box_names_is_not_read() {
        let spare = "spare:|unknown=1|callsign=ace|sing|return";
        let menu = parse(&format!("{ONE_BOX}|{spare}|a:|x=1|return|a:|y=2|return")).unwrap();
        assert_eq!(menu.assignments, [MenuAssignment { variable: "x".into(), value: 1, line: 9 }]);
    }

    #[test]
    fn a_named_block_runs_on_through_any_label() {
        let script = format!("clickbox 0,0,9,9,b|{ONE_BOX}|a:|x=1|spare:|y=2|b:|z=3|return");
        assert_eq!(choices(&script), ["z=3;", "x=1;y=2;z=3;"]);
    }

    #[test]
    fn a_bound_keeps_its_low_16_bits() {
        let menu = parse("clickbox 65535,-65531,65546,4294967316,a|display|a:|return").unwrap();
        assert_eq!((&menu.boxes[0].x, &menu.boxes[0].y), (&(-1..=10), &(5..=20)));
    }

    #[test]
    fn a_label_is_all_that_follows_the_fourth_comma() {
        let script = "clickbox 0,0,9,9,a, b|display|a:|x=1|return|a,b:|x=2|return";
        assert_eq!(choices(script), ["x=2;"]);
    }
}
