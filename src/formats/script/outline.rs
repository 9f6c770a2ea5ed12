//! The first pass over a script: its declarations, and the lines that make up each statement.

use super::lex::{Line, Parsed};
use super::names::{Name, NameScope, longest};
use super::{Mistake, SIGNATURE, TextSpan, VERSION};
use crate::formats::graph::Variable;

/// Everything that a statement may refer to.
#[derive(Debug, Default)]
pub(super) struct Declarations {
    pub(super) variables: Vec<Variable>,
    pub(super) variable_names: NameScope,
    pub(super) functions: Vec<FunctionHead>,
    pub(super) function_names: NameScope,
}

#[derive(Debug, Default)]
pub(super) struct FunctionHead {
    pub(super) name: String,
    pub(super) labels: NameScope,
    pub(super) statements: usize,
}

/// The lines of one statement.
#[derive(Debug)]
pub(super) struct StatementLines {
    pub(super) function: usize,
    pub(super) head: Line,
    /// The caption's settings.
    pub(super) caption: Option<Line>,
    /// The caption's lines.
    pub(super) text: Vec<(Vec<u8>, TextSpan)>,
}

#[derive(Debug, Default)]
pub(super) struct Outline {
    pub(super) declarations: Declarations,
    pub(super) blocks: Vec<StatementLines>,
    /// Whether the last block may still get a caption or more text.
    in_block: bool,
}

impl Outline {
    pub(super) fn add(&mut self, mut line: Line) -> Parsed<()> {
        while line.has(1, ":") {
            self.label(&mut line)?;
        }
        if line.is_empty() {
            return Ok(());
        }
        if line.take("caption") {
            return self.caption(line);
        }
        if let Some(text) = line.quoted() {
            self.caption_text(text, line.last)?;
        } else if line.take(SIGNATURE[0]) {
            check_version(&mut line)?;
        } else if line.take("variable") {
            self.variable(&mut line)?;
        } else if line.take("function") {
            self.function(&mut line)?;
        } else {
            return self.statement(line);
        }
        line.end()
    }

    fn variable(&mut self, line: &mut Line) -> Parsed<()> {
        let Declarations { variables, variable_names, .. } = &mut self.declarations;
        let (name, span) = Name::read(line, longest::VARIABLE)?;
        variable_names.declare(&name, span, variables.len())?;
        variables.push(Variable { name: name.text, is_text: line.take("text") });
        Ok(())
    }

    fn function(&mut self, line: &mut Line) -> Parsed<()> {
        let Declarations { functions, function_names, .. } = &mut self.declarations;
        let position = functions.len();
        // It starts even if its name is wrong, or its statements would all be mistakes too.
        functions.push(FunctionHead::default());
        self.in_block = false;
        let (name, span) = Name::read(line, longest::FUNCTION)?;
        function_names.declare(&name, span, position)?;
        functions[position].name = name.text;
        Ok(())
    }

    fn label(&mut self, line: &mut Line) -> Parsed<()> {
        let function = self.current_function(line)?;
        let (name, span) = Name::read(line, longest::OTHER)?;
        line.take(":");
        self.in_block = false;
        let head = &mut self.declarations.functions[function];
        head.labels.declare(&name, span, head.statements)
    }

    fn statement(&mut self, head: Line) -> Parsed<()> {
        let function = self.current_function(&head)?;
        self.declarations.functions[function].statements += 1;
        self.blocks.push(StatementLines { function, head, caption: None, text: Vec::new() });
        self.in_block = true;
        Ok(())
    }

    fn caption(&mut self, line: Line) -> Parsed<()> {
        match self.blocks.last_mut().filter(|_| self.in_block) {
            Some(StatementLines { caption: caption @ None, .. }) => *caption = Some(line),
            Some(_) => return Err(line.mistake("a scene has only one caption")),
            None => return Err(line.mistake("a caption must follow its scene")),
        }
        Ok(())
    }

    fn caption_text(&mut self, text: Vec<u8>, span: TextSpan) -> Parsed<()> {
        match self.blocks.last_mut().filter(|block| self.in_block && block.caption.is_some()) {
            Some(block) => block.text.push((text, span)),
            None => return Err(Mistake::new(span, "quoted text must follow a `caption` line")),
        }
        Ok(())
    }

    fn current_function(&mut self, line: &Line) -> Parsed<usize> {
        let functions = &mut self.declarations.functions;
        functions.len().checked_sub(1).ok_or_else(|| {
            // One mistake is enough: what follows goes into a function without a name.
            functions.push(FunctionHead::default());
            Mistake::new(line.next_span(), "this is outside any function")
                .with_hint("put a line such as `function main` before it")
        })
    }
}

fn check_version(line: &mut Line) -> Parsed<()> {
    line.choice(&[(SIGNATURE[1], ())])?;
    match line.number_in(1..=u32::MAX.into())? {
        version if version <= i64::from(VERSION) => Ok(()),
        version => Err(line
            .mistake(format!(
                "this is version {version} of the language, and the latest known is {VERSION}"
            ))
            .with_hint("use a later release of retrace")),
    }
}
