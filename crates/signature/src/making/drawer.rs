//! The habits of one case: each site's style, and the values that later ones may echo.

use banrye_choices::style::{Habit, Progress, Style};
use banrye_choices::{Draw, Fill, Int};
use rustc_hash::FxHashMap;

use super::{letters, numbers, sizes};
use crate::data::Data;
use crate::gaps::WIDEST_ROW;
use crate::rules::Range;
use crate::sites::Site;
use crate::{Collection, Signature, Type, Value};

/// How far from zero a case's numbers stay. Small ones meet each other, and a brute force keeps up.
const REACHES: [i128; 10] = [3, 5, 5, 10, 10, 30, 1000, i128::MAX, i128::MAX, i128::MAX];
const MOST_REMEMBERED: usize = 64;
const LONGEST_ECHOED: usize = 200;

pub struct Drawer<'a, 'd> {
    signature: &'a Signature,
    pub draw: &'a mut Draw<'d>,
    /// Whether the case's habits have led to a value that breaks a rule, so that the next has none.
    pub is_stuck: bool,
    shares: Vec<usize>,
    style: Style,
    /// By site, and by column in a short row.
    styles: FxHashMap<(&'a str, usize), Style>,
    reach: i128,
    alphabet: Vec<char>,
    /// Of the lists that hold the position, by their depth.
    lengths: Vec<usize>,
    numbers: Vec<i128>,
    lists: Vec<(usize, Data)>,
}

impl<'a, 'd> Drawer<'a, 'd> {
    pub fn new(signature: &'a Signature, draw: &'a mut Draw<'d>, size: usize, fill: Fill) -> Self {
        let has_letters = signature
            .sites
            .all
            .iter()
            .any(|site| matches!(site.kind, Type::Char(_)));
        Drawer {
            signature,
            shares: sizes::shares(signature, draw, size, fill),
            is_stuck: false,
            style: Style::drawn(draw),
            styles: FxHashMap::default(),
            reach: draw.pick(&REACHES).saturating_mul(1 + size as i128 / 60),
            alphabet: if has_letters {
                letters::alphabet(draw, &signature.literals)
            } else {
                Vec::new()
            },
            lengths: Vec::new(),
            numbers: Vec::new(),
            lists: Vec::new(),
            draw,
        }
    }

    /// Which are called, in order. Each case has its own favourites.
    pub fn methods(&mut self) -> Vec<usize> {
        let functions = &self.signature.functions;
        let favoured =
            (1..functions.len()).flat_map(|nth| vec![nth; self.draw.pick(&[1, 1, 2, 5])]);
        let (favoured, mut methods) = (Vec::from_iter(favoured), Vec::new());
        for _ in (0..self.shares[self.shares.len() - 1].max(1)).filter(|_| !favoured.is_empty()) {
            methods.push(self.draw.pick(&favoured));
        }
        // What takes no argument mostly asks for something that another method has to put in.
        let giving = methods
            .iter()
            .position(|&nth| !functions[nth].parameters.is_empty());
        if let Some(first) = giving.filter(|_| self.draw.chance(80)) {
            methods.swap(0, first);
        }
        methods
    }

    pub fn enter(&mut self, depth: usize, length: usize) {
        self.lengths.resize(self.lengths.len().max(depth), 0);
        self.lengths[depth - 1] = length;
    }

    /// And how far the list has come, in which the style's values follow one another.
    fn style_at(&mut self, site: &'a Site, position: &[usize]) -> (Style, Option<Progress>) {
        if self.is_stuck {
            return (Style::UNIFORM, None);
        }
        let progress = |depth: usize| {
            Some(Progress {
                index: position[depth],
                count: *self.lengths.get(depth)?,
            })
        };
        let last = position.len() - 1;
        let is_in_a_row =
            last > 1 && progress(last).is_some_and(|own| own.count as i128 <= WIDEST_ROW / 2);
        let (column, progress) = match last {
            0 => (0, None),
            _ if is_in_a_row => (position[last], progress(last - 1)),
            _ => (0, progress(last)),
        };
        let style = self
            .styles
            .entry((&site.name, column))
            .or_insert_with(|| self.style.for_site(self.draw));
        (*style, progress)
    }

    pub fn option(&mut self, site: &'a Site, position: &[usize], count: usize) -> usize {
        let (style, progress) = self.style_at(site, position);
        match count > 4 && self.reach <= 10 && !self.is_stuck {
            true => style.index(self.draw, count.min(self.reach as usize / 2 + 1), progress),
            false => style.index(self.draw, count, progress),
        }
    }

