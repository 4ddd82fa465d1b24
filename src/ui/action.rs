//! What the parts of the window ask for.
//!
//! A [`Message`] is one request: a command for the model, or a change to the window itself. An [`Action`]
//! is a request that has a name, so that a menu, a button, a shortcut and the palette all offer it alike.

use std::sync::Arc;

use eframe::egui::{Key, KeyboardShortcut, Modifiers, Response, Ui};

use super::overlays::Overlays;
use crate::base::{Direction, SourceLine, Tick};
use crate::inspect::Path;
use crate::model::{Command, Library, LibraryCommand, Model, Moment, Tools, Workspace, WorkspaceCommand};
use crate::project::LayoutKind;
use crate::session::BranchId;

#[derive(Clone)]
pub enum Message {
    Run(Action),
    Command(Command),
    Signal(Signal),
    OpenDialog(DialogKind),
    /// By its title.
    ShowPanel(&'static str),
    /// The same, with the keyboard on its first control.
    FocusPanel(&'static str),
    ChooseLayout(LayoutKind),
    SetOverlays(Overlays),
    SetReportFolder(String),
    SetTools(Tools),
    /// Hides or shows one of the visual log's.
    SwitchCategory(String),
    /// These two become commands, with the user's tools.
    OpenInEditor(SourceLine),
    StartDebugger(Option<SourceLine>),
    /// Where the pointer is in the world, if it is over the game.
    PointAt(Option<[f64; 2]>),
    FitTimeline,
    ResetLayout,
    SwitchTheme,
}

/// It is told to every panel, and whichever it concerns acts on it.
#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    NewBreakpoint,
    ReportBegun,
    MarkAdded,
    CheckBegun,
    SearchBegun,
    ComparedWithFile,
    JoinedRelay,
    AskedWhy,
    ShowedSource,
    /// By its place in the frame's log.
    PointedAtLogEntry(Option<usize>),
    OpenedMap,
    /// By its place among the map's findings.
    PointedAtFinding(Option<usize>),
    ShowMachine(Arc<Path>),
    ResetCamera,
    RecenterCamera,
    /// In a chart of the library.
    Selected(Arc<Selection>),
}

#[derive(Debug, PartialEq)]
pub struct Selection {
    pub title: String,
    /// Each with a few words.
    pub moments: Vec<(Moment, String)>,
}

#[derive(Clone)]
pub enum DialogKind {
    Palette,
    Help,
    GoToTick,
    Keys,
    EditValue(Path),
    EditInput(Tick),
    RenameBranch(BranchId),
}

impl From<Command> for Message {
    fn from(command: Command) -> Self {
        Self::Command(command)
    }
}

impl From<WorkspaceCommand> for Message {
    fn from(command: WorkspaceCommand) -> Self {
        Self::Command(command.into())
    }
}

impl From<LibraryCommand> for Message {
    fn from(command: LibraryCommand) -> Self {
        Self::Command(Command::Library(command))
    }
}

impl From<Signal> for Message {
    fn from(signal: Signal) -> Self {
        Self::Signal(signal)
    }
}

impl From<DialogKind> for Message {
    fn from(kind: DialogKind) -> Self {
        Self::OpenDialog(kind)
    }
}

/// What an action may look at.
#[derive(Clone, Copy)]
pub struct WindowState<'a> {
    pub model: &'a Model,
    pub overlays: Overlays,
    /// `None` in the first minute, beside the ways in.
    pub layout: Option<LayoutKind>,
}

impl<'a> WindowState<'a> {
    /// `None` also while the library hides it.
    pub fn work(&self) -> Option<&'a Workspace> {
        self.model.workspace.as_ref().filter(|_| !self.is_in_library())
    }

    pub fn library(&self) -> Option<&'a Library> {
        if cfg!(browser) { None } else { self.model.library.as_ref() }
    }

    pub fn is_in_library(&self) -> bool {
        !cfg!(browser) && self.layout == Some(LayoutKind::Library)
    }

    /// False while nothing is open.
    pub fn work_is(&self, test: fn(&Workspace) -> bool) -> bool {
        self.work().is_some_and(test)
    }

    /// No message while nothing is open.
    pub fn with_work<M: Into<Message>>(&self, message: fn(&Workspace) -> M) -> Vec<Message> {
        self.work().map(|work| message(work).into()).into_iter().collect()
    }

    pub fn is_for_playing(&self) -> bool {
        self.layout == Some(LayoutKind::Play)
    }

    pub fn undo_label(&self, direction: Direction) -> Option<&'a str> {
        self.work()?.document.undo_label(direction)
    }
}

type FromState<T> = fn(&WindowState<'_>) -> T;

#[derive(Clone, Copy)]
pub struct Action {
    pub label: &'static str,
    pub help: &'static str,
    pub shortcuts: &'static [KeyboardShortcut],
    /// Whether holding its key does it again and again.
    pub repeats: bool,
    /// False where it could never work.
    pub is_offered: bool,
    pub is_available: FromState<bool>,
    pub is_on: FromState<bool>,
    /// What it would act on, to follow the label in a menu.
    pub label_suffix: FromState<Option<String>>,
    pub run: FromState<Vec<Message>>,
}

impl Action {
    /// It is available whenever something is open.
    pub const fn new(label: &'static str, help: &'static str, run: FromState<Vec<Message>>) -> Self {
        Self {
            label,
            help,
            shortcuts: &[],
            repeats: false,
            is_offered: true,
            is_available: |state| state.work().is_some(),
            is_on: |_| false,
            label_suffix: |_| None,
            run,
        }
    }

    pub const fn keys(self, shortcuts: &'static [KeyboardShortcut]) -> Self {
        Self { shortcuts, ..self }
    }

    /// No page is told of them.
    pub const fn keys_kept_by_browsers(self) -> Self {
        if cfg!(browser) { self.keys(&[]) } else { self }
    }

    pub const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    pub const fn when(self, is_available: FromState<bool>) -> Self {
        Self { is_available, ..self }
    }

    /// It needs a disk, a socket or another program.
    pub const fn desktop_only(self) -> Self {
        if cfg!(browser) { Self { is_offered: false, ..self.when(|_| false) } } else { self }
    }

    pub const fn checked_when(self, is_on: FromState<bool>) -> Self {
        Self { is_on, ..self }
    }

    pub const fn with_suffix(self, label_suffix: FromState<Option<String>>) -> Self {
        Self { label_suffix, ..self }
    }

    /// Gives a widget this action's tooltip and its effect.
    pub fn attach_to(self, response: Response, messages: &mut Vec<Message>) {
        let response = response.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.strong(self.label);
                ui.weak(shortcut_text(ui, self.shortcuts));
            });
            ui.label(self.help);
        });
        if response.clicked() {
            messages.push(Message::Run(self));
        }
    }
}

pub fn shortcut_text(ui: &Ui, shortcuts: &[KeyboardShortcut]) -> String {
    shortcuts.iter().map(|shortcut| ui.format_shortcut(shortcut)).collect::<Vec<_>>().join(", ")
}

pub const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

pub const fn shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::SHIFT, key)
}

/// Cmd on a Mac.
pub const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

pub const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}
