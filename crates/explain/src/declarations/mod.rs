//! The functions and structs that a Rust, C++ or Java source declares.

mod cpp;
mod java;
mod rust;

use banrye_choices::Dictionary;
use banrye_oracle::Language;
use banrye_signature::{Declaration, Declarations, Dialect, Value};
use tree_sitter::Node;

use crate::Syntax;

/// `None` for another language. `module` gives the text of a Rust module that is in a file of its own, by its path.
pub fn declarations(
    language: Language,
    text: &str,
    module: &dyn Fn(&[String]) -> Option<String>,
) -> Option<Declarations> {
    let dialect = match language {
        Language::Rust => Dialect::Rust,
        Language::Cpp => Dialect::Cpp,
        Language::Java => Dialect::Java,
        _ => return None,
    };
    let mut reader = Reader {
        found: Declarations {
            dialect,
            ..Declarations::default()
        },
        module,
        mentioned: Vec::new(),
    };
    reader.file(language, text, &[]);
    let Reader {
        mut found,
        mentioned,
        ..
    } = reader;
    found
        .functions
        .iter_mut()
        .for_each(|own| own.is_called |= mentioned.contains(&own.name));
    Some(found)
}

struct Reader<'a> {
    found: Declarations,
    module: &'a dyn Fn(&[String]) -> Option<String>,
    /// The names that functions other than their own bearer have in their bodies.
    mentioned: Vec<String>,
}

fn children<'t>(node: Option<Node<'t>>) -> Vec<Node<'t>> {
    node.map_or(Vec::new(), |node| {
        node.named_children(&mut node.walk()).collect()
    })
}

fn field<'s>(syntax: &'s Syntax, node: Node, name: &str) -> &'s str {
    node.child_by_field_name(name)
        .map_or("", |own| syntax.text_of(own))
}

fn within(path: &[String], name: &str) -> Vec<String> {
    [path, &[name.to_owned()]].concat()
}

impl Reader<'_> {
    fn file(&mut self, language: Language, text: &str, path: &[String]) -> Option<()> {
        let (syntax, mut literals) = (Syntax::parse(language, text)?, Dictionary::default());
        syntax.add_literals_to(&mut literals);
        let words = literals
            .words
            .iter()
            .map(|word| Value::Text(String::from_utf8_lossy(word).into()));
        let numbers = literals
            .numbers
            .iter()
            .map(|number| Value::Int(number.to_i128()));
        self.found.literals.extend(words.chain(numbers));
        let items = children(syntax.nodes().next());
        match language {
            Language::Rust => self.rust_items(&syntax, items, path),
            Language::Java => self.java_members(&syntax, items, path),
            _ => self.cpp_items(&syntax, items, path, None),
        }
        Some(())
    }

    fn function(&mut self, syntax: &Syntax, node: Node, declaration: Declaration) {
        let calls = syntax
            .nodes_under(node)
            .filter(|own| ["call_expression", "method_invocation"].contains(&own.kind()));
        let callees = calls
            .map(|call| [field(syntax, call, "function"), field(syntax, call, "name")].concat());
        let names =
            callees.filter_map(|callee| Some(callee.rsplit([':', '.', '>']).next()?.to_owned()));
        self.mentioned
            .extend(names.filter(|name| *name != declaration.name && declaration.name != "main"));
        self.found.functions.push(declaration);
    }
}
