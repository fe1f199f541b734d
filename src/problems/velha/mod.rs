//! Who has won a game of tic-tac-toe.

pub mod board;
