//! A comment in Moodle, of which juiz may have written a part.
//!
//! That part is `[juiz] soma: accepted, passed 2/2 = 10.00 [4f2a]`. It ends in the mark that juiz gave
//! and in a digest of itself, so juiz knows both again, and knows when a person has changed them.

use std::ops::Range;

use super::worksheet::parse_number;
use crate::base::LazyRegex;
use crate::base::digest::LastingDigest;
use crate::course::class::unescaped;

const SIGNATURE: &str = "[juiz] ";

pub struct Comment<'a> {
    text: &'a str,
    /// Where juiz's untouched part is, and its mark.
    own: Option<(Range<usize>, &'a str)>,
}

impl<'a> Comment<'a> {
    pub fn read(text: &'a str) -> Self {
        static END: LazyRegex = LazyRegex::new(r"= ([\d.,]+) \[([0-9a-f]{4})\]");
        let own = END.captures_iter(text).find_map(|end| {
            let (whole, mark) = (end.get(0)?, end.get(1)?);
            let start = text[..whole.start()].rfind(SIGNATURE)?;
            (seal(&text[start..mark.end()]) == end[2]).then(|| (start..whole.end(), mark.as_str()))
        });
        Self { text, own }
    }

    pub fn mark(&self) -> Option<f64> {
        parse_number(self.own.as_ref()?.1)
    }

    /// The comment with juiz's part made anew. One that a person has changed stays beside it.
    pub fn with(&self, words: &str, mark: &str) -> String {
        // Moodle shows a comment as HTML.
        let words = words
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace(SIGNATURE, "");
        let part = format!("{SIGNATURE}{words} = {mark}");
        let part = format!("{part} [{}]", seal(&part));
        match &self.own {
            Some((old, _)) => [&self.text[..old.start], &part, &self.text[old.end..]].concat(),
            None => format!("{} {part}", self.text.trim_end())
                .trim_start()
                .to_owned(),
        }
    }
}

/// Moodle may write spaces and entities back in another way, so only letters and digits count.
fn seal(part: &str) -> String {
    let letters: String = unescaped(part).matches(char::is_alphanumeric).collect();
    LastingDigest::new("comment").bytes(letters).finish()[..4].to_owned()
}
