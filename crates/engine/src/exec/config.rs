//! Which compilers and interpreters are used: the flags that say so, and `banrye.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use banrye_oracle::{Change, Language, Recipe, Toolchains, is_program_file};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::host::files::{self, InputFile};

const FILE_NAME: &str = "banrye.toml";
const MOST_EXTENSIONS: usize = 16;
const PATH_FLAGS: [&str; 6] = ["-I", "-L", "-isystem", "-iquote", "-include", "-cp"];

/// Its paths are whole, because it is saved with a counterexample.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolchainSpec {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub python: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub include: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    include: Vec<String>,
    languages: BTreeMap<String, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    compiler: Option<String>,
    flags: String,
    extensions: Vec<String>,
    build: String,
    run: String,
}

impl ToolchainSpec {
    /// What the user has named.
    pub fn new(
        python: Option<String>,
        include: &[PathBuf],
        config: Option<PathBuf>,
    ) -> ToolchainSpec {
        let here = std::env::current_dir().unwrap_or_default();
        // Following its link would lead out of a virtual environment.
        let whole = |python: String| {
            if python.contains('/') {
                here.join(python).display().to_string()
            } else {
                python
            }
        };
        ToolchainSpec {
            python: python.map(whole),
            include: include
                .iter()
                .map(|folder| files::absolute(folder))
                .collect(),
            config: config.map(|path| files::absolute(&path)),
        }
    }

    /// Without a config file, the nearest `banrye.toml` at or above the working folder is taken.
    pub fn or_nearest(self) -> ToolchainSpec {
        let here = std::env::current_dir().unwrap_or_default();
        let mut above = here.ancestors().map(|folder| folder.join(FILE_NAME));
        self.or(ToolchainSpec {
            config: above
                .find(|path| path.is_file())
                .map(|path| files::absolute(&path)),
            ..ToolchainSpec::default()
        })
    }

    /// With `other`'s choices where this makes none.
    pub fn or(self, other: ToolchainSpec) -> ToolchainSpec {
        ToolchainSpec {
            python: self.python.or(other.python),
            include: if self.include.is_empty() {
                other.include
            } else {
                self.include
            },
            config: self.config.or(other.config),
        }
    }

    /// Programs that are read from now on are built so. Only what the user has `named` widens what they
    /// may read: the rest came from a file, which may be a stranger's.
    pub fn apply(&self, named: &ToolchainSpec) -> Result<()> {
        let mut toolchains = Toolchains {
            python: self.python.as_ref().map(PathBuf::from),
            include: self.include.iter().map(PathBuf::from).collect(),
            readable: named.include.iter().map(PathBuf::from).collect(),
            ..Toolchains::default()
        };
        let mut near = vec![std::env::current_dir().unwrap_or_default()];
        if let Some(path) = self.config.as_ref().map(Path::new) {
            let (file, folder) = (InputFile::read(path)?, path.parent().unwrap_or(path));
            add_config(&file.whole_text(), folder, &mut toolchains)
                .map_err(|why| Error::Usage(format!("{}: {why}", file.name)))?;
            let mut paths = paths_in(&toolchains);
            if named.config.is_some() {
                paths.extend_from_slice(&toolchains.include[self.include.len()..]);
            } else {
                if !(toolchains.changes.is_empty() && toolchains.recipes.is_empty()) {
                    require_confinement(&file.name, "name it with --config")?;
                }
                paths.retain(|path| {
                    path.starts_with(folder) && path.is_file() && is_program_file(path)
                });
                near.push(folder.to_owned());
            }
            toolchains.readable.extend(paths);
        }
        if let Some(missing) = toolchains.include.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::Usage(format!(
                "{} is to be included, but is not a folder",
                missing.display()
            )));
        }
        let is_far = |folder: &&PathBuf| {
            let real = PathBuf::from(files::absolute(folder));
            !toolchains.readable.contains(folder) && !near.iter().any(|near| real.starts_with(near))
        };
        toolchains.withheld = toolchains.include.iter().filter(is_far).cloned().collect();
        toolchains.apply();
        Ok(())
    }
}

