//! Settings in YAML files.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_saphyr::{NonFiniteFloatPolicy, Spanned};

use super::{is_listed, unknown_key};
use banrye_engine::error::{Error, Result};
use banrye_engine::exec::Constants;
use banrye_engine::host::files::InputFile;

/// Both count what an alias stands for each time that it is used.
const MOST_NODES: usize = 50_000;
const MOST_TEXT_BYTES: usize = 1 << 20;
const DEEPEST_NODE: usize = 64;

/// The first document, in which every number is a string. A file that is not there has no settings.
pub fn read(path: &Path, constants: &Constants) -> Result<Value> {
    if !path.exists() {
        return Ok(Value::Null);
    }
    let file = InputFile::read(path)?;
    let bytes = constants.applied(&file.bytes, path)?;
    parse(&InputFile { bytes, ..file }.text()).map_err(|why| Error::reading(path, why))
}

fn parse(source: &str) -> Result<Value, String> {
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_nodes: MOST_NODES,
            max_total_scalar_bytes: MOST_TEXT_BYTES,
            max_depth: DEEPEST_NODE,
            enforce_alias_anchor_ratio: false,
        },
        strict_booleans: true,
        allow_numeric_underscores: false,
        non_finite_float_policy: NonFiniteFloatPolicy::PassThrough,
        with_snippet: false,
    };
    match serde_saphyr::iter_from_str_with_options(source, options).next() {
        None => Ok(Value::Null),
        Some(Ok(document)) => Ok(value(document, source)),
        Some(Err(error)) => Err(explained(&error)),
    }
}

fn explained(error: &serde_saphyr::Error) -> String {
    match error {
        serde_saphyr::Error::Budget { .. } => format!(
            "with its aliases written out, it passes the limit of {MOST_NODES} values, \
             {MOST_TEXT_BYTES} bytes or {DEEPEST_NODE} levels"
        ),
        serde_saphyr::Error::AliasError { error, .. } => explained(error),
        serde_saphyr::Error::DuplicateMappingKey { key: Some(key), .. } => {
            format!("it has the key `{key}` twice")
        }
        other => other.to_string(),
    }
}

/// The library gives a real only as a double, so its text is taken from where it stands.
enum Node {
    Scalar(Value),
    Real,
    List(Vec<Spanned<Node>>),
    Table(Vec<(Spanned<Node>, Spanned<Node>)>),
}

fn value(node: Spanned<Node>, source: &str) -> Value {
    let inner = |node| value(node, source);
    match node.value {
        Node::Scalar(scalar) => scalar,
        Node::Real => {
            let span = node.defined.span();
            let bytes = span.byte_offset().zip(span.byte_len());
            let written =
                bytes.and_then(|(at, length)| source.get(at as usize..(at + length) as usize));
            written.map(|text| text.trim_matches(['"', '\''])).into()
        }
        Node::List(items) => items.into_iter().map(inner).collect(),
        Node::Table(entries) => entries
            .into_iter()
            .filter_map(|(key, entry)| Some((text(&inner(key))?, inner(entry))))
            .collect(),
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(AnyNode)
    }
}

struct AnyNode;

