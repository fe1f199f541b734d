//! Marking a class: who sent what, their marks, the course sites' sheets, feedback and copies.

pub mod assignment;
mod class;
mod dates;
mod edited;
pub mod feedback;
mod first_cases;
pub mod grade;
mod gradebook;
pub mod marks;
mod mistakes;
pub mod own_work;
