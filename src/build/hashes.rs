//! Whether Python's hash seed may bear on what a program prints. One that plainly has no set gets
//! the same seed on every case, and so needs one warm interpreter instead of one for each seed.

use std::path::Path;

use super::stage::Staged;
use crate::source::file::is_binary_executable;
use crate::source::lexer::{self, Syntax, Token};

/// Each of these makes a set, shows a hash or runs code that is not in sight. So may a brace.
const WORDS: &str = "set frozenset hash __hash__ keys items eval exec __import__";
/// Any other module may return a set.
const PLAIN_MODULES: [Token; 2] = [Token::Word("sys"), Token::Word("math")];

pub fn may_matter(staged: &Staged) -> bool {
    let info = &staged.info;
    // A script of no known language may start Python, and a lone binary is taken not to.
    let start = staged
        .files
        .get(Path::new(&staged.main))
        .map(|it| it.slice(0, 4));
    if staged.files.len() == 1 && matches!(start, Some(Ok(bytes)) if is_binary_executable(&bytes)) {
        return false;
    }
    let is_alone = info.names.len() <= 1 && info.driver.is_none();
    let language = info
        .language
        .as_ref()
        .filter(|it| it.is_a("python") && is_alone);
    language.is_none_or(|language| in_code(&info.text, language.syntax()))
}

fn in_code(text: &str, syntax: &Syntax) -> bool {
    let tokens = lexer::tokens(text, syntax);
    let is_plain = |at: usize| tokens.get(at).is_some_and(|it| PLAIN_MODULES.contains(it));
    tokens.iter().enumerate().any(|(at, token)| match token {
        Token::Word("import") if at > 0 && is_plain(at - 1) => false,
        Token::Word("import") => {
            !is_plain(at + 1) || !matches!(tokens.get(at + 2), Some(Token::Statement(_)))
        }
        Token::Word(word) => WORDS.split(' ').any(|one| one == *word),
        _ => *token == Token::Symbol('{'),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::language::Languages;

    #[test]
    fn only_a_program_with_no_way_to_a_set_is_spared_the_seeds() {
        let languages = Languages::with("").unwrap();
        let syntax = languages.named("python").unwrap().syntax();
        for (text, may_have_a_set) in [
            ("print(sum(map(int, input().split())))", false),
            (
                "import sys\nfrom math import pi, e\nprint(f'{pi} set')  # {",
                false,
            ),
            ("print(*set(input()))", true),
            ("print(*{c for c in input()})", true),
            ("print(f'{set(input())}')", true),
            ("print(*(a.keys() - b))", true),
            ("print(hash(input()))", true),
            ("import sys as s, graphlib", true),
            ("from shapes import all_names", true),
        ] {
            assert_eq!(in_code(text, syntax), may_have_a_set, "{text}");
        }
    }
}
