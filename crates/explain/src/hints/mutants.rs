//! Runs many edits of one program without a build for each.
//!
//! Python gets a driver that compiles the edit which comes with the input. C and C++ get all the edits in
//! one program, where a number that comes with the input chooses among them.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use banrye_oracle::{Language, Program, Run, Source};
use itertools::Itertools;
use tree_sitter::Node;

use super::edits::Edit;
use super::nodes::{ancestors, is_field, parent_kind};
use crate::syntax::Syntax;
use banrye_engine::error::Result;
use banrye_engine::exec::Limits;

/// More would make the one build too slow.
const MOST_COMPILED: usize = 700;
const MOST_BUILDS: usize = 5;
/// Lines from here on stand for edits, so that the compiler's errors name them.
const FIRST_TAG: usize = 1_000_000;

pub struct Mutants<'a> {
    syntax: &'a Syntax,
    edits: &'a [Edit],
    program: Option<Program>,
    /// The edits that can be run, by their index.
    pub runnable: Vec<usize>,
}

/// What an expression is evaluated for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Effect,
    Condition,
    Number,
}

/// The start and the end of an expression that a choice among its edits can replace.
type Host = (usize, usize, Role);

impl<'a> Mutants<'a> {
    pub fn build(source: &Source, syntax: &'a Syntax, edits: &'a [Edit]) -> Result<Self> {
        let memory = Limits::DEFAULT.memory_mb;
        let mut mutants = Mutants {
            syntax,
            edits,
            program: None,
            runnable: Vec::new(),
        };
        if syntax.language == Language::Python {
            let driver = source.with_text(include_str!("driver.py"));
            mutants.program = Some(Program::compile(&driver, memory)?);
            mutants.runnable = (0..edits.len()).collect();
            return Ok(mutants);
        }
        let mut hosts: BTreeMap<Host, Vec<usize>> = BTreeMap::new();
        let hosted = (0..edits.len()).filter_map(|nth| Some((host_of(syntax, &edits[nth])?, nth)));
        for (host, nth) in hosted.take(MOST_COMPILED) {
            hosts.entry(host).or_default().push(nth);
        }
        // Of two that nest, as around a lambda, the inner one stays.
        let starts: Vec<usize> = hosts.keys().map(|host| host.0).collect();
        hosts.retain(|&(start, end, _), _| {
            let inside = starts.iter().filter(|own| (start..end).contains(own));
            inside.count() == 1
        });
        let selector = match syntax.language {
            Language::C => "banrye_selector.c",
            _ => "banrye_selector.cpp",
        };
        for _ in (0..MOST_BUILDS).take_while(|_| !edits.is_empty()) {
            let mut all = source.with_text(&schema(&syntax.text, edits, &hosts));
            all.add_file(selector, include_str!("selector.c").into());
            all.is_generated = true;
            // The traced build is the quickest, and its precompiled header is there already.
            match Program::compile_traced(&all, memory) {
                Ok(program) => {
                    mutants.program = Some(program);
                    mutants.runnable = hosts.into_values().flatten().sorted().collect();
                    break;
                }
                Err(banrye_oracle::Error::Compile(said)) => {
                    let tags: HashSet<usize> = said
                        .split(':')
                        .filter_map(|word| word.parse::<usize>().ok()?.checked_sub(FIRST_TAG))
                        .collect();
                    hosts.retain(|_, own| {
                        let is_sound = !tags.contains(&(2 * own[0] + 1));
                        own.retain(|nth| !tags.contains(&(2 * nth)));
                        is_sound && !own.is_empty()
                    });
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(mutants)
    }

    pub fn run(&self, nth: usize, input: &str, time: Duration) -> Result<Option<Run>> {
        let (request, grace) = if self.syntax.language == Language::Python {
            let text = self.edits[nth].applied_to(&self.syntax.text);
            let request = format!("{:010}{text}", time.as_millis());
            (request, Duration::from_millis(150))
        } else {
            ((nth + 1).to_string(), Duration::ZERO)
        };
        let Some(program) = &self.program else {
            return Ok(None);
        };
        match program.run_edit(input, request.as_bytes(), time + grace) {
            // An edit may say what no interactor was written to hear.
            Err(banrye_oracle::Error::Tool(_)) if program.interaction.is_some() => Ok(None),
            run => Ok(Some(run?)),
        }
    }
}

/// `None` for an edit of a type, a constant, a macro or a whole statement.
pub fn host_of(syntax: &Syntax, edit: &Edit) -> Option<Host> {
    (!syntax.text.get(edit.bytes.clone())?.contains('\n')).then_some(())?;
    let host = |node: Node| {
        let parent = node.parent()?;
        // Its value must be a constant, or its type follows from it.
        let is_fixed = || {
            parent.parent().is_some_and(|declaration| {
                let before = &syntax.text[declaration.start_byte()..node.start_byte()];
                let says = |word| before.contains(word);
                says("const")
                    || says("auto")
                    || says("&")
                    || parent_kind(declaration) == "translation_unit"
            })
        };
        let role = match parent.kind() {
            "condition_clause" if is_field(node, "value") => Role::Condition,
            "for_statement" if is_field(node, "condition") => Role::Condition,
            "for_statement" if is_field(node, "update") => Role::Effect,
            "expression_statement" => Role::Effect,
            "return_statement"
                if ancestors(parent).all(|outer| outer.kind() != "lambda_expression") =>
            {
                Role::Number
            }
            "init_declarator" if is_field(node, "value") && !is_fixed() => Role::Number,
            _ => return None,
        };
        let is_expression = node.is_named()
            && !node.kind().ends_with("_list")
            && !parent.has_error()
            && !syntax.text_of(node).contains(['\n', '#']);
        is_expression.then_some((node.start_byte(), node.end_byte(), role))
    };
    ancestors(syntax.node_at(edit.bytes.clone())?).find_map(host)
}

/// Each edit is a statement of its own, so that an error in one hides none in another.
fn schema(text: &str, edits: &[Edit], hosts: &BTreeMap<Host, Vec<usize>>) -> String {
    let (mut all, mut done) = (String::new(), 0);
    for (&(start, end, role), own) in hosts {
        let (old, tag) = (&text[start..end], FIRST_TAG + 2 * own[0] + 1);
        let (declared, taken) = match role {
            Role::Effect => (String::new(), ""),
            Role::Condition => ("long banrye_value;".into(), "banrye_value = !!"),
            Role::Number => (
                format!("__typeof__(({old}) * 1LL) banrye_value;"),
                "banrye_value = ",
            ),
        };
        let result = match role {
            Role::Effect => "(void)0",
            _ => "banrye_value",
        };
        // A declaration ahead of the first include would shut the precompiled header out.
        all += &text[done..start];
        all += &format!(
            "\n#line {tag}\n({{ extern long banrye_chosen __asm__(\"banrye_edit\"); {declared} switch (banrye_chosen) {{"
        );
        for &nth in own {
            let Edit { bytes, new, .. } = &edits[nth];
            let (before, after) = (&text[start..bytes.start], &text[bytes.end..end]);
            let (tag, case) = (FIRST_TAG + 2 * nth, nth + 1);
            let edited = [before, new, after].concat().replace('\n', " ");
            // An edit of a statement may add another.
            let edited = if role == Role::Effect {
                format!("{{ {edited}; }}")
            } else {
                format!("({edited})")
            };
            all += &format!("\n#line {tag}\ncase {case}: {taken}{edited}; break;");
        }
        all += &format!("\n#line {tag}\ndefault: {taken}({old}); }} {result}; }})\n#line 1\n");
        done = end;
    }
    all + &text[done..]
}
