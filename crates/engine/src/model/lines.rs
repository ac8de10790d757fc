//! A producer that guesses an input's structure from its lines. What it plays back need not be
//! legal, so it serves only under a filter.

use std::ops::Range;
use std::sync::Arc;

use banrye_choices::{
    Case, Choice, Domain, Edit, Event, Int, Producer, Record, SpanEnd, Strings, Value,
};

/// How many earlier numbers may be a count.
const NEAREST: usize = 8;

pub struct Lines;

/// The characters of all the words of a text.
struct Alphabet(Vec<u8>);

impl Strings for Alphabet {
    fn alphabet(&self) -> &[u8] {
        &self.0
    }

    fn shortest(&self) -> usize {
        1
    }

    fn plainest(&self, length: usize) -> Vec<u8> {
        self.0[..1].repeat(length)
    }
}

fn integer(word: &str) -> Option<i64> {
    word.parse()
        .ok()
        .filter(|number: &i64| number.to_string() == word)
}

struct Recorder<'a> {
    text: &'a str,
    lines: Vec<Vec<&'a str>>,
    alphabet: Arc<Alphabet>,
    record: Record,
    /// The choices outside any row or block, which may be counts, with their values.
    headers: Vec<(usize, usize)>,
}

impl Recorder<'_> {
    fn shape(&self, line: usize) -> Vec<bool> {
        self.lines[line]
            .iter()
            .map(|word| integer(word).is_some())
            .collect()
    }

    /// The latest header that passes a test.
    fn header(&self, passes: impl Fn(usize) -> bool) -> Option<(usize, usize)> {
        self.headers
            .iter()
            .rev()
            .take(NEAREST)
            .copied()
            .find(|&(_, value)| passes(value))
    }

    /// `labels` is the header that no number of its column passes, and the least of them.
    fn word(&mut self, word: &str, site: usize, labels: Option<(usize, i64)>) -> usize {
        let start = word.as_ptr() as usize - self.text.as_ptr() as usize;
        let (value, domain, governor) = match (integer(word), labels) {
            (Some(number), Some((governor, least))) => (
                Int::Small(number).into(),
                Domain::Int(
                    Int::Small(least),
                    Int::from(
                        self.headers
                            .iter()
                            .find(|header| header.0 == governor)
                            .map_or(0, |header| header.1),
                    ),
                ),
                Some(governor),
            ),
            (Some(number), None) => (
                Int::Small(number).into(),
                Domain::Int(
                    Int::Small(number.min(0).saturating_mul(10)),
                    Int::Small(number.saturating_abs().saturating_mul(10).max(10)),
                ),
                None,
            ),
            (None, _) => {
                let governor = self
                    .header(|value| value == word.len() && value > 1)
                    .map(|header| header.0);
                (
                    word.as_bytes().into(),
                    Domain::Text {
                        strings: self.alphabet.clone(),
                        has_set_length: governor.is_some(),
                    },
                    governor,
                )
            }
        };
        let choice = self.record.push(Choice {
            site,
            value,
            domain,
            bytes: start..start + word.len(),
            variable: None,
        });
        governor
            .into_iter()
            .for_each(|governor| self.record.govern(governor, choice));
        choice
    }

    fn labels<'w>(&self, words: impl Iterator<Item = &'w str>) -> Option<(usize, i64)> {
        let numbers: Vec<i64> = words.map(integer).collect::<Option<_>>()?;
        let (least, most) = (*numbers.iter().min()?, *numbers.iter().max()?);
        let fitting = self
            .headers
            .iter()
            .rev()
            .take(NEAREST)
            .filter(|header| least >= 0 && (most..=2 * most + 1).contains(&(header.1 as i64)));
        Some((fitting.min_by_key(|header| header.1)?.0, least.min(1)))
    }

    /// A row that a header or its own first number counts, if it is one.
    fn counted_row(&mut self, line: usize, site: usize) -> Option<()> {
        let mut words = self.lines[line].clone();
        let origin = match self.header(|value| value == words.len() && value > 1) {
            Some((origin, _)) => origin,
            None if words.len() > 2 && integer(words[0]) == Some(words.len() as i64 - 1) => {
                self.word(words.remove(0), site, None)
            }
            None if words.len() > 6 => usize::MAX,
            None => return None,
        };
        let labels = self.labels(words.iter().copied());
        let origins = Vec::from_iter((origin != usize::MAX).then_some(origin));
        self.record.open_span(
            site + 1,
            if origins.is_empty() {
                SpanEnd::Open
            } else {
                SpanEnd::Counted
            },
            origins,
        );
        for word in words {
            self.record.start_iteration();
            self.word(word, site + 1, labels);
        }
        self.record.close_span();
        Some(())
    }

    fn block(&mut self, lines: Range<usize>, origin: Option<usize>, site: usize) {
        let width = self.lines[lines.start].len();
        let column = |at: usize| {
            self.labels(
                self.lines[lines.clone()]
                    .iter()
                    .filter_map(|line| line.get(at).copied()),
            )
        };
        let labels: Vec<_> = (0..width.min(8)).map(column).collect();
        let is_table = width > 3 && self.header(|value| value == width).is_some();
        self.record.open_span(
            site,
            if origin.is_some() {
                SpanEnd::Counted
            } else {
                SpanEnd::Open
            },
            Vec::from_iter(origin),
        );
        for line in lines {
            self.record.start_iteration();
            if !is_table || self.counted_row(line, site).is_none() {
                for (at, word) in self.lines[line].clone().into_iter().enumerate() {
                    self.word(word, site + at.min(9), labels.get(at).copied().flatten());
                }
            }
        }
        self.record.close_span();
    }

    fn section(&mut self, lines: Range<usize>) {
        let (mut line, mut site, mut end_of_alike) = (lines.start, 10, 0);
        while line < lines.end {
            if line >= end_of_alike {
                let shape = self.shape(line);
                let unlike = (line..lines.end).find(|&other| self.shape(other) != shape);
                end_of_alike = unlike.unwrap_or(lines.end);
            }
            let alike = end_of_alike - line;
            let rest = lines.end - line;
            let exact = [alike, rest]
                .into_iter()
                .flat_map(|count| [(count, 0), (count, 1)])
                .find_map(|(count, offset)| {
                    Some((self.header(|value| value == count + offset)?.0, count))
                });
            let counted = exact
                .or_else(|| self.header(|value| (2..alike).contains(&value)))
                .filter(|&(_, count)| count > 1);
            let taken = match counted {
                Some((origin, count)) => {
                    (self.block(line..line + count, Some(origin), site), count).1
                }
                None if alike > 3 && line > lines.start => {
                    (self.block(line..line + alike, None, site), alike).1
                }
                None => {
                    if self.counted_row(line, site).is_none() {
                        for (at, word) in self.lines[line].clone().into_iter().enumerate() {
                            let choice = self.word(word, site + at, None);
                            self.headers
                                .extend(word.parse().map(|value| (choice, value)));
                        }
                    }
                    1
                }
            };
            (line, site) = (line + taken, site + 10);
        }
    }

    /// Where each test starts, if the first line counts tests that each start alike.
    fn tests(&self) -> Option<Vec<usize>> {
        let count: usize = self.lines.first().filter(|line| line.len() == 1)?[0]
            .parse()
            .ok()?;
        let rest = self.lines.len() - 1;
        let shape = self.lines.get(1).map(|_| self.shape(1))?;
        let alike: Vec<usize> = (1..self.lines.len())
            .filter(|&line| self.shape(line) == shape)
            .collect();
        let evenly = || {
            (rest > count && rest.checked_rem(count) == Some(0))
                .then(|| (1..=rest).step_by(rest / count).collect::<Vec<_>>())
        };
        let starts = Some(alike.clone())
            .filter(|alike| alike.len() == count && count < rest)
            .or_else(evenly)?;
        (count > 1
            && starts
                .iter()
                .all(|start| alike.binary_search(start).is_ok()))
        .then_some(starts)
    }
}

