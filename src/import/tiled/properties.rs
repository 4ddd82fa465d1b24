//! Tiled's custom properties as labels, with the members of classes and the defaults that a project gives them.

use std::collections::{BTreeMap, HashMap};

use ::tiled::{Properties, PropertyValue};
use serde::Deserialize;
use serde_json::Value as Json;

use super::element::Element;
use crate::base::{disk, files};
use crate::game::Loader;
use crate::import::hint::Hint;
use crate::import::parse_json;
use crate::import::raw_map::Labels;

/// Properties whose value, not whose name, says what a thing is.
const NAMING_PROPERTIES: [&str; 6] = ["type", "kind", "class", "tag", "name", "collision"];
/// How many folders above a map its project may be.
const PROJECT_LEVELS: usize = 5;
/// A class may have members of its own class.
const DEEPEST: usize = 8;

/// What is kept of a property, as the first letter of its value, for the `tiled` crate is given only text.
const TEXT: char = 't';
const NUMBER: char = 'n';
const ENUM: char = 'e';
const CLASS: char = 'c';

fn tagged(kind: Option<&str>, custom_type: Option<&str>, value: &str) -> String {
    match (kind, custom_type) {
        (Some("class"), class) => format!("{CLASS}{}", class.unwrap_or_default()),
        (Some("int" | "float" | "object"), _) => format!("{NUMBER}{value}"),
        (_, Some(_)) => format!("{ENUM}{value}"),
        _ => format!("{TEXT}{value}"),
    }
}

/// Makes each member of a class property one of its own, such as `physics.solid`, and each value text.
pub fn flatten(properties: &mut Element) {
    let mut pending: Vec<_> = properties.children.drain(..).map(|property| (String::new(), property)).collect();
    while let Some((prefix, mut property)) = pending.pop() {
        let name = format!("{prefix}{}", property.get("name").unwrap_or_default());
        let value =
            tagged(property.get("type"), property.get("propertytype"), property.get("value").unwrap_or_default());
        let members = property.children.drain(..).flat_map(|members| members.children);
        pending.extend(members.map(|member| (format!("{name}."), member)));
        let attributes = vec![("name".to_owned(), name), ("value".to_owned(), value)];
        properties.children.push(Element { name: "property".to_owned(), attributes, ..Element::default() });
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Project {
    property_types: Vec<Class>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Class {
    name: String,
    members: Vec<Member>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Member {
    name: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    property_type: Option<String>,
    value: Json,
}

/// The members of each class of the map's project.
#[derive(Default)]
pub struct Classes(HashMap<String, Vec<Member>>);

impl Classes {
    /// The project is the nearest `.tiled-project` in the map's folder or above.
    pub fn find(loader: &mut Loader) -> Self {
        let folder = std::path::absolute(files::folder_of(loader.path())).unwrap_or_default();
        let in_folder = |folder: &std::path::Path| {
            disk::list(folder).into_iter().find(|path| files::has_extension(path, &["tiled-project"]))
        };
        let Some(path) = folder.ancestors().take(PROJECT_LEVELS + 1).find_map(in_folder) else {
            return Self::default();
        };
        let name = files::name_of(&path);
        match loader.text_of(&path).and_then(|text| parse_json::<Project>(&text)) {
            Ok(project) => {
                loader.note(format!("Using the classes of {name}."));
                Self(project.property_types.into_iter().map(|class| (class.name, class.members)).collect())
            }
            Err(error) => {
                loader.warn(format!("The classes of {name} were left out: {error}"));
                Self::default()
            }
        }
    }

    pub fn labels(&self, name: &str, class: &str, properties: &Properties) -> Labels {
        let text = |(name, value): (&String, &PropertyValue)| match value {
            PropertyValue::StringValue(value) => Some((name.clone(), value.clone())),
            _ => None,
        };
        let mut values: BTreeMap<_, _> = properties.iter().filter_map(text).collect();
        let of_members =
            values.iter().filter_map(|(name, value)| Some((format!("{name}."), value.strip_prefix(CLASS)?.to_owned())));
        for (prefix, class) in of_members.collect::<Vec<_>>().into_iter().chain([(String::new(), class.to_owned())]) {
            self.add_defaults(&class, &prefix, &Json::Null, &mut values, 0);
        }
        let mut labels = Labels { class: class.to_owned(), ..Labels::named(name) };
        values.iter().for_each(|(name, value)| read_property(name, value, &mut labels));
        labels
    }

    /// `changed` has the values in which a member of a class differs from its own class.
    fn add_defaults(
        &self,
        class: &str,
        prefix: &str,
        changed: &Json,
        values: &mut BTreeMap<String, String>,
        depth: usize,
    ) {
        const MOST_VALUES: usize = 1_000;
        for member in self.0.get(class).into_iter().flatten().filter(|_| depth < DEEPEST) {
            let (name, value) =
                (format!("{prefix}{}", member.name), changed.get(&member.name).unwrap_or(&member.value));
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let (kind, own_type) = (member.kind.as_deref(), member.property_type.as_deref());
            values.entry(name.clone()).or_insert_with(|| tagged(kind, own_type, &text));
            if let Some(inner) = own_type.filter(|_| kind == Some("class") && values.len() < MOST_VALUES) {
                self.add_defaults(inner, &format!("{name}."), value, values, depth + 1);
            }
        }
    }
}

fn read_property(name: &str, tagged: &str, labels: &mut Labels) {
    let mut letters = tagged.chars();
    let (tag, value) = (letters.next(), letters.as_str());
    let own_name = name.rsplit('.').next().unwrap_or(name);
    match (tag, value.to_lowercase().as_str()) {
        (Some(NUMBER), "1") => labels.ones.push(name.to_owned()),
        (Some(NUMBER | CLASS), _) | (_, "") => {}
        // Maps from before types have only text.
        (Some(TEXT), "true" | "1" | "yes") => labels.claims.push(name.to_owned()),
        (Some(TEXT), "false" | "0" | "no") => labels.denials.push(name.to_owned()),
        _ if tag == Some(ENUM) || NAMING_PROPERTIES.iter().any(|naming| naming.eq_ignore_ascii_case(own_name)) => {
            labels.claims.extend(value.split(',').map(str::to_owned))
        }
        // Its value tells which kind of slope.
        _ if Hint::of(name) == Some(Hint::Slope) => labels.claims.push(name.to_owned()),
        _ => {}
    }
}
