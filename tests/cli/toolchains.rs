//! Go, Kotlin, C#, Ruby and Cargo, each on its real toolchain.

use crate::support::{Scratch, edited, sums};

const FOLDER: &str = "풀이 (1) [a]";

/// The program adds up its numbers. It should print 1 too many if there are four, crash on line 3
/// if there are five, and be right otherwise.
fn judges(scratch: &Scratch, name: &str, crash: &str) {
    let check = |least: u32, most: u32| {
        scratch
            .write("sum.ctd", format!("INT({least},{most},n) NEWLINE REP(n,SPACE) INT(0,9) END NEWLINE"))
            .run(&format!("check sum.ctd '{FOLDER}/{name}' --trusted ok.py --seed 1 --cases 12 --shrink-time 0.1 --out o{most} --json"))
    };
    assert_eq!(check(1, 3).exits(0).json()["verdict"], "AC");
    assert_eq!(check(4, 4).exits(1).json()["verdict"], "WA");
    let report = check(5, 5).exits(1).json();
    assert_eq!(report["verdict"], "RE");
    assert!(
        report["failure"]["detail"]
            .as_str()
            .unwrap()
            .contains(crash),
        "{report}"
    );
}

fn runs(name: &str, program: &str, crash: &str) -> Scratch {
    let scratch = sums();
    judges(
        scratch.write(&format!("{FOLDER}/{name}"), program),
        name,
        crash,
    );
    scratch
}

fn refuses(scratch: &Scratch, name: &str, program: &str) {
    let ran = scratch
        .write(name, program)
        .run(&format!("check discs {name}"));
    assert!(
        !ran.exits(1)
            .prints("CE")
            .prints(name)
            .stdout
            .contains("banrye_")
    );
}

const CSHARP: &str = "using System; using System.Linq;\nclass A { static void Main() { int n = int.Parse(Console.ReadLine());\nint extra = new[] { 0, 0, 0, 0, 1 }[n];\nConsole.WriteLine(Console.ReadLine().Split().Sum(x => int.Parse(x)) + extra); } }";
const PROCONIO: &str = "use proconio::input;\nfn main() { input! { n: usize, a: [u32; n] }\nlet extra = [0, 0, 0, 0, 1][n];\nprintln!(\"{}\", a.iter().sum::<u32>() + extra); }";

#[test]
#[ignore = "needs Go"]
fn go() {
    let program = "package main\nimport (\"fmt\"; \"os\")\nfunc main() { var n, x int; os.Stdin, _ = os.Open(\"sum.in\"); fmt.Scan(&n); s := []int{0, 0, 0, 0, 1}[n]\nfor ; n > 0; n-- { fmt.Scan(&x); s += x }\nos.Stdout, _ = os.Create(\"sum.out\"); fmt.Println(s) }";
    refuses(
        &runs("a_test.go", program, "a_test.go:3"),
        "bad.go",
        "package main\nfunc main() { x }",
    );
}

#[test]
#[ignore = "needs Kotlin and a JDK"]
fn kotlin() {
    let program = "package a.b\nvar runs = 0; val lines = java.io.File(\"sum.in\").readLines()\nfun main() { val extra = intArrayOf(0, 0, 0, 0, 1)[lines[0].toInt()]\nprintln(lines[1].split(' ').map { it.toInt() }.sum() + extra + runs++ + System.getProperty(\"BOJ\").length - 1) }";
    refuses(&runs("a.kt", program, "a.kt:3"), "bad.kt", "fun main( {");
}

#[test]
#[ignore = "needs Mono"]
fn csharp_on_mono() {
    let scratch = sums();
    scratch
        .write("banrye.toml", "languages.csharp.compiler = 'mcs'")
        .write(&format!("{FOLDER}/a.cs"), CSHARP);
    judges(&scratch, "a.cs", "[a]/a.cs:3");
    refuses(&scratch, "bad.cs", "class A {");
}

#[test]
#[ignore = "needs the .NET SDK"]
fn csharp_on_dotnet() {
    let scratch = sums();
    scratch
        .write("banrye.toml", "languages.csharp.compiler = 'dotnet'")
        .write(&format!("{FOLDER}/a.cs"), CSHARP);
    judges(&scratch, "a.cs", "IndexOutOfRangeException");
    refuses(&scratch, "bad.cs", "class A {");
}

#[test]
#[ignore = "needs Ruby"]
fn ruby() {
    let program = "$runs = ($runs || -1) + 1\nn = gets.to_i\nextra = [0, 0, 0, 0, 1].fetch(n)\nat_exit { puts gets.split.sum(&:to_i) + extra + $runs }";
    refuses(&runs("a.rb", program, "a.rb:3"), "bad.rb", "def f(");
}

#[test]
#[ignore = "needs Cargo and its registry"]
fn rust_with_atcoder_s_crates() {
    let scratch = runs("a.rs", PROCONIO, "a.rs:3");
    refuses(&scratch, "bad.rs", &edited(PROCONIO, "sum::", "total::"));
    refuses(&scratch, "unknown.rs", "use nowhere::input;\nfn main() {}");
}

#[test]
#[ignore = "needs Cargo"]
fn a_cargo_project() {
    let scratch = sums();
    let write = |name: &str, text: &str| scratch.write(&format!("{FOLDER}/p/{name}"), text);
    write(
        "Cargo.toml",
        "[package]\nname = 'p'\nedition = '2021'\n[workspace]",
    );
    write(
        "src/lib.rs",
        "pub fn numbers() -> Vec<usize> { std::io::read_to_string(std::io::stdin()).unwrap().split_whitespace().map(|x| x.parse().unwrap()).collect() }",
    );
    write(
        "src/bin/a.rs",
        "fn main() {\nlet a = p::numbers();\nlet extra = [0, 0, 0, 0, 1][a[0]];\nprintln!(\"{}\", a[1..].iter().sum::<usize>() + extra); }",
    );
    judges(&scratch, "p", "src/bin/a.rs:3");
    write("src/bin/b.rs", "fn main() { p::absent() }");
    let check = |path: &str| scratch.run(&format!("check discs '{FOLDER}/{path}'"));
    check("p/Cargo.toml").exits(2).complains("has 2 binaries");
    check("p/src/bin/b.rs")
        .exits(1)
        .prints("CE")
        .prints("absent");
    write(
        "Cargo.toml",
        "[package]\nname = 'p'\n[workspace]\n[dependencies]\nq.path = 'absent'",
    );
    check("p/src/bin/a.rs")
        .exits(3)
        .complains("Cargo could not build");
}

#[test]
fn a_toolchain_that_is_broken_gives_no_verdict() {
    let scratch = Scratch::new();
    for (file, compiler) in [
        ("a.go", "go"),
        ("a.kt", "kotlinc"),
        ("a.cs", "dotnet"),
        ("a.rb", "ruby"),
    ] {
        for name in [compiler, "javac", "java"] {
            scratch.script(
                &format!("bin/{name}"),
                "#!/bin/sh\necho no runtime >&2\nexit 1\n",
            );
        }
        scratch
            .write(file, "")
            .run_under(&format!("check discs {file}"), "PATH", scratch.path("bin"))
            .exits(3)
            .complains("no runtime");
    }
}
