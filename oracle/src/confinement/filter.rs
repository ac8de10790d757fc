//! The seccomp filter: what Landlock does not cover, or does not on an older kernel.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use libc::{
    BPF_ABS, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO,
    SECCOMP_RET_USER_NOTIF,
};
use seccompiler::{
    BackendError, BpfProgram, BpfProgramRef, SeccompAction, SeccompCmpArgLen, SeccompCmpOp,
    SeccompCondition, SeccompFilter, SeccompRule, sock_filter,
};

use super::supervisor::{FILE_CALLS, MODE_CALLS, PROCESS_CALLS};

// Numbers from 424 on are the same on every processor.
const SETXATTRAT: i64 = 463;
const REMOVEXATTRAT: i64 = 466;
/// The last call that this filter was written against. Any above it is absent, as x32's all are.
const LAST_KNOWN_CALL: i64 = 467;

const F_SETOWN_EX: u64 = 15;
const FIOSETOWN: u64 = 0x8901;
const SIOCSPGRP: u64 = 0x8902;
const FS_IOC_FSSETXATTR: u64 = 0x401c_5820;
const FS_IOC_ENABLE_VERITY: u64 = 0x4080_6685;

/// Callers fall back on older calls, or do without.
const ABSENT: &[i64] = &[
    // The filter cannot see what these are asked to do.
    libc::SYS_io_uring_setup,
    libc::SYS_openat2,
    libc::SYS_pidfd_open,
    libc::SYS_pidfd_send_signal,
    // These reach what the user's other processes have made.
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_syslog,
];

/// They succeed and do nothing. Ordinary tools call them on their own files and processes, and would
/// stop at an error.
const IGNORED: &[i64] = &[
    // So the process group is one that nothing can leave.
    libc::SYS_setsid,
    libc::SYS_setpgid,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    libc::SYS_utimensat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    SETXATTRAT,
    REMOVEXATTRAT,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// An argument's number, and how it compares with a value. The kernel reads all of these as 32 bits.
type Condition = (u8, SeccompCmpOp, u64);

/// `None` on a processor that seccompiler does not know.
pub(super) fn of(confines: bool, is_watched: bool) -> Option<BpfProgramRef<'static>> {
    static FILTERS: [[OnceLock<Option<BpfProgram>>; 2]; 2] =
        [const { [const { OnceLock::new() }; 2] }; 2];
    FILTERS[usize::from(confines)][usize::from(is_watched)]
        .get_or_init(|| compile(confines, is_watched).ok())
        .as_deref()
}

fn compile(confines: bool, is_watched: bool) -> Result<BpfProgram, BackendError> {
    let error = |number: i32| SECCOMP_RET_ERRNO | number as u32;
    let mut actions = BTreeMap::new();
    let mut set = |calls: &[i64], action| actions.extend(calls.iter().map(|&call| (call, action)));
    if is_watched {
        set(
            &Vec::from_iter(FILE_CALLS.iter().map(|call| call.number)),
            SECCOMP_RET_USER_NOTIF,
        );
    }
    if confines {
        set(ABSENT, error(libc::ENOSYS));
        set(&[LAST_KNOWN_CALL + 1], error(libc::ENOSYS));
        set(IGNORED, error(0));
        // Landlock covers it only from Linux 6.2.
        set(&[libc::SYS_truncate], error(libc::EACCES));
        set(
            &[PROCESS_CALLS, MODE_CALLS, &[libc::SYS_socket]].concat(),
            SECCOMP_RET_USER_NOTIF,
        );
    }
    let exceptions = if confines {
        exceptions()
    } else {
        BTreeMap::new()
    };
    let mut spans: Vec<(u32, BpfProgram)> = Vec::new();
    for call in 0..=LAST_KNOWN_CALL + 1 {
        let usual = actions.get(&call).copied().unwrap_or(SECCOMP_RET_ALLOW);
        let decision = match exceptions.get(&call) {
            Some((cases, action)) => by_arguments(call, cases, *action, usual)?,
            None => vec![instruction(BPF_RET | BPF_K, usual)],
        };
        if spans.last().is_none_or(|(_, last)| *last != decision) {
            spans.push((call as u32, decision));
        }
    }
    let mut program = processor_check()?;
    program.push(instruction(BPF_LD | BPF_W | BPF_ABS, 0));
    program.extend(by_number(&spans)?);
    Ok(program)
}

