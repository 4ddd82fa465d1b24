//! What the debugger is told of the game.

use std::sync::{Arc, PoisonError, RwLock};

use bevy::prelude::*;
use tickscope::{Error, ReplayOnly, Spec};

use crate::headless::HeadlessGame;
use crate::plugin::Options;
use crate::tuning::Tuning;
use crate::{input, types, view};

/// Tickscope asks a game's type for its spec and its default tuning, with no value at hand.
static CURRENT: RwLock<Option<Arc<Blueprint>>> = RwLock::new(None);

/// The options, and what was learnt from an app that was set up with them.
pub struct Blueprint {
    pub options: Options,
    pub tuning: Tuning,
    pub registry: AppTypeRegistry,
    ticks_per_second: u32,
}

impl Blueprint {
    /// Makes it the current one.
    pub fn learn(world: &World, options: &Options) {
        let rate = world.resource::<Time<Fixed>>().timestep().as_secs_f64().recip();
        let blueprint = Self {
            options: options.clone(),
            tuning: Tuning::of(world, options.tuning.as_ref()),
            registry: world.resource::<AppTypeRegistry>().clone(),
            ticks_per_second: (rate.round() as u32).max(1),
        };
        *CURRENT.write().unwrap_or_else(PoisonError::into_inner) = Some(Arc::new(blueprint));
    }

    pub fn current() -> Arc<Self> {
        CURRENT.read().unwrap_or_else(PoisonError::into_inner).clone().expect("the plugin has been built")
    }

    pub fn check(&self) -> Result<(), Error> {
        match &self.options.tuning {
            Some(tuning) if self.tuning.is_none() => {
                let problem =
                    format!("the tuning `{}` is not among the game's resources", types::short_name(tuning.path));
                Err(Error::new(problem).help("Insert it in the function that sets the game up, and not in a system."))
            }
            _ => Ok(()),
        }
    }

    pub fn spec(&self) -> Spec<ReplayOnly<HeadlessGame>> {
        let Options { name, build, players, .. } = &self.options;
        let spec = Spec::new(name)
            .build(build)
            .ticks_per_second(self.ticks_per_second)
            .players(*players..=*players)
            .id_field(view::ID_FIELD);
        let with_range = |spec: Spec<_>, (path, range): (String, _)| spec.tuning_range(&path, range);
        self.tuning.ranges().into_iter().fold(input::declare(spec), with_range)
    }
}
