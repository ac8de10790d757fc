//! `banrye.toml` and `--include`.

use crate::support::{SUM, edited, sums};

const CHECK: &str =
    "check sum.ctd --trusted ok.py --seed 1 --cases 9 --small --no-sanitize --blind";

#[test]
fn a_language_is_added_by_its_commands() {
    let scratch = sums();
    let config = "[languages.upper]\r\nextensions = [\".UP\"]\r\nbuild = \"sh ./lower.sh {source} {program}\"\r\nrun = \"python3 -S {program}\"\r\n";
    scratch
        .write("banrye.toml", config)
        .write("lower.sh", "grep -q PRINT \"$1\" || { echo \"$1 never prints\"; exit 1; }\ntr A-Z a-z <\"$1\" >\"$2\"")
        .write("right.up", SUM.to_uppercase())
        .write("wrong.up", "PRINT(-1)")
        .write("mute.up", "");
    scratch
        .run(&format!("{CHECK} right.up --cases 2").replace("--cases 9", ""))
        .exits(0);
    scratch
        .run(&format!("{CHECK} mute.up"))
        .exits(1)
        .prints("CE")
        .prints("mute.up never prints");
    scratch
        .run(&format!("{CHECK} wrong.up --shrink-time 0.01"))
        .exits(1)
        .prints("WA");
    std::fs::rename(scratch.path("banrye.toml"), scratch.path("other.toml")).unwrap();
    scratch
        .run(&format!("{CHECK} right.up"))
        .exits(2)
        .complains("banrye.toml");
    scratch
        .run("replay counterexamples --config other.toml")
        .exits(1)
        .prints("WA");
    scratch.write("other.toml", edited(config, "python3", "python0"));
    scratch
        .run(&format!("{CHECK} right.up --config other.toml"))
        .exits(3)
        .complains("`python0` is not on PATH");
}

#[test]
fn a_mistake_in_the_config_is_named() {
    let scratch = sums();
    for (config, cause) in [
        ("includes = []", "unknown field `includes`"),
        ("include = [\"absent\"]", "is not a folder"),
        ("[languages.cpp]\nflags = \"'-O3\"", "unclosed quote"),
        ("[languages.zig]\nflags = \"-O\"", "has `extensions`"),
        ("[languages.python]\nflags = \"-O\"", "--python"),
        ("[languages", "line 1"),
    ] {
        scratch
            .write("banrye.toml", config)
            .run(&format!("{CHECK} right.py"))
            .exits(2)
            .complains(cause);
    }
}

#[test]
fn python_finds_modules_in_an_included_folder() {
    let scratch = sums();
    scratch.write("my lib/adding.py", "total = sum").write(
        "my.py",
        format!("import adding\n{}", edited(SUM, "sum", "adding.total")),
    );
    scratch
        .run(&format!("{CHECK} my.py --include 'my lib'"))
        .exits(0);
    scratch.run(&format!("{CHECK} my.py")).exits(1);
}

#[test]
#[ignore = "needs a C++ compiler"]
fn flags_and_headers_reach_the_compiler_and_the_cache() {
    let scratch = sums();
    let program = "#include <cstdio>\n#include <atcoder/all>\nstatic_assert(__cplusplus == 202002L);\n\
        int main() { int n; long long x; __int128 s = START; scanf(\"%d\", &n); while (n--) scanf(\"%lld\", &x), s += x; printf(\"%lld\", (long long)s); }";
    scratch
        .write(
            "sum.ctd",
            "INT(1,9,n) NEWLINE REP(n,SPACE) INT(0,99) END NEWLINE",
        )
        .write(
            "ac library/atcoder/all",
            "#ifndef START\n#define START 0\n#endif\n",
        )
        .write("my.cpp", program);
    let check = |flags: &str| scratch.run(&format!("{CHECK} my.cpp --shrink-time 0.01 {flags}"));
    check("").exits(1).prints("atcoder/all");
    check("--include 'ac library'").exits(0);
    scratch.write(
        "banrye.toml",
        "[languages.cpp]\nflags = \"-I 'ac library' -std=c++20 -DSTART=1\"",
    );
    check("").exits(1).prints("WA");
    scratch.write(
        "banrye.toml",
        "include = ['ac library']\n[languages.CPP]\nflags = '-std=c++17'",
    );
    check("").exits(1).prints("static assertion");
    scratch.write("banrye.toml", "[languages.cpp]\ncompiler = 'g++-0'");
    check("").exits(3).complains("`g++-0` is not on PATH");
}
