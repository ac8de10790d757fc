//! Which of a program's functions a signature means, and whether they take what it gives.

use banrye_oracle::Source;
use banrye_signature::{
    Assertion, Declaration, Declarations, Dialect, Function, Outcome, Parameter, Passing,
    Signature, Type, Value,
};
use itertools::Itertools;

/// A program that is there for its functions.
#[derive(Clone)]
pub struct Module {
    pub source: Source,
    pub declarations: Declarations,
    /// The function that the user has named, with as much of its path as they gave.
    pub named: Option<String>,
    /// Whether it is the root of a Cargo package's crate.
    pub is_crate: bool,
}

/// What is known of the function that is looked for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub name: Option<&'a str>,
    /// An empty name is unknown.
    pub parameters: &'a [(String, Type)],
}

#[derive(Clone)]
pub struct Callee {
    pub declaration: Declaration,
    /// For each of its parameters that gets an argument, the signature's.
    pub places: Vec<usize>,
}

pub struct Binding<'a> {
    pub module: &'a Module,
    pub signature: &'a Signature,
    /// One for each of the signature's functions.
    pub callees: Vec<Callee>,
}

/// `twoSum` and `two_sum` are one name.
pub(crate) fn are_alike(first: &str, second: &str) -> bool {
    let plain = |name: &str| {
        name.trim_start_matches("r#")
            .replace('_', "")
            .to_lowercase()
    };
    plain(first) == plain(second)
}

fn takes(declaration: &Declaration, count: usize) -> bool {
    let own = &declaration.parameters;
    count <= own.len() && own[count..].iter().all(|parameter| parameter.has_default)
}

impl Module {
    fn name(&self) -> &str {
        self.source.name()
    }

    /// Whether it gets what LeetCode imports and declares. Programmers adds nothing to its `solution`.
    pub(crate) fn is_for_leetcode(source: &Source, is_port: bool) -> bool {
        let text = source.text();
        !text.contains(" solution(") && (!is_port || text.contains(" Solution"))
    }

    /// The one that the user has named.
    pub fn named_function(&self) -> Result<Option<&Declaration>, String> {
        let Some(named) = &self.named else {
            return Ok(None);
        };
        let path = named
            .split([':', '.'])
            .filter(|part| !["", "crate"].contains(part))
            .collect_vec();
        let functions = self.declarations.functions.iter();
        let alike = functions
            .clone()
            .filter(|own| path.last() == Some(&&*own.name));
        let shared = |own: &&Declaration| {
            (
                own.joined(".") == path.join("."),
                own.joined(".").ends_with(&path.join(".")),
                own.obstacle.is_none(),
            )
        };
        match alike.max_set_by_key(shared)[..] {
            [only] => Ok(Some(only)),
            [] => {
                let known = functions.map(|own| &own.name).unique().take(12).join(", ");
                Err(format!(
                    "{} has no function `{named}`; it has {}",
                    self.name(),
                    if known.is_empty() { "none" } else { &known }
                ))
            }
            ref all => Err(format!(
                "{} has several functions `{named}`: {}",
                self.name(),
                all.iter().map(|own| own.joined("::")).join(", ")
            )),
        }
    }

    /// That one, or else the one that a judge would call.
    pub fn function(&self, wanted: Wanted) -> Result<&Declaration, String> {
        if let Some(named) = self.named_function()? {
            return Ok(named);
        }
        let all = self.declarations.functions.iter();
        let fitting = all.filter(|own| {
            takes(own, wanted.parameters.len()) && !own.is_in(&own.name) && own.name != "main"
        });
        let rank = |own: &&Declaration| {
            let pairs = own.parameters.iter().zip(wanted.parameters);
            (
                wanted.name.is_some_and(|name| are_alike(name, &own.name))
                    && (own.is_in("Solution") || own.path.is_empty()),
                own.name == "solution" || own.is_in("Solution"),
                !own.is_called && own.obstacle.is_none(),
                pairs
                    .clone()
                    .filter(|(own, (_, kind))| {
                        self.declarations.resolve(&own.written).meet(kind).is_some()
                    })
                    .count(),
                pairs
                    .filter(|(own, (name, _))| are_alike(&own.name, name))
                    .count(),
            )
        };
        match fitting.max_set_by_key(rank)[..] {
            [only] => Ok(only),
            [] => {
                let names = wanted.parameters.iter().map(|(name, kind)| {
                    if name.is_empty() {
                        kind.to_string()
                    } else {
                        name.clone()
                    }
                });
                Err(format!(
                    "{} has no function that takes ({})",
                    self.name(),
                    names.format(", ")
                ))
            }
            ref all => {
                let names = all.iter().map(|own| &own.name).join(", ");
                Err(format!(
                    "{0} has several functions that may be meant ({names}); name one, as in {0}:{1}",
                    self.name(),
                    all[0].name
                ))
            }
        }
    }

