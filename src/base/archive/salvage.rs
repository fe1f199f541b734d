//! Unpacking a zip that holds the work of many people, where a bad entry must cost only itself.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::{
    Archive, Budget, DEEPEST_PATH, EntryKind, ZipEntry, count_paths, entry_name, leads_outside,
    open, parts_of,
};
use crate::base::cancel::Cancel;
use crate::base::files::{folder_of, is_hidden};
use crate::base::model::Size;
use crate::base::{At, ErrorKind, Result, Text, clip, decode, say};

/// An entry is taken for a bomb if it is larger than this, and packed more tightly than
/// [`HIGHEST_RATIO`].
const LARGEST_UNSUSPECTED: Size = Size::mib(8);
const HIGHEST_RATIO: u64 = 100;
/// These keep a placeholder's path within what file systems take.
const LONGEST_NAME: usize = 255;
const DEEPEST_PLACEHOLDER: usize = 12;

/// An entry that could not be unpacked as the zip has it.
#[derive(Clone)]
pub struct Loss {
    /// Where the entry belongs. An empty file stands there, unless another entry has that path.
    pub path: PathBuf,
    pub reason: Text,
    /// The topmost file or folder that exists only because this entry's name leads outside.
    pub stray: Option<PathBuf>,
}

/// An entry that is to get a placeholder.
struct BadEntry {
    name: String,
    reason: Text,
}

/// Unpacks all that can be unpacked of `zip` into an empty folder. No link is ever made.
pub fn salvage(zip: &Path, into: &Path, budget: &mut Budget) -> Result<Vec<Loss>> {
    let mut archive = open(zip).at(zip)?;
    let repeated = repeated_headers(zip, &archive).at(zip)?;
    let (mut entries, mut bad) = read_directory(&archive, &repeated).at(zip)?;
    let paths = count_paths(&entries, budget.entries) + bad.len();
    budget.spend(0, paths).at(zip)?;
    // Folders come first, so that a file never takes the name of a folder full of work. Then
    // small files do, so that only the largest are lost if the budget runs out.
    for entry in &entries {
        let path = into.join(&entry.path);
        let folder = match entry.kind {
            EntryKind::Folder => &path,
            _ => folder_of(&path),
        };
        // If this fails, so does each file within, and that is reported.
        let _ = fs::create_dir_all(folder);
    }
    entries.retain(|entry| !matches!(entry.kind, EntryKind::Folder));
    entries.sort_by_key(|entry| entry.size);
    for entry in &entries {
        if let Err(reason) = extract(&mut archive, entry, into, budget) {
            Cancel::default().check()?;
            if reason.kind() == ErrorKind::NoSpace {
                return Err(reason).at(zip);
            }
            let name = entry.path.to_string_lossy().into_owned();
            bad.push(BadEntry { name, reason });
        }
    }
    // Nobody reads a hidden file, so the loss of one is no loss.
    bad.retain(|entry| leads_outside(&entry.name) || !is_within_hidden(&entry.name));
    bad.sort_by_key(|entry| leads_outside(&entry.name));
    Ok(bad.into_iter().map(|entry| entry.mark(into)).collect())
}

/// Returns the entries to unpack and the bad ones. An entry with a repeated name is among both.
fn read_directory(
    archive: &Archive,
    repeated: &HashSet<u64>,
) -> Result<(Vec<ZipEntry>, Vec<BadEntry>)> {
    let mut entries = Vec::new();
    let mut bad = Vec::new();
    for index in 0..archive.len() {
        let header = archive.by_index_data(index).map_err(super::damaged)?;
        let name = entry_name(header.name_raw());
        let size = header.size();
        let reason = if leads_outside(&name) {
            say::entry_leads_outside(clip(&name, 200))
        } else if parts_of(&name).count() > DEEPEST_PATH {
            say::entry_too_deep(DEEPEST_PATH)
        } else if header.encrypted() {
            say::entry_encrypted()
        } else if header.is_symlink() {
            say::entry_is_a_link()
        } else if size > LARGEST_UNSUSPECTED.0 && size / HIGHEST_RATIO > header.compressed_size() {
            say::entry_is_a_bomb(Size(size), Size(header.compressed_size()))
        } else {
            entries.extend(ZipEntry::read(archive, index)?);
            if name.ends_with('/') || !repeated.contains(&header.central_header_start()) {
                continue;
            }
            say::entry_repeated()
        };
        bad.push(BadEntry { name, reason });
    }
    Ok((entries, bad))
}

