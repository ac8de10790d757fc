//! Grids whose open cells make one long corridor.

#[derive(Clone, Copy)]
pub enum Grid {
    Snake,
    Spiral,
}

impl Grid {
    pub fn is_wall(self, row: usize, column: usize, height: usize, width: usize) -> bool {
        match self {
            Grid::Snake => row % 2 == 1 && column != if row % 4 == 1 { width - 1 } else { 0 },
            // Every other ring is a wall, and one flipped cell in each leads into the next ring.
            Grid::Spiral => {
                let ring = (row.min(height - 1 - row)).min(column.min(width - 1 - column));
                (ring % 2 == 1) != (row == ring + 1 && column == ring)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_corridor_is_one_path_through_about_half_of_the_cells() {
        for grid in [Grid::Snake, Grid::Spiral] {
            let (mut path, side) = (vec![(0usize, 0usize)], 15);
            loop {
                let (row, column) = path[path.len() - 1];
                let around = [
                    (row + 1, column),
                    (row, column + 1),
                    (row.wrapping_sub(1), column),
                    (row, column.wrapping_sub(1)),
                ];
                let is_open = |cell: &(usize, usize)| {
                    cell.0 < side
                        && cell.1 < side
                        && !grid.is_wall(cell.0, cell.1, side, side)
                        && !path.contains(cell)
                };
                match Vec::from_iter(around.into_iter().filter(is_open))[..] {
                    [] => break,
                    [next] => path.push(next),
                    _ => panic!("a fork at {row}, {column}"),
                }
            }
            assert!(2 * path.len() >= side * side, "{}", path.len());
        }
    }
}
