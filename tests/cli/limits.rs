//! Small files that are built to exhaust each parser, under caps on memory and processor time.

use std::os::unix::fs::symlink;
use std::process::Command;

use crate::support::{Ran, SHORT_SUM, SUM_FORMAT, Scratch, sums, validator};

const MANY: usize = 50_000;
/// In KiB of address space and in seconds. The compiler and Python live under them too.
const CAPS: &str = "ulimit -c 0; ulimit -v 2500000; ulimit -t 20";

/// A run that a cap ends has no exit code, which fails the test.
fn capped(scratch: &Scratch, arguments: &str) -> Ran {
    let banrye = scratch.command(arguments);
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &format!("{CAPS}; exec \"$0\" \"$@\"")])
        .arg(banrye.get_program())
        .args(banrye.get_args())
        .current_dir(scratch.path(""))
        // Each thread's own arena would reserve 64 MiB of the address space.
        .env("MALLOC_ARENA_MAX", "2")
        .env("BANRYE_PROBLEMS", "problems");
    shell.envs(
        banrye
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    let output = shell.output().unwrap();
    assert!(
        output.status.code().is_some(),
        "{arguments}: {}",
        output.status
    );
    Ran::of(output)
}

#[track_caller]
fn refuses(scratch: &Scratch, arguments: &str, file: &str, limit: &str) {
    capped(scratch, arguments)
        .exits(2)
        .complains(file)
        .complains(limit);
}

fn numbered(count: usize, piece: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|nth| piece(nth, nth + 1)).collect()
}

fn kattis() -> Scratch {
    let scratch = sums();
    scratch
        .write("p/input_validators/v.ctd", SUM_FORMAT)
        .write("p/data/secret/1.in", "1\n1\n");
    scratch
}

#[test]
fn yaml() {
    let aliases = numbered(40, |own, next| {
        format!("a{next}: &a{next} [*a{own}, *a{own}]\n")
    });
    for yaml in [
        format!("a0: &a0 x\n{aliases}"),
        format!(
            "a: &a {}\nb: [{}]",
            "x".repeat(MANY),
            "*a,".repeat(MANY / 2)
        ),
        "- ".repeat(MANY),
        "? ".repeat(MANY),
        "[".repeat(MANY),
    ] {
        refuses(
            kattis().write("p/problem.yaml", yaml),
            "gen p",
            "problem.yaml",
            "limit",
        );
    }
    let scratch = kattis();
    let flags = format!("output_validator_flags: {}", "a ".repeat(MANY));
    scratch
        .write("p/data/testdata.yaml", flags)
        .write("p/data/secret/testdata.yaml", "output_validator_flags: b");
    for nth in 0..100 {
        scratch.write(&format!("p/data/sample/{nth}.in"), "");
    }
    refuses(&scratch, "gen p", "p/data", "16 MiB");
}

#[test]
fn constants() {
    let with = |constants: String, format: String| {
        let scratch = kattis();
        scratch
            .write("p/problem.yaml", format!("constants:\n{constants}"))
            .write("p/input_validators/v.ctd", format);
        scratch
    };
    let chain = numbered(60, |own, next| {
        format!(" c{own}: '{{{{c{next}}}}}{{{{c{next}}}}}'\n")
    });
    capped(&with(chain, "STRING(\"{{c0}}\")".into()), "gen p")
        .exits(0)
        .prints("{{c1}}{{c1}}");
    let long = with(format!(" c: {}", "x".repeat(MANY)), "{{c}}".repeat(MANY));
    refuses(&long, "gen p", "v.ctd", "64 KiB");
}

