//! A grid, its 27 units, and the rule.

/// The cells of a grid, row by row.
pub type Grid = [i64; 81];

/// Nine cells that must hold each digit once. Each kind is numbered from 0, boxes row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Row(usize),
    Column(usize),
    Box(usize),
}

impl Unit {
    /// Returns every unit, in the order of [`Self::index`].
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Row, Self::Column, Self::Box]
            .into_iter()
            .flat_map(|kind| (0..9).map(kind))
    }

    pub fn index(self) -> usize {
        match self {
            Self::Row(row) => row,
            Self::Column(column) => 9 + column,
            Self::Box(number) => 18 + number,
        }
    }

    pub fn cells(self) -> [usize; 9] {
        std::array::from_fn(|place| match self {
            Self::Row(row) => 9 * row + place,
            Self::Column(column) => 9 * place + column,
            Self::Box(number) => number / 3 * 27 + number % 3 * 3 + place / 3 * 9 + place % 3,
        })
    }
}

/// Returns the indices of the row, the column and the box that a cell lies in.
pub fn units_of(cell: usize) -> [usize; 3] {
    [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3]
}

pub fn is_digit(value: i64) -> bool {
    (1..=9).contains(&value)
}

pub fn is_solved(grid: &Grid) -> bool {
    const ALL: u16 = 0x1FF;
    let bits = grid.map(|value| {
        if is_digit(value) {
            1u16 << (value - 1)
        } else {
            0
        }
    });
    let is_full = |unit: Unit| unit.cells().iter().fold(0, |seen, cell| seen | bits[*cell]) == ALL;
    (0..9).all(|k| is_full(Unit::Row(k)) && is_full(Unit::Column(k)) && is_full(Unit::Box(k)))
}
