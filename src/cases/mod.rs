//! Finding cases in any of the usual namings, and storing new ones.

mod find;
mod naming;
mod pair;
mod store;

pub use find::{MOST_FILES, any_below, embedded, find};
pub use naming::{Scheme, answer_path, is_side_folder};
pub use pair::Suite;
pub use store::store;
