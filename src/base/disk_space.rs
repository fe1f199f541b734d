//! Telling whether a failure came from a full disk.

use super::files::Scratch;
use super::model::Size;
use super::{Text, say, shown};

/// What programs say when a write fails for want of room.
const COMPLAINTS: [&str; 7] = [
    "no space left on device",
    "disk quota exceeded",
    "file size limit exceeded",
    "file too large",
    "not enough space",
    // A linker that writes through a mapping gets a signal in place of an error.
    "bus error",
    "signal sigbus",
];

/// Whether a text says that there was no room. Any program can print that, so it counts only
/// together with a [`shortage`].
pub fn is_complaint(printed: &str) -> bool {
    let printed = printed.to_lowercase();
    COMPLAINTS.iter().any(|words| printed.contains(words))
}

/// Whether the temporary folder has less room than this.
pub fn is_below(size: Size) -> bool {
    fs4::available_space(Scratch::base()).is_ok_and(|free| free < size.0)
}

/// Why the temporary folder cannot take `needed` more bytes, if it cannot.
pub fn shortage(needed: Size) -> Option<Text> {
    let folder = Scratch::base();
    let free = Size(fs4::available_space(&folder).ok()?);
    if free < needed {
        return Some(say::little_space(shown(&folder), free));
    }
    // A file with a hole takes no room, but is held to the limit on a file's size.
    let error = tempfile::tempfile_in(&folder)
        .and_then(|file| file.set_len(needed.0))
        .err()?;
    Some(match error.kind() {
        std::io::ErrorKind::FileTooLarge => say::file_size_limited(),
        _ => say::no_temporary_folder(Text::from(error)),
    })
}
