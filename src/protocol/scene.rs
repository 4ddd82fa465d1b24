//! A scene on the wire. An image's pixels are sent only if the scene before did not use it.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::value::{Base64, Real};
use crate::base::Error;
use crate::game::scene::{Area, Color, Image, Place, Point, Primitive, Scene, Sprite, Vertex};
use crate::inspect::Path;

/// By the ids that the scenes give them.
pub type Images = HashMap<String, Image>;

type WirePoint = [Real; 2];
/// Red, green, blue and opacity.
type WireColor = [u8; 4];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WireScene {
    background: Option<WireColor>,
    /// Its least and its greatest corner.
    camera: Option<[WirePoint; 2]>,
    y_up: bool,
    pointer_only_on_click: bool,
    shapes: Vec<WireItem>,
    entities: Vec<WireEntity>,
    status: Vec<String>,
    /// A name and a path.
    place: Option<(String, Path)>,
    images: BTreeMap<String, WireImage>,
}

#[derive(Clone, Serialize, Deserialize)]
struct WireItem {
    #[serde(flatten)]
    shape: WireShape,
    /// An index into `entities`.
    #[serde(skip_serializing_if = "Option::is_none")]
    entity: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
enum WireShape {
    Rect {
        corners: [WirePoint; 2],
        #[serde(default)]
        radius: Real,
        #[serde(default = "grey")]
        color: WireColor,
    },
    Circle {
        center: WirePoint,
        radius: Real,
        #[serde(default = "grey")]
        color: WireColor,
    },
    Polygon {
        points: Vec<WirePoint>,
        #[serde(default = "grey")]
        color: WireColor,
    },
    Line {
        points: Vec<WirePoint>,
        width: Real,
        #[serde(default = "grey")]
        color: WireColor,
    },
    Text {
        center: WirePoint,
        height: Real,
        #[serde(skip_serializing_if = "Option::is_none")]
        angle: Option<Real>,
        text: String,
        #[serde(default = "grey")]
        color: WireColor,
    },
    Image {
        corner: WirePoint,
        size: WirePoint,
        #[serde(skip_serializing_if = "Option::is_none")]
        angle: Option<Real>,
        image: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        region: Option<[usize; 4]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tint: Option<WireColor>,
        #[serde(skip_serializing_if = "Option::is_none")]
        flip: Option<[bool; 2]>,
    },
    Mesh {
        /// Each corner is x, y, u and v.
        triangles: Vec<[[Real; 4]; 3]>,
        #[serde(skip_serializing_if = "Option::is_none")]
        image: Option<String>,
        #[serde(default = "grey")]
        color: WireColor,
    },
    HitBox {
        corners: [WirePoint; 2],
    },
    Marker {
        at: WirePoint,
        label: String,
    },
}

#[derive(Clone, Serialize, Deserialize)]
struct WireEntity {
    path: Path,
    at: WirePoint,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "an image with `width`, `height` and `rgba`, or with `png`")]
enum WireImage {
    Pixels { width: usize, height: usize, rgba: Base64 },
    Png { png: Base64 },
}

impl WireImage {
    fn into_image(self) -> Result<Image, Error> {
        match self {
            Self::Png { png: Base64(png) } => Image::from_png(&png),
            Self::Pixels { width, height, rgba: Base64(rgba) } => {
                if rgba.is_empty() || width.saturating_mul(height).saturating_mul(4) != rgba.len() {
                    return Err(Error::new(format!("it is {width}×{height}, but has {} bytes", rgba.len())));
                }
                Ok(Image::from_rgba(width, height, &rgba))
            }
        }
    }
}

