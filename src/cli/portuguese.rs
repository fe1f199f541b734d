//! `--help` and the usage errors, in Portuguese. `clap` writes only English.

use std::ffi::OsString;

use clap::error::{ContextKind, Error, ErrorKind};
use clap::{Arg, Command, ValueEnum};

use crate::base::{Locale, Text, help_in_portuguese, placeholders_in_portuguese};
use crate::report::printable;

const TEMPLATE: &str = "{about-with-newline}\nUso: {usage}\n\n{all-args}{after-help}";

/// The locale of a command line that could not be parsed.
pub fn locale_among(arguments: &[OsString]) -> Locale {
    let words: Vec<_> = arguments
        .iter()
        .map(|word| word.to_string_lossy())
        .take_while(|word| word != "--")
        .collect();
    let value_at = |position: usize| match words[position].strip_prefix("--locale")? {
        "" => words.get(position + 1).map(AsRef::as_ref),
        rest => rest.strip_prefix('='),
    };
    let stated = (0..words.len()).rev().find_map(value_at);
    stated
        .and_then(|code| Locale::from_str(code, false).ok())
        .unwrap_or_else(Locale::from_environment)
}

/// What to print in place of `error`, which is clap's answer to `arguments`.
pub fn reply(mut command: Command, arguments: &[OsString], error: &Error) -> String {
    match error.kind() {
        ErrorKind::DisplayVersion => error.to_string(),
        ErrorKind::DisplayHelp | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            // Building adds the flags and the command for help, which need translating too.
            command.build();
            let help = translated(command, &mut Vec::new())
                .try_get_matches_from(arguments)
                .err();
            let help = help.as_ref().unwrap_or(error).to_string();
            let line = |line: &str| {
                if line.starts_with("Uso:") {
                    placeholders_in_portuguese(line)
                } else if line == "Arguments:\n" {
                    "Argumentos:\n".to_owned()
                } else {
                    line.to_owned()
                }
            };
            help.split_inclusive('\n').map(line).collect()
        }
        _ => usage_error(error),
    }
}

/// `missing` gets each text that has no translation.
fn translated(command: Command, missing: &mut Vec<String>) -> Command {
    let about = command
        .get_about()
        .map(|about| text(&about.to_string(), missing));
    let examples = command
        .get_after_help()
        .map(|examples| examples.to_string());
    let lines = examples.iter().flat_map(|examples| examples.lines());
    let examples: Vec<_> = lines.map(|line| example_line(line, missing)).collect();
    let mut command = command
        .about(about.unwrap_or_default())
        .help_template(TEMPLATE)
        .subcommand_help_heading("Comandos")
        .mut_args(|argument| translated_argument(argument, missing))
        .mut_subcommands(|inner| translated(inner, missing));
    if !examples.is_empty() {
        command = command.after_help(examples.join("\n"));
    }
    command
}

fn text(english: &str, missing: &mut Vec<String>) -> String {
    help_in_portuguese(english)
        .map(str::to_owned)
        .unwrap_or_else(|| {
            missing.push(english.to_owned());
            english.to_owned()
        })
}

/// An example is an indented command, which a remark may follow after two spaces.
fn example_line(line: &str, missing: &mut Vec<String>) -> String {
    match line
        .strip_prefix("  ")
        .map(|example| example.rsplit_once("  "))
    {
        Some(Some((command, remark))) => format!("  {command}  {}", text(remark, missing)),
        None if !line.is_empty() => text(line, missing),
        _ => line.to_owned(),
    }
}

fn translated_argument(argument: Arg, missing: &mut Vec<String>) -> Arg {
    let heading = match argument.get_help_heading() {
        Some(english) => help_in_portuguese(english).unwrap_or_else(|| {
            missing.push(english.to_owned());
            "Opções"
        }),
        None => "Opções",
    };
    let mut help = argument
        .get_help()
        .map_or_else(String::new, |help| text(&help.to_string(), missing));
    if argument.get_action().takes_values() {
        if let Some(default) = argument.get_default_values().first() {
            help += &format!(" [padrão: {}]", default.display());
        }
        for value in argument
            .get_possible_values()
            .iter()
            .filter(|value| !value.is_hide_set())
        {
            let meaning = value
                .get_help()
                .map(|meaning| format!(": {}", text(&meaning.to_string(), missing)));
            help += &format!("\n- {}{}", value.get_name(), meaning.unwrap_or_default());
        }
    }
    let names = argument.get_value_names().unwrap_or_default().iter();
    let names: Vec<_> = names.map(|name| placeholders_in_portuguese(name)).collect();
    let takes_values = argument.get_action().takes_values();
    // Under a heading of our own, positional arguments would come after the flags.
    let heading = (!argument.is_positional()).then_some(heading);
    let argument = argument
        .help_heading(heading)
        .help(help.trim_start().to_owned())
        .long_help(None::<&str>);
    if !takes_values {
        return argument;
    }
    argument
        .hide_default_value(true)
        .hide_possible_values(true)
        .value_names(names)
}

