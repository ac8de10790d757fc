//! What people write in place of what. A cost says how unusual a mistake is; the lowest are tried first.

/// Operators that may stand for one another, each group with its cost.
pub const OPERATORS: [(&[&str], u8); 18] = [
    (&["<", "<="], 0),
    (&[">", ">="], 0),
    (&["<", "<=", ">", ">=", "==", "!="], 2),
    (&["and", "or"], 1),
    (&["&&", "||"], 1),
    (&["+", "-"], 1),
    (&["/", "//"], 1),
    (&["+", "-", "*", "/", "//", "%"], 3),
    (&["*", "**"], 3),
    (&["&", "|", "^"], 2),
    (&["<<", ">>"], 2),
    (&["^", "**"], 2),
    (&["+=", "-=", "="], 2),
    (&["+=", "*=", "|=", "^=", "=", "//=", "/=", "%="], 4),
    (&["++", "--"], 2),
    (&["in", "not in"], 2),
    (&["==", "="], 2),
    (&["if", "while"], 5),
];

/// Names and keywords, likewise.
pub const WORDS: [&[&str]; 24] = [
    &["min", "max", "sum"],
    &["min_element", "max_element"],
    &["any", "all"],
    &["True", "False"],
    &["true", "false"],
    &["break", "continue", "pass", "exit()"],
    &["if", "elif"],
    &["floor", "ceil", "round"],
    &["int", "float", "round"],
    &["list", "set", "sorted"],
    &["sort", "reverse"],
    &["bisect_left", "bisect_right", "bisect"],
    &["lower_bound", "upper_bound"],
    &["append", "appendleft"],
    &["pop", "popleft"],
    &["front", "back"],
    &["push_back", "push_front"],
    &["first", "second"],
    &["lower", "upper"],
    &["find", "rfind"],
    &["strip", "lstrip", "rstrip"],
    &["startswith", "endswith"],
    &[
        "permutations",
        "combinations",
        "combinations_with_replacement",
    ],
    &["sqrt", "isqrt"],
];

/// Those of the operators and words that are not tried in C and C++.
pub const ONLY_IN_PYTHON: [&str; 10] = [
    "//", "//=", "**", "pass", "exit()", "elif", "sum", "set", "list", "sorted",
];

/// Calls that people forget around a value, which `_` stands for.
pub const WRAPPERS: [(&str, u8); 3] = [("abs(_)", 4), ("max(0, _)", 4), ("max(1, _)", 6)];
pub const PYTHON_WRAPPERS: [(&str, u8); 10] = [
    ("int(_)", 5),
    ("sorted(_)", 5),
    ("set(_)", 6),
    ("len(_)", 6),
    ("str(_)", 6),
    ("reversed(_)", 6),
    ("sum(_)", 6),
    ("_[::-1]", 6),
    ("_[0]", 7),
    ("*_", 7),
];

/// Nodes whose operands bind tighter than a sum does, or may.
pub const OPERATIONS: [&str; 8] = [
    "binary_operator",
    "binary_expression",
    "unary_operator",
    "unary_expression",
    "attribute",
    "field_expression",
    "cast_expression",
    "pointer_expression",
];

/// Nodes that have a value worth changing as a whole.
pub const VALUES: [&str; 9] = [
    "identifier",
    "call",
    "call_expression",
    "subscript",
    "subscript_expression",
    "binary_operator",
    "binary_expression",
    "parenthesized_expression",
    "field_expression",
];

/// How a line of C or C++ starts that sets a type, a size or a constant.
pub const DECLARATIONS: [&str; 11] = [
    "#define", "const", "static", "int ", "long ", "char ", "bool ", "ll ", "vector<", "typedef",
    "using ",
];
