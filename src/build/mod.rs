//! From a set of files to a program that can be run. [`Builder::build`] is the only way.
//!
//! `select` chooses a source's files and `stage` lays them out. `compile` turns them into the files
//! to run, through the cache, and a [`Program`] holds those in a folder of its own.

mod attempts;
mod builder;
mod compile;
mod data;
mod dependencies;
mod diagnostics;
pub mod driver;
mod extras;
mod flags;
mod go_library;
mod habits;
mod hashes;
mod header;
mod health;
mod java;
mod leaks;
mod make;
mod naming;
mod program;
mod recipe;
mod scripts;
mod select;
mod source_info;
mod stage;
mod tools;
mod warnings;

pub use builder::{Builder, Built};
pub use flags::include_flags;
pub use program::Program;
pub use recipe::{Flavour, Policy, Purpose, Recipe};
pub use source_info::SourceInfo;
pub use stage::Staged;
