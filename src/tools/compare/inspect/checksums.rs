//! Judging a row of a trace, by trying the pictures that its scene could show.

use super::stage::SceneModel;
use super::{DifferenceKind, FrameFault};
use crate::tools::compare::expected::{Checksums, Pose};

impl SceneModel {
    /// The pose with these checksums, or what is wrong. It is sought near `hint` and just after `last`.
    pub(super) fn judge_checksums(
        &mut self,
        theirs: Checksums,
        hint: Pose,
        last: Pose,
    ) -> Result<Pose, FrameFault> {
        let fault = |kind| FrameFault::new(kind, std::iter::empty(), 0);
        let mut poses = vec![hint];
        for advances in (hint.advances.saturating_sub(1)..=hint.advances + 1)
            .chain(last.advances..=last.advances + 1)
        {
            let visible = if self.lettering.reveals {
                last.visible.saturating_sub(2)..=last.visible + 4
            } else {
                hint.visible..=hint.visible
            };
            poses.extend(visible.chain([hint.visible, u32::MAX]).map(|visible| Pose {
                advances,
                visible,
                ..hint
            }));
        }
        // A checksum has no part that could be masked.
        let masked = self.lettering.masked;
        let pose = poses
            .into_iter()
            .find(|&pose| masked || crc32fast::hash(&*self.compose(pose)) == theirs.pixels);
        let pose = pose.ok_or_else(|| fault(DifferenceKind::Picture))?;
        let mut levels = [hint.dimmed].into_iter().chain(0..=self.fade_steps);
        let dimmed = levels
            .find(|&dimmed| masked || crc32fast::hash(self.dac(dimmed).levels()) == theirs.dac);
        let visible =
            if pose.visible == u32::MAX { self.lettering.ends.len() as u32 } else { pose.visible };
        Ok(Pose { dimmed: dimmed.ok_or_else(|| fault(DifferenceKind::Colours))?, visible, ..pose })
    }
}
