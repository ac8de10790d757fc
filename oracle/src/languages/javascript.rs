//! JavaScript on Node.js.

use super::{Build, blame_source, pattern};
use crate::cache::Built;
use crate::compiler::compile;
use crate::launch::Launch;
use crate::{Ending, Error, Source};

pub(super) fn build(source: &Source, memory_mb: u64) -> Result<Build, Error> {
    let node = source.compiler(&["node", "nodejs"], "Node.js (`apt install nodejs`)")?;
    let files = Built::temporary()?;
    let is_module = pattern(r#"(?m)^\s*import[\s{"'*]"#).is_match(&source.text())
        || source.shown.ends_with(".mjs");
    let file = source.write_to(&files.path, if is_module { "main.mjs" } else { "main.cjs" })?;
    let redirect = files.path.join("redirect.cjs");
    let resident = files.path.join("resident.cjs");
    std::fs::write(&redirect, include_str!("../../support/redirect.cjs"))?;
    std::fs::write(&resident, include_str!("../../support/resident.cjs"))?;
    let check = Launch::new(&node).arg("--check").arg(&file);
    compile(check.reading([&files.path])).map_err(|error| blame_source(error, &file, source))?;
    let heap_mb = memory_mb.clamp(16, 1 << 16);
    let node = Launch::new(node)
        .arg(format!("--max-old-space-size={heap_mb}"))
        .arg("--stack-size=65500")
        .args(source.flags())
        .arg("--require")
        .arg(redirect);
    let once = node.clone().arg(&file);
    Ok(Build {
        shared: (!is_module).then(|| Launch {
            reads_ahead: true,
            ..node.args([&resident, &file])
        }),
        runtime_mb: 128,
        ran_out_of_memory: Some(|run| {
            let last_words = r"(?m)^FATAL ERROR: .*JavaScript heap out of memory";
            matches!(run.ending, Ending::Signalled(_)) && pattern(last_words).is_match(&run.stderr)
        }),
        ..Build::new(once, files).renaming(&file, source)
    })
}
