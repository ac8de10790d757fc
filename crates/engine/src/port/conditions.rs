//! A precondition in Python, as rules where it can be, since a rule makes inputs and a filter only drops them.

use banrye_signature::{Scanner, Signature, Value};

/// `§` is a parameter. These only help to make inputs, and Python still decides.
const IDIOMS: [(&str, &str); 11] = [
    ("§==sorted(§)", "ascending(§[i])"),
    ("sorted(§)==§", "ascending(§[i])"),
    ("list(§)==sorted(§)", "ascending(§[i])"),
    ("len(set(§))==len(§)", "distinct(§[i])"),
    ("len(§)==len(set(§))", "distinct(§[i])"),
    ("§.isascii()", "§[i] <= 127"),
    ("§.isdigit()", "§[i] in \"0123456789\""),
    ("§.islower()", "§[i] in \"abcdefghijklmnopqrstuvwxyz\""),
    ("§.isupper()", "§[i] in \"ABCDEFGHIJKLMNOPQRSTUVWXYZ\""),
    ("math.isfinite(§)", "-1e308 <= § <= 1e308"),
    ("§", "len(§) >= 1"),
];

/// The pieces of an expression between the uses of a word, outside brackets and strings.
fn split<'a>(expression: &'a str, word: &str) -> Vec<&'a str> {
    let (mut scanner, mut depth, mut pieces, mut start) =
        (Scanner::new(expression), 0, Vec::new(), 0);
    while let Some(next) = scanner.peek() {
        let before = expression.len() - scanner.rest.len();
        match scanner.name() {
            Some(name) if name == word && depth == 0 => {
                pieces.push(expression[start..before].trim());
                start = before + word.len();
            }
            Some(_) => {}
            None if "\"'".contains(next) && Value::scan(&mut scanner).is_some() => {}
            None => {
                depth += i32::from("([{".contains(next)) - i32::from(")]}".contains(next));
                scanner.rest = &scanner.rest[next.len_utf8()..];
            }
        }
    }
    pieces.push(expression[start..].trim());
    pieces
}

/// `all(x > 0 for x in xs)` is `xs[i] > 0`.
fn for_all(part: &str) -> Option<String> {
    let inner = part.strip_prefix("all(")?.strip_suffix(')')?;
    let [claim, source] = split(inner, "for")[..] else {
        return None;
    };
    let [item, list] = split(source, "in")[..] else {
        return None;
    };
    let (mut scanner, mut rule) = (Scanner::new(claim), String::new());
    while let Some(next) = scanner.peek() {
        match scanner.name() {
            Some(name) => {
                rule += &if name == item {
                    format!(" {list}[i] ")
                } else {
                    format!(" {name} ")
                }
            }
            None => match "\"'"
                .contains(next)
                .then(|| Value::scan(&mut scanner))
                .flatten()
            {
                Some(text) => rule += &text.to_string(),
                None => {
                    (rule, scanner.rest) =
                        (format!("{rule}{next}"), &scanner.rest[next.len_utf8()..])
                }
            },
        }
    }
    Some(rule)
}

/// The lines that add it to a signature.
pub fn lines(condition: &str, signature: &str) -> String {
    let condition = &condition.replace(['\n', '\r'], " ");
    let is_a_conjunction = ["or", "if", "lambda"]
        .iter()
        .all(|word| split(condition, word).len() == 1);
    let parts = if is_a_conjunction {
        split(condition, "and")
    } else {
        vec![condition.trim()]
    };
    let is_a_rule = |rule: &String| {
        Signature::parse(&format!("{signature}{rule}")).is_ok() && !rule.contains(':')
    };
    let mut lines = String::new();
    let mut is_exact = true;
    for part in parts {
        let bare = part.replace(' ', "");
        let names = bare.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let mut idioms = names.flat_map(|name| {
            IDIOMS.map(|(idiom, rule)| (idiom.replace('§', name), rule.replace('§', name)))
        });
        let idiom = idioms
            .find(|(idiom, _)| *idiom == bare)
            .map(|(_, rule)| rule);
        let rule = idiom
            .or_else(|| for_all(part))
            .or(Some(part.into()))
            .filter(is_a_rule);
        // Where Python would raise, a rule says nothing.
        is_exact &= rule.as_deref() == Some(part) && !part.contains(['[', '/', '%', ',']);
        lines.extend(rule.map(|rule| rule + "\n"));
    }
    lines
        + &if is_exact {
            String::new()
        } else {
            format!("where: {condition}\n")
        }
}
