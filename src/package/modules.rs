//! The problems that are written in Rust: those built in, and those that another crate brings.

use crate::base::model::{
    Body, Comparison, Interactor, Limits, Mode, Package, Problem, Size, Source, Validator,
};
use crate::problems::BUILTINS;

#[derive(Clone, Debug)]
pub struct Modules(Vec<&'static dyn Problem>);

impl Modules {
    /// One of `added` that has a built-in problem's name takes the place of its module.
    pub fn with(added: &[&'static dyn Problem]) -> Self {
        Self([added, BUILTINS].concat())
    }

    pub fn named(&self, name: &str) -> Option<&'static dyn Problem> {
        let mut all = self.0.iter().copied();
        all.find(|problem| problem.name() == name)
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|problem| problem.name()).collect()
    }
}

/// Makes a module the package's reference, validator, generator and, if it has a dialogue, its
/// interactor. It also sets the defaults that such problems have.
pub fn attach(problem: &'static dyn Problem, package: &mut Package) {
    let source = Source::new("builtin", Body::Module(problem));
    let tools = &mut package.tools;
    tools.reference = Some(source.clone());
    tools.generator = Some(source);
    tools.validators = vec![Validator::Module(problem)];
    tools.interactor = problem.dialogue().map(|_| Interactor::Dialogue(problem));
    tools.input_expert = Some(problem);
    package.terms.comparison = Comparison::new(Mode::Exact);
    package.terms.limits = Limits {
        time: std::time::Duration::from_secs(1),
        memory: Size::mib(256),
        output: None,
    };
}
