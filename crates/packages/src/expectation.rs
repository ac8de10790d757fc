//! What a setter says of a submission's verdicts.

use std::ops::{BitAnd, BitOr};
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

use banrye_engine::judge::{Symptom, Verdict};

/// A set of verdicts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Verdicts(u8);

impl Verdicts {
    pub const NONE: Verdicts = Verdicts(0);
    pub const AC: Verdicts = Verdicts(1);
    /// Accepted, with a lower score than a right output earns.
    pub const PARTIAL: Verdicts = Verdicts(2);
    pub const WA: Verdicts = Verdicts(4);
    pub const TLE: Verdicts = Verdicts(8);
    pub const RE: Verdicts = Verdicts(16);
    pub const MLE: Verdicts = Verdicts(32);
    pub const ANY: Verdicts = Verdicts(63);
    pub const NOT_AC: Verdicts = Verdicts(62);

    /// Those that a judge may give for it. Judges differ on runs that pass a limit.
    pub fn of(symptom: &Symptom) -> Verdicts {
        match symptom.verdict {
            Verdict::Ac => Verdicts::AC,
            Verdict::Wa if symptom.cause == Symptom::LOWER_SCORE => Verdicts::PARTIAL,
            Verdict::Wa => Verdicts::WA,
            Verdict::Tle => Verdicts::TLE,
            Verdict::Re | Verdict::Ub | Verdict::Ce => Verdicts::RE | Verdicts::MLE,
            // Whether a runaway meets this limit or the other first depends on the machine.
            Verdict::Mle => Verdicts::RE | Verdicts::MLE | Verdicts::TLE,
            Verdict::Ole => Verdicts::WA | Verdicts::TLE | Verdicts::RE,
        }
    }

    pub fn meets(self, other: Verdicts) -> bool {
        self & other != Verdicts::NONE
    }

    fn label(self) -> String {
        let names = [
            (Verdicts::AC, "AC"),
            (Verdicts::WA, "WA"),
            (Verdicts::TLE, "TLE"),
            (Verdicts::RE, "RE"),
            (Verdicts::MLE, "MLE"),
        ];
        let own = names.into_iter().filter(|(one, _)| self.meets(*one));
        match &Vec::from_iter(own.map(|(_, name)| name))[..] {
            ["AC", "WA", "TLE", "RE", ..] => "any".into(),
            [] | ["WA", "TLE", "RE", ..] => "not AC".into(),
            names => names.join(" or "),
        }
    }
}

impl BitOr for Verdicts {
    type Output = Verdicts;

    fn bitor(self, other: Verdicts) -> Verdicts {
        Verdicts(self.0 | other.0)
    }
}

impl BitAnd for Verdicts {
    type Output = Verdicts;

    fn bitand(self, other: Verdicts) -> Verdicts {
        Verdicts(self.0 & other.0)
    }
}

/// Names with `*` and `{a,b}` in them. One that matches a folder matches all in it.
#[derive(Clone)]
pub struct Glob(GlobMatcher);

impl Glob {
    pub fn new(pattern: &str) -> Result<Glob, String> {
        let mut builder = GlobBuilder::new(pattern);
        builder.literal_separator(true).empty_alternates(true);
        let glob = builder.build().map_err(|error| error.to_string())?;
        Ok(Glob(glob.compile_matcher()))
    }

    pub fn names(&self, place: &str) -> bool {
        self.0.is_match(place)
    }

    pub fn matches(&self, place: &str) -> bool {
        let mut places = Path::new(place).ancestors();
        places.any(|place| !place.as_os_str().is_empty() && self.0.is_match(place))
    }
}

#[derive(Clone)]
pub struct Rule {
    /// The tests that it is about, if not all.
    pub tests: Option<Glob>,
    /// Every test must have one of these.
    pub permitted: Verdicts,
    /// Some test must have one of these.
    pub required: Verdicts,
    /// What the output validator must say on some test.
    pub message: Option<String>,
    /// Whether a time limit that is left out is set by these runs, if they may not be too slow.
    pub sets_time_limit: bool,
}

impl Rule {
    pub fn new(permitted: Verdicts, required: Verdicts) -> Rule {
        Rule {
            tests: None,
            permitted,
            required,
            message: None,
            sets_time_limit: true,
        }
    }

    pub fn covers(&self, places: &[String]) -> bool {
        let matches = |glob: &Glob| places.iter().any(|place| glob.matches(place));
        self.tests.as_ref().is_none_or(matches)
    }
}

/// The range that a score must be in.
#[derive(Clone)]
pub struct ScoreRule {
    /// The groups that it is about, if not the whole problem.
    pub groups: Option<Glob>,
    pub range: std::ops::RangeInclusive<f64>,
}

/// All of the rules must hold.
#[derive(Clone, Default)]
pub struct Expectation(pub Vec<Rule>);

impl Expectation {
    pub fn only(permitted: Verdicts) -> Expectation {
        Expectation(vec![Rule::new(permitted, Verdicts::ANY)])
    }

    pub fn some(required: Verdicts) -> Expectation {
        Expectation(vec![Rule::new(Verdicts::ANY, required)])
    }

    /// On any legal input.
    pub fn permitted(&self) -> Verdicts {
        self.permitted_on(&[])
    }

    pub fn permitted_on(&self, places: &[String]) -> Verdicts {
        let rules = self.0.iter().filter(|rule| rule.covers(places));
        rules.fold(Verdicts::ANY, |all, rule| all & rule.permitted)
    }

    /// The verdicts by which it must fail, if it must.
    pub fn failure(&self) -> Option<Verdicts> {
        let demand = |rule: &Rule| rule.required & rule.permitted & self.permitted();
        let mut demands = self.0.iter().map(demand);
        demands.find(|demand| !demand.meets(Verdicts::AC))
    }

    /// The same for the tests of one group.
    pub fn label_in(&self, place: &str) -> String {
        let places = [place.to_owned()];
        let own = self
            .0
            .iter()
            .filter(|rule| rule.tests.is_some() && rule.covers(&places));
        let permitted = self.permitted_on(&places);
        own.map(|rule| rule.required & permitted)
            .find(|demand| !demand.meets(Verdicts::AC))
            .unwrap_or(permitted)
            .label()
    }

    pub fn label(&self) -> String {
        self.failure().unwrap_or(self.permitted()).label()
    }
}

#[cfg(test)]
mod tests {
    use super::Glob;

    #[test]
    fn a_glob_matches_whole_names_and_all_below_them() {
        for (pattern, place, matches) in [
            ("secret/easy", "secret/easy/01", true),
            ("secret/easy", "secret/easy-2/01", false),
            ("secret/*-hard", "secret/02-hard", true),
            ("*/01", "secret/easy/01", false),
            ("wa/a.{py,cpp}", "wa/a.cpp", true),
            ("secret/{,1}2", "secret/2", true),
            ("a.py", "wa/a.py", false),
        ] {
            assert_eq!(
                Glob::new(pattern).unwrap().matches(place),
                matches,
                "{pattern}"
            );
        }
    }
}
