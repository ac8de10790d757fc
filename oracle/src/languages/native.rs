//! C, C++ and Rust: linked with `support/native.c`, which forks for each case.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Build, blame_source, pattern};
use crate::cache::{Built, cached, compile, find_tool};
use crate::session::Launch;
use crate::{Error, Language, Source};

const SUPPORT: &str = include_str!("../../support/native.c");
const WRAP_OPENERS: &str =
    "-Wl,--wrap=fopen,--wrap=fopen64,--wrap=freopen,--wrap=freopen64,--wrap=open64";
const C_COMPILER: &str = "a C compiler (`apt install gcc`)";

/// Headers that Visual Studio projects include and that add nothing to a solution.
const PROJECT_HEADERS: [&str; 2] = ["stdafx.h", "pch.h"];

pub(super) fn c_family(source: &Source) -> Result<Build, Error> {
    // A static binary starts faster, but not every system has the libraries for one.
    match compile_c_family(source, &["-O2", "-static"]) {
        Err(Error::Compile(said)) if said.contains("ld returned") || said.contains("linker") => {
            compile_c_family(source, &["-O2"])
        }
        built => built,
    }
}

pub(crate) fn sanitized(source: &Source) -> Result<Option<Build>, Error> {
    let mut flags = vec![
        "-g",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all",
    ];
    match source.language {
        Language::C => {}
        // Static, so that the files an `ifstream` opens are wrapped too.
        Language::Cpp => flags.extend(["-D_GLIBCXX_ASSERTIONS", "-static-libstdc++"]),
        _ => return Ok(None),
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
    Ok(Some(build))
}

fn compile_c_family(source: &Source, flags: &[&str]) -> Result<Build, Error> {
    let (compiler, name, standards) = match source.language {
        Language::C => (
            find_tool(&["gcc", "cc", "clang"], C_COMPILER)?,
            "main.c",
            &["gnu11"][..],
        ),
        _ => {
            let install = "a C++ compiler (`apt install g++`)";
            let compiler = find_tool(&["g++", "c++", "clang++"], install)?;
            // Each standard takes names that older programs use for their own variables.
            (compiler, "main.cpp", &["gnu++17", "gnu++20", "gnu++14"][..])
        }
    };
    let mut notes = Vec::new();
    let mut flags = flags.to_vec();
    if pattern(r"\bscanf_s\s*\(").is_match(&source.code) {
        flags.push("-Dscanf_s=scanf");
        notes.push("`scanf_s` exists only in Visual C++; it was read as `scanf`".to_owned());
    }
    let mut headers = BTreeMap::new();
    if let Some(folder) = &source.folder {
        collect_headers(&source.code, folder, &mut headers);
    }
    let absent = |header: &&str| source.code.contains(&format!("\"{header}\""));
    let stand_ins: Vec<_> = PROJECT_HEADERS.into_iter().filter(absent).collect();
    for header in &stand_ins {
        notes.push(format!("a judge has no {header}; an empty one was used"));
    }
    let recipe = format!("{name} {flags:?} {headers:?}");
    let files = cached(&compiler, &[&source.code, SUPPORT, &recipe], |folder| {
        let file = folder.join(name);
        std::fs::write(
            &file,
            format!("#line 1 \"{PRIVATE_NAME}\"\n{}\n", source.code),
        )?;
        std::fs::write(folder.join("support.c"), SUPPORT)?;
        for header in &stand_ins {
            std::fs::write(folder.join(header), "")?;
        }
        let attempt = |standard: &str| {
            let launch = Launch::new(&compiler)
                .args(&flags)
                .args(["-w", "-pipe", "-DONLINE_JUDGE", "-DBOJ", WRAP_OPENERS])
                .arg(format!("-std={standard}"))
                .args(
                    source
                        .folder
                        .iter()
                        .flat_map(|folder| ["-iquote".as_ref(), folder.as_os_str()]),
                )
                .args([&file, &folder.join("support.c")])
                .args(["-lm", "-pthread", "-o"])
                .arg(folder.join("program"));
            compile(launch)
        };
        match attempt(standards[0]) {
            Err(Error::Compile(said)) if !said.contains("ld returned") => {
                let other_works = standards[1..]
                    .iter()
                    .any(|standard| attempt(standard).is_ok());
                other_works.then_some(()).ok_or(Error::Compile(said))
            }
            first => first,
        }
    })
    .map_err(|error| blame_source(error, Path::new(PRIVATE_NAME), source))?;
    Ok(Build {
        notes,
        ..launches(files, source)
    })
}

/// The file name compiled into messages. It is fixed, so that one build serves any path.
const PRIVATE_NAME: &str = "/banrye/source";

/// The local headers that `code` includes, however deeply: a change to one must rebuild it.
fn collect_headers(code: &str, folder: &Path, headers: &mut BTreeMap<std::path::PathBuf, String>) {
    for include in pattern(r#"(?m)^\s*#\s*include\s*"([^"]+)""#).captures_iter(code) {
        if let Ok(path) = folder.join(&include[1]).canonicalize()
            && !headers.contains_key(&path)
            && let Ok(bytes) = std::fs::read(&path)
        {
            let text = String::from_utf8_lossy(&bytes);
            headers.insert(path.clone(), text.to_string());
            collect_headers(&text, path.parent().unwrap_or(folder), headers);
        }
    }
}

pub(super) fn rust(source: &Source) -> Result<Build, Error> {
    let compiler = find_tool(&["rustc"], "Rust (https://rustup.rs)")?;
    find_tool(&["cc"], C_COMPILER)?;
    let files = cached(&compiler, &[&source.code, SUPPORT], |folder| {
        let (file, support) = (folder.join("main.rs"), folder.join("support.c"));
        std::fs::write(&file, &source.code)?;
        std::fs::write(&support, SUPPORT)?;
        let attempt = |edition| {
            let launch = Launch::new(&compiler)
                .args(["-O", "-Awarnings", "--edition", edition, "-Cstrip=symbols"])
                .arg(format!(
                    "--remap-path-prefix={}={PRIVATE_NAME}",
                    file.display()
                ))
                .arg(format!("-Clink-arg={}", support.display()))
                .args([
                    format!("-Clink-arg={WRAP_OPENERS}"),
                    "-Clink-arg=-lc".into(),
                ])
                .arg(&file)
                .arg("-o")
                .arg(folder.join("program"));
            compile(launch)
        };
        attempt("2021").or_else(|first| attempt("2024").map_err(|_| first))
    })
    .map_err(|error| blame_source(error, Path::new(PRIVATE_NAME), source))?;
    Ok(launches(files, source))
}

fn launches(files: Built, source: &Source) -> Build {
    let once = Launch::new(files.path.join("program")).env("RUST_BACKTRACE", "0");
    Build {
        forking: Some(once.clone().env("BANRYE_RESIDENT", "1")),
        once,
        renamed: Some((PRIVATE_NAME.to_owned(), source.shown.clone())),
        _files: Some(files),
        ..Build::default()
    }
}
