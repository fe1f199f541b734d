//! Keeping the keeper small. The kernel starts a program's peak memory at that of the process
//! that launched it, so whatever the keeper holds is the least that any program can be seen to use.

use std::ffi::c_void;
use std::fs::File;
use std::ops::Range;

/// A fault maps all the cached pages round it, up to 2 MiB, but never past the end of a mapping.
/// So mappings are cut into pieces of this size.
const PIECE: usize = 32 << 10;

pub struct Footprint {
    ranges: Vec<Range<usize>>,
    peak: Option<File>,
}

impl Footprint {
    pub fn new() -> Self {
        let ranges =
            unchanged_file_pages(&std::fs::read_to_string("/proc/self/maps").unwrap_or_default());
        for range in &ranges {
            // Neighbours whose flags differ cannot be one mapping, and a keeper dumps no core anyway.
            for start in range.clone().step_by(2 * PIECE) {
                advise(start..range.end.min(start + PIECE), libc::MADV_DONTDUMP);
            }
        }
        Self {
            ranges,
            peak: File::options()
                .write(true)
                .open("/proc/self/clear_refs")
                .ok(),
        }
    }

    /// Gives up the pages of code and constants that have been used so far, and forgets the peak.
    pub fn shed(&self) {
        self.ranges
            .iter()
            .for_each(|range| advise(range.clone(), libc::MADV_DONTNEED));
        if let Some(peak) = &self.peak {
            let _ = rustix::io::write(peak, b"5");
        }
    }
}

fn advise(range: Range<usize>, advice: i32) {
    // SAFETY: the pages are read-only views of a file, and come back the same when used.
    unsafe { libc::madvise(range.start as *mut c_void, range.len(), advice) };
}

/// The executable mappings of files, and the read-only ones just before them. Read-only mappings
/// elsewhere may hold what the loader wrote.
fn unchanged_file_pages(maps: &str) -> Vec<Range<usize>> {
    let range = |line: &str| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        Some(usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?)
    };
    let file = |line: &str| line.split_once('/').map(|(_, path)| path.to_owned());
    let lines: Vec<_> = maps.lines().collect();
    let mut ranges = Vec::new();
    for pair in lines
        .windows(2)
        .filter(|pair| pair[1].contains(" r-xp ") && file(pair[1]).is_some())
    {
        let constants = pair[0].contains(" r--p 00000000 ") && file(pair[0]) == file(pair[1]);
        ranges.extend(range(pair[0]).filter(|_| constants));
        ranges.extend(range(pair[1]));
    }
    ranges
}
