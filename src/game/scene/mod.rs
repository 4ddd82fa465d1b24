//! What a game draws: shapes in world space, with no tie to any window.

mod geometry;
mod paint;
mod primitive;
mod sprite;

pub use geometry::{Area, Point};
pub use paint::{Color, Image};
pub use primitive::Primitive;
#[cfg(feature = "cli")]
pub use sprite::sprite_corners;
pub use sprite::{Sprite, Vertex};

use std::fmt::Display;

use crate::base::Tick;
use crate::inspect::Path;
#[cfg(feature = "cli")]
use crate::inspect::{Schema, Value};

/// The picture of one tick, filled by [`Game::draw`](crate::Game::draw). Later shapes cover earlier ones.
///
/// Draw in the units of the state, so that trails, which come from the state, lie on the picture.
#[derive(Clone, Debug)]
pub struct Scene {
    tick: Tick,
    visible: Option<Area>,
    open_entity: Option<usize>,
    /// The pivot and angle of each `rotated` that is open, the outermost first.
    rotations: Vec<(Point, f64)>,
    pub(crate) background: Option<Color>,
    pub(crate) camera: Option<Area>,
    pub(crate) y_up: bool,
    pub(crate) ignores_hovering: bool,
    pub(crate) items: Vec<DrawItem>,
    pub(crate) entities: Vec<Entity>,
    pub(crate) status: Vec<String>,
    pub(crate) place: Option<Place>,
    /// It is made of the state's positions, because the game draws nothing.
    #[cfg(feature = "cli")]
    pub(crate) is_sketch: bool,
    /// What the state calls the y of a sketch.
    #[cfg(feature = "cli")]
    pub(crate) vertical_axis: &'static str,
    /// Whether the top of a sketch seems to be the player.
    #[cfg(feature = "cli")]
    pub(crate) has_player: bool,
    #[cfg(feature = "cli")]
    pub(crate) freshness: Freshness,
}

/// Where a scene is, in a game that has several levels or rooms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub name: String,
    /// Of a value that changes when the place does.
    pub path: Path,
}

/// The right picture of a replay-only game may take a replay from tick 0, which an earlier one spares.
#[cfg(feature = "cli")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Freshness {
    Exact,
    /// Set before drawing. It stays if the picture is the right one after all.
    MayBeStale,
    /// It is the picture of this earlier tick.
    Stale(Tick),
}

#[derive(Clone, Debug)]
pub struct DrawItem {
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    pub primitive: Primitive,
    /// An index into the scene's entities.
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    pub owner: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Entity {
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    pub path: Path,
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    pub at: Point,
    pub bounds: Area,
}

impl Scene {
    /// The tick being drawn: the clock for animations, so that they scrub with the game.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The least and greatest corner of what can be seen, if known. A large world need draw no more.
    pub fn visible(&self) -> Option<(Point, Point)> {
        self.visible.map(|area| (area.min, area.max))
    }

    /// The colour behind everything.
    pub fn background(&mut self, color: Color) {
        self.background = Some(color);
    }

    /// What the player sees. Without a camera, the viewport fits all that is drawn.
    pub fn camera(&mut self, center: impl Into<Point>, size: impl Into<Point>) {
        self.camera = Some(Area::from_center(center.into(), size.into()));
    }

    /// Makes y grow upwards.
    pub fn y_up(&mut self) {
        self.y_up = true;
    }

    /// Says that for now the game needs the pointer only with a mouse button, which keeps live recordings small.
    pub fn pointer_only_on_click(&mut self) {
        self.ignores_hovering = true;
    }

    /// A filled rectangle from its least corner.
    pub fn rect(&mut self, corner: impl Into<Point>, size: impl Into<Point>, color: Color) {
        self.rounded_rect(corner, size, 0.0, color);
    }

    /// A filled rectangle with rounded corners.
    pub fn rounded_rect(&mut self, corner: impl Into<Point>, size: impl Into<Point>, radius: f64, color: Color) {
        self.add(Primitive::Rect { area: Area::from_corner(corner.into(), size.into()), radius, color });
    }

    /// A filled circle.
    pub fn circle(&mut self, center: impl Into<Point>, radius: f64, color: Color) {
        self.add(Primitive::Circle { center: center.into(), radius, color });
    }

    /// A filled convex polygon.
    pub fn polygon(&mut self, points: impl IntoIterator<Item = impl Into<Point>>, color: Color) {
        self.add(Primitive::Polygon { points: points.into_iter().map(Into::into).collect(), color });
    }

