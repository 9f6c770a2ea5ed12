//! What can be wrong with a file or with one entry of a library.

/// A fault in Battle Isle or History Line data.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum BattleIsleFault {
    #[error("the TPWM data ends inside its 8-byte header")]
    PackedHeaderCut,
    #[error("the TPWM header claims {claimed} bytes, which {stream} packed bytes cannot give")]
    ImplausibleSize { claimed: usize, stream: usize },
    #[error("it unpacks past the limit of 64 MiB")]
    TooLarge,
    #[error("the TPWM data ends after {unpacked} of its {size} bytes")]
    PackedDataCut { unpacked: usize, size: usize },
    #[error("the TPWM copy at byte {offset:#x} reaches {distance} bytes back, outside the data")]
    BadDistance { offset: usize, distance: usize },
    #[error("the library is shorter than 4 bytes")]
    LibraryCut,
    #[error("the library's directory, at byte {0:#x}, lies outside the file")]
    DirectoryOutside(usize),
    #[error(
        "the library's directory takes {0} bytes, which is not a whole number of 12-byte records"
    )]
    RaggedDirectory(usize),
    #[error("this is an Amiga library; only those of the DOS releases are supported")]
    AmigaLibrary,
    #[error("the entry's offset, {0:#x}, lies outside the library's data")]
    EntryOutside(usize),
    #[error("the entry ends inside its 18-byte header")]
    BitmapHeaderCut,
    #[error("the entry is of the unsupported kind {0:#04x}")]
    UnknownKind(u8),
    #[error("the bitmap has a width or height of 0")]
    EmptyBitmap,
    #[error("the bitmap has too few pixel bytes for its size")]
    PixelsCut,
    #[error("the bitmap {0}")]
    BadPixelLists(&'static str),
    #[error("a palette file takes a multiple of 768 bytes, and this one has {0}")]
    PaletteLength(usize),
    #[error("the film ends inside frame {0}")]
    FilmCut(usize),
}

impl BattleIsleFault {
    /// The code that the format's description gives this fault. Valid data that we do not read has none.
    pub(crate) fn code(&self) -> Option<&'static str> {
        Some(match self {
            Self::PackedHeaderCut => "T1",
            Self::ImplausibleSize { .. } => "T2",
            Self::PackedDataCut { .. } => "T3",
            Self::BadDistance { .. } => "T4",
            Self::LibraryCut => "L1",
            Self::DirectoryOutside(_) => "L2",
            Self::RaggedDirectory(_) => "L3",
            Self::AmigaLibrary => "L4",
            Self::EntryOutside(_) => "L5",
            Self::BitmapHeaderCut => "B1",
            Self::EmptyBitmap => "B2",
            Self::PixelsCut | Self::BadPixelLists(_) => "B3",
            Self::PaletteLength(_) => "P1",
            Self::FilmCut(_) => "F1",
            Self::UnknownKind(_) | Self::TooLarge => return None,
        })
    }
}
