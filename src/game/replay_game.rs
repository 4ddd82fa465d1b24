//! A game that can be replayed from tick 0, but never restored.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::scene::Scene;
use super::{Game, Input, Loader, Setup, Spec};
use crate::base::Error;

/// A deterministic game whose state cannot be saved, such as one in an ECS or a physics engine.
///
/// The debugger shows, searches and checksums its [`view`](Self::view). Wherever a [`Game`] is asked for, give
/// [`ReplayOnly<YourGame>`](ReplayOnly).
///
/// ```
/// use tickscope::{Input, ReplayGame, ReplayOnly, Setup, Spec};
///
/// struct Countdown(Box<dyn Iterator<Item = u32> + Send>, u32);
///
/// impl ReplayGame for Countdown {
///     type Level = ();
///     type Tuning = ();
///     type Command = ();
///
///     fn spec() -> Spec<ReplayOnly<Self>> {
///         Spec::new("countdown")
///     }
///
///     fn new(_: &Setup<ReplayOnly<Self>>) -> Self {
///         Self(Box::new((0..100).rev()), 100)
///     }
///
///     fn step(&mut self, _: &Setup<ReplayOnly<Self>>, _: &[Input]) {
///         self.1 = self.0.next().unwrap_or(0);
///     }
///
///     fn view(&self) -> impl serde::Serialize {
///         std::collections::BTreeMap::from([("left", self.1)])
///     }
/// }
/// ```
pub trait ReplayGame: Sized + Send + 'static {
    /// As [`Game::Level`].
    type Level: Serialize + DeserializeOwned + Default + Send + Sync + 'static;
    /// As [`Game::Tuning`].
    type Tuning: Serialize + DeserializeOwned + Default + Send + Sync + 'static;
    /// As [`Game::Command`].
    type Command: Serialize + DeserializeOwned + Send + 'static;

    /// The game's name, controls and options.
    fn spec() -> Spec<ReplayOnly<Self>>;

    /// The game at tick 0.
    fn new(setup: &Setup<ReplayOnly<Self>>) -> Self;

    /// As [`Game::try_new`].
    fn try_new(setup: &Setup<ReplayOnly<Self>>) -> Result<Self, Error> {
        Ok(Self::new(setup))
    }

    /// Advances one tick, with one input for each player.
    fn step(&mut self, setup: &Setup<ReplayOnly<Self>>, inputs: &[Input<Self::Command>]);

    /// What the debugger sees. Two runs are the same where their views are.
    fn view(&self) -> impl Serialize;

    /// As [`Game::draw`].
    fn draw(&self, _setup: &Setup<ReplayOnly<Self>>, _scene: &mut Scene) {}

    /// As [`Game::offer_commands`].
    fn offer_commands(&self, _setup: &Setup<ReplayOnly<Self>>) -> Vec<Self::Command> {
        Vec::new()
    }

    /// As [`Game::load_level`].
    fn load_level(loader: &mut Loader) -> Result<Self::Level, Error> {
        loader.ron()
    }

    /// Called between two ticks after the level or the tuning was replaced.
    fn setup_changed(&mut self, _setup: &Setup<ReplayOnly<Self>>) {}
}

/// A [`ReplayGame`] as a [`Game`].
pub struct ReplayOnly<R>(pub R);

impl<R: ReplayGame> Serialize for ReplayOnly<R> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.view().serialize(serializer)
    }
}

impl<'de, R> Deserialize<'de> for ReplayOnly<R> {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(D::Error::custom("a replay-only game cannot be restored"))
    }
}

impl<R: ReplayGame> Game for ReplayOnly<R> {
    type Level = R::Level;
    type Tuning = R::Tuning;
    type Command = R::Command;

    fn spec() -> Spec<Self> {
        let mut spec = R::spec();
        spec.info.restores = false;
        spec.info.step_address = Some(R::step as *const () as usize);
        spec
    }

    fn new(setup: &Setup<Self>) -> Self {
        Self(R::new(setup))
    }

    fn try_new(setup: &Setup<Self>) -> Result<Self, Error> {
        R::try_new(setup).map(Self)
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input<R::Command>]) {
        self.0.step(setup, inputs);
    }

    fn draw(&self, setup: &Setup<Self>, scene: &mut Scene) {
        self.0.draw(setup, scene);
    }

    fn offer_commands(&self, setup: &Setup<Self>) -> Vec<R::Command> {
        self.0.offer_commands(setup)
    }

    fn load_level(loader: &mut Loader) -> Result<R::Level, Error> {
        R::load_level(loader)
    }

    fn level_changed(&mut self, setup: &Setup<Self>, _: &R::Level) {
        self.0.setup_changed(setup);
    }

    fn tuning_changed(&mut self, setup: &Setup<Self>) {
        self.0.setup_changed(setup);
    }
}
