//! Makes a call's arguments, each within the range that the earlier ones leave it.
//!
//! A value is what is wished for, as far as that is allowed. Where there is no wish, it is drawn, or
//! else the simplest. So one walk both generates a case and plays an edited one back.

mod drawer;
mod letters;
mod mend;
mod numbers;
mod sizes;

use banrye_choices::{Draw, Fill};

use self::drawer::Drawer;
use crate::case::Call;
use crate::data::Data;
use crate::rules::{Place, Range, State, Test, at, at_mut};
use crate::sites::Site;
use crate::{Signature, Type};

const ATTEMPTS: usize = 24;
/// How often a value is drawn again for a rule that its range does not express.
const REDRAWS: usize = 12;
/// What a case may have beyond its budget, where its limits demand that.
const SPARE_VALUES: usize = 20_000;

pub struct Builder<'a, 'd> {
    signature: &'a Signature,
    values: Vec<Data>,
    position: Vec<usize>,
    drawer: Option<Drawer<'a, 'd>>,
    /// How many more values there is room for.
    room: usize,
}

impl Signature {
    /// A legal case of about this size. The error is what the last attempt broke.
    pub fn generate(&self, draw: &mut Draw, mut size: usize, fill: Fill) -> Result<String, String> {
        let mut broken = String::from("the rules leave some value no range");
        for attempt in 0..ATTEMPTS {
            let drawer = Drawer::new(self, draw, size, fill);
            let text = Builder::new(self, Some(drawer), 4 * size).drawn_calls();
            match text {
                Some(Ok(calls)) => return Ok(self.write(&calls)),
                Some(Err(rule)) => broken = format!("no case was found that keeps `{rule}`"),
                None => {}
            }
            draw.shake();
            // A smaller case has less to get wrong.
            size = if size > 200 {
                size / 3
            } else {
                size - size / 4 * usize::from(attempt % 4 == 3)
            };
        }
        Err(broken)
    }

    /// The legal case that is nearest to these calls, if there is one.
    pub(crate) fn nearest(&self, wishes: &[Call], room: usize) -> Option<String> {
        let mut builder = Builder::new(self, None, room);
        let calls = wishes
            .iter()
            .map(|wish| builder.call(wish.function, &wish.values)?.ok());
        let calls = calls.collect::<Option<Vec<_>>>()?;
        (!self.is_class || self.calls.contains(&(calls.len() - 1))).then(|| self.write(&calls))
    }
}

impl<'a, 'd> Builder<'a, 'd> {
    fn new(signature: &'a Signature, drawer: Option<Drawer<'a, 'd>>, room: usize) -> Self {
        Builder {
            signature,
            values: signature.unset(),
            position: Vec::new(),
            drawer,
            room: room + SPARE_VALUES,
        }
    }

