//! The tests that run `juiz` as a user does. They are one binary, so that they link once and run
//! side by side: `cargo test --test suite grade::` runs one module.

mod building;
mod commands;
mod common;
mod comparisons;
mod confinement;
mod contest;
mod courses;
mod diff;
mod drivers;
mod explanations;
mod export;
mod faults;
mod game;
mod generate;
mod go_library;
mod grade;
mod hints;
mod languages;
mod limits;
mod listen;
mod machine;
mod packages;
mod portuguese;
mod projects;
mod released;
mod reports;
mod run_hints;
mod saved_output;
mod sleeping;
mod stored_results;
mod stress;
mod too_slow;
mod toolchains;
mod walkthroughs;
mod warm_python;
