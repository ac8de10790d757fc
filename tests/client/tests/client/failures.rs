//! What the test finds, and whom it blames.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use banrye::{Inputs, Problem};
use banrye_client::ALL;

use crate::{LIST, fails, numbers, panic_of, sum, sums};

/// The smallest input on which [`is_unlucky`] holds.
const UNLUCKY: &str = "2\n0 7\n";

fn is_unlucky(input: &str) -> bool {
    numbers(input).get(1).is_some_and(|&second| second >= 7)
}

fn unless_unlucky(fault: fn() -> u32) -> impl Fn(&str) -> u32 {
    move |input| {
        if is_unlucky(input) {
            fault()
        } else {
            sum(input)
        }
    }
}

#[test]
fn right_solvers_pass() {
    for example in ALL {
        example.problem("").seed(1).cases(600).assert_agrees();
    }
}

#[test]
fn each_planted_bug_is_found_at_its_smallest() {
    let bugs = ALL
        .into_iter()
        .flat_map(|example| example.bugs.iter().map(move |bug| example.problem(bug)));
    let size = |input: String| {
        input
            .split_whitespace()
            .map(|word| word.parse::<u32>().map_or(word.len(), |_| 1))
            .sum::<usize>()
    };
    let sizes = Vec::from_iter(bugs.map(|problem| {
        size(fails(
            problem.seed(1).cases(200_000).small(),
            &["solver is outvoted: WA"],
        ))
    }));
    assert_eq!(sizes, [8, 12, 8, 9, 5, 8, 8, 5, 8, 7]);
}

#[test]
fn a_panic_is_a_finding_with_its_place() {
    let problem = sums().solver(unless_unlucky(|| panic!("seven")));
    assert_eq!(
        fails(problem, &["solver is outvoted: RE", "failures.rs", "seven"]),
        UNLUCKY
    );
}

#[test]
fn a_hang_is_a_finding_and_leaves_nothing_running() {
    let folder = tempfile::tempdir().unwrap();
    let marks = folder.path().to_owned();
    let spin = move |input: &str| {
        if is_unlucky(input) {
            std::fs::write(marks.join(std::process::id().to_string()), "").unwrap();
            loop {
                std::hint::spin_loop()
            }
        }
        sum(input)
    };
    let problem = sums().solver(spin).time_limit(Duration::from_millis(100));
    assert_eq!(fails(problem, &["solver is outvoted: TLE"]), UNLUCKY);
    let hung = Vec::from_iter(
        folder
            .path()
            .read_dir()
            .unwrap()
            .map(|mark| mark.unwrap().file_name()),
    );
    assert!(
        !hung.is_empty()
            && hung
                .iter()
                .all(|pid| !std::path::Path::new("/proc").join(pid).exists())
    );
}

#[test]
fn an_overflow_of_the_stack_is_a_finding() {
    fn deeper() -> u32 {
        let frame = black_box([1u8; 4096]);
        if frame[0] == 1 {
            deeper() + u32::from(black_box(frame)[1])
        } else {
            0
        }
    }
    let problem = Problem::new("one", "INT(0,9) NEWLINE")
        .reference(|_| 0)
        .solver(|input| if input >= "7" { deeper() } else { 0 });
    assert_eq!(
        fails(
            problem.cases(100),
            &["solver is outvoted: RE", "overflowed its stack"]
        ),
        "7\n"
    );
}

#[test]
fn allocating_without_end_is_a_finding() {
    let hoard = || {
        let mut hoard = Vec::new();
        loop {
            hoard.push(black_box(vec![1u8; 1 << 20]))
        }
    };
    let problem = Problem::new("one", "INT(0,9) NEWLINE")
        .reference(|_| 0)
        .solver(move |input| if input >= "7" { hoard() } else { 0 });
    assert_eq!(
        fails(
            problem.cases(100).time_limit(Duration::from_secs(60)),
            &["solver is outvoted: MLE"]
        ),
        "7\n"
    );
}

