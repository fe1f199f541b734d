//! The game itself.

use std::io::{self, BufRead, Read, Write};
use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::position::{Position, Square};
use crate::base::model::{InputError, SolveError};
use crate::base::{Locale, Text, decode, say};
use crate::problems::velha::board::Mark;

/// How many bytes of a line are kept. A longer line is never a move.
const LONGEST_LINE: u64 = 4096;

/// Plays one game as `X`. The same seed and the same moves give the same game.
pub fn play(
    input: &mut dyn BufRead,
    output: &mut dyn Write,
    locale: Locale,
    seed: Option<u64>,
) -> Result<(), SolveError> {
    let mut random = ChaCha8Rng::seed_from_u64(seed.unwrap_or_else(rand::random));
    let mut position = Position::opening();
    let prompt = |output: &mut dyn Write| {
        output
            .write_all(say::game_prompt().get(locale).as_bytes())
            .and_then(|()| output.flush())
    };
    write!(output, "{position}")?;
    prompt(output)?;
    let mut input = decoded(input)?;
    let mut lines_read = 0;
    loop {
        lines_read += 1;
        let Some(line) = next_line(&mut input)? else {
            writeln!(output).and_then(|()| output.flush())?;
            return Err(InputError::new(lines_read, say::game_input_ended()).into());
        };
        match chosen_square(&line, position) {
            Ok(square) => position = play_round(position, square, &mut random, output)?,
            Err(refusal) => writeln!(output, "{}", refusal.get(locale))?,
        }
        if let Some(ending) = position.ending() {
            writeln!(output, "{}", ending.announcement().get(locale))?;
            return Ok(output.flush()?);
        }
        prompt(output)?;
    }
}

/// Makes the user's move and, unless that ends the game, the computer's. Draws the board after
/// each.
fn play_round(
    mut position: Position,
    square: Square,
    random: &mut ChaCha8Rng,
    output: &mut dyn Write,
) -> io::Result<Position> {
    position = position.with(square, Mark::O);
    write!(output, "{position}")?;
    if position.ending().is_none()
        && let Some(reply) = position.free().choose(random)
    {
        position = position.with(*reply, Mark::X);
        write!(output, "{position}")?;
    }
    Ok(position)
}

/// Decodes UTF-16 input. Its byte-order mark counts only before an ordinary character, because
/// those two bytes alone may be a mistyped move.
fn decoded<'a>(input: &'a mut dyn BufRead) -> io::Result<Box<dyn BufRead + 'a>> {
    match input.fill_buf()? {
        [0xFF, 0xFE, _, 0, ..] | [0xFE, 0xFF, 0, ..] => decode::unmarked(input),
        // A terminal reports the end only once, and would wait if it were asked again.
        [] => Ok(Box::new(io::empty())),
        _ => Ok(Box::new(input)),
    }
}

fn next_line(input: &mut dyn BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    let length = input.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    if length as u64 == LONGEST_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
    }
    Ok((length > 0).then_some(line))
}

fn chosen_square(line: &[u8], position: Position) -> Result<Square, Text> {
    let typed = String::from_utf8_lossy(line);
    let whole = (line.len() as u64) < LONGEST_LINE;
    match typed.trim_start_matches('\u{feff}').trim().parse::<i64>() {
        Ok(number @ 1..=9) if whole => match position.at(number as Square) {
            None => Ok(number as Square),
            Some(_) => Err(say::game_square_taken(number)),
        },
        Ok(_) if whole => Err(say::game_no_such_square()),
        Err(error) if matches!(error.kind(), PosOverflow | NegOverflow) => {
            Err(say::game_no_such_square())
        }
        _ => Err(say::game_not_a_number()),
    }
}
