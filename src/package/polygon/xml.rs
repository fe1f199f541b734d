//! Finding one's way in `problem.xml`. Every fault in it is reported with its line.

use roxmltree::{Document, Node};

use crate::base::{Result, Text, clip, say};

pub fn parse(text: &str) -> Result<Document<'_>> {
    Document::parse(text).map_err(|error| {
        let line = match error {
            roxmltree::Error::UnexpectedEndOfStream | roxmltree::Error::UnclosedRootNode => {
                text.lines().count()
            }
            _ => error.pos().row as usize,
        };
        say::at_line(line, say::bad_xml(Text::complaint(error)))
    })
}

/// The elements that a path such as `assets/checker` leads to.
pub fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        let children = nodes.iter().flat_map(Node::children);
        children.filter(|child| child.has_tag_name(tag)).collect()
    })
}

pub fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).into_iter().next()
}

/// An attribute that is there and not empty.
pub fn stated<'a>(node: Node<'a, 'a>, attribute: &str) -> Option<&'a str> {
    node.attribute(attribute).filter(|value| !value.is_empty())
}

pub fn fault(node: Node, what: Text) -> Text {
    say::at_line(node.document().text_pos_at(node.range().start).row, what)
}

pub fn number(node: Node, text: &str) -> Result<f64> {
    match text.trim().parse::<f64>() {
        Ok(value) if (0.0..1e18).contains(&value) => Ok(value),
        _ => Err(fault(node, say::not_a_quantity(clip(text, 40)))),
    }
}

/// The number in the child `tag` of an element, once `check` has taken it.
pub fn figure<T>(parent: Node, tag: &str, check: impl Fn(f64) -> Result<T>) -> Result<Option<T>> {
    let read = |node: Node| {
        check(number(node, node.text().unwrap_or_default())?).map_err(|what| fault(node, what))
    };
    first(parent, tag).map(read).transpose()
}

/// The elements that say how to judge, each with the attributes and children that it may have.
const KNOWN: [(&str, &str); 6] = [
    (
        "judging",
        "cpu-name cpu-speed input-file output-file inputFile outputFile run-count \
         treat-points-from-checker-as-percent testset",
    ),
    (
        "judging/testset",
        "name time-limit memory-limit test-count input-path-pattern output-path-pattern \
         answer-path-pattern tests groups",
    ),
    (
        "judging/testset/tests/test",
        "method cmd from-file sample description group points",
    ),
    (
        "judging/testset/groups/group",
        "name points points-policy feedback-policy dependencies",
    ),
    (
        "assets",
        "checker interactor validator validators solutions",
    ),
    (
        "assets/solutions/solution",
        "tag note source binary extra-tags",
    ),
];

/// The attributes and children of those elements that juiz does not know.
pub fn unknown_keys(problem: Node) -> Vec<String> {
    let mut unknown = Vec::new();
    for (path, known) in KNOWN {
        for node in all(problem, path) {
            let children = node.children().filter(Node::is_element);
            let names = children
                .map(|child| child.tag_name().name())
                .chain(node.attributes().map(|attribute| attribute.name()));
            let others = names.filter(|name| !known.split(' ').any(|known| known == *name));
            unknown.extend(others.map(|name| format!("{path}/{name}")));
        }
    }
    unknown
}
