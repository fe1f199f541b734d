//! From a source to a program that can be run: one table of languages, staging, compiling and
//! the cache.

mod build;
pub mod cache;
mod compiler;
mod header;
mod imports;
mod java;
mod program;
mod stage;
mod table;
mod toolchain;

pub use build::{Builder, Built, Flavour, Recipe};
pub use compiler::Policy;
pub use program::{Listing, Program};
pub use stage::SOURCE_LIMIT;
pub use table::{Language, Languages};
