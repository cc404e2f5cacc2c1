//! Property files and property names. A file is read by what it says, never by its name, and
//! whatever is not exactly a property that heapmark decides is `Property::Unsupported`.

use std::collections::BTreeSet;
use std::path::Path;

use super::property::is_builtin;
use super::{InputError, Property, paths, read_text};

const MAX_MEGABYTES: u64 = 1;

/// What a property file asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    Verify(Property),
    /// A test suite that covers something, which is no verification question.
    Cover,
}

/// A property file, or the one that a property name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Specification {
    /// The file's stem.
    pub name: String,
    /// The function in which execution starts.
    pub entry: String,
    pub goal: Goal,
    /// The statements of the file, as a witness quotes them.
    pub text: String,
}

/// The names that `--property` takes, with their formulas.
const NAMED: [(&str, &[&str]); 7] = [
    ("valid-memsafety", &["G valid-free", "G valid-deref", "G valid-memtrack"]),
    ("valid-memcleanup", &["G valid-memcleanup"]),
    ("unreach-call", &["G ! call(reach_error())"]),
    ("assertions", &["G assert"]),
    ("no-overflow", &["G ! overflow"]),
    ("no-data-race", &["G ! data-race"]),
    ("termination", &["F end"]),
];

/// What one statement of a property file says.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Formula {
    NoCall(String),
    Named(&'static str),
    Cover,
}

impl Specification {
    /// The meaning of an argument of `--property`: a property's name, or else a property file.
    pub fn from_argument(argument: &Path) -> Result<Self, InputError> {
        if let Some(named) = argument.to_str().and_then(Self::named) {
            return Ok(named);
        }
        if !argument.exists() {
            let names = NAMED.map(|(name, _)| name).join(", ");
            let cause = format!("neither a property file nor one of the names {names}");
            return Err(InputError::new(argument, cause));
        }
        Self::read(argument)
    }

    /// The property of this name, for a program that starts in `main`.
    pub fn named(name: &str) -> Option<Self> {
        let (_, formulas) = NAMED.iter().find(|(known, _)| *known == name)?;
        let check = |formula| format!("CHECK( init(main()), LTL({formula}) )\n");
        Self::parse(Path::new(name), &formulas.iter().map(check).collect::<String>()).ok()
    }

    /// Reads a property file.
    pub fn read(file: &Path) -> Result<Self, InputError> {
        Self::parse(file, &read_text(file, MAX_MEGABYTES)?)
    }

    /// Parses the text of a property file; `file` gives the name and is blamed for errors.
    pub fn parse(file: &Path, text: &str) -> Result<Self, InputError> {
        let statements = statements(text);
        let mut entry: Option<String> = None;
        let mut formulas = BTreeSet::new();
        for (line, statement) in &statements {
            let fault = |cause| InputError::at(file, *line, cause);
            let (start, formula) = parse_statement(statement).map_err(fault)?;
            let first = entry.get_or_insert_with(|| start.clone());
            if *first != start {
                return Err(fault(format!(
                    "starts in `{start}`, but an earlier line in `{first}`"
                )));
            }
            formulas.insert(formula);
        }
        let entry = entry.ok_or_else(|| InputError::at(file, 1, "holds no property"))?;
        let stem = paths::normalise(file).file_stem().map(|s| s.to_string_lossy().into_owned());
        let text = statements.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n");
        Ok(Self { name: stem.unwrap_or_default(), entry, goal: goal_of(formulas), text })
    }
}

/// The statements with their first lines. One goes on over lines until its parentheses close.
fn statements(text: &str) -> Vec<(usize, String)> {
    let mut statements: Vec<(usize, String)> = Vec::new();
    let mut open = 0;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
            continue;
        }
        match statements.last_mut() {
            Some((_, statement)) if open > 0 => statement.extend([" ", line]),
            _ => statements.push((number, line.to_owned())),
        }
        open = (open + line.matches('(').count()).saturating_sub(line.matches(')').count());
    }
    statements
}

/// The entry function and the formula of one statement.
fn parse_statement(statement: &str) -> Result<(String, Formula), String> {
    let compact: String = statement.split_whitespace().collect();
    let parts = |keyword, logic| {
        let (entry, formula) = between(&compact, keyword, "))")?.split_once("()),")?;
        Some((function_name(entry)?, formula.strip_prefix(logic)?))
    };
    if let Some((entry, _)) = parts("COVER(init(", "FQL(") {
        return Ok((entry, Formula::Cover));
    }
    if statement.split_whitespace().take(2).any(|word| word == "AUTOMATON") {
        return Err("this looks like an automaton, which goes with --spec".into());
    }
    let (entry, formula) = parts("CHECK(init(", "LTL(")
        .ok_or("expected a property of the form `CHECK( init(main()), LTL(...) )`")?;
    let unknown = || {
        let written = statement.split_once("LTL").map_or(statement, |(_, rest)| rest);
        let written = written.strip_suffix(')').unwrap_or(written).trim();
        format!("LTL{written:.80} is no formula of SV-COMP")
    };
    Ok((entry, parse_formula(formula).ok_or_else(unknown)?))
}

