//! How a saved layout names its panels.

use serde::de::{self, EnumAccess, VariantAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::ui::panels::PANELS;

/// A panel's title. It is saved as an enum's variant would be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PanelId(pub &'static str);

impl Serialize for PanelId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit_variant("PanelId", 0, self.0)
    }
}

impl<'de> Deserialize<'de> for PanelId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_enum("PanelId", &[], PanelIdVisitor)
    }
}

struct PanelIdVisitor;

#[derive(Deserialize)]
#[serde(field_identifier)]
enum SavedTitle {
    Any(String),
}

impl<'de> de::Visitor<'de> for PanelIdVisitor {
    type Value = PanelId;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a panel's title")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, saved: A) -> Result<PanelId, A::Error> {
        let (SavedTitle::Any(title), variant) = saved.variant()?;
        variant.unit_variant()?;
        let kind = PANELS.iter().find(|kind| kind.title == title);
        kind.map(|kind| PanelId(kind.title)).ok_or_else(|| de::Error::unknown_variant(&title, &[]))
    }
}
