//! The shapes of board: each is a way to choose its numbers.

use crate::winding;
use banrye_choices::Draw;
use banrye_engine::model::schedule::SHAPES;

type Shape = fn(&mut Canvas);

pub const UNIFORM: usize = 6;
const ALL: [Shape; SHAPES as usize] = [
    one_great_group,
    mean_at_a_number,
    never_erases,
    narrow_window,
    planted_groups,
    extremes,
    uniform,
];

pub fn cells(draw: &mut Draw, shape: usize, rows: usize, columns: usize, max: usize) -> Vec<usize> {
    let cells = vec![1; rows * columns];
    let mut canvas = Canvas {
        draw,
        rows,
        columns,
        max,
        cells,
    };
    ALL[shape](&mut canvas);
    canvas.cells
}

struct Canvas<'a, 'b> {
    draw: &'a mut Draw<'b>,
    rows: usize,
    columns: usize,
    max: usize,
    cells: Vec<usize>,
}

impl Canvas<'_, '_> {
    fn fill(&mut self, mut number: impl FnMut(&mut Draw, usize, usize) -> usize) {
        for (row, cells) in self.cells.chunks_mut(self.columns).enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell = number(self.draw, row, column);
            }
        }
    }

    /// Only large boards hold the longest groups, and they come seldom, so more shapes give way.
    fn winds_instead(&mut self) -> bool {
        self.cells.len() >= 100 && self.draw.chance(60)
    }

    /// `width + 1` numbers in a row, often at an end of the range.
    fn window(&mut self, width: usize) -> (usize, usize) {
        let width = width.min(self.max - 1);
        let low = match self.draw.int(0, 2) {
            0 => 1,
            1 => self.draw.int(1, self.max - width),
            _ => self.max - width,
        };
        (low, low + width)
    }

    /// Whether a neighbour of the cell at `index` holds `number`.
    fn touches(&self, index: usize, number: usize) -> bool {
        let start = index - index % self.columns;
        let left = if index == start {
            start + self.columns
        } else {
            index
        } - 1;
        let right = if index + 1 == start + self.columns {
            start
        } else {
            index + 1
        };
        let neighbours = [
            left,
            right,
            index.wrapping_sub(self.columns),
            index + self.columns,
        ];
        neighbours
            .iter()
            .any(|&other| self.cells.get(other) == Some(&number))
    }

    /// Numbers from a window of at least five, with no two neighbours equal.
    fn fill_without_matches(&mut self, (low, high): (usize, usize)) {
        self.cells.fill(0);
        for index in 0..self.cells.len() {
            let mut number = self.draw.int(low, high);
            while self.touches(index, number) {
                number = if number == high { low } else { number + 1 };
            }
            self.cells[index] = number;
        }
    }
}

fn uniform(canvas: &mut Canvas) {
    let max = canvas.max;
    canvas.fill(|draw, _, _| draw.int(1, max));
}

fn narrow_window(canvas: &mut Canvas) {
    if canvas.winds_instead() {
        return winding_groups(canvas);
    }
    let width = canvas.draw.pick(&[1, 2, 2, 3, 4, 6, 9, 20]);
    let (low, high) = canvas.window(width);
    canvas.fill(|draw, _, _| draw.int(low, high));
}

/// Both ends of the range and the edges of a byte, alone or among other numbers.
fn extremes(canvas: &mut Canvas) {
    if canvas.winds_instead() {
        return winding_groups(canvas);
    }
    let max = canvas.max;
    let special = [
        1,
        max,
        2,
        max - 1,
        max,
        1,
        max - 2,
        max.min(128),
        max.min(256),
        max.min(257),
    ];
    let special = &special[..canvas.draw.pick(&[2, 4, 7, 10])];
    let others = canvas.draw.pick(&[0, 30, 70]);
    canvas.fill(|draw, _, _| {
        if draw.chance(others) {
            draw.int(1, max)
        } else {
            draw.pick(special)
        }
    });
}

/// Rows take turns between two bands of numbers, so no turn brings equal ones together until the
/// mean has drawn the bands in. These are the longest games.
fn never_erases(canvas: &mut Canvas) {
    let width = canvas
        .draw
        .pick(&[5, 11, canvas.max / 4, canvas.max, canvas.max]);
    let (low, high) = canvas.window(width);
    let step = (high - low) / 5;
    let last = canvas.columns - 1;
    let spread = canvas.draw.pick(&[0, step / 4, step - 1]);
    let flip = canvas.draw.int(0, 1);
    canvas.fill(|draw, row, column| {
        // A ring of odd length needs a third number.
        let level = if column == last && last.is_multiple_of(2) {
            2
        } else {
            column % 2
        };
        let inwards = level * step + draw.int(0, spread);
        if row % 2 == flip {
            high - inwards
        } else {
            low + inwards
        }
    });
}

