//! Statements in Markdown, and the pictures that they show.

use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::base::files;

const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_MATH);

pub fn parse(markdown: &str) -> Vec<Event<'_>> {
    Parser::new_ext(markdown, OPTIONS).collect()
}

pub fn picture_addresses(markdown: &str) -> Vec<String> {
    let addresses = parse(markdown).into_iter().filter_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    addresses.collect()
}

/// The text without its HTML comments. Those in code stay, since a reader sees them.
pub fn without_comments(markdown: &str) -> String {
    let mut kept = String::new();
    let mut copied = 0;
    for (event, range) in Parser::new_ext(markdown, OPTIONS).into_offset_iter() {
        if !matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_)) {
            continue;
        }
        for (offset, _) in markdown[range.clone()].match_indices("<!--") {
            let start = range.start + offset;
            if start >= copied {
                kept += &markdown[copied..start];
                let end = markdown[start..range.end].find("-->");
                copied = end.map_or(range.end, |end| start + end + "-->".len());
            }
        }
    }
    kept + &markdown[copied..]
}

/// The picture at an address, if it lies in or below `folder` and has one of these extensions.
pub fn picture_at(folder: &Path, address: &str, extensions: &[&str]) -> Option<PathBuf> {
    let path = folder.join(files::plain_path(address.trim_start_matches("./")));
    (path.is_file() && extensions.contains(&files::extension_of(&path).as_str())).then_some(path)
}

#[cfg(test)]
mod tests {
    use super::without_comments;

    #[test]
    fn comments_go_unless_they_are_code() {
        for (text, expected) in [
            ("a <!-- x --> b <!-- y -->\n", "a  b \n"),
            ("a\n\n<!-- x\n\n<!-- y\n-->\nb\n", "a\n\n\nb\n"),
            ("<p>a<!-- x --></p>\n", "<p>a</p>\n"),
            ("<!-- never closed\nx\n", ""),
            ("`<!-- x -->`\n", "`<!-- x -->`\n"),
            ("```\n<!-- x -->\n```\n", "```\n<!-- x -->\n```\n"),
        ] {
            assert_eq!(without_comments(text), expected);
        }
    }
}
