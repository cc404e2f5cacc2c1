//! Format 1.0: a violation is an automaton over the operations of the program.

mod matching;
mod probes;
mod threads;
mod write;

use std::path::Path;
use std::str::FromStr;

pub use probes::{Matched, Reading};
use roxmltree::Node;
use rustc_hash::FxHashMap;
pub use write::violation_automaton;

use super::{Content, Header};
use crate::task::{DataModel, InputError, children, parse_xml};

#[derive(Clone)]
pub struct Automaton {
    states: Vec<State>,
    transitions: Vec<Transition>,
    /// By transition: its thread, counted from 0 in the order of creation.
    threads: Vec<Option<u32>>,
    entry: usize,
}

#[derive(Clone, Default)]
struct State {
    is_sink: bool,
    is_violation: bool,
    /// The transitions that leave it.
    out: Vec<usize>,
}

#[derive(Clone, Default)]
struct Transition {
    to: usize,
    file: Option<String>,
    line: Option<u32>,
    offsets: Option<(usize, usize)>,
    control: Option<bool>,
    enters_loop: bool,
    enters: Option<String>,
    leaves: Option<String>,
    assumptions: Vec<String>,
    scope: Option<String>,
    result_of: Option<String>,
    /// The one thread that may take it, if the program has threads.
    only_in: Option<u32>,
}

/// The elements of one document, with the defaults of its keys.
struct Elements<'a> {
    file: &'a Path,
    defaults: FxHashMap<&'a str, &'a str>,
}

pub fn read(file: &Path, text: &str) -> Result<(Header, Content), InputError> {
    let document = parse_xml(file, text.trim_start())?;
    let root = document.root_element();
    let keys = children(root, "key")
        .filter_map(|key| Some((key.attribute("id")?, children(key, "default").next()?.text()?)));
    let elements = Elements { file, defaults: keys.collect() };
    let graph = children(root, "graph").next().filter(|_| root.has_tag_name("graphml"));
    let graph = graph.ok_or_else(|| elements.fault(root, "it is no GraphML with a graph"))?;
    let header = elements.header(graph)?;
    let content = match elements.data(graph, "witness-type") {
        Some("violation_witness") => Content::Automaton(elements.automaton(graph)?),
        Some("correctness_witness") => Content::Unsupported("a proof in GraphML".into()),
        _ => return Err(elements.fault(graph, "its witness-type is not violation_witness")),
    };
    Ok((header, content))
}

impl<'a> Elements<'a> {
    fn fault(&self, at: Node, cause: impl std::fmt::Display) -> InputError {
        InputError::at_node(self.file, at, cause)
    }

