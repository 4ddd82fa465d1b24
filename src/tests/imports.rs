//! The imports follow `docs/architecture.md`: no module uses a later one, and no file of `model` or `ui`
//! uses itself by way of others.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Such as `["ui", "panels", "state"]`.
type Module = Vec<String>;

/// The code of every module but the tests, without its comments.
fn read_modules(folder: &Path, parent: &Module, modules: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let module = if name == "mod" { parent.clone() } else { [parent.clone(), vec![name.clone()]].concat() };
        if ["tests", "games", "lib", "main", "fuzz"].contains(&name.as_str()) {
            continue;
        }
        if path.is_dir() {
            read_modules(&path, &module, modules);
        } else {
            let text = fs::read_to_string(&path).unwrap();
            let code =
                text.lines().take_while(|line| *line != "mod tests {").filter(|line| !line.trim().starts_with("//"));
            modules.insert(module, code.collect::<Vec<_>>().join("\n"));
        }
    }
}

/// Each path in the code, with those in a `use`'s braces spelt out.
fn paths_in(code: &str) -> Vec<String> {
    let is_in_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
    let mut paths: Vec<_> = code
        .split(|c| !is_in_path(c))
        .filter(|word| word.contains("::") && !word.ends_with("::"))
        .map(str::to_owned)
        .collect();
    for (start, _) in code.match_indices("::{") {
        let prefix = code[..start].rsplit(|c| !is_in_path(c)).next().unwrap();
        let names = code[start + 3..].split('}').next().unwrap();
        paths.extend(
            names.split(',').map(str::trim).filter(|name| !name.is_empty()).map(|name| format!("{prefix}::{name}")),
        );
    }
    paths
}

fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let mut modules = BTreeMap::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Vec::new(), &mut modules);
    let resolve = |from: &Module, path: &str| {
        let mut module = from.clone();
        for segment in path.split("::") {
            match segment {
                "crate" => module.clear(),
                "super" => {
                    module.pop();
                }
                name => module.push(name.to_owned()),
            }
        }
        (1..=module.len()).rev().map(|length| module[..length].to_vec()).find(|prefix| modules.contains_key(prefix))
    };
    let used_by = |module: &Module, code: &str| {
        // `pub(in crate::model)` is no import.
        let paths = paths_in(&code.replace("pub(in crate::", "pub(in "));
        paths.iter().filter_map(|path| resolve(module, path)).filter(|used| used != module).collect()
    };
    modules.iter().map(|(module, code)| (module.clone(), used_by(module, code))).collect()
}

#[test]
fn a_module_uses_only_those_above_it_in_the_table() {
    let manual = include_str!("../../docs/architecture.md");
    let rows = manual
        .lines()
        .skip_while(|line| !line.starts_with("| module"))
        .skip(2)
        .take_while(|line| line.starts_with('|'));
    let cells: Vec<_> = rows.map(|row| row.split('|').nth(1).unwrap()).collect();
    let row_of = |name: &str| {
        cells
            .iter()
            .position(|cell| cell.contains(&format!("`{name}`")))
            .unwrap_or_else(|| panic!("{name} is not in the table"))
    };
    for (module, used) in imports() {
        for other in used.iter().filter(|other| other[0] != module[0]) {
            assert!(row_of(&other[0]) < row_of(&module[0]), "{module:?} uses {other:?}");
        }
    }
}

#[test]
fn the_model_and_the_window_have_no_circle_of_imports() {
    let mut left = imports();
    left.retain(|module, _| ["model", "ui"].contains(&module[0].as_str()));
    assert!(left.len() > 50);
    while let Some((leaf, _)) = left.iter().find(|(_, used)| used.iter().all(|other| !left.contains_key(other))) {
        left.remove(&leaf.clone());
    }
    assert!(left.is_empty(), "these are in a circle, or use one: {:?}", left.keys());
}
