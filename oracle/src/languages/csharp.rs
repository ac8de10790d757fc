//! C#, on .NET or else on Mono.

use std::path::Path;

use super::{Build, pattern};
use crate::cache::cached;
use crate::compiler::{find_tool, version_of};
use crate::launch::Launch;
use crate::{Error, Source};

const NAME: &str = "banrye_source.cs";
const INSTALL: &str = "the .NET SDK, or Mono (`apt install mono-mcs`)";

/// A console program for whichever SDK is there, with nothing to download. It has no line numbers,
/// because those of an optimised build point at the wrong lines.
const PROJECT: &str = r#"<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<OutputType>Exe</OutputType>
<TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
<ImplicitUsings>enable</ImplicitUsings>
<AllowUnsafeBlocks>true</AllowUnsafeBlocks>
<DefineConstants>ONLINE_JUDGE</DefineConstants>
<InvariantGlobalization>true</InvariantGlobalization>
<UseAppHost>false</UseAppHost>
<UseSharedCompilation>false</UseSharedCompilation>
<EnableNETAnalyzers>false</EnableNETAnalyzers>
<EnableSourceControlManagerQueries>false</EnableSourceControlManagerQueries>
<NuGetAudit>false</NuGetAudit>
<WarningLevel>0</WarningLevel>
<DebugType>none</DebugType>
</PropertyGroup></Project>"#;

pub(super) fn build(source: &Source) -> Result<Build, Error> {
    let compiler = source.compiler(&["dotnet", "mcs"], INSTALL)?;
    let is_dotnet = compiler.ends_with("dotnet");
    let files = cached(
        &compiler,
        source,
        &[PROJECT, &version_of(&compiler)?],
        |site| {
            let folder = site.folder;
            source.write_to(folder, NAME)?;
            let launch = Launch::new(&compiler);
            let launch = if is_dotnet {
                std::fs::write(folder.join("program.csproj"), PROJECT)?;
                // Without this mark NuGet takes a lock in /tmp, whatever TMPDIR says.
                let migrations = folder.join(".local/share/NuGet/Migrations");
                std::fs::create_dir_all(&migrations)?;
                std::fs::write(migrations.join("1"), "")?;
                dotnet_build(launch, folder)
            } else {
                let launch = launch.args([
                    "-optimize+",
                    "-debug",
                    "-unsafe",
                    "-warn:0",
                    "-d:ONLINE_JUDGE",
                ]);
                launch
                    .arg(format!("-pathmap:{}=/banrye", folder.display()))
                    .args(["-r:System.Numerics", "-out:program.exe", NAME])
                    .args(source.other_units())
            };
            site.compile(launch.args(source.flags()))
                .map_err(|error| errors_only(error, source))?;
            Ok(())
        },
    )?;
    let once = match is_dotnet {
        true => Launch::new(&compiler)
            .arg(files.path.join("out/program.dll"))
            .env("DOTNET_EnableDiagnostics", "0"),
        false => Launch::new(find_tool(&["mono"], INSTALL)?)
            .arg("--debug")
            .arg(files.path.join("program.exe")),
    };
    Ok(Build {
        once,
        runtime_mb: 64,
        renamed: vec![(format!("/banrye/{NAME}"), source.shown.clone())],
        ran_out_of_memory: Some(|run| {
            pattern(r"\A\s*(?:Out of memory\.|Unhandled [Ee]xception[.:]\s*(?:System\.)?OutOfMemoryException)").is_match(&run.stderr)
        }),
        files: Some(files),
        ..Build::default()
    })
}

fn dotnet_build(launch: Launch, folder: &Path) -> Launch {
    launch
        .args([
            "build",
            "program.csproj",
            "-c",
            "Release",
            "-o",
            "out",
            "-v",
            "quiet",
            "--nologo",
            "--source",
            ".",
        ])
        .args(["-nodeReuse:false", "-clp:NoSummary"])
        .env("DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK", "1")
        .env("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
        .env("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1")
        .env("DOTNET_GENERATE_ASPNET_CERTIFICATE", "0")
        .env("DOTNET_NOLOGO", "1")
        .env("HOME", folder)
        .env("XDG_DATA_HOME", folder.join(".local/share"))
}

/// Only an error of the compiler is the program's. Any other is the SDK's.
fn errors_only(error: Error, source: &Source) -> Error {
    let Error::Compile(said) = error else {
        return error;
    };
    let own = pattern(&format!(r"(?m)^(?:.*/)?{NAME}"))
        .replace_all(&said, regex_lite::NoExpand(&source.shown));
    match said.contains("error CS") {
        true => Error::Compile(
            pattern(r"(?m) \[.*program\.csproj\]$")
                .replace_all(&own, "")
                .into(),
        ),
        false => Error::Tool(format!(
            "the C# build failed before it got to the program:\n{said}"
        )),
    }
}
