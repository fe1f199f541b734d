//! The words that count when numbers are compared: those in which a problem's answers differ.
//!
//! Answers with numbers and answers without are told apart by their numbers, so each kind has its own
//! words. Letter case and accents never count.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;

use super::fold::folded;
use super::numbers::numbers;
use super::place::Pair;
use super::scan::tokens;
use crate::base::blob::Blob;
use crate::base::decode::with_windows_1252;
use crate::base::model::{Comparison, Folding, Mode, Package};

/// How words are told apart.
pub const FOLDING: Comparison = Comparison {
    folding: Folding::Unicode,
    ignores_accents: true,
    ..Comparison::new(Mode::Tokens)
};

/// These say what a word would, as in `3 < 5`.
const SIGNS: [char; 3] = ['<', '=', '>'];
/// So do these after one or two letters, as in the grade `A+` and the blood type `AB-`.
const SUFFIXES: [char; 2] = ['+', '-'];

#[derive(Clone, Debug, Default, Hash)]
pub struct Wording {
    pub beside_numbers: BTreeSet<String>,
    pub without_numbers: BTreeSet<String>,
}

/// The words of a text, each with how many numbers come before it.
struct Words {
    list: Vec<(String, usize)>,
    numbers: usize,
}

impl Words {
    fn of(text: &[u8]) -> Self {
        let mut words = Self {
            list: Vec::new(),
            numbers: 0,
        };
        let mut start = 0;
        for number in numbers(text) {
            words.add(&text[start..number.range().start]);
            start = number.range().end;
            words.numbers += 1;
        }
        words.add(&text[start..]);
        words
    }

    fn add(&mut self, between_numbers: &[u8]) {
        if between_numbers.trim_ascii().is_empty() {
            return;
        }
        let text = folded(with_windows_1252(between_numbers).as_bytes(), FOLDING);
        for piece in String::from_utf8_lossy(&text).split_inclusive(|c: char| !c.is_alphabetic()) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphabetic());
            let is_short = matches!(word.len(), 1 | 2);
            let sign = Some(&piece[word.len()..])
                .filter(|rest| rest.starts_with(SIGNS) || (is_short && rest.starts_with(SUFFIXES)));
            let found = [word]
                .into_iter()
                .chain(sign)
                .filter(|word| !word.is_empty());
            self.list
                .extend(found.map(|word| (word.to_owned(), self.numbers)));
        }
    }
}

/// How often a word is in one answer, and a digest of its places among the numbers.
#[derive(Clone, Copy, Default, PartialEq)]
struct Use {
    count: usize,
    places: u64,
}

/// The uses of each word in the answers of one kind.
#[derive(Default)]
struct Survey {
    /// How many answers have each count of numbers.
    answers: HashMap<usize, usize>,
    /// By word and count of numbers: its first use, and how many answers use it just so.
    uses: HashMap<String, HashMap<usize, (Use, usize)>>,
}

impl Survey {
    fn add(&mut self, words: Words) {
        *self.answers.entry(words.numbers).or_default() += 1;
        let mut own = HashMap::<_, Use>::new();
        for (word, place) in words.list {
            let known = own.entry(word).or_default();
            let mut hasher = DefaultHasher::new();
            (known.places, place).hash(&mut hasher);
            (known.count, known.places) = (known.count + 1, hasher.finish());
        }
        for (word, used) in own {
            let by_length = self.uses.entry(word).or_default();
            let (first, alike) = by_length.entry(words.numbers).or_insert((used, 0));
            *alike += usize::from(*first == used);
        }
    }

    fn varying_words(&self) -> BTreeSet<String> {
        let varying = self.uses.iter().filter(|(_, uses)| !self.is_fixed(uses));
        varying.map(|(word, _)| word.clone()).collect()
    }

    /// A fixed word is in the same places in all answers of one length, and in longer ones comes as
    /// often or at a steady rate, as the `Caso` of each line does.
    fn is_fixed(&self, uses: &HashMap<usize, (Use, usize)>) -> bool {
        // The `e` of `1 e 2` is missing only from the shortest answer, which takes a third to show.
        let may_lack = usize::from(self.answers.len() > 2);
        if uses.len() + may_lack < self.answers.len()
            || uses
                .iter()
                .any(|(length, (_, alike))| *alike < self.answers[length])
        {
            return false;
        }
        let count = |length| uses.get(length).map_or(0, |(used, _)| used.count as i64);
        let mut points = Vec::from_iter(self.answers.keys().map(|n| (*n as i64, count(n))));
        points.sort_unstable();
        let (first, last) = (points[0], points[points.len() - 1]);
        let (run, rise) = (last.0 - first.0, last.1 - first.1);
        rise >= 0
            && (points.iter()).all(|(n, count)| (count - first.1) * run == (n - first.0) * rise)
    }
}

impl Wording {
    /// It is empty unless the problem compares numbers. An answer that cannot be read is reported
    /// where its case is judged.
    pub fn of_problem(package: &Package) -> io::Result<Self> {
        if let Some([beside_numbers, without_numbers]) = package.terms.counting_words.clone() {
            return Ok(Self {
                beside_numbers,
                without_numbers,
            });
        }
        let by_numbers = package.terms.comparison.mode == Mode::Numbers;
        let cases = package.cases.iter().filter(|_| by_numbers);
        Self::of(cases.flat_map(|case| &case.answer).flat_map(Blob::open))
    }

