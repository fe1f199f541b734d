//! Looking at living processes through `/proc`.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use super::blocked_call::BlockedCall;
use crate::base::model::Size;
use crate::run::os::{Activity, AwaitsInput, Process, Root, State, clock, total_cpu};

/// No more threads than this are looked at to learn what a program is doing.
const MOST_THREADS: usize = 1024;

fn read(path: String) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    // Reading through `take` saves a call for the file's length, which `/proc` does not know.
    std::fs::File::open(path)
        .ok()?
        .take(1 << 20)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn ids_in(folder: String) -> impl Iterator<Item = i32> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The fields of `/proc/ID/stat` that follow the process's name.
struct Stat {
    /// The first field, which is a letter such as `R` for runnable or `S` for asleep.
    state: char,
    numbers: Vec<u64>,
}

/// A field of [`Stat`], numbered as in proc(5).
#[derive(Clone, Copy)]
enum Field {
    Parent = 4,
    Group = 5,
    Session = 6,
    UserTicks = 14,
    SystemTicks = 15,
    ChildrenUserTicks = 16,
    ChildrenSystemTicks = 17,
    Threads = 20,
    VirtualSize = 23,
    ResidentPages = 24,
    StackStart = 28,
}

impl Stat {
    const FIRST_FIELD: usize = 3;
    const LAST_FIELD: usize = Field::StackStart as usize;

    fn of(id: i32) -> Option<Self> {
        Self::parse(&read(format!("/proc/{id}/stat"))?)
    }

    /// Unlike [`Self::of`], this does not make the kernel add up all the process's threads.
    fn of_thread(process: i32, thread: i32) -> Option<Self> {
        Self::parse(&read(format!("/proc/{process}/task/{thread}/stat"))?)
    }

    fn parse(line: &str) -> Option<Self> {
        let (_, after_name) = line.rsplit_once(") ")?;
        let fields = after_name
            .split(' ')
            .take(Self::LAST_FIELD - Self::FIRST_FIELD + 1);
        Some(Self {
            state: after_name.chars().next()?,
            numbers: fields.map(|field| field.parse().unwrap_or(0)).collect(),
        })
    }

    fn get(&self, field: Field) -> u64 {
        self.numbers
            .get(field as usize - Self::FIRST_FIELD)
            .copied()
            .unwrap_or(0)
    }

    fn cpu_time(&self, user: Field, system: Field) -> Duration {
        let ticks = self.get(user) + self.get(system);
        Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
    }
}

fn processes_with(field: Field, value: i32) -> Vec<i32> {
    let matches = |id: &i32| Stat::of(*id).is_some_and(|stat| stat.get(field) == value as u64);
    ids_in("/proc".into()).filter(matches).collect()
}

fn threads(process: &Process) -> Vec<i32> {
    match process.threads {
        1 => vec![process.id],
        _ => ids_in(format!("/proc/{}/task", process.id)).collect(),
    }
}

fn children(process: &Process) -> Vec<i32> {
    static KERNEL_LISTS_CHILDREN: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*KERNEL_LISTS_CHILDREN {
        return processes_with(Field::Parent, process.id);
    }
    let list = |thread| read(format!("/proc/{}/task/{thread}/children", process.id));
    let lists: Vec<_> = threads(process).into_iter().filter_map(list).collect();
    lists
        .iter()
        .flat_map(|list| list.split(' '))
        .filter_map(|id| id.parse().ok())
        .collect()
}

fn process(id: i32) -> Option<Process> {
    let stat = Stat::of(id)?;
    // This is the id of the process's CPU clock, as `clock_getcpuclockid` computes it.
    let cpu_clock = (!id << 3) | 2;
    let cpu =
        clock(cpu_clock).unwrap_or_else(|| stat.cpu_time(Field::UserTicks, Field::SystemTicks));
    let mut process = Process {
        id,
        threads: stat.get(Field::Threads).max(1) as usize,
        cpu,
        children_cpu: stat.cpu_time(Field::ChildrenUserTicks, Field::ChildrenSystemTicks),
        resident: Size::default(),
    };
    // A process whose first thread has ended shows its memory only under the others.
    let pages = match stat.get(Field::ResidentPages) {
        0 => threads(&process)
            .into_iter()
            .filter_map(Stat::of)
            .map(|stat| stat.get(Field::ResidentPages))
            .max(),
        pages => Some(pages),
    };
    process.resident = Size(pages.unwrap_or(0) * rustix::param::page_size() as u64);
    Some(process)
}

/// A keeper has one thread.
pub(super) fn children_of_keeper(keeper: i32) -> Vec<i32> {
    children(&Process {
        id: keeper,
        threads: 1,
        ..Process::default()
    })
}

/// Whether copies of a process would have nothing in common that one of them could change, and
/// would lack none of its threads. It may hold the first `descriptors` descriptors.
pub(super) fn can_be_copied(id: i32, descriptors: usize) -> bool {
    let is_shared_and_writable = |mapping: &str| {
        let permissions = mapping.split(' ').nth(1).unwrap_or_default();
        permissions.contains('w') && permissions.ends_with('s')
    };
    let maps = read(format!("/proc/{id}/maps"));
    maps.is_some_and(|maps| !maps.lines().any(is_shared_and_writable))
        && Stat::of(id).is_some_and(|stat| stat.get(Field::Threads) == 1)
        && ids_in(format!("/proc/{id}/fd")).count() == descriptors
}

