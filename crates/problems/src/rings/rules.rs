//! The rules as a row of phases, any of which a fault can replace.

use banrye_reference::rings::{self as reference, Board, Case, Mean, Turn};

use super::{Kind, Rings};
use crate::fault::{Stop, Variant};

pub type Cells = Vec<(usize, usize)>;

/// What is known when a program decides whether to take the mean.
pub struct Moment<'a> {
    pub board: &'a Board,
    pub turned: &'a [usize],
    pub erased: &'a [(usize, usize)],
    pub erased_earlier: bool,
}

#[derive(Clone, Copy)]
pub enum Phase {
    Read(Read),
    Rows(fn(&Board, Turn) -> Vec<usize>),
    Shift(fn(&Board, Turn) -> Turn),
    Match(fn(&Board, &[usize]) -> Result<Cells, Stop>),
    Adjusts(fn(&Moment) -> bool),
    /// Whether an empty board is divided by, given whether the mean is due.
    DividesEmpty(fn(bool) -> bool),
    Mean(fn(&Board) -> Option<Mean>),
    Move(fn(&mut Board, Mean)),
    Total(fn(usize) -> i64),
    /// The label and the answer of the last of these tests.
    Line(fn(&[i64]) -> (usize, i64)),
}

impl Phase {
    /// These edit what they are given, so a program can have several.
    pub fn stacks(&self) -> bool {
        matches!(self, Phase::Read(_) | Phase::Shift(_))
    }
}

type Read = fn(&mut Case) -> Result<(), Stop>;

pub struct Rules<'a> {
    rings: &'a Rings,
    reads: Vec<Read>,
    rows: fn(&Board, Turn) -> Vec<usize>,
    shifts: Vec<fn(&Board, Turn) -> Turn>,
    matched: fn(&Board, &[usize]) -> Result<Cells, Stop>,
    adjusts: fn(&Moment) -> bool,
    divides_empty: fn(bool) -> bool,
    mean: fn(&Board) -> Option<Mean>,
    moves: fn(&mut Board, Mean),
    total: fn(usize) -> i64,
    line: fn(&[i64]) -> (usize, i64),
}

/// What has just happened to the board.
pub enum Event<'a> {
    Start,
    Turned(Turn, &'a [usize]),
    /// These cells are about to be erased.
    Matched(&'a [(usize, usize)]),
    /// The numbers have moved towards this mean, if it was taken. The turn is over.
    Settled(Option<Mean>),
}

pub fn move_all(board: &mut Board, new: impl Fn(usize) -> usize) {
    for cell in board.iter_mut().flatten() {
        // Programs keep an erased number as 0, so one that reaches 0 is gone.
        *cell = cell.map(&new).filter(|&number| number > 0);
    }
}

impl<'a> Rules<'a> {
    pub fn new(rings: &'a Rings, replaced: &[Phase]) -> Self {
        let mut rules = Rules {
            rings,
            reads: Vec::new(),
            rows: reference::turned_rows,
            shifts: Vec::new(),
            matched: |board, _| Ok(reference::matched(board)),
            adjusts: |moment| moment.erased.is_empty(),
            divides_empty: |_| false,
            mean: match rings.kind {
                Kind::Tower => reference::floored_mean,
                Kind::Discs => reference::exact_mean,
            },
            moves: |board, mean| move_all(board, |number| reference::towards(number, mean)),
            total: |sum| sum as i64,
            line: |totals| (totals.len(), totals[totals.len() - 1]),
        };
        for &phase in replaced {
            match phase {
                Phase::Read(read) => rules.reads.push(read),
                Phase::Rows(rows) => rules.rows = rows,
                Phase::Shift(shift) => rules.shifts.push(shift),
                Phase::Match(matched) => rules.matched = matched,
                Phase::Adjusts(adjusts) => rules.adjusts = adjusts,
                Phase::DividesEmpty(divides) => rules.divides_empty = divides,
                Phase::Mean(mean) => rules.mean = mean,
                Phase::Move(moves) => rules.moves = moves,
                Phase::Total(total) => rules.total = total,
                Phase::Line(line) => rules.line = line,
            }
        }
        rules
    }

    /// Plays every test of a legal case, showing `watch` the board after each phase.
    pub fn watch(&self, case: &str, watch: &mut dyn FnMut(Event, &Board)) -> Result<String, Stop> {
        let mut totals = Vec::new();
        let mut output = String::new();
        for test in (self.rings.reference_parse)(case).unwrap_or_default() {
            totals.push(self.play_test(test, watch)?);
            let (label, total) = (self.line)(&totals);
            output += &self.rings.answer_line(label, total);
        }
        Ok(output)
    }

    fn play_test(&self, mut test: Case, watch: &mut dyn FnMut(Event, &Board)) -> Result<i64, Stop> {
        self.reads.iter().try_for_each(|read| read(&mut test))?;
        let Case { mut board, turns } = test;
        watch(Event::Start, &board);
        let mut erased_earlier = false;
        for turn in turns {
            let turned = (self.rows)(&board, turn);
            let shift = self
                .shifts
                .iter()
                .fold(turn, |turn, shift| shift(&board, turn));
            for &row in &turned {
                reference::turn_ring(&mut board[row], shift);
            }
            watch(Event::Turned(shift, &turned), &board);
            let erased = (self.matched)(&board, &turned)?;
            watch(Event::Matched(&erased), &board);
            for &(row, column) in &erased {
                board[row][column] = None;
            }
            let moment = Moment {
                board: &board,
                turned: &turned,
                erased: &erased,
                erased_earlier,
            };
            let due = (self.adjusts)(&moment);
            if (self.divides_empty)(due) && reference::sum(&board) == 0 {
                return Err(Stop::DividesByZero);
            }
            let mean = due.then(|| (self.mean)(&board)).flatten();
            if let Some(mean) = mean {
                (self.moves)(&mut board, mean);
            }
            watch(Event::Settled(mean), &board);
            erased_earlier |= !erased.is_empty();
        }
        Ok((self.total)(reference::sum(&board)))
    }
}

impl Variant for Rules<'_> {
    fn play(&self, case: &str) -> Result<String, Stop> {
        self.watch(case, &mut |_, _| {})
    }

    fn trace(&self, case: &str) -> crate::trace::Trace {
        super::picture::trace(self, self.rings.kind, case)
    }
}
