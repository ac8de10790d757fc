//! Two subtasks, in each way that a page may give them.

use banrye_statement::Statement;

const FORMS: [&str; 8] = [
    "## Subtasks\n\n| Subtask | Points | Constraints |\n|---|---|---|\n| 1 | 30 | $N \\le 10$ |\n| 2 | 70 | No additional constraints. |",
    "## Points\n\nGroup & Point value & Constraints\n\n$1$ & $30$ & $N \\le 10$\n\n$2$ & $70$ & No further constraints.",
    "## Scoring\n\nSubtask 1 (30 points): $N \\le 10$\n\nSubtask 2 (70 points): no additional constraints",
    "## Subtasks\n\n1. (30 points) $N \\le 10$\n2. (70 points) No additional constraints.",
    "## 서브태스크 1 (30점)\n\n- $N \\le 10$\n\n## 서브태스크 2 (70점)\n\n- 추가 제한이 없다.",
    "## 서브태스크\n\n| 번호 | 배점 | 제한 |\n|---|---|---|\n| 1 | 30 | $N \\le 10$ |\n| 2 | 70 | 추가 제약 조건 없음. |",
    "## 小課題\n\n1. (30 点) $N \\le 10$\n2. (70 点) 追加の制約はない．",
    "## Partial Score\n\n- 30 points will be awarded for passing the input satisfying $N \\le 10$\n- Another 70 points will be awarded for passing the test set without additional constraints.",
];

#[test]
fn every_form_gives_the_points_and_the_limits() {
    for form in FORMS {
        let page = format!(
            "## Input\n\nOne line has an integer $N$.\n\n## Output\n\nPrint it.\n\n## Constraints\n\n- $1 \\le N \\le 1000$\n\n\
             {form}\n\n## Sample Input 1\n\n```\n7\n```\n\n## Sample Output 1\n\n```\n7\n```\n"
        );
        let subtasks = Statement::read(&page).unwrap().subtasks;
        let read = Vec::from_iter(
            subtasks
                .iter()
                .map(|own| (own.points, own.limits.join("; "))),
        );
        assert_eq!(
            read,
            [
                (Some(30.0), "$N \\le 10$".into()),
                (Some(70.0), String::new())
            ],
            "{form}"
        );
    }
}
