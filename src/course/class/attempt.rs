//! The part of a name that says which attempt it is, such as `try_2`, `v3` or a date.

use std::ops::Range;

use super::exercise::Word;
use super::names::{is_listed, normalised};
use crate::base::LazyRegex;
use crate::course::dates;

/// The number that follows one of these words is an attempt's.
const ATTEMPT_WORDS: &str = "v ver versao version try tentativa attempt envio entrega submission \
    submissao rev revisao";

/// A date has separators, since `20260112` may as well be an enrolment.
static DATE: LazyRegex = LazyRegex::new(concat!(
    r"(?:20\d\d[-_.]\d\d?[-_.]\d\d?|\d\d?[-_.]\d\d?[-_.]20\d\d",
    r"|\d\d?[-_ ](?:de )?[^-_ \d]{3,9}[-_, ]+(?:de )?20\d\d|[A-Za-z]{3,9} \d\d?, 20\d\d)",
    r"(?:[-_, T]+\d\d?(?:[-_.:h]?\d\d){1,2}(?: ?[AaPp][Mm])?)?",
));

pub struct Attempt {
    /// The name without that part.
    pub rest: String,
    /// A later attempt has a greater one.
    pub order: i64,
}

impl Attempt {
    /// A name that says nothing of attempts is the first.
    pub const FIRST: i64 = 1;

    pub fn in_name(name: &str) -> Option<Self> {
        let dated = DATE.find(name).and_then(|found| {
            let time = dates::read(found.as_str())?.time;
            Some(Self::at(name, found.range(), time.and_utc().timestamp()))
        });
        dated.or_else(|| {
            let words = Word::all_in(name);
            words.windows(2).find_map(|pair| {
                let order = number(&pair[1]).filter(|_| is_listed(ATTEMPT_WORDS, &pair[0].key))?;
                Some(Self::at(
                    name,
                    pair[0].range.start..pair[1].range.end,
                    order,
                ))
            })
        })
    }

    /// Takes a name's last number for that of an attempt.
    pub fn by_last_number(name: &str) -> Option<Self> {
        let last = Word::all_in(name).pop()?;
        let order = last.key.parse().ok()?;
        Some(Self::at(name, last.range, order))
    }

    /// What all the attempts at one thing have in common.
    pub fn key(&self) -> String {
        normalised(&self.rest)
    }

    fn at(name: &str, part: Range<usize>, order: i64) -> Self {
        let is_separator = |c: char| " _-.()#".contains(c);
        let before = name[..part.start].trim_end_matches(is_separator);
        let rest = format!("{before}{}", &name[part.end..]);
        Self {
            rest: rest.trim_matches(is_separator).to_owned(),
            order,
        }
    }
}

fn number(word: &Word) -> Option<i64> {
    word.key.parse().ok().filter(|_| word.key.len() <= 3)
}
