//! Adds tests to a package, in its own layout.

use std::path::PathBuf;

use super::{Group, Layout, Package, kattis, library_checker, polygon};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::changes::Changes;
use banrye_engine::host::files::real_path;

/// Where new tests go.
pub(super) struct Places {
    /// For each test, its input's path and perhaps its answer's.
    pub tests: Vec<Vec<PathBuf>>,
    /// The file that lists the tests, with its new contents.
    pub list: Option<(PathBuf, Vec<u8>)>,
}

pub struct NewTest<'a> {
    pub input: &'a [u8],
    pub answer: &'a [u8],
    /// The last one if it is not named.
    pub subtask: Option<&'a Group>,
}

impl Package {
    /// Adds all of these inputs with their answers, or changes nothing. Returns the inputs' paths.
    pub fn add_tests(&self, tests: &[NewTest]) -> Result<Vec<PathBuf>> {
        let Places { tests: paths, list } = self.places(tests)?;
        let listing = list.iter().map(|(path, _)| path);
        for path in paths.iter().flatten().chain(listing) {
            let real = real_path(path);
            if !real.starts_with(real_path(&self.rules.root)) || real.iter().any(|it| it == "..") {
                let why = format!("{} lies outside the package", path.display());
                return Err(Error::Usage(why));
            }
        }
        // An input comes after its answer and before the list, so that a kill leaves no half of a test in use.
        let mut changes = Changes::default();
        for (paths, test) in paths.iter().zip(tests) {
            for (path, bytes) in paths.iter().zip([test.input, test.answer]).rev() {
                changes = changes.create(path, bytes)?;
            }
        }
        if let Some((path, bytes)) = &list {
            changes = changes.replace(path, bytes)?;
        }
        changes.commit()?;
        Ok(paths.into_iter().map(|mut paths| paths.remove(0)).collect())
    }

    fn places(&self, tests: &[NewTest]) -> Result<Places> {
        let folder = &self.rules.root;
        let name = |test: &NewTest| {
            format!(
                "banrye_{:08x}",
                xxhash_rust::xxh3::xxh3_64(test.input) >> 32
            )
        };
        let (prefix, extensions) = match self.layout {
            Layout::LibraryChecker => {
                return library_checker::places(folder, &Vec::from_iter(tests.iter().map(name)));
            }
            Layout::Polygon => {
                return polygon::places(
                    folder,
                    &Vec::from_iter(tests.iter().map(|test| Some(&*test.subtask?.name))),
                );
            }
            Layout::Kattis => ("", ["in", "ans"]),
            Layout::TestcaseAc => ("testcase_", ["in", "out"]),
        };
        let paths = |test: &NewTest| {
            let group = match self.layout {
                Layout::Kattis => kattis::last_group(self, test.subtask),
                _ => folder.clone(),
            };
            extensions.map(|end| group.join(format!("{prefix}{}.{end}", name(test))))
        };
        Ok(Places {
            tests: tests.iter().map(paths).map(Vec::from).collect(),
            list: None,
        })
    }
}
