//! A document as one line of JSON.

use std::io::{self, Write};

pub fn write(document: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, document)?;
    writeln!(out)
}
