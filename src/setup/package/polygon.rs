//! Polygon's packages, which `problem.xml` describes.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use roxmltree::{Document, Node};

use super::additions::Places;
use super::allowance::Allowance;
use super::markup::{Markup, Piece};
use super::{Expected, Package, Submission, TestFile, Validator, read_text, unsupported};
use crate::error::{Error, Result};
use crate::exec::BuildRules;
use crate::judge::Verdict;

fn named<'a, 'i>(parent: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    parent
        .descendants()
        .filter(move |node| node.has_tag_name(tag))
}

fn text<'a>(parent: Node<'a, '_>, tag: &'static str) -> Option<&'a str> {
    Some(named(parent, tag).next()?.text()?.trim())
}

fn main_testset<'a, 'i>(document: &'a Document<'i>, path: &Path) -> Result<Node<'a, 'i>> {
    let testsets = named(document.root(), "judging").flat_map(|judging| named(judging, "testset"));
    testsets
        .min_by_key(|testset| testset.attribute("name") != Some("tests"))
        .ok_or_else(|| Error::reading(path, "it has no <testset>"))
}

/// The input's and the answer's path, from patterns such as `tests/%02d.a`.
fn test_paths(folder: &Path, testset: Node, number: usize) -> [PathBuf; 2] {
    [
        ("input-path-pattern", "tests/%02d"),
        ("answer-path-pattern", "tests/%02d.a"),
    ]
    .map(|(tag, usual)| {
        let pattern = text(testset, tag).unwrap_or(usual);
        let (before, rest) = pattern.split_once('%').unwrap_or((pattern, "d"));
        let (width, after) = rest.split_once('d').unwrap_or_default();
        folder.join(format!(
            "{before}{number:0width$}{after}",
            width = width.parse().unwrap_or(0).min(9)
        ))
    })
}

/// The parser compares a tag's attributes pairwise, and copies the namespaces for each tag that adds one.
fn check_size(xml: &str, path: &Path) -> Result<()> {
    let limit = match () {
        () if xml.matches('<').count() > 10_000 => "10000 tags",
        () if xml.split('<').any(|tag| tag.len() > 16 << 10) => "16 KiB for a tag and its text",
        () if xml.matches("xmlns").count() > 100 => "100 namespaces",
        () => return Ok(()),
    };
    Err(Error::reading(
        path,
        format!("it passes the limit of {limit}"),
    ))
}

pub fn read(folder: &Path) -> Result<Package> {
    let path = folder.join("problem.xml");
    let xml = read_text(&path)?;
    check_size(&xml, &path)?;
    let document = Document::parse(&xml).map_err(|error| Error::reading(&path, error))?;
    let (root, testset) = (document.root(), main_testset(&document, &path)?);
    if named(root, "interactor").next().is_some() {
        return Err(unsupported(folder, "its type is interactive"));
    }
    if named(root, "judging").any(|judging| {
        judging
            .attribute("run-count")
            .is_some_and(|count| count != "1")
    }) {
        return Err(unsupported(folder, "its type is multi-pass"));
    }
    let source = |node: Node| {
        Some(
            folder.join(
                node.children()
                    .find(|child| child.has_tag_name("source"))?
                    .attribute("path")?,
            ),
        )
    };
    let sources = |tag| named(root, tag).filter_map(source);
    let [checks, executables] = ["validator", "executable"].map(|tag| Vec::from_iter(sources(tag)));
    let allowance = Allowance::of(&path);
    let validators = |group: Option<&str>| -> Vec<Validator> {
        let arguments = ["--testset", "tests"]
            .into_iter()
            .chain(group.into_iter().flat_map(|group| ["--group", group]));
        checks
            .iter()
            .cloned()
            .map(|path| Validator {
                arguments: arguments.clone().map(String::from).collect(),
                ..Validator::at(path)
            })
            .collect()
    };
    let last_group = named(testset, "test")
        .last()
        .and_then(|test| test.attribute("group"));
    let test = |(number, test): (usize, Node)| {
        let [input, answer] = test_paths(folder, testset, number);
        let mut words = test
            .attribute("cmd")
            .filter(|_| !input.is_file())
            .and_then(shlex::split)
            .unwrap_or_default()
            .into_iter();
        let generator = words.next().and_then(|name| {
            executables
                .iter()
                .find(|path| path.file_stem() == Some(name.as_ref()))
                .cloned()
        });
        TestFile {
            // One call that writes several files cannot be asked for one of them.
            command: generator
                .filter(|_| !test.has_attribute("from-file"))
                .map(|generator| (generator, words.collect())),
            answer: Some(answer).filter(|answer| answer.is_file()),
            validators: (test.attribute("group") != last_group)
                .then(|| validators(test.attribute("group"))),
            input,
            ..TestFile::default()
        }
    };
    let number = |tag| {
        text(testset, tag)?
            .parse::<u64>()
            .ok()
            .filter(|&limit| limit > 0)
    };
    Ok(Package {
        validators: validators(last_group),
        tests: (1..)
            .zip(named(testset, "test"))
            .map(|numbered| allowance.admit(test(numbered)))
            .collect::<Result<_>>()?,
        submissions: {
            let mut solutions: Vec<Node> = named(root, "solution").collect();
            solutions.sort_by_key(|solution| solution.attribute("tag") != Some("main"));
            solutions
                .into_iter()
                .filter_map(|solution| {
                    Some(Submission {
                        path: source(solution)?,
                        expected: expected(solution.attribute("tag")?)?,
                    })
                })
                .collect()
        },
        checkers: sources("checker").collect(),
        time_limit: number("time-limit").map(Duration::from_millis),
        memory_mb: number("memory-limit").map(|bytes| bytes.div_ceil(1 << 20)),
        rules: BuildRules {
            output_file: named(root, "judging")
                .find_map(|judging| judging.attribute("output-file"))
                .filter(|name| !["", "stdout"].contains(name))
                .map(String::from),
            ..BuildRules::default()
        },
        ..Package::default()
    })
}

