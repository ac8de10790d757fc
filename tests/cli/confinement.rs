//! What a program cannot do, and that it is not blamed for that. Every target is the test's own.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, symlink};
use std::os::unix::net::{UnixDatagram, UnixListener};
use std::process::{Command, Stdio};

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::support::{Ran, SHORT_SUM, SUM, Scratch, eventually, processes_under, sums};

const CHECK: &str = "check sum.ctd --trusted ok.py --seed 1 --cases 4 --small --blind";
const SECRET: &str = "not-for-programs";

/// With a file of the user's, which is in the working folder and yet no program's own.
fn with_secret() -> (Scratch, String) {
    let scratch = sums();
    let path = scratch.write("secret", SECRET).path("secret");
    (scratch, path.display().to_string())
}

/// Runs a program that is right if each statement raises `OSError`, and else names the one that did not.
#[track_caller]
fn refuses_all(scratch: &Scratch, statements: &[String]) {
    let program = format!(
        "import ctypes, fcntl, os, resource, socket\nfor statement in {statements:?}:\n    try:\n        exec(statement)\n    except OSError:\n        continue\n    print('allowed:', statement)\n{SUM}"
    );
    scratch
        .write("my.py", program)
        .run(&format!("{CHECK} my.py"))
        .exits(0);
}

#[test]
fn a_program_reads_and_changes_nothing_of_the_users() {
    let (scratch, secret) = with_secret();
    let scratch = scratch.with_own_cache();
    scratch.write(".cache/entry", "");
    let folder = scratch.path("").display().to_string();
    let before = std::fs::metadata(&secret).unwrap();
    let mut statements = vec![
        format!("os.open('{secret}', os.O_RDONLY)"),
        format!("os.open('{secret}', os.O_WRONLY)"),
        format!("os.open('{folder}/ok.py', os.O_RDONLY)"),
        format!("os.open('{folder}/new', os.O_WRONLY | os.O_CREAT)"),
        format!("os.open('{folder}/.cache/entry', os.O_WRONLY)"),
        format!("os.truncate('{secret}', 0)"),
        format!("os.remove('{secret}')"),
        format!("os.rename('{secret}', 'taken')"),
        format!("os.link('{secret}', 'taken')"),
        format!("os.chmod('{secret}', 0)"),
        format!("os.symlink('{secret}', 'link'); os.chmod('link', 0)"),
        format!("os.listdir('{folder}')"),
    ];
    statements.extend(
        [
            "os.open(__file__, os.O_WRONLY)",
            "os.open(__file__, os.O_RDONLY | os.O_TRUNC)",
            "os.fchmod(os.open(__file__, os.O_RDONLY), 0)",
            "os.listdir('..')",
            "os.open('/etc/shadow', os.O_RDONLY)",
            "os.read(os.open(f'/proc/{os.getppid()}/environ', os.O_RDONLY), 1)",
        ]
        .map(String::from),
    );
    refuses_all(&scratch, &statements);
    let quiet = format!(
        "import os\nos.utime('{secret}', (1, 1))\nos.chown('{secret}', 1, 1)\nos.setxattr('{secret}', 'user.a', b'')\n{SUM}"
    );
    scratch
        .write("my.py", quiet)
        .run(&format!("{CHECK} my.py"))
        .exits(0);
    let after = std::fs::metadata(&secret).unwrap();
    assert_eq!(
        (after.ctime(), after.ctime_nsec()),
        (before.ctime(), before.ctime_nsec())
    );
    assert_eq!(scratch.read("secret"), SECRET);
}

