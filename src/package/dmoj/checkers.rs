//! DMOJ's standard checkers, as `init.yml` names them and sets their arguments.

use super::floats::{ErrorMode, Floats};
use crate::base::digest::hash_floats;
use crate::base::{Result, clip, say};
use crate::package::yaml::Node;
use educe::Educe;

#[derive(Debug, Educe)]
#[educe(Hash)]
pub enum Checker {
    Standard,
    Identical,
    Easy,
    Floats(Floats),
    SortedLines,
    SortedWords,
    Rstripped {
        skips_empty_lines: bool,
    },
    LineCount,
    LineMatches {
        #[educe(Hash(method(hash_floats)))]
        points: Vec<f64>,
        needs_every_line: bool,
    },
}

impl Checker {
    pub fn named(name: &Node, arguments: &Node) -> Result<Self> {
        let flag = |key| arguments.read(key, Node::boolean);
        let floats = |mode| {
            let precision = arguments.read("precision", Node::number)?;
            let precision = precision.unwrap_or(6.0).trunc();
            Ok(Self::Floats(Floats { precision, mode }))
        };
        match name.text()? {
            "standard" => Ok(Self::Standard),
            "identical" => Ok(Self::Identical),
            "easy" => Ok(Self::Easy),
            "floats" => floats(
                arguments
                    .read("error_mode", error_mode)?
                    .unwrap_or(ErrorMode::Either),
            ),
            "floatsabs" => floats(ErrorMode::Absolute),
            "floatsrel" => floats(ErrorMode::Relative),
            "sorted" => Ok(arguments
                .read("split_on", sorted)?
                .unwrap_or(Self::SortedLines)),
            "unordered" => Ok(Self::SortedWords),
            "rstripped" => Ok(Self::Rstripped {
                skips_empty_lines: flag("filter_new_line")?.unwrap_or(false),
            }),
            "linecount" => Ok(Self::LineCount),
            "linematches" => Ok(Self::LineMatches {
                points: arguments
                    .read("point_distribution", distribution)?
                    .unwrap_or(vec![1.0]),
                needs_every_line: flag("filler_lines_required")?.unwrap_or(true),
            }),
            file if file.contains('.') => Err(say::unsupported_feature(say::a_python_checker(
                clip(file, 80),
            ))),
            _ => Err(name.unknown_value()),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Identical => "identical",
            Self::Easy => "easy",
            Self::Floats(floats) => match floats.mode {
                ErrorMode::Absolute => "floatsabs",
                ErrorMode::Relative => "floatsrel",
                ErrorMode::Either => "floats",
            },
            Self::SortedLines | Self::SortedWords => "sorted",
            Self::Rstripped { .. } => "rstripped",
            Self::LineCount => "linecount",
            Self::LineMatches { .. } => "linematches",
        }
    }
}

fn error_mode(node: &Node) -> Result<ErrorMode> {
    match node.text()? {
        "absolute" => Ok(ErrorMode::Absolute),
        "relative" => Ok(ErrorMode::Relative),
        "default" => Ok(ErrorMode::Either),
        _ => Err(node.unknown_value()),
    }
}

fn sorted(split_on: &Node) -> Result<Checker> {
    match split_on.text()? {
        "lines" => Ok(Checker::SortedLines),
        "whitespace" => Ok(Checker::SortedWords),
        _ => Err(split_on.unknown_value()),
    }
}

fn distribution(node: &Node) -> Result<Vec<f64>> {
    let points = node
        .list()?
        .iter()
        .map(Node::quantity)
        .collect::<Result<Vec<_>>>()?;
    if points.iter().sum::<f64>() == 0.0 {
        return Err(node.must_be(say::kind_some_points()));
    }
    Ok(points)
}
