//! Colours for the pictures that have none of their own.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::formats::ilbm::Colours;

/// A palette, and the name by which users choose it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NamedPalette {
    pub(crate) name: String,
    pub(crate) colours: Colours,
}

impl NamedPalette {
    /// Shows each index as that level of grey.
    pub(crate) fn grey_ramp() -> Self {
        Self { name: "grey ramp".into(), colours: std::array::from_fn(|index| [index as u8; 3]) }
    }

    /// Names the palettes of one item: the first `NAME`, and the others `NAME:2` and so on.
    pub(super) fn all_of(name: &str, palettes: Vec<Colours>) -> impl Iterator<Item = Self> {
        (1..).zip(palettes).map(move |(number, colours)| Self {
            name: if number == 1 { name.to_owned() } else { format!("{name}:{number}") },
            colours,
        })
    }

    /// The colours of stored values. Turning the palette by the base leaves the values unchanged.
    pub(crate) fn seen_from(&self, base: Base) -> Colours {
        let mut colours = self.colours;
        colours.rotate_left(base.0.into());
        colours
    }
}

/// What a game adds to a picture's values as it draws them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Base(pub(crate) u8);

impl Base {
    pub(crate) const GERMAN: Self = Self(32);
    pub(crate) const SEPIA: Self = Self(64);
    const NAMES: [(&str, Self); 4] = [
        ("german", Self::GERMAN),
        ("french", Self(48)),
        ("sepia", Self::SEPIA),
        ("cursor", Self(208)),
    ];
}

impl FromStr for Base {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let named = Self::NAMES
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text))
            .map(|&(_, base)| base);
        named.or_else(|| text.parse().ok().map(Self)).ok_or_else(|| {
            format!(
                "a base is a number from 0 to 255, or one of {}",
                Self::NAMES.map(|(name, _)| name).join(", ")
            )
        })
    }
}

impl Display for Base {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Self::NAMES.iter().find(|(_, base)| base == self) {
            Some((name, _)) => write!(f, "{}{} ({})", name[..1].to_uppercase(), &name[1..], self.0),
            None => self.0.fmt(f),
        }
    }
}

/// The user's choice of colours. What is left open is as the game has it, where that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Colouring {
    pub(crate) palette: Option<NamedPalette>,
    pub(crate) base: Option<Base>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bases_are_known_by_name_and_number() {
        assert_eq!(
            ["German", "french", "SEPIA", "7"].map(|text| text.parse()),
            [32, 48, 64, 7].map(|n| Ok(Base(n)))
        );
        assert!("256".parse::<Base>().unwrap_err().contains("german, french, sepia"));
        assert_eq!(Base(48).to_string(), "French (48)");
    }

    #[test]
    fn a_base_wraps_round_the_palette() {
        let colours = NamedPalette::grey_ramp().seen_from(Base(208));
        assert_eq!([colours[0], colours[47], colours[48]], [[208; 3], [255; 3], [0; 3]]);
    }
}
