//! Polygon's packages, which `problem.xml` describes.

mod groups;

use std::path::{Path, PathBuf};
use std::time::Duration;

use banrye_oracle::NamedFiles;
use itertools::Itertools;
use roxmltree::{Document, Node};

use super::additions::Places;
use super::allowance::Allowance;
use super::expectation::Glob;
use super::markup::Markup;
use super::{
    Expectation, PYTHON_2, Package, Rule, Submission, TestFile, Validator, Verdicts, if_file,
    is_listed, read_text, unsupported, yaml,
};
use banrye_engine::error::{Error, Result};
use banrye_engine::judge::Protocol;

fn named<'a, 'i>(parent: Node<'a, 'i>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    parent
        .descendants()
        .filter(move |node| node.has_tag_name(tag))
}

fn text<'a>(parent: Node<'a, '_>, tag: &'static str) -> Option<&'a str> {
    Some(named(parent, tag).next()?.text()?.trim())
}

/// A checker and a validator have testsets too, which test them.
fn testsets<'a, 'i>(document: &'a Document<'i>) -> impl Iterator<Item = Node<'a, 'i>> {
    let judging = named(document.root(), "judging").take(1);
    let children = judging.flat_map(|judging| judging.children());
    children.filter(|child| child.has_tag_name("testset"))
}

fn parse<'i>(xml: &'i str, path: &Path) -> Result<Document<'i>> {
    Document::parse(xml).map_err(|error| Error::reading(path, error))
}

fn main_testset<'a, 'i>(document: &'a Document<'i>, path: &Path) -> Result<Node<'a, 'i>> {
    testsets(document)
        .min_by_key(|testset| testset.attribute("name") != Some("tests"))
        .ok_or_else(|| Error::reading(path, "it has no <testset>"))
}

/// The input's and the answer's path, from patterns such as `tests/%02d.a`.
fn test_paths(folder: &Path, testset: Node, number: usize) -> [PathBuf; 2] {
    let path = |tag, usual| {
        let pattern = text(testset, tag).unwrap_or(usual);
        let (before, rest) = pattern.split_once('%').unwrap_or((pattern, "d"));
        let (width, after) = rest.split_once('d').unwrap_or_default();
        let width = width.parse().unwrap_or(0).min(9);
        folder.join(format!("{before}{number:0width$}{after}"))
    };
    let input = path("input-path-pattern", "tests/%02d");
    [input, path("answer-path-pattern", "tests/%02d.a")]
}

/// The parser compares a tag's attributes pairwise, and copies the namespaces for each tag that adds one.
fn check_size(xml: &str, path: &Path) -> Result<()> {
    let limit = match () {
        () if xml.matches('<').count() > 10_000 => "10000 tags",
        () if xml.split('<').any(|tag| tag.len() > 16 << 10) => "16 KiB for a tag and its text",
        () if xml.matches("xmlns").count() > 100 => "100 namespaces",
        () => return Ok(()),
    };
    let why = format!("it passes the limit of {limit}");
    Err(Error::reading(path, why))
}

