//! Drawing a replay-only game that hands over its own picture, which only a live copy can make.

use super::LazyInstance;
use crate::base::{Tick, lock};
use crate::game::scene::{Freshness, Scene};
use crate::replay_only::links::{Link, follow_some, keys_along, links_of};
use crate::replay_only::pictures::{PICTURE_SPACING, Picture};
use crate::replay_only::view_cache::ViewCache;
use crate::sim::{CallError, Instance, Monitor, RouteKey};

/// A paused copy this close behind is quicker to bring on than a stale picture is worth.
const NEAR_LINKS: usize = 64;
/// After a long replay the user is likely to step back, so the pictures of its last ticks are kept.
const LINKS_DRAWN_ON_THE_WAY: usize = 16;

impl LazyInstance {
    pub(super) fn draw_picture(
        &mut self,
        views: &ViewCache,
        scene: &mut Scene,
        monitor: &mut Monitor,
    ) -> Result<(), CallError> {
        let key = self.route.key();
        let kept = |key| lock(&views.pictures).get(key);
        if let Some(picture) = kept(key) {
            return Ok(picture.draw_into(scene)?);
        }
        if self.live.is_none() && !self.has_copy_near() {
            if let Some(picture) = kept(self.round_key).filter(|_| scene.freshness == Freshness::MayBeStale) {
                scene.freshness = Freshness::Stale(Tick(self.tick - self.tick % PICTURE_SPACING));
                return Ok(picture.draw_into(scene)?);
            }
            self.live = Some(self.catch_up_drawing(views, monitor)?);
        }
        self.with_live(monitor, |live, monitor| keep_picture(live, views, key, scene, monitor))
    }

    fn has_copy_near(&self) -> bool {
        let keys = keys_along(&self.route, &links_of(&self.route));
        self.backend.paused.has_any(&keys[keys.len().saturating_sub(NEAR_LINKS)..])
    }

    fn catch_up_drawing(&self, views: &ViewCache, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        let links = links_of(&self.route);
        let keys = keys_along(&self.route, &links);
        let first = links.len().saturating_sub(LINKS_DRAWN_ON_THE_WAY);
        let mut live = self.catch_up(&links[..first], monitor)?;
        for next in first..links.len() {
            let steps_left = links[next..].iter().filter(|link| matches!(link, Link::Step(_))).count();
            let scene = &mut Scene::new(Tick(self.tick - steps_left as u32), None);
            keep_picture(&mut *live, views, keys[next], scene, monitor)?;
            follow_some(&mut *live, &links[next..=next], monitor)?;
        }
        Ok(live)
    }
}

/// Draws the live copy, which is at `key`.
pub fn keep_picture(
    live: &mut dyn Instance,
    views: &ViewCache,
    key: RouteKey,
    scene: &mut Scene,
    monitor: &mut Monitor,
) -> Result<(), CallError> {
    live.draw(scene, monitor)?;
    let picture = Picture::of(scene)?;
    lock(&views.pictures).insert(key, scene.tick().0, picture);
    Ok(())
}
