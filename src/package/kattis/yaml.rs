//! Reading the format's YAML files, whose values come in several shapes.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::de::{self, Deserialize, DeserializeOwned, Deserializer};

use crate::support::decode;
use crate::words::{At, Result, clip, say};

/// A file's settings with `constants` filled in. A missing or empty file has the defaults.
pub fn read<T: DeserializeOwned + Default>(
    path: &Path,
    constants: &[(String, String)],
) -> Result<T> {
    if path.symlink_metadata().is_err() {
        return Ok(T::default());
    }
    let mut text = decode::read_text(path)?;
    for (name, value) in constants {
        if text
            .matches(name)
            .count()
            .saturating_mul(value.len())
            .saturating_add(text.len())
            > 16 << 20
        {
            return Err(say::too_large(crate::model::Size::mib(16))).at(path);
        }
        text = text.replace(name, value);
    }
    // Or an argument `n` would be read as false.
    let options = serde_saphyr::options! { strict_booleans: true };
    let settings =
        serde_saphyr::from_str_with_options::<Option<T>>(&text, options).map_err(|error| {
            let fault = say::bad_yaml(clip(&error.without_snippet().to_string(), 300));
            error
                .location()
                .map_or(fault.clone(), |place| say::at_line(place.line(), fault))
        });
    Ok(settings.at(path)?.unwrap_or_default())
}

/// Words, written as one string or as a list; or such words for each of several programs, by name.
#[derive(Clone, Default)]
pub struct Words(pub BTreeMap<String, Vec<String>>);

impl Words {
    fn of(words: impl IntoIterator<Item = impl ToString>) -> Self {
        Self(
            [(
                String::new(),
                words.into_iter().map(|word| word.to_string()).collect(),
            )]
            .into(),
        )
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
        if let (Some(name), Some(flags)) = (self.0.get("name"), self.0.get("flags")) {
            return Ok(Self([(name.concat(), flags.clone())].into()));
        }
        Ok(self)
    }
}
