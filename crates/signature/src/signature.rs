//! A signature as it is saved: a line for each declaration and for each rule.

use std::ops::Range;

use itertools::Itertools;

use crate::rules::{self, Rule};
use crate::sites::Sites;
use crate::{Collection, Declaration, Declarations, Fault, Judging, Scanner, Type, Value};

const MOST_LINES: usize = 2000;
const MOST_SITES: usize = 2000;

/// The function, or a class's constructor or one of its methods.
pub struct Function {
    pub name: String,
    pub parameters: Vec<(String, Type)>,
    /// Those of its parameters, and then its hidden sizes.
    pub(crate) variables: Vec<usize>,
    pub(crate) rules: Vec<(usize, Rule)>,
}

pub struct Signature {
    /// The function, or else the constructor and then the methods.
    pub functions: Vec<Function>,
    pub is_class: bool,
    pub judging: Judging,
    /// Python expressions that must be true of the arguments. Only Python can tell.
    pub conditions: Vec<String>,
    /// How many methods a case may call.
    pub(crate) calls: Range<usize>,
    /// Numbers and strings that the programs know.
    pub(crate) literals: Vec<Value>,
    pub(crate) sites: Sites,
}

/// Up to a `#` that is in no string.
fn code_of(line: &str) -> &str {
    let mut scanner = Scanner::new(line);
    loop {
        scanner.take_while(|letter| !"#\"'".contains(letter));
        if scanner.peek().is_none_or(|next| next == '#') || Value::scan(&mut scanner).is_none() {
            let is_comment = scanner.rest.starts_with('#');
            return line[..line.len() - if is_comment { scanner.rest.len() } else { 0 }].trim();
        }
    }
}

fn keyed(line: &str) -> Option<(&str, &str)> {
    let mut scanner = Scanner::new(line);
    let key = scanner.name().filter(|_| scanner.take(":"))?;
    Some((key, scanner.rest.trim()))
}

impl Signature {
    /// Whether a text is meant as one, and not as checktestdata.
    pub fn is_one(text: &str) -> bool {
        text.lines()
            .filter_map(keyed)
            .any(|(key, _)| ["function", "class"].contains(&key))
    }

    /// Fills in what no program declares: a type from what the examples show, and a name from its place.
    pub fn complete(parameters: &mut [(String, Type)], shown: impl Fn(usize) -> Type) {
        for (nth, (name, kind)) in parameters.iter_mut().enumerate() {
            *kind = kind.completed_by(&shown(nth));
            if name.is_empty() {
                *name = format!("argument{}", nth + 1);
            }
        }
    }

    /// As in `f(x: int)`.
    pub fn heading(name: &str, parameters: &[(String, Type)]) -> String {
        let typed = parameters
            .iter()
            .map(|(name, kind)| format!("{name}: {kind}"));
        format!("{name}({})", typed.format(", "))
    }

    /// The lines that declare these functions, with the structs in their types.
    pub fn declare(functions: &[(String, Vec<(String, Type)>)], is_class: bool) -> Vec<String> {
        let line = |key: &str, name: &str, parameters: &[(String, Type)]| {
            format!("{key}: {}", Signature::heading(name, parameters))
        };
        let kinds = functions
            .iter()
            .flat_map(|(_, parameters)| parameters)
            .flat_map(|(_, kind)| kind.all());
        let structs = kinds.filter_map(|kind| match kind {
            Type::Row(name, fields) if !name.is_empty() => Some(line("struct", name, fields)),
            _ => None,
        });
        let keys = std::iter::once(if is_class { "class" } else { "function" })
            .chain(std::iter::repeat("method"));
        structs
            .unique()
            .chain(
                keys.zip(functions)
                    .map(|(key, (name, parameters))| line(key, name, parameters)),
            )
            .collect()
    }

    pub fn parse(text: &str) -> Result<Signature, Fault> {
        let mut signature = Signature {
            functions: Vec::new(),
            is_class: false,
            judging: Judging::default(),
            conditions: Vec::new(),
            calls: 1..1000,
            literals: Vec::new(),
            sites: Sites::default(),
        };
        let mut types = Declarations::default();
        let lines = (1..)
            .zip(text.lines().map(code_of))
            .filter(|(_, code)| !code.is_empty());
        for (line, code) in lines {
            let read = match keyed(code) {
                _ if line > MOST_LINES => {
                    Err(format!("a signature may have at most {MOST_LINES} lines"))
                }
                Some((key, rest)) => signature.declaration(key, rest, &mut types),
                None => signature.rule(line, code),
            };
            read.map_err(|message| Fault { line, message })?;
        }
        if signature.functions.len() < 1 + usize::from(signature.is_class) {
            let message = "it declares no function, and no class with a method".into();
            return Err(Fault { line: 1, message });
        }
        signature.sites.settle();
        Ok(signature)
    }

