//! Why a solution failed.

catalogue! {}
