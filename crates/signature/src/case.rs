//! A case between its text and its arguments.

use itertools::Itertools;

use crate::data::{Data, joined};
use crate::rules::{Relation, Rule, State};
use crate::{Function, Signature, Type, Value};

/// Why a text is no signature, or no legal case.
#[derive(Debug)]
pub struct Fault {
    pub line: usize,
    pub message: String,
}

/// A call of one of a signature's functions, with a value for each of its variables.
#[derive(Clone)]
pub struct Call {
    pub function: usize,
    pub values: Vec<Data>,
}

impl Function {
    pub(crate) fn broken_rule(&self, state: State) -> Option<&Rule> {
        self.rules
            .iter()
            .map(|(_, rule)| rule)
            .find(|rule| !state.keeps(rule))
    }

    /// Exchanges its variables' values with these.
    pub(crate) fn swap(&self, own: &mut [Data], all: &mut [Data]) {
        for (&variable, own) in self.variables.iter().zip(own) {
            std::mem::swap(own, &mut all[variable]);
        }
    }
}

impl Signature {
    /// The case in its exact layout.
    pub fn read(&self, text: &str) -> Result<String, Fault> {
        Ok(self.write(&self.calls_of(text)?))
    }

    /// The arguments of a case, whether or not it is legal. Those of a class are its two lists.
    pub fn arguments(text: &str) -> Result<Vec<(usize, Value)>, Fault> {
        let lines = (1..)
            .zip(text.lines())
            .filter(|(_, own)| !own.trim().is_empty());
        let value = |(line, own): (usize, &str)| {
            let message = || "expected one value, such as 5, \"ab\" or [1,2]".into();
            Ok((
                line,
                Value::parse(own).ok_or_else(|| Fault {
                    line,
                    message: message(),
                })?,
            ))
        };
        lines.map(value).collect()
    }

    pub(crate) fn unset(&self) -> Vec<Data> {
        vec![Data::Unset; self.sites.variables.len()]
    }

    pub(crate) fn calls_of(&self, text: &str) -> Result<Vec<Call>, Fault> {
        let lines = Signature::arguments(text)?;
        let mut calls = match self.is_class {
            true => self.listed_calls(&lines)?,
            false => vec![self.call(
                0,
                lines.iter().map(|(line, value)| (*line, value)).collect(),
            )?],
        };
        let mut values = self.unset();
        self.functions[0].swap(&mut calls[0].values, &mut values);
        self.find_sizes(&mut values);
        for (nth, call) in calls.iter_mut().enumerate() {
            let function = &self.functions[call.function];
            let own = if nth == 0 {
                &mut [][..]
            } else {
                &mut call.values
            };
            function.swap(own, &mut values);
            let state = State {
                sites: &self.sites,
                values: &values,
            };
            if let Some(rule) = function.broken_rule(state) {
                let named = rule.claim.places().into_iter().filter_map(|place| {
                    function
                        .variables
                        .iter()
                        .position(|&own| own == place.variable)
                });
                let line = if self.is_class {
                    lines.last()
                } else {
                    named.filter_map(|nth| lines.get(nth)).next()
                };
                return Err(Fault {
                    line: line.map_or(1, |own| own.0),
                    message: format!("it breaks the rule `{}`", rule.text),
                });
            }
            function.swap(own, &mut values);
        }
        self.functions[0].swap(&mut calls[0].values, &mut values);
        Ok(calls)
    }

    fn call(&self, nth: usize, arguments: Vec<(usize, &Value)>) -> Result<Call, Fault> {
        let Function {
            name,
            parameters,
            variables,
            ..
        } = &self.functions[nth];
        if arguments.len() != parameters.len() {
            let names = parameters.iter().map(|(name, _)| name).join(", ");
            return Err(Fault {
                line: arguments.last().map_or(1, |last| last.0),
                message: format!(
                    "expected a value for each parameter of {name}({names}), and found {}",
                    arguments.len()
                ),
            });
        }
        let data = |((line, value), (_, kind)): ((usize, &Value), &(String, Type))| {
            Data::of(value, kind).map_err(|message| Fault { line, message })
        };
        let mut values = arguments
            .into_iter()
            .zip(parameters)
            .map(data)
            .collect::<Result<Vec<_>, _>>()?;
        values.resize(variables.len(), Data::Unset);
        Ok(Call {
            function: nth,
            values,
        })
    }