fn parse_formula(formula: &str) -> Option<Formula> {
    if let Some(function) = between(formula, "G!call(", "())") {
        return function_name(function).map(Formula::NoCall);
    }
    Some(Formula::Named(match formula {
        "Gvalid-deref" => "valid-deref",
        "Gvalid-free" => "valid-free",
        "Gvalid-memtrack" => "valid-memtrack",
        "Gvalid-memcleanup" => "valid-memcleanup",
        "G!overflow" => "no-overflow",
        "Gassert" => "assertions",
        "G!data-race" => "no-data-race",
        "G!deadlock" => "no-deadlock",
        "Gdef-behavior" => "def-behavior",
        "Fend" => "termination",
        _ if between(formula, "G!label(", ")").is_some() => "unreach-label",
        _ => return None,
    }))
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    text.strip_prefix(start)?.strip_suffix(end)
}

fn function_name(text: &str) -> Option<String> {
    let is_name = text.chars().all(|c| c.is_alphanumeric() || "_$.".contains(c));
    (is_name && !text.is_empty()).then(|| text.to_owned())
}

/// The front end puts an instruction in place of these, which no observer sees.
fn leaves_no_call(function: &str) -> bool {
    is_builtin(function) || function == "alloca" || function.starts_with("__VERIFIER_nondet_")
}

fn goal_of(formulas: BTreeSet<Formula>) -> Goal {
    use Formula::{Cover, Named, NoCall};
    let formulas: Vec<Formula> = formulas.into_iter().collect();
    Goal::Verify(match formulas.as_slice() {
        [Cover] => return Goal::Cover,
        [NoCall(function)] if leaves_no_call(function) => {
            Property::Unsupported(format!("unreach-call of `{function}`"))
        }
        [NoCall(function)] => Property::UnreachCall(function.clone()),
        [Named("valid-deref"), Named("valid-free"), Named("valid-memtrack")] => Property::MemSafety,
        [Named("valid-memcleanup")] => Property::MemCleanup,
        [Named("no-overflow")] => Property::NoOverflow,
        [Named("assertions")] => Property::Assertions,
        other => {
            let names = other.iter().map(|formula| match formula {
                NoCall(_) => "unreach-call",
                Named(name) => name,
                Cover => "coverage",
            });
            Property::Unsupported(names.collect::<Vec<_>>().join(" with "))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Specification, InputError> {
        Specification::parse(Path::new("dir/no-overflow.prp"), text)
    }

    #[test]
    fn the_text_decides_and_not_the_name() {
        let read = parse("\r\nCHECK(init(start()),\r\n  LTL( G !call( fail_7() ) ))\r\n").unwrap();
        assert_eq!((read.name.as_str(), read.entry.as_str()), ("no-overflow", "start"));
        assert_eq!(read.goal, Goal::Verify(Property::UnreachCall("fail_7".into())));
    }

    #[test]
    fn every_name_has_a_meaning() {
        assert!(NAMED.iter().all(|(name, _)| Specification::named(name).is_some()));
        let goal = |name| Specification::named(name).unwrap().goal;
        assert_eq!(goal("valid-memsafety"), Goal::Verify(Property::MemSafety));
        assert_eq!(goal("termination"), Goal::Verify(Property::Unsupported("termination".into())));
    }

    #[test]
    fn part_of_memory_safety_is_not_memory_safety() {
        let goal = parse("CHECK( init(main()), LTL(G valid-free) )").unwrap().goal;
        assert_eq!(goal, Goal::Verify(Property::Unsupported("valid-free".into())));
    }

    #[test]
    fn coverage_is_no_verification_question() {
        let read = parse("COVER( init(main()), FQL(COVER EDGES(@CALL(reach_error))) )").unwrap();
        assert_eq!(read.goal, Goal::Cover);
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        let error = |text| parse(text).unwrap_err().to_string();
        assert_eq!(error(" \n"), "dir/no-overflow.prp:1: holds no property");
        assert_eq!(
            error("\nCHECK( init(main()), LTL(G valid-fre) )"),
            "dir/no-overflow.prp:2: LTL(G valid-fre) is no formula of SV-COMP"
        );
        assert!(error("CHECK( init(main()), LTL(F end)").contains(":1: expected a property"));
        let two = "CHECK( init(a()), LTL(F end) )\nCHECK( init(b()), LTL(F end) )";
        assert!(error(two).ends_with(":2: starts in `b`, but an earlier line in `a`"));
    }
}
