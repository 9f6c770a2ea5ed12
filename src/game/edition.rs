//! Naming an edition by the hashes of its files. No edition is ever refused.

use std::io::{BufReader, copy};

use sha2::{Digest, Sha256};

use super::Game;
use super::source::Blob;
use crate::{Error, Result};

/// A release whose archive has a published hash.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Edition {
    pub(crate) name: &'static str,
    pub(crate) entries: usize,
    /// How many entries are RA streams.
    pub(crate) packed: usize,
    pub(crate) unpacked_bytes: u64,
    sha256: &'static str,
}

/// The edition that the formats were worked out on, and of which most is published.
pub(crate) const REFERENCE: &Edition = &EDITIONS[0];

const EDITIONS: [Edition; 6] = [
    Edition {
        name: "CD, September 1994 (version 2.05)",
        entries: 3_488,
        packed: 2_416,
        unpacked_bytes: 24_975_181,
        sha256: "e62a4b372a9a4b2d4c881a4ea6ec6b132e8db62f83d5f7e45ba05b772ffbee40",
    },
    Edition {
        name: "CD, March 1994",
        entries: 3_148,
        packed: 2_294,
        unpacked_bytes: 24_895_619,
        sha256: "e534c24868c45009f045232619a067f44f8a6d7019af44692dcc6c9872d9a2dd",
    },
    Edition {
        name: "CD, December 1993",
        entries: 3_474,
        packed: 2_390,
        unpacked_bytes: 21_805_861,
        sha256: "4ec6b35627b12dfe41b9da59d09816fdf105aebb61d662c80553b8241c85b085",
    },
    Edition {
        name: "Floppy, March 1994",
        entries: 3_460,
        packed: 2_381,
        unpacked_bytes: 23_421_008,
        sha256: "2e009df436d27d05ae749ce72e574a1e3af9b39ca202c3feb7cdc5e8eaf65d07",
    },
    Edition {
        name: "Floppy, November 1993",
        entries: 3_460,
        packed: 2_381,
        unpacked_bytes: 23_421_008,
        sha256: "905f7df315cd85a4bee5f352baf41a08adf4f0a6b822b3c28a28b55b04df0334",
    },
    Edition {
        name: "Inferno preview, from the December 1993 CD",
        entries: 60,
        packed: 4,
        unpacked_bytes: 11_389_986,
        sha256: "9c267607bb720e7f020a94c1666d479ea34c7cd572ece1e411c539da18dd8e84",
    },
];

const EXECUTABLES: [(&str, &str); 3] = [
    (
        "2cc41a39fa95a2c9fd883c4220d7bdd9cca00c543c89b019eb270763f59d1d9a",
        "version 2.05, as installed",
    ),
    (
        "fe2c8d787454ebfac1e2895be1e82fa89c846526894e4d611d8038e847e2d6fb",
        "the other build, from the root of the 2.05 CD",
    ),
    (
        "1df51f7dacb6d6598830820566aed840ef56445a7b4e76a80ecb0da318123aa5",
        "December 1993 CD, patched to 2.0",
    ),
];

impl Edition {
    pub(crate) fn with_hash(sha256: &str) -> Option<&'static Self> {
        EDITIONS.iter().find(|edition| edition.sha256 == sha256)
    }

    /// The editions whose archives have this many entries.
    pub(crate) fn with_entries(entries: usize) -> impl Iterator<Item = &'static Self> {
        EDITIONS.iter().filter(move |edition| edition.entries == entries)
    }
}

/// Which build of `TFX.DAT` has this hash.
pub(crate) fn executable_with_hash(sha256: &str) -> Option<&'static str> {
    EXECUTABLES.into_iter().find(|&(known, _)| known == sha256).map(|(_, name)| name)
}

/// In lower-case hexadecimal.
pub(crate) fn sha256(blob: &Blob) -> Result<String> {
    let mut hasher = Sha256::new();
    copy(&mut BufReader::with_capacity(1 << 18, blob.reader()), &mut hasher)
        .map_err(|cause| Error::io(blob.name(), cause))?;
    Ok(format!("{:x}", hasher.finalize()))
}

impl Game {
    /// The edition, if it is a known one. Only an archive that could be one is hashed.
    pub(crate) fn edition(&self) -> Option<&'static Edition> {
        Edition::with_entries(self.archive()?.entries().len()).next()?;
        Edition::with_hash(&sha256(&self.source().file("DID.DAT").ok()??).ok()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_agree_with_the_format_page() {
        let page = include_str!("../../docs/formats/editions.md").replace(',', "");
        for Edition { entries, packed, unpacked_bytes, sha256, .. } in EDITIONS {
            assert!(page.contains(&format!("{entries} | {packed} | {unpacked_bytes} |")));
            assert!(sha256.len() == 64 && page.contains(sha256));
        }
        assert!(EXECUTABLES.iter().all(|(sha256, _)| page.contains(&format!("`{sha256}`"))));
    }

    #[test]
    fn the_hash_is_sha256() {
        let hash = sha256(&Blob::from_bytes("abc", b"abc".into())).unwrap();
        assert_eq!(hash, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    }
}
