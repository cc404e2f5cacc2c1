//! Small operations on users' text that both halves need.

/// Text on one line, with no character that a terminal would take for a command.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// `text` with each `${name}` replaced by its value; one without a value stays.
pub fn replace_variables(text: &str, mut value_of: impl FnMut(&str) -> Option<String>) -> String {
    let mut pieces = text.split("${");
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((value_of(name)?, rest))) {
            Some((value, rest)) => replaced.extend([&value, rest]),
            None => replaced.extend(["${", piece]),
        }
    }
    replaced
}

/// Whether a name matches a wildcard pattern. One that only looks like a pattern matches itself.
pub fn matches_wildcard(pattern: &str, name: &str) -> bool {
    pattern == name || glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}
