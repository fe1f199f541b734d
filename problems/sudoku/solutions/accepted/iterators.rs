use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let numbers: Vec<i32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let mut output = BufWriter::new(io::stdout());
    for (k, grid) in (1..).zip(numbers[1..].chunks(81)) {
        let full = |cell: &dyn Fn(usize) -> usize| (1..=9).all(|digit| (0..9).any(|j| grid[cell(j)] == digit));
        let solved = (0..9).all(|i| {
            full(&|j| 9 * i + j) && full(&|j| 9 * j + i) && full(&|j| i / 3 * 27 + i % 3 * 3 + j / 3 * 9 + j % 3)
        });
        writeln!(output, "Instancia {k}\n{}\n", if solved { "SIM" } else { "NAO" })?;
    }
    output.flush()
}
