//! A program runs as it was saved, and is blamed only for what it did.

use std::process::Command;

use crate::support::{Ran, SUM, processes_under, sums};

const CHECK: &str = "check sum.ctd my.py --trusted ok.py --cases 30 --seed 1";

#[test]
fn a_literal_is_never_repaired() {
    let scratch = sums();
    let odd = format!("assert len('\u{200b}\u{a0}') == 2 and '\u{a0}' != ' '\n{SUM}");
    scratch.write("my.py", &odd).run(CHECK).exits(0);
    scratch
        .write("my.py", odd.replacen(' ', "\u{a0}", 1))
        .run(CHECK)
        .exits(0)
        .prints("no-break");
    scratch
        .write(
            "my.py",
            [
                b"# coding: latin-1\nassert ord('\xe9') == 233\n",
                SUM.as_bytes(),
            ]
            .concat(),
        )
        .run(CHECK)
        .exits(0);
}

#[test]
fn the_limit_on_digits_costs_a_note_and_spares_the_trusted_program() {
    let scratch = sums();
    let long = "str(10 ** 5000)";
    let quiet = format!("try: {long}\nexcept ValueError: print('short')\n{SUM}");
    scratch.write("ok.py", quiet);
    let ran = scratch.write("my.py", format!("{long}\n{SUM}")).run(CHECK);
    let has_limit = scratch
        .write(
            "strict.py",
            format!("import sys\nsys.set_int_max_str_digits(640)\n{long}"),
        )
        .run("check sum.ctd strict.py --trusted ok.py --shrink-time 0.1")
        .exits(1)
        .stdout
        .contains("Exceeds the limit");
    assert_eq!(ran.exits(0).stdout.contains("4300 digits"), has_limit);
}

#[test]
fn words_on_stderr_are_not_an_mle() {
    let scratch = sums();
    scratch
        .write(
            "my.py",
            "import sys\nprint('MemoryError std::bad_alloc', file=sys.stderr)\n1 / 0",
        )
        .run(CHECK)
        .exits(1)
        .prints("RE: ");
    scratch
        .write("my.py", "bytearray(1 << 60)")
        .run(CHECK)
        .exits(1)
        .prints("MLE: ");
}

#[test]
fn a_limit_of_the_host_is_not_the_programs_fault() {
    let scratch = sums();
    scratch.write(
        "my.py",
        format!("import mmap\nroom = bytearray(3 << 30)\n{SUM}"),
    );
    let script = format!("ulimit -v 2500000; exec \"$0\" {CHECK} --mle 8000 -j 1");
    let output = Command::new("sh")
        .args(["-c", &script, env!("CARGO_BIN_EXE_banrye")])
        .current_dir(scratch.path(""))
        .output();
    Ran::of(output.unwrap()).exits(3).complains("ulimit -v");
}

#[test]
fn thread_pools_work_and_no_child_outlives_its_run() {
    let scratch = sums();
    let pooled = "from concurrent.futures import ThreadPoolExecutor\ninput()\nprint(sum(ThreadPoolExecutor(2).map(int, input().split()[:9])))";
    scratch
        .write("my.py", pooled)
        .run("check sum.ctd my.py --trusted ok.py")
        .exits(1)
        .prints("\n10\n");
    std::fs::create_dir(scratch.path("home")).unwrap();
    let daemon = format!(
        "import subprocess\nsubprocess.Popen(['sleep', '600'], start_new_session=True, cwd={:?})\n{SUM}",
        scratch.path("home")
    );
    scratch.write("my.py", daemon).run(CHECK).exits(0);
    assert_eq!(processes_under(&scratch.path("home")), 0);
}

#[test]
#[ignore = "needs a C compiler"]
fn the_cache_follows_headers_and_mends_itself() {
    let scratch = sums().with_own_cache();
    scratch.write("sum.ctd", "INT(1,1) NEWLINE INT(0,99) NEWLINE");
    scratch.write("my.c", "#include <stdio.h>\n#include <extra.h>\nint main() { int n; scanf(\"%*d %d\", &n); printf(\"%d\", n + EXTRA); }");
    let check = || {
        Ran::of(
            scratch
                .command("check sum.ctd my.c --trusted ok.py --cases 9 --no-sanitize")
                .env("CPATH", scratch.path("inc"))
                .output()
                .unwrap(),
        )
    };
    scratch.write("inc/extra.h", "#define EXTRA 1");
    check().exits(1);
    scratch.write("inc/extra.h", "#define EXTRA 0");
    check().exits(0);
    for entry in std::fs::read_dir(scratch.path(".cache")).unwrap() {
        std::fs::write(entry.unwrap().path().join("program"), "damaged").unwrap();
    }
    check().exits(0);
}
