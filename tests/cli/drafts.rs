//! Drafts of formats: which inputs each takes and refuses.

use crate::support::Scratch;

struct Drafted {
    scratch: Scratch,
    format: String,
    notes: String,
}

/// `program` is Python, C++ if it has a `main`, or absent if it is empty.
#[track_caller]
fn draft(samples: &[&str], program: &str, limits: &str) -> Drafted {
    let (scratch, mut arguments) = (Scratch::new(), "draft samples".to_owned());
    for (number, sample) in samples.iter().enumerate() {
        scratch.write(&format!("samples/{number}.in"), sample);
    }
    let source = if program.contains("main") {
        "ok.cpp"
    } else {
        "ok.py"
    };
    for (flag, name, text) in [
        ("trusted", source, program),
        ("limits", "limits.txt", limits),
    ] {
        if !text.is_empty() {
            scratch.write(name, text);
            arguments += &format!(" --{flag} {name}");
        }
    }
    let ran = scratch.run(&arguments).exits(0);
    scratch.write("draft.ctd", &ran.stdout);
    scratch.run("gen draft.ctd --seed 1 --index 3").exits(0);
    let drafted = Drafted {
        scratch,
        format: ran.stdout,
        notes: ran.stderr,
    };
    drafted.takes(samples)
}

impl Drafted {
    #[track_caller]
    fn judges(self, inputs: &[&str], is_legal: bool) -> Self {
        for input in inputs {
            let ran = self.scratch.run_with("validate draft.ctd", *input);
            assert_eq!(
                ran.code == 0,
                is_legal,
                "{input:?} under\n{}{}",
                self.format,
                self.notes
            );
        }
        self
    }

    #[track_caller]
    fn takes(self, inputs: &[&str]) -> Self {
        self.judges(inputs, true)
    }

    #[track_caller]
    fn refuses(self, inputs: &[&str]) -> Self {
        self.judges(inputs, false)
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(
            self.format.contains(words) || self.notes.contains(words),
            "no {words:?} in\n{}{}",
            self.format,
            self.notes
        );
        self
    }

    #[track_caller]
    fn has_no_notes(self) -> Self {
        assert_eq!(self.notes, "", "{}", self.format);
        self
    }

    #[track_caller]
    fn guesses_nothing(self) -> Self {
        assert!(!self.format.contains("guess"), "{}", self.format);
        self
    }

    fn without_guesses(self) -> Self {
        let kept = self.format.lines().filter(|line| !line.contains("# guess"));
        self.scratch
            .write("draft.ctd", Vec::from_iter(kept).join("\n"));
        self
    }
}

const ROW: &str = "n = int(input())\na = list(map(int, input().split()))\nprint(max(a))\n";

#[test]
fn every_notation_of_the_limits_gives_the_same_ranges() {
    for limits in [
        "2 ≤ N ≤ 200,000\n-10^9 ≤ A_i ≤ 10^9",
        "Constraints\n2 <= n <= 2*10^5\n|a_i| <= 1e9\nAll input values are integers.",
        r"$2 \le N \le 2 \times 10^{5}$, $-10^9 \leq A_{i} \leq 10^9$ $(1 \le i \le N)$",
        "2≤N≤2×10⁵\r\n\r\n−1 000 000 000 ≤ A[i] ≤ 1 000 000 000\r\n",
        "제한\n첫째 줄에 수의 개수 N(2 ≤ N ≤ 200,000)이 주어진다.\n수의 절댓값은 1,000,000,000보다 작거나 같다.",
        "N is between 2 and 200000.\nEach A_i is at least -10^9 and at most 10^9.",
    ] {
        let zeros = |count: usize| format!("{count}\n{}\n", vec!["0"; count].join(" "));
        draft(&["4\n7 -2 7 5\n"], ROW, limits)
            .has_no_notes()
            .takes(&["2\n-1000000000 1000000000\n", &zeros(200_000)])
            .refuses(&[
                "1\n5\n",
                "2\n1 1000000001\n",
                "2\n-1000000001 1\n",
                &zeros(200_001),
            ]);
    }
}