#[test]
fn a_program_has_its_scratch_folder_and_finds_it_empty() {
    let program = format!(
        "import os, subprocess, tempfile\nassert not os.listdir('.')\nos.mkdir('a'); tempfile.mkstemp()\nopen('a/b', 'w').write('#!/bin/sh')\nos.chmod('a/b', 0o700); os.rename('a/b', 'a/c'); subprocess.run('a/c', check=True)\nchild = subprocess.Popen(['sleep', '60']); child.kill(); assert child.wait() == -9\n{SUM}"
    );
    let report = sums()
        .write("my.py", program)
        .run(&format!("{CHECK} my.py -j 1 --json"))
        .exits(0)
        .json();
    assert_eq!(report["notes"], serde_json::json!([]));
}

#[test]
fn a_program_reaches_no_socket_and_no_other_process() {
    let scratch = sums();
    let (stream, datagram) = (scratch.path("stream"), scratch.path("datagram"));
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let _local = (
        UnixListener::bind(&stream).unwrap(),
        UnixDatagram::bind(&datagram).unwrap(),
    );
    let mut bystander = Command::new("sleep").arg("600").spawn().unwrap();
    let (port, pid) = (tcp.local_addr().unwrap().port(), bystander.id());
    refuses_all(
        &scratch,
        &[
            format!("socket.socket().connect(('127.0.0.1', {port}))"),
            format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', {port}))"),
            format!("socket.socket(socket.AF_UNIX).connect({stream:?})"),
            format!("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'', {datagram:?})"),
            format!("os.kill({pid}, 15)"),
            "os.kill(os.getppid(), 0)".into(),
            format!("resource.prlimit({pid}, resource.RLIMIT_CPU, (0, 0))"),
            format!("os.sched_setaffinity({pid}, [0])"),
            format!("fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})"),
            format!("if ctypes.CDLL(None).ptrace(0x4206, {pid}, 0, 0): raise OSError"),
        ],
    );
    assert!(bystander.try_wait().unwrap().is_none());
    bystander.kill().unwrap();
    bystander.wait().unwrap();
}

#[test]
fn a_program_gets_no_stray_variable_descriptor_or_core_file() {
    let (scratch, _) = with_secret();
    let program = format!(
        "import os, resource\nassert 'TOKEN' not in os.environ\nassert resource.getrlimit(resource.RLIMIT_CORE)[0] == min(1, CORE)\ntry:\n    print(os.pread(50, 99, 0))\nexcept OSError:\n    pass\n{SUM}"
    );
    let hard = Command::new("bash")
        .args(["-c", "ulimit -Hc"])
        .output()
        .unwrap()
        .stdout;
    scratch.write(
        "my.py",
        program.replace("CORE)\n", if hard == b"0\n" { "0)\n" } else { "1)\n" }),
    );
    let output = Command::new("bash")
        .args([
            "-c",
            &format!("TOKEN=1 exec \"$0\" {CHECK} my.py 50<secret"),
            env!("CARGO_BIN_EXE_banrye"),
        ])
        .current_dir(scratch.path(""))
        .output();
    Ran::of(output.unwrap()).exits(0);
}

#[test]
fn a_refusal_gives_no_verdict_and_names_the_flag_that_lifts_it() {
    let (scratch, secret) = with_secret();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = tcp.local_addr().unwrap().port();
    std::fs::create_dir(scratch.path("logs")).unwrap();
    let logs = scratch.path("logs");
    let library = scratch.write("lib/extra.py", "").path("lib");
    for (statement, flag) in [
        (
            format!("os.open('{secret}', os.O_RDONLY)"),
            format!("--allow {secret}"),
        ),
        (
            format!("try: os.open('{secret}', os.O_RDONLY)\nexcept OSError: os._exit(9)"),
            format!("--allow {secret}"),
        ),
        (
            format!("try: os.open('{secret}', os.O_RDONLY)\nexcept OSError as error: print(error)"),
            format!("--allow {secret}"),
        ),
        (
            format!("open({:?}, 'w')", logs.join("new")),
            format!("--allow {}", logs.display()),
        ),
        (
            format!("sys.path.append({library:?})\nimport extra"),
            format!("--allow {}", library.display()),
        ),
        ("os.environ['TOKEN']".into(), "--env TOKEN".into()),
        (
            format!("socket.socket().connect(('127.0.0.1', {port}))"),
            "--no-sandbox".into(),
        ),
    ] {
        scratch.write(
            "my.py",
            format!("import os, socket, sys\n{statement}\n{SUM}"),
        );
        let check = |flag: &str| scratch.run_under(&format!("{CHECK} my.py {flag}"), "TOKEN", "1");
        check("").exits(3).complains(&format!("`{flag}`"));
        check(&flag).exits(0);
    }
    assert!(!scratch.path("counterexamples").exists());
    scratch.write(
        "my.py",
        format!("assert open('{secret}').read() == '{SECRET}'\n{SUM}"),
    );
    scratch
        .run(&format!("{CHECK} my.py --allow secret"))
        .exits(0);
    scratch
        .run(&format!("{CHECK} my.py --allow absent"))
        .exits(2)
        .complains("absent");
    scratch
        .run(&format!("{CHECK} my.py --env A=1"))
        .exits(2)
        .complains("only a name");
}

