//! Finds a legal input of a wanted size: makes a proposal, and mends it until no check fails.

use banrye_choices::graphs::Direction;
use banrye_choices::{Draw, Fill};
use rustc_hash::FxHashMap;

use crate::guide::Guide;
use crate::laws::{Formula, Laws, Role};
use crate::library::Ending;
use crate::literals::Literals;
use crate::machine::{Machine, WORK_PER_VALUE};
use crate::outline::Outline;
use crate::proposal::{Plan, Proposer};

use crate::mend::{Mend, Patient};
use crate::trace::{Failure, Read, Trace};

/// What any case may cost, about 30 ms, and what each value that is wanted adds.
const BASE_WORK: u64 = 6_000_000;
const WORK_PER_WANTED: u64 = 900;
/// From this size on, a run is too dear for guessing.
const LARGE: usize = 10_000;

/// For each check and mend, how much it has helped in all, and in how many tries.
pub type Experience = FxHashMap<(u64, Mend), (f64, f64)>;

/// All that studying a validator has shown. It never changes afterwards, so a case depends only on
/// its seed.
#[derive(Default)]
pub struct Knowledge {
    pub laws: Laws,
    pub literals: Literals,
    pub experience: Experience,
    /// Small legal inputs, the samples first.
    pub legal: Vec<Trace>,
    /// The places of the sizes.
    pub sizes: Vec<u64>,
    /// The size of the smallest input that the validator reads to its end.
    pub least_size: usize,
    /// Whether no proposal of a middling size could be mended.
    pub is_hard: bool,
}

pub struct Search<'a> {
    pub machine: &'a mut Machine,
    pub knowledge: &'a Knowledge,
    pub draw: Draw<'static>,
    /// What this search has learnt on top of the knowledge.
    pub experience: Experience,
    /// The machine's work at which it gives up.
    pub deadline: u64,
    /// The complaint about the proposal that came nearest, with how many reads it got through.
    pub obstacle: Option<(usize, (usize, String))>,
}

impl<'a> Search<'a> {
    pub fn new(machine: &'a mut Machine, knowledge: &'a Knowledge, seed: u64, work: u64) -> Self {
        let deadline = machine.work + work;
        Search {
            machine,
            knowledge,
            draw: Draw::seeded("search", seed, 0),
            experience: Experience::default(),
            deadline,
            obstacle: None,
        }
    }

    pub fn work_for(budget: usize) -> u64 {
        BASE_WORK + WORK_PER_WANTED * budget as u64
    }

    pub fn has_time(&self) -> bool {
        self.machine.work < self.deadline
    }

    pub fn propose(&mut self, plan: &Plan, most: usize) -> Trace {
        let mut proposer = Proposer::new(&self.knowledge.laws, plan);
        self.machine.write(&mut proposer, most)
    }

    pub fn replay(&mut self, reads: &[Read], plan: &Plan, most: usize) -> Trace {
        let mut guide = Guide::new(reads, Proposer::new(&self.knowledge.laws, plan));
        self.machine.write(&mut guide, most)
    }

    pub fn plan(&mut self, fill: Fill) -> Plan {
        let sizes = &self.knowledge.sizes;
        let has_edge = !sizes.is_empty()
            && (fill == Fill::Edge
                || fill == Fill::Full && sizes.len() > 1 && self.draw.chance(35));
        Plan {
            seed: self.draw.up_to(u64::MAX),
            fill,
            cap: 3.0,
            edge: has_edge.then(|| self.draw.pick(sizes)),
            filler: None,
        }
    }

    /// A legal input, of about this size if the validator allows it and it can be found.
    pub fn case(&mut self, budget: usize, fill: Fill) -> Option<Trace> {
        let budget = budget.max(self.knowledge.least_size);
        let from_scratch = match self.knowledge.is_hard {
            true if self.draw.chance(50) => None,
            true => self.proposed(budget.min(self.knowledge.least_size.max(100)), fill),
            false => self.proposed(budget, fill),
        };
        from_scratch.or_else(|| {
            self.deadline = self.machine.work + Search::work_for(budget.min(LARGE));
            self.varied(budget)
        })
    }

