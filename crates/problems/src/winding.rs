//! Draws groups that are one cell wide and wind, on which a flood fill must turn every way.

use banrye_choices::Draw;

type Place = (usize, usize);
/// Rows down and columns along.
type Step = (isize, isize);
type Pattern = fn(&mut Draw, &mut Sketch);

const RIGHT: Step = (0, 1);
const DOWN: Step = (1, 0);
const CLOCKWISE: [Step; 4] = [RIGHT, DOWN, (0, -1), (-1, 0)];

/// Which cells, row after row, belong to thin groups. If the columns `wrap`, the groups lie
/// anywhere around the ring.
pub fn cells(draw: &mut Draw, rows: usize, columns: usize, wrap: bool) -> Vec<bool> {
    let mut sketch = if rows.max(columns) >= 12 && draw.chance(15) {
        patchwork(draw, rows, columns)
    } else if wrap && draw.chance(35) {
        let mut sketch = Sketch::new(rows, columns, true);
        draw.pick::<Pattern>(&[helix, maze, maze])(draw, &mut sketch);
        sketch.mirrored(draw)
    } else {
        // A spare column keeps the group from meeting itself around the ring.
        let mut sketch = Sketch::new(rows, columns, false);
        sketch.paste(&figure(draw, rows, columns - usize::from(wrap)), (0, 0));
        sketch
    };
    if wrap {
        // A fill that mishandles the seam often loses only a short end beyond it.
        let anywhere = draw.int(0, columns - 1);
        let places = draw.pick(&[anywhere, anywhere, 2, columns - 1, columns - 2]) % columns;
        for ring in sketch.marked.chunks_mut(columns) {
            ring.rotate_right(places);
        }
    }
    sketch.marked
}

/// One group in a rectangle, lying any way round.
fn figure(draw: &mut Draw, rows: usize, columns: usize) -> Sketch {
    let pattern =
        draw.pick::<Pattern>(&[snake, snake, letter, spiral, spiral, comb, maze, maze, maze]);
    let upright = draw.chance(50);
    let mut sketch = match upright {
        true => Sketch::new(columns, rows, false),
        false => Sketch::new(rows, columns, false),
    };
    pattern(draw, &mut sketch);
    if upright {
        sketch = Sketch::from_fn(rows, columns, |(row, column)| sketch.has((column, row)));
    }
    sketch.mirrored(draw)
}

/// Many small figures, which give a rare slip many chances.
fn patchwork(draw: &mut Draw, rows: usize, columns: usize) -> Sketch {
    let mut sketch = Sketch::new(rows, columns, false);
    let [height, width] = [rows, columns - 1].map(|most| draw.int(3, 8).min(most));
    for top in (0..=rows - height).step_by(height + 1) {
        for left in (0..columns - width).step_by(width + 1) {
            sketch.paste(&figure(draw, height, width), (top, left));
        }
    }
    sketch
}

fn snake(draw: &mut Draw, sketch: &mut Sketch) {
    to_and_fro(draw, sketch, 2);
}

/// A U or an S.
fn letter(draw: &mut Draw, sketch: &mut Sketch) {
    let bends = draw.int(1, 2);
    to_and_fro(draw, sketch, ((sketch.rows - 1) / bends).max(2));
}

/// Limbs that lie `pitch` rows apart, joined at alternate ends.
fn to_and_fro(draw: &mut Draw, sketch: &mut Sketch, pitch: usize) {
    let (limbs, columns) = (sketch.rows.div_ceil(pitch), sketch.columns);
    // An outer limb of one cell is what a fill leaves behind alone.
    let mut outer = || {
        let any = draw.int(1, columns);
        draw.pick(&[columns, any, 2, 3]).min(columns)
    };
    let (first, last) = (outer(), outer());
    let mut place = (0, columns - first);
    sketch.mark(place);
    for limb in 0..limbs {
        let along = (0, if limb % 2 == 0 { 1 } else { -1 });
        let is_last = limb > 0 && limb + 1 == limbs;
        place = sketch.run(place, along, if is_last { last - 1 } else { columns });
        place = sketch.run(place, DOWN, if is_last { 0 } else { pitch });
    }
}

