//! `ignore_prompts`: running a program again on a terminal, to see what it prints as it waits.

use std::io::Write;
use std::time::{Duration, Instant};

use super::harness::{Attempt, Harness};
use super::screen::{CURSOR_QUESTION, Screen};
use crate::base::model::{CaseResult, Cause, Habit, Size, Verdict};
use crate::base::{Result, say};
use crate::build::Program;
use crate::run::execution::{Finished, Running, Stderr, Stdin, Stdout};
use crate::run::os::{self, AwaitsInput};
use crate::run::sandbox::{End, Outcome, Stop};

/// Each piece of input costs a look at the program, so there is a bound on them.
const MOST_PIECES: usize = 20_000;
/// An input of more lines than this is typed only if the output is longer than the answer.
const FEW_LINES: usize = 200;
const LARGEST_INPUT: Size = Size::mib(4);
const LARGEST_OUTPUT: Size = Size::mib(8);
/// A terminal holds 4,095 bytes of a line.
const LONGEST_PIECE: usize = 4000;
/// Typed after part of a line, this hands the part over. Typed alone, it is the end of the input.
const END_OF_TRANSMISSION: u8 = 4;
const CURSOR_AT_TOP: &[u8] = b"\x1b[1;1R";
const SHORTEST_WAIT: Duration = Duration::from_micros(100);
/// A program that may be waiting for input is at first taken to be, once it has been still for this long.
const SHORT_STILLNESS: Duration = Duration::from_millis(5);
/// A run whose wall time was less than this above its CPU time made no pause.
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);

/// One way to type a case's input.
#[derive(Clone, Copy)]
struct Typing<'a> {
    pieces: &'a [&'a [u8]],
    /// How long a program that has asked nothing must be still, where it may only be pausing.
    stillness: Duration,
    stderr: Stderr,
    drops_colours: bool,
}