    pub fn proposed(&mut self, mut budget: usize, fill: Fill) -> Option<Trace> {
        for attempt in 0..30 {
            let mut plan = self.plan(if attempt < 6 { fill } else { Fill::Any });
            let proposal = self.fitted(&mut plan, budget);
            let most = budget.max(proposal.size) * 3 / 2 + 50;
            let size = proposal.size;
            let proposal = self.with_graphs(proposal, &plan, most);
            if let Some(legal) = self.mended(proposal, &plan, most) {
                return Some(legal);
            }
            // What is left of the work must pay for the next attempt.
            let affordable = self.deadline.checked_sub(self.machine.work)? / WORK_PER_WANTED;
            if attempt % 2 == 1 || size > LARGE {
                let least = self.knowledge.least_size.max(budget.min(12));
                budget = least.max((budget.min(size) * 3 / 4).min(affordable as usize));
            }
        }
        None
    }

    /// The proposal whose cap brings it nearest to the budget.
    pub fn fitted(&mut self, plan: &mut Plan, budget: usize) -> Trace {
        let mut best: Option<(f64, Trace)> = None;
        let (mut too_large, mut power) = (f64::INFINITY, 1.0);
        for _ in 0..14 {
            let proposal = self.propose(plan, budget);
            let is_too_large = proposal.is_oversize
                || matches!(proposal.ending, Ending::Hung | Ending::OutOfMemory)
                    && proposal.failures.len() == 1;
            if is_too_large {
                too_large = plan.cap;
            } else {
                if let Some((cap, earlier)) = &best {
                    let gain = proposal.size.max(1) as f64 / earlier.size.max(1) as f64;
                    power = gain.log(plan.cap / cap).max(0.5);
                }
                best = Some((plan.cap, proposal));
            }
            let Some((cap, fitting)) = &best else {
                if plan.cap <= 1.0 {
                    break;
                }
                plan.cap -= 1.0;
                continue;
            };
            let is_saturated = !(fitting.reads.iter().take(2000)).any(|it| self.can_grow(it, *cap));
            let is_cornered = too_large <= (cap * 1.1).max(cap + 1.0) || *cap > 1e8;
            if is_saturated || is_cornered || 10 * fitting.size >= 9 * budget {
                break;
            }
            let growth = (0.96 * budget as f64 / fitting.size.max(1) as f64)
                .powf(1.0 / power)
                .min(if *cap < 100.0 { 8.0 } else { 300.0 });
            plan.cap = Some((cap * growth).floor().max(cap + 1.0))
                .filter(|&next| next < too_large)
                .unwrap_or((cap * too_large).sqrt().ceil().min(too_large - 1.0));
        }
        match best {
            Some((cap, proposal)) => {
                plan.cap = cap;
                proposal
            }
            None => self.propose(plan, 2 * budget + 50),
        }
    }

    /// Whether a read is a size that a higher cap would raise.
    fn can_grow(&self, read: &Read, cap: f64) -> bool {
        let laws = self.knowledge.laws.of(read.site);
        let is_size = match read.pattern {
            Some(_) => laws.has_free_length(),
            None => laws.role != Role::Value,
        };
        read.is_question() || laws.leads_sentinel || is_size && read.hi as f64 > cap
    }

    /// Pairs of vertices often get the shape of a graph, though no check asks for one.
    fn with_graphs(&mut self, proposal: Trace, plan: &Plan, most: usize) -> Trace {
        let laws = &self.knowledge.laws;
        let is_label = |read: &Read| matches!(laws.of(read.site).limit, Some(Formula::Plus(..)));
        let pair = proposal.reads.windows(2).rfind(|pair| {
            pair[0].site != pair[1].site && pair[0].row == pair[1].row && pair.iter().all(is_label)
        });
        let Some([from, to]) = pair.filter(|_| self.draw.chance(35)) else {
            return proposal;
        };
        let mend = Mend::Graph(from.site, to.site, self.draw.pick(&Direction::ALL));
        let outline = Outline::of(&proposal.reads);
        let reads = self.patient(&proposal, &outline, Vec::new()).apply(mend);
        self.replay(&reads, plan, most)
    }

