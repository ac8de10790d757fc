//! Python's driver, and what a module says of itself.

use std::time::Duration;

use banrye_oracle::{Driver, Ending, Error, Program, Source};
use banrye_signature::{Collection, Declaration, Declarations, Scanner, Type, Value};
use itertools::Itertools;

use crate::{Binding, Callee, Module};

const DRIVER: &str = include_str!("../support/driver.py");
const DESCRIBE: &str = include_str!("../support/describe.py");
const LOADING_TIME: Duration = Duration::from_secs(20);
const LOADING_MB: u64 = 2048;

fn truth(is_so: bool) -> &'static str {
    if is_so { "True" } else { "False" }
}

fn with_entry(source: &Source, is_for_leetcode: bool, entry: &str) -> Driver {
    let text = source.text();
    let uses = |name: &str| text.contains(name) && !text.contains(&format!("class {name}"));
    let is_sorted = ["SortedList", "SortedDict", "SortedSet"]
        .into_iter()
        .any(uses);
    let imitation = is_for_leetcode.then(|| format!("imitate_leetcode({})\n", truth(is_sorted)));
    Driver {
        after: "banrye_call(globals())\n".into(),
        files: vec![(
            Driver::PYTHON_FILE,
            format!("{DRIVER}\n{}{entry}\n", imitation.unwrap_or_default()),
        )],
        ..Driver::default()
    }
}

/// Loads the module, confined, and asks it.
pub fn declarations(source: &Source, is_port: bool) -> Result<Declarations, Error> {
    let code = Value::Text(DESCRIBE.into());
    let entry = format!("_own = {{}}\nexec({code}, _own)\nbuiltins.banrye_call = _own['describe']");
    let driver = with_entry(source, Module::is_for_leetcode(source, is_port), &entry);
    let run = Program::compile(&source.clone().with_driver(driver), LOADING_MB)?
        .run_watched("", LOADING_TIME)?;
    if run.ending != Ending::Exited(0) || run.output().is_empty() {
        run.unless_denied(source.name())?;
        let lines = run
            .stderr
            .lines()
            .filter(|line| line.contains(source.name()) || !line.starts_with([' ', '\t']));
        let said = match run.ending {
            Ending::TimedOut => "it had not finished after 20 s".into(),
            Ending::Exited(0) => "it defines no function, or exits".into(),
            _ if run.stderr.contains("'sortedcontainers'") => "it needs sortedcontainers, which LeetCode has; install that, and name its Python with --python".into(),
            _ => lines.tail(2).map(str::trim).join(": "),
        };
        return Err(Error::NotAProgram(format!(
            "{} cannot be loaded: {said}",
            source.name()
        )));
    }
    let (mut declarations, text) = (Declarations::default(), run.text());
    for (key, rest) in text.lines().filter_map(|line| line.split_once(' ')) {
        match key {
            "struct" => declarations.structs.extend(Declaration::parse(rest)),
            "literal" => declarations.literals.extend(Value::parse(rest)),
            "example" => declarations.examples.extend(Scanner::whole(rest, call)),
            "called" => declarations
                .functions
                .iter_mut()
                .for_each(|own| own.is_called |= own.name == rest),
            _ => declarations
                .functions
                .extend(Declaration::parse(rest).map(|own| Declaration {
                    is_method: key == "method",
                    ..own
                })),
        }
    }
    Ok(declarations)
}

/// As in `search(5, [1, 5])`.
pub fn call(scanner: &mut Scanner) -> Option<(String, Vec<Value>)> {
    let name = scanner.name().unwrap_or_default();
    scanner.expect("(")?;
    Some((name.into(), scanner.list(")", Value::scan)?))
}

/// How JSON becomes the function's own type. Where it has none, the signature's counts.
fn plan(own: &Type, shared: &Type) -> String {
    let own = if *own == Type::Unknown { shared } else { own };
    let shared = match shared {
        Type::Many(Collection::Option, item) => item,
        shared => shared,
    };
    let part = |nth: usize, own: &Type| {
        plan(
            own,
            shared
                .parts()
                .get(nth)
                .or(shared.parts().first())
                .unwrap_or(&&Type::Unknown),
        )
    };
    let (kind, parts) = match own {
        Type::Float { .. } => ("float", Vec::new()),
        Type::Many(Collection::Linked, _) => ("ListNode", Vec::new()),
        Type::Many(Collection::Tree, _) => ("TreeNode", Vec::new()),
        Type::Many(Collection::Bytes, _) => ("bytes", Vec::new()),
        Type::Many(Collection::Text, _) => return "None".into(),
        Type::Many(Collection::Option, item) => ("optional", vec![plan(item, shared)]),
        Type::Many(Collection::Set, item) => ("set", vec![part(0, item)]),
        Type::Many(Collection::Map, pair) => ("dict", vec![part(0, pair)]),
        Type::Many(Collection::Tuple, item) => ("tuple", vec![part(0, item)]),
        Type::Many(_, item) => ("list", vec![part(0, item)]),
        Type::Row(name, fields) if name.is_empty() => (
            "tuple",
            fields
                .iter()
                .enumerate()
                .map(|(nth, (_, own))| part(nth, own))
                .collect(),
        ),
        Type::Row(name, fields) => {
            let fields = fields
                .iter()
                .enumerate()
                .map(|(nth, (field, own))| format!("'{field}': {}", part(nth, own)));
            (
                "struct",
                vec![format!("'{name}'"), format!("{{{}}}", fields.format(", "))],
            )
        }
        _ => return "None".into(),
    };
    match kind {
        "list" | "optional" if parts == ["None"] => "None".into(),
        _ => format!("['{kind}', {}]", parts.join(", ")),
    }
}

pub(crate) fn driver(binding: &Binding) -> Driver {
    let (signature, first) = (binding.signature, &binding.callees[0]);
    let function = |(callee, function): (&Callee, &banrye_signature::Function)| {
        let Callee {
            declaration,
            places,
        } = callee;
        let own = declaration
            .parameters
            .iter()
            .map(|own| binding.module.declarations.resolve(&own.written));
        let plans = own
            .zip(places)
            .map(|(own, &place)| plan(&own, &function.parameters[place].1));
        format!(
            "{{'name': '{}', 'path': '{}'.split('.'), 'is_method': {}, 'places': {places:?}, 'plans': [{}]}}",
            function.name,
            declaration.joined("."),
            truth(declaration.is_method),
            plans.format(", ")
        )
    };
    let watched = binding
        .watched()
        .into_iter()
        .filter_map(|(place, name)| Some(format!("({}, '{name}')", first.own(place)?)));
    let settings = format!(
        "{{'functions': [{}], 'is_class': {}, 'lines': {}, 'catches': {}, 'instead': {}, 'watched': [{}]}}",
        binding
            .callees
            .iter()
            .zip(&signature.functions)
            .map(function)
            .format(", "),
        truth(signature.is_class),
        binding.lines(),
        truth(signature.judging.is_port),
        signature
            .judging
            .instead
            .and_then(|place| first.own(place))
            .map_or("None".into(), |nth| nth.to_string()),
        watched.format(", ")
    );
    let entry = format!(
        "_settings = {settings}\nbuiltins.banrye_call = lambda names: serve(_settings, names)"
    );
    with_entry(&binding.module.source, binding.is_for_leetcode(), &entry)
}
