//! Writes a layout with its ranges and rules as checktestdata.

use std::mem::{replace, take};

use itertools::Itertools;

use crate::comments::{GUESS, IF_CERTAIN, STATED, UNSURE};
use crate::expr::{Expr, Id};
use crate::facts::Facts;
use crate::layout::{Arm, Count, Item};
use crate::names::{Names, quoted};
use crate::rules::{Ground, Needs, Rule};
use crate::words::{Spelling, class, escaped};

/// The loops that no count bounds get about this many iterations.
const OPEN_ITERATIONS: usize = 10;

pub fn format(facts: &Facts, rules: &[&Rule]) -> String {
    let mut names = facts.names.clone();
    for rule in rules {
        if let Needs::Arrays(fields, indices) = &rule.needs {
            for &field in fields {
                let known = names.arrays.entry(field).or_default();
                *known = (*known).max(*indices);
            }
        }
        names
            .spelt
            .extend((rule.needs == Needs::Letters).then_some(rule.after));
    }
    let mut writer = Writer {
        facts,
        rules,
        names,
        lines: Vec::new(),
        line: Vec::new(),
        owed: Vec::new(),
        is_line_start: true,
    };
    for (field, _) in &facts.bound.totals {
        writer
            .lines
            .push(format!("SET({}=0)", writer.total(*field)));
    }
    writer.items(&facts.layout.items);
    writer.flush();
    writer.lines.into_iter().map(|line| line + "\n").collect()
}

