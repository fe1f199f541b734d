//! Unpacking a zip that nobody has vouched for.

use std::fs::{self, OpenOptions};
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::links;
use crate::model::Size;
use crate::support::{cancel, decode, files};
use crate::words::{At, Result, Text, clip, say};

const DEEPEST: usize = 64;

/// What may still be unpacked. Zips inside a zip draw on the same budget.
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
        let (bytes, entries) = (
            self.bytes_spent.saturating_add(bytes),
            self.entries_spent + entries,
        );
        if entries > self.entries {
            return Err(say::zip_too_many(self.entries));
        }
        if bytes > self.size.0 {
            return Err(say::zip_too_large(self.size));
        }
        (self.bytes_spent, self.entries_spent) = (bytes, entries);
        Ok(())
    }
}

pub fn is_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&files::extension_of(path).as_str()) && !path.is_dir()
}

struct Entry {
    index: usize,
    path: PathBuf,
    kind: Kind,
    size: u64,
}

#[derive(PartialEq)]
enum Kind {
    Folder,
    File { mode: u32 },
    Link,
}

/// Unpacks `zip` into a new or empty folder. A zip that is refused leaves that folder empty.
pub fn unpack(zip: &Path, into: &Path, budget: &mut Budget) -> Result<()> {
    let file = BufReader::new(decode::open(zip)?.0);
    let mut archive = ZipArchive::new(file).map_err(say::zip_damaged).at(zip)?;
    let entries = list(&archive, budget).at(zip)?;
    fs::create_dir_all(into).at(into)?;
    let was_empty = fs::read_dir(into).at(into)?.next().is_none();
    extract(&mut archive, &entries, into)
        .at(zip)
        .inspect_err(|_| {
            if was_empty {
                let _ = files::empty(into);
            }
        })
}

/// Everything that can be refused from the zip's directory alone is, before a byte is written.
fn list(archive: &ZipArchive<BufReader<fs::File>>, budget: &mut Budget) -> Result<Vec<Entry>> {
    if archive.has_duplicate_names() {
        return Err(say::zip_repeats_a_name());
    }
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(say::zip_damaged)?;
        let name = decode_name(entry.name_raw()).replace('\\', "/");
        let parts: Vec<_> = name
            .split('/')
            .filter(|part| !["", "."].contains(part))
            .collect();
        let drive = matches!(name.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
        if parts.is_empty() {
            continue;
        } else if name.starts_with('/') || drive || parts.contains(&"..") {
            return Err(say::leads_outside(clip(&name, 200)));
        } else if parts.len() > DEEPEST {
            return Err(say::zip_too_deep(DEEPEST));
        } else if entry.encrypted() {
            return Err(say::zip_encrypted());
        }
        let kind = match entry.unix_mode() {
            _ if name.ends_with('/') => Kind::Folder,
            _ if entry.is_symlink() => Kind::Link,
            Some(mode) if mode & 0o170_000 == 0o040_000 => Kind::Folder,
            Some(mode) if mode & 0o100 != 0 => Kind::File { mode: 0o755 },
            _ => Kind::File { mode: 0o644 },
        };
        entries.push(Entry {
            index,
            path: parts.iter().collect(),
            kind,
            size: entry.size(),
        });
    }
    // A folder that a name only implies costs as much to make as one that is listed.
    let mut paths = std::collections::HashSet::new();
    for entry in &entries {
        for path in entry
            .path
            .ancestors()
            .filter(|path| !path.as_os_str().is_empty())
        {
            if !paths.insert(path) {
                break;
            }
        }
        if paths.len() > budget.entries {
            break;
        }
    }
    budget.spend(
        entries
            .iter()
            .fold(0, |sum, entry| entry.size.saturating_add(sum)),
        paths.len(),
    )?;
    Ok(entries)
}