    fn state(&self) -> State<'_> {
        State {
            sites: &self.signature.sites,
            values: &self.values,
        }
    }

    fn drawn_calls(&mut self) -> Option<Result<Vec<Call>, &'a str>> {
        let methods = self.drawer.as_mut()?.methods();
        let mut calls = Vec::new();
        for function in std::iter::once(0).chain(methods) {
            let mut attempts = (0..if function == 0 { 1 } else { REDRAWS })
                .filter_map(|_| self.call(function, &[]));
            match attempts.next()? {
                Ok(call) => calls.push(call),
                Err(rule) => match attempts.find_map(Result::ok) {
                    Some(call) => calls.push(call),
                    None => return Some(Err(rule)),
                },
            }
        }
        Some(Ok(calls))
    }

    /// The error is a rule that it breaks. The constructor's values stay, for the methods' rules.
    fn call(&mut self, nth: usize, wishes: &[Data]) -> Option<Result<Call, &'a str>> {
        let signature = self.signature;
        let function = &signature.functions[nth];
        let mut variables = Vec::from_iter(function.variables.iter().copied().enumerate());
        variables.sort_by_key(|&(_, variable)| signature.sites.variables[variable].turn);
        variables
            .iter()
            .for_each(|&(_, variable)| self.values[variable] = Data::Unset);
        let (early, late) =
            variables
                .split_at(variables.partition_point(|&(_, variable)| {
                    signature.sites.variables[variable].turn < 3
                }));
        let has_parts = |&&(_, variable): &&(usize, usize)| {
            !signature.sites[signature.sites.variables[variable].site]
                .parts
                .is_empty()
        };
        for &(own, variable) in early {
            self.position = vec![variable];
            self.open(signature.sites.variables[variable].site, wishes.get(own))?;
        }
        for &(own, variable) in early.iter().filter(has_parts) {
            self.position = vec![variable];
            self.fill_parts(signature.sites.variables[variable].site, wishes.get(own))?;
        }
        self.mend(function)?;
        for &(own, variable) in late {
            self.position = vec![variable];
            self.fill(signature.sites.variables[variable].site, wishes.get(own))?;
        }
        if let Some(rule) = function.broken_rule(self.state()) {
            return Some(Err(&rule.text));
        }
        let keeps = nth == 0 && signature.is_class;
        let value = |&variable: &usize| {
            if keeps {
                self.values[variable].clone()
            } else {
                std::mem::take(&mut self.values[variable])
            }
        };
        Some(Ok(Call {
            function: nth,
            values: function.variables.iter().map(value).collect(),
        }))
    }

    fn set_stuck(&mut self, is_stuck: bool) {
        self.drawer
            .iter_mut()
            .for_each(|drawer| drawer.is_stuck = is_stuck);
    }

    fn set(&mut self, data: Data) {
        *at_mut(&mut self.values, &self.position) = data;
    }

    fn fill(&mut self, site: usize, wish: Option<&Data>) -> Option<()> {
        let listed = self.listed(&self.signature.sites[site], wish);
        self.open(site, listed.as_ref().or(wish))?;
        self.fill_parts(site, listed.as_ref().or(wish))
    }

    /// One of the values that the rules list for this position, if they do.
    fn listed(&mut self, site: &'a Site, wish: Option<&Data>) -> Option<Data> {
        let state = State {
            sites: &self.signature.sites,
            values: &self.values,
        };
        let mut tests = site
            .tests
            .iter()
            .filter(|(place, _)| !place.is_length && state.naming(place, &self.position).is_some());
        tests.find_map(|(_, test)| match test {
            Test::Among(_, options) => {
                let place = match (wish, &mut self.drawer) {
                    (Some(wish), _) => options
                        .partition_point(|option| option <= wish)
                        .saturating_sub(1),
                    (None, Some(drawer)) => drawer.option(site, &self.position, options.len()),
                    (None, None) => 0,
                };
                Some(options[place].clone())
            }
            Test::Member(_, list) => {
                let options = state.column(list);
                let drawn = |drawer: &mut Drawer| drawer.draw.choose(&options).copied();
                let own = wish
                    .filter(|wish| options.contains(wish))
                    .or_else(|| self.drawer.as_mut().map_or(options.first().copied(), drawn));
                own.filter(|own| !matches!(own, Data::Unset)).cloned()
            }
            _ => None,
        })
    }

    /// Gives a number its value, and a list its length.
    fn open(&mut self, nth: usize, wish: Option<&Data>) -> Option<()> {
        let site = &self.signature.sites[nth];
        self.set(Data::Unset);
        let range = Some(self.state().range(nth, &self.position)).filter(|(lo, hi)| lo <= hi)?;
        let was_stuck = self.drawer.as_ref().is_some_and(|drawer| drawer.is_stuck);
        for attempt in 0..if site.tests.is_empty() { 1 } else { REDRAWS } {
            self.set_stuck(was_stuck || attempt > 1);
            let wish = wish.filter(|_| attempt == 0 || self.drawer.is_none());
            let data = match site.parts.is_empty() {
                true => self
                    .listed(site, wish)
                    .unwrap_or_else(|| self.number(nth, range, wish, attempt)),
                false => Data::List(vec![Data::Unset; self.length(nth, range, wish, attempt)?]),
            };
            self.set(data);
            let (state, position) = (self.state(), &self.position);
            let passes = |(place, test): &(Place, Test)| {
                let is_its_own = place.is_length || site.parts.is_empty();
                !is_its_own
                    || state
                        .naming(place, position)
                        .is_none_or(|indices| state.passes(test, &indices))
            };
            if site.tests.iter().all(passes) {
                break;
            }
        }
        self.set_stuck(was_stuck);
        Some(())
    }

    fn number(&mut self, site: usize, range: Range, wish: Option<&Data>, attempt: usize) -> Data {
        let own = &self.signature.sites[site];
        let drawn = self
            .drawer
            .as_mut()
            .filter(|_| wish.is_none())
            .map(|drawer| drawer.number(site, &self.position, range));
        match (drawn.as_ref().or(wish), &own.kind) {
            (wish, &Type::Float { is_single }) => {
                numbers::float_within(wish.and_then(Data::float).unwrap_or(0.0), range, is_single)
            }
            (wish, kind) => {
                let plainest = if matches!(kind, Type::Char(_)) {
                    'a' as i128
                } else {
                    0
                };
                let value = wish
                    .and_then(Data::int)
                    .unwrap_or(plainest)
                    .clamp(range.0, range.1);
                let value = if drawn.is_some() {
                    value
                } else {
                    neighbour(value, attempt).clamp(range.0, range.1)
                };
                let is_no_letter =
                    matches!(kind, Type::Char(_)) && Data::Int(value).letter().is_none();
                Data::Int(if is_no_letter { range.0 } else { value })
            }
        }
    }

    fn length(
        &mut self,
        site: usize,
        range: Range,
        wish: Option<&Data>,
        attempt: usize,
    ) -> Option<usize> {
        let wanted = match (wish, &mut self.drawer) {
            (None, Some(drawer)) => drawer.length(site, &self.position, range),
            _ => wish.map_or(0, |wish| wish.items().len()) as i128,
        };
        let length = usize::try_from(
            neighbour(wanted.clamp(range.0, range.1), attempt).clamp(range.0, range.1),
        )
        .ok()?;
        self.room = self.room.checked_sub(length)?;
        Some(length)
    }

    fn fill_parts(&mut self, nth: usize, wish: Option<&Data>) -> Option<()> {
        let site = &self.signature.sites[nth];
        let proposed = match wish {
            None if site.is_top() && site.is_list() => self.listed(site, None),
            _ => None,
        };
        let length = at(&self.values, &self.position)?.items().len();
        let proposed = proposed.or_else(|| {
            self.drawer
                .as_mut()
                .filter(|_| wish.is_none() && site.is_list())?
                .proposal(nth, length)
        });
        if proposed.is_some() {
            self.open(nth, proposed.as_ref())?;
        }
        let wishes = proposed.as_ref().or(wish).map_or(&[][..], Data::items);
        let length = at(&self.values, &self.position)?.items().len();
        for (index, &part) in (0..length).zip(site.parts.iter().cycle()) {
            self.position.push(index);
            self.drawer
                .iter_mut()
                .for_each(|drawer| drawer.enter(self.position.len(), length));
            self.fill(part, wishes.get(index))?;
            self.position.pop();
        }
        if let Some(drawer) = self.drawer.as_mut().filter(|_| site.is_list()) {
            drawer.remember(nth, at(&self.values, &self.position)?);
        }
        Some(())
    }
}

/// The value itself, and then those on either side of it in turn.
fn neighbour(value: i128, nth: usize) -> i128 {
    let distance = nth.div_ceil(2) as i128;
    value.saturating_add(if nth % 2 == 1 { -distance } else { distance })
}
