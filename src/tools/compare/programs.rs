//! Which programs a recording holds.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::album::Album;
use super::findings::{CaptureVerdict, Findings};
use super::recording::Recording;
use super::{CaptureComparison, CompareOptions};
use crate::Result;
use crate::engine::timeline::Playback;
use crate::tools::progress::ProgressMeter;

/// The programs that a recording may hold, each ready to play as far as it goes alone.
pub(super) struct Playbill {
    pub(super) album: Album,
    playbacks: Vec<Playback>,
}

impl Playbill {
    /// A program that cannot be played is left out: it is in no recording that could be compared.
    pub(super) fn new(candidates: Vec<Playback>, progress: &ProgressMeter) -> Self {
        progress.begin("Looking through the programs", candidates.len() as u64);
        let (mut album, mut playbacks) = (Album::default(), Vec::new());
        for playback in candidates {
            // A program that runs others is known only by the scenes that are its own.
            let length = album.add(playback.clone(), |machine| machine.graphs().len() == 1);
            playbacks.push(playback.with_limit(Some(length.unwrap_or(0))));
            progress.advance(1);
        }
        Self { album, playbacks }
    }

    /// A comparison for each program of which the recording truly shows a scene, in order.
    pub(super) fn compare(
        &self,
        recording: &mut Recording,
        options: &CompareOptions,
        progress: &ProgressMeter,
    ) -> Result<Vec<CaptureComparison>> {
        let Some(observed) = recording.observed() else { return Ok(Vec::new()) };
        let mut comparisons = Vec::new();
        for (program, columns) in self.album.recognise(observed) {
            let playback = &self.playbacks[program];
            let expected = recording.expect(playback)?;
            let comparison = CaptureComparison::new(
                playback,
                expected,
                recording,
                Some(columns),
                options,
                progress,
            )?;
            comparisons.extend((comparison.findings.recognised() > 0).then_some(comparison));
        }
        Ok(comparisons)
    }
}

/// The findings for all the programs in a recording. These are the fields of `compare --json` without a program.
#[derive(Serialize)]
pub(crate) struct ProgramFindings<'a> {
    pub(crate) agrees: bool,
    verdict: CaptureVerdict,
    summary: [String; 1],
    programs: Vec<&'a Findings>,
}

impl<'a> ProgramFindings<'a> {
    pub(crate) fn new(comparisons: &'a [CaptureComparison]) -> Self {
        let programs: Vec<_> = comparisons.iter().map(|it| &it.findings).collect();
        let verdict =
            programs.iter().map(|it| it.verdict).max().unwrap_or(CaptureVerdict::Inconclusive);
        let part = |it: &&Findings| {
            format!("{} from {:.1} s ({})", it.program, it.seconds_in(), it.verdict)
        };
        let summary = match programs.iter().map(part).collect::<Vec<_>>().join(", then ") {
            parts if parts.is_empty() => {
                "Inconclusive: no scene of any program was found in the capture.".into()
            }
            parts => format!("The capture holds {parts}."),
        };
        Self { agrees: verdict == CaptureVerdict::Agrees, verdict, summary: [summary], programs }
    }
}

impl Display for ProgramFindings<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", crate::error::printable(&self.summary[0]))?;
        self.programs.iter().try_for_each(|findings| write!(f, "\n{findings}"))
    }
}
