//! The digest of a whole job, which shards that belong together share. It leaves out this machine's
//! toolchains and paths, so that shards from several machines agree.

use super::context::Context;
use super::problem::PreparedProblem;
use super::solution;
use super::submission::Submission;
use super::toolbox::Toolbox;
use crate::base::digest::Digest;
use crate::base::model::{Kind, Package};
use crate::build::Purpose;

pub fn work_digest(
    context: &Context,
    kind: Kind,
    problems: &[PreparedProblem],
    submissions: &[Submission],
) -> Digest {
    let options = &context.options;
    let problems = Vec::from_iter(problems.iter().map(|one| problem_digest(context, one)));
    let submissions = Vec::from_iter(submissions.iter().map(|one| {
        let recipe = solution::recipe(context, &one.problem.package, &one.source, one.flavour);
        let source = context.builder.source_digest(&one.source, recipe);
        // A label is a path, which may differ from one machine to the next.
        let student = (one.author != one.source.label).then_some(&one.author);
        (
            source,
            student,
            one.flavour,
            one.example.map(|example| &example.rules),
        )
    }));
    let patterns = options.filter.as_ref().map(|filter| &filter.patterns);
    // These overrule the limits of a package's variants too, which are not known yet.
    let limits = (options.time, options.memory, options.output);
    Digest::of(
        "work",
        (
            kind,
            patterns,
            limits,
            options.policy.unconfined,
            problems,
            submissions,
        ),
    )
}

pub fn problem_digest(context: &Context, problem: &PreparedProblem) -> Digest {
    // Every field is named, so that a new one cannot be forgotten. Those left out give no verdict.
    let Package {
        name,
        terms,
        tools,
        extras,
        cases,
        description: _,
        location: _,
        examples: _,
        validator_tests: _,
        plan: _,
        incomplete: _,
        lacks_interactor: _,
        unused: _,
        warnings: _,
    } = &problem.package;
    let variants = terms.variants.iter();
    let checkers = tools
        .checkers
        .iter()
        .chain(variants.clone().flat_map(|it| &it.checker));
    let scripts = variants
        .flat_map(|it| &it.limits_script)
        .map(|it| &it.source);
    let sources = checkers
        .chain(tools.interactor_program())
        .map(|tool| &tool.source)
        .chain(scripts);
    let recipe = Toolbox::new(context, &problem.package).recipe(Purpose::Tool);
    let sources =
        Vec::from_iter(sources.map(|source| context.builder.source_digest(source, recipe)));

    Digest::of(
        "problem",
        (
            name,
            terms,
            tools,
            extras,
            sources,
            problem.digests.of_all(cases, &context.sandbox.scheduler),
        ),
    )
}