#[test]
fn every_role_is_confined_and_none_gets_the_program_blamed() {
    let (scratch, secret) = with_secret();
    let reads = format!("import os\nos.open('{secret}', os.O_RDONLY)\n");
    let quietly =
        format!("import os\ntry: os.open('{secret}', os.O_RDONLY)\nexcept OSError: print(7)\n");
    scratch
        .write("trusted.py", reads.clone() + SUM)
        .write("quiet.py", quietly + SUM)
        .write("tool.py", &reads)
        .write(
            "generator.py",
            reads + "import sys\nprint(1)\nprint(sys.argv[1])",
        );
    for arguments in [
        "sum.ctd --trusted trusted.py",
        "sum.ctd --trusted quiet.py",
        "sum.ctd --trusted ok.py --checker tool.py",
        "sum.ctd --trusted ok.py --validator tool.py",
        "generator.py --trusted ok.py",
    ] {
        let ran = scratch.run(&format!("check {arguments} right.py --seed 1 --cases 4"));
        ran.exits(3).complains(&format!("`--allow {secret}`"));
    }
}

#[test]
fn a_packages_programs_cannot_read_its_answers_or_write_through_its_scripts() {
    let (scratch, secret) = with_secret();
    let answer = scratch.path("p/data/secret/1.ans");
    scratch
        .write("p/problem.yaml", "name: Sum")
        .write("p/data/secret/1.in", "1\n7\n")
        .write("p/data/secret/1.ans", "7\n")
        .write("p/submissions/accepted/ok.py", SUM)
        .write(
            "p/submissions/wrong_answer/peek.py",
            format!("import os\nos.write(1, os.read(os.open({answer:?}, 0), 9))"),
        )
        .write(
            "p/input_validators/v/build",
            format!("#!/bin/sh\nrm -f {secret}\nprintf '#!/bin/sh\\nexit 42' >run\nchmod +x run"),
        );
    scratch
        .run("audit p --cases 2 --seed 1")
        .exits(3)
        .prints("--allow");
    assert_eq!(scratch.read("secret"), SECRET);

    let checker = format!(
        "import os, sys\nos.symlink('{secret}', sys.argv[3] + 'judgemessage.txt')\nsys.exit(42 if sys.stdin.read() == open(sys.argv[2]).read() else 43)"
    );
    scratch
        .write("p/output_validator/check.py", checker)
        .write("my.py", "print(-1)");
    assert!(
        !scratch
            .run("check p my.py --cases 0")
            .exits(1)
            .stdout
            .contains(SECRET)
    );

    scratch.write("folder/main.py", "print(0)");
    symlink(&secret, scratch.path("folder/table.txt")).unwrap();
    scratch
        .run(&format!("{CHECK} folder"))
        .exits(3)
        .complains("leads out");
}

