//! Marking a class: who sent what, their marks, the course sites' sheets, feedback and copies.

pub mod assignment;
pub mod attempts;
mod class;
pub mod dates;
mod edited;
pub mod feedback;
mod first_cases;
pub mod grade;
mod gradebook;
pub mod hand_in;
pub mod marks;
mod mistakes;
pub mod own_work;
pub mod scoreboard;
pub mod sitting;
