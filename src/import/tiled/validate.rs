//! Making a Tiled file fit for the `tiled` crate, which reads only XML, trusts the sizes that it is
//! told, refuses a map over a missing picture size, and gives no line with its errors.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;

use super::element::Element;
use crate::base::{Error, words};
use crate::import::SAVE_AGAIN;
use crate::import::raw_map::{MAX_CELLS, check_size};

const KEPT_ELEMENTS: &str = "tileset tile layer data chunk objectgroup object group properties property point polygon polyline text imagelayer image tileoffset animation frame";
const KEPT_ATTRIBUTES: &str =
    "orientation infinite name class type source template value encoding compression points objectalignment";
const WHOLE_NUMBERS: &str = "id gid firstgid tilewidth tileheight";
/// A wrong one of these costs only the picture, so it is dropped.
const LOOKS: [(&str, Check); 5] = [
    ("margin spacing tileid duration visible repeatx repeaty", |value| {
        value.parse::<i32>().is_ok_and(|number| number >= 0)
    }),
    ("opacity parallaxx parallaxy parallaxoriginx parallaxoriginy", |value| value.parse().is_ok_and(f32::is_finite)),
    ("trans tintcolor backgroundcolor", |value| value.parse::<::tiled::Color>().is_ok()),
    ("draworder", |value| matches!(value, "index" | "topdown")),
    ("tilerendersize", |value| matches!(value, "tile" | "grid")),
];
const NUMBERS: &str = "x y width height rotation offsetx offsety";
/// All the layers of a map together.
const MAX_CELLS_IN_ALL: u64 = 4 * MAX_CELLS;
const ID_BYTES: u64 = 4;
/// Infinite maps stay this close to their origin, in tiles.
const FARTHEST_CHUNK: f64 = 1e8;

type Check = fn(&str) -> bool;

pub fn to_xml(text: &str, expected_roots: &[&str]) -> Result<String, Error> {
    let mut root = Element::parse(text)?;
    if !expected_roots.contains(&root.name.as_str()) {
        let message = match root.name.as_str() {
            name @ ("tileset" | "template" | "map") => format!("this is a Tiled {name}, not a {}", expected_roots[0]),
            _ => format!("this is not a Tiled {}", expected_roots[0]),
        };
        return Err(
            Error::new(message).help("A level is a Tiled map, an LDtk project, a CSV file, or the game's own RON.")
        );
    }
    Validator { text, cells: 0, is_template: root.name == "template" }.element(&mut root)?;
    let mut xml = String::new();
    root.write_xml(&mut xml);
    Ok(xml)
}

/// Whether it has what the crate needs of it. An image may be embedded, or not chosen yet.
fn is_whole(element: &Element) -> bool {
    let has_number = |name| element.get(name).is_some_and(|value| value.parse::<i32>().is_ok_and(|number| number >= 0));
    match element.name.as_str() {
        "image" => element.get("source").is_some_and(|source| !source.is_empty()),
        "frame" => has_number("tileid") && has_number("duration"),
        _ => true,
    }
}

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|own| own == name)
}

struct Validator<'a> {
    text: &'a str,
    cells: u64,
    is_template: bool,
}