#[test]
fn a_field_keeps_both_of_its_upper_bounds() {
    draft(&["10 3\n"], "", "1 <= S <= 100\n1 <= K <= 20\nK <= S")
        .takes(&["100 20\n"])
        .refuses(&["100 21\n", "5 6\n"]);
}

#[test]
fn names_are_bound_by_the_program_before_their_order() {
    let program = "k, n = map(int, input().split())\nprint(n * k)\n";
    draft(&["3 4\n"], program, "1 <= N <= 1000\n1 <= K <= 10")
        .takes(&["10 1000\n"])
        .refuses(&["11 5\n"]);
}

#[test]
fn lines_of_the_limits_that_did_nothing_are_listed() {
    draft(&["4\n7 2 7 5\n"], ROW, "1 <= N <= 50\nThe moon is full.")
        .says("not understood, or fit no field: `The moon is full.`")
        .says("the limits do not bound a");
}

#[test]
fn without_limits_the_ranges_stay_near_the_samples() {
    draft(&["4\n70 2 70 5\n"], ROW, "")
        .says("no limits were given")
        .takes(&["1\n70\n"])
        .refuses(&["1\n5000\n"]);
}

#[test]
fn a_sum_over_the_tests_is_kept() {
    let program = "for _ in range(int(input())):\n    n = int(input())\n    print(sum(map(int, input().split())))\n";
    let limits =
        "1 ≤ t ≤ 100\n1 ≤ n ≤ 5\n1 ≤ a_i ≤ 9\nThe sum of n over all test cases does not exceed 6.";
    draft(&["2\n3\n1 5 2\n2\n7 7\n"], program, limits)
        .takes(&["2\n5\n1 1 1 1 1\n1\n9\n"])
        .refuses(&["2\n5\n1 1 1 1 1\n2\n9 9\n"]);
}

#[test]
fn sentinels_and_the_end_of_the_file_end_a_list() {
    let pairs = "1 <= A, B <= 99";
    draft(&["1 2\n30 4\n5 6\n0 0\n"], "", pairs)
        .takes(&["9 9\n0 0\n"])
        .refuses(&["9 9\n"]);
    let program =
        "import sys\nfor line in sys.stdin:\n    a, b = map(int, line.split())\n    print(a + b)\n";
    draft(&["1 2\n30 4\n"], program, pairs)
        .takes(&["9 9\n", "1 1\n2 2\n3 3\n"])
        .refuses(&["9\n"]);
}

#[test]
fn the_first_word_of_a_command_decides_the_rest() {
    let program = "for _ in range(int(input())):\n    c = input().split()\n    print(c[0])\n";
    for program in [program, ""] {
        draft(
            &["5\npush 1\npush 2\ntop\npop\ntop\n"],
            program,
            "1 <= N <= 10\n1 <= X <= 500",
        )
        .takes(&["2\npush 500\ntop\n"])
        .refuses(&["2\npush\ntop\n", "2\npop 1\ntop\n", "2\npeek\ntop\n"]);
    }
}

#[test]
fn the_program_settles_what_the_sample_leaves_open() {
    let (sample, limits) = (["2 2\n1 2\n2 1\n"], "1 <= N, M <= 9\n1 <= x <= 9");
    let reading = |loops: &str| {
        format!(
            "#include <iostream>\nint main() {{ int n, m, x; std::cin >> n >> m;\n{loops} std::cin >> x; }}\n"
        )
    };
    let grid = reading("for (int i = 0; i < n; i++) for (int j = 0; j < m; j++)");
    draft(&sample, &grid, limits)
        .takes(&["1 3\n1 2 3\n"])
        .refuses(&["3 1\n1 2 3\n"]);
    let turned = reading("for (int i = 0; i < m; i++) for (int j = 0; j < n; j++)");
    draft(&sample, &turned, limits).takes(&["3 1\n1 2 3\n"]);
    draft(&sample, "", limits).says("the samples fit several layouts");
}

