//! A language that the user's config file describes.

use std::path::Path;

use super::{Build, blame_source};
use crate::cache::cached;
use crate::compiler::find_tool;
use crate::launch::Launch;
use crate::own_sources::extension_of;
use crate::{Error, Recipe, Source};

pub(super) fn build(source: &Source) -> Result<Build, Error> {
    let extension = extension_of(source.shown.as_ref()).to_lowercase();
    let Some(Recipe { name, build, run }) = source.toolchains.recipes.get(&extension) else {
        let why = format!("no config file says how to run {}", source.shown);
        return Err(Error::NotAProgram(why));
    };
    // Many compilers want a file to be named after its class or module.
    let file = format!("Main.{extension}");
    let launch = |words: &[String], folder: &Path| {
        let filled = |word: &String| {
            word.replace("{source}", &folder.join(&file).to_string_lossy())
                .replace("{program}", &folder.join("program").to_string_lossy())
                .replace("{folder}", &folder.to_string_lossy())
        };
        let mut words = words.iter().map(filled);
        let install = format!("it, or correct the commands for {name} in the config file");
        let program = find_tool(&[&words.next().unwrap_or_default()], &install)?;
        let words = Vec::from_iter(words);
        let tools = super::command::installations_named_in(&words);
        Ok::<_, Error>(Launch::new(program).args(words).reading(tools))
    };
    let compiler = build.first().and_then(|word| find_tool(&[word], "").ok());
    let compiler = compiler.unwrap_or_default();
    let files = cached(&compiler, source, &[&file, &format!("{build:?}")], |site| {
        let path = source.write_to(site.folder, &file)?;
        if !build.is_empty() {
            site.compile(launch(build, site.folder)?)
                .map_err(|error| blame_source(error, &path, source))?;
        }
        Ok(())
    })?;
    let private = files.path.join(&file);
    Ok(Build::new(launch(run, &files.path)?, files).renaming(private, source))
}
