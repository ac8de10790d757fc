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
    let version = version_of(&compiler)?;
    let files = cached(&compiler, source, &[PROJECT, &version], |site| {
        let folder = site.folder;
        source.write_to(folder, NAME)?;
        let launch = Launch::new(&compiler);
        let launch = if is_dotnet {
            site.write("program.csproj", PROJECT)?;
            // Without this mark NuGet takes a lock in /tmp, whatever TMPDIR says.
            let migrations = folder.join(".local/share/NuGet/Migrations");
            std::fs::create_dir_all(&migrations)?;
            std::fs::write(migrations.join("1"), "")?;
            dotnet_build(launch, folder)
        } else {
            launch
                .words("-optimize+ -debug -unsafe -warn:0 -d:ONLINE_JUDGE")
                .arg(format!("-pathmap:{}=/banrye", folder.display()))
                .args(["-r:System.Numerics", "-out:program.exe", NAME])
                .args(source.other_units())
        };
        site.compile(launch.args(source.flags()))
            .map_err(|error| error.map_complaint(|said| errors_only(&said, source)))
    })?;
    let once = match is_dotnet {
        true => Launch::new(&compiler)
            .arg(files.path.join("out/program.dll"))
            .env("DOTNET_EnableDiagnostics", "0"),
        false => Launch::new(find_tool(&["mono"], INSTALL)?)
            .arg("--debug")
            .arg(files.path.join("program.exe")),
    };
    Ok(Build {
        runtime_mb: 64,
        ran_out_of_memory: Some(|run| {
            pattern(r"\A\s*(?:Out of memory\.|Unhandled [Ee]xception[.:]\s*(?:System\.)?OutOfMemoryException)").is_match(&run.stderr)
        }),
        ..Build::new(once, files).renaming(format!("/banrye/{NAME}"), source)
    })
}

fn dotnet_build(launch: Launch, folder: &Path) -> Launch {
    launch
        .words("build program.csproj -c Release -o out -v quiet --nologo --source .")
        .words("-nodeReuse:false -clp:NoSummary")
        .env("DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK", "1")
        .env("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
        .env("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1")
        .env("DOTNET_GENERATE_ASPNET_CERTIFICATE", "0")
        .env("DOTNET_NOLOGO", "1")
        .env("HOME", folder)
        .env("XDG_DATA_HOME", folder.join(".local/share"))
}

/// Only an error of the compiler is the program's. Any other is the SDK's.
fn errors_only(said: &str, source: &Source) -> Error {
    if !said.contains("error CS") {
        let why = "the C# build failed before it got to the program";
        return Error::Tool(format!("{why}:\n{said}"));
    }
    let private = pattern(&format!(r"(?m)^(?:.*/)?{NAME}"));
    let own = private.replace_all(said, regex_lite::NoExpand(&source.shown));
    let project = pattern(r"(?m) \[.*program\.csproj\]$");
    Error::Compile(project.replace_all(&own, "").into())
}
