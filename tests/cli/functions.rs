//! `check` on a function or a class, as LeetCode and Programmers ask for them.

use crate::support::{Scratch, edited, project};

fn page(story: &str, input: &str, output: &str, limits: &str) -> String {
    format!(
        "{story}\n\nExample 1:\n\nInput: {input}\nOutput: {output}\n\nConstraints:\n\n{limits}\n"
    )
}

const LIST: &str = "1 <= nums.length <= 50\n0 <= nums[i] <= 9";

fn solution(method: &str) -> String {
    format!("class Solution:\n    def {method}\n")
}

#[test]
fn the_example_gives_its_counterexample_and_repair_and_replays() {
    let (scratch, [statement, wrong, right]) = (
        Scratch::new(),
        ["statement.md", "wrong.py", "right.py"]
            .map(|name| project(&format!("examples/function/{name}"))),
    );
    let report = scratch
        .run(&format!(
            "check {statement} {wrong} --trusted {right} --seed 1 --hint-time 60 --json"
        ))
        .exits(1)
        .json();
    assert_eq!(report["failure"]["input"], "[0]\n0\n");
    assert_eq!(report["repair"]["line"], 3);
    scratch
        .run("replay counterexamples")
        .exits(1)
        .prints("expected  1");
    scratch
        .run(&format!("replay counterexamples --program {right}"))
        .exits(0);
}

#[test]
fn a_solution_has_leetcodes_imports_and_its_own_prints_and_tests_do_not_count() {
    let scratch = Scratch::new();
    let noisy = "class Solution:\n    def helper(self, nums):\n        return Counter(nums)\n    def twice(self, nums: List[int]) -> List[int]:\n        print('debug', end='')\n        \
        return [x for x, count in self.helper(nums).items() if count > 1]\nif __name__ == '__main__':\n    input()\n";
    scratch
        .write(
            "p.txt",
            page(
                "Return the values that occur twice or more, in any order.",
                "nums = [2,1,2,1]",
                "[1,2]",
                LIST,
            ),
        )
        .write(
            "ok.py",
            solution("twice(self, nums): return sorted({x for x in nums if nums.count(x) > 1})"),
        )
        .write("my.py", noisy)
        .write(
            "crash.py",
            edited(noisy, "if count > 1", "if 2 // (count - 3) and count > 1"),
        );
    scratch
        .run("check p.txt my.py --trusted ok.py --cases 300")
        .exits(0);
    let failure = scratch
        .run("check p.txt crash.py --seed 1 --json")
        .exits(1)
        .json()["failure"]
        .take();
    assert_eq!(
        [&failure["input"], &failure["cause"]],
        ["[0,0,0]\n", "ZeroDivisionError"]
    );
    assert!(
        failure["detail"]
            .as_str()
            .unwrap()
            .starts_with("File \"crash.py\", line 6")
    );
}

#[test]
fn a_result_may_be_left_in_an_argument() {
    let scratch = Scratch::new();
    scratch
        .write("sort.txt", page("Sort nums in-place.", "nums = [2,1]", "[1,2]", LIST))
        .write("sort.py", solution("order(self, nums: List[int]) -> None: nums.sort()"))
        .write("turn.py", solution("order(self, nums: List[int]) -> None: nums.reverse()"))
        .write("drop.txt", page("Remove the zeros.", "nums = [1,0]", "1, nums = [1,_]", LIST))
        .write("drop.py", solution("drop(self, nums): nums.sort(key=lambda x: x == 0); return len(nums) - nums.count(0)"))
        .write("count.py", solution("drop(self, nums): return len(nums) - nums.count(0)"));
    for (arguments, words) in [
        ("sort.txt turn.py --trusted sort.py", "got       [1,0]"),
        (
            "drop.txt count.py --trusted drop.py",
            "what is left in `nums`",
        ),
    ] {
        scratch
            .run(&format!("check {arguments} --seed 1"))
            .exits(1)
            .prints("[0,1]\n")
            .prints(words);
    }
}

