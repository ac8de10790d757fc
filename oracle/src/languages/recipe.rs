//! A language that the user's config file describes.

use std::path::{Path, PathBuf};

use super::{Build, blame_source};
use crate::cache::cached;
use crate::compiler::find_tool;
use crate::launch::Launch;
use crate::{Error, Recipe, Source};

pub(super) fn build(source: &Source) -> Result<Build, Error> {
    let extension = Path::new(&source.shown)
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let Recipe { name, build, run } =
        source.toolchains.recipes.get(&extension).ok_or_else(|| {
            Error::NotAProgram(format!("no config file says how to run {}", source.shown))
        })?;
    // Many compilers want a file to be named after its class or module.
    let file = format!("Main.{extension}");
    let launch = |words: &[String], folder: &Path| {
        let places = [
            ("{source}", folder.join(&file)),
            ("{program}", folder.join("program")),
            ("{folder}", folder.to_owned()),
        ];
        let filled = |word: &String| {
            places.iter().fold(word.clone(), |word, (mark, path)| {
                word.replace(mark, &path.to_string_lossy())
            })
        };
        let mut words = words.iter().map(filled);
        let program = find_tool(
            &[&words.next().unwrap_or_default()],
            &format!("it, or correct the commands for {name} in the config file"),
        )?;
        let words = Vec::from_iter(words);
        let tools = super::command::installations_named_in(&words);
        Ok::<_, Error>(Launch::new(program).args(words).reading(tools))
    };
    let compiler = build
        .first()
        .and_then(|word| find_tool(&[word], "").ok())
        .unwrap_or_else(PathBuf::new);
    let files = cached(&compiler, source, &[&file, &format!("{build:?}")], |site| {
        let path = source.write_to(site.folder, &file)?;
        if !build.is_empty() {
            site.compile(launch(build, site.folder)?)
                .map_err(|error| blame_source(error, &path, source))?;
        }
        Ok(())
    })?;
    Ok(Build {
        once: launch(run, &files.path)?,
        renamed: vec![(
            files.path.join(&file).display().to_string(),
            source.shown.clone(),
        )],
        files: Some(files),
        ..Build::default()
    })
}
