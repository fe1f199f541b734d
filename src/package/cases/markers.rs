//! The words and letters by which a name says "input" or "answer".

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Input,
    Answer,
}

/// How a word must stand among letters to count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Anywhere,
    Alone,
}

/// Each word for an input, with its usual word for the answer. Of two that start at one place, the
/// longer counts.
const PARTNERS: [(&str, &str, Standing); 9] = [
    ("input", "output", Standing::Anywhere),
    ("in", "out", Standing::Anywhere),
    ("entrada", "saida", Standing::Anywhere),
    ("entrada", "saída", Standing::Anywhere),
    ("inp", "ans", Standing::Alone),
    ("inp", "sol", Standing::Alone),
    ("inp", "res", Standing::Alone),
    ("i", "o", Standing::Alone),
    ("e", "s", Standing::Alone),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Marker {
    pub side: Side,
    /// Its row in [`PARTNERS`].
    row: u8,
    pub is_capital: bool,
}

impl Marker {
    /// The marker that a name has without spelling it, as a file in `in/` has.
    pub fn implied(side: Side) -> Self {
        Self {
            side,
            row: 1,
            is_capital: false,
        }
    }

    pub fn word(self) -> &'static str {
        let (input, answer, _) = PARTNERS[usize::from(self.row)];
        match self.side {
            Side::Input => input,
            Side::Answer => answer,
        }
    }

    pub fn is_letter(self) -> bool {
        self.word().len() == 1
    }

    /// Its usual word for the answer, with a capital if it has one.
    pub fn partner(self) -> Vec<u8> {
        let mut word = Vec::from(PARTNERS[usize::from(self.row)].1);
        if self.is_capital {
            word[0].make_ascii_uppercase();
        }
        word
    }

    pub fn is_partner_of(self, answer: Self) -> bool {
        PARTNERS[usize::from(answer.row)].0 == self.word()
    }

    /// Any word for an input goes with any for an answer, and a letter only with its partner.
    pub fn goes_with(self, answer: Self) -> bool {
        (self.side, answer.side) == (Side::Input, Side::Answer)
            && (self.is_partner_of(answer) || !(self.is_letter() || answer.is_letter()))
    }
}

/// The markers in the name of one file or folder, each with its place.
pub fn markers_in(name: &[u8]) -> impl Iterator<Item = (Range<usize>, Marker)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        while start < name.len() {
            if let Some((place, marker)) = marker_at(name, start) {
                start = place.end;
                return Some((place, marker));
            }
            start += 1;
        }
        None
    })
}

fn marker_at(name: &[u8], start: usize) -> Option<(Range<usize>, Marker)> {
    if !name.get(start)?.is_ascii_alphabetic() {
        return None;
    }
    let mut best: Option<(Range<usize>, Marker)> = None;
    for (row, (input, answer, standing)) in (0..).zip(PARTNERS) {
        for (side, word) in [(Side::Input, input), (Side::Answer, answer)] {
            let place = start..start + word.len();
            let is_there = (name.get(place.clone()))
                .is_some_and(|found| found.eq_ignore_ascii_case(word.as_bytes()));
            if is_there
                && (standing == Standing::Anywhere || stands_alone(name, &place))
                && best.as_ref().is_none_or(|(other, _)| other.end < place.end)
            {
                let is_capital = name[start].is_ascii_uppercase();
                let marker = Marker {
                    side,
                    row,
                    is_capital,
                };
                best = Some((place, marker));
            }
        }
    }
    best
}

/// Whether no letter of the same word touches a part of a name. A capital starts a new word.
pub fn stands_alone(name: &[u8], place: &Range<usize>) -> bool {
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let is_break = |at: usize| match name.get(at.wrapping_sub(1)..=at) {
        Some(&[before, after]) if is_letter(before) && is_letter(after) => {
            before.is_ascii_lowercase() && after.is_ascii_uppercase()
        }
        _ => true,
    };
    is_break(place.start) && is_break(place.end)
}
