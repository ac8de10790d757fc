//! Turns the calls that `-fsanitize-coverage` makes into counters and numbered comparisons.
//!
//! In assembly each call stands beside its source line, so the library's blocks can be told from the
//! program's own. No flag or scratch register is live across a call, so the replacements may use them.

use std::collections::HashSet;
use std::fmt::Write;

use crate::BlockLines;

const HOOK: &str = "__sanitizer_cov_trace_";

pub(super) struct Traced {
    pub assembly: String,
    /// Block 0 stands for all of the library's.
    pub blocks: BlockLines,
    pub comparisons: usize,
}

pub(super) fn trace(assembly: &str, main_file: &str) -> Traced {
    let mut traced = Traced {
        assembly: String::with_capacity(assembly.len()),
        blocks: vec![Vec::new()],
        comparisons: 0,
    };
    let (mut own_files, mut line, mut block, mut function) = (HashSet::new(), None, 0, "");
    let mut is_own_function = false;
    for row in assembly.lines() {
        let mut words = row.split_ascii_whitespace();
        let first = words.next().unwrap_or_default();
        let second = words.next().unwrap_or_default();
        let hook = second
            .strip_prefix(HOOK)
            .map(|name| name.trim_end_matches("@PLT").trim_start_matches("const_"));
        let is_min_or_max = function.starts_with("_ZSt3min") || function.starts_with("_ZSt3max");
        let replacement = match (first, hook) {
            (".file", _) if row.contains(main_file) => {
                own_files.insert(second);
                None
            }
            (".loc", _) => {
                let number = words.next().and_then(|line| line.parse::<u32>().ok());
                line = number.filter(|_| own_files.contains(second));
                is_own_function |= line.is_some();
                None
            }
            ("call" | "callq", Some("pc")) => {
                // LLVM names a block's line only after the call.
                let is_llvm = first == "callq";
                let is_own = if is_llvm {
                    is_own_function
                } else {
                    line.is_some()
                };
                traced.blocks.extend(is_own.then(Vec::new));
                block = if is_own { traced.blocks.len() - 1 } else { 0 };
                line = line.filter(|_| !is_llvm);
                Some(format!("incq banrye_trace+{}(%rip)", 8 * block))
            }
            // An infinity that is too small usually meets its match in `std::min`.
            ("call" | "callq", Some(name))
                if name.starts_with("cmp") && (line.is_some() || is_min_or_max) =>
            {
                let (site, operands) = (traced.comparisons, &name[3..]);
                let is_real = name.ends_with(['f', 'd']);
                let register = if is_real { "edi" } else { "edx" };
                traced.comparisons += 1;
                Some(format!(
                    "movl ${site}, %{register}; call banrye_compare{operands}"
                ))
            }
            ("call" | "callq", Some(_)) => Some(String::new()),
            // `#pragma GCC optimize` brings tail calls.
            (_, Some(_)) => Some(format!("{first} banrye_ignore")),
            _ if first.ends_with(':') && !first.starts_with('.') => {
                (function, block, is_own_function) = (first, 0, false);
                None
            }
            _ => None,
        };
        let is_instruction = row.starts_with('\t') && !first.starts_with(['.', '#']);
        if let Some(line) = line.filter(|line| {
            is_instruction && block > 0 && *line > 0 && !traced.blocks[block].contains(line)
        }) {
            traced.blocks[block].push(line);
        }
        let _ = writeln!(traced.assembly, "{}", replacement.as_deref().unwrap_or(row));
    }
    traced
}
