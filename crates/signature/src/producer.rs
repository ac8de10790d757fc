//! A signature as a producer: the record of a case's arguments, and an edited one played back.

use std::sync::Arc;

use banrye_choices::{
    Case, Choice, Domain, Edit, Int, Pass, Producer, Record, SpanEnd, Strings, Value as Chosen,
};
use itertools::Itertools;

use crate::case::Call;
use crate::data::Data;
use crate::rules::{Expr, State, Test};
use crate::{Collection, Signature, Type};

/// The choices and spans that stand for one value.
enum Trail {
    Number(usize),
    /// With the choice of its length, if that is tied to another.
    Text(usize, Option<usize>),
    List {
        count: Option<usize>,
        span: Option<usize>,
        items: Vec<Trail>,
    },
}

struct Letters {
    alphabet: Vec<u8>,
    shortest: usize,
}

impl Strings for Letters {
    fn alphabet(&self) -> &[u8] {
        &self.alphabet
    }

    fn shortest(&self) -> usize {
        self.shortest
    }

    fn plainest(&self, length: usize) -> Vec<u8> {
        self.alphabet
            .iter()
            .copied()
            .take(1)
            .cycle()
            .take(length.max(self.shortest))
            .collect()
    }
}

struct Recorder<'a> {
    signature: &'a Signature,
    record: Record,
    /// Only the sizes and numbers that came before, so that a range does not rest on what it governs.
    known: Vec<Data>,
    /// By site: the choice of a top-level number or length, and the letters of a string.
    tops: Vec<Option<usize>>,
    letters: Vec<Option<Arc<Letters>>>,
    /// For each call, one for each variable.
    trails: Vec<Vec<Trail>>,
    /// That of a class's methods.
    span: usize,
}

