//! What a check found, as text fit to paste into a bug report.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::fmt::{self, Display, Formatter};

use super::findings::{CheckFindings, Severity};
use super::identity::{Fingerprint, Identity};
use super::published::Figures;
use super::rehearsal::Played;
use crate::game::edition::executable_with_hash;
use crate::tools::catalogue::Catalogue;
use crate::tools::counted;

/// Of each severity. A ruined archive would otherwise fill thousands of lines.
const MOST_LISTED: usize = 200;

/// The outcome of a check.
pub(crate) struct CheckReport {
    pub(super) identity: Identity,
    pub(super) catalogue: Catalogue,
    pub(super) played: Played,
    pub(super) figures: Option<Figures>,
    pub(super) findings: CheckFindings,
}

impl CheckReport {
    pub(crate) fn passed(&self) -> bool {
        self.findings.of(Severity::Fault).is_empty()
    }

    fn edition(&self) -> String {
        match (self.identity.edition, &self.figures) {
            (Some(edition), _) => edition.name.into(),
            (None, Some(figures)) => {
                format!("unknown by its hash; it resembles: {}", figures.edition)
            }
            (None, None) => "not a known one".into(),
        }
    }

    fn write_files(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Identity { name, archive, executable, launcher, makeup, .. } = &self.identity;
        row(f, "Game", name)?;
        row(f, "Edition", self.edition())?;
        for (name, file) in [("DID.DAT", archive), ("TFX.DAT", executable), ("START.EXE", launcher)]
        {
            let Some(Fingerprint { size, sha256 }) = file else {
                row(f, name, "absent")?;
                continue;
            };
            let build = executable_with_hash(sha256).map(|build| format!(" ({build})"));
            row(
                f,
                name,
                format_args!("{size} bytes, SHA-256 {sha256}{}", build.unwrap_or_default()),
            )?;
        }
        for part in makeup {
            row(f, part.role, &part.text)?;
            part.remedy
                .iter()
                .try_for_each(|remedy| row(f, "", format_args!("to add: {remedy}")))?;
        }
        Ok(())
    }

    fn write_work(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Catalogue { resources, programs, .. } = &self.catalogue;
        let loose = resources.iter().filter(|resource| resource.id.is_none()).count();
        let bytes: u64 = resources.iter().map(|resource| resource.size).sum();
        let in_archive = resources.len() - loose;
        row(
            f,
            "Resources",
            format_args!("{in_archive} in the archive and {loose} loose, {bytes} bytes unpacked"),
        )?;
        let mut kinds = BTreeMap::new();
        resources.iter().for_each(|resource| *kinds.entry(resource.meant_kind()).or_insert(0) += 1);
        let kinds: Vec<_> = kinds.iter().map(|(kind, count)| format!("{kind} {count}")).collect();
        row(f, "Kinds", kinds.join(", "))?;
        let Played { scenes, menus, translations, ref campaign } = self.played;
        let played = [
            (programs.len(), "program"),
            (scenes, "scene"),
            (translations, "translation"),
            (menus, "menu"),
        ];
        row(f, "Played", played.map(|(count, noun)| counted(count, noun)).join(", "))?;
        campaign.iter().try_for_each(|campaign| row(f, "Campaign", campaign))
    }
}

impl Display for CheckReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "retrace {} check, on {OS} {ARCH}\n", env!("CARGO_PKG_VERSION"))?;
        self.write_files(f)?;
        self.write_work(f)?;
        if let Some(Figures { edition, rows }) = &self.figures {
            writeln!(f, "\nAgainst the published figures for {edition}:")?;
            for figure in rows {
                let verdict = if figure.agrees() { "ok" } else { "DIFFERS" };
                writeln!(f, "  {verdict:<8} {:<33} {}", figure.what, figure.found())?;
            }
        }
        let (faults, notes) = (self.findings.of(Severity::Fault), self.findings.of(Severity::Note));
        list(f, "Faults", &faults)?;
        list(f, "Notes", &notes)?;
        let verdict = if faults.is_empty() { "passed" } else { "FAILED" };
        writeln!(
            f,
            "\nResult: {verdict}, {}, {}",
            counted(faults.len(), "fault"),
            counted(notes.len(), "note")
        )
    }
}

fn row(f: &mut Formatter<'_>, name: &str, value: impl Display) -> fmt::Result {
    writeln!(f, "{name:<10} {value}")
}

fn list(f: &mut Formatter<'_>, heading: &str, messages: &[&str]) -> fmt::Result {
    if !messages.is_empty() {
        writeln!(f, "\n{heading}:")?;
    }
    for message in messages.iter().take(MOST_LISTED) {
        writeln!(f, "  - {}", message.replace('\n', "\n    "))?;
    }
    match messages.len().saturating_sub(MOST_LISTED) {
        0 => Ok(()),
        more => writeln!(f, "  and {more} more"),
    }
}
