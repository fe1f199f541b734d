//! Keeping the keeper small. The kernel starts a program's peak memory at that of the process
//! that launched it, so whatever the keeper holds is the least that any program can be seen to use.

use std::ffi::c_void;
use std::fs::File;
use std::ops::Range;

/// A page fault maps all the cached pages round it, up to 2 MiB, but never past the end of a
/// mapping. So mappings are cut into pieces of this size. Larger ones start the keeper sooner, but
/// make a small program look larger.
const PIECE: usize = 32 << 10;
/// Writing this to `clear_refs` resets the peak of resident memory.
const RESET_PEAK: &[u8] = b"5";

pub struct Footprint {
    ranges: Vec<Range<usize>>,
    /// The file `/proc/self/clear_refs`, through which the peak is reset.
    clear_refs: Option<File>,
}

impl Footprint {
    pub fn new() -> Self {
        let ranges =
            unchanged_file_pages(&std::fs::read_to_string("/proc/self/maps").unwrap_or_default());
        for range in &ranges {
            // Flagging every second piece splits the mapping, since neighbours with different flags
            // cannot merge. The flag itself is harmless, because a keeper dumps no core.
            for start in range.clone().step_by(2 * PIECE) {
                advise(start..range.end.min(start + PIECE), libc::MADV_DONTDUMP);
            }
        }
        Self {
            ranges,
            clear_refs: File::options()
                .write(true)
                .open("/proc/self/clear_refs")
                .ok(),
        }
    }

    /// Gives up the pages of code and constants that have been used so far, and forgets the peak.
    pub fn release_pages(&self) {
        for range in &self.ranges {
            advise(range.clone(), libc::MADV_DONTNEED);
        }
        if let Some(clear_refs) = &self.clear_refs {
            let _ = rustix::io::write(clear_refs, RESET_PEAK);
        }
    }
}

fn advise(range: Range<usize>, advice: i32) {
    // SAFETY: the pages are read-only views of a file, and come back the same when used.
    unsafe { libc::madvise(range.start as *mut c_void, range.len(), advice) };
}

/// Returns the executable mappings of files, and the read-only ones just before them. Other
/// read-only mappings may hold what the loader wrote.
fn unchanged_file_pages(maps: &str) -> Vec<Range<usize>> {
    let lines: Vec<_> = maps.lines().collect();
    let mut ranges = Vec::new();
    for (previous, line) in lines.iter().zip(lines.iter().skip(1)) {
        if !line.contains(" r-xp ") || mapped_file(line).is_none() {
            continue;
        }
        if previous.contains(" r--p 00000000 ") && mapped_file(previous) == mapped_file(line) {
            ranges.extend(addresses(previous));
        }
        ranges.extend(addresses(line));
    }
    ranges
}

fn addresses(mapping: &str) -> Option<Range<usize>> {
    let (start, end) = mapping.split(' ').next()?.split_once('-')?;
    Some(usize::from_str_radix(start, 16).ok()?..usize::from_str_radix(end, 16).ok()?)
}

fn mapped_file(mapping: &str) -> Option<&str> {
    Some(&mapping[mapping.find('/')?..])
}
