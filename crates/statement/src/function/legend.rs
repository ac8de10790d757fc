//! What the story of a problem says of its arguments and of its judging, beside the listed limits.

use banrye_signature::{Collection, Type};
use itertools::Itertools;

use super::phrases::{PARENTS, SEARCH_TREE, TREE, about, permutations};
use super::subjects::Subjects;
use crate::page::{SEVERAL_ANSWERS, tolerance};
use crate::pattern::Pattern;

/// Where what is given ends, and the task begins.
static TASK: Pattern = Pattern::new(
    r"(?i)(?:^|, |\band )(?:you (?:need|have|are asked) to |please )?(?:return|find|determine|check|write|implement|design|compute|count|calculate|construct|convert|remove|delete|sort|merge|output|rearrange|reorder|modify|build|split|partition)\b",
);
static GIVING: Pattern =
    Pattern::new(r"(?i)\bgiven\b|^there (?:is|are|exists)|^(?:you|we) have|주어");
static BINDING: Pattern = Pattern::new(
    r"(?i)\bguarantee|\b(?:may|can) (?:safely )?assume|\b(?:inputs?|test ?cases|tests) (?:is|are|will be) (?:generated|given|such|designed)|\bwill (?:always|never)\b|\bis always\b|항상|보장|주어지지 않|경우만 입력",
);
static PROPERTIES: Pattern =
    Pattern::new(r"(?i)\b(?:given|has|with)\b.*\bfollowing (?:\w+ )?properties:$");
static ANY_ORDER: Pattern = Pattern::new(
    r"(?i)\b(?:return|returned|answer|output|result|put|list)\b.*\bin any order|\border\b.{0,40}\b(?:does(?: not|n't) matter|may be changed)|순서는 상관",
);
static IN_ANY_ORDER: Pattern = Pattern::new(r"(?i)\bin any order|순서는 상관");
static OTHER_ANSWERS: Pattern = Pattern::new(concat!(
    r"(?i)\balso (?:be )?(?:an? )?(?:\w+ )?(?:accepted|acceptable|(?:valid|correct|possible) (?:answers?|outputs?|solutions?))|\b(?:would|will) also be (?:accepted|correct|valid)|",
    r"\b(?:an)?other (?:possible|valid|accepted|correct) (?:answers?|outputs?)|\b(?:a|at|uniformly) random\b|\brandomly\b|\breturn (?:one of|either)\b|Explanation:? Either\b|\bany valid\b",
));
static IN_PLACE: Pattern = Pattern::new(r"(?i)do not return anything|\bmodify\b.*\bin.place");
static FITS: Pattern = Pattern::new(
    r"(?i)\b(?:answer|result|output|return value)s? (?:\w+ ){0,4}?(?:fits? (?:in|on|within|into)|(?:in|within) the range of) (?:an? )?(?:signed )?(32|64).bit",
);
static TABLE: Pattern = Pattern::new(r"\b([a-z]) ?(?:x|\*|by) ?([a-z])\b");
static LENGTHS: Pattern = Pattern::new(r"\bof (?:length|size)s? ([a-z]) and ([a-z])\b");
/// A task that collects things, and one that puts them in an order.
static COLLECTING: Pattern = Pattern::new(
    r"(?i)\b(?:return|find) (?:a (?:list|set) of |an array (?:of|containing) |the (?:list|set) of )?all\b",
);
static ORDERING: Pattern =
    Pattern::new(r"(?i)order|sort|lexicograph|\b(?:ans|answer|result|res)\[|left to right");
static LENGTH: Pattern = Pattern::new(
    r"\bof (?:(?:the )?(?:same|equal|even|odd) )?(?:length|size) ([a-z])\b|\b(?:of|with|containing) ([a-z]) (?:\w+ )?(?:integers|numbers|strings|elements|nodes)\b",
);

type Readings = fn(&str) -> Vec<Vec<String>>;
/// Words that promise something of what is given, with the rules that may say the same. One that has
/// none, or none that the examples keep, leaves a doubt.
static PROMISES: [(Pattern, Readings); 10] = [
    (Pattern::new(r"(?i)binary search trees?|\bBSTs?\b"), |own| {
        vec![about(own, SEARCH_TREE), about(own, &SEARCH_TREE[..1])]
    }),
    (
        Pattern::new(r"(?i)\bsorted\b|(?:ascending|descending|increasing|decreasing) order|정렬된"),
        |own| {
            let both = |order: &str| {
                let by_rows = format!(
                    "§[i][j] {} §[i+1][j]",
                    if order == "ascending" { "<=" } else { ">=" }
                );
                let of = |path: &str| format!("{order}(§{path})");
                [
                    vec![of("[i][j]"), by_rows],
                    vec![of("[i][0]")],
                    vec![of("[i][j]")],
                    vec![of("[i]")],
                ]
            };
            ["ascending", "descending"]
                .into_iter()
                .flat_map(both)
                .map(|rules| about(own, &rules.iter().map(String::as_str).collect_vec()))
                .collect()
        },
    ),
    (
        Pattern::new(
            r"(?i)\bstrictly (?:in|de)creasing|\bdistinct\b|\bunique\b|no duplicate|without duplicate|서로 다른",
        ),
        |own| {
            ["[i].val", "[i][j]", "[i][0]", "[i]"]
                .map(|path| vec![format!("distinct({own}{path})")])
                .into()
        },
    ),
    (Pattern::new(r"(?i)\bpermutation"), permutations),
    (
        Pattern::new(r"(?i)\b(?:undirected|rooted|weighted|a|family) tree\b"),
        |own| {
            vec![
                about(own, TREE),
                about(own, PARENTS),
                about(own, &["§[0].val == §[0].val"]),
            ]
        },
    ),
    (
        Pattern::new(r"(?i)\bconnected,? (?:\w+,? ){0,2}graph"),
        |own| vec![about(own, &["connected(§)"])],
    ),
    (Pattern::new(r"(?i)\bacyclic\b|\bDAG\b"), |own| {
        vec![about(own, &["acyclic(§)"])]
    }),
    (Pattern::new(r"(?i)\b(?:valid|balanced) parenthes"), |own| {
        vec![about(own, &["balanced(§)"])]
    }),
    (Pattern::new(r"(?i)\bsentence\b"), |own| {
        vec![about(own, &["spaced(§)"]), about(own, &["spaced(§[i])"])]
    }),
    (
        Pattern::new(concat!(
            r"(?i)\b(?:rotated|(?:complete|perfect|full|special) binary|non-?overlapping|disjoint|mountain|palindromic string|prime|convex|encoded|",
            r"(?:pre|in|post)order traversal|valid|expression|equation|formula|formatted|in the (?:form|format)|exactly (?:once|twice|two|one)|anagram)\b",
        )),
        |_| Vec::new(),
    ),
];

