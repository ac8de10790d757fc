//! `check` in the compiled languages and JavaScript. On a blocks board of one cell the score is
//! 0, so a program that prints 0 is right there and wrong at six integers.

use serde_json::Value;

use crate::support::{Ran, Scratch, project, values};

/// Checks a program that reads N and M and should always print 0.
fn prints_zero(name: &str, source: impl AsRef<[u8]>, notes: &[&str]) {
    let scratch = Scratch::new();
    let report = scratch
        .write(name, &source)
        .run(&format!(
            "check blocks '{name}' --seed 1 --json --no-sanitize"
        ))
        .exits(1)
        .json();
    assert_eq!(
        [&report["verdict"], &report["failure"]["actual"]],
        ["WA", "0\n"],
        "{report}"
    );
    assert_eq!(values(&report["failure"]), 6);
    assert_eq!(
        report["notes"].as_array().unwrap().len(),
        notes.len(),
        "{report}"
    );
    for note in notes {
        assert!(report["notes"].to_string().contains(note), "{report}");
    }
    assert_eq!(std::fs::read(scratch.path(name)).unwrap(), source.as_ref());
}

fn failure(name: &str, source: &str) -> (String, String) {
    let report: Value = Scratch::new()
        .write(name, source)
        .run(&format!("check blocks {name} --hint-time 0.01 --json"))
        .exits(1)
        .json();
    (
        report["verdict"].as_str().unwrap().into(),
        report["failure"]["detail"].as_str().unwrap().into(),
    )
}

#[test]
fn a_missing_compiler_is_named() {
    let scratch = Scratch::new();
    for (file, install) in [
        ("a.cpp", "g++"),
        ("a.c", "gcc"),
        ("a.java", "JDK"),
        ("a.rs", "Rust"),
        ("a.js", "Node.js"),
        ("a.go", "golang-go"),
        ("a.kt", "Kotlin"),
        ("a.cs", "mono-mcs"),
        ("a.rb", "apt install ruby"),
    ] {
        let output = scratch
            .write(file, "")
            .command(&format!("check discs {file}"))
            .env("PATH", "/nowhere")
            .output();
        Ran::of(output.unwrap()).exits(3).complains(install);
    }
}

#[test]
#[ignore = "needs g++"]
fn c_and_cpp_as_visual_studio_saves_them() {
    let c = b"#pragma warning(disable:4996)\n#include <stdio.h>\n// \xb9\xdd\xb7\xca\nint read, n;\nint main() {\n\
        freopen(\"C:\\\\in.txt\", \"r\", stdin);\n if (scanf_s(\"%d\", &n) == 1) printf(\"%d\\n\", read++);\n}";
    prints_zero("풀이.c", c, &["CP949", "scanf_s", "in.txt"]);
    let cpp = "\u{feff}#include <fstream>\n#include <iostream>\nint main() {\n#ifndef ONLINE_JUDGE\nreturn 1;\n#endif\n\
        int n; std::ifstream in(\"input.txt\"); if (in >> n) std::cout << 0 << '\\n'; }";
    prints_zero("my.cpp", cpp, &["input.txt"]);
    let (verdict, detail) = failure("my.cpp", "int main() {\n  oops;\n}");
    assert!(verdict == "CE" && detail.contains("my.cpp:2"), "{detail}");
    let (verdict, detail) = failure("my.c", "int *volatile p;\nint main() {\n  return *p;\n}");
    assert!(
        verdict == "RE" && detail.contains("SIGSEGV") && detail.contains("my.c:3"),
        "{detail}"
    );
}

#[test]
#[ignore = "needs g++"]
fn only_the_sanitizer_sees_a_read_past_the_largest_board() {
    let scratch = Scratch::new().with_own_cache();
    let command = format!(
        "check tower {} --seed 1 --cases 700 --json",
        project("examples/tower/wrong.cpp")
    );
    scratch.run(&format!("{command} --no-sanitize")).exits(0);
    let report = scratch.run(&command).exits(1).json();
    assert_eq!(
        (&report["verdict"], values(&report["failure"])),
        (&"UB".into(), 157)
    );
    assert!(
        report["failure"]["detail"]
            .as_str()
            .unwrap()
            .contains("wrong.cpp:24"),
        "{report}"
    );
    scratch.run("replay counterexamples").exits(1).prints("UB");
    assert_eq!(
        scratch.files_in(".cache"),
        3,
        "one plain, one traced and one sanitized build"
    );
}

#[test]
#[ignore = "needs a JDK"]
fn java_in_any_package_and_class() {
    let source = "package a.b;\nimport java.io.*;\npublic class 상어 {\n static int runs;\n\
        public static void main(String[] args) throws Exception {\n\
        System.setIn(new FileInputStream(\"res/input.txt\"));\n\
        try (var in = new java.util.Scanner(System.in)) { in.nextInt(); }\n\
        System.out.println(runs++); System.out.close(); } }";
    prints_zero(
        "any.java",
        source,
        &["package a.b", "상어", "res/input.txt"],
    );
    let exits = "class Main { public static void main(String[] a) { if (Boolean.getBoolean(\"ONLINE_JUDGE\")) System.out.println(0); System.exit(0); } }";
    prints_zero("Main.java", exits, &[]);
    let (verdict, detail) = failure(
        "my.java",
        "class Main {\n public static void main(String[] a) {\n a[0] = null; } }",
    );
    assert!(verdict == "RE" && detail.contains("my.java:3"), "{detail}");
}

#[test]
#[ignore = "needs Node.js"]
fn javascript_with_either_way_of_reading() {
    prints_zero(
        "a.js",
        "if (require('fs').readFileSync('./input.txt').length) console.log(0);",
        &["input.txt"],
    );
    let lines = "let n = 0; require('readline').createInterface({ input: process.stdin })\n\
        .on('line', () => n++).on('close', () => { if (n) console.log(0); process.exit(); });";
    prints_zero("b.js", lines, &[]);
    let (verdict, detail) = failure("c.js", "\nnull.x;");
    assert!(verdict == "RE" && detail.contains("c.js:2"), "{detail}");
}

#[test]
#[ignore = "compiles Rust"]
fn rust_programs() {
    let source = "fn main() { if cfg!(ONLINE_JUDGE) && !std::fs::read(\"input.txt\").unwrap().is_empty() { println!(\"0\") } }";
    prints_zero("my file.rs", source, &["input.txt"]);
    let (verdict, detail) = failure("my.rs", "fn main() {\n panic!() }");
    assert!(verdict == "RE" && detail.contains("my.rs:2"), "{detail}");
}
