//! Reports as JUnit XML, for CI servers.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use banrye_engine::host::terminal::{counted, inert};
use banrye_engine::store::{Failure, Report};

/// XML has no way at all to write these two.
fn plain(text: &str) -> String {
    inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

pub fn passed(name: &str, summary: &str) -> TestCase {
    let mut case = TestCase::new(plain(name), TestCaseStatus::success());
    case.set_system_out(plain(summary));
    case
}

pub fn skipped(name: &str, why: &str) -> TestCase {
    let mut status = TestCaseStatus::skipped();
    status.set_message(plain(why));
    TestCase::new(plain(name), status)
}

pub fn failed(name: &str, message: &str, description: &str) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_message(plain(message))
        .set_description(plain(description));
    TestCase::new(plain(name), status)
}

pub fn document<'a>(
    command: &str,
    suites: impl IntoIterator<Item = (&'a str, Vec<TestCase>)>,
) -> String {
    let mut report = quick_junit::Report::new(plain(&format!("banrye {command}")));
    for (name, mut cases) in suites {
        let mut suite = TestSuite::new(plain(name));
        for case in &mut cases {
            case.set_classname(plain(name));
        }
        suite.add_test_cases(cases);
        report.add_test_suite(suite);
    }
    report.to_string().unwrap_or_default() + "\n"
}

fn of_failure(failure: &Failure) -> TestCase {
    let name = format!(
        "{} {} {}",
        failure.program,
        failure.verdict,
        failure.path.as_deref().unwrap_or_default()
    );
    failed(name.trim_end(), &failure.headline(), &failure.in_full())
}

pub fn of(report: &Report) -> String {
    let suites = report.problems.iter().map(|problem| {
        let mut cases: Vec<_> = problem.failures.iter().map(of_failure).collect();
        if problem.cases == 0 {
            cases.push(skipped(&report.command, "nothing was compared"));
        } else if cases.is_empty() {
            cases.push(passed(
                &report.command,
                &format!("{} ({})", problem.counts(), report.circumstances()),
            ));
        }
        if problem.python_skipped > 0 {
            cases.push(skipped(
                "python",
                &format!("{} of its share", counted(problem.python_skipped, "case")),
            ));
        }
        if report.interrupted {
            cases.push(skipped("the rest", "the run was interrupted"));
        }
        (&*problem.problem, cases)
    });
    document(&report.command, suites)
}