    /// A line through the points.
    pub fn line(&mut self, points: impl IntoIterator<Item = impl Into<Point>>, width: f64, color: Color) {
        self.add(Primitive::Line { points: points.into_iter().map(Into::into).collect(), width, color });
    }

    /// Text, `height` world units tall.
    pub fn text(&mut self, center: impl Into<Point>, height: f64, text: impl Display, color: Color) {
        self.add(Primitive::Text { center: center.into(), height, angle: 0.0, text: text.to_string(), color });
    }

    /// An image stretched over a rectangle. A negative width mirrors it.
    pub fn image(&mut self, corner: impl Into<Point>, size: impl Into<Point>, image: &Image) {
        self.sprite(corner, size, Sprite::new(image));
    }

    /// As [`Self::image`], for a part of a sprite sheet, or a tinted or flipped image.
    ///
    /// ```
    /// # use tickscope::{Color, Image, Scene, Sprite};
    /// # fn draw(scene: &mut Scene, sheet: &Image, faces_left: bool) {
    /// let frame = Sprite::new(sheet).region([32, 0], [16, 16]).flip(faces_left, false).tint(Color::hex(0xFF8080));
    /// scene.rotated([8, 8], 0.3, |scene| scene.sprite([0, 0], [16, 16], frame));
    /// # }
    /// ```
    pub fn sprite(&mut self, corner: impl Into<Point>, size: impl Into<Point>, sprite: Sprite) {
        self.add(Primitive::Image { corner: corner.into(), size: size.into(), angle: 0.0, sprite });
    }

    /// Triangles, for a shape that is not convex or has a texture, which `color` then tints. Each corner is a
    /// position and its place in the texture, from 0 at the top left to 1.
    pub fn mesh<P: Into<Point>>(
        &mut self,
        triangles: impl IntoIterator<Item = [(P, P); 3]>,
        texture: Option<&Image>,
        color: Color,
    ) {
        let vertex = |(at, uv): (P, P)| Vertex { at: at.into(), uv: uv.into() };
        let triangles = triangles.into_iter().map(|triangle| triangle.map(vertex)).collect();
        self.add(Primitive::Mesh { triangles, texture: texture.cloned(), color });
    }

    /// Turns what `draw` adds about `pivot`. The angle is in radians, from the x axis towards the y axis.
    pub fn rotated(&mut self, pivot: impl Into<Point>, angle: f64, draw: impl FnOnce(&mut Self)) {
        self.rotations.push((pivot.into(), angle));
        draw(self);
        self.rotations.pop();
    }

    /// An outline that is shown only while hit boxes are on.
    pub fn hit_box(&mut self, corner: impl Into<Point>, size: impl Into<Point>) {
        self.add(Primitive::HitBox(Area::from_corner(corner.into(), size.into())));
    }

    /// A line of text under the picture, such as the score or the active states.
    pub fn status(&mut self, line: impl Display) {
        self.status.push(line.to_string());
    }

    /// Says that what `draw` adds shows the state at `path`, whose position is `at`.
    ///
    /// It can then be clicked and followed, and moves smoothly between ticks.
    ///
    /// # Panics
    ///
    /// If `path` is not a path, such as `player`, `patrols[2]` or `units[id=7]`.
    #[track_caller]
    pub fn entity(&mut self, path: impl Display, at: impl Into<Point>, draw: impl FnOnce(&mut Self)) {
        match Path::parse(&path.to_string()) {
            Ok(path) => self.add_entity(path, self.turned(at.into()), draw),
            Err(error) => panic!("{error}"),
        }
    }

    /// Names the level or room that this is, and gives the path of a value that changes when the place does, such
    /// as `"stage"`. Ghosts, trails and heat from another place are then kept off it.
    ///
    /// # Panics
    ///
    /// If the path is malformed.
    pub fn place(&mut self, name: impl Display, path: &str) {
        let path = Path::parse(path).unwrap_or_else(|error| panic!("{error}"));
        self.place = Some(Place { name: name.to_string(), path });
    }

    #[cfg(feature = "serve")]
    pub(crate) fn new(tick: Tick, visible: Option<Area>) -> Self {
        Self {
            tick,
            visible,
            open_entity: None,
            rotations: Vec::new(),
            background: None,
            camera: None,
            y_up: false,
            ignores_hovering: false,
            items: Vec::new(),
            entities: Vec::new(),
            status: Vec::new(),
            place: None,
            #[cfg(feature = "cli")]
            is_sketch: false,
            #[cfg(feature = "cli")]
            vertical_axis: "y",
            #[cfg(feature = "cli")]
            has_player: false,
            #[cfg(feature = "cli")]
            freshness: Freshness::Exact,
        }
    }

