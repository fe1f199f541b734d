//! A problem as Competitive Companion describes it, and its name and settings in a workspace.

use serde::Deserialize;

use crate::base::model::{Limits, Size};
use crate::base::{Result, Text, clip, decode, say, unaccented};
use crate::package::{SOURCE_COMMENT, file_name};

const MOST_SAMPLES: usize = 1000;
const LONGEST_NAME: usize = 60;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PostedProblem {
    name: String,
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// The time limit is in milliseconds.
    time_limit: Option<f64>,
    /// The memory limit is in megabytes, by which judges mean MiB.
    memory_limit: Option<f64>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub tests: Vec<Sample>,
}

/// Where a solution reads its input or writes its output.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

impl PostedProblem {
    pub fn parse(body: &[u8]) -> Result<Self> {
        let posted: Self = serde_json::from_str(&decode::text(body)).map_err(|error| {
            say::listen_not_a_problem(crate::base::Text::complaint(one_line(&error.to_string())))
        })?;
        if posted.tests.len() > MOST_SAMPLES {
            return Err(say::listen_too_many_samples(MOST_SAMPLES));
        }
        Ok(posted)
    }

    pub fn title(&self) -> String {
        one_line(&self.name)
    }

    /// Makes a folder name from the title or, if that has no Latin letter or digit, from the URL.
    pub fn slug(&self) -> String {
        let url = self.url.as_deref().unwrap_or_default();
        let page = url.trim_end_matches('/').rsplit('/').next();
        [self.name.as_str(), page.unwrap_or_default()]
            .into_iter()
            .map(slug)
            .find(|slug| !slug.is_empty())
            .unwrap_or_else(|| "problem".to_owned())
    }

    /// Returns the comment that identifies the problem. It includes the title, because some
    /// contests have one page for all their problems.
    pub fn source_comment(&self) -> String {
        let comment = format!("{SOURCE_COMMENT}{:?}", self.title());
        let mut sources = [&self.url, &self.group].into_iter().flatten();
        match sources.find(|source| !source.is_empty()) {
            Some(source) => format!("{comment} <{}>", one_line(source)),
            None => comment,
        }
    }

    /// Returns the text of the problem's `problem.toml`.
    pub fn settings(&self) -> String {
        let mut lines = vec![
            self.source_comment(),
            format!("title = {}", toml::Value::from(self.title())),
        ];
        for (key, limit) in self.limits() {
            if let Some(limit) = limit {
                lines.push(format!("{key} = {limit}"));
            }
        }
        if self.is_interactive() {
            lines.push("interactive = true".to_owned());
        }
        for (key, stream) in self.files() {
            if let Some(name) = self.usable_name(stream) {
                lines.push(format!("{key} = {}", toml::Value::from(name)));
            }
        }
        lines.join("\n") + "\ncompare = \"lines\"\n"
    }

    /// Says what is unusual about the problem, or will not work here as on its own judge.
    pub fn warnings(&self) -> Vec<Text> {
        let mut warnings = Vec::new();
        for (key, limit) in self.limits() {
            if limit.is_none() {
                warnings.push(say::listen_no_limit(key));
            }
        }
        if self.is_interactive() {
            warnings.push(say::listen_interactive());
        }
        for (key, stream) in self.files() {
            warnings.push(match self.usable_name(stream) {
                Some(name) => say::listen_named_file(key, name),
                None => say::listen_unusable_file(key),
            });
        }
        warnings
    }

    fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    /// Returns the streams that are files, each with its key in `problem.toml`.
    fn files(&self) -> impl Iterator<Item = (&'static str, &Stream)> {
        [("input_file", &self.input), ("output_file", &self.output)]
            .into_iter()
            .filter_map(|(key, stream)| Some((key, stream.as_ref()?)))
            .filter(|(_, stream)| !["stdin", "stdout"].contains(&stream.r#type.as_str()))
    }

    /// A pattern or a path is of no use, and an interactor talks only through stdin and stdout.
    fn usable_name<'a>(&self, stream: &'a Stream) -> Option<&'a str> {
        let name = stream.file_name.as_deref()?;
        let is_plain = file_name(name).is_ok() && !name.contains(char::is_control);
        (stream.r#type == "file" && is_plain && !self.is_interactive()).then_some(name)
    }

    /// Returns each limit by its key in `problem.toml`. A missing or unusable limit is `None`.
    fn limits(&self) -> [(&'static str, Option<f64>); 2] {
        let seconds = self
            .time_limit
            .map(|milliseconds| milliseconds / 1000.0)
            .filter(|seconds| Limits::time(*seconds).is_ok());
        let mebibytes = self.memory_limit.filter(|mib| Size::limit(*mib).is_ok());
        [("time_limit", seconds), ("memory_limit", mebibytes)]
    }
}

/// Reduces a name to lower-case letters and digits, with single hyphens between them.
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

/// Makes text from a web page safe for a terminal and for a comment.
fn one_line(text: &str) -> String {
    clip(text.replace(char::is_control, " ").trim(), 300)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn posted(name: &str, url: &str) -> PostedProblem {
        PostedProblem::parse(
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
        #![proptest_config(crate::base::testing::seeded())]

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
