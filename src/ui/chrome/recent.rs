//! The files and projects that were last used.

use std::path::{Path, PathBuf};

use eframe::egui::Response;

use crate::base::files;
use crate::model::{Command, OpenTarget};
use crate::ui::action::Message;

const MAX_RECENT: usize = 10;

/// The latest first.
#[derive(Clone, Copy)]
pub struct Recent<'a> {
    pub files: &'a [PathBuf],
    pub projects: &'a [PathBuf],
}

pub(super) struct RecentEntry<'a> {
    pub name: String,
    path: &'a Path,
    open: fn(PathBuf) -> Command,
}

impl RecentEntry<'_> {
    pub fn attach_to(&self, response: Response, messages: &mut Vec<Message>) {
        if response.on_hover_text(self.path.display().to_string()).clicked() {
            messages.push((self.open)(self.path.to_owned()).into());
        }
    }
}

impl<'a> Recent<'a> {
    pub fn remember(list: &mut Vec<PathBuf>, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        list.retain(|known| *known != path);
        list.insert(0, path);
        list.truncate(MAX_RECENT);
    }

    /// Each under its heading.
    pub(super) fn lists(self) -> [(&'static str, Vec<RecentEntry<'a>>); 2] {
        let file = |path: &'a PathBuf| RecentEntry {
            name: files::name_of(path),
            path,
            open: |path| if path.is_dir() { Command::OpenLibrary(path) } else { Command::Open(OpenTarget::File(path)) },
        };
        // Most have the same file name, so they go by the folder.
        let project = |path: &'a PathBuf| RecentEntry {
            name: format!("{} ({})", files::name_of(files::folder_of(path)), files::name_of(path)),
            path,
            open: Command::OpenProject,
        };
        [
            ("Recent files", self.files.iter().map(file).collect()),
            ("Recent projects", self.projects.iter().map(project).collect()),
        ]
    }
}
