//! Goes through the sentences that must hold, and makes a rule or a doubt of each.

use std::collections::BTreeSet;

use banrye_signature::Value;
use itertools::Itertools;

use super::subjects::{Subjects, depths};
use super::wording::Wording;
use super::{FunctionDraft, FunctionStatement, legend, phrases};
use crate::comments::{IF_CERTAIN, STATED, UNSURE};
use crate::pattern::Pattern;

const LONGEST_SENTENCE: usize = 1000;

static CALLS: Pattern = Pattern::new(
    r"(?i)^(?:there is )?at most (\d[\d*() ]*?) (?:total |function )?(?:calls|operations)\b|\bis called at most (\d[\d*() ]*?) times$|^(?:the )?(?:total )?number of calls .*(?:exceed|at most) (\d[\d*() ]*)$",
);
static SEVERAL: Pattern = Pattern::new(r"^([^<,]+ <=? )([^<]+,[^<]+)( <=? [^<,]+)$");
static ELEMENT: Pattern = Pattern::new(r"(len\()?\b\w+\[i\](\[)?");
/// A promise of this kind is about all the arguments, whichever it names.
static OF_THE_WHOLE: Pattern =
    Pattern::new(r"(?i)answer|solution|possible|exist|result|output|always|\bcan\b|\bway\b");

pub struct Reader<'a> {
    pub statement: &'a FunctionStatement,
    pub known: Subjects,
    pub draft: FunctionDraft,
    pub story: Vec<&'a str>,
    pub powers: Vec<String>,
}

pub fn legible(sentence: &str) -> String {
    sentence.replace(['`', '{', '}'], "")
}

impl<'a> Reader<'a> {
    pub(super) fn wording(&mut self, sentence: &str, is_listed: bool) -> Wording {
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

    pub(super) fn read(&mut self, listed: &[&'a str]) {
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
        for rule in equations.into_iter().chain(self.known.widths()) {
            let ground = |_: &[String]| format!("{STATED}in the story");
            self.draft.keep(&[vec![rule]], &self.known, ground);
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
        let ground = |_: &[String]| format!("{STATED}{}", legible(sentence));
        let before = self.draft.lines.len();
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
            let apart = apart.filter(|_| self.statement.is_class);
            let readings = apart.into_iter().chain(formulas).collect_vec();
            if self.draft.keep(&readings, &self.known, ground) {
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
            meaning
                .iter()
                .all(|readings| self.draft.keep(readings, &self.known, ground))
        });
        if is_whole && self.draft.lines.len() > before {
            self.draft
                .understood
                .push(legible(sentence).trim_end_matches('.').into());
        }
        is_whole
    }

    pub(super) fn doubt(&mut self, sentence: &str, text: &str) {
        self.mark_unsure(sentence, text);
        self.draft.not_understood.push(legible(sentence));
    }

    /// Whatever a sentence means, the examples obey it. So does an input that is like one in all that it names.
    pub(super) fn mark_unsure(&mut self, sentence: &str, text: &str) {
        let resolved = self.known.resolved(text);
        let (skeletons, paths): (Vec<_>, Vec<_>) = resolved
            .iter()
            .map(|text| self.known.skeleton(text))
            .unzip();
        let named = paths
            .iter()
            .flatten()
            .map(|path| Subjects::root(path))
            .unique()
            .collect_vec();
        let has_other_names = skeletons.iter().any(|own| own.contains(['[', '<', '=']));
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
