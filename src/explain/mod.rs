//! Why a case failed: the evidence, and a sentence of cause that is true of it.

pub mod crash;
pub mod evidence;
mod excerpt;
pub mod mismatch;
mod output;
pub mod refusal;
pub mod source;
