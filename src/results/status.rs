//! What a run answered, what it should have answered, and how the two relate.
//! Each type displays as result XML spells it, and reading that text gives the same value back.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::task::ListedProperty;

/// How a run ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
#[non_exhaustive]
pub enum Status {
    /// The property holds.
    True,
    /// The property is violated; the tool may name the part of it, as in `false(valid-free)`.
    False(Option<String>),
    /// The tool gave up.
    Unknown,
    /// The tool finished, and true or false makes no sense for it.
    Done,
    /// The run passed a time limit, perhaps with an answer that came too late: `TIMEOUT (true)`.
    Timeout(Option<String>),
    /// The run passed its memory limit, perhaps with an answer: `OUT OF MEMORY (true)`.
    OutOfMemory(Option<String>),
    /// Anything else, such as `ERROR (1)` or `SEGMENTATION FAULT`.
    Other(String),
    /// The run was planned and never finished, so it has no status.
    #[default]
    NotRun,
}

/// Reads `word` alone, or `word`, `open`, a detail and a closing parenthesis.
fn word_with_detail(text: &str, word: &str, open: &str) -> Option<Option<String>> {
    match text.strip_prefix(word)? {
        "" => Some(None),
        rest => Some(Some(rest.strip_prefix(open)?.strip_suffix(')')?.to_owned())),
    }
}

impl From<&str> for Status {
    fn from(text: &str) -> Self {
        match text {
            "" => Self::NotRun,
            "true" => Self::True,
            "unknown" => Self::Unknown,
            "done" => Self::Done,
            _ => word_with_detail(text, "false", "(")
                .map(Self::False)
                .or_else(|| word_with_detail(text, "TIMEOUT", " (").map(Self::Timeout))
                .or_else(|| word_with_detail(text, "OUT OF MEMORY", " (").map(Self::OutOfMemory))
                .unwrap_or_else(|| Self::Other(text.to_owned())),
        }
    }
}

impl From<String> for Status {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Status> for String {
    fn from(status: Status) -> Self {
        status.to_string()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::True => f.write_str("true"),
            Self::False(None) => f.write_str("false"),
            Self::False(Some(part)) => write!(f, "false({part})"),
            Self::Unknown => f.write_str("unknown"),
            Self::Done => f.write_str("done"),
            Self::Timeout(None) => f.write_str("TIMEOUT"),
            Self::Timeout(Some(answer)) => write!(f, "TIMEOUT ({answer})"),
            Self::OutOfMemory(None) => f.write_str("OUT OF MEMORY"),
            Self::OutOfMemory(Some(answer)) => write!(f, "OUT OF MEMORY ({answer})"),
            Self::Other(text) => f.write_str(text),
            Self::NotRun => Ok(()),
        }
    }
}

impl Status {
    /// Whether the property holds, if the run said so within its limits.
    pub fn answer(&self) -> Option<bool> {
        match self {
            Self::True => Some(true),
            Self::False(_) => Some(false),
            _ => None,
        }
    }

    pub(crate) fn is_timeout(&self) -> bool {
        matches!(self, Self::Timeout(_))
    }
}

/// A task's label for one property.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Expected {
    /// The property holds.
    True,
    /// The property is violated. Where a part of it is named, only that answer is correct.
    False(Option<String>),
}

impl Expected {
    /// The label that a task definition gives a property, if it gives one.
    pub(crate) fn of(listed: &ListedProperty) -> Option<Self> {
        let violated = || Self::False(listed.subproperty.clone());
        listed.expected_verdict.map(|holds| if holds { Self::True } else { violated() })
    }

    /// Reads `true`, `false` or `false(part)`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let holds = word_with_detail(text, "true", "(").map(|_| Self::True);
        holds.or_else(|| word_with_detail(text, "false", "(").map(Self::False))
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::True => Status::True.fmt(f),
            Self::False(part) => Status::False(part.clone()).fmt(f),
        }
    }
}

/// How a run's status relates to its task's label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Category {
    /// The answer is the expected one.
    Correct,
    /// The answer is the expected one, but no validator confirmed its witness.
    CorrectUnconfirmed,
    /// The answer contradicts the label.
    Wrong,
    /// The tool gave up, or named another part of the property than the label does.
    Unknown,
    /// The tool failed or passed a limit.
    Error,
    /// There is no label to judge the answer by.
    Missing,
    /// The run never finished.
    #[default]
    Aborted,
}

impl Category {
    /// Every category, in the order in which reports list them.
    pub(crate) const ALL: [Self; 7] = [
        Self::Correct,
        Self::CorrectUnconfirmed,
        Self::Wrong,
        Self::Unknown,
        Self::Error,
        Self::Missing,
        Self::Aborted,
    ];

    /// Judges a status by the rules of SV-COMP.
    pub fn of(status: &Status, expected: Option<&Expected>) -> Self {
        match (status, expected) {
            (Status::NotRun, _) => Self::Aborted,
            (Status::Unknown, _) => Self::Unknown,
            (Status::Timeout(_) | Status::OutOfMemory(_) | Status::Other(_), _) => Self::Error,
            (Status::Done, _) | (_, None) => Self::Missing,
            (Status::True, Some(Expected::True))
            | (Status::False(_), Some(Expected::False(None))) => Self::Correct,
            (Status::False(named), Some(Expected::False(label))) if named == label => Self::Correct,
            (Status::False(_), Some(Expected::False(_))) => Self::Unknown,
            (Status::True, Some(Expected::False(_))) | (Status::False(_), Some(Expected::True)) => {
                Self::Wrong
            }
        }
    }

    /// The name that result XML gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::CorrectUnconfirmed => "correct-unconfirmed",
            Self::Wrong => "wrong",
            Self::Unknown => "unknown",
            Self::Error => "error",
            Self::Missing => "missing",
            Self::Aborted => "aborted",
        }
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|category| category.name() == text)
    }
}

impl fmt::Display for Category {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_keeps_its_text() {
        let texts = [
            "",
            "true",
            "false",
            "false(a(b))",
            "falsehood",
            "TIMEOUT (true)",
            "TIMEOUTS",
            "OUT OF MEMORY",
        ];
        for text in texts {
            assert_eq!(Status::from(text).to_string(), text);
        }
        assert_eq!(Status::from("TIMEOUT (true)"), Status::Timeout(Some("true".into())));
        assert_eq!(Status::from("false(x").answer(), None);
    }
}
