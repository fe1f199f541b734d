//! Keeping the keeper small. The kernel starts a program's peak memory at that of the process
//! that launched it, so whatever the keeper holds is the least that any program can be seen to use.
//!
//! So the keeper's pages of code and constants are given up just before `execve`. Each comes back
//! when it is used, and with it all the cached pages round it, up to 2 MiB, but never past the end of
//! a mapping. Once the mappings are cut into small pieces, one case after another brings back so
//! little that it can stay.

use std::ffi::{c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::{AsRawFd, IntoRawFd, RawFd};

/// Larger pieces are cut sooner, but make a small program look larger.
const PIECE: usize = 32 << 10;
/// Cutting the mappings costs about as much as giving up their pages this many times.
const RELEASES_BEFORE_CUTTING: usize = 6;
/// Writing this to `clear_refs` resets the peak of resident memory.
const RESET_PEAK: u8 = b'5';

pub struct Footprint {
    ranges: Vec<Range<usize>>,
    /// The file `/proc/self/clear_refs`, through which the peak is reset.
    clear_refs: Option<File>,
    releases: usize,
}

/// What one new process gives up.
#[derive(Clone, Copy)]
pub struct Release<'a> {
    ranges: &'a [Range<usize>],
    clear_refs: Option<RawFd>,
}

impl Footprint {
    pub fn new() -> Self {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
        // Only these functions run after a release, so they bring back only themselves.
        let page = rustix::param::page_size();
        for code in [
            Release::clone_and_wait as *const (),
            Release::execute as *const (),
            libc::clone as *const (),
            libc::syscall as *const (),
        ] {
            let start = code as usize / page * page;
            set_apart(start..start + 2 * page);
        }
        let clear_refs = File::options().write(true).open("/proc/self/clear_refs");
        Self {
            ranges: unchanged_file_pages(&maps),
            clear_refs: clear_refs.ok(),
            releases: 0,
        }
    }

    /// A launch is routine if the keeper has done nothing since the last that it does not do for
    /// every case.
    pub fn release(&mut self, is_routine: bool) -> Release<'_> {
        // Without optimisation, the code for one case is spread over some 10 MiB of pieces.
        if is_routine && self.releases > RELEASES_BEFORE_CUTTING && !cfg!(debug_assertions) {
            return Release {
                ranges: &[],
                clear_refs: None,
            };
        }
        if self.releases == RELEASES_BEFORE_CUTTING {
            for range in &self.ranges {
                for start in range.clone().step_by(2 * PIECE) {
                    set_apart(start..range.end.min(start + PIECE));
                }
            }
        }
        self.releases += 1;
        Release {
            ranges: &self.ranges,
            clear_refs: self.clear_refs.as_ref().map(AsRawFd::as_raw_fd),
        }
    }
}

/// The function that a new process starts in.
type Entry = extern "C" fn(*mut c_void) -> c_int;

impl Release<'_> {
    /// Starts a child that shares this process's memory until it calls [`Self::execute`] or ends.
    ///
    /// The kernel wakes the parent a moment before it notes that memory's peak. So after a release
    /// the parent sleeps on, until `execve` has closed the child's end of a pipe.
    ///
    /// # Safety
    ///
    /// The process must have one thread, and `stack` must be the top of a stack that nothing else uses.
    pub unsafe fn start_child(
        &self,
        entry: Entry,
        stack: *mut c_void,
        argument: *mut c_void,
    ) -> io::Result<i32> {
        let (reader, writer) = (!self.ranges.is_empty())
            .then(io::pipe)
            .transpose()?
            .unzip();
        let ends = reader.as_ref().map(AsRawFd::as_raw_fd);
        let ends = ends.zip(writer.map(IntoRawFd::into_raw_fd));
        // SAFETY: the caller has promised all that is needed.
        match unsafe { Self::clone_and_wait(entry, stack, argument, ends) } {
            ..0 => Err(io::Error::last_os_error()),
            id => Ok(id),
        }
    }

    #[inline(never)]
    unsafe fn clone_and_wait(
        entry: Entry,
        stack: *mut c_void,
        argument: *mut c_void,
        pipe: Option<(RawFd, RawFd)>,
    ) -> c_int {
        const FLAGS: c_int = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let mut byte = 0u8;
        // SAFETY: this thread sleeps until the child has left its memory, so the stack and the
        // argument are the child's alone meanwhile. Nothing else owns the pipe's writing end.
        unsafe {
            let id = libc::clone(entry, stack, FLAGS, argument);
            if let Some((reader, writer)) = pipe {
                libc::syscall(libc::SYS_close, writer as usize);
                libc::syscall(libc::SYS_read, reader as usize, &raw mut byte, 1usize);
            }
            id
        }
    }

    /// Gives up the pages, forgets the peak and calls `execve`. It returns only if that fails. Even
    /// without optimisation it calls nothing but `syscall`.
    ///
    /// # Safety
    ///
    /// Both pointers must be to null-terminated arrays of C strings.
    #[inline(never)]
    pub unsafe fn execute(&self, command: *const *const c_char, environment: *const *const c_char) {
        // A constant's own address would lie in a page that has been given up.
        let reset_peak = RESET_PEAK;
        let mut ranges = self.ranges;
        // SAFETY: the pages are read-only views of a file, and come back the same when used. The
        // other calls only read what they are given.
        unsafe {
            let program = *command;
            while let [Range { start, end }, rest @ ..] = ranges {
                let advice = libc::MADV_DONTNEED as usize;
                libc::syscall(libc::SYS_madvise, *start, *end - *start, advice);
                ranges = rest;
            }
            if let Some(file) = self.clear_refs {
                libc::syscall(
                    libc::SYS_write,
                    file as usize,
                    &raw const reset_peak,
                    1usize,
                );
            }
            libc::syscall(libc::SYS_execve, program, command, environment);
        }
    }
}

/// Makes a range a mapping of its own, since neighbours with different flags cannot merge.
fn set_apart(range: Range<usize>) {
    // SAFETY: the flag is harmless, because a keeper dumps no core.
    unsafe { libc::madvise(range.start as *mut _, range.len(), libc::MADV_DONTDUMP) };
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
