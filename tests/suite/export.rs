//! `juiz export`

mod boca;
mod kattis;
mod students;
