//! The table of languages, and the toolchain that this machine has for each.

mod ask;
mod locate;
pub mod memory;
mod reads;
mod row;
mod shim;
pub mod standard;
mod table;
pub mod toolchain;

pub use row::{Language, Precompile};
pub use table::Languages;
pub use toolchain::Toolchain;
