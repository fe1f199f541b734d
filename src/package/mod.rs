//! Folders and zips in any judge's format, read into the one model of a problem.

pub mod archive;
mod links;
