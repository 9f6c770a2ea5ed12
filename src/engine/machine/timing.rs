//! The loading pauses of some real machine.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Node;
use super::program::with_those_it_runs;
use crate::formats::graph::Op;
use crate::{Error, ErrorKind, Game, Result};

const VERSION: u32 = 1;

/// How long the picture holds before each scene. The default has no pauses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    pauses: Arc<[Pause]>,
    /// How many of them playback has passed.
    passed: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Pause {
    node: String,
    retraces: u32,
}

#[derive(Serialize, Deserialize)]
struct TimingFile {
    version: u32,
    pauses: Vec<Pause>,
}

impl Timing {
    /// From nodes such as `cdintro:0:2` and the retraces before each, in the order played.
    pub fn new(pauses: impl IntoIterator<Item = (String, u32)>) -> Self {
        let pauses = pauses
            .into_iter()
            .map(|(node, retraces)| Pause { node: node.to_ascii_lowercase(), retraces });
        Self { pauses: pauses.collect(), passed: 0 }
    }

    /// Reads a timing file.
    pub fn parse(text: &str) -> Result<Self> {
        let file: TimingFile = serde_json::from_str(text)
            .map_err(|cause| ErrorKind::Damaged.error(format!("not a timing file: {cause}")))?;
        if file.version != VERSION {
            let cause = format!("a timing file of version {}, not {VERSION}", file.version);
            return Err(ErrorKind::Unsupported
                .error(cause)
                .with_hint("a later release of retrace may read it"));
        }
        Ok(Self::new(file.pauses.into_iter().map(|pause| (pause.node, pause.retraces))))
    }

    /// Writes a timing file.
    pub fn to_json(&self) -> String {
        let file = TimingFile { version: VERSION, pauses: self.pauses.to_vec() };
        serde_json::to_string_pretty(&file).expect("strings and numbers are valid JSON") + "\n"
    }

    pub(crate) fn pauses(&self) -> impl Iterator<Item = (&str, u32)> {
        self.pauses.iter().map(|pause| (pause.node.as_str(), pause.retraces))
    }

    /// Refuses pauses of which none is before a scene that `program` can come to.
    pub(crate) fn check_fits(&self, game: &Game, program: &str) -> Result<()> {
        let nodes: HashSet<_> = self.pauses().map(|(node, _)| node).collect();
        let fits = with_those_it_runs(game, program).any(|(program, graph)| {
            let mut scenes = graph.statements().filter(|(_, it)| matches!(it.op, Op::Scene(_)));
            scenes.any(|(place, _)| nodes.contains(&*format!("{program}:{place}")))
        });
        match self.pauses.first() {
            Some(Pause { node, .. }) if !fits => Err(Error::refused(format!(
                "none of its pauses, such as {node}, is for a scene of {program}"
            ))
            .with_hint("`retrace compare --save-timing` measures this program's")),
            _ => Ok(()),
        }
    }

    /// The pause before this showing of a node: its next measurement, or else its last.
    pub(super) fn take_pause(&mut self, node: &Node) -> u32 {
        let node = node.to_string();
        let (before, ahead) = self.pauses.split_at(self.passed);
        if let Some(skipped) = ahead.iter().position(|pause| pause.node == node) {
            self.passed += skipped + 1;
            return ahead[skipped].retraces;
        }
        before.iter().rfind(|pause| pause.node == node).map_or(0, |pause| pause.retraces)
    }
}
