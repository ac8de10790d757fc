//! Gives each claim of a sentence its subject, and decides whether the whole was understood.

use itertools::Itertools;

use super::description::{Description, EXPLAINING};
use super::skeleton::{Skeleton, Token};
use super::term::{Head, Promise, Term};
use super::vocabulary::{
    DESCRIBING, GRAPH, POINTING, QUANTITY, ROWS, STRUCTURE, is_filler, is_promising, stem,
};
use crate::expr::Relation;
use crate::pattern::Pattern;

/// What may stand between "positive" and the name that it is said of.
static ATTRIBUTE: Pattern = Pattern::new(
    r"^(?:integers?|numbers?|real|sequence|array|in|among|[은인의]|정수|실수|수|な|の|を|整数|からなる|로만?|으로만?|이루어진|구성된)+$",
);
/// After a name, these show that it only says which thing is meant: "city N", "N's".
static MODIFYING: Pattern = Pattern::new(r"^(?:번|의|에$|보다|까지|명|일|-|th$|番|人)");
/// The words before a name that only say what it stands for.
static APPOSITION: Pattern = Pattern::new(
    r"^(?:(?:total )?(?:count|size|amount|height|width)? ?of )?(?:[a-z]+ ?){1,2}$|^[가-힣 ]+$",
);
static PREPOSITION: Pattern = Pattern::new(r"(?:^| )(?:of|between|to|from|at|on|than)(?: \w+)?$");

#[derive(Default)]
pub struct Meaning {
    pub claims: Vec<Term>,
    /// What the explanation of a name seems to claim. It may be about something else.
    pub asides: Vec<Term>,
    /// The condition of a sentence that has nothing else, which holds for those that follow.
    pub heading: Option<Term>,
    pub subjects: Vec<Term>,
    /// Whether every word was accounted for.
    pub is_complete: bool,
    /// Whether what is left only says what the values stand for.
    pub is_descriptive: bool,
}

struct Reader<'a> {
    description: &'a mut Description,
    meaning: Meaning,
    topic: Vec<Term>,
    measure: Option<Term>,
    /// Since the latest item.
    words: Vec<&'a str>,
    leftovers: Vec<&'a str>,
    /// Claims that wait for the name which follows them.
    attributes: Vec<Term>,
    guard: Option<Term>,
    is_guard_used: bool,
    /// Whether this sentence has named a line.
    is_about_a_line: bool,
    has_lost_claim: bool,
    /// Whether the sentence has gone on to say what its names stand for, and the words of that.
    is_explaining: bool,
    explanation: Vec<&'a str>,
}

pub fn of(skeleton: &Skeleton, description: &mut Description) -> Meaning {
    let mut reader = Reader {
        description,
        meaning: Meaning::default(),
        topic: Vec::new(),
        measure: None,
        words: Vec::new(),
        leftovers: Vec::new(),
        attributes: Vec::new(),
        guard: None,
        is_guard_used: false,
        is_about_a_line: false,
        has_lost_claim: false,
        is_explaining: false,
        explanation: Vec::new(),
    };
    let tokens = skeleton.tokens();
    for (nth, token) in tokens.iter().enumerate() {
        match *token {
            Token::Word(word) => {
                if EXPLAINING.contains(&word) && reader.is_about_a_line && !reader.topic.is_empty()
                {
                    reader.pass_words();
                    reader.is_explaining = true;
                }
                reader.words.push(word);
            }
            Token::Item(kind, term) => reader.item(kind, term, &tokens[nth + 1..]),
        }
    }
    reader.finish(&skeleton.text)
}

/// As in "N students".
fn is_plural(word: &str) -> bool {
    word.len() > 3 && word.ends_with('s') && !is_filler(word) && !DESCRIBING.is_match(word)
}

/// Whether a name comes next, but for nouns and other attributes.
fn precedes_a_name(later: &[Token]) -> bool {
    let is_passed = |token: &&Token| match token {
        Token::Word(word) => ATTRIBUTE.is_match(word),
        Token::Item(kind, _) => "PEC".contains(*kind),
    };
    matches!(
        later.iter().find(|token| !is_passed(token)),
        Some(Token::Item('N', _))
    )
}

