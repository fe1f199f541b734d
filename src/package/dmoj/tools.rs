//! The checker, interactor and validator that `init.yml` names.

use std::path::Path;
use std::time::Duration;

use super::data::DataFiles;
use crate::base::model::{Body, Limits, Protocol, Size, Source, Tool, ToolLimits};
use crate::base::{Result, decode, files, say};
use crate::package::protocols::{DMOJ, DMOJ_COCI, DMOJ_PEG, DMOJ_TESTLIB};
use crate::package::yaml::Node;

const LONGEST_ARGUMENTS: usize = 4096;

/// Compiler flags that start with these change nothing that a program decides.
const HARMLESS_FLAGS: [&str; 7] = ["-O", "-W", "-w", "-g", "-std=", "-lm", "-pthread"];

/// A program, and the arguments that it is given for every case.
pub struct ToolCall {
    pub tool: Tool,
    pub arguments: Vec<String>,
}

/// The `type` among a tool's settings, which DMOJ calls its contrib module.
#[derive(Clone, Copy, PartialEq)]
enum Contrib {
    Default,
    Testlib,
    Coci,
    Peg,
}

impl Contrib {
    fn of(settings: &Node) -> Result<Self> {
        match settings.read("type", Node::text)? {
            None | Some("default") => Ok(Self::Default),
            Some("testlib") => Ok(Self::Testlib),
            Some("coci") => Ok(Self::Coci),
            Some("peg") => Ok(Self::Peg),
            Some(_) => Err(settings.required("type")?.unknown_value()),
        }
    }
}

pub fn checker(settings: &Node, data: &mut DataFiles) -> Result<ToolCall> {
    let mut contrib = Contrib::of(settings)?;
    let usual = match contrib {
        Contrib::Peg => "{answer_file} {output_file} {input_file}",
        _ => "{input_file} {output_file} {answer_file}",
    };
    let arguments = file_arguments(settings, usual, Protocol::OUTPUT)?;
    // DMOJ looks for a PEG checker's ratio in the feedback that it shows.
    if contrib == Contrib::Peg && settings.read("feedback", Node::boolean)? == Some(false) {
        contrib = Contrib::Default;
    }
    let tool = tool(settings, ["files", "lang"], contrib, data)?;
    Ok(ToolCall { tool, arguments })
}

pub fn interactor(settings: &Node, data: &mut DataFiles) -> Result<ToolCall> {
    let contrib = Contrib::of(settings)?;
    let usual = match contrib {
        Contrib::Default | Contrib::Coci => "{input_file} {answer_file}",
        Contrib::Testlib => "{input_file} {output_file} {answer_file}",
        Contrib::Peg => return Err(settings.required("type")?.unsupported()),
    };
    let arguments = file_arguments(settings, usual, "/dev/null")?;
    let tool = tool(settings, ["files", "lang"], contrib, data)?;
    Ok(ToolCall { tool, arguments })
}

pub fn validator(settings: &Node, data: &mut DataFiles) -> Result<Tool> {
    let contrib = Contrib::of(settings)?;
    tool(settings, ["source", "language"], contrib, data)
}

/// The validator's arguments for the case at `position`, counted from 0.
pub fn validator_arguments(settings: &Node, batch: usize, position: usize) -> Result<Vec<String>> {
    let usual = match Contrib::of(settings)? {
        Contrib::Default => Some("{batch_no} {case_no}"),
        Contrib::Testlib => Some("--group st{batch_no}"),
        Contrib::Coci | Contrib::Peg => None,
    };
    let values = [
        ("{batch_no}", &*batch.to_string()),
        ("{case_no}", &*position.to_string()),
    ];
    arguments(settings, usual, &values)
}

/// Raises the limits of the package's tools to those that one program states.
pub fn raise_limits(settings: &Node, limits: &mut ToolLimits) -> Result<()> {
    /// DMOJ allows a checker this long unless it says otherwise.
    const USUAL_TIME: Duration = Duration::from_secs(20);

    let time = |node: &Node| Limits::time(node.quantity()? + 0.001);
    let memory = |node: &Node| Ok(Size::kib(node.quantity()? as u64));
    let stated = settings.read("time_limit", time)?.unwrap_or(USUAL_TIME);
    let preparing = settings.read("preprocessing_time", time)?;
    limits.time = limits
        .time
        .max(Some(stated + preparing.unwrap_or_default()));
    limits.memory = limits.memory.max(settings.read("memory_limit", memory)?);
    Ok(())
}

