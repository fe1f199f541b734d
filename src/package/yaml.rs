//! Reading other judges' YAML files, whose values come in several shapes.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};

use super::keys::UnreadKeys;
use crate::base::decode;
use crate::base::model::Size;
use crate::base::paths::At;
use crate::base::words::{Result, Text, clip, say};

/// A file may not grow past this size when its constants are filled in.
const LARGEST_TEXT: Size = Size::mib(16);

/// Reads a file's settings, with `constants` filled in, and the keys that `T` has no field for. A
/// missing or empty file gives the defaults.
pub fn read<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &[(String, String)],
) -> Result<(T, UnreadKeys)> {
    let mut unread = UnreadKeys::default();
    let settings = parse(path, constants, |text, options| {
        serde_saphyr::with_deserializer_from_str_with_options(text, options, |yaml| {
            unread.deserialize(yaml)
        })
    })?;
    Ok((settings, unread))
}

/// Reads a file in which a key may be null. Unread keys cannot be noted in such a file.
pub fn read_with_any_keys<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    parse(path, &[], |text, options| {
        serde_saphyr::from_str_with_options(text, options)
    })
}

fn parse<T: Default>(
    path: &Path,
    constants: &[(String, String)],
    deserialize: impl FnOnce(&str, serde_saphyr::Options) -> Result<Option<T>, serde_saphyr::Error>,
) -> Result<T> {
    if path.symlink_metadata().is_err() {
        return Ok(T::default());
    }
    let text = substitute(decode::read_text(path)?, constants).at(path)?;
    // Without strict booleans, the argument `n` would be read as false.
    let options = serde_saphyr::options! { strict_booleans: true };
    let settings = deserialize(&text, options).map_err(|error| describe(&error));
    Ok(settings.at(path)?.unwrap_or_default())
}

fn substitute(mut text: String, constants: &[(String, String)]) -> Result<String> {
    for (name, value) in constants {
        let growth = text.matches(name).count().saturating_mul(value.len());
        if growth.saturating_add(text.len()) as u64 > LARGEST_TEXT.0 {
            return Err(say::too_large(LARGEST_TEXT));
        }
        text = text.replace(name, value);
    }
    Ok(text)
}

fn describe(error: &serde_saphyr::Error) -> Text {
    let why = error.without_snippet().to_string();
    // This advice is for programmers who call the parser.
    let why = why.replace(", set DuplicateKeyPolicy in Options if acceptable", "");
    let message = say::bad_yaml(clip(&why, 300));
    match error.location() {
        Some(location) => say::at_line(location.line(), message),
        None => message,
    }
}

/// A list of words, which the file gives as one string or as a YAML list. The file may also give
/// a list for each of several programs, by name. A list for no program has the empty name.
#[derive(Clone, Default)]
pub struct Words(pub BTreeMap<String, Vec<String>>);

impl Words {
    fn of(words: impl IntoIterator<Item = impl ToString>) -> Self {
        let words = words.into_iter().map(|word| word.to_string()).collect();
        Self(BTreeMap::from([(String::new(), words)]))
    }

    pub fn list(&self) -> Vec<String> {
        self.0.values().flatten().cloned().collect()
    }

    pub fn has(&self, word: &str) -> bool {
        self.0.values().flatten().any(|own| own == word)
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Words {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, words: &str) -> Result<Self, E> {
        Ok(Self::of(words.split_whitespace()))
    }

    fn visit_bool<E>(self, word: bool) -> Result<Self, E> {
        Ok(Self::of([word]))
    }

    fn visit_i64<E>(self, word: i64) -> Result<Self, E> {
        Ok(Self::of([word]))
    }

    fn visit_u64<E>(self, word: u64) -> Result<Self, E> {
        Ok(Self::of([word]))
    }

    fn visit_f64<E>(self, word: f64) -> Result<Self, E> {
        Ok(Self::of([word]))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, words: A) -> Result<Self, A::Error> {
        Vec::<String>::deserialize(de::value::SeqAccessDeserializer::new(words)).map(Self::of)
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, words)) = map.next_entry::<String, Self>()? {
            self.0.insert(name, words.list());
        }
        // The legacy form names one program: `{name: validate, flags: …}`.
        if self.0.keys().all(|key| key == "name" || key == "flags") {
            let name = self.0.remove("name").unwrap_or_default();
            let flags = self.0.remove("flags").unwrap_or_default();
            return Ok(Self([(name.concat(), flags)].into()));
        }
        Ok(self)
    }
}