#[test]
fn a_program_that_cannot_be_outlined_is_asked_by_running_it() {
    let program = "import sys\nn, m, *rest = map(int, sys.stdin.read().split())\nprint([rest[2 * i] + rest[2 * i + 1] for i in range(m)])\n";
    draft(
        &["3 3\n10 20\n40 20\n70 15\n"],
        program,
        "1 <= N, M <= 9\n1 <= a, b <= 99",
    )
    .takes(&["5 1\n1 2\n"])
    .refuses(&["1 5\n1 2\n"]);
}

#[test]
fn words_have_the_stated_alphabet_and_length() {
    draft(
        &["abba\n"],
        "",
        "S consists of lowercase letters and spaces.\n1 <= |S| <= 9",
    )
    .takes(&["a z\n"]);
    draft(
        &["abba\n"],
        "",
        "문자열은 알파벳 소문자로만 이루어져 있고, 길이는 6 이하이다.",
    )
    .takes(&["z\n", "qwerty\n"])
    .refuses(&["Z\n", "qwertyu\n"]);
    draft(&["5\n01101\n"], "", "1 <= N <= 9")
        .takes(&["2\n00\n"])
        .refuses(&["2\n02\n", "2\n010\n"]);
}

#[test]
fn each_kind_of_promise_is_guessed_on_a_line_that_can_be_deleted() {
    let row = "1 <= N <= 99\n1 <= A_i <= 99";
    let edges = "1 <= N, M <= 99\n1 <= u, v <= N";
    for (sample, limits, guess, broken) in [
        (
            "5\n3 1 5 2 4\n",
            "1 <= N <= 99\n1 <= P_i <= N",
            "p is a permutation",
            "2\n1 1\n",
        ),
        (
            "9\n4 8 3 11 5 7 10 6 9\n",
            row,
            "the values of a are distinct",
            "2\n7 7\n",
        ),
        ("6\n1 4 4 9 20 31\n", row, "a is ascending", "2\n7 6\n"),
        (
            "5\n1 2\n3 1\n3 4\n5 3\n",
            "1 <= N <= 99\n1 <= u, v <= N",
            "the edges u,v form a tree",
            "3\n1 2\n2 1\n",
        ),
        (
            "7 7\n1 2\n3 2\n3 4\n5 4\n5 6\n7 6\n1 7\n",
            edges,
            "the edges u,v connect the graph",
            "4 2\n1 2\n3 4\n",
        ),
        (
            "4 4\n1 2\n3 2\n3 4\n1 3\n",
            edges,
            "the edges u,v are distinct",
            "2 2\n1 2\n2 1\n",
        ),
        (
            "4 5\n1 2\n2 1\n3 4\n1 3\n4 1\n",
            edges,
            "the edges u,v are distinct, as directed edges",
            "2 2\n1 2\n1 2\n",
        ),
        (
            "9 3\n1 3\n2 8\n5 5\n",
            "1 <= N, Q <= 99\n1 <= L, R <= N",
            "l <= r",
            "5 1\n3 2\n",
        ),
        (
            "3 5\nS..#.\n.#...\n#..G.\n",
            "1 <= H, W <= 9",
            "exactly one S",
            "1 3\nSSG\n",
        ),
        (
            "(()(()))()\n",
            "1 <= |S| <= 20",
            "the brackets of s are balanced",
            ")(\n",
        ),
        (
            "4\nNYYY\nYNYY\nYNNY\nYYYN\n",
            "1 <= N <= 9",
            "the diagonal of s is N",
            "1\nY\n",
        ),
    ] {
        draft(&[sample], "", limits)
            .says(&format!("# guess: {guess}"))
            .refuses(&[broken])
            .without_guesses()
            .takes(&[sample, broken]);
    }
}

#[test]
fn what_a_sample_keeps_by_chance_is_no_guess() {
    let limits = "1 <= N <= 99\n1 <= A_i <= 999";
    draft(&["3\n10 500 731\n"], ROW, limits).guesses_nothing();
    draft(
        &["3\n500 10 731\n"],
        ROW,
        &format!("{limits}\nAll A_i are distinct."),
    )
    .refuses(&["2\n5 5\n"]);
}

