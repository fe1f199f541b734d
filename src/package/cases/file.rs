//! A file in a folder of cases, and what can be wrong with it.

use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::base::model::Size;
use crate::base::{At, Text, decode, say};

/// An executable starts with one of these: ELF, Mach-O or universal Mach-O.
const EXECUTABLE_MAGIC: [&[u8; 4]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// Whether a file is a compiled program.
pub fn is_executable(path: &Path) -> bool {
    let Ok((mut file, _)) = decode::open(path) else {
        return false;
    };
    let mut magic = [0; 4];
    file.read_exact(&mut magic).is_ok() && EXECUTABLE_MAGIC.contains(&&magic)
}

/// A file that the search found. It is kept small because there may be hundreds of thousands.
pub struct FoundFile {
    pub path: Box<Path>,
    /// This is false for a FIFO, a device or a broken link, none of which is ever opened.
    pub is_regular: bool,
}

impl FoundFile {
    pub fn new(path: &Path, is_regular: bool) -> Self {
        let path = path.into();
        Self { path, is_regular }
    }

    pub fn path_below(&self, root: &Path) -> &[u8] {
        let relative = self.path.strip_prefix(root).unwrap_or(&self.path);
        relative.as_os_str().as_bytes()
    }

    /// Says why the file cannot be read, unless it is a regular file.
    pub fn fault(&self) -> Option<Text> {
        if self.is_regular {
            return None;
        }
        let cause = match self.path.metadata() {
            Ok(_) => say::not_a_file(),
            Err(_) if self.path.is_symlink() => say::broken_link(),
            Err(error) => error.into(),
        };
        Err::<(), _>(cause).at(&self.path).err()
    }

    pub fn is_executable(&self) -> bool {
        self.is_regular && is_executable(&self.path)
    }

    /// Whether it starts as no text does.
    pub fn is_binary(&self) -> bool {
        let mut start = Vec::new();
        if let Ok((file, _)) = decode::open(&self.path) {
            let _ = file.take(512).read_to_end(&mut start);
        }
        start.contains(&0) && !decode::has_mark(&start)
    }

    /// Compares two answers, ignoring how they were saved and their last newline.
    /// Files that are too large or unreadable are compared by size.
    pub fn differs_from(&self, other: &Self) -> bool {
        match (self.digest(), other.digest()) {
            (Some(own), Some(other)) => own != other,
            _ => self.size() != other.size(),
        }
    }

    fn digest(&self) -> Option<blake3::Hash> {
        let bytes = decode::clean(&decode::read_file(&self.path, Size::mib(16)).ok()?);
        Some(blake3::hash(bytes.strip_suffix(b"\n").unwrap_or(&bytes)))
    }

    fn size(&self) -> Option<u64> {
        Some(self.path.metadata().ok()?.len())
    }
}
