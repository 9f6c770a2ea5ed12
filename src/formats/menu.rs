//! Menu scripts (`.opt`): a background, click boxes, and what choosing each one assigns.

use std::collections::HashMap;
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
    /// The assignments of all blocks, in file order.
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
        let text = cp437::decode(cp437::without_bom(bytes)).to_ascii_lowercase();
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
            choice.block = blocks.get(choice.label.as_str()).cloned().ok_or_else(|| {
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
            ("nobox", "") => self.no_outline = true,
            ("clickbox", fields) => self.boxes.push(click_box(fields)?),
            _ => return Err(format!("\"{line}\" is not a set-up command")),
        }
        Ok(())
    }

    /// Reads the assignments, and returns those of each label.
    fn read_blocks<'a>(
        &mut self,
        lines: impl Iterator<Item = (usize, &'a str)>,
    ) -> Result<HashMap<&'a str, Range<usize>>, FormatError> {
        let mut blocks = HashMap::new();
        // A label inside a block shares the rest of it.
        let mut open: Vec<(usize, &str, usize)> = Vec::new();
        for (line, text) in lines {
            if let Some(label) = text.strip_suffix(':') {
                open.push((line, label.trim(), self.assignments.len()));
            } else if open.is_empty() {
                return Err(FormatError::on_line(line, format!("\"{text}\" is outside any block")));
            } else if text == "return" {
                for (_, label, start) in open.drain(..) {
                    blocks.entry(label).or_insert(start..self.assignments.len());
                }
            } else {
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
    let [x1, y1, x2, y2, label] = fields.split(',').collect::<Vec<_>>()[..] else {
        return Err("a box is written \"clickbox X1,Y1,X2,Y2,LABEL\"".into());
    };
    let (x, y) = (number(x1)?..=number(x2)?, number(y1)?..=number(y2)?);
    Ok(ClickBox { x, y, label: label.trim().into(), block: 0..0 })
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
