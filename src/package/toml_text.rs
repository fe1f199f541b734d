//! Reading settings in TOML. Every fault in them is reported with its line.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::DeTable;

use super::keys::UnreadKeys;
use crate::base::{Result, Text, clip, say};

pub struct TomlText<'a>(pub &'a str);

impl TomlText<'_> {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.0).map_err(|error| self.explain(&error))
    }

    /// The settings in the table `name`, which may be missing, of the keys that are wanted.
    pub fn parse_table<T: DeserializeOwned>(
        &self,
        name: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<T> {
        let whole = DeTable::parse(self.0).map_err(|error| self.explain(&error))?;
        let inner = whole
            .get_ref()
            .get(name)
            .and_then(|it| it.get_ref().as_table());
        let table: DeTable = (inner.cloned().into_iter().flatten())
            .filter(|(key, _)| is_wanted(key.get_ref()))
            .collect();
        T::deserialize(toml::Deserializer::from(Spanned::new(whole.span(), table)))
            .map_err(|error| self.explain(&error))
    }

    /// The settings, and the keys that `T` has no field for.
    pub fn parse_with_unread<T: DeserializeOwned>(&self) -> Result<(T, UnreadKeys)> {
        let mut unread = UnreadKeys::default();
        let settings = toml::Deserializer::parse(self.0).and_then(|toml| unread.deserialize(toml));
        Ok((settings.map_err(|error| self.explain(&error))?, unread))
    }

    fn line_of(&self, span: &Range<usize>) -> usize {
        1 + self
            .0
            .bytes()
            .take(span.start)
            .filter(|byte| *byte == b'\n')
            .count()
    }

    pub fn check<T, U>(
        &self,
        value: &Spanned<T>,
        check: impl FnOnce(&T) -> Result<U>,
    ) -> Result<U> {
        check(value.get_ref()).map_err(|fault| self.at_line_of(value, fault))
    }

    pub fn at_line_of<T>(&self, value: &Spanned<T>, sentence: Text) -> Text {
        say::at_line(self.line_of(&value.span()), sentence)
    }

    pub fn figure<U>(
        &self,
        value: &Option<Spanned<f64>>,
        check: fn(f64) -> Result<U>,
    ) -> Result<Option<U>> {
        value
            .as_ref()
            .map(|value| self.check(value, |value| check(*value)))
            .transpose()
    }

    /// The parser's complaint, or a better one for the slips that people make most.
    fn explain(&self, error: &toml::de::Error) -> Text {
        let number = self.line_of(&error.span().unwrap_or_default());
        let line = self.0.lines().nth(number - 1).unwrap_or_default();
        let value = line.split_once('=').map_or("", |(_, value)| {
            value.split('#').next().unwrap_or("").trim()
        });
        let pointed = value.replacen(',', ".", 1);
        let unquoted = value.trim_matches(['"', '\'']);
        let unknown = error
            .message()
            .strip_prefix("unknown field `")
            .and_then(|rest| rest.split_once('`'));
        let fault = match unknown {
            Some((key, known)) => {
                let known: Vec<_> = known.split('`').skip(1).step_by(2).collect();
                say::unknown_key(clip(key, 60), known.join(", "))
            }
            None if value.contains(',') && pointed.parse::<f64>().is_ok() => {
                say::decimal_comma(pointed)
            }
            None if line.contains(['“', '”', '‘', '’']) => say::curly_quotes(),
            None if line.contains('\u{a0}') => say::no_break_space(),
            None if value != unquoted && unquoted.parse::<f64>().is_ok() => {
                say::quoted_number(unquoted)
            }
            None => {
                let why = error.message().replace("expected f64", "expected a number");
                say::bad_setting(clip(line.trim(), 80), Text::complaint(clip(&why, 300)))
            }
        };
        say::at_line(number, fault)
    }
}