    /// The earlier tick whose picture this is.
    #[cfg(feature = "window")]
    pub(crate) fn stale_from(&self) -> Option<Tick> {
        if let Freshness::Stale(tick) = self.freshness { Some(tick) } else { None }
    }

    /// A labelled point for each thing that has a position.
    #[cfg(feature = "cli")]
    pub(crate) fn mark_positions(&mut self, state: &Value, schema: &Schema) {
        const MOST_NAMED: usize = 200;
        self.is_sketch = self.is_blank();
        self.vertical_axis = schema.positions.plane.names()[1];
        let mut found = schema.positions.find_all(state, &schema.id_fields);
        // The one drawn on top is the one that is followed.
        if let Some(player) = likely_player(found.iter().map(|(path, _)| schema.shorten(path))) {
            found[player..].rotate_left(1);
            self.has_player = true;
        }
        // Finding an element by its id takes a search, and a crowd has no room for labels.
        let names_elements = found.len() <= MOST_NAMED;
        for (path, coordinates) in found {
            let at = schema.positions.project(coordinates).point.into();
            // An element's name says more than its index or id.
            let name = names_elements.then(|| state.get(&path.0)?.field("name")).flatten();
            let path = schema.shorten(&path);
            let is_element = !matches!(path.0.last(), Some(crate::inspect::Segment::Name(_)) | None);
            let label = name.filter(|_| is_element).map_or_else(|| path.to_string(), Value::plain);
            self.add_entity(path, at, |scene| scene.add(Primitive::Marker { at, label }));
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn is_blank(&self) -> bool {
        self.items.is_empty() && self.camera.is_none()
    }

    /// The entity at or above the selected path or, with nothing selected, the one drawn on top.
    #[cfg(feature = "window")]
    pub(crate) fn featured(&self, selection: Option<&Path>) -> Option<&Entity> {
        match selection {
            Some(selected) => self.entities.iter().rfind(|entity| entity.path.covers(&selected.0)),
            None => self.entities.last(),
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn bounds(&self) -> Option<Area> {
        self.items.iter().filter_map(|item| item.primitive.bounds()).reduce(Area::union)
    }

    #[cfg(feature = "window")]
    pub(crate) fn drawn_area(&self) -> Option<Area> {
        self.visible
    }

    pub(crate) fn add_entity(&mut self, path: Path, at: Point, draw: impl FnOnce(&mut Self)) {
        let outer = self.open_entity.replace(self.entities.len());
        self.entities.push(Entity { path, at, bounds: Area::at(at) });
        draw(self);
        self.open_entity = outer;
    }

    fn turned(&self, point: Point) -> Point {
        self.rotations.iter().rfold(point, |point, (pivot, angle)| point.rotated(*pivot, *angle))
    }

    fn add(&mut self, mut primitive: Primitive) {
        for (pivot, angle) in self.rotations.iter().rev().filter(|(_, angle)| *angle != 0.0) {
            primitive.rotate(*pivot, *angle);
        }
        self.add_to(self.open_entity, primitive);
    }

    pub(crate) fn add_to(&mut self, owner: Option<usize>, primitive: Primitive) {
        if let (Some(owner), Some(bounds)) = (owner, primitive.bounds()) {
            self.entities[owner].bounds = self.entities[owner].bounds.union(bounds);
        }
        self.items.push(DrawItem { primitive, owner });
    }
}

/// The first that is named like one, or else the first that is in no list.
#[cfg(feature = "cli")]
pub(crate) fn likely_player(paths: impl Iterator<Item = Path>) -> Option<usize> {
    const NAMES: [&str; 6] = ["player", "hero", "avatar", "character", "ship", "car"];
    let rank = |path: Path| {
        let text = path.to_string().to_lowercase();
        let mut words = text.split(|c: char| !c.is_alphabetic());
        let is_named = words.any(|word| NAMES.contains(&word.trim_end_matches('s')));
        (!is_named, text.contains('['), path.0.len())
    };
    let (index, (is_unnamed, is_in_list, _)) = paths.map(rank).enumerate().min_by_key(|(_, rank)| *rank)?;
    (!is_unnamed || !is_in_list).then_some(index)
}
