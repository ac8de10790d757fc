//! Pages, as a real browser shows them.

use crate::support::Scratch;

/// The body of `page.html` after Chromium has loaded it and run this script.
pub fn in_browser(scratch: &Scratch, script: &str) -> String {
    scratch.write(
        "pressed.html",
        format!("{}<script>{script}</script>", scratch.read("page.html")),
    );
    let browser = ["chromium", "chromium-browser", "google-chrome"]
        .into_iter()
        .find_map(|name| {
            let mut command = std::process::Command::new(name);
            command.args([
                "--headless",
                "--disable-gpu",
                "--no-first-run",
                "--disable-background-networking",
            ]);
            command.args([
                "--disable-component-update",
                "--disable-sync",
                "--disable-quic",
                "--dump-dom",
            ]);
            command.arg(format!(
                "--user-data-dir={}",
                scratch.path("profile").display()
            ));
            let output = command.arg(scratch.path("pressed.html")).output().ok()?;
            // Its sandbox does not start as root, nor for anyone under Ubuntu 24.04's AppArmor rules.
            let said = String::from_utf8_lossy(&output.stderr).to_lowercase();
            match !output.status.success()
                && (said.contains("sandbox") || said.contains("namespace"))
            {
                true => command.arg("--no-sandbox").output().ok(),
                false => Some(output),
            }
        });
    let dom = String::from_utf8(browser.expect("no Chromium on PATH").stdout).unwrap();
    dom[dom.find("<body>").unwrap()..dom.find("<script id=\"data\"").unwrap()].to_owned()
}
