//! What processes are doing, as `/proc` shows it.

use std::fs::{read_dir, read_link, read_to_string};
use std::path::Path;
use std::time::Duration;

use super::Group;

/// Of several threads, the one that comes latest here counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Activity {
    /// It waits for another thread or process, or for something that cannot be seen.
    Blocked,
    /// Only input will wake it.
    Reading,
    /// It will wake by itself.
    Sleeping,
    Running,
}

/// proc_pid_stat(5): the name in brackets is field 2, the state 3, and the two times 14 and 15.
fn time_and_state(folder: &Path) -> (Duration, Option<char>) {
    let stat = read_to_string(folder.join("stat")).unwrap_or_default();
    let mut fields = stat
        .rsplit(')')
        .next()
        .unwrap_or_default()
        .split_whitespace();
    let state = fields.next().and_then(|state| state.chars().next());
    let ticks: u64 = fields.skip(10).take(2).flat_map(str::parse::<u64>).sum();
    (
        Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        state,
    )
}

/// The processor time that a group's leader has used, and whether it is asleep.
pub(crate) fn times_of(group: &Group) -> (Duration, bool) {
    let (time, state) = time_and_state(format!("/proc/{}", group.leader.as_raw_pid()).as_ref());
    (time, matches!(state, Some('S' | 'T')))
}

pub(crate) fn processor_time(processes: &[String]) -> Duration {
    processes
        .iter()
        .map(|pid| time_and_state(&Path::new("/proc").join(pid)).0)
        .sum()
}

/// `input` is the inode of the pipe that they read from.
pub(crate) fn of(processes: &[String], input: u64) -> Activity {
    let of_process = |pid: &String| {
        let threads = read_dir(format!("/proc/{pid}/task"))
            .into_iter()
            .flatten()
            .flatten();
        threads
            .map(|thread| of_thread(&thread.path(), thread.file_name() == **pid, input))
            .max()
    };
    processes
        .iter()
        .filter_map(of_process)
        .max()
        .unwrap_or(Activity::Blocked)
}

fn of_thread(folder: &Path, is_main: bool, input: u64) -> Activity {
    match time_and_state(folder).1 {
        Some('R' | 'D') => Activity::Running,
        Some('S') => in_its_call(folder, is_main, input).unwrap_or(Activity::Blocked),
        _ => Activity::Blocked,
    }
}

/// proc_pid_syscall(5) gives the number of the call that a thread waits in, and then its arguments.
fn in_its_call(folder: &Path, is_main: bool, input: u64) -> Option<Activity> {
    let line = read_to_string(folder.join("syscall")).ok()?;
    let mut words = line.split_whitespace();
    let Ok(call) = words.next()?.parse::<i64>() else {
        return Some(Activity::Running);
    };
    let arguments = Vec::from_iter(
        words.filter_map(|word| u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()),
    );
    let has_milliseconds = |nth: usize| Some(*arguments.get(nth)? as i32 >= 0);
    let has_timespec = |nth: usize| Some(*arguments.get(nth)? != 0);
    let has_timeout = match call {
        libc::SYS_read | libc::SYS_readv | libc::SYS_splice => {
            let file = read_link(folder.join(format!("fd/{}", arguments.first()?))).ok()?;
            return (file == Path::new(&format!("pipe:[{input}]"))).then_some(Activity::Reading);
        }
        libc::SYS_nanosleep | libc::SYS_clock_nanosleep => true,
        // A runtime's other threads wait in these for their own reasons.
        _ if !is_main => return None,
        libc::SYS_epoll_pwait => has_milliseconds(3)?,
        libc::SYS_ppoll => has_timespec(2)?,
        libc::SYS_pselect6 => has_timespec(4)?,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => has_milliseconds(3)?,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => has_milliseconds(2)?,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => has_timespec(4)?,
        _ => return None,
    };
    Some(if has_timeout {
        Activity::Sleeping
    } else {
        Activity::Reading
    })
}
