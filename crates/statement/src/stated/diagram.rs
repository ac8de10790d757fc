//! A format as AtCoder draws it: a line of names for each line of the input, with dots for runs.

use itertools::Itertools;

use super::Builder;
use crate::layout::Item;
use crate::limits::formula::Parser;
use crate::limits::notation::{self, Plain};
use crate::limits::term::{Head, Term};
use crate::pattern::Pattern;

const MOST_CELLS: usize = 80;
const MOST_ROWS: usize = 80;
/// Placeholders within placeholders multiply them.
const MOST_FIELDS: usize = 500;
/// How many cells or lines may repeat together.
const LONGEST_PERIOD: usize = 6;

/// A form and what it means, as in "`1 l r`: add up".
static FORM: Pattern = Pattern::new(
    r#"^[-*•\s]*(?:(?:Type|Query|Operation) \d+\s*:\s*)?(?:["“]?`([^`]{1,40})`["”]?|"([^"]{1,40})"|([^:—(]{1,40}?)\s*(?:[:—]|(\()))\s*[:—-]?"#,
);

#[derive(Clone)]
pub struct Row {
    /// `None` stands for dots.
    pub cells: Vec<Option<Term>>,
    /// Whether its cells have no spaces between them.
    is_joined: bool,
}

/// `may_be_a_form` if it may start with any word.
pub fn row(line: &str, may_be_a_form: bool) -> Option<Row> {
    let Plain { text, quotes } = notation::plain(&line.replace("$$", "$\u{1}$"));
    let text = text.replace('\u{1}', "");
    let (mut parser, mut row) = (
        Parser::new(&text, &quotes),
        Row {
            cells: Vec::new(),
            is_joined: false,
        },
    );
    while !parser.rest.trim().is_empty() && row.cells.len() < MOST_CELLS {
        row.is_joined |=
            row.cells.last().is_some_and(Option::is_some) && !parser.rest.starts_with(' ');
        if parser.take("...")
            || row.cells.is_empty()
                && [":", "."]
                    .iter()
                    .any(|dots| parser.rest.trim() == *dots && parser.take(dots))
        {
            row.cells.push(None);
            continue;
        }
        let word = parser.rest.split_whitespace().next()?;
        let cell = match parser.cell() {
            Some(cell) => cell,
            None if may_be_a_form && row.cells.is_empty() && parser.take(word) => {
                Head::Text(word.into()).alone()
            }
            None => return None,
        };
        let is_long =
            cell.letter().is_some_and(|name| name.len() > 2) && !word.contains(notation::NAME_MARK);
        let is_code = may_be_a_form && row.cells.is_empty();
        let is_plain = matches!(cell.head, Head::Name(_) | Head::Number(_) | Head::Text(_));
        (is_plain && (!is_long || is_code)).then_some(())?;
        row.cells.push(Some(if is_long {
            Head::Text(cell.text()).alone()
        } else {
            cell
        }));
    }
    let is_a_word = matches!(&row.cells[..], [Some(Term { head: Head::Text(text), .. })] if text.len() > 8 || !text.is_ascii() || text.ends_with(['.', ':']));
    (parser.rest.trim().is_empty() && !row.cells.is_empty() && !is_a_word).then_some(row)
}

/// The form of a query that a line of prose starts with, and the rest of the line.
pub fn form(line: &str) -> Option<(Row, &str)> {
    let found = FORM.captures(line)?;
    let mut row = row(found.iter().skip(1).flatten().next()?.as_str(), true)?;
    let is_quoted = found.get(3).is_none();
    let first = row.cells[0].as_mut()?;
    let is_code = first.constant().is_some()
        || first.text().chars().all(|letter| !letter.is_uppercase()) && first.letter().is_none();
    *first = Head::Text(first.text()).alone();
    let are_names = row.cells[1..]
        .iter()
        .flatten()
        .all(|cell| cell.base().is_some());
    (are_names && (is_code || is_quoted) && (row.cells.len() > 1 || found[0].contains([':', '—'])))
        .then(|| {
            (
                row,
                &line[found
                    .get(4)
                    .map_or(found[0].len(), |bracket| bracket.start())..],
            )
        })
}

pub fn code(form: &Row) -> Option<String> {
    Some(form.cells.first()?.as_ref()?.text())
}

/// That a query has this form.
pub fn kind(form: &Row) -> Option<Term> {
    Some(Head::Kind.alone().equals(Head::Text(code(form)?).alone()))
}