/// Returns the processes of a keeper's program, parents first. The search stops once they hold
/// over `limit` threads.
pub fn descendants(root: Root, limit: usize) -> Vec<Process> {
    let mut pending = children_of_keeper(root.keeper);
    if root.has_interpreters {
        // SAFETY: the call takes no pointers.
        pending.retain(|id| unsafe { libc::getpgid(*id) } != root.keeper);
    }
    let mut found = Vec::new();
    let mut thread_count = 0;
    while let Some(id) = pending.pop() {
        let Some(process) = process(id) else { continue };
        found.push(process);
        thread_count += process.threads;
        if thread_count > limit {
            break;
        }
        pending.extend(children(&process));
    }
    found
}

/// Returns resident memory, with each shared page split among the processes that share it.
pub fn shared_resident(listed: &Process) -> Size {
    if borrows_address_space(listed.id) {
        return Size(0);
    }
    // The size in the listing may be that of an address space which it has left since.
    proportional_set_size(listed.id)
        .or_else(|| Some(process(listed.id)?.resident))
        .unwrap_or_default()
}

/// Whether a process runs in its parent's address space, as a child of `vfork` or `posix_spawn`
/// does until it calls `execve`.
fn borrows_address_space(id: i32) -> bool {
    let Some(child) = Stat::of(id) else {
        return false;
    };
    // Two processes whose first threads have ended would compare as equal, having no memory.
    if child.get(Field::VirtualSize) == 0 {
        return false;
    }
    let parent = child.get(Field::Parent) as i32;
    same_address_space(parent, id).unwrap_or_else(|| {
        // A copy made by `fork` has the same layout too, but fewer of its files' pages resident.
        let fields = [Field::StackStart, Field::VirtualSize, Field::ResidentPages];
        let figures = |stat: &Stat| fields.map(|field| stat.get(field));
        Stat::of(parent).is_some_and(|parent| figures(&parent) == figures(&child))
    })
}

/// Returns `None` where `kcmp` is not built in or is refused, as it is in many containers.
fn same_address_space(first: i32, second: i32) -> Option<bool> {
    const KCMP_VM: libc::c_int = 1;
    // SAFETY: the call takes no pointers.
    let order = unsafe { libc::syscall(libc::SYS_kcmp, first, second, KCMP_VM, 0usize, 0usize) };
    (order >= 0).then_some(order == 0)
}

fn proportional_set_size(id: i32) -> Option<Size> {
    let text = read(format!("/proc/{id}/smaps_rollup"))?;
    let (_, after_label) = text.split_once("\nPss:")?;
    let kib = after_label.split_whitespace().next()?.parse().ok()?;
    Some(Size::kib(kib))
}

/// Returns what the program under a keeper is doing.
pub fn activity(root: Root) -> Activity {
    let processes = descendants(root, MOST_THREADS);
    let state = if all_asleep(&processes) && !waits_for_keeper(root.keeper, &processes) {
        State::Asleep
    } else {
        State::Active
    };
    let cpu = total_cpu(&processes);
    Activity { state, cpu }
}

/// A program with no living thread is being started or collected, and so is not asleep.
fn all_asleep(processes: &[Process]) -> bool {
    let mut any_alive = false;
    for process in processes {
        for thread in threads(process) {
            match Stat::of_thread(process.id, thread).map(|stat| stat.state) {
                Some('Z' | 'X') => {}
                None | Some('R') => return false,
                // This is a wait for the disk, unless it is a parent's wait in `vfork`.
                Some('D') if children(process).is_empty() => return false,
                Some(_) => any_alive = true,
            }
        }
    }
    any_alive
}

/// Whether the keeper is stopped, or has yet to make room for what the program writes to stderr.
fn waits_for_keeper(keeper: i32, processes: &[Process]) -> bool {
    match Stat::of(keeper).map(|stat| stat.state) {
        Some('S') => false,
        Some('R' | 'D') => processes.iter().any(is_blocked_on_stderr),
        _ => true,
    }
}

fn is_blocked_on_stderr(process: &Process) -> bool {
    let blocked_call = |thread| BlockedCall::of(process.id, thread).ok()?;
    let mut calls = threads(process).into_iter().filter_map(blocked_call);
    calls.any(|call| call.writes_stderr())
}

/// Whether the program under a keeper does nothing but wait for its stdin.
pub fn awaits_input(root: Root) -> AwaitsInput {
    let processes = descendants(root, MOST_THREADS);
    let mut awaits = AwaitsInput::No;
    for process in &processes {
        for thread in threads(process) {
            awaits = awaits.max(match BlockedCall::of(process.id, thread) {
                Ok(Some(call)) => call.awaits_stdin_of(processes[0].id),
                Ok(None) => return AwaitsInput::No,
                Err(_) if has_ended(process.id, thread) => AwaitsInput::No,
                Err(_) => AwaitsInput::Unknown,
            });
        }
    }
    if awaits == AwaitsInput::Unknown && !all_asleep(&processes) {
        return AwaitsInput::No;
    }
    awaits
}

fn has_ended(process: i32, thread: i32) -> bool {
    Stat::of_thread(process, thread).is_none_or(|stat| matches!(stat.state, 'Z' | 'X'))
}

/// How many processes and threads this user has.
pub fn tasks_of_user() -> u64 {
    let user = rustix::process::getuid().as_raw();
    let is_users =
        |id: &i32| rustix::fs::stat(format!("/proc/{id}")).is_ok_and(|it| it.st_uid == user);
    let processes = ids_in("/proc".into()).filter(is_users).filter_map(Stat::of);
    processes.map(|stat| stat.get(Field::Threads)).sum()
}

/// Kills the processes that a dead keeper left. The keeper's id cannot be reused by another
/// process until the keeper is waited for.
pub fn kill_session(keeper: i32) {
    for id in processes_with(Field::Session, keeper) {
        if let Some(group) = Stat::of(id).map(|stat| stat.get(Field::Group) as i32) {
            crate::run::os::kill_group(group);
        }
    }
}
