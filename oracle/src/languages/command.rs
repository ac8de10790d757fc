//! A command line of the user's own.

use std::path::{Path, PathBuf};

use itertools::chain;
use regex_lite::Captures;

use super::{Build, pattern};
use crate::compiler::find_tool;
use crate::confinement::{Access, Permissions, installation, withheld_names};
use crate::launch::Launch;
use crate::{Error, Language, is_program_file, own_sources};

const SHELL_SYNTAX: [char; 14] = [
    '|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '~', '\n', '=',
];

pub(crate) fn build(line: &str, folder: &Path) -> Result<Build, Error> {
    let refuse = |why| Error::NotAProgram(format!("the command `{line}` {why}"));
    let is_typed = Permissions::current().commands.iter().any(|it| it == line);
    let line = with_absolute_paths(line, folder);
    let words = shlex::split(&line).ok_or_else(|| refuse("has an unclosed quote"))?;
    let (program, arguments) = words.split_first().ok_or_else(|| refuse("is empty"))?;
    let shell_runs_it = line.contains(SHELL_SYNTAX) || ["exec", "exit", "cd"].contains(&&**program);
    // Left to the interpreter, a mistyped name would look like a crash of the program.
    let is_source = |word: &&String| {
        word.rsplit_once('.')
            .is_some_and(|(_, extension)| Language::named(extension).is_some())
    };
    let missing =
        |word: &&String| !word.starts_with('-') && !word.contains(' ') && !Path::new(word).exists();
    if !shell_runs_it && let Some(file) = arguments.iter().filter(is_source).find(missing) {
        let why = format!("the command names {file}, and there is no such file");
        return Err(Error::NotAProgram(why));
    }
    let once = if shell_runs_it {
        Launch::new("/bin/sh").args(["-c", &line])
    } else {
        Launch::new(find_tool(&[program], "it, or correct the command")?).args(arguments)
    };
    let mut once = once
        .env("PYTHONDONTWRITEBYTECODE", "1")
        .allowing(&access(&words, folder, is_typed));
    for found in pattern(r"\$\{?(\w+)").captures_iter(&line) {
        let name = &found[1];
        // The shell sets these itself.
        let is_withheld = !["PWD", "OLDPWD", "TMPDIR", "_"].contains(&name)
            && withheld_names().any(|withheld| withheld == name);
        match std::env::var_os(name).filter(|_| is_withheld) {
            Some(value) if is_typed => once = once.env(name, value),
            Some(_) => {
                return Err(Error::Confined(format!(
                    "the command `{line}` uses the variable {name}; `--env {name}` allows that"
                )));
            }
            None => {}
        }
    }
    if std::env::var_os("CLASSPATH").is_none() {
        once = once.env("CLASSPATH", folder);
    }
    once.links.push(("input.txt".into(), "/dev/stdin".into()));
    // A line that does not place the arguments itself gets them at its end.
    let places_them = pattern(r"\$\{?[1-9@*]").is_match(&line);
    let passing = line.trim_end().to_owned() + if places_them { "" } else { r#" "$@""# };
    Ok(Build {
        with_arguments: shell_runs_it.then(|| Launch {
            arguments: ["-c", &passing, "sh"].map(Into::into).into(),
            ..once.clone()
        }),
        once,
        ..Build::default()
    })
}

/// Through the shell, which also runs a script that names no interpreter.
pub(crate) fn script(path: &Path) -> Result<Build, Error> {
    let mut once = Launch::new("/bin/sh")
        .args(["-c", r#"exec "$0" "$@""#])
        .arg(path)
        .reading(installation(path))
        .env("PYTHONDONTWRITEBYTECODE", "1");
    once.link_to_all_in(path.parent().unwrap_or(path))?;
    Ok(Build {
        once,
        ..Build::default()
    })
}

/// A word may hold several names, as in `--table=a`, `a:b`, `a|b` or a quoted command.
fn names_in(words: &[String]) -> impl Iterator<Item = &str> {
    let gaps = [' ', '=', ':', '|', '&', ';', '<', '>', '(', ')', '\'', '"'];
    let parts = words.iter().flat_map(move |word| word.split(gaps));
    chain(words.iter().map(String::as_str), parts).filter(|name| !name.is_empty())
}

pub(super) fn installations_named_in(words: &[String]) -> Vec<PathBuf> {
    let tools = names_in(words).filter_map(|name| find_tool(&[name], "").ok());
    tools.flat_map(|tool| installation(&tool)).collect()
}

/// A command that the user typed reads the files that it names. Any other may be a stranger's, and
/// reads only the programs that it names in its own folder.
fn access(words: &[String], folder: &Path, is_typed: bool) -> Access {
    let mut access = Access {
        read: installations_named_in(words),
        ..Access::default()
    };
    let in_home = |name: &str| {
        Some(std::env::home_dir()?.join(name.strip_prefix("~/").or(name.strip_prefix("$HOME/"))?))
    };
    let paths = names_in(words).map(|name| in_home(name).unwrap_or(name.into()));
    // Java looks for its classes in the folder without being told.
    let runs_java = words.iter().any(|word| Path::new(word).ends_with("java"));
    let classes = runs_java.then(|| folder.to_owned());
    let (own_folder, program) = (folder.canonicalize(), Path::new(&words[0]).canonicalize());
    for path in paths.chain(classes).filter(|path| path.is_absolute()) {
        let Ok(real) = path.canonicalize() else {
            continue;
        };
        let is_near = own_folder.as_ref().is_ok_and(|own| real.starts_with(own))
            || program.as_ref().is_ok_and(|program| *program == real);
        if real.is_dir() && (is_typed || is_near) {
            access.extend(&own_sources::programs_in(&real));
        } else if is_typed || is_near && is_program_file(&real) {
            access.extend(&own_sources::script_with_modules(&real));
            access.read.extend(installation(&real));
        }
    }
    access
}

/// The command runs in a private folder, so words that name the user's files are made absolute.
fn with_absolute_paths(line: &str, folder: &Path) -> String {
    let word = pattern(r#"(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\|&;<>()])+"#);
    let rewrite = |found: &Captures| {
        let before = line[..found.get(0)?.start()].trim_end();
        let [name] = &shlex::split(&found[0])?[..] else {
            return None;
        };
        let is_command = before.is_empty() || before.ends_with(['|', '&', ';', '(']);
        let path = folder.join(name);
        let names_a_file = match is_command {
            true => name.contains('/') && (path.exists() || !name.contains(SHELL_SYNTAX)),
            false => !name.is_empty() && !before.ends_with('>') && path.exists(),
        };
        let absolute = shlex::try_quote(path.to_str()?).ok()?.into_owned();
        names_a_file.then_some(absolute)
    };
    let replaced = word.replace_all(line, |found: &Captures| {
        rewrite(found).unwrap_or_else(|| found[0].to_owned())
    });
    replaced.into_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_words_that_name_files_become_absolute() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["my file.py", "cat", "log"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        let root = folder.path().display();
        assert_eq!(
            super::with_absolute_paths("cat | ./run 'my file.py' other 2>log", folder.path()),
            format!("cat | {root}/./run '{root}/my file.py' other 2>log")
        );
    }
}
