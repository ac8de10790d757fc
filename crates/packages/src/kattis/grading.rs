//! How a Kattis package's groups are scored: by graders in the legacy format, and by aggregation since.

use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value;

use super::data::{Data, Inherited};
use crate::groups::{Aggregation, Grader, Group};
use crate::{TestFile, yaml};
use banrye_engine::error::{Error, Result};
use banrye_engine::host::files;

/// Some packages that call themselves newer still have these.
const LEGACY_KEYS: [&str; 5] = [
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "range",
];
const DEEPEST: usize = 16;
const USUAL_MAX_SCORE: f64 = 100.0;

pub struct Grading<'a> {
    pub data: &'a Data<'a>,
    pub grader: Option<Arc<Grader>>,
    pub is_legacy: bool,
}

impl Grading<'_> {
    /// The group at a place, given the tests under it.
    pub fn group(&self, place: &str, tests: &[&TestFile]) -> Result<Group> {
        let settings = self.data.settings_at(place)?;
        let is_legacy = self.is_legacy
            || LEGACY_KEYS
                .iter()
                .any(|key| !settings.get([key; 2]).is_null());
        let depth = place.split('/').count();
        let mut group = Group {
            place: place.into(),
            name: place.rsplit('/').next().unwrap_or(place).into(),
            ..Group::default()
        };
        // One with settings is a group even before its tests have been made.
        for below in files::entries(&self.data.folder.join(place))
            .iter()
            .filter(|it| it.is_dir())
        {
            let own = Group {
                place: format!("{place}/{}", files::name_of(below)),
                ..Group::default()
            };
            let tests = tests
                .iter()
                .copied()
                .filter(|test| own.holds(&test.place))
                .collect_vec();
            let has_settings = self.data.has_settings(&own.place) && !below.is_symlink();
            let is_a_group = match is_legacy {
                true => depth < DEEPEST && (has_settings || !tests.is_empty()),
                false => depth == 1 && has_settings,
            };
            if is_a_group {
                group.groups.push(self.group(&own.place, &tests)?);
            }
        }
        let own = tests
            .iter()
            .filter(|test| !group.groups.iter().any(|below| below.holds(&test.place)));
        group.tests = own.map(|test| (test.place.clone(), 0.0)).collect();
        (group.validators, group.output_arguments) = match group.groups.last() {
            Some(last) => (last.validators.clone(), last.output_arguments.clone()),
            None => (
                self.data.input_validators(&settings),
                self.data.output_arguments(&settings)?,
            ),
        };
        let full = match is_legacy {
            true => self.by_graders(&mut group, &settings)?,
            false => self.by_aggregation(&mut group, settings.own())?,
        };
        group.tests.iter_mut().for_each(|test| test.1 = full);
        Ok(group)
    }

    fn number(&self, group: &Group, key: &str, word: Option<&String>) -> Result<Option<f64>> {
        let parse = |word: &String| word.parse::<f64>().ok().filter(|number| !number.is_nan());
        match word
            .filter(|word| *word != "unbounded")
            .map(|word| (word, parse(word)))
        {
            Some((word, None)) => Err(Error::reading(
                &self.data.folder.join(&group.place),
                format!("its {key} is `{word}`, and must be a number"),
            )),
            parsed => Ok(parsed
                .and_then(|(_, number)| number)
                .filter(|number| number.is_finite())),
        }
    }

    /// Returns what a test earns.
    fn by_graders(&self, group: &mut Group, settings: &Inherited) -> Result<f64> {
        let words = |key| yaml::words(settings.get([key; 2]));
        let flags = words("grader_flags");
        let named = |flag: &String| match &**flag {
            "sum" => Some(Aggregation::Sum),
            "avg" => Some(Aggregation::Average),
            "min" => Some(Aggregation::Min),
            "max" => Some(Aggregation::Max),
            _ => None,
        };
        group.points = self.number(group, "range", words("range").get(1))?;
        group.breaks = words("on_reject") != ["continue"];
        if words("grading") == ["custom"] {
            let missing = || {
                Error::reading(
                    &self.data.folder,
                    "it asks for a custom grader, and graders/ has none",
                )
            };
            group.aggregation =
                Aggregation::Custom(self.grader.clone().ok_or_else(missing)?, flags);
            group.forgives = !group.breaks;
        } else {
            group.aggregation = flags.iter().rev().find_map(named).unwrap_or_default();
            group.forgives = flags
                .iter()
                .any(|flag| super::data::FORGIVING_FLAGS.contains(&&**flag));
        }
        Ok(self
            .number(group, "accept_score", words("accept_score").first())?
            .unwrap_or(1.0))
    }

    /// Returns what a test earns. A draft of the format had these keys under `scoring`.
    fn by_aggregation(&self, group: &mut Group, own: &Value) -> Result<f64> {
        let words = |key: &str, in_the_draft: &str| {
            yaml::words(own.get(key).unwrap_or(&own["scoring"][in_the_draft]))
        };
        let (is_root, most) = (!group.place.contains('/'), words("max_score", "score"));
        group.points = self
            .number(group, "max_score", most.first())?
            .or((is_root && most.is_empty()).then_some(USUAL_MAX_SCORE));
        group.requires = words("require_pass", "require_pass");
        group.aggregation = match words("score_aggregation", "aggregation")
            .first()
            .map(String::as_str)
        {
            Some("sum") => Aggregation::Sum,
            None if is_root => Aggregation::Sum,
            Some("min") => Aggregation::Min,
            Some("pass-fail") | None => Aggregation::PassFail,
            Some(other) => {
                return Err(crate::unsupported(
                    &self.data.folder.join(&group.place),
                    format!("its score_aggregation is `{other}`"),
                ));
            }
        };
        group.forgives = matches!(group.aggregation, Aggregation::Sum);
        let shares = if group.forgives {
            group.tests.len().max(1)
        } else {
            1
        };
        Ok(group.points.unwrap_or(0.0) / shares as f64)
    }
}
