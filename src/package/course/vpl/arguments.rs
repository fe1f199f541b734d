//! Splitting `program arguments` as VPL does.

/// Spaces separate the arguments. A quote counts only at the start of one, and there are no escapes.
pub fn split(text: &str) -> Vec<String> {
    let mut arguments = Vec::new();
    let mut rest = text.trim_start_matches(' ');
    while let Some(first) = rest.chars().next() {
        let (body, end) = match first {
            '\'' | '"' => (&rest[1..], first),
            _ => (rest, ' '),
        };
        let (argument, after) = body.split_once(end).unwrap_or((body, ""));
        arguments.push(argument.to_owned());
        rest = after.trim_start_matches(' ');
    }
    arguments
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_quote_counts_only_at_the_start() {
        let arguments = super::split(r#"a  'b c'"" d"e f\ "g"#);
        assert_eq!(arguments, ["a", "b c", "", "d\"e", "f\\", "g"]);
    }
}
