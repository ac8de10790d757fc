//! C and C++: linked with `support/native.c`, which forks for each case.

use std::ffi::OsStr;
use std::path::Path;

use super::{Build, assembly, blame_source, pattern, precompiled, retry};
use crate::cache::{Built, Site, cached};
use crate::compiler::version_of;
use crate::launch::Launch;
use crate::text::contains_any;
use crate::{Ending, Error, Language, Run, Source, feedback, own_sources};

pub(super) const SUPPORT: &str = include_str!("../../support/native.c");
pub(super) const TRACE: &str = include_str!("../../support/trace.c");
pub(super) const WRAP_OPENERS: &str =
    "-Wl,--wrap=fopen,--wrap=fopen64,--wrap=freopen,--wrap=freopen64,--wrap=open64";
pub(super) const C_COMPILER: &str = "a C compiler (`apt install gcc`)";
const CPP_COMPILER: &str = "a C++ compiler (`apt install g++`)";

/// Judges' compilers only warn of these. GCC 14 refuses them without the first flag, and Clang 16
/// without the others.
const OLD_C: [&str; 7] = [
    "-fpermissive",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
    "-Wno-return-type",
];

const FILL_LOCALS: &str = "-ftrivial-auto-var-init=pattern";

/// The folder that is compiled into messages. It is fixed, so that one build serves any path.
const PRIVATE_FOLDER: &str = "/banrye";

/// An empty folder on the search path, through which `"../name.h"` finds a header that was added.
const BELOW: &str = "banrye-below";

pub(super) fn c_family(source: &Source) -> Result<Build, Error> {
    let optimisation = if source.runs_once { "-O0" } else { "-O2" };
    statically_if_possible(|linking| compile_c_family(source, &[&[optimisation], linking].concat()))
}

/// A static binary starts faster, but not every system has the libraries for one.
fn statically_if_possible<T>(build: impl Fn(&[&str]) -> Result<T, Error>) -> Result<T, Error> {
    match build(&["-static"]) {
        Err(Error::Compile(said)) if said.contains("ld returned") || said.contains("linker") => {
            build(&[])
        }
        built => built,
    }
}

pub(super) fn sanitized(source: &Source) -> Result<Build, Error> {
    let mut flags = vec!["-g", "-fsanitize=address,undefined"];
    flags.push("-fno-sanitize-recover=all");
    if source.language == Language::Cpp {
        // Static, so that the files an `ifstream` opens are wrapped too.
        flags.extend(["-D_GLIBCXX_ASSERTIONS", "-static-libstdc++"]);
    }
    // Locals start as rubbish, as the heap does here. Compilers before GCC 12 cannot do that.
    let mut build = match compile_c_family(source, &[&flags[..], &[FILL_LOCALS]].concat()) {
        Err(Error::Compile(said)) if said.contains(FILL_LOCALS) => compile_c_family(source, &flags),
        build => build,
    }?;
    for launch in build.launches() {
        let address = "detect_leaks=0:handle_abort=1:quarantine_size_mb=32:color=never:\
                       alloc_dealloc_mismatch=0:verify_asan_link_order=0:max_malloc_fill_size=1048576";
        *launch = std::mem::take(launch)
            .env("ASAN_OPTIONS", address)
            .env("UBSAN_OPTIONS", "print_stacktrace=1");
    }
    // Naming the frames takes a fifth of a second, and only a run that is reported needs them.
    for (name, options) in build.forking.iter_mut().flat_map(|it| &mut it.environment) {
        options.extend(
            name.to_string_lossy()
                .ends_with("SAN_OPTIONS")
                .then_some(OsStr::new(":symbolize=0")),
        );
    }
    build.runtime_mb = 2048;
    Ok(build)
}

/// Unoptimised, which builds soonest and keeps each line's code apart.
pub(super) fn traced(source: &Source) -> Result<Build, Error> {
    let coverage = "-fsanitize-coverage=trace-pc,trace-cmp";
    let flags = ["-O0", "-g1", coverage, WRAP_OPENERS];
    let (files, name) = statically_if_possible(|linking| {
        link(source, &[&flags, linking].concat(), Support::Trace)
    })?;
    traced_launches(files, name, source)
}

