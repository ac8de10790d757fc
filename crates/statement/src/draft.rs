//! From one layout that fits to a finished format.

use std::collections::{BTreeMap, BTreeSet};

use banrye_choices::{Draw, Fill};
use banrye_format::Format;
use itertools::Itertools;

use crate::bind::Binding;
use crate::comments::{HEADING, NO_LIMITS, SEVERAL_ANSWERS, UNSURE};
use crate::expr::Id;
use crate::facts::Facts;
use crate::keep::{self, Bound};
use crate::layout::{Count, Item, Layout};
use crate::limits::Limits;
use crate::limits::term::{Head, Promise};
use crate::names::Names;
use crate::ranges::ranges;
use crate::reader::Reading;
use crate::rules::{Ground, Needs, Rule};
use crate::sample::Sample;
use crate::stated::diagram;
use crate::words::{self, Spelling};
use crate::{summary, write};

const ON_GUESSES: &str = "# Delete the line of any guess that the statement does not promise.\n";
const ON_DOUBTS: &str = "# Nobody is blamed on an input that an unsure line may bear on. Delete it once that is seen to.\n";

/// A format that accepts every sample.
pub struct Draft {
    /// Its source, in checktestdata.
    pub text: String,
    /// The same, parsed.
    pub format: Format,
    /// Its layout, in one line.
    pub layout: String,
    /// The limits and promises of the statement that it keeps.
    pub understood: Vec<String>,
    /// The fields that no limit bounds.
    pub near_samples: Vec<String>,
    /// The sentences that were not understood, or not in full.
    pub not_understood: Vec<String>,
    /// What else the user should hear of this draft.
    pub notes: Vec<String>,
    /// The source of a format for each of the statement's subtasks.
    pub subtasks: Vec<String>,
    /// How many single fields neither count nor bound anything.
    pub(crate) idle_fields: usize,
    pub(crate) shape: String,
}

impl Draft {
    /// Adds a reason why any of its inputs may be illegal.
    pub fn doubt(&mut self, reason: &str) {
        for text in self.subtasks.iter_mut().chain([&mut self.text]) {
            *text += &format!("{UNSURE}{reason}\n");
        }
    }
}

#[derive(Clone, Copy)]
pub struct Drafter<'a> {
    pub samples: &'a [Sample<'a>],
    pub limits: &'a Limits,
    /// The same with those of each subtask.
    pub subtasks: &'a [Limits],
    pub several_answers: Option<&'a str>,
    pub compared: &'a [String],
    pub ends_with_empty_line: bool,
}

/// Why a rule cannot be part of the format.
#[derive(PartialEq)]
enum Obstacle {
    BreaksASample,
    MakesNoCase,
}

/// A rule, with the index of the sentence that asks for it.
type Candidate = (Option<usize>, Rule);