impl Harness<'_> {
    /// Judges a failed attempt again, with the prompts left out of its output, and then of the
    /// answer too.
    pub(super) fn judge_without_prompts(
        &self,
        program: &Program,
        first_run: &Finished,
        attempt: &mut Attempt,
    ) -> Result<()> {
        self.judge_on_terminal(program, first_run, attempt)?;
        if attempt.result.verdict == Verdict::Ac {
            return Ok(());
        }
        let Some(bare) = self.answer_prompts.removed_from(&attempt.answer)? else {
            return Ok(());
        };
        let saved = std::mem::replace(&mut attempt.answer, bare);
        attempt.ascii_in_answer = 0;
        let judged = self.judge_on_terminal(program, first_run, attempt);
        attempt.answer = saved;
        judged
    }

    fn judge_on_terminal(
        &self,
        program: &Program,
        first_run: &Finished,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let printed = first_run.printed;
        // A person ends the last line too, and Python would drop the last character of one that is open.
        let input = attempt.input.blob.clone().with_last_newline()?;
        let input = input.slice(0, LARGEST_INPUT.0 + 1)?;
        let lines = pieces(&input, |byte| byte == b'\n');
        let may_hold_prompts = lines.len() <= FEW_LINES || printed > attempt.answer.len();
        // A terminal would act on a control character, rather than pass it on.
        let can_be_typed = !input
            .iter()
            .any(|byte| byte.is_ascii_control() && !b"\n\t".contains(byte));
        if !may_hold_prompts || !can_be_typed {
            return Ok(());
        }
        if lines.len() > MOST_PIECES
            || input.len() as u64 > LARGEST_INPUT.0
            || printed > LARGEST_OUTPUT.0
        {
            attempt.result.message.add(say::too_long_for_prompts());
            return Ok(());
        }

        // On a terminal, Python moves the prompt of `input` to stderr. If nothing else goes there,
        // that is judged as the stdout that it was in the first run.
        let stderr = if first_run.outcome.stderr.is_empty() {
            Stderr::WithStdout
        } else {
            Stderr::Pipe
        };
        // A program may prompt between the values of one line, and waits there only if they come apart.
        let words = pieces(&input, |byte| byte.is_ascii_whitespace());
        let has_more_words = (lines.len() + 1..=MOST_PIECES).contains(&words.len());
        let cuts = Vec::from_iter([&lines].into_iter().chain(has_more_words.then_some(&words)));
        // No pause is much longer than the whole first run was.
        let Outcome { wall, cpu, .. } = first_run.outcome;
        let past_any_pause = (wall > cpu + SHORTEST_PAUSE).then_some(wall * 2);

        let mut best: Option<(CaseResult, Screen)> = None;
        let mut was_unsure = false;
        'tries: for stillness in [SHORT_STILLNESS].into_iter().chain(past_any_pause) {
            for pieces in &cuts {
                let typing = Typing {
                    pieces,
                    stillness,
                    stderr,
                    drops_colours: self.lenient,
                };
                let tried = self.try_typing(program, typing, &mut was_unsure, attempt)?;
                let merit = |(result, screen): &(CaseResult, Screen)| {
                    (merit(result), screen.prompt_count())
                };
                if tried.as_ref().map(merit) > best.as_ref().map(merit) {
                    best = tried;
                }
                if best
                    .as_ref()
                    .is_some_and(|(result, _)| result.verdict == Verdict::Ac)
                {
                    break 'tries;
                }
            }
            if !was_unsure {
                break;
            }
        }
        if let Some((result, screen)) = best {
            adopt(result, &screen, attempt);
        }
        Ok(())
    }

    /// The result of a run in which the pieces are typed one at a time. It is `None` if the program
    /// does not end well on a terminal, where the first result stands. `was_unsure` is set if any
    /// piece was typed to a program that may only have been pausing.
    fn try_typing(
        &self,
        program: &Program,
        typing: Typing,
        was_unsure: &mut bool,
        attempt: &mut Attempt,
    ) -> Result<Option<(CaseResult, Screen)>> {
        let mut execution = self.execution(program, attempt)?;
        execution.stdin = Stdin::Terminal;
        execution.stdout = Stdout::Terminal;
        execution.stderr = typing.stderr;
        execution.records = false;
        // The program has already kept to its limits, and a terminal is slower than a file.
        execution.limits.cpu = execution.limits.cpu * 3 + Duration::from_secs(2);
        execution.limits.wall =
            execution.limits.wall * 3 + SHORT_STILLNESS * 2 * typing.pieces.len() as u32;
        execution.limits.output = Size(2 * LARGEST_OUTPUT.0);
        // A plain terminal keeps runtimes from adding colours and moving the cursor.
        let environment = &mut execution.program.environment;
        environment.retain(|pair| !pair.as_encoded_bytes().starts_with(b"TERM="));
        environment.push("TERM=dumb".into());

        let mut running = execution.start(self.sandbox)?;
        let screen = type_on_demand(&mut running, typing, was_unsure)?;
        let outcome = running.finish()?.outcome;
        attempt.exposure.add(outcome.exposure);
        if outcome.end != End::Exited(0) {
            return Ok(None);
        }
        let answer = attempt.answer.clone().clean()?.with_last_newline()?;
        let output = screen.without_prompts(&answer.slice(0, LARGEST_OUTPUT.0)?);
        let with_last_prompt = [&output, screen.last_prompt(), b"\n"].concat();
        let mut result = self.result_of(&output.into(), attempt)?;
        if result.verdict == Verdict::Wa
            && self.result_of(&with_last_prompt.into(), attempt)?.verdict == Verdict::Ac
        {
            result.fail(
                Verdict::Wa,
                Cause::AnswerInPrompt,
                say::answer_taken_for_prompt(),
            );
        } else if result.verdict.is_failure() && screen.prompt_count() > 0 {
            result.message.0 = Some(say::prompts_left_out().then(result.message.0));
        }
        result
            .forgiven
            .extend(screen.had_colours.then_some(Habit::ColourCodes));
        Ok(Some((result, screen)))
    }
}

fn merit(result: &CaseResult) -> u8 {
    match result.verdict {
        Verdict::Ac => 3,
        Verdict::Pe => 2,
        Verdict::Wa => 1,
        _ => 0,
    }
}

/// Takes the result from the terminal unless it is worse, and shows a failure as it was seen there.
fn adopt(result: CaseResult, screen: &Screen, attempt: &mut Attempt) {
    if merit(&result) >= merit(&attempt.result) {
        attempt.result = result;
    }
    if attempt.result.verdict.is_failure() {
        attempt.result.detail().dialogue = Some(screen.text());
    }
}

