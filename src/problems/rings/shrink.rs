//! The edits that make a tower or discs case simpler.

use std::ops::Range;
use std::rc::Rc;

use super::{Kind, MAX, Rings, Test, Turn};
use crate::shrink::{Pass, chunks, lower_values};

/// With more tests than this, only whole tests are edited: passes for each would cost too much.
const MOST_TESTS_EDITED: usize = 200;

pub fn passes(rings: &Rings, tests: Vec<Test>) -> Vec<Pass<'_>> {
    let tests: Rc<[Test]> = tests.into();
    let mut passes = Vec::new();
    if rings.kind == Kind::Tower {
        passes.extend(whole_tests(rings, &tests));
    }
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
    passes.extend(editors.clone().flat_map(|editor| editor.size_passes()));
    passes.extend(editors.flat_map(|editor| editor.value_passes()));
    passes
}

fn whole_tests<'a>(rings: &'a Rings, tests: &Rc<[Test]>) -> [Pass<'a>; 3] {
    let turn = Turn {
        multiple: rings.min_multiple,
        clockwise: true,
        places: 1,
    };
    let least = Test {
        columns: rings.min_side,
        cells: vec![1; rings.min_side * rings.min_side],
        turns: vec![turn],
    };
    let [a, b, c] = [(); 3].map(|()| tests.clone());
    [
        Pass::over(chunks(tests.len()), move |kept| {
            Some(rings.print(&a[kept.clone()]))
        }),
        Pass::over(chunks(tests.len()).skip(1), move |gone| {
            Some(rings.print(b[..gone.start].iter().chain(&b[gone.end..])))
        }),
        Pass::over(chunks(tests.len()), move |plain| {
            let tests = c.iter().enumerate();
            Some(rings.print(
                tests.map(|(index, test)| if plain.contains(&index) { &least } else { test }),
            ))
        }),
    ]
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

    fn size_passes(&self) -> Vec<Pass<'a>> {
        let (rings, test) = (self.rings, &self.tests[self.index]);
        let ways = |length| {
            chunks(length)
                .skip(1)
                .flat_map(|gone| [(gone.clone(), false), (gone, true)])
        };
        let later = lower_values(test.turns.len(), 1).map(|kept| test.turns.len() - kept);
        vec![
            self.pass(chunks(test.turns.len()), |test, gone| {
                drop(test.turns.drain(gone.clone()))
            }),
            self.pass(
                later.flat_map(|steps| [(steps, false), (steps, true)]),
                move |test, &(steps, alike)| {
                    advance(rings, test, steps, alike);
                },
            ),
            self.pass(ways(test.rows()), move |test, (gone, aligned)| {
                keeping_alignment(rings, test, *aligned, |test| {
                    drop_rows(test, gone, *aligned)
                });
            }),
            self.pass(ways(test.columns), move |test, (gone, aligned)| {
                keeping_alignment(rings, test, *aligned, |test| {
                    drop_columns(test, gone, *aligned)
                });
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
                    keeping_alignment(rings, test, true, |test| test.undo_first_turn());
                },
            ),
        ]
    }

    fn value_passes(&self) -> Vec<Pass<'a>> {
        let (rings, test) = (self.rings, &self.tests[self.index]);
        let mut numbers = test.cells.clone();
        numbers.sort_unstable();
        numbers.dedup();
        let lowered = |(place, number): (usize, usize)| {
            lower_values(number, 1).map(move |lower| (place, lower))
        };
        let cells = 0..if test.cells.len() <= 16 {
            test.cells.len()
        } else {
            0
        };
        let pairs = cells
            .clone()
            .flat_map(|first| cells.clone().map(move |second| (first, second)));
        let ranks = numbers.clone();
        // Closing the gap below a number moves it and all above it together.
        let gaps = std::iter::once(0)
            .chain(numbers.iter().copied())
            .zip(numbers.iter().copied());
        let gaps = gaps.flat_map(|(below, number)| {
            lower_values(number, below + 1).map(move |lower| (number, lower))
        });
        let fields = (0..test.turns.len()).flat_map(|index| {
            let turn = test.turns[index];
            let multiples = (rings.min_multiple..turn.multiple)
                .take(3)
                .chain(lower_values(turn.multiple, rings.min_multiple));
            let places = (1..turn.places).take(4).chain(lower_values(turn.places, 1));
            let mirrored = Turn {
                clockwise: !turn.clockwise,
                places: test.columns - turn.places % test.columns,
                ..turn
            };
            (multiples.map(move |multiple| Turn { multiple, ..turn }))
                .chain(places.map(move |places| Turn { places, ..turn }))
                .chain([
                    Turn {
                        clockwise: true,
                        ..turn
                    },
                    mirrored,
                ])
                .map(move |turn| (index, turn))
        });
        vec![
            self.pass([0, 1, 2, 3], move |test, way| {
                for number in &mut test.cells {
                    *number = match way {
                        0 => 1,
                        1 => 1 + ranks.partition_point(|lower| lower < number),
                        2 => *number + 1 - ranks[0],
                        _ => number.div_ceil(2),
                    };
                }
            }),
            self.pass(chunks(test.turns.len()), move |test, plain| {
                test.turns[plain.clone()].fill(Turn {
                    multiple: rings.min_multiple,
                    clockwise: true,
                    places: 1,
                });
            }),
            self.pass(chunks(test.cells.len()), |test, plain| {
                test.cells[plain.clone()].fill(1)
            }),
            self.pass(gaps, |test, &(from, lower)| {
                let above = test.cells.iter_mut().filter(|number| **number >= from);
                above.for_each(|number| *number -= from - lower);
            }),
            self.pass(
                fields.flat_map(|edit| [(edit, false), (edit, true)]),
                move |test, &((index, turn), aligned)| {
                    keeping_alignment(rings, test, aligned && index == 0, |test| {
                        test.turns[index] = turn
                    });
                },
            ),
            self.pass(
                numbers
                    .iter()
                    .map(|&number| (number, number))
                    .flat_map(lowered),
                |test, &(from, lower)| {
                    let equal = test.cells.iter_mut().filter(|number| **number == from);
                    equal.for_each(|number| *number = lower);
                },
            ),
            self.pass(
                test.cells.iter().copied().enumerate().flat_map(lowered),
                |test, &(index, lower)| {
                    test.cells[index] = lower;
                },
            ),
            // Two at once can keep a mean where one alone would move it.
            self.pass(
                pairs.flat_map(|pair| [(pair, 1), (pair, 2), (pair, 3)]),
                |test, &((first, second), by)| {
                    test.cells[first] = test.cells[first].saturating_sub(by).max(1);
                    test.cells[second] = test.cells[second].saturating_sub(1).max(1);
                },
            ),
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

/// If `aligned`, edits the board as the first erasure sees it, so that its matches survive.
fn keeping_alignment(rings: &Rings, test: &mut Test, aligned: bool, edit: impl FnOnce(&mut Test)) {
    if aligned && mend(rings, test) {
        test.make_first_turn();
    }
    edit(test);
    if aligned && mend(rings, test) {
        test.undo_first_turn();
    }
}

/// If `follow`, each turn goes on naming the same row.
fn drop_rows(test: &mut Test, gone: &Range<usize>, follow: bool) {
    test.cells
        .drain(gone.start * test.columns..gone.end * test.columns);
    for turn in test
        .turns
        .iter_mut()
        .filter(|turn| follow && turn.multiple > gone.end)
    {
        turn.multiple -= gone.len();
    }
}

/// If `follow`, a turn of nearly a whole ring stays one.
fn drop_columns(test: &mut Test, gone: &Range<usize>, follow: bool) {
    let columns = test.columns;
    let mut column = (0..columns).cycle();
    test.cells
        .retain(|_| column.next().is_some_and(|column| !gone.contains(&column)));
    test.columns -= gone.len();
    for turn in test
        .turns
        .iter_mut()
        .filter(|turn| follow && turn.places > columns / 2)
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
