//! Kotlin, which runs as Java does.

use super::{Build, blame_source, java, pattern};
use crate::cache::cached;
use crate::compiler::{find_tool, its_own};
use crate::launch::Launch;
use crate::{Error, Source};

const NAME: &str = "Main.kt";

pub(super) fn build(source: &Source, memory_mb: u64) -> Result<Build, Error> {
    let install = "Kotlin (`apt install kotlin`, or a newer one from kotlinlang.org)";
    let compiler = source.compiler(&["kotlinc"], install)?;
    let javac = find_tool(&["javac"], java::INSTALL)?;
    let files = cached(&compiler, source, &[java::SUPPORT], |site| {
        source.write_to(site.folder, NAME)?;
        let launch = Launch::new(&compiler)
            .words("-J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Djava.io.tmpdir=.")
            .words("-nowarn -include-runtime -d program.jar")
            .args(source.flags())
            .arg(NAME)
            .args(source.other_units());
        site.compile(launch).map_err(|error| match error {
            Error::Compile(said) if !said.contains(".kt:") => {
                Error::Tool(format!("{} failed: {said}", compiler.display()))
            }
            error => blame_source(error, NAME, source),
        })?;
        let support = site.compile(java::compilation(&javac, site.folder)?);
        support.map_err(|error| its_own(error, &javac))
    })?;
    let text = source.text();
    let package = pattern(r"(?m)^\s*package\s+([\w.]+)").captures(&text);
    let entry = package.map_or("MainKt".into(), |found| format!("{}.MainKt", &found[1]));
    let (jvm, jar) = (java::jvm(memory_mb)?, files.path.join("program.jar"));
    Ok(Build {
        once: jvm.clone().arg("-jar").arg(&jar),
        shared: Some(java::resident(jvm, &files.path, &jar, &entry)),
        ..java::on_the_jvm(files, NAME, source)
    })
}