/// No match, and a mean that is on a number of the board, next to it or half way to the next.
fn mean_at_a_number(canvas: &mut Canvas) {
    let width = canvas.draw.pick(&[6, 12, 30, canvas.max]);
    let (low, high) = canvas.window(width);
    canvas.fill_without_matches((low, high));
    let count = canvas.cells.len();
    let mean = canvas.cells.iter().sum::<usize>() / count;
    let kept = canvas.draw.int(0, count - 1);
    let kept = (kept..count)
        .chain(0..kept)
        .find(|&index| !canvas.touches(index, mean))
        .unwrap_or(kept);
    canvas.cells[kept] = mean;
    let centre = mean * count;
    let target = canvas.draw.pick(&[
        centre,
        centre,
        centre + 1,
        centre - 1,
        centre + count / 2,
        centre - count / 2,
    ]);
    let mut sum: usize = canvas.cells.iter().sum();
    for index in (0..count)
        .cycle()
        .take(3 * count)
        .filter(|&index| index != kept)
    {
        if sum == target {
            break;
        }
        let old = canvas.cells[index];
        let new = (old + target).saturating_sub(sum).clamp(low, high);
        if !canvas.touches(index, new) {
            canvas.cells[index] = new;
            sum = sum + new - old;
        }
    }
}

/// One number over most of the board: everywhere, as a winding path, or around a few survivors.
fn one_great_group(canvas: &mut Canvas) {
    let max = canvas.max;
    let number = canvas.draw.often_at_a_limit(1, max);
    match canvas.draw.int(0, 4) {
        0 | 1 => canvas.cells.fill(number),
        2 => winding_groups(canvas),
        _ => {
            canvas.cells.fill(number);
            let width = canvas.draw.pick(&[3, 9, max]);
            let (low, high) = canvas.window(width);
            for _ in 0..canvas
                .draw
                .often_at_a_limit(1, canvas.cells.len().div_ceil(4))
            {
                let index = canvas.draw.int(0, canvas.cells.len() - 1);
                canvas.cells[index] = canvas.draw.int(low, high);
            }
        }
    }
}

fn planted_groups(canvas: &mut Canvas) {
    // Two by two leaves no room to wind.
    if canvas.cells.len() > 4 && canvas.draw.chance(60) {
        winding_groups(canvas);
    } else {
        short_trails(canvas);
    }
}

/// Thin groups of one number. Between them is another number, or numbers without a match.
fn winding_groups(canvas: &mut Canvas) {
    let width = canvas.draw.pick(&[6, 15, canvas.max]);
    let (low, high) = canvas.window(width);
    let (number, others) = canvas
        .draw
        .pick(&[(low, (low + 1, high)), (high, (low, high - 1))]);
    if canvas.draw.chance(20) {
        canvas.cells.fill(others.0);
    } else {
        canvas.fill_without_matches(others);
    }
    let path = winding::cells(canvas.draw, canvas.rows, canvas.columns, true);
    for (cell, _) in canvas.cells.iter_mut().zip(path).filter(|&(_, on)| on) {
        *cell = number;
    }
}

/// A board without matches, and then a few short trails of one number. They favour the borders,
/// and cross the seam, the diagonals and the gap from last row to first, where none may count.
fn short_trails(canvas: &mut Canvas) {
    let width = canvas.draw.pick(&[5, 15, canvas.max]);
    let window = canvas.window(width);
    canvas.fill_without_matches(window);
    let (rows, columns) = (canvas.rows, canvas.columns);
    let steps = [
        (0, 1),
        (1, 0),
        (0, columns - 1),
        (rows - 1, 0),
        (1, 1),
        (0, 2),
    ];
    for _ in 0..canvas.draw.pick(&[1, 1, 2, 4]) {
        let mut row = canvas.draw.often_at_a_limit(0, rows - 1);
        let mut column = canvas.draw.often_at_a_limit(0, columns - 1);
        let number = canvas.cells[row * columns + column];
        for _ in 0..canvas.draw.pick(&[1, 1, 2, 3, 5]) {
            let (down, along) = canvas.draw.pick(&steps);
            (row, column) = ((row + down) % rows, (column + along) % columns);
            canvas.cells[row * columns + column] = number;
        }
    }
}
