//! Marking a class: who sent what, their marks, the course sites' sheets, feedback and copies.

mod class;
pub mod feedback;
mod first_cases;
pub mod grade;
mod gradebook;
pub mod marks;
