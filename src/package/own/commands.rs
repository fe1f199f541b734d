//! A line of `generate`: its words, its ranges, and the names of the cases that it makes.

use std::path::Path;

use crate::base::files::stem_of;
use crate::base::{Result, clip, say};

/// The most cases that one problem may generate.
pub const MOST_GENERATED: usize = 10_000;

/// A case's name spells out at most this many bytes of its command.
const LONGEST_NAME: usize = 60;

/// A generator, with the arguments of each case that it is asked for.
pub struct Command {
    pub generator: String,
    pub argument_lists: Vec<Vec<String>>,
}

/// Splits a line as a shell would. Each range multiplies the cases, and the last varies fastest.
pub fn parse(line: &str) -> Result<Command> {
    let words = shlex::split(line).ok_or_else(say::unclosed_quote)?;
    let (generator, arguments) = words.split_first().ok_or_else(say::empty_command)?;
    let mut argument_lists = vec![Vec::new()];
    for argument in arguments {
        if ["|", ">", ">>", "<", "&&", ";"].contains(&argument.as_str()) {
            return Err(say::no_shell_in_command(argument));
        }
        // Spaces have split a range such as `{1 .. 3}` into several words.
        if argument.starts_with("..") && argument.ends_with(['.', '}']) && line.contains('{') {
            return Err(say::bad_range(clip(line, 60)));
        }
        argument_lists = product(&argument_lists, &expand(argument)?, |list, word| {
            [&list[..], std::slice::from_ref(word)].concat()
        })?;
    }
    Ok(Command {
        generator: generator.clone(),
        argument_lists,
    })
}

fn product<T>(firsts: &[T], seconds: &[String], join: impl Fn(&T, &String) -> T) -> Result<Vec<T>> {
    if firsts.len() * seconds.len() > MOST_GENERATED {
        return Err(say::too_many_generated(MOST_GENERATED));
    }
    let pairs = firsts
        .iter()
        .flat_map(|first| seconds.iter().map(move |second| (first, second)));
    Ok(pairs.map(|(first, second)| join(first, second)).collect())
}

/// The words that one stands for. Braces with no `..` between them are plain text.
fn expand(word: &str) -> Result<Vec<String>> {
    let mut pieces = word.split('{');
    let mut words = vec![pieces.next().unwrap_or_default().to_owned()];
    for piece in pieces {
        let (inside, after) = piece.split_once('}').unwrap_or((piece, ""));
        let (values, after) = if !inside.contains("..") {
            (vec!["{".to_owned()], piece)
        } else if piece.contains('}') {
            (range(inside)?, after)
        } else {
            return Err(say::bad_range(clip(word, 60)));
        };
        words = product(&words, &values, |start, value| {
            format!("{start}{value}{after}")
        })?;
    }
    Ok(words)
}

/// The numbers of `first..last` or `first..last..step`, with leading zeros kept, as in Bash.
fn range(text: &str) -> Result<Vec<String>> {
    let malformed = || say::bad_range(format!("{{{}}}", clip(text, 60)));
    let parts: Vec<_> = text.split("..").collect();
    let numbers: Option<Vec<i64>> = parts.iter().map(|part| part.parse().ok()).collect();
    let (first, last, step) = match numbers.as_deref() {
        Some(&[first, last]) => (first, last, 1),
        Some(&[first, last, step]) if step != 0 => (first, last, step.unsigned_abs()),
        _ => return Err(malformed()),
    };
    let steps = first.abs_diff(last) / step;
    if steps >= MOST_GENERATED as u64 {
        return Err(say::too_many_generated(MOST_GENERATED));
    }
    let is_padded = |end: &&str| end.len() > 1 && end.starts_with('0');
    let ends = &parts[..2];
    let width = if ends.iter().any(is_padded) {
        ends[0].len().max(ends[1].len())
    } else {
        0
    };
    let stride = i128::from(step) * if last < first { -1 } else { 1 };
    let values = (0..=steps).map(|count| i128::from(first) + stride * i128::from(count));
    Ok(values.map(|value| format!("{value:0width$}")).collect())
}

