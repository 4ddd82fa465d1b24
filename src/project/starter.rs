//! The files of a new project: an SDK's example game, with that SDK beside it, since no registry has it.

use std::path::Path;

use rust_embed::Embed;

use super::FILE_NAME;
use crate::base::{Error, Output, files};

const PACKAGE_JSON: &str = r#"{
  "private": true,
  "type": "module",
  "dependencies": { "tickscope": "file:tickscope" }
}
"#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    JavaScript,
    Python,
    CSharp,
}

/// Each with its path from the project's folder.
pub struct Starter(Vec<(String, Vec<u8>)>);

#[derive(Embed)]
#[folder = "sdk"]
#[include = "js/{package.json,tickscope.js,src/**}"]
#[include = "python/tickscope/**{.py,py.typed}"]
#[include = "csharp/Tickscope/**.cs"]
#[include = "{js,python,csharp}/example/*.{mjs,html,py,cs,csproj,ron,txt}"]
#[exclude = "*/example/*/*"]
struct Sdks;

impl Starter {
    pub fn of_sdk(language: Language) -> Self {
        Self(match language {
            Language::JavaScript => {
                let package = |to| embedded("js/", to).filter(|(path, _)| !path.contains("/example/"));
                // The second is what `npm install` would make of the first.
                package("tickscope/").chain(package("node_modules/tickscope/")).collect()
            }
            Language::Python => embedded("python/tickscope/", "tickscope/").collect(),
            Language::CSharp => embedded("csharp/Tickscope/", "Tickscope/").collect(),
        })
    }

    pub fn with_example(language: Language) -> Self {
        let mut starter = Self::of_sdk(language);
        starter.0.extend(match language {
            Language::JavaScript => {
                embedded("js/example/", "").chain([("package.json".to_owned(), PACKAGE_JSON.into())]).collect()
            }
            Language::Python => embedded("python/example/", "").collect(),
            Language::CSharp => csharp_example(),
        });
        starter
    }

    /// Nothing is written if any of its files is there with other content.
    pub fn write_to(&self, folder: &Path) -> Result<(), Error> {
        for (name, content) in &self.0 {
            let path = folder.join(name);
            if path.exists() && files::read_bytes(&path)? != *content {
                return Err(Error::new("it would be replaced, so nothing was written")
                    .help("Move it away, or name a new folder. To add the SDK to a game of yours, use --sdk-only.")
                    .in_file(path));
            }
        }
        for (name, content) in &self.0 {
            let path = folder.join(name);
            files::create_folder(files::folder_of(&path))?;
            Output::file(&path).write(content)?;
        }
        Ok(())
    }
}

fn embedded(from: &'static str, to: &'static str) -> impl Iterator<Item = (String, Vec<u8>)> {
    Sdks::iter().filter_map(move |path| {
        Some((format!("{to}{}", path.strip_prefix(from)?), Sdks::get(&path)?.data.into_owned()))
    })
}

/// It has a project for each runtime. Where only Mono is installed, that one gets the usual name.
fn csharp_example() -> Vec<(String, Vec<u8>)> {
    let has_only_mono = which::which("dotnet").is_err() && which::which("mcs").is_ok();
    let adapted = |(name, content): (String, Vec<u8>)| match name.as_str() {
        "mono.ron" => {
            let project = String::from_utf8_lossy(&content).replace("../Tickscope/", "Tickscope/");
            (if has_only_mono { FILE_NAME.to_owned() } else { name }, project.into_bytes())
        }
        FILE_NAME if has_only_mono => ("dotnet.ron".to_owned(), content),
        _ => (name, content),
    };
    embedded("csharp/example/", "").map(adapted).collect()
}
