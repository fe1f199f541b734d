//! Sentences in English and Portuguese, and the catalogue that holds them.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// Declares one function per sentence. `format!` rejects an argument that a language leaves
/// out or invents, so the two cannot drift apart.
macro_rules! catalogue {
    ($($key:ident($($argument:ident),*) $en:literal $pt:literal)*) => {
        $(pub fn $key($($argument: impl std::fmt::Display),*) -> $crate::base::words::Text {
            $crate::base::words::Text::new(
                format!($en $(, $argument = format_args!("{}", $argument))*),
                format!($pt $(, $argument = format_args!("{:#}", $argument))*),
            )
        })*

        #[cfg(test)]
        pub(super) const ENTRIES: &[[&str; 3]] = &[$([stringify!($key), $en, $pt]),*];
    };
}

/// Declares the modules that hold the catalogue, and gathers their sentences.
macro_rules! sections {
    ($($section:ident)*) => {
        $(mod $section;)*

        /// The catalogue: every sentence that juiz says.
        pub mod say {
            $(pub use super::$section::*;)*
        }

        #[cfg(test)]
        const SECTIONS: &[&[[&str; 3]]] = &[$($section::ENTRIES),*];
    };
}

sections! {
    assignment boca building causes class cms contest copies courses debugging dmoj errors export
    export_boca export_kattis feedback game generation gradebook isolation kattis listen outputs
    packages problems reports server short sites statements toolchains traces verify
}

mod complaints;
mod help;
mod pages;
mod templates;

pub use help::{help_in_portuguese, placeholders_in_portuguese};
pub use pages::page_words;
pub use templates::template_in_portuguese;

/// A language that juiz speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Locale {
    /// English
    #[default]
    En,
    /// Português
    Pt,
}

impl Locale {
    /// Follows the first of `LC_ALL`, `LC_MESSAGES` and `LANG` that is set.
    pub(crate) fn from_environment() -> Self {
        let chosen = ["LC_ALL", "LC_MESSAGES", "LANG"]
            .iter()
            .filter_map(|name| std::env::var(name).ok())
            .find(|value| !value.is_empty());
        match chosen {
            Some(value) if value.to_ascii_lowercase().starts_with("pt") => Self::Pt,
            _ => Self::En,
        }
    }

    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Pt => "pt",
        }
    }
}

/// Something to tell a person, in both languages. `{}` formats it in English and `{:#}` in
/// Portuguese, which is how one sentence nests in another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Text {
    en: Box<str>,
    pt: Box<str>,
    #[serde(skip)]
    kind: ErrorKind,
}

/// What an error is about, for the code that must act on it. Nothing searches an error's words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum ErrorKind {
    #[default]
    Other,
    /// A write failed because the disk, a quota or the limit on a file's size left no room.
    NoSpace,
    /// An input is longer than its reader takes.
    TooLarge,
    /// A source's language is unknown, or is not installed.
    LanguageMissing,
    /// The machine may be to blame for how a program ended.
    Inconclusive,
    /// The judge lost a race with the program, which it may well win next time.
    Race,
}

impl Text {
    /// A sentence in English and in Portuguese.
    pub fn new(en: impl Into<String>, pt: impl Into<String>) -> Self {
        Self {
            en: en.into().into(),
            pt: pt.into().into(),
            kind: ErrorKind::Other,
        }
    }

    /// Words that are not ours to translate, such as a compiler's.
    pub fn verbatim(words: impl Display) -> Self {
        Self::new(words.to_string(), words.to_string())
    }

    /// The sentence in one language.
    pub fn get(&self, locale: Locale) -> &str {
        match locale {
            Locale::En => &self.en,
            Locale::Pt => &self.pt,
        }
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn of_kind(self, kind: ErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// The whole is of the first kind that any of its parts has.
    pub(crate) fn join(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let parts = parts.into_iter().map(|part| (part.en, part.pt, part.kind));
        let (en, pt, kinds): (Vec<_>, Vec<_>, Vec<_>) = parts.collect();
        let kind = kinds.into_iter().find(|kind| *kind != ErrorKind::Other);
        Self::new(en.join(separator), pt.join(separator)).of_kind(kind.unwrap_or_default())
    }

    /// What follows `start`, if it starts so.
    pub(crate) fn after(&self, start: &Self) -> Option<Self> {
        let (en, pt) = (
            self.en.strip_prefix(&*start.en)?,
            self.pt.strip_prefix(&*start.pt)?,
        );
        Some(Self::new(en.trim_start(), pt.trim_start()))
    }

    /// At most `limit` characters in each language.
    pub(crate) fn clipped(&self, limit: usize) -> Self {
        Self::new(clip(&self.en, limit), clip(&self.pt, limit)).of_kind(self.kind)
    }

    /// This sentence followed by another, if there is one.
    pub(crate) fn then(self, next: impl Into<Option<Self>>) -> Self {
        Self::join([self].into_iter().chain(next.into()), " ")
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if f.alternate() { &self.pt } else { &self.en })
    }
}

impl std::error::Error for Text {}

impl From<std::io::Error> for Text {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind::{
            FileTooLarge, IsADirectory, NotFound, PermissionDenied, QuotaExceeded, StorageFull,
        };
        match error.kind() {
            NotFound => say::not_found(),
            PermissionDenied => say::permission_denied(),
            IsADirectory => say::is_a_folder(),
            StorageFull => say::disk_full().of_kind(ErrorKind::NoSpace),
            QuotaExceeded | FileTooLarge => Self::complaint(error).of_kind(ErrorKind::NoSpace),
            _ => error.downcast().unwrap_or_else(Self::complaint),
        }
    }
}

