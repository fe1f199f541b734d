//! How the output validator learns which rule a case has.
//!
//! DOMjudge 8.3 and 9.0 never read a group's settings, and no release gives an interactor its flags.
//! So the validator takes no arguments. It knows a case by the checksum of its two files, and where
//! cases with the same files have different rules, an answer gets blank lines that it takes off again.

use std::collections::HashMap;
use std::fmt::Write;

use crate::base::Result;
use crate::base::blob::Blob;
use crate::base::model::{Case, Content};

#[derive(Default)]
pub struct CaseRules<'a> {
    /// The shell that sets the rule of the case at hand.
    pub script: String,
    /// The answers that have blank lines added, by their cases' names.
    padded: HashMap<&'a str, Content>,
}

impl<'a> CaseRules<'a> {
    /// `rule_of` gives the line of shell that sets a case's rule.
    pub fn of(cases: &'a [Case], rule_of: impl Fn(&Case) -> String) -> Result<Self> {
        let rules = Vec::from_iter(cases.iter().map(rule_of));
        let Some(usual) = rules.first() else {
            return Ok(Self::default());
        };
        let mut found = Self {
            script: format!("{usual}\n"),
            padded: HashMap::new(),
        };
        if rules.iter().all(|rule| rule == usual) {
            return Ok(found);
        }
        found.script += "case $(cat \"$input\" \"$answer\" | cksum) in\n";
        let mut known = HashMap::new();
        for (case, rule) in cases.iter().zip(&rules) {
            let input = Blob::open(&case.input)?.clean()?;
            let saved = case.answer.as_ref().map_or(Ok(Blob::EMPTY), Blob::open)?;
            let mut answer = saved.clean()?.with_last_newline()?;
            let length = answer.len();
            let mut sum = checksum([&input, &answer])?;
            while *known.entry(sum.clone()).or_insert((rule, length)) != (rule, length) {
                answer = Blob::joined(answer.clone(), answer.len(), Blob::Static(b"\n"));
                sum = checksum([&input, &answer])?;
            }
            let mut trimming = String::new();
            if answer.len() > length {
                found
                    .padded
                    .insert(&case.name, Content::Memory(answer.to_vec()?.into()));
                trimming = format!("; trim_answer {length}");
            }
            let _ = writeln!(found.script, "    '{sum}') {rule}{trimming} ;;");
        }
        found.script += "esac\n";
        Ok(found)
    }

    /// The case as it is exported.
    pub fn exported(&self, case: &Case) -> Case {
        let padded = self.padded.get(case.name.as_str());
        Case {
            answer: padded.or(case.answer.as_ref()).cloned(),
            ..case.clone()
        }
    }
}

/// What POSIX's `cksum` prints for these files, one after the other.
fn checksum(files: [&Blob; 2]) -> Result<String> {
    static CKSUM: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_CKSUM);
    let mut digest = CKSUM.digest();
    for file in files {
        file.scan(0, file.len(), |chunk| {
            digest.update(chunk);
            Ok(())
        })?;
    }
    let length = files[0].len() + files[1].len();
    digest.update(&length.to_le_bytes()[..8 - length.leading_zeros() as usize / 8]);
    Ok(format!("{} {length}", digest.finalize()))
}
