//! C++'s driver: a header before the program, and `main` after it.

use banrye_oracle::Driver;
use itertools::Itertools;

use crate::{Binding, Callee};

const DRIVER: &str = include_str!("../support/driver.h");
const NODES: [(&str, &str); 2] = [
    (
        "ListNode",
        "int val; ListNode *next; ListNode(int val = 0, ListNode *next = nullptr) : val(val), next(next) {}",
    ),
    (
        "TreeNode",
        "int val; TreeNode *left, *right; \
         TreeNode(int val = 0, TreeNode *left = nullptr, TreeNode *right = nullptr) : val(val), left(left), right(right) {}",
    ),
];

/// The statements that read its arguments, and those as the call passes them.
fn arguments(callee: &Callee) -> (String, String) {
    let reads = callee.in_order().map(|(place, own)| {
        format!(
            "auto a{place} = banrye::read<std::decay_t<{}>>(in);\n",
            own.written.text
        )
    });
    (
        reads.collect(),
        callee
            .places
            .iter()
            .map(|place| format!("a{place}"))
            .join(", "),
    )
}

fn function(binding: &Binding) -> String {
    let (callee, watched) = (&binding.callees[0], binding.watched());
    let ((mut code, passed), declaration) = (arguments(callee), &callee.declaration);
    code.extend(
        watched
            .iter()
            .map(|(place, _)| format!("auto before{place} = banrye::show(a{place});\n")),
    );
    let name = match declaration.is_method {
        // A solution's arrays may be too large for the stack.
        true => format!(
            "std::make_unique<{}>()->{}",
            declaration.path.join("::"),
            declaration.name
        ),
        false => format!("::{}", declaration.joined("::")),
    };
    code += &format!("auto out = banrye::result_of([&] {{ return {name}({passed}); }});\n");
    code.extend(
        binding
            .signature
            .judging
            .instead
            .map(|place| format!("out = banrye::show(a{place});\n")),
    );
    code.extend(watched.iter().map(|(place, name)| {
        format!("out += banrye::change(\"{name}\", before{place}, a{place});\n")
    }));
    code + "return out;"
}

fn class(binding: &Binding) -> String {
    let (reads, passed) = arguments(&binding.callees[0]);
    let class = binding.callees[0].declaration.path.join("::");
    let methods = binding.callees.iter().zip(&binding.signature.functions).skip(1).map(|(callee, function)| {
        let ((reads, passed), own) = (arguments(callee), &callee.declaration.name);
        format!("if (names[nth] == \"{}\") {{ {reads} out += banrye::result_of([&] {{ return instance->{own}({passed}); }}); }}\n", function.name)
    });
    format!(
        "auto names = banrye::read<std::vector<std::string>>(in);
        in.take(\"[[\");
        {reads} auto instance = new {class}({passed});
        std::string out = \"[null\";
        for (size_t nth = 1; nth < names.size(); nth++) {{
            in.take(\"],[\");
            out += ',';
            {}
        }}
        return out + ']';",
        methods.format("")
    )
}

pub fn driver(binding: &Binding) -> Driver {
    let mut before = String::from("#include <bits/stdc++.h>\n#include \"banrye-driver.h\"\n");
    if binding.is_for_leetcode() {
        before += "using namespace std;\n";
        let wanting = NODES
            .iter()
            .filter(|(name, _)| binding.module.declarations.struct_named(name).is_none());
        before.extend(wanting.map(|(name, body)| format!("struct {name} {{ {body} }};\n")));
    }
    let mut after = String::from("#undef main\n#line 1 \"banrye-driver.cpp\"\n");
    for (own, fields) in binding.structs() {
        let visits = fields
            .iter()
            .map(|field| format!("visit(\"{field}\", own.{field});"))
            .join(" ");
        let each =
            format!("template <class T, class F> static void each(T &own, F visit) {{ {visits} }}");
        after += &format!(
            "template <> struct banrye::Fields<{}> {{ {each} }};\n",
            own.joined("::")
        );
    }
    let call = if binding.signature.is_class {
        class(binding)
    } else {
        function(binding)
    };
    let (lines, catches) = (binding.lines(), binding.signature.judging.is_port);
    after += &format!(
        "signed main() {{ banrye::serve({lines}, {catches}, [](banrye::Reader &in) -> std::string {{ {call} }}); }}\n"
    );
    Driver {
        before: before + "#define main banrye_unused_main\n#line 1\n",
        after,
        files: vec![("banrye-driver.h", DRIVER.into())],
        ..Driver::default()
    }
}
