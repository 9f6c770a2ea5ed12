//! The findings as rows of text, for the terminal and the report.

use std::fmt::{self, Display, Formatter};

use super::findings::{Coverage, Difference, Findings, Pace, Phases, PressedKey, SceneFindings};
use super::image::Region;
use super::inspect::DifferenceKind;
use crate::error::printable;
use crate::tools::table::table;

/// A `>` marks a column of figures.
pub(super) const HEADINGS: [&str; 10] = [
    "scene",
    ">offset",
    ">pause",
    ">expected",
    ">captured",
    ">drift",
    ">retr/frame",
    ">chars/s",
    ">music",
    "result",
];

pub(super) const LEGEND: &str = "Times are in retraces. Lengths are fade in + content + fade out. \
    Paces are captured (expected).\nMusic is its offset less the picture's.";

impl SceneFindings {
    /// By how much the music is later against the picture than ours is.
    pub(super) fn music_lag(&self) -> Option<i64> {
        Some(self.music_offset? - self.offset?)
    }

    pub(super) fn cells(&self) -> [String; HEADINGS.len()] {
        let signed = |value: Option<i64>| {
            value.map(|it| if it == 0 { "0".into() } else { format!("{it:+}") }).unwrap_or_default()
        };
        let lengths = |it: Phases<usize>| format!("{}+{}+{}", it.fade_in, it.content, it.fade_out);
        let pace = |pace: Option<Pace>| {
            pace.and_then(|it| Some(format!("{:.1} ({:.1})", it.captured?, it.expected)))
                .unwrap_or_default()
        };
        [
            self.node.clone(),
            signed(self.offset),
            self.pause.map(|pause| pause.to_string()).unwrap_or_default(),
            lengths(self.expected),
            self.captured.map(lengths).unwrap_or_default(),
            signed(self.drift),
            pace(self.retraces_per_frame),
            pace(self.characters_per_second),
            signed(self.music_lag()),
            self.result(),
        ]
    }

    pub(super) fn result(&self) -> String {
        let timing = match self.drift {
            _ if self.keys.iter().any(|it| it.key == PressedKey::Escape) => {
                Some("cut short as by Escape")
            }
            _ if self.is_cut_short() => Some("cut short as by Space"),
            _ if !self.keys.is_empty() => Some("caption finished as by Space"),
            Some(drift) if self.timing_differs => {
                Some(["shorter", "uneven", "longer"][(drift.signum() + 1) as usize])
            }
            _ => None,
        };
        let coverage = match self.coverage {
            _ if self.passed_over_by_key => Some("skipped as by Escape"),
            Coverage::Whole => None,
            Coverage::Partial => Some("partly captured"),
            Coverage::Skipped => Some("skipped"),
            Coverage::Outside => Some("not captured"),
        };
        let difference = self.difference.map(|difference| difference.to_string());
        let pace = self.pace_differs.then_some("pace differs");
        let left_out = match self.compared {
            _ if !self.found => None,
            false => Some("picture not compared"),
            true => self.caption_masked.then_some("caption not compared"),
        };
        let parts = [coverage, timing, pace, difference.as_deref(), left_out];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "same".into() } else { parts.join("; ") }
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            DifferenceKind::Caption => "caption differs",
            DifferenceKind::Colours => "colours differ",
            DifferenceKind::Picture => "picture differs",
        };
        write!(f, "{what} from {}", self.first.retrace)?;
        self.first.region.map_or(Ok(()), |region| write!(f, " in {region}"))
    }
}

impl Display for Region {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{} at {},{}", self.width, self.height, self.x, self.y)
    }
}

impl Display for Findings {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows: Vec<_> = self.scenes.iter().map(SceneFindings::cells).collect();
        let is_used = |&column: &usize| rows.iter().any(|row| !row[column].is_empty());
        let used: Vec<_> = (0..HEADINGS.len()).filter(is_used).collect();
        let heads: Vec<_> = used.iter().map(|&column| HEADINGS[column]).collect();
        self.summary.iter().try_for_each(|sentence| writeln!(f, "{}", printable(sentence)))?;
        writeln!(f)?;
        table(f, &heads, rows.iter().map(|row| used.iter().map(|&column| &row[column])))?;
        writeln!(f, "\n{LEGEND}")
    }
}
