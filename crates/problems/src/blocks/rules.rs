//! The rules as a row of phases, any of which a fault can replace.

use banrye_reference::blocks::{self as reference, Board, Case, Group};

use crate::fault::{Stop, Variant};

pub type Place = (usize, usize);

#[derive(Clone, Copy)]
pub enum Phase {
    Read(fn(&Case) -> Result<(), Stop>),
    /// The groups, given the board and M.
    Groups(fn(&Board, usize) -> Vec<Group>),
    Reference(fn(&Board, &Group) -> Place),
    Rank(fn(&Group) -> [usize; 4]),
    Remove(fn(&Board, &Group) -> Vec<Place>),
    Score(fn(usize) -> usize),
    Gravity(fn(&mut Board)),
    /// Whether gravity acts before the rotation, and after it.
    Falls([bool; 2]),
    Rotate(fn(&Board) -> Board),
    MostRounds(usize),
    End(fn(&Board) -> Result<(), Stop>),
    Total(fn(usize) -> i64),
}

pub struct Rules {
    read: fn(&Case) -> Result<(), Stop>,
    groups: fn(&Board, usize) -> Vec<Group>,
    reference: fn(&Board, &Group) -> Place,
    rank: fn(&Group) -> [usize; 4],
    remove: fn(&Board, &Group) -> Vec<Place>,
    score: fn(usize) -> usize,
    gravity: fn(&mut Board),
    falls: [bool; 2],
    rotate: fn(&Board) -> Board,
    most_rounds: usize,
    end: fn(&Board) -> Result<(), Stop>,
    total: fn(usize) -> i64,
}

/// What has just happened to the board.
pub enum Event<'a> {
    Start,
    /// The winner, about to go for these points, and the best of the other groups.
    Chose(&'a Group, Option<&'a Group>, usize),
    Removed,
    Fell,
    Rotated,
}

impl Rules {
    pub fn new(replaced: &[Phase]) -> Self {
        let mut rules = Rules {
            read: |_| Ok(()),
            groups: |board, _| reference::groups(board),
            reference: |_, group| group.reference,
            rank: reference::rank,
            remove: |_, group| group.cells.clone(),
            score: |size| size * size,
            gravity: reference::gravity,
            falls: [true; 2],
            rotate: reference::rotated,
            most_rounds: usize::MAX,
            end: |_| Ok(()),
            total: |score| score as i64,
        };
        for &phase in replaced {
            match phase {
                Phase::Read(read) => rules.read = read,
                Phase::Groups(groups) => rules.groups = groups,
                Phase::Reference(reference) => rules.reference = reference,
                Phase::Rank(rank) => rules.rank = rank,
                Phase::Remove(remove) => rules.remove = remove,
                Phase::Score(score) => rules.score = score,
                Phase::Gravity(gravity) => rules.gravity = gravity,
                Phase::Falls(falls) => rules.falls = falls,
                Phase::Rotate(rotate) => rules.rotate = rotate,
                Phase::MostRounds(rounds) => rules.most_rounds = rounds,
                Phase::End(end) => rules.end = end,
                Phase::Total(total) => rules.total = total,
            }
        }
        rules
    }

    /// Plays a legal case, showing `watch` the board after each phase.
    pub fn watch(&self, case: &str, watch: &mut dyn FnMut(Event, &Board)) -> Result<String, Stop> {
        let Ok(case) = reference::parse(case) else {
            return Ok(String::new());
        };
        (self.read)(&case)?;
        let Case { colours, mut board } = case;
        watch(Event::Start, &board);
        let mut score = 0;
        // Two faults together might take no block away, but no true game has this many rounds.
        for _ in 0..self.most_rounds.min(board.len().pow(2) + 1) {
            let mut groups = (self.groups)(&board, colours);
            for group in &mut groups {
                group.reference = (self.reference)(&board, group);
            }
            let best = |groups: &[Group]| {
                (0..groups.len()).max_by_key(|&index| (self.rank)(&groups[index]))
            };
            let Some(winner) = best(&groups).map(|index| groups.remove(index)) else {
                break;
            };
            let points = (self.score)(winner.cells.len());
            score += points;
            watch(
                Event::Chose(&winner, best(&groups).map(|index| &groups[index]), points),
                &board,
            );
            for (row, column) in (self.remove)(&board, &winner) {
                board[row][column] = reference::Cell::Empty;
            }
            watch(Event::Removed, &board);
            for (falls, rotates) in self.falls.into_iter().zip([true, false]) {
                if falls {
                    (self.gravity)(&mut board);
                }
                watch(Event::Fell, &board);
                if rotates {
                    board = (self.rotate)(&board);
                    watch(Event::Rotated, &board);
                }
            }
        }
        (self.end)(&board)?;
        Ok(format!("{}\n", (self.total)(score)))
    }
}

impl Variant for Rules {
    fn play(&self, case: &str) -> Result<String, Stop> {
        self.watch(case, &mut |_, _| {})
    }

    fn trace(&self, case: &str) -> crate::trace::Trace {
        super::picture::trace(self, case)
    }
}
