//! What makes runs of different result files runs of the same task.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::results::{Expected, Run};
use crate::task::{TaskDefinition, paths, read_text};

/// The identity of a row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Task<'a> {
    /// A path from the working directory, or else an identifier.
    pub name: String,
    pub is_file: bool,
    pub property: Option<Arc<PropertyFile>>,
    pub expected: Option<Expected>,
    witness_category: Option<&'a str>,
    /// The `id` of the definition's `<result>`, which keeps equal tasks apart in a union.
    source_id: Option<&'a str>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct PropertyFile {
    pub name: String,
    path: Option<PathBuf>,
    /// Whether the file is there and holds a property of SV-COMP. Only then has a run a `score` cell.
    pub is_scored: bool,
}

impl<'a> Task<'a> {
    /// The headings of [`Self::details`].
    pub const DETAILS: [&'static str; 4] = ["property", "expected", "witness category", "run set"];

    /// What tells this task from others of its name.
    pub fn details(&self) -> [Option<String>; 4] {
        [
            self.property.as_ref().map(|property| property.name.clone()),
            self.expected.as_ref().map(Expected::to_string),
            self.witness_category.map(String::from),
            self.source_id.map(String::from),
        ]
    }

    /// For each of the details, whether the two tasks differ in it.
    pub fn differences(&self, other: &Self) -> [bool; 4] {
        [
            self.property != other.property,
            self.expected != other.expected,
            self.witness_category != other.witness_category,
            self.source_id != other.source_id,
        ]
    }

    /// The identity that survives moving the tasks: the last `depth` parts of the path, and the
    /// property's name.
    pub fn relocatable(&self, depth: usize) -> Self {
        let start = self.name.rmatch_indices('/').nth(depth - 1).map_or(0, |(slash, _)| slash + 1);
        let property =
            self.property.as_ref().map(|property| PropertyFile::absent(&property.name, None));
        Self {
            name: self.name[start..].to_owned(),
            property,
            expected: self.expected.clone(),
            ..*self
        }
    }
}

impl PropertyFile {
    fn absent(name: &str, path: Option<PathBuf>) -> Arc<Self> {
        Arc::new(Self { name: name.to_owned(), path, is_scored: false })
    }

    fn read(path: PathBuf, recorded_name: &str) -> Arc<Self> {
        let Ok(text) = read_text(&path, 1) else { return Self::absent(recorded_name, Some(path)) };
        let is_check = |line: &str| line.starts_with("CHECK") || line.trim().is_empty();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Arc::new(Self {
            name,
            path: Some(path),
            is_scored: text.contains("CHECK") && text.lines().all(is_check),
        })
    }
}

/// Finds the tasks of the runs of one result file, and reads each property file once.
pub struct TaskFinder<'a> {
    folder: &'a Path,
    source_id: Option<&'a str>,
    properties: FxHashMap<(&'a str, Option<&'a str>), Arc<PropertyFile>>,
}

impl<'a> TaskFinder<'a> {
    pub fn new(result_file: &'a Path, source_id: Option<&'a str>) -> Self {
        Self {
            folder: paths::directory_of(result_file),
            source_id,
            properties: FxHashMap::default(),
        }
    }

    pub fn task(&mut self, run: &'a Run) -> Task<'a> {
        let is_file = !run.files.is_empty();
        let name = if is_file {
            self.resolve(&run.name).to_string_lossy().into_owned()
        } else {
            run.name.clone()
        };
        let (property, expected) = match (run.property.as_deref(), run.property_file.as_deref()) {
            (None, _) => (None, None),
            (Some(property), None) if name.ends_with(".yml") => {
                match listed_property(&name, property) {
                    Some((property, expected)) => (Some(property), expected),
                    None => (Some(self.property(property, None)), None),
                }
            }
            (Some(property), file) => {
                (Some(self.property(property, file)), file.and(run.expected.clone()))
            }
        };
        let witness_category = run.values.get(Run::WITNESS_CATEGORY);
        Task { name, is_file, property, expected, witness_category, source_id: self.source_id }
    }

    fn resolve(&self, path: &str) -> PathBuf {
        paths::normalise(&self.folder.join(path))
    }

    fn property(&mut self, name: &'a str, file: Option<&'a str>) -> Arc<PropertyFile> {
        if let Some(known) = self.properties.get(&(name, file)) {
            return Arc::clone(known);
        }
        let property = match file {
            Some(file) => PropertyFile::read(self.resolve(file), name),
            None => PropertyFile::absent(name, None),
        };
        self.properties.insert((name, file), Arc::clone(&property));
        property
    }
}

/// Old result files give only a property's name; its file and label are in the task definition.
fn listed_property(task_file: &str, name: &str) -> Option<(Arc<PropertyFile>, Option<Expected>)> {
    let listed = TaskDefinition::read(Path::new(task_file)).ok()?.properties;
    let listed = listed
        .into_iter()
        .find(|listed| listed.file.file_stem().is_some_and(|stem| stem == name))?;
    let expected = Expected::of(&listed);
    Some((PropertyFile::read(listed.file, name), expected))
}