/// For a call, the cases in which it gets another action than its usual one.
fn exceptions() -> BTreeMap<i64, (Vec<Condition>, u32)> {
    use SeccompCmpOp::{Eq, MaskedEq};
    let refuse = |cases: &[Condition]| (cases.to_vec(), SECCOMP_RET_ERRNO | libc::EACCES as u32);
    let allow = |case: Condition| (vec![case], SECCOMP_RET_ALLOW);
    // Before Linux 6.2, Landlock takes this for a mere read.
    let empties_unwritten = |argument| {
        let mask = MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64);
        [libc::O_RDONLY, libc::O_ACCMODE]
            .map(|mode| (argument, mask.clone(), (mode | libc::O_TRUNC) as u64))
    };
    // It can send to any address, though it was made as one of a pair. The mask takes in SOCK_RAW.
    let is_datagram = (1, MaskedEq(0xe), libc::SOCK_DGRAM as u64);
    // These aim a file's signals at any process, or change its attributes.
    let commands = [libc::F_SETOWN as u64, F_SETOWN_EX];
    let requests = [
        FIOSETOWN,
        SIOCSPGRP,
        u64::from(libc::FS_IOC_SETFLAGS as u32),
        FS_IOC_FSSETXATTR,
        FS_IOC_ENABLE_VERITY,
    ];
    BTreeMap::from([
        (libc::SYS_openat, refuse(&empties_unwritten(2))),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, refuse(&empties_unwritten(1))),
        (libc::SYS_socketpair, refuse(&[is_datagram])),
        (
            libc::SYS_fcntl,
            refuse(&commands.map(|command| (1, Eq, command))),
        ),
        (
            libc::SYS_ioctl,
            refuse(&requests.map(|request| (1, Eq, request))),
        ),
        // Every program asks for its own limits.
        (libc::SYS_prlimit64, allow((0, Eq, 0))),
        // Go interrupts its threads with this signal all the time, and other programs ignore it.
        (libc::SYS_tgkill, allow((2, Eq, libc::SIGURG as u64))),
    ])
}

fn filter(rules: BTreeMap<i64, Vec<SeccompRule>>) -> Result<BpfProgram, BackendError> {
    let processor = std::env::consts::ARCH.try_into()?;
    SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Log, processor)?.try_into()
}

/// What seccompiler starts each filter with: it kills a program that calls as another processor would.
fn processor_check() -> Result<BpfProgram, BackendError> {
    let mut program = filter(BTreeMap::new())?;
    program.pop();
    Ok(program)
}

/// seccompiler has no action for a supervisor, so its two actions stand in for ours.
fn by_arguments(
    call: i64,
    cases: &[Condition],
    action: u32,
    usual: u32,
) -> Result<BpfProgram, BackendError> {
    let rules = cases.iter().cloned().map(|(argument, comparison, value)| {
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            comparison,
            value,
        )?])
    });
    let mut program = filter([(call, rules.collect::<Result<_, _>>()?)].into())?;
    for step in program
        .iter_mut()
        .filter(|step| u32::from(step.code) == BPF_RET | BPF_K)
    {
        step.k = if step.k == libc::SECCOMP_RET_LOG {
            action
        } else {
            usual
        };
    }
    Ok(program.split_off(processor_check()?.len()))
}

/// A binary search among spans of calls, each given by its first. The kernel compiles a filter at every
/// start and tries it on every number, which is slower for seccompiler's own list.
fn by_number(spans: &[(u32, BpfProgram)]) -> Result<BpfProgram, BackendError> {
    if let [(_, only)] = spans {
        return Ok(only.clone());
    }
    let (lower, upper) = spans.split_at(spans.len() / 2);
    let below = by_number(lower)?;
    let choice = sock_filter {
        jt: u8::try_from(below.len()).map_err(|_| BackendError::FilterTooLarge(below.len()))?,
        ..instruction(BPF_JMP | BPF_JGE | BPF_K, upper[0].0)
    };
    Ok([vec![choice], below, by_number(upper)?].concat())
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}
