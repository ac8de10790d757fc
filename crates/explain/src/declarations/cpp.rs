//! C++'s functions, classes and names for types.

use banrye_signature::{Declaration, Parameter, Written};
use tree_sitter::Node;

use super::{Reader, children, field, within};
use crate::Syntax;

/// The innermost declarator that is a name or a function's.
fn core(declarator: Node) -> Node {
    let inner = match declarator.kind() {
        "pointer_declarator" | "array_declarator" => declarator.child_by_field_name("declarator"),
        "reference_declarator" => declarator.named_child(0),
        _ => None,
    };
    inner.map_or(declarator, core)
}

/// What one declarator of a declaration declares.
fn declared(syntax: &Syntax, declaration: Node, declarator: Option<Node>) -> Parameter {
    let (kind, name) = (
        declaration.child_by_field_name("type"),
        declarator.map(core),
    );
    let is_constant = children(Some(declaration))
        .iter()
        .any(|own| syntax.text_of(*own) == "const");
    let marks = declarator.zip(name).map_or(String::new(), |(whole, name)| {
        syntax.text[whole.start_byte()..name.start_byte()].to_owned()
            + if whole.kind() == "array_declarator" {
                "*"
            } else {
                ""
            }
    });
    let text = [
        if is_constant { "const " } else { "" },
        kind.map_or("void", |kind| syntax.text_of(kind)),
        marks.trim(),
    ]
    .concat();
    Parameter {
        name: name.map_or("", |name| syntax.text_of(name)).into(),
        written: Written::of(&text),
        has_default: declaration.kind() == "optional_parameter_declaration",
    }
}

impl Reader<'_> {
    /// In a class, `is_public` says whether its members are so until it says otherwise.
    pub(super) fn cpp_items(
        &mut self,
        syntax: &Syntax,
        items: Vec<Node>,
        path: &[String],
        mut is_public: Option<bool>,
    ) {
        for item in items {
            let (name, body) = (
                field(syntax, item, "name"),
                item.child_by_field_name("body"),
            );
            let alias = match item.kind() {
                "alias_declaration" => Some((name, field(syntax, item, "type"))),
                "type_definition" => Some((
                    field(syntax, item, "declarator"),
                    field(syntax, item, "type"),
                )),
                "preproc_def" if name != "int" => Some((name, field(syntax, item, "value"))),
                _ => None,
            };
            self.found
                .aliases
                .extend(alias.map(|(name, meant)| (name.into(), Written::of(meant))));
            match item.kind() {
                "access_specifier" => is_public = Some(syntax.text_of(item).starts_with("public")),
                "function_definition" => _ = self.cpp_function(syntax, item, path, is_public),
                "namespace_definition" => self.cpp_items(
                    syntax,
                    children(body),
                    &if name.is_empty() {
                        path.into()
                    } else {
                        within(path, name)
                    },
                    None,
                ),
                "class_specifier" | "struct_specifier" if body.is_some() => {
                    self.cpp_struct(syntax, item, path);
                    self.cpp_items(
                        syntax,
                        children(body),
                        &within(path, name),
                        Some(item.kind() == "struct_specifier"),
                    );
                }
                _ => {}
            }
        }
    }

    fn cpp_function(
        &mut self,
        syntax: &Syntax,
        node: Node,
        path: &[String],
        is_public: Option<bool>,
    ) -> Option<()> {
        let declarator = node.child_by_field_name("declarator")?;
        let given = children(core(declarator).child_by_field_name("parameters"));
        let given = given.into_iter().filter(|own| {
            own.kind().ends_with("parameter_declaration") && syntax.text_of(*own) != "void"
        });
        let is_static = children(Some(node))
            .iter()
            .any(|own| syntax.text_of(*own) == "static");
        let result = declared(syntax, node, Some(declarator)).written;
        let declaration = Declaration {
            path: path.into(),
            name: field(syntax, core(declarator), "declarator").into(),
            is_method: is_public.is_some() && !is_static,
            parameters: given
                .map(|own| declared(syntax, own, own.child_by_field_name("declarator")))
                .collect(),
            result: if result.name == "auto" {
                Written::default()
            } else {
                result
            },
            obstacle: (is_public == Some(false)).then(|| "it is private".into()),
            ..Declaration::default()
        };
        self.function(syntax, node, declaration);
        Some(())
    }

    fn cpp_struct(&mut self, syntax: &Syntax, node: Node, path: &[String]) {
        let members = children(node.child_by_field_name("body"));
        let fields = members
            .iter()
            .filter(|own| own.kind() == "field_declaration")
            .flat_map(|&own| {
                let declarators =
                    Vec::from_iter(own.children_by_field_name("declarator", &mut own.walk()));
                let variables = declarators
                    .into_iter()
                    .filter(|it| core(*it).kind() == "field_identifier");
                variables.map(move |declarator| declared(syntax, own, Some(declarator)))
            });
        let name = field(syntax, node, "name");
        let is_closed = |own: &Node| {
            own.kind() == "access_specifier" && !syntax.text_of(*own).starts_with("public")
        };
        let constructs = |own: &Node| {
            own.child_by_field_name("declarator")
                .is_some_and(|it| field(syntax, it, "declarator") == name)
        };
        let is_plain = node.kind() == "struct_specifier"
            && !members.iter().any(|own| is_closed(own) || constructs(own));
        self.found.structs.push(Declaration {
            path: path.into(),
            name: name.into(),
            parameters: fields.collect(),
            obstacle: (!is_plain).then(|| "which is no plain struct".into()),
            ..Declaration::default()
        });
    }
}