#[test]
fn a_sample_reads_the_same_however_it_was_saved() {
    let limits = "1 <= N <= 9\n1 <= A_i <= 9";
    let clean = draft(&["3\n4 1 4\n"], ROW, limits).format;
    for sample in ["\u{feff}3\r\n4 1 4\r\n", "3 \n4\t1  4", "\n3\n4 1 4 \n"] {
        let scratch = Scratch::new();
        scratch
            .write("1.in", sample)
            .write("ok.py", ROW)
            .write("limits.txt", limits);
        let ran = scratch.run("draft 1.in --trusted ok.py --limits limits.txt");
        assert_eq!(ran.exits(0).stdout, clean, "{sample:?}");
    }
}

#[test]
fn a_promise_beside_a_bound_is_kept_or_listed() {
    let pair = |limits| draft(&["3 10\n"], "", limits);
    for limits in [
        "1 ≤ N < K ≤ 100, gcd(N,K)=1",
        "1 ≤ N, K ≤ 100이고 N은 삼각수이다.",
        "1 ≤ N, K ≤ 10/0",
    ] {
        pair(limits).says(&format!("not understood, or fit no field: `{limits}`"));
    }
    pair("1 ≤ N, K ≤ 100. N is odd. The sky is blue.")
        .refuses(&["2 10\n"])
        .says("field: `The sky is blue.`");
    for limits in [
        "1 ≤ N ≤ 9\nK is a multiple of 5 between 5 and 50.",
        "1 ≤ N ≤ 9, 5 ≤ K ≤ 50이고 K는 5의 배수이다.",
    ] {
        pair(limits)
            .has_no_notes()
            .takes(&["1 50\n"])
            .refuses(&["1 8\n", "1 55\n"]);
    }
    draft(
        &["3\n4 1 4\n"],
        ROW,
        "1 ≤ N ≤ 9\n1 ≤ A_i ≤ 9\nA_1+A_2+...+A_N ≤ 10",
    )
    .takes(&["2\n5 5\n"])
    .refuses(&["2\n5 6\n"]);
}

#[test]
fn text_from_a_browser_is_joined_and_its_lost_exponents_are_restored() {
    let limits = "The first line contains an integer n\n (1≤n≤2⋅105\n).\nThe second line contains n\n integers a1,a2,…,an\n (0≤ai<230\n).\n";
    let drafted = draft(&["3\n4 1 4\n"], ROW, limits)
        .says("INT(1,2*10^5,n)")
        .says("230 as 2^30");
    assert!(
        !drafted.notes.contains("not understood"),
        "{}",
        drafted.notes
    );
}

#[test]
fn the_limits_of_a_subtask_are_not_the_problems() {
    draft(
        &["3\n4 1 4\n"],
        ROW,
        "1 ≤ N ≤ 9\n1 ≤ A_i ≤ 9\n서브태스크 1 (10점)\nN ≤ 3",
    )
    .takes(&["4\n1 1 1 1\n"]);
}

#[test]
fn a_sample_that_breaks_a_limit_is_pointed_out() {
    draft(&["3\n1 3000 2\n"], ROW, "1 ≤ N ≤ 9\n1 ≤ A_i ≤ 1000")
        .says("a sample has 3000 where the program reads A");
}

#[test]
fn commands_of_one_length_get_their_own_limits() {
    let limits = "1 ≤ N, Q ≤ 9\n1 ≤ p ≤ N\n0 ≤ x ≤ 100\n1 ≤ l ≤ r ≤ N";
    draft(&["5 4\n1 2 70\n2 1 3\n1 5 0\n2 4 4\n"], "", limits)
        .takes(&["2 2\n1 2 100\n2 1 2\n"])
        .refuses(&["2 1\n2 1 3\n", "2 1\n2 2 1\n"]);
}

#[test]
fn rows_of_digits_are_words_unless_the_program_reads_numbers() {
    draft(&["2 3\n101\n011\n"], "", "1 <= N, M <= 9")
        .guesses_nothing()
        .takes(&["2 1\n0\n0\n"]);
    draft(
        &["3\n101\n"],
        "n = int(input())\nprint(int(input()))\n",
        "1 <= N <= 9\n1 <= X <= 500",
    )
    .takes(&["1\n499\n"]);
}