/// An `Err` means that juiz could not judge. A failing solution is a value.
pub type Result<T, E = Text> = std::result::Result<T, E>;

/// A number rounded to two places, with a decimal comma in Portuguese.
pub fn number(value: f64) -> Text {
    let en = ((value * 100.0).round() / 100.0 + 0.0).to_string();
    Text::new(en.clone(), en.replace('.', ","))
}

/// At most `limit` characters of `text`.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The first `limit` names, and how many more there are.
pub fn some_names(names: &[impl AsRef<str>], limit: usize) -> Text {
    names_out_of(names, names.len(), limit)
}

/// The same for `count` names in all, of which `names` are the first.
pub fn names_out_of(names: &[impl AsRef<str>], count: usize, limit: usize) -> Text {
    let named = Vec::from_iter(names.iter().take(limit).map(AsRef::as_ref));
    let listed = named.join(", ");
    // A report from before the counts has every name, and a count of zero.
    match count.max(names.len()) - named.len() {
        0 => Text::verbatim(listed),
        more => say::names_and_more(listed, more),
    }
}

/// `text` with its accents taken off.
pub fn unaccented(text: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    use unicode_normalization::char::is_combining_mark;
    text.nfd().filter(|c| !is_combining_mark(*c)).collect()
}

/// A word as a shell must be given it.
pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sentence_is_written_in_both_languages() {
        for [key, en, pt] in SECTIONS.concat() {
            assert!(!en.is_empty() && !pt.is_empty(), "{key} is blank");
            assert_ne!(en, pt, "{key} is not translated");
        }
    }

    /// Each idea has one word, and it is the one that is used in Brazil.
    #[test]
    fn no_sentence_has_a_rejected_spelling() {
        let hints = [
            include_str!("../../explain/hints/errors.toml"),
            include_str!("../../explain/hints/runs.toml"),
            include_str!("../../explain/hints/warnings.toml"),
        ];
        let hints = hints.map(|text| text.parse::<toml::Table>().unwrap());
        let rows = hints.iter().flat_map(|table| table.values());
        let rows = rows.filter_map(toml::Value::as_array).flatten();
        let mut sentences = Vec::from_iter(rows.filter_map(|row| row.get("pt")?.as_str()));
        assert!(!sentences.is_empty());
        sentences.extend(SECTIONS.concat().iter().map(|[_, _, pt]| *pt));
        sentences.extend(help::HELP.iter().map(|(_, pt)| *pt));
        sentences.extend(page_words(Locale::Pt).map(|(_, pt)| pt));
        for sentence in sentences {
            let lower = sentence.to_lowercase();
            for (rejected, chosen) in [
                ("veredicto", "veredito"),
                ("interator", "interador"),
                ("um interactor", "um interador"),
                ("um checker", "um corretor"),
                ("limite de tempo", "tempo limite"),
                ("submissão", "entrega"),
                ("submissões", "entregas"),
                ("sanitizador", "sanitizer"),
                ("saída de erros", "saída de erro"),
                ("mensagens de entrada", "mensagens ao usuário"),
                ("algarismo", "dígito"),
                ("recuo", "indentação"),
                ("do array", "do vetor"),
                ("adicione", "acrescente"),
                ("-lhe", "a ele"),
                ("ficheiro", "arquivo"),
                ("utilizador", "usuário"),
                ("ecrã", "tela"),
            ] {
                assert!(!lower.contains(rejected), "write {chosen}: {sentence}");
            }
        }
    }

    /// A count that may be 1 stands after its noun, as in "cases: 1".
    #[test]
    fn no_plural_follows_a_count_that_may_be_one() {
        let counted = crate::base::regex(
            r"\{(count|cases|lines|score|points|total)\} (other |outr.s |primeir.s )?(cases|casos|lines|linhas|numbers|números|points|pontos|outputs|saídas)\b",
        );
        // A sudoku's input has at least ten lines.
        let never_one = ["sudoku_strict_length"];
        for [key, en, pt] in SECTIONS.concat() {
            let is_safe = !counted.is_match(en) && !counted.is_match(pt);
            assert!(is_safe || never_one.contains(&key), "{key}");
        }
    }

    #[test]
    fn a_nested_sentence_follows_the_outer_language() {
        let text = say::at_line(3, number(1.5));
        assert_eq!(text.get(Locale::En), "line 3: 1.5");
        assert_eq!(text.get(Locale::Pt), "linha 3: 1,5");
    }
}
