//! The examples under `--help`, and the manual page.

use std::io::{self, Write};

pub const JUIZ: &str = "Examples:
  juiz test                                      run every problem's suite
  juiz show sudoku                               read a statement
  juiz submit sudoku sol.c                       judge a solution
  juiz grade velha turma.zip --output notas.csv  mark a class

Exit status: 0 all passed, 1 something failed, 2 could not judge, 130 interrupted.";

pub const TEST: &str = "Examples:
  juiz test
  juiz test sudoku --case 'range/*' --format json";

pub const SUBMIT: &str = "Examples:
  juiz submit sudoku sol.c
  juiz submit sudoku < sol.c         the language is recognised from the text
  juiz submit a.cpp --watch          on the cases beside it, after every save
  juiz submit package.zip Main.java  a package from another judge
  juiz submit velha -- ./my-program  your own command: limited, not confined";

pub const SOLVE: &str = "Examples:
  juiz solve sudoku < grids.txt
  printf 'XXX\\nOO \\n' | juiz solve velha";

pub const RUN: &str = "Examples:
  juiz run sol.cpp < input.txt
  juiz run gen.py -- 100 7";

pub const ADD: &str = "Examples:
  juiz add sudoku grid.txt                 the answer comes from the reference
  juiz add velha --name mine/corner < b.txt
  juiz add sudoku --missing                answer every input that has no answer";

pub const GENERATE: &str = "Examples:
  juiz generate soma

In problem.toml:
  [groups.small]
  generate = [\"gen.py 100 {1..3}\"]";

pub const VERIFY: &str = "Examples:
  juiz verify velha sudoku
  juiz verify contest.zip";

pub const EXPORT: &str = "Examples:
  juiz export soma --to kattis --output soma.zip
  juiz export soma --to students --output kit.zip";

pub const STRESS: &str = "Examples:
  juiz stress sudoku sol.py --save
  juiz stress . a.cpp --generator gen.py --reference brute.py --seconds 30";

pub const GRADE: &str = "Examples:
  juiz grade velha turma.zip --output notas.csv
  juiz grade lista3.toml turma.zip --gradebook notas.csv --feedback feedback.zip
  juiz grade soma,media turma.zip --weights 2,1 --roster folha.csv --gradebook notas.csv --feedback feedback.zip";

pub const SERVE: &str = "Examples:
  juiz serve
  juiz serve lista3.toml --bind 0.0.0.0:8080";

pub const MERGE: &str = "Examples:
  juiz merge shard-*.json --output notas.csv
  juiz merge shard-*.json --roster folha.csv --gradebook notas.csv";

pub const COMPLETIONS: &str = "Examples:
  juiz completions bash > ~/.local/share/bash-completion/completions/juiz";

pub const MAN: &str = "Examples:
  juiz man | man -l -";

/// One page, with a section for each command.
pub fn manual(mut command: clap::Command, out: &mut dyn Write) -> io::Result<()> {
    command.build();
    let preformatted = |out: &mut dyn Write, title: &str, text: String| {
        let lines: String = text
            .lines()
            .map(|line| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-")))
            .collect();
        write!(out, ".SH \"{title}\"\n.nf\n{lines}.fi\n")
    };
    let page = clap_mangen::Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    preformatted(out, "DESCRIPTION", JUIZ.to_owned())?;
    page.render_options_section(out)?;
    for inner in command
        .get_subcommands()
        .filter(|inner| inner.get_name() != "help")
    {
        let help = inner.clone().term_width(72).render_help().to_string();
        preformatted(
            out,
            &format!("JUIZ {}", inner.get_name().to_uppercase()),
            help,
        )?;
    }
    Ok(())
}
