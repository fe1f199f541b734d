//! The table of languages, and the toolchain that this machine has for each.

mod row;
mod table;
pub mod toolchain;

pub use row::{Language, Precompile};
pub use table::Languages;
pub use toolchain::Toolchain;
