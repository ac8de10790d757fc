//! Gets to know a validator, from its samples and from small drafts. The same validator and samples
//! always give the same knowledge.

use std::collections::BTreeSet;

use banrye_choices::style::Style;

use crate::draft::{Plan, spelled};
use crate::laws::Role;
use crate::library::{Ending, Kind};
use crate::literals::Literals;
use crate::machine::Machine;
use crate::outline::Outline;
use crate::pattern::Pattern;
use crate::protocol::Settings;
use crate::search::{Knowledge, Search};
use crate::trace::{Read, Site, Trace, Value};
use banrye_choices::Fill;

/// The work for each step of the study, about a tenth of a second.
const STEP_WORK: u64 = 20_000_000;
/// The work after which a validator with no sample counts as unsatisfiable.
const FIRST_CASE_WORK: u64 = 500_000_000;
const MOST_KEPT: usize = 60;
const MOST_POOLED: usize = 200;
/// A site that makes the validator take so much more memory is a size.
const HEAVY_HEAP: usize = 1 << 16;

pub struct Study<'a> {
    machine: &'a mut Machine,
    knowledge: Knowledge,
    /// Drafts that ran to their end, legal or not.
    complete: Vec<Trace>,
    seeds: std::ops::RangeFrom<u64>,
}

/// The error is the line in the way, and its complaint.
pub fn study(machine: &mut Machine, settings: &Settings) -> Result<Knowledge, (usize, String)> {
    // Sites are numbered as they are met, and that must not depend on earlier requests.
    machine.sites = Default::default();
    let knowledge = Knowledge {
        literals: Literals::of(&settings.source),
        ..Knowledge::default()
    };
    let mut study = Study {
        machine,
        knowledge,
        complete: Vec::new(),
        seeds: 1..,
    };
    for sample in &settings.samples {
        let (trace, _) = study.machine.read(sample.as_bytes());
        study.keep(trace);
    }
    study.find_filled_lines();
    study.first_cases()?;
    study.find_sentinels();
    study.induce();
    study.find_roles();
    study.find_alphabets();
    study.find_wide_characters();
    study.practise();
    study.induce();
    study.find_roles();
    Ok(study.knowledge)
}