/// The sentences that must hold of the input: those that say so, and the properties that are listed for it.
pub fn binding<'a>(story: &[&'a str]) -> Vec<&'a str> {
    let mut is_listing = false;
    let is_one = |sentence: &&str| {
        let is_listed = is_listing && !TASK.is_match(sentence) && !GIVING.is_match(sentence);
        is_listing = is_listed || PROPERTIES.is_match(sentence);
        is_listed || is_binding(sentence)
    };
    story.iter().copied().filter(is_one).collect()
}

pub fn is_binding(sentence: &str) -> bool {
    BINDING.is_match(sentence)
}

/// The part of a sentence that says what is given, if it has one.
pub fn given<'a>(sentence: &'a str, known: &Subjects) -> Option<&'a str> {
    let part = &sentence[..TASK
        .find(sentence)
        .map_or(sentence.len(), |task| task.start())];
    let (skeleton, _) = known.skeleton(part);
    let describes = ["§ is", "§ are", "§ contains", "§ represents"]
        .iter()
        .any(|start| {
            skeleton
                .trim_start_matches("the ")
                .trim_start_matches("array ")
                .starts_with(start)
        });
    (GIVING.is_match(part) || describes).then_some(part)
}

/// For each promise that it makes: the readings, for each argument that it may be about.
pub fn promises(given: &str, known: &Subjects) -> Vec<Vec<Vec<Vec<String>>>> {
    let lists = known.named(|kind| !kind.parts().is_empty());
    let named = known
        .skeleton(given)
        .1
        .iter()
        .map(|path| Subjects::root(path).to_owned())
        .filter(|name| lists.contains(name))
        .unique()
        .collect_vec();
    let subjects = if named.is_empty() { &lists } else { &named };
    let made = PROMISES
        .iter()
        .filter(|(words, _)| words.is_match(given) && !lists.is_empty());
    made.map(|(_, readings)| subjects.iter().map(|own| readings(own)).collect())
        .collect()
}

/// The equations by which it names the sizes of what is given.
pub fn sizes(given: &str, known: &Subjects) -> Vec<String> {
    let lists = known.named(|kind| matches!(kind, Type::Many(..)));
    let mut named = known
        .skeleton(given)
        .1
        .into_iter()
        .filter(|name| lists.contains(name))
        .unique()
        .collect_vec();
    if named.is_empty() && lists.len() == 1 {
        named = lists;
    }
    let mut equations = Vec::new();
    for (nth, name) in named.iter().enumerate() {
        if let Some(found) = LENGTHS.captures(given) {
            equations.push(format!("len({name}) == {}", &found[1 + nth.min(1)]));
        } else if let Some(found) = TABLE.captures(given) {
            equations.extend([
                format!("len({name}) == {}", &found[1]),
                format!("len({name}[i]) == {}", &found[2]),
            ]);
        } else if let Some(size) = LENGTH
            .captures(given)
            .and_then(|found| found.get(1).or(found.get(2)))
        {
            equations.push(format!("len({name}) == {}", size.as_str()));
        }
    }
    equations
}

pub fn is_in_any_order(sentence: &str) -> bool {
    ANY_ORDER.is_match(sentence)
}

/// Whether a story asks for all of something, and is silent on their order.
pub fn leaves_the_order_open(story: &str) -> bool {
    COLLECTING
        .find(story)
        .is_some_and(|task| !ORDERING.is_match(&story[task.start()..]))
}

pub fn allows_several_answers(sentence: &str, is_an_explanation: bool) -> bool {
    OTHER_ANSWERS.is_match(sentence)
        || !is_an_explanation && SEVERAL_ANSWERS.is_match(&IN_ANY_ORDER.replace_all(sentence, ""))
}

pub fn is_in_place(sentence: &str) -> bool {
    IN_PLACE.is_match(sentence)
}

/// How many bits it promises that the result fits in.
pub fn result_width(sentence: &str) -> Option<u32> {
    FITS.captures(sentence)?[1].parse().ok()
}

pub fn allowed_error(sentence: &str) -> Option<f64> {
    tolerance(&sentence.replace('`', ""))
        .filter(|_| sentence.contains("ithin") || sentence.contains("오차"))
}

/// An argument without a type that is named as LeetCode names its nodes.
pub fn node_type(name: &str, legend: &str) -> Option<Type> {
    let name = name
        .trim_end_matches(|letter: char| letter.is_ascii_digit() || letter.is_ascii_uppercase());
    match name {
        "root" | "subRoot" if legend.contains("tree") => Some(Type::tree()),
        "head" | "l" | "list" if legend.contains("linked") => {
            Some(Collection::Linked.of(Type::integer(true, 32)))
        }
        _ => None,
    }
}