    fn patient<'p>(
        &'p mut self,
        trace: &'p Trace,
        outline: &'p Outline,
        failures: Vec<&'p Failure>,
    ) -> Patient<'p, 'static> {
        let Knowledge { laws, literals, .. } = self.knowledge;
        Patient {
            trace,
            outline,
            laws,
            literals,
            draw: &mut self.draw,
            failures,
            reads: Vec::new(),
        }
    }

    /// Mends a proposal until it is legal, for as long as that makes headway.
    pub fn mended(&mut self, mut trace: Trace, plan: &Plan, most: usize) -> Option<Trace> {
        let mut setbacks = 0;
        for _ in 0..300 {
            if trace.failures.is_empty() {
                // Neighbouring values can run together and read back as something else.
                let is_legal = self.machine.read(&trace.text).0.is_legal();
                return (is_legal && str::from_utf8(&trace.text).is_ok()).then_some(trace);
            }
            match self.improved(&trace, plan, most, &mut setbacks) {
                Some(better) => trace = better,
                None => break,
            }
        }
        let reached = trace.failures.first().map_or(0, |failure| failure.at);
        let nearness = 1000 * reached / trace.reads.len().max(1);
        let obstacle = trace.complaint.map(|complaint| (nearness, complaint));
        self.obstacle = self.obstacle.take().max(obstacle);
        None
    }

    /// Tries mends of the first check that fails, until one helps.
    fn improved(
        &mut self,
        trace: &Trace,
        plan: &Plan,
        most: usize,
        setbacks: &mut usize,
    ) -> Option<Trace> {
        let (check, outline) = (trace.failures[0].check, Outline::of(&trace.reads));
        let failures = || Vec::from_iter(trace.failures.iter().filter(|it| it.check == check));
        let candidates = self.patient(trace, &outline, failures()).candidates();
        let patience = if trace.size > LARGE { 8 } else { 40 };
        while *setbacks < patience && self.has_time() {
            let mend = self.pick(check, &candidates, trace.size);
            let reads = self.patient(trace, &outline, failures()).apply(mend);
            self.machine.work +=
                WORK_PER_VALUE * reads.len() as u64 / 2 + 20 * candidates.len() as u64;
            let [new, old] = [&reads, &trace.reads].map(|all| all.iter().map(|read| &read.value));
            let next = new.ne(old).then(|| self.replay(&reads, plan, most));
            let gain = next.as_ref().and_then(|next| gain(trace, next));
            let entry = self.experience.entry((check, mend)).or_default();
            *entry = (entry.0 + gain.unwrap_or(0.0), entry.1 + 1.0);
            // A large proposal is worth more than the first mend that guts it.
            let may_gut = *setbacks >= patience / 2 || trace.size < 30;
            let next = next.filter(|next| may_gut || 2 * next.size >= trace.size);
            if let Some((next, gain)) = next.zip(gain) {
                let slow = *setbacks + usize::from(trace.size > LARGE);
                *setbacks = if gain > 0.2 { *setbacks / 2 } else { slow };
                return Some(next);
            }
            *setbacks += 1;
        }
        None
    }

    /// Favours what has helped with this check before, and the more so the dearer a run is.
    fn pick(&mut self, check: u64, candidates: &[(Mend, f64)], size: usize) -> Mend {
        let weight = |&(mend, promise): &(Mend, f64)| {
            let [known, own] = [&self.knowledge.experience, &self.experience]
                .map(|all| all.get(&(check, mend)).copied().unwrap_or_default());
            // What this proposal has shown counts for more than what others did.
            let share = 1.0 / (1.0 + known.1 / 6.0);
            let rate =
                (known.0 * share + 2.0 * own.0 + 0.12) / (known.1 * share + 2.0 * own.1 + 1.0);
            promise * rate.powi(if size > LARGE / 10 { 4 } else { 2 })
        };
        let mut total = 0.0;
        let ends = Vec::from_iter(candidates.iter().map(|candidate| {
            total += weight(candidate);
            total
        }));
        let point = total * self.draw.up_to(1 << 30) as f64 / f64::from(1 << 30);
        candidates[ends.partition_point(|&end| end < point)].0
    }

    /// A known legal input after a few changes, for checks that no proposal gets past.
    pub fn varied(&mut self, budget: usize) -> Option<Trace> {
        let legal = &self.knowledge.legal;
        let fitting: Vec<&Trace> = legal.iter().filter(|trace| trace.size <= budget).collect();
        let smallest = legal.iter().min_by_key(|trace| trace.size);
        let start = self.draw.choose(&fitting).copied().or(smallest)?;
        let (plan, most) = (self.plan(Fill::Any), 2 * budget.max(start.size) + 50);
        let mut best = self.machine.read(&start.text).0;
        let (wanted, mut changes) = (self.draw.int(1, 6) + budget.ilog2() as usize / 2, 0);
        for _ in 0..200 {
            if changes >= wanted || !self.has_time() {
                break;
            }
            let reads = self.mutated(&best, budget);
            let mutant = self.replay(&reads, &plan, most);
            // Most mutants that fail are not worth mending.
            if (mutant.is_legal() || self.draw.chance(25))
                && let Some(mutant) = self.mended(mutant, &plan, most)
                && mutant.text != best.text
            {
                (best, changes) = (mutant, changes + 1);
            }
        }
        Some(best)
    }

    fn mutated(&mut self, trace: &Trace, budget: usize) -> Vec<Read> {
        let outline = Outline::of(&trace.reads);
        if !outline.loops.is_empty() && trace.size < budget && self.draw.chance(35) {
            let own = &outline.loops[self.draw.int(0, outline.loops.len() - 1)];
            let (nth, mut reads) = (self.draw.int(0, own.count() - 1), trace.reads.clone());
            let (start, round) = (own.bounds[nth], &trace.reads[own.iteration(nth)]);
            let most = ((budget - trace.size) / round.len()).min(4 * own.count());
            let (copies, laws) = (self.draw.int(1, most), self.knowledge.laws.of(own.head));
            laws.recount(&mut reads[..own.bounds[0]], copies as i64);
            let copied = std::iter::repeat_n(round, copies).flatten();
            reads.splice(start..start, copied.cloned());
            return reads;
        }
        // Any mend of a failure that is not there is a mutation.
        let pretext = Failure {
            check: 0,
            at: self.draw.int(1, trace.reads.len()).min(trace.reads.len()),
            operands: Default::default(),
        };
        let mut patient = self.patient(trace, &outline, vec![&pretext]);
        let mut candidates = patient.candidates();
        use Mend::{Change, ChangeAny, Paint, Redraw};
        candidates.retain(|it| matches!(it.0, Redraw(1) | Change(..) | ChangeAny(..) | Paint(..)));
        let (mend, _) = patient.draw.pick(&candidates);
        patient.apply(mend)
    }
}

