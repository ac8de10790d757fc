//! Goes through a statement's parts, line by line and sentence by sentence.

use itertools::Itertools;

use super::meaning::{self, Meaning};
use super::skeleton::Skeleton;
use super::term::{Head, Promise, Term};
use super::vocabulary::{
    CLOSING, COUNTING_TESTS, GIVING, PERMITTING, REPEATING, RESTATING, SEVERAL, SUBTASK,
};
use super::weighing::{Part, Place};
use super::{Limits, Sentence, notation, sentences};
use crate::page::Statement;
use crate::stated::diagram::{self, Row};

/// More than these are not the limits of one problem.
const MOST_CLAIMS: usize = 400;
const MOST_SENTENCES: usize = 200;

struct Reader<'a> {
    statement: &'a Statement,
    limits: Limits,
    part: Part,
    /// The condition that a line such as "For a query of type 1:" has set.
    heading: Option<Term>,
    /// How many sentences.
    read: usize,
}

/// The input comes first, since it says what the names and nouns of the other parts stand for.
pub fn read(statement: &Statement) -> Limits {
    let mut reader = Reader {
        statement,
        limits: Limits::default(),
        part: Part::Input,
        heading: None,
        read: 0,
    };
    for (part, lines) in [
        (Part::Input, &statement.input),
        (Part::Constraints, &statement.constraints),
        (Part::Legend, &statement.legend),
        (Part::Output, &statement.output),
        (Part::Afterword, &statement.afterword),
    ] {
        (reader.part, reader.heading) = (part, None);
        reader.lines(lines);
    }
    reader.limits
}

