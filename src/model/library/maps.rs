//! The places that the runs were in, each with its picture, and the trails of the one that is shown.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::run::Run;
use crate::base::{Error, Tick};
use crate::game::scene::{Area, Image};
use crate::library::{self, LevelPicture, PlaceKey, Trail};
use crate::model::job::BackgroundJob;
use crate::model::platform::Platform;
use crate::ops::OpenOptions;
use crate::sim::Catalog;

/// More are drawn only when they are chosen.
const MAX_PICTURES_AHEAD: usize = 40;

pub struct Place {
    pub key: PlaceKey,
    pub runs: usize,
    pub hits: usize,
    visited: Area,
    /// A run that has it on this tick.
    seen_in: (PathBuf, Tick),
}

#[derive(Default)]
pub struct Maps {
    pub places: Vec<Place>,
    pub(super) chosen: Option<PlaceKey>,
    pictures: BTreeMap<PlaceKey, Result<LevelPicture, Error>>,
    drawing_picture: Option<BackgroundJob<(PlaceKey, Result<LevelPicture, Error>)>>,
    /// Of the runs that are shown.
    trails: Vec<Arc<Vec<Trail>>>,
    overlay: Option<Overlay>,
    drawing_overlay: Option<BackgroundJob<Overlay>>,
}

struct Overlay {
    place: PlaceKey,
    area: Area,
    trails: Vec<Arc<Vec<Trail>>>,
    image: Option<Image>,
}

impl Maps {
    /// Unless the user has chosen, the one with the most hits, or else the most runs.
    pub fn shown(&self) -> Option<&Place> {
        let chosen = self.places.iter().find(|place| Some(&place.key) == self.chosen.as_ref());
        chosen.or_else(|| self.places.iter().rev().max_by_key(|place| (place.hits, place.runs)))
    }

    pub fn picture(&self, place: &Place) -> Option<&Result<LevelPicture, Error>> {
        self.pictures.get(&place.key)
    }

    /// Of the place that is shown, with the area that it covers.
    pub fn trail_image(&self) -> Option<(&Image, Area)> {
        let shown = &self.shown()?.key;
        let overlay = self.overlay.as_ref().filter(|overlay| overlay.place == *shown)?;
        Some((overlay.image.as_ref()?, overlay.area))
    }

    /// As the game calls it, with the level's name where that does not tell it from another.
    pub fn name_of(&self, place: &Place) -> String {
        let own = |place: &Place| Some(&self.picture(place)?.as_ref().ok()?.scene.place.as_ref()?.name);
        let level = if place.key.game.is_empty() { "Traces" } else { &place.key.level };
        let Some(name) = own(place) else {
            return place.key.part.as_ref().map_or(level.to_owned(), |part| format!("{level}, {}", part.label()));
        };
        let has_twin = self.places.iter().any(|other| other.key != place.key && own(other) == Some(name));
        if has_twin && name != level { format!("{name}, from {level}") } else { name.clone() }
    }

    pub(super) fn gather<'a>(&mut self, runs: impl Iterator<Item = &'a Run>, condition: &str) {
        let mut places = BTreeMap::<&PlaceKey, Place>::new();
        self.trails.clear();
        for run in runs {
            let mut visit = |key: &'a PlaceKey, tick: Tick, area: Area, [runs, hits]: [usize; 2]| {
                let new =
                    || Place { key: key.clone(), runs: 0, hits: 0, visited: area, seen_in: (run.path().clone(), tick) };
                let place = places.entry(key).or_insert_with(new);
                place.visited = place.visited.union(area);
                place.runs += runs;
                place.hits += hits;
            };
            for trail in run.trails.iter().flat_map(|trails| trails.iter()) {
                visit(&trail.place, trail.entered_at, trail.area, [1, 0]);
            }
            for (tick, key, point) in run.found(condition).into_iter().flat_map(|found| &found.places) {
                visit(key, *tick - 1, Area::at(*point), [0, 1]);
            }
            self.trails.extend(run.trails.clone());
        }
        self.places = places.into_values().collect();
    }

    pub(super) fn forget_pictures(&mut self) {
        self.pictures.clear();
        self.drawing_picture = None;
    }

    pub(super) fn is_busy(&self) -> bool {
        self.drawing_picture.is_some() || self.drawing_overlay.is_some()
    }

    pub(super) fn update(&mut self, catalog: &Catalog, platform: &Arc<dyn Platform>) {
        self.pictures.extend(BackgroundJob::finish(&mut self.drawing_picture).and_then(Result::ok));
        if let Some(Ok(overlay)) = BackgroundJob::finish(&mut self.drawing_overlay) {
            self.overlay = Some(overlay);
        }
        if self.drawing_picture.is_none() {
            self.drawing_picture = self.draw_next_picture(catalog, platform);
        }
        if self.drawing_overlay.is_none() {
            self.drawing_overlay = self.draw_overlay(platform);
        }
    }

    fn draw_next_picture(
        &self,
        catalog: &Catalog,
        platform: &Arc<dyn Platform>,
    ) -> Option<BackgroundJob<(PlaceKey, Result<LevelPicture, Error>)>> {
        let lacks_one = |place: &&Place| {
            self.picture(place)
                .is_none_or(|picture| picture.as_ref().is_ok_and(|old| !old.area.contains(place.visited)))
        };
        let place = self.shown().into_iter().chain(self.places.iter().take(MAX_PICTURES_AHEAD)).find(lacks_one)?;
        let key = place.key.clone();
        let (path, tick) = place.seen_in.clone();
        let visited = place.visited;
        let catalog = catalog.clone();
        Some(BackgroundJob::spawn("Drawing a level", platform, move |job| {
            let draw = move |job: &_| {
                LevelPicture::of(&library::open_run(&path, &OpenOptions::default(), &catalog, job)?, tick, visited, job)
            };
            Ok((key, library::alone(job, draw)))
        }))
    }

    fn draw_overlay(&self, platform: &Arc<dyn Platform>) -> Option<BackgroundJob<Overlay>> {
        let shown = self.shown()?;
        let area = self.picture(shown)?.as_ref().ok()?.area;
        let is_current = |old: &Overlay| {
            old.place == shown.key
                && old.area == area
                && old.trails.iter().map(Arc::as_ptr).eq(self.trails.iter().map(Arc::as_ptr))
        };
        if self.overlay.as_ref().is_some_and(is_current) {
            return None;
        }
        let place = shown.key.clone();
        let trails = self.trails.clone();
        Some(BackgroundJob::spawn("Drawing trails", platform, move |_| {
            let here: Vec<_> = trails.iter().flat_map(|run| run.iter()).filter(|trail| trail.place == place).collect();
            let image = library::draw_trails(&here, area);
            Ok(Overlay { place, area, trails, image })
        }))
    }
}
