//! The INI files of BOCA and DOMjudge, as PHP reads them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::existing;
use super::keys::UnreadKeys;
use crate::base::{Result, Text, decode, regex};

/// A key and its value. A quoted value may span lines, and `;` starts a comment.
const ENTRY: &str = r#"(?m)^[ \t]*([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\.|[^"])*)"|'([^']*)'|([^;\n]*))"#;

pub struct Ini {
    pub path: PathBuf,
    values: BTreeMap<String, String>,
}

impl Ini {
    /// A missing file has no values. A key that is not `known` gets a warning.
    pub fn read(path: &Path, known: &[&str], warnings: &mut Vec<Text>) -> Result<Self> {
        let text = existing(path).map(decode::read_text).transpose()?;
        let pattern = regex(ENTRY);
        let mut values = BTreeMap::new();
        for entry in pattern.captures_iter(&text.unwrap_or_default()) {
            let (_, [key, value]) = entry.extract();
            let value = entry
                .get(2)
                .map_or_else(|| value.to_owned(), |_| unescaped(value));
            values.insert(key.to_owned(), value.trim().to_owned());
        }
        warnings.extend(UnreadKeys::from_iter(values.keys().cloned()).warnings(path, known));
        Ok(Self {
            path: path.to_owned(),
            values,
        })
    }

    /// An empty value is none.
    pub fn get(&self, key: &str) -> Option<&str> {
        let value = self.values.get(key)?;
        (!value.is_empty()).then_some(value)
    }
}

/// Between double quotes, each of `\\`, `\"` and `\$` is one character.
fn unescaped(value: &str) -> String {
    let pieces = value.split(r"\\");
    Vec::from_iter(pieces.map(|piece| piece.replace("\\\"", "\"").replace(r"\$", "$"))).join("\\")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_php_reads_them() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("problem.ini");
        let text = "; a = 0\r\na = 1 ; s\r\nb=\"x; \\\"\\$\\\\\"\nc='two\nlines'\nd=\ntypo=1\n";
        std::fs::write(&path, text).unwrap();
        let (keys, mut warnings) = (["a", "b", "c", "d"], Vec::new());
        let ini = Ini::read(&path, &keys, &mut warnings).unwrap();
        let expected = [Some("1"), Some("x; \"$\\"), Some("two\nlines"), None];
        assert_eq!(keys.map(|key| ini.get(key)), expected);
        assert_eq!(warnings.len(), 1);
    }
}
