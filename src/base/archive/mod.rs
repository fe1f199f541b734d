//! Unpacking an untrusted zip.

mod salvage;
mod tar;

use std::collections::HashSet;
use std::fs::{self, OpenOptions};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use oem_cp::code_table::DECODING_TABLE_CP850;
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::model::Size;
use super::{At, Result, Text, cancel, clip, decode, files, paths, say};
pub use salvage::{Loss, salvage};
pub use tar::{is_tar, tar_ending, unpack_tar};

const DEEPEST_PATH: usize = 64;
const LONGEST_LINK_TARGET: u64 = 4096;

type Archive = ZipArchive<BufReader<fs::File>>;

/// A limit on how much may be unpacked. Zips inside a zip draw on the same budget.
#[derive(Clone, Debug)]
pub struct Budget {
    size: Size,
    entries: usize,
    bytes_spent: u64,
    entries_spent: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Size::mib(4096), 200_000)
    }
}

impl Budget {
    pub fn new(size: Size, entries: usize) -> Self {
        Self {
            size,
            entries,
            bytes_spent: 0,
            entries_spent: 0,
        }
    }

    fn spend(&mut self, bytes: u64, entries: usize) -> Result<()> {
        let bytes_spent = self.bytes_spent.saturating_add(bytes);
        let entries_spent = self.entries_spent + entries;
        if entries_spent > self.entries {
            return Err(say::zip_too_many(self.entries));
        }
        if bytes_spent > self.size.0 {
            return Err(say::zip_too_large(self.size));
        }
        self.bytes_spent = bytes_spent;
        self.entries_spent = entries_spent;
        Ok(())
    }
}

pub fn is_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&files::extension_of(path).as_str()) && !path.is_dir()
}

fn open(zip: &Path) -> Result<Archive> {
    let file = BufReader::new(decode::open_unnamed(zip)?.0);
    ZipArchive::new(file).map_err(damaged)
}

/// Whether `zip` can be read, and holds a file or folder with a name that `is_wanted`.
pub fn holds_name(zip: &Path, is_wanted: impl Fn(&str) -> bool) -> bool {
    open(zip).is_ok_and(|archive| {
        let mut names = archive.file_names_raw().map(entry_name);
        names.any(|name| parts_of(&name).any(&is_wanted))
    })
}

/// Unpacks `zip` into a new or empty folder. A zip that is refused leaves that folder empty.
pub fn unpack(zip: &Path, into: &Path, budget: &mut Budget) -> Result<()> {
    unpack_unnamed(zip, into, budget).at(zip)
}

/// The same, for a caller that names the zip in an error itself.
pub fn unpack_unnamed(zip: &Path, into: &Path, budget: &mut Budget) -> Result<()> {
    let mut archive = open(zip)?;
    let entries = read_directory(&archive, budget)?;
    fs::create_dir_all(into).at(into)?;
    let was_empty = fs::read_dir(into).at(into)?.next().is_none();
    let extracted = extract(&mut archive, &entries, into);
    if extracted.is_err() && was_empty {
        let _ = files::empty(into);
    }
    extracted
}

/// Lists the entries and charges them to the budget. Whatever can be refused from the zip's
/// directory alone is refused here, before a byte is written.
fn read_directory(archive: &Archive, budget: &mut Budget) -> Result<Vec<ZipEntry>> {
    if archive.has_duplicate_names() {
        return Err(say::zip_repeats_a_name());
    }
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        entries.extend(ZipEntry::read(archive, index)?);
    }
    let sizes = entries.iter().map(|entry| entry.size);
    let total_size = sizes.fold(0, u64::saturating_add);
    budget.spend(total_size, count_paths(&entries, budget.entries))?;
    Ok(entries)
}

/// Counts the files and folders that unpacking would make, including folders that a name only
/// implies. The count stops once it is over `limit`.
fn count_paths(entries: &[ZipEntry], limit: usize) -> usize {
    let mut paths = HashSet::new();
    for entry in entries {
        for path in entry.path.ancestors() {
            if path.as_os_str().is_empty() || !paths.insert(path) {
                break;
            }
        }
        if paths.len() > limit {
            break;
        }
    }
    paths.len()
}

fn extract(archive: &mut Archive, entries: &[ZipEntry], into: &Path) -> Result<()> {
    let mut links = Vec::new();
    for entry in entries {
        let path = into.join(&entry.path);
        match entry.kind {
            EntryKind::Folder => entry.create_folder(&path)?,
            EntryKind::File { mode } => {
                entry.create_folder(files::folder_of(&path))?;
                let mut file = OpenOptions::new()
                    .write(true)
                    .create_new(true)
                    .mode(mode)
                    .open(&path)
                    .map_err(|error| entry.describe(error))?;
                entry.copy(archive, &mut file)?;
            }
            EntryKind::Link => {
                entry.create_folder(files::folder_of(&path))?;
                links.push((entry, entry.link_target(archive)?));
            }
        }
    }
    // Links are made last, so that nothing is ever written through one.
    create_links(&links, into)
}

