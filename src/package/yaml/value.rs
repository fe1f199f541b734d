//! Reading a [`Value`] from YAML, which allows more than JSON does.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer};
use serde_json::{Map, Value};

/// A string as it is, and any other value as JSON writes it.
pub fn plain(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// A list of words, which the file gives as one string or as a YAML list. The file may also give
/// a list for each of several programs, by name.
#[derive(Clone, Default)]
pub struct Words(Value);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Purpose::Words.deserialize(deserializer).map(Self)
    }
}

impl Words {
    pub fn list(&self) -> Vec<String> {
        self.by_name().into_values().flatten().collect()
    }

    pub fn has(&self, word: &str) -> bool {
        self.list().iter().any(|own| own == word)
    }

    /// A list for no program has the empty name.
    pub fn by_name(&self) -> BTreeMap<String, Vec<String>> {
        let words = |value: &Value| Self(value.clone()).list();
        let (name, list) = match &self.0 {
            Value::Null => return BTreeMap::new(),
            // The legacy form names one program: `{name: validate, flags: …}`.
            Value::Object(map) if map.keys().all(|key| key == "name" || key == "flags") => {
                (words(&self.0["name"]).concat(), words(&self.0["flags"]))
            }
            Value::Object(map) => {
                return map
                    .iter()
                    .map(|(name, own)| (name.clone(), words(own)))
                    .collect();
            }
            Value::Array(items) => (String::new(), items.iter().map(plain).collect()),
            scalar => (
                String::new(),
                plain(scalar).split_whitespace().map(String::from).collect(),
            ),
        };
        [(name, list)].into()
    }
}

/// What a value is read for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// A null key is the empty name. Such a key cannot be noted as unread.
    WholeFile,
    /// An item of a list keeps its spelling, so that the argument `007` does not become `7`.
    Words,
}

impl<'de> DeserializeSeed<'de> for Purpose {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Purpose {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    /// JSON has no number that is not finite.
    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        let finite = serde_json::Number::from_f64(number);
        Ok(finite.map_or_else(|| number.to_string().into(), Value::Number))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let next = || match self {
            Self::WholeFile => items.next_element_seed(self).transpose(),
            Self::Words => Some(items.next_element().transpose()?.map(Value::String)),
        };
        std::iter::from_fn(next).collect()
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut map = Map::new();
        while let Some(key) = match self {
            Self::WholeFile => entries.next_key()?.map(Option::unwrap_or_default),
            Self::Words => entries.next_key()?,
        } {
            map.insert(key, entries.next_value_seed(self)?);
        }
        Ok(map.into())
    }
}
