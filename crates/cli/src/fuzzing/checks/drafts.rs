//! The draft's readers: of a whole statement, of pasted limits, and of samples.

use banrye_choices::{Draw, Fill};
use banrye_format::Format;
use banrye_statement::{Comments, Draft, Effort, Sources, Statement};

use super::{require, without_panic};
use banrye_engine::host::{files, looks};
use banrye_engine::model::{FormatModel, InputModel};

/// What the limits are read beside: a count and its numbers, a graph, and a grid of letters.
const SAMPLES: [&str; 3] = ["3 2\n5 1 4\n", "4 3\n1 2\n2 3\n2 4\n", "2 3\n#.#\n..#\n"];

/// Longer samples would only spend a fuzzer's time in the search for a layout.
const MOST_SAMPLE_BYTES: usize = 128;

/// A full search that fails takes a second. This much finds loops, sentinels and commands,
const WORK_FOR_ONE_SAMPLE: usize = 8_000;
/// and this much finds several tests in a file.
const WORK_FOR_SEVERAL: usize = 32_000;

/// The generator is random, so one seed may fail where the next does not.
const SEEDS: u64 = 3;

pub fn statement(bytes: &[u8]) -> Result<(), String> {
    let page = looks::plain(None, bytes);
    without_panic(|| {
        let Ok(Statement { samples, .. }) = Statement::read(&page) else {
            return Ok(());
        };
        let inputs = samples.iter().map(|(input, _)| &**input);
        drafted(
            &Vec::from_iter(
                inputs
                    .filter(|input| input.len() <= MOST_SAMPLE_BYTES)
                    .take(2),
            ),
            &page,
        )
        .map(drop)
    })
}

pub fn limits(bytes: &[u8]) -> Result<(), String> {
    let limits = files::decode(bytes);
    // By its words, so that shrinking the bytes seldom changes the sample.
    let sample = SAMPLES[usize::from(limits.contains('u')) + usize::from(limits.contains('#'))];
    without_panic(|| drafted(&[sample], &limits).map(drop))
}

/// A form feed parts one sample from the next.
pub fn samples(bytes: &[u8]) -> Result<(), String> {
    let text = looks::visible(None, &bytes[..bytes.len().min(MOST_SAMPLE_BYTES)]);
    let tidy = text.replace("\r\n", "\n").replace('\r', "\n");
    let of = |text: &str| drafted(&Vec::from_iter(text.split('\x0c')), "");
    without_panic(|| {
        let drafts = of(&tidy)?;
        require(
            tidy == text || of(&text)? == drafts,
            "other line ends give another draft",
        )
    })
}

/// The sources of the drafts, each checked. There are none if the input is refused.
fn drafted(samples: &[&str], limits: &str) -> Result<Vec<String>, String> {
    let named = Vec::from_iter(samples.iter().map(|&text| ("sample".into(), text.into())));
    let Ok(statement) = Statement::read(limits) else {
        return Ok(Vec::new());
    };
    let sources = Sources {
        samples: &named,
        statement: Some(&statement),
        ..Sources::default()
    };
    let effort = Effort {
        most_work: match samples {
            [_] => WORK_FOR_ONE_SAMPLE,
            _ => WORK_FOR_SEVERAL,
        },
        most_drafts: 1,
    };
    let drafts = match banrye_statement::drafts_within(&sources, effort) {
        Ok(found) => found.drafts,
        Err(why) => {
            return require(why.contains("sample") || why.contains("limit"), &why)
                .map(|()| Vec::new());
        }
    };
    require(!drafts.is_empty(), "there is neither a draft nor a message")?;
    let checked = |Draft { text, .. }| match is_sound(&text, samples) {
        Ok(()) => Ok(text),
        Err(why) => Err(format!("{why}\ndraft:\n{text}")),
    };
    drafts.into_iter().map(checked).collect()
}

