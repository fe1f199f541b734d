//! The flags of the default output validator.

use crate::base::model::{Comparison, Folding, Mode};
use crate::base::{Result, clip, say};

/// Returns the comparison that the default output validator makes when it is given `flags`.
pub fn comparison(flags: &[String]) -> Result<Comparison> {
    let mut comparison = Comparison {
        folding: Folding::Ascii,
        ..Comparison::new(Mode::Tokens)
    };
    let mut words = flags.iter().flat_map(|flag| flag.split_whitespace());
    while let Some(flag) = words.next() {
        let mut tolerance = || {
            let value = words.next().and_then(|word| word.parse().ok());
            Comparison::tolerance(value.ok_or_else(|| say::flag_needs_number(flag))?).map(Some)
        };
        match flag {
            "case_sensitive" => comparison.folding = Folding::None,
            "space_change_sensitive" => comparison.mode = Mode::Exact,
            "float_absolute_tolerance" => comparison.absolute = tolerance()?,
            "float_relative_tolerance" => comparison.relative = tolerance()?,
            "float_tolerance" => {
                comparison.absolute = tolerance()?;
                comparison.relative = comparison.absolute;
            }
            _ => return Err(say::unknown_validator_flag(clip(flag, 60))),
        }
    }
    Ok(comparison)
}
