//! Links from the page to tasks, logs and whatever a definition's `href` names.
//! A link is a web address or a percent-encoded relative path, so none can run a script.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::report::input::{is_web_address, log_path};
use crate::report::table::{Entry, Link, Task};
use crate::task::paths::{absolute, directory_of, relative};
use crate::task::replace_variables;

const SPECIAL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn encoded(text: &str) -> String {
    utf8_percent_encode(text, SPECIAL).to_string()
}

/// The link to a file from a page in `folder`.
pub fn to_file(file: &Path, folder: &Path) -> String {
    encoded(&relative(file, folder).to_string_lossy())
}

/// A column's `href` for one cell.
pub fn of_cell(
    Link { template: href, base }: &Link,
    task: &Task,
    entry: &Entry,
    value: &str,
    folder: &Path,
) -> String {
    let (task_file, log) = (Path::new(&task.name), log_path(entry.file, entry.run));
    let variable = |name: &str| -> Option<PathBuf> {
        let (file, part) = match name.split_once('_') {
            None if name == "value" => return Some(value.into()),
            Some(("taskdef" | "inputfile", part)) => (task_file, part),
            Some(("logfile", part)) => (log.as_path(), part),
            _ => return None,
        };
        match part {
            "name" => file.file_name().map(PathBuf::from),
            "path" => Some(relative(directory_of(file), base)),
            "path_abs" => Some(absolute(directory_of(file))),
            _ => None,
        }
    };
    let is_web = is_web_address(href);
    let link = replace_variables(href, |name| {
        let text = variable(name)?.to_string_lossy().into_owned();
        Some(if is_web { encoded(&text) } else { text })
    });
    if is_web { link } else { to_file(&base.join(link), folder) }
}
