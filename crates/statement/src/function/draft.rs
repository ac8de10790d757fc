//! Drafts a signature's rules from a statement. A rule counts only if every example keeps it.

use banrye_signature::{Scanner, Signature, Type};
use itertools::Itertools;

use super::reader::Reader;
use super::subjects::Subjects;
use super::{FunctionStatement, legend};
use crate::comments::HEADING;
use crate::limits::sentences;
use crate::pattern::Pattern;

/// More than these are not the limits of one problem.
const MOST_SENTENCES: usize = 200;
static SIZE: Pattern = Pattern::new(
    r"(?:^|[=*] )([A-Za-z]\w*)(?: [-+] \d+)? == len\(|len\([^()]*\) == (?:\d+ \* )?([A-Za-z]\w*)(?:$| [-+=<])",
);
/// The functions that a case calls, with their parameters: one, or a class's constructor and its methods.
pub type Calls = Vec<(String, Vec<(String, Type)>)>;

#[derive(Default)]
pub struct FunctionDraft {
    /// The declarations, and then the rest.
    pub(super) lines: Vec<String>,
    pub(super) cases: Vec<String>,
    pub understood: Vec<String>,
    pub not_understood: Vec<String>,
    pub notes: Vec<String>,
}

impl FunctionStatement {
    /// Each example as a case.
    pub fn cases(&self) -> Vec<String> {
        self.examples
            .iter()
            .map(|example| {
                example
                    .arguments
                    .iter()
                    .map(|value| format!("{value}\n"))
                    .join("")
            })
            .collect()
    }

    pub fn node_type(&self, parameter: &str) -> Option<Type> {
        legend::node_type(parameter, &self.legend.join(" "))
    }

    /// Those of a class's method, as the story declares it.
    pub fn parameters_of(&self, method: &str) -> Option<Vec<String>> {
        let start = format!("{method}(");
        let list = self
            .legend
            .iter()
            .find_map(|line| {
                line.split_once(&start)
                    .filter(|(before, _)| before.ends_with([' ', '`']) || before.is_empty())
            })?
            .1;
        let name = |own: &str| {
            Some(
                own.trim_end_matches(['[', ']', ' '])
                    .rsplit([' ', '&', '*', ']'])
                    .next()?
                    .to_owned(),
            )
        };
        list.split_once(')')?
            .0
            .split(',')
            .map(|own| name(own).filter(|name| Scanner::whole(name, Scanner::name).is_some()))
            .collect()
    }

    pub fn is_in_place(&self) -> bool {
        self.legend.iter().any(|line| legend::is_in_place(line))
    }

    /// The rules that its listed limits give.
    ///
    /// # Errors
    /// If an example does not have the types of the calls, or there are too many sentences.
    pub fn limits(&self, calls: &Calls) -> Result<FunctionDraft, String> {
        self.read_for(calls).map(|reader| reader.draft)
    }

    /// The whole draft, in which what the statement leaves open is like the examples.
    ///
    /// # Errors
    /// As for [`FunctionStatement::limits`].
    pub fn draft(&self, calls: &Calls) -> Result<FunctionDraft, String> {
        let mut reader = self.read_for(calls)?;
        reader.guess();
        reader.fill_gaps();
        reader.judge();
        Ok(reader.draft)
    }

    fn read_for(&self, calls: &Calls) -> Result<Reader<'_>, String> {
        let draft = FunctionDraft {
            lines: Signature::declare(calls, self.is_class),
            cases: self.cases(),
            ..FunctionDraft::default()
        };
        let signature = Signature::parse(&draft.rules()).map_err(|fault| fault.message)?;
        for (nth, case) in (1..).zip(&draft.cases) {
            let mismatch = |why: String| {
                format!(
                    "example {nth} does not fit {}: {why}",
                    draft.lines.join("; ")
                )
            };
            signature
                .read(case)
                .map_err(|fault| mismatch(fault.message))?;
        }
        let [story, listed] = [&self.legend, &self.constraints].map(|lines| {
            lines
                .iter()
                .flat_map(|line| sentences::of(line))
                .collect_vec()
        });
        if story.len().max(listed.len()) > MOST_SENTENCES {
            return Err(format!(
                "it passes the limit of {MOST_SENTENCES} sentences in its story or its limits"
            ));
        }
        let parameters = calls.iter().flat_map(|(_, own)| own).cloned().collect();
        let mut reader = Reader {
            statement: self,
            known: Subjects::new(parameters),
            draft,
            story,
            powers: Vec::new(),
        };
        reader.read(&listed);
        Ok(reader)
    }
}

impl FunctionDraft {
    /// Without the heading that marks a draft.
    pub(super) fn rules(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).join("")
    }

    pub fn without_declarations(&self) -> String {
        let is_added =
            |line: &&String| !line.starts_with("function:") && !line.starts_with("struct:");
        self.lines
            .iter()
            .filter(is_added)
            .map(|line| format!("{line}\n"))
            .join("")
    }

    pub fn text(&self) -> String {
        format!(
            "{HEADING} of a function's arguments, a line for each. Correct it, or add rules.\n{}",
            self.rules()
        )
    }

    pub fn add(&mut self, line: String) {
        self.lines
            .extend((!self.lines.contains(&line)).then_some(line));
    }

    /// With a hidden size for each name that an equation gives to a length.
    pub(super) fn with(&self, rules: &[String], known: &Subjects) -> Option<Vec<String>> {
        let named = rules
            .iter()
            .flat_map(|rule| SIZE.captures_iter(rule))
            .filter_map(|found| found.get(1).or(found.get(2)));
        let sizes = named
            .map(|name| name.as_str())
            .filter(|name| !known.names().contains(name))
            .map(|name| format!("size: {name}"));
        let lines = sizes
            .filter(|line| !self.lines.contains(line))
            .unique()
            .chain(rules.iter().cloned())
            .collect_vec();
        let signature = Signature::parse(&(self.rules() + &lines.join("\n"))).ok()?;
        self.cases
            .iter()
            .all(|case| signature.read(case).is_ok())
            .then_some(lines)
    }

    /// Adds the first reading that the examples bear out, if any, with the comment that `ground` gives for it.
    pub(super) fn keep(
        &mut self,
        readings: &[Vec<String>],
        known: &Subjects,
        ground: impl Fn(&[String]) -> String,
    ) -> bool {
        let borne_out = readings
            .iter()
            .find_map(|reading| Some((ground(reading), self.with(reading, known)?)));
        let Some((ground, lines)) = borne_out else {
            return false;
        };
        for line in lines {
            let is_known = self
                .lines
                .iter()
                .any(|own| own.split("  # ").next() == Some(&line));
            self.lines.extend((!is_known).then(|| {
                if line.starts_with("size:") {
                    line
                } else {
                    format!("{line}  {ground}")
                }
            }));
        }
        true
    }
}
