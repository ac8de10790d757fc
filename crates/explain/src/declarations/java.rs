//! Java's classes, records and methods.

use banrye_signature::{Declaration, Parameter, Written};
use tree_sitter::Node;

use super::{Reader, children, field, within};
use crate::Syntax;

fn has_modifier(syntax: &Syntax, node: Node, word: &str) -> bool {
    let modifiers = node
        .named_child(0)
        .filter(|first| first.kind() == "modifiers");
    modifiers.is_some_and(|all| {
        syntax
            .text_of(all)
            .split_whitespace()
            .any(|own| own == word)
    })
}

/// `named` has the name, and may have brackets after it.
fn variable(syntax: &Syntax, typed: Node, named: Node) -> Parameter {
    Parameter {
        name: field(syntax, named, "name").into(),
        written: Written::of(
            &[
                field(syntax, typed, "type"),
                field(syntax, named, "dimensions"),
            ]
            .concat(),
        ),
        has_default: false,
    }
}

fn parameters(syntax: &Syntax, node: Node) -> Vec<Parameter> {
    let given = children(node.child_by_field_name("parameters")).into_iter();
    given
        .filter(|own| own.kind() == "formal_parameter")
        .map(|own| variable(syntax, own, own))
        .collect()
}

impl Reader<'_> {
    pub(super) fn java_members(&mut self, syntax: &Syntax, members: Vec<Node>, path: &[String]) {
        for member in members {
            let name = field(syntax, member, "name");
            let declaration = Declaration {
                path: path.into(),
                name: name.into(),
                parameters: parameters(syntax, member),
                ..Declaration::default()
            };
            match member.kind() {
                "method_declaration" | "constructor_declaration" => {
                    let declaration = Declaration {
                        is_method: !has_modifier(syntax, member, "static"),
                        is_called: has_modifier(syntax, member, "private"),
                        result: Written::of(field(syntax, member, "type")),
                        ..declaration
                    };
                    self.function(syntax, member, declaration);
                }
                "class_declaration" | "record_declaration" => {
                    let (inner, mut own) =
                        (children(member.child_by_field_name("body")), declaration);
                    for &held in inner.iter().filter(|it| {
                        it.kind() == "field_declaration" && !has_modifier(syntax, **it, "static")
                    }) {
                        let declarators = children(Some(held))
                            .into_iter()
                            .filter(|it| it.kind() == "variable_declarator");
                        own.parameters
                            .extend(declarators.map(|named| variable(syntax, held, named)));
                    }
                    self.found.structs.push(own);
                    self.java_members(syntax, inner, &within(path, name));
                }
                _ => {}
            }
        }
    }
}