impl Study<'_> {
    fn search(&mut self, work: u64) -> Search<'_> {
        Search::new(
            self.machine,
            &self.knowledge,
            self.seeds.next().unwrap_or(0),
            work,
        )
    }

    /// Runs a search, and keeps what it has learnt about repairs.
    fn learning<T>(&mut self, work: u64, run: impl FnOnce(&mut Search) -> T) -> T {
        let mut search = self.search(work);
        let result = run(&mut search);
        for (key, (gain, tries)) in search.experience {
            let entry = self.knowledge.experience.entry(key).or_default();
            *entry = (entry.0 + gain, entry.1 + tries);
        }
        result
    }

    fn keep(&mut self, trace: Trace) {
        let legal = &mut self.knowledge.legal;
        if !trace.is_legal()
            || legal.len() >= MOST_KEPT
            || legal.iter().any(|known| known.text == trace.text)
        {
            return;
        }
        for read in trace.reads.iter().take(2000) {
            let pool = &mut self.knowledge.laws.of_mut(read.site).pool;
            if pool.len() < MOST_POOLED
                && read.value.text().len() < 1000
                && !pool.contains(&read.value)
            {
                pool.push(read.value.clone());
            }
        }
        legal.push(trace);
    }

    /// A validator that takes any line seldom thinks of an empty one, which the statement rules out.
    fn find_filled_lines(&mut self) {
        let takes_any_line = |read: &&Read| {
            let is_any =
                |pattern: &Pattern| pattern.alphabet.len() > 90 && pattern.longest > 1 << 23;
            read.kind == Kind::Line && read.pattern.as_deref().is_some_and(is_any)
        };
        let reads = self.knowledge.legal.iter().flat_map(|sample| &sample.reads);
        let (empty, filled): (Vec<&Read>, _) = reads
            .filter(takes_any_line)
            .partition(|read| read.value.text().is_empty());
        for (reads, is_filled) in [(filled, true), (empty, false)] {
            for read in reads {
                self.machine.sites.all[read.site].is_filled = is_filled;
            }
        }
    }

    fn first_cases(&mut self) -> Result<(), (usize, String)> {
        let (started, mut obstacle, mut most) = (self.machine.work, None, 400);
        for attempt in 0..3000 {
            let (spent, found) = (self.machine.work - started, self.knowledge.legal.len());
            if found >= 24
                || found > 0 && (spent > 2 * STEP_WORK || attempt > 150)
                || spent > FIRST_CASE_WORK
            {
                break;
            }
            let (misses, complete, legal, nearest) = self.learning(STEP_WORK / 8, |search| {
                let mut plan = Plan {
                    cap: search.draw.pick(&[1.0, 2.0, 3.0, 4.0, 5.0, 7.0]),
                    ..search.plan(Fill::Any)
                };
                let mut draft = search.draft(&plan, most);
                if draft.is_oversize || attempt % 4 == 3 {
                    let words = search
                        .knowledge
                        .literals
                        .words
                        .iter()
                        .cloned()
                        .map(Value::Text);
                    let fillers: Vec<Value> = [0, 0, -1, i64::MIN, i64::MAX]
                        .map(Value::Int)
                        .into_iter()
                        .chain(words.filter(|_| attempt % 2 == 1))
                        .collect();
                    plan.filler = Some((
                        search.draw.int(1, 12),
                        fillers[search.draw.int(0, fillers.len() - 1)].clone(),
                    ));
                    draft = search.draft(&plan, most);
                }
                let complete = (draft.ending == Ending::Accepted && plan.filler.is_none())
                    .then(|| search.replay(&draft.reads, &plan, most));
                (
                    std::mem::take(&mut draft.misses),
                    complete,
                    search.mended(draft, &plan, most),
                    search.obstacle.take(),
                )
            });
            obstacle = obstacle.max(nearest);
            for (site, pattern) in misses {
                let known = &mut self.knowledge.laws.of_mut(site).patterns;
                if known.len() < MOST_KEPT && !known.contains(&pattern) {
                    known.push(pattern);
                }
            }
            self.complete
                .extend(complete.filter(|_| self.complete.len() < MOST_KEPT));
            legal.into_iter().for_each(|legal| self.keep(legal));
            if attempt % 8 == 7 && self.complete.is_empty() && self.knowledge.legal.len() < 4 {
                most = (most * 6).min(1_200_000);
            }
            if attempt == 20 {
                self.induce();
            }
        }
        let sizes = self.knowledge.legal.iter().map(|trace| trace.size);
        self.knowledge.least_size = sizes.min().ok_or_else(|| {
            obstacle.map_or(
                (1, "it accepts no text that it writes".into()),
                |(_, complaint)| complaint,
            )
        })?;
        Ok(())
    }

    fn induce(&mut self) {
        let Knowledge { laws, legal, .. } = &mut self.knowledge;
        laws.induce(legal.iter().chain(&self.complete));
    }

    /// A legal input with some values changed. What is new in it is as plain as can be.
    fn probe(&mut self, nth: usize, change: impl FnOnce(&mut [Read])) -> Trace {
        let mut reads = self.knowledge.legal[nth].reads.clone();
        change(&mut reads);
        let most = 3 * self.knowledge.legal[nth].size + 500;
        self.search(0).replay(&reads, &Plan::SIMPLEST, most)
    }

    /// The last row of a loop ends it, if the loop also ends when that row comes first.
    fn find_sentinels(&mut self) {
        for nth in 0..self.knowledge.legal.len() {
            let reads = self.knowledge.legal[nth].reads.clone();
            for own in Outline::of(&reads).loops.iter().take(8) {
                let last = &reads[own.iteration(own.count() - 1)];
                let row: Vec<&Read> = last
                    .iter()
                    .filter(|read| read.row == last[last.len() - 1].row)
                    .collect();
                let leader = row[0].site;
                let is_known = |site| self.knowledge.laws.of(site).sentinel.is_some();
                if row
                    .iter()
                    .any(|read| read.is_question() || is_known(read.site))
                    || reads[own.bounds[0]].is_question()
                {
                    continue;
                }
                let count =
                    |reads: &[Read]| reads.iter().filter(|read| read.site == leader).count();
                let early = self.probe(nth, |reads| {
                    for ending in &row {
                        reads[own.reads()]
                            .iter_mut()
                            .find(|read| read.site == ending.site)
                            .into_iter()
                            .for_each(|read| read.value = ending.value.clone());
                    }
                });
                if early.ending == Ending::Accepted && count(&early.reads) < count(&reads) {
                    row.iter().for_each(|read| {
                        self.knowledge.laws.of_mut(read.site).sentinel = Some(read.value.clone())
                    });
                    self.knowledge.laws.of_mut(leader).leads_sentinel = true;
                }
            }
        }
    }

    /// Each site, with the first few legal inputs that read it and its first read there.
    fn occurrences(&self, most: usize) -> Vec<(Site, Vec<(usize, usize)>)> {
        let first = |site| {
            self.knowledge
                .legal
                .iter()
                .enumerate()
                .filter_map(move |(nth, trace)| Some((nth, trace.of_site(site).next()?)))
        };
        let all = (0..self.machine.sites.all.len().min(400))
            .map(|site| (site, first(site).take(most).collect::<Vec<_>>()));
        all.filter(|(_, places)| !places.is_empty()).collect()
    }

    fn find_roles(&mut self) {
        let (occurrences, mut sizes) = (self.occurrences(4), Vec::new());
        let laws = |site| self.knowledge.laws.of(site);
        let sizing: BTreeSet<Site> = occurrences
            .iter()
            .flat_map(|&(site, _)| [laws(site).count, laws(site).length])
            .flatten()
            .flat_map(|formula| formula.sites())
            .collect();
        let limiting: BTreeSet<Site> = occurrences
            .iter()
            .filter_map(|&(site, _)| laws(site).limit)
            .flat_map(|formula| formula.sites())
            .collect();
        for (site, places) in occurrences {
            let read = self.knowledge.legal[places[0].0].reads[places[0].1].clone();
            if read.is_number() && self.knowledge.laws.of(site).role == Role::Unknown
                || sizing.contains(&site)
            {
                self.knowledge.laws.of_mut(site).role = match () {
                    () if sizing.contains(&site)
                        || read.kind == Kind::Integer
                            && places.iter().any(|&(nth, at)| self.costs_more(nth, at)) =>
                    {
                        Role::Size
                    }
                    () if limiting.contains(&site) => Role::Scale,
                    () => Role::Value,
                };
            }
            let laws = self.knowledge.laws.of(site);
            let is_long = read.pattern.is_some()
                && read.hi > read.lo + 12
                && laws.length.is_none()
                && !laws.keeps_to_pool;
            if laws.role == Role::Size || laws.leads_sentinel || read.is_question() || is_long {
                sizes.push(self.machine.sites.all[site].place);
            }
        }
        self.knowledge.sizes = sizes;
    }

    /// Whether a large value here makes the input much longer, or the validator much hungrier.
    fn costs_more(&mut self, nth: usize, at: usize) -> bool {
        let Trace {
            size,
            heap,
            ref reads,
            ..
        } = self.knowledge.legal[nth];
        let (old, hi, is_sentinel) = (
            reads[at].value.measure(),
            reads[at].hi,
            self.knowledge.laws.of(reads[at].site).sentinel.as_ref() == Some(&reads[at].value),
        );
        let values = [old.saturating_add(9).min(hi), hi.min(100_000)];
        let [some, much] =
            values.map(|value| self.probe(nth, |reads| reads[at].value = Value::Int(value)));
        let grows =
            much.size > some.size + 8 || much.is_oversize || !is_sentinel && some.size > size + 8;
        grows || much.heap > heap + HEAVY_HEAP
    }

    /// Finds which characters or words pass where a pattern allows more.
    fn find_alphabets(&mut self) {
        let deadline = self.machine.work + 3 * STEP_WORK;
        for (site, places) in self.occurrences(3) {
            let read = self.knowledge.legal[places[0].0].reads[places[0].1].clone();
            let Some(pattern) = read.pattern.filter(|_| self.machine.work < deadline) else {
                continue;
            };
            let mut draw = banrye_choices::Draw::seeded("alphabet", 0, 0);
            let mut passes = |this: &mut Self,
                              tries: usize,
                              change: &mut dyn FnMut(
                &mut banrye_choices::Draw,
                &[u8],
            ) -> Vec<u8>| {
                let mut places = places.iter().cycle().take(tries).map(|&(nth, at)| {
                    this.probe(nth, |reads| {
                        reads[at].value = change(&mut draw, reads[at].value.text()).into()
                    })
                });
                places.any(|trace| trace.is_legal())
            };
            let mut alphabet: BTreeSet<u8> = self
                .knowledge
                .laws
                .of(site)
                .pool
                .iter()
                .flat_map(|value| value.text().to_vec())
                .collect();
            for &byte in &pattern.alphabet {
                let mut with_byte = |draw: &mut banrye_choices::Draw, text: &[u8]| {
                    let at = draw.int(0, text.len().saturating_sub(1));
                    [&text[..at], &[byte], text.get(at + 1..).unwrap_or_default()].concat()
                };
                if !alphabet.contains(&byte)
                    && self.machine.work < deadline
                    && passes(self, 4, &mut with_byte)
                {
                    alphabet.insert(byte);
                }
            }
            let alphabet: Vec<u8> = alphabet.into_iter().collect();
            let pool = self.knowledge.laws.of(site).pool.clone();
            let mut anew = |draw: &mut banrye_choices::Draw, text: &[u8]| {
                let mut fresh = (0..8)
                    .map(|_| spelled(Style::UNIFORM, draw, &pattern, text.len(), Some(&alphabet)));
                fresh
                    .find(|fresh| !pool.iter().any(|known| known.text() == fresh))
                    .unwrap_or_default()
            };
            let is_free = pattern.is_words() || passes(self, 30, &mut anew);
            let words = self
                .knowledge
                .literals
                .words
                .clone()
                .into_iter()
                .filter(|word| !is_free && pattern.matches(word));
            let words: Vec<Value> = words
                .filter(|word| passes(self, 3, &mut |_, _| word.to_vec()))
                .map(Value::Text)
                .collect();
            let laws = self.knowledge.laws.of_mut(site);
            laws.pool
                .extend(words.iter().filter(|word| !pool.contains(word)).cloned());
            // Words that the source names are a vocabulary. Other failures are left to the repairs.
            laws.keeps_to_pool = !words.is_empty()
                && laws.length.is_none()
                && (alphabet.len() < pattern.alphabet.len() || pattern.longest > 1)
                && 2 * words.len() >= laws.pool.len();
            laws.alphabet = (!alphabet.is_empty() && alphabet.len() < pattern.alphabet.len())
                .then(|| alphabet.into());
        }
    }

    /// A pattern such as `[^]*` names no character outside ASCII, but legal inputs may show some.
    fn find_wide_characters(&mut self) {
        for (site, places) in self.occurrences(1) {
            let read = &self.knowledge.legal[places[0].0].reads[places[0].1];
            let Some(own) = read.pattern.clone().filter(|own| own.alphabet.is_ascii()) else {
                continue;
            };
            let laws = self.knowledge.laws.of_mut(site);
            let texts = laws.pool.iter().map(|value| str::from_utf8(value.text()));
            let seen = texts.flatten().flat_map(str::chars);
            let seen = BTreeSet::from_iter(seen.filter(|character| !character.is_ascii()));
            if !seen.is_empty() {
                let narrow = laws.alphabet.as_deref().unwrap_or(&own.alphabet).iter();
                let narrow = narrow.filter(|byte| byte.is_ascii());
                let class: String = narrow
                    .flat_map(|&byte| ['\\', byte.into()])
                    .chain(seen.into_iter().take(MOST_POOLED))
                    .collect();
                let pattern = Pattern::parse(format!("[{class}]+").as_bytes(), b"");
                laws.patterns.extend(pattern.map(Into::into));
            }
        }
    }

    /// Tries the repairs at sizes where luck no longer helps.
    fn practise(&mut self) {
        self.knowledge
            .experience
            .values_mut()
            .for_each(|entry| *entry = (entry.0 / 8.0, entry.1 / 8.0));
        let (deadline, mut successes) = (self.machine.work + 4 * STEP_WORK, 0);
        for round in 0..24 {
            let budget = self
                .knowledge
                .least_size
                .max([40, 150, 150, 500][round % 4]);
            let fill = [Fill::Full, Fill::Any, Fill::Full][round % 3];
            let found = self.learning(STEP_WORK / 3, |search| {
                let mut plan = search.plan(fill);
                let draft = search.fitted(&mut plan, budget);
                search.mended(draft, &plan, 2 * budget + 50)
            });
            successes += usize::from(found.is_some());
            found.into_iter().for_each(|legal| self.keep(legal));
            if self.machine.work > deadline {
                break;
            }
        }
        self.knowledge.is_hard = successes == 0;
    }
}
