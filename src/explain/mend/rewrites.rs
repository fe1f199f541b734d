//! Edits that span several pieces of a statement, as patterns over those pieces.
//!
//! In a pattern, `$a` is an operand such as `v[i].x`, `$A` is any run of pieces whose brackets pair
//! up, `$n` is a name, `$s` is a literal and `$1` is a number or a literal. `<>` is a comparison of order, which the
//! replacement has as `$<` and, for a second, `$>`. `^` and `$` are the ends of the statement.

use std::ops::Range;

use super::Candidates;
use super::edit::{Change, Kind};
use crate::source::outline::Dialect::{C, Cpp, Java, JavaScript, Python};
use crate::source::outline::{Dialect, Outline, PieceKind, Statement};

const ALL: &[Dialect] = &[C, Cpp, Java, JavaScript, Python];
const BRACES: &[Dialect] = &[C, Cpp, Java, JavaScript];
const C_LIKE: &[Dialect] = &[C, Cpp];
/// These take a number for a condition, and a condition for a number.
const LOOSE: &[Dialect] = &[C, Cpp, JavaScript];
/// A longer statement is not searched, since a run may start and end anywhere in it.
const MOST_PIECES: usize = 100;

#[rustfmt::skip]
const REWRITES: &[(&[Dialect], Kind, &str, &str)] = &[
    (C_LIKE, Kind::Idiom, "^ fgets ( $A ) ;", r#"scanf(" "); fgets($A);"#),
    (C_LIKE, Kind::Idiom, "^ gets ( $a ) ;", r#"scanf(" "); gets($a);"#),
    (C_LIKE, Kind::Idiom, "= getchar ( )", r#"= (scanf(" "), getchar())"#),
    (C_LIKE, Kind::Idiom, "^ fgets ( $a , $B ) ;", r#"fgets($a, $B); $a[strcspn($a, "\n")] = 0;"#),
    (C_LIKE, Kind::Idiom, "while ( scanf ( $A ) )", "while (scanf($A) > 0)"),
    (&[C], Kind::Type, "abs (", "fabs("),
    (&[Cpp], Kind::Idiom, "getline ( $a ,", "getline($a >> std::ws,"),
    (&[Cpp], Kind::Type, "^ $a >> $b ;", "std::getline($a >> std::ws, $b);"),
    (&[Java], Kind::Idiom, "^ $a . close ( ) ;", ""),
    (&[Java], Kind::Idiom, ". nextLine ( )", r#".skip("\\R?").nextLine()"#),
    (&[Java], Kind::Type, ". next ( )", r#".skip("\\R?").nextLine()"#),
    (&[Java], Kind::Idiom, r#". split ( "_" )"#, r#".trim().split("\\s+")"#),
    (&[Java], Kind::Idiom, "$a == $s", "$a.equals($s)"),
    (&[Java], Kind::Idiom, "$a != $s", "!$a.equals($s)"),
    (&[Java], Kind::Type, "$a == $b", "$a.equals($b)"),
    (&[Java], Kind::Type, "$a * $b", "(long) $a * $b"),
    (&[Java], Kind::Type, "= $a + $b", "= (long) $a + $b"),
    (&[Java, JavaScript], Kind::Idiom, "$s + $a + $b )", "$s + ($a + $b))"),
    (&[JavaScript], Kind::Idiom, "readFileSync ( $s", "readFileSync(0"),
    (&[JavaScript], Kind::Idiom, ". map ( parseInt )", ".map(Number)"),
    (&[JavaScript], Kind::Idiom, ". sort ( )", ".sort((a, b) => a - b)"),
    (&[JavaScript], Kind::Type, r#". split ( "\n" )"#, r#".trim().split("\n")"#),
    (&[JavaScript], Kind::Type, ". split ( $A ) $", ".split($A).map(Number)"),
    (&[JavaScript], Kind::Type, "parseInt", "parseFloat"),
    (&[JavaScript], Kind::Type, "$a / $b", "Math.floor($a / $b)"),
    (&[JavaScript, Python], Kind::Idiom, "^ $n $", "$n()"),
    (&[JavaScript, Python], Kind::Idiom, "^ $a . $n $", "$a.$n()"),
    (&[Python], Kind::Idiom, "__name__ == $s", r#"__name__ == "__main__""#),
    (&[Python], Kind::Idiom, r#". split ( "_" )"#, ".split()"),
    (&[Python], Kind::Type, ", input ( ) )", ", input().split())"),
    (&[Python], Kind::Type, "in input ( )", "in input().split()"),
    (&[Python], Kind::Type, ", $a = input ( ) $", ", $a = input().split()"),
    (&[Python], Kind::Type, "= input ( $A ) $", "= int(input($A))"),
    (&[Python], Kind::Type, "= input ( $A ) $", "= float(input($A))"),
    (&[Python], Kind::Type, "= $a . split ( $A ) $", "= list(map(int, $a.split($A)))"),
    (&[Python], Kind::Type, "= $a . split ( $A ) $", "= list(map(float, $a.split($A)))"),
    (&[Python], Kind::Idiom, "= $a . sort ( $A )", "= sorted($a, $A)"),
    (&[Python], Kind::Idiom, "return $a . sort ( $A )", "return sorted($a, $A)"),
    (&[Python], Kind::Idiom, "^ $a = $b . append ( $A )", "$b.append($A)"),
    (&[Python], Kind::Type, "^ print ( $A ) $", "return $A"),
    (&[Python], Kind::Type, "is", "=="),
    (&[Python], Kind::Operator, "in $a : $", "in $a[:]:"),
    (&[Python], Kind::Idiom, "$a == $1 or $2", "$a == $1 or $a == $2"),
    (LOOSE, Kind::Idiom, "$a == $1 || $2", "$a == $1 || $a == $2"),
    (&[JavaScript], Kind::Idiom, "$a === $1 || $2", "$a === $1 || $a === $2"),
    (LOOSE, Kind::Idiom, "( $a <> $b <> $c", "($a $< $b && $b $> $c"),
    (LOOSE, Kind::Idiom, "&& $a <> $b <> $c", "&& $a $< $b && $b $> $c"),
    (LOOSE, Kind::Idiom, "$a & $b ==", "($a & $b) =="),
    (LOOSE, Kind::Idiom, "$a & $b !=", "($a & $b) !="),
    (&[C, Cpp, Java], Kind::Idiom, "$a ^ 2", "($a * $a)"),
    (BRACES, Kind::Type, "% 2 == 1", "% 2 != 0"),
    (&[JavaScript], Kind::Type, "% 2 === 1", "% 2 !== 0"),
    (BRACES, Kind::Type, "$a % $b", "($a % $b + $b) % $b"),
    (ALL, Kind::Type, "$a + $b /", "($a + $b) /"),
    (ALL, Kind::Type, "$a - $b /", "($a - $b) /"),
    (ALL, Kind::Type, "$a + $b + $c /", "($a + $b + $c) /"),
    (ALL, Kind::Type, "$a * $b + $c * $d /", "($a * $b + $c * $d) /"),
    (ALL, Kind::Type, "/ $a * $b", "/ ($a * $b)"),
    (BRACES, Kind::Place, "^ $a = $b ;", "$b = $a;"),
    (ALL, Kind::Place, "( $a , $b )", "($b, $a)"),
    (ALL, Kind::Place, "[ $a ] [ $b ]", "[$b][$a]"),
    (ALL, Kind::Place, "$a - $b", "$b - $a"),
    (C_LIKE, Kind::Place, "& $a , & $b", "&$b, &$a"),
    (&[C, Cpp], Kind::Constant, "^ float $a = $B ;", "float $a = fabs($B);"),
    (&[C, Cpp], Kind::Constant, "^ $a = $b * $C ;", "$a = fabs($b * $C);"),
    (BRACES, Kind::Removal, "&& $A )", ")"),
    (BRACES, Kind::Removal, "&& $A ;", ";"),
    (BRACES, Kind::Removal, "|| $A )", ")"),
    (&[Python], Kind::Removal, "and $A : $", ":"),
    (&[Python], Kind::Removal, "or $A : $", ":"),
];

/// The pieces that each `$` name of a pattern stands for.
type Captures = Vec<(&'static str, Range<usize>)>;

struct Matcher<'a> {
    outline: &'a Outline<'a>,
    head: Range<usize>,
}

impl Candidates<'_> {
    /// Each match by itself, and then all those of one pattern together.
    pub(super) fn add_rewrites(&mut self, statements: &[&Statement]) {
        let outline = self.outline;
        for (_, kind, pattern, replacement) in REWRITES
            .iter()
            .filter(|row| row.0.contains(&outline.dialect))
        {
            let pattern = Vec::from_iter(pattern.split(' '));
            let mut changes = Vec::new();
            for statement in statements.iter().filter(|it| it.head.len() <= MOST_PIECES) {
                let matcher = Matcher {
                    outline,
                    head: statement.head.clone(),
                };
                changes.extend(
                    statement
                        .head
                        .clone()
                        .filter_map(|at| matcher.change(at, &pattern, replacement)),
                );
            }
            for change in &changes {
                self.add(*kind, vec![change.clone()]);
            }
            if *kind <= Kind::Type {
                self.add(*kind, changes);
            }
        }
    }
}

impl Matcher<'_> {
    fn change(&self, start: usize, pattern: &[&'static str], replacement: &str) -> Option<Change> {
        let outline = self.outline;
        if pattern[0].starts_with('$')
            && [".", "->", "::"].contains(&outline.word(start.wrapping_sub(1)))
        {
            return None;
        }
        let mut captures = Captures::new();
        let end = self.end_of(pattern, start, &mut captures)?;
        let mut parts = replacement.split('$');
        let mut text = parts.next()?.to_owned();
        for part in parts {
            let (name, rest) = part.split_at(1);
            let (_, pieces) = captures.iter().find(|(known, _)| *known == name)?;
            if !pieces.is_empty() {
                text += &outline.text[outline.bytes(pieces)];
            }
            text += rest;
        }
        Some((outline.bytes(&(start..end)), text.replace(", )", ")")))
    }

    /// Where the pattern ends, if it matches from the piece `at`.
    fn end_of(
        &self,
        pattern: &[&'static str],
        at: usize,
        captures: &mut Captures,
    ) -> Option<usize> {
        let Some((first, rest)) = pattern.split_first() else {
            return Some(at);
        };
        let word = if at < self.head.end {
            self.outline.word(at)
        } else {
            ""
        };
        let is = |kind| !word.is_empty() && self.outline.is(at, kind);
        let next_if = |matches: bool| Vec::from_iter(matches.then_some(at + 1));
        let (name, ends) = match first.as_bytes() {
            b"^" if pattern.len() > 1 && at == self.head.start => ("", vec![at]),
            b"$" => (
                "",
                Vec::from_iter(
                    (word.is_empty() || (word == ";" && at + 1 == self.head.end)).then_some(at),
                ),
            ),
            b"<>" => (
                if captures.iter().any(|(name, _)| *name == "<") {
                    ">"
                } else {
                    "<"
                },
                next_if(["<", "<=", ">", ">="].contains(&word)),
            ),
            b"$n" => (
                "n",
                next_if(is(PieceKind::Word) && !self.operand_ends(at).is_empty()),
            ),
            b"$s" => ("s", next_if(is(PieceKind::Literal))),
            [b'$', b'0'..=b'9'] => (
                &first[1..],
                next_if(is(PieceKind::Literal) || is(PieceKind::Number)),
            ),
            [b'$', b'a'..=b'z'] => (&first[1..], self.operand_ends(at)),
            [b'$', _] => (&first[1..], self.run_ends(at)),
            // An underscore stands for a space, and either kind of quote will do.
            [b'"', ..] => (
                "",
                next_if(word.replace('\'', "\"") == first.replace('_', " ")),
            ),
            _ => ("", next_if(word == *first)),
        };
        ends.into_iter().find_map(|end| {
            captures.push((name, at..end));
            let found = self.end_of(rest, end, captures);
            if found.is_none() {
                captures.pop();
            }
            found
        })
    }

    /// Where an operand that starts at a piece may end, the longest first.
    fn operand_ends(&self, at: usize) -> Vec<usize> {
        let outline = self.outline;
        let is_keyword = |word| {
            [
                "if", "else", "while", "for", "return", "break", "continue", "switch",
            ]
            .contains(&word)
                || outline.dialect == Python
                    && ["elif", "and", "or", "not", "in", "pass"].contains(&word)
        };
        let before = outline.word(at.wrapping_sub(1));
        let is_call = at > self.head.start
            && (outline.is(at - 1, PieceKind::Word) && !is_keyword(before)
                || [")", "]"].contains(&before));
        let mut end = match outline.word(at) {
            _ if at >= self.head.end => return Vec::new(),
            "(" if !is_call => outline.pieces[at].partner + 1,
            word if !outline.is(at, PieceKind::Sign) && !is_keyword(word) => at + 1,
            _ => return Vec::new(),
        };
        let mut ends = Vec::new();
        while end <= self.head.end {
            let next = if end < self.head.end {
                outline.word(end)
            } else {
                ""
            };
            // A name is not parted from its arguments or its index.
            if !["(", "["].contains(&next) {
                ends.insert(0, end);
            }
            end = match next {
                "(" | "[" => outline.pieces[end].partner + 1,
                "." | "->" | "::" => end + 2,
                _ => break,
            };
        }
        ends
    }

    /// Where a run that starts at a piece may end, the shortest first.
    fn run_ends(&self, at: usize) -> Vec<usize> {
        let step = |end: &usize| {
            let piece = self
                .outline
                .pieces
                .get(*end)
                .filter(|_| *end < self.head.end)?;
            (piece.partner >= *end && piece.text != ";").then_some(piece.partner + 1)
        };
        std::iter::successors(Some(at), step).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain::mend::{WrongLine, candidates};
    use crate::explain::trace::Traced;
    use crate::source::language::Languages;

    #[test]
    fn a_pattern_takes_whole_operands() {
        let languages = Languages::with("").unwrap();
        let text = "x = v[i].a + f(b, 2) / 2\n";
        let outline = Outline::of(text, languages.named("python").unwrap()).unwrap();
        let edits = candidates(&outline, &Traced::default(), &WrongLine::default(), &|_| {
            false
        });
        let lines = Vec::from_iter(edits.iter().map(|edit| edit.lines(text).remove(0).text));
        assert!(lines.contains(&"x = (v[i].a + f(b, 2)) / 2".into()));
        assert!(lines.contains(&"x = v[i].a + f(2, b) / 2".into()));
        assert!(!lines.iter().any(|line| line.contains("v[i].(a")));
    }
}
