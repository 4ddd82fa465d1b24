//! What the window remembers between runs. egui remembers the theme.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize};

use super::chrome::Recent;
use super::layout::{Arrangement, Layouts};
use super::overlays::Overlays;
use crate::model::Tools;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    pub layouts: Layouts,
    /// As release 1 saves its one layout.
    #[serde(skip_serializing, deserialize_with = "present")]
    layout: Option<Arrangement>,
    pub recent_files: Vec<PathBuf>,
    pub recent_projects: Vec<PathBuf>,
    pub overlays: Overlays,
    pub report_folder: String,
    pub tools: Tools,
    /// Of the visual log.
    pub hidden_categories: BTreeSet<String>,
}

impl Preferences {
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        let mut saved: Self =
            storage.and_then(|storage| eframe::get_value(storage, eframe::APP_KEY)).unwrap_or_default();
        if let Some(arrangement) = saved.layout.take() {
            saved.layouts.adopt_as_debug(arrangement);
        }
        saved
    }

    pub fn recent(&self) -> Recent<'_> {
        Recent { files: &self.recent_files, projects: &self.recent_projects }
    }
}

fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Arrangement>, D::Error> {
    Arrangement::deserialize(deserializer).map(Some)
}
