//! The report of `strength`. The field names are its JSON format.

use serde::Serialize;

use super::junit;
use banrye_engine::host::terminal::{BAD, GOOD, LABEL, counted};

#[derive(Serialize)]
pub struct Strength {
    pub format: u32,
    pub seed: u64,
    pub seeds: u64,
    /// How many cases each seed may use.
    pub cases: u64,
    /// Over every fault and seed.
    pub median: Option<u64>,
    pub uniform_median: Option<u64>,
    pub problems: Vec<ProblemStrength>,
}

#[derive(Serialize)]
pub struct ProblemStrength {
    pub problem: String,
    pub faults: Vec<FaultStrength>,
    pub rules: Vec<RuleCount>,
}

/// A count is the cases needed to expose the fault; `None` means that the budget was not enough.
#[derive(Serialize)]
pub struct FaultStrength {
    pub id: &'static str,
    pub explanation: String,
    pub median: Option<u64>,
    pub worst: Option<u64>,
    pub uniform_median: Option<u64>,
    pub cases: Vec<Option<u64>>,
    pub uniform_cases: Vec<Option<u64>>,
}

/// In how many of the first seed's cases a rule fired.
#[derive(Serialize)]
pub struct RuleCount {
    pub rule: &'static str,
    pub cases: u64,
    pub uniform_cases: u64,
}

impl Strength {
    pub fn missed(&self) -> usize {
        self.problems
            .iter()
            .flat_map(|problem| &problem.faults)
            .filter(|fault| fault.worst.is_none())
            .count()
    }

    pub fn text(&self) -> String {
        let shown = |count: Option<u64>| {
            count.map_or(format!(">{}", self.cases), |count| count.to_string())
        };
        let mut text = String::new();
        for ProblemStrength {
            problem,
            faults,
            rules,
        } in &self.problems
        {
            let title = format!("{problem}: cases needed");
            text += &format!(
                "{LABEL}{title:<46}{:>8}{:>8}{:>9}{LABEL:#}\n",
                "median", "worst", "uniform"
            );
            for fault in faults {
                let [median, worst, uniform] =
                    [fault.median, fault.worst, fault.uniform_median].map(shown);
                text += &format!("  {:<44}{median:>8}{worst:>8}{uniform:>9}\n", fault.id);
            }
            let title = format!("{problem}: cases of {} in which", self.cases);
            text += &format!("{LABEL}{title:<54}{:>8}{:>9}{LABEL:#}\n", "ours", "uniform");
            for RuleCount {
                rule,
                cases,
                uniform_cases,
            } in rules
            {
                text += &format!("  {rule:<52}{cases:>8}{uniform_cases:>9}\n");
            }
            text.push('\n');
        }
        let faults = counted(
            self.problems
                .iter()
                .map(|problem| problem.faults.len())
                .sum::<usize>(),
            "fault",
        );
        let (seeds, cases) = (counted(self.seeds, "seed"), counted(self.cases, "case"));
        text += &match self.missed() {
            0 => format!("{GOOD}all {faults} fell within {cases} on each of {seeds}{GOOD:#}"),
            missed => {
                format!("{BAD}{missed} of {faults} stood for {cases} on one of {seeds}{BAD:#}")
            }
        };
        text + &format!(
            "; median {}, uniform {} (from seed {})\n",
            shown(self.median),
            shown(self.uniform_median),
            self.seed
        )
    }

    pub fn junit(&self) -> String {
        let suites = self.problems.iter().map(|problem| {
            let cases = problem.faults.iter().map(|fault| match fault.worst {
                Some(worst) => junit::passed(
                    fault.id,
                    &format!("exposed within {}", counted(worst, "case")),
                ),
                None => junit::failed(fault.id, "not exposed", &fault.explanation),
            });
            (&*problem.problem, cases.collect())
        });
        junit::document("strength", suites)
    }
}