#[test]
fn a_reference_that_panics_is_blamed_and_one_that_hangs_blames_nobody() {
    let with_reference = |fault| sums().solver(sum).reference(unless_unlucky(fault));
    assert_eq!(
        fails(
            with_reference(|| panic!("seven")),
            &["reference is outvoted: RE"]
        ),
        UNLUCKY
    );
    with_reference(|| {
        loop {
            std::hint::spin_loop()
        }
    })
    .cases(100)
    .assert_agrees();
}

#[test]
fn what_earlier_calls_leave_behind_is_no_finding() {
    static CALLS: AtomicU32 = AtomicU32::new(0);
    sums()
        .solver(|input| sum(input) + CALLS.fetch_add(1, Relaxed))
        .cases(30)
        .assert_agrees();
}

#[test]
fn a_state_that_the_answer_hides_is_found_at_its_step() {
    let play = |slip| {
        move |input: &str, show: &mut dyn FnMut(&[u32])| {
            let numbers = numbers(input);
            (1..=numbers.len()).for_each(|step| show(&numbers[..step - usize::from(step == slip)]));
            sum(input)
        }
    };
    let problem = sums().reference_in_steps(play(0)).solver_in_steps(play(0));
    problem.clone().cases(200).assert_agrees();
    let words = [
        "step 2: the solver has `[0, 0]`, the reference `[0, 0, 0]`",
        "called second",
    ];
    assert_eq!(
        fails(problem.solver_in_steps(play(3)).called("second"), &words),
        "3\n0 0 0\n"
    );
}

#[test]
fn python_is_compared_and_decides_between_the_two() {
    let right = "input()\nprint(sum(map(int, input().split())))\n";
    let wrong = sums()
        .solver(sum)
        .python_code(&right.replace("split()", "split()[:3]"));
    assert_eq!(
        fails(
            wrong,
            &["python is outvoted", "solver agrees with reference"]
        ),
        "4\n0 0 0 1\n"
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("original.py"), right).unwrap();
    let problem = sums()
        .solver(sum)
        .reference(unless_unlucky(|| 0))
        .python(folder.path().join("original.py"));
    assert_eq!(
        fails(
            problem,
            &["reference is outvoted", "python agrees with solver"]
        ),
        UNLUCKY
    );
}

#[test]
fn saved_inputs_run_first() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("sum")).unwrap();
    std::fs::write(folder.path().join("sum/rare.in"), "2\r\n613 827").unwrap();
    let rare = |input: &str| sum(input) + u32::from(input.contains("613 827"));
    let problem = sums().cases(1).saved_in(folder.path());
    assert!(panic_of(|| problem.clone().solver(rare).assert_agrees()).contains("2\n613 827\n"));
    problem.solver(sum).assert_agrees();
}

#[test]
fn a_test_that_could_compare_nothing_fails_and_says_why() {
    let steps = |_: &str, show: &mut dyn FnMut(&u8)| (show(&0), 0).1;
    for (problem, words) in [
        (sums(), "has no solver"),
        (Problem::new("sum", LIST).solver(sum), "has no reference"),
        (sums().solver(sum).cases(0), "nothing was compared"),
        (sums().solver(sum).python("missing.py"), "missing.py"),
        (sums().solver(sum).python_code("print("), "SyntaxError"),
        (
            sums()
                .solver_in_steps(steps)
                .reference_in_steps::<u16, _>(|_, _| 0),
            "another type",
        ),
        (
            Problem::new("../up", LIST).solver(sum).reference(sum),
            "a name",
        ),
        (
            Problem::new("bad", "INT(1,").solver(sum).reference(sum),
            "line 1, column 7",
        ),
        (
            Problem::new("none", "INT(1,9,a) ASSERT(a>9)")
                .solver(sum)
                .reference(sum),
            "cannot satisfy",
        ),
    ] {
        let message = panic_of(|| problem.assert_agrees());
        assert!(message.contains(words), "{message}");
    }
}

#[test]
#[ignore = "needs g++"]
fn a_validator_stands_in_for_a_format() {
    let validator = Inputs::validator("../../examples/rises/validator.cpp");
    let problem = Problem::new("rises", validator)
        .reference(|_| 0)
        .solver(|input| u8::from(numbers(input).len() > 2));
    assert_eq!(numbers(&fails(problem.cases(500), &["WA"])).len(), 3);
}
