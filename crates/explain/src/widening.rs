//! Builds a program with wider integers. Unsigned ones stay, since those wrap on purpose.

use std::collections::BTreeSet;

use banrye_oracle::{Error, Language, Program, Source};
use tree_sitter::Node;

use crate::Syntax;

/// Each of Java's complaints keeps some more variables narrow.
const MOST_BUILDS: usize = 3;

/// `None` if there is nothing to widen. [`Error::Compile`] if the wider source does not compile.
pub fn build(source: &Source, memory_mb: u64) -> Result<Option<Program>, Error> {
    let Some(syntax) = Syntax::parse(source.language(), &source.text()) else {
        return Ok(None);
    };
    let (mut narrow, mut built) = (BTreeSet::new(), Ok(None));
    for _ in 0..MOST_BUILDS {
        let Some(text) = widened(&syntax, &narrow) else {
            return Ok(None);
        };
        let mut wide = source.with_text(&text);
        (wide.runs_once, wide.is_generated) = (false, true);
        built = Program::compile(&wide, memory_mb).map(Some);
        match &built {
            Err(Error::Compile(said)) if syntax.language == Language::Java => {
                // javac quotes each line that it objects to.
                let quoted = said.lines().filter(|line| text.contains(line));
                let names =
                    quoted.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
                narrow.extend(names.map(String::from));
            }
            _ => break,
        }
    }
    built
}

fn widened(syntax: &Syntax, narrow: &BTreeSet<String>) -> Option<String> {
    let (mut text, mut done, mut has_wider_types) = (String::new(), 0, false);
    for node in syntax.nodes() {
        let new = match syntax.language {
            Language::C | Language::Cpp => in_c(syntax, node),
            Language::Rust => in_rust(syntax, node),
            Language::Java => in_java(syntax, node, narrow),
            _ => None,
        };
        if let Some(new) = new.filter(|_| node.start_byte() >= done) {
            text += &syntax.text[done..node.start_byte()];
            text += &new;
            done = node.end_byte();
            has_wider_types |= node.kind().ends_with("type") || syntax.language == Language::Rust;
        }
    }
    let is_wide = syntax.text.contains("define int ");
    (has_wider_types && !is_wide).then(|| text + &syntax.text[done..])
}

fn in_c(syntax: &Syntax, node: Node) -> Option<String> {
    let text = syntax.text_of(node);
    match node.kind() {
        "primitive_type" if text == "int" => {
            let parent = node.parent()?;
            let header = parent.parent().and_then(|list| list.parent());
            let is_of_main = syntax.text[node.end_byte()..]
                .trim_start()
                .starts_with("main")
                || header.is_some_and(|header| syntax.text_of(header).starts_with("main"));
            // `operator++(int)` and `int(x)` take no other spelling.
            let is_bare = syntax.text[..node.start_byte()]
                .trim_end()
                .ends_with(['+', '-', '('])
                && header.is_some_and(|header| syntax.text_of(header).starts_with("operator"))
                && parent.child_count() == 1;
            (parent.kind() != "sized_type_specifier" && !is_of_main && !is_bare)
                .then(|| "__typeof__(0LL)".into())
        }
        // So that `max(0, x)` still has one type.
        "number_literal"
            if text
                .trim_start_matches('-')
                .bytes()
                .all(|byte| byte.is_ascii_digit()) =>
        {
            Some(format!("{text}LL"))
        }
        "string_content" if text.contains("%d") => Some(text.replace("%d", "%lld")),
        _ => None,
    }
}

fn in_rust(syntax: &Syntax, node: Node) -> Option<String> {
    let text = syntax.text_of(node);
    let is_number = node.kind() == "integer_literal";
    let is_candidate = is_number || ["primitive_type", "identifier"].contains(&node.kind());
    [("i32", "i64"), ("i64", "i128")]
        .iter()
        .find_map(|(old, new)| {
            let digits = text.strip_suffix(old).filter(|_| is_candidate)?;
            (is_number || digits.is_empty()).then(|| format!("{digits}{new}"))
        })
}

/// Only plain variables, since an index must be an `int`.
fn in_java(syntax: &Syntax, node: Node, narrow: &BTreeSet<String>) -> Option<String> {
    let declaration = node.parent().filter(|_| node.kind() == "integral_type")?;
    let is_variable =
        ["local_variable_declaration", "field_declaration"].contains(&declaration.kind());
    let mut cursor = declaration.walk();
    let can_widen = declaration
        .children_by_field_name("declarator", &mut cursor)
        .all(|own| {
            let name = own
                .child_by_field_name("name")
                .map(|name| syntax.text_of(name));
            own.child_by_field_name("dimensions").is_none()
                && name.is_some_and(|name| {
                    !narrow.contains(name) && is_accumulated(&syntax.text, name)
                })
        });
    (syntax.text_of(node) == "int" && is_variable && can_widen).then(|| "long".into())
}

/// Whether it is added to or multiplied. A `long` that is only counted with could only pick other overloads.
fn is_accumulated(text: &str, name: &str) -> bool {
    let text = text.replace(' ', "");
    ["+=", "-=", "*=", &format!("={name}+"), &format!("={name}*")]
        .iter()
        .any(|operation| text.contains(&format!("{name}{operation}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signed_integers_are_widened_and_nothing_else() {
        for (language, narrow, wide) in [
            (
                Language::Cpp,
                "int main(int c, char **v) { unsigned int h; int x = max(0, 1.5); printf(\"%d\", x); }",
                "int main(int c, char **v) { unsigned int h; __typeof__(0LL) x = max(0LL, 1.5); printf(\"%lld\", x); }",
            ),
            (
                Language::Rust,
                "fn f(a: i32, h: u64) -> i64 { (a + i32::MAX + 1i32) as i64 }",
                "fn f(a: i64, h: u64) -> i128 { (a + i64::MAX + 1i64) as i128 }",
            ),
            (
                Language::Java,
                "class A { void f(int[] a) { int i = 0; int sum = 0; sum += a[i]; } }",
                "class A { void f(int[] a) { int i = 0; long sum = 0; sum += a[i]; } }",
            ),
        ] {
            let syntax = Syntax::parse(language, narrow).unwrap();
            assert_eq!(widened(&syntax, &BTreeSet::new()).unwrap(), wide);
        }
    }
}
