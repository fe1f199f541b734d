//! Looking at living processes through `/proc`.

use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use crate::model::Size;
use crate::os::{Process, clock};

fn read(path: String) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    // Through `take`, which does not first ask for a length that `/proc` does not know.
    std::fs::File::open(path)
        .ok()?
        .take(1 << 20)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn numbered(folder: String) -> impl Iterator<Item = i32> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// A process's `stat` line, by the field numbers of proc(5).
struct Stat(Vec<u64>);

impl Stat {
    const PARENT: usize = 4;
    const SESSION: usize = 6;

    fn of(id: i32) -> Option<Self> {
        let line = read(format!("/proc/{id}/stat"))?;
        let after_name = line.rsplit_once(") ")?.1;
        Some(Self(
            after_name
                .split(' ')
                .take(22)
                .map(|field| field.parse().unwrap_or(0))
                .collect(),
        ))
    }

    fn get(&self, field: usize) -> u64 {
        self.0.get(field - 3).copied().unwrap_or(0)
    }
}

fn processes_with(field: usize, value: i32) -> Vec<i32> {
    let matches = |id: &i32| Stat::of(*id).is_some_and(|stat| stat.get(field) == value as u64);
    numbered("/proc".into()).filter(matches).collect()
}

fn threads(process: &Process) -> Vec<i32> {
    match process.threads {
        1 => vec![process.id],
        _ => numbered(format!("/proc/{}/task", process.id)).collect(),
    }
}

fn children(process: &Process) -> Vec<i32> {
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*LISTED {
        return processes_with(Stat::PARENT, process.id);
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
    let ticks =
        |count| Duration::from_millis(count * 1000 / rustix::param::clock_ticks_per_second());
    // The id of a process's CPU clock, as `clock_getcpuclockid` makes it.
    let cpu = clock((!id << 3) | 2).unwrap_or_else(|| ticks(stat.get(14) + stat.get(15)));
    let mut process = Process {
        id,
        threads: stat.get(20).max(1) as usize,
        cpu,
        children_cpu: ticks(stat.get(16) + stat.get(17)),
        resident: Size::default(),
    };
    // A process whose first thread has ended shows its memory only under the others.
    let pages = match stat.get(24) {
        0 => threads(&process)
            .into_iter()
            .filter_map(Stat::of)
            .map(|stat| stat.get(24))
            .max(),
        pages => Some(pages),
    };
    process.resident = Size(pages.unwrap_or(0) * rustix::param::page_size() as u64);
    Some(process)
}

/// The processes below `keeper`, parents first. It stops once they hold over `limit` threads.
pub fn descendants(keeper: i32, limit: usize) -> Vec<Process> {
    let mut pending = children(&Process {
        id: keeper,
        threads: 1,
        ..Process::default()
    });
    let (mut found, mut count) = (Vec::new(), 0);
    while let Some(id) = pending.pop() {
        let Some(process) = process(id) else { continue };
        found.push(process);
        count += process.threads;
        if count > limit {
            break;
        }
        pending.extend(children(&process));
    }
    found
}

/// Resident memory, with each shared page split among the processes that share it.
pub fn shared_resident(process: &Process) -> Size {
    let share = || {
        let text = read(format!("/proc/{}/smaps_rollup", process.id))?;
        text.split_once("\nPss:")?
            .1
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    };
    share().map_or(process.resident, Size::kib)
}

/// How long each thread has waited for a core.
pub fn queue_times(process: &Process) -> Vec<(i32, Duration)> {
    let waited = |thread| {
        let line = read(format!("/proc/{}/task/{thread}/schedstat", process.id))?;
        Some((
            thread,
            Duration::from_nanos(line.split(' ').nth(1)?.parse().ok()?),
        ))
    };
    threads(process).into_iter().filter_map(waited).collect()
}

/// Whether the program under `keeper` does nothing but wait for its stdin; `None` if the system
/// will not say.
pub fn awaits_input(keeper: i32) -> Option<bool> {
    let processes = descendants(keeper, 512);
    let target =
        |id: i32, descriptor: u64| std::fs::read_link(format!("/proc/{id}/fd/{descriptor}")).ok();
    let mut waits = false;
    for process in &processes {
        for thread in threads(process) {
            let line = match std::fs::read_to_string(format!(
                "/proc/{}/task/{thread}/syscall",
                process.id
            )) {
                Ok(line) => line,
                Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => return None,
                Err(_) => continue,
            };
            let mut words = line.split_whitespace();
            let Some(call) = words.next().and_then(|word| word.parse().ok()) else {
                return Some(false);
            };
            let arguments: Vec<u64> = words
                .filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok())
                .collect();
            let [first, second, third, fourth, fifth, ..] = arguments[..] else {
                continue;
            };
            waits |= match call {
                libc::SYS_read | libc::SYS_readv => {
                    target(process.id, first) == target(processes[0].id, 0)
                }
                libc::SYS_pselect6 => first > 0 && fifth == 0,
                libc::SYS_ppoll => second > 0 && third == 0,
                #[cfg(target_arch = "x86_64")]
                libc::SYS_poll => second > 0 && third as i32 == -1,
                #[cfg(target_arch = "x86_64")]
                libc::SYS_epoll_wait => thread == process.id && fourth as i32 == -1,
                // A runtime's helper threads wait like this for ever; its main loop only for input.
                libc::SYS_epoll_pwait => thread == process.id && fourth as i32 == -1,
                _ => false,
            };
        }
    }
    Some(waits)
}

/// Kills what a dead keeper left. Its id is safe to use until the keeper is waited for.
pub fn kill_session(keeper: i32) {
    for id in processes_with(Stat::SESSION, keeper) {
        if let Some(group) = Stat::of(id).map(|stat| stat.get(5) as i32) {
            crate::os::kill_group(group);
        }
    }
}
