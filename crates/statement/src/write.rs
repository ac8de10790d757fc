//! Writes a layout with its ranges and guesses as checktestdata.

use std::collections::BTreeMap;

use crate::expr::{Expr, Id};
use crate::guesses::{Guess, Needs};
use crate::layout::{Arm, Count, Item, Layout, Places};
use crate::names::{Names, quoted};
use crate::ranges::Ranges;
use crate::reader::Reading;
use crate::words::{Spelling, class, escaped};

/// The loops that no count bounds get about this many iterations.
const OPEN_ITERATIONS: usize = 10;

pub const GUESS: &str = "# guess: ";

pub struct Facts<'a> {
    pub layout: &'a Layout,
    pub places: &'a Places,
    pub reading: &'a Reading<'a>,
    pub ranges: &'a Ranges,
    pub spellings: &'a BTreeMap<Id, Spelling>,
    pub totals: &'a [(Id, Expr)],
    pub names: &'a Names<'a>,
    /// Whether an empty line that parts the tests also follows the last.
    pub ends_with_empty_line: bool,
}

pub fn format(facts: &Facts, guesses: &[&Guess]) -> String {
    let mut names = facts.names.clone();
    for guess in guesses {
        if let Needs::Arrays(fields, indices) = &guess.needs {
            names
                .arrays
                .extend(fields.iter().map(|&field| (field, *indices)));
        }
    }
    let mut writer = Writer {
        facts,
        guesses,
        names,
        lines: Vec::new(),
        line: Vec::new(),
        owed: Vec::new(),
        is_line_start: true,
    };
    for &(field, _) in facts.totals {
        writer.lines.push(format!("SET({}=0)", writer.total(field)));
    }
    writer.items(&facts.layout.items);
    writer.flush();
    writer.lines.into_iter().map(|line| line + "\n").collect()
}

struct Writer<'a> {
    facts: &'a Facts<'a>,
    guesses: &'a [&'a Guess],
    names: Names<'a>,
    lines: Vec<String>,
    /// The commands of the line that is being written.
    line: Vec<String>,
    /// The conditions that follow it.
    owed: Vec<String>,
    /// In the input, and not in the format.
    is_line_start: bool,
}