    /// A class's constructor, if the name is the class's.
    pub fn method(&self, class: &str, name: &str, count: usize) -> Result<Declaration, String> {
        let mut own = self
            .declarations
            .functions
            .iter()
            .filter(|own| own.is_in(class))
            .peekable();
        own.peek()
            .ok_or_else(|| format!("{} has no class `{class}`", self.name()))?;
        let mut named = own.filter(|own| are_alike(&own.name, name)).peekable();
        if named.peek().is_none() && name == class && count == 0 {
            return Ok(Declaration {
                path: vec![class.into()],
                name: class.into(),
                ..Declaration::default()
            });
        }
        let found = named.find(|own| takes(own, count));
        found.cloned().ok_or_else(|| {
            format!(
                "{} has no `{name}` in `{class}` that takes the examples' arguments",
                self.name()
            )
        })
    }

    /// Narrows the types of some parameters to what a function takes too.
    pub fn narrow(
        &self,
        declaration: &Declaration,
        parameters: &mut [(String, Type)],
    ) -> Result<Callee, String> {
        let (function, own) = (
            format!("`{}` in {}", declaration.name, self.name()),
            &declaration.parameters,
        );
        if let Some(why) = &declaration.obstacle {
            return Err(format!("{function} cannot be called: {why}"));
        } else if declaration.is_method
            && self.declarations.dialect == Dialect::Rust
            && self.named.is_some()
        {
            return Err(format!(
                "{function} takes `self`; name a function that makes one and calls it"
            ));
        } else if !takes(declaration, parameters.len()) {
            return Err(format!(
                "{function} takes {} arguments, and not {}",
                own.len(),
                parameters.len()
            ));
        }
        let own = &own[..parameters.len()];
        let by_name = own.iter().map(|own| {
            parameters
                .iter()
                .position(|(name, _)| are_alike(name, &own.name))
        });
        // A judge passes arguments by their place, whatever they are called.
        let by_name = by_name
            .collect::<Option<Vec<_>>>()
            .filter(|places| self.named.is_some() && places.iter().all_unique());
        let places = by_name.unwrap_or_else(|| (0..own.len()).collect());
        for (own, &place) in own.iter().zip(&places) {
            let (kind, (name, shared)) = (
                self.declarations.resolve(&own.written),
                &mut parameters[place],
            );
            if let Some(other) = kind.unsupported_part() {
                return Err(format!(
                    "{function} takes `{}`, and banrye cannot make a value of type {other}",
                    own.name
                ));
            }
            *shared = shared.meet(&kind).ok_or_else(|| {
                format!(
                    "{function} takes `{}: {}`, which has no value in common with {shared}",
                    own.name, own.written.text
                )
            })?;
            if name.is_empty() {
                name.clone_from(&own.name);
            }
        }
        let result = self.declarations.resolve(&declaration.result);
        match result.unsupported_part() {
            Some(other) if !matches!(self.declarations.dialect, Dialect::Python) => Err(format!(
                "{function} returns a value of type {other}, which banrye cannot compare"
            )),
            _ => Ok(Callee {
                declaration: declaration.clone(),
                places,
            }),
        }
    }

    /// What a caller sees of a change to one of the signature's parameters.
    pub fn passing(&self, callee: &Callee, place: usize) -> Passing {
        let own = callee
            .own(place)
            .map(|nth| &callee.declaration.parameters[nth].written);
        own.map_or(Passing::Owned, |written| self.declarations.passing(written))
    }

