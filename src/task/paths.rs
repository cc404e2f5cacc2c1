//! File-name patterns, and arithmetic on paths, of which only `resolved` follows links.
//! Patterns match what they match in BenchExec, so that both plan the same runs.

use std::path::{Component, Path, PathBuf};

/// The existing paths that `pattern` matches, relative to `base`, sorted by their bytes.
///
/// `~`, `$NAME` and `${NAME}` are expanded first. A wildcard matches neither `/` nor a leading
/// dot. Nothing in `base` is special, and a name that only looks like a pattern matches itself.
pub fn expand(pattern: &str, base: &Path) -> Vec<PathBuf> {
    let expanded = expand_environment(pattern);
    let mut found = Vec::new();
    if expanded.contains(['*', '?', '[']) {
        found = match_wildcards(&expanded, base);
    }
    if found.is_empty() {
        let literals = [&expanded, pattern].map(|name| normalise(&base.join(name)));
        found.extend(literals.into_iter().find(|path| path.symlink_metadata().is_ok()));
    }
    found.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    found
}

fn match_wildcards(pattern: &str, base: &Path) -> Vec<PathBuf> {
    let base = glob::Pattern::escape(&base.to_string_lossy());
    let pattern = single_stars(&normalise(&Path::new(&base).join(pattern)).to_string_lossy());
    let (Ok(found), Ok(pattern)) = (glob::glob(&pattern), glob::Pattern::new(&pattern)) else {
        return Vec::new();
    };
    // Given to `glob` itself, these options panic at a name that is not UTF-8.
    let shown = glob::MatchOptions {
        case_sensitive: true,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    found.flatten().filter(|path| pattern.matches_path_with(path, shown)).collect()
}

/// `pattern` with one `*` for each run of them.
pub fn single_stars(pattern: &str) -> String {
    let mut characters = Vec::from_iter(pattern.chars());
    characters.dedup_by(|a, b| (*a, *b) == ('*', '*'));
    characters.into_iter().collect()
}

/// Expands a leading `~`, `$NAME` and `${NAME}`. A variable that is not set stays as it is.
pub fn expand_environment(text: &str) -> String {
    expand_variables(text, |name| std::env::var(name).ok())
}

fn expand_variables(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut expanded = String::new();
    let mut rest = text;
    if (text == "~" || text.starts_with("~/"))
        && let Some(home) = value_of("HOME")
    {
        (expanded, rest) = (home, &text[1..]);
    }
    while let Some((before, after)) = rest.split_once('$') {
        expanded.push_str(before);
        let word = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let bare = after.split_at(word.unwrap_or(after.len()));
        let (name, tail) = after.strip_prefix('{').and_then(|s| s.split_once('}')).unwrap_or(bare);
        let (value, tail) = value_of(name).map_or(("$".to_owned(), after), |value| (value, tail));
        expanded.push_str(&value);
        rest = tail;
    }
    expanded + rest
}

/// `path` without `.` and without `name/..`; the empty path is `.`.
pub fn normalise(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    if parts.is_empty() { PathBuf::from(".") } else { parts.iter().collect() }
}

/// `path` from the root, normalised.
pub fn absolute(path: &Path) -> PathBuf {
    let path = normalise(path);
    normalise(&std::path::absolute(&path).unwrap_or(path))
}

/// The way from the directory `start` to `path`.
pub fn relative(path: &Path, start: &Path) -> PathBuf {
    let (path, start) = (absolute(path), absolute(start));
    let shared = path.components().zip(start.components()).take_while(|(a, b)| a == b).count();
    let up = start.components().skip(shared).map(|_| Component::ParentDir);
    normalise(&up.chain(path.components().skip(shared)).collect::<PathBuf>())
}

/// The directory that holds `file`; empty for a bare name.
pub fn directory_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// Each place on `PATH` where a program of this name could be, in order.
pub fn on_search_path(program: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let directories: Vec<_> = std::env::split_paths(&search_path).collect();
    directories.into_iter().map(move |directory| directory.join(&program))
}

/// One name for a file, by whatever links it is reached. The file need not exist.
pub fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| absolute(path))
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn wildcards_are_sorted_and_skip_hidden_files() {
        let root = tempfile::tempdir().unwrap();
        let base = root.path().join("odd [dir]");
        std::fs::create_dir(&base).unwrap();
        for name in ["b.c", "a.c", ".hidden.c", "D.C", "x[1].i"] {
            std::fs::write(base.join(name), "").unwrap();
        }
        std::fs::write(base.join(std::ffi::OsStr::from_bytes(b"\xe9.txt")), "").unwrap();
        assert_eq!(expand("sub/../**.c", &base), [base.join("a.c"), base.join("b.c")]);
        assert_eq!(expand("x[1].i", &base), [base.join("x[1].i")]);
        assert!(expand("missing.c", &base).is_empty());
    }

    #[test]
    fn only_variables_that_are_set_are_expanded() {
        let value_of = |name: &str| ["HOME", "A"].contains(&name).then(|| format!("<{name}>"));
        let expanded = expand_variables("~/$A/${A}b/$Ab/$(A)/${A/$", value_of);
        assert_eq!(expanded, "<HOME>/<A>/<A>b/$Ab/$(A)/${A/$");
    }

    #[test]
    fn paths_are_related_by_their_text() {
        assert_eq!(normalise(Path::new("./a/../../b/./c/")), Path::new("../b/c"));
        assert_eq!(relative(Path::new("/a/b/c"), Path::new("/a/d")), Path::new("../b/c"));
        assert_eq!(relative(Path::new("a"), Path::new("a")), Path::new("."));
    }
}