impl WireScene {
    /// Without the pixels of its images, which it returns.
    pub fn without_pixels(scene: &Scene) -> (Self, Images) {
        let mut images = Images::new();
        let item = |item: &crate::game::scene::DrawItem| WireItem {
            shape: WireShape::of(&item.primitive, &mut images),
            entity: item.owner,
        };
        let wire = Self {
            background: scene.background.map(|color| color.0),
            camera: scene.camera.map(corners),
            y_up: scene.y_up,
            pointer_only_on_click: scene.ignores_hovering,
            shapes: scene.items.iter().map(item).collect(),
            entities: scene
                .entities
                .iter()
                .map(|entity| WireEntity { path: entity.path.clone(), at: pair(entity.at) })
                .collect(),
            status: scene.status.clone(),
            place: scene.place.clone().map(|place| (place.name, place.path)),
            images: BTreeMap::new(),
        };
        (wire, images)
    }

    /// `sent` holds the images of the scene before, and is left with those of this one.
    pub fn of(scene: &Scene, sent: &mut Images) -> Self {
        let (mut wire, used) = Self::without_pixels(scene);
        for (id, image) in used.iter().filter(|(id, _)| !sent.contains_key(*id)) {
            let [width, height] = image.size;
            wire.images.insert(id.clone(), WireImage::Pixels { width, height, rgba: Base64(image.rgba.to_vec()) });
        }
        *sent = used;
        wire
    }

    /// The images that it uses: from its own pixels, or else from those `known`.
    pub fn take_images(&mut self, known: &Images) -> Result<Images, Error> {
        let mut used = Images::new();
        for (id, image) in std::mem::take(&mut self.images) {
            let image = image.into_image().map_err(|error| error.during(format!("the image `{id}`")))?;
            used.insert(id, image);
        }
        for id in self.image_ids() {
            if !used.contains_key(id) {
                used.insert(id.clone(), image_of(id, known)?);
            }
        }
        Ok(used)
    }

    pub fn image_ids(&self) -> impl Iterator<Item = &String> {
        self.shapes.iter().filter_map(|item| match &item.shape {
            WireShape::Image { image: id, .. } | WireShape::Mesh { image: Some(id), .. } => Some(id),
            _ => None,
        })
    }

    /// Over what the scene has.
    pub fn draw_into(self, scene: &mut Scene, images: &Images) -> Result<(), Error> {
        scene.background = self.background.map(Color).or(scene.background);
        scene.camera = self.camera.map(area).or(scene.camera);
        scene.y_up |= self.y_up;
        scene.ignores_hovering = self.pointer_only_on_click;
        scene.status.extend(self.status);
        let earlier_entities = scene.entities.len();
        scene.place = self.place.map(|(name, path)| Place { name, path }).or(scene.place.take());
        for WireEntity { path, at } in self.entities {
            scene.add_entity(path, point(at), |_| {});
        }
        for WireItem { shape, entity } in self.shapes {
            let entity = entity.map(|index| index.saturating_add(earlier_entities));
            if entity.is_some_and(|index| index >= scene.entities.len()) {
                return Err(Error::new("a shape belongs to an entity that the scene does not have"));
            }
            scene.add_to(entity, shape.into_primitive(images)?);
        }
        Ok(())
    }
}