pub(super) fn traced_launches(files: Built, name: &str, source: &Source) -> Result<Build, Error> {
    let blocks = std::fs::read_to_string(files.path.join("blocks"))?;
    let mut build = launches(files, name, source);
    build.blocks = feedback::blocks_of_text(&blocks);
    if let Some(launch) = &mut build.forking {
        launch.is_traced = true;
    }
    Ok(build)
}

/// A shared library whose comparisons and exits go to `runtime`, loaded by this binary when it is
/// started with `worker`, the library's path and that of its `settings`.
pub(crate) fn hosted(
    source: &Source,
    runtime: &str,
    worker: &str,
    settings: &Path,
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
    let (files, _) = link(source, &flags, Support::Runtime(runtime))?;
    let once = crate::own_command::worker(worker)
        .arg(files.path.join("program"))
        .arg(settings)
        .reading([settings]);
    Ok(Build {
        forking: Some(once.clone()),
        ..Build::new(once, files)
    })
}

fn compile_c_family(source: &Source, flags: &[&str]) -> Result<Build, Error> {
    let flags = [flags, &[WRAP_OPENERS]].concat();
    let (files, name) = link(source, &flags, Support::Resident)?;
    Ok(launches(files, name, source))
}

/// What a program is linked with.
#[derive(Clone, Copy, Debug)]
enum Support<'a> {
    Resident,
    Trace,
    /// C++ that is built without the program's flags.
    Runtime(&'a str),
}

fn link(source: &Source, flags: &[&str], support: Support) -> Result<(Built, &'static str), Error> {
    let (compiler, name, mut standards);
    if source.language == Language::C {
        compiler = source.compiler(&["gcc", "cc", "clang"], C_COMPILER)?;
        name = "banrye-source.c";
        standards = vec!["gnu11", "gnu2x"];
    } else {
        compiler = source.compiler(&["g++", "c++", "clang++"], CPP_COMPILER)?;
        name = "banrye-source.cpp";
        // Each standard takes names that older programs use for their own variables.
        standards = vec!["gnu++17", "gnu++20", "gnu++23", "gnu++14"];
        if source.driver.is_some() {
            // LeetCode's comes first, and a driver needs C++17.
            standards = vec!["gnu++23", "gnu++20", "gnu++17"];
        }
        let needs_cpp11 = pattern(r"\bgets\s*\(").is_match(&source.text());
        standards.extend(needs_cpp11.then_some("gnu++11"));
    }
    let has_local_headers = pattern(r#"#\s*include\s*[^<\s]"#).is_match(&source.text());
    // A validator is built against our own headers, which the user's flags are not meant for.
    let is_validator = matches!(support, Support::Runtime(_));
    let added = source.flags().iter().filter(|_| !is_validator);
    let (libraries, added): (Vec<_>, Vec<_>) = added.partition(|flag| flag.starts_with("-l"));
    if let Some(chosen) = added.iter().rev().find_map(|it| it.strip_prefix("-std=")) {
        standards = vec![chosen];
    }
    // The last flag wins, and only a plain build may be optimised as the user likes.
    let is_plain = flags.contains(&"-O2");
    // Every flag that defines a macro goes here, or the precompiled header is silently passed over.
    let plain = Launch::new(&compiler)
        .args(OLD_C.iter().filter(|_| source.language == Language::C))
        .args(added.iter().filter(|_| !is_plain))
        .args(flags)
        .args(added.iter().filter(|_| is_plain))
        .args(["-w", "-pipe", "-pthread", "-DONLINE_JUDGE", "-DBOJ"]);
    let mut launch = plain.clone().args(["-iquote", ".", "-iquote", BELOW]);
    for folder in source.folder.iter().filter(|_| has_local_headers) {
        launch = launch.arg("-iquote").arg(folder);
    }
    if let Some(header) = source.forced_header {
        launch = launch.args(["-include", header]);
    }
    for folder in source.include_path() {
        launch = launch.arg("-I").arg(folder);
    }
    let recipe = format!("{:?} {support:?}", launch.arguments);
    let files = cached(&compiler, source, &[SUPPORT, TRACE, &recipe], |site| {
        let folder = site.folder;
        source.write_to(folder, name)?;
        std::fs::create_dir_all(folder.join(BELOW))?;
        let bare = Launch::new(&compiler);
        launch = launch.reading(own_sources::headers(source));
        let plain = plain
            .allowing(&launch.access)
            .arg(format!("-std={}", standards[0]));
        if let Some(headers) = precompiled::folder_for(source, &plain)? {
            site.rests_on(&headers);
            launch = launch.arg("-I").arg(&headers.path).reading([&headers.path]);
        }
        let prefix_map = format!("-fdebug-prefix-map={}={PRIVATE_FOLDER}", folder.display());
        let attempt = |standard: &str| {
            let launch = launch
                .clone()
                .args([&format!("-std={standard}"), &prefix_map]);
            let units = units(support, name, site, &launch, bare.clone())?;
            let launch = launch
                .args(units)
                .args(source.other_units().map(|unit| Path::new(".").join(unit)))
                .args(&libraries)
                .args(["-lm", "-o", "program"]);
            site.compile(launch)
        };
        let in_any_standard = ["ld returned", "fatal error", "\\U000000a0"];
        match attempt(standards[0]) {
            Err(Error::Compile(said))
                if !source.is_generated && !contains_any(&said, &in_any_standard) =>
            {
                retry(said, &standards[1..], attempt)
            }
            first => first,
        }
    });
    if let Err(Error::Compile(_)) = files {
        version_of(&compiler)?;
    }
    let files = files.map_err(|error| blame_source(error, name, source))?;
    Ok((files, name))
}

/// The files to link.
fn units(
    support: Support,
    name: &'static str,
    site: &Site,
    compiler: &Launch,
    bare: Launch,
) -> Result<Vec<&'static str>, Error> {
    let folder = site.folder;
    site.write("banrye-support.c", SUPPORT)?;
    Ok(match support {
        Support::Resident => vec![name, "banrye-support.c"],
        Support::Runtime(runtime) => {
            site.write("banrye-runtime.cpp", runtime)?;
            site.compile(bare.words("-c -O1 -w -fPIC -fno-omit-frame-pointer banrye-runtime.cpp"))?;
            vec![name, "banrye-runtime.o"]
        }
        Support::Trace => {
            site.compile(compiler.clone().args(["-S", name, "-o", "plain.s"]))?;
            let launch = bare.args(count_in_assembly(site, name)?);
            site.compile(launch.words("-c -O1 -w banrye-support.c traced.s"))?;
            std::fs::remove_file(folder.join("traced.s"))?;
            let untraced = "-fno-sanitize-coverage=trace-pc,trace-cmp";
            vec![untraced, "traced.o", "banrye-support.o"]
        }
    })
}