impl Writer<'_> {
    fn text(&self, expr: &Expr) -> String {
        expr.text(&|id| self.names.measure(id))
    }

    fn total(&self, field: Id) -> String {
        self.names
            .unused(&format!("total{}", self.names.bare(field)))
    }

    fn flush(&mut self) {
        self.lines
            .extend((!self.line.is_empty()).then(|| std::mem::take(&mut self.line).join(" ")));
        self.lines.append(&mut self.owed);
    }

    /// Stays on the line if its body is one short line.
    fn block(&mut self, head: String, body: impl FnOnce(&mut Self)) {
        if !self.owed.is_empty() {
            self.flush();
        }
        let (lines, line) = (
            std::mem::take(&mut self.lines),
            std::mem::take(&mut self.line),
        );
        body(self);
        self.flush();
        self.line = line;
        let inner = std::mem::replace(&mut self.lines, lines);
        let head = match &head.split_once('(') {
            // An index that nothing uses is left out.
            Some(("REPI", rest)) => match rest.split_once(',') {
                Some((index, rest))
                    if !inner.iter().any(|line| {
                        line.split(|letter: char| !letter.is_alphanumeric())
                            .any(|word| word == index)
                    }) =>
                {
                    format!("REP({rest}")
                }
                _ => head,
            },
            _ => head,
        };
        match &inner[..] {
            [only] if only.len() < 70 && !only.contains(" # ") => {
                self.line.push(format!("{head} {only} END"))
            }
            _ => {
                self.flush();
                self.lines.push(head);
                self.lines
                    .extend(inner.iter().map(|line| format!("  {line}")));
                self.line.push("END".into());
            }
        }
    }

    fn items(&mut self, items: &[Item]) {
        for item in items {
            match item {
                Item::Field(id) => self.field(*id),
                Item::LineEnd => {
                    self.line.push("NEWLINE".into());
                    self.flush();
                    self.is_line_start = true;
                }
                Item::Loop(id, count, body) => self.repeat(*id, count, body, item.ends_line()),
                Item::Commands(on, arms) => self.commands(*on, arms),
                Item::Rest(_) | Item::Either(..) | Item::Hole(_) => {}
            }
        }
    }

    fn space(&mut self) {
        self.line
            .extend((!self.is_line_start).then(|| "SPACE".into()));
        self.is_line_start = false;
    }

    fn owe_guesses(&mut self, after: Id) {
        for guess in self.guesses.iter().filter(|guess| guess.after == after) {
            self.owed.push(format!(
                "{}  {GUESS}{}",
                (guess.code)(&self.names),
                guess.meaning
            ));
        }
    }

    fn field(&mut self, id: Id) {
        self.space();
        let range = &self.facts.ranges[&id];
        let is_spelt = self
            .guesses
            .iter()
            .any(|guess| guess.after == id && matches!(guess.needs, Needs::Letters));
        if let Some(Spelling::Letters { letters, .. }) =
            self.facts.spellings.get(&id).filter(|_| is_spelt)
        {
            let (index, [least, most]) = (
                self.names.index(id),
                [&range.least, &range.most].map(|end| self.text(end)),
            );
            let head = if range.is_fixed() {
                format!("REPI({index},{most})")
            } else {
                format!(r#"WHILEI({index},!MATCH(" \n"))"#)
            };
            self.block(head, |writer| {
                writer.line.push(format!(
                    "REGEX({},{})",
                    quoted(&class(letters)),
                    writer.names.variable(id)
                ));
                writer.owe_guesses(id);
            });
            return self.owed.extend(
                (!range.is_fixed())
                    .then(|| format!("ASSERT({index} >= {least} && {index} <= {most})")),
            );
        }
        let (read, length) = self.read(id, None);
        self.line.push(read);
        self.owed.extend(length);
        self.owe_conditions(id);
    }

    fn owe_conditions(&mut self, id: Id) {
        for condition in &self.facts.ranges[&id].conditions {
            self.owed.push(format!(
                "ASSERT({})",
                condition.text(&|id| self.names.measure(id))
            ));
        }
        for (_, most) in self.facts.totals.iter().filter(|total| total.0 == id) {
            self.owed.push(format!(
                "SET({0}={0}+{1}) ASSERT({0} <= {2})",
                self.total(id),
                self.names.measure(id),
                self.text(most)
            ));
        }
        self.owe_guesses(id);
    }

    /// The command that reads a field, or else the sentinel, and what must then be asserted of its range.
    fn read(&self, id: Id, sentinel: Option<&str>) -> (String, Option<String>) {
        let (range, variable) = (&self.facts.ranges[&id], self.names.variable(id));
        let (measure, [least, most]) = (
            self.names.measure(id),
            [&range.least, &range.most].map(|end| self.text(end)),
        );
        let within = match range.is_fixed() {
            true => format!("ASSERT({measure} == {most})"),
            false => format!("ASSERT({measure} >= {least} && {measure} <= {most})"),
        };
        let regex = |pattern: String| {
            format!(
                "REGEX({},{variable})",
                quoted(&sentinel.map_or(pattern.clone(), |word| format!(
                    "{pattern}|{}",
                    escaped(word)
                )))
            )
        };
        match self.facts.spellings.get(&id) {
            Some(Spelling::Pattern(pattern)) => (regex(pattern.clone()), None),
            Some(Spelling::Letters {
                letters,
                first,
                is_sentence,
            }) => {
                let class = class(letters);
                let lengths = range
                    .least
                    .constant()
                    .zip(range.most.constant())
                    .filter(|&(_, most)| most < 1e9);
                match (
                    first,
                    is_sentence,
                    lengths.map(|(least, most)| (least.max(1.0), most)),
                ) {
                    (Some(first), ..) => (regex(format!("{first}{class}*")), Some(within)),
                    (_, true, _) => (regex(format!("{class}+( {class}+)*")), Some(within)),
                    (.., Some((_, 1.0))) => (regex(class), None),
                    (.., Some((least, most))) if least == most => {
                        (regex(format!("{class}{{{most}}}")), None)
                    }
                    (.., Some((least, most))) => {
                        (regex(format!("{class}{{{least},{most}}}")), None)
                    }
                    _ => (regex(format!("{class}+")), Some(within)),
                }
            }
            None => {
                let closing = sentinel.and_then(|word| word.parse::<f64>().ok());
                let widened = |side: usize, end: &Expr| match closing {
                    Some(value) if [value < range.extent[0], value > range.extent[1]][side] => {
                        value.to_string()
                    }
                    Some(_) if end.constant().is_none() => range.extent[side].to_string(),
                    _ => self.text(end),
                };
                let (ends, decimals) = (
                    format!("{},{}", widened(0, &range.least), widened(1, &range.most)),
                    self.facts.reading.texts(id).chain(sentinel).map(|text| {
                        text.split_once('.')
                            .map_or(0, |(_, decimals)| decimals.len())
                    }),
                );
                let read = match (
                    decimals.clone().min().unwrap_or(0),
                    decimals.max().unwrap_or(0),
                ) {
                    (_, 0) => format!("INT({ends},{variable})"),
                    (fewest, most) => format!("FLOATP({ends},{fewest},{most},{variable},FIXED)"),
                };
                (read, sentinel.map(|_| within))
            }
        }
    }

    fn repeat(&mut self, id: Id, count: &Count, mut body: &[Item], is_of_lines: bool) {
        let (index, facts) = (self.names.index(id), self.facts);
        let arrays = self.names.arrays.iter().filter(|&(&field, &indices)| {
            facts.places[field].within.iter().nth_back(indices - 1) == Some(&id)
        });
        let stale = Vec::from_iter(
            arrays
                .filter(|_| !facts.places[id].within.is_empty())
                .map(|(&field, _)| self.names.bare(field)),
        );
        self.owed
            .extend((!stale.is_empty()).then(|| format!("UNSET({})", stale.join(","))));
        let mut separator = if self.is_line_start && !is_of_lines {
            ",SPACE"
        } else {
            ""
        };
        let is_last = facts.layout.items.last().and_then(Item::id) == Some(id)
            && !matches!(count, Count::Until(_));
        if let [rest @ .., before, Item::LineEnd] = body
            && before.ends_line()
            && is_last
            && !facts.ends_with_empty_line
        {
            (body, separator) = (&body[..=rest.len()], ",NEWLINE");
        }
        match count {
            Count::Of(count) => self.block(
                format!("REPI({index},{}{separator})", self.text(count)),
                |writer| writer.items(body),
            ),
            Count::Until(words) => self.until(id, words, body, is_of_lines),
            _ if is_of_lines => self
                .block(format!("WHILEI({index},!ISEOF{separator})"), |writer| {
                    writer.items(body)
                }),
            _ => self.block(
                format!(r#"WHILEI({index},!MATCH("\n"){separator})"#),
                |writer| writer.items(body),
            ),
        }
        self.is_line_start = is_of_lines;
        if !matches!(count, Count::Of(_)) {
            let seen = || facts.reading.iterations(id);
            let (least, most) = (
                seen().min().unwrap_or(1).min(1),
                seen().max().unwrap_or(0).max(OPEN_ITERATIONS),
            );
            self.owed.push(format!(
                "ASSERT({index} >= {least} && {index} <= {most})  # near the samples"
            ));
        }
        self.owe_guesses(id);
        if is_of_lines {
            self.flush();
        }
    }

    fn until(&mut self, id: Id, words: &[String], body: &[Item], is_of_lines: bool) {
        let (index, first) = (
            self.names.index(id),
            words[0].chars().next().unwrap_or_default(),
        );
        let head: Vec<Id> = body
            .iter()
            .map_while(|item| matches!(item, Item::Field(_)).then(|| item.id()).flatten())
            .take(words.len())
            .collect();
        let may_start_so =
            head.first()
                .is_some_and(|field| match self.facts.spellings.get(field) {
                    Some(Spelling::Letters {
                        letters,
                        first: class,
                        ..
                    }) => {
                        letters.contains(&first) || class.is_some() && first.is_ascii_alphanumeric()
                    }
                    Some(Spelling::Pattern(pattern)) => pattern.contains(first),
                    None => {
                        first.is_ascii_digit()
                            && (first != '0' || self.facts.ranges[field].extent[0] < 1.0)
                            || first == '-' && self.facts.ranges[field].extent[0] < 0.0
                    }
                });
        let between = if is_of_lines {
            None
        } else {
            Some("SPACE".to_owned())
        };
        if head.len() < words.len() || !may_start_so {
            self.space();
            self.is_line_start = true;
            self.block(
                format!("WHILEI({index},!MATCH({}))", quoted(&first.to_string())),
                |writer| {
                    writer.items(body);
                    writer.line.extend(between);
                },
            );
            self.line
                .push(format!("STRING({})", quoted(&words.join(" "))));
        } else {
            // The first fields are read ahead, since only their values tell a test from the sentinel.
            let (reads, checks): (Vec<_>, Vec<_>) = head
                .iter()
                .zip(words)
                .map(|(&field, word)| self.read(field, Some(word)))
                .unzip();
            let differs = |(field, word): (&Id, &String)| {
                format!(
                    "{} != {}",
                    self.names.variable(*field),
                    if self.facts.spellings.contains_key(field) {
                        quoted(word)
                    } else {
                        word.clone()
                    }
                )
            };
            let goes_on = Vec::from_iter(head.iter().zip(words).map(differs)).join(" || ");
            self.space();
            self.line.push(reads.join(" SPACE "));
            self.block(format!("WHILEI({index},{goes_on})"), |writer| {
                writer.owed.extend(checks.into_iter().flatten());
                head.iter().for_each(|&field| writer.owe_conditions(field));
                writer.flush();
                writer.items(&body[head.len()..]);
                writer
                    .line
                    .extend(between.into_iter().chain([reads.join(" SPACE ")]));
            });
        }
        self.line.extend(is_of_lines.then(|| "NEWLINE".into()));
    }

    fn commands(&mut self, on: Id, arms: &[Arm]) {
        for arm in arms.iter().filter(|arm| !arm.items.is_empty()) {
            self.flush();
            let tests = Vec::from_iter(
                arm.words
                    .iter()
                    .map(|word| format!("{} == {}", self.names.variable(on), quoted(word))),
            );
            self.block(format!("IF({})", tests.join(" || ")), |writer| {
                writer.items(&arm.items)
            });
        }
        self.flush();
    }
}
