//! Statements as one self-contained page, which prints with a problem to a sheet.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{STYLE, Statement, escaped, from, of, words};
use crate::base::model::Package;
use crate::base::{Locale, Result, Text, say};
use crate::report::html::LOOK;

/// MathML is spaced by `style` attributes, so styles cannot be held to a nonce.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const PAGE_STYLE: &str = include_str!("page.css");

/// The problems of an assignment, after a list of them. One that cannot be read says why.
pub fn booklet(title: Option<&str>, packages: &[Package], locale: Locale) -> Result<String> {
    let mut statements = Vec::new();
    for package in packages {
        let explained = |why: Text| {
            let mut bare = from(package, None, locale)?;
            bare.html = format!("<p class=\"bad\">{}</p>\n{}", words(why, locale), bare.html);
            Result::<_>::Ok(bare)
        };
        statements.push((locale, of(package, locale).or_else(explained)?));
    }
    let entry = |(number, (package, (_, statement))): (usize, (&Package, &(_, Statement)))| {
        let [title, name] = [&statement.title, &package.name].map(|text| escaped(text));
        format!("<li><a href=\"#p{number}\">{title}</a> <code class=\"dim\">{name}</code></li>\n")
    };
    let entries = String::from_iter((1..).zip(packages.iter().zip(&statements)).map(entry));
    let untitled = say::statement_problems();
    let title = title.unwrap_or(untitled.get(locale));
    let cover = format!(
        "<section>\n<h1>{}</h1>\n<ol>\n{entries}</ol>\n</section>\n",
        escaped(title)
    );
    Ok(document(title, &cover, &statements))
}

/// One problem, in each of these languages.
pub fn page(statements: &[(Locale, Statement)]) -> String {
    let title = statements.first().map_or("", |(_, first)| &first.title);
    document(title, "", statements)
}

fn document(title: &str, cover: &str, statements: &[(Locale, Statement)]) -> String {
    let language = statements.first().map_or("en", |(locale, _)| locale.code());
    let articles = String::from_iter((1..).zip(statements).map(article));
    format!(
        "<!DOCTYPE html>\n<html lang=\"{language}\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{LOOK}{STYLE}{PAGE_STYLE}</style>\n</head>\n\
         <body>\n<main>\n{cover}{articles}</main>\n</body>\n</html>\n",
        escaped(title)
    )
}

fn article((number, (locale, statement)): (usize, &(Locale, Statement))) -> String {
    let title = escaped(&statement.title);
    let download = statement.pdf.as_ref().map(|pdf| {
        format!(
            "<p><a download=\"{title}.pdf\" href=\"data:application/pdf;base64,{}\">{}</a></p>\n",
            STANDARD.encode(pdf),
            words(say::statement_in_pdf(), *locale)
        )
    });
    format!(
        "<article id=\"p{number}\" lang=\"{}\">\n<h1>{title}</h1>\n{}{}</article>\n",
        locale.code(),
        download.unwrap_or_default(),
        statement.html
    )
}