/// How much nearer to legal a proposal has come, from 0 to 1. `None` if it has not.
fn gain(old: &Trace, new: &Trace) -> Option<f64> {
    let first = &old.failures[0];
    let total = |trace: &Trace| trace.counts.iter().map(|&(_, count)| count).sum::<usize>();
    let kept = (new.size as f64 / old.size.max(1) as f64).min(1.0).powi(2);
    let kept = if old.is_oversize { 1.0 } else { kept };
    let Some(next) = new.failures.first() else {
        return Some(kept);
    };
    let (before, after) = (old.count(first.check), new.count(first.check));
    let has_derailed = new.ending != Ending::Accepted && old.ending == Ending::Accepted;
    let is_new_trouble =
        next.check != first.check && old.count(next.check) == 0 && next.at < first.at;
    if has_derailed && next.at <= first.at || is_new_trouble && total(new) >= total(old) {
        return None;
    }
    if after < before && (total(new) < total(old) || after == 0 || next.at > first.at) {
        let others = (total(new) - after).saturating_sub(total(old) - before);
        let side_effects = others as f64 / before as f64;
        return Some(kept * (1.0 - after as f64 / before as f64) / (1.0 + side_effects.min(3.0)));
    }
    let distance = |failure: &Failure| failure.operands[0][0].abs_diff(failure.operands[0][1]);
    let is_nearer = next.check == first.check
        && (next.at > first.at || next.at == first.at && distance(next) < distance(first));
    (is_nearer && total(new) <= total(old)).then_some(0.05 * kept)
}
