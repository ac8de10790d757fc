//! Boards on which the tie-break decides, among blocks that make the order of going matter.

use std::ops::Range;

use banrye_reference::blocks::{self as reference, Board, Group};

use super::generate::colour;
use super::{BLACK, Grid, MAX_COLOURS, RAINBOW};
use banrye_choices::Draw;

pub fn tied_groups(draw: &mut Draw, grid: &mut Grid) {
    let shape = if grid.side >= 6 && draw.chance(45) {
        nearly_tied
    } else {
        separate
    };
    until_it_matters(draw, grid, shape);
}

pub fn rival_groups(draw: &mut Draw, grid: &mut Grid) {
    let shape = if draw.chance(if grid.side >= 7 { 65 } else { 10 }) {
        nearly_tied
    } else {
        sharing_rainbows
    };
    until_it_matters(draw, grid, shape);
}

/// Most ties end in the same score whoever wins, and those show nothing. Small boards are cheap
/// enough to play both ways and draw again.
fn until_it_matters(draw: &mut Draw, grid: &mut Grid, shape: fn(&mut Draw, &mut Grid)) {
    shape(draw, grid);
    for _ in 0..if (3..=10).contains(&grid.side) { 6 } else { 0 } {
        if first_tie_matters(&grid.board()) {
            break;
        }
        grid.cells.fill(BLACK);
        shape(draw, grid);
    }
}

fn first_tie_matters(board: &Board) -> bool {
    let mut groups = reference::groups(board);
    groups.sort_by_key(reference::rank);
    let score_after = |group: &Group| {
        let mut board = board.clone();
        reference::take(&mut board, group);
        std::iter::from_fn(|| reference::step(&mut board)).sum::<usize>()
    };
    matches!(&groups[..], [.., second, first]
        if first.cells.len() <= second.cells.len() + 1 && score_after(first) != score_after(second))
}

/// Separate groups of one size that start in the same rows, so that it takes the exact reference
/// block to tell which comes first.
fn separate(draw: &mut Draw, grid: &mut Grid) {
    let side = grid.side;
    let size = draw.int(2, side.clamp(2, 5));
    let (same_rainbows, rainbows) = (draw.chance(70), draw.int(0, size - 1).max(draw.int(0, 1)));
    let top = draw.int(0, side.saturating_sub(3)) * side;
    let starts = top..grid.cells.len().min(top + side * draw.int(1, 2));
    let mut group = Vec::with_capacity(size);
    grid.colours = grid.colours.max(3);
    let mut own = colour(draw, grid.colours);
    for _ in 0..side + 4 {
        own = own % grid.colours as i8 + 1;
        if !grow(draw, grid, &mut group, &starts, size, own) {
            continue;
        }
        let wanted = if same_rainbows {
            rainbows
        } else {
            draw.int(0, size - 1)
        };
        draw.shuffle(&mut group);
        // A rainbow beside another group would join that one too.
        let private = |&index: &usize| {
            around(side, index).all(|other| grid.cells[other] == BLACK || group.contains(&other))
        };
        let chosen: Vec<usize> = group.iter().copied().filter(private).take(wanted).collect();
        let (cells, block) = if chosen.len() == wanted {
            (&chosen, RAINBOW)
        } else {
            (&group, BLACK)
        };
        cells.iter().for_each(|&index| grid.cells[index] = block);
    }
    fill_around(draw, grid, size);
}

/// Patches of rainbows whose borders are dealt out evenly among some colours. The groups tie and
/// interleave, and the winner takes the rainbows from the others.
fn sharing_rainbows(draw: &mut Draw, grid: &mut Grid) {
    let side = grid.side;
    grid.colours = MAX_COLOURS;
    let [height, width] = [draw.pick(&[1, 1, 2]), draw.pick(&[1, 2, 2, 3, 3, 4])]
        .map(|length| length.min(side.max(2) - 1));
    let [height, width] = if draw.chance(15) {
        [width, height]
    } else {
        [height, width]
    };
    let rivals = draw.pick(&[2, 2, 2, 2, 3, 4]);
    for _ in 0..grid.cells.len() / 60 + 1 {
        // Mostly off the top and left of the board, where the reference blocks are decided.
        let [top, left] = [height, width].map(|length| {
            draw.int(0, side - length)
                .max(usize::from(length < side && draw.chance(85)))
        });
        let patch = (top..top + height)
            .flat_map(|row| (left..left + width).map(move |column| row * side + column));
        patch.clone().for_each(|index| grid.cells[index] = RAINBOW);
        let mut border: Vec<usize> = patch
            .flat_map(|index| around(side, index))
            .filter(|&index| grid.cells[index] != RAINBOW)
            .collect();
        draw.shuffle(&mut border);
        let first = draw.int(0, MAX_COLOURS - 1);
        for hand in border.chunks_exact(rivals) {
            for (rival, &index) in (first..).zip(hand) {
                grid.cells[index] = (rival % MAX_COLOURS) as i8 + 1;
            }
        }
    }
    fill_around(draw, grid, 4);
}