impl WireShape {
    fn of(primitive: &Primitive, images: &mut Images) -> Self {
        let pairs = |points: Vec<Point>| points.into_iter().map(pair).collect();
        let unless_upright = |angle: f64| (angle != 0.0).then_some(Real(angle));
        let mut id_of = |image: Image| {
            let id = format!("{:x}", image.fingerprint);
            images.insert(id.clone(), image);
            id
        };
        match primitive.clone() {
            Primitive::Rect { area, radius, color } => {
                Self::Rect { corners: corners(area), radius: Real(radius), color: color.0 }
            }
            Primitive::Circle { center, radius, color } => {
                Self::Circle { center: pair(center), radius: Real(radius), color: color.0 }
            }
            Primitive::Polygon { points, color } => Self::Polygon { points: pairs(points), color: color.0 },
            Primitive::Line { points, width, color } => {
                Self::Line { points: pairs(points), width: Real(width), color: color.0 }
            }
            Primitive::Text { center, height, angle, text, color } => Self::Text {
                center: pair(center),
                height: Real(height),
                angle: unless_upright(angle),
                text,
                color: color.0,
            },
            Primitive::Image { corner, size, angle, sprite: Sprite { image, region, tint, flip } } => Self::Image {
                corner: pair(corner),
                size: pair(size),
                angle: unless_upright(angle),
                region: (region[2..] != image.size).then_some(region),
                tint: (tint != Color::WHITE).then_some(tint.0),
                flip: flip.contains(&true).then_some(flip),
                image: id_of(image),
            },
            Primitive::Mesh { triangles, texture, color } => {
                let corner = |Vertex { at, uv }| [at.x, at.y, uv.x, uv.y].map(Real);
                let triangles = triangles.into_iter().map(|triangle| triangle.map(corner)).collect();
                Self::Mesh { triangles, image: texture.map(id_of), color: color.0 }
            }
            Primitive::HitBox(area) => Self::HitBox { corners: corners(area) },
            Primitive::Marker { at, label } => Self::Marker { at: pair(at), label },
        }
    }

    fn into_primitive(self, images: &Images) -> Result<Primitive, Error> {
        let all = |pairs: Vec<WirePoint>| pairs.into_iter().map(point).collect();
        Ok(match self {
            Self::Rect { corners, radius, color } => {
                Primitive::Rect { area: area(corners), radius: radius.0, color: Color(color) }
            }
            Self::Circle { center, radius, color } => {
                Primitive::Circle { center: point(center), radius: radius.0, color: Color(color) }
            }
            Self::Polygon { points, color } => Primitive::Polygon { points: all(points), color: Color(color) },
            Self::Line { points, width, color } => {
                Primitive::Line { points: all(points), width: width.0, color: Color(color) }
            }
            Self::Text { center, height, angle, text, color } => {
                let angle = angle.unwrap_or_default().0;
                Primitive::Text { center: point(center), height: height.0, angle, text, color: Color(color) }
            }
            Self::Image { corner, size, angle, image, region, tint, flip } => {
                let whole = Sprite::new(&image_of(&image, images)?);
                let [left, top, width, height] = region.unwrap_or(whole.region);
                let part = whole.region([left, top], [width, height]).tint(tint.map_or(Color::WHITE, Color));
                let sprite = Sprite { flip: flip.unwrap_or_default(), ..part };
                Primitive::Image {
                    corner: point(corner),
                    size: point(size),
                    angle: angle.unwrap_or_default().0,
                    sprite,
                }
            }
            Self::Mesh { triangles, image, color } => {
                let vertex = |[x, y, u, v]: [Real; 4]| Vertex { at: point([x, y]), uv: point([u, v]) };
                Primitive::Mesh {
                    triangles: triangles.into_iter().map(|triangle| triangle.map(vertex)).collect(),
                    texture: image.map(|id| image_of(&id, images)).transpose()?,
                    color: Color(color),
                }
            }
            Self::HitBox { corners } => Primitive::HitBox(area(corners)),
            Self::Marker { at, label } => Primitive::Marker { at: point(at), label },
        })
    }
}

fn image_of(id: &str, images: &Images) -> Result<Image, Error> {
    images
        .get(id)
        .cloned()
        .ok_or_else(|| Error::new(format!("a scene uses the image `{id}`, whose pixels are not known")))
}

pub(super) fn pair(Point { x, y }: Point) -> WirePoint {
    [Real(x), Real(y)]
}

pub(super) fn point([Real(x), Real(y)]: WirePoint) -> Point {
    Point { x, y }
}

fn corners(area: Area) -> [WirePoint; 2] {
    [pair(area.min), pair(area.max)]
}

fn area([min, max]: [WirePoint; 2]) -> Area {
    Area::from_corners(point(min), point(max))
}

/// It shows on a dark and on a light background.
fn grey() -> WireColor {
    [128, 136, 148, 160]
}
