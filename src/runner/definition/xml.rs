//! Reads the XML of a benchmark definition. No DTD is ever fetched.

use std::path::Path;

use roxmltree::Node;

use super::{
    Column, Common, Definition, PropertyFile, Requirements, RunDefinition, RunLimits, TaskSet,
    Text, VerdictFilter,
};
use crate::results::Expected;
use crate::runner::Warn;
use crate::runner::units::{Bytes, parse_count, parse_duration, parse_memory_limit};
use crate::task::{InputError, children, parse_xml, paths, read_text};

const MAX_MEGABYTES: u64 = 100;

/// Each element that has children or attributes, with their names.
const SCHEMA: [(&str, &str, &str); 8] = [
    (
        "benchmark",
        "rundefinition option propertyfile tasks requiredfiles resultfiles require columns",
        "tool displayName memlimit timelimit walltimelimit hardtimelimit cpuCores threads",
    ),
    ("rundefinition", "tasks option propertyfile requiredfiles", "name"),
    (
        "tasks",
        "include includesfile exclude excludesfile append withoutfile option propertyfile \
         requiredfiles",
        "name",
    ),
    ("columns", "column", ""),
    ("column", "", "title numberOfDigits"),
    ("option", "", "name"),
    ("propertyfile", "", "expectedverdict together"),
    ("require", "", "cpuModel cpuCores memory"),
];

type Result<T> = std::result::Result<T, InputError>;

impl Definition {
    pub fn read(file: &Path, warn: Warn<'_>) -> Result<Self> {
        Self::parse(file, &read_text(file, MAX_MEGABYTES)?, warn)
    }

    fn parse(file: &Path, text: &str, warn: Warn<'_>) -> Result<Self> {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let source = Source { file, line_ends };
        if file.extension().is_some_and(|extension| extension == "yml" || extension == "c") {
            let cause =
                "this is no benchmark definition; `heapmark verify` takes a task or a program";
            return Err(InputError::new(file, cause));
        }
        let document = parse_xml(file, text)?;
        let root = document.root_element();
        if !root.has_tag_name("benchmark") {
            return Err(source.fault(root, "the root element must be <benchmark>"));
        }
        source.check_names(root, warn)?;
        source.benchmark(root)
    }
}

/// An element's text, without the comments in it.
fn text_of(node: Node<'_, '_>) -> String {
    node.children().filter(Node::is_text).filter_map(|child| child.text()).collect()
}

fn name_of(node: Node<'_, '_>) -> Option<String> {
    node.attribute("name").filter(|name| !name.is_empty()).map(str::to_owned)
}

struct Source<'a> {
    file: &'a Path,
    line_ends: Vec<usize>,
}

