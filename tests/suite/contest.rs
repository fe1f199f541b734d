//! What a contestant does every minute.

mod debug;
mod finding_cases;
mod flags;
mod many_tests;
mod minute;
