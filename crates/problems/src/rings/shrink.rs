//! The edits of a tower or discs case that need its rules.

use std::ops::Range;
use std::rc::Rc;

use super::{MAX, Rings, Test, Turn};
use banrye_choices::{Pass, chunks, lower_values};

/// With more tests than this, only the generic edits apply: passes for each would cost too much.
const MOST_TESTS_EDITED: usize = 200;

pub fn passes(rings: &Rings, tests: Vec<Test>) -> Vec<Pass<'_>> {
    let tests: Rc<[Test]> = tests.into();
    let edited = if tests.len() <= MOST_TESTS_EDITED {
        tests.len()
    } else {
        0
    };
    let editors = (0..edited).map(|index| Editor {
        rings,
        tests: tests.clone(),
        index,
    });
    editors.flat_map(|editor| editor.passes()).collect()
}

/// Makes passes that edit one test of a case.
#[derive(Clone)]
struct Editor<'a> {
    rings: &'a Rings,
    tests: Rc<[Test]>,
    index: usize,
}

impl<'a> Editor<'a> {
    /// A pass that applies each edit to a copy of the test, and mends its turns if they no longer
    /// fit the board.
    fn pass<T: 'a>(
        &self,
        edits: impl IntoIterator<Item = T>,
        apply: impl Fn(&mut Test, &T) + 'a,
    ) -> Pass<'a> {
        let Editor {
            rings,
            tests,
            index,
        } = self.clone();
        Pass::over(edits, move |edit| {
            let mut test = tests[index].clone();
            apply(&mut test, edit);
            let legal = mend(rings, &mut test);
            legal.then(|| {
                rings.print(
                    tests[..index]
                        .iter()
                        .chain([&test])
                        .chain(&tests[index + 1..]),
                )
            })
        })
    }

    fn passes(&self) -> Vec<Pass<'a>> {
        let (rings, test) = (self.rings, &self.tests[self.index]);
        let parts = |length| chunks(length).skip(1);
        let later = lower_values(test.turns.len(), 1).map(|kept| test.turns.len() - kept);
        vec![
            self.pass(
                later.flat_map(|steps| [(steps, false), (steps, true)]),
                move |test, &(steps, alike)| {
                    advance(rings, test, steps, alike);
                },
            ),
            self.pass(parts(test.rows()), move |test, gone| {
                keeping_alignment(rings, test, |test| drop_rows(test, gone))
            }),
            self.pass(parts(test.columns), move |test, gone| {
                keeping_alignment(rings, test, |test| drop_columns(test, gone))
            }),
            self.pass(
                nearest_smaller_boards(rings, test.cells.len()),
                |test, &(rows, columns)| {
                    test.cells.truncate(rows * columns);
                    test.columns = columns;
                },
            ),
            // A large total can be kept on fewer cells by raising them.
            self.pass(
                nearest_smaller_boards(rings, test.cells.len()).take(12),
                move |test, &(rows, columns)| {
                    let number = |row: usize, column: usize| {
                        let odd_end = column == columns - 1 && columns % 2 == 1;
                        rings.max_number
                            - if odd_end {
                                2 + row % 2
                            } else {
                                (row + column) % 2
                            }
                    };
                    test.cells = (0..rows * columns)
                        .map(|index| number(index / columns, index % columns))
                        .collect();
                    test.columns = columns;
                    keeping_alignment(rings, test, |test| test.undo_first_turn());
                },
            ),
            self.pass(plainer_turns(rings, test.turns[0]), move |test, &turn| {
                keeping_alignment(rings, test, |test| test.turns[0] = turn)
            }),
            // The other way round the ring ends in the same place.
            self.pass(0..test.turns.len(), |test, &index| {
                let turn = &mut test.turns[index];
                (turn.clockwise, turn.places) =
                    (!turn.clockwise, test.columns - turn.places % test.columns);
            }),
        ]
    }
}

/// Brings the turns within the limits of the board. Says whether the test is legal then.
fn mend(rings: &Rings, test: &mut Test) -> bool {
    if test.columns < rings.min_side || test.rows() < rings.min_side || test.turns.is_empty() {
        return false;
    }
    let rows = test.rows();
    for turn in &mut test.turns {
        turn.multiple = turn.multiple.clamp(rings.min_multiple, rows);
        turn.places = turn.places.clamp(1, rings.max_places(test.columns));
    }
    true
}

fn plainer_turns(rings: &Rings, turn: Turn) -> impl Iterator<Item = Turn> {
    let multiples = lower_values(turn.multiple, rings.min_multiple);
    (multiples.map(move |multiple| Turn { multiple, ..turn }))
        .chain(lower_values(turn.places, 1).map(move |places| Turn { places, ..turn }))
        .chain([Turn {
            clockwise: true,
            ..turn
        }])
}

/// Edits the board as the first erasure sees it, so that its matches survive.
fn keeping_alignment(rings: &Rings, test: &mut Test, edit: impl FnOnce(&mut Test)) {
    if mend(rings, test) {
        test.make_first_turn();
    }
    edit(test);
    if mend(rings, test) {
        test.undo_first_turn();
    }
}

/// Each turn goes on naming the same row.
fn drop_rows(test: &mut Test, gone: &Range<usize>) {
    test.cells
        .drain(gone.start * test.columns..gone.end * test.columns);
    for turn in test
        .turns
        .iter_mut()
        .filter(|turn| turn.multiple > gone.end)
    {
        turn.multiple -= gone.len();
    }
}

/// A turn of nearly a whole ring stays one.
fn drop_columns(test: &mut Test, gone: &Range<usize>) {
    let columns = test.columns;
    let mut column = (0..columns).cycle();
    test.cells
        .retain(|_| column.next().is_some_and(|column| !gone.contains(&column)));
    test.columns -= gone.len();
    for turn in test
        .turns
        .iter_mut()
        .filter(|turn| turn.places > columns / 2)
    {
        turn.places = turn.places.saturating_sub(gone.len());
    }
}

/// Replaces the board by its state after some turns. An input has no erased cells, so those get
/// numbers that are `alike`, and vanish again, or that differ, and stay out of the way.
fn advance(rings: &Rings, test: &mut Test, steps: usize, alike: bool) {
    let mut board = test.board();
    for turn in test.turns.drain(..steps) {
        (rings.reference_step)(&mut board, turn);
    }
    let filler = |index: usize| {
        1 + if alike {
            0
        } else {
            index * 7 % rings.max_number
        }
    };
    let cells = board.into_iter().flatten().enumerate();
    test.cells = cells
        .map(|(index, number)| number.unwrap_or(filler(index)))
        .collect();
}

/// Sizes with fewer cells, nearest first. Dropping a whole row can jump past a threshold that
/// another pair of sides just meets.
fn nearest_smaller_boards(rings: &Rings, cells: usize) -> impl Iterator<Item = (usize, usize)> {
    let sides = rings.min_side..=MAX;
    let areas = (cells * 2 / 3..cells).rev();
    let boards = areas.flat_map(move |area| {
        let sides = sides.clone();
        sides
            .clone()
            .filter(move |rows| area % rows == 0 && sides.contains(&(area / rows)))
            .map(move |rows| (rows, area / rows))
    });
    boards.take(60)
}
