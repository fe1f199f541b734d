//! Plumbing that knows nothing of judging.

pub mod blob;
pub mod cancel;
pub mod decode;
pub mod files;
#[cfg(test)]
pub mod testing;
