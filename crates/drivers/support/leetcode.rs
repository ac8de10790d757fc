//! What LeetCode declares for a solution, unless that does so itself, and how its nodes are written.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::{Argument, Reader, Show};

pub mod given {
    use super::*;

    pub struct Solution;

    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct ListNode {
        pub val: i32,
        pub next: Option<Box<ListNode>>,
    }

    impl ListNode {
        pub fn new(val: i32) -> Self {
            ListNode { val, next: None }
        }
    }

    #[derive(Debug, PartialEq, Eq)]
    pub struct TreeNode {
        pub val: i32,
        pub left: Option<Rc<RefCell<TreeNode>>>,
        pub right: Option<Rc<RefCell<TreeNode>>>,
    }

    impl TreeNode {
        pub fn new(val: i32) -> Self {
            TreeNode {
                val,
                left: None,
                right: None,
            }
        }
    }
}

/// More nodes than this form a cycle.
const MOST_NODES: usize = 1_000_000;

impl Argument for crate::ListNode {
    fn read(reader: &mut Reader) -> Self {
        let values = Vec::read(reader).into_iter().rev();
        *values
            .fold(None, |next, val| Some(Box::new(Self { val, next })))
            .unwrap()
    }

    fn is_absent(reader: &mut Reader) -> bool {
        reader.take("[]")
    }
}

impl Show for crate::ListNode {
    fn show(&self, out: &mut String) {
        let nodes = std::iter::successors(Some(self), |node| node.next.as_deref());
        nodes.map(|node| node.val).collect::<Vec<_>>().show(out);
    }
}

impl Argument for crate::TreeNode {
    fn read(reader: &mut Reader) -> Self {
        let node = |val| {
            Rc::new(RefCell::new(Self {
                val,
                left: None,
                right: None,
            }))
        };
        let values: Vec<Option<i32>> = Argument::read(reader);
        let nodes: Vec<_> = values.into_iter().map(|value| value.map(node)).collect();
        let mut children = nodes.iter().skip(1).cloned();
        for parent in nodes.iter().flatten() {
            parent.borrow_mut().left = children.next().flatten();
            parent.borrow_mut().right = children.next().flatten();
        }
        let mut root = nodes[0].as_ref().unwrap().borrow_mut();
        Self {
            val: root.val,
            left: root.left.take(),
            right: root.right.take(),
        }
    }

    fn is_absent(reader: &mut Reader) -> bool {
        reader.take("[]")
    }
}

impl Show for crate::TreeNode {
    fn show(&self, out: &mut String) {
        let mut levels = vec![Some(self.val)];
        let mut waiting = VecDeque::from([self.left.clone(), self.right.clone()]);
        while let Some(node) = waiting.pop_front() {
            assert!(
                levels.len() < MOST_NODES,
                "the nodes that were returned form a cycle"
            );
            let node = node.as_ref().map(|node| node.borrow());
            levels.push(node.as_ref().map(|node| node.val));
            waiting.extend(
                node.iter()
                    .flat_map(|node| vec![node.left.clone(), node.right.clone()]),
            );
        }
        while levels.last() == Some(&None) {
            levels.pop();
        }
        levels.show(out);
    }
}
