//! Why a case failed. Cases with the same verdict and cause fail alike, and reports fold them.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// Declares the causes that carry no value, each with its name in the JSON report.
macro_rules! causes {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(from = "String", into = "String")]
        pub enum Cause {
            $($variant,)*
            Exited(i32),
            Signal(i32),
            /// An uncaught exception of this type.
            Exception(Box<str>),
            /// A check of `--debug`, with its `file:line` if that is known.
            Check(Option<Box<str>>),
            /// A cause that a problem's module or a format's rule has its own name for.
            Other(Box<str>),
        }

        impl Cause {
            /// The cause that has this name in the JSON report.
            pub fn named(name: &str) -> Self {
                match name {
                    $($name => Self::$variant,)*
                    _ => Self::with_value(name).unwrap_or_else(|| Self::Other(name.into())),
                }
            }
        }

        impl Display for Cause {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$variant => f.write_str($name),)*
                    Self::Exited(status) => write!(f, "exited({status})"),
                    Self::Signal(signal) => write!(f, "signal {signal}"),
                    Self::Exception(kind) => write!(f, "exception {kind}"),
                    Self::Check(Some(place)) => write!(f, "check {place}"),
                    Self::Check(None) => f.write_str("check"),
                    Self::Other(name) => f.write_str(name),
                }
            }
        }
    };
}

causes! {
    Empty "empty"
    Short "short"
    Long "long"
    Different "different"
    MissingLine "missing line"
    ExtraLine "extra line"
    MissingNumber "missing number"
    ExtraNumber "extra number"
    NotANumber "not a number"
    Word "word"
    Prompt "prompt"
    AnswerInPrompt "answer in prompt"
    Accents "accents"
    LetterCase "letter case"
    OutputEncoding "output encoding"
    Comma "comma"
    Rounding "rounding"
    Crlf "crlf"
    BlankLines "blank lines"
    ExtraBlankLine "extra blank line"
    LastBlankLine "last blank line"
    Newline "newline"
    Trailing "trailing"
    Spacing "spacing"
    NoOutputFile "no output file"
    Checker "checker"
    PartlyRight "partly right"
    CpuLimit "cpu"
    WallLimit "wall"
    MemoryLimit "memory"
    OutputLimit "output"
    Flush "flush"
    WrongStatus "exit"
    DiskLimit "stopped(disk)"
    TaskLimit "stopped(tasks)"
    MemoryCheck "memory check"
    UnreadableInput "input"
    Panic "panic"
    NotJudged "fault"
}

impl Cause {
    fn with_value(name: &str) -> Option<Self> {
        Some(match name.split_once([' ', '(']).unwrap_or((name, "")) {
            ("exited", status) => Self::Exited(status.strip_suffix(')')?.parse().ok()?),
            ("signal", signal) => Self::Signal(signal.parse().ok()?),
            ("exception", kind) => Self::Exception(kind.into()),
            ("check", place) => Self::Check((!place.is_empty()).then(|| place.into())),
            _ => return None,
        })
        .filter(|cause| cause.to_string() == name)
    }
}

impl From<String> for Cause {
    fn from(name: String) -> Self {
        Self::named(&name)
    }
}

impl From<Cause> for String {
    fn from(cause: Cause) -> Self {
        cause.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::Cause;

    #[test]
    fn a_cause_keeps_its_name_in_the_json() {
        for (cause, name) in [
            (Cause::MissingLine, "missing line"),
            (Cause::WallLimit, "wall"),
            (Cause::DiskLimit, "stopped(disk)"),
            (Cause::Exited(3), "exited(3)"),
            (Cause::Signal(11), "signal 11"),
            (
                Cause::Exception("java.io.IOException".into()),
                "exception java.io.IOException",
            ),
            (Cause::Check(Some("a b.c:7".into())), "check a b.c:7"),
            (Cause::Check(None), "check"),
            (Cause::Other("sudoku-range".into()), "sudoku-range"),
            (Cause::Other("signal 011".into()), "signal 011"),
        ] {
            assert_eq!(serde_json::to_value(&cause).unwrap(), name);
            assert_eq!(serde_json::from_value::<Cause>(name.into()).unwrap(), cause);
        }
    }
}
