//! C, C++ and Rust: linked with `support/native.c`, which forks for each case.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{Build, blame_source, pattern};
use crate::cache::{Built, cached, compile, find_tool, version_of};
use crate::session::Launch;
use crate::{Ending, Error, Language, Run, Source};

const SUPPORT: &str = include_str!("../../support/native.c");
const WRAP_OPENERS: &str =
    "-Wl,--wrap=fopen,--wrap=fopen64,--wrap=freopen,--wrap=freopen64,--wrap=open64";
const C_COMPILER: &str = "a C compiler (`apt install gcc`)";

/// The variables by which a C compiler finds its headers, libraries and parts.
const SEARCH_PATHS: [&str; 6] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "COMPILER_PATH",
    "GCC_EXEC_PREFIX",
];

/// The folder that is compiled into messages. It is fixed, so that one build serves any path.
const PRIVATE_FOLDER: &str = "/banrye";

pub(super) fn c_family(source: &Source) -> Result<Build, Error> {
    let optimisation = if source.runs_once { "-O0" } else { "-O2" };
    // A static binary starts faster, but not every system has the libraries for one.
    match compile_c_family(source, &[optimisation, "-static"]) {
        Err(Error::Compile(said)) if said.contains("ld returned") || said.contains("linker") => {
            compile_c_family(source, &[optimisation])
        }
        built => built,
    }
}

pub(super) fn sanitized(source: &Source) -> Result<Build, Error> {
    let mut flags = vec![
        "-g",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all",
    ];
    if source.language == Language::Cpp {
        // Static, so that the files an `ifstream` opens are wrapped too.
        flags.extend(["-D_GLIBCXX_ASSERTIONS", "-static-libstdc++"]);
    }
    let mut build = compile_c_family(source, &flags)?;
    for launch in std::iter::once(&mut build.once).chain(&mut build.forking) {
        let address = "detect_leaks=0:handle_abort=1:quarantine_size_mb=32:color=never:\
                       alloc_dealloc_mismatch=0:verify_asan_link_order=0";
        launch.environment.push(("ASAN_OPTIONS", address.into()));
        launch
            .environment
            .push(("UBSAN_OPTIONS", "print_stacktrace=1".into()));
    }
    build.runtime_mb = 2048;
    Ok(build)
}

/// A shared library whose comparisons and exits go to `runtime`, loaded by this binary when it is
/// started with `worker`, the library's path and `arguments`.
pub(crate) fn hosted(
    source: &Source,
    runtime: &str,
    worker: &str,
    arguments: &[&OsStr],
) -> Result<Build, Error> {
    let flags = [
        "-O0",
        "-I.",
        "-fPIC",
        "-shared",
        "-fno-omit-frame-pointer",
        "-fsanitize-coverage=trace-cmp",
        "-Wl,-Bsymbolic,-z,now,-z,norelro,--wrap=exit,--wrap=_Exit",
    ];
    let (files, _) = link(source, &flags, Some(runtime))?;
    let once = Launch::new("/proc/self/exe")
        .arg(worker)
        .arg(files.path.join("program"))
        .args(arguments);
    Ok(Build {
        forking: Some(once.clone()),
        once,
        _files: Some(files),
        ..Build::default()
    })
}

fn compile_c_family(source: &Source, flags: &[&str]) -> Result<Build, Error> {
    let (files, name) = link(source, &[flags, &[WRAP_OPENERS]].concat(), None)?;
    Ok(launches(files, name, source))
}