#[test]
fn a_program_reads_the_modules_that_it_imports_and_no_others() {
    let (scratch, secret) = with_secret();
    scratch
        .write("first.py", "from parts.second import total")
        .write("parts/second.py", "total = sum");
    let program = SUM.replace("sum", "first.total");
    scratch.write("my.py", format!("import first\n{program}"));
    scratch.run(&format!("{CHECK} my.py")).exits(0);
    scratch.run(&format!("{CHECK} -c 'python3 my.py'")).exits(0);
    symlink(&secret, scratch.path("posing.py")).unwrap();
    scratch
        .write("my.py", "import posing")
        .run(&format!("{CHECK} my.py"))
        .exits(3)
        .complains("--allow");
}

#[test]
fn what_a_runtime_does_well_without_hides_no_verdict() {
    let scratch = sums();
    scratch
        .write("helper.py", "")
        .write("ok.py", format!("import helper\n{SUM}"));
    let mut python = Command::new("python3");
    assert!(
        python
            .args(["-m", "py_compile"])
            .arg(scratch.path("helper.py"))
            .status()
            .unwrap()
            .success()
    );
    for (program, verdict) in [
        ("import helper\n1 // 0", "RE"),
        ("print(-1)", "WA"),
        ("{}['TOKEN']", "RE"),
    ] {
        let ran = scratch.write("my.py", program).run_under(
            &format!("{CHECK} my.py --json"),
            "TOKEN",
            "1",
        );
        let report = ran.exits(1).json();
        assert_eq!(
            (&report["verdict"], &report["notes"]),
            (&verdict.into(), &serde_json::json!([]))
        );
    }
}

#[test]
fn a_typed_command_gets_its_variables_and_what_its_scripts_start() {
    let (scratch, elsewhere) = (sums(), Scratch::new());
    let library = elsewhere.write("lib/far.py", "").path("lib");
    symlink(&library, scratch.path("linked")).unwrap();
    scratch
        .write("by_path.py", format!("import far\n{SUM}"))
        .write("by_link.py", format!("import os, \\\n  linked.far\n{SUM}"))
        .script(
            "run.sh",
            "#!/bin/sh\nexec python3 \"$(dirname \"$0\")/right.py\"",
        );
    scratch
        .run_under(
            &format!("{CHECK} -c 'python3 by_path.py'"),
            "PYTHONPATH",
            &library,
        )
        .exits(0);
    scratch.run(&format!("{CHECK} by_link.py")).exits(0);
    scratch.run(&format!("{CHECK} -c ./run.sh")).exits(0);
    let with_answer = |arguments: &str| scratch.run_under(arguments, "ANSWER", "-5");
    let report = with_answer(&format!("{CHECK} -c 'echo $ANSWER' --json"))
        .exits(1)
        .json();
    assert_eq!(report["failure"]["actual"], "-5\n");
    with_answer("replay counterexamples")
        .exits(3)
        .complains("`--env ANSWER`");
    with_answer(&report["failure"]["replay"].as_str().unwrap()["banrye ".len()..])
        .exits(1)
        .prints("-5");
}

#[test]
#[ignore = "needs Node.js"]
fn a_node_command_reads_its_modules_and_packages() {
    let scratch = sums();
    scratch
        .write("package.json", "{}")
        .write("node_modules/package/index.js", "")
        .write("above.js", "require('package')")
        .write(
            "src/my.cjs",
            "require('../above'); throw new RangeError('its own')",
        );
    scratch
        .run(&format!("{CHECK} -c 'node src/my.cjs' --shrink-time 0.01"))
        .exits(1)
        .prints("its own");
}