pub fn read(folder: &Path) -> Result<Package> {
    let path = folder.join("problem.xml");
    let xml = read_text(&path)?;
    check_size(&xml, &path)?;
    let document = parse(&xml, &path)?;
    let (root, main) = (document.root(), main_testset(&document, &path)?);
    let sources = |tag| Vec::from_iter(named(root, tag).filter_map(|node| source(node, folder)));
    let checkers = sources("checker");
    if let Some(why) = unsupported_rule(root, &checkers) {
        return Err(unsupported(folder, why));
    }
    if let Some(name) = unknown_setting(&document) {
        return Err(unsupported(&path, format!("its <judging> has `{name}`")));
    }
    let last = named(main, "test").last();
    let reader = TestReader {
        folder,
        validators: sources("validator"),
        executables: sources("executable"),
        // Generated cases are held to the last group, which has the widest limits where groups differ.
        usual: (name_of(main), last.and_then(|test| test.attribute("group"))),
        allowance: Allowance::of(&path),
    };
    let (time, memory) = limits(main, &path)?;
    let mut tests = reader.tests(main, &path)?;
    for other in testsets(&document).filter(|other| *other != main) {
        let own = reader.tests(other, &path)?;
        if !own.is_empty() && limits(other, &path)? != (time, memory) {
            let why = format!("its testset `{}` has limits of its own", name_of(other));
            return Err(unsupported(folder, why));
        }
        tests.extend(own);
    }
    let judging = |name| named(root, "judging").find_map(|judging| judging.attribute(name));
    let points = named(main, "test").filter_map(|test| yaml::positive(test.attribute("points")?));
    let submissions = named(root, "solution")
        .sorted_by_key(|solution| solution.attribute("tag") != Some("main"))
        .filter_map(|solution| submission(solution, folder, &path).transpose());
    let mut package = Package {
        is_formal: true,
        validators: reader.validators_of(reader.usual),
        tests,
        submissions: submissions.try_collect()?,
        checkers,
        interactor: sources("interactor").pop(),
        protocol: protocol(root),
        ..Package::default()
    };
    if package.protocol.is_some()
        && package.interactor.is_none()
        && (package.checkers.is_empty() || named(root, "interactor").next().is_some())
    {
        return Err(Error::reading(
            &path,
            "it names no source for its interactor",
        ));
    }
    let takes_percent = judging("treat-points-from-checker-as-percent")
        .is_some_and(|truth| truth.eq_ignore_ascii_case("true"));
    package.scores = groups::read(main, takes_percent, &|group| {
        reader.validators_of((name_of(main), Some(group)))
    });
    package.comparison.scoring.full = takes_percent.then_some(100.0).or(points.reduce(f64::max));
    package.limits.time = time.map(Duration::from_millis);
    package.limits.memory_mb = memory.map(|bytes| bytes.div_ceil(1 << 20));
    package.rules.files = NamedFiles::new(
        judging("input-file").filter(|name| !["", "stdin"].contains(name)),
        judging("output-file").filter(|name| !["", "stdout"].contains(name)),
    );
    Ok(package)
}

/// Older packages have only a tag for running twice, and their interactor is in both runs.
fn protocol(root: Node) -> Option<Protocol> {
    let has_interactor = named(root, "interactor").next().is_some();
    let count = named(root, "judging").find_map(|judging| judging.attribute("run-count"));
    let is_tagged = named(root, "tag").any(|tag| tag.attribute("value") == Some("run-twice"));
    let is_in_both = count.is_none() || named(root, "run").any(|run| run.text() == Some("2"));
    match count.map_or(is_tagged, |count| count == "2") {
        true => Some(Protocol::RunTwice {
            dialogues: usize::from(has_interactor) * (1 + usize::from(is_in_both)),
        }),
        false => has_interactor.then_some(Protocol::Testlib),
    }
}

fn place_of(testset: Node, group: &str) -> String {
    format!("{}/group {group}", name_of(testset))
}

fn name_of<'a>(testset: Node<'a, '_>) -> &'a str {
    testset.attribute("name").unwrap_or("tests")
}

fn source_of<'a, 'i>(program: Node<'a, 'i>) -> Option<Node<'a, 'i>> {
    program.children().find(|node| node.has_tag_name("source"))
}

fn source(program: Node, folder: &Path) -> Option<PathBuf> {
    Some(folder.join(source_of(program)?.attribute("path")?))
}

fn unknown_setting<'a>(document: &'a Document) -> Option<&'a str> {
    const KNOWN: &str = "cpu-name cpu-speed os input-file output-file run-count treat-points-from-checker-as-percent
        time-limit memory-limit test-count input-path-pattern output-path-pattern answer-path-pattern tests groups";
    let attributes = named(document.root(), "judging").flat_map(|judging| judging.attributes());
    let parts = testsets(document).flat_map(|testset| testset.children().filter(Node::is_element));
    attributes
        .map(|attribute| attribute.name())
        .chain(parts.map(|part| part.tag_name().name()))
        .find(|name| !is_listed(name, KNOWN))
}

