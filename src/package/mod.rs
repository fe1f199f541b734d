//! Folders and zips of every format, read into the one model of a problem.
