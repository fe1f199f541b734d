//! The `limits/` scripts, and the four numbers that each prints.

use std::path::Path;

use crate::base::files::{folder_of, name_of};
use crate::base::model::{Body, Limits, LimitsScript, Scripted, Size, Source};
use crate::base::{Result, say};

/// BOCA runs a limits script in its own folder, beside the others.
pub fn script(root: &Path, path: &Path) -> LimitsScript {
    let body = Body::Scripted(Scripted {
        folder: folder_of(path).to_owned(),
        files: None,
        build: Vec::new(),
        run: name_of(path),
    });
    let source = Source {
        body,
        ..Source::within(root, path)
    };
    LimitsScript { source, read }
}

/// The lines are seconds, repetitions, MiB of memory and KiB of output. In place of a number that is
/// not positive, BOCA's run scripts take a default.
fn read(printed: &str, stated: Limits) -> Result<Limits> {
    let mut words = printed.split_whitespace();
    let mut next_or = |default: f64| match words.next().map(str::parse::<f64>) {
        None => Ok(None),
        Some(Ok(number)) if number.is_finite() => {
            Ok(Some(if number > 0.0 { number } else { default }))
        }
        Some(_) => Err(say::bad_limits_script()),
    };
    let seconds = next_or(1.0)?.ok_or_else(say::bad_limits_script)?;
    let repetitions = next_or(1.0)?.unwrap_or(1.0).max(1.0);
    let memory_mib = next_or(512.0)?;
    let output_mib = next_or(1024.0)?.map(|kib| kib / 1024.0);
    Ok(Limits {
        // The seconds are for all the repetitions together.
        time: Limits::time(seconds / repetitions)?,
        memory: memory_mib.map_or(Ok(stated.memory), Size::limit)?,
        output: output_mib.map(Size::limit).transpose()?,
    })
}
