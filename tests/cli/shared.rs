//! The posts and the published cases, which are their authors' work and not part of the project.

use crate::support::{Scratch, edited, project, values};

fn shared(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared")
        .join(path)
}

#[test]
#[ignore = "needs ../shared"]
fn every_engine_gives_the_published_answers() {
    let scratch = Scratch::new();
    let posts = format!("python --posts {}", project("../shared/posts"));
    for problem in banrye_problems::BUILTIN.map(|problem| problem.name()) {
        let files = std::fs::read_dir(shared("cases").join(problem))
            .unwrap()
            .map(|file| file.unwrap().path());
        let inputs: Vec<_> = files
            .filter(|path| path.extension().unwrap() == "in")
            .collect();
        assert!(inputs.len() >= 3);
        for input in inputs {
            let answer = std::fs::read_to_string(input.with_extension("out")).unwrap();
            for with in ["solver", "reference", "python", &posts] {
                let ran = scratch.run_with(
                    &format!("solve {problem} --with {with}"),
                    std::fs::read(&input).unwrap(),
                );
                assert_eq!(
                    ran.exits(0).stdout.trim_end(),
                    answer.trim_end(),
                    "{input:?} with {with}"
                );
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_posts_are_known_under_any_name_and_agree_with_us() {
    let scratch = Scratch::new();
    for (number, post) in std::fs::read_dir(shared("posts")).unwrap().enumerate() {
        let text = std::fs::read_to_string(post.unwrap().path()).unwrap();
        scratch.write(
            &format!("posts/{number}"),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        );
    }
    let report = scratch
        .run("diff --posts posts --cases 150 --json")
        .exits(0)
        .json();
    for index in 0..3 {
        let problem = &report["problems"][index];
        assert_eq!(problem["post"]["original"], true);
        assert!(problem["python_cases"].as_u64() > Some(100));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_discs_post_with_a_floored_mean_fails_on_ten_integers() {
    let scratch = Scratch::new();
    let posts = std::fs::read_dir(shared("posts")).unwrap();
    let mut posts = posts.map(|post| std::fs::read_to_string(post.unwrap().path()).unwrap());
    let post = posts.find(|post| post.contains("17822")).unwrap();
    scratch.write("posts/discs", edited(&post, "/cnt", "//cnt"));
    let report = scratch
        .run("diff discs --posts posts --cases 100 --json")
        .exits(1)
        .json();
    assert_eq!(values(&report["problems"][0]["failures"][0]), 10);
}
