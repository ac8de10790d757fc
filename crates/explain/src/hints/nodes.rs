//! What a node of the syntax tree is, by its place there.

use std::ops::Range;

use tree_sitter::Node;

const SCOPES: [&str; 6] = [
    "compound_statement",
    "for_statement",
    "for_range_loop",
    "function_definition",
    "lambda_expression",
    "translation_unit",
];

pub fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), Node::parent)
}

pub fn is_field(node: Node, field: &str) -> bool {
    node.parent()
        .is_some_and(|parent| parent.child_by_field_name(field) == Some(node))
}

pub fn line_of(node: Node) -> u32 {
    node.start_position().row as u32 + 1
}

pub fn is_statement(node: Node) -> bool {
    node.kind().ends_with("_statement") || ["declaration", "elif_clause"].contains(&node.kind())
}

pub fn parent_kind<'a>(node: Node<'a>) -> &'a str {
    node.parent().map_or("", |parent| parent.kind())
}

/// Whether an identifier names a value, and not a function, a member or a module.
pub fn is_variable(node: Node) -> bool {
    let fills = |field| is_field(node, field);
    let is_named_thing = (fills("function") || fills("attribute") || fills("name"))
        && parent_kind(node) != "preproc_def";
    !is_named_thing
        && !["dotted_name", "function_declarator", "using_declaration"].contains(&parent_kind(node))
}

/// Whether it names a field of an object, and not a method.
pub fn is_member(node: Node) -> bool {
    (is_field(node, "attribute") || is_field(node, "field"))
        && node
            .parent()
            .is_some_and(|access| !is_field(access, "function"))
}

/// Whether it is assigned to or declared.
pub fn is_target(node: Node) -> bool {
    let parent = parent_kind(node);
    let assigns = parent.contains("assignment") || parent.starts_with("for_");
    assigns && is_field(node, "left")
        || is_field(node, "declarator")
        || ["pattern_list", "tuple_pattern", "parameters"].contains(&parent)
        || ["update_expression", "declaration"].contains(&parent)
}

/// What a declaration covers. Any other use may be of a macro's variable, and vouches for its own block.
pub fn scope_of(name: Node) -> Option<Range<usize>> {
    let declarator = ancestors(name)
        .take_while(|inner| {
            is_field(*inner, "declarator") || parent_kind(*inner) == "structured_binding_declarator"
        })
        .last();
    let scope = ancestors(name).find(|outer| SCOPES.contains(&outer.kind()))?;
    Some(declarator.map_or(name.start_byte(), |declarator| declarator.end_byte())..scope.end_byte())
}

pub fn operator<'a>(node: Node<'a>) -> Option<&'a str> {
    Some(node.child_by_field_name("operator")?.kind())
}

pub fn is_condition(node: Node) -> bool {
    match parent_kind(node) {
        "condition_clause" => is_field(node, "value"),
        "if_clause" => node.is_named(),
        "conditional_expression" if node.prev_sibling().is_some_and(|it| it.kind() == "if") => true,
        _ => is_field(node, "condition") && node.kind() != "condition_clause",
    }
}
