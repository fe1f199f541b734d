//! The statements: LaTeX for the format's tools, and one page or PDF for DOMjudge to show.

use std::collections::BTreeMap;
use std::path::Path;

use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};

use super::{Version, latex, names};
use crate::author::export::markdown::{is_own_file, parse, picture_at};
use crate::author::export::{Bundle, title_of};
use crate::base::model::{Content, Package};
use crate::base::{Locale, Result, clip, files, say, shown};
use crate::report::statement::{self, text_without_notes};

/// The problem's name in each language that it has a statement in, by the language's code.
pub type Titles = BTreeMap<&'static str, String>;

const PICTURES: [&str; 3] = ["png", "jpg", "jpeg"];

pub fn add(bundle: &mut Bundle, package: &Package, version: Version) -> Result<Titles> {
    let mut statements = Statements {
        bundle,
        package,
        version,
        title: title_of(package),
        titles: Titles::new(),
        pictures: names::Taken::default(),
        shown: Vec::new(),
        has_pdf: false,
    };
    // One in no stated language is taken for English, unless there is an English one.
    let mut stated: Vec<_> = package.description.statements.iter().collect();
    stated.sort_by_key(|(locale, _)| locale.is_none());
    for (locale, content) in stated {
        statements.add(locale.unwrap_or(Locale::En), content)?;
    }
    statements.finish()
}

struct Statements<'a> {
    bundle: &'a mut Bundle,
    package: &'a Package,
    version: Version,
    title: &'a str,
    titles: Titles,
    pictures: names::Taken,
    /// The statement in each language that the page is to show.
    shown: Vec<(Locale, &'a Content)>,
    has_pdf: bool,
}

impl<'a> Statements<'a> {
    fn folder(&self) -> &'static str {
        match self.version {
            Version::Legacy => "problem_statement",
            Version::Bapctools => "statement",
        }
    }

    fn add(&mut self, locale: Locale, content: &'a Content) -> Result<()> {
        let language = locale.code();
        let extension = content.path().map_or("md".into(), files::extension_of);
        if extension == "pdf" && !self.has_pdf {
            self.has_pdf = true;
            self.bundle.add("problem.pdf", content.clone());
        }
        if extension == "pdf" || self.titles.contains_key(language) {
            return Ok(());
        }
        let text = text_without_notes(content)?;
        let home = content.path().map(files::folder_of);
        match extension.as_str() {
            "md" => self.add_markdown(language, &text, home),
            "tex" if text.contains(r"\problemname") => self.add_latex(language, &text, home),
            "txt" | "tex" => self.add_body(language, self.title, &latex::verbatim(&text)),
            "html" | "htm" => {}
            _ => {
                let path = content.path().map(shown).unwrap_or_default();
                self.bundle
                    .warnings
                    .push(say::kattis_statement_left_out(path));
                return Ok(());
            }
        }
        if self.shown.iter().all(|(other, _)| *other != locale) {
            self.shown.push((locale, content));
        }
        Ok(())
    }

    fn add_markdown(&mut self, language: &'static str, markdown: &str, home: Option<&Path>) {
        let events = parse(markdown);
        let (heading, body) = split_heading(&events);
        let body = latex::from_markdown(body, &mut |address| self.add_picture(address, home));
        self.add_body(language, heading.as_deref().unwrap_or(self.title), &body);
    }

    /// Copies a picture that lies in or below the statement's folder, and gives its new name.
    fn add_picture(&mut self, address: &str, home: Option<&Path>) -> Option<String> {
        let Some(path) = home.and_then(|home| picture_at(self.package, home, address, &PICTURES))
        else {
            let warning = say::kattis_picture_left_out(clip(address, 100));
            self.bundle.warnings.push(warning);
            return None;
        };
        let name = self.pictures.take(&files::name_of(&path));
        let place = format!("{}/{name}", self.folder());
        self.bundle.add(place, Content::File(path));
        Some(name)
    }

    /// A statement that is in the format's own LaTeX is copied, with the files that it names.
    fn add_latex(&mut self, language: &'static str, text: &str, home: Option<&Path>) {
        let folder = self.folder();
        for path in home.map(files::children).unwrap_or_default() {
            let name = files::name_of(&path);
            let is_named = text.contains(&files::stem_of(&path)) && !name.starts_with("problem.");
            if is_own_file(&path, self.package) && is_named && names::is_allowed(&name) {
                self.bundle
                    .add(format!("{folder}/{name}"), Content::File(path));
            }
        }
        // 2025-09 leaves the name empty, for `problem.yaml` to fill in.
        let named = text.replace(r"\problemname{}", &name_command(self.title));
        self.bundle
            .add_text(format!("{folder}/problem.{language}.tex"), &named);
        self.titles.insert(language, self.title.to_owned());
    }

    fn add_body(&mut self, language: &'static str, title: &str, body: &str) {
        let path = format!("{}/problem.{language}.tex", self.folder());
        let text = format!("{}\n\n{}\n", name_command(title), body.trim_end());
        self.bundle.add_text(path, &text);
        self.titles.insert(language, title.to_owned());
    }

    fn finish(mut self) -> Result<Titles> {
        // The tools demand a statement in LaTeX, so there is always one.
        if self.titles.is_empty() {
            self.add_body("en", self.title, "");
            self.bundle.warnings.push(say::kattis_only_a_title());
        }
        if !self.has_pdf && !self.shown.is_empty() {
            let mut statements = Vec::new();
            for (locale, content) in self.shown {
                statements.push((
                    locale,
                    statement::from(self.package, Some(content), locale)?,
                ));
            }
            self.bundle
                .add_text("problem.html", &statement::page(&statements));
        }
        Ok(self.titles)
    }
}

/// problemtools takes the name from the comment, where it needs no escapes.
fn name_command(title: &str) -> String {
    let plain = title.replace(char::is_control, " ");
    let escaped = latex::escaped(title);
    format!("%% plainproblemname: {plain}\n\\problemname{{{escaped}}}")
}

/// The words of the title that a statement starts with, if it does, and the rest of it.
fn split_heading<'a, 'e>(events: &'a [Event<'e>]) -> (Option<String>, &'a [Event<'e>]) {
    let title_end = Event::End(TagEnd::Heading(HeadingLevel::H1));
    let first_end = events
        .iter()
        .position(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    let end = match (events.first(), first_end) {
        (Some(Event::Start(Tag::Heading { .. })), Some(end)) if events[end] == title_end => end,
        _ => return (None, events),
    };
    let words = events[..end].iter().filter_map(|event| match event {
        Event::Text(words) | Event::Code(words) | Event::InlineMath(words) => Some(&**words),
        _ => None,
    });
    let title: String = words.collect();
    ((!title.is_empty()).then_some(title), &events[end + 1..])
}