impl<'a> Reader<'a> {
    fn item(&mut self, kind: char, term: &Term, later: &[Token]) {
        let next_word = match later.first() {
            Some(Token::Word(word)) => word,
            _ => "",
        };
        match kind {
            'N' => return self.names(term, MODIFYING.is_match(next_word) || is_plural(next_word)),
            'Z' => return self.measure = Some(term.clone()),
            'P' | 'E' if precedes_a_name(later) => self.attributes.push(term.clone()),
            // "The string is short": the noun is the subject.
            'E' if *term == Head::Letters(String::new()).of([Head::It.alone()])
                && (self.topic.is_empty() || self.is_explaining) =>
            {
                return;
            }
            'P' | 'E' => self.predicate(term),
            'F' => {
                self.description.name_within(term, self.is_about_a_line);
                self.claim(term.clone());
            }
            'G' => (self.guard, self.is_guard_used) = (Some(term.clone()), false),
            'C' => self.description.count(term, self.is_about_a_line),
            'L' | 'R' | 'T' => {
                self.description.mark(kind, term);
                self.is_about_a_line = true;
                (self.topic, self.measure, self.is_explaining) = (Vec::new(), None, false);
            }
            _ => self.words.push(if kind == 'V' { "V" } else { "Q" }),
        }
        self.pass_words();
    }

    fn stems(&self) -> Vec<String> {
        let words = self
            .words
            .iter()
            .filter(|word| !is_filler(word) && **word != "of");
        words.map(|word| stem(word)).collect()
    }

    fn pass_words(&mut self) {
        if self.is_about_a_line {
            self.description.mention(self.stems(), None);
        }
        match self.is_explaining {
            true => self.explanation.append(&mut self.words),
            false => self.leftovers.append(&mut self.words),
        }
    }

    fn names(&mut self, list: &Term, is_modifier: bool) {
        let names = list.clone().conjuncts();
        let names = names.into_iter().map(|name| {
            match self.measure.take_if(|_| self.words.last() == Some(&"of")) {
                Some(measure) => measure.said_of(&name),
                None => name,
            }
        });
        let names = names.collect_vec();
        self.meaning
            .subjects
            .extend(names.iter().flat_map(Term::subjects).cloned());
        if is_modifier && self.attributes.is_empty() {
            // "The N-th is the largest" is not about N.
            let anything = Head::Described {
                line: None,
                is_vague: true,
            };
            self.meaning
                .subjects
                .extend((!self.is_about_a_line).then(|| anything.alone()));
            return self.words.push("N");
        }
        // In Korean the explanation comes before the name.
        if self.is_about_a_line
            && !self.words.concat().is_ascii()
            && !self
                .words
                .iter()
                .any(|word| word.ends_with([',', '고', '며']))
        {
            self.description.mention(self.stems(), Some(&names));
            self.description.mention(self.stems(), None);
            self.explanation.append(&mut self.words);
        }
        self.description.mention(self.stems(), Some(&names));
        self.description
            .name(&names, self.is_about_a_line, &self.words);
        let words = self.words.iter().filter(|word| !is_filler(word)).join(" ");
        let is_counted = self.words.contains(&"number");
        if APPOSITION.is_match(&words)
            && !is_promising(&words)
            && (is_counted || !PREPOSITION.is_match(&self.words.join(" ")))
        {
            self.words.clear();
        }
        self.pass_words();
        (self.topic, self.measure) = (names, None);
        for attribute in std::mem::take(&mut self.attributes) {
            self.predicate(&attribute);
        }
    }

    /// Takes the words before a claim for its subject, if they are not mere links.
    fn find_topic(&mut self, may_be_new: bool) -> Option<()> {
        let stems = self.stems();
        let is_continued = stems.is_empty()
            || self.is_about_a_line && !self.words.iter().any(|word| word.ends_with(['은', '는']));
        if !is_continued || self.topic.is_empty() {
            let is_of_the_input = self.words.iter().any(|word| ["all", "모든"].contains(word))
                && self
                    .words
                    .iter()
                    .any(|word| word.starts_with("input") || word.starts_with("입력은"));
            let known = self.description.meant(&stems, is_of_the_input, false);
            // After a subject, unknown words may be a verb that says something else.
            let is_a_noun = known.is_some() || self.topic.is_empty();
            let new = || {
                self.description
                    .meant(&stems, is_of_the_input, self.is_about_a_line || may_be_new)
            };
            self.topic = known.or_else(new)?;
            if is_a_noun && !self.is_about_a_line && !is_promising(&self.words.join(" ")) {
                self.words.clear();
            }
        }
        Some(())
    }

