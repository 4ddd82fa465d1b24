//! `init`: a starting project in another language.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::console::{CommandResult, ExitStatus, say};
use crate::project::{Language, Starter};

#[derive(Args)]
pub struct InitArgs {
    #[arg(ignore_case = true)]
    language: LanguageName,
    /// Where to write it; nothing that is there is replaced
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Write the SDK without the example game, to use in a game of your own
    #[arg(long)]
    sdk_only: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum LanguageName {
    /// For Node, or a page in a browser
    #[value(aliases = ["javascript", "node", "ts", "typescript"])]
    Js,
    /// With or without pygame
    #[value(alias = "py")]
    Python,
    /// For .NET or Mono
    #[value(aliases = ["cs", "c#", "dotnet"])]
    Csharp,
}

pub fn run(args: &InitArgs) -> CommandResult {
    let (language, name, page) = match args.language {
        LanguageName::Js => (Language::JavaScript, "JavaScript", "javascript"),
        LanguageName::Python => (Language::Python, "Python", "python"),
        LanguageName::Csharp => (Language::CSharp, "C#", "csharp"),
    };
    let folder = args.folder.display().to_string();
    if args.sdk_only {
        Starter::of_sdk(language).write_to(&args.folder)?;
        say(format!("Wrote the {name} SDK into {folder}. The manual's docs/{page}.md shows how to use it."))?;
    } else {
        Starter::with_example(language).write_to(&args.folder)?;
        let quote = if folder.contains(' ') { "\"" } else { "" };
        say(format!("Wrote a {name} game, its tickscope.ron and the SDK into {folder}. To play and debug it:"))?;
        say(format!("  tickscope --project {quote}{folder}{quote}"))?;
    }
    Ok(ExitStatus::Yes)
}
