//! Unpacking an untrusted tar file, which may be packed by gzip, bzip2 or xz.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::symlink;
use std::path::Path;

use ::tar::EntryType;

use super::{Budget, entry_name, safe_path};
use crate::base::cancel::Cancel;
use crate::base::files::{folder_of, name_of};
use crate::base::{ErrorKind, Result, Text, decode, say};

const ENDINGS: [&str; 7] = [
    ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz",
];

/// The ending by which a name is a tar file's.
pub fn tar_ending(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    let ending = ENDINGS.iter().find(|ending| lower.ends_with(*ending))?;
    Some(&name[name.len() - ending.len()..])
}

pub fn is_tar(path: &Path) -> bool {
    tar_ending(&name_of(path)).is_some() && !path.is_dir()
}

/// Unpacks all of it into an empty folder. A link stays one, but leads nowhere. An error does not
/// name the file.
pub fn unpack_tar(path: &Path, into: &Path, budget: &mut Budget) -> Result<()> {
    let mut file = BufReader::new(decode::open_unnamed(path)?.0);
    // Browsers and people rename such files, so only their first bytes say how they are packed.
    let stream: Box<dyn Read> = match file.fill_buf()? {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xfd, b'7', b'z', ..] => Box::new(lzma_rust2::XzReader::new(file, true)),
        _ => Box::new(file),
    };
    // The headers count too, since a name may be of any length.
    let mut archive = ::tar::Archive::new(stream.take(2 * budget.size.0));
    let mut links = Vec::new();
    for entry in archive.entries().map_err(damaged)? {
        Cancel::default().check()?;
        let mut entry = entry.map_err(damaged)?;
        let inner = safe_path(&entry_name(&entry.path_bytes()))?;
        budget.spend(entry.size(), 1)?;
        let Some(path) = inner.map(|inner| into.join(inner)) else {
            continue;
        };
        fs::create_dir_all(folder_of(&path))?;
        match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                let size = io::copy(&mut entry, &mut File::create(path)?).map_err(damaged)?;
                if size < entry.size() {
                    return Err(damaged(io::ErrorKind::UnexpectedEof.into()));
                }
            }
            EntryType::Symlink | EntryType::Link => links.push(path),
            _ => {}
        }
    }
    // Links are made last, so that nothing is ever written through one.
    for link in links {
        let _ = symlink(name_of(&link), &link);
    }
    Ok(())
}

fn damaged(error: io::Error) -> Text {
    match Text::from(error) {
        full if full.kind() == ErrorKind::NoSpace => full,
        _ => say::tar_damaged(),
    }
}
