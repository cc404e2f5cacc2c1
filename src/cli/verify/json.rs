//! The answers as one JSON document, for `--json` and for the file of a counterexample.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::analysis::Invariant;
use crate::task::Verdict;
use crate::verifier::evidence::Evidence;
use crate::verifier::session::Finding;
use crate::witness::Explanation;

/// The version of the JSON that is printed and written.
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format_version: u32,
    heapmark_version: &'static str,
    results: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    messages: &'a [String],
}

#[derive(Serialize)]
struct Entry<'a> {
    property: &'a str,
    verdict: &'static str,
    violation: Option<String>,
    reason: Option<&'a str>,
    counterexample: Option<&'a Explanation>,
    undefined_behaviour: Option<&'a Explanation>,
    assumed_functions: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    witness: Option<&'static str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    invariants: &'a [Invariant],
    #[serde(skip_serializing_if = "Map::is_empty")]
    stats: Map<String, Value>,
    #[serde(flatten)]
    evidence: &'a Evidence,
}

impl<'a> Entry<'a> {
    fn new((property, finding): (&'a str, &'a Finding)) -> Self {
        let (verdict, violation, reason) = match &finding.verdict {
            Verdict::True => ("TRUE", None, None),
            Verdict::False(violation) => ("FALSE", Some(violation.to_string()), None),
            Verdict::Unknown(reason) => ("UNKNOWN", None, Some(reason.as_str())),
        };
        let stats = finding.stats.iter().map(|(name, value)| {
            (name.to_string(), value.parse().map_or_else(|_| value.as_str().into(), Value::Number))
        });
        Self {
            property,
            verdict,
            counterexample: finding.explanation.as_ref().filter(|_| violation.is_some()),
            undefined_behaviour: finding.explanation.as_ref().filter(|_| violation.is_none()),
            violation,
            reason,
            assumed_functions: &finding.assumed_functions,
            witness: finding.judgement,
            invariants: &finding.invariants,
            stats: stats.collect(),
            evidence: &finding.evidence,
        }
    }
}

pub fn document<'a>(
    findings: impl Iterator<Item = (&'a str, &'a Finding)>,
    messages: &'a [String],
) -> String {
    let document = Document {
        messages,
        format_version: FORMAT_VERSION,
        heapmark_version: env!("CARGO_PKG_VERSION"),
        results: findings.map(Entry::new).collect(),
    };
    serde_json::to_string_pretty(&document).expect("every key is a string")
}
