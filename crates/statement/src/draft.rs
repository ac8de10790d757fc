//! From one layout that fits to a finished format.

use std::collections::{BTreeMap, BTreeSet};

use banrye_choices::{Draw, Fill};
use banrye_format::Format;
use itertools::Itertools;

use crate::bind::{Bound, bind};
use crate::expr::Id;
use crate::facts::Facts;
use crate::guesses::Guess;
use crate::layout::{Item, Layout};
use crate::limits::{Limits, Promise};
use crate::names::Names;
use crate::ranges::ranges;
use crate::reader::Reading;
use crate::sample::Sample;
use crate::words::{self, Spelling};
use crate::write;

/// How a draft begins. A format that still begins so is not taken at its word.
const HEADING: &str = "# A draft of the layout";
const ADVICE: &str = "# Delete the line of any guess that the statement does not promise.\n";

/// The guesses that are left in a format, if it is a draft.
pub fn guesses_in(format: &str) -> Option<Vec<String>> {
    let is_code = |line: &&str| !line.trim_start().starts_with('#');
    let lines = format.lines().filter(is_code);
    let guesses = lines.filter_map(|line| Some(line.split_once(write::GUESS)?.1.trim().to_owned()));
    format.starts_with(HEADING).then(|| guesses.collect())
}

/// A format that accepts every sample.
pub struct Draft {
    /// Its source, in checktestdata.
    pub text: String,
    /// The same, parsed.
    pub format: Format,
    /// Its layout, in one line.
    pub layout: String,
    /// The fields that no limit bounds.
    pub near_samples: Vec<String>,
    /// The lines of the limits that were not understood, or not in full.
    pub not_understood: Vec<String>,
    /// What else the user should hear of this draft.
    pub notes: Vec<String>,
    /// How many single fields neither count nor bound anything.
    pub(crate) idle_fields: usize,
}

pub struct Drafter<'a> {
    pub samples: &'a [Sample<'a>],
    pub limits: &'a Limits,
    pub compared: &'a [String],
    pub ends_with_empty_line: bool,
}

