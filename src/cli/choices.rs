//! How the library's enums are spelt and explained as arguments.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::engine::sound::MusicDevice;
use crate::engine::sound::midi_file::Standard;
use crate::tools::export::extract::VideoKind;

macro_rules! choices {
    ($type:ty: $($variant:ident $name:literal $($help:literal)?,)+) => {
        impl ValueEnum for $type {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self { $(Self::$variant => PossibleValue::new($name)$(.help($help))?),+ })
            }
        }
    };
}

choices! { MusicDevice:
    Fm "fm" "Sound Blaster: FM tunes and CD audio",
    AdLib "adlib" "AdLib: FM tunes without CD audio",
    Gm "gm" "Sound Canvas tunes, through a SoundFont or a MIDI port",
    Lapc "lapc" "Roland LAPC-I (MT-32) tunes, through a MIDI port",
    Off "off" "No music",
}
choices! { Standard:
    Gm "gm" "General MIDI, from a Sound Canvas tune: plays anywhere",
    Gs "gs" "Roland GS, from a Sound Canvas tune: the driver's own stream",
    Mt32 "mt32" "MT-32, from a LAPC-I tune: the driver's own stream, with its timbres",
}
choices! { VideoKind: Gif "gif", Apng "apng", Avi "avi", Mp4 "mp4", Mkv "mkv", Webm "webm", }