/// The name of a command's case within its group, such as `gen-100-1`. It depends on the command
/// alone, so that a line added to the list renames no other case.
pub fn case_name(generator: &str, arguments: &[String]) -> String {
    let words = [&[stem_of(Path::new(generator))], arguments].concat();
    let is_plain = |word: &String| !word.is_empty() && word.chars().all(is_name_character);
    let name = words.join("-");
    if words.iter().all(is_plain) && name.len() <= LONGEST_NAME {
        name
    } else {
        marked_case_name(generator, arguments)
    }
}

/// The same with a mark of the whole command, for where the name alone could be another's too.
pub fn marked_case_name(generator: &str, arguments: &[String]) -> String {
    let spelling = format!("{} {}", stem_of(Path::new(generator)), arguments.join(" "));
    let spelling = crate::base::unaccented(&spelling).to_lowercase();
    let pieces = spelling.split(|c| !is_name_character(c));
    let mut name = Vec::from_iter(pieces.filter(|piece| !piece.is_empty())).join("-");
    name.truncate(LONGEST_NAME);
    let hash = blake3::hash(format!("{generator}\0{}", arguments.join("\0")).as_bytes());
    let marked = format!("{}-{}", name.trim_end_matches('-'), &hash.to_hex()[..8]);
    marked.trim_start_matches('-').to_owned()
}

/// Capitals are left out because some file systems take `A` and `a` for one name.
fn is_name_character(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cases(line: &str) -> Vec<String> {
        let lists = parse(line).unwrap().argument_lists;
        lists.iter().map(|list| list.join(" ")).collect()
    }

    #[test]
    fn ranges_expand_as_in_bash_with_a_case_for_each() {
        assert_eq!(cases("g"), [""]);
        assert_eq!(cases("g 100 {1..3}"), ["100 1", "100 2", "100 3"]);
        assert_eq!(cases("g {1..2} {8..7}"), ["1 8", "1 7", "2 8", "2 7"]);
        assert_eq!(cases("g n={-1..4..2}k"), ["n=-1k", "n=1k", "n=3k"]);
        assert_eq!(cases("g {09..10}"), ["09", "10"]);
        assert_eq!(cases("g {x} 1..2 {"), ["{x} 1..2 {"]);
        assert_eq!(parse("g 'a b'").unwrap().argument_lists, [["a b"]]);
    }

    #[test]
    fn a_line_that_could_only_be_guessed_at_is_refused() {
        for (line, expected) in [
            ("", "empty"),
            ("g 'a", "quote"),
            ("g {1...3}", "not a range"),
            ("g {a..c}", "not a range"),
            ("g {1..}", "not a range"),
            ("g {1..3", "not a range"),
            ("g {1 .. 3}", "not a range"),
            ("g {1..3..0}", "not a range"),
            ("g 1 > 1.in", "no shell"),
            ("g {-9223372036854775808..9223372036854775807}", "10000"),
            ("g {1..101} {1..100}", "10000"),
        ] {
            let error = parse(line).err().map(|error| error.to_string());
            assert!(error.is_some_and(|text| text.contains(expected)), "{line}");
        }
    }

    #[test]
    fn different_commands_get_different_names() {
        let name = |line: &str| {
            let command = parse(line).unwrap();
            case_name(&command.generator, &command.argument_lists[0])
        };
        assert_eq!(name("tools/gen.py 100 1"), "gen-100-1");
        let long = "9".repeat(300);
        let lines = [
            "g 1 5", "g 1.5", "g 1 -5", "g '1 5'", "g A", "g a", "g ''", "g", "g ../x",
        ];
        let mut names = lines.map(name).to_vec();
        names.extend([name(&format!("g {long} 1")), name(&format!("g {long} 2"))]);
        for (position, name) in names.iter().enumerate() {
            assert!(!names[..position].contains(name), "{name}");
            assert!(name.len() < 80 && !name.contains(['/', '.', ' ']), "{name}");
        }
    }
}
