//! What every room stands on: sentences, the model, and plumbing that knows nothing of judging.

pub mod archive;
pub mod blob;
pub mod cache;
pub mod cancel;
pub mod decode;
pub mod digest;
pub mod disk_space;
pub mod files;
pub mod fileset;
pub mod model;
pub mod overwriting;
pub mod paths;
mod regex;
mod splice;
mod sync;
#[cfg(test)]
pub mod testing;
mod words;

pub use paths::{At, shown};
pub use regex::{LazyRegex, regex};
pub use splice::{splice, splice_text};
pub use sync::*;
pub use words::*;
