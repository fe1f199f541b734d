//! A statement's `<!-- notes -->`, which are for its authors alone.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::base::blob::Blob;
use crate::base::model::Content;
use crate::base::{At, Result, decode, files, say};

/// A statement as it may be shown, which is without its `<!-- notes -->`.
pub fn without_notes(statement: &Content) -> Result<Content> {
    let extension = statement.path().map_or("md".into(), files::extension_of);
    if !["", "htm", "html", "md", "tex", "txt"].contains(&extension.as_str()) {
        return Ok(statement.clone());
    }
    let saved = decode::clean(&Blob::open(statement)?.to_vec()?);
    let notes = notes_in(&decode::ascii_in_place(&saved), extension == "md");
    let notes = notes.at(statement.path().unwrap_or("statement".as_ref()))?;
    let mut kept = Vec::new();
    let mut copied = 0;
    for note in notes {
        kept.extend(&saved[copied..note.start]);
        copied = note.end;
    }
    kept.extend(&saved[copied..]);
    Ok(Content::Memory(kept.into()))
}

pub fn text_without_notes(statement: &Content) -> Result<String> {
    Ok(decode::text(
        &Blob::open(&without_notes(statement)?)?.to_vec()?,
    ))
}

/// Where the notes are. A reader sees one that is in Markdown's backticks or fences, so that is none.
fn notes_in(text: &str, is_markdown: bool) -> Result<Vec<Range<usize>>> {
    let mut notes = Vec::new();
    // What a note holds may change how the rest is parsed, so the rest is then parsed afresh.
    let mut code = Vec::new();
    let (mut start, mut is_parsed) = (0, !is_markdown);
    while let Some(opening) = text[start..].find("<!--").map(|at| start + at) {
        if !std::mem::replace(&mut is_parsed, true) {
            code = code_in(&text[start..], start);
        }
        let next = code.partition_point(|code: &Range<usize>| code.end <= opening);
        if let Some(code) = code.get(next).filter(|code| code.start < opening) {
            start = code.end;
            continue;
        }
        let Some(closing) = text[opening..].find("-->") else {
            let line = 1 + text[..opening].matches('\n').count();
            return Err(say::at_line(line, say::note_never_closed()));
        };
        start = opening + closing + "-->".len();
        is_parsed = !is_markdown || !text[opening..start].contains(['`', '~']);
        notes.push(opening..start);
    }
    Ok(notes)
}

fn code_in(markdown: &str, offset: usize) -> Vec<Range<usize>> {
    let is_code = |event: &Event| {
        matches!(
            event,
            Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_)))
        )
    };
    let events = Parser::new(markdown).into_offset_iter();
    let code = events.filter(|(event, _)| is_code(event));
    code.map(|(_, range)| offset + range.start..offset + range.end)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_go_unless_they_are_code() {
        for (text, expected) in [
            ("a <!-- x --> b <!-- y -->\n", "a  b \n"),
            ("a\n\n<!-- x\n\n<!-- y\n-->\nb\n", "a\n\n\nb\n"),
            ("<p>a<!-- x --></p>\n", "<p>a</p>\n"),
            ("R$5 <!-- x --> e R$7", "R$5  e R$7"),
            ("é <!-- x\n\ny --> b", "é  b"),
            ("a\n\n    <!-- x -->\n", "a\n\n    \n"),
            ("a <!-- `\n\n` --> b <!-- y --> `", "a  b  `"),
            ("`<!-- x -->`\n", "`<!-- x -->`\n"),
            ("```\n<!-- x -->\n```\n", "```\n<!-- x -->\n```\n"),
        ] {
            assert_eq!(
                text_without_notes(&Content::Embedded(text.as_bytes())).unwrap(),
                expected
            );
        }
        let unclosed = without_notes(&Content::Embedded(b"a\n<!-- x\nb\n"));
        assert!(unclosed.is_err_and(|why| why.get(crate::base::Locale::En).contains("line 2")));
    }
}
