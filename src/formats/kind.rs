//! Recognising a resource by its content, since the archive stores no names.

use std::fmt::{self, Display};

use super::ilbm::Ilbm;
use super::{Animation, Graph, Menu, Palette, Picture, Screen, sprites};

/// What an unpacked resource of TFX holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Kind {
    /// A `war ` still.
    Screen,
    /// A `.256` animation.
    Animation,
    /// An IFF picture, ILBM or PBM.
    Ilbm,
    /// A sprite bank.
    Sprites,
    /// 256 colours. Likely but not certain, since a palette has no signature.
    Palette,
    /// A texture page. Only its size says so.
    Texture,
    /// A presentation program.
    Graph,
    /// An OSL tune.
    Tune,
    /// The script of a menu.
    Menu,
    /// Text in code page 437.
    Text,
    /// None of these.
    Other,
}

impl Kind {
    /// Takes the first test that fits, the surest first.
    pub fn of(bytes: &[u8]) -> Self {
        if Screen::parse(bytes).is_ok() {
            Self::Screen
        } else if Animation::is_exact(bytes) {
            Self::Animation
        } else if Ilbm::recognises(bytes) {
            Self::Ilbm
        } else if sprites::is_exact(bytes) {
            Self::Sprites
        } else if bytes.starts_with(b"OSL1") {
            Self::Tune
        } else if bytes.len() == Palette::BYTES && bytes.iter().all(|&level| level < 64) {
            Self::Palette
        } else if Picture::parse_texture_page(bytes).is_ok() {
            Self::Texture
        } else if Graph::parse(bytes).is_ok_and(|graph| !graph.functions.is_empty()) {
            Self::Graph
        } else if !is_text(bytes) {
            Self::Other
        } else if Menu::parse(bytes).is_ok_and(|menu| !menu.boxes.is_empty()) {
            Self::Menu
        } else {
            Self::Text
        }
    }

    /// The kind that the game keeps under this name's extension. It tells what a damaged resource
    /// was meant to be.
    pub fn from_name(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "lbm" => Self::Screen,
            "256" => Self::Animation,
            "iff" | "ilbm" => Self::Ilbm,
            "spr" => Self::Sprites,
            "col" => Self::Palette,
            "tm" => Self::Texture,
            "par" => Self::Graph,
            "adl" | "rld" | "scc" => Self::Tune,
            "opt" => Self::Menu,
            "txt" => Self::Text,
            _ => return None,
        })
    }

    /// One word in lower case.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// A fitting extension, without its dot, for a resource whose name is not known.
    pub fn extension(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Screen => ("screen", "lbm"),
            Self::Animation => ("animation", "256"),
            Self::Ilbm => ("ilbm", "iff"),
            Self::Sprites => ("sprites", "spr"),
            Self::Palette => ("palette", "col"),
            Self::Texture => ("texture", "tm"),
            Self::Graph => ("graph", "par"),
            Self::Tune => ("tune", "osl"),
            Self::Menu => ("menu", "opt"),
            Self::Text => ("text", "txt"),
            Self::Other => ("other", "bin"),
        }
    }
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Mostly ASCII, with hardly a control code. The few allowed are for the script editor's leftovers,
/// which were saved from memory.
fn is_text(bytes: &[u8]) -> bool {
    const END_OF_FILE: u8 = 0x1a;
    let length =
        bytes.iter().rposition(|&byte| byte != 0 && byte != END_OF_FILE).map_or(0, |last| last + 1);
    let text = &bytes[..length];
    let mut controls =
        text.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let mut accents = text.iter().filter(|byte| !byte.is_ascii());
    length > 0 && controls.nth(length / 50).is_none() && accents.nth(length / 3).is_none()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[test]
    fn files_are_known_by_content() {
        let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
        for (file, kind) in [
            ("formats/picture/screen.lbm", Kind::Screen),
            ("formats/anim/surplus-2.256", Kind::Animation),
            ("formats/picture/packed.iff", Kind::Ilbm),
            ("formats/picture/bank.spr", Kind::Sprites),
            ("formats/picture/palette.col", Kind::Palette),
            ("formats/picture/page.tm", Kind::Texture),
            ("game/TUNES/INTRO.ADL", Kind::Tune),
            ("formats/invalid/anim-cut.256", Kind::Other),
            ("formats/invalid/sprite-cut.spr", Kind::Other),
        ] {
            assert_eq!(Kind::of(&std::fs::read(data.join(file)).unwrap()), kind, "{file}");
        }
    }

    #[test]
    fn texts_are_told_from_menus_and_from_data() {
        assert_eq!(Kind::of(b"\tmisi\xa2n cumplida\r\n\r\n\x1a\0\0"), Kind::Text);
        let menu = b"backdrop a.lbm\r\nclickbox 0,0,9,9,go\r\ndisplay\r\ngo:\r\nreturn\r\neof\r\n";
        assert_eq!(Kind::of(menu), Kind::Menu);
        for data in [&b""[..], &[0; 4], &[0xff; 40], b"AB\x01\x02CD"] {
            assert_eq!(Kind::of(data), Kind::Other);
        }
    }
}
