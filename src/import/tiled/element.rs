//! A Tiled file as a tree of XML elements, whether it was saved as XML or as JSON.

use quick_xml::events::{BytesStart, Event};
use serde_json::Value as Json;

use crate::base::Error;
use crate::import::{SAVE_AGAIN, parse_json};

/// Groups within groups are read by recursion.
const DEEPEST: usize = 64;

#[derive(Default)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// Where it begins in an XML file.
    pub offset: Option<usize>,
}

impl Element {
    pub fn parse(text: &str) -> Result<Self, Error> {
        if text.trim_start().starts_with('{') { Ok(Self::of_json_file(&parse_json(text)?)) } else { Self::of_xml(text) }
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| value.as_str())
    }

    pub fn set_if_absent(&mut self, attribute: &str, value: &str) {
        if self.get(attribute).is_none() {
            self.attributes.push((attribute.to_owned(), value.to_owned()));
        }
    }

    pub fn write_xml(&self, out: &mut String) {
        use quick_xml::escape::escape;
        out.extend(["<", &self.name]);
        for (name, value) in &self.attributes {
            out.extend([" ", name, "=\"", &escape(value), "\""]);
        }
        // The crate takes the end tag of an external tileset for that of the map.
        if self.children.is_empty() && self.text.trim().is_empty() {
            return out.push_str("/>");
        }
        out.extend([">", &escape(self.text.trim())]);
        for child in &self.children {
            child.write_xml(out);
        }
        out.extend(["</", &self.name, ">"]);
    }

    fn of_xml(text: &str) -> Result<Self, Error> {
        let mut reader = quick_xml::Reader::from_str(text);
        let mut open = Vec::<Self>::new();
        reader.expand_empty_elements(true);
        loop {
            let offset = reader.buffer_position();
            let broken = |problem: &dyn std::fmt::Display| Error::new(problem).at_offset(text, offset).help(SAVE_AGAIN);
            match (reader.read_event().map_err(|error| broken(&error))?, open.last_mut()) {
                (Event::Start(tag), _) => open.push(Self::of_tag(&tag, text, offset).map_err(|error| broken(&error))?),
                (Event::Text(content), Some(element)) => {
                    element.text += &content.unescape().map_err(|error| broken(&error))?
                }
                (Event::CData(content), Some(element)) => element.text += &String::from_utf8_lossy(&content),
                (Event::End(_), _) => match (open.pop().unwrap_or_default(), open.last_mut()) {
                    (closed, Some(parent)) => parent.children.push(closed),
                    (root, None) => return Ok(root),
                },
                (Event::Eof, _) => return Err(broken(&"the text ends too soon")),
                _ => {}
            }
            if open.len() > DEEPEST {
                return Err(broken(&format!("elements are nested deeper than the limit of {DEEPEST}")));
            }
        }
    }

    fn of_tag(tag: &BytesStart<'_>, text: &str, near: usize) -> Result<Self, quick_xml::Error> {
        let lossy = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        // The reader may already have passed the `<`.
        let offset = text.as_bytes()[..=near].iter().rposition(|byte| *byte == b'<');
        let mut element = Self { name: lossy(tag.name().as_ref()), offset, ..Self::default() };
        for attribute in tag.attributes() {
            let attribute = attribute?;
            element.attributes.push((lossy(attribute.key.as_ref()), attribute.unescape_value()?.into_owned()));
        }
        Ok(element)
    }

    fn of_json_file(file: &Json) -> Self {
        let name = match file {
            _ if file["layers"].is_array() => "map",
            _ if file["object"].is_object() => "template",
            _ if file["tilewidth"].is_number() => "tileset",
            _ => "json",
        };
        Self::of_json(name, file)
    }

    /// Tiled's JSON has the names of its XML: plain values are attributes, and lists are children.
    fn of_json(name: &str, json: &Json) -> Self {
        let mut element = Self { name: name.to_owned(), ..Self::default() };
        for (key, value) in json.as_object().into_iter().flatten() {
            let items = value.as_array().into_iter().flatten();
            match (key.as_str(), value) {
                ("type", _) if !matches!(name, "object" | "tile" | "property") => {}
                ("data" | "chunks" | "encoding" | "compression" | "ellipse", _) => {}
                ("layers", _) => element.children.extend(items.map(Self::of_json_layer)),
                ("tiles", Json::Object(_)) | ("tileproperties", _) => element.add_old_tiles(key, value),
                ("tilesets" | "objects" | "tiles", _) => {
                    element.children.extend(items.map(|item| Self::of_json(&key[..key.len() - 1], item)))
                }
                ("image", Json::String(source)) => {
                    let [width, height, trans] =
                        ["imagewidth", "imageheight", "transparentcolor"].map(|key| &json[key]);
                    let image =
                        serde_json::json!({ "source": source, "width": width, "height": height, "trans": trans });
                    element.children.push(Self::of_json("image", &image));
                }
                ("animation", _) => {
                    let children = items.map(|frame| Self::of_json("frame", frame)).collect();
                    element.children.push(Self { name: key.clone(), children, ..Self::default() });
                }
                ("value", Json::Object(_)) => element.children.push(Self::of_json_properties(value)),
                ("tileset" | "object" | "objectgroup" | "text" | "tileoffset", Json::Object(_)) => {
                    element.children.push(Self::of_json(key, value))
                }
                ("properties", _) => element.children.push(Self::of_json_properties(value)),
                ("point", Json::Bool(true)) => element.children.push(Self::of_json("point", &Json::Null)),
                ("polygon" | "polyline", _) => {
                    let points: Vec<_> = items.map(|point| format!("{},{}", point["x"], point["y"])).collect();
                    element.children.push(Self::of_json(key, &serde_json::json!({ "points": points.join(" ") })));
                }
                (_, Json::Bool(on)) if name != "property" => element.set_if_absent(key, if *on { "1" } else { "0" }),
                (_, Json::String(text)) => element.set_if_absent(key, text),
                (_, Json::Number(_) | Json::Bool(_)) => element.set_if_absent(key, &value.to_string()),
                _ => {}
            }
        }
        // What a tile id refers to must come before it.
        element.children.sort_by_key(|child| child.name != "tileset");
        element
    }

    fn of_json_layer(json: &Json) -> Self {
        let kind = json["type"].as_str().unwrap_or_default();
        let mut layer = Self::of_json(if kind == "tilelayer" { "layer" } else { kind }, json);
        let content = |data: &Json| match data {
            Json::Array(ids) => ids.iter().map(Json::to_string).collect::<Vec<_>>().join(","),
            other => other.as_str().unwrap_or_default().to_owned(),
        };
        let chunks = json["chunks"].as_array().into_iter().flatten();
        let mut data = Self {
            name: "data".to_owned(),
            text: content(&json["data"]),
            children: chunks
                .map(|chunk| Self { text: content(&chunk["data"]), ..Self::of_json("chunk", chunk) })
                .collect(),
            ..Self::default()
        };
        data.set_if_absent("encoding", json["encoding"].as_str().unwrap_or("csv"));
        if let Some(compression) = json["compression"].as_str() {
            data.set_if_absent("compression", compression);
        }
        if kind == "tilelayer" {
            layer.children.push(data);
        }
        layer
    }

    /// A list of names and values or, before Tiled 1.2 and for the members of a class, an object.
    fn of_json_properties(json: &Json) -> Self {
        let old = json
            .as_object()
            .into_iter()
            .flatten()
            .map(|(name, value)| serde_json::json!({ "name": name, "value": value, "type": value.is_number().then_some("int") }));
        let properties = json.as_array().into_iter().flatten().cloned().chain(old);
        let children = properties.map(|property| Self::of_json("property", &property)).collect();
        Self { name: "properties".to_owned(), children, ..Self::default() }
    }

    /// Before Tiled 1.2, tiles and their properties were two objects keyed by id.
    fn add_old_tiles(&mut self, key: &str, by_id: &Json) {
        for (id, json) in by_id.as_object().into_iter().flatten() {
            let mut tile = Self::of_json("tile", if key == "tiles" { json } else { &Json::Null });
            if key != "tiles" {
                tile.children.push(Self::of_json_properties(json));
            }
            tile.set_if_absent("id", id);
            match self.children.iter_mut().find(|other| other.name == "tile" && other.get("id") == Some(id)) {
                Some(known) => {
                    known.children.append(&mut tile.children);
                    for (name, value) in &tile.attributes {
                        known.set_if_absent(name, value);
                    }
                }
                None => self.children.push(tile),
            }
        }
    }
}
