//! The keys of a file of settings that its reader has no use for.

use std::path::Path;

use serde::{Deserialize, Deserializer};

use crate::base::{Text, clip, say, shown};

/// A file gets a warning for at most this many keys.
const MOST_WARNINGS: usize = 10;

/// The keys that a reader passed over, each as a path such as `limits.memroy`. The items of a list
/// add nothing to a path.
#[derive(Default)]
pub struct UnreadKeys(Vec<String>);

impl FromIterator<String> for UnreadKeys {
    fn from_iter<I: IntoIterator<Item = String>>(keys: I) -> Self {
        Self(Vec::from_iter(keys))
    }
}

impl UnreadKeys {
    /// Deserializes a value, and notes each key that its type has no field for.
    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        &mut self,
        deserializer: D,
    ) -> Result<T, D::Error> {
        serde_ignored::deserialize(deserializer, |path| self.0.push(parts(&path).join(".")))
    }

    /// A warning for each key but the `harmless` ones, which do not bear on judging.
    pub fn warnings(mut self, file: &Path, harmless: &[&str]) -> Vec<Text> {
        self.0.sort();
        self.0.dedup();
        let is_unknown = |key: &&String| !harmless.contains(&key.as_str());
        let unknown = self.0.iter().filter(is_unknown).take(MOST_WARNINGS);
        unknown.map(|key| unknown_key(file, key)).collect()
    }
}

pub fn unknown_key(file: &Path, key: &str) -> Text {
    say::key_has_no_effect(shown(file), clip(key, 80))
}

fn parts(path: &serde_ignored::Path) -> Vec<String> {
    use serde_ignored::Path::{Map, NewtypeStruct, NewtypeVariant, Root, Seq, Some};
    match path {
        Root => Vec::new(),
        Map { parent, key } => [parts(parent), vec![key.clone()]].concat(),
        Seq { parent, .. }
        | Some { parent }
        | NewtypeStruct { parent }
        | NewtypeVariant { parent } => parts(parent),
    }
}
