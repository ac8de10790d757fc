//! Compiles a check's programs side by side. The setup then finds them in the build cache, and it is
//! the setup that reports an error.

use std::path::{Path, PathBuf};

use banrye_oracle::{Language, Program, Source};

use super::ProblemSpec;
use banrye_engine::exec::{Limits, ProgramSpec};
use banrye_engine::host::jobs::Background;
use banrye_packages::Package;

pub struct Ahead(Vec<Source>);

impl Ahead {
    pub fn of(spec: &ProblemSpec, tested: Option<&ProgramSpec>) -> Ahead {
        let folder = Some(Path::new(&spec.problem)).filter(|folder| folder.is_dir());
        let package = folder
            .and_then(|folder| Package::read(folder).ok())
            .unwrap_or_default();
        let tested = tested
            .filter(|it| matches!(it, ProgramSpec::File(_)))
            .map(|it| PathBuf::from(it.name()));
        let trusted = spec
            .trusted
            .as_ref()
            .map(PathBuf::from)
            .or_else(|| package.accepted().into_iter().next());
        let checkers = spec
            .checker
            .as_ref()
            .map_or(package.checkers.clone(), |path| vec![path.into()]);
        let interactor = spec
            .interactor
            .as_ref()
            .map(PathBuf::from)
            .or(package.interactor.clone());
        let solutions = tested
            .iter()
            .chain(&trusted)
            .map(|path| package.rules.submission(path));
        let sources = solutions
            .chain(
                checkers
                    .iter()
                    .chain(&interactor)
                    .map(|path| package.rules.tool(path)),
            )
            .flatten();
        Ahead(
            sources
                .filter(|source| {
                    !matches!(
                        source.language(),
                        Language::Python | Language::JavaScript | Language::Ruby
                    )
                })
                // One with no entry point waits for its driver.
                .filter(|source| source.text().to_lowercase().contains("main"))
                .collect(),
        )
    }

    pub fn start<'s>(&'s self, background: &Background<'s, '_>) {
        for source in &self.0 {
            background.start(move || drop(Program::compile(source, Limits::DEFAULT.memory_mb)));
        }
    }
}
