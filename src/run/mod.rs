//! Running one program within limits, sharing the cores, and saying whose fault an ending was.

pub mod execution;
pub mod fault;
pub mod os;
pub mod sandbox;
pub mod scheduler;
