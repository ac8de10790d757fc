//! A step must not touch the heap.

use banrye_solver::{Backend, blocks, discs, rings};

#[test]
fn no_step_allocates() {
    let discs = discs::parse("3 3 2\n1 1 2\n3 4 5\n6 7 9\n2 0 1\n3 1 2\n").unwrap();
    let blocks = blocks::parse("3 2\n1 1 -1\n2 0 1\n2 2 1\n").unwrap();
    for backend in Backend::available() {
        let mut results = (0, 0);
        let heap = allocation_counter::measure(|| {
            let mut board = rings::Board::new(&discs, backend);
            discs.turns().iter().for_each(|&turn| board.step(turn));
            let mut game = blocks::Board::new(&blocks, backend);
            results = (board.sum(), std::iter::from_fn(|| game.step()).sum());
        });
        assert_eq!((heap.count_total, results), (0, (37, 34)));
    }
}
