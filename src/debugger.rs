//! The builder that joins a program's games to the window and the command line.

use std::process::ExitCode;

use crate::base::Error;
use crate::bench::Loops;
use crate::cli::{self, WindowArgs};
use crate::game::Game;
use crate::sim::{Catalog, NativeBackend};

/// The window and every command, for the games that you register.
///
/// ```no_run
/// # fn main_for<MyGame: tickscope::Game>() -> std::process::ExitCode {
/// tickscope::Debugger::new().game::<MyGame>().run()
/// # }
/// ```
#[derive(Default)]
#[must_use]
pub struct Debugger {
    catalog: Catalog,
    loops: Vec<Loops>,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    demo: Option<&'static [u8]>,
}

impl Debugger {
    /// A debugger with no game yet. Even so it opens traces, and shows what sessions hold.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a game. The first is the default; `--game NAME`, or a level that only it can load, picks another.
    ///
    /// # Panics
    ///
    /// If a game of the same name was added before.
    pub fn game<G: Game>(mut self) -> Self {
        let backend = NativeBackend::<G>::backend();
        let name = &backend.info().name;
        assert!(self.catalog.find(name).is_none(), "two games are named `{name}`");
        self.catalog.0.push(backend);
        self.loops.push(Loops::of::<G>());
        self
    }

    /// The bytes of a session to play when no file is given. Without one, a new game is ready to play.
    pub fn demo(self, session: &'static [u8]) -> Self {
        Self { demo: Some(session), ..self }
    }

    /// Does what the command line asks. Return the result from `main`.
    pub fn run(self) -> ExitCode {
        cli::main(&self.catalog, &self.loops, |arguments| self.open_window(arguments))
    }

    #[cfg(feature = "window")]
    fn open_window(&self, arguments: WindowArgs) -> Result<(), Error> {
        crate::ui::run(crate::model::Launch {
            catalog: self.catalog.clone(),
            demo: self.demo,
            overrides: arguments.setup.overrides(),
            game: arguments.setup.game,
            file: arguments.file,
            branch: arguments.branch,
            bindings: arguments.bindings,
            join_options: arguments.join_options,
            data_folder: crate::ui::data_folder(),
            mapping: arguments.setup.mapping,
            budget: crate::timeline::Budget::megabytes(arguments.memory),
        })
    }

    #[cfg(not(feature = "window"))]
    fn open_window(&self, _: WindowArgs) -> Result<(), Error> {
        Err(Error::new("this program was built without the window").help("Use one of the commands that --help lists."))
    }
}
