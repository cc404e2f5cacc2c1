//! Table definitions, as BenchExec's `table.dtd` has them. A fault is reported with its line.

use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::{Part, Source};
use crate::report::Warn;
use crate::report::table::{ColumnSpec, Link, Quantity};
use crate::task::{InputError, children, parse_xml, paths, read_text};

const MAX_MEGABYTES: u64 = 10;

/// What a table is to show.
#[derive(Default)]
pub struct Definition {
    /// None if the definition leaves the result files to the command line.
    pub sources: Option<Vec<Source<PathBuf>>>,
    /// The columns of every run set that has none of its own.
    pub columns: Vec<ColumnSpec>,
    /// The titles of the columns in which rows count as different; none means the status.
    pub diff_columns: Vec<String>,
}

impl Definition {
    pub fn read(file: &Path, warn: Warn) -> Result<Self, InputError> {
        let text = read_text(file, MAX_MEGABYTES)?;
        let document = parse_xml(file, &text)?;
        Parser { file, warn }.table(document.root_element())
    }
}

struct Parser<'a> {
    file: &'a Path,
    warn: Warn<'a>,
}

fn attribute(node: Node, name: &str) -> Option<String> {
    node.attribute(name).filter(|value| !value.is_empty()).map(String::from)
}

impl Parser<'_> {
    fn fault(&self, node: Node, cause: impl std::fmt::Display) -> InputError {
        InputError::at_node(self.file, node, cause)
    }

    fn table(&self, root: Node) -> Result<Definition, InputError> {
        if !root.has_tag_name("table") {
            let found = root.tag_name().name();
            return Err(self.fault(
                root,
                format!("not a table definition: its root element is <{found}>, not <table>"),
            ));
        }
        let columns = self.columns(root, &[])?;
        let mut sources: Option<Vec<_>> = None;
        for node in root.children().filter(Node::is_element) {
            match node.tag_name().name() {
                "result" => {
                    let columns = self.columns(node, &columns)?;
                    let single = |part: Part<PathBuf>| Source::single(part.file, part.id, &columns);
                    sources
                        .get_or_insert_default()
                        .extend(self.parts(node)?.into_iter().map(single));
                }
                "union" => sources.get_or_insert_default().push(self.union(node, &columns)?),
                "column" => {}
                other => {
                    return Err(self.fault(
                        node,
                        format!("<{other}> is none of <result>, <union> and <column>"),
                    ));
                }
            }
        }
        let is_relevant = |node: &Node| {
            node.attribute("relevantForDiff").is_some_and(|v| v.eq_ignore_ascii_case("true"))
        };
        let diff_columns = children(root, "column")
            .filter(is_relevant)
            .filter_map(|node| attribute(node, "title"));
        Ok(Definition { sources, columns, diff_columns: diff_columns.collect() })
    }

    fn union(&self, node: Node, defaults: &[ColumnSpec]) -> Result<Source<PathBuf>, InputError> {
        let mut parts: Vec<Part<PathBuf>> = Vec::new();
        for result in children(node, "result") {
            if let Some(column) = children(result, "column").next() {
                (self.warn)(
                    self.fault(column, "this <column> is ignored; move it up into the <union>")
                        .to_string(),
                );
            }
            for part in self.parts(result)? {
                if parts.iter().any(|known| known.file == part.file) {
                    return Err(self.fault(
                        result,
                        format!("{} is in this <union> twice", part.file.display()),
                    ));
                }
                parts.push(part);
            }
        }
        let title = attribute(node, "title").or_else(|| attribute(node, "name"));
        Ok(Source { parts, title, columns: self.columns(node, defaults)?, overlaps: false })
    }

    /// The files of a `<result>`. A pattern may match none, so that a definition can name results yet to come.
    fn parts(&self, node: Node) -> Result<Vec<Part<PathBuf>>, InputError> {
        let pattern = attribute(node, "filename")
            .ok_or_else(|| self.fault(node, "<result> has no filename"))?;
        let files = paths::expand(&pattern, paths::directory_of(self.file));
        if files.is_empty() {
            let fault = self.fault(node, format!("no file matches `{pattern}`"));
            if !pattern.contains(['*', '?', '[']) {
                return Err(fault);
            }
            (self.warn)(fault.to_string());
        }
        Ok(files
            .into_iter()
            .map(|file| Part { file, id: node.attribute("id").map(String::from) })
            .collect())
    }

    fn columns(
        &self,
        parent: Node,
        defaults: &[ColumnSpec],
    ) -> Result<Vec<ColumnSpec>, InputError> {
        let own: Vec<_> =
            children(parent, "column").map(|node| self.column(node)).collect::<Result<_, _>>()?;
        Ok(if own.is_empty() { defaults.to_vec() } else { own })
    }

    fn column(&self, node: Node) -> Result<ColumnSpec, InputError> {
        let pattern = node.text().filter(|text| !text.trim().is_empty()).map(String::from);
        let display_title = attribute(node, "displayTitle");
        let title = attribute(node, "title").or(display_title.clone()).or(pattern.clone());
        let digits = self.parsed(node, "numberOfDigits", |text| {
            text.trim().parse().ok().filter(|&digits| digits > 0)
        })?;
        let scale = self.parsed(node, "scaleFactor", |text| {
            // Unlike a cell, a factor may be written `.5` or `1e3`.
            let exponential = || text.trim().parse::<f64>().ok().map(|factor| factor.to_string());
            let plain = |text: &str| {
                Quantity::parse(text).filter(|factor| factor.unit.is_empty())?.number.finite()
            };
            plain(text).or_else(|| plain(&exponential()?)).filter(|factor| factor.is_positive())
        })?;
        let display_unit = node.attribute("displayUnit");
        if scale.is_some() && display_unit.is_none() {
            return Err(self.fault(node, "a scaleFactor needs a displayUnit beside it"));
        }
        Ok(ColumnSpec {
            title: title.ok_or_else(|| self.fault(node, "<column> has no title"))?,
            display_title,
            pattern,
            href: attribute(node, "href")
                .map(|template| Link { template, base: paths::directory_of(self.file).into() }),
            digits,
            source_unit: attribute(node, "sourceUnit"),
            display_unit: attribute(node, "displayUnit"),
            scale,
        })
    }

    /// An attribute that must be a positive number if it is there.
    fn parsed<T>(
        &self,
        node: Node,
        name: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, InputError> {
        let parse = |text: String| {
            parse(&text).ok_or_else(|| {
                self.fault(node, format!("{name} `{text}` is not a positive number"))
            })
        };
        attribute(node, name).map(parse).transpose()
    }
}
