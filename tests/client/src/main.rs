//! The command line of a library's user. `BUG` names the bug to plant.

fn main() -> std::process::ExitCode {
    let bug = std::env::var("BUG").unwrap_or_default().leak();
    banrye::main(banrye_client::ALL.map(|example| example.problem(bug)))
}
