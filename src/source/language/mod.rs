//! The table of languages, and the toolchain that this machine has for each.

mod ask;
mod debug;
mod discover;
mod locate;
pub mod memory;
mod reads;
mod row;
pub mod search_path;
mod shim;
pub mod standard;
mod table;
mod toolchain;

pub use discover::find_toolchain;
pub use row::{Language, Precompile};
pub use table::Languages;
pub use toolchain::Toolchain;
