//! The layout that a statement gives, as an outline for the samples to confirm.

pub mod diagram;
mod prose;

use crate::expr::{Expr, Id};
use crate::layout::{Arm, Count, Item, Layout, ReadAs, Stated};
use crate::limits::Limits;
use crate::limits::term::{Head, Term};
use crate::outline::Outline;
use crate::sample::Sample;

use self::diagram::Row;

/// What it costs to doubt a count that the statement gives.
const DOUBT: f64 = 2.0;

/// By the statement's diagrams if `is_drawn`, and else by its prose.
pub fn outline(limits: &Limits, samples: &[Sample], is_drawn: bool) -> Option<Outline> {
    let mut builder = Builder {
        layout: Layout::default(),
        limits,
        samples,
        line: None,
    };
    builder.layout.items = match is_drawn {
        true => builder.diagrams(&limits.diagrams)?,
        false => builder.prose()?,
    };
    Some(Outline {
        layout: builder.layout,
        knows_lines: true,
        compared: Vec::new(),
    })
}

struct Builder<'a> {
    layout: Layout,
    limits: &'a Limits,
    samples: &'a [Sample<'a>],
    /// The line of the prose that is at hand.
    line: Option<usize>,
}

impl Builder<'_> {
    fn field(&mut self, name: Option<&Term>) -> Id {
        let id = self.layout.new_id();
        // A diagram has dots wherever an index is open, so its `S_i S_j` are two values.
        let is_open =
            |index: &Term| index.has(&Head::Run) || self.line.is_some() && index.is_open_index();
        let fixed = |index: &Term| (!is_open(index)).then(|| index.text());
        self.layout.fields[id].stated = Stated {
            name: name.and_then(Term::base).map(String::from),
            indices: name
                .iter()
                .flat_map(|name| &name.parts)
                .map(fixed)
                .collect(),
            line: self.line,
        };
        id
    }

    fn either(&mut self, options: Vec<(f64, Vec<Item>)>) -> Item {
        Item::Either(self.layout.new_id(), options.into())
    }

    /// In terms of the latest fields that have these names.
    fn value(&self, term: &Term) -> Option<Expr> {
        match (&term.head, &term.parts[..]) {
            (Head::Number(number), _) => Some(number.clone()),
            (Head::Arithmetic(operator), [left, right]) => {
                Some(self.value(left)?.join(*operator, self.value(right)?))
            }
            (Head::Name(_), _) => {
                let fields = || self.layout.fields.iter().map(|field| &field.stated);
                let exact = fields().rposition(|stated| stated.is_called(term, false));
                exact
                    .or_else(|| fields().rposition(|stated| stated.is_called(term, true)))
                    .map(Expr::Variable)
            }
            _ => None,
        }
    }

    /// Of the values that a run's index takes.
    fn count_of(&self, run: &Term) -> Option<Expr> {
        let [first, last] = &run.parts[..] else {
            return None;
        };
        Some(
            self.value(last)?
                .plus(1_i64.checked_sub(self.value(first)?.integer()?)?),
        )
    }

    /// `first` is what the statement calls its first iteration.
    fn repeated(&mut self, count: Option<Expr>, first: Option<&Term>, body: Vec<Item>) -> Item {
        let id = self.layout.new_id();
        self.layout.fields[id].first_index = first.and_then(|first| self.value(first)?.integer());
        let unknown = Item::Loop(id, Count::Unknown, body.clone());
        match count {
            Some(count) => self.either(vec![
                (0.0, vec![Item::Loop(id, Count::Of(count), body)]),
                (DOUBT, vec![unknown]),
            ]),
            None => unknown,
        }
    }

    /// A row of values, or of the letters of one word.
    fn row(
        &mut self,
        name: Option<&Term>,
        count: Option<Expr>,
        first: Option<&Term>,
        cost_of_a_word: f64,
    ) -> Vec<(f64, Vec<Item>)> {
        let (value, word) = (self.field(name), self.field(name));
        let mut options = vec![(
            0.1,
            vec![self.repeated(count.clone(), first, vec![Item::Field(value)])],
        )];
        if count.is_some() {
            let word_field = &mut self.layout.fields[word];
            (word_field.length, word_field.read_as) = (count, ReadAs::Word);
            options.push((cost_of_a_word, vec![Item::Field(word)]));
        }
        options
    }

    /// A line whose first word says which of these forms it has. A form that no sample has is left
    /// out, since nothing shows what its fields are like.
    fn commands(&mut self, forms: &[Row]) -> Option<Vec<Item>> {
        let (on, mut arms) = (self.field(None), Vec::<Arm>::new());
        let samples = self.samples;
        let is_seen = |code: &str, length: usize| {
            let mut lines = samples.iter().flat_map(|sample| &sample.lines[1..]);
            lines.any(|line| {
                line.texts().next() == Some(code) && (length == 0 || line.words.len() == length)
            })
        };
        for form in forms {
            let (word, has_dots) = (diagram::code(form)?, form.cells.contains(&None));
            if is_seen(&word, if has_dots { 0 } else { form.cells.len() })
                && arms.iter().all(|arm| arm.word != word)
            {
                let items = self.cells(&form.cells[1..], false)?;
                arms.push(Arm {
                    id: self.layout.new_id(),
                    word,
                    items,
                });
            }
        }
        (!arms.is_empty()).then(|| vec![Item::Field(on), Item::Commands(on, arms), Item::LineEnd])
    }
}
