//! The folder `description/`: the problem's names and its statement.

use unicode_normalization::UnicodeNormalization;

use crate::author::export::Bundle;
use crate::base::files::extension_of;
use crate::base::model::{Content, Package};
use crate::base::words::{Locale, say};

/// BOCA's database holds this many characters of a name.
const LONGEST_NAME: usize = 100;

pub fn add(package: &Package, locale: Locale, bundle: &mut Bundle) {
    let basename = plain_name(&package.name, LONGEST_NAME);
    let title = package.description.title.as_deref();
    let title = title.filter(|title| !title.trim().is_empty());
    let title = title.unwrap_or(&basename).replace(char::is_control, " ");
    let fullname = part_that_fits(&title);
    if fullname != title {
        bundle.warnings.push(say::boca_title_cut(fullname));
    }

    let mut info = entry("basename", &basename) + &entry("fullname", fullname);
    match statement(package, locale) {
        Some(statement) => {
            let extension = statement.path().map_or("md".to_owned(), extension_of);
            let extension = match extension.as_str() {
                "" => "txt".to_owned(),
                own => plain_name(own, LONGEST_NAME),
            };
            let name = format!("statement-{basename}.{extension}");
            info += &entry("descfile", &name);
            bundle.add(format!("description/{name}"), statement.clone());
        }
        None => bundle.warnings.push(say::boca_no_statement()),
    }
    bundle.add_text("description/problem.info", &info);
}

/// Teams download one file. A PDF is best, since it holds its own pictures.
fn statement(package: &Package, wanted: Locale) -> Option<&Content> {
    let statements = package.description.statements.iter();
    let best = statements.min_by_key(|(locale, content)| {
        let is_pdf = content
            .path()
            .is_some_and(|path| extension_of(path) == "pdf");
        (
            *locale != Some(wanted),
            *locale != Some(Locale::En),
            !is_pdf,
        )
    });
    best.map(|(_, content)| content)
}

/// A name of ASCII letters, digits, `_` and `-`, which BOCA and its shell commands leave as it is.
pub fn plain_name(name: &str, most_characters: usize) -> String {
    let letters = name.nfd().filter(|c| !matches!(c, '\u{300}'..='\u{36F}'));
    let plain = letters.map(|c| match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => c,
        _ => '-',
    });
    let plain: String = plain.take(most_characters).collect();
    match plain.trim_matches('-') {
        "" => "unnamed".to_owned(),
        trimmed => trimmed.to_owned(),
    }
}

/// BOCA stores a title with these characters as HTML entities, and fails if it is then too long.
fn part_that_fits(title: &str) -> &str {
    let mut stored = 0;
    for (at, character) in title.char_indices() {
        stored += match character {
            '"' => "&quot;".len(),
            '&' | '\'' | '`' => "&amp;".len(),
            '<' | '>' => "&lt;".len(),
            '\\' => 2,
            _ => 1,
        };
        if stored > LONGEST_NAME {
            return &title[..at];
        }
    }
    title
}

/// PHP reads the file. It would take a bare `no` for false, and `${HOME}` for a variable.
fn entry(key: &str, value: &str) -> String {
    let escaped = value
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('$', r"\$");
    format!("{key}=\"{escaped}\"\n")
}
