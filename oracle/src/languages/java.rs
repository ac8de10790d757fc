//! Java: any package and class name, and one JVM for many cases.

use std::path::Path;

use super::java_files::with_standard_streams;
use super::{Build, blame_source, pattern};
use crate::cache::{Built, cached};
use crate::compiler::find_tool;
use crate::launch::Launch;
use crate::tidy::comment_or_literal;
use crate::{Ending, Error, Language, Source};

pub(super) const SUPPORT: &str = include_str!("../../support/BanryeResident.java");
const DRIVER: &str = "BanryeDriver";
pub(super) const INSTALL: &str = "a JDK (`apt install default-jdk`)";

pub(super) fn build(source: &Source, memory_mb: u64) -> Result<Build, Error> {
    let compiler = source.compiler(&["javac"], INSTALL)?;
    let jvm = jvm(memory_mb)?;
    let (mut notes, mut links, mut source) = (Vec::new(), Vec::new(), source.clone());
    let code = with_standard_streams(&source, &mut links, &mut notes);
    let file_name = format!("{}.java", public_class(&code).unwrap_or("Main".into()));
    source.code = code.into_bytes();
    let source = &source;
    let files = cached(&compiler, source, &[SUPPORT], |site| {
        let folder = site.folder;
        let file = source.write_to(folder, &file_name)?;
        let launch = compilation(&compiler, folder)?
            .args(source.flags())
            .arg(&file)
            .args(source.other_units().map(|unit| folder.join(unit)));
        site.compile(launch)
            .map_err(|error| blame_source(error, &file, source))
    })?;
    let classes = files.path.join("classes");
    let mut entries = entries(&classes)?;
    entries.retain(|class| source.driver.is_none() || class == DRIVER);
    let simple_name = |class: &str| class.rsplit('.').next().unwrap_or(class).to_owned();
    entries.sort_by_key(|class| (simple_name(class) + ".java" != file_name, class.clone()));
    let entry = entries.first().ok_or_else(|| {
        Error::Compile("no class has `public static void main(String[] args)`".into())
    })?;
    if let Some((package, _)) = entry.rsplit_once('.') {
        notes.push(format!("a judge refuses the line `package {package};`"));
    }
    let name = simple_name(entry);
    if name != "Main" && name != DRIVER {
        let note = format!("the class is named {name}; a judge such as Baekjoon wants Main");
        notes.push(note);
    }
    let jvm = Launch { links, ..jvm };
    Ok(Build {
        once: jvm.clone().arg("-cp").arg(&classes).arg(entry),
        shared: Some(resident(jvm, &files.path, &classes, entry)),
        notes,
        ..on_the_jvm(files, &file_name, source)
    })
}

/// Compiles the resident server into `classes` under the folder, with any files that are added.
pub(super) fn compilation(javac: &Path, folder: &Path) -> Result<Launch, Error> {
    let support = folder.join("BanryeResident.java");
    std::fs::write(&support, SUPPORT)?;
    Ok(Launch::new(javac)
        .words("-J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-XX:-UsePerfData")
        // Linking an invokedynamic concatenation anew for each case would cost milliseconds.
        .words("-encoding UTF-8 -nowarn -XDstringConcat=inline -d")
        .args([folder.join("classes"), support]))
}

pub(super) fn jvm(memory_mb: u64) -> Result<Launch, Error> {
    Ok(Launch::new(find_tool(&["java"], INSTALL)?)
        .words("-XX:+UseSerialGC -XX:-UsePerfData -Xss256m")
        .words("-Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Djava.io.tmpdir=.")
        // Codeforces' value, which `Boolean.getBoolean` takes too. Baekjoon's is 1.
        .words("-DONLINE_JUDGE=true -DBOJ=1")
        .arg(format!("-Xmx{}m", memory_mb.clamp(8, 1 << 16))))
}

/// `program` is a folder of classes, or a jar.
pub(super) fn resident(jvm: Launch, folder: &Path, program: &Path, entry: &str) -> Launch {
    let jvm = jvm.words("-XX:TieredStopAtLevel=1 -Xmn16m -cp");
    let server = jvm.arg(folder.join("classes")).arg("BanryeResident");
    server.arg(program).arg(entry)
}

/// All of a build but the ways to start it.
pub(super) fn on_the_jvm(files: Built, file_name: &str, source: &Source) -> Build {
    Build {
        runtime_mb: 512,
        renamed: vec![(format!("({file_name}:"), format!("({}:", source.shown))],
        ran_out_of_memory: Some(|run| {
            let uncaught = r#"(?m)^Exception in thread "[^"]*" java\.lang\.OutOfMemoryError"#;
            matches!(run.ending, Ending::Exited(0 | 1)) && pattern(uncaught).is_match(&run.stderr)
        }),
        files: Some(files),
        ..Build::default()
    }
}

/// The name of the public top-level class, which its file must bear.
fn public_class(code: &str) -> Option<String> {
    let bare = pattern(&comment_or_literal(Language::Java)).replace_all(code, " ");
    let declaration = pattern(
        r"\bpublic\s+(?:(?:final|abstract)\s+)*(?:class|interface|enum|record)\s+([^\s{<(/]+)",
    );
    declaration.captures_iter(&bare).find_map(|found| {
        let before = &bare[..found.get(0)?.start()];
        (before.matches('{').count() == before.matches('}').count()).then(|| found[1].to_owned())
    })
}

/// The compiled classes whose constant pool holds the name and type of a `main` method.
fn entries(classes: &Path) -> std::io::Result<Vec<String>> {
    let mut entries = Vec::new();
    for entry in walkdir::WalkDir::new(classes) {
        let path = entry?.into_path();
        let name = path.strip_prefix(classes).unwrap_or(&path);
        let name = name.with_extension("").to_string_lossy().replace('/', ".");
        if path.is_file() && !name.starts_with("BanryeResident") {
            let class = std::fs::read(&path)?;
            let holds = |part: &[u8]| class.windows(part.len()).any(|window| window == part);
            if holds(b"\x01\x00\x04main") && holds(b"([Ljava/lang/String;)V") {
                entries.push(name);
            }
        }
    }
    Ok(entries)
}
