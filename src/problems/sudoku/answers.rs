//! Writes the answers. `write!` would cost several times what the vector path takes to judge a
//! grid.

use std::io::{self, Write};

const PREFIX: &[u8] = b"Instancia ";

pub struct Answers {
    /// Its first `length` bytes are yet to be written, and the rest is room.
    pending: Vec<u8>,
    length: usize,
    /// The next heading without its last digit, which changes only once in ten grids.
    heading: [u8; 32],
    heading_length: usize,
    last_digit: u8,
}

impl Default for Answers {
    fn default() -> Self {
        let mut heading = [b'0'; 32];
        heading[..PREFIX.len()].copy_from_slice(PREFIX);
        Self {
            pending: Vec::new(),
            length: 0,
            heading,
            heading_length: PREFIX.len(),
            last_digit: 1,
        }
    }
}

impl Answers {
    #[inline(always)]
    pub fn push(&mut self, solved: bool) {
        const ENDINGS: [u64; 2] = [
            u64::from_le_bytes(*b"0\nNAO\n\n_"),
            u64::from_le_bytes(*b"0\nSIM\n\n_"),
        ];
        let ending = ENDINGS[usize::from(solved)] + u64::from(self.last_digit);
        self.append(self.heading, self.heading_length);
        self.append(ending.to_le_bytes(), 7);
        self.last_digit += 1;
        if self.last_digit == 10 {
            self.carry();
        }
    }

    /// Adds the first `count` of the bytes. Copying a fixed size avoids a call to `memcpy`.
    #[inline(always)]
    fn append<const N: usize>(&mut self, bytes: [u8; N], count: usize) {
        if self.pending.len() < self.length + N {
            self.pending.resize(2 * self.length + N, 0);
        }
        if let Some(room) = self.pending[self.length..].first_chunk_mut() {
            *room = bytes;
        }
        self.length += count;
    }

    /// Adds ten to the number in the heading.
    fn carry(&mut self) {
        self.last_digit = 0;
        for digit in self.heading[PREFIX.len()..self.heading_length]
            .iter_mut()
            .rev()
        {
            if *digit < b'9' {
                *digit += 1;
                return;
            }
            *digit = b'0';
        }
        self.heading[PREFIX.len()] = b'1';
        self.heading_length += 1;
    }

    pub fn flush(&mut self, output: &mut dyn Write) -> io::Result<()> {
        output.write_all(&self.pending[..self.length])?;
        self.length = 0;
        output.flush()
    }
}