impl Source<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    fn fault(&self, node: Node<'_, '_>, cause: impl std::fmt::Display) -> InputError {
        InputError::at(self.file, self.line(node.range().start), cause)
    }

    /// A misspelt name would silently drop a limit or some tasks, so each gets a warning.
    fn check_names(&self, node: Node<'_, '_>, warn: Warn<'_>) -> Result<()> {
        let name = node.tag_name().name();
        let (_, elements, attributes) =
            SCHEMA.iter().find(|entry| entry.0 == name).unwrap_or(&("", "", ""));
        let lists = |list: &str, name| list.split(' ').any(|known| known == name);
        for attribute in node.attributes().filter(|a| !lists(attributes, a.name())) {
            let cause = format!("<{name}> has no attribute `{}`; it is ignored", attribute.name());
            warn(self.fault(node, cause).to_string());
        }
        for child in node.children().filter(Node::is_element) {
            match child.tag_name().name() {
                "sourcefiles" => {
                    return Err(self.fault(child, "<sourcefiles> is now called <tasks>"));
                }
                known if lists(elements, known) => self.check_names(child, warn)?,
                other => {
                    let cause = format!("<{name}> has no element <{other}>; it is ignored");
                    warn(self.fault(child, cause).to_string());
                }
            }
        }
        Ok(())
    }

    fn attribute<T>(
        &self,
        node: Node<'_, '_>,
        name: &str,
        parse: impl Fn(&str) -> std::result::Result<T, String>,
    ) -> Result<Option<T>> {
        let parsed = node.attribute_node(name).map(|attribute| {
            let line = self.line(attribute.range().start);
            let fault = |cause| InputError::at(self.file, line, format!("{name}: {cause}"));
            parse(attribute.value()).map_err(fault)
        });
        parsed.transpose()
    }

    fn text(&self, node: Node<'_, '_>) -> Text {
        Text { text: text_of(node), line: self.line(node.range().start) }
    }

    /// The texts of the children of this name, none of which may be empty.
    fn texts(&self, node: Node<'_, '_>, name: &str) -> Result<Vec<Text>> {
        let checked = children(node, name).map(|child| match self.text(child) {
            text if text.text.trim().is_empty() => {
                Err(self.fault(child, format!("<{name}> is empty")))
            }
            text => Ok(text),
        });
        checked.collect()
    }

    fn benchmark(&self, root: Node<'_, '_>) -> Result<Definition> {
        let tool = root.attribute("tool").filter(|tool| !tool.is_empty());
        let tool =
            tool.ok_or_else(|| self.fault(root, "<benchmark> needs the attribute `tool`"))?;
        let columns = children(root, "columns").flat_map(|columns| children(columns, "column"));
        let digits = |text: &str| {
            text.trim().parse().map_err(|_| format!("`{text}` is no whole number from 0 to 255"))
        };
        let column = |node: Node<'_, '_>| {
            let pattern = text_of(node);
            let title = node.attribute("title").unwrap_or(&pattern).to_owned();
            Ok(Column { title, pattern, digits: self.attribute(node, "numberOfDigits", digits)? })
        };
        let run_definitions = children(root, "rundefinition").map(|node| self.run_definition(node));
        Ok(Definition {
            file: self.file.to_owned(),
            tool: Text { text: tool.to_owned(), line: self.line(root.range().start) },
            display_name: root.attribute("displayName").map(str::to_owned),
            limits: RunLimits {
                cpu_time: self.attribute(root, "timelimit", parse_duration)?,
                hard_cpu_time: self.attribute(root, "hardtimelimit", parse_duration)?,
                wall_time: self.attribute(root, "walltimelimit", parse_duration)?,
                memory: self.attribute(root, "memlimit", parse_memory_limit)?,
                cores: self.attribute(root, "cpuCores", parse_count)?,
            },
            parallel_runs: self.attribute(root, "threads", parse_count)?,
            requirements: self.requirements(root)?,
            result_files: self.result_files(root)?,
            columns: columns.map(column).collect::<Result<_>>()?,
            common: self.common(root)?,
            task_sets: self.task_sets(root)?,
            run_definitions: run_definitions.collect::<Result<_>>()?,
        })
    }

    fn requirements(&self, root: Node<'_, '_>) -> Result<Requirements> {
        // Unlike in `memlimit`, a bare number is allowed, and is megabytes.
        let memory = |text: &str| {
            text.parse::<u64>().map_or(text.into(), |n| format!("{n} MB")).parse::<Bytes>()
        };
        children(root, "require").try_fold(Requirements::default(), |earlier, node| {
            Ok(Requirements {
                cpu_model: node.attribute("cpuModel").map(str::to_owned).or(earlier.cpu_model),
                cores: self.attribute(node, "cpuCores", parse_count)?.or(earlier.cores),
                memory: self.attribute(node, "memory", memory)?.or(earlier.memory),
            })
        })
    }

    fn result_files(&self, root: Node<'_, '_>) -> Result<Vec<String>> {
        if children(root, "resultfiles").next().is_none() {
            return Ok(vec![".".into()]);
        }
        let patterns =
            children(root, "resultfiles").map(|node| (node, text_of(node).trim().to_owned()));
        let checked = patterns.filter(|(_, text)| !text.is_empty()).map(|(node, text)| {
            let leaves = paths::normalise(Path::new(&text)).starts_with("..");
            let cause = "<resultfiles> must not lead out of the working directory";
            if leaves { Err(self.fault(node, cause)) } else { Ok(text) }
        });
        checked.collect()
    }

    fn common(&self, node: Node<'_, '_>) -> Result<Common> {
        let words = children(node, "option").flat_map(|o| [name_of(o), Some(text_of(o))]).flatten();
        if let Some(second) = children(node, "propertyfile").nth(1) {
            return Err(self.fault(second, "there is a <propertyfile> in this element already"));
        }
        let property = children(node, "propertyfile").next().map(|node| {
            let expected_verdict = self.attribute(node, "expectedverdict", parse_filter)?;
            let switch = |text: &str| {
                text.trim().parse().map_err(|_| format!("`{text}` is neither true nor false"))
            };
            let together = self.attribute(node, "together", switch)?.unwrap_or(false);
            Ok(PropertyFile { pattern: self.text(node), expected_verdict, together })
        });
        Ok(Common {
            options: words.filter(|word| !word.is_empty()).collect(),
            property: property.transpose()?,
            required_files: self.texts(node, "requiredfiles")?,
        })
    }

    fn run_definition(&self, node: Node<'_, '_>) -> Result<RunDefinition> {
        Ok(RunDefinition {
            name: name_of(node),
            line: self.line(node.range().start),
            common: self.common(node)?,
            task_sets: self.task_sets(node)?,
        })
    }

    fn task_sets(&self, parent: Node<'_, '_>) -> Result<Vec<TaskSet>> {
        let task_set = |node| {
            Ok(TaskSet {
                name: name_of(node),
                line: self.line(Node::range(&node).start),
                common: self.common(node)?,
                include: self.texts(node, "include")?,
                include_sets: self.texts(node, "includesfile")?,
                exclude: self.texts(node, "exclude")?,
                exclude_sets: self.texts(node, "excludesfile")?,
                append: self.texts(node, "append")?,
                without_file: self.texts(node, "withoutfile")?,
            })
        };
        children(parent, "tasks").map(task_set).collect()
    }
}

