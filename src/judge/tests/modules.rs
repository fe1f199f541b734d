use std::io::{BufRead, Write};

use super::{judge_one, verdicts};
use crate::base::model::{Body, Case, Content, InputError, Package, Problem, SolveError, Source};

struct Fragile;

impl Problem for Fragile {
    fn name(&self) -> &'static str {
        "fragile"
    }

    fn solve(&self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), SolveError> {
        assert!(input.fill_buf()? != b"boom", "it broke");
        Ok(output.write_all(b"ok\n")?)
    }

    fn validate(&self, _: &[u8]) -> Result<(), InputError> {
        Ok(())
    }
}

#[test]
fn a_panic_in_a_module_fails_that_case_alone() {
    let mut package = Package::new("fragile", "nowhere".as_ref());
    for input in ["boom", "fine"] {
        let answer = Some(Content::Embedded(b"ok\n"));
        package.cases.push(Case::new(
            input.into(),
            Content::Embedded(input.as_bytes()),
            answer,
        ));
    }
    let run = judge_one(package, Source::new("module", Body::Module(&Fragile)));
    assert_eq!(verdicts(&run.cases), "RE AC");
    assert!(
        run.cases[0]
            .message
            .0
            .as_ref()
            .unwrap()
            .to_string()
            .contains("it broke")
    );
}
