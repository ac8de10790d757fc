//! Java's driver works by reflection, so it only needs telling what to call.

use banrye_oracle::Driver;
use itertools::Itertools;

use crate::Binding;

const DRIVER: &str = include_str!("../support/BanryeDriver.java");
const IMPORTS: &str = "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.function.*; import java.util.regex.*; import java.util.stream.*; import java.math.*; import java.text.*; ";
/// What LeetCode declares.
const GIVEN: [(&str, &str); 3] = [
    (
        "ListNode",
        "class ListNode { int val; ListNode next; ListNode() {} ListNode(int val) { this.val = val; }
            ListNode(int val, ListNode next) { this.val = val; this.next = next; } }",
    ),
    (
        "TreeNode",
        "class TreeNode { int val; TreeNode left, right; TreeNode() {} TreeNode(int val) { this.val = val; }
            TreeNode(int val, TreeNode left, TreeNode right) { this.val = val; this.left = left; this.right = right; } }",
    ),
    (
        "Pair",
        "class Pair<K, V> extends java.util.AbstractMap.SimpleImmutableEntry<K, V> { Pair(K key, V value) { super(key, value); } }",
    ),
];

pub fn driver(binding: &Binding) -> Driver {
    let (signature, first, watched) = (binding.signature, &binding.callees[0], binding.watched());
    let quoted = |names: Vec<&str>| names.iter().map(|name| format!("\"{name}\"")).join(", ");
    let places = binding
        .callees
        .iter()
        .map(|callee| format!("{{{}}}", callee.places.iter().format(", ")));
    let mut settings = format!(
        "class BanryeSettings {{
            static final String CLASS = \"{}\";
            static final java.util.List<String> NAMES = java.util.List.of({});
            static final String[] METHODS = {{{}}}, WATCHED_NAMES = {{{}}};
            static final int[][] PLACES = {{{}}};
            static final int[] WATCHED = {{{}}};
            static final int LINES = {}, INSTEAD = {};
            static final boolean IS_CLASS = {}, CATCHES = {};
        }}\n",
        first.declaration.path.join("$"),
        quoted(
            signature
                .functions
                .iter()
                .map(|function| &*function.name)
                .collect()
        ),
        quoted(
            binding
                .callees
                .iter()
                .map(|callee| &*callee.declaration.name)
                .collect()
        ),
        quoted(watched.iter().map(|(_, name)| *name).collect()),
        places.format(", "),
        watched
            .iter()
            .filter_map(|(place, _)| first.own(*place))
            .format(", "),
        binding.lines(),
        signature
            .judging
            .instead
            .and_then(|place| first.own(place))
            .map_or(-1, |nth| nth as i64),
        signature.is_class,
        signature.judging.is_port,
    );
    let is_wanting = |name: &str| {
        binding.is_for_leetcode() && binding.module.declarations.struct_named(name).is_none()
    };
    settings.extend(
        GIVEN
            .iter()
            .filter(|(name, _)| is_wanting(name))
            .map(|(_, code)| format!("{code}\n")),
    );
    Driver {
        before: if binding.is_for_leetcode() {
            IMPORTS.into()
        } else {
            String::new()
        },
        files: vec![
            ("BanryeDriver.java", DRIVER.into()),
            ("BanryeSettings.java", settings),
        ],
        ..Driver::default()
    }
}
