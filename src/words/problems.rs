//! What the built-in problems say.

catalogue! {}