    fn declaration(
        &mut self,
        key: &str,
        rest: &str,
        types: &mut Declarations,
    ) -> Result<(), String> {
        let malformed = || format!("`{rest}` cannot follow `{key}:`");
        match (key, self.functions.len()) {
            ("struct", _) => types
                .structs
                .push(Declaration::parse(rest).ok_or_else(malformed)?),
            ("function" | "class", 0) | ("method", 1..) => {
                self.is_class |= key != "function";
                self.function(&Declaration::parse(rest).ok_or_else(malformed)?, types)?;
            }
            ("size", 1..) => {
                let name = Scanner::whole(rest, Scanner::name).ok_or_else(malformed)?;
                let variable = self.sites.declare(name, &Type::Int(0, i128::MAX), true);
                self.functions[0].variables.push(variable);
            }
            ("calls", _) => {
                self.calls.end = 1 + rest.parse::<u32>().map_err(|_| malformed())?.max(1) as usize
            }
            ("where", _) => self.conditions.push(rest.into()),
            ("literals", _) => self.literals.extend_from_slice(
                Value::parse(rest)
                    .as_ref()
                    .and_then(Value::items)
                    .ok_or_else(malformed)?,
            ),
            ("judge", 1..) => self
                .judging
                .read(rest, &self.functions[0].parameters)
                .ok_or_else(malformed)?,
            _ => return Err(format!("`{key}:` has no meaning here")),
        }
        Ok(())
    }

    fn function(&mut self, declaration: &Declaration, types: &Declarations) -> Result<(), String> {
        let mut function = Function {
            name: declaration.name.clone(),
            parameters: Vec::new(),
            variables: Vec::new(),
            rules: Vec::new(),
        };
        let first_site = self.sites.all.len();
        for parameter in &declaration.parameters {
            let (name, kind) = (&parameter.name, types.resolve(&parameter.written));
            if let Some(other) = kind
                .all()
                .into_iter()
                .find(|part| matches!(part, Type::Other(_) | Type::Unknown))
            {
                return Err(format!("no value of type {other} can be made for `{name}`"));
            } else if self.sites.all.len() > MOST_SITES {
                return Err(format!("the types may have at most {MOST_SITES} parts"));
            }
            function
                .variables
                .push(self.sites.declare(name, &kind, false));
            function.parameters.push((name.clone(), kind));
        }

        for site in &self.sites.all[first_site..] {
            let keys = match site.kind {
                Type::Many(Collection::Set, _) => site.parts[0],
                Type::Many(Collection::Map, _) => self.sites[site.parts[0]].parts[0],
                _ => continue,
            };
            let rules = rules::parse(
                &format!("unique({})", self.sites[keys].name),
                &self.sites,
                &function.variables,
            );
            function
                .rules
                .extend(rules.into_iter().flatten().map(|rule| (0, rule)));
        }
        self.functions.push(function);
        Ok(())
    }

    /// It holds for each function that has its names. A method sees the constructor's too.
    fn rule(&mut self, line: usize, code: &str) -> Result<(), String> {
        let mut is_known = false;
        for nth in 0..self.functions.len() {
            let [own, outer] = [nth, 0].map(|nth| self.functions[nth].variables.clone());
            let rules = rules::parse(code, &self.sites, &[&own[..], &outer].concat());
            let is_outer_known = self.functions[0]
                .rules
                .last()
                .is_some_and(|(last, _)| *last == line);
            for rule in rules.into_iter().flatten() {
                let is_own = rule
                    .claim
                    .places()
                    .iter()
                    .any(|place| own.contains(&place.variable));
                if is_own || !is_outer_known && !rule.claim.places().is_empty() {
                    let function = &mut self.functions[if is_own { nth } else { 0 }];
                    self.sites.learn(&rule.claim, &function.variables);
                    function.rules.push((line, rule));
                    is_known = true;
                }
            }
        }
        is_known
            .then_some(())
            .ok_or_else(|| format!("`{code}` is no rule about the arguments"))
    }
}
