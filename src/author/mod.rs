//! The work of a problem's author: adding and generating cases, testing, verifying and stressing
//! solutions, and exporting.

pub mod add;
pub mod export;
pub mod generate;
pub mod stress;
pub mod suite;
mod validators;
pub mod verify;
