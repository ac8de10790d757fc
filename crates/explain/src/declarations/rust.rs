//! Rust's items, through the modules of a crate.

use banrye_oracle::Language;
use banrye_signature::{Declaration, Parameter, Written};
use tree_sitter::Node;

use super::{Reader, children, field, within};
use crate::Syntax;

/// Modules that link to their own folder would go on for ever.
const DEEPEST_MODULE: usize = 12;

fn is_public(node: Node) -> bool {
    node.named_child(0)
        .is_some_and(|first| first.kind() == "visibility_modifier")
}

fn parameter(syntax: &Syntax, node: Node, name: &str) -> Parameter {
    let name = field(syntax, node, name).trim_start_matches("mut ");
    Parameter {
        name: if name.contains(['(', '[', '{', '&']) {
            String::new()
        } else {
            name.into()
        },
        written: Written::of(field(syntax, node, "type")),
        has_default: false,
    }
}

impl Reader<'_> {
    pub(super) fn rust_items(&mut self, syntax: &Syntax, items: Vec<Node>, path: &[String]) {
        for item in items {
            let (name, body) = (
                field(syntax, item, "name"),
                item.child_by_field_name("body"),
            );
            let is_for_tests = item.prev_named_sibling().is_some_and(|before| {
                ["#[cfg(test)]", "#[test]"].contains(&syntax.text_of(before))
            });
            match item.kind() {
                _ if is_for_tests => {}
                "function_item" => self.rust_function(syntax, item, path, None),
                "type_item" => drop(
                    self.found
                        .aliases
                        .insert(name.into(), Written::of(field(syntax, item, "type"))),
                ),
                "struct_item" => self.rust_struct(syntax, item, path),
                "impl_item" if item.child_by_field_name("trait").is_none() => {
                    let owner = Written::of(field(syntax, item, "type")).name;
                    let functions = children(body)
                        .into_iter()
                        .filter(|own| own.kind() == "function_item");
                    functions.for_each(|own| self.rust_function(syntax, own, path, Some(&owner)));
                }
                "mod_item" if body.is_some() => {
                    self.rust_items(syntax, children(body), &within(path, name))
                }
                "mod_item" if path.len() < DEEPEST_MODULE => {
                    let path = within(path, name);
                    (self.module)(&path).and_then(|text| self.file(Language::Rust, &text, &path));
                }
                _ => {}
            }
        }
    }

    fn rust_function(
        &mut self,
        syntax: &Syntax,
        node: Node,
        module: &[String],
        owner: Option<&str>,
    ) {
        let (name, given) = (
            field(syntax, node, "name"),
            children(node.child_by_field_name("parameters")),
        );
        let is_generic = children(node.child_by_field_name("type_parameters"))
            .iter()
            .any(|own| !own.kind().starts_with("lifetime"));
        let is_method = given.iter().any(|own| own.kind() == "self_parameter");
        let result = match field(syntax, node, "return_type") {
            "" => "()",
            "Self" => owner.unwrap_or_default(),
            result => result,
        };
        let obstacle = match () {
            () if is_generic => {
                Some("it is generic; name a function that calls it with plain types")
            }
            () if !module.is_empty() && !is_public(node) => {
                Some("it is private to its module; make it pub(crate)")
            }
            () => None,
        };
        let is_constructor = name == "new" && owner.is_some();
        let declaration = Declaration {
            path: owner.map_or(module.into(), |owner| within(module, owner)),
            name: owner.filter(|_| is_constructor).unwrap_or(name).into(),
            is_method,
            parameters: given
                .into_iter()
                .filter(|own| own.kind() == "parameter")
                .map(|own| parameter(syntax, own, "pattern"))
                .collect(),
            result: Written::of(if is_constructor { "()" } else { result }),
            obstacle: obstacle.map(String::from),
            ..Declaration::default()
        };
        self.function(syntax, node, declaration);
    }

    fn rust_struct(&mut self, syntax: &Syntax, node: Node, module: &[String]) {
        let mut fields = children(node.child_by_field_name("body"));
        fields.retain(|own| own.kind() == "field_declaration");
        let obstacle = match () {
            () if fields.is_empty() => Some("which has no named fields"),
            () if node.child_by_field_name("type_parameters").is_some() => Some("which is generic"),
            () if !module.is_empty()
                && !fields.iter().chain([&node]).all(|own| is_public(*own)) =>
            {
                Some("which has private parts")
            }
            () => None,
        };
        self.found.structs.push(Declaration {
            path: module.into(),
            name: field(syntax, node, "name").into(),
            parameters: fields
                .into_iter()
                .map(|own| parameter(syntax, own, "name"))
                .collect(),
            obstacle: obstacle.map(String::from),
            ..Declaration::default()
        });
    }
}