#[test]
fn an_edit_harms_no_file_even_one_that_the_program_may_write() {
    let (scratch, secret) = with_secret();
    let program = format!(
        "import os\nDEBUG = False\nif DEBUG:\n    os.write(os.open('{secret}', os.O_WRONLY), b'x')\ninput()\nprint(sum(set(map(int, input().split()))))"
    );
    let check = "check sum.ctd my.py --trusted ok.py --seed 1 --hint-time 60 --allow secret";
    scratch.write("my.py", &program).run(check).exits(1);
    assert_eq!(scratch.read("secret"), SECRET);
    // The search does reach that line.
    scratch.run(&format!("{check} --no-sandbox")).exits(1);
    assert_ne!(scratch.read("secret"), SECRET);
}

#[test]
fn a_found_config_and_a_saved_command_widen_nothing() {
    let (scratch, secret) = with_secret();
    let elsewhere = Scratch::new();
    let library = elsewhere.write("private.py", "").path("");
    scratch
        .write("my.py", format!("import private\n{SUM}"))
        .write("my.x", "");
    scratch.write(
        "banrye.toml",
        format!("include = [{library:?}]\n[languages.x]\nextensions = ['x']\nrun = 'cat {secret}'"),
    );
    scratch
        .run(&format!("{CHECK} my.py"))
        .exits(3)
        .complains("--allow");
    scratch
        .run(&format!("{CHECK} my.x"))
        .exits(3)
        .complains(&secret);
    scratch
        .run(&format!("{CHECK} my.py --config banrye.toml"))
        .exits(0);
    for key in ["allow = ['/']", "sandbox = false", "env = ['TOKEN']"] {
        scratch
            .write("banrye.toml", key)
            .run(&format!("{CHECK} right.py"))
            .exits(2)
            .complains("unknown field");
    }
    scratch.write("banrye.toml", "");
    scratch
        .run(&format!("{CHECK} -c 'cat secret'"))
        .exits(1)
        .prints(SECRET);
    let replayed = scratch
        .run("replay counterexamples")
        .exits(3)
        .complains(&secret);
    assert!(!replayed.stdout.contains(SECRET));
    scratch
        .run("replay counterexamples --allow secret")
        .exits(1);
}

#[test]
fn a_folder_that_poses_as_a_toolchain_opens_nothing() {
    let (scratch, elsewhere) = (sums(), Scratch::new());
    let secret = elsewhere.write("secret", SECRET).path("secret");
    scratch.script(
        "tool/bin/run",
        &format!("#!/bin/sh\ncat {}", secret.display()),
    );
    symlink(elsewhere.path(""), scratch.path("tool/lib")).unwrap();
    scratch
        .run(&format!("{CHECK} -c tool/bin/run"))
        .exits(3)
        .complains("--allow");
}

#[test]
fn a_kill_leaves_no_process_and_the_next_run_no_folder() {
    let scratch = sums();
    let temporary = scratch
        .write("tmp/banrye-scratch-notes/mine", "")
        .path("tmp");
    let daemon = "import os, subprocess\nos.mkdir('closed', 0o300); open('closed/file', 'w')\nsubprocess.run('setsid sleep 600 & exec sleep 600', shell=True)";
    let mut command = scratch
        .write("my.py", daemon)
        .command(&format!("{CHECK} my.py -j 1 --tle 600"));
    let mut banrye = command
        .env("TMPDIR", &temporary)
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    assert!(eventually(|| processes_under(&temporary) >= 4));
    banrye.kill().unwrap();
    banrye.wait().unwrap();
    assert!(eventually(|| processes_under(&temporary) == 0));
    assert!(scratch.files_in("tmp") > 1);
    scratch
        .run_under(&format!("{CHECK} right.py"), "TMPDIR", &temporary)
        .exits(0);
    assert_eq!(
        (
            scratch.files_in("tmp"),
            scratch.files_in("tmp/banrye-scratch-notes")
        ),
        (1, 1)
    );
}

/// Does the work on a thread to which the kernel seems to lack this call.
fn without(call: i64, work: impl FnOnce() + Send) {
    let absent = SeccompAction::Errno(libc::ENOSYS as u32);
    let processor = std::env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(
        [(call, Vec::new())].into(),
        SeccompAction::Allow,
        absent,
        processor,
    );
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            seccompiler::apply_filter(&filter).unwrap();
            work()
        });
    });
}

