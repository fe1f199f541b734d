//! `juiz serve`

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use super::session::Session;
use crate::base::Result;
use crate::base::files::stem_of;
use crate::package::is_assignment;
use crate::serve::Server;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    /// An assignment's file, or its problems separated by commas [default: the built-in problems]
    #[arg(value_name = "PROBLEM[,PROBLEM...]")]
    problems: Option<String>,
    /// The address and the port; 0.0.0.0 is for the whole network, and port 0 is any free one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    bind: SocketAddr,
    /// The folder for the codes and the attempts [default: lista3-data for lista3.toml, else juiz-data]
    #[arg(long, value_name = "FOLDER")]
    data: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, session: &Session) -> Result<()> {
    let built_in = session.modules.names().join(",");
    let problems = arguments.problems.as_deref().unwrap_or(&built_in);
    let file = Path::new(problems);
    let data = arguments
        .data
        .clone()
        .unwrap_or_else(|| match is_assignment(file) {
            true => file.with_file_name(stem_of(file) + "-data"),
            false => "juiz-data".into(),
        });
    let console = session.console;
    Server {
        read: &|| session.assignment_or_problems(problems),
        address: arguments.bind,
        data: &data,
        scratch: session.scratch.clone(),
        locale: session.locale,
        print: &|line| session.tell(line),
        observer: &|event| console.event(event),
    }
    .run()
}
