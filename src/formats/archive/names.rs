//! From a resource's name to its identifier.

use std::fmt::{self, Display};

use crate::formats::cp437;

/// The hash by which an archive knows a resource. It prints as eight hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceId(pub u32);

impl ResourceId {
    /// Reads `#86b7b578`, which stands for a resource whose name is not known. The `#` may be left out.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_id = digits.len() == 8 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        u32::from_str_radix(digits, 16).ok().filter(|_| is_id).map(Self)
    }
}

impl Display for ResourceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

/// The folders and extensions that an archive shortens to one byte each before hashing a name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NameTables {
    /// In lower case, each ending with a backslash.
    pub prefixes: Vec<String>,
    /// In lower case, each starting with its dot.
    pub extensions: Vec<String>,
}

impl NameTables {
    /// The identifier of a name such as `anim\didt0.256`, in any case and with either slash.
    pub fn id(&self, name: &str) -> ResourceId {
        hash(&self.key(name))
    }

    fn key(&self, name: &str) -> Vec<u8> {
        let name = name.to_ascii_lowercase().replace('/', "\\");
        let mut key = Vec::new();
        let mut rest = name.as_str();
        if let Some(position) = self.prefixes.iter().position(|prefix| name.starts_with(prefix)) {
            key.push((0x30 + position) as u8);
            rest = &name[self.prefixes[position].len()..];
        }
        let (stem, extension) = rest.split_at(rest.find('.').unwrap_or(rest.len()));
        key.extend(cp437::encode_lossy(stem));
        if let Some(letters) = extension.strip_prefix('.') {
            match self.extensions.iter().position(|known| known == extension) {
                Some(position) => key.push((0x41 + position) as u8),
                None => key.extend(cp437::encode_lossy(letters)),
            }
        }
        key
    }
}

fn hash(key: &[u8]) -> ResourceId {
    let [mut sum, mut total, mut mix, mut slope] = [0u8; 4];
    let mut previous = b'_';
    for (position, &byte) in key.iter().enumerate() {
        if byte == b'_' {
            mix = mix.wrapping_sub(position as u8);
        } else {
            sum = sum.wrapping_add(byte);
            total = total.wrapping_add(sum);
            mix = mix << 1 ^ byte;
        }
        if previous != b'_' {
            slope = slope << 1 | u8::from(byte > previous);
        }
        previous = byte;
    }
    ResourceId(u32::from_be_bytes([(key.len() as u8) << 4 | sum & 15, total, mix, slope]))
}
