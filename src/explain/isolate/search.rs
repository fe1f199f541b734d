//! Running a solution on parts of an input, to find its first failing test and confirm the split.

use std::ops::Range;
use std::time::Duration;

use super::answer::{Answer, filled_lines};
use super::split::Split;
use super::{LARGEST_TEXT, first_failing_test};
use crate::base::clip;
use crate::base::model::{Case, Cause, Content, IsolatedTest, Verdict};
use crate::compare::tokens;
use crate::judge::Solution;

/// This many tests on each side of the failing one are run alone, to see that they are tests.
const NEIGHBOURS: usize = 3;
/// The answer to one test is looked for in this many lines, where nothing marks its end.
const LONGEST_ANSWER: usize = 2000;
/// A report keeps this many characters of a test's input, answer and output.
const LONGEST_QUOTE: usize = 1 << 14;

/// What is left to spend on one solution.
pub struct Budget {
    runs: usize,
    time: Duration,
}

impl Budget {
    pub const FULL: Self = Self {
        runs: 100,
        time: Duration::from_secs(8),
    };

    pub fn is_spent(&self) -> bool {
        self.runs == 0 || self.time.is_zero()
    }
}

/// A run on some of the tests.
struct PartialRun {
    verdict: Verdict,
    output: Vec<u8>,
    /// The line of the answer at which these tests end, if they passed.
    end: Option<usize>,
}

/// A method that gives `None` could not confirm the split, or ran out of budget.
pub struct TestSearch<'a> {
    pub solution: &'a Solution<'a>,
    /// The same solution, stopped sooner if the search is for a test that never ends.
    pub probe: &'a Solution<'a>,
    pub case: &'a Case,
    /// The verdict of the whole case.
    pub verdict: Verdict,
    pub split: &'a Split<'a>,
    pub answer: &'a Answer<'a>,
    /// The line at which each test's answer starts. Without these, the outputs have to show them.
    pub boundaries: Option<Vec<usize>>,
    pub budget: &'a mut Budget,
}

