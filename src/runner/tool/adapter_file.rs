//! The format of declarative adapters, which docs/adapters.md describes. A file that has been read
//! has only valid patterns and known variables.

use std::collections::BTreeMap;
use std::path::Path;

use regex::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::task::{InputError, matches_wildcard, parse_yaml, read_text, replace_variables};

const FORMAT_VERSION: &str = "1";
const MAX_MEGABYTES: u64 = 1;
const VARIABLES: [&str; 14] = [
    "options",
    "inputs",
    "input_files",
    "witness_file",
    "witness_directory",
    "property_file",
    "data_model",
    "task_options",
    "time_limit",
    "memory_limit",
    "cores",
    "executable",
    "tool_directory",
    "dashes",
];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AdapterFile {
    format_version: String,
    pub name: String,
    /// Paths within the tool's directory; the first that exists is used.
    pub executables: Vec<String>,
    /// Patterns within the tool's directory for the rest of the tool.
    #[serde(default)]
    pub files: Vec<String>,
    pub version: Option<Version>,
    #[serde(default)]
    pub environment: BTreeMap<String, String>,
    pub arguments: Vec<Arguments>,
    /// The first that applies gives the status.
    pub statuses: Vec<Rule>,
    /// The first that applies is put before an answer, or replaces any other status.
    #[serde(default)]
    pub failures: Vec<Rule>,
    /// Find the status of one of several properties, whose name is `${property}`.
    #[serde(default)]
    pub answers: Vec<AnswerRule>,
    /// The options of a run that `--validate` starts, unless a definition gives them.
    #[serde(default)]
    pub validation_options: Vec<String>,
    /// The options that say what the program is, as `--flag` or `--option VALUE`.
    #[serde(default)]
    pub program_options: Vec<String>,
    /// Finds the value of a `<column>`, whose text is `${column}`.
    pub column: Option<String>,
    #[serde(skip)]
    pub text: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    pub arguments: Vec<String>,
    /// Its first group is the version; without it, all the output is.
    pub pattern: Option<Pattern>,
}

#[derive(Debug, Deserialize)]
#[serde(
    untagged,
    expecting = "an argument is a string, or has `add` and perhaps `if` and `unless`"
)]
pub enum Arguments {
    One(String),
    Group(Group),
}

/// Arguments that are passed together or not at all.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub add: Vec<String>,
    /// Each of these variables must have a value that matches.
    #[serde(default, rename = "if")]
    pub required: BTreeMap<String, Wildcards>,
    /// None of these may.
    #[serde(default)]
    pub unless: BTreeMap<String, Wildcards>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Wildcards {
    One(String),
    Any(Vec<String>),
}

impl Wildcards {
    pub fn match_with(&self, value: &str) -> bool {
        let matches = |wildcard: &String| matches_wildcard(wildcard, value);
        match self {
            Self::One(wildcard) => matches(wildcard),
            Self::Any(wildcards) => wildcards.iter().any(matches),
        }
    }
}

/// A status for one of several properties. It asks nothing of how the process ends, since what
/// was answered before a limit or a crash stands.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnswerRule {
    pub status: String,
    output: String,
}

impl AnswerRule {
    pub fn pattern(&self, property: &str) -> Result<Pattern, regex::Error> {
        self.output.replace("${property}", &regex::escape(property)).try_into()
    }
}

/// A status, and the conditions that must all hold for it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// May refer to the groups of `output`, as `$1`.
    pub status: String,
    pub output: Option<Pattern>,
    pub exit_codes: Option<Vec<i32>>,
    pub timeout: Option<bool>,
    /// An argument that the command must have.
    pub argument: Option<String>,
}

/// A regular expression in which `^` and `$` match at each line.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, regex::Error> {
        RegexBuilder::new(&text).multi_line(true).crlf(true).build().map(Self)
    }
}

impl AdapterFile {
    pub fn read(file: &Path) -> Result<Self, InputError> {
        Self::parse(file, &read_text(file, MAX_MEGABYTES)?)
    }

    pub fn parse(file: &Path, text: &str) -> Result<Self, InputError> {
        let adapter = Self { text: text.to_owned(), ..parse_yaml(file, text)? };
        let fault = |word: &str, cause| InputError::near(file, text, word, cause);
        if adapter.format_version != FORMAT_VERSION {
            return Err(fault(
                "format_version",
                format!("`format_version` must be {FORMAT_VERSION}"),
            ));
        }
        if let Some(name) =
            adapter.variables().iter().find(|name| !VARIABLES.contains(&name.as_str()))
        {
            let known = VARIABLES.join(", ");
            return Err(fault(name, format!("there is no variable `{name}`; there are: {known}")));
        }
        if let Some(Err(error)) = adapter.column_pattern("") {
            return Err(fault("column:", error.to_string()));
        }
        for rule in &adapter.answers {
            if !rule.output.contains("${property}") {
                let cause = "the `output` of an answer must name its property with ${property}";
                return Err(fault("answers:", cause.into()));
            }
            rule.pattern("").map_err(|error| fault("answers:", error.to_string()))?;
        }
        Ok(adapter)
    }

    pub fn column_pattern(&self, column: &str) -> Option<Result<Pattern, regex::Error>> {
        Some(self.column.as_ref()?.replace("${column}", &regex::escape(column)).try_into())
    }

    /// The names of the variables that are used.
    fn variables(&self) -> Vec<String> {
        let mut names = Vec::new();
        let mut templates: Vec<_> = self.environment.values().collect();
        for arguments in &self.arguments {
            match arguments {
                Arguments::One(template) => templates.push(template),
                Arguments::Group(group) => {
                    templates.extend(&group.add);
                    names.extend(group.required.keys().chain(group.unless.keys()).cloned());
                }
            }
        }
        for template in templates {
            replace_variables(template, |name| {
                names.push(name.to_owned());
                None
            });
        }
        names
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_name_the_line_and_the_cause() {
        let error = |rest| {
            let text = format!("format_version: 1\nname: T\nexecutables: [t]\n{rest}");
            AdapterFile::parse(Path::new("t.yml"), &text).unwrap_err().to_string()
        };
        let unknown = error("statuses: []\narguments: ['${imputs}']");
        assert!(unknown.starts_with("t.yml:5: there is no variable `imputs`"), "{unknown}");
        let nameless = error("arguments: []\nstatuses: []\nanswers: [{status: x, output: y}]");
        assert!(nameless.starts_with("t.yml:6: the `output` of an answer"), "{nameless}");
        let unclosed = error("arguments: []\nstatuses:\n- {status: x, output: '('}");
        assert!(
            unclosed.starts_with("t.yml:6:") && unclosed.contains("unclosed group"),
            "{unclosed}"
        );
    }
}