fn spiral(_: &mut Draw, sketch: &mut Sketch) {
    let mut place = (0, 0);
    sketch.mark(place);
    for (leg, &step) in CLOCKWISE.iter().cycle().enumerate() {
        let end = sketch.run(place, step, usize::MAX);
        if end == place && leg > 0 {
            break;
        }
        place = end;
    }
}

fn comb(draw: &mut Draw, sketch: &mut Sketch) {
    sketch.mark((0, 0));
    sketch.run((0, 0), RIGHT, usize::MAX);
    for column in (0..sketch.columns).step_by(2) {
        let length = draw.often_at_a_limit(1, sketch.rows);
        sketch.run((0, column), DOWN, length);
    }
}

/// A random walk that backs out of each dead end, and so leaves branches of every length.
fn maze(draw: &mut Draw, sketch: &mut Sketch) {
    let longest_run = draw.pick(&[1, 2, 4]);
    let start = (
        draw.int(0, sketch.rows - 1),
        draw.int(0, sketch.columns - 1),
    );
    sketch.mark(start);
    let mut trail = vec![start];
    while let Some(&place) = trail.last() {
        let open = CLOCKWISE.map(|step| sketch.room(place, step).map(|_| step));
        let open: Vec<Step> = open.into_iter().flatten().collect();
        if open.is_empty() {
            trail.pop();
        } else {
            let step = draw.pick(&open);
            trail.push(sketch.run(place, step, draw.int(1, longest_run)));
        }
    }
}

/// Stairs that go round and round the rings, over the seam each time.
fn helix(draw: &mut Draw, sketch: &mut Sketch) {
    let tread = draw.int(1, sketch.columns.div_ceil(2));
    let mut place = (0, 0);
    sketch.mark(place);
    for _ in 0..sketch.rows {
        place = sketch.run(place, RIGHT, tread);
        place = sketch.run(place, DOWN, 1);
    }
}

struct Sketch {
    rows: usize,
    columns: usize,
    wrap: bool,
    marked: Vec<bool>,
}

impl Sketch {
    fn new(rows: usize, columns: usize, wrap: bool) -> Sketch {
        Sketch {
            rows,
            columns,
            wrap,
            marked: vec![false; rows * columns],
        }
    }

    fn from_fn(rows: usize, columns: usize, has: impl Fn(Place) -> bool) -> Sketch {
        let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        Sketch {
            rows,
            columns,
            wrap: false,
            marked: places.map(has).collect(),
        }
    }

    fn has(&self, (row, column): Place) -> bool {
        self.marked[row * self.columns + column]
    }

    fn mark(&mut self, (row, column): Place) {
        self.marked[row * self.columns + column] = true;
    }

    fn beside(&self, (row, column): Place, (down, along): Step) -> Option<Place> {
        let row = row.checked_add_signed(down)?;
        let column = match column.checked_add_signed(along) {
            None if self.wrap => self.columns - 1,
            Some(column) if self.wrap && column == self.columns => 0,
            column => column?,
        };
        (row < self.rows && column < self.columns).then_some((row, column))
    }

    /// The next cell, if it would touch the group nowhere else. This keeps every group thin.
    fn room(&self, from: Place, step: Step) -> Option<Place> {
        let next = self.beside(from, step).filter(|&next| !self.has(next))?;
        let mut around = CLOCKWISE.iter().filter_map(|&step| self.beside(next, step));
        around
            .all(|other| other == from || !self.has(other))
            .then_some(next)
    }

    /// Grows straight on while there is room, by at most `most` cells, and says where it ended.
    fn run(&mut self, mut place: Place, step: Step, most: usize) -> Place {
        for _ in 0..most {
            let Some(next) = self.room(place, step) else {
                break;
            };
            self.mark(next);
            place = next;
        }
        place
    }

    fn mirrored(mut self, draw: &mut Draw) -> Sketch {
        if draw.chance(50) {
            self.marked.reverse();
        }
        if draw.chance(50) {
            self.marked
                .chunks_mut(self.columns)
                .for_each(<[_]>::reverse);
        }
        self
    }

    fn paste(&mut self, part: &Sketch, (top, left): Place) {
        for (row, cells) in part.marked.chunks(part.columns).enumerate() {
            self.marked[(top + row) * self.columns + left..][..part.columns].copy_from_slice(cells);
        }
    }
}

#[cfg(test)]
mod tests;
