//! The groups of a Polygon testset, with their points.

use itertools::Itertools;
use roxmltree::Node;

use super::{name_of, named, place_of};
use crate::Validator;
use crate::groups::{Aggregation, Group};

fn points_of(node: Node) -> Option<f64> {
    node.attribute("points")?
        .trim()
        .parse()
        .ok()
        .filter(|points: &f64| points.is_finite())
}

/// `None` if its tests have neither groups nor points.
pub fn read(
    testset: Node,
    takes_percent: bool,
    validators: &dyn Fn(&str) -> Vec<Validator>,
) -> Option<Group> {
    let tests = Vec::from_iter((1..).zip(named(testset, "test")));
    let in_group = |name: &str| {
        let own = tests
            .iter()
            .filter(|(_, test)| test.attribute("group").unwrap_or_default() == name);
        own.map(|(number, test)| {
            (
                format!("{}/{number}", place_of(testset, name)),
                points_of(*test).unwrap_or(0.0),
            )
        })
        .collect_vec()
    };
    let total = |tests: &[(String, f64)]| {
        Some(tests.iter().map(|test| test.1).sum()).filter(|&sum| sum > 0.0)
    };
    let group = |name: &str| {
        let (tests, entry) = (
            in_group(name),
            named(testset, "group").find(|it| it.attribute("name") == Some(name)),
        );
        let dependencies = entry
            .into_iter()
            .flat_map(|entry| named(entry, "dependency"));
        let points = total(&tests).or(entry.and_then(points_of));
        Group {
            place: place_of(testset, name),
            name: name.into(),
            validators: validators(name),
            points,
            aggregation: if total(&tests).is_none() && points.is_some() {
                Aggregation::PassFail
            } else {
                Aggregation::Sum
            },
            forgives: entry.and_then(|it| it.attribute("points-policy")) != Some("complete-group")
                && total(&tests).is_some(),
            requires: dependencies
                .filter_map(|it| Some(place_of(testset, it.attribute("group")?)))
                .collect(),
            tests,
            takes_percent,
            ..Group::default()
        }
    };
    let names = tests
        .iter()
        .filter_map(|(_, test)| test.attribute("group"))
        .filter(|name| !name.is_empty());
    let (groups, tests) = (names.unique().map(group).collect_vec(), in_group(""));
    let points = groups
        .iter()
        .filter_map(|group| group.points)
        .chain(total(&tests))
        .sum1();
    (points.is_some() || !groups.is_empty()).then(|| Group {
        place: name_of(testset).into(),
        points,
        tests,
        groups,
        forgives: true,
        takes_percent,
        ..Group::default()
    })
}
