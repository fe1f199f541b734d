//! Judges grids in the usual layout with AVX2: single digits, single spaces, LF or CRLF.

#![allow(unsafe_code)]

use super::answers::Answers;

/// Answers up to `wanted` grids from the front of `chunk`, takes them off it, and says how many.
/// It stops at a grid in any other layout, or too near the end of the chunk to be loaded.
#[cfg(target_arch = "x86_64")]
pub fn judge(chunk: &mut &[u8], wanted: u64, answers: &mut Answers) -> u64 {
    if !is_x86_feature_detected!("avx2") {
        return 0;
    }
    let run = if chunk.get(17) == Some(&b'\r') {
        avx2::run::<19>
    } else {
        avx2::run::<18>
    };
    // SAFETY: the processor has AVX2, which is all that `run` asks.
    unsafe { run(chunk, wanted, answers) }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn judge(_chunk: &mut &[u8], _wanted: u64, _answers: &mut Answers) -> u64 {
    0
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use super::Answers;

    /// One bit for each of the digits 1 to 8, in both halves. A byte has no room for the 9.
    const BITS: &[u8; 32] =
        b"\0\x01\x02\x04\x08\x10\x20\x40\x80\0\0\0\0\0\0\0\0\x01\x02\x04\x08\x10\x20\x40\x80\0\0\0\0\0\0\0";
    /// Which bytes of a row are its cells, and which of them start a box.
    const CELLS: i32 = 0b1_0101_0101_0101_0101;
    const BOX_STARTS: i32 = 1 | 1 << 6 | 1 << 12;
    /// What a right band adds up to, 16 bits each: the bits of each row, then all its digits.
    const BAND_SUMS: i64 = 255 | 255 << 16 | 255 << 32 | 135 << 48;

    /// A loop from 0 to 2, written out, since a build for size leaves loops as they are.
    macro_rules! thrice {
        ($index:ident, $body:block) => {
            thrice!($index, $body, 0 1 2)
        };
        ($index:ident, $body:block, $($value:literal)*) => {
            $({ let $index: usize = $value; $body })*
        };
    }

    /// Builds a row of `stride` bytes with `cell` for each cell and `gaps` for the space, CR
    /// and LF.
    const fn row(stride: usize, cell: u8, gaps: [u8; 3]) -> [u8; 32] {
        let mut bytes = [0; 32];
        let mut at = 0;
        while at < 17 {
            bytes[at] = if at % 2 == 0 { cell } else { gaps[0] };
            at += 1;
        }
        bytes[17] = gaps[1];
        bytes[stride - 1] = gaps[2];
        bytes
    }

    #[target_feature(enable = "avx2")]
    pub fn run<const STRIDE: usize>(chunk: &mut &[u8], wanted: u64, answers: &mut Answers) -> u64 {
        let mut rest = *chunk;
        let mut done = 0;
        while done < wanted
            && let Some(solved) = is_solved::<STRIDE>(rest)
        {
            answers.push(solved);
            rest = &rest[9 * STRIDE..];
            done += 1;
        }
        *chunk = rest;
        done
    }

    /// Returns `None` unless `text` starts with a grid in the usual layout.
    ///
    /// A column or box whose bits are all set holds 1 to 8 and one more digit, and the digits add
    /// up only if that is a 9. So 72 cells have a bit. It takes at least eight bits to make a
    /// row's sum 255, so each row has exactly eight, and they are all different.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn is_solved<const STRIDE: usize>(text: &[u8]) -> Option<bool> {
        let text = text.get(..8 * STRIDE + 32)?;
        let template = load(&const { row(STRIDE, b'0', *b" \r\n") });
        let inside = load(&const { row(STRIDE, 0xFF, [0xFF; 3]) });
        let limit = load(&const { row(STRIDE, 9, [0; 3]) });
        let zero = _mm256_setzero_si256();
        let ones = _mm256_set1_epi8(-1);

        let mut highest = limit;
        let mut columns = zero;
        let mut boxes = _mm_set1_epi8(-1);
        let mut wrong_sums = 0;
        thrice!(band, {
            let mut bits_seen = zero;
            let mut digits_added = zero;
            let mut sums = zero;
            thrice!(line, {
                let row = 3 * band + line;
                let digits = _mm256_and_si256(
                    _mm256_sub_epi8(load(&text[row * STRIDE..]), template),
                    inside,
                );
                let bits = _mm256_shuffle_epi8(load(BITS), digits);
                highest = _mm256_max_epu8(highest, digits);
                digits_added = _mm256_add_epi8(digits_added, digits);
                bits_seen = _mm256_or_si256(bits_seen, bits);
                sums = _mm256_or_si256(_mm256_slli_epi64::<16>(sums), _mm256_sad_epu8(bits, zero));
            });
            sums = _mm256_or_si256(
                sums,
                _mm256_slli_epi64::<48>(_mm256_sad_epu8(digits_added, zero)),
            );
            wrong_sums |= total(sums) ^ BAND_SUMS;
            columns = _mm256_or_si256(columns, bits_seen);
            boxes = _mm_and_si128(boxes, by_threes(bits_seen));
        });

        let is_usual = _mm256_movemask_epi8(_mm256_cmpeq_epi8(highest, limit)) == -1;
        let bad_columns = !_mm256_movemask_epi8(_mm256_cmpeq_epi8(columns, ones)) & CELLS;
        let bad_boxes = !_mm_movemask_epi8(_mm_cmpeq_epi8(boxes, _mm_set1_epi8(-1))) & BOX_STARTS;
        is_usual.then_some(wrong_sums | i64::from(bad_columns | bad_boxes) == 0)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn load(bytes: &[u8]) -> __m256i {
        let bytes = &bytes[..32];
        // SAFETY: the slice is 32 bytes long, and this load needs no alignment.
        unsafe { _mm256_loadu_si256(bytes.as_ptr().cast()) }
    }

    /// Adds up the four 64-bit lanes.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn total(lanes: __m256i) -> i64 {
        let halves = _mm_add_epi64(
            _mm256_castsi256_si128(lanes),
            _mm256_extracti128_si256::<1>(lanes),
        );
        _mm_cvtsi128_si64(_mm_add_epi64(halves, _mm_unpackhi_epi64(halves, halves)))
    }

    /// Combines each cell's bits with those of the two cells after it.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn by_threes(cells: __m256i) -> __m128i {
        let low = _mm256_castsi256_si128(cells);
        let high = _mm256_extracti128_si256::<1>(cells);
        _mm_or_si128(
            low,
            _mm_or_si128(
                _mm_alignr_epi8::<2>(high, low),
                _mm_alignr_epi8::<4>(high, low),
            ),
        )
    }
}
