//! The prompts in a problem's answers, which are there if a program that prompts wrote them.
//!
//! Only a text that asks for input, and that every answer has, is one. Leaving it out can therefore
//! never make one case's answer pass for another's.

use std::collections::BTreeSet;
use std::ops::Range;

use super::diagnosis::orders_input;
use crate::base::Result;
use crate::base::blob::Blob;
use crate::base::decode::with_windows_1252;
use crate::base::model::Package;

/// Prompts are looked for in this much of each answer.
const BYTES_READ: u64 = 1 << 16;
const SIGNS: &[u8] = b":?>";

#[derive(Debug, Default, Hash)]
pub struct AnswerPrompts(BTreeSet<Vec<u8>>);

impl AnswerPrompts {
    /// There are none unless the problem ignores prompts.
    pub fn of_problem(package: &Package) -> Result<Self> {
        if !package.terms.course.ignore_prompts {
            return Ok(Self::default());
        }
        let sound = package.cases.iter().filter(|case| case.fault.is_none());
        let mut shared: Option<BTreeSet<_>> = None;
        // An answer that cannot be read is reported where it is judged.
        for answer in sound.filter_map(|case| Blob::open(case.answer.as_ref()?).ok()) {
            let text = answer.clean()?.slice(0, BYTES_READ)?;
            let own = prompts_in(&text).into_iter().map(|at| text[at].to_vec());
            let own = own.filter(|one| shared.as_ref().is_none_or(|all| all.contains(one)));
            if shared.insert(own.collect()).is_empty() {
                break;
            }
        }
        Ok(Self(shared.unwrap_or_default()))
    }

    /// The answer without them, if there are any.
    pub fn removed_from(&self, answer: &Blob) -> Result<Option<Blob>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let text = answer.clone().clean()?.to_vec()?;
        let (mut rest, mut copied) = (Vec::new(), 0);
        for prompt in prompts_in(&text) {
            if self.0.contains(&text[prompt.clone()]) {
                rest.extend(&text[copied..prompt.start]);
                copied = prompt.end;
            }
        }
        rest.extend(&text[copied..]);
        Ok(Some(rest.into()))
    }
}

/// The texts that open a line, one after another, and ask for input. Each runs to the end of its
/// signs and spaces, and takes the newline if nothing else follows.
fn prompts_in(text: &[u8]) -> Vec<Range<usize>> {
    let mut prompts = Vec::new();
    let mut line_end = 0;
    for line in text.split_inclusive(|byte| *byte == b'\n') {
        let mut start = line_end;
        line_end += line.len();
        while let Some(words) = text[start..line_end]
            .iter()
            .position(|it| SIGNS.contains(it))
            && orders_input(&with_windows_1252(&text[start..start + words]))
        {
            let ending = text[start + words..line_end].iter();
            let ending = ending.take_while(|it| SIGNS.contains(it) || it.is_ascii_whitespace());
            let end = start + words + ending.count();
            prompts.push(start..end);
            start = end;
        }
    }
    prompts
}