    pub fn bind<'a>(&'a self, signature: &'a Signature) -> Result<Binding<'a>, String> {
        let first = &signature.functions[0];
        let callee = |function: &Function| {
            let declaration = match signature.is_class {
                true => self.method(&first.name, &function.name, function.parameters.len())?,
                false => self
                    .function(Wanted {
                        name: Some(&first.name),
                        parameters: &first.parameters,
                    })?
                    .clone(),
            };
            let mut parameters = function.parameters.clone();
            let callee = self.narrow(&declaration, &mut parameters)?;
            match parameters
                .iter()
                .zip(&function.parameters)
                .find(|(own, given)| own != given)
            {
                Some(((name, own), (_, given))) => Err(format!(
                    "`{}` in {} takes {own} for `{name}`, and the signature gives {given}",
                    declaration.name,
                    self.name()
                )),
                None => Ok(callee),
            }
        };
        let callees = signature
            .functions
            .iter()
            .map(callee)
            .collect::<Result<_, String>>()?;
        Ok(Binding {
            module: self,
            signature,
            callees,
        })
    }
}

impl Callee {
    /// Which of its own parameters gets one of the signature's.
    pub(crate) fn own(&self, place: usize) -> Option<usize> {
        self.places.iter().position(|&own| own == place)
    }

    /// Each of the signature's parameters, with its own.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.places
            .iter()
            .copied()
            .zip(&self.declaration.parameters)
            .sorted_by_key(|(place, _)| *place)
    }
}

impl Binding<'_> {
    /// The program with its driver.
    pub fn source(&self) -> Source {
        let driver = match self.module.declarations.dialect {
            Dialect::Python => crate::python::driver(self),
            Dialect::Rust => crate::rust::driver(self),
            Dialect::Cpp => crate::cpp::driver(self),
            Dialect::Java => crate::java::driver(self),
        };
        self.module.source.clone().with_driver(driver)
    }

    pub(crate) fn is_for_leetcode(&self) -> bool {
        Module::is_for_leetcode(&self.module.source, self.signature.judging.is_port)
    }

    /// How many a case has.
    pub(crate) fn lines(&self) -> usize {
        if self.signature.is_class {
            2
        } else {
            self.signature.functions[0].parameters.len().max(1)
        }
    }

    /// The parameters whose changes are printed, with their names.
    pub(crate) fn watched(&self) -> Vec<(usize, &str)> {
        let (judging, parameters) = (
            &self.signature.judging,
            &self.signature.functions[0].parameters,
        );
        let places = judging.watched.iter().chain(&judging.counted).copied();
        let places = places
            .filter(|&place| self.module.passing(&self.callees[0], place) == Passing::Mutable);
        places.map(|place| (place, &*parameters[place].0)).collect()
    }

    /// The structs that its arguments and results have, each with its fields in the order of a case.
    pub(crate) fn structs(&self) -> Vec<(&Declaration, Vec<String>)> {
        let declarations = &self.module.declarations;
        let callees = self.callees.iter().map(|callee| &callee.declaration);
        let written = callees.flat_map(|own| {
            own.parameters
                .iter()
                .map(|it| &it.written)
                .chain([&own.result])
        });
        let kinds = written
            .map(|written| declarations.resolve(written))
            .collect_vec();
        let given = self
            .signature
            .functions
            .iter()
            .flat_map(|function| &function.parameters)
            .flat_map(|(_, kind)| kind.all());
        let names = |kind: &Type| match kind {
            Type::Row(name, fields) if !name.is_empty() => Some((
                name.clone(),
                fields.iter().map(|(own, _)| own.clone()).collect_vec(),
            )),
            _ => None,
        };
        let in_order = |(name, own): (String, Vec<String>)| {
            let mut orders = given.clone().filter_map(names).map(|(_, fields)| fields);
            let order = orders.find(|fields| fields.iter().sorted().eq(own.iter().sorted()));
            Some((declarations.struct_named(&name)?, order.unwrap_or(own)))
        };
        kinds
            .iter()
            .flat_map(Type::all)
            .filter_map(names)
            .unique()
            .filter_map(in_order)
            .collect()
    }

    /// A test that the function comes to what is expected.
    pub fn assertion(
        &self,
        arguments: &[Value],
        expected: &Outcome,
        changed: Option<&str>,
    ) -> String {
        let (callee, declarations) = (&self.callees[0], &self.module.declarations);
        let argument = |(&place, own): (&usize, &Parameter)| {
            let ((name, shared), own) = (
                &self.signature.functions[0].parameters[place],
                declarations.resolve(&own.written),
            );
            (&**name, own.completed_by(shared), &arguments[place])
        };
        let assertion = Assertion {
            declarations,
            function: &callee.declaration,
            arguments: callee
                .places
                .iter()
                .zip(&callee.declaration.parameters)
                .map(argument)
                .collect(),
            expected,
            changed,
            tolerance: self.signature.judging.tolerance,
        };
        assertion.text()
    }
}
