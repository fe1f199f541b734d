//! Other ways to lay out a case, which show how a program expects its input.

use serde::Deserialize;

use super::FailedRun;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    ValuePerLine,
    OneLine,
    /// The first line as it is, and all the other values on the second.
    TwoLines,
    /// Only the second test, of an input with several of which the program answered one.
    SecondTest,
}

impl Layout {
    /// The input and the answer in this layout, if the case can be put in it.
    pub fn of(self, failure: &FailedRun) -> Option<(String, String)> {
        let joined = |text: &str, gap| Vec::from_iter(text.split_whitespace()).join(gap) + "\n";
        let input = match self {
            Self::ValuePerLine => joined(&failure.input, "\n"),
            Self::OneLine => joined(&failure.input, " "),
            Self::TwoLines => {
                let (first, rest) = failure.input.split_once('\n')?;
                format!("{first}\n{}", joined(rest, " "))
            }
            Self::SecondTest => return second_test(failure),
        };
        (input.trim() != failure.input.trim()).then(|| (input, failure.answer.clone()))
    }
}

/// The tests must be of one length. A count may come before them, or a line that ends them after.
fn second_test(failure: &FailedRun) -> Option<(String, String)> {
    let input: Vec<_> = failure.input.trim_end().lines().collect();
    let answer: Vec<_> = failure.answer.trim_end().lines().collect();
    let answer_length = failure.output.trim_end().lines().count();
    let tests = answer.len().checked_div(answer_length)?;
    if tests < 2 {
        return None;
    }
    let is_counted = input.first()?.trim() == tests.to_string() && input.len() % tests == 1;
    let (count, lines) = input.split_at(usize::from(is_counted));
    let test = lines.chunks((lines.len() / tests).max(1)).nth(1)?;
    let its_answer = answer.chunks(answer_length).nth(1)?;
    // A program that prints the same for any input would pass on a test with the same answer.
    if its_answer == &answer[..answer_length] {
        return None;
    }
    Some((
        [count, test].concat().join("\n") + "\n",
        its_answer.join("\n") + "\n",
    ))
}
