//! `trace`, the page, and completions.

use crate::browser::in_browser;
use crate::support::Scratch;

#[test]
fn rings_show_what_turned_matched_and_moved() {
    let ran = Scratch::new()
        .run_with("trace discs", "2 3 2\n1 2 9\n4 5 1\n2 0 1\n2 0 1\n")
        .exits(0);
    assert!(!ran.stdout.contains('\x1b'));
    let ran = ran
        .prints("  1~ 4~ 5~\n")
        .prints("  1* 2  9\n  1* 4  5\n")
        .prints("the mean, 5 ");
    ran.prints("  .  3+ 8-\n  5  .  5+\n").prints("answer: 21");
}

#[test]
fn blocks_show_why_a_group_won_and_what_fell() {
    let ran = Scratch::new()
        .run_with("trace blocks", "3 3\n-1 -1 3\n1 -1 2\n1 -1 2\n")
        .exits(0);
    ran.prints("the reference column decides, 3 against 1")
        .prints("  1? #  2@\n  1? #  2*\n")
        .prints("gravity moves");
}

#[test]
fn an_unknown_fault_is_refused() {
    Scratch::new()
        .run_with("trace blocks --fault nothing", "1 1\n1\n")
        .exits(2)
        .complains("--fault");
}

#[test]
fn completions_offer_commands_and_problems() {
    for shell in ["bash", "zsh"] {
        Scratch::new()
            .run(&format!("completions {shell}"))
            .exits(0)
            .prints("exhaust")
            .prints("tower discs blocks");
    }
}

fn after_keys(scratch: &Scratch, keys: &[&str]) -> String {
    let press = format!(
        "for (const code of {keys:?}) document.dispatchEvent(new KeyboardEvent('keydown', {{code}}))"
    );
    in_browser(scratch, &press)
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_steps_by_keyboard_and_parts_where_the_runs_do() {
    let scratch = Scratch::new();
    scratch
        .run_with(
            "trace discs --fault floor-mean --html page.html",
            "2 2 1\n2 1\n2 1\n2 0 1\n",
        )
        .exits(0);
    let parted = after_keys(&scratch, &[]);
    assert!(
        parted.contains("4 / 5")
            && parted.contains("With the mistake")
            && parted.contains("6/4 = 1.5"),
        "{parted}"
    );
    let earlier = after_keys(&scratch, &["Home", "ArrowRight"]);
    assert!(
        earlier.contains("row 2 turns") && earlier.matches("<svg").count() == 1,
        "{earlier}"
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_programs_output_stays_text_in_the_page() {
    let scratch = Scratch::new();
    scratch.write(
        "a.sh",
        "echo '</script><!--<img src=x onerror=alert(1)>/*DATA*/'",
    );
    scratch
        .run("check blocks -c 'sh a.sh' --html page.html")
        .exits(1);
    let body = after_keys(&scratch, &[]);
    assert!(
        body.contains("&lt;/script&gt;&lt;!--&lt;img")
            && !body.contains("<img")
            && body.contains("<svg"),
        "{body}"
    );
}

#[cfg(feature = "python")]
#[test]
#[ignore = "needs Chromium"]
fn the_page_of_any_problem_has_a_drawing_the_source_and_the_repair() {
    let scratch = Scratch::new();
    let right =
        "# </li><img src=x>\nn = int(input())\nprint('leaves', n - len(set(input().split())))\n";
    scratch
        .write(
            "in.ctd",
            "INT(2,50,n) NEWLINE REPI(i,n-1,SPACE) INT(1,i+1) END NEWLINE",
        )
        .write("ok.py", right)
        .write("my.py", right.replace("n - len", "n + len"));
    scratch
        .run("check in.ctd my.py --trusted ok.py --seed 1 --hint-time 100 --html page.html")
        .exits(1);
    let body = after_keys(&scratch, &[]);
    for part in [
        "leaves <mark>1</mark>",
        "leaves <mark>3</mark>",
        "read as a tree",
        "<circle",
        "<ins>+print('leaves', n - len",
        "rgba(255, 80, 60, 0.45)",
        "&lt;/li&gt;&lt;img",
    ] {
        assert!(body.contains(part), "no {part} in {body}");
    }
    assert!(!body.contains("<img"));
}
