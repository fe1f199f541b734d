//! A person's name, without what differs between two spellings of it.

use crate::base::unaccented;

/// People write their names with these and without.
const PARTICLES: [&str; 6] = ["da", "das", "de", "do", "dos", "e"];

/// The words of a text, in lower case and without accents. `D'Ávila` is one word.
pub fn words(text: &str) -> Vec<String> {
    let plain = unaccented(text).to_lowercase().replace(['\'', '’'], "");
    let pieces = plain.split(|c: char| !c.is_alphanumeric());
    pieces
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The letters and digits of a text, by which titles and logins are compared.
pub fn normalized(text: &str) -> String {
    words(text).concat()
}

pub struct Name {
    /// Given names come first.
    words: Vec<String>,
}

impl Name {
    /// No name is longer, and the forms of a name grow with the square of its length.
    const MAX_WORDS: usize = 12;

    pub fn new(text: &str) -> Self {
        let mut words = match text.split_once(',') {
            Some((family, given)) => [words(given), words(family)].concat(),
            None => words(text),
        };
        if words.len() > Self::MAX_WORDS {
            words = vec![words.concat()];
        }
        Self { words }
    }

    /// The same words in the same order share this.
    pub fn exact_form(&self) -> String {
        self.words.join(" ")
    }

    /// The forms of which another spelling has at least one: the words run together from any of
    /// them on, as in `souzaana`. In any other order they may be somebody else's.
    pub fn loose_forms(&self) -> Vec<String> {
        let all: Vec<_> = self.words.iter().map(String::as_str).collect();
        let mut forms = Vec::new();
        for mut words in [all, self.main_words()] {
            for _ in 0..words.len() {
                forms.push(words.concat());
                words.rotate_left(1);
            }
        }
        forms.retain(|form| !form.is_empty());
        forms
    }

    pub fn main_words(&self) -> Vec<&str> {
        let words = self.words.iter().map(String::as_str);
        words.filter(|word| !PARTICLES.contains(word)).collect()
    }

    /// Whether every word of one name is in the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.is_within(other) || other.is_within(self)
    }

    fn is_within(&self, other: &Self) -> bool {
        let is_there = |word: &String| PARTICLES.contains(&&**word) || other.words.contains(word);
        self.words.iter().all(is_there)
    }

    pub fn is_spelling_of(&self, other: &Self) -> bool {
        let forms = other.loose_forms();
        self.loose_forms().iter().any(|form| forms.contains(form))
    }

    /// Whether a word of one name is in the other, perhaps run together with more.
    pub fn resembles(&self, other: &Self) -> bool {
        let has_word_of = |a: &Self, b: &Self| {
            let letters = a.words.concat();
            b.main_words().iter().any(|word| letters.contains(word))
        };
        has_word_of(self, other) || has_word_of(other, self)
    }
}