/// Where nothing can be confined, only what the user has named may run.
pub fn require_confinement(file: &str, remedy: &str) -> Result<()> {
    match banrye_oracle::why_unconfined() {
        None => Ok(()),
        Some(_) => Err(Error::Confined(format!(
            "{file} names programs, which cannot be confined here; read it, and then {remedy}"
        ))),
    }
}

/// The real paths that the flags and the commands name.
fn paths_in(toolchains: &Toolchains) -> Vec<PathBuf> {
    let flags = toolchains
        .changes
        .iter()
        .flat_map(|(_, change)| &change.flags);
    let commands = toolchains
        .recipes
        .values()
        .flat_map(|recipe| recipe.build.iter().chain(&recipe.run));
    let parts = flags
        .chain(commands)
        .flat_map(|word| word.split(['=', ':', ',', '@']));
    let paths = parts.map(|part| Path::new(part.trim_start_matches("-I").trim_start_matches("-L")));
    paths
        .filter(|path| path.is_absolute())
        .filter_map(|path| path.canonicalize().ok())
        .collect()
}

fn add_config(text: &str, folder: &Path, toolchains: &mut Toolchains) -> Result<(), String> {
    let config: Config = toml::from_str(text).map_err(|error| error.to_string())?;
    toolchains
        .include
        .extend(config.include.iter().map(|path| resolved(path, folder)));
    for (name, entry) in config.languages {
        let words = |line: &str| match shlex::split(line) {
            Some(words) => Ok(Vec::from_iter(words.iter().enumerate().map(
                |(nth, word)| {
                    let follows_a_flag = nth > 0 && PATH_FLAGS.contains(&&*words[nth - 1]);
                    anchored(word, follows_a_flag, folder)
                },
            ))),
            None => Err(format!("languages.{name}: `{line}` has an unclosed quote")),
        };
        let is_change = entry.compiler.is_some() || !entry.flags.is_empty();
        let is_recipe =
            !(entry.extensions.is_empty() && entry.build.is_empty() && entry.run.is_empty());
        match Language::named(&name.to_lowercase()) {
            Some(Language::Python) if !is_recipe => {
                return Err(format!(
                    "languages.{name}: Python is chosen with --python, and takes no flags"
                ));
            }
            Some(language) if !is_recipe => {
                let compiler = entry.compiler.map(|name| anchored(&name, false, folder));
                toolchains.changes.push((
                    language,
                    Change {
                        compiler,
                        flags: words(&entry.flags)?,
                    },
                ));
            }
            _ if is_change || entry.extensions.is_empty() || entry.run.trim().is_empty() => {
                return Err(format!(
                    "languages.{name}: a language of your own has `extensions`, `run` and perhaps `build`; one that is built in has `flags` or `compiler`"
                ));
            }
            _ if entry.extensions.len() > MOST_EXTENSIONS => {
                return Err(format!(
                    "languages.{name}: it passes the limit of {MOST_EXTENSIONS} extensions"
                ));
            }
            _ => {
                let recipe = Recipe {
                    name: name.clone(),
                    build: words(&entry.build)?,
                    run: words(&entry.run)?,
                };
                let extensions = entry
                    .extensions
                    .iter()
                    .map(|extension| extension.trim_start_matches('.').to_lowercase());
                toolchains
                    .recipes
                    .extend(extensions.map(|extension| (extension, recipe.clone())));
            }
        }
    }
    Ok(())
}

fn resolved(path: &str, folder: &Path) -> PathBuf {
    match path.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => folder.join(path),
    }
}

/// Compilers run in a private folder, so a path in a word such as `-Ilib` or `./cc` is made whole.
fn anchored(word: &str, is_path: bool, folder: &Path) -> String {
    let (flag, path) = word.split_at(if word.starts_with("-I") || word.starts_with("-L") {
        2
    } else {
        0
    });
    let whole = resolved(path, folder);
    let is_path = is_path || !flag.is_empty() || path.contains('/');
    match is_path && !path.is_empty() && whole.exists() {
        true => format!("{flag}{}", whole.display()),
        false => word.to_owned(),
    }
}
