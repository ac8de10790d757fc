//! Programs that read and write files in place of the standard streams.

use crate::support::{Ran, SUM, Scratch, sums};

const READS: &str = "total = sum(map(int, open('sum.in').read().split()[1:]))\n";

fn check(scratch: &Scratch, problem: &str, program: &str) -> Ran {
    scratch.write("my.py", program).run(&format!(
        "check {problem} my.py --trusted ok.py --cases 12 --seed 1 --shrink-time 0.1"
    ))
}

#[test]
fn the_output_file_is_judged_and_what_else_is_written_is_not() {
    let scratch = sums();
    let noisy = "print('debug')\nprint(total, file=open('part.txt', 'w'))\n";
    let writes = |answer| format!("{READS}{noisy}print({answer}, file=open('sum.out', 'w'))");
    check(&scratch, "sum.ctd", &writes("open('part.txt').read()"))
        .exits(0)
        .prints("taken from sum.out");
    check(&scratch, "sum.ctd", &writes("total + 1")).exits(1);
    let elsewhere = format!("{READS}print(total, file=open('x.txt', 'w'))");
    check(&scratch, "sum.ctd", &elsewhere)
        .exits(1)
        .prints("wrote x.txt");
    scratch.write("ok.py", writes("total"));
    check(&scratch, "sum.ctd", SUM).exits(0);
}

#[test]
fn a_program_of_files_is_not_heard_on_standard_output() {
    let scratch = sums();
    let opens = "out = open('sum.out', 'w')\n";
    check(&scratch, "sum.ctd", &format!("{READS}{opens}print(total)"))
        .exits(1)
        .prints("left sum.out empty");
    check(
        &scratch,
        "sum.ctd",
        &format!("open('sum.in')\n{opens}{SUM}"),
    )
    .exits(0);
    let reads = READS
        .replace("sum.in')", "input.txt')")
        .replace(".read()", ".read(os.path.getsize('input.txt'))");
    let writes = |printed, written| {
        format!(
            "import os\n{reads}print({printed})\nprint({written}, file=open('output.txt', 'w'))"
        )
    };
    check(&scratch, "sum.ctd", &writes("'debug'", "total")).exits(0);
    check(&scratch, "sum.ctd", &writes("total", "-1")).exits(1);
}

#[test]
fn neither_an_empty_answer_nor_the_case_before_makes_a_file_the_output() {
    let scratch = sums();
    let if_odd = |file| format!("if int(input()) % 2: print('odd', file={file})\n");
    scratch.write("ok.py", if_odd("None"));
    let logs = if_odd("None") + "print('done', file=open('out.txt', 'w'))";
    check(&scratch, "sum.ctd", &logs).exits(0);
    scratch.write("ok.py", if_odd("open('output.txt', 'w')"));
    check(&scratch, "sum.ctd", &if_odd("None")).exits(0);
}

#[test]
fn a_package_names_the_files_and_only_its_output_file_is_judged() {
    let scratch = sums();
    let xml = "<problem><judging input-file='numbers' output-file='total'><testset name='tests'><tests><test/></tests></testset></judging></problem>";
    scratch
        .write("p/problem.xml", xml)
        .write("p/tests/01", "2\n3 4\n")
        .write("p/tests/01.a", "7\n");
    let streams = "import sys\nprint('debug', flush=True)\nsys.stdin, sys.stdout = open('numbers'), open('total', 'w')\n";
    let ran = check(&scratch, "p", &format!("{streams}{SUM}")).exits(0);
    assert!(!ran.stdout.contains("a judge"), "{}", ran.stdout);
    scratch
        .run("check p -c 'tail -1 <numbers | tr 3 7 | cut -c1 >total'")
        .exits(0);
    let misnamed = streams.replace("numbers", "sum.in");
    check(&scratch, "p", &format!("{misnamed}{SUM}"))
        .exits(1)
        .prints("RE: ");
    check(&scratch, "p", SUM)
        .exits(1)
        .prints("total, which the program did not write");
    scratch.write("p/problem.xml", xml.replace("input-file", "inputfile"));
    check(&scratch, "p", SUM).exits(2).complains("`inputfile`");
}

#[test]
fn a_command_finds_its_input_under_any_name_of_data() {
    let scratch = Scratch::new();
    scratch
        .write("n.ctd", "INT(1,99) NEWLINE")
        .run("check n.ctd -c 'cat ECHO.INP >ECHO.OUT' --trusted 'cat -' --cases 5")
        .exits(0)
        .prints("opens ECHO.INP");
}

#[test]
#[ignore = "needs gcc, Node.js and Ruby"]
fn each_language_is_told_of_the_judge_and_passes_text_through_its_files() {
    let scratch = Scratch::new();
    scratch
        .write("t/1.in", "반례\n")
        .write("t/1.out", "반례\n예\n")
        .write("t/2.in", "é😀\n")
        .write("t/2.out", "é😀\n예\n");
    for (name, program) in [
        (
            "old.c",
            "#include <stdio.h>\nf(x) { return; }\nmain() { char s[99]; int *p = s; FILE *in = fopen(\"a.in\", \"r\");\n\
            fgets(p, 99, in); fprintf(fopen(\"a.out\", \"w\"), \"%s%s\", s, strlen(s) * ONLINE_JUDGE ? \"예\" : \"\"); }",
        ),
        (
            "a.js",
            "const fs = require('fs');\nif (process.env.ONLINE_JUDGE) fs.writeFileSync('output.txt', fs.readFileSync('input.txt', 'utf8') + '예');",
        ),
        (
            "a.rb",
            "def deep(n) = n == 0 ? '예' : deep(n - 1)\nname = 'a'\n\
            File.write(\"#{name}.out\", File.read(\"#{name}.in\") + deep(100_000)) if ENV['ONLINE_JUDGE']",
        ),
    ] {
        scratch
            .write(name, program)
            .run_under(&format!("check t {name} --no-sanitize"), "LC_ALL", "C")
            .exits(0);
    }
}