/// Two groups of any size, equal or one apart, with any share of rainbows each. They stand apart, or
/// grow from a pool of rainbows that they share.
fn nearly_tied(draw: &mut Draw, grid: &mut Grid) {
    let (side, area) = (grid.side, grid.cells.len());
    grid.colours = MAX_COLOURS;
    let mut pool = Vec::new();
    if draw.chance(50) {
        let size = draw.int(area / 6, area / 2);
        pool.push(draw.int(0, area - 1));
        grid.cells[pool[0]] = RAINBOW;
        spread(draw, grid, &mut pool, size, &[], |_| RAINBOW);
    }
    let most = if pool.is_empty() { area / 3 } else { side }.max(2);
    let own = draw.int(most / 2, most);
    // Mostly the levels of the tie-break pull opposite ways: the larger has the fewer rainbows.
    let extra = usize::from(draw.chance(if pool.is_empty() { 75 } else { 15 }));
    let mixed = [draw.int(0, 100), draw.int(0, 100)];
    let shares = if extra == 1 && draw.chance(85) {
        [100, 0]
    } else {
        draw.pick(&[[100, 0], [0, 100], mixed])
    };
    let mut taken = Vec::new();
    for (block, extra, rainbows) in [(4, 0, shares[0]), (5, extra, shares[1])] {
        let outer = |index: usize| {
            around(side, index).any(|other| pool.contains(&other)) || pool.is_empty()
        };
        let start = draw.int(0, area - 1);
        let mut places = (start..area).chain(0..start).filter(|&index| outer(index));
        let Some(first) = places.find(|&index| is_clear(grid, index, &taken, block)) else {
            break;
        };
        grid.cells[first] = block;
        let cell = |draw: &mut Draw| {
            if draw.chance(rainbows) {
                RAINBOW
            } else {
                block
            }
        };
        let mut arm = vec![first];
        taken.extend(&pool);
        spread(draw, grid, &mut arm, own + extra, &taken, cell);
        taken.retain(|index| !pool.contains(index));
        taken.extend(arm);
    }
    fill_around(draw, grid, 4);
}

/// Whether a block here would stay apart from the `others`.
fn is_clear(grid: &Grid, index: usize, others: &[usize], block: i8) -> bool {
    let joins = |other: usize| {
        (block == RAINBOW || grid.cells[other] == RAINBOW) && others.contains(&other)
    };
    grid.cells[index] == BLACK && !around(grid.side, index).any(joins)
}

/// Grows a group towards `size`, apart from the `others`.
fn spread(
    draw: &mut Draw,
    grid: &mut Grid,
    group: &mut Vec<usize>,
    size: usize,
    others: &[usize],
    cell: impl Fn(&mut Draw) -> i8,
) {
    for _ in 0..20 * size {
        if group.len() >= size {
            break;
        }
        let next = neighbours(grid.side, draw.pick(group))[draw.int(0, 3)];
        let block = cell(draw);
        if let Some(next) = next.filter(|&next| is_clear(grid, next, others, block)) {
            grid.cells[next] = block;
            group.push(next);
        }
    }
}

fn neighbours(side: usize, index: usize) -> [Option<usize>; 4] {
    let column = index % side;
    [
        index.checked_sub(side),
        Some(index + side).filter(|&below| below < side * side),
        (column > 0).then(|| index - 1),
        (column + 1 < side).then_some(index + 1),
    ]
}

fn around(side: usize, index: usize) -> impl Iterator<Item = usize> {
    neighbours(side, index).into_iter().flatten()
}

/// Makes a group of `size` on black squares that touch nothing else it could join. It begins
/// among `starts` and never grows above their row. Makes nothing if there is no room.
fn grow(
    draw: &mut Draw,
    grid: &mut Grid,
    group: &mut Vec<usize>,
    starts: &Range<usize>,
    size: usize,
    block: i8,
) -> bool {
    group.clear();
    for _ in 0..8 * size {
        let next = match group.is_empty() {
            true => Some(draw.int(starts.start, starts.end - 1)),
            false => neighbours(grid.side, draw.pick(group))[draw.int(0, 3)],
        };
        let Some(next) = next.filter(|&next| next >= starts.start && grid.cells[next] == BLACK)
        else {
            continue;
        };
        if around(grid.side, next)
            .all(|other| ![block, RAINBOW].contains(&grid.cells[other]) || group.contains(&other))
        {
            grid.cells[next] = block;
            group.push(next);
            if group.len() == size {
                return true;
            }
        }
    }
    group.iter().for_each(|&index| grid.cells[index] = BLACK);
    false
}

/// Fills the rest with groups smaller than `size`, which fall and meet differently after each
/// choice.
fn fill_around(draw: &mut Draw, grid: &mut Grid, size: usize) {
    let percent = draw.pick(&[0, 80, 100, 100, 100, 100]);
    // Fewer colours meet more often.
    let colours = draw.int(3, grid.colours);
    let mut sizes = vec![size; grid.cells.len()];
    for index in 0..grid.cells.len() {
        if grid.cells[index] != BLACK || !draw.chance(percent) {
            continue;
        }
        let first = draw.int(0, colours - 1);
        for block in (first..colours)
            .chain(0..first)
            .map(|colour| colour as i8 + 1)
        {
            let joins = |&other: &usize| [block, RAINBOW].contains(&grid.cells[other]);
            let joined = 1 + around(grid.side, index)
                .filter(joins)
                .map(|other| sizes[other])
                .sum::<usize>();
            if joined < size.min(4) {
                around(grid.side, index)
                    .filter(joins)
                    .for_each(|other| sizes[other] = size);
                (grid.cells[index], sizes[index]) = (block, joined);
                break;
            }
        }
    }
}
