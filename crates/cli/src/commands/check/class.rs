//! The programs that the paths of a check stand for.

use std::path::{Path, PathBuf};

use banrye_oracle::{Language, Source};
use itertools::Itertools;

use crate::args::Check;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::ProgramSpec;
use banrye_engine::host::files;
use banrye_engine::host::terminal::{counted, listed};

/// Each keeps a process and a dozen descriptors.
pub const MOST_PROGRAMS: usize = 300;
const MOST_ENTRIES: usize = 10_000;
const DEEPEST: usize = 8;

#[derive(Default)]
pub struct Class {
    pub programs: Vec<ProgramSpec>,
    /// False for the one program of a plain check.
    pub is_a_class: bool,
    /// The files that are no programs.
    others: Vec<String>,
}

impl Class {
    pub fn of(args: &Check) -> Result<Class> {
        let mut class = Class {
            is_a_class: args.program.len() > 1 || args.shard.is_some() || args.csv.is_some(),
            ..Class::default()
        };
        class
            .programs
            .extend(ProgramSpec::chosen(None, args.command.clone()));
        let tools = [&args.checker, &args.interactor]
            .into_iter()
            .flatten()
            .chain(&args.filters.validators);
        let named = tools
            .chain([&args.problem])
            .map(Path::new)
            .chain([&*args.out.out]);
        let not_programs = named.map(files::real_path).collect_vec();
        for path in &args.program {
            match is_of_several(path) {
                true => {
                    class.is_a_class = true;
                    class.add_all_in(path, &not_programs, DEEPEST)?;
                }
                false => class
                    .programs
                    .push(ProgramSpec::File(path.display().to_string())),
            }
        }
        class.programs = class
            .programs
            .into_iter()
            .unique_by(|it| it.name().to_owned())
            .collect();
        match args.program.first().filter(|_| class.programs.is_empty()) {
            Some(folder) => Err(Error::Usage(format!(
                "{}: the folder holds no program",
                folder.display()
            ))),
            None => Ok(class),
        }
    }

    fn add_all_in(&mut self, folder: &Path, not_programs: &[PathBuf], depth: usize) -> Result<()> {
        for path in files::entries(folder) {
            let name = path.display().to_string();
            let has_a_language = path
                .extension()
                .and_then(|it| Language::named(&it.to_string_lossy().to_lowercase()))
                .is_some();
            if self.programs.len() + self.others.len() > MOST_ENTRIES {
                return Err(Error::reading(
                    folder,
                    format!("it passes the limit of {MOST_ENTRIES} files"),
                ));
            } else if not_programs.contains(&files::real_path(&path))
                || path.ends_with("__pycache__")
                || path.ends_with("__MACOSX")
            {
                continue;
            } else if is_of_several(&path) && depth > 0 && !path.is_symlink() {
                self.add_all_in(&path, not_programs, depth - 1)?;
            } else if has_a_language || !is_a_document(&path) && Source::read(&path).is_ok() {
                self.programs.push(ProgramSpec::File(name));
            } else {
                self.others.push(name);
            }
        }
        Ok(())
    }

    pub fn note(&self) -> Option<String> {
        let count = counted(self.others.len(), "file");
        (!self.others.is_empty()).then(|| {
            format!(
                "left out {count} with no program that banrye can run: {}",
                listed(&self.others)
            )
        })
    }
}

/// A README may show code, and is no submission.
fn is_a_document(path: &Path) -> bool {
    let name = files::name_of(path).to_lowercase();
    name.starts_with("readme") || name.ends_with(".md") || name.ends_with(".markdown")
}

/// A folder with a main file that cannot be read is still one program, and its error says why.
fn is_of_several(path: &Path) -> bool {
    let is_main = |file: &PathBuf| {
        file.is_file()
            && file
                .file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__")
    };
    let has_rivals = || {
        Source::read(path).map_or_else(
            |_| !files::entries(path).iter().any(is_main),
            |source| source.has_rivals(),
        )
    };
    path.is_dir() && !path.join("Cargo.toml").is_file() && has_rivals()
}