    pub fn of(answers: impl Iterator<Item = Blob>) -> io::Result<Self> {
        let (mut beside_numbers, mut without_numbers) = (Survey::default(), Survey::default());
        for answer in answers {
            let words = Words::of(&answer.clean()?.to_vec()?);
            match words.numbers {
                0 => without_numbers.add(words),
                _ => beside_numbers.add(words),
            }
        }
        Ok(Self {
            beside_numbers: beside_numbers.varying_words(),
            without_numbers: without_numbers.varying_words(),
        })
    }

    /// Its two lists, with only the words that these answers have, so that they tell of no other.
    pub fn as_shown_by(&self, answers: impl Iterator<Item = Blob>) -> io::Result<[Vec<&str>; 2]> {
        let mut shown = BTreeSet::new();
        for answer in answers {
            let words = Words::of(&answer.clean()?.to_vec()?);
            shown.extend(words.list.into_iter().map(|(word, _)| word));
        }
        Ok([&self.beside_numbers, &self.without_numbers].map(|words| {
            let mut list = Vec::from_iter(words.iter().map(String::as_str));
            list.retain(|word| shown.contains(*word));
            // That there are others matters, so a sign that is no word stands for them.
            list.extend((list.len() < words.len()).then_some("…"));
            list
        }))
    }

    /// The first words that count and differ, in texts whose numbers agree. A text that has run out of
    /// such words has `None`.
    pub(super) fn first_difference(
        &self,
        texts: Pair<&Blob>,
    ) -> io::Result<Option<Pair<Option<String>>>> {
        if self.beside_numbers.is_empty() && super::numbers::has_number(texts.expected)? {
            return Ok(None);
        }
        let texts = texts.try_map(Blob::to_vec)?;
        let words = texts.as_ref().map(|text| Words::of(text));
        let own = Vec::from_iter(words.expected.list.iter().map(|(word, _)| word));
        let mut counting = BTreeSet::from_iter(match words.expected.numbers {
            0 => &self.without_numbers,
            _ => &self.beside_numbers,
        });
        // No answer is met by printing nothing. Where others show what varies, its last word will do.
        if words.expected.numbers == 0 && !own.iter().any(|word| counting.contains(word)) {
            let skipped = if counting.is_empty() {
                0
            } else {
                own.len().saturating_sub(1)
            };
            counting.extend(&own[skipped..]);
        }
        let is_drawing = words.expected.numbers == 0
            && own.is_empty()
            && tokens(&texts.expected).next().is_some();
        let lists = (texts.as_ref().zip(words.as_ref())).map(|(text, words)| {
            if is_drawing {
                return Vec::from_iter(
                    tokens(text).map(|it| String::from_utf8_lossy(it).into_owned()),
                );
            }
            let words = words.list.iter().map(|(word, _)| word);
            words
                .filter(|word| counting.contains(word))
                .cloned()
                .collect()
        });
        let length = lists.expected.len().max(lists.got.len());
        let mut pairs = (0..length).map(|at| lists.as_ref().map(|list| list.get(at).cloned()));
        Ok(pairs.find(|pair| pair.expected != pair.got))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row has a problem's answers, and outputs that pass and fail for the first of them.
    #[test]
    fn only_the_words_that_vary_between_answers_count() {
        for (answers, passing, failing) in [
            (
                "Media: 7.5 Aprovado|Media: 3 Reprovado",
                "A média é 7.5, APROVADO!",
                "7.5|7.5 Reprovado|7.5 Aprovado Reprovado",
            ),
            ("PAR|PAR", "O número é par.", "|IMPAR"),
            (
                "O numero e PAR|O numero e IMPAR",
                "par",
                "|O numero e IMPAR",
            ),
            ("e primo|nao e primo", "Primo", "|Não é primo"),
            ("Media: 7.5|Nota invalida", "Nota final 7.5", "-"),
            ("Nota invalida|Media: 7.5", "nota INVÁLIDA!", "|media"),
            (
                "1 Sim\n2 Nao|1 Nao\n2 Sim",
                "#1: sim, #2: não",
                "1 Nao 2 Sim|1 2",
            ),
            ("Caso 1: 5|Caso 1: 5\nCaso 2: 6|Caso 1: 7", "1 5", "-"),
            ("1 e 2|1|1 e 2 e 3", "1, 2", "-"),
            ("Conceito A+|Conceito A|Conceito A-", "Nota - a+", "A|A-"),
            ("3 < 5|5 > 3", "3<5", "3 > 5"),
            ("* *\n*|*", "* * *", "|*"),
            ("|ALERTA", "tudo bem", "Alerta"),
        ] {
            let blob = |text: &str| Blob::from(Vec::from(text));
            let wording = Wording::of(answers.split('|').map(blob)).unwrap();
            let answer = blob(answers.split('|').next().unwrap());
            let differs = |output| {
                wording
                    .first_difference(Pair::new(&answer, &blob(output)))
                    .unwrap()
            };
            assert_eq!(differs(passing), None, "{answers}");
            for output in failing.split('|').filter(|output| *output != "-") {
                assert!(differs(output).is_some(), "{output:?} for {answers}");
            }
        }
    }
}
