//! Cases on disk: finding, pairing and storing them.
