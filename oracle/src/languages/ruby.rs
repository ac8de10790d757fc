//! Ruby, which forks for each case.

use super::{Build, blame_source};
use crate::cache::Built;
use crate::compiler::{compile, said_by};
use crate::launch::Launch;
use crate::process::STACK_BYTES;
use crate::{Ending, Error, Source, own_sources};

pub(super) fn build(source: &Source) -> Result<Build, Error> {
    let mut ruby =
        Launch::new(source.compiler(&["ruby"], "Ruby (`apt install ruby`)")?).args(source.flags());
    let files = Built::temporary()?;
    let file = source.write_to(&files.path, "banrye_main.rb")?;
    let resident = files.path.join("banrye_resident.rb");
    std::fs::write(&resident, include_str!("../../support/resident.rb"))?;
    let modules = own_sources::modules(&source.text(), &source.module_folders(), &["rb"]);
    ruby = ruby.reading([&files.path]).allowing(&modules);
    compile(ruby.clone().arg("-c").arg(&file)).or_else(|error| {
        said_by(ruby.clone().arg("-v")).and(Err(blame_source(error, &file, source)))
    })?;
    for folder in &source.toolchains.include {
        ruby = ruby.arg("-I").arg(folder);
    }
    // Ruby's own stack ends after 10,000 calls, and AtCoder makes it as large as memory.
    ruby = ruby.env("RUBY_THREAD_VM_STACK_SIZE", (STACK_BYTES / 2).to_string());
    Ok(Build {
        forking: Some(ruby.clone().arg("-r").args([&resident, &file])),
        ran_out_of_memory: Some(|run| {
            let last_words = "failed to allocate memory (NoMemoryError)";
            run.ending == Ending::Exited(1) && run.stderr.contains(last_words)
        }),
        ..Build::new(ruby.arg(&file), files).renaming(&file, source)
    })
}