fn usage_error(error: &Error) -> String {
    let context = |kind| error.get(kind).map(|value| printable(&value.to_string()));
    let typed = |kind| context(kind).unwrap_or_default();
    let named = |kind| placeholders_in_portuguese(&typed(kind));
    let (argument, value) = (
        named(ContextKind::InvalidArg),
        typed(ContextKind::InvalidValue),
    );
    let mut message = match error.kind() {
        ErrorKind::UnknownArgument => {
            format!("argumento inesperado: '{}'", typed(ContextKind::InvalidArg))
        }
        ErrorKind::InvalidSubcommand => format!(
            "não existe o comando '{}'",
            typed(ContextKind::InvalidSubcommand)
        ),
        ErrorKind::MissingSubcommand => "falta o comando, como submit ou test".to_owned(),
        ErrorKind::MissingRequiredArgument => format!("falta informar {argument}"),
        ErrorKind::InvalidValue if value.is_empty() => format!("falta o valor de '{argument}'"),
        ErrorKind::InvalidValue => format!("'{value}' não é um valor válido para '{argument}'"),
        ErrorKind::ValueValidation => format!(
            "'{value}' não é um valor válido para '{argument}': {}",
            reason(error)
        ),
        ErrorKind::ArgumentConflict if named(ContextKind::PriorArg) == argument => {
            format!("'{argument}' só pode aparecer uma vez")
        }
        ErrorKind::ArgumentConflict => format!(
            "'{argument}' não pode ser usado com '{}'",
            named(ContextKind::PriorArg)
        ),
        ErrorKind::InvalidUtf8 => "um dos argumentos não é texto em UTF-8".to_owned(),
        _ => format!("'{argument}' recebeu um número errado de valores"),
    };
    if let Some(values) = context(ContextKind::ValidValue).filter(|values| !values.is_empty()) {
        message += &format!("\n  os valores possíveis são: {values}");
    }
    let suggestions = [
        ContextKind::SuggestedArg,
        ContextKind::SuggestedSubcommand,
        ContextKind::SuggestedValue,
    ];
    if let Some(similar) = suggestions.into_iter().find_map(context) {
        message += &format!("\n  você quis dizer {similar}?");
    }
    if let Some(usage) = error.get(ContextKind::Usage) {
        message += &format!(
            "\n\n{}",
            placeholders_in_portuguese(&usage.to_string()).replacen("Usage:", "Uso:", 1)
        );
    }
    format!("erro: {message}\n\nPara saber mais, use --help.\n")
}

/// Why a value was refused. All of juiz's own parsers say so in both languages, and the others are
/// of addresses and whole numbers.
fn reason(error: &Error) -> String {
    let source = std::error::Error::source(error);
    if let Some(text) = source.and_then(|source| source.downcast_ref::<Text>()) {
        return printable(text.get(Locale::Pt));
    }
    if source.is_some_and(|source| source.is::<std::net::AddrParseError>()) {
        return "informe um endereço e uma porta, como 127.0.0.1:8080".to_owned();
    }
    let english = source.map(ToString::to_string).unwrap_or_default();
    match english
        .split_once(" is not in ")
        .and_then(|(_, range)| range.split_once("..="))
    {
        Some((low, high)) => format!("informe um número inteiro de {low} a {high}"),
        None => "informe um número inteiro, sem sinal".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn all_the_help_is_translated() {
        let mut command = crate::cli::Arguments::command();
        command.build();
        let mut missing = Vec::new();
        super::translated(command, &mut missing);
        missing.sort();
        missing.dedup();
        assert!(missing.is_empty(), "{missing:#?}");
    }
}
