//! Finds a legal input of a wanted size: a draft, and then repairs until no check fails.

use banrye_choices::Draw;
use banrye_choices::graphs::Direction;
use rustc_hash::FxHashMap;

use crate::draft::{Drafter, Plan};
use crate::guide::Guide;
use crate::laws::{Formula, Laws, Role};
use crate::library::Ending;
use crate::literals::Literals;
use crate::machine::{Machine, WORK_PER_VALUE};
use crate::outline::Outline;
use banrye_choices::Fill;

use crate::repair::{Patient, Repair};
use crate::trace::{Failure, Read, Trace, Value};

/// What any case may cost, about 30 ms, and what each value that is wanted adds.
const BASE_WORK: u64 = 6_000_000;
const WORK_PER_WANTED: u64 = 900;
/// From this size on, a run is too dear for guessing.
const LARGE: usize = 10_000;

/// For each check and repair, how much it has helped in all, and in how many tries.
pub type Experience = FxHashMap<(u64, Repair), (f64, f64)>;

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
    /// Whether no draft of a middling size could be repaired.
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
    /// The complaint about the draft that came nearest, with how many reads it got through.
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

    pub fn draft(&mut self, plan: &Plan, most: usize) -> Trace {
        self.machine
            .write(&mut Drafter::new(&self.knowledge.laws, plan), most)
    }

    pub fn replay(&mut self, reads: &[Read], plan: &Plan, most: usize) -> Trace {
        self.machine.write(
            &mut Guide::new(reads, Drafter::new(&self.knowledge.laws, plan)),
            most,
        )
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
            true => self.drafted(budget.min(self.knowledge.least_size.max(100)), fill),
            false => self.drafted(budget, fill),
        };
        from_scratch.or_else(|| {
            self.deadline =
                self.machine.work + BASE_WORK + WORK_PER_WANTED * budget.min(LARGE) as u64;
            self.varied(budget)
        })
    }

    pub fn drafted(&mut self, mut budget: usize, fill: Fill) -> Option<Trace> {
        for attempt in 0..30 {
            let mut plan = self.plan(if attempt < 6 { fill } else { Fill::Any });
            let draft = self.fitted(&mut plan, budget);
            let most = budget.max(draft.size) * 3 / 2 + 50;
            let size = draft.size;
            let draft = self.with_graphs(draft, &plan, most);
            if let Some(legal) = self.mended(draft, &plan, most) {
                return Some(legal);
            }
            // What is left of the work must pay for the next attempt.
            let affordable =
                (self.deadline.checked_sub(self.machine.work)? / WORK_PER_WANTED) as usize;
            if attempt % 2 == 1 || size > LARGE {
                budget = (budget.min(size) * 3 / 4)
                    .min(affordable)
                    .max(self.knowledge.least_size)
                    .max(budget.min(12));
            }
        }
        None
    }

    /// The draft whose cap brings it nearest to the budget.
    pub fn fitted(&mut self, plan: &mut Plan, budget: usize) -> Trace {
        let mut best: Option<(f64, Trace)> = None;
        let (mut too_large, mut power) = (f64::INFINITY, 1.0);
        for _ in 0..14 {
            let draft = self.draft(plan, budget);
            let is_too_large = draft.is_oversize
                || matches!(draft.ending, Ending::Hung | Ending::OutOfMemory)
                    && draft.failures.len() == 1;
            if is_too_large {
                too_large = plan.cap;
            } else {
                if let Some((cap, earlier)) = &best {
                    power = ((draft.size.max(1) as f64 / earlier.size.max(1) as f64).ln()
                        / (plan.cap / cap).ln())
                    .max(0.5);
                }
                best = Some((plan.cap, draft));
            }
            let Some((cap, fitting)) = &best else {
                if plan.cap <= 1.0 {
                    break;
                }
                plan.cap -= 1.0;
                continue;
            };
            let is_saturated = fitting.reads.iter().take(2000).all(|read| {
                !self.is_size(read)
                    || !read.is_question()
                        && !self.knowledge.laws.of(read.site).leads_sentinel
                        && read.hi as f64 <= *cap
            });
            if is_saturated
                || 10 * fitting.size >= 9 * budget
                || too_large <= (cap * 1.1).max(cap + 1.0)
                || *cap > 1e8
            {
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
            Some((cap, draft)) => {
                plan.cap = cap;
                draft
            }
            None => self.draft(plan, 2 * budget + 50),
        }
    }

    fn is_size(&self, read: &Read) -> bool {
        let laws = self.knowledge.laws.of(read.site);
        let is_open = read.is_question() || laws.leads_sentinel;
        is_open
            || if read.pattern.is_some() {
                laws.length.is_none() && !laws.keeps_to_pool
            } else {
                laws.role != Role::Value
            }
    }

    /// Pairs of vertices often get the shape of a graph, though no check asks for one.
    fn with_graphs(&mut self, draft: Trace, plan: &Plan, most: usize) -> Trace {
        let is_label = |read: &Read| {
            matches!(
                self.knowledge.laws.of(read.site).limit,
                Some(Formula::Plus(..))
            )
        };
        let pair = draft.reads.windows(2).rfind(|pair| {
            pair[0].site != pair[1].site && pair[0].row == pair[1].row && pair.iter().all(is_label)
        });
        let Some([from, to]) = pair.filter(|_| self.draw.chance(35)) else {
            return draft;
        };
        let repair = Repair::Graph(
            from.site,
            to.site,
            self.draw
                .pick(&[Direction::Any, Direction::Ascending, Direction::Acyclic]),
        );
        let reads = self
            .patient(&draft, &Outline::of(&draft.reads), Vec::new())
            .apply(repair);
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

    /// Repairs a draft until it is legal, for as long as that makes headway.
    pub fn mended(&mut self, mut trace: Trace, plan: &Plan, most: usize) -> Option<Trace> {
        let mut setbacks = 0;
        for _ in 0..300 {
            let Some(check) = trace.failures.first().map(|failure| failure.check) else {
                // Neighbouring values can run together and read back as something else.
                let (read_back, _) = self.machine.read(&trace.text);
                return (read_back.is_legal() && std::str::from_utf8(&trace.text).is_ok())
                    .then_some(trace);
            };
            let outline = Outline::of(&trace.reads);
            let failures = || {
                trace
                    .failures
                    .iter()
                    .filter(|failure| failure.check == check)
                    .collect()
            };
            let candidates = self.patient(&trace, &outline, failures()).candidates();
            let better = loop {
                let patience = if trace.size > LARGE { 8 } else { 40 };
                if setbacks >= patience || !self.has_time() {
                    break None;
                }
                let repair = self.pick(check, &candidates, trace.size);
                let reads = self.patient(&trace, &outline, failures()).apply(repair);
                self.machine.work +=
                    WORK_PER_VALUE * reads.len() as u64 / 2 + 20 * candidates.len() as u64;
                let is_unchanged = reads.len() == trace.reads.len()
                    && reads
                        .iter()
                        .zip(&trace.reads)
                        .all(|(new, old)| new.value == old.value);
                let next = (!is_unchanged).then(|| self.replay(&reads, plan, most));
                let gain = next.as_ref().and_then(|next| gain(&trace, next));
                let entry = self.experience.entry((check, repair)).or_default();
                *entry = (entry.0 + gain.unwrap_or(0.0), entry.1 + 1.0);
                // A large draft is worth more than the first repair that guts it.
                match next.filter(|next| {
                    gain.is_some()
                        && (2 * next.size >= trace.size
                            || setbacks >= patience / 2
                            || trace.size < 30)
                }) {
                    Some(next) => {
                        setbacks = if gain > Some(0.2) {
                            setbacks / 2
                        } else {
                            setbacks + usize::from(trace.size > LARGE)
                        };
                        break Some(next);
                    }
                    None => setbacks += 1,
                }
            };
            match better {
                Some(better) => trace = better,
                None => break,
            }
        }
        let nearness = trace
            .failures
            .first()
            .map_or(0, |failure| 1000 * failure.at / trace.reads.len().max(1));
        self.obstacle = self
            .obstacle
            .take()
            .max(trace.complaint.map(|complaint| (nearness, complaint)));
        None
    }

    /// Favours what has helped with this check before, and the more so the dearer a run is.
    fn pick(&mut self, check: u64, candidates: &[(Repair, f64)], size: usize) -> Repair {
        let weight = |&(repair, promise): &(Repair, f64)| {
            let [known, own] = [&self.knowledge.experience, &self.experience]
                .map(|all| all.get(&(check, repair)).copied().unwrap_or_default());
            // What this draft has shown counts for more than what others did.
            let share = 1.0 / (1.0 + known.1 / 6.0);
            let rate =
                (known.0 * share + 2.0 * own.0 + 0.12) / (known.1 * share + 2.0 * own.1 + 1.0);
            promise * rate.powi(if size > LARGE / 10 { 4 } else { 2 })
        };
        let weights: Vec<f64> = candidates.iter().map(weight).collect();
        let mut left =
            weights.iter().sum::<f64>() * self.draw.up_to(1 << 30) as f64 / f64::from(1 << 30);
        let chosen = weights
            .iter()
            .position(|weight| (left -= weight, left <= 0.0).1);
        candidates[chosen.unwrap_or(0)].0
    }

    /// A known legal input after a few changes, for checks that no draft gets past.
    pub fn varied(&mut self, budget: usize) -> Option<Trace> {
        let legal = &self.knowledge.legal;
        let fitting: Vec<&Trace> = legal.iter().filter(|trace| trace.size <= budget).collect();
        let start = match fitting.len() {
            0 => legal.iter().min_by_key(|trace| trace.size)?,
            count => fitting[self.draw.int(0, count - 1)],
        };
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
                && let Some(mutant) = self
                    .mended(mutant, &plan, most)
                    .filter(|mutant| mutant.text != best.text)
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
            let copies = self.draw.int(
                1,
                ((budget - trace.size) / own.iteration(nth).len()).clamp(1, 4 * own.count()),
            );
            if let Some(Formula::Plus(site, _)) = self.knowledge.laws.of(own.head).count
                && let Some(count) = reads[..own.bounds[0]]
                    .iter_mut()
                    .rfind(|read| read.site == site)
            {
                count.value = Value::Int(count.value.measure().saturating_add(copies as i64));
            }
            let copied = std::iter::repeat_n(&trace.reads[own.iteration(nth)], copies)
                .flatten()
                .cloned();
            reads.splice(own.bounds[nth]..own.bounds[nth], copied);
            return reads;
        }
        // Any repair of a failure that is not there is a mutation.
        let pretext = Failure {
            check: 0,
            at: self.draw.int(1, trace.reads.len()).min(trace.reads.len()),
            operands: Default::default(),
        };
        let mut patient = self.patient(trace, &outline, vec![&pretext]);
        let candidates = patient.candidates();
        let repair = (0..100)
            .map(|_| patient.draw.pick(&candidates))
            .map(|(repair, _)| repair)
            .find(|repair| {
                matches!(
                    repair,
                    Repair::Redraw(1)
                        | Repair::Change(..)
                        | Repair::ChangeAny(..)
                        | Repair::Paint(..)
                )
            });
        patient.apply(repair.unwrap_or(Repair::Redraw(1)))
    }
}

/// How much nearer to legal a draft has come, from 0 to 1. `None` if it has not.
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
        let side_effects = total(new)
            .saturating_sub(after)
            .saturating_sub(total(old) - before) as f64
            / before as f64;
        return Some(kept * (1.0 - after as f64 / before as f64) / (1.0 + side_effects.min(3.0)));
    }
    let distance = |failure: &Failure| failure.operands[0][0].abs_diff(failure.operands[0][1]);
    let is_nearer = next.check == first.check
        && (next.at > first.at || next.at == first.at && distance(next) < distance(first));
    (is_nearer && total(new) <= total(old)).then_some(0.05 * kept)
}