impl Producer for Lines {
    fn record(&self, text: &str) -> Option<Record> {
        let lines: Vec<Vec<&str>> = text
            .lines()
            .map(|line| line.split_ascii_whitespace().collect())
            .filter(|line: &Vec<_>| !line.is_empty())
            .collect();
        let letters = lines
            .iter()
            .flatten()
            .filter(|word| integer(word).is_none())
            .flat_map(|word| word.bytes());
        let alphabet = Arc::new(Alphabet(
            std::collections::BTreeSet::from_iter(letters)
                .into_iter()
                .collect(),
        ));
        let end = lines.len();
        let mut recorder = Recorder {
            text,
            lines,
            alphabet,
            record: Record::default(),
            headers: Vec::new(),
        };
        if let Some(starts) = recorder.tests() {
            let count = recorder.word(recorder.lines[0][0], 0, None);
            recorder.record.open_span(1, SpanEnd::Counted, vec![count]);
            for (&start, end) in starts
                .iter()
                .zip(starts.iter().skip(1).copied().chain([end]))
            {
                recorder.record.start_iteration();
                recorder.headers.clear();
                recorder.section(start..end);
            }
            recorder.record.close_span();
        } else {
            recorder.section(0..end);
        }
        Some(recorder.record)
    }

    fn replay(&self, case: &Case, edit: Edit) -> Option<String> {
        let mut out = Vec::new();
        play(case, &edit, 0..case.record.events.len(), &mut out, None)?;
        out.push(b'\n');
        String::from_utf8(out)
            .ok()
            .filter(|text| *text != case.text)
    }
}