impl Validator<'_> {
    fn element(&mut self, element: &mut Element) -> Result<(), Error> {
        element.children.retain(|child| is_among(KEPT_ELEMENTS, &child.name) && is_whole(child));
        element.attributes.retain(|(name, value)| {
            [KEPT_ATTRIBUTES, WHOLE_NUMBERS, NUMBERS].iter().any(|list| is_among(list, name))
                || LOOKS.iter().any(|(list, fits)| is_among(list, name) && fits(value))
        });
        element.attributes.retain(|(name, value)| !value.is_empty() || name == "name");
        self.own_parts(element).map_err(|error| match (element.offset, element.get("name")) {
            (Some(offset), _) => error.at_offset(self.text, offset),
            (None, name) => error.during(format!("in the {} `{}`", element.name, name.unwrap_or_default())),
        })?;
        element.children.iter_mut().try_for_each(|child| self.element(child))
    }

    fn own_parts(&mut self, element: &mut Element) -> Result<(), Error> {
        for (name, value) in &element.attributes {
            let is_bad_whole = is_among(WHOLE_NUMBERS, name) && value.parse::<u32>().is_err();
            if is_bad_whole || (is_among(NUMBERS, name) && !value.parse().is_ok_and(f32::is_finite)) {
                return Err(
                    Error::new(format!("`{name}` is `{value}`, which is not a number that fits")).help(SAVE_AGAIN)
                );
            }
        }
        match element.name.as_str() {
            "map" => {
                if let Some(other) = element.get("orientation").filter(|orientation| *orientation != "orthogonal") {
                    return Err(Error::new(format!("this map is {other}, and only orthogonal maps can be imported"))
                        .help("Choose Orthogonal under Map Properties in Tiled."));
                }
                element.set_if_absent("orientation", "orthogonal");
                element.set_if_absent("version", "1.0");
            }
            "tileset" if element.get("source").is_none() => {
                // A sheet's own size tells its columns, and 1 stands for a size that is not known.
                element.attributes.retain(|(name, value)| !(name.starts_with("tile") && value == "0"));
                for name in ["tilewidth", "tileheight", "tilecount", "columns"] {
                    element.set_if_absent(name, "1");
                }
            }
            "properties" => super::properties::flatten(element),
            "image" | "tileoffset" => {
                for name in if element.name == "image" { ["width", "height"] } else { ["x", "y"] } {
                    element.attributes.retain(|(own, value)| own != name || value.parse::<i32>().is_ok());
                    element.set_if_absent(name, "0");
                }
            }
            "object" if self.is_template && element.get("template").is_some() => {
                return Err(Error::new("a template cannot be made from a template").help(SAVE_AGAIN));
            }
            "object" | "tile" => {
                // The crate lets a template's `type` override an object's `class`.
                let class = element.get("class").map(str::to_owned);
                for class in class.iter() {
                    element.set_if_absent("type", class);
                }
            }
            "layer" => self.layer(element)?,
            _ => {}
        }
        Ok(())
    }

    fn layer(&mut self, layer: &mut Element) -> Result<(), Error> {
        let size = size_of(layer);
        let Some(data) = layer.children.iter_mut().find(|child| child.name == "data") else {
            return Err(Error::new("the layer has no data").help(SAVE_AGAIN));
        };
        let [encoding, compression] =
            ["encoding", "compression"].map(|name| data.get(name).unwrap_or_default().to_owned());
        data.set_if_absent("encoding", "csv");
        // Its blocks are unpacked here.
        data.attributes.retain(|(name, _)| name != "compression");
        if data.children.iter().all(|child| child.name != "chunk") {
            let is_blank_and_infinite = data.text.trim().is_empty() && data.children.is_empty();
            return if is_blank_and_infinite { Ok(()) } else { self.block(data, size, &encoding, &compression) };
        }
        data.children.iter_mut().try_for_each(|chunk| {
            if ["x", "y"]
                .into_iter()
                .filter_map(|axis| chunk.get(axis)?.parse::<f64>().ok())
                .any(|at| at.abs() > FARTHEST_CHUNK)
            {
                return Err(Error::new("a chunk lies too far from the origin").help(SAVE_AGAIN));
            }
            self.block(chunk, size_of(chunk), &encoding, &compression)
        })
    }

    /// Checks that the ids of a layer or chunk fill it exactly, unpacks them, and turns `<tile>` elements into CSV.
    fn block(
        &mut self,
        block: &mut Element,
        [columns, rows]: [u64; 2],
        encoding: &str,
        compression: &str,
    ) -> Result<(), Error> {
        check_size([columns, rows])?;
        self.cells += columns * rows;
        if self.cells > MAX_CELLS_IN_ALL {
            return Err(Error::new(format!("the layers have more than the limit of {MAX_CELLS_IN_ALL} cells"))
                .help("Split the map."));
        }
        if encoding.is_empty() {
            block.text = block
                .children
                .drain(..)
                .map(|tile| tile.get("gid").unwrap_or("0").to_owned())
                .collect::<Vec<_>>()
                .join(",");
        }
        let count = match encoding {
            "base64" => {
                block.text.retain(|character| !character.is_whitespace());
                let ids = unpack_ids(&block.text, compression, columns * rows)?;
                block.text = BASE64.encode(&ids);
                ids.len() as u64 / ID_BYTES
            }
            "csv" | "" => match block.text.split(',').map(str::trim).find(|id| id.parse::<u32>().is_err()) {
                Some(bad) => {
                    return Err(Error::new(format!("`{}` is not a tile id", &bad[..bad.floor_char_boundary(20)]))
                        .help(SAVE_AGAIN));
                }
                None => block.text.split(',').count() as u64,
            },
            other => {
                return Err(Error::new(format!("the encoding `{other}` is not known"))
                    .help(words::suggest(other, ["csv", "base64"])));
            }
        };
        if count == columns * rows {
            return Ok(());
        }
        let amount = if count < columns * rows { "too few" } else { "too many" };
        Err(Error::new(format!("the layer has {amount} tiles for its size of {columns} by {rows}")).help(SAVE_AGAIN))
    }
}

fn size_of(element: &Element) -> [u64; 2] {
    ["width", "height"].map(|name| element.get(name).and_then(|value| value.parse().ok()).unwrap_or(0))
}

/// Stops just past `expected`, so that a small file cannot expand without end.
fn unpack_ids(text: &str, compression: &str, expected: u64) -> Result<Vec<u8>, Error> {
    let damaged =
        |error: &dyn std::fmt::Display| Error::new(format!("the layer's data is damaged: {error}")).help(SAVE_AGAIN);
    let bytes = BASE64.decode(text).map_err(|error| damaged(&error))?;
    let unpacked: Box<dyn Read> = match compression {
        "" => Box::new(&bytes[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&bytes[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&bytes[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&bytes[..]).map_err(|error| damaged(&error))?),
        other => {
            return Err(Error::new(format!("the compression `{other}` is not known"))
                .help(words::suggest(other, ["zlib", "gzip", "zstd"])));
        }
    };
    let mut ids = Vec::new();
    unpacked.take((expected + 1) * ID_BYTES).read_to_end(&mut ids).map_err(|error| damaged(&error))?;
    Ok(ids)
}
