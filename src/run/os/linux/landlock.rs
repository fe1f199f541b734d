//! The allow-list of paths, and the scopes that keep signals and sockets inside.

use std::ffi::{CStr, OsStr};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::path::Path;

use landlock::{
    ABI, Access as _, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, make_bitflags, path_beneath_rules,
};
use rustix::fs::{FileType, Mode, OFlags};

use crate::run::os::{Access, Allowance};

/// The newest Landlock version that these rules are written for.
const NEWEST_ABI: i32 = 6;

/// The first version with a right to truncate a file.
pub const TRUNCATION_ABI: i32 = 3;

/// The first version that keeps signals inside.
pub const SCOPES_ABI: i32 = 6;

/// Returns the Landlock version in use, or 0 for none. `JUIZ_LANDLOCK_ABI` lowers it.
pub fn abi() -> i32 {
    const VERSION: libc::c_uint = 1;
    // SAFETY: with a null pointer and this flag the call only returns the version.
    let kernel =
        unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, VERSION) };
    let ceiling = std::env::var("JUIZ_LANDLOCK_ABI")
        .ok()
        .and_then(|value| value.parse().ok());
    (kernel as i32)
        .min(ceiling.unwrap_or(NEWEST_ABI))
        .clamp(0, NEWEST_ABI)
}

/// Builds the rules for `access` and a working folder, ready for a child to apply to itself.
pub fn ruleset(abi: i32, access: &Access, folder: &Path) -> io::Result<Option<OwnedFd>> {
    if abi == 0 {
        return Ok(None);
    }
    let rules = build(ABI::from(abi), access, folder).map_err(io::Error::other)?;
    rules
        .map(Some)
        .ok_or_else(|| io::Error::other("the kernel refused the Landlock rules"))
}

fn build(abi: ABI, access: &Access, folder: &Path) -> Result<Option<OwnedFd>, RulesetError> {
    let mut rules = Ruleset::default().handle_access(AccessFs::from_all(abi))?;
    if !AccessNet::from_all(abi).is_empty() {
        rules = rules.handle_access(AccessNet::from_all(abi))?;
    }
    if !Scope::from_all(abi).is_empty() {
        rules = rules.scope(Scope::from_all(abi))?;
    }
    // The judge reads files that programs leave. A link could lead it elsewhere, and a FIFO or
    // a device could block it.
    let mut special_files = make_bitflags!(AccessFs::{MakeFifo | MakeSock | MakeChar | MakeBlock});
    // The links that a build script leaves are checked when its files are collected.
    if access.allowance != Allowance::Scripting {
        special_files |= AccessFs::MakeSym;
    }
    let writable = access.write.iter().map(Path::new).chain([folder]);
    let readable = access.read.iter().filter(|path| own_entry(path).is_none());
    Ok(rules
        .create()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(abi)))?
        .add_rules(path_beneath_rules(
            writable,
            AccessFs::from_all(abi) & !special_files,
        ))?
        .into())
}

/// The rest of a path that starts with `/proc/self`. Its rule can be made only once the process is.
pub fn own_entry(path: &OsStr) -> Option<&Path> {
    // This is asked of every path for every case, and comparing bytes is much quicker.
    let is_near = path.as_encoded_bytes().starts_with(b"/proc/self");
    is_near.then(|| Path::new(path).strip_prefix("/proc/self").ok())?
}

/// An entry of `/proc` is the same file to Landlock only for as long as it is held open.
pub fn open_entry(path: &CStr) -> rustix::io::Result<OwnedFd> {
    rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())
}

/// Adds a rule to read `entry`. It makes system calls and nothing else, so a child may call it
/// before `execve`.
pub fn allow_reading(ruleset: RawFd, entry: &OwnedFd) {
    #[repr(C, packed)]
    struct PathBeneath(u64, RawFd);
    const PATH_BENEATH: libc::c_int = 1;
    let mut rights = AccessFs::ReadFile as u64;
    if rustix::fs::fstat(entry).is_ok_and(|it| FileType::from_raw_mode(it.st_mode).is_dir()) {
        rights |= AccessFs::ReadDir as u64;
    }
    let rule = PathBeneath(rights, entry.as_raw_fd());
    // SAFETY: the call only reads `rule`, which is laid out as `landlock_path_beneath_attr`.
    unsafe { libc::syscall(libc::SYS_landlock_add_rule, ruleset, PATH_BENEATH, &rule, 0) };
}