/// How far an edit has moved a count.
fn change(record: &Record, edit: &Edit, choice: usize) -> Option<Int> {
    Some(edit.value(record, choice).as_int()? - record.choices[choice].value.as_int()?)
}

/// `gap` replaces the white space before the first word.
fn play<'a>(
    case: &'a Case,
    edit: &Edit,
    mut events: Range<usize>,
    out: &mut Vec<u8>,
    mut gap: Option<&'a str>,
) -> Option<()> {
    let record = &case.record;
    let gap_before = |choice: usize| {
        let before = &case.text[..record.choices[choice].bytes.start];
        &before[before.trim_ascii_end().len()..]
    };
    while let Some(event) = events.next() {
        match record.events[event] {
            Event::Choice(choice) => {
                out.extend(gap.take().unwrap_or(gap_before(choice)).bytes());
                match (edit.value(record, choice), &record.choices[choice].domain) {
                    (Value::Int(number), _) => number.write_to(out),
                    (
                        Value::Text(text),
                        Domain::Text {
                            has_set_length: true,
                            ..
                        },
                    ) if !edit.values.contains_key(&choice) => {
                        let cut = edit.cut.as_ref().filter(|cut| {
                            cut.length == text.len() && record.governs(cut.governor, choice)
                        });
                        out.extend(edit.shortened(
                            record,
                            choice,
                            text.len() - cut.map_or(0, |cut| cut.range.len()),
                        )?);
                    }
                    (value, _) => out.extend(value.as_text()?),
                }
            }
            Event::Span(index) => {
                let span = &record.spans[index];
                let count = span.origins.first().and_then(|&origin| {
                    Some((&change(record, edit, origin)? + &span.iterations().into()).to_length())
                });
                let kept = edit.kept_iterations(record, index, count);
                // Whichever iteration comes first stands where the first one stood.
                let gaps = [0, 1.min(span.iterations() - 1)]
                    .map(|nth| gap_before(span.choices(nth..nth + 1).start));
                for (nth, iteration) in kept
                    .into_iter()
                    .take(count.unwrap_or(usize::MAX))
                    .enumerate()
                {
                    play(
                        case,
                        edit,
                        span.events(iteration..iteration + 1),
                        out,
                        gap.take().or(Some(gaps[nth.min(1)])),
                    )?;
                }
                events.start = span.events(0..span.iterations()).end;
            }
            Event::Branch(..) => {}
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use banrye_choices::Shrinker;

    use super::*;

    /// The smallest text that is laid out as `is_legal` wants and still holds a 77.
    fn shrunk(text: &str, is_legal: fn(&[Vec<&str>]) -> Option<bool>) -> String {
        let mut shrinker = Shrinker::new(&Lines, text.to_owned());
        while let Some(candidate) = shrinker.next_candidate() {
            let lines: Vec<Vec<&str>> = candidate
                .lines()
                .map(|line| line.split(' ').collect())
                .collect();
            if candidate.contains("77") && is_legal(&lines) == Some(true) {
                shrinker.accept(candidate);
            }
        }
        shrinker.best().to_owned()
    }

    #[test]
    fn counts_follow_their_rows_blocks_and_tests() {
        assert_eq!(
            shrunk("5\n9 8 77 6 5\n", |lines| Some(
                lines.get(1)?.len() == lines[0][0].parse::<usize>().ok()?
            )),
            "1\n77\n"
        );
        let edges = |lines: &[Vec<&str>]| {
            Some(
                lines.len() - 1 == lines[0].get(1)?.parse::<usize>().ok()?
                    && lines[1..].iter().all(|line| line.len() == 3),
            )
        };
        assert_eq!(
            shrunk("4 3\n1 2 30\n2 3 77\n3 4 50\n", edges)
                .lines()
                .count(),
            2
        );
        let tests = |lines: &[Vec<&str>]| {
            Some(
                lines.len() == 1 + 2 * lines[0][0].parse::<usize>().ok()?
                    && lines[1..]
                        .chunks(2)
                        .all(|test| test[0][0] == test[1].len().to_string()),
            )
        };
        assert_eq!(
            shrunk("3\n2\n5 6\n3\n1 77 2\n2\n8 9\n", tests),
            "1\n1\n77\n"
        );
    }
}
