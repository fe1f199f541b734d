//! Finding who sent what in a class's submissions.

catalogue! {}
