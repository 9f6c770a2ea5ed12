//! Which decoder an item needs.

use crate::formats::Palette;
use crate::formats::battle_isle::{Film, Library};
use crate::formats::ilbm::Ilbm;
use crate::formats::kind::Kind;

/// The format of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MediaFormat {
    /// One of TFX's, or IFF, text or unknown data from anywhere.
    Resource(Kind),
    /// One style of TFX's executable.
    Font,
    Library,
    Film,
    /// A `.PAL` file.
    Palettes,
    NameList,
}

impl MediaFormat {
    /// The format of a resource of TFX. Its name settles what its content leaves in doubt, so that
    /// a damaged resource is reported instead of passing as unknown data.
    pub(super) fn of_resource(name: &str, by_content: Kind) -> Self {
        let in_doubt =
            matches!(by_content, Kind::Palette | Kind::Texture | Kind::Text | Kind::Other);
        Self::Resource(Kind::from_name(name).filter(|_| in_doubt).unwrap_or(by_content))
    }

    /// The format of an unpacked file, if it is one of Battle Isle's. Telling a name list takes its library.
    pub(super) fn of_battle_isle(name: &str, bytes: &[u8]) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Some(if Ilbm::recognises(bytes) {
            Self::Resource(Kind::Ilbm)
        } else if Film::recognises(bytes) {
            Self::Film
        } else if name.ends_with(".pal") {
            Self::Palettes
        } else if name.ends_with(".lib") || Library::recognises(bytes) {
            Self::Library
        } else if is_intro_palette(&name)
            && !bytes.is_empty()
            && bytes.len().is_multiple_of(Palette::BYTES)
        {
            Self::Palettes
        } else {
            return None;
        })
    }

    /// What users call it, and filter by.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Resource(kind) => kind.name(),
            Self::Font => "font",
            Self::Library => "library",
            Self::Film => "film",
            Self::Palettes => Kind::Palette.name(),
            Self::NameList => "name-list",
        }
    }

    /// Whether it is extracted as PNG, and not as its bytes.
    pub(crate) fn is_pictorial(self) -> bool {
        use Kind::{Animation, Ilbm, Screen, Sprites, Texture};
        matches!(
            self,
            Self::Font
                | Self::Library
                | Self::Film
                | Self::Resource(Screen | Animation | Ilbm | Sprites | Texture)
        )
    }

    pub(super) fn is_battle_isle(self) -> bool {
        !matches!(self, Self::Resource(_) | Self::Font)
    }
}

/// The intros keep their palettes under such names as `IPA3.VGA` and `BANGPAL.DAT`.
pub(super) fn is_intro_palette(lower_case_name: &str) -> bool {
    lower_case_name.ends_with("pal.dat")
        || (lower_case_name.starts_with("ipa") && lower_case_name.ends_with(".vga"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_decides_only_what_the_content_leaves_open() {
        let kind = |name, by_content| MediaFormat::of_resource(name, by_content).name();
        assert_eq!(kind("anim\\cut.256", Kind::Other), "animation");
        assert_eq!(kind("DIGITS.TXT", Kind::Palette), "text");
        assert_eq!(kind("real.lbm", Kind::Ilbm), "ilbm");
        assert_eq!(kind("#0123abcd", Kind::Texture), "texture");
    }

    #[test]
    fn a_signature_outranks_an_extension() {
        assert_eq!(MediaFormat::of_battle_isle("X.PAL", b"VDIF"), Some(MediaFormat::Film));
        assert_eq!(MediaFormat::of_battle_isle("x.Lib", b""), Some(MediaFormat::Library));
        assert_eq!(
            MediaFormat::of_battle_isle("CARPAL.DAT", &[0; 1536]),
            Some(MediaFormat::Palettes)
        );
        assert_eq!(MediaFormat::of_battle_isle("CARPAL.DAT", &[0; 1000]), None);
    }
}
