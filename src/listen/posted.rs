//! A problem as Competitive Companion describes it, and its name and settings in a workspace.

use serde::Deserialize;

use crate::model::{Limits, Size};
use crate::support::decode;
use crate::words::{Result, Text, clip, say, unaccented};

/// Starts the comment by which a problem is known when it is posted again.
pub const SOURCE_COMMENT: &str = "# Received: ";
const MOST_SAMPLES: usize = 1000;
const LONGEST_NAME: usize = 60;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Posted {
    name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes, which judges mean as MiB.
    memory_limit: Option<f64>,
    input: Option<Channel>,
    output: Option<Channel>,
    pub tests: Vec<Sample>,
}

#[derive(Deserialize)]
struct Channel {
    r#type: String,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

impl Posted {
    pub fn read(body: &[u8]) -> Result<Self> {
        let posted: Self = serde_json::from_str(&decode::text(body))
            .map_err(|error| say::listen_not_a_problem(one_line(&error.to_string())))?;
        if posted.tests.len() > MOST_SAMPLES {
            return Err(say::listen_too_many_samples(MOST_SAMPLES));
        }
        Ok(posted)
    }

    pub fn title(&self) -> String {
        one_line(&self.name)
    }

    /// A folder name made of the title or, if that has no Latin letter or digit, of the address.
    pub fn slug(&self) -> String {
        let page = self
            .url
            .as_deref()
            .and_then(|url| url.trim_end_matches('/').rsplit('/').next());
        let names = [self.name.as_str(), page.unwrap_or_default()];
        names
            .into_iter()
            .map(slug)
            .find(|slug| !slug.is_empty())
            .unwrap_or_else(|| "problem".to_owned())
    }

    /// The title is part of it because some contests have one page for all their problems.
    pub fn source_comment(&self) -> String {
        let place = [&self.url, &self.group]
            .into_iter()
            .flatten()
            .find(|place| !place.is_empty());
        let place = place
            .map(|place| format!(" <{}>", one_line(place)))
            .unwrap_or_default();
        format!("{SOURCE_COMMENT}{:?}{place}", self.title())
    }

    /// The text of its `problem.toml`.
    pub fn settings(&self) -> String {
        let mut lines = vec![
            self.source_comment(),
            format!("title = {}", toml::Value::from(self.title())),
        ];
        lines.extend(
            self.limits()
                .into_iter()
                .filter_map(|(key, value)| Some(format!("{key} = {}", value?))),
        );
        lines.join("\n") + "\ncompare = \"lines\"\n"
    }

    /// What will not work here as it does on the problem's own judge.
    pub fn caveats(&self) -> Vec<Text> {
        let unusable = self
            .limits()
            .into_iter()
            .filter(|(_, value)| value.is_none());
        let mut caveats: Vec<_> = unusable.map(|(key, _)| say::listen_no_limit(key)).collect();
        if self.interactive == Some(true) {
            caveats.push(say::listen_interactive());
        }
        let mut channels = [&self.input, &self.output].into_iter().flatten();
        if channels.any(|channel| !["stdin", "stdout"].contains(&channel.r#type.as_str())) {
            caveats.push(say::listen_uses_files());
        }
        caveats
    }

    fn limits(&self) -> [(&'static str, Option<f64>); 2] {
        let seconds = self.time_limit.map(|milliseconds| milliseconds / 1000.0);
        [
            (
                "time_limit",
                seconds.filter(|seconds| Limits::time(*seconds).is_ok()),
            ),
            (
                "memory_limit",
                self.memory_limit.filter(|mib| Size::limit(*mib).is_ok()),
            ),
        ]
    }
}

/// Lower-case letters and digits, with single hyphens between them.
fn slug(name: &str) -> String {
    let plain = unaccented(name)
        .to_ascii_lowercase()
        .replace(['\'', '’'], "");
    let words = plain
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-");
    slug.truncate(LONGEST_NAME);
    slug.trim_end_matches('-').to_owned()
}

/// Text from a web page, made fit for a terminal and for a comment.
fn one_line(text: &str) -> String {
    clip(text.replace(char::is_control, " ").trim(), 300)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn posted(name: &str, url: &str) -> Posted {
        Posted::read(
            json!({"name": name, "url": url, "tests": []})
                .to_string()
                .as_bytes(),
        )
        .unwrap()
    }

    #[test]
    fn a_name_is_easy_to_type() {
        for (name, url, slug) in [
            ("G. Castle Defense", "", "g-castle-defense"),
            ("Ação d'Água", "", "acao-dagua"),
            ("../../.git/config", "", "git-config"),
            ("--help", "", "help"),
            ("两数之和", "https://judge.example/problem/P1001/", "p1001"),
            ("..", "", "problem"),
        ] {
            assert_eq!(posted(name, url).slug(), slug);
        }
    }

    proptest! {
        #![proptest_config(crate::support::testing::seeded())]

        #[test]
        fn no_text_escapes_its_place(name in "(?s)(.|[\n\"'\\\\/.]){0,90}", url in "(?s)(.|\n|x = 1){0,20}") {
            let posted = posted(&name, &url);
            let safe = regex_lite::Regex::new("^[a-z0-9][a-z0-9-]{0,59}$").unwrap();
            prop_assert!(safe.is_match(&posted.slug()));
            let settings: toml::Table = posted.settings().parse().unwrap();
            prop_assert_eq!(Vec::from_iter(settings.keys()), ["title", "compare"]);
        }
    }
}
