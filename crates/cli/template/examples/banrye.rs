#[path = "../tests/agree.rs"]
mod agree;

fn main() -> std::process::ExitCode {
    banrye::main([agree::problem()])
}
