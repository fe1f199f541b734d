//! The folder `description/`: the problem's names and its statement.

use crate::author::export::{Bundle, names, title_of};
use crate::base::files::extension_of;
use crate::base::model::{Content, Package, TimeLimit};
use crate::base::{Locale, Result, say};
use crate::report::statement;

/// BOCA's database holds this many characters of a name.
const LONGEST_NAME: usize = 100;

pub fn add(package: &Package, locale: Locale, bundle: &mut Bundle) -> Result<()> {
    let basename = names::plain(&package.name);
    let title = title_of(package).replace(char::is_control, " ");
    let fullname = part_that_fits(&title);
    if fullname != title {
        bundle.warnings.push(say::boca_title_cut(fullname));
    }

    let mut info = entry("basename", &basename) + &entry("fullname", fullname);
    match best_statement(package, locale) {
        Some((own, content)) => {
            let (extension, content) = download(package, content, own.unwrap_or(locale))?;
            let name = format!("statement-{basename}.{extension}");
            info += &entry("descfile", &name);
            bundle.add(format!("description/{name}"), content);
        }
        None => bundle.warnings.push(say::boca_no_statement()),
    }
    bundle.add_text("description/problem.info", &info);
    Ok(())
}

/// Teams download one file. A PDF is best, since it holds its own pictures.
fn best_statement(package: &Package, wanted: Locale) -> Option<&(Option<Locale>, Content)> {
    let statements = package.description.statements.iter();
    statements.min_by_key(|(locale, content)| {
        let is_pdf = content
            .path()
            .is_some_and(|path| extension_of(path) == "pdf");
        (
            *locale != Some(wanted),
            *locale != Some(Locale::En),
            !is_pdf,
        )
    })
}

/// The file that teams get, and its extension. Markup becomes a page that holds its own pictures.
fn download(package: &Package, content: &Content, locale: Locale) -> Result<(String, Content)> {
    let extension = content.path().map_or("md".to_owned(), extension_of);
    let extension = match extension.as_str() {
        "md" | "tex" | "htm" | "html" => {
            // A time limit that is derived has been measured by now.
            let mut package = package.clone();
            package.terms.time_limit = TimeLimit::Stated;
            let statement = statement::from(&package, Some(content), locale)?;
            let page = statement::page(&[(locale, statement)]);
            return Ok(("html".into(), Content::Memory(page.into_bytes().into())));
        }
        "" => "txt".to_owned(),
        own => names::plain(own),
    };
    Ok((extension, statement::without_notes(content)?))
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
