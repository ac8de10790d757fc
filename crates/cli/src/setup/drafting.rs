//! Drafts a format from samples, and asks the trusted program which of several layouts it reads.

use std::path::{Path, PathBuf};
use std::time::Duration;

use banrye_choices::Draw;
use banrye_choices::Fill;
use banrye_statement::{Comments, Draft, Drafts, Program, Sources, Statement, Subtask};
use itertools::Itertools;

use banrye_oracle::{Ending, Language, Source};

use super::{ProblemSpec, statement};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Limits, ProgramSpec, unbuilt};

use banrye_engine::host::terminal::clipped;
use banrye_explain::Syntax;
use banrye_packages::{Package, TestFile};

const PROBES: u64 = 8;
const PROBE_TIME: Duration = Duration::from_millis(250);
/// So that layouts on which the program hangs do not take long.
const MOST_HANGS: usize = 4;
const MOST_LINES_SHOWN: usize = 12;

/// The format that an input model is made of, if it is a draft.
#[derive(Clone)]
pub struct DraftSource {
    pub text: String,
    /// `None` once the user has deleted its heading.
    pub comments: Option<Comments>,
    pub is_saved: bool,
    /// These two are known only if it was just made.
    pub layout: Option<String>,
    pub understood: Vec<String>,
    /// Those of its statement, each with its format.
    pub subtasks: Vec<(Subtask, String)>,
}

impl DraftSource {
    pub fn saved(text: String) -> DraftSource {
        DraftSource {
            comments: Comments::of(&text),
            text,
            is_saved: true,
            layout: None,
            understood: Vec::new(),
            subtasks: Vec::new(),
        }
    }
}

/// What the user should hear of it goes to `notes`.
pub fn draft(
    spec: &ProblemSpec,
    package: &Package,
    statement: Option<&Statement>,
    notes: &mut Vec<String>,
) -> Result<DraftSource> {
    let tests = package.tests.iter().filter(|test| test.command.is_none());
    let sample = |test: &TestFile| {
        let file = test.read()?;
        Ok((file.name.clone(), statement::pasted(&file)?))
    };
    let samples = tests.map(sample).collect::<Result<Vec<_>>>()?;
    let trusted = spec
        .trusted
        .as_ref()
        .map(Into::into)
        .or(package.accepted().into_iter().next());
    // In a dialogue, no solution reads the input.
    let reads_it = |_: &PathBuf| spec.interactor.is_none() && package.protocol.is_none();
    let (trusted, tested) = (
        trusted.filter(reads_it),
        spec.tested.clone().filter(reads_it),
    );
    if let Some(ProgramSpec::File(path)) = spec.trusted.as_ref().map(|name| spec.program(name)) {
        std::fs::metadata(&path).map_err(|error| Error::reading(Path::new(&path), error))?;
    }
    let sources = [trusted.as_deref(), tested.as_deref()].map(|path| Source::read(path?).ok());
    let texts = sources
        .each_ref()
        .map(|source| source.as_ref().map(Source::text));
    let parsers = sources.each_ref().map(|source| {
        move |text: &str| {
            let language = source.as_ref()?.language();
            let is_read = matches!(language, Language::Python | Language::C | Language::Cpp);
            is_read.then(|| Syntax::tree(language, text))?
        }
    });
    let [own, tested] = [0, 1].map(|nth| {
        Some(Program {
            text: texts[nth].as_deref()?,
            is_python: sources[nth].as_ref()?.language() == Language::Python,
            parse: &parsers[nth],
        })
    });
    let sources = Sources {
        samples: &samples,
        trusted: own,
        tested,
        statement,
    };
    let Drafts {
        mut drafts,
        notes: remarks,
    } = banrye_statement::drafts(&sources).map_err(Error::Usage)?;
    notes.extend(remarks);
    if let Some(trusted) = trusted.filter(|_| drafts.len() > 1) {
        drafts = best_read(drafts, &spec.program(&trusted.to_string_lossy()), package)?;
    }
    let mut draft = drafts.remove(0);
    notes.append(&mut draft.notes);

    if !drafts.is_empty() {
        let others = listed(&Vec::from_iter(
            drafts.iter().map(|draft| draft.layout.clone()),
        ));
        let choice = format!(
            "the samples fit several layouts; `{}` was taken, and not {others}",
            draft.layout
        );
        draft.doubt(&choice);
        notes.push(choice);
    }
    notes.extend(not_understood(&draft.not_understood));
    if statement.is_none() {
        notes.push("no limits were given, so values and sizes stay near the samples'; --limits takes the statement's".into());
    } else if !draft.near_samples.is_empty() {
        notes.push(format!(
            "the limits do not bound {}, so the range is taken from the samples",
            draft.near_samples.join(", ")
        ));
    }
    Ok(DraftSource {
        is_saved: false,
        layout: Some(draft.layout),
        understood: draft.understood,
        subtasks: statement
            .iter()
            .flat_map(|it| it.subtasks.clone())
            .zip(draft.subtasks)
            .collect(),
        ..DraftSource::saved(draft.text)
    })
}

fn listed(items: &[String]) -> String {
    let shown = clipped(&items.join("\n"), MOST_LINES_SHOWN);
    shown.iter().map(|item| format!("`{item}`")).join(", ")
}

pub fn not_understood(sentences: &[String]) -> Option<String> {
    (!sentences.is_empty()).then(|| {
        format!(
            "these sentences were not understood, or fit no field: {}",
            listed(sentences)
        )
    })
}

/// The drafts whose inputs the program takes best, in their order.
fn best_read(drafts: Vec<Draft>, trusted: &ProgramSpec, package: &Package) -> Result<Vec<Draft>> {
    let solution = trusted
        .prepare_trusted(Limits::DEFAULT, &package.rules)
        .map_err(|error| unbuilt("trusted program", error))?;
    solution.program.isolate();
    let mut hangs = 0;
    let mut answer = |input: &str| -> Result<Option<Vec<u8>>> {
        if hangs == MOST_HANGS {
            return Ok(None);
        }
        let time = solution
            .quickest()
            .map_or(8 * PROBE_TIME, |start| 2 * start + PROBE_TIME);
        let run = solution.quick(input, time)?;
        hangs += usize::from(run.ending == Ending::TimedOut);
        Ok((run.ending == Ending::Exited(0)).then(|| run.output().to_vec()))
    };
    let mut misreadings = vec![0; drafts.len()];
    for probe in 0..PROBES {
        for (draft, misreadings) in drafts.iter().zip(&mut misreadings) {
            let Ok(input) =
                draft
                    .format
                    .generate(&mut Draw::seeded("probe", 0, probe), 24, Fill::Any)
            else {
                continue;
            };
            let plain = answer(&input)?;
            let without_last_word = input
                .trim_end()
                .trim_end_matches(|letter: char| !letter.is_whitespace());
            // A program that is given too little reads on, and one that is given too much misses nothing.
            let reads_on = plain.is_none()
                || answer(&format!("{input}{}", "2 1 3 1 2 3\n".repeat(30)))? != plain;
            *misreadings += if reads_on {
                2
            } else {
                usize::from(answer(without_last_word)? == plain)
            };
        }
    }
    let least = misreadings.iter().copied().min().unwrap_or(0);
    Ok(drafts
        .into_iter()
        .zip(misreadings)
        .filter(|&(_, own)| own <= least + 2)
        .map(|(draft, _)| draft)
        .collect())
}
