//! egui's own fonts, cut down for a page by `assets/font/page/cut`.

use egui::{FontData, FontDefinitions, FontFamily, FontTweak};

macro_rules! font {
    ($name:literal, $scale:literal) => {{
        let bytes = include_bytes!(concat!(
            "../../../../assets/font/page/",
            $name,
            "-derivative-retrace.ttf"
        ));
        let tweak = FontTweak { scale: $scale, ..Default::default() };
        ($name.to_owned(), FontData::from_static(bytes).tweak(tweak).into())
    }};
}

pub(super) fn definitions() -> FontDefinitions {
    let fonts = [
        font!("Hack-Regular", 1.0),
        font!("Ubuntu-Light", 1.0),
        font!("NotoEmoji-Regular", 0.81),
        font!("emoji-icon-font", 0.9),
    ];
    let from = |first| fonts.iter().skip(first).map(|font| font.0.clone()).collect();
    let families = [(FontFamily::Monospace, from(0)), (FontFamily::Proportional, from(1))].into();
    FontDefinitions { families, font_data: fonts.into() }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use egui::FontId;
    use egui::epaint::text::Fonts;

    use super::*;
    use crate::formats::cp437;

    #[test]
    fn they_have_every_character_of_the_screens_and_of_the_game_that_the_desktops_have() {
        let sources = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src/ui"));
        let texts = sources.into_iter().flatten().flat_map(|it| std::fs::read_to_string(it.path()));
        let text = String::from_iter(texts) + &cp437::decode(&Vec::from_iter(32..=255));
        let wanted = BTreeSet::from_iter(text.chars().filter(|it| !it.is_control()));
        let [desktop, page] = [FontDefinitions::default(), definitions()].map(|definitions| {
            let mut fonts = Fonts::new(2048, Default::default(), definitions);
            [FontId::proportional(14.0), FontId::monospace(14.0)].map(|font| {
                String::from_iter(wanted.iter().filter(|&&it| fonts.has_glyph(&font, it)))
            })
        });
        assert!(desktop[0].contains('⚙'));
        assert_eq!(page, desktop, "run assets/font/page/cut");
    }
}