impl Drafter<'_> {
    pub fn draft(&self, layout: &Layout) -> Option<Draft> {
        let (places, mut reading) = (&layout.places(), Reading::of(layout, self.samples)?);
        let is_word = |&field: &Id| words::is_word(layout, places, &reading, field);
        reading.words = places.fields().filter(is_word).collect();
        let binding = Binding::new(self.limits, layout, places, &reading);
        let (mut spellings, mut commands) = (BTreeMap::new(), Vec::new());
        for item in layout.all() {
            if let Item::Commands(on, arms) = item {
                let words = arms.iter().map(|arm| &*arm.word);
                commands.extend(words.clone());
                spellings.insert(*on, Spelling::Pattern(words::alternatives(words)));
                // A command is read as a word, even if it is a number.
                reading.words.push(*on);
            }
        }
        let bound = &keep::bound(self.limits, layout, places, &binding, &mut reading);
        let narrower = self
            .subtasks
            .iter()
            .map(|own| keep::bound(own, layout, places, &binding, &mut reading.clone()))
            .collect_vec();
        let of_commands = spellings.clone();
        let mut facts = Facts {
            layout,
            places,
            reading: &reading,
            limits: self.limits,
            bound,
            ranges: ranges(layout, places, &reading, bound),
            spellings,
            names: Names::new(layout, places, &binding.names(), &reading.words),
            is_credulous: false,
            ends_with_empty_line: self.ends_with_empty_line,
        };
        self.spell(&mut facts);
        let mut unkept = bound.unkept.clone();
        let (mut rules, format) = self.workable(&facts, &mut unkept)?;
        let not_understood = self.not_understood(&facts, &unkept, &rules);
        let understood = summary::of(&facts, &rules);
        let has_limits = self
            .limits
            .sentences
            .iter()
            .any(|sentence| sentence.is_binding || !sentence.claims.is_empty());
        let mut doubts = Vec::<String>::new();
        for &nth in &not_understood {
            let text = &self.limits.sentences[nth].text;
            // What a sample breaks was misread, and sizes together are named for what they measure.
            let fields = &bound.concerns[nth];
            let are_sizes =
                fields.len() > 1 && fields.iter().all(|field| places.counts.contains(field));
            let is_known = !are_sizes && !self.limits.sentences[nth].is_understood;
            match is_known
                .then(|| facts.as_in_a_sample(fields, text, nth))
                .flatten()
            {
                Some(pins) => rules.extend(pins),
                None => doubts.push(text.clone()),
            }
        }
        rules.extend(
            places
                .fields()
                .filter_map(|field| facts.within_samples(field, !has_limits)),
        );
        if has_limits {
            for field in places
                .fields()
                .filter(|&field| facts.may_have_a_syntax(field))
            {
                doubts.push(format!("how {} is made up is not known", facts.name(field)));
            }
            let guesses = facts.like_the_samples(&rules);
            rules.extend(guesses);
        }
        // The arrays that a doubt needs may change what another rule means.
        let reshapes = |rule: &Rule| rule.ground == Ground::Doubt && rule.needs != Needs::Nothing;
        if rules.iter().any(reshapes)
            && self
                .accepting(&facts, &rules.iter().collect_vec())
                .is_none()
        {
            doubts.extend(
                rules
                    .extract_if(.., |rule| reshapes(rule))
                    .map(|rule| rule.meaning),
            );
        }
        let is_open = |id: &Id| matches!(places[*id].count, Some(Count::ToEnd | Count::ToLineEnd));
        let description = &self.limits.description;
        if places.loops.iter().any(is_open)
            && !description.lines.is_empty()
            && !description.has_open_end
        {
            doubts.push(
                "no count was found for a list, and the statement does not say that it has none"
                    .into(),
            );
        }

        let summary = layout.summary(&|id| facts.name(id));
        let text = |facts: &Facts, rules: &[&Rule], doubts: &[String]| {
            let has = |ground| rules.iter().any(|rule| rule.ground == ground);
            let doubts = String::from_iter(doubts.iter().map(|doubt| format!("{UNSURE}{doubt}\n")));
            let parts = [
                Some(format!("{HEADING} {summary}\n")),
                (!has_limits).then(|| format!("{NO_LIMITS}\n")),
                has(Ground::Guess).then(|| ON_GUESSES.into()),
                (has(Ground::Doubt) || !doubts.is_empty()).then(|| ON_DOUBTS.to_owned() + &doubts),
                self.several_answers
                    .map(|sentence| format!("{SEVERAL_ANSWERS}{sentence}\n")),
                Some(write::format(facts, rules)),
            ];
            String::from_iter(parts.into_iter().flatten())
        };
        let of_subtask = |(limits, bound)| {
            let drafter = Drafter { limits, ..*self };
            let mut narrow = Facts {
                limits,
                bound,
                ranges: ranges(layout, places, &reading, bound),
                spellings: of_commands.clone(),
                names: facts.names.clone(),
                ..facts
            };
            drafter.spell(&mut narrow);
            let (own, unsure) = drafter.narrowing(&narrow, &rules);
            let facts = if own.is_some() { &narrow } else { &facts };
            text(
                facts,
                &rules.iter().chain(own.iter().flatten()).collect_vec(),
                &[&doubts[..], &unsure].concat(),
            )
        };
        let ends = facts.ranges.values().map(|range| range.most.variables());
        let used = ends.flatten().chain(places.counts.clone()).collect_vec();
        let is_idle = |field: &Id| places.depth(*field) == 0 && !used.contains(field);
        let is_near = |field: &Id| facts.ranges[field].is_near_samples;
        let mut notes = binding.breaches.clone();
        notes.extend(self.unseen_commands(&commands));
        for &field in facts.spellings.keys() {
            if !reading.has_only(field, |byte| byte.is_ascii()) {
                notes.push(format!("{} has letters outside ASCII, so it is only ever one of the samples' words; edit the draft to allow more", facts.name(field)));
            }
        }
        Some(Draft {
            text: text(&facts, &rules.iter().collect_vec(), &doubts),
            subtasks: self
                .subtasks
                .iter()
                .zip(&narrower)
                .map(of_subtask)
                .collect(),
            format,
            layout: summary.clone(),
            shape: layout.shape(),
            understood,
            near_samples: places
                .fields()
                .filter(is_near)
                .map(|field| facts.name(field))
                .collect(),
            not_understood: not_understood
                .iter()
                .map(|&nth| self.limits.sentences[nth].text.clone())
                .collect(),
            notes,
            idle_fields: places.fields().filter(is_idle).count(),
        })
    }

    /// The rules that a subtask adds to the problem's, and its sentences that are not kept. `None` if
    /// no input can be made with them.
    fn narrowing(&self, facts: &Facts, whole: &[Rule]) -> (Option<Vec<Rule>>, Vec<String>) {
        let (sentences, mut unkept) = (&self.limits.sentences, facts.bound.unkept.clone());
        let is_own = |nth: &usize| sentences[*nth].is_of_a_subtask;
        let candidates = self.candidates(facts, &mut unkept).into_iter();
        let is_new = |(nth, rule): &Candidate| {
            nth.as_ref()
                .map_or(rule.ground == Ground::Statement, is_own)
                && whole
                    .iter()
                    .all(|known| known.meaning != rule.meaning || known.ground == Ground::Doubt)
        };
        let own = candidates
            .filter(is_new)
            .map(|(_, rule)| rule)
            .collect_vec();
        let without_samples = Drafter {
            samples: &[],
            ..*self
        };
        let is_workable = without_samples
            .written(facts, &whole.iter().chain(&own).collect_vec())
            .is_ok();
        let unsure = match is_workable {
            true => self.not_understood(facts, &unkept, &own),
            false => (0..sentences.len()).collect(),
        };
        (
            is_workable.then_some(own),
            unsure
                .into_iter()
                .filter(is_own)
                .map(|nth| sentences[nth].text.clone())
                .collect(),
        )
    }

    /// Gives a spelling to each word that is no command.
    fn spell(&self, facts: &mut Facts) {
        let (places, reading) = (facts.places, facts.reading);
        let Bound {
            alphabets,
            vocabularies,
            ..
        } = facts.bound;
        let mut free = BTreeSet::from_iter(reading.words.iter().copied());
        free.retain(|word| !facts.spellings.contains_key(word));
        let is_only_word = free.len() == 1 && facts.spellings.is_empty();
        // A program may know letters that it only writes, and a statement would name the others.
        let is_described =
            !self.limits.description.lines.is_empty() || !self.limits.diagrams.is_empty();
        let compared = if is_only_word && !is_described {
            self.compared
        } else {
            &[]
        };
        for &field in &free {
            // What the samples show of S_1 they show of S_2.
            let name = |field: Id| facts.layout.fields[field].stated.name.as_ref();
            let is_alike = |&&other: &&Id| {
                other == field || name(field).is_some() && name(other) == name(field)
            };
            let texts = free
                .iter()
                .filter(is_alike)
                .flat_map(|&other| reading.texts(other))
                .collect_vec();
            let is_counted = facts.ranges[&field].most.constant().is_none();
            let is_on_line = |other: &Id| places[*other].line == places[field].line;
            let outer = places.loop_of(field).and_then(|id| facts.layout.item(id));
            let is_alone = places.fields().filter(is_on_line).count() == 1;
            let is_whole_line = is_alone && outer.is_none_or(Item::ends_line);
            let stated = alphabets.get(&field).map(String::from_iter);
            let spelling = match vocabularies.get(&field) {
                Some(words) => {
                    Spelling::Pattern(words::alternatives(words.iter().map(String::as_str)))
                }
                None => words::spelling(
                    &texts,
                    is_counted,
                    is_whole_line,
                    stated.as_deref(),
                    compared,
                ),
            };
            facts.spellings.insert(field, spelling);
        }
        for (field, range) in &mut facts.ranges {
            if matches!(facts.spellings.get(field), Some(Spelling::Pattern(_))) {
                (range.is_near_samples, range.shown) = (false, [None, None]);
            }
        }
    }

    /// What follows such a command is unknown, so the draft cannot have it.
    fn unseen_commands(&self, commands: &[&str]) -> Option<String> {
        let drawn = self.limits.diagrams.iter().skip(1).flatten().filter(|row| {
            row.cells[0]
                .as_ref()
                .is_some_and(|first| first.base().is_none())
        });
        let stated = drawn.chain(&self.limits.forms).filter_map(diagram::code);
        let known = self.compared.iter().cloned().chain(stated);
        let (seen, unseen): (BTreeSet<_>, _) = known.partition(|word| commands.contains(&&**word));
        let listed = unseen.iter().map(|word| format!("`{word}`")).join(", ");
        (!seen.is_empty() && !unseen.is_empty()).then(|| format!("the statement or the trusted program also knows {listed}, which no sample has as a command; to test one, add it to a sample"))
    }

    /// The format with these rules, if it accepts every sample.
    fn accepting(&self, facts: &Facts, rules: &[&Rule]) -> Option<Format> {
        let format = Format::parse(&write::format(facts, rules)).ok()?;
        let is_legal = |text: String| format.validate(text.as_bytes()).is_ok();
        let accepts = self
            .samples
            .iter()
            .all(|sample| sample.spellings().any(is_legal));
        accepts.then_some(format)
    }

    fn written(&self, facts: &Facts, rules: &[&Rule]) -> Result<Format, Obstacle> {
        let format = self
            .accepting(facts, rules)
            .ok_or(Obstacle::BreaksASample)?;
        let case = format.generate(&mut Draw::seeded("draft", 0, 0), 30, Fill::Any);
        case.map(|_| format).or(Err(Obstacle::MakesNoCase))
    }

    fn candidates(&self, facts: &Facts, unkept: &mut BTreeSet<usize>) -> Vec<Candidate> {
        let mut candidates = Vec::<Candidate>::new();
        for (nth, (sentence, demand)) in facts.bound.demands.iter().enumerate() {
            match facts.rule(demand, nth) {
                Some(rule)
                    if !self.limits.sentences[*sentence].is_binding
                        && candidates
                            .iter()
                            .any(|known| known.1.meaning == rule.meaning) => {}
                Some(rule) => candidates.push((Some(*sentence), rule.on(Ground::Statement))),
                None => drop(unkept.insert(*sentence)),
            }
        }
        for guess in facts.guesses() {
            let is_stated = guess
                .promises
                .iter()
                .any(|&promise| self.limits.promises(promise) == Some(true));
            match candidates
                .iter_mut()
                .find(|known| known.1.meaning == guess.meaning)
            {
                Some(known) => known.1.promises.extend(guess.promises),
                None if is_stated => candidates.push((None, guess.on(Ground::Statement))),
                None => candidates.push((None, guess)),
            }
        }
        candidates
    }

    /// The rules with which the format still accepts the samples and has inputs, and that format.
    /// What is stated but cannot be generated is left for a counterexample to be held to.
    fn workable(&self, facts: &Facts, unkept: &mut BTreeSet<usize>) -> Option<(Vec<Rule>, Format)> {
        let candidates = self.candidates(facts, unkept);
        if let Ok(format) = self.written(
            facts,
            &candidates
                .iter()
                .map(|candidate| &candidate.1)
                .collect_vec(),
        ) {
            return Some((
                candidates
                    .into_iter()
                    .map(|candidate| candidate.1)
                    .collect(),
                format,
            ));
        }
        // With no rules there is nothing else to try.
        candidates.first()?;
        let (mut kept, mut format) = (Vec::new(), self.written(facts, &[]).ok()?);
        for (sentence, rule) in candidates {
            let own = sentence
                .map(|nth| &self.limits.sentences[nth])
                .filter(|own| own.is_binding);
            match (
                self.written(facts, &kept.iter().chain([&rule]).collect_vec()),
                own,
            ) {
                (Ok(stricter), _) => {
                    format = stricter;
                    kept.push(rule);
                }
                (Err(Obstacle::MakesNoCase), Some(own)) => kept.push(Rule {
                    meaning: own.text.clone(),
                    ..rule.on(Ground::Doubt)
                }),
                _ => unkept.extend(sentence),
            }
        }
        Some((kept, format))
    }

    fn not_understood(
        &self,
        facts: &Facts,
        unkept: &BTreeSet<usize>,
        rules: &[Rule],
    ) -> Vec<usize> {
        let is_kept = |head: &Head| match head {
            Head::Promise(Promise::NoLeadingZero)
                if !facts
                    .places
                    .fields()
                    .any(|field| facts.may_start_with_zero(field)) =>
            {
                true
            }
            Head::Promise(promise) => rules.iter().any(|rule| rule.promises.contains(promise)),
            _ => true,
        };
        let is_in_doubt = |nth: &usize| {
            let sentence = &self.limits.sentences[*nth];
            let are_kept = !unkept.contains(nth)
                && sentence
                    .claims
                    .iter()
                    .flat_map(|claim| claim.all())
                    .all(|term| is_kept(&term.head));
            sentence.is_binding && !(sentence.is_understood && are_kept)
        };
        (0..self.limits.sentences.len())
            .filter(is_in_doubt)
            .collect()
    }
}
