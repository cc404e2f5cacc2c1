//! The `${...}` variables of benchmark definitions.

use std::path::{Path, PathBuf};

use crate::task::{TaskDefinition, paths, replace_variables};

/// The variables that are the same for a whole benchmark.
#[derive(Debug)]
pub struct Variables {
    pub name: String,
    pub date: String,
    pub definition: PathBuf,
    pub log_folder: PathBuf,
}

impl Variables {
    /// `text` with each variable that has a value replaced by it. Values are not searched again.
    pub fn substitute(
        &self,
        text: &str,
        run_definition: Option<&str>,
        task: Option<&Path>,
    ) -> String {
        replace_variables(text, |name| match name {
            "benchmark_name" => Some(self.name.clone()),
            "benchmark_date" => Some(self.date.clone()),
            "rundefinition_name" | "test_name" => Some(run_definition.unwrap_or_default().into()),
            _ => self.path(name, task).map(|path| path.to_string_lossy().into_owned()),
        })
    }

    fn path(&self, name: &str, task: Option<&Path>) -> Option<PathBuf> {
        let directory = |file| match paths::directory_of(file) {
            empty if empty.as_os_str().is_empty() => PathBuf::from("."),
            directory => directory.to_owned(),
        };
        let of_task = |kind| {
            task.filter(|&task| TaskDefinition::is_named_like_one(task) == (kind == "taskdef"))
        };
        Some(match name.split_once('_')? {
            ("benchmark", "path") => directory(&self.definition),
            ("benchmark", "path_abs") => paths::absolute(&directory(&self.definition)),
            ("benchmark", "file") => self.definition.file_name()?.into(),
            ("benchmark", "file_abs") => paths::absolute(&self.definition),
            ("logfile", "path") => self.log_folder.clone(),
            ("logfile", "path_abs") => paths::absolute(&self.log_folder),
            (kind @ ("taskdef" | "inputfile"), "name") => of_task(kind)?.file_name()?.into(),
            (kind @ ("taskdef" | "inputfile"), "path") => directory(of_task(kind)?),
            (kind @ ("taskdef" | "inputfile"), "path_abs") => {
                paths::absolute(&directory(of_task(kind)?))
            }
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_has_the_variables_of_its_kind() {
        let (name, date, log_folder) = Default::default();
        let variables = Variables { name, date, definition: "b.xml".into(), log_folder };
        let text = "${benchmark_path} ${rundefinition_name} ${taskdef_name} ${inputfile_path} ${x";
        let substitute = |task| variables.substitute(text, Some("r"), Some(Path::new(task)));
        assert_eq!(substitute("d/t.yml"), ". r t.yml ${inputfile_path} ${x");
        assert_eq!(substitute("d/t.c"), ". r ${taskdef_name} d ${x");
    }
}
