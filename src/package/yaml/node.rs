//! Finding one's way in a value, with faults that name their keys.

use serde_json::Value;

use crate::base::{Result, Text, clip, say};
use crate::package::file_name;

/// Sums of numbers up to this stay finite.
const LARGEST_QUANTITY: f64 = 1e15;

/// A value, and the path of keys by which messages name it.
#[derive(Clone)]
pub struct Node<'a> {
    pub value: &'a Value,
    pub key: String,
}

impl<'a> Node<'a> {
    pub fn top(value: &'a Value) -> Self {
        let key = String::new();
        Self { value, key }
    }

    fn child(&self, name: &str, value: &'a Value) -> Self {
        let name = clip(name, 80);
        let key = match self.key.as_str() {
            "" => name,
            outer => format!("{outer}.{name}"),
        };
        Self { value, key }
    }

    /// The value of a key, unless that is absent or null.
    pub fn get(&self, name: &str) -> Option<Self> {
        let value = self.value.get(name).filter(|value| !value.is_null())?;
        Some(self.child(name, value))
    }

    pub fn required(&self, name: &str) -> Result<Self> {
        self.get(name)
            .ok_or_else(|| say::key_is_needed(self.child(name, self.value).key))
    }

    /// Reads a key's value with `read`, if it has one.
    pub fn read<T>(&self, name: &str, read: impl Fn(&Self) -> Result<T>) -> Result<Option<T>> {
        self.get(name).as_ref().map(read).transpose()
    }

    pub fn must_be(&self, kind: Text) -> Text {
        say::key_must_be(&self.key, kind)
    }

    pub fn unsupported(&self) -> Text {
        say::unsupported_key(&self.key)
    }

    pub fn unknown_value(&self) -> Text {
        say::unknown_value(&self.key, clip(self.value.as_str().unwrap_or_default(), 80))
    }

    /// Whether Python would take the value as true.
    pub fn is_set(&self) -> bool {
        match self.value {
            Value::Null => false,
            Value::Bool(value) => *value,
            Value::Number(number) => number.as_f64() != Some(0.0),
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(entries) => !entries.is_empty(),
        }
    }

    pub fn text(&self) -> Result<&'a str> {
        let text = self.value.as_str();
        text.ok_or_else(|| self.must_be(say::kind_text()))
    }

    /// A name that stays within the folder that it is joined to.
    pub fn file_name(&self) -> Result<&'a str> {
        let name = Some(self.text()?).filter(|name| file_name(name).is_ok());
        name.ok_or_else(|| self.must_be(say::kind_file_name()))
    }

    /// Python's tools read YAML 1.1, which has more words for true and false.
    pub fn boolean(&self) -> Result<bool> {
        let Value::String(word) = self.value else {
            return Ok(self.is_set());
        };
        match word.to_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(self.must_be(say::kind_boolean())),
        }
    }

    pub fn number(&self) -> Result<f64> {
        let quoted = || self.value.as_str()?.trim().parse().ok();
        let number = self.value.as_f64().or_else(quoted);
        number
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.must_be(say::kind_number()))
    }

    pub fn quantity(&self) -> Result<f64> {
        let number = self.number().ok();
        number
            .filter(|number| (0.0..=LARGEST_QUANTITY).contains(number))
            .ok_or_else(|| self.must_be(say::kind_quantity()))
    }

    /// The items of a list, which messages count from 1.
    pub fn list(&self) -> Result<Vec<Self>> {
        let items = self.value.as_array();
        let items = items.ok_or_else(|| self.must_be(say::kind_list()))?;
        let item = |(number, value)| Self {
            value,
            key: format!("{}[{number}]", self.key),
        };
        Ok((1..).zip(items).map(item).collect())
    }

    /// The items of a list, or a single value as a list of one.
    pub fn one_or_more(&self) -> Vec<Self> {
        self.list().unwrap_or_else(|_| vec![self.clone()])
    }

    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let entries = self.value.as_object();
        let entries = entries.ok_or_else(|| self.must_be(say::kind_map()))?;
        let entry = |(name, value): (&'a String, _)| (name.as_str(), self.child(name, value));
        Ok(entries.iter().map(entry).collect())
    }
}