/// `query_i` and `case_i` stand for what a later diagram shows.
fn is_placeholder(row: &[Option<Term>]) -> bool {
    matches!(row, [Some(name)] if name.base().is_some_and(|base| base.len() > 3))
}

/// The first name with a run in place of the first index in which the two differ, and that run.
fn stretched(first: &Term, last: &Term) -> Option<(Term, usize)> {
    (first.head == last.head && first.parts.len() == last.parts.len()).then_some(())?;
    let place = first
        .parts
        .iter()
        .zip(&last.parts)
        .position(|(a, b)| a != b)?;
    Some((
        Head::Run.of([first.parts[place].clone(), last.parts[place].clone()]),
        place,
    ))
}

fn with_run(name: &Term, run: &Term, place: usize) -> Term {
    let mut name = name.clone();
    name.parts
        .get_mut(place)
        .into_iter()
        .for_each(|index| *index = run.clone());
    name
}

/// A grid that starts with `S_{11}` has no commas in its indices.
fn with_two_indices(rows: &[Row]) -> Vec<Row> {
    let cells = rows.iter().flat_map(|row| &row.cells).flatten();
    let grids = cells
        .filter(|name| name.parts == [Term::integer(11)])
        .map(|name| name.head.clone())
        .collect_vec();
    let mut rows = rows.to_vec();
    let cells = rows.iter_mut().flat_map(|row| &mut row.cells).flatten();
    for name in cells.filter(|name| grids.contains(&name.head) && name.parts.len() == 1) {
        let index = name.parts.remove(0);
        name.parts = match (&index.head, index.constant()) {
            (_, Some(digits)) => [digits as i64 / 10, digits as i64 % 10]
                .map(Term::integer)
                .into(),
            (Head::Name(letters), _) if letters.len() == 2 => vec![
                Term::name(&letters[..1]),
                Head::Name(letters[1..].into()).of(index.parts),
            ],
            (Head::Name(letter), _) => [vec![Term::name(letter)], index.parts].concat(),
            _ => index.parts,
        };
    }
    rows
}

/// A board of fixed size may be drawn in full.
fn with_dots(rows: Vec<Row>) -> Vec<Row> {
    let number = |row: &Row| row.cells.first()?.as_ref()?.parts.first()?.constant();
    let names = |row: &Row| {
        row.cells
            .iter()
            .map(|cell| Some(cell.as_ref()?.head.clone()))
            .collect_vec()
    };
    let follows = |row: &Row, next: &Row| {
        names(row) == names(next)
            && number(row).is_some()
            && number(row).map(|own| own + 1.0) == number(next)
    };
    let shortened = |rows: &[Row]| match rows {
        [first, _, _, .., last] => vec![
            first.clone(),
            Row {
                cells: vec![None],
                is_joined: false,
            },
            last.clone(),
        ],
        few => few.to_vec(),
    };
    match rows.iter().any(|row| row.cells == [None]) {
        true => rows,
        false => rows.chunk_by(follows).flat_map(shortened).collect(),
    }
}

/// The part of a list that dots repeat.
struct Stretch {
    start: usize,
    period: usize,
    end: usize,
    run: Term,
    place: usize,
}

/// `heads` has the first name of each cell or row.
fn stretch(heads: &[Option<&Term>]) -> Option<Stretch> {
    let dots = heads.iter().position(Option::is_none)?;
    let last = (*heads.get(dots + 1)?)?;
    let is_alike = |nth: &usize| heads[*nth].is_some_and(|name| name.head == last.head);
    let period = (1..=LONGEST_PERIOD.min(dots)).find(|period| is_alike(&(dots - period)))?;
    let mut start = dots - period;
    let (_, place) = stretched(heads[start]?, last)?;
    let index = |nth: usize| heads[nth]?.parts.get(place)?.constant();
    while start >= period
        && is_alike(&(start - period))
        && index(start - period).is_some_and(|earlier| Some(earlier + 1.0) == index(start))
    {
        start -= period;
    }
    // More than one may follow the dots, as in `A_1 ... A_{N-1} A_N`.
    let mut end = dots + 1;
    let goes_on = |nth: usize| {
        nth < heads.len()
            && is_alike(&nth)
            && index(nth).is_none()
            && heads[nth].is_some_and(|name| name.parts[..place] == last.parts[..place])
    };
    while goes_on(end + period) {
        end += period;
    }
    let (run, place) = stretched(heads[start]?, heads[end]?)?;
    Some(Stretch {
        start,
        period,
        end: (end + period).min(heads.len()),
        run,
        place,
    })
}