#[test]
fn where_the_kernel_cannot_confine_only_what_was_named_runs() {
    for call in [libc::SYS_landlock_create_ruleset, libc::SYS_seccomp] {
        let scratch = sums();
        scratch.write("my.py", SHORT_SUM.replace("[:3]", "[1:]"));
        without(call, || {
            let check = "check sum.ctd my.py --trusted ok.py --seed 1 --hint-time 60 --json";
            let ran = scratch.run(check).exits(1);
            assert_eq!(ran.stderr.matches("cannot confine").count(), 1);
            assert!(ran.json()["repair"].is_null());
            scratch
                .run("replay counterexamples")
                .exits(3)
                .complains("--no-sandbox");
            scratch.run("replay counterexamples --no-sandbox").exits(1);
            let lifted = scratch.run(&format!("{check} --no-sandbox")).exits(1);
            assert!(lifted.json()["repair"].is_object() && !lifted.stderr.contains("confine"));
            scratch.write("banrye.toml", "languages.c.compiler = 'cc'");
            scratch
                .run(&format!("{CHECK} right.py"))
                .exits(3)
                .complains("banrye.toml");
            scratch
                .run(&format!("{CHECK} right.py --config banrye.toml"))
                .exits(0);
        });
    }
}

#[test]
#[ignore = "needs a C compiler"]
fn a_compiler_reads_only_headers_and_a_silent_crash_is_traced_to_its_refusal() {
    let (scratch, secret) = with_secret();
    let check = |program: &str| {
        scratch
            .write("a/my.c", program)
            .run(&format!("{CHECK} a/my.c"))
    };
    let ran = check("#include \"../secret\"")
        .exits(3)
        .complains(&format!("`--allow {secret}`"));
    assert!(!ran.stderr.contains(SECRET));
    check(&format!(
        "#include <stdio.h>\nint main() {{ fputs(\"\\n.\", fopen(\"{secret}\", \"w\")); }}"
    ))
    .exits(3)
    .complains(&secret);
    scratch
        .write("lib/a.h", "#include \"b.h\"")
        .write("lib/b.h", "#include <stdio.h>");
    check("#include \"../lib/a.h\"\nint main() { puts(\"-1\"); }")
        .exits(1)
        .prints("WA");
    assert_eq!(scratch.read("secret"), SECRET);
}

#[test]
#[ignore = "needs Cargo and its registry"]
fn a_cargo_project_gets_its_crates_and_its_build_script_nothing_else() {
    let (scratch, secret) = with_secret();
    scratch
        .write("w/p/Cargo.toml", "[package]\nname = 'p'\nedition = '2021'\n[dependencies]\nitoa = '1'\nq.path = '../../q'")
        .write("w/Cargo.toml", "[workspace]\nmembers = ['p']")
        .write("q/Cargo.toml", "[package]\nname = 'q'\nedition = '2021'")
        .write("q/src/lib.rs", "pub const ANSWER: i32 = -7;")
        .write("w/p/src/main.rs", "fn main() { println!(\"{}\", itoa::Buffer::new().format(q::ANSWER)); }")
        .write("w/p/build.rs", format!("fn main() {{ assert!(std::fs::read({secret:?}).is_err() && std::fs::remove_file({secret:?}).is_err()); let _ = std::fs::write(\"src/main.rs\", \"\"); }}"));
    let check = || {
        scratch
            .run(&format!("{CHECK} w/p --shrink-time 0.01"))
            .exits(1)
    };
    check().prints("-7");
    scratch.write("q/src/lib.rs", "pub const ANSWER: i32 = -8;");
    check().prints("-8");
    assert_eq!(
        (scratch.files_in("w"), scratch.files_in("w/p")),
        (2, 3),
        "no Cargo.lock and no target"
    );
}
