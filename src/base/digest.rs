//! The digest that tells whether two pieces of work are the same. It is the key of the cache, and
//! shows that shards belong together.
//!
//! A key is the digest of the value that is run. Such values derive `Hash`, so a new field counts
//! unless it is marked as having no bearing.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::io::{self, Read};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest(blake3::Hash);

impl Digest {
    /// The digest of a value, which must hold no temporary path. It always depends on the version
    /// of juiz. `purpose` keeps apart the keys that are made from equal values.
    pub fn of(purpose: &str, value: impl Hash) -> Self {
        let mut hasher = Blake3(blake3::Hasher::new());
        (env!("CARGO_PKG_VERSION"), purpose, value).hash(&mut hasher);
        Self(hasher.0.finalize())
    }
}

impl Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.to_hex())
    }
}

struct Blake3(blake3::Hasher);

impl Hasher for Blake3 {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        let mut start = [0; 8];
        self.0.finalize_xof().fill(&mut start);
        u64::from_le_bytes(start)
    }
}

/// Hashes a field that is an `f64` or an optional one, neither of which is `Hash`.
pub fn hash_float(value: &(impl Copy + Into<Option<f64>>), state: &mut impl Hasher) {
    (*value).into().map(f64::to_bits).hash(state);
}

pub fn hash_floats(values: &[f64], state: &mut impl Hasher) {
    Vec::from_iter(values.iter().map(|value| value.to_bits())).hash(state);
}

/// Lets a trait object be hashed as the value behind it is.
pub trait DynHash {
    fn dyn_hash(&self, state: &mut dyn Hasher);
}

impl<T: Hash> DynHash for T {
    fn dyn_hash(&self, mut state: &mut dyn Hasher) {
        (std::any::type_name::<T>(), self).hash(&mut state);
    }
}

/// A digest that users keep, and that every release must arrive at again. So its parts are plain
/// bytes, each after its length, and never what `Hash` makes of a value.
#[derive(Clone)]
pub struct LastingDigest(blake3::Hasher);

impl LastingDigest {
    pub fn new(purpose: &str) -> Self {
        Self(blake3::Hasher::new()).bytes(purpose)
    }

    pub fn bytes(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    /// Adds a part that need not fit in memory.
    pub fn stream(mut self, length: u64, part: impl Read) -> io::Result<Self> {
        self.0.update(&length.to_le_bytes()).update_reader(part)?;
        Ok(self)
    }

    pub fn finish(self) -> String {
        self.0.finalize().to_hex().to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_do_not_run_together() {
        let of = |first: &str, second: &str| Digest::of("test", (first, second));
        assert_eq!(of("ab", "c"), of("ab", "c"));
        assert_ne!(of("ab", "c"), of("a", "bc"));
        let lasting = |first, second| {
            LastingDigest::new("test")
                .bytes(first)
                .bytes(second)
                .finish()
        };
        assert_ne!(lasting("ab", "c"), lasting("a", "bc"));
    }
}
