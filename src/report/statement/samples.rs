//! The samples at the foot of a statement.

use std::collections::HashSet;
use std::path::Path;

use super::{escaped, is_plain_file, words};
use crate::base::blob::Blob;
use crate::base::model::{Case, Content, Package, is_within};
use crate::base::{Locale, Text, decode, files, say};

const MOST_SAMPLES: usize = 20;
const MOST_BYTES: u64 = 8 << 10;
const MOST_LINES: usize = 100;

/// The start of an input, an answer or an interaction.
struct Excerpt {
    text: String,
    is_cut: bool,
}

impl Excerpt {
    fn of(content: &Content) -> Option<Self> {
        let blob = Blob::open(content).ok()?;
        let start = decode::clean(&blob.slice(0, MOST_BYTES).ok()?);
        let start = decode::with_windows_1252(&start);
        let text = String::from_iter(start.split_inclusive('\n').take(MOST_LINES));
        let is_cut = blob.len() > MOST_BYTES || text.len() < start.len();
        Some(Self { text, is_cut })
    }
}

/// A block of text, without the spacing that a reader cannot see.
pub fn as_seen(text: &str) -> String {
    let lines = Vec::from_iter(text.lines().map(str::trim_end));
    lines.join("\n").trim_matches('\n').to_owned()
}

/// The text of a sample that a statement names, which must not be a link.
pub fn text_at(path: &Path) -> Option<String> {
    let content = is_plain_file(path).then(|| Content::File(path.to_owned()))?;
    let Excerpt { text, is_cut } = Excerpt::of(&content)?;
    Some(text + if is_cut { "…" } else { "" })
}

/// The samples that are not among the `blocks` which the body shows.
pub fn html(package: &Package, blocks: &HashSet<String>, locale: Locale) -> String {
    let (count, samples) = if package.is_interactive() {
        let files = interactions(package);
        let shown = files.iter().take(MOST_SAMPLES).filter_map(Excerpt::of);
        let shown = shown.map(|excerpt| dialogue(&excerpt, locale));
        (files.len(), Vec::from_iter(shown))
    } else {
        let is_sample = |case: &&Case| is_within(&case.name, "sample");
        let cases = Vec::from_iter(package.cases.iter().filter(is_sample));
        let shown = cases.iter().take(MOST_SAMPLES);
        let shown = shown.filter_map(|case| sample(case, blocks, locale));
        (cases.len(), Vec::from_iter(shown))
    };
    if samples.is_empty() {
        return String::new();
    }
    let heading = words(say::statement_samples(), locale);
    let mut html = format!("<h2>{heading}</h2>\n{}", samples.concat());
    if count > MOST_SAMPLES {
        html += &remark(say::statement_more_samples(count - MOST_SAMPLES), locale);
    }
    html
}

fn sample(case: &Case, blocks: &HashSet<String>, locale: Locale) -> Option<String> {
    let input = Excerpt::of(&for_statement(&case.input))?;
    let answer = (case.answer.as_ref()).and_then(|answer| Excerpt::of(&for_statement(answer)));
    let is_shown = |side: &Excerpt| {
        let seen = as_seen(&side.text);
        !side.is_cut && (seen.is_empty() || blocks.contains(&seen))
    };
    if is_shown(&input) && answer.iter().all(is_shown) {
        return None;
    }
    let side = |label, side: &Excerpt| figure(label, &escaped(&side.text), side.is_cut, locale);
    let arguments = shlex::try_join(case.options().arguments.iter().map(String::as_str));
    let arguments = arguments.ok().filter(|line| !line.is_empty());
    let arguments = arguments.map(|line| remark(say::statement_arguments(line), locale));
    Some(format!(
        "{}<div class=\"sample\">{}{}</div>\n",
        arguments.unwrap_or_default(),
        side(say::statement_input(), &input),
        (answer.map(|answer| side(say::statement_output(), &answer))).unwrap_or_default(),
    ))
}

/// In a Kattis package, `1.in.statement` is shown in place of `1.in`.
fn for_statement(content: &Content) -> Content {
    let other = (content.path()).map(|path| path.with_added_extension("statement"));
    (other.filter(|path| is_plain_file(path))).map_or_else(|| content.clone(), Content::File)
}

/// An interactor's input is its secret, so the samples are Kattis's logs of an interaction.
fn interactions(package: &Package) -> Vec<Content> {
    let folders = package.location.folders.iter();
    let paths = folders.flat_map(|folder| files::children(&folder.join("data/sample")));
    let logs = paths.filter(|path| files::extension_of(path) == "interaction");
    (logs.filter(|path| is_plain_file(path)).map(Content::File)).collect()
}

/// A line of the log starts with `<` if the solution reads it, and with `>` if it writes it. The
/// two sides get the same number of lines, so that they read in order from top to bottom.
fn dialogue(log: &Excerpt, locale: Locale) -> String {
    let side = |label, other: char| {
        let own = log.text.lines().map(|line| match line.starts_with(other) {
            true => "",
            false => line.strip_prefix(['<', '>']).unwrap_or(line),
        });
        let text = escaped(&Vec::from_iter(own).join("\n")) + "\n";
        figure(label, &text, log.is_cut, locale)
    };
    let reads = side(say::statement_reads(), '>');
    let writes = side(say::statement_writes(), '<');
    format!("<div class=\"sample dialogue\">{reads}{writes}</div>\n")
}

fn figure(label: Text, html: &str, is_cut: bool, locale: Locale) -> String {
    let cut = is_cut.then(|| remark(say::statement_sample_cut(), locale));
    // A browser drops a newline that comes first in a `pre`, so the sample's own must be the second.
    format!(
        "<figure><figcaption>{}</figcaption><pre>\n{html}</pre>{}</figure>",
        words(label, locale),
        cut.unwrap_or_default()
    )
}

fn remark(text: Text, locale: Locale) -> String {
    format!("<p class=\"dim\">{}</p>", words(text, locale))
}
