//! Finding the other half of a copy: the disc of an installation, or the installation of a disc.

use super::discs::Licence;
use super::{GameSearch, bears_our_mark, is_installation};
use crate::game::source::folder::{Folder, Visit};

impl GameSearch {
    /// Looks inside and beside what was named for what it lacks.
    pub(in crate::game::source) fn look_around(&mut self) {
        let Some(origin) = self.origin.take() else { return };
        // Another game's disc is no half of this one, whatever lies beside it.
        let is_music_alone = self.places.is_empty() && !self.tracks.is_empty();
        if !self.has_game() && !is_music_alone && !self.places.iter().any(bears_our_mark) {
            return;
        }
        let is_origin = |place: &Folder| place.label() == origin.label();
        let has_origin = self.places.iter().any(is_origin);
        // A folder that holds the game somewhere below it is a package, and has been searched whole.
        let is_package = !has_origin && self.places.iter().any(|it| matches!(it, Folder::Host(_)));
        let lacks_installation = !has_origin && (self.has_disc || self.places.is_empty());
        let lacks_disc = self.tracks.is_empty() || self.archive.is_none();
        if is_package || !lacks_installation && !lacks_disc {
            return;
        }
        let inside = if has_origin { Vec::new() } else { origin.walk(1) };
        let beside = origin.surroundings();
        if lacks_installation {
            self.add_installation(inside.iter().chain(&beside));
        }
        if lacks_disc && !self.places.is_empty() {
            // A file's neighbours are in its folder, and an installation's are around that.
            self.add_discs(if has_origin { &beside } else { &inside }, 0, Licence::Beside);
        }
    }

    fn add_installation<'a>(&mut self, mut visits: impl Iterator<Item = &'a Visit>) {
        let is_installed = |visit: &&Visit| {
            let has = |name| visit.listing.has_file(name);
            is_installation(&visit.listing)
                && has("tfx.dat")
                && ["did.dat", "start.exe", "tfx.bat", "tfx.cfg"].into_iter().any(has)
        };
        match visits.find(is_installed) {
            Some(visit) if self.has_game() => self.lender = Some(visit.folder.clone()),
            Some(visit) => self.add_place(&visit.folder, &visit.listing),
            None => {}
        }
    }
}