fn unsupported_rule(root: Node, checkers: &[PathBuf]) -> Option<&'static str> {
    let has = |tag| named(root, tag).next().is_some();
    let values = |tag, name| named(root, tag).filter_map(move |node| node.attribute(name));
    let asks_for_its_group = |checker: &PathBuf| {
        read_text(checker)
            .is_ok_and(|text| text.contains("checker.group(") || text.contains("checker.testset("))
    };
    Some(match () {
        () if values("judging", "run-count").any(|count| !["1", "2"].contains(&count)) => {
            "its solutions run more than twice"
        }
        () if named(root, "run").next().is_some()
            && !named(root, "run").any(|run| run.text() == Some("1")) =>
        {
            "its interactor leaves out the first run"
        }
        () if values("asset", "name").any(|name| name == "solution") => {
            "it builds solutions with a grader or other resources"
        }
        () if has("scorer") || has("arbiter") || has("strategy") => {
            "it has a scorer, an arbiter or a strategy"
        }
        () if checkers.iter().any(asks_for_its_group) => {
            "its checker asks for a test's group or testset"
        }
        () => return None,
    })
}

/// `None` if it is not there.
fn number(testset: Node, tag: &'static str, path: &Path) -> Result<Option<u64>> {
    let parse = |text: &str| {
        let why = format!("<{tag}> is `{text}`, and must be a whole number");
        text.parse().map_err(|_| Error::reading(path, why))
    };
    text(testset, tag).map(parse).transpose()
}

/// In milliseconds and in bytes.
fn limits(testset: Node, path: &Path) -> Result<(Option<u64>, Option<u64>)> {
    let limit = |tag| number(testset, tag, path).map(|limit| limit.filter(|&limit| limit > 0));
    Ok((limit("time-limit")?, limit("memory-limit")?))
}

/// A testset's name, and that of a group in it.
type Group<'a> = (&'a str, Option<&'a str>);

struct TestReader<'a> {
    folder: &'a Path,
    validators: Vec<PathBuf>,
    executables: Vec<PathBuf>,
    usual: Group<'a>,
    allowance: Allowance,
}

impl TestReader<'_> {
    fn validators_of(&self, (testset, group): Group) -> Vec<Validator> {
        let of_group = group.into_iter().flat_map(|group| ["--group", group]);
        let arguments = ["--testset", testset].into_iter().chain(of_group);
        let validator = |path: &PathBuf| Validator {
            arguments: arguments.clone().map(String::from).collect(),
            ..Validator::at(path.clone())
        };
        self.validators.iter().map(validator).collect()
    }

    fn tests(&self, testset: Node, path: &Path) -> Result<Vec<TestFile>> {
        let mut listed = named(testset, "test");
        // The oldest packages give only the count.
        let count = number(testset, "test-count", path)?.unwrap_or(0) as usize;
        let numbers = 1..=count.max(named(testset, "test").count());
        let tests = numbers.map(|number| self.test(testset, number, listed.next()));
        tests.map(|test| self.allowance.admit(test)).collect()
    }

    fn test(&self, testset: Node, number: usize, entry: Option<Node>) -> TestFile {
        let attribute = |name| entry?.attribute(name);
        let [input, answer] = test_paths(self.folder, testset, number);
        let group = (name_of(testset), attribute("group"));
        // One call that writes several files cannot be asked for one of them.
        let line =
            attribute("cmd").filter(|_| !input.is_file() && attribute("from-file").is_none());
        let command = line.and_then(shlex::split).and_then(|words| {
            let (name, arguments) = words.split_first()?;
            let is_named = |path: &&PathBuf| {
                [path.file_stem(), path.file_name()].contains(&Some(name.as_ref()))
            };
            let generator = self.executables.iter().find(is_named)?;
            Some((generator.clone(), arguments.to_vec()))
        });
        TestFile {
            place: format!(
                "{}/{number}",
                place_of(testset, group.1.unwrap_or_default())
            ),
            command,
            validators: (group != self.usual).then(|| self.validators_of(group)),
            may_be_for_windows: true,
            ..TestFile::new(input, if_file(answer))
        }
    }
}

