//! Problems, packages and cases that cannot be read.

catalogue! {}
