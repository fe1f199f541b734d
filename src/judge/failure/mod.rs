//! The cause and the sentence for a program that did not end well, from what it left behind.

pub mod checks;
pub mod crash;
pub mod driver;
pub mod evidence;
pub mod refusal;
pub mod sanitizer;