#[test]
fn xml_toml_and_json() {
    let xml =
        |inner: String| format!("<judging><testset><tests>{inner}</tests></testset></judging>");
    let tests = |name: &str| format!("[[tests]]\nname = '{name}'\nnumber = 1000\n");
    let attributes = numbered(MANY, |own, _| format!(" a{own}=''"));
    let validators = format!(
        "<validator><source path='{}'/></validator>",
        "v".repeat(300)
    );
    for (file, text, limit) in [
        ("p/problem.xml", "<a>".repeat(MANY), "10000 tags"),
        ("p/problem.xml", "<a>".repeat(9999), "never closed"),
        ("p/problem.xml", format!("<a{attributes}/>"), "16 KiB"),
        ("p/problem.xml", "<a xmlns:a='a'>".repeat(999), "namespaces"),
        (
            "p/problem.xml",
            "<!DOCTYPE a [<!ENTITY a 'a'>]><a/>".into(),
            "DTD",
        ),
        (
            "p/problem.xml",
            xml("<test group='a'/>".repeat(6000) + "<test/>" + &validators.repeat(1000)),
            "16 MiB",
        ),
        ("p/info.toml", tests("a.cpp").repeat(10_000), "20000 tests"),
        ("p/info.toml", tests(&"a".repeat(10 * MANY)), "16 MiB"),
        ("p/info.toml", format!("a = {}", "[".repeat(MANY)), "recurs"),
        ("p/info.toml", "a.".repeat(MANY) + "a = 1", "recurs"),
    ] {
        refuses(sums().write(file, text), "gen p", file, limit);
    }
    let language = format!(
        "[languages.a]\nrun = '{}'\nextensions = [{}]",
        "a ".repeat(MANY),
        numbered(9000, |own, _| format!("'e{own}',"))
    );
    let scratch = sums();
    scratch.write("a.json", "[".repeat(MANY));
    for command in ["draft", "merge"] {
        refuses(&scratch, &format!("{command} a.json"), "a.json", "limit");
    }
    let check = "check sum.ctd right.py --trusted ok.py --cases 1";
    refuses(
        scratch.write("banrye.toml", language),
        check,
        "banrye.toml",
        "16 extensions",
    );
    let endless = sums();
    endless
        .write("p/info.toml", "timelimit = 1e19\n[[tests]]\nname = 'a.in'")
        .write("p/gen/a_00.in", "1\n1\n");
    capped(&endless, "check p right.py --trusted ok.py --cases 1").exits(0);
}

#[test]
fn pipes_devices_and_links() {
    let scratch = kattis();
    for name in ["pipe.py", "q/problem.yaml"] {
        scratch.write("q/data/1.in", "");
        assert!(
            Command::new("mkfifo")
                .arg(scratch.path(name))
                .status()
                .unwrap()
                .success()
        );
    }
    symlink("/dev/zero", scratch.path("zero.py")).unwrap();
    refuses(&scratch, "gen q", "problem.yaml", "a pipe or a device");
    for name in ["pipe.py", "zero.py"] {
        for programs in [
            format!("{name} --trusted ok.py"),
            format!("ok.py --trusted {name}"),
        ] {
            refuses(
                &scratch,
                &format!("check sum.ctd {programs}"),
                name,
                "a pipe or a device",
            );
        }
    }
    refuses(
        &scratch,
        "validate sum.ctd /dev/zero",
        "/dev/zero",
        "64 MiB",
    );
    scratch
        .run_with("validate sum.ctd /dev/stdin", "1\n1\n")
        .exits(0);

    symlink("..", scratch.path("p/data/secret/up")).unwrap();
    capped(&scratch, "gen p").exits(0);
    for level in 0..16 {
        scratch.write(&format!("d{level}/main.py"), "");
        for name in 0..8 {
            symlink(
                format!("../d{}", level + 1),
                scratch.path(&format!("d{level}/{name}")),
            )
            .unwrap();
        }
    }
    scratch.write("d16/main.py", "");
    symlink("../../d0", scratch.path("p/data/fan")).unwrap();
    refuses(&scratch, "gen p", "p/data", "1000 links");
    refuses(
        &scratch,
        "check sum.ctd d0 --trusted ok.py",
        "d0",
        "1000 links",
    );

    scratch.write("problems/a", "");
    for name in 0..5000 {
        symlink(".", scratch.path(&format!("problems/{name}"))).unwrap();
    }
    refuses(&scratch, "gen lost", "lost", "BANRYE_PROBLEMS");
}

#[test]
fn formats() {
    for format in [
        format!("INT(0,{}", "(".repeat(MANY)),
        "FLOAT(0,1e999999999)".into(),
        "INT(0,9^(9^9))".into(),
        "REGEX(\"((a{9999}){9999}){9999}\")".into(),
        "REPI(i,10^9) SET(a[i]=10^9999) END".into(),
    ] {
        refuses(
            sums().write("a.ctd", format),
            "validate a.ctd ok.py",
            "a.ctd",
            "limit",
        );
    }
}

#[test]
fn pasted_limits_and_samples() {
    let scratch = sums();
    scratch.write("s.in", "3\n1 2 3\n");
    for limits in [
        "(".repeat(4000),
        format!("N <= 9{}", "^9".repeat(2000)),
        "1 <= N <= 1e999999999".into(),
        "1<=i<=N\n".repeat(2000),
    ] {
        capped(scratch.write("l", limits), "draft s.in --limits l")
            .exits(0)
            .prints("INT(");
    }
    refuses(
        scratch.write("l", "a".repeat(20_000)),
        "draft s.in --limits l",
        "l: the limits",
        "16 KiB",
    );
    for sample in [
        format!("1{}1\n", "\n".repeat(4 * MANY)),
        "999999999999 999999999999\n1\n".into(),
    ] {
        capped(scratch.write("s.in", sample), "draft s.in")
            .exits(0)
            .prints("INT(");
    }
}

