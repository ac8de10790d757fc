//! Limits that the host puts on every process (`ulimit`), which a judge would not.

use rustix::process::{Resource, getrlimit};

use crate::process::STACK_BYTES;
use crate::{Ending, Run};

/// What runtimes say when they cannot get the address space to start, or to start a thread.
const CANNOT_MAP: [&str; 6] = [
    "Could not reserve",
    "Could not allocate",
    "insufficient memory",
    "failed to map segment",
    "can't start new thread",
    "unable to create native thread",
];

/// The limit that may have ended a run, so that the program cannot be blamed. `ran_out` says
/// whether its runtime reported a failed allocation.
pub(crate) fn to_blame(run: &Run, ran_out: bool) -> Option<String> {
    let by = |signals: &[i32]| matches!(run.ending, Ending::Signalled(signal) if signals.contains(&signal));
    let failed = !matches!(
        run.ending,
        Ending::Exited(0) | Ending::TimedOut | Ending::OutOfMemory | Ending::Flooded
    );
    let cannot_map = || {
        CANNOT_MAP
            .iter()
            .any(|words| run.stderr.contains(words) || run.text().contains(words))
    };
    let lacks_memory = failed
        && (ran_out
            || by(&[libc::SIGSEGV, libc::SIGABRT, libc::SIGBUS, libc::SIGTRAP])
            || cannot_map());
    let used_up = |seconds: u64| run.elapsed.as_secs() + 1 >= seconds;
    type Explains<'a> = &'a dyn Fn(u64) -> bool;
    let limits: [(Resource, &str, Explains); 5] = [
        (Resource::As, "address space (ulimit -v)", &|_| lacks_memory),
        (Resource::Data, "data (ulimit -d)", &|_| lacks_memory),
        (Resource::Stack, "the stack (ulimit -s)", &|most| {
            most < STACK_BYTES && by(&[libc::SIGSEGV])
        }),
        (Resource::Cpu, "processor time (ulimit -t)", &|most| {
            used_up(most) && by(&[libc::SIGXCPU, libc::SIGKILL])
        }),
        (Resource::Fsize, "file size (ulimit -f)", &|most| {
            run.output().len() as u64 >= most
        }),
    ];
    let (_, name, _) = limits
        .iter()
        .find(|(resource, _, explains)| getrlimit(*resource).maximum.is_some_and(explains))?;
    Some(format!(
        "the program ended abnormally ({:?}) under this machine's limit on {name}, which may be the cause; lift the limit and try again",
        run.ending
    ))
}
