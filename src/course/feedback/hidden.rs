//! What a student is told of a failure on a hidden case. Every sentence is fixed in advance, so
//! neither the case nor any number that the program chose, such as a line, can get through.

use crate::base::model::{CaseResult, Cause, Setup, Verdict, seconds};
use crate::base::{Text, say};
use signal_hook::consts::{SIGABRT, SIGFPE, SIGSEGV};

type Sentence = fn() -> Text;

/// The exceptions that may be named, and what each means. A program can make up any other name from
/// its input.
const EXCEPTIONS: [(&str, Sentence); 9] = [
    (
        "ZeroDivisionError ArithmeticException DivideByZeroException",
        say::hidden_division,
    ),
    (
        "IndexError ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException \
         IndexOutOfBoundsException IndexOutOfRangeException out_of_range",
        say::hidden_index,
    ),
    (
        "ValueError NumberFormatException InputMismatchException FormatException invalid_argument",
        say::hidden_conversion,
    ),
    ("EOFError NoSuchElementException", say::read_past_end),
    (
        "RecursionError StackOverflowError SystemStackError",
        say::hidden_recursion,
    ),
    (
        "NameError UnboundLocalError ReferenceError",
        say::hidden_name,
    ),
    ("TypeError AttributeError NoMethodError", say::hidden_type),
    (
        "NullPointerException NullReferenceException",
        say::hidden_null,
    ),
    ("KeyError", say::hidden_key),
];

pub fn sentence(case: &CaseResult, setup: &Setup) -> Option<Text> {
    let of_cause = case.cause.as_ref().and_then(of_cause);
    Some(match (case.verdict, of_cause) {
        (Verdict::Ac | Verdict::Je | Verdict::Skip | Verdict::Ce, _) => return None,
        (_, Some(sentence)) => sentence,
        (Verdict::Tle, None) => say::too_slow(seconds(setup.time)),
        (Verdict::Mle, None) => say::too_much_memory(setup.memory),
        (Verdict::Ole, None) => say::too_much_output(setup.output),
        (Verdict::Re, None) => say::hidden_crash(),
        (Verdict::Pe, None) => say::spacing_differs(),
        (Verdict::Wa, None) => say::hidden_wrong(),
    })
}

fn of_cause(cause: &Cause) -> Option<Text> {
    Some(match cause {
        Cause::Empty => say::empty_output(),
        Cause::Short => say::hidden_short(),
        Cause::Long => say::hidden_long(),
        Cause::MissingLine => say::hidden_missing_line(),
        Cause::ExtraLine => say::hidden_extra_line(),
        Cause::MissingNumber => say::hidden_missing_number(),
        Cause::ExtraNumber => say::hidden_extra_number(),
        Cause::Prompt => say::hidden_prompt(),
        Cause::AnswerInPrompt => say::missing_newline(),
        Cause::Accents => say::hidden_accents(),
        Cause::LetterCase => say::hidden_letter_case(),
        Cause::OutputEncoding => say::hidden_encoding(),
        Cause::Comma => say::hidden_comma(),
        Cause::Rounding => say::hidden_rounding(),
        Cause::Crlf => say::carriage_returns(),
        Cause::BlankLines => say::blank_lines_differ(),
        Cause::ExtraBlankLine => say::extra_last_blank_line(),
        Cause::LastBlankLine => say::missing_last_blank_line(),
        Cause::Newline => say::missing_newline(),
        Cause::Trailing => say::hidden_trailing(),
        Cause::Spacing => say::spacing_differs(),
        Cause::Flush => say::missing_flush(),
        Cause::WrongStatus | Cause::Exited(_) => say::hidden_exit_status(),
        Cause::NoOutputFile => say::hidden_no_output_file(),
        Cause::MemoryCheck => say::hidden_memory_fault(),
        Cause::Checker => say::hidden_checker(),
        Cause::PartlyRight => say::hidden_partly_right(),
        Cause::WallLimit => say::hidden_waiting(),
        Cause::Signal(SIGABRT) => say::it_ended(say::aborted()),
        Cause::Signal(SIGFPE) => say::it_ended(say::arithmetic_fault()),
        Cause::Signal(SIGSEGV) => {
            say::it_ended(say::segmentation_fault()).then(say::segmentation_hint())
        }
        Cause::Exception(kind) => exception(kind),
        _ => return None,
    })
}

fn exception(kind: &str) -> Text {
    let kind = kind.rsplit('.').next().unwrap_or(kind);
    match EXCEPTIONS
        .iter()
        .find(|(names, _)| names.split(' ').any(|name| name == kind))
    {
        Some((_, meaning)) => say::exception(kind).then(meaning()),
        None => say::hidden_exception(),
    }
}