impl Drafter<'_> {
    pub fn draft(&self, layout: &Layout) -> Option<Draft> {
        let (places, mut reading) = (&layout.places(), Reading::of(layout, self.samples)?);
        let is_word = |&field: &Id| words::is_word(layout, places, &reading, field);
        reading.words = places.fields().filter(is_word).collect();
        let mut bound = bind(self.limits, layout, places, &mut reading);
        let (mut spellings, mut commands) = (BTreeMap::new(), Vec::new());
        for item in layout.all() {
            if let Item::Commands(on, arms) = item {
                let words = arms.iter().map(|arm| &*arm.word);
                commands.extend(words.clone());
                spellings.insert(*on, Spelling::Pattern(words::alternatives(words)));
                // A command is read as a word, even if it is a number.
                bound.comparisons.remove(on);
                reading.words.push(*on);
            }
        }
        let mut facts = Facts {
            layout,
            places,
            reading: &reading,
            limits: self.limits,
            ranges: ranges(layout, places, &reading, &bound),
            spellings,
            totals: &bound.totals.clone(),
            names: Names::new(layout, places, &bound.names, &reading.words),
            ends_with_empty_line: self.ends_with_empty_line,
        };
        self.spell(&mut facts, &mut bound);
        let is_near = |field: &Id| facts.ranges[field].is_near_samples;
        let near_samples = places.fields().filter(is_near);
        let near_samples = near_samples.map(|field| facts.name(field)).collect_vec();
        let summary = layout.summary(&|id| facts.name(id));
        let mut heading = format!("{HEADING} {summary}\n");
        if !near_samples.is_empty() {
            let listed = near_samples.join(", ");
            heading += &format!(
                "# No limit is known for {listed}, so the range is taken from the samples.\n"
            );
        }
        let guesses = facts.guesses();
        let (kept, (text, format)) = self.workable(&heading, &facts, &guesses)?;
        let ends = facts.ranges.values().map(|range| range.most.variables());
        let used = ends.flatten().chain(places.counts.clone()).collect_vec();
        let is_idle = |field: &Id| places.depth(*field) == 0 && !used.contains(field);
        let mut notes = bound.breaches.clone();
        notes.extend(self.unseen_commands(&commands));
        for &field in facts.spellings.keys() {
            if !reading.has_only(field, |byte| byte.is_ascii()) {
                notes.push(format!("{} has letters outside ASCII, so it is only ever one of the samples' words; edit the draft to allow more", facts.name(field)));
            }
        }
        Some(Draft {
            text,
            format,
            layout: summary,
            near_samples,
            not_understood: self.not_understood(&bound, &kept),
            notes,
            idle_fields: places.fields().filter(is_idle).count(),
        })
    }

    /// Gives a spelling to each word that is no command.
    fn spell(&self, facts: &mut Facts, bound: &mut Bound) {
        let (places, reading) = (facts.places, facts.reading);
        let mut free = BTreeSet::from_iter(reading.words.iter().copied());
        free.retain(|word| !facts.spellings.contains_key(word));
        let is_only_word = free.len() == 1 && facts.spellings.is_empty();
        let compared = if is_only_word { self.compared } else { &[] };
        for &field in &free {
            let texts = reading.texts(field).collect_vec();
            let name = bound.names.get(&field).map_or("?", String::as_str);
            let stated =
                words::stated_alphabet(&texts, (free.len() > 1).then_some(name), self.limits);
            let alphabets = self.limits.alphabets.iter();
            let used = alphabets.filter(|alphabet| Some(&*alphabet.letters) == stated);
            bound.used_lines.extend(used.map(|alphabet| alphabet.line));
            let is_counted = facts.ranges[&field].most.constant().is_none();
            let is_on_line = |other: &Id| places[*other].line == places[field].line;
            let outer = places.loop_of(field).and_then(|id| facts.layout.item(id));
            let is_alone = places.fields().filter(is_on_line).count() == 1;
            let is_whole_line = is_alone && outer.is_none_or(Item::ends_line);
            let spelling = words::spelling(&texts, is_counted, is_whole_line, stated, compared);
            facts.spellings.insert(field, spelling);
        }
        for (field, range) in &mut facts.ranges {
            range.is_near_samples &=
                !matches!(facts.spellings.get(field), Some(Spelling::Pattern(_)));
        }
    }

    /// What follows such a command is unknown, so the draft cannot have it.
    fn unseen_commands(&self, commands: &[&str]) -> Option<String> {
        let compared = self.compared.iter().map(String::as_str);
        let (seen, unseen): (BTreeSet<_>, _) = compared.partition(|word| commands.contains(word));
        let listed = unseen.iter().map(|word| format!("`{word}`")).join(", ");
        (!seen.is_empty() && !unseen.is_empty()).then(|| format!("the trusted program also knows {listed}, which no sample has as a command; to test one, add it to a sample"))
    }

    /// The guesses with which the format still accepts the samples and has inputs, and that format.
    fn workable<'g>(
        &self,
        heading: &str,
        facts: &Facts,
        guesses: &'g [Guess],
    ) -> Option<(Vec<&'g Guess>, (String, Format))> {
        let written = |guesses: &[&Guess]| {
            let advice = if guesses.is_empty() { "" } else { ADVICE };
            let text = [heading, advice, &write::format(facts, guesses)].concat();
            let format = Format::parse(&text).ok()?;
            let is_legal = |text: String| format.validate(text.as_bytes()).is_ok();
            for sample in self.samples {
                sample.spellings().any(is_legal).then_some(())?;
            }
            let case = format.generate(&mut Draw::seeded("draft", 0, 0), 30, Fill::Any);
            case.is_ok().then_some((text, format))
        };
        let mut kept = Vec::from_iter(guesses);
        if let Some(format) = written(&kept) {
            return Some((kept, format));
        }
        // With no guesses there is nothing else to try.
        guesses.first()?;
        kept.clear();
        let mut format = written(&kept)?;
        for guess in guesses {
            kept.push(guess);
            match written(&kept) {
                Some(stricter) => format = stricter,
                None => _ = kept.pop(),
            }
        }
        Some((kept, format))
    }

    fn not_understood(&self, bound: &Bound, kept: &[&Guess]) -> Vec<String> {
        let limits = self.limits;
        let mut kept = kept.iter().filter_map(|guess| guess.promise).collect_vec();
        if kept.contains(&Promise::Tree) {
            kept.extend([Promise::Connected, Promise::Simple]);
        }
        let is_understood = |line: &usize| {
            let promises = || limits.promises.iter().filter(|(at, ..)| at == line);
            let has_effect = bound.used_lines.contains(line)
                || limits.idle.contains(line)
                || promises().next().is_some();
            has_effect
                && promises().all(|(_, promise, is_made)| !is_made || kept.contains(promise))
                && !bound.dropped_lines.contains(line)
                && !limits.garbled.contains(line)
        };
        let lines = (0..limits.lines.len()).filter(|line| !is_understood(line));
        lines.map(|line| limits.lines[line].clone()).collect()
    }
}