#[test]
fn statements() {
    let scratch = Scratch::new();
    let input = "Input\nThe first line contains n (1 ≤ n ≤ 9).\n";
    let guarantees = numbered(6000, |own, _| {
        format!("It is guaranteed that n is lucky {own}.\n")
    });
    for start in [
        guarantees + input,
        format!(
            "Input\n{}",
            "query_1\nquery_2\nquery_4\nEach one is so.\n".repeat(24)
        ),
        format!("≤ {}\n{input}", "(".repeat(200_000)),
    ] {
        let page = start + "Output\nIt.\nSample Input\n3\nSample Output\n1\n";
        capped(scratch.write("s.txt", page), "draft s.txt")
            .exits(0)
            .prints("INT(");
    }
}

#[test]
fn outlines_and_macros() {
    let main = |body: String| format!("int main() {{ int a0; cin >> a0; {body} }}");
    let macros = numbered(400, |own, next| {
        format!("#define A{next} for(;;) A{own} A{own} A{own}\n")
    });
    let loops = numbered(8, |depth, _| {
        format!("{}for i in range(n):\n", " ".repeat(depth))
    });
    for (name, program) in [
        (
            "a.py",
            format!("{}'a'{}", "(".repeat(MANY), ")".repeat(MANY)),
        ),
        (
            "a.py",
            format!("[input() {}]", "for a in b ".repeat(MANY / 2)),
        ),
        (
            "a.py",
            format!("if a: input()\n{}", "elif a: input()\n".repeat(9000)),
        ),
        (
            "a.py",
            numbered(9000, |own, _| format!("a{own} = 1\nfor i in a: pass\n")),
        ),
        (
            "a.py",
            format!("n, m = map(int, input().split())\n{loops}         for j in range(m): input()"),
        ),
        ("a.cpp", main("a<".repeat(MANY))),
        ("a.cpp", main(format!("cin{};", ">>a".repeat(MANY)))),
        (
            "a.cpp",
            main(numbered(60, |own, next| {
                format!("int a{next} = a{own} + a{own};")
            })),
        ),
        ("a.cpp", macros + &main("A400".into())),
        (
            "a.cpp",
            format!(
                "#define F({}q) for {}\nF(1)",
                "p,".repeat(MANY),
                "x ".repeat(MANY)
            ),
        ),
    ] {
        let scratch = sums();
        scratch.write("s.in", "99 0\n").write(name, program);
        capped(&scratch, &format!("draft s.in --trusted {name}"))
            .exits(0)
            .prints("INT(");
    }
}

#[test]
fn sources_posts_and_outputs() {
    let scratch = sums();
    let check = |arguments: &str| capped(&scratch, &format!("check sum.ctd {arguments} --seed 1"));
    scratch.write("quotes.py", format!("\u{200b}{}", "\\\"'a' ".repeat(MANY)));
    check("quotes.py --trusted ok.py").exits(1).prints("CE");
    scratch.write("post.md", "a[".repeat(MANY) + &"\n```".repeat(MANY));
    check("post.md --trusted ok.py")
        .exits(2)
        .complains("post.md: the file holds no program");
    scratch.write(
        "table.py",
        format!("{SHORT_SUM}a = [{}]", "2,".repeat(MANY)),
    );
    check("table.py --trusted ok.py --hint-time 0.5")
        .exits(1)
        .prints("WA");
    scratch
        .write("tiny.py", "print('1e-99999 ' * 50000, '1e999999999')")
        .write("small.py", "print('1e-6 ' * 50000, '1e999999998')");
    check("tiny.py --trusted small.py --tolerance 1e-6")
        .exits(1)
        .prints("WA");
}

#[test]
#[ignore = "needs g++"]
fn validators_and_their_patterns() {
    let scratch = sums();
    let body = r#"string kind = inf.readToken(), many(9000, 'a'), bars; inf.readEoln();
for (int nth = 0; nth < 400; nth++) bars += "b|";
pattern(kind == "wide" ? many + "(" + bars + "b)" : string(100000, '(')).matches("");"#;
    let unclosed = format!("#if 0\n{}\n#endif\n", "\\\"'a' ".repeat(MANY));
    scratch.write("v.cpp", validator(body) + &unclosed);
    for kind in ["wide\n", "deep\n"] {
        refuses(
            scratch.write("a.in", kind),
            "validate v.cpp a.in",
            "v.cpp",
            "10000 parts",
        );
    }
    scratch.write("v.cpp", validator("inf.readToken(\"a{2000000000}\");"));
    refuses(&scratch, "gen v.cpp", "v.cpp", "30 MiB");
}
