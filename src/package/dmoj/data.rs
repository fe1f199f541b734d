//! The files that `init.yml` names, in the problem's folder or else in its archive.

use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::blob::{Blob, Spool};
use crate::base::model::Content;
use crate::base::{At, Result, clip, decode, files, say, shown};
use crate::package::links;
use crate::package::staging::Staging;
use crate::package::yaml::Node;

pub struct DataFiles<'a, 's> {
    pub root: &'a Path,
    /// The folder that the archive was unpacked into.
    pub archive: Option<PathBuf>,
    pub staging: &'a mut Staging<'s>,
    /// The temporary folder that holds copies of cases.
    pub copies: PathBuf,
    /// The normalised form of each file that was asked for, by its real path.
    normalised: HashMap<PathBuf, PathBuf>,
    /// The real paths of the binary files that were checked.
    checked: HashSet<PathBuf>,
}

impl<'a, 's> DataFiles<'a, 's> {
    pub fn open(root: &'a Path, top: &Node, staging: &'a mut Staging<'s>) -> Result<Self> {
        let mut data = Self {
            root,
            archive: None,
            copies: staging.folder()?,
            staging,
            normalised: HashMap::new(),
            checked: HashSet::new(),
        };
        if let Some(archive) = top.get("archive").filter(Node::is_set) {
            let zip = data.file(&archive)?;
            data.archive = Some(data.staging.unpack(&zip)?);
        }
        Ok(data)
    }

    /// The file that a value names.
    pub fn file(&self, node: &Node) -> Result<PathBuf> {
        let name = node.text()?;
        for folder in std::iter::once(self.root).chain(self.archive.as_deref()) {
            let path = links::stated(folder, name)?;
            if path.is_file() {
                return Ok(path);
            }
        }
        Err(say::stated_file_missing(&node.key, clip(name, 200)))
    }

    /// The names of the archive's files, or with no archive those of the folder's.
    pub fn names(&self) -> Vec<String> {
        let folder = self.archive.as_deref().unwrap_or(self.root);
        let paths = files::descendants(folder).map(walkdir::DirEntry::into_path);
        paths
            .filter(|path| path.is_file())
            .filter_map(|path| Some(path.strip_prefix(folder).ok()?.to_str()?.to_owned()))
            .collect()
    }

    /// A text file as DMOJ hands it to programs: every CR ends a line, and so does the file's end.
    /// It is copied only if juiz's usual reading of it would differ.
    pub fn normalised(&mut self, path: &Path) -> Result<PathBuf> {
        let real = path.canonicalize().at(path)?;
        if let Some(known) = self.normalised.get(&real) {
            return Ok(known.clone());
        }
        let clean = Blob::open(&Content::File(real.clone()))?.clean()?;
        let is_whole = clean.clone().with_last_newline()?.len() == clean.len();
        let mut result = path.to_owned();
        if !is_whole || has_return(&clean)? {
            result = self.copies.join(self.normalised.len().to_string());
            let content = without_returns(&clean)?.with_last_newline()?;
            self.staging.write(&result, &content)?;
        }
        self.normalised.insert(real, result.clone());
        Ok(result)
    }

    /// Refuses a file that must reach a program byte for byte, if juiz would change it as text.
    pub fn check_binary(&mut self, path: &Path) -> Result<()> {
        let is_new = self.checked.insert(path.canonicalize().at(path)?);
        if is_new
            && Blob::open(&Content::File(path.to_owned()))?
                .cleaned(0)?
                .is_some()
        {
            return Err(say::unsupported_feature(say::binary_line_ends(shown(path))));
        }
        Ok(())
    }
}

fn has_return(text: &Blob) -> Result<bool> {
    let mut found = false;
    text.scan(0, text.len(), |chunk| {
        found |= memchr::memchr(b'\r', chunk).is_some();
        Ok(())
    })?;
    Ok(found)
}

fn without_returns(text: &Blob) -> Result<Blob> {
    let mut spool = Spool::default();
    text.scan(0, text.len(), |chunk| {
        let mut chunk = chunk.to_vec();
        decode::returns_to_newlines(&mut chunk);
        spool.write_all(&chunk)
    })?;
    Ok(spool.finish()?)
}