impl TestSearch<'_> {
    pub fn failing_test(&mut self) -> Option<IsolatedTest> {
        let test = first_failing_test(self.split.count(), |count| {
            Some(self.try_tests(0..count, 0)?.end.is_some())
        })?;
        let in_place = self.try_tests(0..test + 1, 0)?;
        let (start, earlier_output) = self.passing_start(test)?;
        let printed_in_place = after_words(&in_place.output, tokens(&earlier_output).count());
        let earlier = self.earlier_neighbours(test)?;

        let end = self.end_of_answer(test, start)?;
        let alone = self.run(self.solution, test..test + 1, start..end)?;
        let (later, passing_later) = self.later_neighbours(test, end)?;
        let passes_alone = alone.end.is_some();
        let is_confirmed = if passes_alone {
            // Tests that each pass can pass a limit together, with nothing left over between them.
            let is_limit = !matches!(self.verdict, Verdict::Wa | Verdict::Re);
            // The same characters with other spaces between the tests show no such thing either.
            let solid = |text: &[u8]| {
                Vec::from_iter(text.iter().copied().filter(|it| !it.is_ascii_whitespace()))
            };
            let is_spacing = solid(&in_place.output) == solid(&self.answer.part(0..end));
            !is_limit
                && !is_spacing
                && in_place.verdict == self.verdict
                && test > 0
                && passing_later == later
        } else {
            let prints_alike = alone.verdict != Verdict::Wa
                || self.answer.unnumbered(&alone.output)
                    == self.answer.unnumbered(printed_in_place);
            alone.verdict == in_place.verdict
                && (alone.verdict == self.verdict || alone.verdict == Verdict::Wa)
                && prints_alike
                && self.needs_no_earlier_tests(test)?
                && self.can_swap_tests(test, alone.verdict)?
                && (earlier + passing_later > 0 || self.is_wrong_test_by_test(&alone, end)?)
        };
        let got = if passes_alone {
            printed_in_place
        } else {
            &alone.output
        };
        let quote = |bytes: &[u8]| clip(&String::from_utf8_lossy(bytes), LONGEST_QUOTE);
        is_confirmed.then(|| IsolatedTest {
            number: test + 1,
            count: self.split.count(),
            line: self.split.line_of(test),
            passes_alone,
            input: quote(&self.split.input_of(test..test + 1)),
            expected: quote(&self.answer.part(start..end)),
            got: quote(got),
        })
    }

    /// Whether the first two tests each pass alone, which shows that they are the input's tests.
    pub fn opening_tests_pass(&mut self) -> Option<bool> {
        let end = self.try_tests(0..1, 0)?.end?;
        Some(self.try_tests(1..2, end)?.end.is_some())
    }

    /// The line at which a test's answer starts, and the output of the passing tests before it.
    fn passing_start(&mut self, test: usize) -> Option<(usize, Vec<u8>)> {
        if test == 0 {
            return Some((0, Vec::new()));
        }
        let trial = self.try_tests(0..test, 0)?;
        Some((trial.end?, trial.output))
    }

    /// Counts the neighbours before a test, all of which must pass alone.
    fn earlier_neighbours(&mut self, test: usize) -> Option<usize> {
        let first = test.saturating_sub(NEIGHBOURS);
        let (mut start, _) = self.passing_start(first)?;
        for neighbour in first..test {
            start = self.try_tests(neighbour..neighbour + 1, start)?.end?;
        }
        Some(test - first)
    }

    /// Counts the neighbours after a test, and those of them that pass alone.
    fn later_neighbours(&mut self, test: usize, mut start: usize) -> Option<(usize, usize)> {
        let neighbours = test + 1..self.split.count().min(test + 1 + NEIGHBOURS);
        let mut passing = 0;
        for neighbour in neighbours.clone() {
            if let Some(end) = self.try_tests(neighbour..neighbour + 1, start)?.end {
                start = end;
                passing += 1;
            }
        }
        Some((neighbours.len(), passing))
    }

    /// Whether the later half of the passing tests passes without the earlier. It does not where
    /// the lines are the queries of one test, and build on one another.
    fn needs_no_earlier_tests(&mut self, test: usize) -> Option<bool> {
        if test <= NEIGHBOURS {
            return Some(true);
        }
        let (start, _) = self.passing_start(test / 2)?;
        Some(self.try_tests(test / 2..test, start)?.end.is_some())
    }

    /// Whether two tests near the failing one give their outputs in the other order when they are
    /// swapped, as the lines of one test to be sorted, say, do not.
    fn can_swap_tests(&mut self, test: usize, verdict: Verdict) -> Option<bool> {
        let first = match verdict {
            // A checker cannot be given answers that are out of order.
            _ if self.solution.has_checker() => return Some(true),
            Verdict::Wa => test.saturating_sub(1),
            _ if test >= 2 => test - 2,
            _ => return Some(true),
        };
        let mut apart = self.try_tests(first + 1..first + 2, 0)?.output;
        apart.push(b'\n');
        apart.extend(self.try_tests(first..first + 1, 0)?.output);
        let swapped = self.run(
            self.probe,
            (first..first + 2).rev(),
            0..self.answer.line_count(),
        )?;
        Some(self.answer.unnumbered(&swapped.output) == self.answer.unnumbered(&apart))
    }

    /// Confirms the split for a solution that passes no test. It must print as many lines as the
    /// first test's answer has, and the same for the first few tests whether together or apart.
    fn is_wrong_test_by_test(&mut self, first: &PartialRun, answer_lines: usize) -> Option<bool> {
        if first.verdict != Verdict::Wa || filled_lines(&first.output).len() != answer_lines {
            return Some(false);
        }
        let count = self.split.count();
        let together = self.try_tests(0..count, 0)?.output;
        let mut apart = first.output.clone();
        for test in 1..count.min(1 + NEIGHBOURS) {
            apart.push(b'\n');
            apart.extend(self.try_tests(test..test + 1, 0)?.output);
        }
        let words = self.answer.unnumbered(&together);
        let has_all_lines = filled_lines(&together).len() == self.answer.line_count();
        Some(has_all_lines && words.starts_with(&self.answer.unnumbered(&apart)))
    }

    /// The line at which the answer to the first failing test ends.
    fn end_of_answer(&mut self, test: usize, start: usize) -> Option<usize> {
        if let Some(boundaries) = &self.boundaries {
            return Some(boundaries[test + 1]);
        }
        let count = self.split.count();
        let alone = self.try_tests(test..test + 1, start)?;
        if alone.end.is_some() && test + 1 < count {
            return alone.end;
        }
        if let Some(even) = self.answer.even_boundaries(count)
            && even[test] == start
            && (test >= NEIGHBOURS || filled_lines(&alone.output).len() == even[1])
        {
            return Some(even[test + 1]);
        }
        let end = self.start_of_following(test, start)?;
        // If it printed just the last of these lines, the test before it may have left out the rest.
        let comparison = self.solution.comparison(self.case);
        let is_tail = |line| self.answer.end_of(&alone.output, line, comparison) == Some(end);
        let may_be_misplaced = test > 0 && (start + 1..end).any(is_tail);
        (start < end && !may_be_misplaced).then_some(end)
    }

    /// The line at which the answer goes on with what the solution prints for the following tests.
    fn start_of_following(&mut self, test: usize, start: usize) -> Option<usize> {
        let count = self.split.count();
        let line_count = self.answer.line_count();
        let following = test + 1..count.min(test + 1 + 2 * NEIGHBOURS);
        if following.is_empty() {
            return (line_count - start <= LONGEST_ANSWER).then_some(line_count);
        }
        let output = self.try_tests(following.clone(), start)?.output;
        let comparison = self.solution.comparison(self.case);
        (start + 1..line_count.min(start + LONGEST_ANSWER)).find(|line| {
            let end = self.answer.end_of(&output, *line, comparison);
            end.is_some_and(|end| (end == line_count) == (following.end == count))
        })
    }

    /// Runs some tests, whose answers start at line `start` unless the boundaries are known.
    fn try_tests(&mut self, tests: Range<usize>, start: usize) -> Option<PartialRun> {
        if let Some(boundaries) = &self.boundaries {
            let lines = boundaries[tests.start]..boundaries[tests.end];
            return self.run(self.probe, tests, lines);
        }
        let mut trial = self.run(self.probe, tests, start..self.answer.line_count())?;
        if trial.verdict == Verdict::Wa {
            let comparison = self.solution.comparison(self.case);
            trial.end = self.answer.end_of(&trial.output, start, comparison);
        }
        Some(trial)
    }

    /// Judges some tests as a case whose answer is these lines.
    fn run(
        &mut self,
        solution: &Solution,
        tests: impl ExactSizeIterator<Item = usize>,
        lines: Range<usize>,
    ) -> Option<PartialRun> {
        if self.budget.is_spent() {
            return None;
        }
        let input = Content::Memory(self.split.input_of(tests).into());
        let answer = Content::Memory(self.answer.part(lines.clone()).into());
        let judged = solution.judge_case(&Case {
            options: self.case.options.clone(),
            ..Case::new(self.case.name.clone(), input, Some(answer))
        });
        let result = judged.result;
        // A busy machine does not use up the budget, but a program that hangs does.
        let spent = match result.cause {
            Some(Cause::WallLimit) => solution.limits().wall(),
            _ => result.cpu,
        };
        self.budget.runs -= 1;
        self.budget.time = self.budget.time.saturating_sub(spent);
        let passes = match result.verdict {
            Verdict::Je | Verdict::Skip => return None,
            Verdict::Ac => true,
            // The blank lines between answers need not fall as they do in the whole.
            Verdict::Pe => !solution.has_checker(),
            _ => false,
        };
        Some(PartialRun {
            verdict: result.verdict,
            output: judged.recording?.stdout.slice(0, LARGEST_TEXT).ok()?,
            end: passes.then_some(lines.end),
        })
    }
}

/// What follows the first `count` words of an output.
fn after_words(mut output: &[u8], count: usize) -> &[u8] {
    for _ in 0..count {
        output = output.trim_ascii_start();
        output = &output[tokens(output).next().map_or(0, <[u8]>::len)..];
    }
    output.trim_ascii_start()
}