    fn data(&self, element: Node<'a, '_>, key: &str) -> Option<&'a str> {
        let own = children(element, "data").find(|data| data.attribute("key") == Some(key));
        let text = own.map_or(self.defaults.get(key).copied(), |data| data.text());
        text.map(str::trim).filter(|text| !text.is_empty())
    }

    fn parsed<T: FromStr>(
        &self,
        element: Node<'a, '_>,
        key: &str,
    ) -> Result<Option<T>, InputError> {
        let parse = |text: &str| {
            text.parse().map_err(|_| self.fault(element, format!("`{text}` is no value for {key}")))
        };
        self.data(element, key).map(parse).transpose()
    }

    /// GraphML's booleans are Java's, which have any case.
    fn flag(&self, element: Node<'a, '_>, key: &str) -> Result<bool, InputError> {
        let text = self.data(element, key).unwrap_or("false");
        let value = text.to_lowercase().parse();
        value.map_err(|_| self.fault(element, format!("`{text}` is no value for {key}")))
    }

    fn header(&self, graph: Node<'a, '_>) -> Result<Header, InputError> {
        if let Some(language) = self.data(graph, "sourcecodelang").filter(|name| *name != "C") {
            return Err(self.fault(graph, format!("its language is {language}, not C")));
        }
        let hash = self.data(graph, "programhash");
        let hash = hash.ok_or_else(|| self.fault(graph, "it has no programhash"))?;
        // Until 2017 the format had SHA-1.
        let hash = (hash.len() != 40).then(|| hash.to_owned());
        let data_model = match self.data(graph, "architecture") {
            Some("32bit") => Some(DataModel::Ilp32),
            Some("64bit") => Some(DataModel::Lp64),
            _ => None,
        };
        let name = self.data(graph, "programfile").unwrap_or("the program").to_owned();
        let specification = self.data(graph, "specification").unwrap_or_default().to_owned();
        Ok(Header { files: vec![(name, hash)], specification, data_model })
    }

    fn automaton(&self, graph: Node<'a, '_>) -> Result<Automaton, InputError> {
        let (mut states, mut numbers, mut entries) = (Vec::new(), FxHashMap::default(), Vec::new());
        for node in children(graph, "node") {
            let id = node.attribute("id").ok_or_else(|| self.fault(node, "a node has no id"))?;
            if numbers.insert(id, states.len()).is_some() {
                return Err(self.fault(node, format!("two nodes have the id `{id}`")));
            }
            let is = |key| self.flag(node, key);
            entries.extend(is("entry")?.then_some(states.len()));
            states.push(State {
                is_sink: is("sink")?,
                is_violation: is("violation")?,
                out: Vec::new(),
            });
        }
        let [entry] = entries[..] else {
            return Err(self.fault(graph, format!("it has {} entry nodes, not one", entries.len())));
        };
        if !states.iter().any(|state| state.is_violation) {
            return Err(self.fault(graph, "it has no violation node"));
        }
        let mut transitions = Vec::new();
        for edge in children(graph, "edge") {
            let end = |name| {
                let number = edge.attribute(name).and_then(|id| numbers.get(id).copied());
                number.ok_or_else(|| self.fault(edge, format!("the {name} of an edge is no node")))
            };
            states[end("source")?].out.push(transitions.len());
            transitions.push(self.transition(edge, end("target")?)?);
        }
        Ok(Automaton { states, transitions, threads: self.threads(graph), entry })
    }

    /// An id that no edge has created is that of the first thread.
    fn threads(&self, graph: Node<'a, '_>) -> Vec<Option<u32>> {
        let (mut numbers, mut count) = (FxHashMap::default(), 0);
        let thread = |edge| {
            let own = self.data(edge, "threadId").map(|id| *numbers.entry(id).or_insert(0));
            let created = self.data(edge, "createThread");
            if let Some(id) = created.filter(|_| own.is_some()) {
                count += 1;
                numbers.insert(id, count);
            }
            own
        };
        children(graph, "edge").map(thread).collect()
    }

    fn transition(&self, edge: Node<'a, '_>, to: usize) -> Result<Transition, InputError> {
        let text = |key| self.data(edge, key).map(str::to_owned);
        let control = match self.data(edge, "control") {
            None => None,
            Some("condition-true") => Some(true),
            Some("condition-false") => Some(false),
            Some(other) => {
                return Err(self.fault(edge, format!("`{other}` is no value for control")));
            }
        };
        // Some tools write an equation as an assignment.
        let parts = self.data(edge, "assumption").unwrap_or_default().split(';').map(str::trim);
        let parts =
            parts.filter(|part| !part.is_empty()).map(|part| part.replacen(" = ", " == ", 1));
        Ok(Transition {
            to,
            file: text("originfile"),
            line: self.parsed(edge, "startline")?.or(self.parsed(edge, "endline")?),
            offsets: self.parsed(edge, "startoffset")?.zip(self.parsed(edge, "endoffset")?),
            control,
            enters_loop: self.flag(edge, "enterLoopHead")?,
            enters: text("enterFunction"),
            leaves: text("returnFromFunction").or_else(|| text("returnFrom")),
            assumptions: parts.collect(),
            scope: text("assumption.scope"),
            result_of: text("assumption.resultfunction"),
            only_in: None,
        })
    }
}
