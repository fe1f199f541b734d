//! How `--debug` changes a language's commands.

use super::row::{DebugRules, Language};

impl Language {
    /// The row that builds and runs a program with its checks on. Wherever this row defines
    /// `ONLINE_JUDGE`, that one defines `LOCAL`, so a user's own commands need say nothing of it.
    pub fn for_debugging(&self) -> Self {
        let rules = &self.debug;
        let mut row = self.clone();
        row.is_for_debugging = true;
        let commands = &mut row.commands;
        commands.compile = rules.compile_command(&commands.compile);
        commands.preferences = rules.kept_flags(&commands.preferences);
        commands.flags = rules.kept_flags(&commands.flags);
        if let Some(precompile) = &mut commands.precompile {
            precompile.command = rules.compile_command(&precompile.command);
        }
        commands.run = as_local(&commands.run);
        commands.run.splice(1..1, rules.run_flags.iter().cloned());
        row.tools.environment = as_local(&self.tools.environment);
        row.tools.environment.extend_from_slice(&rules.environment);
        row
    }
}

impl DebugRules {
    /// The flags go before the user's own, which can then overrule them.
    fn compile_command(&self, usual: &[String]) -> Vec<String> {
        let mut command = self.kept_flags(usual);
        if !command.is_empty() {
            let users_flags = command.iter().position(|word| word == "{flags}");
            let at = users_flags.unwrap_or(command.len());
            command.splice(at..at, self.flags.iter().cloned());
        }
        command
    }

    fn kept_flags(&self, words: &[String]) -> Vec<String> {
        let mut kept = as_local(words);
        kept.retain(|word| !self.without.contains(word));
        kept
    }
}

fn as_local(words: &[String]) -> Vec<String> {
    let renamed = |word: &String| match word.as_str() {
        "online_judge" => "local".to_owned(),
        _ => word.replace("ONLINE_JUDGE", "LOCAL"),
    };
    words.iter().map(renamed).collect()
}
