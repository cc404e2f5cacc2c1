//! Small operations on users' text that both halves need.

/// Text on one line, with no character that a terminal would take for a command.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
