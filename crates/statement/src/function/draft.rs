//! Drafts a signature's rules from a statement. A rule counts only if every example keeps it.

use std::collections::BTreeSet;

use banrye_signature::{Collection, Outcome, Scanner, Shown, Signature, Type, Value};
use itertools::Itertools;

use super::subjects::{Subjects, depths};
use super::wording::Wording;
use super::{FunctionStatement, legend, phrases};
use crate::comments::{GUESS, HEADING, IF_CERTAIN, SEVERAL_ANSWERS, STATED, UNSURE};
use crate::limits::sentences;
use crate::pattern::Pattern;

/// More than these are not the limits of one problem.
const MOST_SENTENCES: usize = 200;
const LONGEST_SENTENCE: usize = 1000;
/// LeetCode's, for any result that is a float.
const USUAL_ERROR: f64 = 1e-5;

static SIZE: Pattern = Pattern::new(
    r"(?:^|[=*] )([A-Za-z]\w*)(?: [-+] \d+)? == len\(|len\([^()]*\) == (?:\d+ \* )?([A-Za-z]\w*)(?:$| [-+=<])",
);
static CALLS: Pattern = Pattern::new(
    r"(?i)^(?:there is )?at most (\d[\d*() ]*?) (?:total |function )?(?:calls|operations)\b|\bis called at most (\d[\d*() ]*?) times$|^(?:the )?(?:total )?number of calls .*(?:exceed|at most) (\d[\d*() ]*)$",
);
static SEVERAL: Pattern = Pattern::new(r"^([^<,]+ <=? )([^<]+,[^<]+)( <=? [^<,]+)$");
static ELEMENT: Pattern = Pattern::new(r"(len\()?\b\w+\[i\](\[)?");
/// A promise of this kind is about all the arguments, whichever it names.
static OF_THE_WHOLE: Pattern =
    Pattern::new(r"(?i)answer|solution|possible|exist|result|output|always|\bcan\b|\bway\b");

/// The functions that a case calls, with their parameters: one, or a class's constructor and its methods.
pub type Calls = Vec<(String, Vec<(String, Type)>)>;

#[derive(Default)]
pub struct FunctionDraft {
    /// The declarations, and then the rest.
    lines: Vec<String>,
    cases: Vec<String>,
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
    fn rules(&self) -> String {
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
    fn with(&self, rules: &[String], known: &Subjects) -> Option<Vec<String>> {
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

    /// Adds the first reading that the examples bear out, and gives it.
    fn keep(&mut self, readings: &[Vec<String>], known: &Subjects, ground: &str) -> Option<String> {
        let (reading, lines) = readings
            .iter()
            .find_map(|reading| Some((reading, self.with(reading, known)?)))?;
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
        Some(reading.join(", "))
    }
}

struct Reader<'a> {
    statement: &'a FunctionStatement,
    known: Subjects,
    draft: FunctionDraft,
    story: Vec<&'a str>,
    powers: Vec<String>,
}

fn legible(sentence: &str) -> String {
    sentence.replace(['`', '{', '}'], "")
}

impl<'a> Reader<'a> {
    fn wording(&mut self, sentence: &str, is_listed: bool) -> Wording {
        let powers = (is_listed && !self.statement.keeps_superscripts).then_some(&mut self.powers);
        Wording::of(
            &format!("{sentence:.LONGEST_SENTENCE$}"),
            &self.known.names(),
            powers,
        )
    }

    /// What the examples give an argument. A class's have no one value.
    fn shown(&self, name: &str) -> Vec<&'a Value> {
        let place = self
            .known
            .names()
            .iter()
            .position(|own| *own == name)
            .filter(|_| !self.statement.is_class);
        place.map_or(Vec::new(), |place| {
            self.statement
                .examples
                .iter()
                .map(|example| &example.arguments[place])
                .collect()
        })
    }

