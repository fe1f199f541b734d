//! What first-year courses on Windows teach, and `lenient` forgives.

use serde::{Deserialize, Serialize};

use crate::base::words::{Text, say};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Habit {
    Conio,
    WindowsConsole,
    ScanfS,
    VoidMain,
    LastPause,
    ColourCodes,
    Windows1252,
}

impl Habit {
    pub fn note(self) -> Text {
        say::habit_forgiven(match self {
            Self::Conio => say::habit_conio(),
            Self::WindowsConsole => say::habit_windows_console(),
            Self::ScanfS => say::habit_scanf_s(),
            Self::VoidMain => say::habit_void_main(),
            Self::LastPause => say::habit_last_pause(),
            Self::ColourCodes => say::habit_colour_codes(),
            Self::Windows1252 => say::habit_windows_1252(),
        })
    }
}