/// Turns `plain.s` into `traced.s`. Gives the flags with which the support file counts for that.
pub(super) fn count_in_assembly(site: &Site, name: &str) -> Result<[String; 2], Error> {
    let plain = std::fs::read(site.folder.join("plain.s"))?;
    let traced = assembly::trace(&String::from_utf8_lossy(&plain), name);
    std::fs::remove_file(site.folder.join("plain.s"))?;
    site.write("traced.s", traced.assembly)?;
    site.write("blocks", feedback::blocks_as_text(&traced.blocks))?;
    site.write("banrye-trace.c", TRACE)?;
    Ok([
        format!("-DBANRYE_BLOCKS={}", traced.blocks.len()),
        format!("-DBANRYE_COMPARISONS={}", traced.comparisons),
    ])
}

pub(super) fn launches(files: Built, name: &str, source: &Source) -> Build {
    let once = Launch::new(files.path.join("program")).env("RUST_BACKTRACE", "0");
    let build = Build {
        forking: Some(once.clone().env("BANRYE_RESIDENT", "1")),
        ran_out_of_memory: Some(ran_out_of_memory),
        ..Build::new(once, files)
    };
    let in_messages = format!("{PRIVATE_FOLDER}/{name}");
    build.renaming(in_messages, source).renaming(name, source)
}

/// Both runtimes name the failed allocation, and then abort.
fn ran_out_of_memory(run: &Run) -> bool {
    let last_words = r"(?:terminate called after throwing an instance of 'std::bad_alloc'\n.*|memory allocation of \d+ bytes failed(?:\nnote: .*)?)\n\z";
    run.ending == Ending::Signalled(libc::SIGABRT) && pattern(last_words).is_match(&run.stderr)
}
