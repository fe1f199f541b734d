//! Finding cases in any of the usual namings, and storing new ones.

mod data_folders;
mod file;
mod find;
mod markers;
mod naming;
mod pair;
mod sides;
mod store;
mod suite;

pub use data_folders::{data_folder_name, is_data_folder};
pub use file::is_executable;
pub use find::{MOST_FILES, any_below, embedded, find};
pub use naming::{Scheme, answer_path, is_answer};
pub use sides::is_side_folder;
pub use store::{add, add_for_checker, check_group_name, is_for_checker};
pub use suite::Suite;
