//! Draws the values of a first draft, heeding what is known and no check.

use banrye_choices::style::{Progress, Sizing, Style, Texture};
use banrye_choices::{Draw, Int, Strings};

use crate::laws::{Laws, Role};
use crate::library::Kind;
use crate::pattern::Pattern;
use banrye_choices::Fill;

use crate::trace::{Read, Site, Trace, Value};
use crate::writer::Source;

/// A string that can be no longer than this is a word, whose length is no size.
const WORD_LENGTH: i64 = 12;
/// Nor is a number with no more values than this.
const FEW_VALUES: i64 = 3;

/// All that a draft depends on.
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

pub struct Drafter<'a> {
    laws: &'a Laws,
    plan: &'a Plan,
    draw: Draw<'a>,
    states: Vec<State>,
    progress: Option<Progress>,
    /// The row that is to end a loop.
    sentinel_row: Option<u32>,
}

pub fn between(draw: &mut Draw, lo: i64, hi: i64) -> i64 {
    lo.wrapping_add(draw.up_to(if lo < hi { hi.abs_diff(lo) } else { 0 }) as i64)
}

pub fn styled(style: Style, draw: &mut Draw, read: &Read, progress: Option<Progress>) -> i64 {
    match style.value(
        draw,
        &Int::Small(read.lo),
        &Int::Small(read.hi.max(read.lo)),
        progress,
    ) {
        Int::Small(value) => value,
        _ => read.lo,
    }
}

/// A string in a style, on the allowed characters where the pattern has any of them.
pub fn spelled(
    style: Style,
    draw: &mut Draw,
    pattern: &Pattern,
    length: usize,
    allowed: Option<&[u8]>,
) -> Vec<u8> {
    let (variety, first) = (
        [1, 2, 2, 3, 5, 256, 256, 256, 256][style.habit(11, 9)],
        [0, style.habit(12, 97)][style.habit(13, 2)],
    );
    let (run, favours_one) = (
        [1, 1, 1, 1, 2 + length / 7][style.habit(14, 5)],
        style.habit(15, 4) == 0,
    );
    let (mut usable, mut source, mut previous): (Vec<u8>, *const u8, u8) =
        (Vec::new(), std::ptr::null(), 0);
    let mut text = pattern.sample(draw, length, &mut |draw, alphabet, at| {
        if alphabet.as_ptr() != source {
            // Where anything goes, letters are likelier to be meant than signs.
            let letters = (alphabet.len() > 90 && style.habit(16, 4) > 0)
                .then_some(&b"abcdefghijklmnopqrstuvwxyz"[..]);
            (source, usable) = (alphabet.as_ptr(), alphabet.to_vec());
            usable.retain(|byte| {
                allowed
                    .or(letters)
                    .is_none_or(|allowed| allowed.contains(byte))
            });
            usable.extend(
                alphabet
                    .iter()
                    .take(if usable.is_empty() { 256 } else { 0 }),
            );
        } else if at % run != 0 {
            return previous;
        }
        let nth = if favours_one && draw.chance(85) {
            0
        } else {
            draw.int(0, usable.len().min(variety) - 1)
        };
        previous = usable[(first + nth) % usable.len()];
        previous
    });
    let (plain, length, period) = (text.clone(), text.len(), 1 + style.habit(17, 5));
    match style.texture() {
        Texture::Plain => {}
        Texture::Periodic => (period..length).for_each(|at| text[at] = text[at - period]),
        Texture::Palindrome => (0..length / 2).for_each(|at| text[length - 1 - at] = text[at]),
    }
    if let Some(&solid) = pattern
        .alphabet
        .iter()
        .find(|&&byte| byte != b' ' && allowed.is_none_or(|allowed| allowed.contains(&byte)))
    {
        // Statements rule out a space at either end more often than validators do.
        for end in [0, length.saturating_sub(1)] {
            text.get_mut(end)
                .filter(|byte| **byte == b' ')
                .into_iter()
                .for_each(|byte| *byte = solid);
        }
    }
    if pattern.is_written_as(&text) {
        text
    } else {
        plain
    }
}

