pub fn problem() -> banrye::Problem {
    banrye::Problem::new("PROBLEM", include_str!("../input.ctd"))
        .solver(solution::fast::solve)
        .reference(solution::naive::solve)
}

#[test]
fn agrees() {
    problem().assert_agrees();
}
