//! Clearing the stack once `main` has returned, in a build for the sanitizers.
//!
//! LeakSanitizer takes any address on the stack to be in use. That is right for a program that calls
//! `exit`, but what a finished `main` has left there must not hide a leak.

use std::path::PathBuf;

use super::recipe::Flavour;
use crate::base::blob::Blob;
use crate::source::language::Language;

const HEADER: &str = "juiz_wrap_main.h";

/// Only Linux has both the leak check and a linker that can wrap a function.
pub fn wraps_main(language: &Language, flavour: Flavour) -> bool {
    let is_c = language.is_a("c") || language.is_a("cpp");
    cfg!(target_os = "linux") && flavour == Flavour::Sanitized && is_c
}

/// A file for the top of the compiler's own folder.
pub fn header() -> (PathBuf, Blob) {
    (HEADER.into(), Blob::Static(include_bytes!("wrap_main.h")))
}

/// Flags that suit a command which compiles, links or does both. `top` leads to the header.
pub fn flags(top: &str) -> [String; 3] {
    let header = format!("-include{top}{HEADER}");
    [
        &header,
        "-Wl,--wrap=main",
        "-Wno-unused-command-line-argument",
    ]
    .map(String::from)
}