fn parse_filter(text: &str) -> std::result::Result<VerdictFilter, String> {
    let filter = Expected::parse(text).map(VerdictFilter::Labelled);
    let filter = filter.or((text == "unknown").then_some(VerdictFilter::Unlabelled));
    filter.ok_or_else(|| format!("`{text}` is none of true, false, false(SUBPROPERTY) and unknown"))
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    fn error(text: &str) -> String {
        Definition::parse(Path::new("b.xml"), text, &drop).unwrap_err().to_string()
    }

    #[test]
    fn an_option_is_its_name_and_its_text_unsplit() {
        let text = r#"<!DOCTYPE benchmark [<!ENTITY n "9">]><benchmark tool="t">
            <option name="-a b">c <!-- no -->&n;</option><option name="-e"/><option>&lt;</option>
            </benchmark>"#;
        let definition = Definition::parse(Path::new("b.xml"), text, &drop).unwrap();
        assert_eq!(definition.common.options, ["-a b", "c 9", "-e", "<"]);
    }

    #[test]
    fn errors_name_the_line_and_the_cause() {
        assert!(
            error("<benchmark tool='t'>\n<tasks>\n</task>").starts_with("b.xml:3: malformed XML")
        );
        assert!(error("<benchmark tool='t'>\n<tasks/>\n").starts_with("b.xml:2: malformed XML"));
        assert_eq!(error("\n<benchmark/>"), "b.xml:2: <benchmark> needs the attribute `tool`");
        assert!(error("<benchmark tool='t'\nmemlimit='8 GiB'/>").starts_with("b.xml:2: memlimit:"));
        assert!(error(&"<a>".repeat(1_000_000)).contains("nested deeper"));
        let task = Definition::parse(Path::new("t.yml"), "format_version: '2.0'", &drop);
        assert!(task.unwrap_err().to_string().contains("`heapmark verify` takes a task"));
    }

    #[test]
    fn a_misspelt_name_gets_a_warning() {
        let warnings = Mutex::new(Vec::new());
        let text = "<benchmark tool='t' timeLimit='1'>\n<tasks><includefile/></tasks></benchmark>";
        Definition::parse(Path::new("b.xml"), text, &|w| warnings.lock().unwrap().push(w)).unwrap();
        let expected = [
            "b.xml:1: <benchmark> has no attribute `timeLimit`; it is ignored",
            "b.xml:2: <tasks> has no element <includefile>; it is ignored",
        ];
        assert_eq!(warnings.into_inner().unwrap(), expected);
    }
}
