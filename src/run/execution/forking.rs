//! Which executions may be forked from a warm Python interpreter.

use std::ffi::OsString;
use std::sync::LazyLock;

use super::description::{Execution, Stdin, Stdout};
use crate::base::model::Confinement;
use crate::run::os::{self, Allowance, Forking};
use crate::run::sandbox::Sandbox;

/// The word of a command that holds this comment is the last of those that start an interpreter.
const MARK: &[u8] = b"# juiz: warm interpreter\n";

/// With `fresh` in this variable no case is forked, and with `warm` even those of a short run are.
static START: LazyLock<String> =
    LazyLock::new(|| std::env::var("JUIZ_PYTHON_START").unwrap_or_default());

/// Returns `None` for an execution that is to start afresh.
pub fn of(execution: &Execution, sandbox: &Sandbox) -> Option<Forking> {
    let program = &execution.program;
    let has_mark = |word: &OsString| memchr::memmem::find(word.as_encoded_bytes(), MARK).is_some();
    let interpreter_words = program.command.iter().position(has_mark)? + 1;
    let has_usual_stdin = match &execution.stdin {
        // An input that is read in place lies outside what the interpreter may read.
        Stdin::File(input) => input.path.is_none(),
        Stdin::Pipe => true,
        Stdin::Terminal | Stdin::Inherited(_) => false,
    };
    let can_fork = has_usual_stdin
        && execution.stdout == Stdout::Pipe
        && program.access.as_ref()?.allowance == Allowance::Nothing
        && !program.environment.iter().any(changes_start_up)
        && program.environment.iter().any(names_user_base)
        // Only this keeps a case from signalling the interpreter, and from leaving the process group
        // by which the two are told apart.
        && os::confinement() == Confinement::Full;
    let is_wanted = || *START != "fresh" && (*START == "warm" || sandbox.workload.is_long());
    (can_fork && is_wanted()).then_some(Forking { interpreter_words })
}

/// Such variables may name the working folder, or bind the start-up to its stderr, as `--debug`
/// does. PyPy's row has some too.
fn changes_start_up(pair: &OsString) -> bool {
    pair.as_encoded_bytes().starts_with(b"PY") && !names_user_base(pair)
}

/// Without this variable, Python looks for start-up hooks under `HOME`, among the job's files.
fn names_user_base(pair: &OsString) -> bool {
    pair.as_encoded_bytes().starts_with(b"PYTHONUSERBASE=")
}
