//! Draws the values of a first proposal, heeding what is known and no check.

use banrye_choices::pattern::{Pattern, Sampler};
use banrye_choices::sizing::{Sizing, Standing};
use banrye_choices::style::{Habit, Progress, Style};
use banrye_choices::{Draw, Fill, Int, Strings, Value};

use crate::laws::{Formula, Laws, Role};
use crate::library::Kind;
use crate::testlib::{is_written_as, matches};
use crate::trace::{LONGEST_TEXT, Read, Site, Trace, resized};
use crate::writer::Source;

/// A string that can be no longer than this is a word, whose length is no size.
const WORD_LENGTH: i64 = 12;
/// Nor is a number with no more values than this.
const FEW_VALUES: i64 = 3;

/// All that a proposal depends on.
#[derive(Clone)]
pub struct Plan {
    pub seed: u64,
    pub fill: Fill,
    /// About the most that a size may be.
    pub cap: f64,
    /// Under `Fill::Edge`, the place of the size that grows.
    pub edge: Option<u64>,
    /// After so many reads, every value is this one, in case that ends a loop.
    pub filler: Option<(usize, Value)>,
}

impl Plan {
    /// Everything as plain as it can be.
    pub const SIMPLEST: Plan = Plan {
        seed: 0,
        fill: Fill::Any,
        cap: 0.0,
        edge: None,
        filler: None,
    };
}

#[derive(Clone, Default)]
struct State {
    style: Option<Style>,
    latest: Option<i64>,
    /// Rounds of the loop that it heads or ends.
    rounds: usize,
    count: usize,
}

pub struct Proposer<'a> {
    laws: &'a Laws,
    plan: &'a Plan,
    draw: Draw<'a>,
    states: Vec<State>,
    progress: Option<Progress>,
    /// The row that is to end a loop.
    sentinel_row: Option<u32>,
}

pub fn styled(style: Style, draw: &mut Draw, read: &Read, progress: Option<Progress>) -> i64 {
    let [lo, hi] = [read.lo, read.hi.max(read.lo)].map(Int::Small);
    style.value(draw, &lo, &hi, progress).to_i64()
}

/// A string in a style, on the allowed characters where the pattern has any of them.
pub fn spelled(
    style: Style,
    draw: &mut Draw,
    pattern: &Pattern,
    length: usize,
    allowed: Option<&[u8]>,
) -> Vec<u8> {
    // Where anything goes, letters are likelier to be meant than signs.
    let wants_letters = pattern.alphabet.len() > 90 && style.has(Habit::OnlyLetters, 75);
    let letters = wants_letters.then_some(&b"abcdefghijklmnopqrstuvwxyz"[..]);
    let mut sampler = Sampler::new(draw, style, None);
    sampler.allowed = allowed.or(letters).unwrap_or_default();
    let mut text = sampler.sample(pattern, (!pattern.is_word).then_some(length));
    // Statements rule out a space at either end more often than validators do.
    let is_solid = |byte: &&u8| **byte > b' ' && allowed.is_none_or(|all| all.contains(byte));
    for end in [0, text.len().saturating_sub(1)] {
        if text.get(end) == Some(&b' ')
            && let Some(&solid) = pattern.alphabet.iter().find(is_solid)
        {
            text[end] = solid;
            text[end] = if matches(pattern, &text) { solid } else { b' ' };
        }
    }
    text
}

impl<'a> Proposer<'a> {
    pub fn new(laws: &'a Laws, plan: &'a Plan) -> Self {
        Proposer {
            laws,
            plan,
            draw: Draw::seeded("proposal", plan.seed, 0),
            states: Vec::new(),
            progress: None,
            sentinel_row: None,
        }
    }

    fn state(&mut self, site: Site) -> &mut State {
        if site >= self.states.len() {
            self.states.resize_with(site + 1, State::default);
        }
        &mut self.states[site]
    }

