//! One run of one program. Solutions, checkers, interactors, validators, generators and compilers
//! are all run as an [`Execution`].

mod description;
mod forking;
mod output_files;
mod pipe;
mod running;

pub use description::{
    Executable, Execution, FilesOut, Input, Stderr, Stdin, Stdout, WorkingFolder,
};
pub use running::{Finished, Recording, Running};
