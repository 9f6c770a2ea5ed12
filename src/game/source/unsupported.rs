//! Forms of the game that cannot be played, and the way out of each.

use super::ARCHIVE;
use super::folder::FolderListing;
use super::solid::UNPACK;
use super::spelling::{dos_name, extension};
use crate::Error;

struct UnplayableForm {
    cause: &'static str,
    way_out: &'static str,
    signatures: &'static [&'static [u8]],
    extensions: &'static [&'static str],
    names: &'static [&'static str],
}

const INSTALL: &str =
    "run INSTALL.EXE in DOSBox, then open the installed folder, which holds DID.DAT";
const NEEDS_DOS: &str =
    "only the DOS editions can be played: open a PC disc image or an installed folder";

const fn file(
    cause: &'static str,
    way_out: &'static str,
    signatures: &'static [&'static [u8]],
    extensions: &'static [&'static str],
) -> UnplayableForm {
    UnplayableForm { cause, way_out, signatures, extensions, names: &[] }
}

const FORMS: [UnplayableForm; 8] = [
    UnplayableForm {
        names: &[
            "diska.dat",
            "diskb.dat",
            "diskc.dat",
            "diskd.dat",
            "diske.dat",
            "diskf.dat",
            "diskg.dat",
            "diskh.dat",
        ],
        ..file(
            "these are the floppy edition's installer files, whose layout is not known",
            INSTALL,
            &[],
            &[],
        )
    },
    UnplayableForm {
        names: &["startup-sequence", "disk.info", "tfx.info"],
        ..file(
            "this is an Amiga copy, a separate port with other files",
            NEEDS_DOS,
            &[
                b"DOS\0",
                b"DOS\x01",
                b"DOS\x03",
                b"DMS!",
                b"CAPS",
                b"\0\0\x03\xf3",
                b"\xe3\x10\0\x01",
            ],
            &["adf", "adz", "dms", "ipf", "hdf", "lha", "lzx", "slave"],
        )
    },
    UnplayableForm {
        names: &["system.cnf", "psx.exe"],
        ..file("this is a PlayStation disc, a separate port with other files", NEEDS_DOS, &[], &[])
    },
    file("a RAR archive cannot be read", UNPACK, &[b"Rar!\x1a\x07"], &["rar"]),
    file(
        "only zip and 7z archives can be read",
        UNPACK,
        &[b"\x1f\x8b\x08", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd"],
        &["tar", "tgz", "xz", "bz2", "zst", "arj"],
    ),
    file("this is an image of a floppy disk", INSTALL, &[], &["ima", "vfd", "imd", "td0"]),
    file(
        "Alcohol's track lists cannot be read",
        "open the .mdf file beside it, which plays without CD audio",
        &[b"MEDIA DESCRIPTOR"],
        &["mds"],
    ),
    file(
        "Nero's and DiscJuggler's images cannot be read",
        "convert it to .cue and .bin, for example with PowerISO or UltraISO, and open the .cue",
        &[],
        &["nrg", "cdi"],
    ),
];

impl UnplayableForm {
    fn has_name(&self, name: &str) -> bool {
        self.names.contains(&dos_name(name).as_str())
            || self.extensions.contains(&extension(name).as_str())
    }

    fn error(&self, place: &str) -> Error {
        Error::unsupported(place, self.cause).with_hint(self.way_out)
    }
}

/// Explains a file that is no game, by its first bytes or else its name.
pub(super) fn explain_file(place: &str, name: &str, start: &[u8], len: u64) -> Option<Error> {
    const FLOPPY_SIZES: [u64; 3] = [737_280, 1_228_800, 1_474_560];
    let name = if extension(name) == "img" && FLOPPY_SIZES.contains(&len) { ".ima" } else { name };
    let by_content = FORMS
        .iter()
        .find(|form| form.signatures.iter().any(|signature| start.starts_with(signature)));
    by_content
        .or_else(|| FORMS.iter().find(|form| form.has_name(name)))
        .map(|form| form.error(place))
}

/// Explains a folder that holds no game, by the names of its files.
///
/// Where there is a `DID.DAT` that makes no sense, only another port explains that.
pub(super) fn explain_folder(place: &str, listing: &FolderListing) -> Option<Error> {
    let is_relevant =
        |form: &&UnplayableForm| form.way_out == NEEDS_DOS || !listing.has_file(ARCHIVE);
    FORMS.iter().filter(is_relevant).find_map(|form| {
        let name = listing.files.iter().find(|name| form.has_name(name))?;
        Some(form.error(&format!("{place}/{name}")))
    })
}