fn is_sound(draft: &str, samples: &[&str]) -> Result<(), String> {
    let comments = Comments::of(draft).ok_or("the draft does not say that it is one")?;
    if let Some(Err(error)) = comments.certain.map(|source| Format::parse(&source)) {
        return Err(format!("the draft's certain part does not parse: {error}"));
    }
    let model = FormatModel::parse(draft.as_bytes(), "draft".into(), String::new());
    let model = model.map_err(|error| format!("the draft does not parse: {error}"))?;
    for sample in samples.iter().filter(|sample| !sample.trim().is_empty()) {
        (model.read(sample))
            .map_err(|error| format!("the draft refuses {sample:?}: {}", error.message))?;
    }
    // The drafter has made one case, but a search needs them from other seeds.
    let case = |index| (model.format).generate(&mut Draw::seeded("fuzz", 0, index), 30, Fill::Any);
    let case = (1..SEEDS).fold(case(0), |made, index| made.or_else(|_| case(index)));
    case.map(drop)
        .map_err(|error| format!("the draft makes no case: {error}"))
}

#[cfg(test)]
mod tests {
    use super::super::tests::{holds_for, made_of};
    use super::*;

    #[test]
    fn any_limits_give_sound_drafts_or_a_message() {
        let pieces = &[
            "1",
            "0",
            "10^9",
            "2^99999",
            "N",
            "M",
            "A_i",
            "u",
            "|S|",
            " <= ",
            " ≤ ",
            " < ",
            " != ",
            ", ",
            "\n",
            "(",
            ")",
            "-",
            "*",
            "#",
            " sum of ",
            " 이하 ",
            "\\le ",
            " is a tree. ",
            " distinct. ",
        ];
        holds_for(150, made_of(pieces, 12), limits);
    }

    #[test]
    fn any_statement_gives_sound_drafts_or_a_message() {
        let pieces = &[
            "\nInput\n",
            "\nConstraints\n",
            "\n## Output\n",
            "\nSample Input\n3 2\n5 1 4\nSample Output\n1\n",
            "\nN K\nA_1 ... A_N\n",
            "\nquery_1\n:\nquery_N\n",
            "The first line contains N integers ",
            "1 <= ",
            "N",
            " < ",
            "A_i",
            "...",
            "<p>",
            "</p>",
            "<sup>",
            "$",
            "`",
            "\\section{Input}",
            " is distinct. ",
            "은 5 이하",
            "(",
            "\n",
        ];
        holds_for(150, made_of(pieces, 16), statement);
    }

    #[test]
    fn any_samples_give_sound_drafts_or_a_message() {
        let pieces = &[
            "0 ", "1 ", "2 ", "2\n", "3\n", "-1 ", "007 ", "2.5", "ab", "#.", "\"\\", "가", "\n",
            "\r\n", "\t", "\x0c",
        ];
        holds_for(150, made_of(pieces, 10), samples);
    }

    #[test]
    fn the_effort_is_enough_for_each_kind_of_layout() {
        for (sample, layout) in [
            (SAMPLES[0], "n x [b]"),
            (SAMPLES[1], "n x (b c)"),
            (SAMPLES[2], "n x (s)"),
            ("1 2\n3 4\n0 0\n", "until `0 0`"),
            ("3\nadd 1 2.5\nask 1\nadd 2 0.25\n", "{add: "),
            ("2\n3\n1 2 3\n1\n-7\n\x0c1\n2\n10 0\n", "n x (m / m x [a])"),
        ] {
            let draft = &drafted(&Vec::from_iter(sample.split('\x0c')), "").unwrap()[0];
            assert!(draft.contains(layout), "{draft}");
        }
    }

    #[test]
    fn an_unsound_draft_is_noticed() {
        let draft = &drafted(&["3\n1 2 3\n"], "").unwrap()[0];
        assert_eq!(is_sound(draft, &["3\n1 2 3\n"]), Ok(()));
        for (draft, sample, words) in [
            (&**draft, "x\n", "refuses"),
            (&format!("{draft}REP("), "", "does not parse"),
            (&format!("{draft}ASSERT(n > 9)"), "", "makes no case"),
            ("INT(0, 9) NEWLINE", "1\n", "does not say"),
        ] {
            assert!(is_sound(draft, &[sample]).unwrap_err().contains(words));
        }
    }
}