/// Links the source with `runtime`, which is built without the flags, or else with the support file.
fn link(
    source: &Source,
    flags: &[&str],
    runtime: Option<&str>,
) -> Result<(Built, &'static str), Error> {
    let (compiler, name, standards) = match source.language {
        Language::C => (
            find_tool(&["gcc", "cc", "clang"], C_COMPILER)?,
            "banrye-source.c",
            &["gnu11"][..],
        ),
        _ => {
            let compiler = find_tool(
                &["g++", "c++", "clang++"],
                "a C++ compiler (`apt install g++`)",
            )?;
            // Each standard takes names that older programs use for their own variables.
            (
                compiler,
                "banrye-source.cpp",
                &["gnu++17", "gnu++20", "gnu++23", "gnu++14"][..],
            )
        }
    };
    let has_local_headers = pattern(r#"#\s*include\s*[^<\s]"#).is_match(&source.text());
    let mut launch = Launch::new(&compiler).args(flags).args([
        "-w",
        "-H",
        "-pipe",
        "-DONLINE_JUDGE",
        "-DBOJ",
        "-iquote",
        ".",
    ]);
    for folder in source.folder.iter().filter(|_| has_local_headers) {
        launch = launch.arg("-iquote").arg(folder);
    }
    if let Some(header) = source.forced_header {
        launch = launch.args(["-include", header]);
    }
    for folder in &source.header_folders {
        launch = launch.arg("-I").arg(folder);
    }
    let recipe = format!(
        "{:?} {:?} {}",
        launch.arguments,
        SEARCH_PATHS.map(std::env::var_os),
        version_of(&compiler)?
    );
    let files = cached(
        &compiler,
        source,
        &[runtime.unwrap_or(SUPPORT), &recipe],
        |folder| {
            source.write_to(folder, name)?;
            let support = if let Some(runtime) = runtime {
                std::fs::write(folder.join("banrye-runtime.cpp"), runtime)?;
                compile(Launch::new(&compiler).within(folder).args([
                    "-c",
                    "-O1",
                    "-w",
                    "-fPIC",
                    "-fno-omit-frame-pointer",
                    "banrye-runtime.cpp",
                ]))?;
                "banrye-runtime.o"
            } else {
                std::fs::write(folder.join("banrye-support.c"), SUPPORT)?;
                "banrye-support.c"
            };
            let attempt = |standard: &str| {
                let launch = launch
                    .clone()
                    .within(folder)
                    .arg(format!("-std={standard}"))
                    .arg(format!(
                        "-fdebug-prefix-map={}={PRIVATE_FOLDER}",
                        folder.display()
                    ))
                    .args([name, support])
                    .args(source.other_units().map(|unit| Path::new(".").join(unit)))
                    .args(["-lm", "-pthread", "-o", "program"]);
                compile(launch).map(|said| headers(&said))
            };
            match attempt(standards[0]) {
                Err(Error::Compile(said))
                    if !said.contains("ld returned")
                        && !said.contains("fatal error")
                        && !said.contains("\\U000000a0") =>
                {
                    let other = standards[1..]
                        .iter()
                        .find_map(|standard| attempt(standard).ok());
                    other.ok_or(Error::Compile(said))
                }
                first => first,
            }
        },
    );
    let files = files.map_err(|error| match error {
        Error::Compile(said) => blame_source(
            Error::Compile(without_headers(&said)),
            Path::new(name),
            source,
        ),
        other => other,
    })?;
    Ok((files, name))
}

/// The header on a line that `-H` printed.
fn header(line: &str) -> Option<&str> {
    line.strip_prefix('.')?
        .trim_start_matches('.')
        .strip_prefix(' ')
}

/// The headers from outside the build's own folder.
fn headers(said: &str) -> Vec<PathBuf> {
    let paths: std::collections::BTreeSet<&str> = said.lines().filter_map(header).collect();
    paths
        .into_iter()
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
        .collect()
}

fn without_headers(said: &str) -> String {
    let is_advice = |line: &str| {
        line.starts_with("Multiple include guards")
            || !line.contains(": ") && line.starts_with(['/', '.']) && !line.ends_with(':')
    };
    let lines = said
        .lines()
        .filter(|line| header(line).is_none() && !is_advice(line));
    lines.flat_map(|line| [line, "\n"]).collect()
}

pub(super) fn rust(source: &Source) -> Result<Build, Error> {
    const NAME: &str = "banrye_source.rs";
    let compiler = find_tool(&["rustc"], "Rust (https://rustup.rs)")?;
    find_tool(&["cc"], C_COMPILER)?;
    let files = cached(
        &compiler,
        source,
        &[SUPPORT, &version_of(&compiler)?],
        |folder| {
            source.write_to(folder, NAME)?;
            std::fs::write(folder.join("banrye-support.c"), SUPPORT)?;
            let attempt = |edition| {
                let launch = Launch::new(&compiler)
                    .within(folder)
                    .args([
                        "-O",
                        "-Awarnings",
                        "--edition",
                        edition,
                        "-Cstrip=symbols",
                        "-Clink-arg=banrye-support.c",
                    ])
                    .arg(format!("-Clink-arg={WRAP_OPENERS}"))
                    .args(["-Clink-arg=-lc", NAME, "-o", "program"]);
                compile(launch)
            };
            attempt("2021").or_else(|first| attempt("2024").map_err(|_| first))?;
            Ok(Vec::new())
        },
    )
    .map_err(|error| blame_source(error, Path::new(NAME), source))?;
    Ok(launches(files, NAME, source))
}

fn launches(files: Built, name: &str, source: &Source) -> Build {
    let once = Launch::new(files.path.join("program")).env("RUST_BACKTRACE", "0");
    let private_names = [format!("{PRIVATE_FOLDER}/{name}"), name.to_owned()];
    Build {
        forking: Some(once.clone().env("BANRYE_RESIDENT", "1")),
        once,
        renamed: private_names
            .map(|name| (name, source.shown.clone()))
            .into(),
        ran_out_of_memory: Some(ran_out_of_memory),
        _files: Some(files),
        ..Build::default()
    }
}

/// Both runtimes name the failed allocation, and then abort.
fn ran_out_of_memory(run: &Run) -> bool {
    let last_words = r"(?:terminate called after throwing an instance of 'std::bad_alloc'\n.*|memory allocation of \d+ bytes failed(?:\nnote: .*)?)\n\z";
    run.ending == Ending::Signalled(libc::SIGABRT) && pattern(last_words).is_match(&run.stderr)
}