    fn read(&mut self, listed: &[&'a str]) {
        let (story, binding) = (self.story.clone(), legend::binding(&self.story));
        let told = story
            .iter()
            .map(|sentence| self.wording(sentence, false))
            .collect_vec();
        told.iter()
            .for_each(|wording| _ = self.known.define(&wording.text));
        let mut waiting = listed
            .iter()
            .map(|&sentence| (sentence, self.wording(sentence, true)))
            .collect_vec();
        for (_, wording) in &mut waiting {
            wording.text = self
                .known
                .define(&wording.text)
                .unwrap_or(wording.text.clone());
        }
        let equations = told
            .iter()
            .filter_map(|wording| legend::given(&wording.text, &self.known))
            .flat_map(|given| legend::sizes(given, &self.known))
            .collect_vec();
        waiting.extend(
            story
                .into_iter()
                .zip(told)
                .filter(|(sentence, _)| binding.contains(sentence)),
        );
        // A size may be named after the sentence that limits it, or only in the story.
        waiting.retain(|(sentence, wording)| !self.understands(sentence, wording));
        for equation in equations {
            self.draft.keep(
                &[vec![equation]],
                &self.known,
                &format!("{STATED}in the story"),
            );
        }
        for rule in self.known.widths() {
            self.draft
                .keep(&[vec![rule]], &self.known, &format!("{STATED}in the story"));
        }
        waiting.retain(|(sentence, wording)| !self.understands(sentence, wording));
        for (sentence, wording) in waiting {
            self.doubt(sentence, &wording.text);
        }
        if !self.powers.is_empty() {
            let powers = self.powers.iter().unique().join(", ");
            self.draft.notes.push(format!(
                "exponents were lost in copying, so the limits were read with {powers}"
            ));
        }
    }

    fn understands(&mut self, sentence: &str, wording: &Wording) -> bool {
        let is_of_judging =
            legend::result_width(sentence).is_some() || legend::allowed_error(sentence).is_some();
        if is_of_judging
            || legend::is_in_any_order(sentence)
            || wording.text.is_empty()
            || sentence.ends_with("such that:")
        {
            return true;
        } else if let Some(found) = CALLS
            .captures(&wording.text)
            .filter(|_| self.statement.is_class)
        {
            let count = found
                .iter()
                .skip(1)
                .flatten()
                .next()
                .and_then(|count| product(count.as_str()));
            let most = self
                .draft
                .lines
                .iter()
                .filter_map(|line| line.strip_prefix("calls: ")?.parse().ok())
                .chain(count)
                .min();
            return most
                .and_then(|most: u32| self.draft.with(&[format!("calls: {most}")], &self.known))
                .map(|lines| self.draft.lines.extend(lines))
                .is_some();
        }
        let (ground, before) = (
            format!("{STATED}{}", legible(sentence)),
            self.draft.lines.len(),
        );
        let mut kept = Vec::new();
        let is_whole = self.known.resolved(&wording.text).iter().all(|text| {
            let rule = wording.spelt(text);
            let deeper = ELEMENT.replace_all(&rule, |found: &regex_lite::Captures| {
                match found.get(1).or(found.get(2)) {
                    Some(_) => found[0].to_owned(),
                    None => depths(&found[0]).swap_remove(1),
                }
            });
            // The first row's length stands for every row's.
            let formulas = [
                rule.replace("[0])", "[i])"),
                rule.clone(),
                deeper.into_owned(),
            ]
            .map(|rule| vec![rule]);
            // The names in one chain may be of different methods.
            let apart = SEVERAL.captures(&rule).map(|found| {
                found[2]
                    .split(',')
                    .map(|name| format!("{}{}{}", &found[1], name.trim(), &found[3]))
                    .collect()
            });
            if let Some(rule) = self.draft.keep(
                &apart
                    .filter(|_| self.statement.is_class)
                    .into_iter()
                    .chain(formulas)
                    .collect_vec(),
                &self.known,
                &ground,
            ) {
                kept.push(rule);
                return true;
            }
            let letters = |name: &str| {
                self.shown(name)
                    .into_iter()
                    .flat_map(Value::all)
                    .filter_map(Value::text)
                    .flat_map(str::chars)
                    .collect::<BTreeSet<_>>()
            };
            let Some(meaning) = phrases::meaning(wording, text, &self.known, &letters) else {
                return false;
            };
            meaning.iter().all(|readings| {
                self.draft
                    .keep(readings, &self.known, &ground)
                    .map(|rule| kept.push(rule))
                    .is_some()
            })
        });
        if is_whole && self.draft.lines.len() > before {
            self.draft
                .understood
                .push(legible(sentence).trim_end_matches('.').into());
        }
        is_whole
    }

    /// Whatever a sentence means, the examples obey it. So does an input that is like one in all that it names.
    fn doubt(&mut self, sentence: &str, text: &str) {
        let paths = self
            .known
            .resolved(text)
            .iter()
            .flat_map(|text| self.known.skeleton(text).1)
            .collect_vec();
        let named = paths
            .iter()
            .map(|path| Subjects::root(path))
            .unique()
            .collect_vec();
        let has_other_names = self
            .known
            .resolved(text)
            .iter()
            .any(|text| self.known.skeleton(text).0.contains(['[', '<', '=']));
        let leaves_some = named.len() < self.known.names().len()
            && !OF_THE_WHOLE.is_match(sentence)
            && !has_other_names
            && !self.statement.is_class;
        let pinned = named.iter().filter(|_| leaves_some).map(|name| {
            let values =
                self.shown(name)
                    .into_iter()
                    .take(if named.len() == 1 { usize::MAX } else { 1 });
            format!("{name} in {}", Value::List(values.cloned().collect()))
        });
        let (pinned, sentence) = (pinned.collect_vec(), legible(sentence));
        let lines = pinned
            .iter()
            .map(|rule| format!("{IF_CERTAIN}{rule}  {UNSURE}{sentence}"))
            .collect_vec();
        self.draft.lines.extend(if lines.is_empty() {
            vec![format!("{UNSURE}{sentence}")]
        } else {
            lines
        });
        self.draft.not_understood.push(sentence);
    }

    /// A guess only narrows the inputs, so a wrong one blames nobody.
    fn guess(&mut self) {
        let keep = |draft: &mut FunctionDraft, known: &Subjects, readings: &[Vec<String>]| {
            let reading = readings
                .iter()
                .find(|reading| draft.with(reading, known).is_some())?;
            draft.keep(
                std::slice::from_ref(reading),
                known,
                &format!("{GUESS}{}", reading.join(", ")),
            )
        };
        for sentence in self.story.clone() {
            let text = self.wording(sentence, false).text;
            let Some(given) =
                legend::given(&text, &self.known).filter(|_| !legend::is_binding(sentence))
            else {
                continue;
            };
            let is_kept = |promise: Vec<Vec<Vec<String>>>| {
                promise
                    .iter()
                    .filter_map(|readings| keep(&mut self.draft, &self.known, readings))
                    .count()
                    > 0
            };
            if !legend::promises(given, &self.known)
                .into_iter()
                .map(is_kept)
                .fold(true, |all, own| all & own)
            {
                self.doubt(sentence, given);
            }
        }
        let story = self.story.join(" ").to_lowercase();
        let tells_of = |words: &[&str]| words.iter().any(|word| story.contains(word));
        for name in self.known.named(|kind| matches!(kind, Type::Many(Collection::List, row) if matches!(**row, Type::Many(..)))) {
            let is_tied = self.draft.lines.iter().any(|line| line.contains(&format!("len({name}[i]) ==")) || line.contains(&format!("== len({name}[i])")));
            let is_of_words = self.known.named(|kind| kind.parts().iter().any(|row| row.is(Collection::Text))).contains(&name);
            if !is_tied && (!is_of_words || tells_of(&["grid", "matrix", "board", "same length", "격자", "지도"])) {
                keep(&mut self.draft, &self.known, &[vec![format!("len({name}[i]) == {name}_width")]]);
            }
            let is_of_edges = ["edge", "road", "connection", "flight", "wire"].iter().any(|word| name.to_lowercase().contains(word));
            if is_of_edges && !self.draft.rules().contains(&format!("tree({name})")) {
                keep(&mut self.draft, &self.known, &[vec![format!("simple({name})")], vec![format!("distinct({name}[i][0], {name}[i][1])")]]);
            }
        }
    }

    /// What has no limit stays between the examples' values.
    fn fill_gaps(&mut self) {
        let gaps = Signature::parse(&self.draft.rules())
            .map(|signature| signature.gaps(&self.draft.cases));
        let mut open = Vec::new();
        for gap in gaps.unwrap_or_default() {
            let (name, doubt) = (
                &gap.name,
                format!("the limits of {} are not known in full", gap.name),
            );
            let (rules, is_certain) = match gap.shown {
                Shown::Numbers([least, most]) => {
                    let ends = [
                        least.map(|least| format!("{least} <= {name}")),
                        most.map(|most| format!("{name} <= {most}")),
                    ];
                    // A number with no limit at all mostly has a meaning that implies some, as an index does.
                    let is_certain = name.starts_with("len(") || least.is_none() || most.is_none();
                    (ends.into_iter().flatten().collect(), is_certain)
                }
                // Letters among marks may have a syntax.
                Shown::Letters(letters) => {
                    let is_plain = letters
                        .iter()
                        .map(|letter| letter.is_alphabetic())
                        .all_equal()
                        && letters.iter().all(|letter| letter.is_alphanumeric());
                    (
                        vec![format!(
                            "{name} in {}",
                            Value::Text(letters.iter().collect())
                        )],
                        is_plain,
                    )
                }
                Shown::Nothing => (Vec::new(), false),
            };
            let is_kept = !rules.is_empty()
                && self
                    .draft
                    .keep(&[rules], &self.known, "# as in the examples")
                    .is_some();
            if !is_kept || !is_certain {
                self.doubt(&doubt, name);
                self.draft.not_understood.pop();
            }
            open.push(gap.name);
        }
        if !open.is_empty() {
            self.draft.notes.push(format!(
                "the limits do not bound {}, so the range is taken from the examples",
                open.join(", ")
            ));
        }
    }

    fn judge(&mut self) {
        let statement = self.statement;
        let said = self
            .story
            .iter()
            .copied()
            .chain(statement.constraints.iter().map(String::as_str))
            .map(legible)
            .collect_vec();
        let results = statement.examples.iter().filter_map(|example| {
            match Outcome::parse(example.result.as_ref()?)? {
                Outcome::Returns(result, changed) => Some((result, changed)),
                Outcome::Fails(_) => None,
            }
        });
        let (results, changed): (Vec<_>, Vec<_>) = results.unzip();
        let mut lines = Vec::from_iter(
            changed
                .concat()
                .first()
                .map(|(name, _)| format!("judge: the result counts {name}")),
        );
        let any_order = said
            .iter()
            .find(|sentence| legend::is_in_any_order(sentence));
        if any_order.is_some() || legend::leaves_the_order_open(&legible(&self.story.join(" "))) {
            // Where two rows differ only in their order, as permutations do, that order counts.
            let sorted = |row: &Value| {
                row.items()
                    .map(|items| items.iter().map(Value::to_string).sorted().collect_vec())
            };
            let has_twins = |result: &Value| {
                !result
                    .items()
                    .unwrap_or_default()
                    .iter()
                    .unique_by(|row| row.to_string())
                    .filter_map(sorted)
                    .all_unique()
            };
            lines.push(format!(
                "judge: any {}order",
                if results.iter().any(has_twins) {
                    "outer "
                } else {
                    ""
                }
            ));
        }
        let error = said
            .iter()
            .find_map(|sentence| legend::allowed_error(sentence));
        lines.push(format!(
            "judge: an error of {:e}",
            error.unwrap_or(USUAL_ERROR)
        ));
        lines.extend(
            said.iter()
                .find_map(|sentence| legend::result_width(sentence))
                .map(|bits| format!("judge: any result fits {bits} bits")),
        );
        let explained = statement
            .explanations
            .iter()
            .flat_map(|line| sentences::of(line))
            .map(legible);
        // One that lists a result in another order allows nothing new.
        let letters = |value: &Value| value.to_string().chars().sorted().collect_vec();
        let is_a_result = |sentence: &String| {
            let listed = sentence
                .find('[')
                .and_then(|start| Value::scan(&mut Scanner::new(&sentence[start..])));
            any_order.is_some()
                && listed.is_none_or(|listed| {
                    results
                        .iter()
                        .any(|result| letters(result) == letters(&listed))
                })
        };
        let mut explained = explained.filter(|sentence| {
            legend::allows_several_answers(sentence, true) && !is_a_result(sentence)
        });
        let several = said
            .iter()
            .find(|sentence| legend::allows_several_answers(sentence, false))
            .or(any_order.filter(|_| results.iter().all(|result| result.text().is_some())))
            .cloned()
            .or_else(|| explained.next());
        lines.retain(|line| {
            self.draft
                .with(std::slice::from_ref(line), &self.known)
                .is_some()
        });
        self.draft.lines.extend(
            lines
                .into_iter()
                .chain(several.map(|sentence| format!("{SEVERAL_ANSWERS}{sentence}"))),
        );
    }
}

/// Of a count such as `2 * 10**(4)`.
fn product(text: &str) -> Option<u32> {
    let text = text.replace(['(', ')', ' '], "").replace("**", "^");
    let power = |factor: &str| {
        let (base, exponent) = factor.split_once('^').unwrap_or((factor, "1"));
        base.parse::<u32>()
            .ok()?
            .checked_pow(exponent.parse().ok()?)
    };
    text.split('*')
        .try_fold(1u32, |all, factor| all.checked_mul(power(factor)?))
}