struct Writer<'a> {
    facts: &'a Facts<'a>,
    rules: &'a [&'a Rule],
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
    fn total(&self, field: Id) -> String {
        let name = self.names.bare(field);
        self.names.unused(&format!("total{name}"))
    }

    /// That the measure is within the field's range.
    fn within(&self, id: Id, measure: &str) -> String {
        let range = &self.facts.ranges[&id];
        let [least, most] = [&range.least, &range.most].map(|end| self.names.text(end));
        match range.is_fixed() {
            true => format!("ASSERT({measure} == {most})"),
            false => format!("ASSERT({measure} >= {least} && {measure} <= {most})"),
        }
    }

    fn flush(&mut self) {
        if !self.line.is_empty() {
            self.lines.push(take(&mut self.line).join(" "));
        }
        self.lines.append(&mut self.owed);
    }

    /// Stays on the line if its body is one short line.
    fn block(&mut self, mut head: String, body: impl FnOnce(&mut Self)) {
        if !self.owed.is_empty() {
            self.flush();
        }
        let (lines, line) = (take(&mut self.lines), take(&mut self.line));
        body(self);
        self.flush();
        self.line = line;
        let inner = replace(&mut self.lines, lines);
        // An index that nothing uses is left out.
        let is_no_letter = |letter: char| !letter.is_alphanumeric();
        if let Some(arguments) = head.strip_prefix("REPI(")
            && let Some((index, rest)) = arguments.split_once(',')
            && !inner.join(" ").split(is_no_letter).contains(index)
        {
            head = format!("REP({rest}");
        }
        match &inner[..] {
            [only] if only.len() < 70 && !only.contains(" # ") => {
                self.line.push(format!("{head} {only} END"))
            }
            _ => {
                self.flush();
                self.lines.push(head);
                let indented = inner.iter().map(|line| format!("  {line}"));
                self.lines.extend(indented);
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
        if !take(&mut self.is_line_start) {
            self.line.push("SPACE".into());
        }
    }

    /// `is_on_letter` if only a letter of the word has just been read.
    fn owe_rules(&mut self, after: Id, is_on_letter: bool) {
        for rule in self
            .rules
            .iter()
            .filter(|rule| rule.after == after && (rule.needs == Needs::Letters) == is_on_letter)
        {
            let (code, meaning) = ((rule.code)(&self.names), &rule.meaning);
            self.owed.push(match rule.ground {
                Ground::Guess => format!("{code}  {GUESS}{meaning}"),
                Ground::Statement => format!("{code}  {STATED}{meaning}"),
                Ground::Doubt => format!("{IF_CERTAIN}{code}  {UNSURE}{meaning}"),
            });
        }
    }

    fn field(&mut self, id: Id) {
        self.space();

        if let Some(Spelling::Letters { letters, .. }) = self.facts.spellings.get(&id)
            && self.names.spelt.contains(&id)
        {
            let (range, index) = (&self.facts.ranges[&id], self.names.index(id));
            let most = self.names.text(&range.most);
            let head = match range.is_fixed() {
                true => format!("REPI({index},{most})"),
                false => format!(r#"WHILEI({index},!MATCH(" \n"))"#),
            };
            self.block(head, |writer| {
                // A guess can keep the word from ending, and the generator must then give up in time.
                let room = (!range.is_fixed()).then(|| format!("ASSERT({index} < {most})"));
                writer.line.extend(room);
                writer.line.push(writer.regex(id, &class(letters)));
                writer.owe_rules(id, true);
            });
            let length = (!range.is_fixed()).then(|| self.within(id, &index));
            self.owed
                .push(format!("SET({}={index})", self.names.measure(id)));
            self.owed.extend(length);
            return self.owe_conditions(id);
        }
        let (read, length) = self.read(id, None);
        self.line.push(read);
        self.owed.extend(length);
        self.owe_conditions(id);
    }

    fn owe_conditions(&mut self, id: Id) {
        for condition in &self.facts.ranges[&id].conditions {
            self.owed.push(self.names.assertion(condition));
        }
        for (_, most) in self.facts.bound.totals.iter().filter(|total| total.0 == id) {
            let total = self.total(id);
            let own = self.names.measure(id);
            let most = self.names.text(most);
            let code = format!("SET({total}={total}+{own}) ASSERT({total} <= {most})");
            self.owed.push(code);
        }
        self.owe_rules(id, false);
    }

    fn regex(&self, id: Id, pattern: &str) -> String {
        format!("REGEX({},{})", quoted(pattern), self.names.variable(id))
    }

    /// The command that reads a field, or else the sentinel, and what must then be asserted of its range.
    fn read(&self, id: Id, sentinel: Option<&str>) -> (String, Option<String>) {
        let (range, within) = (&self.facts.ranges[&id], || {
            self.within(id, &self.names.measure(id))
        });
        let (mut pattern, is_sized) = match self.facts.spellings.get(&id) {
            None => return (self.number(id, sentinel), sentinel.map(|_| within())),
            Some(Spelling::Pattern(pattern)) => (pattern.clone(), true),
            Some(Spelling::Letters {
                letters,
                first,
                is_sentence,
            }) => {
                let class = class(letters);
                let least = range.least.constant().map(|least| least.max(1.0));
                let most = range.most.constant().filter(|&most| most < 1e9);
                match (first, least.zip(most)) {
                    (Some(first), _) => (format!("{first}{class}*"), false),
                    _ if *is_sentence => (format!("{class}+( {class}+)*"), false),
                    (_, Some((_, 1.0))) => (class, true),
                    (_, Some((_, times))) if least == most => (format!("{class}{{{times}}}"), true),
                    (_, Some((least, most))) => (format!("{class}{{{least},{most}}}"), true),
                    _ => (format!("{class}+"), false),
                }
            }
        };
        pattern.extend(sentinel.map(|word| format!("|{}", escaped(word))));
        (self.regex(id, &pattern), (!is_sized).then(within))
    }

    fn number(&self, id: Id, sentinel: Option<&str>) -> String {
        let (range, variable) = (&self.facts.ranges[&id], self.names.variable(id));
        let closing = sentinel.and_then(|word| word.parse::<f64>().ok());
        let widened = |side: usize, end: &Expr| match closing {
            Some(value) if [value < range.extent[0], value > range.extent[1]][side] => {
                value.to_string()
            }
            Some(_) if end.constant().is_none() => range.extent[side].to_string(),
            _ => self.names.text(end),
        };
        let ends = format!("{},{}", widened(0, &range.least), widened(1, &range.most));
        let stated = self.facts.bound.decimals.get(&id).copied();
        let closing = sentinel.map(|word| word.split('.').nth(1).map_or(0, str::len));
        let decimals = stated
            .or(self.facts.reading.decimals(id))
            .into_iter()
            .flatten();
        match decimals.chain(closing).minmax().into_option() {
            None | Some((_, 0)) => format!("INT({ends},{variable})"),
            Some((fewest, most)) => format!("FLOATP({ends},{fewest},{most},{variable},FIXED)"),
        }
    }

    fn repeat(&mut self, id: Id, count: &Count, mut body: &[Item], is_of_lines: bool) {
        let (index, facts) = (self.names.index(id), self.facts);
        let arrays = self.names.arrays.iter().filter(|&(&field, &indices)| {
            facts.places[field].within.iter().nth_back(indices - 1) == Some(&id)
        });
        let stale = arrays.map(|(&field, _)| facts.name(field)).join(",");
        if facts.places.depth(id) > 0 && !stale.is_empty() {
            self.owed.push(format!("UNSET({stale})"));
        }
        let is_row = self.is_line_start && !is_of_lines;
        let mut separator = if is_row { ",SPACE" } else { "" };
        let is_last = facts.layout.items.last().and_then(Item::id) == Some(id)
            && !matches!(count, Count::Until(_));
        if let [rest @ .., before, Item::LineEnd] = body
            && before.ends_line()
            && is_last
            && !facts.ends_with_empty_line
        {
            (body, separator) = (&body[..=rest.len()], ",NEWLINE");
        }
        let items = |writer: &mut Self| writer.items(body);
        match count {
            Count::Of(count) => {
                let count = self.names.text(count);
                self.block(format!("REPI({index},{count}{separator})"), items);
            }
            Count::Until(words) => self.until(id, words, body, is_of_lines),
            _ => {
                let end = if is_of_lines {
                    "ISEOF"
                } else {
                    r#"MATCH("\n")"#
                };
                self.block(format!("WHILEI({index},!{end}{separator})"), items);
            }
        }
        self.is_line_start = is_of_lines;
        if !matches!(count, Count::Of(_)) {
            let seen = || facts.reading.iterations(id);
            let least = seen().min().unwrap_or(1).min(1);
            let most = seen().fold(OPEN_ITERATIONS, usize::max);
            self.owed.push(format!(
                "ASSERT({index} >= {least} && {index} <= {most})  # near the samples"
            ));
        }
        self.owe_rules(id, false);
        if is_of_lines {
            self.flush();
        }
    }

    fn may_start_with(&self, field: Id, letter: char) -> bool {
        let least = self.facts.ranges[&field].extent[0];
        match self.facts.spellings.get(&field) {
            Some(Spelling::Letters { letters, first, .. }) => {
                letters.contains(&letter) || first.is_some() && letter.is_ascii_alphanumeric()
            }
            Some(Spelling::Pattern(pattern)) => pattern.contains(letter),
            None if letter == '-' => least < 0.0,
            None => letter.is_ascii_digit() && (letter != '0' || least < 1.0),
        }
    }

    fn until(&mut self, id: Id, words: &[String], body: &[Item], is_of_lines: bool) {
        let index = self.names.index(id);
        let first = words[0].chars().next().unwrap_or_default();
        let head = Vec::from_iter(body.iter().map_while(Item::field).zip(words));
        let between = (!is_of_lines).then(|| "SPACE".to_owned());
        self.space();
        if head.len() < words.len() || !self.may_start_with(head[0].0, first) {
            self.is_line_start = true;
            let (first, sentinel) = (quoted(&first.to_string()), quoted(&words.join(" ")));
            self.block(format!("WHILEI({index},!MATCH({first}))"), |writer| {
                writer.items(body);
                writer.line.extend(between);
            });
            self.line.push(format!("STRING({sentinel})"));
        } else {
            // The first fields are read ahead, since only their values tell a test from the sentinel.
            let read = |&(field, word): &(Id, &String)| self.read(field, Some(word));
            let (reads, checks): (Vec<_>, Vec<_>) = head.iter().map(read).unzip();
            let differs = |&(field, word): &(Id, &String)| {
                let word = self.facts.literal(field, word);
                format!("{} != {word}", self.names.variable(field))
            };
            let goes_on = head.iter().map(differs).join(" || ");
            self.line.push(reads.join(" SPACE "));
            self.block(format!("WHILEI({index},{goes_on})"), |writer| {
                writer.owed.extend(checks.into_iter().flatten());
                head.iter().for_each(|&(id, _)| writer.owe_conditions(id));
                writer.flush();
                writer.items(&body[head.len()..]);
                writer.line.extend(between);
                writer.line.push(reads.join(" SPACE "));
            });
        }
        self.line.extend(is_of_lines.then(|| "NEWLINE".into()));
    }

    fn commands(&mut self, on: Id, arms: &[Arm]) {
        for arm in arms.iter().filter(|arm| !arm.items.is_empty()) {
            self.flush();
            let head = format!("IF({} == {})", self.names.variable(on), quoted(&arm.word));
            self.block(head, |writer| writer.items(&arm.items));
        }
        self.flush();
    }
}