    /// Hears of a value, whoever chose it.
    pub fn note(&mut self, read: &Read, value: &Value) {
        self.state(read.site).latest = Some(read.clamped(value.measure()));
    }

    fn evaluate(&self, formula: Option<Formula>) -> Option<i64> {
        formula?.value(|site| self.states.get(site)?.latest)
    }

    fn style(&mut self, site: Site, place: u64) -> Style {
        let seed = self.plan.seed;
        *self.state(site).style.get_or_insert_with(|| {
            let common = Style::drawn(&mut Draw::seeded("style", seed, 0));
            common.for_site(&mut Draw::seeded("style", seed, place))
        })
    }

    /// A count or a length from `lo` to `hi`.
    fn size(&mut self, style: Style, place: u64, lo: i64, hi: i64) -> i64 {
        let plan = self.plan;
        let is_edge = plan.edge == Some(place) || style.has(Habit::JoinsEdge, 25);
        let is_first = || self.states.iter().all(|state| state.latest.is_none());
        let sizing = match plan.fill {
            // An outer count that stays small leaves room for the inner ones.
            Fill::Full if plan.edge.is_some() && is_first() => Sizing::Aside,
            fill if is_edge => Sizing::of(fill, Standing::Edge, style),
            fill => Sizing::of(fill, Standing::Other, style),
        };
        let (least, cap) = (lo.max(0).min(hi), plan.cap as i64);
        // A size whose least is above the cap still varies a little.
        let most = cap.max(least.saturating_add(cap.min(3))).min(hi);
        let most = sizing.wish(&mut self.draw, &Int::Small(least), &Int::Small(most));
        (sizing.choose(&mut self.draw, &Int::Small(least), most)).to_i64()
    }

    /// Whether a loop with no count has gone round often enough.
    fn is_done(&mut self, read: &Read, style: Style, place: u64) -> bool {
        if self.state(read.site).rounds == 0 {
            let least = i64::from(self.plan.cap > 0.0 && !self.draw.one_in(30));
            self.state(read.site).count = self.size(style, place, least, i64::MAX) as usize;
        }
        let state = self.state(read.site);
        let is_done = state.rounds >= state.count;
        state.rounds = if is_done { 0 } else { state.rounds + 1 };
        is_done
    }

    fn advance(&mut self, site: Site) {
        let formula @ Some(_) = self.laws.of(site).count else {
            return;
        };
        let count = self.evaluate(formula).unwrap_or(1).max(1) as usize;
        let state = self.state(site);
        let index = (state.rounds + 1) % count * usize::from(state.count == count);
        (state.rounds, state.count) = (index, count);
        self.progress = Some(Progress { index, count });
    }

    fn number(&mut self, read: &Read, style: Style, place: u64, so_far: &Trace) -> i64 {
        let is_capped = match self.laws.of(read.site).role {
            _ if read.hi.saturating_sub(read.lo) < FEW_VALUES => false,
            Role::Unknown | Role::Size => true,
            Role::Scale => style.has(Habit::SmallScale, 67),
            Role::Value => false,
        };
        if is_capped {
            return self.size(style, place, read.lo, read.hi);
        }
        let previous = so_far.reads.last().filter(|previous| previous.is_number());
        if let Some(echo) = previous.and_then(|it| style.echo(&mut self.draw, it.value.as_int()?)) {
            return echo.to_i64();
        }
        // On a fine grid, round numbers would hardly ever come up.
        let places = usize::from(read.decimals) + 1;
        let zeros = (style.habit(Habit::Roundness, 2 * places)).saturating_sub(places);
        let value = styled(style, &mut self.draw, read, self.progress);
        value - value % 10i64.pow(zeros as u32)
    }

