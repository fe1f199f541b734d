//! Other judges' YAML files. What has no fixed shape is read as a JSON [`Value`].

mod node;
mod value;

use std::path::Path;

use serde::de::{DeserializeOwned, DeserializeSeed};
use serde_json::Value;

pub use node::Node;
pub use value::{Words, plain};

use super::keys::UnreadKeys;
use crate::base::model::Size;
use crate::base::{At, Result, Text, clip, decode, say};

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
            unread.deserialize::<Option<T>, _>(yaml)
        })
    })?;
    Ok((settings.unwrap_or_default(), unread))
}

/// Reads a whole file as one value, which is null if the file is missing or empty.
pub fn read_value(path: &Path) -> Result<Value> {
    parse(path, &[], |text, options| {
        serde_saphyr::with_deserializer_from_str_with_options(text, options, |yaml| {
            value::Purpose::WholeFile.deserialize(yaml)
        })
    })
}

fn parse<T: Default>(
    path: &Path,
    constants: &[(String, String)],
    deserialize: impl FnOnce(&str, serde_saphyr::Options) -> Result<T, serde_saphyr::Error>,
) -> Result<T> {
    if path.symlink_metadata().is_err() {
        return Ok(T::default());
    }
    let text = substitute(decode::read_text(path)?, constants).at(path)?;
    // Without strict booleans, the argument `n` would be read as false. The rest is as PyYAML has it:
    // aliases may be many, and the limits on the whole still keep them from multiplying.
    let options = serde_saphyr::options! {
        strict_booleans: true,
        duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins,
        budget: serde_saphyr::budget! { enforce_alias_anchor_ratio: false },
    };
    deserialize(&text, options)
        .map_err(|error| describe(&error))
        .at(path)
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
    let message = say::bad_yaml(Text::complaint(clip(&why, 300)));
    match error.location() {
        Some(location) => say::at_line(location.line(), message),
        None => message,
    }
}
