//! The output validator, which stands for a comparison, the checkers or an interactor. It is a
//! `run` script that speaks the format's protocol for the problem's own programs.

use super::Version;
use super::case_rules::CaseRules;
use super::tool_folder::{PROGRAMS_BESIDE, ToolFolder, numbered};
use crate::author::export::{Bundle, comparison, protocol};
use crate::base::model::{
    Body, Case, Comparison, Folding, Mode, Package, Protocol, Source, Tool, Unit, Verdict,
};
use crate::base::{Result, Text, quoted, say};
use crate::compare::wording::Wording;
use crate::judge::Judge;
use crate::package::protocols::KATTIS;

const HEAD: &str = "#!/bin/sh
# Is called as the format calls an output validator, and calls the problem's own programs in the
# ways that they expect.
";
const ADAPTER: &str = include_str!("adapter.sh");

/// DOMjudge runs a copy of an interactor's `run` with none of the files beside it. So that file is
/// made by `build`, as the script followed by an archive of the programs.
const PACK_PROGRAMS: &str = "\n{ cat adapter; tar czf - programs; } > run\nchmod +x run\n";
const UNPACK_PROGRAMS: &str = r#"if [ ! -d "$programs" ]; then
    last_line=$(grep -an '^exit "[$]accepted"$' "$0" | head -n 1 | cut -d: -f1)
    tail -n +$((last_line + 1)) "$0" | tar xzf - -o -C "$work" || exit 1
    programs=$work/programs
fi
"#;

/// Words by which a program gives part of a case's points. They are only a reason to warn.
const SIGNS_OF_PARTIAL_POINTS: [&str; 5] =
    ["quitp", "_pc(", "points ", "partially correct", "score"];

/// Without the last two, `bt validate` demands that a validator forgive spaces and letter case.
const STRICT: [&str; 3] = ["--strict", "case_sensitive", "space_change_sensitive"];

/// Each is a program that the judge compiles.
const MOST_COMPARISONS: usize = 16;

pub struct OutputValidator<'a> {
    package: &'a Package,
    version: Version,
    programs: ToolFolder<'a>,
    /// With none, it is the format's own, which its flags make into the problem's comparison.
    protocols: Vec<Protocol>,
    /// The functions that read the programs' replies.
    verdict_functions: String,
    /// The lines of the script that call the programs.
    steps: String,
    /// The comparisons that its programs stand for, if they stand for any.
    comparisons: Vec<Comparison>,
    pub rules: CaseRules<'a>,
}

impl<'a> OutputValidator<'a> {
    pub fn of(
        package: &'a Package,
        version: Version,
        judge: &'a Judge<'a>,
        warnings: &mut Vec<Text>,
    ) -> Result<Self> {
        let mut validator = Self {
            package,
            version,
            programs: ToolFolder::new(package, judge),
            protocols: Vec::new(),
            verdict_functions: String::new(),
            steps: String::new(),
            comparisons: Vec::new(),
            rules: CaseRules::default(),
        };
        let checkers = &package.tools.checkers[..];
        match package.tools.interactor_program() {
            Some(tool) if tool.protocol.feeds_checkers => {
                validator.add_interactor(tool, checkers)?
            }
            Some(tool) => validator.add_interactor(tool, &[])?,
            None if !checkers.is_empty() => validator.add_checkers(checkers)?,
            None => validator.add_comparisons()?,
        }
        if validator.is_custom() {
            validator.rules = CaseRules::of(&package.cases, |case| validator.rule_of(case))?;
        }
        let may_give_part = validator.comparisons.is_empty()
            && (validator.scores_in(Unit::Share)
                || validator.programs.mention(&SIGNS_OF_PARTIAL_POINTS));
        if may_give_part && package.terms.scored {
            warnings.push(say::kattis_loses_partial_points());
        }
        Ok(validator)
    }

    pub fn is_custom(&self) -> bool {
        !self.protocols.is_empty()
    }

