//! Folders and zips in any judge's format, read into the one model of a problem. Readers only
//! read: whatever must be run, the judge runs.

mod beside;
mod boca;
pub mod cases;
mod cms;
mod course;
mod cph;
mod dmoj;
mod formats;
mod ini;
mod interactive;
mod kattis;
mod keys;
mod leftovers;
mod library_checker;
mod links;
mod locate;
mod misnamed;
mod modules;
mod outward;
mod own;
mod own_files;
mod parts;
mod polygon;
mod programs;
pub mod protocols;
mod scaffold;
mod staging;
mod templates;
#[cfg(test)]
mod tests;
mod text;
mod toml_text;
mod unsupported;
mod workspace;
mod yaml;

pub use beside::{fit_to_solution, spare_solution};
pub use boca::exported::HEADER as BOCA_EXPORT_HEADER;
pub use course::CasesFile;
pub use modules::Modules;
pub use own::{
    DATA as DATA_FOLDER, KIT_COMMENT, SOURCE_COMMENT, WORDS_COMMENT, apply_defaults, of_module,
    share,
};
pub use own_files::{judged_with, protect};
pub use parts::file_name;
pub use programs::place_of;
pub use protocols::TESTLIB;
pub use scaffold::scaffold;
pub use staging::Staging;
pub use templates::ProblemKind;
pub use toml_text::TomlText;
pub use workspace::{Workspace, is_assignment};

use parts::{add_statement, example, existing, locale_of, missing};