impl<'a> Recorder<'a> {
    fn of(signature: &'a Signature, calls: &[Call]) -> Recorder<'a> {
        let mut recorder = Recorder {
            signature,
            record: Record::default(),
            known: signature.unset(),
            tops: vec![None; signature.sites.all.len()],
            letters: vec![None; signature.sites.all.len()],
            trails: Vec::new(),
            span: 0,
        };
        recorder.call(&calls[0]);
        if signature.is_class {
            recorder.span = recorder.record.spans.len();
            recorder
                .record
                .open_span(signature.sites.all.len(), SpanEnd::Open, Vec::new());
            for call in &calls[1..] {
                recorder.record.start_iteration();
                recorder.call(call);
            }
            recorder.record.close_span();
        }
        recorder
    }

    fn call(&mut self, call: &Call) {
        let signature = self.signature;
        let variables = signature.functions[call.function]
            .variables
            .iter()
            .copied()
            .zip(&call.values);
        let site_of = |variable: usize| signature.sites.variables[variable].site;
        for (variable, _) in variables.clone() {
            (self.known[variable], self.tops[site_of(variable)]) = (Data::Unset, None);
        }
        for (variable, data) in variables
            .clone()
            .sorted_by_key(|&(variable, _)| signature.sites.variables[variable].turn)
        {
            let site = site_of(variable);
            let is_tied = signature.sites[site].ties().next().is_some();
            self.tops[site] = match signature.sites[site].kind {
                Type::Row(..) => None,
                Type::Many(Collection::Text, _) if !is_tied => None,
                Type::Many(..) => self.count(site, &[variable], data),
                _ => Some(self.number(site, &[variable], data.clone())),
            };
            self.known[variable] = match data {
                Data::List(items) => Data::List(vec![Data::Unset; items.len()]),
                number => number.clone(),
            };
        }
        let trails = variables
            .map(|(variable, data)| self.trail(site_of(variable), &mut vec![variable], data))
            .collect();
        self.trails.push(trails);
    }

    fn push(&mut self, site: usize, value: Chosen, domain: Domain) -> usize {
        // Choices are no words of the text.
        self.record.push(Choice {
            site,
            value,
            domain,
            bytes: 0..0,
            variable: None,
        })
    }

    fn number(&mut self, nth: usize, position: &[usize], data: Data) -> usize {
        let Data::Int(value) = data else {
            return self.push(
                nth,
                decimal(data.float().unwrap_or_default()),
                Domain::Decimal,
            );
        };
        let (sites, site) = (&self.signature.sites, &self.signature.sites[nth]);
        let (lo, hi) = State {
            sites,
            values: &self.known,
        }
        .range(nth, position);
        let lo = if matches!(site.kind, Type::Char(_)) && value >= 'a' as i128 {
            lo.max('a' as i128)
        } else {
            lo
        };
        let choice = self.push(
            nth,
            Int::from(value).into(),
            Domain::Int(lo.min(value).into(), hi.max(value).into()),
        );
        let state = State {
            sites,
            values: &self.known,
        };
        let upper = site.bounds.iter().filter(|bound| {
            bound.relation.is_upper() && state.naming(&bound.place, position).is_some()
        });
        let limiting = upper
            .flat_map(|bound| bound.limit.places())
            .filter(|place| sites[place.site].is_size || place.is_length);
        if let Some(governor) = limiting
            .filter_map(|place| self.tops[place.site])
            .next()
            .filter(|_| !site.is_list() && !site.is_size)
        {
            self.record.govern(governor, choice);
        }
        choice
    }

    fn origins(&self, site: usize) -> Vec<usize> {
        self.signature.sites[site]
            .ties()
            .filter_map(|tied| self.tops[tied])
            .unique()
            .collect()
    }

    /// `None` if the length is not free.
    fn count(&mut self, site: usize, position: &[usize], list: &Data) -> Option<usize> {
        let (lo, hi) = self.signature.sites[site].range;
        (lo < hi && self.origins(site).is_empty())
            .then(|| self.number(site, position, Data::Int(list.items().len() as i128)))
    }

    fn trail(&mut self, nth: usize, position: &mut Vec<usize>, data: &Data) -> Trail {
        let (site, top) = (&self.signature.sites[nth], self.tops[nth]);
        if site.parts.is_empty() && !matches!(site.kind, Type::Row(..)) {
            return Trail::Number(top.unwrap_or_else(|| self.number(nth, position, data.clone())));
        } else if site.kind.is(Collection::Text) {
            return self.text(nth, data);
        }
        let count = if site.is_top() {
            top
        } else {
            self.count(nth, position, data)
        };
        let origins = count.map_or_else(|| self.origins(nth), |count| vec![count]);
        let span = (!origins.is_empty()).then_some(self.record.spans.len());
        if span.is_some() {
            self.record.open_span(nth, SpanEnd::Counted, origins);
        }
        let item = |((index, item), &part): ((usize, &Data), &usize)| {
            if span.is_some() {
                self.record.start_iteration();
            }
            position.push(index);
            let trail = self.trail(part, position, item);
            position.pop();
            trail
        };
        let items = data
            .items()
            .iter()
            .enumerate()
            .zip(site.parts.iter().cycle())
            .map(item)
            .collect();
        if span.is_some() {
            self.record.close_span();
        }
        // A span with nothing in it is not kept.
        Trail::List {
            count,
            span: span.filter(|&span| span < self.record.spans.len()),
            items,
        }
    }

    fn text(&mut self, nth: usize, data: &Data) -> Trail {
        let (site, count) = (&self.signature.sites[nth], self.tops[nth]);
        let governors = count.map_or_else(|| self.origins(nth), |count| vec![count]);
        let strings =
            self.letters[nth].get_or_insert_with(|| {
                let listed = self.signature.sites[site.parts[0]].tests.iter().find_map(
                    |(place, test)| match (place.steps.last(), test) {
                        (Some(Expr::Index(_)), Test::Among(_, options)) => Some(options),
                        _ => None,
                    },
                );
                let alphabet = match listed {
                    Some(options) => options
                        .iter()
                        .filter_map(|letter| u8::try_from(letter.int()?).ok())
                        .filter(u8::is_ascii)
                        .collect(),
                    None => Vec::from_iter((b'0'..=b'9').chain(b'a'..=b'z')),
                };
                Arc::new(Letters {
                    alphabet,
                    shortest: site.range.0.clamp(0, 1 << 30) as usize,
                })
            });
        let domain = Domain::Text {
            strings: strings.clone(),
            has_set_length: !governors.is_empty(),
        };
        let choice = self.push(
            nth,
            String::from_iter(data.letters()).into_bytes().into(),
            domain,
        );
        governors
            .into_iter()
            .for_each(|governor| self.record.govern(governor, choice));
        Trail::Text(choice, count)
    }
}

/// One that is not finite is recorded as zero, and stays as it is unless it is edited.
fn decimal(value: f64) -> Chosen {
    let spelt = format!("{:e}", if value.is_finite() { value } else { 0.0 });
    let (digits, exponent) = spelt.split_once('e').unwrap_or_default();
    let decimals = digits
        .split_once('.')
        .map_or(0, |(_, decimals)| decimals.len()) as i64;
    Chosen::Decimal(
        Int::Small(digits.replace('.', "").parse().unwrap_or(0)),
        exponent.parse().unwrap_or(0) - decimals,
    )
}

impl Trail {
    fn edited(&self, old: &Data, record: &Record, edit: &Edit) -> Option<Data> {
        let length =
            |count: &Option<usize>| Some(edit.values.get(&(*count)?)?.as_int()?.to_length());
        Some(match self {
            Trail::Number(choice) => match edit.values.get(choice) {
                Some(Chosen::Int(value)) => Data::Int(value.to_i128()),
                Some(Chosen::Decimal(digits, unit)) => {
                    Data::Float(format!("{digits}e{unit}").parse().ok()?)
                }
                _ => old.clone(),
            },
            Trail::Text(choice, count) => {
                let mut text =
                    Data::of_text(str::from_utf8(edit.value(record, *choice).text()).ok()?)
                        .items()
                        .to_vec();
                match edit
                    .cut
                    .as_ref()
                    .filter(|cut| record.governs(cut.governor, *choice))
                {
                    Some(cut) => drop(
                        text.drain(cut.range.start.min(text.len())..cut.range.end.min(text.len())),
                    ),
                    None => text = resized(text, length(count))?,
                }
                Data::List(text)
            }
            Trail::List { count, span, items } => {
                let kept = span.map_or_else(
                    || (0..items.len()).collect(),
                    |span| edit.kept_iterations(record, span, None),
                );
                let item = |nth: usize| items[nth].edited(&old.items()[nth], record, edit);
                Data::List(resized(
                    kept.into_iter().map(item).collect::<Option<_>>()?,
                    length(count),
                )?)
            }
        })
    }
}

/// A longer list repeats itself. `None` if that is more growth than an edit is meant to bring.
fn resized(items: Vec<Data>, length: Option<usize>) -> Option<Vec<Data>> {
    match length {
        Some(length) if length > 4 * items.len() + 10_000 => None,
        Some(length) if items.is_empty() => Some(vec![Data::Unset; length]),
        Some(length) => Some(items.into_iter().cycle().take(length).collect()),
        None => Some(items),
    }
}

impl Producer for Signature {
    fn record(&self, text: &str) -> Option<Record> {
        Some(Recorder::of(self, &self.calls_of(text).ok()?).record)
    }

