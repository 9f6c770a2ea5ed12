//! Which programs a recording holds.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use serde::Serialize;

use super::album::{Album, Suspects};
use super::findings::{CaptureVerdict, Findings};
use super::recording::Recording;
use super::{CaptureComparison, CompareOptions};
use crate::Result;
use crate::engine::timeline::Playback;
use crate::tools::progress::ProgressMeter;

/// How many parts of a stretch of a recording are tried, and how many programs for each.
const MOST_TRIES: usize = 4;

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

    /// A comparison for each program of which some columns of the recording truly show a scene, in order.
    ///
    /// Programs share pictures, so the likeliest takes all that it can explain, and others are sought in the rest.
    pub(super) fn compare(
        &self,
        recording: &mut Recording,
        columns: Range<usize>,
        options: &CompareOptions,
        progress: &ProgressMeter,
    ) -> Result<Vec<CaptureComparison>> {
        let (mut comparisons, mut unexplained) = (Vec::<CaptureComparison>::new(), vec![columns]);
        while let Some((columns, observed)) = unexplained.pop().zip(recording.observed()) {
            let first = observed.first;
            for suspects in self.album.recognise(observed, columns.clone()).iter().take(MOST_TRIES)
            {
                let best = self.best_of(suspects, recording, &columns, options, progress)?;
                if let Some(best) =
                    best.filter(|it| it.findings.checked.scenes > 0 || comparisons.is_empty())
                {
                    let Range { start, end } = best.findings.extent;
                    unexplained.extend([columns.start..start - first, end - first..columns.end]);
                    comparisons.push(best);
                    break;
                }
            }
        }
        comparisons.sort_by_key(|it| it.findings.extent.start);
        let extents: Vec<_> = comparisons.iter().map(|it| it.findings.extent.clone()).collect();
        comparisons.iter_mut().for_each(|it| it.findings.excuse(&extents));
        Ok(comparisons)
    }

    /// The comparison that leaves least unexplained, if any has a picture of ours.
    fn best_of(
        &self,
        Suspects { programs, room }: &Suspects,
        recording: &mut Recording,
        columns: &Range<usize>,
        options: &CompareOptions,
        progress: &ProgressMeter,
    ) -> Result<Option<CaptureComparison>> {
        let flaws = |CaptureComparison { findings, .. }: &CaptureComparison| {
            (findings.verdict == CaptureVerdict::Differs, findings.lacks.contains(&true))
        };
        // The rest of a program that was cut short may be laid on its neighbour, unless that is left out.
        let ranges = &[columns, room][..if room == columns { 1 } else { 2 }];
        let is_in_the_running =
            |it: &CaptureComparison, most| 4 * it.findings.recognised() > 3 * most;
        let (mut tried, mut most) = (Vec::new(), 0);
        for &program in programs.iter().take(MOST_TRIES) {
            for &range in ranges {
                let playback = &self.playbacks[program];
                let (expected, range) = (recording.expect(playback)?, Some(range.clone()));
                let comparison = CaptureComparison::new(
                    playback, expected, recording, range, options, progress,
                )?;
                most = most.max(comparison.findings.recognised());
                if is_in_the_running(&comparison, most) && flaws(&comparison) == (false, false) {
                    return Ok(Some(comparison));
                }
                tried.push(comparison);
            }
        }
        Ok(tried.into_iter().filter(|it| is_in_the_running(it, most)).min_by_key(flaws))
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
            format!(
                "{} from {:.1} s ({})",
                it.program,
                it.extent.start as f64 / it.hertz,
                it.verdict
            )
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