    fn listed_calls(&self, lines: &[(usize, Value)]) -> Result<Vec<Call>, Fault> {
        let fault = |message: String| Fault {
            line: lines.first().map_or(1, |first| first.0),
            message,
        };
        let [(_, Value::List(names)), (line, Value::List(lists))] = lines else {
            return Err(fault(
                "expected a list of names, and a list of their arguments".into(),
            ));
        };
        if names.len() != lists.len() || !self.calls.contains(&names.len().saturating_sub(1)) {
            let most = self.calls.end - 1;
            return Err(fault(format!(
                "expected the class and 1 to {most} methods, each with a list of arguments"
            )));
        }
        let call = |(nth, (name, list)): (usize, (&Value, &Value))| {
            let is_it = |(own, function): (usize, &Function)| {
                name.text() == Some(&function.name) && (own == 0) == (nth == 0)
            };
            let function = self
                .functions
                .iter()
                .enumerate()
                .position(is_it)
                .ok_or_else(|| fault(format!("{name} cannot be called here")))?;
            self.call(
                function,
                list.items()
                    .unwrap_or_default()
                    .iter()
                    .map(|value| (*line, value))
                    .collect(),
            )
        };
        names.iter().zip(lists).enumerate().map(call).collect()
    }

    /// A hidden size is what an equation makes it. That of an empty table's rows is the least.
    fn find_sizes(&self, values: &mut [Data]) {
        let hidden = self
            .sites
            .variables
            .iter()
            .enumerate()
            .filter(|(_, variable)| variable.is_hidden);
        for is_last_round in [false, true] {
            for (nth, variable) in hidden.clone() {
                let (site, state) = (
                    &self.sites[variable.site],
                    State {
                        sites: &self.sites,
                        values,
                    },
                );
                let mut equal = site
                    .bounds
                    .iter()
                    .filter(|bound| bound.relation == Relation::Equal);
                let value =
                    equal.find_map(|bound| state.value(&bound.limit, &Default::default())?.int());
                values[nth] = value
                    .or(is_last_round.then_some(site.range.0))
                    .map_or(Data::Unset, Data::Int);
            }
        }
    }

    pub(crate) fn write(&self, calls: &[Call]) -> String {
        let mut text = String::new();
        let arguments = |call: &Call| 0..self.functions[call.function].parameters.len();
        let write = |text: &mut String, call: &Call, nth: usize| {
            call.values[nth].write(&self.functions[call.function].parameters[nth].1, text)
        };
        if self.is_class {
            joined(&mut text, ['[', ']'], calls, |text, call| {
                text.extend(["\"", &self.functions[call.function].name, "\""])
            });
            text.push('\n');
            joined(&mut text, ['[', ']'], calls, |text, call| {
                joined(text, ['[', ']'], arguments(call), |text, nth| {
                    write(text, call, nth)
                })
            });
        } else {
            for nth in arguments(&calls[0]) {
                text.extend((nth > 0).then_some('\n'));
                write(&mut text, &calls[0], nth);
            }
        }
        text + "\n"
    }

    /// Each value or length that rules name, as `(site, value)`.
    pub(crate) fn measures(&self, calls: &[Call], visit: &mut impl FnMut(usize, &Data)) {
        fn walk(
            signature: &Signature,
            site: usize,
            data: &Data,
            visit: &mut impl FnMut(usize, &Data),
        ) {
            visit(site, data);
            for (item, &part) in data
                .items()
                .iter()
                .zip(signature.sites[site].parts.iter().cycle())
            {
                walk(signature, part, item, visit);
            }
        }
        for call in calls {
            for (&variable, data) in self.functions[call.function]
                .variables
                .iter()
                .zip(&call.values)
            {
                walk(self, self.sites.variables[variable].site, data, visit);
            }
        }
    }

    /// The ends of ranges that rules give, each with its site.
    fn ends(&self) -> impl Iterator<Item = (usize, i128)> {
        let sites = self.sites.all.iter().enumerate().filter(|(_, site)| {
            let is_hidden = self.sites.variables[site.first[0]].is_hidden;
            (site.is_list() || matches!(site.kind, Type::Int(..)))
                && site.range.0 < site.range.1
                && !is_hidden
        });
        sites.flat_map(|(nth, site)| {
            let ends = [site.range.0, site.range.1]
                .into_iter()
                .zip(site.is_limited);
            ends.filter_map(move |(end, is_limited)| is_limited.then_some((nth, end)))
        })
    }

    pub fn limit_names(&self) -> Vec<String> {
        let name = |(site, end): (usize, i128)| match &self.sites[site] {
            site if site.is_list() => format!("len({}) = {end}", site.name),
            site => format!("{} = {end}", site.name),
        };
        self.ends().map(name).collect()
    }

    /// For each of those, whether a case is at it.
    pub fn limits_met(&self, text: &str) -> Vec<bool> {
        let mut extremes = vec![(i128::MAX, i128::MIN); self.sites.all.len()];
        self.measures(
            &self.calls_of(text).unwrap_or_default(),
            &mut |site, data| {
                let (least, most) = data.measure();
                extremes[site] = (extremes[site].0.min(least), extremes[site].1.max(most));
            },
        );
        self.ends()
            .map(|(site, end)| extremes[site].0 == end || extremes[site].1 == end)
            .collect()
    }
}
