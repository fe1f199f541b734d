//! What unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` asks for a longer one.
pub fn seeded() -> Config {
    Config {
        rng_seed: RngSeed::Fixed(1383),
        failure_persistence: None,
        ..Config::default()
    }
}