#[test]
fn nobody_is_blamed_on_a_promise_that_was_not_understood() {
    let scratch = Scratch::new();
    scratch
        .write(
            "p.txt",
            page(
                "Return the majority.",
                "nums = [1,1,2]",
                "1",
                &format!("{LIST}\nOne value fills more than half of it."),
            ),
        )
        .write(
            "ok.py",
            solution("most(self, nums): return sorted(nums)[len(nums) // 2]"),
        )
        .write(
            "my.py",
            solution("most(self, nums): return max(nums, key=nums.count)"),
        )
        .write("node.py", solution("most(self, nums: 'Node'): return 1"));
    scratch
        .run("check p.txt my.py --trusted ok.py --seed 1")
        .exits(3)
        .prints("unsure    One value fills");
    scratch
        .run("check p.txt node.py")
        .exits(2)
        .complains("cannot make a value of type Node");
}

const COUNTER: &str = "Implement the Tally class:\nTally(int[] start)\nvoid add(int x)\nint highest(TreeNode root)\n\nExample 1:\n\nInput\n\
    [\"Tally\",\"add\",\"highest\"]\n[[[1]],[5],[[2,null,3]]]\nOutput\n[null,null,7]\n\nConstraints:\n\n1 <= start.length <= 5\n\
    0 <= start[i], x <= 9\nThe number of nodes in the tree is in the range [1, 5].\n0 <= Node.val <= 9\nAt most 20 calls will be made to add and highest.\n";
const TALLY: &str = "class Tally:\n    def __init__(self, start: List[int]): self.most = max(start)\n    def add(self, x: int) -> None: self.most = max(self.most, x)\n    \
    def highest(self, root: Optional[TreeNode]) -> int: return self.most + root.val\n";

/// Each forgets the highest when a lower value is added.
fn a_class_is_driven_by_its_calls(file: &str, code: &str) {
    let scratch = Scratch::new();
    scratch
        .write("p.txt", COUNTER)
        .write("ok.py", TALLY)
        .write(file, code);
    let ran = scratch.run(&format!(
        "check p.txt {file} --trusted ok.py --seed 1 --no-sanitize"
    ));
    ran.exits(1)
        .prints("[\"Tally\",\"add\",\"highest\"]\n[[[1]],[0],[[0]]]\n")
        .prints("call 2, of highest");
}

#[test]
fn a_python_class() {
    a_class_is_driven_by_its_calls("my.py", &edited(TALLY, "max(self.most, x)", "x"));
}

#[test]
#[ignore = "needs rustc, g++ and a JDK"]
fn a_class_in_each_compiled_language() {
    a_class_is_driven_by_its_calls(
        "my.rs",
        "use std::{cell::RefCell, rc::Rc};\nstruct Tally { most: i32 }\nimpl Tally {\n fn new(start: Vec<i32>) -> Self { Tally { most: start.into_iter().max().unwrap() } }\n \
        fn add(&mut self, x: i32) { self.most = x }\n fn highest(&self, root: Option<Rc<RefCell<TreeNode>>>) -> i32 { self.most + root.unwrap().borrow().val }\n}\n",
    );
    a_class_is_driven_by_its_calls(
        "my.cpp",
        "class Tally {\n int most;\npublic:\n Tally(vector<int>& start) : most(*max_element(start.begin(), start.end())) {}\n void add(int x) { most = x; }\n \
        int highest(TreeNode* root) { return most + root->val; }\n};\nint main() { return 1; }\n",
    );
    a_class_is_driven_by_its_calls(
        "my.java",
        "class Tally {\n int most;\n public Tally(int[] start) { most = Arrays.stream(start).max().getAsInt(); }\n public void add(int x) { most = x; }\n \
        public int highest(TreeNode root) { return most + root.val; }\n}\n",
    );
}