/// Returns the offsets of the directory's headers that repeat an earlier one's name. The `zip`
/// crate keeps only the last entry of a name, and does not say which names those are.
fn repeated_headers(zip: &Path, archive: &Archive) -> Result<HashSet<u64>> {
    const SIGNATURE: &[u8] = b"PK\x01\x02";
    const FIXED_PART: usize = 46;
    const NAME_LENGTH_AT: usize = 28;
    const EXTRA_LENGTH_AT: usize = 30;
    const COMMENT_LENGTH_AT: usize = 32;

    let mut repeated = HashSet::new();
    if !archive.has_duplicate_names() {
        return Ok(repeated);
    }
    let mut file = BufReader::new(decode::open(zip)?.0);
    let mut offset = file.seek(SeekFrom::Start(archive.central_directory_start()))?;
    let mut names = HashSet::new();
    let mut header = [0; FIXED_PART];
    while file.read_exact(&mut header).is_ok() && header.starts_with(SIGNATURE) {
        let length = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let mut name = vec![0; length(NAME_LENGTH_AT).into()];
        file.read_exact(&mut name)?;
        let rest = u32::from(length(EXTRA_LENGTH_AT)) + u32::from(length(COMMENT_LENGTH_AT));
        file.seek_relative(rest.into())?;
        let next = offset + (FIXED_PART + name.len()) as u64 + u64::from(rest);
        if !names.insert(name) {
            repeated.insert(offset);
        }
        offset = next;
    }
    Ok(repeated)
}

/// Writes one file whole, or leaves it empty.
fn extract(
    archive: &mut Archive,
    entry: &ZipEntry,
    into: &Path,
    budget: &mut Budget,
) -> Result<()> {
    budget
        .spend(entry.size, 0)
        .map_err(|_| say::entry_over_budget(budget.size))?;
    let mut file = File::create_new(into.join(&entry.path)).map_err(why_not_created)?;
    let copied = entry.copy(archive, &mut file);
    if copied.is_err() {
        file.set_len(0)?;
    }
    copied
}

fn why_not_created(error: io::Error) -> Text {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, InvalidInput, IsADirectory, NotFound};
    match error.kind() {
        AlreadyExists | IsADirectory => say::entry_repeated(),
        InvalidFilename | InvalidInput | NotFound => say::entry_bad_name(),
        _ => error.into(),
    }
}

fn is_within_hidden(name: &str) -> bool {
    parts_of(name).any(|part| is_hidden(part.as_ref()))
}

impl BadEntry {
    /// Puts an empty file where the entry belongs, so that its owner is known to have sent it.
    fn mark(self, into: &Path) -> Loss {
        let placeholder = into.join(placeholder_path(&self.name));
        let missing = placeholder.ancestors().take_while(|path| !path.exists());
        let topmost_missing = missing.last().map(Path::to_owned);
        let _ = fs::create_dir_all(folder_of(&placeholder));
        let _ = File::create_new(&placeholder);
        let nearest = placeholder.ancestors().find(|path| path.exists());
        Loss {
            path: nearest.unwrap_or(into).to_owned(),
            reason: self.reason,
            stray: topmost_missing.filter(|_| leads_outside(&self.name)),
        }
    }
}

/// Returns the path nearest to `name` that lies within a folder and that can be made.
fn placeholder_path(name: &str) -> PathBuf {
    let is_drive = |part: &str| matches!(part.as_bytes(), [_, b':']);
    let mut parts: Vec<_> = parts_of(name)
        .map(|part| part.trim_start_matches('.'))
        .filter(|part| !part.is_empty() && !is_drive(part))
        .collect();
    if parts.len() > DEEPEST_PLACEHOLDER {
        parts.drain(DEEPEST_PLACEHOLDER - 1..parts.len() - 1);
    }
    parts.into_iter().map(storable_name).collect()
}

/// Cuts the middle out of a name that is too long, since its ends say whose and what it is.
fn storable_name(name: &str) -> String {
    const KEPT_AT_END: usize = 40;
    let name = name.replace('\0', "_");
    if name.len() <= LONGEST_NAME {
        return name;
    }
    let start = name.floor_char_boundary(LONGEST_NAME - KEPT_AT_END - '…'.len_utf8());
    let end = name.ceil_char_boundary(name.len() - KEPT_AT_END);
    format!("{}…{}", &name[..start], &name[end..])
}
