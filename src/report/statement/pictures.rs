//! The pictures that a statement may show, as `data:` addresses.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use percent_encoding::percent_decode_str;

use crate::base::model::{Package, Size, is_within};
use crate::base::{decode, files};

/// Each extension, and the type of image that it stands for. A browser runs no script and loads
/// nothing for an SVG that is shown as an image.
const KINDS: [(&str, &str); 7] = [
    ("png", "png"),
    ("jpg", "jpeg"),
    ("jpeg", "jpeg"),
    ("svg", "svg+xml"),
    ("gif", "gif"),
    ("webp", "webp"),
    ("bmp", "bmp"),
];
/// What the formats call the folders of their solutions and hidden cases.
const PRIVATE_FOLDERS: [&str; 5] = ["sol", "solution", "solutions", "submissions", "secret"];
const LARGEST: Size = Size::mib(4);
const LARGEST_TOTAL: Size = Size::mib(16);

pub struct Pictures<'a> {
    package: &'a Package,
    /// The real path of the statement's folder.
    home: Option<PathBuf>,
    /// The real paths of the hidden cases' files, and of the folders that hold them.
    hidden: OnceCell<HashSet<PathBuf>>,
    bytes_left: u64,
}

impl<'a> Pictures<'a> {
    pub fn new(package: &'a Package, home: Option<&Path>) -> Self {
        Self {
            package,
            home: home.and_then(|home| home.canonicalize().ok()),
            hidden: OnceCell::new(),
            bytes_left: LARGEST_TOTAL.0,
        }
    }

    /// The `data:` address for a picture in or below the statement's folder, or within the statement.
    pub fn embed(&mut self, address: &str) -> Option<String> {
        let (kind, bytes) = match address.strip_prefix("data:image/") {
            Some(data) => {
                let (kind, data) = data.split_once(";base64,")?;
                let (_, kind) = KINDS.iter().find(|(_, known)| *known == kind)?;
                (*kind, STANDARD.decode(data).ok()?)
            }
            None => self.read(&percent_decode_str(address).decode_utf8_lossy())?,
        };
        self.bytes_left = self.bytes_left.checked_sub(bytes.len() as u64)?;
        let data = STANDARD.encode(bytes);
        Some(format!("data:image/{kind};base64,{data}"))
    }

    fn read(&self, name: &str) -> Option<(&'static str, Vec<u8>)> {
        let home = self.home.as_deref()?;
        // LaTeX lets the extension be left out.
        let endings = KINDS.iter().map(|(extension, _)| format!(".{extension}"));
        let paths = [String::new()].into_iter().chain(endings);
        let mut paths =
            paths.flat_map(|ending| home.join(format!("{name}{ending}")).canonicalize());
        // All is decided by the real path, since a link may have any name.
        let path = paths.find(|path| path.is_file())?;
        let extension = files::extension_of(&path);
        let (_, kind) = KINDS.iter().find(|(known, _)| *known == extension)?;
        let largest = Size(LARGEST.0.min(self.bytes_left));
        let fits = path.metadata().ok()?.len() <= largest.0;
        let bytes =
            (fits && self.is_public(home, &path)).then(|| decode::read_file(&path, largest));
        Some((kind, bytes?.ok()?))
    }

    fn is_public(&self, home: &Path, path: &Path) -> bool {
        let hidden = self.hidden.get_or_init(|| {
            let cases = self.package.cases.iter();
            let hidden = cases.filter(|case| !is_within(&case.name, "sample"));
            let mut paths = HashSet::new();
            for path in hidden.flat_map(|case| case.paths().flat_map(Path::canonicalize)) {
                paths.extend([files::folder_of(&path).to_owned(), path]);
            }
            paths
        });
        let is_private = |part: &Path| {
            hidden.contains(part) || PRIVATE_FOLDERS.iter().any(|name| part.ends_with(name))
        };
        let mut below_home = path.ancestors().take_while(|part| *part != home);
        path.starts_with(home) && !below_home.any(is_private)
    }
}