/// Makes each link to its target, and then checks that none leads out of the folder.
fn create_links(links: &[(&ZipEntry, String)], into: &Path) -> Result<()> {
    for (entry, target) in links {
        symlink(target, into.join(&entry.path)).map_err(|error| entry.describe(error))?;
    }
    let root = into.canonicalize()?;
    for (entry, target) in links {
        if target.starts_with('/') || paths::leaves(&root, &into.join(&entry.path)) {
            return Err(say::leads_outside(entry.path.display()));
        }
    }
    Ok(())
}

/// One entry of a zip's directory.
struct ZipEntry {
    index: usize,
    /// The path is relative, and has no `..` in it.
    path: PathBuf,
    kind: EntryKind,
    /// The unpacked size that the entry declares.
    size: u64,
}

enum EntryKind {
    Folder,
    File { mode: u32 },
    Link,
}

impl ZipEntry {
    /// Returns `None` for an entry that names the zip's own root.
    fn read(archive: &Archive, index: usize) -> Result<Option<Self>> {
        const TYPE_BITS: u32 = 0o170_000;
        const FOLDER_TYPE: u32 = 0o040_000;
        const OWNER_EXECUTES: u32 = 0o100;

        let entry = archive.by_index_data(index).map_err(damaged)?;
        let name = entry_name(entry.name_raw());
        let Some(path) = safe_path(&name)? else {
            return Ok(None);
        };
        if entry.encrypted() {
            return Err(say::zip_encrypted());
        }
        let mode = entry.unix_mode().unwrap_or(0);
        let kind = if name.ends_with('/') || mode & TYPE_BITS == FOLDER_TYPE {
            EntryKind::Folder
        } else if entry.is_symlink() {
            EntryKind::Link
        } else if mode & OWNER_EXECUTES != 0 {
            EntryKind::File { mode: 0o755 }
        } else {
            EntryKind::File { mode: 0o644 }
        };
        Ok(Some(Self {
            index,
            path,
            kind,
            size: entry.size(),
        }))
    }

    fn create_folder(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder).map_err(|error| self.describe(error))
    }

    fn link_target(&self, archive: &mut Archive) -> Result<String> {
        if self.size > LONGEST_LINK_TARGET {
            return Err(say::leads_outside(self.path.display()));
        }
        let mut target = Vec::new();
        self.copy(archive, &mut target)?;
        Ok(decode_name(&target))
    }

    /// Writes no more than the size that the entry declared, which the budget has paid for.
    fn copy(&self, archive: &mut Archive, output: &mut dyn Write) -> Result<()> {
        let mut input = archive.by_index(self.index).map_err(damaged)?;
        let mut buffer = vec![0; self.size.clamp(1, 1 << 16) as usize];
        let mut remaining = self.size;
        loop {
            if cancel::interrupted() {
                return Err(say::interrupted());
            }
            let count = input.read(&mut buffer).map_err(damaged)?;
            if count == 0 {
                return Ok(());
            }
            remaining = remaining
                .checked_sub(count as u64)
                .ok_or_else(|| say::zip_understates(self.path.display()))?;
            output.write_all(&buffer[..count])?;
        }
    }

    /// Says why this entry could not be created.
    fn describe(&self, error: io::Error) -> Text {
        let name = clip(&self.path.to_string_lossy(), 200);
        match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
                say::zip_holds_twice(name)
            }
            _ => Text::join([Text::verbatim(name), error.into()], ": "),
        }
    }
}

/// Turns an entry's name into a path that stays inside the folder, or `None` if the name is empty.
fn safe_path(name: &str) -> Result<Option<PathBuf>> {
    let parts: Vec<_> = parts_of(name).collect();
    if parts.is_empty() {
        return Ok(None);
    }
    if leads_outside(name) {
        return Err(say::leads_outside(clip(name, 200)));
    }
    if parts.len() > DEEPEST_PATH {
        return Err(say::zip_too_deep(DEEPEST_PATH));
    }
    Ok(Some(parts.iter().collect()))
}

fn parts_of(name: &str) -> impl Iterator<Item = &str> {
    name.split('/').filter(|part| !["", "."].contains(part))
}