    pub fn length(&mut self, nth: usize, position: &[usize], (lo, hi): Range) -> i128 {
        let (site, share) = (&self.signature.sites[nth], self.shares[nth] as i128);
        if site.kind.is(Collection::Option) {
            return self.draw.chance(75).into();
        } else if site.is_top() && !self.signature.is_class || lo == hi {
            return share;
        }
        let (style, progress) = self.style_at(site, position);
        style
            .value(self.draw, &lo.into(), &share.clamp(lo, hi).into(), progress)
            .to_i128()
    }

    pub fn number(&mut self, nth: usize, position: &[usize], (lo, hi): Range) -> Data {
        let site = &self.signature.sites[nth];
        let (style, progress) = self.style_at(site, position);
        let (origin, reach) = (
            0.clamp(lo, hi),
            self.reach
                .saturating_mul(if self.is_stuck { 50 } else { 1 }),
        );
        let near = [
            origin.saturating_sub(reach).max(lo),
            origin.saturating_add(reach).min(hi),
        ]
        .map(Int::from);
        let value = match site.kind {
            Type::Float { .. } => {
                return Data::Float(numbers::float(self.draw, style, (lo, hi), reach));
            }
            Type::Char(_) if site.is_limited == [false; 2] => {
                let letter = self.alphabet[style.index(
                    self.draw,
                    self.alphabet.len(),
                    progress.filter(|_| style.has(Habit::Texture, 40)),
                )];
                return Data::Int(
                    Some(letter as i128)
                        .filter(|&code| code <= hi)
                        .unwrap_or('a' as i128),
                );
            }
            _ if site.is_size => {
                return Data::Int(
                    self.shares[nth] as i128 + i128::from(self.is_stuck && self.draw.chance(50)),
                );
            }
            _ if lo == hi => lo,
            _ => match self
                .echo(style, reach)
                .filter(|value| (lo..=hi).contains(value))
            {
                Some(echo) => echo,
                None => style
                    .value(self.draw, &near[0], &near[1], progress)
                    .to_i128(),
            },
        };
        match self.numbers.len() {
            MOST_REMEMBERED => self.numbers[self.draw.int(0, MOST_REMEMBERED - 1)] = value,
            _ => self.numbers.push(value),
        }
        Data::Int(value)
    }

    /// An earlier number, one that the programs know, or one at which machine arithmetic changes.
    fn echo(&mut self, style: Style, reach: i128) -> Option<i128> {
        let value = match style.habit(Habit::Borrows, 8) {
            5 if self.draw.chance(50) => *self.draw.choose(&self.numbers)?,
            6 if self.draw.chance(50) => match self.draw.choose(&self.signature.literals)? {
                Value::Int(value) => *value,
                _ => return None,
            },
            7 if reach == i128::MAX && self.draw.chance(50) => numbers::boundary(self.draw),
            _ => return None,
        };
        Some(value.saturating_add(self.draw.pick(&[0, 0, 0, 1, -1])))
    }

    pub fn remember(&mut self, site: usize, list: &Data) {
        if self.lists.len() < MOST_REMEMBERED && (1..=LONGEST_ECHOED).contains(&list.items().len())
        {
            self.lists.push((site, list.clone()));
        }
    }

    /// Now and then a list is much like an earlier one, or a string is made of the programs' words.
    pub fn proposal(&mut self, nth: usize, length: usize) -> Option<Data> {
        let sites = &self.signature.sites;
        let (site, draw) = (&sites[nth], &mut *self.draw);
        let is_row = site.range.0 == site.range.1;
        match self.style.habit(Habit::FollowsPattern, 8) {
            _ if self.is_stuck => None,
            4 | 5 if !is_row && length <= LONGEST_ECHOED && draw.chance(70) => {
                let (_, earlier) = draw
                    .choose(&self.lists)
                    .filter(|(other, _)| sites[*other].kind == site.kind)?;
                Some(Data::List(varied(draw, earlier.items().to_vec())))
            }
            6 | 7 if site.kind.is(Collection::Text) && length <= LONGEST_ECHOED => {
                letters::of_words(draw, &self.signature.literals, &self.alphabet, length)
                    .map(|text| Data::of_text(&text))
            }
            _ => None,
        }
    }
}

fn varied(draw: &mut Draw, mut items: Vec<Data>) -> Vec<Data> {
    for _ in 0..draw.int(0, 2) {
        let Some(last) = items.len().checked_sub(1) else {
            break;
        };
        let (first, second) = (draw.int(0, last), draw.int(0, last));
        match draw.int(0, 6) {
            0 => drop(items.remove(first)),
            1 => items.insert(first, items[second].clone()),
            2 => items[first] = items[second].clone(),
            3 => items.swap(first, last.min(first + 1)),
            4 => items = items[first.min(second)..=first.max(second)].into(),
            5 => items.reverse(),
            _ => draw.shuffle(&mut items),
        }
    }
    items
}