    /// The flags for all cases.
    pub fn flags(&self) -> Vec<String> {
        match self.package.cases.first() {
            _ if self.version == Version::Bapctools => STRICT.map(String::from).to_vec(),
            Some(case) if !self.is_custom() => {
                default_flags(comparison::of(self.package, case)).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    /// Sets the points that a checker must give for a case to be accepted, which comparison it has,
    /// and the arguments for its checker.
    fn rule_of(&self, case: &Case) -> String {
        let worth = self
            .package
            .worth_of(case)
            .filter(|_| self.scores_in(Unit::Points));
        let worth = worth.map(|points| points.to_string()).unwrap_or_default();
        let own = comparison::of(self.package, case);
        let comparison = self.comparisons.iter().position(|known| *known == own);
        let arguments = case.options().checker_arguments.iter();
        format!(
            "worth={worth} comparison={}; set --{}",
            comparison.unwrap_or(0),
            String::from_iter(arguments.map(|word| format!(" {}", quoted(word))))
        )
    }

    pub fn add_to(&self, bundle: &mut Bundle) {
        let folder = match self.version {
            Version::Legacy => "output_validators/validator",
            Version::Bapctools => "output_validator",
        };
        if self.package.is_interactive() {
            self.programs.add_to(bundle, folder, PACK_PROGRAMS);
            bundle.add_text(format!("{folder}/adapter"), &self.script(UNPACK_PROGRAMS));
        } else if self.is_custom() {
            self.programs.add_to(bundle, folder, "");
            bundle.add_script(format!("{folder}/run"), &self.script(""));
        }
    }

    fn scores_in(&self, unit: Unit) -> bool {
        self.protocols.iter().any(|own| own.scores_in(unit))
    }

    fn add_interactor(&mut self, tool: &Tool, checkers: &[Tool]) -> Result<()> {
        // The case's arguments are for the program that judges last.
        let own_arguments = if checkers.is_empty() { " \"$@\"" } else { "" };
        self.steps += "# A solution that has gone must not take the interactor with it.\n";
        self.steps += "trap '' PIPE\n";
        self.add_tool("interactor", own_arguments, tool)?;
        self.add_checkers(checkers)
    }

    fn keep_output(&mut self) {
        if !self.package.is_interactive() {
            self.steps += "cat > \"$output\" || exit 1\n";
        }
    }

    fn add_checkers(&mut self, checkers: &[Tool]) -> Result<()> {
        self.keep_output();
        for (position, tool) in checkers.iter().enumerate() {
            let rest = r#" "$@" < "$output" > "$stdout""#;
            self.add_tool(&numbered("checker", position), rest, tool)?;
        }
        Ok(())
    }

    /// Adds a checker for each of the problem's comparisons, unless the default validator will do.
    fn add_comparisons(&mut self) -> Result<()> {
        for case in &self.package.cases {
            let own = comparison::of(self.package, case);
            if !self.comparisons.contains(&own) {
                self.comparisons.push(own);
            }
        }
        // `bt validate` fails a package that has neither an output nor an answer validator.
        if let ([only], Version::Legacy) = (&self.comparisons[..], self.version)
            && default_flags(*only).is_some()
        {
            return Ok(());
        }
        if self.comparisons.len() > MOST_COMPARISONS {
            return Err(say::kattis_several_comparisons(
                &self.package.name,
                MOST_COMPARISONS,
            ));
        }
        let wording = Wording::of_problem(self.package)?;
        self.keep_output();
        for (position, own) in self.comparisons.clone().into_iter().enumerate() {
            let text = comparison::checker_source(own, &wording).into_bytes();
            let tool = Tool {
                source: Source::new("compare.c", Body::Text(text)),
                protocol: comparison::PROTOCOL,
            };
            self.steps += &format!("if [ \"$comparison\" = {position} ]; then\n");
            self.add_tool(&numbered("checker", position), r#" > "$stdout""#, &tool)?;
            self.steps += "fi\n";
        }
        Ok(())
    }

    /// `rest` follows the protocol's arguments in the line that calls the tool.
    fn add_tool(&mut self, name: &str, rest: &str, tool: &Tool) -> Result<()> {
        let Tool { source, protocol } = tool;
        let verdict = format!("{name}_verdict");
        // The script has a variable for each file that a protocol names. A tool that learns of them
        // from a case's arguments would look in its working folder.
        self.verdict_functions += &protocol::verdict_function(&verdict, protocol)
            .filter(|_| !protocol.arguments.is_empty())
            .ok_or_else(|| say::kattis_no_adapter(&source.label))?;
        if !self.programs.add(name, source)? {
            return Err(say::kattis_cannot_build(&source.label));
        }
        self.protocols.push(*protocol);
        let files = protocol
            .arguments
            .iter()
            .map(|file| format!(" \"${file}\""));
        self.steps += &format!("{name}{}{rest} 2> \"$stderr\"\n", String::from_iter(files));
        self.steps += &format!("exit_unless_accepted {verdict} $?\n");
        Ok(())
    }

    fn script(&self, unpacking: &str) -> String {
        let [accepted, wrong] =
            [Verdict::Ac, Verdict::Wa].map(|own| protocol::status_of(own, &KATTIS));
        let parameters = protocol::parameters(&KATTIS);
        let parts = [
            HEAD,
            &format!("{parameters}accepted={accepted} wrong_answer={wrong}\n"),
            ADAPTER,
            &self.rules.script,
            protocol::HELPERS,
            &self.verdict_functions,
            &format!("{PROGRAMS_BESIDE}{unpacking}{}", self.programs.functions),
            &format!("{}pass_on_message\nexit \"$accepted\"\n", self.steps),
        ];
        parts.join("\n")
    }
}

/// The flags that make the default output validator rule as a comparison does, if any do.
fn default_flags(comparison: Comparison) -> Option<Vec<String>> {
    if comparison.ignores_accents {
        return None;
    }
    let mut flags = Vec::new();
    match comparison.folding {
        Folding::None => flags.push("case_sensitive".to_owned()),
        Folding::Ascii => {}
        Folding::Unicode => return None,
    }
    match comparison.mode {
        Mode::Exact => flags.push("space_change_sensitive".to_owned()),
        Mode::Tokens => {}
        Mode::Lines | Mode::Numbers | Mode::LineTokens => return None,
    }
    let tolerances = [
        ("absolute", comparison.absolute),
        ("relative", comparison.relative),
    ];
    for (kind, tolerance) in tolerances {
        if let Some(tolerance) = tolerance {
            flags.extend([format!("float_{kind}_tolerance"), format!("{tolerance:e}")]);
        }
    }
    Some(flags)
}
