//! Java: any package and class name, and one JVM for many cases.

use std::path::Path;

use regex_lite::Captures;

use super::{Build, blame_source, pattern};
use crate::cache::{cached, compile, find_tool};
use crate::session::Launch;
use crate::{Error, Source};

const SUPPORT: &str = include_str!("../../support/BanryeResident.java");
const INSTALL: &str = "a JDK (`apt install default-jdk`)";
const COMMENT_OR_STRING: &str = r#"//.*|(?s:/\*.*?\*/)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#;

pub(super) fn build(source: &Source, memory_mb: u64) -> Result<Build, Error> {
    let compiler = find_tool(&["javac"], INSTALL)?;
    let java = find_tool(&["java"], INSTALL)?;
    let mut notes = Vec::new();
    let code = with_standard_input(&source.code, &mut notes);
    let file_name = format!("{}.java", public_class(&code).unwrap_or("Main".into()));
    let files = cached(&compiler, &[&code, SUPPORT], |folder| {
        let (file, support) = (folder.join(&file_name), folder.join("BanryeResident.java"));
        std::fs::write(&file, &code)?;
        std::fs::write(&support, SUPPORT)?;
        let launch = Launch::new(&compiler)
            .args([
                "-J-XX:TieredStopAtLevel=1",
                "-J-XX:+UseSerialGC",
                "-J-XX:-UsePerfData",
            ])
            // Linking an invokedynamic concatenation anew for each case would cost milliseconds.
            .args([
                "-encoding",
                "UTF-8",
                "-nowarn",
                "-XDstringConcat=inline",
                "-d",
            ])
            .args([&folder.join("classes"), &file, &support]);
        compile(launch).map_err(|error| blame_source(error, &file, source))
    })?;
    let classes = files.path.join("classes");
    let mut entries = Vec::new();
    find_entries(&classes, "", &mut entries)?;
    let simple_name = |class: &str| class.rsplit('.').next().unwrap_or(class).to_owned();
    entries.sort_by_key(|class| (simple_name(class) + ".java" != file_name, class.clone()));
    let entry = entries.first().ok_or_else(|| {
        Error::Compile("no class has `public static void main(String[] args)`".into())
    })?;
    if let Some((package, _)) = entry.rsplit_once('.') {
        notes.push(format!("a judge refuses the line `package {package};`"));
    }
    if simple_name(entry) != "Main" {
        let name = simple_name(entry);
        notes.push(format!(
            "the class is named {name}; a judge such as Baekjoon wants Main"
        ));
    }
    let jvm = Launch::new(java)
        .args([
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xss256m",
            "-Dfile.encoding=UTF-8",
        ])
        .arg(format!("-Xmx{}m", memory_mb.clamp(8, 1 << 16)))
        .arg("-cp")
        .arg(&classes);
    let resident = ["-XX:TieredStopAtLevel=1", "-Xmn16m", "BanryeResident"];
    Ok(Build {
        once: jvm.clone().arg(entry),
        shared: Some(jvm.args(resident).arg(&classes).arg(entry)),
        runtime_mb: 512,
        renamed: Some((format!("({file_name}:"), format!("({}:", source.shown))),
        notes,
        _files: Some(files),
        ..Build::default()
    })
}

/// Points every reader of a named file at standard input, and drops a redirection of output.
fn with_standard_input(code: &str, notes: &mut Vec<String>) -> String {
    let opener = r#"(new\s+(?:java\.io\.)?File(?:InputStream|Reader|OutputStream)?|Paths\.get|Path\.of)\s*\(\s*"((?:\\.|[^"\\\n])*)""#;
    let rewrite = |found: &Captures| match (found.get(1), found.get(2)) {
        (Some(call), Some(name)) if !name.as_str().starts_with("/dev/") => {
            let (call, name) = (call.as_str(), name.as_str());
            let last_part = name.rsplit(['/', '\\']).next().unwrap_or(name);
            let writes = call.ends_with("OutputStream") || last_part.contains("out");
            let stream = if writes { "stdout" } else { "stdin" };
            notes.push(format!(
                "the program opens {name}, which a judge does not have; it got {stream} instead"
            ));
            format!("{call}(\"/dev/{stream}\"")
        }
        _ => found[0].to_owned(),
    };
    pattern(&format!("{opener}|{COMMENT_OR_STRING}"))
        .replace_all(code, rewrite)
        .into_owned()
}

/// The name of the public top-level class, which its file must bear.
fn public_class(code: &str) -> Option<String> {
    let bare = pattern(COMMENT_OR_STRING).replace_all(code, " ");
    let declaration = pattern(
        r"\bpublic\s+(?:(?:final|abstract)\s+)*(?:class|interface|enum|record)\s+([^\s{<(/]+)",
    );
    declaration.captures_iter(&bare).find_map(|found| {
        let before = &bare[..found.get(0)?.start()];
        (before.matches('{').count() == before.matches('}').count()).then(|| found[1].to_owned())
    })
}

/// The compiled classes whose constant pool holds the name and type of a `main` method.
fn find_entries(folder: &Path, package: &str, entries: &mut Vec<String>) -> Result<(), Error> {
    for entry in std::fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if path.is_dir() {
            find_entries(&path, &format!("{package}{name}."), entries)?;
        } else if !name.starts_with("BanryeResident") {
            let class = std::fs::read(&path)?;
            let holds = |part: &[u8]| class.windows(part.len()).any(|window| window == part);
            if holds(b"\x01\x00\x04main") && holds(b"([Ljava/lang/String;)V") {
                entries.push(format!("{package}{name}"));
            }
        }
    }
    Ok(())
}
