//! No verdict comes from a stale build, a limit of ours, or a file taken for the output.

use crate::support::{SUM, Scratch, sums};

const CHECK: &str = "check sum.ctd --trusted ok.py --seed 1 --cases 3 --small --blind --no-sanitize --shrink-time 0.01";

/// Every answer is 0.
fn zeros() -> Scratch {
    let scratch = sums();
    scratch.write(
        "sum.ctd",
        "INT(1,3,n) NEWLINE REP(n,SPACE) INT(0,0) END NEWLINE",
    );
    scratch
}

#[test]
fn a_build_is_repeated_when_a_file_that_it_read_or_missed_has_changed() {
    let scratch = zeros().with_own_cache();
    let folder = scratch.path("parts").display().to_string();
    scratch
        .write("x.toml", "[languages.x]\nextensions = ['x']\nbuild = 'sh ./make.sh {program}'\nrun = 'cat {program}'")
        .write("make.sh", format!("echo >>{folder}/builds; (cat {folder}/first || cat {folder}/second) >$1"))
        .write("my.x", "");
    let check = || scratch.run(&format!("{CHECK} my.x --config x.toml --allow parts"));
    scratch.write("parts/second", "0");
    check().exits(0);
    check().exits(0);
    assert_eq!(scratch.read("parts/builds"), "\n");
    scratch.write("parts/second", "1");
    check().exits(1);
    scratch.write("parts/first", "0");
    check().exits(0);
}

#[test]
#[ignore = "needs a C compiler"]
fn c_is_built_again_for_a_forced_header_a_nearer_header_and_an_object_file() {
    let scratch = zeros();
    let object = |value: u32| {
        scratch.write("extra.c", format!("int extra = {value};"));
        let mut gcc = std::process::Command::new("gcc");
        assert!(
            gcc.args(["-c", "extra.c"])
                .current_dir(scratch.path(""))
                .status()
                .unwrap()
                .success()
        );
    };
    scratch
        .write("banrye.toml", "include = ['far']\n[languages.c]\nflags = '-include lib/all.h ./extra.o'")
        .write("lib/all.h", "#include \"start.h\"")
        .write("lib/start.h", "#define START 0")
        .write("far/step.h", "#define STEP 0")
        .write("my.c", "#include <stdio.h>\n#include \"step.h\"\nextern int extra;\nint main() { printf(\"%d\", START + STEP + extra); }");
    let check = || scratch.run(&format!("{CHECK} my.c --json"));
    object(0);
    check().exits(0);
    scratch.write("lib/start.h", "#define START 1");
    assert_eq!(check().json()["failure"]["actual"], "1");
    scratch.write("step.h", "#define STEP 10");
    assert_eq!(check().json()["failure"]["actual"], "11");
    object(100);
    assert_eq!(check().json()["failure"]["actual"], "111");
}

#[test]
fn a_limit_of_ours_on_a_compiler_is_no_compile_error() {
    let scratch = zeros();
    scratch
        .write(
            "banrye.toml",
            "[languages.x]\nextensions = ['x']\nbuild = 'sh ./make.sh'\nrun = 'true'",
        )
        .write("my.x", "");
    for script in [
        "exec truncate -s 1G big",
        "truncate -s 1G big || exit 1",
        "trap '' XFSZ; truncate -s 1G big",
    ] {
        scratch
            .write("make.sh", script)
            .run(&format!("{CHECK} my.x"))
            .exits(3)
            .complains("limit of 256 MiB");
    }
}

#[test]
fn a_file_that_replaces_standard_output_is_the_output_and_a_log_is_not() {
    let scratch = sums();
    let check = |program: String| {
        scratch
            .write("my.py", program)
            .run(&format!("{CHECK} my.py"))
    };
    check(format!(
        "print('debug', file=open('output.txt', 'w'))\n{SUM}"
    ))
    .exits(0);
    check(format!("import contextlib\nwith contextlib.redirect_stdout(open('out.log', 'w')): print('debug')\n{SUM}")).exits(0);
    for name in ["answer.txt", "../data/answer.txt"] {
        check(format!(
            "import sys\nsys.stdout = open('{name}', 'w')\n{SUM}"
        ))
        .exits(0)
        .prints("answer.txt");
    }
}

#[test]
#[ignore = "needs a JDK"]
fn java_keeps_its_log_files_apart_from_its_streams() {
    let scratch = zeros();
    let program = "import java.io.*;\nclass Main { public static void main(String[] a) throws Exception {\n\
        try (var log = new FileOutputStream(\"routes.log\")) { log.write('x'); }\n\
        File debug = new File(\"debug.txt\"); try (var log = new PrintWriter(debug)) { log.print(\"x\"); }\n\
        System.setOut(new PrintStream(new FileOutputStream(\"answer.txt\")));\n\
        System.out.println(0 * new java.util.Scanner(System.in).nextInt()); } }";
    scratch
        .write("Main.java", program)
        .run(&format!("{CHECK} Main.java"))
        .exits(0)
        .prints("answer.txt");
}
