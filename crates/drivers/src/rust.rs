//! Rust's driver: a module of the function's own crate, so that it needs no `pub`.

use banrye_oracle::Driver;
use banrye_signature::Passing;
use itertools::Itertools;

use crate::{Binding, Callee};

const VALUES: &str = include_str!("../support/driver.rs");
const SERVE: &str = include_str!("../support/serve.rs");
const LEETCODE: &str = include_str!("../support/leetcode.rs");

/// The statements that read its arguments, and those as the call passes them.
fn arguments(binding: &Binding, callee: &Callee) -> (String, String) {
    let declarations = &binding.module.declarations;
    let reads = callee.in_order().map(|(place, own)| {
        let written = declarations.unaliased(&own.written);
        let owned = match declarations.unaliased(written.referent()) {
            referent if referent.name == "str" => "String",
            referent if referent.name == "[]" && referent.arguments.len() == 1 => "Vec<_>",
            _ => "_",
        };
        format!("let mut a{place}: {owned} = Argument::read(reader);\n")
    });
    let passed = callee
        .places
        .iter()
        .zip(&callee.declaration.parameters)
        .map(|(place, own)| match declarations.passing(&own.written) {
            Passing::Owned => format!("a{place}"),
            Passing::Shared => format!("&a{place}"),
            Passing::Mutable => format!("&mut a{place}"),
        });
    (reads.collect(), passed.format(", ").to_string())
}

fn function(binding: &Binding) -> String {
    let (callee, watched) = (&binding.callees[0], binding.watched());
    let (mut code, passed) = arguments(binding, callee);
    code.extend(
        watched
            .iter()
            .map(|(place, _)| format!("let before{place} = shown(&a{place});\n")),
    );
    let call = format!("crate::{}({passed})", callee.declaration.joined("::"));
    code += &match binding.signature.judging.instead {
        Some(place) => format!("{call};\nShow::show(&a{place}, out);\n"),
        None => format!("Show::show(&{call}, out);\n"),
    };
    code.extend(
        watched.iter().map(|(place, name)| {
            format!("add_change(out, \"{name}\", &before{place}, &a{place});\n")
        }),
    );
    code
}

fn class(binding: &Binding) -> String {
    let (reads, passed) = arguments(binding, &binding.callees[0]);
    let class = binding.callees[0].declaration.path.join("::");
    let arms = binding
        .callees
        .iter()
        .zip(&binding.signature.functions)
        .skip(1)
        .map(|(callee, function)| {
            let (reads, passed) = arguments(binding, callee);
            format!(
                "\"{}\" => {{ {reads} Show::show(&instance.{}({passed}), out) }}\n",
                function.name, callee.declaration.name
            )
        });
    format!(
        "let names: Vec<String> = Argument::read(reader);
        reader.take(\"[[\");
        {reads} let mut instance = crate::{class}::new({passed});
        out.push_str(\"[null\");
        for name in &names[1..] {{
            reader.take(\"],[\");
            out.push(',');
            match &**name {{ {} _ => {{}} }}
        }}
        out.push(']');",
        arms.format("")
    )
}

pub fn driver(binding: &Binding) -> Driver {
    let mut code = VALUES.replace("#[macro_export]", "") + "\nmod serve {\n" + SERVE + "}\n";
    let mut after = String::from("mod banrye_driver;\nfn main() { banrye_driver::main() }\n");
    if binding.is_for_leetcode() {
        code += &format!("pub mod leetcode {{\n{LEETCODE}}}\n");
        after += "use banrye_driver::leetcode::given::*;\n";
    }
    for (own, fields) in binding.structs() {
        code += &format!(
            "banrye_struct_in!(crate::banrye_driver; crate::{} {{ {} }});\n",
            own.joined("::"),
            fields.join(", ")
        );
    }
    let call = if binding.signature.is_class {
        class(binding)
    } else {
        function(binding)
    };
    let is_port = binding.signature.judging.is_port;
    code += &format!(
        "pub fn main() {{ serve::serve({}, {is_port}, |reader, out| {{ {call} }}) }}\n",
        binding.lines()
    );
    Driver {
        after,
        files: vec![("banrye_driver.rs", code)],
        is_in_its_crate: binding.module.is_crate,
        // A port's overflow then has a place, and fails as it does under `cargo test`.
        checks_overflow: is_port,
        ..Driver::default()
    }
}
