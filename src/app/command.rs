//! The actions that have a name. Each one's label, help and shortcuts are defined here, once.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

use super::layout::Pane;
use crate::base::Direction::{self, Backwards, Forwards};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Host,
    Leave,
    NewGame,
    NewSeed,
    AddPlayer,
    Rebind,
    Open,
    OpenTypedPath,
    Save,
    SaveAs,
    SaveToTypedPath,
    UseLevel,
    UseTuning,
    SaveTuning,
    SaveTuningAs,
    CompareWithFile,
    ExportRange,
    SavePicture,
    ReportBug,
    Quit,
    Undo,
    Redo,
    AddMark,
    AddBreakpoint,
    PlayOrPause,
    PlayInReverse,
    Step(Direction),
    NextHit(Direction),
    ToEnd(Direction),
    GoToTick,
    Faster,
    Slower,
    TakeOver,
    LoopFromHere,
    LoopToHere,
    ToggleLoop,
    ToggleBreakpoints,
    FollowFile,
    CheckDeterminism,
    ToggleHitBoxes,
    ToggleTrail,
    ToggleFollow,
    ResetCamera,
    FitTimeline,
    Show(Pane),
    ResetLayout,
    SwitchTheme,
    Palette,
    Help,
}

pub struct Menu {
    pub title: &'static str,
    pub groups: &'static [&'static [Command]],
}

pub const MENUS: [Menu; 5] = {
    use Command::*;
    use Pane::*;
    [
        Menu {
            title: "File",
            groups: &[
                &[NewGame, NewSeed, AddPlayer],
                &[Open, OpenTypedPath],
                &[Save, SaveAs, SaveToTypedPath],
                &[UseLevel, UseTuning, SaveTuning, SaveTuningAs],
                &[Host, Leave],
                &[CompareWithFile, ExportRange, SavePicture],
                &[Quit],
            ],
        },
        Menu { title: "Edit", groups: &[&[Undo, Redo], &[AddBreakpoint, AddMark, ReportBug], &[Rebind]] },
        Menu {
            title: "View",
            groups: &[
                &[ToggleFollow, ToggleTrail, ToggleHitBoxes, ResetCamera, FitTimeline],
                &[Show(Viewport), Show(State), Show(Watches), Show(Inputs), Show(Breakpoints), Show(Branches)],
                &[Show(Session), Show(Events), Show(Machine), Show(Timeline), Show(Random)],
                &[Show(Tuning), Show(Compare), Show(Explore), Show(Report), Show(Relay)],
                &[ResetLayout, SwitchTheme],
            ],
        },
        Menu {
            title: "Debug",
            groups: &[
                &[PlayOrPause, PlayInReverse, Faster, Slower, TakeOver, FollowFile],
                &[Step(Forwards), Step(Backwards), NextHit(Forwards), NextHit(Backwards)],
                &[ToEnd(Backwards), ToEnd(Forwards), GoToTick],
                &[LoopFromHere, LoopToHere, ToggleLoop],
                &[ToggleBreakpoints, CheckDeterminism],
            ],
        },
        Menu { title: "Help", groups: &[&[Palette, Help]] },
    ]
};

impl Command {
    pub fn all() -> impl Iterator<Item = Self> {
        MENUS.iter().flat_map(|menu| menu.groups.iter().copied().flatten().copied())
    }

    pub fn label(self) -> String {
        let (label, _) = self.wording();
        if matches!(self, Self::Show(_)) { format!("Show {label}") } else { label.to_owned() }
    }

