//! A scratch folder in which to run the binary.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub const DISCS_PY: &str = include_str!("../../crates/problems/src/discs/solution.py");

pub struct Scratch {
    folder: tempfile::TempDir,
    cache: PathBuf,
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        Scratch {
            folder: tempfile::tempdir().unwrap(),
            cache: Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        }
    }

    /// Builds go to `.cache`, and not to the cache that the tests share.
    pub fn with_own_cache(self) -> Scratch {
        Scratch {
            cache: self.path(".cache"),
            ..self
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files_in(&self, folder: &str) -> usize {
        std::fs::read_dir(self.path(folder)).map_or(0, Iterator::count)
    }

    /// Saves a program as a discs post in `posts`.
    pub fn post(&self, program: &str) -> &Self {
        self.write(
            "posts/any name",
            format!("17822 원판 돌리기\n\n풀이 입니다\n\n{program}\n\n후기 입니다\n"),
        )
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_banrye"));
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(&self.folder)
            .env_remove("BANRYE_POSTS")
            .env_remove("BANRYE_PROBLEMS")
            .env_remove("VIRTUAL_ENV")
            .env("BANRYE_CACHE", &self.cache);
        // Hints take seconds after each finding, so only the tests of hints get them.
        if arguments.starts_with("check ") && !arguments.contains("hint") {
            command.arg("--no-hints");
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.run_with(arguments, "")
    }

    pub fn run_under(
        &self,
        arguments: &str,
        variable: &str,
        value: impl AsRef<std::ffi::OsStr>,
    ) -> Ran {
        Ran::of(
            self.command(arguments)
                .env(variable, value)
                .output()
                .unwrap(),
        )
    }

    /// Writes a file that can be run.
    pub fn script(&self, name: &str, contents: &str) -> &Self {
        let runnable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
        std::fs::set_permissions(self.write(name, contents).path(name), runnable).unwrap();
        self
    }

    pub fn run_with(&self, arguments: &str, stdin: impl Into<Vec<u8>>) -> Ran {
        Ran::of(
            assert_cmd::Command::from_std(self.command(arguments))
                .write_stdin(stdin)
                .output()
                .unwrap(),
        )
    }
}

impl Ran {
    pub fn of(output: std::process::Output) -> Ran {
        Ran {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words),
            "no {words:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn complains(self, words: &str) -> Self {
        assert!(
            self.stderr.contains(words),
            "no {words:?} in:\n{}",
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Those of an audit's first folder, each after its submission's name.
    pub fn findings(&self) -> Vec<String> {
        let rows = self.json()["folders"][0]["submissions"].take();
        let finding = |row: &Value| {
            let name = row["program"].as_str()?.trim_start_matches("submissions/");
            Some(format!("{name}: {}", row["finding"].as_str()?))
        };
        rows.as_array()
            .unwrap()
            .iter()
            .filter_map(finding)
            .collect()
    }
}

/// The program with one piece of its text replaced.
#[track_caller]
pub fn edited(program: &str, old: &str, new: &str) -> String {
    assert!(program.contains(old), "no {old:?} to replace");
    program.replace(old, new)
}

pub fn values(failure: &Value) -> usize {
    failure["input"]
        .as_str()
        .unwrap()
        .split_whitespace()
        .count()
}

/// A path in the project, quoted for [`Scratch::run`].
pub fn project(path: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    shlex::try_quote(path.to_str().unwrap())
        .unwrap()
        .into_owned()
}

/// The processes that work in a folder under this one.
pub fn processes_under(folder: &Path) -> usize {
    let folders = std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .map(|process| process.path().join("cwd").read_link());
    folders
        .flatten()
        .filter(|cwd| cwd.starts_with(folder))
        .count()
}

pub fn eventually(mut holds: impl FnMut() -> bool) -> bool {
    (0..3000).any(|_| {
        holds()
            || (
                std::thread::sleep(std::time::Duration::from_millis(10)),
                false,
            )
                .1
    })
}

pub const SUM_FORMAT: &str = "INT(1,1000,n) NEWLINE\nREP(n,SPACE) INT(0,10^18) END NEWLINE\n";
pub const SUM: &str = "input()\nprint(sum(map(int, input().split())))\n";
/// Wrong once there are four numbers and the last is not 0.
pub const SHORT_SUM: &str = "input()\nprint(sum(map(int, input().split()[:3])))\n";

/// A format for sums, a right program, a copy to trust, and a wrong program.
pub fn sums() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("sum.ctd", SUM_FORMAT)
        .write("right.py", SUM)
        .write("ok.py", SUM)
        .write("wrong.py", SHORT_SUM);
    scratch
}

/// A testlib validator whose `main` has this body, from line 4 on.
pub fn validator(body: &str) -> String {
    format!(
        "#include \"testlib.h\"\nusing namespace std;\nint main(int argc, char **argv) {{ registerValidation(argc, argv);\n{body}\ninf.readEof(); }}\n"
    )
}

pub const SUM_READS: &str = "int n = inf.readInt(1, 1000, \"n\"); inf.readEoln();\ninf.readInts(n, 0, 1000000, \"a\"); inf.readEoln();";
/// The same rules in Python, by exit status.
pub const SUM_FILTER: &str = "import sys\nn, a = sys.stdin.read().splitlines()\na = [int(x) for x in a.split(' ')]\nassert 1 <= int(n) == len(a) <= 1000 and all(0 <= x <= 10**6 for x in a)\nsys.exit(42)\n";
/// The smallest input on which [`SHORT_SUM`] is wrong.
pub const FOUR_NUMBERS: &str = "4\n0 0 0 1\n";
