//! How some of a report's values are written in JSON.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::limits::Size;
use crate::base::words::{Locale, Text};

/// In JSON, this is `message` in English and `message_pt` beside it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "MessageFields", into = "MessageFields")]
pub struct Message(pub Option<Text>);

impl Message {
    /// Adds a sentence to the message, if there is one.
    pub fn add(&mut self, sentence: impl Into<Option<Text>>) {
        self.0 = self.0.take().map(|text| text.then(sentence.into()));
    }
}

#[derive(Serialize, Deserialize)]
struct MessageFields {
    message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    message_pt: Option<String>,
}

impl From<MessageFields> for Message {
    fn from(fields: MessageFields) -> Self {
        let text = |en: String| Text::new(en.clone(), fields.message_pt.unwrap_or(en));
        Self(fields.message.map(text))
    }
}

impl From<Message> for MessageFields {
    fn from(Message(text): Message) -> Self {
        let [message, pt] =
            [Locale::En, Locale::Pt].map(|locale| text.as_ref().map(|t| t.get(locale).to_owned()));
        Self {
            message_pt: pt.filter(|pt| Some(pt) != message.as_ref()),
            message,
        }
    }
}

pub(super) fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Whole scores are written without a fraction.
pub(super) fn points<S: Serializer>(score: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    match *score {
        Some(whole) if whole.fract() == 0.0 && whole.abs() < 1e15 => to.serialize_i64(whole as i64),
        _ => score.serialize(to),
    }
}

pub(super) mod milliseconds {
    use super::{Deserialize, Deserializer, Duration, Serializer};

    pub fn serialize<S: Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(time.as_micros() as f64 / 1000.0)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        f64::deserialize(from).map(|ms| Duration::from_micros((ms * 1000.0).round() as u64))
    }
}

pub(super) mod kibibytes {
    use super::{Deserialize, Deserializer, Serializer, Size};

    pub fn serialize<S: Serializer>(size: &Size, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(size.0.div_ceil(1024))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Size, D::Error> {
        u64::deserialize(from).map(Size::kib)
    }
}