fn expected(tag: &str) -> Option<Expected> {
    Some(match tag {
        "do-not-run" => return None,
        "main" | "accepted" => Expected::Accepted,
        "wrong-answer" | "presentation-error" => Expected::Fails(Some(Verdict::Wa)),
        "time-limit-exceeded" | "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expected::Fails(Some(Verdict::Tle))
        }
        "memory-limit-exceeded" => Expected::Fails(Some(Verdict::Mle)),
        "rejected" | "failed" => Expected::Fails(None),
        "time-limit-exceeded-or-accepted" => Expected::MayBeSlow,
        _ => Expected::Anything,
    })
}

/// A test counts only once `problem.xml` lists it.
pub(super) fn places(folder: &Path, count: usize) -> Result<Places> {
    let path = folder.join("problem.xml");
    let markup = Markup::read(&path)?;
    let outline = markup.outline();
    let document = Document::parse(&outline).map_err(|error| Error::reading(&path, error))?;
    let testset = main_testset(&document, &path)?;
    let (listed, last) = (
        named(testset, "test").count(),
        named(testset, "test").last(),
    );
    let last = last.ok_or_else(|| Error::reading(&path, "it lists no test to add one after"))?;
    let Range { start, end } = last.range();
    let entry = |_| {
        let indentation = Piece::Copy(outline[..start].trim_end().len()..start);
        let group = last
            .attribute_node("group")
            .map(|group| Piece::Copy(group.range().start - 1..group.range().end));
        [
            Some(indentation),
            Some(Piece::Ascii("<test".into())),
            group,
            Some(Piece::Ascii(" method=\"manual\"/>".into())),
        ]
    };
    let mut edits = vec![(end..end, (0..count).flat_map(entry).flatten().collect())];
    if let Some(number) = named(testset, "test-count")
        .flat_map(|count| count.children())
        .find(Node::is_text)
    {
        let text = &outline[number.range()];
        let start = number.range().start + text.len() - text.trim_start().len();
        edits.push((
            start..start + text.trim().len(),
            vec![Piece::Ascii((listed + count).to_string())],
        ));
    }
    // The patterns of the paths may hold any text.
    let xml = read_text(&path)?;
    let decoded = Document::parse(&xml).map_err(|error| Error::reading(&path, error))?;
    let testset = main_testset(&decoded, &path)?;
    Ok(Places {
        tests: (1..=count)
            .map(|nth| test_paths(folder, testset, listed + nth).into())
            .collect(),
        list: Some((path, markup.edited(edits))),
    })
}