/// `None` if it is not to be run.
fn submission(solution: Node, folder: &Path, path: &Path) -> Result<Option<Submission>> {
    let Some((program, own)) = source(solution, folder).zip(rule(solution, path)?) else {
        return Ok(None);
    };
    let mut rules = vec![own];
    for extra in named(solution, "extra-tag") {
        let name = |key| extra.attribute(key).map_or("*".into(), globset::escape);
        let tests = Glob::new(&format!("{}/group {}", name("testset"), name("group")));
        let tests = Some(tests.map_err(|why| Error::reading(path, why))?);
        rules.extend(rule(extra, path)?.map(|rule| Rule { tests, ..rule }));
    }
    let mut submission = Submission::new(program, Expectation(rules));
    let kind = source_of(solution).and_then(|source| source.attribute("type"));
    if let Some("python.2" | "python.pypy2") = kind {
        submission.unrunnable = Some(PYTHON_2.into());
    }
    if kind.is_some_and(|kind| kind.contains("pypy")) {
        submission.allow_for_pypy();
    }
    Ok(Some(submission))
}

/// What a solution's tag demands.
fn rule(tagged: Node, path: &Path) -> Result<Option<Rule>> {
    let (permitted, required) = match tagged.attribute("tag").unwrap_or_default() {
        "do-not-run" => return Ok(None),
        "main" | "accepted" => (Verdicts::AC, Verdicts::ANY),
        "time-limit-exceeded-or-accepted" => (Verdicts::AC | Verdicts::TLE, Verdicts::ANY),
        "wrong-answer" | "presentation-error" => (Verdicts::ANY, Verdicts::WA | Verdicts::PARTIAL),
        "time-limit-exceeded" => (Verdicts::ANY, Verdicts::TLE),
        "memory-limit-exceeded" => (Verdicts::ANY, Verdicts::MLE),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            (Verdicts::ANY, Verdicts::TLE | Verdicts::MLE)
        }
        "rejected" | "failed" => (Verdicts::ANY, Verdicts::NOT_AC),
        tag => return Err(unsupported(path, format!("a solution has the tag `{tag}`"))),
    };
    Ok(Some(Rule::new(permitted, required)))
}

/// A test counts only once `problem.xml` lists it.
pub(super) fn places(folder: &Path, groups: &[Option<&str>]) -> Result<Places> {
    let count = groups.len();
    let path = folder.join("problem.xml");
    let markup = Markup::read(&path)?;
    let outline = markup.outline();
    let document = parse(&outline, &path)?;
    let testset = main_testset(&document, &path)?;
    let listed = named(testset, "test").count();
    let last = named(testset, "test").last();
    let last = last.ok_or_else(|| Error::reading(&path, "it lists no test to add one after"))?;
    let (start, end) = (last.range().start, last.range().end);
    let indentation = markup.copy(outline[..start].trim_end().len()..start);
    // The names of the groups and the patterns of the paths may hold any text.
    let xml = read_text(&path)?;
    let decoded = parse(&xml, &path)?;
    let as_read = main_testset(&decoded, &path)?;
    let entry = |group: &Option<&str>| {
        let is_in_it =
            |(_, read): &(Node, Node)| group.is_some() && read.attribute("group") == *group;
        let model = named(testset, "test")
            .zip(named(as_read, "test"))
            .find(is_in_it)
            .map_or(last, |(own, _)| own);
        let group = model
            .attribute_node("group")
            .map(|group| markup.copy(group.range().start - 1..group.range().end));
        [
            indentation,
            &markup.encode("<test"),
            group.unwrap_or_default(),
            &markup.encode(" method=\"manual\"/>"),
        ]
        .concat()
    };
    let mut edits = vec![(end..end, groups.iter().flat_map(entry).collect())];
    let mut in_count = named(testset, "test-count").flat_map(|count| count.children());
    if let Some(number) = in_count.find(Node::is_text) {
        let text = &outline[number.range()];
        let start = number.range().start + text.len() - text.trim_start().len();
        let total = markup.encode(&(listed + count).to_string());
        edits.push((start..start + text.trim().len(), total));
    }
    let paths = |nth| test_paths(folder, as_read, listed + nth).into();
    Ok(Places {
        tests: (1..=count).map(paths).collect(),
        list: Some((path, markup.edited(edits))),
    })
}
