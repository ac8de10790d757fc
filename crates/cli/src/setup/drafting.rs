//! Drafts a format from samples, and asks the trusted program which of several layouts it reads.

use std::path::Path;
use std::time::Duration;

use banrye_choices::Draw;
use banrye_choices::Fill;
use banrye_statement::{Draft, Drafts, Program, Sources};

use banrye_oracle::{Ending, Language, Source};

use super::ProblemSpec;
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::{Limits, ProgramSpec, unbuilt};
use banrye_engine::host::files::InputFile;
use banrye_engine::host::terminal::clipped;
use banrye_explain::Syntax;
use banrye_packages::Package;

const PROBES: u64 = 8;
const PROBE_TIME: Duration = Duration::from_millis(250);
/// So that layouts on which the program hangs do not take long.
const MOST_HANGS: usize = 4;
const MOST_LINES_SHOWN: usize = 12;

/// The source of the format. What the user should hear of it goes to `notes`.
pub fn draft(spec: &ProblemSpec, package: &Package, notes: &mut Vec<String>) -> Result<String> {
    let text = |file: InputFile| {
        let text = file.pasted_text().into_owned();
        match text.contains(['\0', '\u{fffd}']) {
            true => Err(Error::Usage(format!(
                "{} is not UTF-8 text; save it as UTF-8",
                file.name
            ))),
            false => Ok((file.name, text)),
        }
    };
    let tests = package.tests.iter().filter(|test| test.command.is_none());
    let samples = tests
        .map(|test| text(test.read()?))
        .collect::<Result<Vec<_>>>()?;
    let limits = spec
        .limits
        .as_deref()
        .map(|path| text(InputFile::read(path)?))
        .transpose()?;
    let trusted = spec
        .trusted
        .as_ref()
        .map(Into::into)
        .or(package.accepted().into_iter().next());
    if let Some(ProgramSpec::File(path)) = spec.trusted.as_ref().map(|name| spec.program(name)) {
        std::fs::metadata(&path).map_err(|error| Error::reading(Path::new(&path), error))?;
    }
    let sources = [trusted.as_deref(), spec.tested.as_deref()].map(|path| Source::read(path?).ok());
    let texts = sources
        .each_ref()
        .map(|source| source.as_ref().map(Source::text));
    let parsers = sources
        .each_ref()
        .map(|source| move |text: &str| Syntax::tree(source.as_ref()?.language(), text));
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
        limits: limits.as_ref().map_or("", |(_, text)| text),
    };
    let Drafts {
        mut drafts,
        notes: remarks,
    } = banrye_statement::drafts(&sources).map_err(|why| match &limits {
        Some((name, text)) if text.len() > banrye_statement::MOST_LIMIT_BYTES => {
            Error::Usage(format!("{name}: {why}"))
        }
        _ => Error::Usage(why),
    })?;
    notes.extend(remarks);
    if let Some(trusted) = trusted.filter(|_| drafts.len() > 1) {
        drafts = best_read(drafts, &spec.program(&trusted.to_string_lossy()), package)?;
    }
    let Draft {
        text,
        layout,
        near_samples,
        not_understood,
        notes: remarks,
        ..
    } = drafts.remove(0);
    notes.extend(remarks);
    let listed = |items: Vec<String>| {
        Vec::from_iter(
            clipped(&items.join("\n"), MOST_LINES_SHOWN)
                .iter()
                .map(|item| format!("`{item}`")),
        )
        .join(", ")
    };
    if !drafts.is_empty() {
        notes.push(format!(
            "the samples fit several layouts; `{layout}` was taken, and not {}",
            listed(drafts.into_iter().map(|draft| draft.layout).collect())
        ));
    }
    if !not_understood.is_empty() {
        notes.push(format!(
            "these lines of the limits were not understood, or fit no field: {}",
            listed(not_understood)
        ));
    }
    if limits.is_none() {
        notes.push("no limits were given, so values and sizes stay near the samples'; --limits takes the statement's".into());
    } else if !near_samples.is_empty() {
        notes.push(format!(
            "the limits do not bound {}, so the range is taken from the samples",
            near_samples.join(", ")
        ));
    }
    Ok(text)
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
