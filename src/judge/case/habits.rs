//! Judging a failed case again, without what the solution is not to be blamed for: an answer that
//! was saved as Windows-1252 and, with `lenient`, the habits that show in a run.

use super::harness::{Attempt, Harness};
use super::screen::without_escapes;
use crate::base::blob::Blob;
use crate::base::decode::with_windows_1252;
use crate::base::model::{CaseResult, Cause, Habit, Verdict};
use crate::base::{LazyRegex, Result};
use crate::build::Program;
use crate::run::execution::Input;

/// The words of a pause, such as "Pressione Enter para sair".
static PAUSE: LazyRegex =
    LazyRegex::new(r"(?i)\b(press|apert|tecl|digit|hit\b)[^\n]*\b(enter|tecla|key|return)");

impl Harness<'_> {
    fn may_forgive(&self, printed: &Blob, attempt: &Attempt) -> Result<bool> {
        Ok(matches!(attempt.result.verdict, Verdict::Wa | Verdict::Pe)
            && (self.lenient
                || (self.comparison(attempt.case).ignores_accents && !printed.is_ascii_from(0)?)
                || !attempt.answer.is_ascii_from(attempt.ascii_in_answer)?))
    }

    /// Replaces the result of a rejected output by that of its clean form.
    pub(super) fn forgive_output(&self, printed: &Blob, attempt: &mut Attempt) -> Result<()> {
        if !self.may_forgive(printed, attempt)? {
            return Ok(());
        }
        let saved = attempt.answer.clone();
        let recoded_answer = recoded(&saved.clone().clean()?.to_vec()?);
        let mut output = printed.to_vec()?;
        let mut habits = Vec::new();
        if self.lenient && output.contains(&0x1b) {
            output = without_escapes(&output);
            habits.push(Habit::ColourCodes);
        }
        let may_recode = self.lenient
            || self.comparison(attempt.case).ignores_accents
            || recoded_answer.is_some();
        let recoded_output = recoded(&output).filter(|_| may_recode);
        let has_changed = recoded_answer.is_some() || recoded_output.is_some();
        if let Some(text) = recoded_output {
            output = text;
            habits.extend(self.lenient.then_some(Habit::Windows1252));
        }
        if let Some(answer) = recoded_answer {
            attempt.answer = answer.into();
        }
        if has_changed || !habits.is_empty() {
            attempt.result = self.strict_result(&output, attempt)?;
        }
        if self.lenient && attempt.result.verdict == Verdict::Wa {
            self.forgive_pause_words(&output, attempt)?;
        }
        attempt.result.forgiven.extend(habits);
        attempt.answer = saved;
        Ok(())
    }

    fn strict_result(&self, output: &[u8], attempt: &mut Attempt) -> Result<CaseResult> {
        attempt.result_by(|attempt| self.judge_as_printed(&output.to_vec().into(), attempt))
    }

    /// Leaves out a last line that asks for a key, if it has no number and all before it is right.
    fn forgive_pause_words(&self, output: &[u8], attempt: &mut Attempt) -> Result<()> {
        let text = output.trim_ascii_end();
        let start = text
            .iter()
            .rposition(|byte| *byte == b'\n')
            .map_or(0, |at| at + 1);
        let words = PAUSE.find(str::from_utf8(&text[start..]).unwrap_or_default());
        let is_prompt = attempt.ends_by_pausing && !output.ends_with(b"\n");
        let line = (words.is_some() || is_prompt).then_some(start);
        // The words may follow the answer on its own line.
        for end in line
            .into_iter()
            .chain(words.map(|found| start + found.start()))
        {
            if output[end..].iter().any(u8::is_ascii_digit) {
                continue;
            }
            let before = [output[..end].trim_ascii_end(), b"\n"].concat();
            let result = self.strict_result(&before, attempt)?;
            if matches!(result.verdict, Verdict::Ac | Verdict::Pe) {
                attempt.result = result;
                attempt.result.forgiven.push(Habit::LastPause);
                break;
            }
        }
        Ok(())
    }

    /// A program that threw at the end of its input runs again, with Enter pressed once more. One that
    /// needed anything else fails again, and keeps its result.
    pub(super) fn forgive_last_pause(
        &self,
        program: &Program,
        attempt: &mut Attempt,
    ) -> Result<()> {
        if !self.lenient || !matches!(attempt.result.cause, Some(Cause::Exception(_))) {
            return Ok(());
        }
        let input = attempt.input.blob.clone().with_last_newline()?;
        let length = input.len();
        let mut again = Attempt {
            input: Input::of(Blob::joined(input, length, Blob::Static(b"\n"))),
            ends_by_pausing: true,
            ..Attempt::new(attempt.case, attempt.which_try)?
        };
        self.run(program, &mut again)?;
        attempt.exposure.add(again.exposure);
        // A program that goes on to print was not pausing, but reading a line too many.
        if again.printed > attempt.printed {
            return Ok(());
        }
        if again.result.verdict == Verdict::Ac {
            again.result.forgiven.push(Habit::LastPause);
        }
        if matches!(
            again.result.verdict,
            Verdict::Ac | Verdict::Pe | Verdict::Wa
        ) {
            (attempt.result, attempt.recording) = (again.result, again.recording);
        }
        Ok(())
    }
}

/// The UTF-8 of a text that is not UTF-8.
fn recoded(text: &[u8]) -> Option<Vec<u8>> {
    (str::from_utf8(text).is_err()).then(|| with_windows_1252(text).into_bytes())
}
