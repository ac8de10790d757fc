//! The calls that a statement shows: after `Input:` and `Output:`, or as the rows of a table.

use banrye_signature::{Outcome, Scanner, Value};
use itertools::Itertools;

use super::Example;
use crate::pattern::Pattern;

const MOST_EXAMPLES: usize = 200;

static INPUT: Pattern = Pattern::new(r"(?m)(?:^\W*|\d: *)Input\b[\s:*]*");
static LABEL: Pattern = Pattern::new(r"Input\**:[ *]*\S|Example\b[^\n]{0,4}:");
static OUTPUT: Pattern = Pattern::new(r"\bOutput\b[\s:*]*");
static GROUPED: Pattern = Pattern::new(r"^\s*-?\d{1,3}(?:,\d{3})+");
static TABLE: Pattern = Pattern::new(r"입출력\s*예[^\n]*\n");

/// And whether they are a class's. Only a page that `names_a_solution` can have a table of them.
pub fn of(text: &str, names_a_solution: bool) -> Option<(Vec<Example>, bool)> {
    let text = &text.replace('`', "");
    let labelled = INPUT.split(text).skip(1).filter_map(labelled);
    let mut examples = labelled.take(MOST_EXAMPLES).collect_vec();
    // Under a mere heading, `x = 1` may be a line that a program reads.
    examples.retain(|example| LABEL.is_match(text) || is_a_list_of_calls(example));
    if examples.is_empty() && names_a_solution {
        examples = TABLE
            .find_iter(text)
            .find_map(|heading| rows(&text[heading.end()..]))?;
    }
    let is_class = examples.first().is_some_and(is_a_list_of_calls);
    // Bare numbers are what a program that reads its input is given.
    let is_a_call = |example: &Example| {
        example.names.iter().all(|name| !name.is_empty()) || example.arguments[0].items().is_some()
    };
    let count = examples
        .iter()
        .find(|example| is_a_call(example))?
        .arguments
        .len();
    examples.retain(|example| example.arguments.len() == count);
    Some((examples, is_class))
}

fn is_a_list_of_calls(example: &Example) -> bool {
    let [Value::List(names), Value::List(lists)] = &example.arguments[..] else {
        return false;
    };
    let is_a_class = names
        .first()
        .and_then(Value::text)
        .is_some_and(|name| name.starts_with(char::is_uppercase));
    is_a_class
        && example.names[0].is_empty()
        && names.len() == lists.len()
        && names.iter().all(|name| name.text().is_some())
}

fn labelled(text: &str) -> Option<Example> {
    let (mut scanner, mut example) = (
        Scanner::new(text),
        Example {
            names: Vec::new(),
            arguments: Vec::new(),
            result: None,
        },
    );
    while !scanner
        .rest
        .trim_start_matches([' ', '\n', '*'])
        .starts_with("Output")
    {
        let name = scanner.attempt(|scanner| {
            scanner
                .name()
                .filter(|_| scanner.take("=") || scanner.take(":"))
        });
        example.names.push(name.unwrap_or_default().into());
        example.arguments.push(Value::scan(&mut scanner)?);
        scanner.take_while(|letter| ",;.".contains(letter));
    }
    let output = &scanner.rest[OUTPUT.find(scanner.rest)?.end()..];
    let mut scanner = Scanner::new(output);
    example.result = Value::scan(&mut scanner).and_then(|result| {
        let rest = scanner.rest.lines().next().unwrap_or_default();
        let rest = rest
            .split("Explanation")
            .next()
            .unwrap_or(rest)
            .trim_end_matches([' ', '.', '*']);
        Some(format!("{result}{rest}\n")).filter(|whole| Outcome::parse(whole).is_some())
    });
    (!example.arguments.is_empty()).then_some(example)
}

fn cell(scanner: &mut Scanner) -> Option<Value> {
    let value = match GROUPED.find(scanner.rest) {
        Some(number) => {
            scanner.rest = &scanner.rest[number.end()..];
            Value::parse(&number.as_str().replace(',', ""))
        }
        None => Value::scan(scanner),
    };
    value.filter(|_| scanner.rest.chars().next().is_none_or(char::is_whitespace))
}

/// The names of the columns, of which the last is the result's, and then the cells.
fn rows(text: &str) -> Option<Vec<Example>> {
    let text = &text.replace('|', " ");
    let (mut scanner, mut names) = (Scanner::new(text), Vec::new());
    while Value::scan(&mut scanner.clone()).is_none() {
        names.push(scanner.name()?.to_owned());
        scanner.attempt(|scanner| {
            Some(scanner.take_while(|letter| "-: ".contains(letter)))
                .filter(|rule| rule.contains("--"))
        });
    }
    let cells = std::iter::from_fn(|| cell(&mut scanner)).collect_vec();
    names.pop().filter(|_| !names.is_empty())?;
    let example = |row: &[Value]| Example {
        names: names.clone(),
        arguments: row[..names.len()].into(),
        result: Some(format!("{}\n", row[names.len()])),
    };
    Some(
        cells
            .chunks_exact(names.len() + 1)
            .take(MOST_EXAMPLES)
            .map(example)
            .collect_vec(),
    )
    .filter(|all| !all.is_empty())
}
