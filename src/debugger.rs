//! The builder that joins a program's games to the window and the command line.

use std::process::ExitCode;

use crate::base::Error;
#[cfg(all(feature = "cli", not(browser)))]
use crate::bench::Loops;
#[cfg(all(feature = "cli", not(browser)))]
use crate::cli::{self, WindowArgs};
use crate::game::Game;
use crate::protocol::CONNECT_VARIABLE;
use crate::server;
use crate::sim::{Catalog, NativeBackend};

/// As the commands have it.
const ERROR_STATUS: u8 = 2;

/// The window and every command, for the games that you register.
///
/// Started by another debugger's `--project`, it serves the games to that one instead. With only the feature
/// `serve`, that is all that it does.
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
    #[cfg(all(feature = "cli", not(browser)))]
    loops: Vec<Loops>,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    demo: Option<&'static [u8]>,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    is_for_testers: bool,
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
        self.catalog.games.push(backend);
        #[cfg(all(feature = "cli", not(browser)))]
        self.loops.push(Loops::of::<G>());
        self
    }

    /// The bytes of a session to play when no file is given. Without one, a new game is ready to play.
    pub fn demo(self, session: &'static [u8]) -> Self {
        Self { demo: Some(session), ..self }
    }

    /// Starts in the Play layout, with a new game that fills the window. `--layout` still has the last word.
    pub fn for_testers(self) -> Self {
        Self { is_for_testers: true, ..self }
    }

    /// Does what the command line asks, or in a web page opens the window there. Return the result from `main`.
    pub fn run(self) -> ExitCode {
        self.run_here()
    }

    #[cfg(browser)]
    fn run_here(self) -> ExitCode {
        if server::worker::is_this() {
            server::worker::serve(self.catalog);
        } else {
            let layout = self.is_for_testers.then_some(crate::project::LayoutKind::Play);
            crate::ui::prepare(crate::model::Launch {
                catalog: self.catalog,
                demo: self.demo,
                layout,
                ..Default::default()
            });
        }
        ExitCode::SUCCESS
    }

    #[cfg(not(browser))]
    fn run_here(self) -> ExitCode {
        let Some(address) = std::env::var_os(CONNECT_VARIABLE) else { return self.run_command_line() };
        server::serve(&self.catalog, &address.to_string_lossy())
            .map_or_else(|error| fail(&error), |()| ExitCode::SUCCESS)
    }

    #[cfg(all(feature = "cli", not(browser)))]
    fn run_command_line(&self) -> ExitCode {
        let linked = Catalog::of(self.catalog.games.iter().cloned().map(crate::replay_only::adapt).collect());
        cli::main(&linked, &self.loops, |arguments, catalog| self.open_window(arguments, catalog))
    }

    #[cfg(not(feature = "cli"))]
    fn run_command_line(&self) -> ExitCode {
        fail(
            &Error::new("this program only serves its game to a debugger")
                .help("Name it under `run` in a tickscope.ron, and open that with `tickscope --project`."),
        )
    }

    #[cfg(all(feature = "window", not(browser)))]
    fn open_window(&self, arguments: WindowArgs, catalog: &Catalog) -> Result<(), Error> {
        let of_project = arguments.project.as_ref().and_then(crate::project::Project::layout);
        let of_program = self.is_for_testers.then_some(crate::project::LayoutKind::Play);
        crate::ui::run(crate::model::Launch {
            viewer: None,
            layout: arguments.layout.or(of_project).or(of_program),
            catalog: catalog.clone(),
            demo: self.demo.filter(|_| arguments.project.is_none()),
            sample_runs: sample_runs().filter(|_| self.demo.is_some() && arguments.project.is_none()),
            project: arguments.project,
            tick: arguments.tick.map(crate::base::Tick),
            overrides: arguments.setup.overrides(),
            game: arguments.setup.game,
            file: arguments.file,
            branch: arguments.branch,
            trace: arguments.trace,
            bindings: arguments.bindings,
            join_options: arguments.join_options,
            data_folder: crate::ui::data_folder(),
            mapping: arguments.setup.mapping,
            budget: crate::timeline::Budget::megabytes(arguments.memory),
        })
    }

    #[cfg(all(feature = "cli", not(feature = "window")))]
    fn open_window(&self, _: WindowArgs, _: &Catalog) -> Result<(), Error> {
        Err(Error::new("this program was built without the window").help("Use one of the commands that --help lists."))
    }
}

/// They lie beside the program in its bundle, and above it in a checkout.
#[cfg(all(feature = "window", not(browser)))]
fn sample_runs() -> Option<std::path::PathBuf> {
    let program = std::env::current_exe().ok()?;
    program.ancestors().map(|folder| folder.join("sample-sessions").join("playtests")).find(|folder| folder.is_dir())
}

fn fail(error: &Error) -> ExitCode {
    eprintln!("error: {error}");
    ExitCode::from(ERROR_STATUS)
}