    fn replay(&self, case: &Case, edit: Edit) -> Option<String> {
        let calls = self.calls_of(&case.text).ok()?;
        let Recorder {
            record,
            trails,
            span,
            ..
        } = Recorder::of(self, &calls);
        let methods = if self.is_class {
            edit.kept_iterations(&record, span, None)
        } else {
            Vec::new()
        };
        let wish = |nth: usize| {
            let values = trails[nth]
                .iter()
                .zip(&calls[nth].values)
                .map(|(trail, old)| trail.edited(old, &record, &edit));
            Some(Call {
                values: values.collect::<Option<_>>()?,
                ..calls[nth]
            })
        };
        let wishes = std::iter::once(0)
            .chain(methods.into_iter().map(|nth| nth + 1))
            .map(wish);
        let text = self.nearest(
            &wishes.collect::<Option<Vec<_>>>()?,
            edit.room(&record, case.text.len()),
        )?;
        (text != case.text).then_some(text)
    }

    /// The generic edits work on bytes and decimals, which leaves other letters and infinities to these.
    fn own_passes(&self, text: &str) -> Vec<Pass<'_>> {
        let odd = text
            .chars()
            .filter(|letter| !letter.is_ascii())
            .map(String::from);
        let escapes = text
            .match_indices("\\u")
            .filter_map(|(at, _)| text.get(at..at + 6))
            .map(String::from);
        let letters = odd.chain(escapes).unique().cartesian_product(["a", "é"]);
        let floats = ["-Infinity", "Infinity", "NaN"].map(|word| (word.to_owned(), "0.0"));
        let text = text.to_owned();
        let replaced = move |(old, new): &(String, &str)| {
            self.read(&text.replace(old, new))
                .ok()
                .filter(|own| *own != text)
        };
        vec![Pass::over(letters.chain(floats), replaced)]
    }
}
