//! A call and what it should come to, as a test in the function's own language.

use itertools::Itertools;

use crate::data::Data;
use crate::value::is_legible;
use crate::written::{MUTABLE, SHARED, SLICE, TUPLE};
use crate::{Collection, Declaration, Declarations, Dialect, Outcome, Type, Value, Written};

pub struct Assertion<'a> {
    pub declarations: &'a Declarations,
    pub function: &'a Declaration,
    /// For each of its parameters that is given: the name in the signature, the type and the value.
    pub arguments: Vec<(&'a str, Type, &'a Value)>,
    pub expected: &'a Outcome,
    /// The parameter whose change is to be asserted too.
    pub changed: Option<&'a str>,
    pub tolerance: f64,
}

impl Assertion<'_> {
    pub fn text(&self) -> String {
        let (dialect, mut before, mut after) = (self.declarations.dialect, Vec::new(), None);
        let mut passed = Vec::new();
        for ((name, kind, value), parameter) in self.arguments.iter().zip(&self.function.parameters)
        {
            let written = self.declarations.unaliased(&parameter.written);
            let (own, is_watched) = (&parameter.name, self.changed == Some(name));
            let is_named = is_watched || dialect == Dialect::Cpp && written.name == MUTABLE;
            if !is_named {
                passed.push(self.literal(value, kind, written));
                continue;
            }
            let literal = |value| self.literal(value, kind, written.referent());
            before.push(match dialect {
                Dialect::Python => format!("{own} = {}", literal(value)),
                Dialect::Rust => format!(
                    "let {}{own} = {};",
                    if written.name == MUTABLE { "mut " } else { "" },
                    literal(value)
                ),
                Dialect::Cpp => format!("auto {own} = {};", literal(value)),
                Dialect::Java => format!("var {own} = {};", literal(value)),
            });
            passed.push(format!("{}{own}", self.borrowing(written)));
            if let Outcome::Returns(_, changed) = self.expected {
                let changed = changed
                    .iter()
                    .find(|(changed, _)| changed == name)
                    .map_or(*value, |(_, new)| new);
                after = after.or(is_watched.then(|| self.equality(own, &literal(changed), kind)));
            }
        }
        let call = format!("{}({})", self.callee(), passed.join(", "));
        before
            .into_iter()
            .chain([self.claim(&call)])
            .chain(after)
            .join("\n")
    }

    fn borrowing(&self, written: &Written) -> &'static str {
        match (self.declarations.dialect, &*written.name) {
            (Dialect::Rust, MUTABLE) => "&mut ",
            (Dialect::Rust, SHARED) => "&",
            _ => "",
        }
    }

    fn callee(&self) -> String {
        let Declaration {
            path,
            name,
            is_method,
            ..
        } = self.function;
        match (self.declarations.dialect, is_method) {
            (Dialect::Java, true) => format!("new {}().{name}", path.join(".")),
            (Dialect::Python | Dialect::Cpp, true) => format!("{}().{name}", path.join(".")),
            (Dialect::Python | Dialect::Java, _) => self.function.joined("."),
            _ => self.function.joined("::"),
        }
    }

    fn claim(&self, call: &str) -> String {
        let (dialect, written) = (
            self.declarations.dialect,
            self.declarations.unaliased(&self.function.result),
        );
        let kind = self.declarations.resolve(written);
        let result = match (self.expected, dialect) {
            (Outcome::Returns(result, _), _) => result,
            (Outcome::Fails(why), Dialect::Python) => {
                let name = why
                    .split([' ', ':'])
                    .next()
                    .filter(|name| name.ends_with("Error"));
                return format!(
                    "with pytest.raises({}): {call}",
                    name.unwrap_or("Exception")
                );
            }
            (_, Dialect::Rust) if written.is_result() => {
                return format!("assert!({call}.is_err());");
            }
            (_, Dialect::Rust) => {
                return format!("assert!(std::panic::catch_unwind(move || {call}).is_err());");
            }
            (_, Dialect::Cpp) => return format!("EXPECT_ANY_THROW({call});"),
            (_, Dialect::Java) => return format!("assertThrows(Throwable.class, () -> {call});"),
        };
        let (call, written) = match written.arguments.first().filter(|_| written.is_result()) {
            Some(value) => (format!("{call}.unwrap()"), value),
            None => (call.to_owned(), written),
        };
        let kind = if dialect == Dialect::Python {
            Type::Unknown
        } else {
            kind
        };
        let has_own_type = kind == Type::Unknown || Data::of(result, &kind).is_ok();
        let error = |expected: f64| format!("{:e}", self.tolerance * expected.abs().max(1.0));
        match (result, dialect) {
            (Value::Null, _) if kind == Type::UNIT => format!("{call};"),
            _ if !has_own_type => format!(
                "{call}; // should be {result}, which is no {}",
                written.text
            ),
            (Value::Float(own), Dialect::Python) if own.is_nan() => {
                format!("assert math.isnan({call})")
            }
            (Value::Float(own), Dialect::Rust) if own.is_nan() => {
                format!("assert!({call}.is_nan());")
            }
            (&Value::Float(own), Dialect::Rust)
                if own.fract() != 0.0 && own.is_finite() && matches!(kind, Type::Float { .. }) =>
            {
                format!("assert!(({call} - {own:?}).abs() <= {});", error(own))
            }
            _ => self.equality(&call, &self.literal(result, &kind, written), &kind),
        }
    }

    fn equality(&self, actual: &str, expected: &str, kind: &Type) -> String {
        match self.declarations.dialect {
            Dialect::Python => format!("assert {actual} == {expected}"),
            Dialect::Rust
                if matches!(kind, Type::Row(name, _) if !name.is_empty())
                    && !expected.contains(['(', '[']) =>
            {
                format!("assert!(matches!({actual}, {expected}));")
            }
            Dialect::Rust => format!(
                "assert_eq!({actual}, {});",
                expected.strip_suffix(".to_string()").unwrap_or(expected)
            ),
            Dialect::Cpp => format!("assert(({actual} == {expected}));"),
            Dialect::Java if expected.starts_with("new ") && expected.contains("[] {") => {
                format!("assertArrayEquals({expected}, {actual});")
            }
            Dialect::Java => format!("assertEquals({expected}, {actual});"),
        }
    }

    fn literal(&self, value: &Value, kind: &Type, written: &Written) -> String {
        let (dialect, written) = (
            self.declarations.dialect,
            self.declarations.unaliased(written),
        );
        let inner = written.arguments.first().unwrap_or(written);
        match (dialect, &*written.name, kind) {
            (Dialect::Rust, SHARED, _) if inner.name == "str" => {
                return self.text_literal(value, '"');
            }
            (_, SHARED | MUTABLE, _) => {
                return self.borrowing(written).to_owned() + &self.literal(value, kind, inner);
            }
            (Dialect::Rust, name @ ("Box" | "Rc" | "Arc" | "RefCell"), _) => {
                return format!("{name}::new({})", self.literal(value, kind, inner));
            }
            (Dialect::Rust | Dialect::Cpp, _, Type::Many(Collection::Option, item)) => {
                return match (value, dialect) {
                    (Value::Null, Dialect::Rust) => "None".into(),
                    (Value::Null, _) => "std::nullopt".into(),
                    (_, Dialect::Rust) => format!("Some({})", self.literal(value, item, inner)),
                    _ => self.literal(value, item, inner),
                };
            }
            (_, _, Type::Many(Collection::Option, item)) if *value != Value::Null => {
                return self.literal(value, item, inner);
            }
            _ => {}
        }
        match (value, dialect) {
            (Value::Null, Dialect::Python) => "None".into(),
            (Value::Bool(own), Dialect::Python) => if *own { "True" } else { "False" }.into(),
            (Value::Text(_), _) if dialect != Dialect::Python && matches!(kind, Type::Char(_)) => {
                self.text_literal(value, '\'')
            }
            (Value::Text(_), Dialect::Rust) => self.text_literal(value, '"') + ".to_string()",
            (Value::Text(_), _) => self.text_literal(value, '"'),
            (&Value::Int(own), _)
                if matches!(self.declarations.resolve(written), Type::Float { .. }) =>
            {
                self.float(own as f64, written)
            }
            (Value::Int(own), Dialect::Java) if written.name.eq_ignore_ascii_case("long") => {
                format!("{own}L")
            }
            (&Value::Float(own), _) => self.float(own, written),
            (Value::List(_) | Value::Tuple(_) | Value::Set(_) | Value::Map(_), _) => {
                self.compound(value, kind, written)
            }
            _ => value.to_string(),
        }
    }

    fn float(&self, value: f64, written: &Written) -> String {
        let (sign, nth) = (
            if value < 0.0 { "-" } else { "" },
            usize::from(value.is_nan()),
        );
        match self.declarations.dialect {
            Dialect::Java if written.name == "float" && value.is_finite() => format!("{value:?}f"),
            _ if value.is_finite() => format!("{value:?}"),
            Dialect::Python => format!("float(\"{value}\")"),
            Dialect::Rust => format!("{sign}{}::{}", written.name, ["INFINITY", "NAN"][nth]),
            Dialect::Cpp => format!("{sign}{}", ["INFINITY", "NAN"][nth]),
            Dialect::Java => format!("{sign}Double.{}", ["POSITIVE_INFINITY", "NaN"][nth]),
        }
    }

    fn text_literal(&self, value: &Value, quote: char) -> String {
        let spelt = |letter: char| match self.declarations.dialect {
            _ if letter == quote || "\\\n\t\r".contains(letter) => {
                letter.escape_default().to_string()
            }
            _ if is_legible(letter) => letter.into(),
            Dialect::Rust => letter.escape_unicode().to_string(),
            Dialect::Cpp if letter.is_ascii() => format!("\\{:03o}", letter as u32),
            _ => format!("\\u{:04x}", letter as u32),
        };
        format!(
            "{quote}{}{quote}",
            String::from_iter(value.text().unwrap_or_default().chars().map(spelt))
        )
    }

    fn compound(&self, value: &Value, kind: &Type, written: &Written) -> String {
        let (dialect, parts) = (self.declarations.dialect, kind.parts());
        let part = |value: &Value, kind: Option<&Type>, nth: usize| {
            let own = written.arguments.get(nth).or(written.arguments.first());
            self.literal(
                value,
                kind.unwrap_or(&Type::Unknown),
                own.unwrap_or(&Written::default()),
            )
        };
        if let Type::Row(name, fields) = kind
            && !name.is_empty()
        {
            return self.instance(value, name, fields);
        }
        let pairs = match value {
            Value::Map(pairs) => Some(pairs.iter().map(|(key, value)| [key, value]).collect_vec()),
            _ if kind.is(Collection::Map) => value
                .items()
                .unwrap_or_default()
                .iter()
                .map(|pair| pair.items()?.iter().collect_array())
                .collect(),
            _ => None,
        };
        let items = match &pairs {
            Some(pairs) => {
                let sides = parts.first().map_or(Vec::new(), |pair| pair.parts());
                let pair = |pair: &[&Value; 2]| match (
                    [0, 1].map(|nth| part(pair[nth], sides.get(nth).copied(), nth)),
                    dialect,
                ) {
                    ([key, value], Dialect::Python) => format!("{key}: {value}"),
                    ([key, value], Dialect::Rust) => format!("({key}, {value})"),
                    ([key, value], Dialect::Cpp) => format!("{{{key}, {value}}}"),
                    ([key, value], Dialect::Java) => format!("{key}, {value}"),
                };
                pairs.iter().map(pair).collect_vec()
            }
            None => {
                let item = |(nth, item): (usize, &Value)| match kind {
                    Type::Row(..) => part(item, parts.get(nth).copied(), nth),
                    _ => part(item, parts.first().copied(), 0),
                };
                value
                    .items()
                    .unwrap_or_default()
                    .iter()
                    .enumerate()
                    .map(item)
                    .collect_vec()
            }
        };
        let (all, name) = (items.join(", "), &*written.name);
        let tuple = || format!("({all}{})", if items.len() == 1 { "," } else { "" });
        let is_set = kind.is(Collection::Set) || matches!(value, Value::Set(_));
        match dialect {
            Dialect::Python if is_set && (items.is_empty() || name == "frozenset") => {
                format!("{}([{all}])", if name.is_empty() { "set" } else { name })
            }
            Dialect::Python if is_set || pairs.is_some() => format!("{{{all}}}"),
            Dialect::Python if kind.is(Collection::Bytes) => format!("bytes([{all}])"),
            Dialect::Python
                if kind.is(Collection::Tuple)
                    || matches!(kind, Type::Row(..)) && name != "list"
                    || matches!(value, Value::Tuple(_)) =>
            {
                tuple()
            }
            Dialect::Python => format!("[{all}]"),
            Dialect::Rust if name == TUPLE => tuple(),
            Dialect::Rust if name == SLICE => format!("[{all}]"),
            Dialect::Rust if name == "Vec" => format!("vec![{all}]"),
            Dialect::Rust => format!("{name}::from([{all}])"),
            Dialect::Cpp => format!("{}{{{all}}}", written.text.trim_start_matches("const ")),
            Dialect::Java if name == SLICE => format!("new {} {{{all}}}", written.text),
            Dialect::Java if pairs.is_some() => format!("new HashMap<>(Map.of({all}))"),
            Dialect::Java => format!(
                "new {}<>(List.of({all}))",
                if is_set { "HashSet" } else { "ArrayList" }
            ),
        }
    }

    fn instance(&self, value: &Value, name: &str, fields: &[(String, Type)]) -> String {
        let (dialect, declared) = (
            self.declarations.dialect,
            self.declarations.struct_named(name),
        );
        let field = |(nth, (field, kind)): (usize, &(String, Type))| {
            let own = match value {
                Value::Map(pairs) => pairs
                    .iter()
                    .find(|(key, _)| key.text() == Some(field))
                    .or(pairs.get(nth))
                    .map(|(_, own)| own),
                _ => value.items().and_then(|items| items.get(nth)),
            };
            let written = declared
                .and_then(|it| it.parameters.get(nth))
                .map(|it| it.written.clone());
            let own = self.literal(
                own.unwrap_or(&Value::Null),
                kind,
                &written.unwrap_or_default(),
            );
            match dialect {
                Dialect::Python => format!("{field}={own}"),
                Dialect::Rust => format!("{field}: {own}"),
                _ => own,
            }
        };
        let all = fields.iter().enumerate().map(field).join(", ");
        match dialect {
            Dialect::Python => format!("{}({all})", if declared.is_some() { name } else { "dict" }),
            Dialect::Rust => format!("{name} {{ {all} }}"),
            Dialect::Cpp => format!("{name}{{{all}}}"),
            Dialect::Java => format!("new {name}({all})"),
        }
    }
}
