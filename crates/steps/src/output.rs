//! What is left to compare once every step agrees.

use banrye_solver::Backend;

/// Each back end reads the input by itself and must print `answer`.
pub fn same_output<E>(
    solve: impl Fn(Backend) -> Result<String, E>,
    answer: &str,
) -> Result<(), String> {
    match Backend::available().find(|&backend| !solve(backend).is_ok_and(|output| output == answer))
    {
        Some(backend) => Err(format!(
            "every step agrees, but not the output ({} back end)",
            backend.name()
        )),
        None => Ok(()),
    }
}
