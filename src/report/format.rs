//! The formats in which a report can be written.

use std::path::Path;

use crate::base::files::extension_of;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Text for a terminal
    #[default]
    Human,
    /// One document for scripts and `juiz merge`
    Json,
    /// XML for CI systems
    Junit,
    /// A row per run, for spreadsheets
    Csv,
    /// One self-contained page
    Html,
}

impl Format {
    pub fn of_path(path: &Path) -> Option<Self> {
        match extension_of(path).as_str() {
            "txt" | "log" => Some(Self::Human),
            "json" => Some(Self::Json),
            "xml" | "junit" => Some(Self::Junit),
            "csv" => Some(Self::Csv),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}