impl Builder<'_> {
    pub(super) fn diagrams(&mut self, diagrams: &[Vec<Row>]) -> Option<Vec<Item>> {
        let (first, later) = diagrams.split_first()?;
        (diagrams.iter().map(Vec::len).sum::<usize>() <= MOST_ROWS).then_some(())?;
        let mut items = self.rows(&with_dots(with_two_indices(first)), later)?;
        // "The first line is T. Each of the T tests is in this format."
        if !later.is_empty() && !first.iter().any(|row| is_placeholder(&row.cells)) {
            let body = self.stood_for(later)?;
            let tests = self.repeated(None, None, body.clone());
            items.push(self.either(vec![(0.0, vec![tests]), (0.5, body), (1.0, Vec::new())]));
        }
        Some(items)
    }

    fn rows(&mut self, rows: &[Row], later: &[Vec<Row>]) -> Option<Vec<Item>> {
        let heads = rows
            .iter()
            .map(|row| row.cells.iter().flatten().next())
            .collect_vec();
        if !heads.contains(&None) {
            let line = |row: &Row| match is_placeholder(&row.cells) {
                true => self.stood_for(later),
                false => {
                    Some([self.cells(&row.cells, row.is_joined)?, vec![Item::LineEnd]].concat())
                }
            };
            return Some(rows.iter().map(line).collect::<Option<Vec<_>>>()?.concat());
        }
        let Stretch {
            start,
            period,
            end,
            run,
            place,
        } = stretch(&heads)?;
        let mut items = self.rows(&rows[..start], later)?;
        let count = self.count_of(&run);
        let mut body = rows[start..start + period].to_vec();
        for cell in body.iter_mut().flat_map(|row| &mut row.cells).flatten() {
            *cell = with_run(cell, &run, place);
        }
        let body = self.rows(&body, later)?;
        items.push(self.repeated(count, run.parts.first(), body));
        items.extend(self.rows(&rows[end..], later)?);
        Some(items)
    }

    fn stood_for(&mut self, later: &[Vec<Row>]) -> Option<Vec<Item>> {
        (self.layout.fields.len() <= MOST_FIELDS).then_some(())?;
        let is_form = |row: &Row| {
            row.cells[0]
                .as_ref()
                .is_some_and(|first| first.base().is_none())
        };
        let (forms, prose) = (later.concat(), &self.limits.forms);
        let known = match later.first() {
            Some(_) if forms.iter().all(is_form) => self.commands(&forms),
            Some(_) => self.diagrams(later),
            None => self.commands(prose),
        };
        let unknown = vec![Item::Rest(self.field(None)), Item::LineEnd];
        let options = known
            .map(|items| (0.0, items))
            .into_iter()
            .chain([(super::DOUBT, unknown)]);
        Some(vec![self.either(options.collect())])
    }

    pub(super) fn cells(&mut self, cells: &[Option<Term>], is_joined: bool) -> Option<Vec<Item>> {
        if !cells.contains(&None) {
            let names = cells.iter().flatten().collect_vec();
            if is_joined && names.len() > 1 && names.iter().map(|name| &name.head).all_equal() {
                return self.cells(
                    &[cells[0].clone(), None, cells[cells.len() - 1].clone()],
                    true,
                );
            }
            return Some(
                names
                    .into_iter()
                    .map(|name| Item::Field(self.field(Some(name))))
                    .collect(),
            );
        }
        let Stretch {
            start,
            period,
            end,
            run,
            place,
        } = stretch(&cells.iter().map(Option::as_ref).collect_vec())?;
        let mut items = self.cells(&cells[..start], false)?;
        let (count, first) = (self.count_of(&run), run.parts.first());
        let names = cells[start..start + period]
            .iter()
            .flatten()
            .map(|name| with_run(name, &run, place))
            .collect_vec();
        items.push(match &names[..] {
            [only] => {
                let options = self.row(Some(only), count, first, if is_joined { 0.0 } else { 0.5 });
                self.either(options)
            }
            _ => {
                let body = names
                    .iter()
                    .map(|name| Item::Field(self.field(Some(name))))
                    .collect();
                self.repeated(count, first, body)
            }
        });
        items.extend(self.cells(&cells[end..], false)?);
        Some(items)
    }
}
