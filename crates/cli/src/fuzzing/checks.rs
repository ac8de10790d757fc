//! What must hold of each fuzzed input. Each check returns what does not.

pub mod drafts;
pub mod patterns;
pub mod records;

use banrye_choices::{Case, Draw, Producer, passes};
use banrye_format::Format;
use banrye_oracle::post;

use banrye_engine::host::files;
use banrye_engine::model::schedule::Request;
use banrye_engine::model::{FormatModel, InputError, InputModel, point_at};
use banrye_oracle::panics::catching;
use banrye_problems::Builtin;

pub fn without_panic(check: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
    catching(check).flatten()
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds {
        Ok(())
    } else {
        Err(otherwise.to_owned())
    }
}

pub fn parsers(problem: &dyn Builtin, bytes: &[u8]) -> Result<(), String> {
    without_panic(|| {
        let text = files::decode(bytes);
        match (problem.read(&text), problem.read_by_reference(&text)) {
            (Ok(case), Ok(other)) => {
                require(case == other, "the parsers read different cases")?;
                require(
                    problem.read(&case).is_ok_and(|again| again == case),
                    "printing and parsing do not round-trip",
                )
            }
            (Err(error), Err(_)) => {
                point_at("input", &text, &error);
                error_place(problem, &text, &error)
            }
            (Ok(_), Err(why)) => Err(format!(
                "only the solver accepts it; the reference says: {why}"
            )),
            (Err(error), Ok(_)) => Err(format!(
                "only the reference accepts it; the solver says: {}",
                error.message
            )),
        }
    })
}

/// An error must point at the start of a word or the end of a line, and at the first bad line.
fn error_place(problem: &dyn Builtin, text: &str, error: &InputError) -> Result<(), String> {
    let text = text.replace("\r\n", "\n");
    let lines: Vec<&str> = text.split(['\n', '\r']).collect();
    let line = lines
        .get(error.line.wrapping_sub(1))
        .ok_or("the error points at no line")?;
    let mut offsets = line.char_indices().map(|(at, _)| at).chain([line.len()]);
    let offset = offsets
        .nth(error.column.wrapping_sub(1))
        .ok_or("the error points past its line")?;
    let (before, after) = line.split_at(offset);
    let starts_a_word =
        !before.ends_with(|c: char| !c.is_whitespace()) && !after.starts_with(char::is_whitespace);
    require(
        starts_a_word || after.trim().is_empty(),
        "the error points at no word",
    )?;
    let earlier = problem.read_by_reference(&lines[..error.line - 1].join("\n"));
    require(
        earlier
            .err()
            .is_none_or(|why| why.contains("ends too soon")),
        "the reference refuses an earlier line than the error's",
    )
}

pub fn cutter(bytes: &[u8]) -> Result<(), String> {
    without_panic(|| {
        let text = banrye_oracle::text::decode(bytes).text;
        let Some(cut) = post::cut(&text) else {
            return Ok(());
        };
        require(!cut.code.trim().is_empty(), "the program is empty")?;
        let mut lines = text.lines().skip(cut.first_line - 1);
        let unchanged = cut.code.split_terminator('\n').all(|code| {
            let margin = lines.next().and_then(|line| line.strip_suffix(code));
            margin.is_some_and(|margin| margin.trim().is_empty())
        });
        require(unchanged, "the program is not the post's own lines")?;
        // A fence or a string left open takes in whatever follows it, so only what comes before
        // can be changed safely.
        let later = post::cut(&format!("이 글은 풀이 입니다\n\n{text}"));
        let same = later.is_some_and(|later| {
            (later.first_line, &later.code) == (cut.first_line + 2, &cut.code)
        });
        require(same, "a sentence before the post changes the program")
    })
}

/// A format that parses must recover the record of a case and of its edits, and each record must
/// play back as the text that it was read from.
pub fn format(bytes: &[u8]) -> Result<(), String> {
    without_panic(|| {
        let Ok(model) = FormatModel::parse(bytes, "format".into(), String::new()) else {
            return Ok(());
        };
        // Any verdict on its own text will do, short of a panic.
        model.check_exactly(bytes);
        let mut draw = Draw::seeded("fuzz", xxhash_rust::xxh3::xxh3_64(bytes), 0);
        let text = model.generate(&mut draw, Request::for_index(0)).ok();
        let Some(text) = text.filter(|text| text.len() < 1000) else {
            return Ok(());
        };
        let passes = passes(&model.format, &text);
        let edits = passes
            .iter()
            .flat_map(|pass| (0..pass.count.min(2)).filter_map(&pass.make));
        for text in std::iter::once(text.clone()).chain(edits) {
            recovered(&model.format, text)?;
        }
        Ok(())
    })
}

/// A legal text with its record, which must play back as that text.
fn recovered(format: &Format, text: String) -> Result<Case, String> {
    let record = (format.record(&text)).ok_or_else(|| format!("{text:?} has no record"))?;
    let case = Case { text, record };
    plays_back(format, &case).map(|()| case)
}

fn plays_back(format: &Format, case: &Case) -> Result<(), String> {
    let played = format
        .play_back(case)
        .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    require(
        played.as_ref() == Some(&case.text),
        &format!("the record of {:?} plays back as {played:?}", case.text),
    )
}

#[cfg(test)]
mod tests;