/// Whether an entry's name is absolute or climbs. The zip's own root does neither.
fn leads_outside(name: &str) -> bool {
    let has_drive = matches!(name.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
    let is_absolute = name.starts_with('/') || has_drive;
    parts_of(name).any(|part| is_absolute || part == "..")
}

/// Returns an entry's name with `/` between its parts, though Windows may have written `\`.
fn entry_name(raw: &[u8]) -> String {
    decode_name(raw).replace('\\', "/")
}

/// A zip does not record the code page of its names. A name that is not UTF-8 is read as CP850,
/// which Windows writes in Brazil and Western Europe.
fn decode_name(raw: &[u8]) -> String {
    match std::str::from_utf8(raw) {
        Ok(name) => name.nfc().collect(),
        Err(_) => oem_cp::decode_string_complete_table(raw, &DECODING_TABLE_CP850),
    }
}

fn damaged(error: impl ToString) -> Text {
    say::zip_damaged(Text::complaint(error))
}

#[cfg(test)]
mod tests {
    use super::*;
    use zip::write::SimpleFileOptions;

    /// A body that starts with `->` makes a link.
    fn zip_of(entries: &[(&str, &str)]) -> Vec<u8> {
        let mut writer = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().unix_permissions(0o755);
        for (name, body) in entries {
            match body.strip_prefix("->") {
                Some(target) => writer.add_symlink(*name, target, options).unwrap(),
                None => {
                    writer.start_file(*name, options).unwrap();
                    writer.write_all(body.as_bytes()).unwrap();
                }
            }
        }
        writer.finish().unwrap().into_inner()
    }

    fn unpacked(bytes: &[u8], mut budget: Budget) -> (tempfile::TempDir, Result<()>) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("p.zip"), bytes).unwrap();
        let result = unpack(
            &folder.path().join("p.zip"),
            &folder.path().join("into"),
            &mut budget,
        );
        (folder, result)
    }

    fn refusal(bytes: &[u8], budget: Budget) -> String {
        let (folder, result) = unpacked(bytes, budget);
        assert_eq!(
            files::descendants(folder.path())
                .filter(|e| !e.file_type().is_dir())
                .count(),
            1
        );
        result.unwrap_err().to_string()
    }

    #[test]
    fn backslashes_links_and_the_executable_bit_survive() {
        use std::os::unix::fs::PermissionsExt;
        let zip = zip_of(&[
            ("a\\run", "hi"),
            ("b/link", "->../a/run"),
            ("Joa\u{303}o", ""),
        ]);
        let (folder, result) = unpacked(&zip, Budget::default());
        result.unwrap();
        let link = folder.path().join("into/b/link");
        assert_eq!(fs::read(&link).unwrap(), b"hi");
        assert_ne!(link.metadata().unwrap().permissions().mode() & 0o100, 0);
        assert!(folder.path().join("into/João").exists());
    }

    #[test]
    fn whatever_leads_outside_refuses_the_zip_whole() {
        let escapes: [&[_]; 5] = [
            &[("ok", ""), ("../x", "")],
            &[("a\\..\\..\\x", "")],
            &[("link", "->../p.zip")],
            &[("link", "->../nothing")],
            &[("a/up", "->.."), ("link", "->a/up/../x")],
        ];
        for entries in escapes {
            assert!(
                refusal(&zip_of(entries), Budget::default()).contains("outside"),
                "{entries:?}"
            );
        }
        refusal(&zip_of(&[("up", "->.."), ("up/x", "")]), Budget::default());
    }

    #[test]
    fn limits_and_repeated_names_are_refusals() {
        let zip = zip_of(&[("a/1", "12345"), ("a/2", "12345")]);
        assert!(refusal(&zip, Budget::new(Size(9), 9)).contains("unpacks to more"));
        assert!(refusal(&zip, Budget::new(Size(10), 2)).contains("more than 2"));
        unpacked(&zip, Budget::new(Size(10), 3)).1.unwrap();
        assert!(refusal(&zip_of(&[(&"a/".repeat(65), "")]), Budget::default()).contains("deep"));
        assert!(
            refusal(&zip_of(&[("a/b", ""), ("a\\b", "")]), Budget::default()).contains("twice")
        );
        assert!(refusal(&zip[..zip.len() / 2], Budget::default()).contains("damaged"));
    }

    #[test]
    fn an_entry_larger_than_it_declares_is_refused() {
        let mut zip = zip_of(&[("a", &"0".repeat(5000))]);
        let directory = memchr::memmem::find(&zip, b"PK\x01\x02").unwrap();
        zip[directory + 24..directory + 28].copy_from_slice(&10u32.to_le_bytes());
        refusal(&zip, Budget::new(Size(100), 9));
    }

    #[test]
    fn a_name_that_is_not_utf8_is_cp850() {
        assert_eq!(decode_name(b"Jo\xc6o Concei\x87\xc6o"), "João Conceição");
        assert_eq!(decode_name(b"Sim\xe4es"), "Simões");
        assert_eq!(decode_name(b"Jos\xe9"), "JosÚ");
        assert_eq!(decode_name(b"Andr\x82 \xb5vila \xff"), "André Ávila \u{a0}");
    }
}
