//! A 2D mesh as its triangles or its outline, and a 3D one as the shadow of its box.

use bevy::camera::primitives::Aabb;
use bevy::math::Affine3A;
use bevy::mesh::{PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use tickscope::Scene as Picture;

use super::{Painter, color_of};

/// How nearly triangles must fill their hull to be drawn as that.
const CONVEX_TOLERANCE: f32 = 1e-3;
/// Sets a box apart from one of the same colour behind it.
const EDGE_COLOR: Color = Color::srgba(0.0, 0.0, 0.0, 0.45);
const EDGE_WIDTH: f64 = 0.02;

/// A position, and its place in the texture.
type Corner = (Vec2, [f32; 2]);

impl Painter<'_> {
    pub(super) fn flat_mesh(&self, entity: EntityRef<'_>, placing: Affine3A, picture: &mut Picture) {
        let mesh = entity.get::<Mesh2d>().and_then(|mesh| self.world.get_resource::<Assets<Mesh>>()?.get(mesh));
        let Some(triangles) = mesh.and_then(|mesh| triangles_of(mesh, |point| self.project(placing, point))) else {
            return;
        };
        let surface = self.materials.surface(self.world, entity);
        let texture = surface.texture.and_then(|id| self.textures.get(self.world, id));
        if texture.is_none() {
            // A polygon has smooth edges, and is a fraction of the size to send.
            let hull = convex_hull(triangles.as_flattened().iter().map(|(at, _)| *at).collect());
            let covered: f32 = triangles.iter().map(|triangle| area(&triangle.map(|(at, _)| at))).sum();
            if (area(&hull) - covered).abs() <= covered * CONVEX_TOLERANCE {
                return picture.polygon(hull.iter().map(Vec2::to_array), color_of(surface.color));
            }
        }
        let triangles = triangles.into_iter().map(|triangle| triangle.map(|(at, uv)| (at.to_array(), uv)));
        picture.mesh(triangles, texture.as_ref().map(|texture| &texture.image), color_of(surface.color));
    }

    pub(super) fn solid_mesh(&self, entity: EntityRef<'_>, placing: Affine3A, picture: &mut Picture) {
        let Some(bounds) = entity.get::<Aabb>().filter(|_| entity.contains::<Mesh3d>()) else { return };
        let corner = |bits: u8| {
            Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), bounds.max().into(), bounds.min().into())
        };
        let hull = convex_hull((0..8).map(|bits| self.project(placing, corner(bits))).collect());
        picture.polygon(hull.iter().map(Vec2::to_array), color_of(self.materials.surface(self.world, entity).color));
        picture.line(hull.iter().chain(hull.first()).map(Vec2::to_array), EDGE_WIDTH, color_of(EDGE_COLOR));
    }

    fn project(&self, placing: Affine3A, point: Vec3) -> Vec2 {
        self.plane.project(placing.transform_point3(point))
    }
}

/// `None` for a mesh of points or lines.
fn triangles_of(mesh: &Mesh, place: impl Fn(Vec3) -> Vec2) -> Option<Vec<[Corner; 3]>> {
    let positions = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
    let uvs = match mesh.attribute(Mesh::ATTRIBUTE_UV_0) {
        Some(VertexAttributeValues::Float32x2(uvs)) => &uvs[..],
        _ => &[],
    };
    let corner =
        |index: usize| Some((place((*positions.get(index)?).into()), uvs.get(index).copied().unwrap_or_default()));
    let corners: Vec<_> = match mesh.indices() {
        Some(indices) => indices.iter().map(corner).collect::<Option<_>>()?,
        None => (0..positions.len()).filter_map(corner).collect(),
    };
    match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => Some(corners.as_chunks().0.to_vec()),
        PrimitiveTopology::TriangleStrip => Some(corners.array_windows().copied().collect()),
        _ => None,
    }
}

fn area(polygon: &[Vec2]) -> f32 {
    let Some(&first) = polygon.first() else { return 0.0 };
    polygon.array_windows().map(|[a, b]| (a - first).perp_dot(b - first)).sum::<f32>().abs() / 2.0
}

/// By Andrew's monotone chain.
fn convex_hull(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let half = |points: &mut dyn Iterator<Item = &Vec2>| {
        let mut chain: Vec<Vec2> = Vec::new();
        for &point in points {
            while chain.last_chunk().is_some_and(|&[a, b]| (b - a).perp_dot(point - a) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        chain
    };
    [half(&mut points.iter()), half(&mut points.iter().rev())].concat()
}

#[test]
fn a_hull_leaves_out_what_is_inside() {
    let square = [vec2(0.0, 0.0), vec2(2.0, 0.0), vec2(2.0, 2.0), vec2(0.0, 2.0)];
    let hull = convex_hull([&square[..], &square[..], &[vec2(1.0, 1.0), vec2(1.0, 0.0)]].concat());
    assert_eq!(hull, square);
    assert_eq!(area(&hull), 4.0);
}
