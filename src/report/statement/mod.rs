//! A problem's statement as HTML, with its mathematics, pictures, limits and samples.
//!
//! Each kind of statement is first written as loose HTML, which nothing trusts. `safe` then writes
//! the fragment afresh from that, out of the few elements that it knows.

mod latex;
mod limits;
mod markdown;
mod math;
mod notes;
mod page;
mod pictures;
mod placeholders;
mod safe;
mod samples;

use std::path::Path;

use pulldown_cmark_escape::escape_html;

pub use notes::{text_without_notes, without_notes};
pub use page::{booklet, page};

use crate::base::blob::Blob;
use crate::base::model::{Content, Package, Size};
use crate::base::{At, Locale, Result, Text, decode, files, say};
use safe::Body;

/// The style of the fragment. It follows `LOOK`, whose variables it uses.
pub const STYLE: &str = include_str!("style.css");

const LARGEST_TEXT: Size = Size::mib(16);
const LARGEST_PDF: Size = Size::mib(64);
/// The reader of formulas recurses, and the caller's stack may be small.
const STACK: usize = 64 << 20;

pub struct Statement {
    /// Plain text: the statement's first heading, else the package's title, else its name.
    pub title: String,
    /// A safe `<div class="statement">` with the limits, the body and the samples, and no title.
    pub html: String,
    /// The statement itself, where it is a PDF.
    pub pdf: Option<Vec<u8>>,
}

/// The statement in the reader's language, or else in English, or else in any.
pub fn of(package: &Package, locale: Locale) -> Result<Statement> {
    let statements = package.description.statements.iter();
    let chosen = statements.min_by_key(|(own, content)| {
        // Typst can be shown only as its source, so a PDF beside it is better.
        let is_typst = extension_of(content) == "typ";
        (*own != Some(locale), *own != Some(Locale::En), is_typst)
    });
    from(package, chosen.map(|(_, content)| content), locale)
}

/// The same for one of the package's statements, or for none.
pub fn from(package: &Package, content: Option<&Content>, locale: Locale) -> Result<Statement> {
    let (mut body, mut pdf) = (Body::default(), None);
    if let Some(content) = content {
        let blob = Blob::open(content)?;
        let is_pdf = blob.slice(0, 4)? == b"%PDF" || extension_of(content) == "pdf";
        let largest = if is_pdf { LARGEST_PDF } else { LARGEST_TEXT };
        if blob.len() > largest.0 {
            return Err(say::too_large(largest)).at(content.path().unwrap_or("statement".as_ref()));
        }
        if is_pdf {
            pdf = Some(blob.to_vec()?);
        } else {
            body = std::thread::scope(|scope| {
                let thread = std::thread::Builder::new().stack_size(STACK);
                let reader = thread.spawn_scoped(scope, || body_of(package, content, locale))?;
                reader.join().map_err(|_| say::statement_unreadable())?
            })?;
        }
    }
    let limits = limits::html(package, locale);
    let samples = samples::html(package, &body.blocks, locale);
    let titles = [body.title.as_deref(), package.description.title.as_deref()];
    let mut titles = titles.into_iter().flatten().map(str::trim);
    let title = titles.find(|title| !title.is_empty());
    Ok(Statement {
        title: (title.unwrap_or(&package.name)).replace(char::is_control, " "),
        html: format!(
            "<div class=\"statement\">\n{limits}{}\n{samples}</div>\n",
            body.html
        ),
        pdf,
    })
}

fn body_of(package: &Package, content: &Content, locale: Locale) -> Result<Body> {
    let saved = decode::clean(&Blob::open(&without_notes(content)?)?.to_vec()?);
    let text = decode::with_windows_1252(&saved).replace(math::MARKS, "");
    let home = content.path().map(files::folder_of);
    let extension = extension_of(content);
    let is_html = matches!(extension.as_str(), "htm" | "html");
    let loose = match extension.as_str() {
        _ if text.contains('\0') => format!("<p>{}", words(say::statement_unreadable(), locale)),
        _ if is_html => text,
        "md" | "markdown" => markdown::html(&placeholders::filled(&text, package, home, locale)),
        "tex" => latex::html(&text, package, home, locale),
        _ => format!("<pre class=plain>{}", escaped(&math::marked(&text))),
    };
    let pictures = pictures::Pictures::new(package, home);
    Ok(safe::body(&loose, is_html, pictures, locale))
}

/// The statements that the binary carries are in Markdown.
fn extension_of(content: &Content) -> String {
    content.path().map_or("md".into(), files::extension_of)
}

/// Text as it may stand in an element or in a quoted attribute.
fn escaped(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    // Writing to a string cannot fail.
    let _ = escape_html(&mut html, text);
    html
}

fn words(text: Text, locale: Locale) -> String {
    escaped(text.get(locale))
}

/// Whether a file is itself there. A link may stand for a hidden case.
fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|about| about.is_file())
}