    pub fn help(self) -> &'static str {
        self.wording().1
    }

    fn wording(self) -> (&'static str, &'static str) {
        match self {
            Self::NewGame => ("New game", "Starts a recorded game on the level and tuning that are open"),
            Self::NewSeed => ("New game with the next seed", "The same level and tuning, with other random numbers"),
            Self::AddPlayer => ("New game with another player", "Each player has keys of their own"),
            Self::Rebind => ("Change the game's keys…", "Binds keys to the game's controls, for each player"),
            Self::Open => ("Open…", "A session, a trace or a level; or drop one on the window"),
            Self::OpenTypedPath => ("Open a typed path…", "Opens a file without the system's dialog"),
            Self::Save => ("Save", "Saves every branch, with the breakpoints, watches and notes"),
            Self::SaveAs => ("Save as…", "Saves the session under another name"),
            Self::SaveToTypedPath => ("Save to a typed path…", "Saves without the system's dialog"),
            Self::UseLevel => ("Use a level file…", "Plays on in that level, and reloads it whenever it is saved"),
            Self::UseTuning => {
                ("Use a tuning file…", "Plays on with those values, and reloads them whenever they are saved")
            }
            Self::SaveTuning => {
                ("Save the tuning", "Writes the values that you changed to the tuning file, keeping the rest as it is")
            }
            Self::SaveTuningAs => ("Save the tuning as…", "Writes the values in force to another file"),
            Self::CompareWithFile => ("Compare with a file…", "Shows another session or trace on the same playhead"),
            Self::ExportRange => ("Export the loop as a session…", "Saves the looped range as a session of its own"),
            Self::SavePicture => ("Save a picture…", "A .png of this tick, or a .gif of the loop or the whole run"),
            Self::ReportBug => {
                ("Report a bug", "Pauses and marks this tick; type a sentence, and Enter saves a replay and a GIF")
            }
            Self::Quit => ("Quit", "Asks first if there is unsaved work"),
            Self::Undo => {
                ("Undo", "Takes back the last change to inputs, tuning, level, state or branches. Play is kept")
            }
            Self::Redo => ("Redo", "Makes the undone change again"),
            Self::AddMark => ("Mark this tick", "Leaves a note on the timeline"),
            Self::AddBreakpoint => ("New breakpoint…", "Type a condition to stop on"),
            Self::PlayOrPause => ("Play or pause", "Playing stops at breakpoints"),
            Self::PlayInReverse => ("Play in reverse", "Runs time backwards, and stops at breakpoints"),
            Self::Step(Forwards) => ("Step forwards", "One tick on"),
            Self::Step(Backwards) => ("Step back", "One tick back"),
            Self::NextHit(Forwards) => ("Continue to the next hit", "Jumps to where a breakpoint next fires"),
            Self::NextHit(Backwards) => ("Continue back to the last hit", "Jumps to where a breakpoint last fired"),
            Self::ToEnd(Backwards) => ("Go to the start", "The first tick"),
            Self::ToEnd(Forwards) => ("Go to the end", "The last tick"),
            Self::GoToTick => ("Go to tick…", "Type the number of a tick"),
            Self::Faster => ("Faster", "Doubles the speed, up to 64×"),
            Self::Slower => ("Slower", "Halves the speed, down to 1/8"),
            Self::TakeOver => ("Take over", "Play on from this tick yourself; the old future stays, on its own branch"),
            Self::LoopFromHere => ("Loop from here", "The loop begins at this tick"),
            Self::LoopToHere => ("Loop to here", "The loop ends at this tick"),
            Self::ToggleLoop => ("Loop", "Repeats a range; hold Shift and drag along the scrubber to choose it"),
            Self::ToggleBreakpoints => ("Stop at breakpoints", "When off, only the game's forced breakpoints stop it"),
            Self::Host => ("Host a game", "Starts a relay on this computer, and a new game on it for others to join"),
            Self::Leave => ("Leave the relay", "Keeps the session as it stands"),
            Self::FollowFile => {
                ("Go live", "Stays on the newest tick of a game on a relay, or of a file that is still being written")
            }
            Self::CheckDeterminism => {
                ("Check determinism", "Replays from snapshots, through serde and in other processes")
            }
            Self::ToggleHitBoxes => ("Hit boxes", "Outlines the boxes that the game collides with"),
            Self::ToggleTrail => ("Trail", "Where the selected thing has been, and dotted, where it will go"),
            Self::ToggleFollow => ("Follow", "Keeps the selected thing in the middle of the viewport"),
            Self::ResetCamera => ("Reset the camera", "Undoes panning and zooming; or double-click the viewport"),
            Self::FitTimeline => ("Fit the timeline", "Shows the whole run; Ctrl and the wheel zoom in"),
            Self::Show(pane) => (pane.title(), "Brings the panel to the front"),
            Self::ResetLayout => ("Reset the layout", "Puts every panel back in its usual place"),
            Self::SwitchTheme => ("Switch between dark and light", "Changes the colours"),
            Self::Palette => ("Find a command…", "Lists every action"),
            Self::Help => ("Keys and conditions", "The shortcuts, and the condition language by example"),
        }
    }

    pub fn shortcuts(self) -> Vec<KeyboardShortcut> {
        let (plain, shift, command) = (Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND);
        let keys: &[(Modifiers, Key)] = match self {
            Self::NewGame => &[(command, Key::N)],
            Self::NewSeed => &[(command | shift, Key::N)],
            Self::Open => &[(command, Key::O)],
            Self::Save => &[(command, Key::S)],
            Self::SaveAs => &[(command | shift, Key::S)],
            Self::Quit => &[(command, Key::Q)],
            Self::Undo => &[(command, Key::Z)],
            Self::Redo => &[(command | shift, Key::Z), (command, Key::Y)],
            Self::ReportBug => &[(plain, Key::F8)],
            Self::AddMark => &[(plain, Key::M)],
            Self::AddBreakpoint => &[(plain, Key::F9)],
            Self::PlayOrPause => &[(plain, Key::U), (plain, Key::Space), (plain, Key::F6)],
            Self::PlayInReverse => &[(shift, Key::U), (shift, Key::F6)],
            Self::Step(Forwards) => &[(plain, Key::S), (plain, Key::ArrowRight), (plain, Key::F10)],
            Self::Step(Backwards) => &[(shift, Key::S), (plain, Key::ArrowLeft), (shift, Key::F10)],
            Self::NextHit(Forwards) => &[(plain, Key::F5)],
            Self::NextHit(Backwards) => &[(shift, Key::F5)],
            Self::ToEnd(Backwards) => &[(plain, Key::Home)],
            Self::ToEnd(Forwards) => &[(plain, Key::End)],
            Self::GoToTick => &[(command, Key::G)],
            Self::Faster => &[(plain, Key::Plus), (plain, Key::Equals), (shift, Key::Plus)],
            Self::Slower => &[(plain, Key::Minus)],
            Self::TakeOver => &[(plain, Key::T), (plain, Key::F7)],
            Self::LoopFromHere => &[(plain, Key::I)],
            Self::LoopToHere => &[(plain, Key::O)],
            Self::ToggleLoop => &[(plain, Key::L)],
            Self::ToggleBreakpoints => &[(plain, Key::B)],
            Self::ToggleHitBoxes => &[(plain, Key::H)],
            Self::ToggleTrail => &[(plain, Key::R)],
            Self::ToggleFollow => &[(plain, Key::F)],
            Self::Palette => &[(command, Key::P)],
            Self::Help => &[(plain, Key::F1)],
            _ => &[],
        };
        keys.iter().map(|&(modifiers, key)| KeyboardShortcut::new(modifiers, key)).collect()
    }
}