fn file_arguments(settings: &Node, default: &str, output: &str) -> Result<Vec<String>> {
    let values = [
        ("{input_file}", Protocol::INPUT),
        ("{output_file}", output),
        ("{answer_file}", Protocol::ANSWER),
    ];
    arguments(settings, Some(default), &values)
}

/// Fills in `args_format_string`, or else the `default` of the program's type.
fn arguments(
    settings: &Node,
    default: Option<&str>,
    values: &[(&str, &str)],
) -> Result<Vec<String>> {
    const KEY: &str = "args_format_string";
    let mut line = match (settings.get(KEY).filter(Node::is_set), default) {
        (None, Some(default)) => default.to_owned(),
        _ => settings.required(KEY)?.text()?.to_owned(),
    };
    for (name, value) in values {
        line = line.replace(name, value);
    }
    let is_plain = line.len() <= LONGEST_ARGUMENTS && !line.contains(['{', '}', '\0']);
    shlex::split(&line).filter(|_| is_plain).ok_or_else(|| {
        let names: Vec<_> = values.iter().map(|(name, _)| *name).collect();
        let key = format!("{}.{KEY}", settings.key);
        say::key_must_be(key, say::kind_arguments(names.join(", ")))
    })
}

/// Reads a program whose files and language are under the given keys.
fn tool(
    settings: &Node,
    [files_key, language_key]: [&str; 2],
    contrib: Contrib,
    data: &mut DataFiles,
) -> Result<Tool> {
    let stated = settings.required(files_key)?;
    let names = stated.one_or_more();
    let paths = names
        .iter()
        .map(|name| data.file(name))
        .collect::<Result<Vec<_>>>()?;
    let definitions = settings.read("flags", definitions)?.unwrap_or_default();
    let mut source = match &paths[..] {
        [] => return Err(say::key_is_needed(stated.key)),
        [only] if definitions.is_empty() => Source::within(data.root, only),
        // DMOJ builds the files side by side, wherever they lie.
        [first, ..] => {
            let folder = data.staging.folder()?;
            for path in &paths {
                let copy = folder.join(files::name_of(path));
                copy_with(&definitions, path, &copy, data)?;
            }
            Source::new(files::name_of(first), Body::Path(folder))
        }
    };
    source.language = settings.read(language_key, Node::text)?.map(language);
    let protocol = match contrib {
        Contrib::Default => DMOJ,
        Contrib::Testlib => DMOJ_TESTLIB,
        Contrib::Coci => DMOJ_COCI,
        Contrib::Peg => DMOJ_PEG,
    };
    Ok(Tool { source, protocol })
}

/// The `-D` flags as lines of C. Any other flag that could matter is refused.
fn definitions(flags: &Node) -> Result<String> {
    let mut lines = String::new();
    for node in flags.list()? {
        let flag = node.text()?;
        if let Some(definition) = flag.strip_prefix("-D") {
            let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
            lines += &format!("#define {name} {value}\n");
        } else if !HARMLESS_FLAGS.iter().any(|start| flag.starts_with(start)) {
            return Err(node.unsupported());
        }
    }
    Ok(lines)
}

/// Copies a file, with the `definitions` at its start if it is C or C++.
fn copy_with(definitions: &str, from: &Path, to: &Path, data: &mut DataFiles) -> Result<()> {
    let is_c = ["c", "cc", "cpp", "cxx"].contains(&files::extension_of(from).as_str());
    if definitions.is_empty() || !is_c {
        return data.staging.copy(from, to);
    }
    let code = decode::clean(&decode::read_file(from, Size::mib(16))?);
    let text = [definitions.as_bytes(), b"#line 1\n", &code].concat();
    data.staging.write(to, &text.into())
}

/// juiz's name for one of DMOJ's executors. Most differ only in their letter case.
pub fn language(executor: &str) -> String {
    let name = match executor {
        "C11" | "C23" | "CLANG" => "c",
        "CLANGX" => "cpp",
        "PY2" | "PYPY" => "python2",
        "PY3" => "python",
        "MONOCS" => "csharp",
        "HASK" => "haskell",
        "NODEJS" => "javascript",
        "BASH" => "shell",
        _ if executor.starts_with("CPP") => "cpp",
        _ if executor.starts_with("JAVA") => "java",
        _ => executor,
    };
    name.to_lowercase()
}