impl<'de> Visitor<'de> for AnyNode {
    type Value = Node;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a YAML value")
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Node, E> {
        Ok(Node::Scalar(truth.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Scalar(text.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Node, E> {
        Ok(Node::Scalar(number.to_string().into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Node, E> {
        Ok(Node::Scalar(number.to_string().into()))
    }

    fn visit_i128<E>(self, _: i128) -> Result<Node, E> {
        Ok(Node::Real)
    }

    fn visit_u128<E>(self, _: u128) -> Result<Node, E> {
        Ok(Node::Real)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Node, E> {
        Ok(Node::Real)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        let items = std::iter::from_fn(|| items.next_element().transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Node, A::Error> {
        let entries = std::iter::from_fn(|| entries.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Node::Table)
    }
}

/// A scalar as it was written.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Bool(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// Empty unless it is a table.
pub fn members(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

/// The scalars of a table, by their keys.
pub fn texts(table: &Value) -> BTreeMap<String, String> {
    let scalar = |(key, value): (&String, _)| Some((key.clone(), text(value)?));
    members(table).filter_map(scalar).collect()
}

/// The items of a sequence, or the words of a string.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().filter_map(text).collect(),
        _ => {
            let text = text(value).unwrap_or_default();
            text.split_whitespace().map(String::from).collect()
        }
    }
}

/// A table of settings. Its errors name the file.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub table: &'a Value,
    pub path: &'a Path,
}

impl<'a> Settings<'a> {
    /// Refuses any other key, since it may be a rule that would be passed over.
    pub fn of(table: &'a Value, path: &'a Path, known: &str) -> Result<Settings<'a>> {
        match members(table).find(|(key, _)| !is_listed(key, known)) {
            Some((key, _)) => Err(unknown_key(path, key)),
            None if table.is_object() || table.is_null() => Ok(Settings { table, path }),
            None => Err(Error::reading(
                path,
                format!("{table} stands where `key: value` lines should"),
            )),
        }
    }

    pub fn section(self, name: &str, known: &str) -> Result<Settings<'a>> {
        Settings::of(&self.table[name], self.path, known)
    }

    /// `None` if it is not there.
    pub fn parsed<T>(
        self,
        name: &str,
        wanted: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let value = &self.table[name];
        let text = text(value).unwrap_or_else(|| value.to_string());
        let why = format!("{name} is `{text}`, and must be {wanted}");
        let parsed = (!value.is_null())
            .then(|| parse(text.trim()).ok_or_else(|| Error::reading(self.path, why)));
        parsed.transpose()
    }

    pub fn limit(self, name: &str) -> Result<Option<f64>> {
        self.parsed(name, "a positive number", positive)
    }

    pub fn megabytes(self, name: &str) -> Result<Option<u64>> {
        Ok(self.limit(name)?.map(|megabytes| megabytes.ceil() as u64))
    }

    /// YAML 1.1's words count too, as they do for the judges' own parsers.
    pub fn is_set(self, name: &str) -> Result<bool> {
        let truth = self.parsed(name, "true or false", |word| match &*word.to_lowercase() {
            "true" | "yes" | "y" | "on" => Some(true),
            "false" | "no" | "n" | "off" => Some(false),
            _ => None,
        });
        Ok(truth? == Some(true))
    }
}

pub fn positive(text: &str) -> Option<f64> {
    in_range(text.parse().ok()?)
}

/// A huge number, which stands for no limit, is cut to one that times and sizes can hold.
pub fn in_range(number: f64) -> Option<f64> {
    (number.is_finite() && number >= 1e-6).then(|| number.min(1e10))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::parse;

    #[test]
    fn scalars_stay_as_they_were_written() {
        let huge = "9".repeat(45);
        for (source, expected) in [
            ("", json!(null)),
            ("# nothing", json!(null)),
            ("1.50\n", json!("1.50")),
            ("a: 1\n---\nb: 2", json!({"a": "1"})),
            (
                "이름: 가\r\na: &x 1e-6 # near\r\nb: *x\r\nc: !!float 2.0\r\nd:\r\n1.0: 2",
                json!({"이름": "가", "a": "1e-6", "b": "1e-6", "c": "2.0", "d": null, "1.0": "2"}),
            ),
            (
                "a: &x {b: [0.10]}\nc: *x\nd: {<<: *x}",
                json!({"a": {"b": ["0.10"]}, "c": {"b": ["0.10"]}, "d": {"b": ["0.10"]}}),
            ),
            (
                "[yes, n, true, 1_000, 0x10, -3, 1e999, .inf, 18446744073709551616]",
                json!([
                    "yes",
                    "n",
                    true,
                    "1_000",
                    "16",
                    "-3",
                    "1e999",
                    ".inf",
                    "18446744073709551616"
                ]),
            ),
            (&huge, json!(huge)),
        ] {
            assert_eq!(parse(source), Ok(expected), "{source}");
        }
    }
}