    fn text(
        &mut self,
        read: &Read,
        pattern: &Pattern,
        place: u64,
        earlier: &[Read],
        style: Style,
    ) -> Vec<u8> {
        let laws = self.laws.of(read.site);
        let is_word = read.hi <= WORD_LENGTH && self.plan.fill == Fill::Any;
        let length = read.length_near(match self.evaluate(laws.length) {
            Some(length) => length,
            None if read.kind == Kind::Character => 1,
            None if is_word => styled(style, &mut self.draw, read, None),
            None => self.size(style, place, read.lo, read.hi.min(LONGEST_TEXT)),
        });
        let draw = &mut self.draw;
        // The validator may demand a match, forbid one or branch on it, so some cases go without.
        if style.has(Habit::FollowsPattern, 88)
            && let Some(wanted) = draw.choose(&laws.patterns)
            && wanted.root.shortest <= LONGEST_TEXT as usize
        {
            let text = spelled(style, draw, wanted, length, None);
            if matches(pattern, &text) {
                return text;
            }
        }
        // Strings repeat, overlap and contain one another.
        if style.has(Habit::Borrows, 25)
            && draw.chance(60)
            && let Some(other) = draw.choose(&earlier[earlier.len().saturating_sub(12)..])
            && let text @ [_, ..] = other.value.text()
        {
            let start = draw.int(0, text.len() - 1) * draw.int(0, 1);
            let related = resized(pattern, &text[start..], length);
            if is_written_as(pattern, &related) && related.iter().all(|byte| laws.allows(byte)) {
                return related;
            }
        }
        spelled(style, draw, pattern, length, laws.alphabet.as_deref())
    }

    fn simplest(&self, read: &Read) -> Value {
        let laws = self.laws.of(read.site);
        let length = read.length_near(self.evaluate(laws.length).unwrap_or(1));
        let words = laws.pool.iter().filter(|_| laws.keeps_to_pool);
        let known = (laws.sentinel.as_ref()).or(words.min_by_key(|word| word.measure()));
        match (known, &read.pattern, laws.alphabet.as_deref()) {
            (Some(known), ..) => known.clone(),
            (_, Some(_), Some([first, ..])) => vec![*first; length].into(),
            (_, Some(pattern), _) => pattern.plainest(length).into(),
            (_, None, _) => i64::from(read.is_question()).into(),
        }
    }

    fn drawn(&mut self, read: &Read, place: u64, so_far: &Trace) -> Value {
        let (style, laws) = (self.style(read.site, place), self.laws.of(read.site));
        if let Some((after, filler)) = &self.plan.filler
            && so_far.reads.len() >= *after
        {
            return match (filler, &read.pattern) {
                _ if read.is_question() => Value::from(1),
                (Value::Int(number), Some(_)) => number.to_string().into_bytes().into(),
                (Value::Text(_), None) => Value::from(0),
                _ => filler.clone(),
            };
        }
        if read.is_question() {
            return i64::from(self.is_done(read, style, place)).into();
        }
        if laws.leads_sentinel && self.is_done(read, style, place) {
            self.sentinel_row = Some(read.row);
        }
        if let Some(sentinel) = &laws.sentinel
            && self.sentinel_row == Some(read.row)
        {
            return sentinel.clone();
        }
        self.advance(read.site);
        let mut value = Value::from(0);
        for round in 0..6 {
            let style = if round == 0 { style } else { Style::UNIFORM };
            value = match &read.pattern {
                _ if laws.keeps_to_pool => {
                    laws.pool[style.index(&mut self.draw, laws.pool.len(), self.progress)].clone()
                }
                Some(pattern) => self.text(read, pattern, place, &so_far.reads, style).into(),
                None if round > 2 => Value::from(read.clamped(value.measure().saturating_add(1))),
                None => Value::from(read.clamped(self.number(read, style, place, so_far))),
            };
            if !laws.leads_sentinel || laws.sentinel.as_ref() != Some(&value) {
                break;
            }
        }
        value
    }
}

impl Source for Proposer<'_> {
    fn choose(&mut self, read: &Read, place: u64, so_far: &Trace) -> Value {
        let value = match self.plan.cap {
            0.0 => self.simplest(read),
            _ => self.drawn(read, place, so_far),
        };
        self.note(read, &value);
        value
    }
}
