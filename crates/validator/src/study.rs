//! Gets to know a validator, from its samples and from small proposals. The same validator and
//! samples always give the same knowledge.

use std::collections::BTreeSet;

use banrye_choices::pattern::Pattern;
use banrye_choices::style::Style;
use banrye_choices::{Draw, Fill, Value};

use crate::laws::{Formula, Role};
use crate::library::{Ending, Kind};
use crate::literals::Literals;
use crate::machine::Machine;
use crate::outline::Outline;
use crate::proposal::{Plan, spelled};
use crate::protocol::Settings;
use crate::search::{Knowledge, Search};
use crate::testlib;
use crate::trace::{LONGEST_TEXT, Read, Trace};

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
    /// Proposals that ran to their end, legal or not.
    complete: Vec<Trace>,
    seeds: std::ops::RangeFrom<u64>,
}

/// The error is the line in the way, and its complaint.
pub fn study(machine: &mut Machine, settings: &Settings) -> Result<Knowledge, (usize, String)> {
    // Sites are numbered as they are met, and that must not depend on earlier requests.
    machine.sites = Default::default();
    let mut study = Study {
        machine,
        knowledge: Knowledge::default(),
        complete: Vec::new(),
        seeds: 1..,
    };
    study.knowledge.literals = Literals::of(&settings.source);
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
        let seed = self.seeds.next().unwrap_or(0);
        Search::new(self.machine, &self.knowledge, seed, work)
    }

    /// Runs a search, and keeps what it has learnt about mends.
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
        let is_known = legal.iter().any(|known| known.text == trace.text);
        if !trace.is_legal() || legal.len() >= MOST_KEPT || is_known {
            return;
        }
        for read in trace.reads.iter().take(2000) {
            let pool = &mut self.knowledge.laws.of_mut(read.site).pool;
            let is_short = read.value.text().len() < 1000;
            if pool.len() < MOST_POOLED && is_short && !pool.contains(&read.value) {
                pool.push(read.value.clone());
            }
        }
        legal.push(trace);
    }

    /// A validator that takes any line seldom thinks of an empty one, which the statement rules out.
    fn find_filled_lines(&mut self) {
        let takes_any_line = |read: &&Read| {
            let is_any = |pattern: &Pattern| pattern.alphabet.len() > 90 && read.hi > LONGEST_TEXT;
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
            let has_enough = found >= 24 || found > 0 && (spent > 2 * STEP_WORK || attempt > 150);
            if has_enough || spent > FIRST_CASE_WORK {
                break;
            }
            let (misses, complete, legal, nearest) = self.learning(STEP_WORK / 8, |search| {
                let mut plan = search.plan(Fill::Any);
                plan.cap = search.draw.pick(&[1.0, 2.0, 3.0, 4.0, 5.0, 7.0]);
                let mut proposal = search.propose(&plan, most);
                if proposal.is_oversize || attempt % 4 == 3 {
                    let mut fillers = Vec::from([0, 0, -1, i64::MIN, i64::MAX].map(Value::from));
                    if attempt % 2 == 1 {
                        fillers.extend_from_slice(&search.knowledge.literals.words);
                    }
                    let filler = search.draw.choose(&fillers).cloned();
                    plan.filler = Some(search.draw.int(1, 12)).zip(filler);
                    proposal = search.propose(&plan, most);
                }
                let complete = (proposal.ending == Ending::Accepted && plan.filler.is_none())
                    .then(|| search.replay(&proposal.reads, &plan, most));
                let misses = std::mem::take(&mut proposal.misses);
                let legal = search.mended(proposal, &plan, most);
                (misses, complete, legal, search.obstacle.take())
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
        let silence = (1, "it accepts no text that it writes".into());
        let complaint = obstacle.map_or(silence, |(_, complaint)| complaint);
        self.knowledge.least_size = sizes.min().ok_or(complaint)?;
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
                let row = &last[last.partition_point(|read| read.row < last[last.len() - 1].row)..];
                let (leader, laws) = (row[0].site, &self.knowledge.laws);
                let is_taken = |it: &Read| it.is_question() || laws.of(it.site).sentinel.is_some();
                if row.iter().any(is_taken) || reads[own.bounds[0]].is_question() {
                    continue;
                }
                let count = |reads: &[Read]| reads.iter().filter(|it| it.site == leader).count();
                let early = self.probe(nth, |reads| {
                    for ending in row {
                        let mut reads = reads[own.reads()].iter_mut();
                        if let Some(first) = reads.find(|read| read.site == ending.site) {
                            first.value = ending.value.clone();
                        }
                    }
                });
                if early.ending == Ending::Accepted && count(&early.reads) < count(&reads) {
                    for read in row {
                        self.knowledge.laws.of_mut(read.site).sentinel = Some(read.value.clone());
                    }
                    self.knowledge.laws.of_mut(leader).leads_sentinel = true;
                }
            }
        }
    }

    /// The first read of each site, with its first place in the first few legal inputs that have it.
    fn occurrences(&self, most: usize) -> Vec<(Read, Vec<(usize, usize)>)> {
        let legal = &self.knowledge.legal;
        let all = (0..self.machine.sites.all.len().min(400)).filter_map(|site| {
            let place = |nth: usize| Some((nth, legal[nth].of_site(site).next()?));
            let places = Vec::from_iter((0..legal.len()).filter_map(place).take(most));
            let &(nth, at) = places.first()?;
            Some((legal[nth].reads[at].clone(), places))
        });
        all.collect()
    }

    fn find_roles(&mut self) {
        let occurrences = self.occurrences(4);
        let (mut sizing, mut limiting) = (Vec::new(), Vec::new());
        for (read, _) in &occurrences {
            let laws = self.knowledge.laws.of(read.site);
            sizing.extend((laws.count.into_iter().chain(laws.length)).flat_map(Formula::sites));
            limiting.extend(laws.limit.into_iter().flat_map(Formula::sites));
        }
        self.knowledge.sizes.clear();
        for (read @ Read { site, .. }, places) in occurrences {
            let is_new = read.is_number() && self.knowledge.laws.of(site).role == Role::Unknown;
            let costs_more = |&(nth, at): &(usize, usize)| self.costs_more(nth, at);
            let is_size = sizing.contains(&site)
                || is_new && read.kind == Kind::Integer && places.iter().any(costs_more);
            let laws = self.knowledge.laws.of_mut(site);
            laws.role = match laws.role {
                _ if is_size => Role::Size,
                _ if is_new && limiting.contains(&site) => Role::Scale,
                _ if is_new => Role::Value,
                known => known,
            };
            let is_long =
                read.pattern.is_some() && read.hi > read.lo + 12 && laws.has_free_length();
            if laws.role == Role::Size || laws.leads_sentinel || read.is_question() || is_long {
                self.knowledge
                    .sizes
                    .push(self.machine.sites.all[site].place);
            }
        }
    }

    /// Whether a large value here makes the input much longer, or the validator much hungrier.
    fn costs_more(&mut self, nth: usize, at: usize) -> bool {
        let trace = &self.knowledge.legal[nth];
        let (size, heap, read) = (trace.size, trace.heap, &trace.reads[at]);
        let is_sentinel = self.knowledge.laws.of(read.site).sentinel.as_ref() == Some(&read.value);
        let values = [read.value.measure().saturating_add(9), 100_000].map(|it| it.min(read.hi));
        let [some, much] =
            values.map(|value| self.probe(nth, |reads| reads[at].value = value.into()));
        let grows =
            much.size > some.size + 8 || much.is_oversize || !is_sentinel && some.size > size + 8;
        grows || much.heap > heap + HEAVY_HEAP
    }

    /// Whether a legal input stays so with a changed text, at one of these places in turn.
    fn passes(
        &mut self,
        places: &[(usize, usize)],
        tries: usize,
        mut change: impl FnMut(&[u8]) -> Option<Vec<u8>>,
    ) -> bool {
        places.iter().cycle().take(tries).any(|&(nth, at)| {
            let changed = change(self.knowledge.legal[nth].reads[at].value.text());
            let trace = changed.map(|text| self.probe(nth, |reads| reads[at].value = text.into()));
            trace.is_some_and(|trace| trace.is_legal())
        })
    }

    /// Finds which characters or words pass where a pattern allows more.
    fn find_alphabets(&mut self) {
        let deadline = self.machine.work + 3 * STEP_WORK;
        for (read, places) in self.occurrences(3) {
            let Some(pattern) = read.pattern.filter(|_| self.machine.work < deadline) else {
                continue;
            };
            let mut draw = Draw::seeded("alphabet", 0, 0);
            let pool = self.knowledge.laws.of(read.site).pool.clone();
            let mut alphabet = BTreeSet::from_iter(pool.iter().flat_map(Value::text).copied());
            for &byte in &pattern.alphabet {
                let with_byte = |text: &[u8]| {
                    let at = draw.int(0, text.len().saturating_sub(1));
                    Some([&text[..at], &[byte], text.get(at + 1..).unwrap_or_default()].concat())
                };
                let is_open = !alphabet.contains(&byte) && self.machine.work < deadline;
                alphabet.extend((is_open && self.passes(&places, 4, with_byte)).then_some(byte));
            }
            let alphabet = Vec::from_iter(alphabet);
            let mut words = self.knowledge.literals.words.clone();
            let anew = |text: &[u8]| {
                let (style, length) = (Style::drawn(&mut draw), text.len());
                let fresh = |_| spelled(style, &mut draw, &pattern, length, Some(&alphabet));
                let is_new =
                    |text: &Vec<u8>| !pool.iter().chain(&words).any(|it| it.text() == text);
                (0..8).map(fresh).find(is_new)
            };
            let is_free = pattern.is_word || self.passes(&places, 30, anew);
            words.retain(|word| !is_free && testlib::matches(&pattern, word.text()));
            words.retain(|word| self.passes(&places, 3, |_| Some(word.text().to_vec())));
            let laws = self.knowledge.laws.of_mut(read.site);
            laws.pool
                .extend(words.iter().filter(|word| !pool.contains(word)).cloned());
            // Words that the source names are a vocabulary. Other failures are left to the mends.
            laws.keeps_to_pool = !words.is_empty()
                && laws.length.is_none()
                && (alphabet.len() < pattern.alphabet.len() || pattern.root.longest > 1)
                && 2 * words.len() >= laws.pool.len();
            laws.alphabet = (!alphabet.is_empty() && alphabet.len() < pattern.alphabet.len())
                .then(|| alphabet.into());
        }
    }

    /// A pattern such as `[^]*` names no character outside ASCII, but legal inputs may show some.
    fn find_wide_characters(&mut self) {
        for (read, _) in self.occurrences(1) {
            let Some(own) = read.pattern.filter(|own| own.alphabet.is_ascii()) else {
                continue;
            };
            let laws = self.knowledge.laws.of_mut(read.site);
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
                let pattern = testlib::parse(format!("[{class}]+").as_bytes(), b"");
                laws.patterns.extend(pattern.map(Into::into));
            }
        }
    }

    /// Tries the mends at sizes where luck no longer helps.
    fn practise(&mut self) {
        for entry in self.knowledge.experience.values_mut() {
            *entry = (entry.0 / 8.0, entry.1 / 8.0);
        }
        let (deadline, mut successes) = (self.machine.work + 4 * STEP_WORK, 0);
        for round in 0..24 {
            let budget = [40, 150, 150, 500][round % 4].max(self.knowledge.least_size);
            let fill = [Fill::Full, Fill::Any, Fill::Full][round % 3];
            let found = self.learning(STEP_WORK / 3, |search| {
                let mut plan = search.plan(fill);
                let proposal = search.fitted(&mut plan, budget);
                search.mended(proposal, &plan, 2 * budget + 50)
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
