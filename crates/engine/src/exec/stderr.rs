//! What runtimes and sanitizers say on standard error.

use crate::host::terminal::clipped;

/// The lines of a traceback that matter: what went wrong, and where in the user's own file.
pub fn error_lines(stderr: &str) -> Vec<String> {
    let lines: Vec<&str> = stderr
        .lines()
        .filter(|line| !line.trim().is_empty())
        // Mono says it all a second time.
        .take_while(|line| !line.starts_with("[ERROR] FATAL UNHANDLED"))
        .collect();
    let is_frame = |line: &str| line.trim_start().starts_with("at ");
    let kept: Vec<&str> = if let Some(start) = lines
        .iter()
        .rposition(|line| line.starts_with("Traceback "))
    {
        let is_mark = |line: &str| line.trim().bytes().all(|byte| b"^~".contains(&byte));
        let frames: Vec<&str> = lines[start + 1..]
            .iter()
            .copied()
            .filter(|line| !is_mark(line))
            .collect();
        let last = frames[frames.len().saturating_sub(5)..].iter();
        last.map(|line| line.strip_prefix("  ").unwrap_or(line))
            .collect()
    } else if let Some(start) = lines.iter().position(|line| line.starts_with("goroutine ")) {
        let is_own = |line: &&&str| line.starts_with('\t') && !line.starts_with("\truntime/");
        let places = lines[start..]
            .iter()
            .filter(is_own)
            .filter_map(|line| line.split(" +0x").next());
        let cause = lines
            .iter()
            .rfind(|line| line.starts_with("panic: ") || line.starts_with("fatal error: "));
        cause.copied().into_iter().chain(places.take(3)).collect()
    } else if let Some(start) = lines.iter().position(|line| ruby_exception(line).is_some()) {
        lines[start..].iter().take(4).copied().collect()
    } else if let Some(first) = lines.iter().position(|line| is_frame(line)) {
        let runtime = [
            "java.base/",
            "BanryeResident",
            "BanryeDriver",
            "(node:",
            "at node:",
            "resident.cjs",
        ];
        let own = lines[first..]
            .iter()
            .filter(|line| is_frame(line) && !runtime.iter().any(|name| line.contains(name)));
        lines[first.saturating_sub(1)..first]
            .iter()
            .chain(own.take(3))
            .copied()
            .collect()
    } else {
        lines[lines.len().saturating_sub(4)..].to_vec()
    };
    clipped(&kept.join("\n"), 6)
}

/// What a sanitizer found and the line of the user's file, or nothing if it found nothing.
pub fn sanitizer_lines(stderr: &str) -> Vec<String> {
    // The program's own use of memory, and the harness's limits, are not undefined behaviour.
    let harmless = [
        "allocation-size-too-big",
        "out-of-memory",
        "out of memory",
        "failed to allocate",
        "stack-overflow",
    ];
    let finding = stderr.lines().find_map(|line| {
        let undefined = line.contains(": runtime error: ").then_some(line);
        let library = line.split_once("Assertion '").map(|(_, rest)| rest);
        let address = line
            .split_once("ERROR: ")
            .map(|(_, rest)| rest)
            .filter(|rest| rest.starts_with("AddressSanitizer: "));
        let address = address.filter(|rest| !harmless.iter().any(|words| rest.contains(words)));
        let address = address.map(|rest| rest.split(" on ").next().unwrap_or(rest));
        undefined
            .or(address)
            .map(str::to_owned)
            .or(library.map(|rest| format!("a check in the C++ library: '{rest}")))
    });
    let Some(finding) = finding else {
        return Vec::new();
    };
    let frames = stderr
        .lines()
        .filter(|line| line.trim_start().starts_with('#'));
    let foreign = [
        " /usr/",
        " ../",
        " (/",
        "sanitizer",
        "support.c",
        " csu/",
        " nptl/",
        " stdlib/",
    ];
    let mut own = frames.filter(|line| !foreign.iter().any(|words| line.contains(words)));
    let place = own
        .find_map(|line| line.split_once(" in "))
        .map(|(_, place)| format!("  in {place}"));
    clipped(
        &[Some(finding), place]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("\n"),
        2,
    )
}

/// As in `a.rb:3:in 'f': divided by 0 (ZeroDivisionError)`.
fn ruby_exception(line: &str) -> Option<&str> {
    let name = line.strip_suffix(')')?.rsplit_once(" (")?.1;
    (line.contains(":in ") && name.ends_with("Error")).then_some(name)
}

/// The exception that ended a program, or the place of a function's panic.
pub fn exception_name(stderr: &str) -> Option<String> {
    if let Some((place, _)) = stderr
        .strip_prefix(banrye_oracle::panics::PANICKED_AT)
        .and_then(|rest| rest.split_once(":\n"))
    {
        return Some(place.to_owned());
    }
    stderr.lines().rev().find_map(|line| {
        let line = ruby_exception(line)
            .or(line.strip_prefix("Unhandled exception. "))
            .unwrap_or(line);
        let line = line
            .strip_prefix("Exception in thread \"")
            .map_or(Some(line), |rest| Some(rest.split_once("\" ")?.1))?;
        let name = line.split([':', ' ']).next()?.rsplit('.').next()?;
        let named_so = ["Error", "Exception", "StopIteration"]
            .iter()
            .any(|end| name.ends_with(end));
        (named_so && !line.starts_with("Exception in") && name.len() < 60).then(|| name.to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtime_names_its_exception() {
        for (stderr, name) in [
            (
                "Traceback:\n  File \"a\"\nZeroDivisionError: division by zero\n",
                "ZeroDivisionError",
            ),
            (
                "Exception in thread \"main\" java.lang.StackOverflowError\n\tat A.f(A.java:1)\n",
                "StackOverflowError",
            ),
            (
                "a.rb:3:in 'f': divided by 0 (ZeroDivisionError)\n\tfrom a.rb:5:in '<main>'\n",
                "ZeroDivisionError",
            ),
            (
                "Unhandled exception. System.IndexOutOfRangeException: Index was outside.\n   at A.Main()\n",
                "IndexOutOfRangeException",
            ),
            (
                "a.js:1\n^\nTypeError: x is not a function\n    at f\n\nNode.js v20\n",
                "TypeError",
            ),
        ] {
            assert_eq!(exception_name(stderr).as_deref(), Some(name));
        }
    }
}
