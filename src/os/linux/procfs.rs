//! Looking at living processes through `/proc`.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use crate::model::Size;
use crate::os::{Process, clock};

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

/// The numeric fields of `/proc/ID/stat` that follow the process's name.
struct Stat(Vec<u64>);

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
    ResidentPages = 24,
}

impl Stat {
    const FIRST_FIELD: usize = 3;
    const LAST_FIELD: usize = Field::ResidentPages as usize;

    fn of(id: i32) -> Option<Self> {
        let line = read(format!("/proc/{id}/stat"))?;
        let (_, after_name) = line.rsplit_once(") ")?;
        let fields = after_name
            .split(' ')
            .take(Self::LAST_FIELD - Self::FIRST_FIELD + 1);
        Some(Self(
            fields.map(|field| field.parse().unwrap_or(0)).collect(),
        ))
    }

    fn get(&self, field: Field) -> u64 {
        self.0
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

/// Returns the processes below `keeper`, parents first. The search stops once they hold over
/// `limit` threads.
pub fn descendants(keeper: i32, limit: usize) -> Vec<Process> {
    let mut pending = children(&Process {
        id: keeper,
        threads: 1,
        ..Process::default()
    });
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
pub fn shared_resident(process: &Process) -> Size {
    proportional_set_size(process.id).unwrap_or(process.resident)
}

fn proportional_set_size(id: i32) -> Option<Size> {
    let text = read(format!("/proc/{id}/smaps_rollup"))?;
    let (_, after_label) = text.split_once("\nPss:")?;
    let kib = after_label.split_whitespace().next()?.parse().ok()?;
    Some(Size::kib(kib))
}

/// Returns how long each thread has waited for a core.
pub fn queue_times(process: &Process) -> Vec<(i32, Duration)> {
    let queue_time = |thread| {
        let line = read(format!("/proc/{}/task/{thread}/schedstat", process.id))?;
        let nanoseconds = line.split(' ').nth(1)?.parse().ok()?;
        Some((thread, Duration::from_nanos(nanoseconds)))
    };
    threads(process)
        .into_iter()
        .filter_map(queue_time)
        .collect()
}

/// Whether the program under `keeper` does nothing but wait for its stdin. Returns `None` if the
/// system will not say.
pub fn awaits_input(keeper: i32) -> Option<bool> {
    let processes = descendants(keeper, 512);
    let mut awaits = false;
    for process in &processes {
        for thread in threads(process) {
            let path = format!("/proc/{}/task/{thread}/syscall", process.id);
            let line = match std::fs::read_to_string(path) {
                Ok(line) => line,
                Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => return None,
                Err(_) => continue,
            };
            // The line of a thread that is not blocked says `running`.
            let Some(call) = BlockedCall::parse(&line, process.id, thread) else {
                return Some(false);
            };
            awaits |= call.awaits_stdin_of(processes[0].id);
        }
    }
    Some(awaits)
}

/// The system call that a thread is blocked in.
struct BlockedCall {
    process: i32,
    thread: i32,
    number: libc::c_long,
    arguments: Vec<u64>,
}

impl BlockedCall {
    fn parse(line: &str, process: i32, thread: i32) -> Option<Self> {
        let mut words = line.split_whitespace();
        let number = words.next()?.parse().ok()?;
        let arguments = words
            .filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok())
            .collect();
        Some(Self {
            process,
            thread,
            number,
            arguments,
        })
    }

    /// Whether the call reads the stdin of `program`, or polls descriptors with no timeout.
    fn awaits_stdin_of(&self, program: i32) -> bool {
        let file = |id: i32, descriptor: u64| {
            std::fs::read_link(format!("/proc/{id}/fd/{descriptor}")).ok()
        };
        let is_endless = |milliseconds: u64| milliseconds as i32 == -1;
        // A runtime's helper threads always wait in epoll. Its main thread does so only for input.
        let is_main_thread = self.thread == self.process;
        match (self.number, &self.arguments[..]) {
            (libc::SYS_read | libc::SYS_readv, &[descriptor, ..]) => {
                file(self.process, descriptor) == file(program, 0)
            }
            (libc::SYS_pselect6, &[count, _, _, _, timeout, ..]) => count > 0 && timeout == 0,
            (libc::SYS_ppoll, &[_, count, timeout, ..]) => count > 0 && timeout == 0,
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_poll, &[_, count, timeout, ..]) => count > 0 && is_endless(timeout),
            #[cfg(target_arch = "x86_64")]
            (libc::SYS_epoll_wait, &[_, _, _, timeout, ..]) => {
                is_main_thread && is_endless(timeout)
            }
            (libc::SYS_epoll_pwait, &[_, _, _, timeout, ..]) => {
                is_main_thread && is_endless(timeout)
            }
            _ => false,
        }
    }
}

/// Kills the processes that a dead keeper left. The keeper's id cannot be reused by another
/// process until the keeper is waited for.
pub fn kill_session(keeper: i32) {
    for id in processes_with(Field::Session, keeper) {
        if let Some(group) = Stat::of(id).map(|stat| stat.get(Field::Group) as i32) {
            crate::os::kill_group(group);
        }
    }
}