/// Cuts an input after each run of separators that follows something else, and after each line.
fn pieces(input: &[u8], is_separator: impl Fn(u8) -> bool) -> Vec<&[u8]> {
    let stay_together = |a: &u8, b: &u8| *a != b'\n' && (!is_separator(*a) || is_separator(*b));
    input
        .chunk_by(stay_together)
        .flat_map(|piece| piece.chunks(LONGEST_PIECE))
        .collect()
}

/// Types the next piece each time that the program waits, until it ends.
fn type_on_demand(running: &mut Running, typing: Typing, was_unsure: &mut bool) -> Result<Screen> {
    let mut screen = Screen::default();
    screen.drops_colours = typing.drops_colours;
    let mut pieces = typing.pieces.iter();
    let mut still_since = Instant::now();
    let mut silence = Duration::ZERO;
    loop {
        running.check_wanted()?;
        // Whatever it printed before it came to wait, or ended, is read after that is known.
        let has_ended = running.outcome().is_some();
        let awaits = if has_ended {
            AwaitsInput::No
        } else {
            running.awaits_input()
        };
        let needed = if screen.shows_prompt() {
            SHORT_STILLNESS
        } else {
            typing.stillness
        };
        if read_all(running, &mut screen)? {
            (silence, still_since) = (Duration::ZERO, Instant::now());
        } else if has_ended {
            return Ok(screen);
        } else if awaits == AwaitsInput::No {
            still_since = Instant::now();
        } else if awaits == AwaitsInput::Yes || still_since.elapsed() >= needed {
            *was_unsure |= awaits != AwaitsInput::Yes;
            type_piece(
                running,
                pieces.next().copied().unwrap_or_default(),
                &mut screen,
            )?;
            (silence, still_since) = (Duration::ZERO, Instant::now());
        }
        if running.printed_too_much() {
            running.stop(Stop::Output)?;
        }
        running.keep_time()?;
        let wait = (silence / 4)
            .max(SHORTEST_WAIT)
            .min(running.clock.until_next_sample());
        let watched = [
            running.output_descriptor(),
            running.stderr_descriptor(),
            running.exit_descriptor(),
        ];
        if let [_, _, true] = os::wait_for(watched, &[], wait) {
            running.receive_outcome()?;
        }
        silence += wait;
    }
}

/// Reads what there is on stdout, then on stderr, and returns whether there was anything.
fn read_all(running: &mut Running, screen: &mut Screen) -> Result<bool> {
    if running.has_output() {
        let printed = running.read_output()?;
        let asks_for_cursor = memchr::memmem::find(printed, CURSOR_QUESTION).is_some();
        screen.is_drawn |= asks_for_cursor;
        screen.add_stdout(printed);
        if asks_for_cursor && let Some(keyboard) = &mut running.stdin {
            keyboard.write_all(CURSOR_AT_TOP)?;
        }
        return Ok(true);
    }
    let stderr = running.read_stderr();
    screen.show(stderr);
    Ok(!stderr.is_empty())
}

/// An empty piece is the end of the input.
fn type_piece(running: &mut Running, piece: &[u8], screen: &mut Screen) -> Result<()> {
    let Some(keyboard) = &mut running.stdin else {
        return Ok(());
    };
    screen.add_typing(piece);
    let is_line_mode = os::is_in_line_mode(&*keyboard);
    if !is_line_mode {
        screen.expect_echo(piece);
    }
    if screen.is_drawn {
        // Such a program knows only the Enter key, and has no end of input.
        let line = piece
            .strip_suffix(b"\n")
            .or(piece.is_empty().then_some(piece));
        return Ok(keyboard.write_all(&line.map_or(piece.to_vec(), |line| [line, b"\r"].concat()))?);
    }
    let needs_pushing = piece.is_empty() || (is_line_mode && !piece.ends_with(b"\n"));
    let ending: &[u8] = if needs_pushing {
        &[END_OF_TRANSMISSION]
    } else {
        &[]
    };
    Ok(keyboard.write_all(&[piece, ending].concat())?)
}

#[cfg(test)]
mod tests {
    #[test]
    fn input_is_cut_into_lines_or_words() {
        let input = b"1  2\n\n3 \n4";
        let cut = |is_separator: fn(u8) -> bool| super::pieces(input, is_separator).join(&b'|');
        assert_eq!(cut(|byte| byte == b'\n'), b"1  2\n|\n|3 \n|4");
        assert_eq!(cut(|byte| byte.is_ascii_whitespace()), b"1  |2\n|\n|3 \n|4");
    }
}