    fn predicate(&mut self, predicate: &Term) {
        let is_of_rows = self.words.iter().any(|word| ROWS.is_match(word));
        let is_a_value = self
            .stems()
            .last()
            .is_some_and(|noun| QUANTITY.is_match(noun));
        let has_names = !self.meaning.subjects.is_empty();
        if self
            .find_topic(
                is_a_value
                    || predicate.has(&Head::Different)
                    || matches!(predicate.head, Head::Letters(_) | Head::Sorted(..)),
            )
            .is_none()
        {
            (self.topic, self.has_lost_claim) = (Vec::new(), true);
        }
        let measured = |subject: &Term| match &self.measure {
            Some(measure) if !matches!(subject.head, Head::Length | Head::Size) => {
                measure.said_of(subject)
            }
            _ => subject.clone(),
        };
        let (subjects, mut claims) = (self.topic.iter().map(measured).collect_vec(), Vec::new());
        let is_described = self
            .topic
            .iter()
            .all(|subject| matches!(subject.head, Head::Described { .. }));
        for part in predicate.clone().conjuncts() {
            match (&part.head, &subjects[..]) {
                (_, []) => {}
                (Head::Different, [only]) if only.head == Head::Tuple => {
                    claims.push(Head::Distinct.of(only.parts.clone()))
                }
                (Head::Different, _) if is_described && is_of_rows => {
                    claims.push(Head::Distinct.of(self.topic.clone()))
                }
                // "No two trees are at one position" is not about the first coordinate alone.
                (Head::Different, _) if is_of_rows && !has_names => claims.push(
                    Head::Distinct.of([Head::Described {
                        line: None,
                        is_vague: false,
                    }
                    .alone()]),
                ),
                (Head::Different, _) if is_described && !self.is_about_a_line => {
                    claims.push(Head::Promise(Promise::Distinct).alone())
                }
                (Head::Different, _) if predicate.head == Head::Different => {
                    claims.push(Head::Different.of(self.topic.clone()))
                }
                (Head::Sorted(Relation::AtMost, _), _) if is_described => {
                    claims.push(Head::Promise(Promise::SortedWithTies).alone())
                }
                (Head::Sorted(Relation::Below, _), _) if is_described => {
                    claims.push(Head::Promise(Promise::Sorted).alone())
                }
                // "Its length is at most 9, and it has only small letters."
                (Head::Letters(_), _) => claims.extend(
                    subjects
                        .iter()
                        .flat_map(Term::subjects)
                        .map(|word| part.said_of(word)),
                ),
                _ => claims.extend(
                    subjects
                        .iter()
                        .flat_map(members)
                        .map(|subject| part.said_of(subject)),
                ),
            }
        }
        let is_of_a_word =
            |claim: &mut Term| claim.has(&Head::Length) || matches!(claim.head, Head::Letters(_));
        self.meaning
            .asides
            .extend(claims.extract_if(.., |claim| self.is_explaining && is_of_a_word(claim)));
        self.claim(Head::All.of(claims));
    }

    fn claim(&mut self, claim: Term) {
        self.meaning
            .subjects
            .extend(claim.subjects().into_iter().cloned());
        let is_trivial = claim.clone().conjuncts().is_empty();
        self.is_guard_used |= !is_trivial;
        self.meaning.claims.extend(match self.guard.clone() {
            Some(guard) => Head::When.of([guard, claim]).conjuncts(),
            None => claim.conjuncts(),
        });
    }

    fn finish(mut self, skeleton: &str) -> Meaning {
        // "A unique path" is not what "the values are unique" is.
        let goes_on = self
            .words
            .iter()
            .any(|word| word.is_ascii() && !is_filler(word) && !GRAPH.is_match(word));
        if !self.is_about_a_line && self.meaning.claims.is_empty() {
            self.description.mention(
                self.stems(),
                Some(&self.topic).filter(|topic| !topic.is_empty()),
            );
        }
        self.pass_words();
        self.description.end_sentence();
        let leftovers = self
            .leftovers
            .iter()
            .filter(|word| !is_filler(word))
            .join(" ");
        let mut meaning = self.meaning;
        match self.guard.filter(|_| !self.is_guard_used) {
            Some(guard) if meaning.claims.is_empty() => meaning.heading = Some(guard),
            Some(guard) => {
                meaning.claims = Head::When
                    .of([guard, Head::All.of(meaning.claims)])
                    .conjuncts()
            }
            None => {}
        }
        let is_promise = |claim: &Term| {
            matches!(
                claim.head,
                Head::Promise(_) | Head::Distinct | Head::Sorted(..)
            )
        };
        // "If it is 1, the lamp is on."
        let is_of_a_whole = meaning.claims.iter().any(is_promise) && !goes_on;
        let is_open = meaning.heading.is_some() || DESCRIBING.is_match(skeleton) || is_of_a_whole;
        let is_sound = !self.has_lost_claim
            && !is_promising(&leftovers)
            && !STRUCTURE.is_match(&self.explanation.join(" "));
        meaning.is_descriptive = is_sound && is_open && !POINTING.is_match(skeleton);

        meaning.is_complete =
            is_sound && (is_of_a_whole || leftovers.split_whitespace().all(|word| word == "of"));
        meaning
    }
}

/// `(A_1, ..., A_N)` is a permutation, and so is `A`.
fn members(subject: &Term) -> &[Term] {
    match subject.head {
        Head::Tuple => &subject.parts,
        _ => std::slice::from_ref(subject),
    }
}
