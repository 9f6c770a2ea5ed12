//! Which files serve as the game, its fonts and its CD audio, and how to add what is missing.

use super::Game;

/// One thing that a copy is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ingredient {
    pub(crate) role: &'static str,
    /// The file that serves, or else what is missing.
    pub(crate) text: String,
    /// How to add it, if it is missing.
    pub(crate) remedy: Option<&'static str>,
}

/// On a desktop it holds for a command line and for the window alike.
pub(crate) const ADD_THE_DISC: &str = if cfg!(target_family = "wasm") {
    "open the disc's image or its numbered tracks together with the game"
} else {
    "put the disc's image or its numbered tracks beside the game, or use --disc, or \"Add a disc\" \
     on the library's Games page"
};
const ADD_THE_FONTS: &str =
    "put the 2.05 disc beside the game, or that version's TFX.DAT in its folder";

impl Game {
    /// The game, the fonts and the CD audio. Paths start at the folder that holds the game.
    /// The demo has no files to tell of, and lacks none.
    pub(crate) fn makeup(&self) -> Vec<Ingredient> {
        if self.is_demo() {
            return Vec::new();
        }
        let source = self.source();
        let file = |name| Some(source.short_name(source.file(name).ok()??.name()));
        let found = |role, text| Ingredient { role, text, remedy: None };
        let lacking =
            |role, text: &str, remedy| Ingredient { role, text: text.into(), remedy: Some(remedy) };
        let game = file("DID.DAT")
            .unwrap_or_else(|| format!("loose files in {}", source.short_name(source.label())));
        let fonts = match file("TFX.DAT").filter(|_| !self.has_substitute_font()) {
            Some(file) => found("Fonts", file),
            None => lacking("Fonts", "substitutes", ADD_THE_FONTS),
        };
        let numbers = || source.cd_track_numbers();
        let whole = numbers().filter(|&number| source.cd_track(number).is_ok()).count();
        let from = source.short_name(source.tracks_from());
        let audio = match (whole, numbers().count()) {
            (_, 0) => lacking("CD audio", "0 tracks", ADD_THE_DISC),
            (1, 1) => found("CD audio", format!("1 track from {from}")),
            (whole, all) if whole == all => found("CD audio", format!("{all} tracks from {from}")),
            (whole, all) => lacking(
                "CD audio",
                &format!("{whole} of {all} tracks from {from}"),
                "put the missing tracks beside the sheet, or copy the image again",
            ),
        };
        vec![found("Archive", game), fonts, audio]
    }
}
