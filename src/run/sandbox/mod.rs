//! Runs programs within limits: a job in, an outcome out. It knows no verdicts.
//!
//! Each program is started by a *keeper*, a small copy of this binary that lives as long as the
//! judge does and serves one job at a time. The judge makes the pipes, reads stdout and keeps
//! the wall clock. The keeper confines the program, samples its CPU time and memory, keeps the
//! start and end of its stderr, and kills and reaps all that it left. When the judge's end of their
//! socket closes, for whatever reason, the keeper kills the program and removes the temporary
//! files.

mod clock;
mod job;
mod keeper;
mod lease;
mod meter;
mod pool;
mod sleep;
mod stderr;
mod wire;
mod workload;

pub use clock::{Tick, WallClock};
pub use job::{Bounds, End, Exposure, Job, Outcome, Stop};
pub use lease::Lease;
pub use pool::{KeeperKind, Sandbox};
pub use sleep::{Sampled, WaitingFor, share_core, sleep_slot_count};
pub use stderr::StderrLog;
