//! The pictures of a game that hands over its own. There is no room for every tick's, so those of round ticks are
//! kept for good, and of the others only the latest.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::blobs::{BlobId, Blobs};
use crate::base::Error;
use crate::game::scene::{Image, Scene};
use crate::inspect::{Packed, pack};
use crate::protocol::WireScene;
use crate::sim::RouteKey;

/// The ticks that are multiples of this are round. It is about a second.
pub const PICTURE_SPACING: u32 = 64;

pub struct Pictures {
    of_round_ticks: HashMap<RouteKey, BlobId>,
    blobs: Blobs,
    latest: VecDeque<(RouteKey, Picture)>,
    room_for_latest: usize,
}

/// A scene with its pixels, compressed.
#[derive(Clone)]
pub struct Picture(Arc<[u8]>);

#[derive(Serialize, Deserialize)]
struct Parts {
    scene: ByteBuf,
    images: Vec<(String, [usize; 2], ByteBuf)>,
}

impl Pictures {
    pub fn new(limit_bytes: usize) -> Self {
        Self {
            of_round_ticks: HashMap::new(),
            blobs: Blobs::new(limit_bytes / 4),
            latest: VecDeque::new(),
            room_for_latest: limit_bytes / 4 * 3,
        }
    }

    pub fn get(&mut self, key: RouteKey) -> Option<Picture> {
        let latest = self.latest.iter().find(|(own, _)| *own == key).map(|(_, picture)| picture.clone());
        latest.or_else(|| Some(Picture(self.blobs.get(*self.of_round_ticks.get(&key)?)?.into())))
    }

    pub fn insert(&mut self, key: RouteKey, tick: u32, picture: Picture) {
        if !tick.is_multiple_of(PICTURE_SPACING) {
            self.latest.push_back((key, picture));
            while self.latest.iter().map(|(_, picture)| picture.0.len()).sum::<usize>() > self.room_for_latest {
                self.latest.pop_front();
            }
        } else if !self.of_round_ticks.contains_key(&key)
            && let Ok(id) = self.blobs.add(&picture.0)
        {
            self.of_round_ticks.insert(key, id);
        }
    }
}

impl Picture {
    pub fn of(scene: &Scene) -> Result<Self, Error> {
        let (scene, images) = WireScene::without_pixels(scene);
        let compressed = |(id, image): (String, Image)| (id, image.size, lz4_flex::block::compress(&image.rgba).into());
        let parts = Parts { scene: pack(&scene).into(), images: images.into_iter().map(compressed).collect() };
        Ok(Self(postcard::to_allocvec(&parts).map_err(Error::new)?.into()))
    }

    pub fn draw_into(&self, scene: &mut Scene) -> Result<(), Error> {
        let Parts { scene: packed, images } = postcard::from_bytes(&self.0).map_err(Error::new)?;
        let expanded = |(id, [width, height], pixels): (String, [usize; 2], ByteBuf)| {
            let rgba = lz4_flex::block::decompress(&pixels, width * height * 4).map_err(Error::new)?;
            Ok((id, Image::from_rgba(width, height, &rgba)))
        };
        let images = images.into_iter().map(expanded).collect::<Result<_, Error>>()?;
        Packed::new(packed.into_vec())?.decode::<WireScene>()?.draw_into(scene, &images)
    }
}
