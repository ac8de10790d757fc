//! What a sentence in words may mean, as rules. The examples choose among the readings.

use std::collections::BTreeSet;

use banrye_signature::{Collection, Type, Value};
use itertools::Itertools;

use super::subjects::{Subjects, depths};
use super::wording::Wording;
use crate::pattern::{Pattern, Rewriting};

/// Each of these must hold, in the first of its readings that the examples bear out. A reading is one rule or more.
pub type Meaning = Vec<Vec<Vec<String>>>;

/// Drops the words that change nothing, and makes one mark of several subjects.
static BARE: Rewriting = Rewriting::new(&[
    (
        r"\b(?:all|each|every|both|the|given|only|pairwise|input|english|always|also)\b",
        " ",
    ),
    (r"\s+", " "),
    (r"^ | $", ""),
    (r"§(?:(?:,? and|,) §)+", "§"),
    (
        r"^(?:of )?(?:(?:integer|value|element|number|string|word|character|letter|point|pair|interval|tuple|row|array|coordinate)s? )?(?:(?:of|in) )?(?:array |string )?[\[(]?§[\])]?(?: values)?",
        "§",
    ),
]);

static HARMLESS: Pattern = Pattern::new(concat!(
    r"^(?:§|values|coordinates|numbers|inputs?) (?:is an|are) integers?$|^answers? within|^at least one call|^(?:can|could) you|^it can be (?:shown|proven|proved)|^\(?i\.e\.|\bo\(|extra space|",
    r"^(?:§|there|graph|tree|it) (?:may|can|could|might) (?:contain|be|have|exist) (?:\w+ )?(?:duplicate|multiple|repeat|self|cycle|empty|negative|leading|disconnected|parallel|two)|",
    r"수도? 있습니다$|(?:return|반환) ?(?:해 ?주세요|합니다)$|^§ (?:is|are) not necessarily|^(?:binary )?tree is (?:a )?valid|^§ (?:is|represents) a (?:valid )?binary tree$",
));
static LETTERS: Pattern = Pattern::new(
    r"^(§|strings?|words|문자열) (?:consists?|contains?|has|(?:is|are)(?: composed| made(?: up)?)?)(?: of)?:? (.*)$",
);
static LETTER_RANGE: Pattern = Pattern::new(
    r"(?:from |in (?:range )?\[?)?([\x{f0000}-\x{f00ff}]|\b\w\b)(?: (?:to|through) | ?- ?)([\x{f0000}-\x{f00ff}]|\b\w\b)\]?|in range \[([\x{f0000}-\x{f00ff}]), ([\x{f0000}-\x{f00ff}])\]",
);
static LETTER_WORD: Pattern = Pattern::new(r"(?:lower|upper)(?:[ -]?case)?|[a-z]+|\S");
static CHOICE: Pattern = Pattern::new(
    r"^§ (?:(?:is|are) (?:either |one of:? |equal to )?|(?:consists? of|contains?) )(?:(?:values|strings|integers) )?((?:(?:-?\d+|[\x{f0000}-\x{f00ff}])(?:'?s)?(?:,? (?:or|and) |, ?|$))+)$",
);
static CHOSEN: Pattern = Pattern::new(r"-?\d+|[\x{f0000}-\x{f00ff}]");
static DISTINCT: Pattern = Pattern::new(concat!(
    r"^(§|(?:values|points|elements|intervals|pairs|integers|strings|words|edges)(?: (?:of|in) (?:tree|list|array|matrix|grid))?|nodes have) ",
    r"(?:(?:is|are|values are) )?(?:unique|distinct|different)(?: values)?$|",
    r"^§ (?:consists of|contains|has) (?:(?:distinct|unique) \w+|no duplicates?(?: \w+)?)$|^there are no duplicates?(?: \w+)? in §$",
));
static SORTED: Pattern = Pattern::new(
    r"^§ (?:is|are) (?:sorted(?: in(?: an?)?)?|in)? ?(strictly )?(ascending|increasing|non-?decreasing|descending|decreasing|non-?increasing)?(?: order)?$",
);
static PERMUTATION: Pattern = Pattern::new(r"^§ is a permutation\b");
static MEMBER: Pattern = Pattern::new(
    r"^§ (?:is|are|exists?|appears?)(?: an? (?:integer|element|value|string))? (?:in|from|of|one of)(?: array| list)? §$",
);
static COUNT: Pattern = Pattern::new(
    r"^(?:there (?:is|are)|§ (?:contains|has)) (exactly|at most|at least) (one|two|\d+) ([\x{f0000}-\x{f00ff}]|\d+)(?: (?:character|cell)s?)?(?: in (?:§|grid|string))?$",
);
static LATER_ROWS: Pattern = Pattern::new(r"§.* for (?:i != 0|i >= 1|i > 0|1 <= i|0 < i)");
/// A phrase, the arguments that it is about if it names none, and its readings.
type Phrase = (
    Pattern,
    fn(&Type) -> bool,
    &'static [&'static [&'static str]],
);
static SHAPES: [Phrase; 10] = [
    (
        Pattern::new(r"^integers in rows? are sorted in (?:ascending|non-decreasing) order$"),
        is_a_table,
        &[&["ascending(§[i][j])"]],
    ),
    (
        Pattern::new(r"^integers in columns? are sorted in (?:ascending|non-decreasing) order$"),
        is_a_table,
        &[&["§[i][j] <= §[i+1][j]"]],
    ),
    (
        Pattern::new(
            r"^(?:§|graph(?: represented by §)?|edges) (?:represents?|forms?|is|make) (?:an? )?(?:valid )?(?:undirected )?trees?$",
        ),
        is_a_table,
        &[TREE, PARENTS],
    ),
    (
        Pattern::new(
            r"^(?:there (?:is|are) no|graph (?:does not contain|has no)) (?:repeated|duplicate|multiple|parallel|self.?)\s?(?:edges|connections|roads|loops|§)(?: (?:and|or) (?:no )?(?:repeated|duplicate|multiple|self.?)\s?(?:edges|loops|§))?(?: among §)?$|^there is at most one (?:edge|road) (?:between|connecting) any (?:two|pair of) \w+$",
        ),
        is_a_table,
        &[
            &["simple(§)"],
            &["distinct(§[i][0], §[i][1])", "§[i][0] != §[i][1]"],
        ],
    ),
    (
        Pattern::new(r"^graph is connected$|^you can reach any \w+ from any other \w+$"),
        is_a_table,
        &[&["connected(§)"]],
    ),
    (
        Pattern::new(r"^graph is (?:directed and acyclic|acyclic|a dag|a directed acyclic graph)$"),
        is_a_table,
        &[&["acyclic(§)"]],
    ),
    (
        Pattern::new(r"^(?:§|tree) is (?:a )?(?:valid )?(?:binary search tree|bst)$"),
        Type::is_node,
        &[SEARCH_TREE],
    ),
    (
        Pattern::new(
            r"^(?:§|words) (?:are|is) separated by (?:a single|exactly one|one) space$|^§ (?:contains no two consecutive spaces|does not begin or end with a space)$|^(?:§ (?:does not|do not) (?:have|contain)(?: any)?|§ has no|there are no) leading or trailing spaces(?: in §)?$",
        ),
        has_letters,
        &[&["spaced(§)"], &["spaced(§[i])"]],
    ),
    (
        Pattern::new(
            r"^§ (?:(?:does not|do not) (?:have|contain)(?: any)?|has no|have no|contains no) leading zero(?:e?s)?(?:,? except for (?:number )?(?:zero|0) itself)?$",
        ),
        has_letters,
        &[&["numeral(§)"], &["numeral(§[i])"], &["§[0] != 0"]],
    ),
    (
        Pattern::new(r"^§ is a (?:valid|balanced) parenthes[ei]s string$"),
        has_letters,
        &[&["balanced(§)"]],
    ),
];
pub const TREE: &[&str] = &["tree(§)"];
pub const PARENTS: &[&str] = &["parents(§)", "§[0] == -1", "-1 <= §[i] < len(§)"];
pub const SEARCH_TREE: &[&str] = &["ascending(§[i].val)", "distinct(§[i].val)"];

pub fn about(subject: &str, rules: &[&str]) -> Vec<String> {
    rules
        .iter()
        .map(|rule| rule.replace('§', subject))
        .collect()
}

/// The readings of one rule, for a subject or for what it holds.
pub fn at_any_depth(subject: &str, rules: &[&str]) -> Vec<Vec<String>> {
    let paths = std::iter::once(format!("{subject}[i].val")).chain(depths(subject));
    paths.map(|path| about(&path, rules)).collect()
}

fn has_letters(kind: &Type) -> bool {
    kind.all().iter().any(|part| matches!(part, Type::Char(_)))
}

fn is_a_table(kind: &Type) -> bool {
    matches!(kind, Type::Many(Collection::List, row) if row.is(Collection::List))
}

/// `None` if it is not understood. `shown` gives the letters that the examples have in an argument.
pub fn meaning(
    wording: &Wording,
    text: &str,
    known: &Subjects,
    shown: &dyn Fn(&str) -> BTreeSet<char>,
) -> Option<Meaning> {
    let (skeleton, subjects) = known.skeleton(text);
    let bare = &BARE.apply(&skeleton);
    let each = |subjects: &[String], readings: &dyn Fn(&str) -> Vec<Vec<String>>| {
        Some(
            subjects
                .iter()
                .map(|subject| readings(subject))
                .collect_vec(),
        )
        .filter(|all| !all.is_empty())
    };
    let or_else = |is_wanted: fn(&Type) -> bool| {
        if subjects.is_empty() {
            known.named(is_wanted)
        } else {
            subjects.clone()
        }
    };
    if HARMLESS.is_match(bare) {
        return Some(Vec::new());
    } else if let Some(found) = CHOICE.captures(bare) {
        let values = CHOSEN
            .find_iter(&found[1])
            .map(|value| wording.spelt(value.as_str()).replace('"', ""))
            .collect_vec();
        let quoted = Value::List(values.iter().cloned().map(Value::Text).collect());
        let rules = [
            format!("§ in {quoted}"),
            format!("§ in [{}]", values.join(", ")),
        ];
        return each(&subjects, &|subject| {
            rules
                .iter()
                .flat_map(|rule| at_any_depth(subject, &[rule]))
                .collect()
        });
    } else if let Some(letters) = LETTERS
        .captures(bare)
        .and_then(|found| letters(wording, &found[2]))
    {
        return each(&or_else(has_letters), &|subject| {
            let with_shown = letters
                .union(&shown(Subjects::root(subject)))
                .copied()
                .collect();
            let rules = [&letters, &with_shown]
                .map(|all: &BTreeSet<char>| format!("§ in {}", Value::Text(all.iter().collect())));
            rules
                .iter()
                .flat_map(|rule| {
                    depths(subject)
                        .into_iter()
                        .map(|path| vec![rule.replacen('§', &path, 1)])
                })
                .collect()
        });
    } else if DISTINCT.is_match(bare) {
        if subjects.len() > 1 && skeleton.contains(['(', '[']) {
            return Some(vec![vec![vec![format!(
                "distinct({})",
                subjects.join(", ")
            )]]]);
        } else if subjects.len() > 1
            && subjects
                .iter()
                .all(|own| known.named(|kind| kind.parts().is_empty()).contains(own))
        {
            return Some(vec![vec![
                subjects
                    .iter()
                    .array_combinations()
                    .map(|[a, b]| format!("{a} != {b}"))
                    .collect(),
            ]]);
        }
        // The values of a table differ, and not only its rows.
        let is_of_cells = ["integer", "value", "element", "number", "character"]
            .iter()
            .any(|word| skeleton.contains(word));
        return each(
            &or_else(|kind| !kind.parts().is_empty() && !kind.is(Collection::Text)),
            &|subject| {
                let mut readings = at_any_depth(subject, &["distinct(§)"]);
                if is_of_cells
                    && known
                        .named(is_a_table)
                        .iter()
                        .any(|own| own == Subjects::root(subject))
                {
                    readings[1..].reverse();
                }
                if is_of_cells && subject.ends_with("[i]") {
                    readings.insert(0, vec![format!("unique({subject}[j])")]);
                }
                readings
            },
        );
    } else if let Some(found) = SORTED.captures(bare) {
        let word = found.get(2).map_or("", |word| word.as_str());
        let is_falling = [
            "descending",
            "decreasing",
            "non-increasing",
            "nonincreasing",
        ]
        .contains(&word);
        let order = if is_falling {
            "descending(§)"
        } else {
            "ascending(§)"
        };
        let rules = if found.get(1).is_some() {
            vec![order, "distinct(§)"]
        } else {
            vec![order]
        };
        // A row that is sorted is not a list of rows that is.
        return each(&subjects, &|subject| {
            at_any_depth(subject, &rules)
                .into_iter()
                .take(3)
                .rev()
                .collect()
        });
    } else if PERMUTATION.is_match(bare) && (subjects.len() == 1 || !bare.ends_with("of §")) {
        return Some(vec![permutations(subjects.first()?)]);
    } else if let ([own @ .., list], true) = (&subjects[..], MEMBER.is_match(bare)) {
        return each(own, &|subject| {
            at_any_depth(subject, &[&format!("§ in {list}")])
        });
    } else if let Some(found) = COUNT.captures(bare) {
        let sign = if &found[1] == "exactly" {
            "=="
        } else if &found[1] == "at most" {
            "<="
        } else {
            ">="
        };
        let count = found[2].replace("one", "1").replace("two", "2");
        let rule = format!("count(§, {}) {sign} {count}", wording.spelt(&found[3]));
        let subject = or_else(|kind| !kind.parts().is_empty())
            .into_iter()
            .exactly_one()
            .ok()?;
        // A count in each of several strings is not one in all.
        return (!subject.contains('['))
            .then(|| vec![at_any_depth(&subject, &[&rule]).into_iter().rev().collect()]);
    } else if LATER_ROWS.is_match(bare) {
        return Some(vec![vec![about(
            Subjects::root(subjects.first()?),
            PARENTS,
        )]]);
    }
    let (_, implied, readings) = SHAPES.iter().find(|(pattern, ..)| pattern.is_match(bare))?;
    let of_one = |subject: &str| {
        readings
            .iter()
            .map(|rules| about(subject, rules))
            .collect_vec()
    };
    match subjects.is_empty() {
        true => Some(vec![
            or_else(*implied)
                .iter()
                .flat_map(|subject| of_one(subject))
                .collect(),
        ]),
        false => each(&subjects, &of_one),
    }
}

pub fn permutations(subject: &str) -> Vec<Vec<String>> {
    ["0 <= §[i] < len(§)", "1 <= §[i] <= len(§)"]
        .map(|range| about(subject, &["distinct(§[i])", range]))
        .into()
}

/// Those that a description lists. `None` if it says anything else.
fn letters(wording: &Wording, description: &str) -> Option<BTreeSet<char>> {
    let mut letters = BTreeSet::new();
    let one = |text: &str| {
        let letter = text.chars().next()?;
        wording
            .quote(letter)
            .map_or(Some(letter), |quote| quote.chars().exactly_one().ok())
    };
    for found in LETTER_RANGE.captures_iter(description) {
        let (first, last) = found
            .iter()
            .skip(1)
            .flatten()
            .map(|end| one(end.as_str()))
            .collect_tuple()?;
        letters.extend(first?..=last?);
    }
    let (is_ranged, rest) = (letters.clone(), LETTER_RANGE.replace_all(description, " "));
    let words = LETTER_WORD
        .find_iter(&rest)
        .map(|word| word.as_str())
        .collect_vec();
    let has_case = words
        .iter()
        .any(|word| word.starts_with("lower") || word.starts_with("upper"));
    // In "the capitals 'A', 'E'", only those are meant.
    let is_listed = |word: usize| {
        let next = words[word + 1..]
            .iter()
            .find(|next| !next.starts_with("letter"));
        next.is_some_and(|next| next.chars().any(|it| wording.quote(it).is_some()))
    };
    for (nth, word) in words.iter().enumerate() {
        let class = match *word {
            _ if (word.starts_with("lower") || word.starts_with("upper")) && is_listed(nth) => {
                Vec::new()
            }
            _ if word.starts_with("lower") => vec!['a'..='z'],
            _ if word.starts_with("upper") => vec!['A'..='Z'],
            "letter" | "letters" | "alphabet" | "alphabets" if !has_case && !is_listed(nth) => {
                vec!['a'..='z', 'A'..='Z']
            }
            "digit" | "digits" | "numeric" if !is_listed(nth) => vec!['0'..='9'],
            "space" | "spaces" | "whitespace" => vec![' '..=' '],
            "printable" => vec![' '..='~'],
            "letter" | "letters" | "alphabet" | "alphabets" | "digit" | "digits" | "character"
            | "characters" | "ascii" | "symbols" | "special" | "and" | "or" | "a" | "an" | "of"
            | "either" | "inclusive" | "dot" | "exclamation" | "question" | "mark"
            | "parentheses" | "," | "(" | ")" | "/" | "latin" | "case" => Vec::new(),
            _ => match word.chars().exactly_one().ok()? {
                mark if mark.is_ascii_punctuation() => vec![mark..=mark],
                quote => wording
                    .quote(quote)?
                    .chars()
                    .map(|letter| letter..=letter)
                    .collect(),
            },
        };
        // "Digits from 1 to 9" are only those.
        let is_narrowed = class
            .iter()
            .any(|range| is_ranged.iter().any(|letter| range.contains(letter)));
        letters.extend(class.into_iter().flatten().filter(|_| !is_narrowed));
    }
    (!letters.is_empty()).then_some(letters)
}