impl Reader<'_> {
    fn lines(&mut self, lines: &[String]) {
        // `-N <= X` has no bullet, but a list that has some has them on every line.
        let has_bullets = lines
            .iter()
            .any(|line| line.starts_with("--") || line.starts_with("-All"));
        let mut rows = Vec::<Row>::new();
        for line in lines {
            let line = line
                .strip_prefix('-')
                .filter(|_| has_bullets)
                .unwrap_or(line);
            let may_be_a_form = !self.limits.diagrams.is_empty();
            if let Some(row) = (self.part == Part::Input)
                .then(|| diagram::row(line, may_be_a_form))
                .flatten()
            {
                // Three lines with a dot each are one.
                let is_repeated =
                    row.cells == [None] && rows.last().is_some_and(|last| last.cells == [None]);
                rows.extend((!is_repeated).then_some(row));
                continue;
            }
            self.limits
                .diagrams
                .extend((!rows.is_empty()).then(|| std::mem::take(&mut rows)));

            let (form, rest) = diagram::form(line)
                .filter(|_| self.part != Part::Afterword)
                .unzip();
            for sentence in sentences::of(rest.unwrap_or(line)) {
                if !SUBTASK.is_match(sentence) {
                    self.sentence(sentence, form.as_ref());
                }
            }
            self.limits.forms.extend(form);
        }
        self.limits
            .diagrams
            .extend((!rows.is_empty()).then_some(rows));
    }

    /// A number that the legend also has as a plain count is no power.
    fn is_a_power(&self, number: &str) -> bool {
        let is_counted = |line: &String| {
            line.contains(&format!(" {number} "))
                && !line.contains(['≤', '<'])
                && !line.contains("most")
        };
        let has_lost_others = || {
            !self.limits.powers.is_empty()
                || self
                    .statement
                    .input
                    .iter()
                    .any(|line| line.contains("⋅10") || line.contains("×10"))
        };
        (number.starts_with("10") || has_lost_others())
            && !self.statement.legend.iter().any(is_counted)
    }

    fn meaning(&mut self, text: &str, form: Option<&Row>) -> Meaning {
        let mut plain = notation::plain(text);
        if !self.statement.keeps_superscripts {
            let mut powers = Vec::new();
            plain.text =
                notation::with_powers(&plain.text, &|number| self.is_a_power(number), &mut powers);
            self.limits
                .powers
                .extend(powers.into_iter().filter(|_| self.part.is_binding()));
        }
        let (description, is_of_input) = (&mut self.limits.description, self.part == Part::Input);
        let is_closing = is_of_input && CLOSING.is_match(text);
        description.is_open = is_of_input
            && self.limits.diagrams.is_empty()
            && form.is_none()
            && !is_closing
            && !RESTATING.is_match(text);
        description.is_giving = self.statement.describes_input && GIVING.is_match(text);
        description.has_open_end |= is_closing || is_of_input && SEVERAL.is_match(text);
        let known = description.lines.len();
        let drawn = self
            .limits
            .diagrams
            .iter()
            .skip(1)
            .flatten()
            .filter(|_| !plain.text.contains('['));
        let fields = drawn
            .chain(form)
            .flat_map(|form| &form.cells)
            .flatten()
            .filter_map(Term::letter)
            .collect_vec();
        let skeleton = Skeleton::of(&plain, &fields);
        let mut meaning = skeleton
            .map(|skeleton| meaning::of(&skeleton, description))
            .unwrap_or_default();
        let count = description.lines.len();
        if let Some(first) = description
            .lines
            .first_mut()
            .filter(|_| known == 0 || count == 1)
        {
            first.counts_tests |= COUNTING_TESTS.is_match(text);
        }
        let described = |nth| {
            Head::Described {
                line: Some(nth),
                is_vague: false,
            }
            .alone()
        };
        meaning.subjects.extend((known..count).map(described));
        meaning
    }

    /// `form` is that of the query which the sentence explains.
    fn sentence(&mut self, text: &str, form: Option<&Row>) {
        let place = Place {
            statement: self.statement,
            part: self.part,
            is_of_a_query: form.is_some(),
            is_drawn: !self.limits.diagrams.is_empty(),
        };
        if self.read > MOST_SENTENCES || !place.is_worth_reading(text) {
            return;
        }
        self.read += 1;
        if self.read > MOST_SENTENCES {
            let text = format!(
                "{text:.60} and what follows, since only {MOST_SENTENCES} sentences are read"
            );
            return self.limits.sentences.push(Sentence {
                text,
                is_binding: true,
                ..Sentence::default()
            });
        }
        let meaning = self.meaning(text, form);
        let mut sentence = place.weighed(text, &meaning);
        let guard = form.and_then(diagram::kind).or(self.heading.clone());
        if let Some(guard) =
            guard.filter(|_| sentence.claims.iter().all(|claim| claim.head != Head::When))
        {
            sentence.claims = Head::When
                .of([guard, Head::All.of(sentence.claims)])
                .conjuncts();
        }
        // A heading holds for as long as formulas follow it.
        if self.part.is_binding() && (meaning.heading.is_some() || !text.contains(['<', '≤', '\\']))
        {
            self.heading = meaning.heading.filter(|_| meaning.is_complete);
        }
        if PERMITTING.is_match(text) && REPEATING.is_match(text) {
            self.limits
                .denied
                .extend([Promise::Distinct, Promise::NoRepeats, Promise::NoLoops]);
        }
        let known = &mut self.limits.sentences;
        // Either of two ways to say one thing is enough.
        if let Some(earlier) = known
            .last_mut()
            .filter(|_| sentence.is_binding && RESTATING.is_match(text))
        {
            let says_it = |own: &Sentence| own.is_understood && !own.claims.is_empty();
            let is_said = says_it(earlier) || says_it(&sentence);
            earlier.is_understood |= is_said;
            sentence.is_understood |= is_said;
        }
        let asides = (sentence.is_binding && !meaning.asides.is_empty()).then(|| Sentence {
            claims: meaning.asides,
            ..Sentence::default()
        });
        for mut sentence in asides.into_iter().chain([sentence]) {
            let room = MOST_CLAIMS - known.iter().map(|known| known.claims.len()).sum::<usize>();
            if !known.iter().any(|known| {
                known.text == sentence.text && known.claims == sentence.claims && known.is_binding
            }) {
                sentence.is_understood &= sentence.claims.len() <= room;
                sentence.claims.truncate(room);
                known.push(sentence);
            }
        }
    }
}
