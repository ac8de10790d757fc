//! A problem's statement as the source of its samples, its limits and its way of judging.

use std::path::Path;

use banrye_engine::error::{Error, Result};
use banrye_engine::host::files::{self, InputFile};
use banrye_engine::judge::Tolerance;
use banrye_oracle::Source;
use banrye_packages::{Package, TestFile, samples};
use banrye_statement::{FunctionStatement, Statement};

use super::functions;

const MARKUPS: [&str; 6] = ["md", "markdown", "html", "htm", "xhtml", "tex"];

/// Its text as it looks on a page.
pub fn pasted(file: &InputFile) -> Result<String> {
    let text = file.pasted_text().into_owned();
    match text.contains(['\0', '\u{fffd}']) {
        true => Err(Error::Usage(format!(
            "{} is not UTF-8 text; save it as UTF-8",
            file.name
        ))),
        false => Ok(text),
    }
}

pub fn read(file: &InputFile) -> Result<Statement> {
    Statement::read(&pasted(file)?).map_err(|why| Error::Usage(format!("{}: {why}", file.name)))
}

/// What a statement asks for.
pub enum Asks {
    Program(Statement),
    Function(FunctionStatement),
}

/// The statement that a problem's path leads to, and the samples that go with it.
pub fn open(path: &Path, tested: Option<&Path>) -> Result<Option<(Asks, Package)>> {
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let (is_piped, is_marked_up) = (
        path == Path::new("-") || files::is_stream(path),
        MARKUPS.contains(&&*extension),
    );
    let refusal = |why: &str| {
        Err(Error::Usage(format!(
            "{} {why}",
            if is_piped {
                "standard input".into()
            } else {
                path.to_string_lossy()
            }
        )))
    };
    if extension == "pdf" {
        return refusal(
            "is a PDF; copy its text into a file, or pipe it in with `-` as the problem",
        );
    } else if !is_piped && !(path.is_file() && (is_marked_up || ["", "txt"].contains(&&*extension)))
    {
        return Ok(None);
    }
    let file = InputFile::read(path)?;
    let text = files::decode(&file.bytes);
    if let Some(statement) = FunctionStatement::read(&text) {
        let package = Package {
            tests: functions::tests(&statement, &file.name),
            ..Package::default()
        };
        return pasted(&file).and(Ok(Some((Asks::Function(statement), package))));
    } else if !Statement::is_one(&text) {
        return match is_piped || is_marked_up && Source::read(path).is_err() {
            true => read(&file).and(refusal(
                "has none of a statement's headings, such as Input, Output and Sample Input",
            )),
            false => Ok(None),
        };
    }
    let (statement, mut package) = (read(&file)?, Package::default());
    if statement.judging.is_interactive {
        return Err(samples::interactive(file.name.as_ref()));
    }
    let test = |(number, sample): (usize, &(String, Option<String>))| TestFile {
        input: format!("{} (sample {number})", file.name).into(),
        contents: Some(sample.clone()),
        ..TestFile::default()
    };
    package.tests = (1..).zip(&statement.samples).map(test).collect();
    if package.tests.is_empty() && !is_piped {
        let folder = Path::new(".").join(path).with_file_name("");
        // Kattis keeps them beside the statement's folder.
        package.tests = Vec::from_iter(
            files::inputs_under(&folder.join("../data/sample"))?
                .into_iter()
                .map(TestFile::at),
        );
        package.rules.root = folder;
        samples::add_folder(&mut package, tested)?;
    }
    match package.tests.is_empty() {
        true => refusal("has no sample; add one under the headings Sample Input and Sample Output"),
        false => Ok(Some((Asks::Program(statement), package))),
    }
}

/// What a package has settled for itself stays so.
pub fn apply(statement: &Statement, package: &mut Package) {
    let (judging, limits) = (&statement.judging, &mut package.limits);
    if limits.time.is_none() && limits.memory_mb.is_none() {
        (limits.time, limits.memory_mb) = (judging.time, judging.memory_mb);
        limits.has_baekjoons_allowances = judging.has_allowances;
    }
    let comparison = &mut package.comparison;
    comparison.tolerance = comparison
        .tolerance
        .or(judging.tolerance.map(Tolerance::of));
    comparison.ignore_case |= judging.ignores_case;
    package.notes.extend(statement.notes.iter().cloned());
}