fn extract(
    archive: &mut ZipArchive<BufReader<fs::File>>,
    entries: &[Entry],
    into: &Path,
) -> Result<()> {
    let mut links = Vec::new();
    for entry in entries {
        let path = into.join(&entry.path);
        let folder = if entry.kind == Kind::Folder {
            &path
        } else {
            files::folder_of(&path)
        };
        fs::create_dir_all(folder).map_err(|error| entry.failure(error))?;
        match entry.kind {
            Kind::Folder => {}
            Kind::File { mode } => {
                let file = OpenOptions::new()
                    .write(true)
                    .create_new(true)
                    .mode(mode)
                    .open(&path);
                entry.copy(archive, &mut file.map_err(|error| entry.failure(error))?)?;
            }
            Kind::Link if entry.size > 4096 => {
                return Err(say::leads_outside(entry.path.display()));
            }
            Kind::Link => {
                let mut target = Vec::new();
                entry.copy(archive, &mut target)?;
                links.push((entry, path, decode_name(&target)));
            }
        }
    }
    // Links come last, so that nothing is ever written through one.
    for (entry, path, target) in &links {
        std::os::unix::fs::symlink(target, path).map_err(|error| entry.failure(error))?;
    }
    let root = into.canonicalize()?;
    match links
        .iter()
        .find(|(_, path, target)| target.starts_with('/') || links::leaves(&root, path))
    {
        Some((entry, ..)) => Err(say::leads_outside(entry.path.display())),
        None => Ok(()),
    }
}

impl Entry {
    /// Writes no more than the size that the entry declared, which the budget has paid for.
    fn copy(
        &self,
        archive: &mut ZipArchive<BufReader<fs::File>>,
        output: &mut dyn Write,
    ) -> Result<()> {
        let mut input = archive.by_index(self.index).map_err(say::zip_damaged)?;
        let mut buffer = vec![0; self.size.clamp(1, 1 << 16) as usize];
        let mut left = self.size;
        loop {
            if cancel::interrupted() {
                return Err(say::interrupted());
            }
            let count = input.read(&mut buffer).map_err(say::zip_damaged)?;
            if count == 0 {
                return Ok(());
            }
            left = left
                .checked_sub(count as u64)
                .ok_or_else(|| say::zip_understates(self.path.display()))?;
            output.write_all(&buffer[..count])?;
        }
    }

    fn failure(&self, error: io::Error) -> Text {
        let name = clip(&self.path.to_string_lossy(), 200);
        match error.kind() {
            io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
                say::zip_holds_twice(name)
            }
            _ => Text::join([Text::verbatim(name), error.into()], ": "),
        }
    }
}

/// A zip does not say which code page its names are in. Windows in Brazil writes CP850, and some
/// servers Windows-1252: the reading with more Portuguese letters wins.
fn decode_name(raw: &[u8]) -> String {
    const CP850: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
        └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";
    if let Ok(name) = std::str::from_utf8(raw) {
        return name.nfc().collect();
    }
    let letter = |byte: &u8| match byte.checked_sub(128) {
        Some(high) => CP850
            .chars()
            .nth(high.into())
            .unwrap_or(char::REPLACEMENT_CHARACTER),
        None => char::from(*byte),
    };
    let plausibility = |name: &String| -> usize {
        let letters: Vec<_> = " ".chars().chain(name.chars()).collect();
        let weigh = |pair: &[char]| match pair[1] {
            letter if "áàâãçéêíóôõúüñºª".contains(letter) => 2,
            letter if "ÁÀÂÃÇÉÊÍÓÔÕÚ".contains(letter) && !pair[0].is_lowercase() => 2,
            letter => usize::from(letter.is_alphabetic()),
        };
        letters.windows(2).map(weigh).sum()
    };
    let (dos, windows) = (raw.iter().map(letter).collect(), decode::characters(raw));
    if plausibility(&windows) > plausibility(&dos) {
        windows
    } else {
        dos
    }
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
    fn names_in_old_code_pages_read_as_portuguese() {
        assert_eq!(decode_name(b"Jo\xc6o Concei\x87\xc6o"), "João Conceição");
        assert_eq!(decode_name(b"Jo\xe3o Concei\xe7\xe3o"), "João Conceição");
        assert_eq!(decode_name(b"Sim\xe4es"), "Simões");
        assert_eq!(decode_name(b"Jos\xe9"), "José");
        assert_eq!(decode_name(b"Andr\x82 \xb5vila \xff"), "André Ávila \u{a0}");
    }
}
