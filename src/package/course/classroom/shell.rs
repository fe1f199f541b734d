//! Splitting a shell command line, where that can be done without a shell.

/// The commands of a line such as `a && b; c`, each as it is written. Returns `None` if the line
/// has a pipe, an output redirection, a variable or a subshell.
pub fn commands(line: &str) -> Option<Vec<&str>> {
    let mut commands = Vec::new();
    let mut start = 0;
    for (at, mark) in active_marks(line) {
        match mark {
            '&' if at < start => {}
            '&' if line[at..].starts_with("&&") => {
                commands.push(&line[start..at]);
                start = at + 2;
            }
            ';' | '\n' => {
                commands.push(&line[start..at]);
                start = at + 1;
            }
            '&' | '|' | '>' | '$' | '`' | '(' | ')' => return None,
            _ => {}
        }
    }
    commands.push(&line[start..]);
    commands.retain(|command| !command.trim().is_empty());
    Some(commands)
}

/// The words of one command, and the file that `<` gives it. Returns `None` if the shell would
/// expand any of them.
pub fn words_and_input(command: &str) -> Option<(Vec<String>, Option<String>)> {
    let mut marks = active_marks(command);
    marks.retain(|(_, mark)| "<*?[{~".contains(*mark));
    match marks[..] {
        [] => Some((shlex::split(command)?, None)),
        [(at, '<')] => {
            let [file] = shlex::split(&command[at + 1..])?.try_into().ok()?;
            Some((shlex::split(&command[..at])?, Some(file)))
        }
        _ => None,
    }
}

/// The characters that quotes and backslashes leave with their meaning, each after its offset.
fn active_marks(line: &str) -> Vec<(usize, char)> {
    let mut marks = Vec::new();
    let mut open_quote = None;
    let mut characters = line.char_indices();
    while let Some((at, character)) = characters.next() {
        match (open_quote, character) {
            (Some(quote), _) if quote == character => open_quote = None,
            (None | Some('"'), '\\') => {
                characters.next();
            }
            (None, '\'' | '"') => open_quote = Some(character),
            (None, _) | (Some('"'), '$' | '`') => marks.push((at, character)),
            _ => {}
        }
    }
    marks
}
