//! A C function whose heading is not the one that the driver declares.

use regex_lite::Captures;

use crate::base::{LazyRegex, Text, clip, say};
use crate::build::SourceInfo;
use crate::source::lexer::words;

/// A note for a C function with other types than the driver declares, which links all the same.
pub fn other_signature(info: &SourceInfo) -> Option<Text> {
    let driver = info.driver.as_ref()?;
    if info.language.as_ref()?.sources.companions.is_empty() {
        return None;
    }
    let code = info.code_only();
    let defined = signatures(&code, "{");
    signatures(&driver.text, ";").iter().find_map(|declared| {
        let own = defined.iter().find(|own| own.name == declared.name)?;
        (own.types != declared.types).then(|| {
            say::other_signature(
                clip(declared.text, 200),
                &driver.solution_file,
                clip(own.text, 200),
            )
        })
    })
}

struct Signature<'a> {
    text: &'a str,
    name: &'a str,
    /// For the result and then each parameter, its basic types and how many pointers deep it is.
    types: Vec<(Vec<&'a str>, usize)>,
}

/// The functions whose heading starts a line of `source`, and is followed by `ending`.
fn signatures<'a>(source: &'a str, ending: &str) -> Vec<Signature<'a>> {
    static HEADING: LazyRegex =
        LazyRegex::new(r"(?m)^((\w[\w \t*]*[ \t*])(\w+)[ \t]*\(([^()]*)\))\s*([;{])");
    let basic_type = |declaration: &'a str| {
        let is_basic = |word: &&str| ["char", "short", "long", "float", "double"].contains(word);
        (
            words(declaration).filter(is_basic).collect(),
            declaration.matches(['*', '[']).count(),
        )
    };
    let signature = |heading: Captures<'a>| {
        let (_, [text, result, name, parameters, end]) = heading.extract();
        let is_nothing = |declaration: &&str| ["", "void"].contains(&declaration.trim());
        let mut types: Vec<_> = parameters
            .split(',')
            .filter(|part| !is_nothing(part))
            .map(basic_type)
            .collect();
        types.insert(
            0,
            if is_nothing(&result) {
                (vec!["void"], 0)
            } else {
                basic_type(result)
            },
        );
        (end == ending).then_some(Signature { text, name, types })
    };
    HEADING
        .captures_iter(source)
        .filter_map(signature)
        .collect()
}