impl<'a> Drafter<'a> {
    pub fn new(laws: &'a Laws, plan: &'a Plan) -> Self {
        Drafter {
            laws,
            plan,
            draw: Draw::seeded("draft", plan.seed, 0),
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

    fn latest(&self, site: Site) -> Option<i64> {
        self.states.get(site)?.latest
    }

    fn style(&mut self, site: Site, place: u64) -> Style {
        let seed = self.plan.seed;
        *self.state(site).style.get_or_insert_with(|| {
            let mut draw = Draw::seeded("style", seed, place);
            match draw.one_in(2) {
                true => Style::drawn(&mut draw),
                false => Style::drawn(&mut Draw::seeded("style", seed, 0)).reseeded(&mut draw),
            }
        })
    }

    /// A count or a length from `lo` to `hi`.
    fn size(&mut self, style: Style, place: u64, lo: i64, hi: i64) -> i64 {
        let plan = self.plan;
        let small = 1.0 + style.habit(18, 3) as f64;
        let (cap, sizing) = match plan.fill {
            Fill::Edge if plan.edge == Some(place) => (plan.cap, Sizing::Limit),
            Fill::Edge if style.habit(19, 4) == 0 => (plan.cap, Sizing::Limit),
            Fill::Edge => (small, Sizing::Limit),
            // An outer count that stays small leaves room for the inner ones.
            Fill::Full
                if self.states.iter().all(|state| state.latest.is_none())
                    && plan.edge.is_some() =>
            {
                (small, Sizing::Limit)
            }
            Fill::Full => (plan.cap, Sizing::Limit),
            Fill::Any => (plan.cap, style.sizing()),
        };
        let least = lo.max(0).min(hi);
        // A size whose least is above the cap still varies a little.
        let most = (cap as i64)
            .max(least.saturating_add((cap as i64).min(3)))
            .min(hi)
            .max(least);
        match sizing {
            Sizing::Limit | Sizing::BalancedLimit => most,
            Sizing::Small => between(&mut self.draw, least, most.min(least.saturating_add(3))),
            _ => between(&mut self.draw, least, most),
        }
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
        let Some(formula) = self.laws.of(site).count else {
            return;
        };
        let count = formula.value(|site| self.latest(site)).unwrap_or(1).max(1) as usize;
        let state = self.state(site);
        state.rounds = if state.count == count {
            (state.rounds + 1) % count
        } else {
            0
        };
        state.count = count;
        self.progress = Some(Progress {
            index: state.rounds,
            count,
        });
    }

    fn number(&mut self, read: &Read, style: Style, place: u64, so_far: &Trace) -> i64 {
        let is_capped = match self.laws.of(read.site).role {
            _ if read.hi.saturating_sub(read.lo) < FEW_VALUES => false,
            Role::Unknown | Role::Size => true,
            Role::Scale => style.habit(20, 3) > 0,
            Role::Value => false,
        };
        let previous = so_far
            .reads
            .last()
            .filter(|previous| previous.is_number() && style.habit(10, 8) == 7);
        match previous {
            _ if is_capped => self.size(style, place, read.lo, read.hi),
            Some(previous) if self.draw.chance(70) => previous
                .value
                .measure()
                .saturating_add(self.draw.pick(&[0, 0, 0, 1, -1])),
            _ => {
                // On a fine grid, round numbers would hardly ever come up.
                let dropped = style.habit(23, 2) * style.habit(24, usize::from(read.decimals) + 1);
                let step = 10i64.pow(dropped as u32);
                let value = styled(style, &mut self.draw, read, self.progress);
                value - value % step
            }
        }
    }

    fn text(
        &mut self,
        read: &Read,
        pattern: &Pattern,
        style: Style,
        place: u64,
        so_far: &Trace,
    ) -> Vec<u8> {
        let laws = self.laws.of(read.site);
        let length = match laws
            .length
            .and_then(|formula| formula.value(|site| self.latest(site)))
        {
            Some(length) => read.clamped(length).min(1 << 23),
            None if read.kind == Kind::Character => 1,
            None if read.hi <= WORD_LENGTH && self.plan.fill == Fill::Any => {
                styled(style, &mut self.draw, read, None)
            }
            None => self.size(style, place, read.lo, read.hi.min(1 << 23)),
        } as usize;
        // The validator may demand a match, forbid one or branch on it, so some cases go without.
        if !laws.patterns.is_empty() && style.habit(22, 8) > 0 {
            let wanted = &laws.patterns[self.draw.int(0, laws.patterns.len() - 1)];
            let length = length.clamp(wanted.shortest, wanted.longest).min(1 << 23);
            let text = spelled(style, &mut self.draw, wanted, length, None);
            if pattern.matches(&text) {
                return text;
            }
        }
        // Strings repeat, overlap and contain one another.
        if style.habit(21, 4) == 0 && !so_far.reads.is_empty() && self.draw.chance(60) {
            let earlier = so_far.reads[self.draw.int(
                so_far.reads.len().saturating_sub(12),
                so_far.reads.len() - 1,
            )]
            .value
            .text();
            let start = if self.draw.chance(50) {
                0
            } else {
                self.draw.int(0, earlier.len().saturating_sub(1))
            };
            let related = pattern.resized(&earlier[start..], length);
            if !earlier.is_empty()
                && pattern.is_written_as(&related)
                && laws
                    .alphabet
                    .as_ref()
                    .is_none_or(|allowed| related.iter().all(|byte| allowed.contains(byte)))
            {
                return related;
            }
        }
        spelled(
            style,
            &mut self.draw,
            pattern,
            length,
            laws.alphabet.as_deref(),
        )
    }

    fn simplest(&self, read: &Read) -> Value {
        let laws = self.laws.of(read.site);
        let length = laws
            .length
            .and_then(|formula| formula.value(|site| self.latest(site)));
        let known = laws.sentinel.as_ref().or(laws
            .pool
            .iter()
            .min_by_key(|value| value.measure())
            .filter(|_| laws.keeps_to_pool));
        known
            .cloned()
            .unwrap_or_else(|| match (&read.pattern, laws.alphabet.as_deref()) {
                (Some(_), Some([first, ..])) => {
                    vec![*first; read.clamped(length.unwrap_or(1).min(1 << 23)) as usize].into()
                }
                (Some(pattern), _) => pattern
                    .plainest(read.clamped(length.unwrap_or(1).min(1 << 23)) as usize)
                    .into(),
                (None, _) => Value::Int(read.is_question().into()),
            })
    }

    fn drawn(&mut self, read: &Read, place: u64, so_far: &Trace) -> Value {
        let (style, laws) = (self.style(read.site, place), self.laws.of(read.site));
        if let Some((_, filler)) = self
            .plan
            .filler
            .as_ref()
            .filter(|(after, _)| so_far.reads.len() >= *after)
        {
            return match (filler, &read.pattern) {
                _ if read.is_question() => Value::Int(1),
                (Value::Int(number), Some(_)) => number.to_string().into_bytes().into(),
                (Value::Text(_), None) => Value::Int(0),
                _ => filler.clone(),
            };
        }
        if read.is_question() {
            return Value::Int(self.is_done(read, style, place).into());
        }
        if laws.leads_sentinel && self.is_done(read, style, place) {
            self.sentinel_row = Some(read.row);
        }
        if let Some(sentinel) = laws
            .sentinel
            .clone()
            .filter(|_| self.sentinel_row == Some(read.row))
        {
            return sentinel;
        }
        self.advance(read.site);
        let mut value = Value::Int(0);
        for round in 0..6 {
            let style = if round == 0 { style } else { Style::UNIFORM };
            value = match &read.pattern {
                _ if laws.keeps_to_pool => {
                    let pool = Read {
                        lo: 0,
                        hi: laws.pool.len() as i64 - 1,
                        ..read.clone()
                    };
                    laws.pool[styled(style, &mut self.draw, &pool, self.progress) as usize].clone()
                }
                Some(pattern) => self.text(read, pattern, style, place, so_far).into(),
                None if round > 2 => Value::Int(read.clamped(value.measure().saturating_add(1))),
                None => Value::Int(read.clamped(self.number(read, style, place, so_far))),
            };
            if !laws.leads_sentinel || laws.sentinel.as_ref() != Some(&value) {
                break;
            }
        }
        value
    }
}

impl Source for Drafter<'_> {
    fn choose(&mut self, read: &Read, place: u64, so_far: &Trace) -> Value {
        let value = if self.plan.cap == 0.0 {
            self.simplest(read)
        } else {
            self.drawn(read, place, so_far)
        };
        self.note(read, &value);
        value
    }
}
